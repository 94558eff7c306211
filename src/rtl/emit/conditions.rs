//! Comparisons, as branches and as flags. A flag is a word that holds 0 or 1.
//!
//! A target's `cbranch` or `cstore` may refuse any comparison. It is then tried with its operands exchanged, inverted, or
//! in terms of simpler comparisons.

use super::{Emitted, Emitter};
use crate::diagnostics::msg;
use crate::rtl::{InsnCode, Rtx};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::mode::Mode;

/// A comparison of two values of `mode` that has not been made yet.
#[derive(Clone, Copy)]
pub struct Condition {
    pub comparison: Comparison,
    pub mode: Mode,
    pub left: Rtx,
    pub right: Rtx,
}

impl Condition {
    pub fn inverted(self) -> Self {
        Self { comparison: self.comparison.inverted(self.mode), ..self }
    }

    pub fn swapped(self) -> Self {
        Self { comparison: self.comparison.swapped(), mode: self.mode, left: self.right, right: self.left }
    }
}

impl Emitter<'_> {
    pub fn versus_zero(&mut self, comparison: Comparison, mode: Mode, left: Rtx) -> Condition {
        Condition { comparison, mode, left, right: self.constant(mode, 0) }
    }

    /// Jumps to `label` if the condition holds, which it does with probability `odds`.
    pub fn branch(&mut self, condition: Condition, label: Rtx, odds: f32) {
        let condition = self.canonical(condition);
        if let Some(holds) = self.outcome(condition) {
            return if holds {
                self.jump(label)
            };
        }
        let Condition { comparison, mode, right, .. } = condition;
        if let Some(code) = self.find("cbranch", &[mode], "4")
            && [condition, condition.swapped()].into_iter().any(|it| self.try_branch(code, it, label).is_some())
        {
            return self.sequence.push(Emitted::Odds(odds));
        }
        let is_against_zero = self.constant_bits(mode, right) == Some(0);
        if mode.is_int() && self.is_multiword(mode) && !comparison.is_equality() && !is_against_zero {
            return self.multiword_branch(condition, label, odds);
        }
        let is_last_resort = mode == self.word_mode() && comparison.is_equality() && is_against_zero;
        if is_last_resort {
            self.machine().lacks(msg!("to branch on whether a word is zero"));
        }
        let simpler = match self.try_either_flag(condition) {
            Some((flag, sense)) => {
                self.versus_zero(if sense { Comparison::Ne } else { Comparison::Eq }, self.word_mode(), flag)
            }
            None => self
                .simpler(condition)
                .unwrap_or_else(|| self.machine().lacks(msg!("to test {0} in {1}", comparison, mode))),
        };
        self.branch(simpler, label, odds);
    }

    fn try_branch(&mut self, code: InsnCode, condition: Condition, label: Rtx) -> Option<()> {
        self.attempt(|this| {
            let [operator, left, right] = this.comparison_operands(code, 0, Mode::VOID, condition)?;
            this.machine().generate(this, code, &[operator, left, right, label]).then_some(())
        })
    }

    /// Operands `first..first + 3` of a pattern: a comparison operator and the two values that it compares.
    fn comparison_operands(
        &mut self,
        code: InsnCode,
        first: usize,
        mode: Mode,
        condition: Condition,
    ) -> Option<[Rtx; 3]> {
        let left = self.fit(code, first + 1, condition.mode, condition.left)?;
        let right = self.fit(code, first + 2, condition.mode, condition.right)?;
        let operator = self.func.pool.make(condition.comparison.into(), mode, &[left, right]);
        Some([self.fit(code, first, Mode::VOID, operator)?, left, right])
    }

    /// 1 if the condition holds, else 0.
    pub fn flag(&mut self, condition: Condition) -> Rtx {
        let (condition, word) = (self.canonical(condition), self.word_mode());
        if let Some(holds) = self.outcome(condition) {
            return self.int(holds.into());
        }
        let flag = match self.tested_flag(condition).or_else(|| self.try_either_flag(condition)) {
            Some((flag, sense)) => self.binary_constant(BinaryOp::Xor, word, flag, (!sense).into()),
            None => match self.simpler(condition) {
                Some(simpler) => self.flag(simpler),
                None => {
                    let (one, zero) = (self.int(1), self.int(0));
                    self.select_by_branch(condition, word, one, zero)
                }
            },
        };
        self.note_extension(flag, Mode::BI, false);
        flag
    }

    /// The flag that the condition merely tests, and whether it asks for a 1.
    fn tested_flag(&mut self, Condition { comparison, mode, left, right }: Condition) -> Option<(Rtx, bool)> {
        let is_flag = mode == self.word_mode() && self.pseudo_data(left)?.extension?.from == Mode::BI;
        (is_flag && comparison.is_equality() && right == self.int(0)).then_some((left, comparison == Comparison::Ne))
    }

    /// A flag from `cstore`, and whether it is 1, rather than 0, when the condition holds.
    fn try_either_flag(&mut self, condition: Condition) -> Option<(Rtx, bool)> {
        let code = self.find("cstore", &[condition.mode], "4")?;
        let inverted = condition.inverted();
        let forms = [(condition, true), (condition.swapped(), true), (inverted, false), (inverted.swapped(), false)];
        forms.into_iter().find_map(|(form, sense)| Some((self.try_flag(code, form)?, sense)))
    }

    fn try_flag(&mut self, code: InsnCode, condition: Condition) -> Option<Rtx> {
        self.attempt(|this| {
            let word = this.word_mode();
            let mode = this.operand_mode(code, 0, word);
            let [operator, left, right] = this.comparison_operands(code, 1, mode, condition)?;
            let flag = this.pseudo(mode);
            this.machine()
                .generate(this, code, &[flag, operator, left, right])
                .then(|| this.convert(word, mode, flag, false))
        })
    }

    /// The same test in a mode that the target is more likely to have.
    pub(super) fn simpler(&mut self, condition: Condition) -> Option<Condition> {
        let (Condition { comparison, mode, left, right }, word) = (condition, self.word_mode());
        if mode.is_float() {
            return Some(self.float_condition(condition));
        }
        if mode.bits() >= word.bits() {
            return (mode != word).then(|| self.multiword_condition(condition));
        }
        // Sign extension also keeps the order of unsigned numbers.
        let work = |signed| {
            let needs_extending =
                |&x: &Rtx| self.func.pool.as_int(x).is_none() && self.extended_word(mode, x, signed).is_none();
            [left, right].into_iter().filter(needs_extending).count()
        };
        let signed = !(comparison.is_equality() || comparison.is_unsigned())
            || work(true) < work(false) + usize::from(self.prefers_sign_extension(mode));
        let [left, right] = [left, right].map(|x| self.convert(word, mode, x, signed));
        Some(Condition { comparison, mode: word, left, right })
    }

    /// Puts a constant on the right, and makes it zero where it is one off.
    pub(super) fn canonical(&mut self, mut condition: Condition) -> Condition {
        use Comparison::*;
        if self.promotions(condition.mode).next().is_some() && self.prefers_sign_extension(condition.mode) {
            // Such values are compared as words in any case, and only we know which are extended already.
            condition = self.simpler(condition).unwrap_or(condition);
        }
        let mode = condition.mode;
        if self.constant_bits(mode, condition.left).is_some() {
            condition = condition.swapped();
        }
        let right = self.constant_bits(mode, condition.right).filter(|_| mode.is_int()).map(|bits| mode.signed(bits));
        let comparison = match (condition.comparison, right) {
            (Lt, Some(1)) => Le,
            (Ge, Some(1)) => Gt,
            (Gt, Some(-1)) => Ge,
            (Le, Some(-1)) => Lt,
            (Ltu, Some(1)) | (Leu, Some(0)) => Eq,
            (Geu, Some(1)) | (Gtu, Some(0)) => Ne,
            _ => return condition,
        };
        self.versus_zero(comparison, mode, condition.left)
    }

    /// The answer, if it is known already.
    pub(super) fn outcome(&self, Condition { comparison, mode, left, right }: Condition) -> Option<bool> {
        match (self.constant_bits(mode, left), self.constant_bits(mode, right)?) {
            (Some(left), right) => Some(comparison.fold(mode, left, right)),
            (None, 0) if matches!(comparison, Comparison::Ltu | Comparison::Geu) => Some(comparison == Comparison::Geu),
            _ => None,
        }
    }
}
