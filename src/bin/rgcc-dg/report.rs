//! Results, and how they are shown: on the terminal as they come, and in DejaGnu's `.sum` format.

use std::io::{self, Write};

use crate::selector::Expectation;
use crate::translation::msg_plural;

/// The longest explanation shown under one result.
const MOST_DETAIL_LINES: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Pass,
    Fail,
    UnexpectedPass,
    ExpectedFailure,
    Unresolved,
    Unsupported,
}

/// Each status with DejaGnu's label for it and its heading among the totals.
const STATUSES: [(Status, &str, &str); 6] = [
    (Status::Pass, "PASS", "expected passes"),
    (Status::Fail, "FAIL", "unexpected failures"),
    (Status::UnexpectedPass, "XPASS", "unexpected successes"),
    (Status::ExpectedFailure, "XFAIL", "expected failures"),
    (Status::Unresolved, "UNRESOLVED", "unresolved testcases"),
    (Status::Unsupported, "UNSUPPORTED", "unsupported tests"),
];

impl Status {
    fn is_expected(self) -> bool {
        matches!(self, Self::Pass | Self::ExpectedFailure | Self::Unsupported)
    }
}

/// The verdict on one thing that a test checks.
pub struct Check {
    pub status: Status,
    pub name: String,
    pub detail: String,
}

impl Check {
    pub fn new(
        name: impl Into<String>,
        passed: bool,
        expectation: Expectation,
        detail: impl FnOnce() -> String,
    ) -> Self {
        let status = match (passed, expectation == Expectation::Fail) {
            (true, false) => Status::Pass,
            (false, false) => Status::Fail,
            (true, true) => Status::UnexpectedPass,
            (false, true) => Status::ExpectedFailure,
        };
        Self { status, name: name.into(), detail: if status == Status::Fail { detail() } else { String::new() } }
    }

    pub fn unresolved(reason: &crate::Error) -> Self {
        let reason = reason.to_string();
        let (name, detail) = reason.split_once('\n').unwrap_or((&reason, ""));
        Self { status: Status::Unresolved, name: name.to_owned(), detail: detail.to_owned() }
    }
}

pub struct Outcome {
    /// The file and the level.
    pub test: String,
    pub check: Check,
}

impl Outcome {
    fn line(&self) -> String {
        format!("{}: {} {}", STATUSES[self.check.status as usize].1, self.test, self.check.name).trim_end().to_owned()
    }
}

/// Prints the outcomes of one file together.
pub fn print(outcomes: &[Outcome], verbose: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for outcome in outcomes.iter().filter(|outcome| verbose || !outcome.check.status.is_expected()) {
        writeln!(out, "{}", outcome.line())?;
        let mut detail = outcome.check.detail.lines();
        for line in detail.by_ref().take(MOST_DETAIL_LINES) {
            writeln!(out, "    {line}")?;
        }
        if let omitted @ 1.. = detail.count() {
            writeln!(out, "    [{}]", msg_plural!(omitted, "{0} more line", "{0} more lines", omitted))?;
        }
    }
    Ok(())
}

/// Every outcome of a run, in the order of the files.
pub struct Report(pub Vec<Outcome>);

impl Report {
    pub fn is_as_expected(&self) -> bool {
        self.0.iter().all(|outcome| outcome.check.status.is_expected())
    }

    fn totals(&self) -> String {
        let mut text = "\n\t\t=== rgcc Summary ===\n\n".to_owned();
        for (status, _, heading) in STATUSES {
            if let count @ 1.. = self.0.iter().filter(|outcome| outcome.check.status == status).count() {
                text += &format!("# of {heading}\t{count}\n");
            }
        }
        text
    }

    pub fn print_totals(&self) -> io::Result<()> {
        io::stdout().write_all(self.totals().as_bytes())
    }

    pub fn sum_file(&self, triple: &str) -> String {
        let lines: String = self.0.iter().map(|outcome| outcome.line() + "\n").collect();
        format!("Target is {triple}\n\n\t\t=== rgcc tests ===\n\nRunning target unix\n{lines}{}", self.totals())
    }
}
