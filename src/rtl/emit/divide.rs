//! Division by constants, through shifts or a multiplication by a scaled reciprocal.
//!
//! If `m` is `2^k / d` rounded up, and `e = m * d - 2^k`, then `n * m >> k` is `n / d` whenever `n * e < 2^k`
//! (Granlund and Montgomery, "Division by invariant integers using multiplication", 1994).

use super::{Condition, Emitter};
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::{Comparison, UnaryOp, reciprocal};
use crate::support::mode::Mode;

impl Emitter<'_> {
    pub(super) fn divide_by_constant(&mut self, op: BinaryOp, mode: Mode, x: Rtx, bits: u128) -> Option<Rtx> {
        let signed = matches!(op, Div | Rem);
        let magnitude = if signed { mode.signed(bits).unsigned_abs() } else { bits };
        let word = self.word_mode();
        let is_shift = magnitude.is_power_of_two();
        let by_multiplying = magnitude != 0 && mode.bits() <= 64 && self.has_operation(Mul, word) && !self.for_size;
        let shifts_are_longer = signed && magnitude > 2 && self.for_size && self.has_operation(op, mode);
        if if is_shift { shifts_are_longer } else { !by_multiplying } {
            return None;
        }
        let x = self.force_value(mode, x);
        if op == URem && is_shift {
            return Some(self.binary_constant(And, mode, x, (bits - 1) as i128));
        }
        let quotient = match (signed, is_shift) {
            (_, true) if magnitude == 1 => x,
            (false, true) => self.binary_constant(LShr, mode, x, bits.ilog2().into()),
            (true, true) => {
                let bias = self.rounding_bias(mode, x, magnitude.ilog2());
                let biased = self.binary(Add, mode, x, bias);
                if op == Rem {
                    let low_bits = self.binary_constant(And, mode, biased, (magnitude - 1) as i128);
                    return Some(self.binary(Sub, mode, low_bits, bias));
                }
                self.binary_constant(AShr, mode, biased, magnitude.ilog2().into())
            }
            (false, false) => self.unsigned_quotient(mode, x, bits),
            (true, false) => self.signed_quotient(mode, x, magnitude),
        };
        Some(match op {
            Div if mode.signed(bits) < 0 => self.unary(UnaryOp::Neg, mode, quotient),
            Div | UDiv => quotient,
            _ => {
                let product = self.binary_constant(Mul, mode, quotient, magnitude as i128);
                self.binary(Sub, mode, x, product)
            }
        })
    }

    /// `2^shift - 1` for a negative `x`, else zero: what makes a shift round toward zero.
    fn rounding_bias(&mut self, mode: Mode, x: Rtx, shift: u32) -> Rtx {
        let signs = if shift == 1 { x } else { self.sign_mask(mode, x) };
        self.binary_constant(LShr, mode, signs, (mode.bits() - shift).into())
    }

    fn unsigned_quotient(&mut self, mode: Mode, mut x: Rtx, divisor: u128) -> Rtx {
        let (width, word) = (mode.bits(), self.word_mode());
        if divisor >> (width - 1) != 0 {
            let right = self.constant(mode, divisor);
            let flag = self.flag(Condition { comparison: Comparison::Geu, mode, left: x, right });
            return self.convert(mode, word, flag, false);
        }
        let (mut multiplier, mut shift) = reciprocal(divisor, width, width);
        let zeros = divisor.trailing_zeros();
        if multiplier > mode.mask() && zeros > 0 {
            x = self.binary_constant(LShr, mode, x, zeros.into());
            (multiplier, shift) = reciprocal(divisor >> zeros, width - zeros, width);
        }
        if multiplier <= mode.mask() {
            return self.scaled_product(false, mode, x, multiplier, shift);
        }
        // The multiplier has one bit too many. Add its top bit's share without overflowing.
        let partial = self.scaled_product(false, mode, x, multiplier & mode.mask(), width);
        let rest = self.binary(Sub, mode, x, partial);
        let half = self.binary_constant(LShr, mode, rest, 1);
        let sum = self.binary(Add, mode, half, partial);
        self.binary_constant(LShr, mode, sum, (shift - width - 1).into())
    }

    /// The product rounds down, so a negative dividend needs one more.
    fn signed_quotient(&mut self, mode: Mode, x: Rtx, divisor: u128) -> Rtx {
        let (multiplier, shift) = reciprocal(divisor, mode.bits() - 1, mode.bits());
        let floor = self.scaled_product(true, mode, x, multiplier, shift);
        let signs = self.sign_mask(mode, x);
        self.binary(Sub, mode, floor, signs)
    }

    /// `x * multiplier >> shift`, for an unsigned multiplier that fits the mode and a shift of at least its width.
    fn scaled_product(&mut self, signed: bool, mode: Mode, x: Rtx, multiplier: u128, shift: u32) -> Rtx {
        let shift_right = if signed { AShr } else { LShr };
        if let Some(wide) = self.promotions(mode).next() {
            let x = self.convert(wide, mode, x, signed);
            let product = self.binary_constant(Mul, wide, x, multiplier as i128);
            let quotient = self.binary_constant(shift_right, wide, product, shift.into());
            return self.lowpart(mode, wide, quotient);
        }
        let mut high = self.binary_constant(if signed { MulHigh } else { UMulHigh }, mode, x, multiplier as i128);
        if signed && mode.signed(multiplier) < 0 {
            high = self.binary(Add, mode, high, x);
        }
        self.binary_constant(shift_right, mode, high, (shift - mode.bits()).into())
    }
}
