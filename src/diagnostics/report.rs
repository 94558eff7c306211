//! A diagnostic as it is to be shown: its locations are resolved and its text is translated, so it needs no source map.

use std::sync::Arc;

use unicode_width::UnicodeWidthChar;

use super::{Diagnostic, FixIt, Message, Severity, msg};
use crate::support::source::{Location, SourceMap};

const TAB_STOP: usize = 8;
/// Longer source lines are not quoted: generated files would repeat megabytes with each message.
const LONGEST_QUOTED_LINE: usize = 1000;
const MOST_EXPANSION_NOTES: usize = 10;
const LONG_OPERATORS: [&str; 22] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Note,
    Warning,
    Error,
    Fatal,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub kind: Kind,
    pub text: String,
    /// The flag that caused it, as one would type it.
    pub flag: Option<String>,
    pub function: Option<Arc<str>>,
    pub place: Option<Place>,
    pub edit: Option<Edit>,
    pub notes: Vec<Report>,
    /// Why no more of its kind will be reported.
    pub ending: Option<Message>,
}

/// How much of a line lies before some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column {
    pub bytes: usize,
    pub characters: usize,
    /// On a terminal, where a tab or a wide character takes several cells.
    pub cells: usize,
}

/// A stretch of one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub file: String,
    pub line: u32,
    pub start: Column,
    pub end: Column,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub span: Span,
    pub caret: Column,
    /// The line as a terminal should show it.
    pub quotation: Option<String>,
    /// The file and line of each `#include` that led here, innermost first.
    pub includers: Vec<(String, u32)>,
}

/// A fix-it hint: `text` goes in place of `span`. If it ends in a newline, it is a line of its own.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Report {
    pub(super) fn new(diagnostic: &Diagnostic, is_error: bool, sources: &SourceMap) -> Self {
        let kind = match diagnostic.severity {
            Severity::Note => Kind::Note,
            Severity::Fatal => Kind::Fatal,
            _ if is_error => Kind::Error,
            _ => Kind::Warning,
        };
        let location = outside_system_macros(diagnostic.location, sources);
        let uses = std::iter::successors(sources.macro_use(location), |&inner| sources.macro_use(inner));
        let expansions = uses.take(MOST_EXPANSION_NOTES).filter_map(|used_at| {
            let (_, rest) = sources.line_around(sources.spelling(used_at))?;
            let name = String::from_utf8_lossy(&rest[..token_length(rest)]);
            Some(Self::note(used_at, &msg!("in expansion of macro '{0}'", name), sources))
        });
        let notes =
            diagnostic.notes.iter().map(|(at, note)| Self::note(outside_system_macros(*at, sources), note, sources));
        Self {
            kind,
            text: diagnostic.message.to_string(),
            flag: None,
            function: None,
            place: Place::new(location, diagnostic.range, sources),
            edit: diagnostic.fix_it.as_ref().and_then(|fix_it| Edit::new(fix_it, diagnostic.location, sources)),
            notes: expansions.chain(notes).collect(),
            ending: (kind == Kind::Fatal).then(|| msg!("compilation terminated.")),
        }
    }

    fn note(location: Location, message: &Message, sources: &SourceMap) -> Self {
        let (place, text) = (Place::new(location, None, sources), message.to_string());
        Self { kind: Kind::Note, text, flag: None, function: None, place, edit: None, notes: Vec::new(), ending: None }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind, Kind::Error | Kind::Fatal)
    }
}

fn outside_system_macros(mut location: Location, sources: &SourceMap) -> Location {
    while let Some(used_at) = sources.macro_use(location).filter(|_| sources.is_system(location)) {
        location = used_at;
    }
    location
}

impl Place {
    /// The span takes in as much of `range` as is on the line of `location`.
    fn new(location: Location, range: Option<(Location, Location)>, sources: &SourceMap) -> Option<Self> {
        let location = sources.spelling(location);
        let (position, (before, after)) = sources.position(location).zip(sources.line_around(location))?;
        let line = (before.len() + after.len() <= LONGEST_QUOTED_LINE).then(|| [before, after].concat());
        let (caret, length) = (before.len(), before.len() + after.len());
        let on_this_line = |other: Location| {
            let other = sources.position(sources.spelling(other))?;
            ((other.file, other.line) == (position.file, position.line)).then(|| length.min(other.column as usize - 1))
        };
        let first = range.and_then(|range| on_this_line(range.0)).map_or(caret, |first| first.min(caret));
        let last = range.and_then(|range| on_this_line(range.1)).map_or(caret, |last| last.max(caret));
        let end = last + token_length(&after[last - caret..]);
        let [start, caret, end] = [first, caret, end].map(|bytes| match &line {
            Some(line) => displayed(&line[..bytes]).1,
            None => Column { bytes, characters: bytes, cells: bytes },
        });
        let includers = std::iter::successors(sources.included_from(location), |&inner| sources.included_from(inner));
        Some(Self {
            span: Span { file: position.file.to_owned(), line: position.line, start, end },
            caret,
            quotation: line.map(|line| displayed(&line).0),
            includers: includers
                .filter_map(|at| sources.position(at))
                .map(|at| (at.file.to_owned(), at.line))
                .collect(),
        })
    }
}

impl Edit {
    /// A macro's body is not edited for the sake of one of its uses.
    fn new(fix_it: &FixIt, location: Location, sources: &SourceMap) -> Option<Self> {
        let token = Place::new(location, None, sources).filter(|_| !location.is_in_macro())?.span;
        let top = Column::default();
        Some(match fix_it {
            FixIt::Replace(text) => Self { span: token, text: text.clone() },
            FixIt::Insert(text) => Self { span: Span { end: token.start, ..token }, text: text.clone() },
            FixIt::AddFirstLine(text) => {
                Self { span: Span { line: 1, start: top, end: top, ..token }, text: format!("{text}\n") }
            }
        })
    }
}

/// The length of the word, operator, header name or quoted text that starts `text`.
fn token_length(text: &[u8]) -> usize {
    let text = &text[..text.len().min(LONGEST_QUOTED_LINE)];
    let word = text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80).count();
    let operator = LONG_OPERATORS.iter().find(|operator| text.starts_with(operator.as_bytes()));
    match text {
        [quote @ (b'"' | b'\''), rest @ ..] => memchr::memchr(*quote, rest).map_or(1, |inner| inner + 2),
        [b'<', rest @ ..]
            if let Some(end) = memchr::memchr(b'>', rest)
                && rest[..end].ends_with(b".h") =>
        {
            end + 2
        }
        _ => operator.map_or(word.max(1).min(text.len()), |operator| operator.len()),
    }
}

/// `bytes` as a terminal should show them, and where they end.
fn displayed(bytes: &[u8]) -> (String, Column) {
    let (mut text, mut end) = (String::new(), Column { bytes: bytes.len(), ..Column::default() });
    for character in String::from_utf8_lossy(bytes).chars() {
        let (shown, repeats, cells) = match character.width() {
            _ if character == '\t' => (' ', TAB_STOP - end.cells % TAB_STOP, 1),
            Some(cells) => (character, 1, cells),
            None => (' ', 1, 1),
        };
        text.extend(std::iter::repeat_n(shown, repeats));
        end.characters += 1;
        end.cells += repeats * cells;
    }
    (text, end)
}
