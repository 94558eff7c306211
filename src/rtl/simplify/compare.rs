//! Identities of comparisons. A true comparison has the value 1.

use crate::rtl::{Code, Pool, Rtx};
use crate::support::arith::Comparison;
use crate::support::mode::Mode;

impl Pool {
    /// `mode` is that of the result, and `operand_mode` may be `VOID` only if nobody knows it.
    pub fn fold_comparison(&mut self, code: Code, mode: Mode, operand_mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        let folded = code.comparison().filter(|_| !operand_mode.is_vector()).and_then(|comparison| {
            if self.precedence(a) <= 1 && self.precedence(b) > 1 {
                return Some(self.fold_comparison(comparison.swapped().into(), mode, operand_mode, b, a));
            }
            if !operand_mode.is_int() {
                return None;
            }
            match (self.constant_bits(a, operand_mode), self.constant_bits(b, operand_mode)) {
                (Some(a), Some(b)) => Some(self.int(comparison.fold(operand_mode, a, b).into())),
                (None, Some(0)) if comparison.is_equality() => self.fold_zero_test(comparison, mode, a),
                _ => None,
            }
        });
        folded.unwrap_or_else(|| self.make(code, mode, &[a, b]))
    }

    /// `x == 0` or `x != 0`.
    fn fold_zero_test(&mut self, test: Comparison, mode: Mode, x: Rtx) -> Option<Rtx> {
        let x_mode = self.mode(x);
        let (comparison, a, b) = match (self.code(x), self.operands(x)) {
            (code, &[a, b]) if let Some(inner) = code.comparison() => {
                (if test == Comparison::Ne { inner } else { inner.inverted(self.mode(a)) }, a, b)
            }
            (Code::Xor | Code::Minus, &[a, b]) => (test, a, b),
            (Code::Neg, &[a]) => (test, a, self.int(0)),
            (Code::Lshiftrt | Code::Ashiftrt, &[a, count])
                if self.as_int(count) == Some(i64::from(x_mode.bits()) - 1) =>
            {
                (if test == Comparison::Ne { Comparison::Lt } else { Comparison::Ge }, a, self.int(0))
            }
            _ => return None,
        };
        Some(self.fold(comparison.into(), mode, &[a, b]))
    }

    /// The comparison that holds exactly when `condition` does not.
    pub fn inverted_condition(&mut self, condition: Rtx) -> Option<Rtx> {
        let comparison = self.code(condition).comparison()?;
        let operands = [self.operand(condition, 0), self.operand(condition, 1)];
        Some(self.make(comparison.inverted(self.mode(operands[0])).into(), self.mode(condition), &operands))
    }
}
