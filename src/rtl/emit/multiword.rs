//! Integer operations on two words at a time.

use super::parts::Words;
use super::{Condition, Emitter};
use crate::rtl::Rtx;
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::mode::Mode;

/// The low word and the high word.
type Pair = [Rtx; 2];

impl Emitter<'_> {
    pub(super) fn pair(&mut self, mode: Mode, x: Rtx) -> Pair {
        self.words(mode, x)[..].try_into().expect("integer arithmetic is at most two words wide")
    }

    pub(super) fn multiword_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Option<Rtx> {
        use BinaryOp::*;
        if !self.is_multiword(mode) {
            return None;
        }
        let word = self.word_mode();
        if matches!(op, And | Or | Xor) {
            let pairs = self.words(mode, a).into_iter().zip(self.words(mode, b));
            let words: Words = pairs.map(|(a, b)| self.binary(op, word, a, b)).collect();
            return Some(self.group(mode, &words));
        }
        let (a, b) = (self.pair(mode, a), self.pair(mode, b));
        let result = match op {
            Add | Sub => self.add_pairs(op, a, b),
            Mul if self.has_operation(Mul, word) => self.multiply_pairs(a, b),
            Shl | LShr | AShr => self.shift_pair(op, mode, a, b[0]),
            _ => return None,
        };
        Some(self.group(mode, &result))
    }

    fn add_pairs(&mut self, op: BinaryOp, a: Pair, b: Pair) -> Pair {
        let word = self.word_mode();
        let low = self.binary(op, word, a[0], b[0]);
        let [left, right] = if op == BinaryOp::Add { [low, a[0]] } else { [a[0], b[0]] };
        let zero = self.int(0);
        let cannot_carry = b[0] == zero || (op == BinaryOp::Add && a[0] == zero);
        let carry = if cannot_carry {
            zero
        } else {
            self.flag(Condition { comparison: Comparison::Ltu, mode: word, left, right })
        };
        let high = self.binary(op, word, a[1], b[1]);
        [low, self.binary(op, word, high, carry)]
    }

    fn multiply_pairs(&mut self, a: Pair, b: Pair) -> Pair {
        let word = self.word_mode();
        let [low, mut high] = self.full_product(false, word, a[0], b[0]);
        for (a, b) in [(a[0], b[1]), (a[1], b[0])] {
            let cross = self.binary(BinaryOp::Mul, word, a, b);
            high = self.binary(BinaryOp::Add, word, high, cross);
        }
        [low, high]
    }

    fn shift_pair(&mut self, op: BinaryOp, mode: Mode, a: Pair, count: Rtx) -> Pair {
        let word = self.word_mode();
        let excess = self.binary_constant(BinaryOp::Sub, word, count, word.bits().into());
        if let Some(known) = self.func.pool.as_int(excess) {
            return if known < 0 { self.shift_within_word(op, a, count) } else { self.shift_past_word(op, a, excess) };
        }
        let (result, far, done) = (self.variable(mode), self.new_label(), self.new_label());
        let is_far = self.versus_zero(Comparison::Ge, word, excess);
        self.branch(is_far, far, 0.5);
        let near_words = self.shift_within_word(op, a, count);
        let near_value = self.group(mode, &near_words);
        self.emit_move(result, near_value);
        self.jump(done);
        self.place_label(far);
        let far_words = self.shift_past_word(op, a, excess);
        let far_value = self.group(mode, &far_words);
        self.emit_move(result, far_value);
        self.place_label(done);
        let result = self.copy_to_variable(mode, result);
        self.pair(mode, result)
    }

    /// A shift by less than a word, in which bits cross from one word into the other.
    fn shift_within_word(&mut self, op: BinaryOp, [low, high]: Pair, count: Rtx) -> Pair {
        use BinaryOp::*;
        let word = self.word_mode();
        let (giver, taker, along, against) = if op == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
        let crossing = if let Some(count) = self.func.pool.as_int(count) {
            self.binary_constant(against, word, giver, i128::from(word.bits()) - i128::from(count))
        } else {
            // Two steps, because a count of zero would ask for a shift by a whole word.
            let first = self.binary_constant(against, word, giver, 1);
            let rest = self.binary_constant(Xor, word, count, (word.bits() - 1).into());
            self.binary(against, word, first, rest)
        };
        let kept = self.binary(along, word, taker, count);
        let (taker, giver) = (self.binary(Or, word, kept, crossing), self.binary(op, word, giver, count));
        if op == Shl { [giver, taker] } else { [taker, giver] }
    }

    fn shift_past_word(&mut self, op: BinaryOp, [low, high]: Pair, excess: Rtx) -> Pair {
        let word = self.word_mode();
        let fill = if op == BinaryOp::AShr { self.sign_mask(word, high) } else { self.int(0) };
        if op == BinaryOp::Shl {
            [fill, self.binary(op, word, low, excess)]
        } else {
            [self.binary(op, word, high, excess), fill]
        }
    }

    pub(super) fn multiword_unary(&mut self, op: UnaryOp, mode: Mode, a: Rtx) -> Option<Rtx> {
        if !self.is_multiword(mode) {
            return None;
        }
        let word = self.word_mode();
        let [low, high] = self.pair(mode, a);
        let count = match op {
            UnaryOp::Not | UnaryOp::Bswap => {
                let words =
                    if op == UnaryOp::Not { [low, high] } else { [high, low] }.map(|it| self.unary(op, word, it));
                return Some(self.group(mode, &words));
            }
            UnaryOp::Popcount => {
                let [low, high] = [low, high].map(|it| self.unary(op, word, it));
                self.binary(BinaryOp::Add, word, low, high)
            }
            UnaryOp::Parity => {
                let both = self.binary(BinaryOp::Xor, word, low, high);
                self.unary(op, word, both)
            }
            UnaryOp::Clz | UnaryOp::Ctz => {
                let (first, second) = if op == UnaryOp::Clz { (high, low) } else { (low, high) };
                let is_empty = self.versus_zero(Comparison::Eq, word, first);
                let (whole, zero) = (self.int(word.bits().into()), self.int(0));
                let searched = self.select(is_empty, word, second, first);
                let (skipped, found) = (self.select(is_empty, word, whole, zero), self.unary(op, word, searched));
                self.binary(BinaryOp::Add, word, found, skipped)
            }
            _ => return None,
        };
        Some(self.convert(mode, word, count, false))
    }

    /// The same test on single words.
    pub(super) fn multiword_condition(&mut self, Condition { comparison, mode, left, right }: Condition) -> Condition {
        use Comparison::*;
        let word = self.word_mode();
        let (a, b) = (self.pair(mode, left), self.pair(mode, right));
        if comparison.is_equality() {
            let [low, high] = [0, 1].map(|index| self.binary(BinaryOp::Xor, word, a[index], b[index]));
            let difference = self.binary(BinaryOp::Or, word, low, high);
            return self.versus_zero(comparison, word, difference);
        }
        let high_words_decide = match self.func.pool.as_int(b[0]) {
            Some(0) => matches!(comparison, Lt | Ltu | Ge | Geu),
            Some(-1) => matches!(comparison, Gt | Gtu | Le | Leu),
            _ => false,
        };
        let on = |comparison, index: usize| Condition { comparison, mode: word, left: a[index], right: b[index] };
        if high_words_decide {
            return on(comparison, 1);
        }
        let is_strict = matches!(comparison, Lt | Ltu | Gt | Gtu);
        let strict = if is_strict { comparison } else { comparison.inverted(mode) };
        let [by_high, tied, by_low] = [on(strict, 1), on(Eq, 1), on(strict.with_sign(true), 0)].map(|it| self.flag(it));
        let by_low = self.binary(BinaryOp::And, word, tied, by_low);
        let holds = self.binary(BinaryOp::Or, word, by_high, by_low);
        self.note_extension(holds, Mode::BI, false);
        self.versus_zero(if is_strict { Ne } else { Eq }, word, holds)
    }

    /// Branches on an ordering: the high words decide unless they are equal.
    pub(super) fn multiword_branch(
        &mut self,
        Condition { comparison, mode, left, right }: Condition,
        label: Rtx,
        odds: f32,
    ) {
        let word = self.word_mode();
        let (a, b) = (self.pair(mode, left), self.pair(mode, right));
        let on = |comparison, index: usize| Condition { comparison, mode: word, left: a[index], right: b[index] };
        let is_less = matches!(comparison.with_sign(false), Comparison::Lt | Comparison::Le);
        let strict = if is_less { Comparison::Lt } else { Comparison::Gt }.with_sign(comparison.is_unsigned());
        let past = self.new_label();
        self.branch(on(strict, 1), label, odds / 2.0);
        self.branch(on(Comparison::Ne, 1), past, (1.0 - odds) / 2.0);
        self.branch(on(comparison.with_sign(true), 0), label, odds);
        self.place_label(past);
    }
}
