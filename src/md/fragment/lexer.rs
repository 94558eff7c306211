//! Splits a fragment into C tokens.

use super::tree::Integer;
use crate::diagnostics::msg;
use crate::md::error::{Checked, fault};
use crate::md::sexpr::parse_integer;
use crate::md::text::{Text, unescape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    Character,
    String,
    Punctuator,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub spelling: &'a str,
    pub offset: usize,
}

/// The first token of `text` at or after `offset`.
pub fn token_at(text: &Text, offset: usize) -> Checked<Token<'_>> {
    let mut rest = text.string[offset..].trim_ascii_start();
    let offset_of = |rest: &str| text.string.len() - rest.len();
    while let [b'/', opener @ (b'/' | b'*'), ..] = rest.as_bytes() {
        rest = match rest[2..].split_once(if *opener == b'*' { "*/" } else { "\n" }) {
            Some((_, after)) => after.trim_ascii_start(),
            None if *opener == b'/' => "",
            None => return Err(fault(text.location(offset_of(rest)), msg!("this comment is never closed"))),
        };
    }
    let offset = offset_of(rest);
    let word = || rest.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_').unwrap_or(rest.len());
    let (kind, length) = match rest.as_bytes() {
        [] => (TokenKind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Name, word()),
        [b'0'..=b'9', ..] => (TokenKind::Number, word()),
        [quote @ (b'"' | b'\''), ..] => {
            let length = quoted_length(rest.as_bytes())
                .ok_or_else(|| fault(text.location(offset), msg!("this string is never closed")))?;
            (if *quote == b'"' { TokenKind::String } else { TokenKind::Character }, length)
        }
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (TokenKind::Punctuator, 3),
        [first @ (b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b':'), second, ..] if first == second => {
            (TokenKind::Punctuator, 2)
        }
        [b'-', b'>', ..] => (TokenKind::Punctuator, 2),
        [first, b'=', ..] if b"<>=!+-*/%&|^".contains(first) => (TokenKind::Punctuator, 2),
        _ => (TokenKind::Punctuator, rest.chars().next().map_or(0, char::len_utf8)),
    };
    Ok(Token { kind, spelling: &rest[..length], offset })
}

fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut index = 1;
    while *bytes.get(index)? != bytes[0] {
        index += if bytes[index] == b'\\' { 2 } else { 1 };
    }
    Some(index + 1)
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.offset + self.spelling.len()
    }

    /// What a string or character literal stands for.
    pub fn contents(self) -> String {
        unescape(&self.spelling[1..self.spelling.len() - 1])
    }

    /// The value of a number, and the type that C gives it.
    pub fn number(self) -> Option<(i64, Integer)> {
        let digits = self.spelling.trim_end_matches(['u', 'U', 'l', 'L']);
        let (value, suffix) = (parse_integer(digits)?, &self.spelling[digits.len()..]);
        let (unsigned, long) = (suffix.contains(['u', 'U']), suffix.contains(['l', 'L']));
        let may_be_unsigned = unsigned || digits.starts_with('0');
        let integer = match value {
            0..=0x7fff_ffff if !long && !unsigned => Integer::INT,
            0..=0xffff_ffff if !long && may_be_unsigned => Integer::UNSIGNED,
            0.. if !unsigned => Integer::LONG,
            _ => Integer::UNSIGNED_LONG,
        };
        Some((value, integer))
    }
}
