//! Constants, and the parts of values.
//!
//! A value that is wider than a register is a *group*: `(parallel:M [words])`, least significant first. A group never
//! reaches an insn. Its words are separate pseudos, which passes and the allocator treat like any others.
//! Where the target has a `mov` for such a mode, a value may also be *whole*: one pseudo, for a run of registers. Loads,
//! phis and the mode's own patterns then give whole values, and a group is packed into one only for those who ask.

use super::Emitter;
use crate::rtl::{Code, InsnKind, Reg, Rtx, Stage};
use crate::support::mode::Mode;
use smallvec::SmallVec;

pub type Words = SmallVec<[Rtx; 4]>;

impl Emitter<'_> {
    /// Whether operations on this mode are done on its words, if they have no pattern.
    pub fn is_multiword(&self, mode: Mode) -> bool {
        mode.bits() > self.word_mode().bits() && (mode.is_int() || self.find("mov", &[mode], "").is_none())
    }

    /// Whether values of this mode are groups wherever they are not an operand of a pattern.
    pub fn is_always_grouped(&self, mode: Mode) -> bool {
        self.is_multiword(mode) && self.find("mov", &[mode], "").is_none()
    }

    pub fn is_group(&self, x: Rtx) -> bool {
        self.func.pool.code(x) == Code::Parallel
    }

    /// The value with these words: a group, or the whole register that they are the parts of.
    pub fn group(&mut self, mode: Mode, words: &[Rtx]) -> Rtx {
        let (pool, word) = (&self.func.pool, self.word_mode());
        let whole = pool.as_subreg(words[0]).map(|(whole, _)| whole).filter(|&whole| {
            let is_part = |(index, &x)| pool.as_subreg(x) == Some((whole, self.part_offset(mode, word, index)));
            pool.mode(whole) == mode && (0..).zip(words).all(is_part) && !self.is_always_grouped(mode)
        });
        whole.unwrap_or_else(|| self.func.pool.make(Code::Parallel, mode, words))
    }

    pub fn word_count(&self, mode: Mode) -> u32 {
        mode.bits().div_ceil(self.word_mode().bits())
    }

    /// A fresh pseudo, or a group of them.
    pub fn variable(&mut self, mode: Mode) -> Rtx {
        if !self.is_multiword(mode) {
            return self.pseudo(mode);
        }
        let words: Words = (0..self.word_count(mode)).map(|_| self.pseudo(self.word_mode())).collect();
        self.group(mode, &words)
    }

    /// The value with the low bits of `bits`.
    pub fn constant(&mut self, mode: Mode, bits: u128) -> Rtx {
        let word = self.word_mode();
        if self.is_multiword(mode) {
            let bits_of = |index| bits.checked_shr(index * word.bits()).unwrap_or(0);
            let words: Words = (0..self.word_count(mode)).map(|it| self.func.pool.int_in(word, bits_of(it))).collect();
            self.group(mode, &words)
        } else if mode.is_vector() {
            let lane = mode.element();
            let bits_of = |index| bits.checked_shr(index * lane.bits()).unwrap_or(0);
            let lanes: Vec<_> = (0..mode.lanes()).map(|index| self.constant(lane, bits_of(index))).collect();
            self.func.pool.make(Code::ConstVector, mode, &lanes)
        } else if mode.is_float() {
            self.func.pool.float(mode, bits & mode.mask())
        } else {
            self.func.pool.int_in(mode, bits)
        }
    }

    /// The bits of a numeric constant, zero-extended.
    pub fn constant_bits(&self, mode: Mode, x: Rtx) -> Option<u128> {
        let pool = &self.func.pool;
        let piece = match pool.code(x) {
            Code::ConstInt => return pool.as_int(x).map(|value| value as u128 & mode.mask()),
            Code::Parallel if mode.bits() <= u128::BITS => self.word_mode(),
            Code::ConstVector if mode.bits() <= u128::BITS => mode.element(),
            _ => return pool.as_float(x),
        };
        pool.operands(x)
            .iter()
            .rev()
            .try_fold(0, |bits, &it| Some(bits << piece.bits() | self.constant_bits(piece, it)?))
    }

    /// The words of a value, least significant first.
    pub fn words(&mut self, mode: Mode, x: Rtx) -> Words {
        let word = self.word_mode();
        if self.is_group(x) {
            return SmallVec::from_slice(self.func.pool.operands(x));
        }
        let indices = 0..self.word_count(mode);
        if let Some(bits) = self.constant_bits(mode, x) {
            return indices.map(|index| self.func.pool.int_in(word, bits >> (index * word.bits()))).collect();
        }
        if self.is_whole_in_other_bank(mode, x) {
            if let Some(code) = self.find("unpack_words", &[mode], "") {
                let words: Words = indices.clone().map(|_| self.pseudo(word)).collect();
                if self.try_effect(code, &words, &[(mode, x)]).is_some() {
                    return words;
                }
            }
            let slot = self.transfer_slot(mode);
            self.emit_move(slot, x);
            return self.words(mode, slot).into_iter().map(|it| self.copy_to_reg(word, it)).collect();
        }
        indices.map(|index| self.subreg(word, x, mode, self.part_offset(mode, word, index))).collect()
    }

    /// A value that is made of these words.
    pub fn join_words(&mut self, mode: Mode, words: &[Rtx]) -> Rtx {
        let group = self.group(mode, words);
        if self.is_multiword(mode) {
            group
        } else if let Some(bits) = self.constant_bits(mode, group) {
            self.constant(mode, bits)
        } else {
            self.copy_to_reg(mode, group)
        }
    }

    /// Sets one register or one piece of memory from a group.
    pub(super) fn move_words(&mut self, mode: Mode, destination: Rtx, source: Rtx) {
        let is_pseudo = self.func.pool.as_reg(destination).is_some_and(Reg::is_pseudo);
        let is_in_other_bank = self.is_whole_in_other_bank(mode, destination);
        if (is_pseudo || is_in_other_bank) && self.pack(mode, destination, source).is_some() {
            return;
        }
        if is_in_other_bank {
            let slot = self.transfer_slot(mode);
            self.move_words(mode, slot, source);
            return self.emit_move(destination, slot);
        }
        let (to, from) = (self.words(mode, destination), self.words(mode, source));
        if is_pseudo {
            let clobber = self.func.pool.make(Code::Clobber, Mode::VOID, &[destination]);
            self.emit(InsnKind::Plain, clobber);
        }
        let mut pairs: SmallVec<[_; 4]> = to.into_iter().zip(from).collect();
        let mut overwrites_source = false;
        self.func.pool.visit_regs(pairs[pairs.len() - 1].1, &mut |_, reg, _| overwrites_source |= reg == pairs[0].0);
        if overwrites_source {
            pairs.reverse();
        }
        pairs.into_iter().for_each(|(to, from)| self.emit_move(to, from));
    }

    /// Sets a whole register at once, which keeps a pseudo an SSA value.
    fn pack(&mut self, mode: Mode, destination: Rtx, source: Rtx) -> Option<()> {
        let is_integer = mode.is_int() && mode.bits() <= i64::BITS && !self.is_always_grouped(mode);
        if let Some(bits) = self.constant_bits(mode, source).filter(|_| is_integer) {
            let constant = self.func.pool.int_in(mode, bits);
            self.emit_move(destination, constant);
            return Some(());
        }
        let (code, word) = (self.find("pack_words", &[mode], "")?, self.word_mode());
        let words: Vec<_> = self.words(mode, source).into_iter().map(|it| (word, it)).collect();
        self.try_effect(code, &[destination], &words)
    }

    /// Whether `x` is one wide register, whose words only memory can reach.
    fn is_whole_in_other_bank(&self, mode: Mode, x: Rtx) -> bool {
        self.func.stage == Stage::Pseudos && self.is_register(x) && !self.is_multiword(mode)
    }

    /// Where part `index`, counted from the least significant, lies in a value in memory.
    pub(super) fn part_offset(&self, whole: Mode, part: Mode, index: u32) -> u32 {
        self.func.pool.subreg_byte(part, whole, index * part.bits())
    }

    /// The same low bits in another mode. If that is wider, the new bits are undefined.
    pub fn lowpart(&mut self, to: Mode, from: Mode, x: Rtx) -> Rtx {
        let word = self.word_mode();
        if to == from {
            x
        } else if let Some(value) = self.func.pool.as_int(x).filter(|_| to.is_int()) {
            self.constant(to, value as u128)
        } else if let Some(bits) = self.constant_bits(from, x) {
            self.constant(to, bits)
        } else if self.is_multiword(to) || self.is_multiword(from) {
            let mut words =
                if from.bits() > word.bits() { self.words(from, x) } else { [self.lowpart(word, from, x)][..].into() };
            if to.bits() <= word.bits() {
                return self.lowpart(to, word, words[0]);
            }
            words.resize(self.word_count(to) as usize, self.int(0));
            self.join_words(to, &words)
        } else {
            // A `subreg` can change the size of a value or its class, but not both.
            let changes_both = to.bits() != from.bits() && !(to.is_int() && from.is_int());
            let other = if from.is_int() { to } else { from };
            if let Some(between) = Mode::int(other.bits()).filter(|_| changes_both) {
                let x = self.lowpart(between, from, x);
                let x = self.copy_to_reg(between, x);
                return self.lowpart(to, between, x);
            }
            let narrows_memory =
                self.func.pool.as_mem(x).is_some_and(|it| !it.1.is_volatile) && to.bits() <= from.bits();
            let x = if narrows_memory { x } else { self.force_reg(from, x) };
            self.subreg(to, x, from, self.part_offset(from, to, 0))
        }
    }

    /// The same bits in another mode of the same size, moved to where that mode lives.
    pub fn bitcast(&mut self, to: Mode, from: Mode, x: Rtx) -> Rtx {
        let x = self.lowpart(to, from, x);
        if to != from && self.func.pool.code(x) == Code::Subreg { self.copy_to_reg(to, x) } else { x }
    }

    /// The part of a register or of memory that starts `byte` bytes in.
    fn subreg(&mut self, to: Mode, x: Rtx, from: Mode, byte: u32) -> Rtx {
        if self.func.pool.code(x) == Code::Mem {
            return self.offset_mem(x, to, byte.into());
        }
        let part = self.func.pool.simplify_subreg(to, x, from, byte).expect("a register has every part");
        let Some(first) = self.func.pool.as_reg(x).filter(|reg| reg.is_hard()) else { return part };
        let skipped = byte / from.bytes().div_ceil(self.machine().register_count(first, from));
        self.func.pool.reg(to, Reg::numbered(first.as_u32() + skipped))
    }
}
