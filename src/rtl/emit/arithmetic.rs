//! Binary operations: the order in which ways of doing them are tried.

use super::{Condition, Emitter};
use crate::rtl::Rtx;
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::mode::Mode;

impl Emitter<'_> {
    /// Both operands have `mode`, a shift count too.
    pub fn binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        if !mode.is_int() {
            return self.float_binary(op, mode, a, b);
        }
        let (left, right) = (self.constant_bits(mode, a), self.constant_bits(mode, b));
        match (left, right) {
            (Some(left), Some(right)) if let Some(result) = op.fold(mode, left, right) => {
                return self.constant(mode, result);
            }
            (Some(_), None) if op.is_commutative() => return self.binary(op, mode, b, a),
            (Some(0), None) if op.is_shift() => return a,
            (_, Some(bits)) if let Some(result) = self.by_constant(op, mode, a, b, bits) => return result,
            _ => {}
        }
        self.plain_binary(op, mode, a, b)
    }

    pub fn binary_constant(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: i128) -> Rtx {
        let b = self.constant(mode, b as u128);
        self.binary(op, mode, a, b)
    }

    /// Identities, and cheaper forms for a constant second operand.
    fn by_constant(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx, bits: u128) -> Option<Rtx> {
        use BinaryOp::*;
        let all_ones = bits == mode.mask();
        match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr | Rotl | Rotr if bits == 0 => Some(a),
            And | Mul | MulHigh | UMulHigh if bits == 0 => Some(b),
            And if all_ones => Some(a),
            Or if all_ones => Some(b),
            Sub => Some(self.binary_constant(Add, mode, a, bits.wrapping_neg() as i128)),
            _ if op.is_shift() && bits >= mode.bits().into() => {
                Some(self.binary_constant(op, mode, a, (bits % u128::from(mode.bits())) as i128))
            }
            Mul => self.multiply_by_constant(mode, a, bits),
            Div | UDiv | Rem | URem => self.divide_by_constant(op, mode, a, bits),
            _ => None,
        }
    }

    /// An integer operation, whatever its operands are.
    pub(super) fn plain_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        // Packing words would gain a logical operation nothing.
        let is_logical = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let stays_in_words = is_logical && (self.is_group(a) || self.is_group(b));
        ((!stays_in_words).then(|| self.try_operation(op, mode, &[(mode, a), (mode, b)])).flatten())
            .or_else(|| self.promoted_binary(op, mode, a, b))
            .or_else(|| self.multiword_binary(op, mode, a, b))
            .unwrap_or_else(|| self.composed_binary(op, mode, a, b))
    }

    fn promoted_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Option<Rtx> {
        use BinaryOp::*;
        let signed = match op {
            Add | Sub | Mul | And | Or | Xor | Shl => None,
            Div | Rem | AShr | Min | Max => Some(true),
            UDiv | URem | LShr => Some(false),
            UMin | UMax => Some(self.prefers_sign_extension(mode)),
            Rotl | Rotr | MulHigh | UMulHigh | AddSat | UAddSat | SubSat | USubSat | CopySign => return None,
        };
        let wide = self.promotions(mode).find(|&wide| self.has_operation(op, wide))?;
        self.attempt(|this| {
            let mut widen = |x| match signed {
                Some(signed) => (wide, this.convert(wide, mode, x, signed)),
                None => (wide, this.lowpart(wide, mode, x)),
            };
            let inputs = [widen(a), if op.is_shift() { (mode, b) } else { widen(b) }];
            let result = this.try_operation(op, wide, &inputs)?;
            Some(this.lowpart(mode, wide, result))
        })
    }

    /// An operation in terms of other ones, or of libgcc.
    fn composed_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        use BinaryOp::*;
        let mut choose = |comparison| self.select(Condition { comparison, mode, left: a, right: b }, mode, a, b);
        match op {
            Min => choose(Comparison::Lt),
            Max => choose(Comparison::Gt),
            UMin => choose(Comparison::Ltu),
            UMax => choose(Comparison::Gtu),
            Rotl | Rotr => self.rotate(op, mode, a, b),
            MulHigh | UMulHigh => self.multiply_high(op == MulHigh, mode, a, b),
            AddSat | UAddSat | SubSat | USubSat => self.saturating(op, mode, a, b),
            Rem | URem if self.has_operation(if op == Rem { Div } else { UDiv }, mode) => {
                let quotient = self.binary(if op == Rem { Div } else { UDiv }, mode, a, b);
                let product = self.binary(Mul, mode, quotient, b);
                self.binary(Sub, mode, a, product)
            }
            Mul | Div | UDiv | Rem | URem => self.library_binary(op, mode, a, b),
            Add | Sub | And | Or | Xor | Shl | LShr | AShr | CopySign => {
                self.machine().lacks(format_args!("for {op} in {mode}"))
            }
        }
    }

    fn library_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        let (name, signed) = match op {
            BinaryOp::Mul => ("mul", true),
            BinaryOp::Div => ("div", true),
            BinaryOp::Rem => ("mod", true),
            BinaryOp::UDiv => ("udiv", false),
            BinaryOp::URem => ("umod", false),
            _ => unreachable!("libgcc has no {op}"),
        };
        let wide = self.promotions(mode).next().unwrap_or(mode);
        let inputs = [a, b].map(|x| (wide, self.convert(wide, mode, x, signed)));
        let result = self.libgcc_call(name, &[wide], "3", wide, &inputs);
        self.lowpart(mode, wide, result)
    }

    fn rotate(&mut self, op: BinaryOp, mode: Mode, a: Rtx, count: Rtx) -> Rtx {
        use BinaryOp::*;
        let (opposite, forward, backward) = if op == Rotl { (Rotr, Shl, LShr) } else { (Rotl, LShr, Shl) };
        let count_mode = if self.is_multiword(mode) { self.word_mode() } else { mode };
        let narrow_count = self.lowpart(count_mode, mode, count);
        let negated = self.unary(UnaryOp::Neg, count_mode, narrow_count);
        let rest = self.binary_constant(And, count_mode, negated, (mode.bits() - 1).into());
        self.try_operation(opposite, mode, &[(mode, a), (count_mode, rest)]).unwrap_or_else(|| {
            let rest = self.lowpart(mode, count_mode, rest);
            let (near, far) = (self.binary(forward, mode, a, count), self.binary(backward, mode, a, rest));
            self.binary(Or, mode, near, far)
        })
    }
}
