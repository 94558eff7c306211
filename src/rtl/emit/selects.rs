//! Choosing between two values: by arithmetic on a flag, by a conditional move, or by a branch.

use super::parts::Words;
use super::{Condition, Emitter, operation_pattern};
use crate::rtl::{Code, InsnCode, Rtx};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::mode::Mode;

impl Emitter<'_> {
    pub fn select(&mut self, condition: Condition, mode: Mode, if_true: Rtx, if_false: Rtx) -> Rtx {
        // An overlay's instruction is written for the comparison as C has it, not for its extension to a word.
        let machine = self.machine();
        if let Some(code) = operation_pattern(machine, Code::IfThenElse, mode)
            && machine.pattern(code).is_stand_in
            && condition.mode == mode
            && let Some(result) = self.attempt(|this| this.move_if(code, condition, mode, if_true, if_false))
        {
            return result;
        }
        let condition = self.canonical(condition);
        if let Some(holds) = self.outcome(condition).or((if_true == if_false).then_some(true)) {
            return if holds { if_true } else { if_false };
        }
        (self.select_constants(condition, mode, if_true, if_false))
            .or_else(|| self.attempt(|this| this.conditional_move(condition, mode, if_true, if_false)))
            .unwrap_or_else(|| self.select_by_branch(condition, mode, if_true, if_false))
    }

    /// Two constants that differ by a power of two are the smaller one plus a shifted flag.
    fn select_constants(&mut self, condition: Condition, mode: Mode, if_true: Rtx, if_false: Rtx) -> Option<Rtx> {
        let (a, b) = (self.func.pool.as_int(if_true)?, self.func.pool.as_int(if_false)?);
        let distance = a.abs_diff(b);
        if !distance.is_power_of_two() || (distance > 1 && a.min(b) != 0) {
            return None;
        }
        let word = self.word_mode();
        let flag = self.flag(if a > b { condition } else { condition.inverted() });
        let step = self.binary_constant(BinaryOp::Shl, word, flag, distance.ilog2().into());
        let result = self.binary_constant(BinaryOp::Add, word, step, a.min(b).into());
        if result != flag && mode != word {
            self.note_extension(result, mode, true);
        }
        Some(self.lowpart(mode, word, result))
    }

    fn conditional_move(&mut self, mut condition: Condition, mode: Mode, if_true: Rtx, if_false: Rtx) -> Option<Rtx> {
        let (machine, word) = (self.machine(), self.word_mode());
        let is_multiword = self.is_multiword(mode);
        let mut modes = [if is_multiword { word } else { mode }].into_iter().chain(self.promotions(mode));
        let (moved, code) = modes.find_map(|it| Some((it, operation_pattern(machine, Code::IfThenElse, it)?)))?;
        while self.find("cbranch", &[condition.mode], "4").is_none() {
            condition = self.simpler(condition)?;
        }
        if is_multiword {
            let pairs = self.words(mode, if_true).into_iter().zip(self.words(mode, if_false));
            let words = pairs.map(|(a, b)| self.move_if(code, condition, word, a, b)).collect::<Option<Words>>()?;
            return Some(self.group(mode, &words));
        }
        let [if_true, if_false] = [if_true, if_false].map(|x| self.lowpart(moved, mode, x));
        let result = self.move_if(code, condition, moved, if_true, if_false)?;
        Some(self.lowpart(mode, moved, result))
    }

    /// Emits `mov<mode>cc`, on the condition itself or else on its flag.
    fn move_if(
        &mut self,
        code: InsnCode,
        condition: Condition,
        mode: Mode,
        if_true: Rtx,
        if_false: Rtx,
    ) -> Option<Rtx> {
        let on = |this: &mut Self, Condition { comparison, mode: compared, left, right }| {
            let left = this.force_reg(compared, left);
            let right = if right == this.int(0) { right } else { this.force_reg(compared, right) };
            let operator = this.func.pool.make(comparison.into(), Mode::VOID, &[left, right]);
            this.try_pattern(code, mode, &[(Mode::VOID, operator), (mode, if_true), (mode, if_false)])
        };
        self.attempt(|this| on(this, condition)).or_else(|| {
            let flag = self.flag(condition);
            let is_set = self.versus_zero(Comparison::Ne, self.word_mode(), flag);
            on(self, is_set)
        })
    }

    /// Assumes one value, and branches round the move of the other.
    pub(super) fn select_by_branch(&mut self, condition: Condition, mode: Mode, if_true: Rtx, if_false: Rtx) -> Rtx {
        // A register that is assumed may need no move at all, while a constant always needs one.
        let assumes_false = self.is_register(if_false) && !self.is_register(if_true) && condition.mode.is_int();
        let (keeps, assumed, other) =
            if assumes_false { (condition.inverted(), if_false, if_true) } else { (condition, if_true, if_false) };
        let (result, done) = (self.copy_to_variable(mode, assumed), self.new_label());
        self.branch(keeps, done, 0.5);
        self.emit_move(result, other);
        self.place_label(done);
        self.copy_to_variable(mode, result)
    }
}
