//! Turns diagnostics into text:
//!
//! ```text
//! a.c:3:12: error: 'cuont' undeclared
//!     3 |     return cuont;
//!       |            ^~~~~
//! ```

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::{Diagnostic, DiagnosticOptions, Disposition, Message, Severity, msg};
use crate::support::source::{Location, SourceMap};

const TAB_STOP: usize = 8;
/// Longer source lines are not quoted: generated files would repeat megabytes with each message.
const LONGEST_QUOTED_LINE: usize = 1000;
const MOST_EXPANSION_NOTES: usize = 10;

/// Parameters of the terminal's "select graphic rendition" sequence.
const BOLD: &str = "01";
const ERROR_COLOR: &str = "01;31";
const WARNING_COLOR: &str = "01;35";
const NOTE_COLOR: &str = "01;36";
const FIX_IT_COLOR: &str = "32";

pub struct Renderer<'a> {
    program: &'static str,
    options: &'a DiagnosticOptions,
    sources: &'a SourceMap,
    /// The innermost `#include` of the last message, whose chain need not be shown again.
    last_includer: Option<Location>,
    text: String,
}

impl<'a> Renderer<'a> {
    pub fn new(program: &'static str, options: &'a DiagnosticOptions, sources: &'a SourceMap) -> Self {
        Self { program, options, sources, last_includer: None, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, text: &dyn std::fmt::Display) {
        writeln!(self.text, "{text}").expect("writing to a string succeeds");
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic, disposition: Disposition) {
        let is_error = disposition == Disposition::Error;
        let (label, color) = match diagnostic.severity {
            Severity::Note => (msg!("note"), NOTE_COLOR),
            Severity::Fatal => (msg!("fatal error"), ERROR_COLOR),
            _ if is_error => (msg!("error"), ERROR_COLOR),
            _ => (msg!("warning"), WARNING_COLOR),
        };
        let promoted = is_error
            && match diagnostic.severity {
                Severity::Warning => true,
                Severity::Pedwarn => !self.options.warnings.pedantic_errors,
                _ => false,
            };
        let flag = match (diagnostic.flag, promoted) {
            (Some(flag), true) => format!(" [-Werror={}]", flag.name()),
            (Some(flag), false) => format!(" [-W{}]", flag.name()),
            (None, true) => " [-Werror]".to_owned(),
            (None, false) => String::new(),
        };
        let location = self.outside_system_macros(diagnostic.location);
        self.heading(location, &label, color, &format!("{}{flag}", diagnostic.message));
        self.quote(location, color, diagnostic.range, diagnostic.fix_it.as_deref());
        self.expansion_notes(location);
        for (location, message) in &diagnostic.notes {
            self.note(self.outside_system_macros(*location), message);
        }
        if diagnostic.severity == Severity::Fatal {
            self.line(&msg!("compilation terminated."));
        }
    }

    fn outside_system_macros(&self, mut location: Location) -> Location {
        while let Some(used_at) = self.sources.macro_use(location).filter(|_| self.sources.is_system(location)) {
            location = used_at;
        }
        location
    }

    fn note(&mut self, location: Location, message: &Message) {
        self.heading(location, &msg!("note"), NOTE_COLOR, &message.to_string());
        self.quote(location, NOTE_COLOR, None, None);
    }

    fn expansion_notes(&mut self, location: Location) {
        let sources = self.sources;
        let uses = std::iter::successors(sources.macro_use(location), |&inner| sources.macro_use(inner));
        for used_at in uses.take(MOST_EXPANSION_NOTES) {
            if let Some((_, rest)) = sources.line_around(sources.spelling(used_at)) {
                let name = String::from_utf8_lossy(&rest[..token_length(rest)]);
                self.note(used_at, &msg!("in expansion of macro '{0}'", name));
            }
        }
    }

    fn paint(&self, color: &str, text: &str) -> String {
        if self.options.color { format!("\x1b[{color}m\x1b[K{text}\x1b[m\x1b[K") } else { text.to_owned() }
    }

    fn heading(&mut self, location: Location, label: &Message, color: &str, text: &str) {
        let location = self.sources.spelling(location);
        self.include_chain(location);
        let place = match self.sources.position(location).zip(self.sources.line_around(location)) {
            Some((position, (before, _))) => {
                let column = if before.len() > LONGEST_QUOTED_LINE { before.len() } else { displayed(before).1 };
                format!("{}:{}:{}:", position.file, position.line, column + 1)
            }
            None => format!("{}:", self.program),
        };
        self.line(&format!("{} {}{text}", self.paint(BOLD, &place), self.paint(color, &format!("{label}: "))));
    }

    fn include_chain(&mut self, location: Location) {
        let sources = self.sources;
        let includer = sources.included_from(location);
        if std::mem::replace(&mut self.last_includer, includer) == includer {
            return;
        }
        let chain = std::iter::successors(includer, |&inner| sources.included_from(inner));
        let chain: Vec<_> = chain.filter_map(|location| sources.position(location)).collect();
        for (depth, position) in chain.iter().enumerate() {
            let end = if depth + 1 == chain.len() { ':' } else { ',' };
            let place = format!("{}:{}{end}", position.file, position.line);
            let text = if depth == 0 {
                msg!("In file included from {0}", place)
            } else {
                msg!("                 from {0}", place)
            };
            self.line(&text);
        }
    }

    fn quote(&mut self, location: Location, color: &str, range: Option<(Location, Location)>, fix_it: Option<&str>) {
        let sources = self.sources;
        let location = sources.spelling(location);
        let Some((position, (before, after))) = sources.position(location).zip(sources.line_around(location)) else {
            return;
        };
        if self.options.hide_caret || before.len() + after.len() > LONGEST_QUOTED_LINE {
            return;
        }
        let line = [before, after].concat();
        let caret = before.len();
        let on_this_line = |other: Location| {
            let other = sources.position(sources.spelling(other))?;
            ((other.file, other.line) == (position.file, position.line))
                .then(|| line.len().min(other.column as usize - 1))
        };
        let first = range.and_then(|range| on_this_line(range.0)).map_or(caret, |first| first.min(caret));
        let last = range.and_then(|range| on_this_line(range.1)).map_or(caret, |last| last.max(caret));
        let [first, caret, end] = [first, caret, last + token_length(&line[last..])].map(|at| displayed(&line[..at]).1);
        let marks = format!("{}^{}", "~".repeat(caret - first), "~".repeat(end.saturating_sub(caret + 1)));
        let number = format!("{:>5}", position.line);
        let margin = " ".repeat(number.len());
        self.line(&format!("{number} | {}", displayed(&line).0));
        self.line(&format!("{margin} | {}{}", " ".repeat(first), self.paint(color, &marks)));
        if let Some(replacement) = fix_it {
            self.line(&format!("{margin} | {}{}", " ".repeat(caret), self.paint(FIX_IT_COLOR, replacement)));
        }
    }
}

/// The length of the word or quoted text that starts `text`; anything else counts as one byte.
fn token_length(text: &[u8]) -> usize {
    let word = text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80).count();
    match text {
        [quote @ (b'"' | b'\''), rest @ ..] => memchr::memchr(*quote, rest).map_or(1, |inner| inner + 2),
        _ => word.max(1).min(text.len()),
    }
}

/// `bytes` as a terminal should show them, and the number of columns that takes.
fn displayed(bytes: &[u8]) -> (String, usize) {
    let (mut text, mut width) = (String::new(), 0);
    for character in String::from_utf8_lossy(bytes).chars() {
        let (shown, repeats, columns) = match character.width() {
            _ if character == '\t' => (' ', TAB_STOP - width % TAB_STOP, 1),
            Some(columns) => (character, 1, columns),
            None => (' ', 1, 1),
        };
        text.extend(std::iter::repeat_n(shown, repeats));
        width += repeats * columns;
    }
    (text, width)
}
