//! Parts of values. A `subreg` that is wider than its operand has undefined bits above it.

use crate::rtl::{Code, MemAttrs, Pool, Rtx};
use crate::support::mode::Mode;

/// No target has arithmetic narrower than this, so a narrower `subreg` is not pushed into an operation.
const NARROWEST_ARITHMETIC: u32 = 32;

impl Pool {
    /// The byte offset of the part of `inner` that has mode `outer` and starts at bit `position`.
    pub fn subreg_byte(&self, outer: Mode, inner: Mode, position: u32) -> u32 {
        if self.big_endian { inner.bytes().saturating_sub(outer.bytes() + position / 8) } else { position / 8 }
    }

    /// The inverse of `subreg_byte`.
    pub fn subreg_position(&self, outer: Mode, inner: Mode, byte: u32) -> u32 {
        8 * self.subreg_byte(outer, inner, 8 * byte)
    }

    /// The operand of a `subreg` that shares its least significant bits.
    pub fn as_lowpart(&self, x: Rtx) -> Option<Rtx> {
        let (inner, byte) = self.as_subreg(x)?;
        (byte == self.subreg_byte(self.mode(x), self.mode(inner), 0)).then_some(inner)
    }

    /// The low bits of `x`, which has mode `inner`, as a value of `mode`.
    pub fn lowpart(&mut self, mode: Mode, x: Rtx, inner: Mode) -> Option<Rtx> {
        self.simplify_subreg(mode, x, inner, self.subreg_byte(mode, inner, 0))
    }

    /// `(subreg:mode x byte)`, folded. It is `None` only for a part of a constant that RTL cannot write.
    pub fn simplify_subreg(&mut self, mode: Mode, x: Rtx, inner: Mode, byte: u32) -> Option<Rtx> {
        if mode == inner && byte == 0 {
            return Some(x);
        }
        let position = self.subreg_position(mode, inner, byte);
        if self.code(x).is_constant() {
            let bits = self.constant_bits(x, inner)?;
            let bits = if inner.is_int() && inner != Mode::BI { inner.signed(bits) as u128 } else { bits };
            return self.constant(mode, bits.checked_shr(position)? & mode.mask());
        }
        let narrows = mode.bits() <= inner.bits();
        let folded = match self.code(x) {
            Code::Subreg => self.nested_subreg(mode, x, position),
            Code::Mem if narrows && !self.has_side_effects(x) && !inner.is_scalable() => {
                Some(self.offset_mem(x, mode, byte.into()))
            }
            _ if narrows && position == 0 && mode.is_int() && inner.is_int() => self.truncation(mode, x),
            _ => None,
        };
        Some(folded.unwrap_or_else(|| self.subreg(mode, x, byte)))
    }

    fn nested_subreg(&mut self, mode: Mode, x: Rtx, position: u32) -> Option<Rtx> {
        let (innermost, byte) = self.as_subreg(x)?;
        let whole = self.mode(innermost);
        // The fields of a tuple may have registers to themselves that they do not fill.
        if whole.fields() > 1 && mode.bits() != whole.field().bits() {
            return None;
        }
        let position = position + self.subreg_position(self.mode(x), whole, byte);
        let is_aligned_part = position + mode.bits() <= whole.bits() && position.is_multiple_of(mode.bits());
        (position == 0 || is_aligned_part)
            .then(|| self.simplify_subreg(mode, innermost, whole, self.subreg_byte(mode, whole, position)))?
    }

    /// The low part of an integer operation, as an operation in the narrower `mode`.
    fn truncation(&mut self, mode: Mode, x: Rtx) -> Option<Rtx> {
        use Code::*;
        let (code, inner) = (self.code(x), self.mode(x));
        let low_bits = |pool: &Self, constant| pool.constant_bits(constant, mode);
        match (code, self.operands(x)) {
            (SignExtend | ZeroExtend, &[source]) => {
                let from = self.mode(source);
                if from.bits() < mode.bits() {
                    Some(self.make(code, mode, &[source]))
                } else {
                    self.lowpart(mode, source, from)
                }
            }
            (And, &[a, b]) if low_bits(self, b) == Some(mode.mask()) => self.lowpart(mode, a, inner),
            (Plus | Ior | Xor, &[a, b]) if low_bits(self, b) == Some(0) => self.lowpart(mode, a, inner),
            _ if mode.bits() < NARROWEST_ARITHMETIC => None,
            (_, &[a, b]) if code.comparison().is_some() => Some(self.make(code, mode, &[a, b])),
            (Neg | Not, &[a]) => self.lowpart(mode, a, inner).map(|a| self.fold(code, mode, &[a])),
            (Plus | Minus | Mult | And | Ior | Xor, &[a, b]) => {
                let operands = [self.lowpart(mode, a, inner)?, self.lowpart(mode, b, inner)?];
                Some(self.fold(code, mode, &operands))
            }
            (Ashift, &[a, count]) if (0..mode.bits().into()).contains(&self.as_int(count)?) => {
                self.lowpart(mode, a, inner).map(|a| self.fold(code, mode, &[a, count]))
            }
            _ => None,
        }
    }

    /// The memory `bytes` further on than `mem`, in `mode`. Its address may not be legitimate.
    pub fn offset_mem(&mut self, mem: Rtx, mode: Mode, bytes: i64) -> Rtx {
        let (address, attrs) = self.as_mem(mem).expect("a mem");
        let address = self.plus_constant(self.mode(address), address, bytes);
        self.mem(mode, address, MemAttrs { align: attrs.align.at_offset(bytes), ..attrs })
    }
}
