//! Loads and stores, in pieces where the address is less aligned than the target needs.

use super::Emitter;
use super::parts::Words;
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;

impl Emitter<'_> {
    /// The widest access that the alignment of `mem` allows, up to a word.
    pub(super) fn widest_access(&self, mem: Rtx) -> Mode {
        let (_, attrs) = self.func.pool.as_mem(mem).expect("only memory has an alignment");
        let aligned = Mode::int(attrs.align.bytes().min(16) as u32 * 8).filter(|_| !self.target.allows_misaligned());
        aligned.filter(|mode| mode.bits() < self.word_mode().bits()).unwrap_or(self.word_mode())
    }

    /// The mode of the pieces in which `mem` has to be accessed, unless it can be accessed whole.
    fn piece_mode(&self, mem: Rtx) -> Option<Mode> {
        let (mode, (_, attrs)) = (self.func.pool.mode(mem), self.func.pool.as_mem(mem)?);
        let natural = u64::from(mode.element().bytes()).min(self.target.layout().largest_align);
        if self.is_always_grouped(mode) {
            Some(self.word_mode())
        } else if attrs.align.bytes() >= natural || self.target.allows_misaligned() {
            None
        } else {
            Some(if self.word_count(mode) > 1 { self.word_mode() } else { self.widest_access(mem) })
        }
    }

    /// The pieces of `mem`, least significant first, off one base register.
    fn pieces(&mut self, mem: Rtx, piece: Mode) -> Vec<Rtx> {
        let mode = self.func.pool.mode(mem);
        let mem = self.based_on_register(mem, mode.bytes().into());
        (0..mode.bytes() / piece.bytes())
            .map(|index| self.offset_mem(mem, piece, self.part_offset(mode, piece, index).into()))
            .collect()
    }

    /// `mem` with an address to which any offset below `bytes` can be added.
    pub(super) fn based_on_register(&mut self, mem: Rtx, bytes: u64) -> Rtx {
        let mut address = self.func.pool.operand(mem, 0);
        let last = self.plus_constant(address, bytes as i64);
        let word = self.word_mode();
        if self.func.pool.code(address).is_constant()
            || !self.is_legitimate(word, address)
            || !self.is_legitimate(word, last)
        {
            address = self.force_reg(self.pointer_mode(), address);
        }
        self.func.pool.with_operands(mem, &[address])
    }

    /// `extension` says how a narrow integer will be extended, if it will be, which a load can often do for free.
    pub fn load(&mut self, mem: Rtx, extension: Option<bool>) -> Rtx {
        let (mode, word) = (self.func.pool.mode(mem), self.word_mode());
        match (self.piece_mode(mem), extension) {
            (None, Some(signed)) if mode.is_int() && mode != word => {
                let extended = self.convert(word, mode, mem, signed);
                self.lowpart(mode, word, extended)
            }
            (None, _) => self.copy_to_reg(mode, mem),
            (Some(piece), _) if piece == word => {
                let words: Words = self.pieces(mem, word).into_iter().map(|it| self.load(it, None)).collect();
                self.join_words(mode, &words)
            }
            (Some(_), _) if let Some(value) = self.misaligned_access(mem, None) => value,
            (Some(piece), _) if let Some(value) = self.joined_halves(mem, piece) => value,
            (Some(piece), _) => {
                let mut value = self.int(0);
                for (index, place) in (0..).zip(self.pieces(mem, piece)) {
                    let bits = self.convert(word, piece, place, false);
                    let placed = self.binary_constant(BinaryOp::Shl, word, bits, (index * piece.bits()).into());
                    value = self.binary(BinaryOp::Or, word, value, placed);
                }
                if mode.is_int() && mode != word {
                    self.note_extension(value, mode, false);
                }
                self.bitcast(mode, word, value)
            }
        }
    }

    /// Stores `stored`, or else loads, through `movmisalign`. Gives the value.
    fn misaligned_access(&mut self, mem: Rtx, stored: Option<Rtx>) -> Option<Rtx> {
        let mode = self.func.pool.mode(mem);
        let code = self.find("movmisalign", &[mode], "")?;
        self.attempt(|this| {
            let mem = this.based_on_register(mem, mode.bytes().into());
            match stored {
                Some(value) => this.try_effect(code, &[mem], &[(mode, value)]).map(|()| value),
                None => this.try_pattern(code, mode, &[(mode, mem)]),
            }
        })
    }

    /// Loads two halves and joins them with `vec_concat`.
    fn joined_halves(&mut self, mem: Rtx, piece: Mode) -> Option<Rtx> {
        let mode = self.func.pool.mode(mem);
        let pair = piece.vector(2).filter(|pair| pair.bits() == mode.bits())?;
        let code = self.find("vec_concat", &[pair], "")?;
        self.attempt(|this| {
            let lanes: Vec<_> = this.pieces(mem, piece).into_iter().map(|it| (piece, this.load(it, None))).collect();
            this.try_pattern(code, pair, &lanes).map(|joined| this.bitcast(mode, pair, joined))
        })
    }

    pub fn store(&mut self, mem: Rtx, value: Rtx) {
        let (mode, word) = (self.func.pool.mode(mem), self.word_mode());
        match self.piece_mode(mem).or(self.is_group(value).then_some(word)) {
            None => self.emit_move(mem, value),
            Some(piece) if piece == word => {
                for (place, value) in self.pieces(mem, word).into_iter().zip(self.words(mode, value)) {
                    self.store(place, value);
                }
            }
            Some(_) if self.misaligned_access(mem, Some(value)).is_some() => {}
            Some(piece) => {
                let value = self.lowpart(word, mode, value);
                for (index, place) in (0..).zip(self.pieces(mem, piece)) {
                    let lowered = self.binary_constant(BinaryOp::LShr, word, value, (index * piece.bits()).into());
                    let bits = self.lowpart(piece, word, lowered);
                    self.emit_move(place, bits);
                }
            }
        }
    }
}
