//! The strings of a description, after escapes and `<attribute>`s have been replaced.
//!
//! A `Text` remembers where each piece was written, so that an error deep in a fragment gets the right caret.

use std::iter::Peekable;
use std::ops::Range;
use std::str::Chars;

use super::error::Checked;
use super::iterators::Instance;
use super::sexpr::{Node, NodeKind};
use crate::support::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub string: String,
    /// From each of these offsets on, `string` follows the source byte for byte.
    anchors: Vec<(usize, Location)>,
}

impl Text {
    /// The contents of a string or block, for one instance of its pattern.
    pub fn of(node: &Node, instance: Instance) -> Checked<Self> {
        let raw = node.raw();
        let start = node.location.plus(usize::from(matches!(node.kind, NodeKind::String(_))));
        let mut text = Self { string: String::with_capacity(raw.len()), anchors: vec![(0, start)] };
        let mut index = 0;
        while let Some(length) = memchr::memchr2(b'\\', b'<', &raw.as_bytes()[index..]) {
            text.string.push_str(&raw[index..index + length]);
            index += length;
            index += match raw.as_bytes()[index..] {
                [b'\\', b'\n', ..] => 2,
                [b'\\', b';', ..] => text.push("\\n\\t", 2),
                [b'\\', b'\\' | b'"' | b'\'', ..] => text.push(&raw[index + 1..index + 2], 2),
                _ => match instance.attribute_at(&raw[index..], start.plus(index))? {
                    Some((value, length)) => text.push(&value, length),
                    None => text.push(&raw[index..=index], 1),
                },
            };
            text.anchors.push((text.string.len(), start.plus(index)));
        }
        text.string.push_str(&raw[index..]);
        Ok(text)
    }

    /// Text that is in no file.
    pub fn made_up(string: &str) -> Self {
        Self { string: string.into(), anchors: Vec::new() }
    }

    fn push(&mut self, replacement: &str, replaced_length: usize) -> usize {
        self.string.push_str(replacement);
        replaced_length
    }

    pub fn location(&self, offset: usize) -> Location {
        let preceding = self.anchors.partition_point(|anchor| anchor.0 <= offset);
        self.anchors[..preceding].last().map_or(Location::UNKNOWN, |(start, location)| location.plus(offset - start))
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let later = self.anchors.iter().filter(|anchor| anchor.0 > range.start);
        let later = later.map(|&(offset, location)| (offset - range.start, location));
        let anchors = std::iter::once((0, self.location(range.start))).chain(later).collect();
        Self { string: self.string[range].to_owned(), anchors }
    }

    /// The text of `part`, which is a slice of `self.string`.
    pub fn part(&self, part: &str) -> Self {
        let start = part.as_ptr() as usize - self.string.as_ptr() as usize;
        self.slice(start..start + part.len())
    }

    pub fn is_blank(&self) -> bool {
        self.string.trim_ascii().is_empty()
    }
}

/// Replaces the escapes of a C string.
pub fn unescape(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        result.push(match (character, characters.next_if(|_| character == '\\')) {
            (_, None) => character,
            (_, Some(first @ '0'..='7')) => byte_of(first as u32 - '0' as u32, 8, &mut characters),
            (_, Some('x')) => byte_of(0, 16, &mut characters),
            (_, Some(letter)) => "abtnvfr".find(letter).map_or(letter, |index| char::from(7 + index as u8)),
        });
    }
    result
}

/// Reads up to two more digits of a numeric escape.
fn byte_of(start: u32, radix: u32, characters: &mut Peekable<Chars>) -> char {
    let digits = std::iter::from_fn(|| characters.next_if(|it| it.is_digit(radix))?.to_digit(radix));
    char::from(digits.take(2).fold(start, |value, digit| value * radix + digit) as u8)
}
