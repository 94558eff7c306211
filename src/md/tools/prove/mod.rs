//! `prove`: shows with z3 that a split or a peephole keeps the meaning, or that an instruction equals a C function.
//!
//! The values in registers and memory are symbolic. Everything that C in a description can look at is concrete: each
//! constant, operator and way of sharing registers is a case, on which the real pattern is run. A replacement without
//! preparation statements is first tried with its constants and offsets symbolic too.
//!
//! Invariant: the verdict is `Proved` only if the cases were all that there are, and the solver decided each.

mod arithmetic;
mod bounds;
mod conditions;
mod function;
mod replacement;
mod rules;
mod solver;
mod state;
mod symbolic;

use std::io;

use super::samples::{Sampler, find_operand, mixtures};
use crate::diagnostics::msg;
use crate::md::matcher::Captures;
use crate::md::pattern::Pattern;
use crate::md::predicates::CodeSet;
use crate::rtl::{Code, Rtx};
use crate::support::mode::Mode;
use crate::target::Target;
pub use rules::rules_by_line;
use solver::{Answer, Script, Solver};

/// With more combinations of operands than this, only samples are tried.
const MOST_COMBINATIONS: usize = 70_000;

pub enum Verdict {
    Proved {
        cases: usize,
    },
    /// With a counter-example.
    Refuted(String),
    /// With the reason.
    Unknown(String),
}

pub struct Prover<'a> {
    target: &'a dyn Target,
    solver: Solver,
}

/// What the cases so far have shown.
#[derive(Default)]
struct Tally {
    proved: usize,
    /// The first reason why they do not add up to a proof.
    gap: Option<String>,
    counter_example: Option<String>,
}

impl Tally {
    fn note_gap(&mut self, reason: impl Into<String>) {
        self.gap.get_or_insert(reason.into());
    }

    fn verdict(self) -> Verdict {
        match self {
            Self { counter_example: Some(text), .. } => Verdict::Refuted(text),
            Self { gap: Some(reason), proved: 0, .. } => Verdict::Unknown(reason),
            Self { gap: Some(reason), proved, .. } => {
                Verdict::Unknown(msg!("{0}; it holds in the {1} cases that were decided", reason, proved).to_string())
            }
            Self { proved: 0, .. } => Verdict::Unknown(msg!("it applies in none of the cases tried").to_string()),
            Self { proved, .. } => Verdict::Proved { cases: proved },
        }
    }
}

impl<'a> Prover<'a> {
    /// Starts z3.
    pub fn new(target: &'a dyn Target, effort: u32) -> io::Result<Self> {
        Ok(Self { target, solver: Solver::start(effort)? })
    }

    /// Decides one case, which is wrong if `violation` can hold.
    fn decide(
        &mut self,
        tally: &mut Tally,
        script: &Script,
        violation: &str,
        describe: impl FnOnce() -> String,
    ) -> io::Result<()> {
        match (self.solver.can_hold(script, violation)?, &script.abstraction) {
            (Answer::Impossible, _) => tally.proved += 1,
            (Answer::Unknown, _) => tally.note_gap(msg!("it is too hard for the solver").to_string()),
            (Answer::Possible(_), Some(name)) => {
                tally.note_gap(msg!("it depends on the value of {0}", name).to_string())
            }
            (Answer::Possible(values), None) => {
                let values: Vec<_> = values.iter().map(|(label, value)| format!("{label} = {value}")).collect();
                tally.counter_example = Some(format!("{}\nwith {}", describe(), values.join(", ")));
            }
        }
        Ok(())
    }

    /// Every combination of operands, each register a pseudo of its own; or else samples, and a gap.
    fn combinations(
        &mut self,
        sampler: &mut Sampler,
        pattern: &Pattern,
        tally: &mut Tally,
    ) -> io::Result<Vec<Captures>> {
        let choices = (0..pattern.operands.len()).map(|number| self.all_choices(sampler, pattern, number, tally));
        let choices = choices.collect::<io::Result<Vec<_>>>()?;
        let count = choices.iter().fold(1, |count: usize, own| count.saturating_mul(own.len()));
        if count > MOST_COMBINATIONS {
            tally.note_gap(msg!("its constants have too many combinations to try").to_string());
        }
        if tally.gap.is_some() {
            return Ok(mixtures(&choices));
        }
        let combination = |mut index: usize| {
            let next_digit = |own: &Vec<_>| {
                let choice = own[index % own.len()];
                index /= own.len();
                choice
            };
            choices.iter().map(next_digit).collect()
        };
        Ok((0..count).map(combination).collect())
    }

    fn all_choices(
        &mut self,
        sampler: &mut Sampler,
        pattern: &Pattern,
        number: usize,
        tally: &mut Tally,
    ) -> io::Result<Vec<Option<Rtx>>> {
        let (machine, operand) = (sampler.machine, &pattern.operands[number]);
        let (mut choices, codes) = (
            sampler.choices(pattern, number),
            operand.predicate.map_or(CodeSet::ALL, |id| machine.predicate_codes(id)),
        );
        let is_label = find_operand(&pattern.template, number).is_none_or(|(_, parent)| parent == Some(Code::LabelRef));
        if is_label || operand.is_scratch || (operand.is_operator && codes != CodeSet::ALL) {
            return Ok(choices);
        }
        if operand.mode == Mode::VOID && codes.contains(Code::Reg) {
            for mode in Mode::INTEGERS.into_iter().filter(|mode| mode.bits() < machine.word_mode().bits()) {
                let x = sampler.func.new_pseudo(mode);
                choices.extend(sampler.accepts(pattern, number, x).then_some(Some(x)));
            }
        }
        let countable = CodeSet::REGISTERS.or(CodeSet::of(&[Code::ConstInt]));
        let is_integer = operand.mode.is_int();
        if let Some(code) =
            codes.members().find(|&code| !(countable.contains(code) || (code == Code::ConstDouble && is_integer)))
        {
            tally.note_gap(msg!("operand {0} may be any '{1}'", number, code).to_string());
        }
        if codes.contains(Code::ConstInt) {
            match bounds::bound(machine, &mut self.solver, pattern, number)? {
                None => tally.note_gap(msg!("operand {0} has too many values to try", number).to_string()),
                Some(range) => {
                    choices.retain(|x| x.is_some_and(|x| sampler.func.pool.code(x) != Code::ConstInt));
                    for value in range {
                        let x = sampler.func.pool.int(value);
                        choices.extend(sampler.accepts(pattern, number, x).then_some(Some(x)));
                    }
                }
            }
        }
        Ok(choices)
    }
}
