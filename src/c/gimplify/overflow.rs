//! `__builtin_add_overflow` and its kin, whose two operands and result may all differ in size and sign.

use super::{CType, Lowering, Operand};
use crate::c::tree::{self, ExprId};
use crate::gimple::{Effects, Op, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};

/// An operand, extended to the width in which the work is done.
#[derive(Clone, Copy)]
struct Extended {
    value: Value,
    signed: bool,
}

impl Lowering<'_, '_> {
    /// Stores the wrapped result through the third argument, and gives a `BOOL`.
    pub(super) fn checked_arithmetic(&mut self, op: tree::BinaryOp, arguments: &[ExprId]) -> Value {
        let op = match op {
            tree::BinaryOp::Add => BinaryOp::Add,
            tree::BinaryOp::Subtract => BinaryOp::Sub,
            _ => BinaryOp::Mul,
        };
        let result = self.types.pointee(self.tree[arguments[2]].ty).expect("the result is stored through a pointer");
        let (narrow, signed) = (self.scalar_type(result), self.types.is_signed(result));
        let types = [0, 1].map(|index| self.tree[arguments[index]].ty);
        let wide = types
            .map(|ty| self.scalar_type(ty))
            .into_iter()
            .chain([narrow, Type::I32])
            .max_by_key(|ty| ty.bits())
            .unwrap_or(narrow);
        let operands = [0, 1].map(|index| {
            let (value, signed) = (self.scalar(arguments[index]), self.types.is_signed(types[index]));
            Extended { value: self.resize(value, signed, wide), signed }
        });
        let pointer = self.scalar(arguments[2]);
        let [wrapped, mut overflowed] = match op {
            _ if (0..2).all(|index| self.keeps_value(operands[index], types[index], signed)) => {
                self.checked(op, signed, operands.map(|operand| operand.value))
            }
            BinaryOp::Mul => self.mixed_product(operands, signed),
            _ => self.mixed_sum(op, operands, signed),
        };
        let stored = self.resize(wrapped, signed, narrow);
        if narrow != wide {
            let restored = self.resize(stored, signed, wide);
            let lost_bits = self.compare(Comparison::Ne, restored, wrapped);
            overflowed = self.binary(BinaryOp::Or, overflowed, lost_bits);
        }
        self.store(self.pointee(pointer, result), Operand::Scalar(stored));
        overflowed
    }

    /// Whether an operand that came from `ty` means the same number when it is read with the given sign.
    fn keeps_value(&self, operand: Extended, ty: CType, signed: bool) -> bool {
        let was_zero_extended = !operand.signed && self.scalar_type(ty) != self.func.ty(operand.value);
        operand.signed == signed
            || was_zero_extended
            || self.func.signed_constant(operand.value).is_some_and(|value| value >= 0)
    }

    /// A signed operation under `-ftrapv`.
    pub(super) fn trapping(&mut self, op: BinaryOp, operands: [Value; 2]) -> Value {
        let [value, overflowed] = self.checked(op, true, operands);
        let (trap, fine) = (self.func.add_block(), self.func.add_block());
        self.branch(overflowed, trap, fine);
        self.enter(trap);
        self.call_runtime("abort", Effects::Any, &[], CType::VOID);
        self.terminate(Op::Unreachable, &[], &[]);
        self.enter(fine);
        value
    }

    fn checked(&mut self, op: BinaryOp, signed: bool, operands: [Value; 2]) -> [Value; 2] {
        let stmt = self.emit_statement(Op::Checked { op, signed }, &operands, &[self.func.ty(operands[0]), Type::BOOL]);
        let mut results = self.func[stmt].results();
        [(); 2].map(|()| results.next().expect("a checked operation has two results"))
    }

    /// The word that would come above `operand` if it were twice as wide: 0 or -1.
    fn high_word(&mut self, operand: Extended) -> Value {
        let ty = self.func.ty(operand.value);
        if operand.signed {
            self.binary_constant(BinaryOp::AShr, operand.value, (ty.bits() - 1).into())
        } else {
            self.constant(ty, 0)
        }
    }

    /// Adds or subtracts in two words; the result fits if its high word merely extends the low one.
    fn mixed_sum(&mut self, op: BinaryOp, operands: [Extended; 2], signed: bool) -> [Value; 2] {
        let [low, carry] = self.checked(op, false, operands.map(|operand| operand.value));
        let [left, right] = operands.map(|operand| self.high_word(operand));
        let carry = self.resize(carry, false, self.func.ty(low));
        let high = self.binary(op, left, right);
        let high = self.binary(op, high, carry);
        let extension = self.high_word(Extended { value: low, signed });
        [low, self.compare(Comparison::Ne, high, extension)]
    }

    /// Multiplies the magnitudes; the result fits if that does, and is within the bound for its sign.
    fn mixed_product(&mut self, operands: [Extended; 2], signed: bool) -> [Value; 2] {
        let signs = operands.map(|operand| self.high_word(operand));
        let magnitudes = [0, 1].map(|index| self.negate_if(operands[index].value, signs[index]));
        let [magnitude, too_large] = self.checked(BinaryOp::Mul, false, magnitudes);
        let sign = self.binary(BinaryOp::Xor, signs[0], signs[1]);
        let bound = if signed {
            let ty = self.func.ty(sign);
            let largest = self.func.new_constant(ty, ty.mode.mask() >> 1);
            self.binary(BinaryOp::Sub, largest, sign)
        } else {
            self.unary(UnaryOp::Not, sign)
        };
        let is_beyond = self.compare(Comparison::Gtu, magnitude, bound);
        [self.negate_if(magnitude, sign), self.binary(BinaryOp::Or, too_large, is_beyond)]
    }

    /// `sign` is 0 or -1.
    fn negate_if(&mut self, value: Value, sign: Value) -> Value {
        let flipped = self.binary(BinaryOp::Xor, value, sign);
        self.binary(BinaryOp::Sub, flipped, sign)
    }
}
