//! Errors, warnings and notes, in GCC's format.
//!
//! A `Diagnostic` is a plain value that any thread can make. `Diagnostics` queues them, and `flush` decides what
//! becomes of each warning (flags, pragmas, system headers) and writes the text. Reporting therefore needs neither
//! the source map nor a place to print.

mod message;
mod render;
mod warning;

use std::io::{self, Write};

pub use message::Message;
pub(crate) use message::msg;
pub use warning::{Disposition, Warning, WarningOptions};

use crate::support::source::{Location, SourceMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    /// A warning that the C standard demands, which `-pedantic-errors` makes an error.
    Pedwarn,
    /// An error that `-fpermissive` or `-Wno-error=` turns into a warning.
    Permerror,
    Error,
    Fatal,
}

/// One message and the notes that belong to it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The flag that controls it, if any.
    pub flag: Option<Warning>,
    pub location: Location,
    pub message: Message,
    /// The first and last token of what to underline.
    pub range: Option<(Location, Location)>,
    /// Text to put in place of the token at `location`.
    pub fix_it: Option<String>,
    pub notes: Vec<(Location, Message)>,
}

impl Diagnostic {
    pub fn new(severity: Severity, flag: Option<Warning>, location: Location, message: Message) -> Self {
        Self { severity, flag, location, message, range: None, fix_it: None, notes: Vec::new() }
    }

    pub fn error(location: Location, message: Message) -> Self {
        Self::new(Severity::Error, None, location, message)
    }

    pub fn fatal(location: Location, message: Message) -> Self {
        Self::new(Severity::Fatal, None, location, message)
    }

    /// `flag` is a `Warning`, or `None` for a warning that only `-w` silences.
    pub fn warning(flag: impl Into<Option<Warning>>, location: Location, message: Message) -> Self {
        Self::new(Severity::Warning, flag.into(), location, message)
    }

    /// With `Warning::Pedantic` as its flag, it shows only under `-pedantic`.
    pub fn pedwarn(flag: impl Into<Option<Warning>>, location: Location, message: Message) -> Self {
        Self::new(Severity::Pedwarn, flag.into(), location, message)
    }

    pub fn permerror(flag: Warning, location: Location, message: Message) -> Self {
        Self::new(Severity::Permerror, Some(flag), location, message)
    }

    pub fn with_note(mut self, location: Location, message: Message) -> Self {
        self.notes.push((location, message));
        self
    }

    pub fn with_range(mut self, first: Location, last: Location) -> Self {
        self.range = Some((first, last));
        self
    }

    pub fn with_fix_it(mut self, replacement: String) -> Self {
        self.fix_it = Some(replacement);
        self
    }
}

/// How diagnostics are chosen and shown.
#[derive(Clone, Debug, Default)]
pub struct DiagnosticOptions {
    pub warnings: WarningOptions,
    /// `-fmax-errors`; 0 is no limit.
    pub max_errors: usize,
    /// `-fdiagnostics-color`
    pub color: bool,
    /// `-fno-diagnostics-show-caret`
    pub hide_caret: bool,
}

/// A `#pragma GCC diagnostic`.
#[derive(Clone, Copy, Debug)]
pub enum DiagnosticPragma {
    Push,
    Pop,
    /// The flag is a warning or a group, named without `-W`.
    Set(&'static str, Disposition),
}

/// The diagnostics of one compilation.
#[derive(Debug)]
pub struct Diagnostics {
    /// Starts a message that has no location.
    program: &'static str,
    options: DiagnosticOptions,
    /// The warning options from each `#pragma GCC diagnostic` onward, in reading order.
    regions: Vec<(Location, WarningOptions)>,
    pushed: Vec<WarningOptions>,
    queue: Vec<Diagnostic>,
    failed: bool,
    errors_shown: usize,
}

impl Diagnostics {
    pub fn new(program: &'static str, options: DiagnosticOptions) -> Self {
        let (regions, pushed, queue) = Default::default();
        Self { program, options, regions, pushed, queue, failed: false, errors_shown: 0 }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.failed |= matches!(diagnostic.severity, Severity::Error | Severity::Fatal);
        if diagnostic.flag.is_none_or(|flag| self.is_enabled(flag)) {
            self.queue.push(diagnostic);
        }
    }

    pub fn error(&mut self, location: Location, message: Message) {
        self.report(Diagnostic::error(location, message));
    }

    pub fn warning(&mut self, flag: impl Into<Option<Warning>>, location: Location, message: Message) {
        self.report(Diagnostic::warning(flag, location, message));
    }

    pub fn pedwarn(&mut self, flag: impl Into<Option<Warning>>, location: Location, message: Message) {
        self.report(Diagnostic::pedwarn(flag, location, message));
    }

    /// Whether `flag` may be on anywhere in the file, so that its check is worth making.
    pub fn is_enabled(&self, flag: Warning) -> bool {
        self.options.warnings.is_enabled(flag) || self.regions.last().is_some_and(|last| last.1.was_ever_enabled(flag))
    }

    /// Whether the compilation has failed. A warning that options make an error counts once it has been flushed.
    pub fn has_errors(&self) -> bool {
        self.failed
    }

    /// Records a pragma. Calls come in reading order.
    pub fn add_pragma(&mut self, location: Location, pragma: DiagnosticPragma) {
        let mut options = self.regions.last().map_or(&self.options.warnings, |last| &last.1).clone();
        match pragma {
            DiagnosticPragma::Push => return self.pushed.push(options),
            DiagnosticPragma::Pop => options.restore(self.pushed.pop().as_ref().unwrap_or(&self.options.warnings)),
            DiagnosticPragma::Set(name, disposition) => options.set_disposition(name, disposition),
        }
        self.regions.push((location, options));
    }

    fn disposition(&self, diagnostic: &Diagnostic, sources: &SourceMap) -> Disposition {
        let count = if self.regions.is_empty() {
            0
        } else {
            let here = sources.reading_order(diagnostic.location);
            self.regions.partition_point(|(start, _)| sources.reading_order(*start) <= here)
        };
        let options = self.regions[..count].last().map_or(&self.options.warnings, |region| &region.1);
        options.disposition(diagnostic, sources)
    }

    /// Writes out, and forgets, all that has been reported.
    pub fn flush(&mut self, sources: &SourceMap, out: &mut dyn Write) -> io::Result<()> {
        let mut renderer = render::Renderer::new(self.program, &self.options, sources);
        let limit = self.options.max_errors;
        for diagnostic in std::mem::take(&mut self.queue) {
            let disposition = self.disposition(&diagnostic, sources);
            if disposition == Disposition::Ignored || (limit != 0 && self.errors_shown >= limit) {
                continue;
            }
            renderer.diagnostic(&diagnostic, disposition);
            if disposition == Disposition::Error {
                self.failed = true;
                self.errors_shown += 1;
                if self.errors_shown == limit {
                    renderer.line(&msg!("compilation terminated due to -fmax-errors={0}.", limit));
                }
            }
        }
        out.write_all(renderer.finish().as_bytes())
    }
}
