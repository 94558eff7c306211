//! Identities of arithmetic, logic and shifts.

use crate::rtl::{Code, Pool, Rtx};
use crate::support::mode::Mode;

impl Pool {
    pub(super) fn fold_binary(&mut self, code: Code, mode: Mode, a: Rtx, b: Rtx) -> Option<Rtx> {
        let op = code.binary_op()?;
        if code.is_commutative() && self.precedence(a) < self.precedence(b) {
            return Some(self.fold(code, mode, &[b, a]));
        }
        // Float arithmetic is left alone: whether it may be folded depends on options that GIMPLE has already applied.
        if !mode.is_int() || mode.bits() > 64 {
            return None;
        }
        let Some(constant) = self.as_int(b) else {
            return self.fold_variables(code, mode, a, b);
        };
        match self.constant_bits(a, mode) {
            Some(bits) => {
                op.fold(mode, bits, constant as u128 & mode.mask()).and_then(|bits| self.constant(mode, bits))
            }
            None => self.fold_with_constant(code, mode, a, constant),
        }
    }

    /// Of two commutative operands, the one that ranks higher comes first.
    pub(super) fn precedence(&self, x: Rtx) -> u8 {
        match self.code(x) {
            Code::ConstInt | Code::ConstDouble | Code::ConstVector => 0,
            code if code.is_constant() => 1,
            Code::Reg | Code::Subreg | Code::Mem => 2,
            _ => 3,
        }
    }

    fn fold_variables(&mut self, code: Code, mode: Mode, a: Rtx, b: Rtx) -> Option<Rtx> {
        let same = a == b && !self.has_side_effects(a);
        let ((left, left_offset), (right, right_offset)) = (self.variable_part(a), self.variable_part(b));
        match code {
            Code::Minus | Code::Xor if same => Some(self.int(0)),
            Code::And | Code::Ior if same => Some(a),
            Code::Minus if self.as_int(a) == Some(0) => Some(self.fold(Code::Neg, mode, &[b])),
            Code::Plus | Code::Minus if left != a || right != b => {
                let rest = self.fold(code, mode, &[left, right]);
                let right_offset = if code == Code::Plus { right_offset } else { right_offset.wrapping_neg() };
                Some(self.plus_constant(mode, rest, left_offset.wrapping_add(right_offset)))
            }
            Code::Plus | Code::Minus if let Some([negated]) = self.unpack(b, Code::Neg) => {
                Some(self.fold(if code == Code::Plus { Code::Minus } else { Code::Plus }, mode, &[a, negated]))
            }
            Code::Plus if let Some([negated]) = self.unpack(a, Code::Neg) => {
                Some(self.fold(Code::Minus, mode, &[b, negated]))
            }
            Code::Xor if let Some([inverted]) = self.unpack(a, Code::Not) => {
                let rest = self.fold(code, mode, &[inverted, b]);
                Some(self.fold(Code::Not, mode, &[rest]))
            }
            _ => None,
        }
    }

    /// As `split_offset`, but a symbol keeps its offset.
    fn variable_part(&self, x: Rtx) -> (Rtx, i64) {
        if self.code(x) == Code::Plus { self.split_offset(x) } else { (x, 0) }
    }

    fn fold_with_constant(&mut self, code: Code, mode: Mode, x: Rtx, constant: i64) -> Option<Rtx> {
        use Code::*;
        let bits = constant as u128 & mode.mask();
        let inner = self.unpack(x, code).and_then(|[inner, other]| Some((inner, self.as_int(other)?)));
        let with = |pool: &mut Self, code, x, constant: i64| {
            let constant = pool.int(constant);
            Some(pool.fold(code, mode, &[x, constant]))
        };
        match (code, constant) {
            (Plus, _) => Some(self.plus_constant(mode, x, constant)),
            (Minus, _) => Some(self.plus_constant(mode, x, constant.wrapping_neg())),
            (Ior | Xor | Ashift | Lshiftrt | Ashiftrt | Rotate | Rotatert, 0) | (Mult | Div | Udiv, 1) | (And, -1) => {
                Some(x)
            }
            (And | Mult, 0) | (Ior, -1) if !self.has_side_effects(x) => Some(self.int(constant)),
            (Xor, -1) => Some(self.fold(Not, mode, &[x])),
            (Mult, -1) => Some(self.fold(Neg, mode, &[x])),
            (Mult, _) if bits.is_power_of_two() => with(self, Ashift, x, bits.ilog2().into()),
            (Xor, 1) if mode != Mode::BI && self.code(x).comparison().is_some() => self.inverted_condition(x),
            (And, _) if constant & 1 == 1 && self.code(x).comparison().is_some() => Some(x),
            (And, _) if let Some((x, first)) = inner => with(self, code, x, first & constant),
            (Ior, _) if let Some((x, first)) = inner => with(self, code, x, first | constant),
            (Xor, _) if let Some((x, first)) = inner => with(self, code, x, first ^ constant),
            (Ashift | Lshiftrt | Ashiftrt, 0..64) if let Some((x, first @ 0..64)) = inner => {
                (first + constant < mode.bits().into()).then(|| with(self, code, x, first + constant))?
            }
            _ => None,
        }
    }
}
