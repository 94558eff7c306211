//! The text that `-E` writes: each token on the line where it stood, with line markers where the lines jump.

use std::io::Write;

use super::Preprocessor;
use crate::c::token::{Interner, Punct, Token, TokenFlags, TokenKind};
use crate::options::PreprocessorOptions;
use crate::support::source::{Location, SourceMap};

/// A longer gap gets a line marker in place of empty lines.
const MOST_EMPTY_LINES: u32 = 8;

#[derive(Clone, Copy)]
pub enum FileChange {
    Enter,
    Return,
}

pub struct Printer {
    text: Vec<u8>,
    line_markers: bool,
    /// The source line that the line being written stands for.
    line: u32,
    /// The last token on the line being written.
    previous: Option<Token>,
    /// Whole lines that wait for the end of the one being written.
    waiting: Vec<u8>,
}

/// `text` as a C string literal.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// Whether `left` and `right` might be read as other tokens if nothing came between them.
fn might_join(left: Token, right: Token, interner: &Interner) -> bool {
    let (Some(&last), Some(&first)) = (left.spelling(interner).last(), right.spelling(interner).first()) else {
        return false;
    };
    let is_word = matches!(right.kind, TokenKind::Identifier | TokenKind::Number) && first != b'.';
    match left.kind {
        TokenKind::Identifier => is_word || matches!(right.kind, TokenKind::Char | TokenKind::String),
        TokenKind::Number => first.is_ascii_alphabetic() || is_word || matches!(first, b'.' | b'+' | b'-' | b'\''),
        TokenKind::Other => last == b'\\' && is_word,
        TokenKind::Punct(Punct::Hash) => matches!(first, b'#' | b'%'),
        TokenKind::Punct(_) => matches!(
            (last, first),
            (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=')
                | (b'+', b'+')
                | (b'-', b'-' | b'>')
                | (b'&', b'&')
                | (b'|', b'|')
                | (b'>', b'>')
                | (b'<', b'<' | b':' | b'%')
                | (b'%' | b':', b':' | b'>')
                | (b'/', b'/' | b'*')
                | (b'.', b'.' | b'0'..=b'9')
        ),
        _ => false,
    }
}

impl Printer {
    pub fn new(options: &PreprocessorOptions) -> Self {
        Self { text: Vec::new(), line_markers: !options.no_line_markers, line: 1, previous: None, waiting: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.end_line();
        self.text
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
        self.line = self.line.wrapping_add(memchr::memchr_iter(b'\n', &self.waiting).count() as u32);
        self.text.append(&mut self.waiting);
    }

    fn marker(&mut self, location: Location, change: Option<FileChange>, sources: &SourceMap) {
        self.end_line();
        let Some(position) = sources.position(location).filter(|_| self.line_markers) else { return };
        let change = match change {
            Some(FileChange::Enter) => " 1",
            Some(FileChange::Return) => " 2",
            None => "",
        };
        let system = if sources.is_system(sources.expansion_point(location)) { " 3 4" } else { "" };
        writeln!(self.text, "# {} {}{change}{system}", position.line, quoted(position.file))
            .expect("a vector takes any write");
        self.line = position.line;
    }

    /// Starts a new line, which stands for that of `location`.
    pub fn move_to(&mut self, location: Location, sources: &SourceMap) {
        self.end_line();
        let Some(position) = sources.position(location).filter(|_| self.line_markers) else { return };
        match position.line.checked_sub(self.line) {
            Some(gap @ ..MOST_EMPTY_LINES) => {
                self.text.extend(std::iter::repeat_n(b'\n', gap as usize));
                self.line = position.line;
            }
            _ => self.marker(location, None, sources),
        }
    }

    /// Writes `token`, which is, or comes from the macro used at, `origin`.
    pub fn token(&mut self, token: Token, origin: Location, sources: &SourceMap, interner: &Interner) {
        match self.previous.filter(|_| !token.flags.contains(TokenFlags::STARTS_LINE)) {
            None => {
                self.move_to(origin, sources);
                let indent = sources.position(origin).map_or(0, |position| position.column as usize - 1);
                // A `#` from a macro must not look like a directive.
                let least = usize::from(token.is(Punct::Hash) && token.location != origin);
                self.text.extend(std::iter::repeat_n(b' ', indent.max(least)));
            }
            Some(previous) => {
                let were_adjacent = !token.location.is_in_macro()
                    && !previous.location.is_in_macro()
                    && previous.location.plus(previous.spelling(interner).len()) == token.location;
                if token.flags.contains(TokenFlags::SPACE_BEFORE)
                    || (!were_adjacent && might_join(previous, token, interner))
                {
                    self.text.push(b' ');
                }
            }
        }
        let spelling = token.spelling(interner);
        if matches!(token.kind, TokenKind::Other | TokenKind::String) {
            self.line = self.line.wrapping_add(memchr::memchr_iter(b'\n', spelling).count() as u32);
        }
        self.text.extend_from_slice(spelling);
        self.previous = Some(token);
    }
}

impl Preprocessor<'_> {
    pub(super) fn print_file_change(&mut self, location: Location, change: Option<FileChange>) {
        if let Some(printer) = self.printer.as_mut().filter(|_| !self.discarding) {
            printer.marker(location, change, self.sources);
        }
    }

    pub(super) fn print_after_line(&mut self, text: &[u8]) {
        if let Some(printer) = &mut self.printer {
            printer.waiting.extend(text.iter().chain(b"\n"));
        }
    }

    /// Writes a directive on a line of its own.
    pub(super) fn print_directive(&mut self, location: Location, text: &[u8]) {
        if let Some(printer) = self.printer.as_mut().filter(|_| !self.discarding) {
            printer.move_to(location, self.sources);
            printer.text.extend(text.iter().chain(b"\n"));
            printer.line = printer.line.wrapping_add(1);
        }
    }
}
