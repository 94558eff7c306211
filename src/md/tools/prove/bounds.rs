//! Shows that a constant operand has few possible values, so that trying each of them is a proof.
//!
//! The predicate and the conditions become a formula in the operand's value. Whatever cannot be translated may be
//! anything, so the formula holds for at least every value that the pattern accepts.

use std::io;
use std::ops::RangeInclusive;

use super::solver::{Answer, Script, Solver, Term, all};
use crate::md::Machine;
use crate::md::fragment::tree::{Callee, Expression, Fragment, Integer, Operator};
use crate::md::pattern::Pattern;
use crate::md::predicates::{CodeSet, PredicateId};
use crate::rtl::Code;
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::mode::Mode;

const RANGES: [RangeInclusive<i64>; 4] = [0..=7, 0..=64, -128..=255, -4096..=4096];

#[derive(Clone)]
enum Value {
    Number(Term),
    /// The `const_int` that is being bounded.
    Operand,
    Operands,
    Other,
}

struct Translator<'a> {
    machine: &'a Machine,
    script: Script,
    number: usize,
    value: Term,
    depth: u32,
    /// An assignment was met, which may have changed what the names mean.
    is_spoiled: bool,
}

/// A range that holds every `const_int` that can be operand `number`.
pub fn bound(
    machine: &Machine,
    solver: &mut Solver,
    pattern: &Pattern,
    number: usize,
) -> io::Result<Option<RangeInclusive<i64>>> {
    let (mut script, operand) = (Script::default(), &pattern.operands[number]);
    let value =
        script.arbitrary(if operand.mode.is_int() { operand.mode.bits().min(64) } else { 64 }).resized(64, true);
    let mut translator = Translator { machine, script, number, value: value.clone(), depth: 0, is_spoiled: false };
    let mut tests = Vec::from_iter(operand.predicate.map(|id| translator.predicate(id)));
    tests.extend(pattern.conditions.iter().map(|condition| translator.fragment(condition, &[Value::Operands])));
    let accepted = all(tests.into_iter().map(|test| translator.number(test).is_true()).collect::<Vec<_>>());
    for range in RANGES.into_iter().filter(|_| !translator.is_spoiled) {
        let [low, high] = [range.start(), range.end()].map(|&end| Term::constant(end.into(), 64));
        let escapes = format!("(and {accepted} (or (bvslt {value} {low}) (bvsgt {value} {high})))");
        if matches!(solver.can_hold(&translator.script, &escapes)?, Answer::Impossible) {
            return Ok(Some(range));
        }
    }
    Ok(None)
}

fn constant(value: impl Into<i128>) -> Value {
    Value::Number(Term::constant(value.into(), 64))
}

impl Translator<'_> {
    fn number(&mut self, value: Value) -> Term {
        if let Value::Number(term) = value { term } else { self.script.arbitrary(64) }
    }

    fn predicate(&mut self, id: PredicateId) -> Value {
        if !self.machine.predicate_codes(id).contains(Code::ConstInt) {
            return constant(0);
        }
        let test = self
            .machine
            .defined_predicate(id)
            .ok()
            .and_then(|predicate| self.machine.compiled_test(&predicate.test).ok());
        test.map_or(Value::Other, |test| {
            self.fragment(test, &[Value::Operand, Value::Other, Value::Number(self.value.clone())])
        })
    }

    fn fragment(&mut self, fragment: &Fragment, arguments: &[Value]) -> Value {
        self.depth += 1;
        let value = fragment
            .expression()
            .filter(|_| self.depth < 8)
            .map_or(Value::Other, |body| self.translate(body, arguments));
        self.depth -= 1;
        value
    }

    fn translate(&mut self, expression: &Expression, locals: &[Value]) -> Value {
        let mut number = |expression| {
            let value = self.translate(expression, locals);
            self.number(value)
        };
        match expression {
            Expression::Constant(value) => constant(*value),
            Expression::Local(slot) => locals.get(*slot as usize).cloned().unwrap_or(Value::Other),
            Expression::Element(parts, _) => match self.translate(&parts[0], locals) {
                Value::Operands if parts[1].constant() == Some(self.number as i64) => Value::Operand,
                _ => Value::Other,
            },
            Expression::Convert(integer, value) => Value::Number(wrap(*integer, &number(value))),
            Expression::Conditional(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(number);
                Value::Number(self.script.choose(&test, &then, &otherwise))
            }
            Expression::Binary(operator, integer, parts, _) => {
                let [left, right] = parts.each_ref().map(number);
                self.binary(*operator, *integer, &left, &right)
            }
            Expression::Call(callee, arguments, _) => {
                let values: Vec<_> = arguments.iter().map(|argument| self.translate(argument, locals)).collect();
                self.call(callee, arguments, &values)
            }
            Expression::Assign(_) | Expression::Sequence(_) => {
                self.is_spoiled = true;
                Value::Other
            }
            Expression::String(_) | Expression::Array { .. } => Value::Other,
        }
    }

    fn call(&mut self, callee: &Callee, arguments: &[Expression], values: &[Value]) -> Value {
        let machine = self.machine;
        match (callee, values.first()) {
            (Callee::Function(index), _) => machine
                .function_body(&machine.functions[*index as usize])
                .map_or(Value::Other, |body| self.fragment(body, values)),
            (Callee::Predicate(id), Some(Value::Operand)) => self.predicate(*id),
            (Callee::Native(index), Some(Value::Operand)) => match machine.natives[*index as usize].name {
                "INTVAL" | "UINTVAL" => Value::Number(self.value.clone()),
                "CONST_INT_P" => constant(1),
                "REG_P" | "MEM_P" => constant(0),
                "code_in_set" => arguments[1]
                    .constant()
                    .map_or(Value::Other, |low| constant(CodeSet(low as u128).contains(Code::ConstInt))),
                _ => Value::Other,
            },
            _ => Value::Other,
        }
    }

    fn binary(&mut self, operator: Operator, integer: Integer, left: &Term, right: &Term) -> Value {
        fn by_sign<T>(integer: Integer, signed: T, unsigned: T) -> T {
            if integer.unsigned { unsigned } else { signed }
        }
        let op = match operator {
            Operator::Add => Ok(BinaryOp::Add),
            Operator::Subtract => Ok(BinaryOp::Sub),
            Operator::Multiply => Ok(BinaryOp::Mul),
            Operator::Divide => Ok(by_sign(integer, BinaryOp::Div, BinaryOp::UDiv)),
            Operator::Remainder => Ok(by_sign(integer, BinaryOp::Rem, BinaryOp::URem)),
            Operator::And => Ok(BinaryOp::And),
            Operator::Or => Ok(BinaryOp::Or),
            Operator::Xor => Ok(BinaryOp::Xor),
            Operator::ShiftLeft => Ok(BinaryOp::Shl),
            Operator::ShiftRight => Ok(by_sign(integer, BinaryOp::AShr, BinaryOp::LShr)),
            Operator::Minimum => Ok(by_sign(integer, BinaryOp::Min, BinaryOp::UMin)),
            Operator::Maximum => Ok(by_sign(integer, BinaryOp::Max, BinaryOp::UMax)),
            Operator::Equal => Err(Comparison::Eq),
            Operator::NotEqual => Err(Comparison::Ne),
            Operator::Less => Err(by_sign(integer, Comparison::Lt, Comparison::Ltu)),
            Operator::LessOrEqual => Err(by_sign(integer, Comparison::Le, Comparison::Leu)),
            Operator::Greater => Err(by_sign(integer, Comparison::Gt, Comparison::Gtu)),
            Operator::GreaterOrEqual => Err(by_sign(integer, Comparison::Ge, Comparison::Geu)),
        };
        Value::Number(match op {
            Ok(op) => wrap(integer, &self.script.binary(op, Mode::DI, left, right)),
            Err(comparison) => self.script.compare(comparison, Mode::DI, left, right).resized(64, false),
        })
    }
}

fn wrap(integer: Integer, term: &Term) -> Term {
    term.resized(integer.bits.into(), false).resized(64, !integer.unsigned)
}
