//! Translation phases 1 and 2: replaces trigraphs and joins lines that end in a backslash.
//!
//! Doing this once for a whole file, with `memchr`, spares the lexer from looking for a splice after every byte.

use memchr::memchr2_iter;

use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    Splice,
    SpliceAfterSpace,
    SpliceAtEnd,
    Trigraph,
    IgnoredTrigraph(u8),
}

/// A place where the joined text departs from the file, or could have.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    /// The first offset in the joined text after the edit.
    pub offset: usize,
    /// How many bytes have been removed before `offset`.
    pub removed: usize,
    /// Where in the file the edit starts.
    origin: usize,
    oddity: Oddity,
}

impl Edit {
    /// What to tell the user once the lexer has passed the edit, in a file that starts at `start`.
    pub fn diagnostic(&self, start: Location, in_comment: bool) -> Option<Diagnostic> {
        let location = start.plus(self.origin);
        match self.oddity {
            Oddity::SpliceAtEnd => Some(Diagnostic::pedwarn(None, location, msg!("backslash-newline at end of file"))),
            _ if in_comment => None,
            Oddity::Splice | Oddity::Trigraph => None,
            Oddity::SpliceAfterSpace => {
                Some(Diagnostic::warning(None, location, msg!("backslash and newline separated by space")))
            }
            Oddity::IgnoredTrigraph(last) => {
                let message = msg!("trigraph ??{0} ignored, use -trigraphs to enable", char::from(last));
                Some(Diagnostic::warning(Warning::Trigraphs, location, message))
            }
        }
    }
}

/// Text that is ready for the lexer. It ends in `\n`.
#[derive(Debug)]
pub struct JoinedText {
    pub bytes: Vec<u8>,
    pub edits: Vec<Edit>,
}

fn trigraph(text: &[u8]) -> Option<u8> {
    let [b'?', b'?', last, ..] = text else { return None };
    memchr::memchr(*last, b"=(/)'<!>-").map(|index| b"#[\\]^{|}~"[index])
}

impl JoinedText {
    pub fn new(file: &[u8], trigraphs: bool) -> Self {
        let mut text = Self { bytes: Vec::with_capacity(file.len()), edits: Vec::new() };
        let mut copied = 0;
        for origin in memchr2_iter(b'\\', b'?', file) {
            let (byte, after) = match trigraph(&file[origin..]) {
                Some(byte) => (byte, origin + 3),
                None if file[origin] == b'\\' => (b'\\', origin + 1),
                None => continue,
            };
            let is_trigraph = file[origin] == b'?';
            let blanks = file[after..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)).count();
            let (oddity, replacement, end) = if is_trigraph && !trigraphs {
                (Oddity::IgnoredTrigraph(file[origin + 2]), Some(b'?'), origin + 1)
            } else if byte == b'\\' && file[after + blanks] == b'\n' {
                match after + blanks + 1 {
                    end if end == file.len() => (Oddity::SpliceAtEnd, None, end - 1),
                    end if blanks > 0 => (Oddity::SpliceAfterSpace, None, end),
                    end => (Oddity::Splice, None, end),
                }
            } else if is_trigraph {
                (Oddity::Trigraph, Some(byte), after)
            } else {
                continue;
            };
            text.bytes.extend_from_slice(&file[copied..origin]);
            text.bytes.extend(replacement);
            copied = end;
            text.edits.push(Edit { offset: text.bytes.len(), removed: end - text.bytes.len(), origin, oddity });
        }
        text.bytes.extend_from_slice(&file[copied..]);
        text
    }

    /// Text that the preprocessor made itself, in which a backslash or a question mark means nothing more.
    pub fn verbatim(mut bytes: Vec<u8>) -> Self {
        bytes.push(b'\n');
        Self { bytes, edits: Vec::new() }
    }
}
