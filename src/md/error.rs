//! Faults in a description, and how they reach the user.
//!
//! Fragments are compiled and run in the middle of passes that have no use for a `Result`. A fault found that late
//! unwinds, with an `Error` as its payload, to whoever started the compilation.

use std::fmt;

use super::sexpr::Node;
use crate::diagnostics::{Diagnostic, DiagnosticOptions, Diagnostics, Message, Report, msg, text};
use crate::support::source::{Location, SourceMap};

/// One fault, located in the description's own source map.
pub type Fault = Box<Diagnostic>;

pub type Checked<T> = Result<T, Fault>;

pub fn fault(location: Location, message: Message) -> Fault {
    Box::new(Diagnostic::error(location, message))
}

/// The fault of using `name` where only `known` names of some `kind` exist, with the nearest as a suggestion.
pub fn unknown_name<S: AsRef<str>>(
    location: Location,
    kind: impl Into<Message>,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Fault {
    let kind = kind.into();
    let distances = known.into_iter().map(|other| {
        let other = other.as_ref().to_owned();
        (strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()), other)
    });
    let message = match distances.min().filter(|(distance, _)| *distance <= name.len().div_ceil(3)) {
        Some((_, nearest)) => msg!("unknown {0} '{1}'; did you mean '{2}'?", kind, name, nearest),
        None => msg!("unknown {0} '{1}'", kind, name),
    };
    fault(location, message)
}

/// Faults with their files and lines looked up, as the description's source map is its own.
#[derive(Clone, Debug)]
pub struct Error(Vec<Report>);

impl Error {
    pub(super) fn new(faults: impl IntoIterator<Item = Fault>, sources: &SourceMap) -> Self {
        let mut diagnostics = Diagnostics::new(DiagnosticOptions::default());
        // Every instance of an iterator repeats its pattern's fault.
        let mut seen = hashbrown::HashSet::new();
        for fault in faults {
            if seen.insert((fault.location, fault.message.to_string())) {
                diagnostics.report(*fault);
            }
        }
        Self(diagnostics.take_reports(sources))
    }

    pub fn reports(&self) -> &[Report] {
        &self.0
    }

    /// Abandons the compilation. Unlike a panic, this prints nothing by itself.
    pub fn raise(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }

    /// Runs `action`, and returns the error that it raised, if any. Panics pass through.
    pub fn catch<T>(action: impl FnOnce() -> T) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(action))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|other| std::panic::resume_unwind(other)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(text::render(&self.0, &DiagnosticOptions::default()).trim_end())
    }
}

impl std::error::Error for Error {}

/// Takes the arguments of a form one by one, and complains of any that is missing or of the wrong kind.
pub struct Arguments<'a> {
    pub head: &'a str,
    pub location: Location,
    rest: &'a [Node],
}

impl<'a> Arguments<'a> {
    pub fn of(form: &'a Node) -> Checked<Self> {
        let (head, rest) = form.form().ok_or_else(|| fault(form.location, msg!("expected '(' and a name")))?;
        Ok(Self { head, location: form.location, rest })
    }

    pub fn optional(&mut self) -> Option<&'a Node> {
        self.rest.split_off_first()
    }

    pub fn remaining(&mut self) -> &'a [Node] {
        std::mem::take(&mut self.rest)
    }

    fn take<T>(&mut self, what: &'static str, convert: impl FnOnce(&'a Node) -> Option<T>) -> Checked<T> {
        let node = self
            .optional()
            .ok_or_else(|| fault(self.location, msg!("'{0}' lacks {1}", self.head, Message::of(what))))?;
        convert(node).ok_or_else(|| fault(node.location, msg!("expected {0}", Message::of(what))))
    }

    pub fn node(&mut self, what: &'static str) -> Checked<&'a Node> {
        self.take(what, Some)
    }

    /// A name, quoted or not.
    pub fn name(&mut self, what: &'static str) -> Checked<&'a str> {
        self.take(what, |node| node.atom().or(node.string()))
    }

    /// A string or a block.
    pub fn text(&mut self, what: &'static str) -> Checked<&'a Node> {
        self.take(what, Node::text)
    }

    pub fn optional_text(&mut self, what: &'static str) -> Checked<Option<&'a Node>> {
        self.rest.first().filter(|node| node.vector().is_none()).map(|_| self.text(what)).transpose()
    }

    pub fn vector(&mut self, what: &'static str) -> Checked<&'a [Node]> {
        self.take(what, Node::vector)
    }

    pub fn optional_vector(&mut self, what: &'static str) -> Checked<&'a [Node]> {
        if self.rest.is_empty() { Ok(&[]) } else { self.vector(what) }
    }

    pub fn finish(&self) -> Checked<()> {
        self.rest.first().map_or(Ok(()), |node| Err(fault(node.location, msg!("too much in this '{0}'", self.head))))
    }
}
