//! Errors, warnings and notes, in GCC's format.
//!
//! A `Diagnostic` is a plain value that any thread can make. `Diagnostics` queues them, then decides what
//! becomes of each warning (flags, pragmas, system headers) and makes `Report`s, which a `Log` writes as text, JSON or
//! SARIF. Reporting therefore needs neither the source map nor a place to print.

mod json;
mod log;
mod report;
mod sarif;
pub mod text;
mod warning;

use std::sync::Arc;

pub use log::{Format, Log};
pub use report::Report;
pub use warning::{Disposition, Warning, WarningOptions};

use crate::support::source::{Location, SourceMap};
pub use crate::translation::Message;
pub(crate) use crate::translation::{msg, msg_plural, translatable};

/// Of errors, and of warnings. A runaway macro can earn millions, and a report takes kilobytes.
const MOST_SHOWN: usize = 10_000;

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

/// A change that would mend the fault at a diagnostic's location.
#[derive(Clone, Debug)]
pub enum FixIt {
    /// In place of the token there.
    Replace(String),
    Insert(String),
    /// At the top of that file.
    AddFirstLine(String),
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
    pub fix_it: Option<Box<FixIt>>,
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

    pub fn with_fix_it(mut self, fix_it: FixIt) -> Self {
        self.fix_it = Some(Box::new(fix_it));
        self
    }
}

/// How diagnostics are chosen and shown.
#[derive(Clone, Debug, Default)]
pub struct DiagnosticOptions {
    pub warnings: WarningOptions,
    /// `-fmax-errors`; 0 leaves only the compiler's own limit.
    pub max_errors: usize,
    /// `-Wfatal-errors`
    pub fatal_errors: bool,
    /// `-fdiagnostics-color`
    pub color: bool,
    /// `-fno-diagnostics-show-caret`
    pub hide_caret: bool,
    /// `-fdiagnostics-parseable-fixits`
    pub parseable_fix_its: bool,
    pub format: Format,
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
    /// The function that is being read, which is named before messages about it.
    pub function: Option<Arc<str>>,
    options: DiagnosticOptions,
    /// The warning options from each `#pragma GCC diagnostic` onward, in reading order.
    regions: Vec<(Location, WarningOptions)>,
    pushed: Vec<WarningOptions>,
    queue: Vec<(Diagnostic, Option<Arc<str>>)>,
    failed: bool,
    /// Those that no option can turn into warnings.
    errors_reported: usize,
    errors_shown: usize,
    warnings_shown: usize,
}

impl Diagnostics {
    pub fn new(options: DiagnosticOptions) -> Self {
        let (regions, pushed, queue, errors_reported, errors_shown, warnings_shown) = Default::default();
        Self {
            function: None,
            options,
            regions,
            pushed,
            queue,
            failed: false,
            errors_reported,
            errors_shown,
            warnings_shown,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.is_full() {
            return;
        }
        let is_error = matches!(diagnostic.severity, Severity::Error | Severity::Fatal);
        self.failed |= is_error;
        self.errors_reported += usize::from(is_error);
        if diagnostic.flag.is_none_or(|flag| self.is_enabled(flag)) {
            self.queue.push((diagnostic, self.function.clone()));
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

    /// Whether the compilation has failed. A warning that options make an error counts once its report is taken.
    pub fn has_errors(&self) -> bool {
        self.failed
    }

    /// Whether nothing more would be shown, so that there is no point in reading on.
    pub fn is_full(&self) -> bool {
        self.errors_reported >= self.error_limit()
    }

    fn error_limit(&self) -> usize {
        match self.options.max_errors {
            _ if self.options.fatal_errors => 1,
            0 => MOST_SHOWN,
            limit => limit.min(MOST_SHOWN),
        }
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

    /// What is to be shown of all that has been reported, which is then forgotten.
    pub fn take_reports(&mut self, sources: &SourceMap) -> Vec<Report> {
        let mut reports = Vec::new();
        for (diagnostic, function) in std::mem::take(&mut self.queue) {
            let disposition = self.disposition(&diagnostic, sources);
            let is_error = disposition == Disposition::Error;
            let is_past_limit =
                self.errors_shown == self.error_limit() || (!is_error && self.warnings_shown == MOST_SHOWN);
            if disposition == Disposition::Ignored || is_past_limit {
                continue;
            }
            let flag = self.responsible_flag(&diagnostic, is_error);
            let mut report = Report { flag, function, ..Report::new(&diagnostic, is_error, sources) };
            self.failed |= is_error;
            let limit_reached = self.count_shown(is_error);
            report.ending = report.ending.or(limit_reached);
            reports.push(report);
        }
        reports
    }

    /// If this one is the last of its kind, gives the reason.
    fn count_shown(&mut self, is_error: bool) -> Option<Message> {
        if !is_error {
            self.warnings_shown += 1;
            return (self.warnings_shown == MOST_SHOWN)
                .then(|| msg!("only the first {0} warnings are shown.", MOST_SHOWN));
        }
        self.errors_shown += 1;
        let limit = self.error_limit();
        (self.errors_shown == limit).then(|| match self.options.max_errors == limit {
            _ if self.options.fatal_errors => msg!("compilation terminated due to -Wfatal-errors."),
            true => msg!("compilation terminated due to -fmax-errors={0}.", limit),
            false => msg!("compilation terminated after {0} errors.", limit),
        })
    }

    fn responsible_flag(&self, diagnostic: &Diagnostic, is_error: bool) -> Option<String> {
        let is_warning = match diagnostic.severity {
            Severity::Warning => true,
            Severity::Pedwarn => !self.options.warnings.pedantic_errors,
            Severity::Note | Severity::Permerror | Severity::Error | Severity::Fatal => false,
        };
        match (diagnostic.flag, is_warning && is_error) {
            (Some(flag), true) => Some(format!("-Werror={}", flag.name())),
            (Some(flag), false) => Some(format!("-W{}", flag.name())),
            (None, is_promoted) => is_promoted.then(|| "-Werror".to_owned()),
        }
    }
}
