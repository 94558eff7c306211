//! Arithmetic, comparisons and conversions: picks the GIMPLE operation that a C type calls for.

use super::alias::Route;
use super::emit::{int_type, scalar_type};
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::tree;
use crate::gimple::{NoWrap, Op, Value};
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
                self.map_lanes([vector], to, |this, [lane]| this.convert_scalar(lane, source, result))
            }
            Operand::Memory(_) | Operand::Void => value,
        }
    }

    pub(super) fn convert_scalar(&mut self, value: Value, from: CType, to: CType) -> Value {
        let (source, result) = (self.func.ty(value), self.scalar_type(to));
        let conversion = match (source.is_float(), result.is_float()) {
            _ if source == result => return value,
            (true, true) if source.bits() < result.bits() => Conversion::FloatExtend,
            (true, true) => Conversion::FloatTruncate,
            (true, false) if self.types.is_signed(to) => Conversion::FloatToSigned,
            (true, false) => Conversion::FloatToUnsigned,
            (false, true) if self.types.is_signed(from) => Conversion::SignedToFloat,
            (false, true) => Conversion::UnsignedToFloat,
            (false, false) => {
                let integer = self.as_integer(value);
                let signed = source.is_pointer || self.types.is_signed(from);
                let resized = self.resize(integer, signed, int_type(result.bytes().into()));
                return self.bitcast(resized, result);
            }
        };
        self.emit(Op::Convert(conversion), &[value], result)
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
            (_, Operand::Memory(vector)) => self.map_lanes([vector], ty, |this, [lane]| this.unary(simple, lane)),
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
                self.map_lanes([left, right], ty, |this, [left, right]| this.scalar_binary(op, left, right, lane))
            }
            [Operand::Memory(left), Operand::Scalar(count)] => {
                let lane = self.component(ty);
                self.map_lanes([left], ty, |this, [left]| this.scalar_binary(op, left, count, lane))
            }
            [left, right] => Operand::Scalar(self.scalar_binary(op, left.scalar(), right.scalar(), ty)),
        }
    }

    pub(super) fn scalar_binary(&mut self, op: tree::BinaryOp, left: Value, right: Value, ty: CType) -> Value {
        let result = self.func.ty(left);
        let signed = self.types.is_signed(ty);
        // Narrower types get here only as lanes or parts, which wrap as the promoted scalars would.
        let may_not_wrap = signed && result.is_int() && result.bits() >= 32 && !self.unit.options.flags.wrapv;
        let overflow = if may_not_wrap { NoWrap::SIGNED } else { NoWrap::empty() };
        let by_sign = |if_signed, if_unsigned| {
            (if signed || result.is_float() { if_signed } else { if_unsigned }, NoWrap::empty())
        };
        let (op, promise) = match op {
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
        };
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
        let by_sign = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
        let direct = match comparison {
            tree::Comparison::Equal => Comparison::Eq,
            tree::Comparison::NotEqual => Comparison::Ne,
            tree::Comparison::Less => by_sign(Comparison::Lt, Comparison::Ltu),
            tree::Comparison::LessEqual => by_sign(Comparison::Le, Comparison::Leu),
            tree::Comparison::Greater => by_sign(Comparison::Gt, Comparison::Gtu),
            tree::Comparison::GreaterEqual => by_sign(Comparison::Ge, Comparison::Geu),
            tree::Comparison::Unordered => Comparison::Unordered,
            tree::Comparison::QuietLess | tree::Comparison::QuietLessEqual => {
                let opposite =
                    if comparison == tree::Comparison::QuietLess { Comparison::Unge } else { Comparison::Ungt };
                let fails = self.compare(opposite, left, right);
                return self.unary(UnaryOp::Not, fails);
            }
        };
        self.compare(direct, left, right)
    }
}
