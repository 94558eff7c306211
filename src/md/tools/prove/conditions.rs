//! Translates predicates and conditions into formulas over the constants among a pattern's operands.
//!
//! Whatever cannot be translated may be anything, so a formula holds for at least every value that the pattern accepts.

use super::solver::{Script, Term, all};
use super::state::unknown_constant;
use crate::md::Machine;
use crate::md::fragment::Word;
use crate::md::fragment::tree::{Callee, Expression, Fragment, Integer, Operator, Statement};
use crate::md::pattern::Pattern;
use crate::md::predicates::{CodeSet, PredicateId};
use crate::rtl::{Code, Pool, Rtx};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::mode::Mode;

const DEEPEST_CALL: u32 = 8;

#[derive(Clone)]
enum Value {
    Known(i64),
    Number(Term),
    Rtx(Rtx),
    /// What `plus_constant` gives.
    Sum(Rtx, Term),
    Operands,
    Other,
}

pub struct Translator<'a> {
    machine: &'a Machine,
    pool: &'a Pool,
    script: &'a mut Script,
    /// `None` for one about which nothing is known.
    operands: &'a [Option<Rtx>],
    depth: u32,
    /// An assignment was met, which may have changed what the names mean.
    is_spoiled: bool,
}

impl<'a> Translator<'a> {
    pub fn new(machine: &'a Machine, pool: &'a Pool, script: &'a mut Script, operands: &'a [Option<Rtx>]) -> Self {
        Self { machine, pool, script, operands, depth: 0, is_spoiled: false }
    }

    /// The formula that the predicates and conditions of `pattern` accept the operands. `None` if they surely do not.
    pub fn accepted(mut self, pattern: &Pattern) -> Option<String> {
        let operands = pattern.operands.iter().zip(self.operands);
        let checks = Vec::from_iter(operands.filter_map(|(operand, x)| operand.predicate.zip(*x)));
        let mut tests = Vec::from_iter(checks.into_iter().map(|(id, x)| self.predicate(id, x)));
        tests.extend(pattern.conditions.iter().map(|condition| self.fragment(condition, vec![Value::Operands])));
        if self.is_spoiled {
            return Some("true".into());
        }
        let is_possible = !tests.iter().any(|test| matches!(test, Value::Known(0)));
        is_possible.then(|| all(Vec::from_iter(tests.into_iter().map(|test| self.number(test).is_true()))))
    }

    fn number(&mut self, value: Value) -> Term {
        match value {
            Value::Known(value) => Term::constant(value.into(), 64),
            Value::Number(term) => term,
            _ => self.script.arbitrary(64),
        }
    }

    fn integer(&mut self, x: Rtx) -> Value {
        match (unknown_constant(self.script, self.pool, x), self.pool.as_int(x)) {
            (Some(term), _) => Value::Number(term),
            (None, value) => value.map_or(Value::Other, Value::Known),
        }
    }

    fn predicate(&mut self, id: PredicateId, x: Rtx) -> Value {
        let machine = self.machine;
        if !machine.predicate_codes(id).contains(self.pool.code(x)) {
            return Value::Known(0);
        }
        let test = machine.defined_predicate(id).ok().and_then(|predicate| machine.compiled_test(&predicate.test).ok());
        let arguments = vec![Value::Rtx(x), Value::Other, self.integer(x)];
        let Some(test) = test else { return Value::Other };
        // The mode is checked besides the test, so the test can only refuse.
        let passes = self.fragment(test, arguments);
        self.choose(passes, Value::Other, Value::Known(0))
    }

    fn fragment(&mut self, fragment: &Fragment, mut locals: Vec<Value>) -> Value {
        locals.resize(locals.len().max(fragment.slots as usize), Value::Other);
        self.depth += 1;
        let value = (self.depth < DEEPEST_CALL).then(|| self.statement(&fragment.body, &mut locals)).flatten();
        self.depth -= 1;
        value.unwrap_or(Value::Other)
    }

    /// What the statement returns, if it does. Only straight code is followed.
    fn statement(&mut self, statement: &Statement, locals: &mut [Value]) -> Option<Value> {
        match statement {
            Statement::Block(statements) => statements.iter().find_map(|it| self.statement(it, locals)),
            Statement::Return(value) => Some(self.translate(value, locals)),
            Statement::Evaluate(Expression::Assign(parts)) if let Expression::Local(slot) = parts[0] => {
                locals[slot as usize] = self.translate(&parts[1], locals);
                None
            }
            Statement::If(test, arms) if let Value::Known(holds) = self.translate(test, locals) => {
                self.statement(&arms[usize::from(holds == 0)], locals)
            }
            _ => Some(Value::Other),
        }
    }

    fn choose(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        match (test, then, otherwise) {
            (Value::Known(0), _, value) | (Value::Known(_), value, _) => value,
            (_, Value::Known(a), Value::Known(b)) if a == b => Value::Known(a),
            (test, then, otherwise) => {
                let [test, then, otherwise] = [test, then, otherwise].map(|it| self.number(it));
                Value::Number(self.script.choose(&test, &then, &otherwise))
            }
        }
    }

    fn translate(&mut self, expression: &Expression, locals: &[Value]) -> Value {
        match expression {
            Expression::Constant(value) => Value::Known(*value),
            Expression::Local(slot) => locals.get(*slot as usize).cloned().unwrap_or(Value::Other),
            Expression::Element(parts, _) => match parts.each_ref().map(|it| self.translate(it, locals)) {
                [Value::Operands, Value::Known(number)] => {
                    self.operands.get(number as usize).copied().flatten().map_or(Value::Other, Value::Rtx)
                }
                _ => Value::Other,
            },
            Expression::Convert(integer, value) => match self.translate(value, locals) {
                Value::Known(value) => Value::Known(integer.wrap(value)),
                value => Value::Number(wrap(*integer, &self.number(value))),
            },
            Expression::Conditional(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|it| self.translate(it, locals));
                self.choose(test, then, otherwise)
            }
            Expression::Binary(operator, integer, parts, _) => {
                let [left, right] = parts.each_ref().map(|it| self.translate(it, locals));
                self.binary(*operator, *integer, left, right)
            }
            Expression::Call(callee, arguments, _) => {
                let values = arguments.iter().map(|argument| self.translate(argument, locals)).collect();
                self.call(callee, values)
            }
            Expression::Assign(_) | Expression::Sequence(_) => {
                self.is_spoiled = true;
                Value::Other
            }
            Expression::String(_) | Expression::Array { .. } => Value::Other,
        }
    }

    fn call(&mut self, callee: &Callee, values: Vec<Value>) -> Value {
        let machine = self.machine;
        match (callee, &values[..]) {
            (Callee::Function(index), _) => match machine.function_body(&machine.functions[*index as usize]) {
                Ok(body) => self.fragment(body, values),
                Err(_) => Value::Other,
            },
            (Callee::Predicate(id), &[Value::Rtx(x), _]) => self.predicate(*id, x),
            (Callee::Native(index), _) => self.native(machine.natives[*index as usize].name, &values),
            _ => Value::Other,
        }
    }

    fn native(&mut self, name: &str, values: &[Value]) -> Value {
        let pool = self.pool;
        let has_code = |x, code| Value::Known((pool.code(x) == code).into());
        match (name, values) {
            ("INTVAL" | "UINTVAL", &[Value::Rtx(x)]) => self.integer(x),
            ("GET_CODE", &[Value::Rtx(x)]) => Value::Known(pool.code(x).word()),
            ("GET_MODE", &[Value::Rtx(x)]) => Value::Known(pool.mode(x).word()),
            ("GET_MODE_SIZE", &[Value::Known(mode)]) => Value::Known(Mode::from_bits(mode as u32).bytes().into()),
            ("CONST_INT_P", &[Value::Rtx(x)]) => has_code(x, Code::ConstInt),
            ("REG_P", &[Value::Rtx(x)]) => has_code(x, Code::Reg),
            ("MEM_P", &[Value::Rtx(x)]) => has_code(x, Code::Mem),
            ("XEXP", &[Value::Rtx(x), Value::Known(index)]) => {
                pool.operands(x).get(index as usize).map_or(Value::Other, |&it| Value::Rtx(it))
            }
            ("code_in_set", &[Value::Rtx(x), Value::Known(low), Value::Known(high)]) => Value::Known(
                CodeSet(u128::from(high as u64) << 64 | u128::from(low as u64)).contains(pool.code(x)).into(),
            ),
            ("plus_constant", [_, Value::Rtx(x), offset]) => Value::Sum(*x, self.number(offset.clone())),
            ("rtx_equal_p", [a, b]) => self.equal(a, b),
            _ => Value::Other,
        }
    }

    /// A register plus an offset.
    fn as_sum(&mut self, value: &Value) -> Option<(Rtx, Term)> {
        let (x, added) = match value {
            Value::Rtx(x) => (*x, Term::constant(0, 64)),
            Value::Sum(x, added) => (*x, added.clone()),
            _ => return None,
        };
        let (base, offset) = match self.pool.unpack(x, Code::Plus) {
            Some([base, offset]) => (base, self.pool.as_int(offset).map(|_| self.integer(offset))?),
            None => (x, Value::Known(0)),
        };
        let offset = self.number(offset);
        self.pool.as_reg(base).map(|_| (base, self.script.binary(BinaryOp::Add, Mode::DI, &offset, &added)))
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Value {
        if let (&Value::Rtx(a), &Value::Rtx(b)) = (a, b)
            && [a, b].iter().all(|&x| self.pool.code(x) == Code::Reg)
        {
            return Value::Known((a == b).into());
        }
        match self.as_sum(a).zip(self.as_sum(b)) {
            Some((a, b)) if a.0 != b.0 => Value::Known(0),
            Some((a, b)) => {
                let bits = self.pool.mode(a.0).bits();
                let agree =
                    self.script.compare(Comparison::Eq, Mode::DI, &a.1.resized(bits, true), &b.1.resized(bits, true));
                self.choose(Value::Number(agree), Value::Other, Value::Known(0))
            }
            None => Value::Other,
        }
    }

    fn binary(&mut self, operator: Operator, integer: Integer, left: Value, right: Value) -> Value {
        match (&left, &right) {
            (&Value::Known(a), &Value::Known(b)) => {
                return operator.apply(integer, a, b).map_or(Value::Other, Value::Known);
            }
            (Value::Rtx(_), Value::Rtx(_)) if matches!(operator, Operator::Equal | Operator::NotEqual) => {
                let is_equal = self.equal(&left, &right);
                let wants_equal = i64::from(operator == Operator::Equal);
                return self.choose(is_equal, Value::Known(wants_equal), Value::Known(1 - wants_equal));
            }
            _ => {}
        }
        let (left, right) = (self.number(left), self.number(right));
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
            Ok(op) => wrap(integer, &self.script.binary(op, Mode::DI, &left, &right)),
            Err(comparison) => self.script.compare(comparison, Mode::DI, &left, &right).resized(64, false),
        })
    }
}

fn wrap(integer: Integer, term: &Term) -> Term {
    term.resized(integer.bits.into(), false).resized(64, !integer.unsigned)
}

fn by_sign<T>(integer: Integer, signed: T, unsigned: T) -> T {
    if integer.unsigned { unsigned } else { signed }
}
