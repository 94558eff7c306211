//! Source files and positions in them.
//!
//! A `Location` is 32 bits. Each time a file is opened it is given a range of the lower half, one location per byte.
//! Each macro expansion is given a range of the upper half, one location per byte of the macro's body, so a token
//! from a body knows both where it was spelled and where the macro was used. Lines and columns are worked out only
//! when somebody asks.
//!
//! Invariant: the text of a file has no byte-order mark, ends its lines with `\n` alone, and ends in `\n`.

use crate::diagnostics::msg;
use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A position in some source file or macro expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(u32);

const FIRST_EXPANSION: u32 = 1 << 31;
/// Stops headers that each include the next one twice.
const MOST_OPENED_FILES: usize = 1_000_000;

impl Location {
    pub const UNKNOWN: Self = Self(0);

    /// The location `bytes` further on in the same file.
    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u32)
    }

    /// How many bytes this location lies after `start`, which is in the same file.
    pub fn offset_from(self, start: Self) -> usize {
        (self.0 - start.0) as usize
    }

    pub fn is_in_macro(self) -> bool {
        self.0 >= FIRST_EXPANSION
    }
}

/// The contents of a file, shared by every time that it is opened.
#[derive(Debug)]
pub struct SourceText {
    bytes: Vec<u8>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceText {
    /// Takes the bytes of a file as it was saved.
    pub fn new(mut bytes: Vec<u8>) -> io::Result<Arc<Self>> {
        if matches!(
            bytes[..],
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [(1..), 0, (1..), 0, ..] | [0, (1..), 0, (1..), ..]
        ) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                msg!("the file is encoded as UTF-16; save it as UTF-8").to_string(),
            ));
        }
        if bytes.starts_with(b"\xef\xbb\xbf") {
            bytes.drain(..3);
        }
        if memchr::memchr(b'\r', &bytes).is_some() {
            let mut previous = 0;
            bytes.retain_mut(|byte| {
                let ends_crlf = std::mem::replace(&mut previous, *byte) == b'\r' && *byte == b'\n';
                if *byte == b'\r' {
                    *byte = b'\n';
                }
                !ends_crlf
            });
        }
        if bytes.last() != Some(&b'\n') {
            bytes.push(b'\n');
        }
        Ok(Arc::new(Self { bytes, line_starts: OnceLock::new() }))
    }

    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        Self::new(std::fs::read(path)?)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text at the same offsets, with ASCII's substitute for each byte that is not UTF-8. Comments may hold those.
    pub fn text(&self) -> Cow<'_, str> {
        let mend = |chunk: std::str::Utf8Chunk| chunk.valid().to_owned() + &"\x1a".repeat(chunk.invalid().len());
        str::from_utf8(&self.bytes).map_or_else(|_| self.bytes.utf8_chunks().map(mend).collect(), Cow::Borrowed)
    }

    /// The zero-based line that holds byte `offset`, and the offset at which that line starts.
    fn line_of(&self, offset: usize) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let inner = &self.bytes[..self.bytes.len() - 1];
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', inner).map(|end| end as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset) - 1;
        (line as u32, starts[line] as usize)
    }
}

/// What a file is called from some line on: one entry for its start, and one for each `#line`.
#[derive(Debug)]
struct LineMarker {
    offset: u32,
    physical_line: u32,
    line: u32,
    name: Arc<str>,
    is_system: bool,
}

#[derive(Debug)]
struct OpenedFile {
    start: Location,
    text: Arc<SourceText>,
    included_from: Location,
    markers: Vec<LineMarker>,
}

impl OpenedFile {
    fn marker_at(&self, offset: usize) -> &LineMarker {
        &self.markers[self.markers.partition_point(|marker| marker.offset as usize <= offset) - 1]
    }
}

#[derive(Debug)]
struct Expansion {
    start: Location,
    body: Location,
    used_at: Location,
}

/// A location as the user knows it, `#line` taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// Every file and macro expansion of one compilation.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<OpenedFile>,
    expansions: Vec<Expansion>,
    file_bytes: u32,
    expansion_bytes: u32,
}

impl SourceMap {
    /// Opens `text` under `name` and returns the location of its first byte; byte `n` is at `start.plus(n)`.
    /// `included_from` is `Location::UNKNOWN` for a file that no other includes.
    pub fn add_file(&mut self, name: &str, text: Arc<SourceText>, included_from: Location) -> io::Result<Location> {
        let start = Location(self.file_bytes + 1);
        let end = start.0 as usize + text.bytes.len();
        if end >= FIRST_EXPANSION as usize {
            return Err(io::Error::other(msg!("more than 2 GiB of source text in all").to_string()));
        } else if self.files.len() == MOST_OPENED_FILES {
            return Err(io::Error::other(
                msg!("files were included more than {0} times", MOST_OPENED_FILES).to_string(),
            ));
        }
        self.file_bytes = end as u32;
        let marker = LineMarker { offset: 0, physical_line: 0, line: 1, name: name.into(), is_system: false };
        self.files.push(OpenedFile { start, text, included_from, markers: vec![marker] });
        Ok(start)
    }

    /// Renumbers a file from the line that holds `from` onward. Calls for one file come in order of position.
    pub fn add_line_marker(&mut self, from: Location, line: u32, name: Option<&str>, is_system: bool) {
        let index = self.file_index(from);
        let file = &mut self.files[index];
        let offset = from.offset_from(file.start);
        let physical_line = if offset == 0 { 0 } else { file.text.line_of(offset).0 };
        let name = name.map_or_else(|| file.marker_at(offset).name.clone(), Arc::from);
        file.markers.push(LineMarker { offset: offset as u32, physical_line, line, name, is_system });
    }

    /// Records that the macro whose body is the `length` bytes at `body` was used at `used_at`, and returns the
    /// location that stands for the body's first byte. `None` once the locations have run out.
    pub fn add_expansion(&mut self, body: Location, length: u32, used_at: Location) -> Option<Location> {
        let start = Location(FIRST_EXPANSION + self.expansion_bytes);
        self.expansion_bytes = start.0.checked_add(length)? - FIRST_EXPANSION;
        self.expansions.push(Expansion { start, body, used_at });
        Some(start)
    }

    fn file_index(&self, location: Location) -> usize {
        self.files.partition_point(|file| file.start <= location) - 1
    }

    fn file_and_offset(&self, location: Location) -> Option<(&OpenedFile, usize)> {
        let location = self.expansion_point(location);
        let file = &self.files[(location != Location::UNKNOWN).then(|| self.file_index(location))?];
        Some((file, location.offset_from(file.start)))
    }

    fn expansion(&self, location: Location) -> Option<&Expansion> {
        let count = location.is_in_macro().then(|| self.expansions.partition_point(|entry| entry.start <= location))?;
        Some(&self.expansions[count - 1])
    }

    /// For a token from a macro's body, where that macro's name stood.
    pub fn macro_use(&self, location: Location) -> Option<Location> {
        self.expansion(location).map(|expansion| expansion.used_at)
    }

    /// Where the token at `location` is written: for a token from a macro's body, inside the `#define`.
    pub fn spelling(&self, location: Location) -> Location {
        self.expansion(location).map_or(location, |entry| entry.body.plus(location.offset_from(entry.start)))
    }

    /// Where the outermost macro that produced the token at `location` was used.
    pub fn expansion_point(&self, mut location: Location) -> Location {
        while let Some(used_at) = self.macro_use(location) {
            location = used_at;
        }
        location
    }

    /// The position of the expansion point of `location`.
    pub fn position(&self, location: Location) -> Option<Position<'_>> {
        let (file, offset) = self.file_and_offset(location)?;
        let (physical_line, line_start) = file.text.line_of(offset);
        let marker = file.marker_at(offset);
        let line = marker.line.wrapping_add(physical_line - marker.physical_line);
        Some(Position { file: &marker.name, line, column: (offset - line_start) as u32 + 1 })
    }

    /// The text of the line that holds the expansion point of `location`, split there, without its `\n`.
    pub fn line_around(&self, location: Location) -> Option<(&[u8], &[u8])> {
        let (file, offset) = self.file_and_offset(location)?;
        let offset = offset.min(file.text.bytes.len() - 1);
        let (before, after) = file.text.bytes.split_at(offset);
        Some((&before[file.text.line_of(offset).1..], &after[..memchr::memchr(b'\n', after)?]))
    }

    /// Where the file of `location` starts, its text, and the line in that text from 0, whatever `#line` says.
    pub fn physical_line(&self, location: Location) -> Option<(Location, &[u8], u32)> {
        self.file_and_offset(location)
            .map(|(file, offset)| (file.start, file.text.bytes(), file.text.line_of(offset).0))
    }

    /// The text of its file up to the expansion point of `location`.
    pub fn text_before(&self, location: Location) -> &[u8] {
        self.file_and_offset(location).map_or(&[], |(file, offset)| &file.text.bytes[..offset])
    }

    /// Every name that a position can have, some of them more than once.
    pub fn file_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.files.iter().flat_map(|file| &file.markers).map(|marker| &marker.name)
    }

    /// The `#include` that opened the file of `location`.
    pub fn included_from(&self, location: Location) -> Option<Location> {
        let (file, _) = self.file_and_offset(location)?;
        (file.included_from != Location::UNKNOWN).then_some(file.included_from)
    }

    /// Whether the token at `location` is written in a system header, if only in the body of one of its macros.
    pub fn is_system(&self, location: Location) -> bool {
        self.file_and_offset(self.spelling(location)).is_some_and(|(file, offset)| file.marker_at(offset).is_system)
    }

    /// A key that orders locations as the preprocessor met them.
    pub fn reading_order(&self, location: Location) -> Vec<Location> {
        let innermost = Some(self.expansion_point(location));
        let mut chain: Vec<_> = std::iter::successors(innermost, |&inner| self.included_from(inner)).collect();
        chain.reverse();
        chain
    }
}
