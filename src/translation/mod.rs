//! Text in the user's language. A `Message` keeps its template apart from its arguments, and looks the template up in
//! a catalog from `po/` only when it is shown, so a run that prints nothing reads no catalog.
//!
//! Invariant: every template is a literal inside one of the macros here, or in a table that `tools/messages.py` knows.
//! `rgcc-dg` compiles this module too, so it uses nothing else from the crate.

mod catalog;
mod command_line;
mod plural;

use std::fmt;

pub use command_line::parse_command_line;

/// `msg!("'{0}' undeclared", name)` makes a `Message`. Arguments are anything that implements `Display`.
/// Only a digit in braces is a placeholder; other braces stand for themselves.
macro_rules! msg {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::translation::Message::new($template, Box::new([$(::std::string::ToString::to_string(&$argument)),*]))
    };
}

/// `msg_plural!(n, "{0} error", "{0} errors", n)` is like `msg!`, with a wording that depends on the count.
macro_rules! msg_plural {
    ($count:expr, $one:literal, $many:literal $(, $argument:expr)* $(,)?) => {
        $crate::translation::msg!($one $(, $argument)*).counted($count, $many)
    };
}

/// Marks text in a constant table for translation. `Message::of` shows it.
macro_rules! translatable {
    ($text:literal $(,)?) => {
        $text
    };
}

pub(crate) use {msg, msg_plural, translatable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static str,
    arguments: Box<[String]>,
    /// The count, and the English template for any count but one.
    plural: Option<Box<(u64, &'static str)>>,
}

impl Message {
    /// For `msg!` alone.
    pub fn new(template: &'static str, arguments: Box<[String]>) -> Self {
        Self { template, arguments, plural: None }
    }

    /// For `msg_plural!` alone.
    pub fn counted(self, count: impl TryInto<u64>, many: &'static str) -> Self {
        Self { plural: Some(Box::new((count.try_into().unwrap_or(u64::MAX), many))), ..self }
    }

    /// Text that a table has marked as translatable.
    pub fn of(text: &'static str) -> Self {
        Self::new(text, Box::default())
    }

    fn wording(&self) -> &'static str {
        let plural = self.plural.as_deref();
        let english = plural.filter(|plural| plural.0 != 1).map_or(self.template, |plural| plural.1);
        catalog::chosen().and_then(|catalog| catalog.find(self.template, plural.map(|it| it.0))).unwrap_or(english)
    }
}

impl From<&'static str> for Message {
    fn from(text: &'static str) -> Self {
        Self::of(text)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = self.wording().split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text.extend(match piece.as_bytes() {
                [digit @ b'0'..=b'9', b'}', ..]
                    if let Some(argument) = self.arguments.get(usize::from(digit - b'0')) =>
                {
                    [argument.as_str(), &piece[2..]]
                }
                _ => ["{", piece],
            });
        }
        out.pad(&text)
    }
}

impl std::error::Error for Message {}
