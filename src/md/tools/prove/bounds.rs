//! Shows that the cases of a pattern are few, so that trying each of them is a proof: a constant operand has few possible
//! values, and it does not matter which registers the operands are in, only which of them are the same.

use std::io;
use std::ops::RangeInclusive;

use super::conditions::Translator;
use super::solver::{Answer, Script, Solver, Term};
use super::state::{placeholder, unknown_constant};
use crate::md::Machine;
use crate::md::fragment::tree::{Callee, Expression, Fragment, Operator, Statement};
use crate::md::pattern::Pattern;
use crate::md::predicates::PredicateId;
use crate::rtl::{Code, Pool};

const RANGES: [RangeInclusive<i64>; 4] = [0..=7, 0..=64, -128..=255, -4096..=4096];

/// A range that holds every `const_int` that can be operand `number`.
pub fn bound(
    machine: &Machine,
    solver: &mut Solver,
    pattern: &Pattern,
    number: usize,
) -> io::Result<Option<RangeInclusive<i64>>> {
    let (mut script, mut pool, mode) = (Script::default(), Pool::default(), pattern.operands[number].mode);
    let (x, mut operands) = (placeholder(&mut pool, 0), vec![None; pattern.operands.len()]);
    operands[number] = Some(x);
    let accepted = Translator::new(machine, &pool, &mut script, &operands).accepted(pattern).unwrap_or("false".into());
    let Some(value) = unknown_constant(&mut script, &pool, x) else { return Ok(None) };
    let in_mode = value.resized(if mode.is_int() { mode.bits().min(64) } else { 64 }, true).resized(64, true);
    for range in RANGES {
        let [low, high] = [range.start(), range.end()].map(|&end| Term::constant(end.into(), 64));
        let escapes =
            format!("(and {accepted} (= {value} {in_mode}) (or (bvslt {value} {low}) (bvsgt {value} {high})))");
        if matches!(solver.can_hold(&script, &escapes)?, Answer::Impossible) {
            return Ok(Some(range));
        }
    }
    Ok(None)
}

/// Whether the pattern does more with the number of a register than compare it with another, or name the same register.
pub fn needs_register_numbers(machine: &Machine, pattern: &Pattern) -> bool {
    let mut search = NumberSearch { machine, seen: Vec::new() };
    let preparation = machine.recipe(pattern).ok().and_then(|recipe| recipe.preparation.as_ref());
    pattern.template.any(&mut |it| it.code() == Some(Code::Reg))
        || pattern.operands.iter().filter_map(|it| it.predicate).any(|id| search.predicate(id))
        || pattern.conditions.iter().chain(preparation).any(|fragment| search.fragment(fragment))
}

struct NumberSearch<'a> {
    machine: &'a Machine,
    seen: Vec<&'a Fragment>,
}

impl<'a> NumberSearch<'a> {
    fn predicate(&mut self, id: PredicateId) -> bool {
        let test = self.machine.defined_predicate(id).ok().and_then(|it| self.machine.compiled_test(&it.test).ok());
        test.is_some_and(|test| self.fragment(test))
    }

    fn fragment(&mut self, fragment: &'a Fragment) -> bool {
        if self.seen.iter().any(|&seen| std::ptr::eq(seen, fragment)) {
            return false;
        }
        self.seen.push(fragment);
        self.statement(&fragment.body)
    }

    fn statement(&mut self, statement: &'a Statement) -> bool {
        match statement {
            Statement::Evaluate(value) | Statement::Return(value) => self.expression(value),
            Statement::Block(body) => body.iter().any(|it| self.statement(it)),
            Statement::If(test, arms) => self.expression(test) || arms.iter().any(|it| self.statement(it)),
            Statement::Loop { test, step, body, .. } => {
                self.expression(test) || self.expression(step) || self.statement(body)
            }
            Statement::Switch { value, body, .. } => self.expression(value) || body.iter().any(|it| self.statement(it)),
            Statement::Break | Statement::Continue | Statement::Done | Statement::Fail => false,
        }
    }

    fn is_native(&self, callee: &Callee, name: &str) -> bool {
        matches!(callee, Callee::Native(index) if self.machine.natives[*index as usize].name == name)
    }

    /// The register, if this is its `REGNO`.
    fn numbered(&self, expression: &'a Expression) -> Option<&'a Expression> {
        match expression {
            Expression::Convert(integer, inner) if integer.bits >= 32 => self.numbered(inner),
            Expression::Call(callee, arguments, _) if self.is_native(callee, "REGNO") => arguments.first(),
            _ => None,
        }
    }

    fn expression(&mut self, expression: &'a Expression) -> bool {
        let parts: &[Expression] = match expression {
            Expression::Binary(Operator::Equal | Operator::NotEqual, _, parts, _)
                if let Some((a, b)) = self.numbered(&parts[0]).zip(self.numbered(&parts[1])) =>
            {
                return self.expression(a) || self.expression(b);
            }
            Expression::Call(callee, arguments, _) if self.is_native(callee, "gen_rtx_REG") => {
                return self.expression(&arguments[0])
                    || self.numbered(&arguments[1]).is_none_or(|it| self.expression(it));
            }
            Expression::Call(callee, ..) if self.callee(callee) => return true,
            Expression::Call(_, arguments, _) => arguments,
            Expression::Element(parts, _)
            | Expression::Assign(parts)
            | Expression::Binary(_, _, parts, _)
            | Expression::Sequence(parts) => &parts[..],
            Expression::Conditional(parts) => &parts[..],
            Expression::Convert(_, inner) => std::slice::from_ref(&**inner),
            Expression::Constant(_) | Expression::String(_) | Expression::Local(_) | Expression::Array { .. } => &[],
        };
        parts.iter().any(|it| self.expression(it))
    }

    fn callee(&mut self, callee: &Callee) -> bool {
        let machine = self.machine;
        match callee {
            Callee::Function(index) => {
                machine.function_body(&machine.functions[*index as usize]).is_ok_and(|body| self.fragment(body))
            }
            Callee::Predicate(id) => self.predicate(*id),
            // A constraint may be a class of registers.
            Callee::Constraint(_) => true,
            _ => self.is_native(callee, "REGNO"),
        }
    }
}
