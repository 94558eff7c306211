//! Double words that are the product of two words, which many machines make in one instruction.

use super::Expander;
use crate::gimple::{Op, Value};
use crate::rtl::Rtx;
use crate::support::arith::{BinaryOp, Conversion};
use crate::support::mode::Mode;

impl Expander<'_> {
    /// A product of two sign-extended words needs only one multiplication of each kind.
    pub(super) fn signed_double_product(&mut self, mode: Mode, args: &[Value]) -> Option<Rtx> {
        let ([a, b], word) = (self.word_factors(mode, args, true)?, self.emitter.word_mode());
        let words =
            self.emitter.has_operation(BinaryOp::Mul, word).then(|| self.emitter.full_product(true, word, a, b))?;
        Some(self.emitter.group(mode, &words))
    }

    /// A sum or difference whose second term is such a product, through `madd_words` or its kin. The product has been
    /// expanded already, and dies.
    pub(super) fn accumulated_product(&mut self, op: BinaryOp, mode: Mode, args: &[Value]) -> Option<Rtx> {
        if !self.emitter.is_multiword(mode) || !self.options.optimize() {
            return None;
        }
        let (source, word) = (self.source, self.emitter.word_mode());
        let (names, orders): (_, &[usize]) = if op == BinaryOp::Add {
            (["madd_words", "umadd_words"], &[1, 0])
        } else {
            (["msub_words", "umsub_words"], &[1])
        };
        orders.iter().flat_map(|&index| [(index, true), (index, false)]).find_map(|(index, signed)| {
            let uses = self.usage.values[args[index]];
            let product = source.defining_stmt(args[index]).filter(|_| uses.count == 1 && !uses.in_other_block)?;
            let is_product = matches!(source[product].op, Op::Binary(BinaryOp::Mul, _));
            let code = self.emitter.find(names[usize::from(!signed)], &[word], "").filter(|_| is_product)?;
            let [a, b] = self.word_factors(mode, &source[product].args, signed)?;
            let sum = self.value(args[1 - index]);
            let sum = self.emitter.words(mode, sum);
            let result = [self.emitter.pseudo(word), self.emitter.pseudo(word)];
            self.emitter.try_effect(code, &result, &[a, b, sum[0], sum[1]].map(|x| (word, x)))?;
            Some(self.emitter.group(mode, &result))
        })
    }

    /// The low words of two double words, if each is the extension of its own.
    fn word_factors(&mut self, mode: Mode, args: &[Value], signed: bool) -> Option<[Rtx; 2]> {
        let (source, word) = (self.source, self.emitter.word_mode());
        let extension = if signed { Conversion::SignExtend } else { Conversion::ZeroExtend };
        let extended = |number: i128| if signed { word.signed(number as u128) } else { number & word.mask() as i128 };
        let fits_word = |&value: &Value| match source.defining_stmt(value) {
            Some(stmt) => source[stmt].op == Op::Convert(extension),
            None => source.signed_constant(value).is_some_and(|it| extended(it) == it),
        };
        if !(mode.is_int() && self.emitter.is_multiword(mode) && args.iter().all(fits_word)) {
            return None;
        }
        let factors = [args[0], args[1]].map(|value| self.value(value));
        Some(factors.map(|x| self.emitter.lowpart(word, mode, x)))
    }
}
