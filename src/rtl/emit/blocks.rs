//! Copying and filling blocks of memory: by a pattern, by a vector, by loads and stores, by a loop of them, or by the C library.

use super::{Condition, Emitter};
use crate::gimple::{Effects, Type};
use crate::rtl::{Code, Rtx};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::mode::Mode;
use crate::target::queries::container;

/// How many pieces are loaded before any is stored.
const BATCH: usize = 4;
/// The most pieces that are written in line, when optimizing for speed and for size.
const MOST_PIECES: u64 = 24;
const MOST_PIECES_FOR_SIZE: u64 = 4;
/// The most pieces of a block that may overlap its copy, all of which have to be in registers at once.
const MOST_OVERLAPPING_PIECES: u64 = 8;
/// A scalable vector takes some setting up, and is used only in place of more pieces than this.
const MOST_PIECES_BESIDE_VECTORS: u64 = 4;
/// Above this many bytes, the cost of calling the library no longer matters.
const LONGEST_LOOP: u64 = 1024;

/// Covers `bytes` bytes with pieces of at most `widest`, giving each one's offset and mode.
fn pieces(bytes: u64, widest: Mode) -> Vec<(i64, Mode)> {
    let (mut offset, mut pieces) = (0, Vec::new());
    for mode in Mode::INTEGERS.into_iter().rev().filter(|mode| mode.bits() <= widest.bits()) {
        while offset + u64::from(mode.bytes()) <= bytes {
            pieces.push((offset as i64, mode));
            offset += u64::from(mode.bytes());
        }
    }
    pieces
}

fn piece_count(bytes: u64, widest: Mode) -> u64 {
    let width = u64::from(widest.bytes());
    bytes / width + u64::from((bytes % width).count_ones())
}

/// What a block is written with.
#[derive(Clone, Copy)]
enum Source {
    Memory(Rtx),
    /// A word with the same value in every byte, or for a vector that byte alone.
    Pattern(Rtx),
}

impl Emitter<'_> {
    /// `to` and `from` are `mem`s.
    pub fn copy_block(&mut self, to: Rtx, from: Rtx, bytes: Rtx, may_overlap: bool) {
        let (pointer, widest) = (self.pointer_mode(), self.widest_common_access(to, from));
        let size = self.func.pool.as_int(bytes).map(|size| size as u64);
        match size {
            Some(size) if self.write_vector(to, Source::Memory(from), size, widest).is_some() => return,
            Some(size)
                if may_overlap && piece_count(size, widest) <= MOST_OVERLAPPING_PIECES.min(self.most_pieces()) =>
            {
                return self.write_pieces(to, Source::Memory(from), size, widest, usize::MAX);
            }
            Some(size) if !may_overlap && self.is_worth_inlining(size, widest) => {
                return self.copy_inline(to, from, size);
            }
            _ => {}
        }
        let (pattern, function) = if may_overlap { ("movmem", "memmove") } else { ("cpymem", "memcpy") };
        let inputs = [(Mode::BLK, to), (Mode::BLK, from), (pointer, bytes), (pointer, self.int(widest.bytes().into()))];
        if self.find(pattern, &[pointer], "").and_then(|code| self.try_effect(code, &[], &inputs)).is_none() {
            let [to, from] = [to, from].map(|mem| (Type::pointer(pointer), self.func.pool.operand(mem, 0)));
            self.library_call(function, Effects::Any, None, &[to, from, (Type::of(pointer), bytes)]);
        }
    }

    pub fn fill_block(&mut self, to: Rtx, byte: Rtx, bytes: Rtx) {
        let (pointer, word, widest) = (self.pointer_mode(), self.word_mode(), self.widest_access(to));
        let size = self.func.pool.as_int(bytes).map(|size| size as u64);
        if size.and_then(|size| self.write_vector(to, Source::Pattern(byte), size, widest)).is_some() {
            return;
        }
        if let Some(size) = size.filter(|&size| self.is_worth_inlining(size, widest)) {
            let byte = self.convert(word, Mode::QI, byte, false);
            let mut pattern = self.binary_constant(BinaryOp::Mul, word, byte, (widest.mask() / 0xff) as i128);
            if pattern != self.int(0) && piece_count(size, widest) > 1 {
                pattern = self.force_reg(word, pattern);
            }
            return self.write_block(to, Source::Pattern(pattern), size, widest);
        }
        let inputs = [(Mode::BLK, to), (pointer, bytes), (Mode::QI, byte), (pointer, self.int(widest.bytes().into()))];
        if self.find("setmem", &[pointer], "").and_then(|code| self.try_effect(code, &[], &inputs)).is_none() {
            let (to, value) = (self.func.pool.operand(to, 0), self.convert(Mode::SI, Mode::QI, byte, false));
            let arguments = [(Type::pointer(pointer), to), (Type::I32, value), (Type::of(pointer), bytes)];
            self.library_call("memset", Effects::Any, None, &arguments);
        }
    }

    /// Copies without calling anything.
    pub(super) fn copy_inline(&mut self, to: Rtx, from: Rtx, bytes: u64) {
        self.write_block(to, Source::Memory(from), bytes, self.widest_common_access(to, from));
    }

    /// Writes a block with one store, if some scalable vector is sure to hold it.
    fn write_vector(&mut self, to: Rtx, source: Source, bytes: u64, widest: Mode) -> Option<()> {
        let is_volatile = self.func.pool.as_mem(to)?.1.is_volatile;
        if is_volatile
            || piece_count(bytes, widest) <= MOST_PIECES_BESIDE_VECTORS
            || !self.machine().has_scalable_patterns()
        {
            return None;
        }
        let lanes = u32::try_from(bytes.max(16)).ok()?.checked_next_power_of_two()?;
        let (mode, pointer) = (container(self.machine(), Mode::QI.vector(lanes)?)?, self.pointer_mode());
        let all = (mode.with_element(Mode::BI), self.func.pool.make(Code::Scratch, mode.with_element(Mode::BI), &[]));
        let length = (pointer, self.int(bytes as i64));
        self.attempt(|this| {
            let address = |this: &mut Self, mem| (pointer, this.force_reg(pointer, this.func.pool.operand(mem, 0)));
            let (name, inputs) = match source {
                Source::Memory(from) => ("mask_len_load", vec![address(this, from), all, length]),
                Source::Pattern(byte) => ("vec_duplicate", vec![(Mode::QI, byte)]),
            };
            let vector = this.try_pattern(this.find(name, &[mode], "")?, mode, &inputs)?;
            let inputs = [address(this, to), (mode, vector), all, length];
            this.try_effect(this.find("mask_len_store", &[mode], "")?, &[], &inputs)
        })
    }

    fn widest_common_access(&self, a: Rtx, b: Rtx) -> Mode {
        self.widest_access(a).min(self.widest_access(b))
    }

    fn most_pieces(&self) -> u64 {
        if self.for_size { MOST_PIECES_FOR_SIZE } else { MOST_PIECES }
    }

    fn is_worth_inlining(&self, bytes: u64, widest: Mode) -> bool {
        piece_count(bytes, widest) <= self.most_pieces()
            || (!self.for_size && widest == self.word_mode() && bytes <= LONGEST_LOOP)
    }

    fn write_block(&mut self, to: Rtx, source: Source, bytes: u64, widest: Mode) {
        if piece_count(bytes, widest) <= MOST_PIECES {
            return self.write_pieces(to, source, bytes, widest, BATCH);
        }
        let (pointer, stride) = (self.pointer_mode(), 2 * BATCH as u64 * u64::from(widest.bytes()));
        let mut cursors = Vec::new();
        let mut with_cursor = |this: &mut Self, mem| {
            let cursor = this.copy_to_variable(pointer, this.func.pool.operand(mem, 0));
            cursors.push(cursor);
            let (_, mut attrs) = this.func.pool.as_mem(mem).expect("a block is in memory");
            attrs.align = attrs.align.at_offset(stride as i64);
            this.func.pool.mem(Mode::BLK, cursor, attrs)
        };
        let to = with_cursor(self, to);
        let source = if let Source::Memory(from) = source { Source::Memory(with_cursor(self, from)) } else { source };
        let end = self.binary_constant(BinaryOp::Add, pointer, cursors[0], (bytes - bytes % stride).into());
        let top = self.new_label();
        self.place_label(top);
        self.write_pieces(to, source, stride, widest, BATCH);
        for &cursor in &cursors {
            let next = self.binary_constant(BinaryOp::Add, pointer, cursor, stride.into());
            self.emit_move(cursor, next);
        }
        let unfinished = Condition { comparison: Comparison::Ne, mode: pointer, left: cursors[0], right: end };
        self.branch(unfinished, top, 1.0 - stride as f32 / bytes as f32);
        self.write_pieces(to, source, bytes % stride, widest, BATCH);
    }

    fn write_pieces(&mut self, to: Rtx, mut source: Source, bytes: u64, widest: Mode, batch: usize) {
        let to = self.based_on_register(to, bytes);
        if let Source::Memory(from) = &mut source {
            *from = self.based_on_register(*from, bytes);
        }
        for batch in pieces(bytes, widest).chunks(batch) {
            let read = |&(offset, mode): &(i64, Mode)| match source {
                Source::Memory(from) => {
                    let place = self.offset_mem(from, mode, offset);
                    self.copy_to_reg(mode, place)
                }
                Source::Pattern(word) => self.lowpart(mode, self.word_mode(), word),
            };
            let values: Vec<_> = batch.iter().map(read).collect();
            for (&(offset, mode), value) in batch.iter().zip(values) {
                let place = self.offset_mem(to, mode, offset);
                self.emit_move(place, value);
            }
        }
    }
}
