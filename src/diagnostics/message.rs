//! The text of a diagnostic, with its template kept apart from its arguments so that it can be translated.

use std::fmt;

/// `msg!("'{0}' undeclared", name)` makes a `Message`. Arguments are anything that implements `Display`.
/// Only a digit in braces is a placeholder; other braces stand for themselves.
macro_rules! msg {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::diagnostics::Message::new($template, vec![$(::std::string::ToString::to_string(&$argument)),*])
    };
}
pub(crate) use msg;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static str,
    arguments: Vec<String>,
}

impl Message {
    /// For `msg!` alone, so that every template can be extracted from the source.
    pub fn new(template: &'static str, arguments: Vec<String>) -> Self {
        Self { template, arguments }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = self.template.split('{');
        out.write_str(pieces.next().unwrap_or_default())?;
        pieces.try_for_each(|piece| match piece.as_bytes() {
            [digit @ b'0'..=b'9', b'}', ..] if let Some(argument) = self.arguments.get(usize::from(digit - b'0')) => {
                write!(out, "{argument}{}", &piece[2..])
            }
            _ => write!(out, "{{{piece}"),
        })
    }
}
