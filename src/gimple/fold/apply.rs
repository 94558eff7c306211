//! Matches an operation against the rules, and builds the result of the first that applies.

use super::rules::{self, MOST_VARIABLES, Operation, Query, Term};
use super::{FoldContext, constants, counts};
use crate::gimple::{Builder, Function, NoWrap, Op, Type, Value};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::float;
use crate::support::mode::Mode;
use crate::target::queries::has_operation;
use smallvec::SmallVec;

/// The type of a guard's numbers where nothing else gives them one.
const NUMBER: Type = Type::of(Mode::DI);

pub fn fold(b: &mut Builder, op: Op, args: &[Value], ty: Type) -> Option<Value> {
    let (cx, func) = (b.cx, &*b.func);
    let shelf = rules::with_root(rules::key_of_operation(func, op, args));
    if shelf.is_empty() || ty.mode.is_vector() {
        return None;
    }
    let is_strict = cx.options.flags.rounding_math || cx.options.flags.signaling_nans;
    if is_strict && (ty.is_float() || func.ty(args[0]).is_float()) {
        return None;
    }
    let below = [0, 1, 2].map(|index| args.get(index).map_or(0, |&arg| rules::key_of_value(func, arg)));
    let (result, bindings) = rules::admitting(shelf, below).find_map(|rule| {
        let Term::Operation(root) = &rule.pattern else { return None };
        let mut attempt = Match { cx, func, bindings: [None; MOST_VARIABLES], result: ty };
        let applies = attempt.matches_operation(root, op, args)
            && rule.outcome.guards.iter().all(|guard| attempt.constant(guard, Type::BOOL) == Some(1))
            && attempt.can_build(&rule.outcome.result, ty);
        applies.then_some((&rule.outcome.result, attempt.bindings))
    })?;
    Some(build(b, (bindings, ty), result, ty))
}

type Bindings = [Option<Value>; MOST_VARIABLES];

fn build(b: &mut Builder, bindings: (Bindings, Type), term: &Term, ty: Type) -> Value {
    let found = Match { cx: b.cx, func: b.func, bindings: bindings.0, result: bindings.1 };
    match term {
        Term::Variable { index, .. } => found.value(*index),
        Term::Operation(operation) if !term.is_constant() => {
            let types = found.operand_types(operation, ty).expect("the result was checked");
            let operands = operation.operands.iter().zip(types);
            let args: SmallVec<[Value; 3]> = operands.map(|(operand, ty)| build(b, bindings, operand, ty)).collect();
            match operation.op {
                Op::Convert(conversion) => b.convert(conversion, args[0], ty),
                op => b.value(op, &args, ty),
            }
        }
        Term::Cast { signed, operand, .. } if !term.is_constant() => {
            let from = found.own_type(operand).expect("the result was checked");
            let value = build(b, bindings, operand, from);
            b.resize(value, ty, *signed)
        }
        _ => {
            let bits = found.constant(term, ty).expect("the result was checked");
            b.constant(ty, bits)
        }
    }
}

struct Match<'a> {
    cx: FoldContext<'a>,
    func: &'a Function,
    bindings: Bindings,
    /// The type of the root, which has no value yet.
    result: Type,
}

impl Match<'_> {
    fn value(&self, index: usize) -> Value {
        self.bindings[index].expect("the pattern binds every variable")
    }

    fn bind(&mut self, index: usize, value: Value) -> bool {
        *self.bindings[index].get_or_insert(value) == value
    }

    fn matches_operation(&mut self, pattern: &Operation, op: Op, args: &[Value]) -> bool {
        rules::keeps_promises(op, pattern.op)
            && pattern.operands.iter().zip(args).all(|(operand, &arg)| self.matches(operand, self.func.resolve(arg)))
    }

    fn matches(&mut self, pattern: &Term, value: Value) -> bool {
        let func = self.func;
        match pattern {
            Term::Variable { index, is_constant } => {
                (!is_constant || func.constant(value).is_some()) && self.bind(*index, value)
            }
            Term::Operation(operation) => {
                rules::key_of_value(func, value) == rules::key(operation.op, operation.on_floats)
                    && (!operation.is_single_use || self.cx.is_single_use(value))
                    && operation.name.is_none_or(|name| self.bind(name, value))
                    && (func.defining_stmt(value))
                        .is_some_and(|stmt| self.matches_operation(operation, func[stmt].op, &func[stmt].args))
            }
            _ => func.constant(value).is_some_and(|bits| self.constant(pattern, func.ty(value)) == Some(bits)),
        }
    }

    /// The type that a term has whatever its context.
    fn own_type(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Variable { index, .. } | Term::Cast { like: Some(index), .. } => {
                Some(self.bindings[*index].map_or(self.result, |value| self.func.ty(value)))
            }
            Term::Query(Query::Zeros | Query::Ones | Query::Highest, of) => Some(self.func.ty(self.value(of[0]))),
            Term::Operation(Operation { op, operands, .. }) => match op {
                Op::Compare(_) => Some(Type::BOOL),
                Op::Convert(_) => None,
                Op::PointerAdd => self.own_type(&operands[0]),
                _ => operands.iter().skip(usize::from(*op == Op::Select)).find_map(|operand| self.own_type(operand)),
            },
            _ => None,
        }
    }

    /// The types of the operands if the result has type `ty`, or `None` if it cannot.
    fn operand_types(&self, operation: &Operation, ty: Type) -> Option<[Type; 3]> {
        let own = || operation.operands.iter().find_map(|operand| self.own_type(operand));
        let is_in_class = |ty: &Type| ty.is_float() == operation.on_floats;
        match operation.op {
            Op::Compare(_) => {
                Some([Some(own().unwrap_or(NUMBER)).filter(|it| ty == Type::BOOL && is_in_class(it))?; 3])
            }
            Op::Convert(_) => Some([own()?; 3]),
            Op::PointerAdd => ty.is_pointer.then_some([ty, Type::of(ty.mode), ty]),
            Op::Select => Some([Type::BOOL, ty, ty]),
            _ => (!ty.is_pointer && is_in_class(&ty)).then_some([ty; 3]),
        }
    }

    /// Whether a result is well typed, and all of its constant parts have a value.
    fn can_build(&self, term: &Term, ty: Type) -> bool {
        match term {
            _ if term.is_constant() => self.constant(term, ty).is_some(),
            Term::Operation(operation) => self.operand_types(operation, ty).is_some_and(|types| {
                operation.operands.iter().zip(types).all(|(operand, ty)| self.can_build(operand, ty))
            }),
            Term::Cast { operand, .. } => {
                self.own_type(term).is_none_or(|own| own == ty)
                    && ty.mode.is_int()
                    && self.own_type(operand).is_some_and(|from| from.mode.is_int() && self.can_build(operand, from))
            }
            _ => self.own_type(term) == Some(ty),
        }
    }

    fn constant(&self, term: &Term, ty: Type) -> Option<u128> {
        if !matches!(term, Term::Operation(_)) && self.own_type(term).is_some_and(|own| own != ty) {
            return None;
        }
        let bits = match term {
            Term::Variable { index, .. } => self.func.constant(self.value(*index))?,
            Term::Number(number) if ty.is_float() => float::from_signed(ty.mode, (*number).into()).value,
            Term::Number(number) => *number as u128,
            Term::SignBit => 1 << (ty.bits() - 1),
            Term::Query(query, of) => self.query(*query, self.value(of[0]), self.value(of[of.len() - 1])),
            Term::Cast { signed, operand, .. } => {
                let from = self.own_type(operand)?;
                let conversion = if *signed { Conversion::SignExtend } else { Conversion::ZeroExtend };
                conversion.fold(from.mode, ty.mode, self.constant(operand, from)?)?
            }
            Term::Operation(operation) => self.evaluate(operation, ty)?,
        };
        Some(bits & ty.mode.mask())
    }

    fn evaluate(&self, operation: &Operation, ty: Type) -> Option<u128> {
        let types = self.operand_types(operation, ty)?;
        let arg = |index: usize| self.constant(&operation.operands[index], types[index]);
        if let Op::Binary(op, NoWrap::SIGNED) = operation.op
            && op.overflows(ty.mode, true, arg(0)?, arg(1)?)
        {
            return None;
        }
        constants::evaluate(self.cx, operation.op, types[0].mode, ty.mode, arg)
    }

    fn query(&self, query: Query, value: Value, other: Value) -> u128 {
        let (func, mode) = (self.func, self.func.ty(value).mode);
        let facts = || self.cx.facts(func, value);
        let highest = || func.constant(value).or_else(|| Some(facts()?.umax.into())).unwrap_or(mode.mask());
        let signed_bounds = || match func.signed_constant(value) {
            Some(constant) => Some([constant; 2]),
            None => facts().map(|facts| [facts.smin.into(), facts.smax.into()]),
        };
        let other_mode = func.ty(other).mode;
        let has = |op| self.cx.machine.is_some_and(|machine| has_operation(machine, op, mode));
        u128::from(match query {
            Query::Width => return mode.bits().into(),
            Query::Zeros => return facts().map_or(0, |facts| facts.zeros.into()),
            Query::Ones => return facts().map_or(0, |facts| facts.ones.into()),
            Query::Highest => return highest(),
            Query::Nonnegative => highest() <= mode.mask() >> 1,
            Query::PowerOfTwo => func.constant(value).is_some_and(u128::is_power_of_two),
            Query::Small => func.signed_constant(value).is_some_and(|constant| constant.unsigned_abs() < 2000),
            Query::HasAbs => has(Op::Unary(UnaryOp::Abs)),
            Query::Saturates => [BinaryOp::AddSat, BinaryOp::SubSat, BinaryOp::UAddSat, BinaryOp::USubSat]
                .into_iter()
                .any(|op| has(Op::Binary(op, NoWrap::empty()))),
            Query::Pointer => func.ty(value).is_pointer,
            Query::FitsUnsigned => highest() <= other_mode.mask(),
            Query::FitsSigned => {
                signed_bounds().is_some_and(|ends| ends.iter().all(|&it| other_mode.signed(it as u128) == it))
            }
            Query::Opposes => counts::opposes(func, value, other),
            Query::Invertible => func.constant(value).is_some_and(|bits| {
                let inverse = float::binary(BinaryOp::Div, mode, float::from_signed(mode, 1).value, bits);
                inverse.is_some_and(|it| it.status.is_empty()) || self.cx.options.flags.reciprocal_math
            }),
        })
    }
}
