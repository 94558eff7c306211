//! `check-function-bodies PREFIX TERMINATOR [FLAGS [SELECTOR]]` compares whole functions with patterns in comments:
//!
//! ```text
//! ** twice:
//! **     add\ta0,a0,a0
//! **     ret
//! ```

use fancy_regex::Regex;
use similar::TextDiff;

use crate::report::Check;
use crate::scan::Products;
use crate::selector::{Expectation, Scope};
use crate::suite::read_text;
use crate::translation::msg;
use crate::{Result, tcl};

struct ExpectedBody<'a> {
    function: &'a str,
    selector: String,
    lines: Vec<&'a str>,
}

pub fn check(arguments: &[String], products: &Products, scope: &Scope) -> Result<Vec<Check>> {
    let [prefix, terminator, conditions @ ..] = arguments else {
        return Err(msg!("check-function-bodies lacks an argument").into());
    };
    let required_flags = conditions.get(..1).filter(|flags| !flags[0].trim().is_empty());
    let overall = scope.expectation(conditions.get(1))?;
    if overall == Expectation::Skip || required_flags.is_some_and(|flags| !scope.has_any_set(flags)) {
        return Ok(Vec::new());
    }
    let assembly = read_text(products.output)?;
    let mut checks = Vec::new();
    for body in expected_bodies(products.source, prefix, if terminator.is_empty() { "*/" } else { terminator })? {
        let expectation = match scope.expectation(Some(&body.selector))? {
            Expectation::Skip => continue,
            Expectation::Fail => Expectation::Fail,
            Expectation::Pass => overall,
        };
        let actual = instructions(&assembly, body.function);
        let passed = match &actual {
            Some(actual) => {
                body.regex()?.is_match(&actual.iter().map(|line| format!("{line}\n")).collect::<String>())?
            }
            None => false,
        };
        let detail =
            || actual.map_or(msg!("the function is not in the output").to_string(), |actual| body.diff(&actual));
        checks.push(Check::new(format!("check-function-bodies {}", body.function), passed, expectation, detail));
    }
    Ok(checks)
}

fn expected_bodies<'a>(source: &'a str, prefix: &str, terminator: &str) -> Result<Vec<ExpectedBody<'a>>> {
    let (mut bodies, mut open) = (Vec::new(), None::<ExpectedBody>);
    for line in source.lines() {
        match (line.strip_prefix(prefix).map(str::trim), &mut open) {
            (_, Some(_)) if line.trim_start().starts_with(terminator) => bodies.extend(open.take()),
            (Some(text), Some(body)) => body.lines.push(text),
            (Some(text), None) if let Some((function, selector)) = text.split_once(':') => {
                open = Some(ExpectedBody { function, selector: selector.to_owned(), lines: Vec::new() });
            }
            _ => {}
        }
    }
    match open {
        Some(body) => Err(msg!("the expected body of {0} does not end", body.function).into()),
        None if bodies.is_empty() => Err(msg!("check-function-bodies finds no expected body").into()),
        None => Ok(bodies),
    }
}

/// The lines of `function`, without directives, local labels and comments.
fn instructions<'a>(assembly: &'a str, function: &str) -> Option<Vec<&'a str>> {
    let mut lines = assembly.lines().map(str::trim);
    lines.find(|line| line.strip_suffix(':') == Some(function))?;
    let body = lines.take_while(|line| !line.starts_with(".size"));
    Some(body.filter(|line| !line.is_empty() && !line.starts_with(['.', '#']) && !line.starts_with("//")).collect())
}

impl ExpectedBody<'_> {
    /// Lines of `(`, `|` and `)` give alternatives, and `...` stands for any lines.
    fn regex(&self) -> Result<Regex> {
        let piece = |line: &&str| match *line {
            "" => String::new(),
            "(" => "(?:".to_owned(),
            "|" | ")" => (*line).to_owned(),
            "..." => r"(?:.*\n)*".to_owned(),
            _ => format!(r"(?:{})\n", tcl::translate(line)),
        };
        let pattern: String = self.lines.iter().map(piece).collect();
        Regex::new(&format!("^(?:{pattern})$"))
            .map_err(|error| msg!("bad body for {0}: {1}", self.function, error).into())
    }

    /// A pattern that matches some instruction is shown as that instruction, so that only real differences stand out.
    fn diff(&self, actual: &[&str]) -> String {
        let mut unmatched = actual;
        let mut expected = String::new();
        for &line in &self.lines {
            let regex = Regex::new(&format!("^(?:{})$", tcl::translate(line))).ok().filter(|_| line != "...");
            let position =
                regex.and_then(|regex| unmatched.iter().position(|text| regex.is_match(*text).is_ok_and(|is| is)));
            expected += position.map_or(line, |at| unmatched[at]);
            expected.push('\n');
            unmatched = &unmatched[position.map_or(0, |at| at + 1)..];
        }
        let actual = actual.join("\n") + "\n";
        TextDiff::from_lines(&expected, &actual).unified_diff().header("expected", "actual").to_string()
    }
}
