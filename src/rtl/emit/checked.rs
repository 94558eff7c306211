//! Arithmetic that reports overflow, or saturates.

use super::{Condition, Emitter};
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::Comparison;
use crate::support::mode::Mode;

impl Emitter<'_> {
    /// The wrapped result of `Add`, `Sub` or `Mul`, and the condition that it overflowed.
    pub fn checked(&mut self, op: BinaryOp, signed: bool, mode: Mode, a: Rtx, b: Rtx) -> (Rtx, Condition) {
        let test = |comparison, mode, left, right| Condition { comparison, mode, left, right };
        if let Some(wide) = self.promotions(mode).next().filter(|_| signed || op == Mul) {
            let (a, b) = (self.convert(wide, mode, a, signed), self.convert(wide, mode, b, signed));
            let exact = self.binary(op, wide, a, b);
            let wrapped = self.lowpart(mode, wide, exact);
            let extended = self.convert(wide, mode, wrapped, signed);
            return (self.lowpart(mode, wide, extended), test(Comparison::Ne, wide, exact, extended));
        }
        if op == Mul {
            let [low, high] = self.full_product(signed, mode, a, b);
            let fitting = if signed { self.sign_mask(mode, low) } else { self.constant(mode, 0) };
            return (low, test(Comparison::Ne, mode, high, fitting));
        }
        let result = self.binary(op, mode, a, b);
        if !signed {
            return (
                result,
                if op == Add { test(Comparison::Ltu, mode, result, a) } else { test(Comparison::Ltu, mode, a, b) },
            );
        }
        // Without overflow, the result moves from `a` in the direction that the sign of `b` says.
        let moved_as_for_negative = test(if op == Add { Comparison::Lt } else { Comparison::Gt }, mode, result, a);
        let is_negative = self.versus_zero(Comparison::Lt, mode, b);
        let overflow = match self.constant_bits(mode, b) {
            Some(bits) if mode.signed(bits) < 0 => moved_as_for_negative.inverted(),
            Some(_) => moved_as_for_negative,
            None => test(Comparison::Ne, self.word_mode(), self.flag(moved_as_for_negative), self.flag(is_negative)),
        };
        (result, overflow)
    }

    pub(super) fn saturating(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        let signed = matches!(op, AddSat | SubSat);
        let (wrapped, overflow) =
            self.checked(if matches!(op, AddSat | UAddSat) { Add } else { Sub }, signed, mode, a, b);
        let limit = if signed {
            let signs = self.sign_mask(mode, a);
            self.binary_constant(Xor, mode, signs, (mode.mask() >> 1) as i128)
        } else {
            self.constant(mode, if op == UAddSat { mode.mask() } else { 0 })
        };
        self.select(overflow, mode, limit, wrapped)
    }
}
