//! Proves the algebraic identities of `match.pd`, for every way to give their values integer types.
//!
//! Wherever the pattern has a meaningful value and the guards hold, the result has to have the same one.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use hashbrown::HashMap;

use super::solver::{Modelled, Script, Term as Bits, all};
use super::{Prover, Tally, Verdict};
use crate::diagnostics::msg;
use crate::gimple::Op;
use crate::gimple::fold::rules::{self, Operation, Query, Rule, TABLE, Term};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::mode::Mode;

const MODES: [Mode; 6] = [Mode::BI, Mode::QI, Mode::HI, Mode::SI, Mode::DI, Mode::TI];

/// The rules of each line of `match.pd`, in one order of their operands.
pub fn rules_by_line() -> BTreeMap<usize, Vec<&'static Rule>> {
    let mut lines: BTreeMap<usize, Vec<&Rule>> = BTreeMap::new();
    for rule in rules::all() {
        let rules = lines.entry(TABLE[..rule.outcome.offset].lines().count()).or_default();
        if rules.iter().all(|other| !Arc::ptr_eq(&other.outcome, &rule.outcome)) {
            rules.push(rule);
        }
    }
    lines
}

impl Prover<'_> {
    /// `rules` are those that one line of the table stands for.
    pub fn prove_rules(&mut self, rules: &[&Rule]) -> io::Result<Verdict> {
        let mut tally = Tally::default();
        // Narrow types come first, as they are quick and refute nearly as much.
        let mut cases: Vec<_> =
            rules.iter().flat_map(|&rule| typings(rule).into_iter().map(move |modes| (rule, modes))).collect();
        cases.sort_by_key(|(_, modes)| modes.iter().max().copied());
        for (rule, modes) in cases {
            let mut case = Case {
                script: Script::default(),
                choices: modes.iter(),
                values: HashMap::new(),
                assumptions: Vec::new(),
            };
            match case.violation(rule) {
                Ok(Some(violation)) => self.decide(&mut tally, &case.script, &violation, || {
                    msg!("it fails for the types {0}", format!("{modes:?}")).to_string()
                })?,
                Ok(None) => {}
                Err(reason) => tally.note_gap(reason),
            }
            if tally.gap.is_some() || tally.counter_example.is_some() {
                break;
            }
        }
        Ok(tally.verdict())
    }
}

/// A mode for the root, and one for the operands of each comparison and conversion, in the order in which they are met.
fn typings(rule: &Rule) -> Vec<Vec<Mode>> {
    fn count(term: &Term) -> usize {
        let Term::Operation(Operation { op, operands, .. }) = term else { return 0 };
        usize::from(matches!(op, Op::Compare(_) | Op::Convert(_))) + operands.iter().map(count).sum::<usize>()
    }
    let longer = |lists: Vec<Vec<Mode>>, _| {
        lists.iter().flat_map(|list| MODES.map(|mode| [&list[..], &[mode]].concat())).collect()
    };
    (0..=count(&rule.pattern)).fold(vec![Vec::new()], longer)
}

struct Case<'a> {
    script: Script,
    choices: std::slice::Iter<'a, Mode>,
    /// What the pattern's names are bound to.
    values: HashMap<usize, Bits>,
    assumptions: Vec<String>,
}

/// `None` where the types do not fit, so that the rule does not apply.
type Typed<T> = Modelled<Option<T>>;

macro_rules! typed {
    ($outcome:expr) => {
        match $outcome {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}

fn mode_of(value: &Bits) -> Mode {
    Mode::int(value.bits).unwrap_or(Mode::BI)
}

impl Case<'_> {
    fn violation(&mut self, rule: &Rule) -> Typed<String> {
        let mode = *typed!(self.choices.next());
        if let Term::Operation(Operation { name: Some(root), .. }) = rule.pattern {
            // Parts of the pattern may ask for the root's type.
            self.values.insert(root, self.script.arbitrary(mode.bits()));
        }
        let before = typed!(self.pattern(&rule.pattern, mode)?);
        for guard in &rule.outcome.guards {
            let holds = typed!(self.build(guard, Mode::BI)?);
            self.assumptions.push(holds.is_true());
        }
        let after = typed!(self.build(&rule.outcome.result, mode)?);
        let assumed = all(self.assumptions.iter().chain([&before.defined]));
        Ok(Some(format!("(and {assumed} (not (and {} (= {before} {after}))))", after.defined)))
    }

    fn pattern(&mut self, term: &Term, mode: Mode) -> Typed<Bits> {
        let (name, value) = match term {
            Term::Variable { index, .. } if let Some(bound) = self.values.get(index) => {
                return Ok(Some(bound.clone()).filter(|it| it.bits == mode.bits()));
            }
            Term::Variable { index, .. } => {
                (Some(*index), self.script.input(&format!("name {}", index + 1), mode.bits()))
            }
            Term::Operation(operation) => {
                let is_free = matches!(operation.op, Op::Compare(_) | Op::Convert(_));
                let inner = if is_free { *typed!(self.choices.next()) } else { mode };
                (operation.name, typed!(self.operation(operation, mode, inner, Self::pattern)?))
            }
            _ => return self.build(term, mode),
        };
        if let Some(earlier) = name.and_then(|name| self.values.insert(name, value.clone())) {
            typed!((earlier.bits == value.bits).then(|| self.assumptions.push(format!("(= {earlier} {value})"))));
        }
        Ok(Some(value))
    }

    /// `inner` is the mode of the operands of a comparison or a conversion.
    fn operation(
        &mut self,
        operation: &Operation,
        mode: Mode,
        inner: Mode,
        operand: fn(&mut Self, &Term, Mode) -> Typed<Bits>,
    ) -> Typed<Bits> {
        let (modes, fits) = match operation.op {
            _ if operation.on_floats => return Err(msg!("floating point is not modelled").to_string()),
            Op::Compare(_) => ([inner; 3], mode == Mode::BI),
            Op::Convert(Conversion::Truncate) => ([inner; 3], inner > mode),
            Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend) => ([inner; 3], inner < mode),
            Op::Convert(Conversion::Bitcast) => ([inner; 3], inner == mode),
            Op::Convert(_) => return Err(msg!("floating point is not modelled").to_string()),
            Op::Select => ([Mode::BI, mode, mode], true),
            // Truth values have only logic.
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _) | Op::Unary(UnaryOp::Not) => ([mode; 3], true),
            _ => ([mode; 3], mode != Mode::BI),
        };
        let mut arguments = Vec::new();
        for (term, mode) in typed!(fits.then_some(&operation.operands)).iter().zip(modes) {
            arguments.push(typed!(operand(self, term, mode)?));
        }
        self.script.operation(operation.op, mode, inner, &arguments).map(Some)
    }

    /// The mode that a part of a guard or a result has whatever its context.
    fn own_mode(&self, term: &Term) -> Option<Mode> {
        match term {
            Term::Variable { index, .. } | Term::Cast { like: Some(index), .. } => self.values.get(index).map(mode_of),
            Term::Query(Query::Zeros | Query::Ones | Query::Highest, of) => self.values.get(&of[0]).map(mode_of),
            Term::Operation(Operation { op: Op::Compare(_), .. }) => Some(Mode::BI),
            Term::Operation(Operation { op: Op::Convert(_), .. }) => None,
            Term::Operation(Operation { op, operands, .. }) => {
                operands.iter().skip(usize::from(*op == Op::Select)).find_map(|it| self.own_mode(it))
            }
            _ => None,
        }
    }

    fn build(&mut self, term: &Term, mode: Mode) -> Typed<Bits> {
        let bits = mode.bits();
        typed!(self.own_mode(term).is_none_or(|own| own == mode).then_some(()));
        let value = match term {
            Term::Variable { index, .. } => typed!(self.values.get(index)).clone(),
            Term::Number(number) => Bits::constant((*number).into(), bits),
            Term::SignBit => Bits::constant(1 << (bits - 1), bits),
            Term::Cast { signed, operand, .. } => {
                typed!(self.build(operand, typed!(self.own_mode(operand)))?).resized(bits, *signed)
            }
            Term::Query(query, of) => self.query(*query, of)?.resized(bits, false),
            Term::Operation(operation) => {
                let inner = operation.operands.iter().find_map(|it| self.own_mode(it)).unwrap_or(Mode::DI);
                typed!(self.operation(operation, mode, inner, Self::build)?)
            }
        };
        // A rule does not apply if a constant part has no value.
        self.assumptions.extend(term.is_constant().then(|| value.defined.clone()));
        Ok(Some(value))
    }

    /// Any answer that the analyses could truthfully give.
    fn query(&mut self, query: Query, of: &[usize]) -> Modelled<Bits> {
        let [x, other] = [0, of.len() - 1].map(|index| self.values.get(&of[index]).cloned());
        let (x, other) = x.zip(other).ok_or(msg!("a name is not bound").to_string())?;
        if query == Query::Width {
            return Ok(Bits::constant(x.bits.into(), 128));
        }
        let is_bits = matches!(query, Query::Zeros | Query::Ones | Query::Highest);
        let answer = self.script.input(
            &format!(
                "({query} {})",
                of.iter().map(|index| format!("name {}", index + 1)).collect::<Vec<_>>().join(" ")
            ),
            if is_bits { x.bits } else { 1 },
        );
        let ([zero, one], yes) = ([0, 1].map(|value| Bits::constant(value, x.bits)), answer.is_true());
        let fits = |signed| format!("(=> {yes} (= {x} {}))", x.resized(other.bits, signed).resized(x.bits, signed));
        self.assumptions.push(match query {
            Query::Zeros => format!("(= (bvand {answer} {x}) {zero})"),
            Query::Ones => format!("(= (bvand {answer} {x}) {answer})"),
            Query::Highest => format!("(bvule {x} {answer})"),
            Query::Nonnegative => format!("(=> {yes} (bvsge {x} {zero}))"),
            Query::PowerOfTwo => format!("(= {yes} (and {} (= (bvand {x} (bvsub {x} {one})) {zero})))", x.is_true()),
            Query::FitsSigned => fits(true),
            Query::FitsUnsigned => fits(false),
            Query::Opposes => {
                let low = Bits::constant((other.bits - 1).into(), x.bits);
                format!("(=> {yes} (= (bvand (bvadd {x} {}) {low}) {zero}))", other.resized(x.bits, false))
            }
            Query::Width | Query::Small | Query::Pointer | Query::Invertible | Query::HasAbs | Query::Saturates => {
                "true".into()
            }
        });
        Ok(answer)
    }
}
