//! Translation phase 3: cuts joined text into preprocessing tokens, and drops comments.
//!
//! The text ends in `\n`, so the byte after any other byte can be read without a test for the end.

use std::rc::Rc;

use memchr::{memchr, memmem};

use super::splice::JoinedText;
use crate::c::token::{Interner, Punct, Symbol, Token, TokenFlags, TokenKind};
use crate::diagnostics::{Diagnostics, Warning, msg};
use crate::support::source::Location;

/// The lexical features that differ between dialects.
#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub line_comments: bool,
    pub digraphs: bool,
    /// Universal character names in identifiers, and `p+` in numbers.
    pub c99_tokens: bool,
    pub unicode_literals: bool,
    /// Digit separators and `u8'a'`.
    pub c23_tokens: bool,
    pub raw_strings: bool,
    pub colon_colon: bool,
    pub dollars: bool,
    pub keep_comments: bool,
    pub assembler: bool,
}

pub struct Lexer {
    text: Rc<JoinedText>,
    start: Location,
    syntax: Syntax,
    at: usize,
    /// The first edit that has not been passed, and its offset.
    next_edit: usize,
    next_edit_offset: usize,
    removed: usize,
    /// The flags of the next token.
    flags: TokenFlags,
    /// While set, the end of the line reads as `Eof`.
    pub in_directive: bool,
    reported_line_comment: bool,
}

const LONGEST_RAW_DELIMITER: usize = 16;

const fn word_bytes() -> [bool; 256] {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
}
static IS_WORD_BYTE: [bool; 256] = word_bytes();

/// Whether C11's Annex D allows `character` in an identifier.
fn is_extended_identifier_character(character: char) -> bool {
    matches!(u32::from(character),
        0xa8 | 0xaa | 0xad | 0xaf | 0xb2..=0xb5 | 0xb7..=0xba | 0xbc..=0xbe | 0xc0..=0xd6 | 0xd8..=0xf6
        | 0xf8..=0x167f | 0x1681..=0x180d | 0x180f..=0x1fff | 0x200b..=0x200d | 0x202a..=0x202e | 0x203f..=0x2040
        | 0x2054 | 0x2060..=0x218f | 0x2460..=0x24ff | 0x2776..=0x2793 | 0x2c00..=0x2dff | 0x2e80..=0x2fff
        | 0x3004..=0x3007 | 0x3021..=0x302f | 0x3031..=0xd7ff | 0xf900..=0xfd3d | 0xfd40..=0xfdcf
        | 0xfdf0..=0xfe44 | 0xfe47..=0xfffd | 0x1_0000..=0xe_fffd)
}

fn is_combining(character: char) -> bool {
    matches!(u32::from(character), 0x300..=0x36f | 0x1dc0..=0x1dff | 0x20d0..=0x20ff | 0xfe20..=0xfe2f)
}

/// The character that starts `text` in UTF-8, if one does.
fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The value and length of the `\uXXXX` or `\UXXXXXXXX` that starts `text`.
fn universal_character_name(text: &[u8]) -> Option<(u32, usize)> {
    let length = match text {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return None,
    };
    let digit = |value: u32, &byte: &u8| Some(value << 4 | char::from(byte).to_digit(16)?);
    Some((text.get(2..length)?.iter().try_fold(0, digit)?, length))
}

/// The length of the quoted text that starts `text`, or `None` if it runs into the end of the line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text[at] {
            b'\n' => return None,
            b'\\' if text[at + 1] != b'\n' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn line_length(text: &[u8]) -> usize {
    memchr(b'\n', text).unwrap_or(text.len())
}

/// The longest punctuator that starts `text`, and its length, which for a digraph is not that of its usual spelling.
fn punctuator(text: &[u8], syntax: Syntax) -> Option<(Punct, usize, bool)> {
    use Punct::*;
    let digraph = |punct, length| Some((punct, length, true));
    let (punct, length) = match text {
        [b'<', b':', ..] if syntax.digraphs => return digraph(LeftBracket, 2),
        [b':', b'>', ..] if syntax.digraphs => return digraph(RightBracket, 2),
        [b'<', b'%', ..] if syntax.digraphs => return digraph(LeftBrace, 2),
        [b'%', b'>', ..] if syntax.digraphs => return digraph(RightBrace, 2),
        [b'%', b':', b'%', b':', ..] if syntax.digraphs => return digraph(HashHash, 4),
        [b'%', b':', ..] if syntax.digraphs => return digraph(Hash, 2),
        [b':', b':', ..] if syntax.colon_colon => (ColonColon, 2),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'<', b'<', b'=', ..] => (ShiftLeftEqual, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightEqual, 3),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'#', b'#', ..] => (HashHash, 2),
        [first, b'=', ..] if let Some(punct) = punctuator_with_equal(*first) => (punct, 2),
        _ => (single_punctuator(text[0])?, 1),
    };
    Some((punct, length, false))
}

fn punctuator_with_equal(first: u8) -> Option<Punct> {
    use Punct::*;
    Some(match first {
        b'<' => LessEqual,
        b'>' => GreaterEqual,
        b'=' => EqualEqual,
        b'!' => BangEqual,
        b'+' => PlusEqual,
        b'-' => MinusEqual,
        b'*' => StarEqual,
        b'/' => SlashEqual,
        b'%' => PercentEqual,
        b'&' => AmpEqual,
        b'|' => PipeEqual,
        b'^' => CaretEqual,
        _ => return None,
    })
}

fn single_punctuator(byte: u8) -> Option<Punct> {
    use Punct::*;
    Some(match byte {
        b'(' => LeftParen,
        b')' => RightParen,
        b'[' => LeftBracket,
        b']' => RightBracket,
        b'{' => LeftBrace,
        b'}' => RightBrace,
        b'.' => Dot,
        b',' => Comma,
        b';' => Semicolon,
        b':' => Colon,
        b'?' => Question,
        b'+' => Plus,
        b'-' => Minus,
        b'*' => Star,
        b'/' => Slash,
        b'%' => Percent,
        b'&' => Amp,
        b'|' => Pipe,
        b'^' => Caret,
        b'~' => Tilde,
        b'!' => Bang,
        b'<' => Less,
        b'>' => Greater,
        b'=' => Equal,
        b'#' => Hash,
        _ => return None,
    })
}

impl Lexer {
    pub fn new(text: Rc<JoinedText>, start: Location, syntax: Syntax) -> Self {
        let next_edit_offset = text.edits.first().map_or(usize::MAX, |edit| edit.offset);
        Self {
            text,
            start,
            syntax,
            at: 0,
            next_edit: 0,
            next_edit_offset,
            removed: 0,
            flags: TokenFlags::STARTS_LINE,
            in_directive: false,
            reported_line_comment: false,
        }
    }

    fn rest(&self) -> &[u8] {
        &self.text.bytes[self.at..]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.bytes.len()
    }

    /// The location of the next byte.
    #[inline]
    pub fn location(&mut self, diagnostics: &mut Diagnostics) -> Location {
        if self.at >= self.next_edit_offset {
            self.pass_edits(false, diagnostics);
        }
        self.start.plus(self.at + self.removed)
    }

    fn pass_edits(&mut self, in_comment: bool, diagnostics: &mut Diagnostics) {
        while self.at >= self.next_edit_offset {
            let edit = self.text.edits[self.next_edit];
            if let Some(diagnostic) = edit.diagnostic(self.start, in_comment) {
                diagnostics.report(diagnostic);
            }
            self.removed = edit.removed;
            self.next_edit += 1;
            self.next_edit_offset = self.text.edits.get(self.next_edit).map_or(usize::MAX, |edit| edit.offset);
        }
    }

    fn is_at_comment(&self) -> bool {
        match self.rest() {
            [b'/', b'*', ..] => true,
            // In C90 `a //* */ b` is a division.
            [b'/', b'/', after, ..] => self.syntax.line_comments || !(self.in_directive || *after == b'*'),
            _ => false,
        }
    }

    fn skip_comment(&mut self, diagnostics: &mut Diagnostics) {
        let location = self.location(diagnostics);
        let rest = self.rest();
        if rest[1] == b'/' {
            self.at += line_length(rest);
            if !self.syntax.line_comments && !std::mem::replace(&mut self.reported_line_comment, true) {
                diagnostics.error(location, msg!("C++ style comments are not allowed in ISO C90"));
            }
            let removed = self.removed;
            self.pass_edits(true, diagnostics);
            if self.removed > removed {
                diagnostics.warning(Warning::Comment, location, msg!("multi-line comment"));
            }
            return;
        }
        let Some(length) = memchr::memchr_iter(b'/', &rest[2..]).find(|&slash| slash > 0 && rest[slash + 1] == b'*')
        else {
            diagnostics.error(location, msg!("unterminated comment"));
            self.at = self.text.bytes.len() - 1;
            return;
        };
        let end = self.at + length + 3;
        if diagnostics.is_enabled(Warning::Comment)
            && let Some(inner) = memmem::find(&rest[2..length + 1], b"/*")
        {
            self.at += inner + 2;
            self.pass_edits(true, diagnostics);
            let location = self.location(diagnostics);
            diagnostics.warning(Warning::Comment, location, msg!("'/*' within comment"));
        }
        self.at = end;
        self.pass_edits(true, diagnostics);
    }

    /// Moves to the next token, and returns its first byte; `None` at the end of the text or of a directive.
    #[inline]
    pub fn peek(&mut self, diagnostics: &mut Diagnostics) -> Option<u8> {
        self.skip_blanks(false, diagnostics)
    }

    #[inline]
    fn skip_blanks(&mut self, keep_comments: bool, diagnostics: &mut Diagnostics) -> Option<u8> {
        loop {
            match *self.text.bytes.get(self.at)? {
                b' ' | b'\t' | 0x0b | 0x0c | 0 => {
                    self.flags |= TokenFlags::SPACE_BEFORE;
                    self.at += 1;
                }
                b'\n' if self.in_directive => return None,
                b'\n' => {
                    self.flags = TokenFlags::STARTS_LINE;
                    self.at += 1;
                }
                b'/' if !keep_comments && self.is_at_comment() => {
                    self.skip_comment(diagnostics);
                    self.flags |= TokenFlags::SPACE_BEFORE;
                }
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    pub fn next(&mut self, interner: &mut Interner, diagnostics: &mut Diagnostics) -> Token {
        let first = self.skip_blanks(self.syntax.keep_comments && !self.in_directive, diagnostics);
        let location = self.location(diagnostics);
        let Some(first) = first else { return Token::new(TokenKind::Eof, Symbol::EMPTY, location) };
        let (kind, symbol) = match first {
            b'0'..=b'9' => self.take(TokenKind::Number, self.number_length(), interner),
            _ if IS_WORD_BYTE[usize::from(first)] => self.word(interner, diagnostics),
            _ => self.symbol_or_literal(interner, diagnostics),
        };
        Token { kind, flags: std::mem::take(&mut self.flags), symbol, location }
    }

    #[inline]
    fn take(&mut self, kind: TokenKind, length: usize, interner: &mut Interner) -> (TokenKind, Symbol) {
        let symbol = interner.intern(&self.rest()[..length]);
        self.at += length;
        (kind, symbol)
    }

    fn symbol_or_literal(&mut self, interner: &mut Interner, diagnostics: &mut Diagnostics) -> (TokenKind, Symbol) {
        let rest = self.rest();
        match rest {
            [b'.', b'0'..=b'9', ..] => self.take(TokenKind::Number, self.number_length(), interner),
            [b'"' | b'\'', ..] => self.literal(0, interner, diagnostics),
            [b'/', ..] if self.is_at_comment() => {
                let start = self.at;
                self.skip_comment(diagnostics);
                (TokenKind::Other, interner.intern(&self.text.bytes[start..self.at]))
            }
            _ => match punctuator(rest, self.syntax) {
                Some((punct, length, true)) => self.take(TokenKind::Punct(punct), length, interner),
                Some((punct, length, false)) => {
                    self.at += length;
                    (TokenKind::Punct(punct), Symbol::EMPTY)
                }
                None if self.extended_character(rest).is_some() => self.extended_identifier(interner, diagnostics),
                None => self.take(TokenKind::Other, first_character(rest).map_or(1, char::len_utf8), interner),
            },
        }
    }

    #[inline]
    fn word(&mut self, interner: &mut Interner, diagnostics: &mut Diagnostics) -> (TokenKind, Symbol) {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)]).count();
        match rest[length] {
            quote @ (b'"' | b'\'') if self.is_literal_prefix(&rest[..length], quote) => {
                self.literal(length, interner, diagnostics)
            }
            b'"' if self.syntax.raw_strings && matches!(&rest[..length], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
                self.raw_string(length, interner, diagnostics)
            }
            b'$' | b'\\' | 0x80.. => self.extended_identifier(interner, diagnostics),
            _ => self.take(TokenKind::Identifier, length, interner),
        }
    }

    fn is_literal_prefix(&self, word: &[u8], quote: u8) -> bool {
        match word {
            b"L" => true,
            b"u8" if quote == b'\'' => self.syntax.c23_tokens,
            b"u" | b"U" | b"u8" => self.syntax.unicode_literals,
            _ => false,
        }
    }

    /// The value and length of the `$`, universal character name or UTF-8 letter that starts `text`.
    fn extended_character(&self, text: &[u8]) -> Option<(u32, usize)> {
        match text[0] {
            b'$' if self.syntax.dollars => Some((u32::from(b'$'), 1)),
            b'\\' if self.syntax.c99_tokens && !self.syntax.assembler => universal_character_name(text),
            0x80.. if self.syntax.c99_tokens => first_character(text)
                .filter(|&character| is_extended_identifier_character(character))
                .map(|character| (character.into(), character.len_utf8())),
            _ => None,
        }
    }

    #[cold]
    fn extended_identifier(&mut self, interner: &mut Interner, diagnostics: &mut Diagnostics) -> (TokenKind, Symbol) {
        let location = self.location(diagnostics);
        let mut name = String::new();
        loop {
            let rest = self.rest();
            let plain = IS_WORD_BYTE[usize::from(rest[0])].then(|| (u32::from(rest[0]), 1));
            let Some((value, length)) = plain.or_else(|| self.extended_character(rest)) else {
                return (TokenKind::Identifier, interner.intern(name));
            };
            let character = char::from_u32(value).unwrap_or('\0');
            let spelling = String::from_utf8_lossy(&rest[..length]);
            if character == '$' && self.syntax.dollars {
                diagnostics.pedwarn(Warning::Pedantic, location, msg!("'$' in identifier or number"));
            } else if length > 1 && !is_extended_identifier_character(character) {
                diagnostics.error(location, msg!("character {0} is not valid in an identifier", spelling));
            } else if name.is_empty() && is_combining(character) {
                diagnostics.error(location, msg!("character {0} is not valid at the start of an identifier", spelling));
            }
            name.push(character);
            self.at += length;
        }
    }

    fn number_length(&self) -> usize {
        let rest = self.rest();
        let mut length = 1;
        loop {
            length += match (rest[length - 1], rest[length]) {
                (b'e' | b'E', b'+' | b'-') | (_, b'.') => 1,
                (b'p' | b'P', b'+' | b'-') if self.syntax.c99_tokens => 1,
                (_, byte) if IS_WORD_BYTE[usize::from(byte)] => 1,
                (_, b'\'') if self.syntax.c23_tokens && IS_WORD_BYTE[usize::from(rest[length + 1])] => {
                    // An `e` just after a separator starts no exponent.
                    if matches!(rest[length + 2], b'+' | b'-') {
                        return length + 2;
                    }
                    2
                }
                _ => match self.extended_character(&rest[length..]) {
                    Some((_, more)) => more,
                    None => return length,
                },
            };
        }
    }

    fn literal(
        &mut self,
        prefix: usize,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> (TokenKind, Symbol) {
        let location = self.location(diagnostics);
        let rest = self.rest();
        let quote = rest[prefix];
        match quoted_length(&rest[prefix..]) {
            Some(length) if quote == b'"' => self.take(TokenKind::String, prefix + length, interner),
            Some(length) => self.take(TokenKind::Char, prefix + length, interner),
            None if self.syntax.assembler => self.take(TokenKind::Other, prefix + 1, interner),
            None => {
                diagnostics.pedwarn(None, location, msg!("missing terminating {0} character", char::from(quote)));
                self.take(TokenKind::Other, line_length(rest), interner)
            }
        }
    }

    /// `R"delimiter(text)delimiter"`
    #[cold]
    fn raw_string(
        &mut self,
        prefix: usize,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> (TokenKind, Symbol) {
        let location = self.location(diagnostics);
        let rest = self.rest();
        let inside = &rest[prefix + 1..if self.in_directive { line_length(rest) } else { rest.len() }];
        let open = inside
            .iter()
            .take(LONGEST_RAW_DELIMITER + 1)
            .position(|byte| !byte.is_ascii_graphic() || b"()\\".contains(byte));
        let end = open.filter(|&open| inside[open] == b'(').and_then(|open| {
            let close = [b")", &inside[..open], b"\""].concat();
            Some(open + memmem::find(&inside[open..], &close)? + close.len())
        });
        let Some(end) = end else {
            diagnostics.error(location, msg!("malformed or unterminated raw string"));
            return self.take(TokenKind::Other, prefix + 1 + inside.len() - usize::from(!self.in_directive), interner);
        };
        let (token, removed) = (self.take(TokenKind::String, prefix + 1 + end, interner), self.removed);
        self.pass_edits(true, diagnostics);
        if self.removed > removed {
            diagnostics.error(location, msg!("a line splice or trigraph in a raw string is not supported"));
        }
        token
    }

    /// Takes the `<name>` or `"name"` that comes next, if one does, with its delimiters.
    pub fn header_name(&mut self, diagnostics: &mut Diagnostics) -> Option<(Vec<u8>, Location)> {
        let close = match self.peek(diagnostics)? {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let location = self.location(diagnostics);
        let rest = self.rest();
        let name = rest[..memchr(close, &rest[1..line_length(rest)])? + 2].to_vec();
        self.at += name.len();
        self.flags = TokenFlags::empty();
        Some((name, location))
    }

    /// Moves to the `\n` that ends the line, without making tokens.
    pub fn skip_line(&mut self, diagnostics: &mut Diagnostics) {
        loop {
            let rest = self.rest();
            let Some(length) = rest.iter().position(|byte| matches!(byte, b'\n' | b'/' | b'"' | b'\'')) else { return };
            let after_digit = length > 0 && rest[length - 1].is_ascii_hexdigit();
            self.at += length;
            match self.rest() {
                [b'\n', ..] => return,
                [b'/', b'/', ..] if !self.syntax.line_comments => self.at += 1,
                [b'/', ..] if self.is_at_comment() => self.skip_comment(diagnostics),
                [b'/', ..] => self.at += 1,
                [b'\'', ..] if after_digit && self.syntax.c23_tokens => self.at += 1,
                rest => self.at += quoted_length(rest).unwrap_or_else(|| line_length(rest)),
            }
        }
    }

    /// From the end of a line, moves to the `#` of the next directive. False at the end of the text.
    pub fn skip_to_directive(&mut self, diagnostics: &mut Diagnostics) -> bool {
        while self.peek(diagnostics).is_some() {
            if matches!(punctuator(self.rest(), self.syntax), Some((Punct::Hash, ..))) {
                return true;
            }
            self.skip_line(diagnostics);
        }
        false
    }

    /// From the end of a line, the location at which the next one starts.
    pub fn next_line(&mut self, diagnostics: &mut Diagnostics) -> Location {
        self.location(diagnostics).plus(usize::from(!self.is_at_end()))
    }
}
