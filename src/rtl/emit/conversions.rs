//! Conversions between integer widths, and what is known about the upper bits of a word.

use super::Emitter;
use crate::gimple::Type;
use crate::rtl::{Extended, Rtx};
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;
use crate::target::abi::Extension;

impl Emitter<'_> {
    /// Truncates or extends an integer.
    pub fn convert(&mut self, to: Mode, from: Mode, x: Rtx, signed: bool) -> Rtx {
        let word = self.word_mode();
        if to.bits() <= from.bits() {
            return self.lowpart(to, from, x);
        }
        if let Some(bits) = self.constant_bits(from, x) {
            return self.constant(to, if signed { from.signed(bits) as u128 } else { bits });
        }
        if to.bits() <= word.bits() {
            let extended = self.extend_to_word(from, x, signed);
            return self.lowpart(to, word, extended);
        }
        let mut words = if from.bits() > word.bits() {
            self.words(from, x)
        } else {
            [self.convert(word, from, x, signed)][..].into()
        };
        let top = words[words.len() - 1];
        let fill = if signed { self.sign_mask(word, top) } else { self.int(0) };
        words.resize(self.word_count(to) as usize, fill);
        self.group(to, &words)
    }

    /// All ones if `x` is negative, else zero.
    pub(super) fn sign_mask(&mut self, mode: Mode, x: Rtx) -> Rtx {
        self.binary_constant(BinaryOp::AShr, mode, x, (mode.bits() - 1).into())
    }

    fn extend_to_word(&mut self, from: Mode, x: Rtx, signed: bool) -> Rtx {
        if let Some(word) = self.extended_word(from, x, signed) {
            return word;
        }
        let word = self.word_mode();
        let pattern = self.find(if signed { "extend" } else { "zero_extend" }, &[from, word], "2");
        let x = self.legitimize_mem(x);
        let result = pattern.and_then(|code| self.try_pattern(code, word, &[(from, x)])).unwrap_or_else(|| {
            let x = self.lowpart(word, from, x);
            if !signed {
                return self.binary_constant(BinaryOp::And, word, x, from.mask() as i128);
            }
            let spare = (word.bits() - from.bits()).into();
            let raised = self.binary_constant(BinaryOp::Shl, word, x, spare);
            self.binary_constant(BinaryOp::AShr, word, raised, spare)
        });
        self.note_extension(result, from, signed);
        result
    }

    /// Records that a word pseudo, which is set only once, is the extension of its low part.
    pub fn note_extension(&mut self, word: Rtx, from: Mode, signed: bool) {
        if let Some(pseudo) = self.pseudo_data(word) {
            pseudo.extension = Some(Extended { from, signed });
        }
    }

    /// The word that `x` is the low part of, if that is known to be its extension.
    pub fn extended_word(&self, mode: Mode, x: Rtx, signed: bool) -> Option<Rtx> {
        let (word, byte) = self.func.pool.as_subreg(x)?;
        let reg = self.func.pool.as_reg(word).filter(|reg| reg.is_pseudo())?;
        let known = self.func.pseudo(reg).extension?;
        let narrower = known.from.bits() < mode.bits();
        let holds = if known.signed == signed { narrower || known.from == mode } else { narrower && signed };
        (holds && byte == self.part_offset(self.word_mode(), mode, 0)).then_some(word)
    }

    /// Where either extension will do, whether the signed one is what the target keeps such values in.
    pub fn prefers_sign_extension(&self, mode: Mode) -> bool {
        self.target.scalar_param(Type::of(mode), false).extension == Extension::Sign
    }
}
