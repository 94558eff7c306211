//! Constructors that fold constants, apply identities and put an expression into canonical form.
//!
//! The canonical form is GCC's: a constant is the second operand, `minus` of a constant is `plus`, a constant term is
//! outermost in a sum, multiplying by a power of two is a shift, and `not` is inside `and` and `ior`. Operands are taken
//! to be canonical already. The algebra of whole programs is GIMPLE's job; the rules here tidy what substitution makes.
//!
//! Invariant: no rule drops an operand that has a side effect.

mod binary;
mod compare;
mod field;
mod subreg;

use super::{Code, Pool, Reg, Rtx};
use crate::support::mode::Mode;
use smallvec::SmallVec;

impl Pool {
    /// Builds any expression that `make` can. A conversion of a `const_int` needs `fold_conversion`, which knows its mode.
    pub fn fold(&mut self, code: Code, mode: Mode, operands: &[Rtx]) -> Rtx {
        let folded = match *operands {
            _ if code.arity().is_none() => None,
            [x] if code.conversion().is_some() => return self.fold_conversion(code, mode, self.mode(x), x),
            [x] => self.fold_unary(code, mode, x),
            [a, b] if code.comparison().is_some() => {
                let operand_mode = if self.mode(a) == Mode::VOID { self.mode(b) } else { self.mode(a) };
                return self.fold_comparison(code, mode, operand_mode, a, b);
            }
            [a, b] => self.fold_binary(code, mode, a, b),
            [condition, a, b] if code == Code::IfThenElse => self.fold_choice(condition, a, b),
            _ => None,
        };
        folded.unwrap_or_else(|| self.make(code, mode, operands))
    }

    pub fn fold_conversion(&mut self, code: Code, to: Mode, from: Mode, x: Rtx) -> Rtx {
        if let Some(bits) = self.constant_bits(x, from)
            && let Some(result) = code.conversion().and_then(|conversion| conversion.fold(from, to, bits))
            && let Some(constant) = self.constant(to, result)
        {
            return constant;
        }
        match (code, self.code(x)) {
            (Code::Truncate | Code::SignExtend | Code::ZeroExtend, _) if to == from => x,
            (Code::SignExtend, inner @ (Code::SignExtend | Code::ZeroExtend))
            | (Code::ZeroExtend, inner @ Code::ZeroExtend)
            | (Code::FloatExtend, inner @ Code::FloatExtend) => self.make(inner, to, &[self.operand(x, 0)]),
            (Code::SignExtend | Code::ZeroExtend, inner)
                if inner.comparison().is_some() && from != Mode::BI && to.is_int() =>
            {
                self.make(inner, to, &[self.operand(x, 0), self.operand(x, 1)])
            }
            _ => self.make(code, to, &[x]),
        }
    }

    fn fold_unary(&mut self, code: Code, mode: Mode, x: Rtx) -> Option<Rtx> {
        if let Some(bits) = self.constant_bits(x, mode)
            && let Some(result) = code.unary_op()?.fold(mode, bits)
        {
            return self.constant(mode, result);
        }
        match (code, self.code(x), self.operands(x)) {
            (Code::Neg, Code::Neg, &[inner])
            | (Code::Not, Code::Not, &[inner])
            | (Code::Bswap, Code::Bswap, &[inner]) => Some(inner),
            (Code::Neg, Code::Minus, &[a, b]) if mode.is_int() => Some(self.fold(Code::Minus, mode, &[b, a])),
            (Code::Not, inner @ (Code::And | Code::Ior), &[a, b])
                if self.code(a) == Code::Not || self.code(b) == Code::Not =>
            {
                let operands = [a, b].map(|operand| self.fold(Code::Not, mode, &[operand]));
                Some(self.fold(if inner == Code::And { Code::Ior } else { Code::And }, mode, &operands))
            }
            _ => None,
        }
    }

    fn fold_choice(&mut self, condition: Rtx, a: Rtx, b: Rtx) -> Option<Rtx> {
        let (taken, dropped) = if self.as_int(condition)? != 0 { (a, b) } else { (b, a) };
        (!self.has_side_effects(dropped)).then_some(taken)
    }

    /// The bits of a constant that is used in a scalar `mode`.
    pub fn constant_bits(&self, x: Rtx, mode: Mode) -> Option<u128> {
        if mode.is_int() { self.as_int(x).map(|value| value as u128 & mode.mask()) } else { self.as_float(x) }
    }

    /// The constant with these bits, if RTL has one.
    pub fn constant(&mut self, mode: Mode, bits: u128) -> Option<Rtx> {
        if mode.is_float() {
            Some(self.float(mode, bits))
        } else {
            (mode.is_int() && i64::try_from(mode.signed(bits)).is_ok()).then(|| self.int_in(mode, bits))
        }
    }

    /// `x + offset`. A symbol and its offset are wrapped in `const`.
    pub fn plus_constant(&mut self, mode: Mode, x: Rtx, offset: i64) -> Rtx {
        let (base, start) = self.split_offset(x);
        let wrap = |value: i64| if mode.is_int() { mode.signed(value as u128) as i64 } else { value };
        let offset = wrap(start.wrapping_add(offset));
        if let Some(value) = self.as_int(base) {
            return self.int(wrap(value.wrapping_add(offset)));
        }
        if offset == 0 {
            return base;
        }
        let offset = self.int(offset);
        let sum = self.make(Code::Plus, mode, &[base, offset]);
        if matches!(self.code(base), Code::SymbolRef | Code::LabelRef) {
            self.make(Code::Const, mode, &[sum])
        } else {
            sum
        }
    }

    /// `x` as something plus a constant, which may be zero.
    pub fn split_offset(&self, x: Rtx) -> (Rtx, i64) {
        let [sum] = self.unpack(x, Code::Const).unwrap_or([x]);
        self.unpack(sum, Code::Plus).and_then(|[base, offset]| Some((base, self.as_int(offset)?))).unwrap_or((x, 0))
    }

    /// Replaces each register for which `value` gives an expression, and folds what that changes. Destinations keep
    /// their registers. Gives `None` if the result cannot be written in RTL.
    pub fn substitute(&mut self, x: Rtx, value: &impl Fn(Reg) -> Option<Rtx>) -> Option<Rtx> {
        if !self.mentions_reg(x) {
            return Some(x);
        }
        if let Some(reg) = self.as_reg(x) {
            return Some(value(reg).unwrap_or(x));
        }
        let (code, mode) = (self.code(x), self.mode(x));
        let old = SmallVec::<[Rtx; 4]>::from_slice(self.operands(x));
        let writes_first = matches!(code, Code::Set | Code::Clobber) || code.is_auto_increment();
        let mut new = SmallVec::<[Rtx; 4]>::from_slice(&old);
        for (index, operand) in new.iter_mut().enumerate() {
            if index > 0 || !writes_first || self.code(*operand) == Code::Mem {
                *operand = self.substitute(*operand, value)?;
            }
        }
        if new == old {
            return Some(x);
        }
        let inner_mode =
            old.iter().map(|&operand| self.mode(operand)).find(|&mode| mode != Mode::VOID).unwrap_or(Mode::VOID);
        let result = match code {
            Code::Subreg => return self.simplify_subreg(mode, new[0], inner_mode, self.as_subreg(x)?.1),
            Code::Mem | Code::Unspec | Code::UnspecVolatile => return Some(self.with_operands(x, &new)),
            _ if code.conversion().is_some() => self.fold_conversion(code, mode, inner_mode, new[0]),
            _ if code.comparison().is_some() => self.fold_comparison(code, mode, inner_mode, new[0], new[1]),
            _ if code.unary_op().is_some() && inner_mode != mode && self.code(new[0]).is_constant() => return None,
            _ => self.fold(code, mode, &new),
        };
        // A `const_int` has no mode, so an unfolded conversion of one has lost its meaning.
        let is_modeless = code.conversion().is_some()
            && self.code(result) == code
            && self.mode(self.operand(result, 0)) == Mode::VOID;
        (!is_modeless).then_some(result)
    }
}
