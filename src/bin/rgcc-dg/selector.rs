//! Selectors say where a directive applies: `{ target { lp64 && { ! *-*-elf } } xfail *-*-* }`.

use wildmatch::WildMatch;

use crate::tools::Tools;
use crate::translation::msg;
use crate::{Result, tcl};

const DEEPEST_NESTING: usize = 32;

/// What a selector makes of a directive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    Skip,
    Pass,
    Fail,
}

/// What selectors are judged against.
pub struct Scope<'a> {
    pub tools: &'a Tools,
    /// The test's flags so far.
    pub flags: Vec<String>,
}

impl Scope<'_> {
    /// Judges `target CONDITION`, `xfail CONDITION` or both. With no selector, the directive is expected to pass.
    pub fn expectation(&self, selector: Option<&String>) -> Result<Expectation> {
        let Some(selector) = selector.filter(|text| !text.trim().is_empty()) else { return Ok(Expectation::Pass) };
        let words = unwrapped(selector)?;
        let (target, xfail) = words.split_at(words.iter().position(|word| word == "xfail").unwrap_or(words.len()));
        match target {
            [] => {}
            [keyword, condition @ ..] if keyword == "target" && !condition.is_empty() => {
                if !self.evaluate(condition, 0)? {
                    return Ok(Expectation::Skip);
                }
            }
            _ => return Err(msg!("a selector starts with 'target' or 'xfail': {0}", selector).into()),
        }
        let fails = !xfail.is_empty() && self.evaluate(&xfail[1..], 0)?;
        Ok(if fails { Expectation::Fail } else { Expectation::Pass })
    }

    pub fn applies(&self, selector: Option<&String>) -> Result<bool> {
        Ok(self.expectation(selector)? != Expectation::Skip)
    }

    /// Judges the `CONDITION [INCLUDED [EXCLUDED]]` of `dg-skip-if` and its like.
    pub fn holds_with_flags(&self, arguments: &[String]) -> Result<bool> {
        let any_set_given = |sets: Option<&String>, default| match sets {
            Some(sets) => Ok::<_, crate::Error>(self.has_any_set(&tcl::words(sets)?)),
            None => Ok(default),
        };
        let condition = arguments.get(..1).ok_or(msg!("a condition is missing"))?;
        Ok(self.evaluate(condition, 0)?
            && any_set_given(arguments.get(1), true)?
            && !any_set_given(arguments.get(2), false)?)
    }

    /// Whether all the flags of one of `sets` are in force. Flags may be globs.
    pub fn has_any_set(&self, sets: &[String]) -> bool {
        let given = |glob: &str| glob == "*" || self.flags.iter().any(|flag| WildMatch::new(glob).matches(flag));
        sets.iter().any(|set| !set.trim().is_empty() && set.split_whitespace().all(given))
    }

    fn evaluate(&self, words: &[String], depth: usize) -> Result<bool> {
        if depth > DEEPEST_NESTING {
            return Err(msg!("a selector is nested too deeply").into());
        }
        let operand = |words| self.evaluate(words, depth + 1);
        let split =
            |operator| words.iter().position(|word| word == operator).map(|at| (&words[..at], &words[at + 1..]));
        // Both sides are judged, so that a misspelt name cannot hide behind the other.
        if let Some((left, right)) = split("||") {
            return Ok(operand(left)? | operand(right)?);
        }
        if let Some((left, right)) = split("&&") {
            return Ok(operand(left)? & operand(right)?);
        }
        match words {
            [] => Err(msg!("a selector lacks an operand").into()),
            [keyword, rest @ ..] if keyword == "!" => Ok(!operand(rest)?),
            [keyword, sets @ ..] if keyword == "any-opts" => Ok(self.has_any_set(sets)),
            [keyword, sets @ ..] if keyword == "no-opts" => Ok(!self.has_any_set(sets)),
            [group] if group.contains([' ', '\t', '{']) => self.evaluate(&tcl::words(group)?, depth + 1),
            [glob] if glob.contains('-') => Ok(self.tools.is_target(&self.flags, glob)),
            [keyword] => self.tools.is_effective_target(&self.flags, keyword),
            alternatives => alternatives.chunks(1).try_fold(false, |any, word| Ok(any | operand(word)?)),
        }
    }
}

/// The words of `text`, which may be inside a spare pair of braces.
fn unwrapped(text: &str) -> Result<Vec<String>> {
    let words = tcl::words(text)?;
    if let [only] = words.as_slice() { tcl::words(only) } else { Ok(words) }
}
