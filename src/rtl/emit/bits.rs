//! Unary operations on integers, most of which count or move bits.

use super::Emitter;
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp::*;
use crate::support::arith::Comparison;
use crate::support::arith::UnaryOp::{self, *};
use crate::support::mode::Mode;

/// Runs of `width` ones and `width` zeros, starting with ones.
fn stripes(width: u32) -> i128 {
    (u128::MAX / ((1 << width) + 1)) as i128
}

impl Emitter<'_> {
    pub fn unary(&mut self, op: UnaryOp, mode: Mode, a: Rtx) -> Rtx {
        if let Some(result) = self.constant_bits(mode, a).and_then(|bits| op.fold(mode, bits)) {
            return self.constant(mode, result);
        }
        if !mode.is_int() {
            return self.float_unary(op, mode, a);
        }
        (self.try_operation(op, mode, &[(mode, a)]))
            .or_else(|| {
                self.promotions(mode)
                    .find(|&wide| self.has_operation(op, wide))
                    .map(|wide| self.unary_in(wide, op, mode, a))
            })
            .or_else(|| self.multiword_unary(op, mode, a))
            .unwrap_or_else(|| self.composed_unary(op, mode, a))
    }

    /// Does the operation in a wider mode, and corrects for the extra bits.
    fn unary_in(&mut self, wide: Mode, op: UnaryOp, mode: Mode, a: Rtx) -> Rtx {
        let spare = (wide.bits() - mode.bits()).into();
        let a = match op {
            Abs | Clrsb => self.convert(wide, mode, a, true),
            Ffs | Popcount | Parity => self.convert(wide, mode, a, false),
            Neg | Not | Clz | Ctz | Bswap | Sqrt => self.lowpart(wide, mode, a),
        };
        let a = if op == Clz { self.binary_constant(Shl, wide, a, spare) } else { a };
        let result = self.unary(op, wide, a);
        let result = match op {
            Clrsb => self.binary_constant(Sub, wide, result, spare),
            Bswap => self.binary_constant(LShr, wide, result, spare),
            _ => result,
        };
        self.lowpart(mode, wide, result)
    }

    fn composed_unary(&mut self, op: UnaryOp, mode: Mode, a: Rtx) -> Rtx {
        let (a, zero) = (self.force_value(mode, a), self.constant(mode, 0));
        let word = self.word_mode();
        match op {
            Neg => self.binary(Sub, mode, zero, a),
            Not => self.binary_constant(Xor, mode, a, -1),
            Abs if self.has_operation(Max, mode) => {
                let negated = self.unary(Neg, mode, a);
                self.binary(Max, mode, a, negated)
            }
            Abs => {
                let (signs, flipped) = self.flip_if_negative(mode, a);
                self.binary(Sub, mode, flipped, signs)
            }
            Clrsb => {
                let (_, flipped) = self.flip_if_negative(mode, a);
                let without_sign = self.binary_constant(Shl, mode, flipped, 1);
                let nonzero = self.binary_constant(Or, mode, without_sign, 1);
                self.unary(Clz, mode, nonzero)
            }
            Ffs => {
                let index = self.unary(Ctz, mode, a);
                let position = self.binary_constant(Add, mode, index, 1);
                let is_zero = self.versus_zero(Comparison::Eq, mode, a);
                self.select(is_zero, mode, zero, position)
            }
            Ctz if self.has_operation(Clz, mode) => {
                let negated = self.unary(Neg, mode, a);
                let lowest = self.binary(And, mode, a, negated);
                let above = self.unary(Clz, mode, lowest);
                self.binary_constant(Xor, mode, above, (mode.bits() - 1).into())
            }
            Parity if self.has_operation(Popcount, word) => {
                let count = self.unary(Popcount, mode, a);
                self.binary_constant(And, mode, count, 1)
            }
            Bswap if !self.for_size || mode.bits() < 32 => self.swap_bytes(mode, a),
            Bswap => self.libgcc_call("bswap", &[mode], "2", mode, &[(mode, a)]),
            Popcount if !self.for_size && mode.bits() >= 32 && self.has_operation(Mul, mode) => {
                self.count_ones(mode, a)
            }
            _ if mode != word => self.unary_in(word, op, mode, a),
            Clz | Ctz | Popcount | Parity | Sqrt => {
                let count = self.libgcc_call(&op.to_string(), &[mode], "2", Mode::SI, &[(mode, a)]);
                self.convert(mode, Mode::SI, count, true)
            }
        }
    }

    /// The sign mask of `a`, and `a` with its bits inverted if it is negative.
    fn flip_if_negative(&mut self, mode: Mode, a: Rtx) -> (Rtx, Rtx) {
        let signs = self.sign_mask(mode, a);
        (signs, self.binary(Xor, mode, a, signs))
    }

    /// Exchanges neighbouring bytes, then pairs of them, and so on.
    fn swap_bytes(&mut self, mode: Mode, mut a: Rtx) -> Rtx {
        let half = mode.bits() / 2;
        for width in [8, 16].into_iter().filter(|&width| width < half) {
            let mask = self.striped_register(mode, width);
            let (even, lowered) = (self.binary(And, mode, a, mask), self.binary_constant(LShr, mode, a, width.into()));
            let (raised, odd) =
                (self.binary_constant(Shl, mode, even, width.into()), self.binary(And, mode, lowered, mask));
            a = self.binary(Or, mode, raised, odd);
        }
        if mode == Mode::QI { a } else { self.binary_constant(Rotl, mode, a, half.into()) }
    }

    /// Sums the bits in ever wider fields, and then all the bytes by one multiplication.
    fn count_ones(&mut self, mode: Mode, a: Rtx) -> Rtx {
        let lowered = self.binary_constant(LShr, mode, a, 1);
        let odd = self.binary_constant(And, mode, lowered, stripes(1));
        let pairs = self.binary(Sub, mode, a, odd);
        let (mask, lowered) = (self.striped_register(mode, 2), self.binary_constant(LShr, mode, pairs, 2));
        let (even, odd) = (self.binary(And, mode, pairs, mask), self.binary(And, mode, lowered, mask));
        let nibbles = self.binary(Add, mode, even, odd);
        let lowered = self.binary_constant(LShr, mode, nibbles, 4);
        let sums = self.binary(Add, mode, nibbles, lowered);
        let bytes = self.binary_constant(And, mode, sums, stripes(4));
        let total = self.binary_constant(Mul, mode, bytes, (u128::MAX / 0xff) as i128);
        self.binary_constant(LShr, mode, total, (mode.bits() - 8).into())
    }

    fn striped_register(&mut self, mode: Mode, width: u32) -> Rtx {
        let mask = self.constant(mode, stripes(width) as u128);
        self.force_value(mode, mask)
    }
}
