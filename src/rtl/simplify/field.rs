//! Bit-fields: any chain of constant shifts, masks and extensions moves one run of bits.
//!
//! Such a value has no one canonical form: `(zero_extend (subreg:QI x))`, `(and x 255)` and `(zero_extract x 8 0)` are
//! all equal, and a description may use any of them. So the chain is reduced to a `Field`, which is then spelled every way.

use crate::rtl::{Code, Pool, Rtx};
use crate::support::arith::Comparison;
use crate::support::mode::Mode;
use smallvec::SmallVec;

pub type Spellings = SmallVec<[Rtx; 8]>;

/// Bits `low..high` of the value are those of `source` from `position` up, and bits `high..end` repeat bit `high - 1`.
/// All others are zero. `low < high <= end`.
#[derive(Clone, Copy)]
struct Field {
    source: Rtx,
    position: u32,
    low: u32,
    high: u32,
    end: u32,
}

impl Field {
    fn width(self) -> u32 {
        self.high - self.low
    }

    /// Clears all bits outside `from..to`; `None` if that leaves nothing.
    fn keep(self, from: u32, to: u32) -> Option<Self> {
        let (low, end) = (self.low.max(from), self.end.min(to));
        let skipped = (low - self.low).min(self.width() - 1);
        (low < end).then(|| Self {
            position: self.position + skipped,
            low,
            high: self.high.clamp(low + 1, end),
            end,
            ..self
        })
    }

    fn shift_left(self, count: u32, bits: u32) -> Option<Self> {
        Self { low: self.low + count, high: self.high + count, end: self.end + count, ..self }.keep(0, bits)
    }

    /// Takes `width` bits from `position` up, and extends them to `bits`.
    fn extract(self, position: u32, width: u32, signed: bool, bits: u32) -> Option<Self> {
        let kept = self.keep(position, position + width)?;
        let end = if signed && kept.end == position + width { bits } else { kept.end - position };
        Some(Self { low: kept.low - position, high: kept.high - position, end, ..kept })
    }
}

impl Pool {
    /// Other ways to write `x`, if it is a bit-field or tests one against zero.
    pub fn spellings(&mut self, x: Rtx) -> Spellings {
        let mut spellings = Spellings::new();
        match (self.code(x).comparison(), self.operands(x)) {
            (Some(test), &[value, zero]) if test.is_equality() && self.as_int(zero) == Some(0) => {
                if let Some(field) = self.field(value) {
                    self.spell_test(field, test, self.mode(x), self.mode(value), &mut spellings);
                }
            }
            _ => {
                if let Some(field) = self.field(x) {
                    self.spell(field, self.mode(x), &mut spellings);
                }
            }
        }
        spellings.retain(|spelling| *spelling != x);
        spellings
    }

    /// `x` as a field of something smaller.
    fn field(&self, x: Rtx) -> Option<Field> {
        let mode = self.mode(x);
        let (code, bits, operands) = (self.code(x), mode.bits(), self.operands(x));
        let &operand = operands.first()?;
        let inner_bits = self.mode(operand).bits();
        let is_plain = |mode: Mode| mode.is_int() && (8..=64).contains(&mode.bits());
        if !is_plain(mode) || !is_plain(self.mode(operand)) {
            return None;
        }
        let inner = || {
            self.field(operand).unwrap_or(Field {
                source: operand,
                position: 0,
                low: 0,
                high: inner_bits,
                end: inner_bits,
            })
        };
        let small =
            |index: usize| u32::try_from(self.as_int(operands[index])?).ok().filter(|&count| count < inner_bits);
        match code {
            Code::Ashift => small(1).and_then(|count| inner().shift_left(count, bits)),
            Code::Lshiftrt | Code::Ashiftrt => {
                small(1).and_then(|count| inner().extract(count, bits - count, code == Code::Ashiftrt, bits))
            }
            Code::ZeroExtend | Code::SignExtend => inner().extract(0, inner_bits, code == Code::SignExtend, bits),
            Code::ZeroExtract | Code::SignExtract if self.code(operand) != Code::Mem => {
                let (width, position) = (small(1)?, small(2)?);
                (position + width <= inner_bits)
                    .then(|| inner().extract(position, width, code == Code::SignExtract, bits)?.keep(0, bits))?
            }
            Code::Subreg if bits < inner_bits && self.as_lowpart(x).is_some() => inner().keep(0, bits),
            Code::And => {
                let mask = self.constant_bits(operands[1], mode)?;
                let inner = inner();
                let mask = mask & ones(inner.end) & !ones(inner.low);
                let (from, to) = (mask.trailing_zeros(), 128 - mask.leading_zeros());
                (mask != 0 && mask.count_ones() == to - from).then(|| inner.keep(from, to))?
            }
            _ => None,
        }
    }

    fn spell(&mut self, field: Field, mode: Mode, out: &mut Spellings) -> Option<()> {
        let (bits, source_mode) = (mode.bits(), self.mode(field.source));
        let Field { position, low, high, end, .. } = field;
        let (width, top) = (field.width(), field.position + field.width());
        let (signed, unsigned) = (end == bits, end == high);
        if top > bits {
            // The field lies above this mode, so it has to be taken out in the source's.
            let mut wide = Spellings::new();
            let end = if signed && !unsigned { source_mode.bits() } else { end };
            self.spell(Field { end, ..field }, source_mode, &mut wide);
            out.extend(wide.into_iter().map(|wide| self.subreg(mode, wide, self.subreg_byte(mode, source_mode, 0))));
            return None;
        }
        let x = self.lowpart(mode, field.source, source_mode)?;
        let moved = |pool: &mut Self, right: Code| match low.checked_sub(position) {
            Some(up) => pool.by(Code::Ashift, mode, x, up),
            None => pool.by(right, mode, x, position - low),
        };
        if (position == 0 || low == 0) && (high == bits || top == bits) && (signed || unsigned) {
            out.push(moved(self, if unsigned { Code::Lshiftrt } else { Code::Ashiftrt }));
            return None;
        }

        for (holds, extend, extract, right) in [
            (unsigned, Code::ZeroExtend, Code::ZeroExtract, Code::Lshiftrt),
            (signed, Code::SignExtend, Code::SignExtract, Code::Ashiftrt),
        ] {
            if !holds {
                continue;
            }
            let mut values = Spellings::new();
            values.extend(self.narrow_part(field).map(|part| self.make(extend, mode, &[part])));
            if let Some(narrow) = Mode::int(top).filter(|_| position > 0 && top < bits) {
                let part = self.lowpart(narrow, field.source, source_mode)?;
                let shifted = self.by(right, narrow, part, position);
                values.push(self.make(extend, mode, &[shifted]));
                // A logical shift clears the sign bit, so either extension will do.
                values.extend((right == Code::Lshiftrt).then(|| self.make(Code::SignExtend, mode, &[shifted])));
            }
            let extent = [width, position].map(|number| self.int(number.into()));
            values.push(self.make(extract, mode, &[x, extent[0], extent[1]]));
            out.extend(values.into_iter().map(|value| self.by(Code::Ashift, mode, value, low)));
            if position == 0 || low == 0 {
                let raised = self.by(Code::Ashift, mode, x, bits - top);
                out.push(self.by(right, mode, raised, bits - high));
            }
        }
        if unsigned {
            let (shifted, mask) = (moved(self, Code::Lshiftrt), self.int_in(mode, ones(high) & !ones(low)));
            out.push(self.make(Code::And, mode, &[shifted, mask]));
        }
        if low > 0 && position > 0 && top == bits && (signed || unsigned) {
            let lowered = self.by(if unsigned { Code::Lshiftrt } else { Code::Ashiftrt }, mode, x, position);
            out.push(self.by(Code::Ashift, mode, lowered, low));
        }
        None
    }

    /// The field as a value of its own mode: a low part of a register, or any aligned part of memory.
    fn narrow_part(&mut self, field: Field) -> Option<Rtx> {
        let (narrow, whole) = (Mode::int(field.width())?, self.mode(field.source));
        let is_memory = self.code(field.source) == Code::Mem && field.position.is_multiple_of(field.width());
        let byte = self.subreg_byte(narrow, whole, field.position);
        (field.position == 0 || is_memory).then(|| self.simplify_subreg(narrow, field.source, whole, byte))?
    }

    /// Whether a field is zero does not depend on where its bits end up.
    fn spell_test(
        &mut self,
        field: Field,
        test: Comparison,
        result: Mode,
        mode: Mode,
        out: &mut Spellings,
    ) -> Option<()> {
        let (bits, position, width) = (mode.bits(), field.position, field.width());
        let mut values = Spellings::new();
        if position + width > bits {
            return None;
        }
        for low in [position, 0, bits - width] {
            self.spell(Field { low, high: low + width, end: low + width, ..field }, mode, &mut values);
        }
        self.spell(Field { low: 0, high: width, end: bits, ..field }, mode, &mut values);
        let zero = self.int(0);
        out.extend(values.into_iter().map(|value| self.make(test.into(), result, &[value, zero])));
        if width == 1 && result.is_int() && position < result.bits() {
            // As a value, the test is the bit itself.
            let (mut bit, flip) = (Spellings::new(), self.int((test == Comparison::Eq).into()));
            self.spell(Field { low: 0, high: 1, end: 1, ..field }, result, &mut bit);
            out.extend(bit.into_iter().map(|bit| self.fold(Code::Xor, result, &[bit, flip])));
        }
        if width == 1 {
            let sign_test = if test == Comparison::Ne { Code::Lt } else { Code::Ge };
            // The top bit of a byte in memory is the sign of that byte, which one load can extend.
            if position % 8 == 7 && self.code(field.source) == Code::Mem {
                let byte = self.narrow_part(Field { position: position - 7, low: 0, high: 8, end: 8, ..field })?;
                let extended = self.make(Code::SignExtend, mode, &[byte]);
                out.push(self.make(sign_test, result, &[extended, zero]));
            }
            let x = self.lowpart(mode, field.source, self.mode(field.source))?;
            let raised = self.by(Code::Ashift, mode, x, bits - 1 - position);
            out.push(self.make(sign_test, result, &[raised, zero]));
        }
        None
    }

    /// A shift by a constant, as written, unless the count is zero.
    fn by(&mut self, shift: Code, mode: Mode, x: Rtx, count: u32) -> Rtx {
        if count == 0 {
            return x;
        }
        let count = self.int(count.into());
        self.make(shift, mode, &[x, count])
    }
}

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}
