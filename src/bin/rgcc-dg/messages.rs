//! Compares what the compiler printed with a test's `dg-error`, `dg-warning`, `dg-note`, `dg-message` and `dg-bogus`.

use std::sync::LazyLock;

use fancy_regex::Regex;

use crate::report::Check;
use crate::selector::Expectation;
use crate::{Result, tcl};

static DIAGNOSTIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^.+?(?::(\d+))?(?::(\d+))?: (?:fatal )?((error|warning|note): .*)$").expect("the pattern is valid")
});
/// Lines that only accompany a diagnostic.
static CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(In file included from | +from | *\d* \||compilation terminated|$)|: (In function|At top level)|being treated as errors$")
        .expect("the pattern is valid")
});

#[derive(Default)]
pub struct MessageRules {
    pub expected: Vec<ExpectedMessage>,
    /// `dg-prune-output`.
    pub pruned: Vec<Regex>,
}

pub struct ExpectedMessage {
    /// The directive's name without `dg-`.
    kind: String,
    pattern: String,
    regex: Regex,
    /// 0 for a message that has no location.
    line: usize,
    column: Option<usize>,
    expectation: Expectation,
}

impl ExpectedMessage {
    /// A `pattern` that starts with `N:` also requires column N.
    pub fn new(kind: &str, pattern: &str, line: usize, expectation: Expectation) -> Result<Self> {
        let with_column = pattern.split_once(':').and_then(|(column, rest)| Some((Some(column.parse().ok()?), rest)));
        let (column, text) = with_column.unwrap_or((None, pattern));
        Ok(Self {
            kind: kind.to_owned(),
            pattern: pattern.to_owned(),
            regex: tcl::regex(text)?,
            line,
            column,
            expectation,
        })
    }

    fn matches(&self, printed: &Printed) -> Result<bool> {
        Ok(printed.line == self.line
            && self.column.is_none_or(|column| printed.column == column)
            && (printed.kind == self.kind || self.kind == "message" || self.kind == "bogus")
            && self.regex.is_match(printed.text)?)
    }
}

/// A line of the compiler's output. `kind` is empty if it is not a diagnostic.
struct Printed<'a> {
    whole: &'a str,
    line: usize,
    column: usize,
    kind: &'a str,
    text: &'a str,
    accounted_for: bool,
}

impl<'a> Printed<'a> {
    fn parse(whole: &'a str) -> Result<Self> {
        let groups = DIAGNOSTIC.captures(whole)?.filter(|_| !whole.starts_with(' '));
        let group = |index| groups.as_ref().and_then(|groups| groups.get(index)).map(|group| group.as_str());
        let number = |index| group(index).and_then(|digits| digits.parse().ok()).unwrap_or(0);
        let kind = group(4).unwrap_or_default();
        let accounted_for = kind == "note" || (kind.is_empty() && CONTEXT.is_match(whole)?);
        Ok(Self { whole, line: number(1), column: number(2), kind, text: group(3).unwrap_or(whole), accounted_for })
    }
}

impl MessageRules {
    /// One check for each expected message, and the lines of `output` that nothing accounts for.
    pub fn judge<'a>(&self, output: &'a str) -> Result<(Vec<Check>, Vec<&'a str>)> {
        let mut printed = output.lines().map(Printed::parse).collect::<Result<Vec<_>>>()?;
        let mut checks = Vec::new();
        for expected in &self.expected {
            let mut found = false;
            for message in &mut printed {
                let matches = expected.matches(message)?;
                message.accounted_for |= matches;
                found |= matches;
            }
            let (kind, line) = (&expected.kind, expected.line);
            let name = match kind.as_str() {
                "bogus" => format!("(test for bogus messages, line {line})"),
                _ => format!("(test for {kind}s, line {line})"),
            };
            let detail = || {
                let on_line = printed.iter().filter(|message| message.line == line && !message.kind.is_empty());
                on_line.fold(format!("- dg-{kind} {}", expected.pattern), |text, message| text + "\n+ " + message.whole)
            };
            checks.push(Check::new(name, found != (kind == "bogus"), expected.expectation, detail));
        }
        for pattern in &self.pruned {
            for message in &mut printed {
                message.accounted_for |= pattern.is_match(message.whole)?;
            }
        }
        Ok((checks, printed.iter().filter(|message| !message.accounted_for).map(|message| message.whole).collect()))
    }
}

/// Whether `output` has an error, which explains a status of 1.
pub fn has_error(output: &str) -> bool {
    output.lines().any(|line| Printed::parse(line).is_ok_and(|printed| printed.kind == "error"))
}
