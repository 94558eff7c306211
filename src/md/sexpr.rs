//! The s-expression syntax that machine descriptions and RTL text share.
//! For example, `(plus:DI [a "b"] {c})` is a list of an atom, a vector and a block.
//!
//! Strings keep their escapes, so that a later error can point at the right column.
//!
//! Not here: what any form means.

use compact_str::CompactString;
use nom::bytes::complete::{take_till, take_till1};
use nom::error::{ErrorKind, ParseError};
use nom::{IResult, Parser};

use crate::diagnostics::{Diagnostic, Message, msg};
use crate::support::source::Location;

/// Everything that walks a form recurses, so deeper nesting is refused.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Atom(CompactString),
    /// The text between the quotes, as written.
    String(CompactString),
    /// The text of `{ … }`, with its braces.
    Block(CompactString),
    List(Vec<Node>),
    Vector(Vec<Node>),
}

impl Node {
    pub fn atom(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Atom(text) => Some(text),
            _ => None,
        }
    }

    /// The contents of `"…"` or `("…")`, with any escapes still in place.
    pub fn string(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::String(text) => Some(text),
            NodeKind::List(items) if items.len() == 1 => items[0].string(),
            _ => None,
        }
    }

    /// This node if it is a string or a block, or the string in `("…")`.
    pub fn text(&self) -> Option<&Node> {
        match &self.kind {
            NodeKind::String(_) | NodeKind::Block(_) => Some(self),
            NodeKind::List(items) if items.len() == 1 => items[0].text(),
            _ => None,
        }
    }

    /// The characters of an atom, string or block, as written; nothing for a list or vector.
    pub fn raw(&self) -> &str {
        match &self.kind {
            NodeKind::Atom(text) | NodeKind::String(text) | NodeKind::Block(text) => text,
            _ => "",
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.kind {
            NodeKind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn vector(&self) -> Option<&[Node]> {
        match &self.kind {
            NodeKind::Vector(items) => Some(items),
            _ => None,
        }
    }

    /// The leading atom of a list, and the rest.
    pub fn form(&self) -> Option<(&str, &[Node])> {
        let (head, arguments) = self.list()?.split_first()?;
        Some((head.atom()?, arguments))
    }

    /// The elements of a list or vector; nothing for a leaf.
    pub fn children(&self) -> &[Node] {
        match &self.kind {
            NodeKind::List(items) | NodeKind::Vector(items) => items,
            _ => &[],
        }
    }
}

/// Reads all the nodes of `text`, whose first byte is at `start`.
pub fn parse(text: &str, start: Location) -> Result<Vec<Node>, Box<Diagnostic>> {
    let mut reader = Reader { start, length: text.len(), pending: Vec::new() };
    let failure = match reader.nodes(text, 0) {
        Ok(("", nodes)) => return Ok(nodes),
        Ok((rest, _)) => Failure { remaining: rest.len(), message: msg!("this closes nothing") },
        Err(nom::Err::Error(failure) | nom::Err::Failure(failure)) => failure,
        Err(nom::Err::Incomplete(_)) => Failure { remaining: 0, message: msg!("unexpected end of file") },
    };
    Err(Box::new(Diagnostic::error(start.plus(text.len() - failure.remaining), failure.message)))
}

/// The value of a decimal, octal or hexadecimal integer. Hexadecimal may use all 64 bits.
pub fn parse_integer(text: &str) -> Option<i64> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let magnitude = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2),
        [b'0', _, ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    magnitude.ok().map(|value| if negative { (value as i64).wrapping_neg() } else { value as i64 })
}

struct Failure {
    remaining: usize,
    message: Message,
}

impl ParseError<&str> for Failure {
    fn from_error_kind(input: &str, _: ErrorKind) -> Self {
        Failure { remaining: input.len(), message: msg!("unexpected character") }
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Failure>;

fn fail<'a, T>(at: &'a str, message: Message) -> Parsed<'a, T> {
    Err(nom::Err::Failure(Failure { remaining: at.len(), message }))
}

struct Reader {
    start: Location,
    length: usize,
    /// The finished elements of all open lists, so that each list is allocated once, at its size.
    pending: Vec<Node>,
}

impl Reader {
    /// nodes = node*
    fn nodes<'a>(&mut self, mut input: &'a str, depth: usize) -> Parsed<'a, Vec<Node>> {
        let start = self.pending.len();
        loop {
            input = blanks(input)?.0;
            if matches!(input.as_bytes().first(), None | Some(b')' | b']' | b'}')) {
                return Ok((input, self.pending.drain(start..).collect()));
            }
            let (rest, kind) = self.node(input, depth)?;
            self.pending.push(Node { kind, location: self.start.plus(self.length - input.len()) });
            input = rest;
        }
    }

    /// node = "(" nodes ")" | "[" nodes "]" | string | block | atom
    fn node<'a>(&mut self, input: &'a str, depth: usize) -> Parsed<'a, NodeKind> {
        match input.as_bytes()[0] {
            b'(' => self.enclosed(input, ')', depth).map(|(rest, items)| (rest, NodeKind::List(items))),
            b'[' => self.enclosed(input, ']', depth).map(|(rest, items)| (rest, NodeKind::Vector(items))),
            b'"' => string.map(|text| NodeKind::String(text.into())).parse(input),
            b'{' => block.map(|text| NodeKind::Block(text.into())).parse(input),
            _ => take_till1(ends_atom).map(|text: &str| NodeKind::Atom(text.into())).parse(input),
        }
    }

    fn enclosed<'a>(&mut self, input: &'a str, close: char, depth: usize) -> Parsed<'a, Vec<Node>> {
        if depth == MAX_DEPTH {
            return fail(input, msg!("nested more than 200 deep"));
        }
        let (rest, items) = self.nodes(&input[1..], depth + 1)?;
        match rest.strip_prefix(close) {
            Some(rest) => Ok((rest, items)),
            None if rest.is_empty() => fail(input, msg!("this is never closed")),
            None => fail(rest, msg!("expected '{0}'", close)),
        }
    }
}

fn ends_atom(character: char) -> bool {
    matches!(character, '\0'..=' ' | '(' | ')' | '[' | ']' | '{' | '}' | '"' | ';')
}

/// blanks = (space | ";" to the end of the line | "/*" … "*/")*
fn blanks(mut input: &str) -> Parsed<'_, ()> {
    loop {
        input = match input.as_bytes() {
            [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c', ..] => input.trim_ascii_start(),
            [b';', ..] => take_till(|character| character == '\n')(input)?.0,
            [b'/', b'*', ..] => match input[2..].split_once("*/") {
                Some((_, rest)) => rest,
                None => return fail(input, msg!("this comment is never closed")),
            },
            _ => return Ok((input, ())),
        };
    }
}

fn string(input: &str) -> Parsed<'_, &str> {
    match closing_quote(input.as_bytes()) {
        Some(end) => Ok((&input[end + 1..], &input[1..end])),
        None => fail(input, msg!("this string is never closed")),
    }
}

/// The index of the quote that closes the one at the start of `bytes`.
fn closing_quote(bytes: &[u8]) -> Option<usize> {
    let mut index = 1;
    loop {
        index += memchr::memchr2(b'"', b'\\', bytes.get(index..)?)?;
        if bytes[index] == b'"' {
            return Some(index);
        }
        index += 2;
    }
}

/// Braces inside a one-line C string do not count.
fn block(input: &str) -> Parsed<'_, &str> {
    let bytes = input.as_bytes();
    let (mut index, mut depth) = (0, 0);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Ok((&input[index + 1..], &input[..=index])),
            b'}' => depth -= 1,
            b'\\' => index += 1,
            b'"' => {
                let line_end = memchr::memchr(b'\n', &bytes[index..]).map_or(bytes.len(), |length| index + length);
                index += closing_quote(&bytes[index..line_end]).unwrap_or(0);
            }
            _ => {}
        }
        index += 1;
    }
    fail(input, msg!("this block is never closed"))
}
