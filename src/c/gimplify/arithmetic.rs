//! Arithmetic, comparisons and conversions: picks the GIMPLE operation that a C type calls for.

use super::alias::Route;
use super::emit::{int_type, scalar_type};
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::tree;
use crate::gimple::{NoWrap, Op, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};

impl Lowering<'_, '_> {
    /// The type of a vector's lanes or of a complex number's parts; any other type is its own.
    pub(super) fn component(&self, ty: CType) -> CType {
        self.types.element(ty).unwrap_or(ty)
    }

    pub(super) fn convert(&mut self, value: Operand, from: CType, to: CType) -> Operand {
        let (source, result) = (self.component(from), self.component(to));
        match value {
            Operand::Scalar(value) => Operand::Scalar(self.convert_scalar(value, from, to)),
            Operand::Complex(parts) => Operand::Complex(parts.map(|part| self.convert_scalar(part, source, result))),
            Operand::Memory(vector) if self.types.is_vector(to) => {
                let op = self.conversion(self.scalar_type(source), source, result).map(Op::Convert);
                self.map_vectors(op, [vector], to, |this, [lane]| this.convert_scalar(lane, source, result))
            }
            Operand::Memory(_) | Operand::Void => value,
        }
    }

    /// What turns a number of type `from`, held as a `source`, into one of type `to`, unless nothing need.
    fn conversion(&self, source: Type, from: CType, to: CType) -> Option<Conversion> {
        let result = self.scalar_type(to);
        Some(match (source.is_float(), result.is_float()) {
            _ if source == result => return None,
            (true, true) if source.bits() < result.bits() => Conversion::FloatExtend,
            (true, true) => Conversion::FloatTruncate,
            (true, false) if self.types.is_signed(to) => Conversion::FloatToSigned,
            (true, false) => Conversion::FloatToUnsigned,
            (false, true) if self.types.is_signed(from) => Conversion::SignedToFloat,
            (false, true) => Conversion::UnsignedToFloat,
            (false, false) if source.bits() > result.bits() => Conversion::Truncate,
            (false, false) if self.types.is_signed(from) => Conversion::SignExtend,
            (false, false) => Conversion::ZeroExtend,
        })
    }

    pub(super) fn convert_scalar(&mut self, value: Value, from: CType, to: CType) -> Value {
        let (source, result) = (self.func.ty(value), self.scalar_type(to));
        match self.conversion(source, from, to) {
            None => value,
            Some(conversion) if source.is_float() || result.is_float() => {
                self.emit(Op::Convert(conversion), &[value], result)
            }
            Some(_) => {
                let integer = self.as_integer(value);
                let signed = source.is_pointer || self.types.is_signed(from);
                let resized = self.resize(integer, signed, int_type(result.bytes().into()));
                self.bitcast(resized, result)
            }
        }
    }

    /// The bits of `value` as another type of the same size.
    pub(super) fn reinterpret(&mut self, value: Operand, from: CType, to: CType) -> Operand {
        if let (Operand::Scalar(value), Some(result)) = (value, scalar_type(self.types, to)) {
            return Operand::Scalar(self.bitcast(value, result));
        }
        let place = self.in_memory(value, from);
        self.load_plainly(Place { ty: to, route: Route::Untyped, ..place })
    }

    pub(super) fn unary_operation(&mut self, op: tree::UnaryOp, value: Operand, ty: CType) -> Operand {
        let simple = if op == tree::UnaryOp::Complement { UnaryOp::Not } else { UnaryOp::Neg };
        match (op, value) {
            (tree::UnaryOp::RealPart, _) => Operand::Scalar(value.parts()[0]),
            (tree::UnaryOp::ImaginaryPart, _) => Operand::Scalar(value.parts()[1]),
            (tree::UnaryOp::Conjugate, _) => Operand::Complex([value.parts()[0], self.unary(simple, value.parts()[1])]),
            (_, Operand::Complex(parts)) => Operand::Complex(parts.map(|part| self.unary(simple, part))),
            (_, Operand::Memory(vector)) => {
                self.map_vectors(Some(Op::Unary(simple)), [vector], ty, |this, [lane]| this.unary(simple, lane))
            }
            (tree::UnaryOp::Negate, _) if self.unit.options.flags.trapv && self.types.is_integer(ty) => {
                let zero = self.constant(self.scalar_type(ty), 0);
                Operand::Scalar(self.scalar_binary(tree::BinaryOp::Subtract, zero, value.scalar(), ty))
            }
            _ => Operand::Scalar(self.unary(simple, value.scalar())),
        }
    }

    pub(super) fn binary_operation(&mut self, op: tree::BinaryOp, operands: [Operand; 2], ty: CType) -> Operand {
        match operands {
            [Operand::Complex(left), Operand::Complex(right)] => {
                Operand::Complex(self.complex_binary(op, left, right, ty))
            }
            [Operand::Memory(left), Operand::Memory(right)] => {
                let lane = self.component(ty);
                let whole = self.lanewise(op, lane);
                self.map_vectors(whole, [left, right], ty, |this, [left, right]| {
                    this.scalar_binary(op, left, right, lane)
                })
            }
            [Operand::Memory(left), Operand::Scalar(count)] => self.shift_vector(op, left, count, ty),
            [left, right] => Operand::Scalar(self.scalar_binary(op, left.scalar(), right.scalar(), ty)),
        }
    }

    /// The operation on whole vectors of such lanes, unless each has to be checked for overflow.
    pub(super) fn lanewise(&self, op: tree::BinaryOp, lane: CType) -> Option<Op> {
        let (op, promise) = self.binary_op(op, self.scalar_type(lane), lane);
        (promise != NoWrap::SIGNED || !self.unit.options.flags.trapv).then_some(Op::Binary(op, NoWrap::empty()))
    }

    fn binary_op(&self, op: tree::BinaryOp, result: Type, ty: CType) -> (BinaryOp, NoWrap) {
        let signed = self.types.is_signed(ty);
        // Narrower types get here only as lanes or parts, which wrap as the promoted scalars would.
        let may_not_wrap = signed && result.is_int() && result.bits() >= 32 && !self.unit.options.flags.wrapv;
        let overflow = if may_not_wrap { NoWrap::SIGNED } else { NoWrap::empty() };
        let by_sign = |if_signed, if_unsigned| {
            (if signed || result.is_float() { if_signed } else { if_unsigned }, NoWrap::empty())
        };
        match op {
            tree::BinaryOp::Add => (BinaryOp::Add, overflow),
            tree::BinaryOp::Subtract => (BinaryOp::Sub, overflow),
            tree::BinaryOp::Multiply => (BinaryOp::Mul, overflow),
            tree::BinaryOp::Divide => by_sign(BinaryOp::Div, BinaryOp::UDiv),
            tree::BinaryOp::ExactDivide => (BinaryOp::Div, NoWrap::EXACT),
            tree::BinaryOp::Remainder => by_sign(BinaryOp::Rem, BinaryOp::URem),
            tree::BinaryOp::And => (BinaryOp::And, NoWrap::empty()),
            tree::BinaryOp::Or => (BinaryOp::Or, NoWrap::empty()),
            tree::BinaryOp::Xor => (BinaryOp::Xor, NoWrap::empty()),
            tree::BinaryOp::ShiftLeft => (BinaryOp::Shl, NoWrap::empty()),
            tree::BinaryOp::ShiftRight => by_sign(BinaryOp::AShr, BinaryOp::LShr),
        }
    }

    pub(super) fn scalar_binary(&mut self, op: tree::BinaryOp, left: Value, right: Value, ty: CType) -> Value {
        let result = self.func.ty(left);
        let (op, promise) = self.binary_op(op, result, ty);
        if promise == NoWrap::SIGNED && self.unit.options.flags.trapv {
            return self.trapping(op, [left, right]);
        }
        let right = if op.is_shift() { self.resize(right, false, result) } else { right };
        self.emit(Op::Binary(op, promise), &[left, right], result)
    }

    /// Compares two scalars of type `ty`, giving a `BOOL`.
    pub(super) fn compare_scalars(
        &mut self,
        comparison: tree::Comparison,
        left: Value,
        right: Value,
        ty: CType,
    ) -> Value {
        let signed = self.func.ty(left).is_float() || self.types.is_signed(ty);
        let (test, is_inverted) = lowered_comparison(comparison, signed);
        let holds = self.compare(test, left, right);
        if is_inverted { self.unary(UnaryOp::Not, holds) } else { holds }
    }
}

/// The test to make, and whether the comparison is its opposite.
pub(super) fn lowered_comparison(comparison: tree::Comparison, signed: bool) -> (Comparison, bool) {
    match comparison {
        tree::Comparison::Equal => (Comparison::Eq, false),
        tree::Comparison::NotEqual => (Comparison::Ne, false),
        tree::Comparison::Less => (Comparison::Lt.with_sign(!signed), false),
        tree::Comparison::LessEqual => (Comparison::Le.with_sign(!signed), false),
        tree::Comparison::Greater => (Comparison::Gt.with_sign(!signed), false),
        tree::Comparison::GreaterEqual => (Comparison::Ge.with_sign(!signed), false),
        tree::Comparison::Unordered => (Comparison::Unordered, false),
        tree::Comparison::QuietLess => (Comparison::Unge, true),
        tree::Comparison::QuietLessEqual => (Comparison::Ungt, true),
    }
}
