//! Builds operations on operands of the right types, and folds them when those are constants.
//!
//! The arithmetic itself is in `support`. A floating operation that would raise an exception or depend on the rounding
//! mode is left for run time, unless a constant is required.

use rustc_apfloat::{Status, StatusAnd};

use super::build::NOT_CONSTANT;
use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{BinaryOp, Comparison, ExprFlags as Flags, ExprId, ExprKind, UnaryOp};
use crate::c::types::{FloatKind, Type};
use crate::options::Standard;
use crate::support::mode::Mode;
use crate::support::source::Location;
use crate::support::{arith, float};

fn arithmetic(operator: BinaryOp, signed: bool) -> arith::BinaryOp {
    use arith::BinaryOp as Op;
    match (operator, signed) {
        (BinaryOp::Add, _) => Op::Add,
        (BinaryOp::Subtract, _) => Op::Sub,
        (BinaryOp::Multiply, _) => Op::Mul,
        (BinaryOp::Divide | BinaryOp::ExactDivide, true) => Op::Div,
        (BinaryOp::Divide | BinaryOp::ExactDivide, false) => Op::UDiv,
        (BinaryOp::Remainder, true) => Op::Rem,
        (BinaryOp::Remainder, false) => Op::URem,
        (BinaryOp::And, _) => Op::And,
        (BinaryOp::Or, _) => Op::Or,
        (BinaryOp::Xor, _) => Op::Xor,
        (BinaryOp::ShiftLeft, _) => Op::Shl,
        (BinaryOp::ShiftRight, true) => Op::AShr,
        (BinaryOp::ShiftRight, false) => Op::LShr,
    }
}

impl Checker<'_> {
    /// The bits of a scalar constant.
    pub fn bits(&self, expr: ExprId) -> Option<u128> {
        let int = self.int_value(expr).map(|value| value as u128 & self.types().mode(self.ty(expr)).mask());
        int.or(self.float_value(expr))
    }

    fn constant_of(&self, bits: u128, ty: Type) -> ExprKind {
        if self.types().is_float(ty) {
            ExprKind::Float(bits)
        } else {
            ExprKind::Int(self.types().wrap(ty, bits as i128))
        }
    }

    /// The result of a floating operation, if it may stand in for the operation.
    fn foldable(&self, result: StatusAnd<u128>) -> Option<u128> {
        let own = self.current_function().and_then(|function| self.tree[function].attributes.options.as_deref());
        let flags = &own.unwrap_or(self.options).flags;
        let traps = flags.trapping_math
            && result.status.intersects(Status::INVALID_OP | Status::DIV_BY_ZERO | Status::OVERFLOW);
        let rounds = flags.rounding_math && result.status.contains(Status::INEXACT);
        (self.must_fold || !(traps || rounds)).then_some(result.value)
    }

    /// The result of an operation, with a NaN spelled as the target's quiet one.
    fn with_own_nan(&self, mode: Mode, result: StatusAnd<u128>) -> StatusAnd<u128> {
        let is_respelled = self.target.has_legacy_nans() && float::is_nan(mode, result.value);
        result.map(|bits| if is_respelled { bits & float::sign_bit(mode) | float::legacy_nan(mode) } else { bits })
    }

    /// Whether a constant is nonzero.
    pub fn known_truth(&self, expr: ExprId) -> Option<bool> {
        match self.tree[expr].kind {
            ExprKind::Int(value) => Some(value != 0),
            ExprKind::Float(bits) => Some(bits & !float::sign_bit(self.types().mode(self.ty(expr))) != 0),
            ExprKind::Complex { real, imaginary } => Some(self.known_truth(real)? | self.known_truth(imaginary)?),
            _ => None,
        }
    }

    /// A conversion between two integer, pointer or real floating types.
    pub(super) fn convert_scalar(&mut self, value: ExprId, ty: Type) -> ExprId {
        let (types, from, location) = (self.types(), self.ty(value), self.location(value));
        let (from_mode, mode) = (types.mode(from), types.mode(ty));
        let mut flags = Flags::empty();
        let bits = match self.tree[value].kind {
            ExprKind::Int(address) if types.is_pointer(from) => Some(from_mode.signed(address as u128) as u128),
            ExprKind::Int(int) if !mode.is_float() => Some(int as u128),
            ExprKind::Int(int) if types.is_signed(from) => self.foldable(float::from_signed(mode, int)),
            ExprKind::Int(int) => self.foldable(float::from_unsigned(mode, int as u128)),
            ExprKind::Float(bits) if mode == from_mode => Some(bits),
            ExprKind::Float(bits) if mode.is_float() => {
                self.foldable(self.with_own_nan(mode, float::convert(from_mode, mode, bits)))
            }
            ExprKind::Float(bits) => {
                let result = float::to_int(from_mode, bits, mode.bits(), types.is_signed(ty));
                flags.set(Flags::OVERFLOWED, result.status.contains(Status::INVALID_OP));
                Some(result.value)
            }
            _ => None,
        };
        match bits {
            Some(bits) => {
                let result = self.folded(self.constant_of(bits, ty), ty, &[value], location);
                self.flagged(result, flags)
            }
            None => {
                let result = self.node(ExprKind::Convert(value), ty, location);
                self.narrowed(result)
            }
        }
    }

    /// Wraps a value whose type has the precision of a wide bit-field.
    fn narrowed(&mut self, value: ExprId) -> ExprId {
        let (ty, location) = (self.ty(value), self.location(value));
        let Some(precision) = self.types().variant(ty).precision else { return value };
        let spare = self.int((self.types().mode(ty).bits() - u32::from(precision)).into(), Type::INT, location);
        let raised = self.node(ExprKind::Binary(BinaryOp::ShiftLeft, value, spare), ty, location);
        self.node(ExprKind::Binary(BinaryOp::ShiftRight, raised, spare), ty, location)
    }

    pub fn unary(&mut self, operator: UnaryOp, operand: ExprId, location: Location) -> ExprId {
        let ty = self.ty(operand);
        match (operator, self.tree[operand].kind) {
            (UnaryOp::Negate, ExprKind::Int(_)) => {
                let zero = self.int(0, ty, location);
                self.binary(BinaryOp::Subtract, zero, operand, location)
            }
            (UnaryOp::Negate, ExprKind::Float(bits)) => {
                self.folded(ExprKind::Float(bits ^ float::sign_bit(self.types().mode(ty))), ty, &[operand], location)
            }
            (UnaryOp::Complement, ExprKind::Int(value)) => {
                self.folded(self.constant_of(!value as u128, ty), ty, &[operand], location)
            }
            (UnaryOp::Negate | UnaryOp::Conjugate, ExprKind::Complex { real, imaginary }) => {
                let real = if operator == UnaryOp::Negate { self.unary(operator, real, location) } else { real };
                let imaginary = self.unary(UnaryOp::Negate, imaginary, location);
                self.node(ExprKind::Complex { real, imaginary }, ty, location)
            }
            (UnaryOp::RealPart | UnaryOp::ImaginaryPart, ExprKind::Complex { real, imaginary })
                if !self.has(operand, Flags::SIDE_EFFECTS) =>
            {
                let part = if operator == UnaryOp::RealPart { real } else { imaginary };
                self.folded(self.tree[part].kind, self.ty(part), &[operand], location)
            }
            (UnaryOp::RealPart | UnaryOp::ImaginaryPart, _) => {
                self.node(ExprKind::Unary(operator, operand), self.types().element(ty).unwrap_or(Type::ERROR), location)
            }
            _ => {
                let result = self.node(ExprKind::Unary(operator, operand), ty, location);
                self.narrowed(result)
            }
        }
    }

    pub fn binary(&mut self, operator: BinaryOp, left: ExprId, right: ExprId, location: Location) -> ExprId {
        let ty = self.ty(left);
        let folded = match (self.tree[left].kind, self.tree[right].kind) {
            (ExprKind::Int(one), ExprKind::Int(other)) => self.fold_integers(operator, ty, one, other),
            (ExprKind::Float(one), ExprKind::Float(other)) => {
                let mode = self.types().mode(ty);
                let result = float::binary(arithmetic(operator, true), mode, one, other)
                    .and_then(|result| self.foldable(self.with_own_nan(mode, result)));
                result.map(|bits| (ExprKind::Float(bits), Flags::empty()))
            }
            (ExprKind::Complex { .. }, ExprKind::Complex { .. })
                if let Some(result) = self.fold_complex(operator, left, right, location) =>
            {
                return result;
            }
            _ => None,
        };
        if let Some((constant, flags)) = folded {
            let result = self.folded(constant, ty, &[left, right], location);
            return self.flagged(result, flags);
        }
        let result = self.node(ExprKind::Binary(operator, left, right), ty, location);
        if self.int_value(left).is_some() && self.int_value(right).is_some() {
            self.flagged(result, Flags::NOT_EVALUABLE);
        }
        self.narrowed(result)
    }

    fn fold_integers(&self, operator: BinaryOp, ty: Type, left: i128, right: i128) -> Option<(ExprKind, Flags)> {
        let (mode, signed) = (self.types().mode(ty), self.types().is_signed(ty));
        let (operation, one, other) =
            (arithmetic(operator, signed), left as u128 & mode.mask(), right as u128 & mode.mask());
        let mut flags = Flags::empty();
        if operation.is_shift() && !(0..mode.bits().into()).contains(&right) {
            let result = if operation == arith::BinaryOp::AShr { left >> 127 } else { 0 };
            return (right >= 0).then_some((ExprKind::Int(result), Flags::NOT_EVALUABLE));
        }
        let bits = operation.fold(mode, one, other)?;
        if signed {
            let divides_minimum = operation.is_division() && right == -1 && one == (mode.mask() >> 1) + 1;
            flags.set(Flags::OVERFLOWED, divides_minimum || operation.overflows(mode, true, one, other));
            let loses_bits = operator == BinaryOp::ShiftLeft && (left < 0 || mode.signed(bits) >> right != left);
            flags.set(Flags::NOT_EVALUABLE, loses_bits && self.at_least(Standard::C99));
        }
        Some((self.constant_of(bits, ty), flags))
    }

    /// The textbook formulas. Where they could differ from the library's, they serve only if a constant is required.
    fn fold_complex(&mut self, operator: BinaryOp, left: ExprId, right: ExprId, location: Location) -> Option<ExprId> {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let (ExprKind::Complex { real: a, imaginary: b }, ExprKind::Complex { real: c, imaginary: d }) =
            (self.tree[left].kind, self.tree[right].kind)
        else {
            return None;
        };
        if !(self.is_literal(left) && self.is_literal(right) && (self.must_fold || matches!(operator, Add | Subtract)))
        {
            return None;
        }
        // The products would overflow or round in the parts' own format.
        let part = self.ty(a);
        let is_widened = self.types().is_float(part) && matches!(operator, Multiply | Divide);
        let working = if is_widened { Type::float(FloatKind::Float128) } else { part };
        let [a, b, c, d] = [a, b, c, d].map(|value| self.convert(value, working));
        let mut products = |[w, x]: [ExprId; 2], operator, [y, z]: [ExprId; 2]| {
            let (first, second) = (self.binary(Multiply, w, x, location), self.binary(Multiply, y, z, location));
            self.binary(operator, first, second, location)
        };
        let (real, imaginary) = match operator {
            Multiply => (products([a, c], Subtract, [b, d]), products([a, d], Add, [b, c])),
            Divide => {
                let (real, imaginary) = (products([a, c], Add, [b, d]), products([b, c], Subtract, [a, d]));
                let norm = products([c, c], Add, [d, d]);
                (self.binary(Divide, real, norm, location), self.binary(Divide, imaginary, norm, location))
            }
            _ => (self.binary(operator, a, c, location), self.binary(operator, b, d, location)),
        };
        let [real, imaginary] = [real, imaginary].map(|value| self.convert(value, part));
        Some(self.node(ExprKind::Complex { real, imaginary }, self.ty(left), location))
    }

    /// A comparison whose result has the type `ty`.
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        ty: Type,
        location: Location,
    ) -> ExprId {
        match self.fold_comparison(comparison, left, right) {
            Some(holds) => self.folded(ExprKind::Int(holds.into()), ty, &[left, right], location),
            None => self.node(ExprKind::Compare(comparison, left, right), ty, location),
        }
    }

    fn fold_comparison(&self, comparison: Comparison, left: ExprId, right: ExprId) -> Option<bool> {
        use arith::Comparison as Test;
        if let (ExprKind::Complex { real: a, imaginary: b }, ExprKind::Complex { real: c, imaginary: d }) =
            (self.tree[left].kind, self.tree[right].kind)
        {
            let equal =
                self.fold_comparison(Comparison::Equal, a, c)? & self.fold_comparison(Comparison::Equal, b, d)?;
            return Some(equal == (comparison == Comparison::Equal));
        }
        let test = match comparison {
            Comparison::Equal => Test::Eq,
            Comparison::NotEqual => Test::Ne,
            Comparison::Less | Comparison::QuietLess => Test::Lt,
            Comparison::LessEqual | Comparison::QuietLessEqual => Test::Le,
            Comparison::Greater => Test::Gt,
            Comparison::GreaterEqual => Test::Ge,
            Comparison::Unordered => Test::Unordered,
        };
        let (one, other, mode) = (self.bits(left)?, self.bits(right)?, self.types().mode(self.ty(left)));
        Some(test.with_sign(mode.is_int() && !self.types().is_signed(self.ty(left))).fold(mode, one, other))
    }

    /// The result of an operator that never evaluates `dropped`, which still bears on whether the whole is constant.
    fn without(&mut self, kept: ExprId, evaluated: ExprId, dropped: ExprId) -> ExprId {
        let flags = self.tree[evaluated].flags & (NOT_CONSTANT | Flags::NOT_EVALUABLE | Flags::OVERFLOWED);
        let flags = if self.has(evaluated, Flags::CONSTANT_TEST) {
            flags
        } else {
            flags | self.tree[dropped].flags & NOT_CONSTANT
        };
        let copy = self.retyped(kept, self.ty(kept));
        // As for a cast, the result is no longer a bit-field.
        self.flagged(copy, flags | Flags::CAST)
    }

    /// `&&` or `||` of two conditions.
    pub fn logical(&mut self, is_or: bool, left: ExprId, right: ExprId, location: Location) -> ExprId {
        match (self.known_truth(left), self.known_truth(right)) {
            (Some(first), _) if first == is_or && !self.has(right, Flags::HAS_LABEL) => {
                let result = self.int(first.into(), Type::INT, location);
                self.without(result, left, right)
            }
            (Some(_), Some(second)) => self.folded(ExprKind::Int(second.into()), Type::INT, &[left, right], location),
            _ => self.node(
                if is_or { ExprKind::Or(left, right) } else { ExprKind::And(left, right) },
                Type::INT,
                location,
            ),
        }
    }

    /// `?:` of a condition and two values of one type.
    pub fn select(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, location: Location) -> ExprId {
        let chosen = self.known_truth(condition).map(|holds| if holds { (then, otherwise) } else { (otherwise, then) });
        match chosen {
            Some((kept, dropped)) if !self.has(dropped, Flags::HAS_LABEL) => self.without(kept, condition, dropped),
            _ => self.node(ExprKind::Conditional { condition, then, otherwise }, self.ty(then), location),
        }
    }

    /// A pointer plus a count of bytes.
    pub fn pointer_add(&mut self, pointer: ExprId, bytes: ExprId, location: Location) -> ExprId {
        let ty = self.ty(pointer);
        match (self.int_value(pointer), self.int_value(bytes)) {
            (Some(base), Some(offset)) => {
                self.folded(self.constant_of((base + offset) as u128, ty), ty, &[pointer, bytes], location)
            }
            _ => self.node(ExprKind::PointerAdd(pointer, bytes), ty, location),
        }
    }

    /// A builtin operation, folded if it is a function of constant arguments.
    pub fn operation(&mut self, builtin: Builtin, arguments: &[ExprId], ty: Type, location: Location) -> ExprId {
        match self.fold_builtin(builtin, arguments) {
            Some(bits) => self.folded(self.constant_of(bits, ty), ty, arguments, location),
            None => self.builtin(builtin, arguments, ty, location),
        }
    }

    fn fold_builtin(&self, builtin: Builtin, arguments: &[ExprId]) -> Option<u128> {
        let &first = arguments.first()?;
        let (bits, mode) = (self.bits(first)?, self.types().mode(self.ty(first)));
        let operation = match builtin {
            Builtin::Expect => return Some(bits),
            Builtin::SignBit => return Some(bits >> (mode.bits() - 1)),
            Builtin::CopySign => {
                return Some(float::binary(arith::BinaryOp::CopySign, mode, bits, self.bits(arguments[1])?)?.value);
            }
            Builtin::Abs => arith::UnaryOp::Abs,
            Builtin::ByteSwap => arith::UnaryOp::Bswap,
            Builtin::CountLeadingZeros => arith::UnaryOp::Clz,
            Builtin::CountTrailingZeros => arith::UnaryOp::Ctz,
            Builtin::CountRedundantSignBits => arith::UnaryOp::Clrsb,
            Builtin::FindFirstSet => arith::UnaryOp::Ffs,
            Builtin::PopulationCount => arith::UnaryOp::Popcount,
            Builtin::Parity => arith::UnaryOp::Parity,
            _ => return None,
        };
        operation.fold(mode, bits)
    }
}
