//! Finds the added instructions that compute in more bits than their result has, such as an average or a rounded product.
//!
//! Combine comes too late for them: by then a double word is two words, and nothing says that a sum cannot overflow. So
//! the whole expression is offered to the description here, as `(truncate (ashiftrt (plus (sign_extend a) …) …))`.
//! If an instruction matches, the statements that it covers are left dead.

use super::Expander;
use crate::gimple::{NoWrap, Op, Value};
use crate::rtl::{Code, InsnKind, Rtx};
use crate::support::arith::{BinaryOp, Conversion};
use crate::support::mode::Mode;

const MOST_OPERATIONS: u32 = 8;

/// An expression that is being built in the mode `wide`.
struct Tree {
    wide: Mode,
    operations: u32,
    /// About what the operations cost one by one.
    cost: u32,
}

impl Expander<'_> {
    /// Computes `result`, which `op` gives from `args`, by one such instruction.
    pub(super) fn exact_instruction(&mut self, op: Op, result: Value, args: &[Value]) -> Option<Rtx> {
        let mode = self.source.ty(result).mode;
        let (wide, root) = match op {
            _ if !self.emitter.machine().has_emulable_parts() || !self.options.optimize() => return None,
            _ if !mode.is_int() || !(8..=self.emitter.word_mode().bits()).contains(&mode.bits()) => return None,
            Op::Convert(Conversion::Truncate) if self.usage.values[args[0]].count == 1 => (self.mode(args[0]), args[0]),
            Op::Binary(BinaryOp::AShr, _) => (mode.double()?, result),
            _ => return None,
        };
        let (start, mut tree) = (self.emitter.sequence.len(), Tree { wide, operations: 0, cost: 0 });
        let found = self.operation_in(&mut tree, root).filter(|_| tree.operations > 1).and_then(|x| {
            let other_shift = self.with_other_shift(x, mode);
            [x].into_iter().chain(other_shift).find_map(|x| self.try_truncated(mode, x, tree.cost))
        });
        if found.is_none() {
            self.emitter.sequence.truncate(start);
        }
        found
    }

    /// Either right shift will do if the bits that it brings in are cut off.
    fn with_other_shift(&mut self, x: Rtx, mode: Mode) -> Option<Rtx> {
        let pool = &mut self.emitter.func.pool;
        let other = if pool.code(x) == Code::Ashiftrt { Code::Lshiftrt } else { Code::Ashiftrt };
        let ([shifted, count], wide) =
            (pool.unpack(x, Code::Ashiftrt).or(pool.unpack(x, Code::Lshiftrt))?, pool.mode(x));
        let is_cut_off = (0..=(wide.bits() - mode.bits()).into()).contains(&pool.as_int(count)?);
        is_cut_off.then(|| pool.make(other, wide, &[shifted, count]))
    }

    fn try_truncated(&mut self, mode: Mode, x: Rtx, budget: u32) -> Option<Rtx> {
        let (word, emitter) = (self.emitter.word_mode(), &mut self.emitter);
        let narrow = emitter.func.pool.make(Code::Truncate, mode, &[x]);
        let extended = (mode != word).then(|| emitter.func.pool.make(Code::SignExtend, word, &[narrow]));
        extended.into_iter().chain([narrow]).find_map(|source| {
            let (machine, own) = (emitter.machine(), emitter.func.pool.mode(source));
            let result = emitter.pseudo(own);
            let set = emitter.func.pool.set(result, source);
            let found = machine.recognize(emitter.func, set)?;
            (machine.cost(emitter.func, found.code, found.pattern, emitter.for_size) <= budget).then_some(())?;
            emitter.emit(InsnKind::Plain, found.pattern);
            if own != mode {
                emitter.note_extension(result, mode, true);
            }
            Some(emitter.lowpart(mode, own, result))
        })
    }

    /// The operation that defines `value`, in the tree's mode. A narrower one must be known not to overflow.
    fn operation_in(&mut self, tree: &mut Tree, value: Value) -> Option<Rtx> {
        use BinaryOp::*;
        let (source, mode) = (self.source, self.mode(value));
        let stmt = &source[source.defining_stmt(value)?];
        let Op::Binary(op, promises) = stmt.op else { return None };
        let is_exact = op == AShr || (matches!(op, Add | Sub | Mul) && promises.contains(NoWrap::SIGNED));
        if (mode != tree.wide && !is_exact) || tree.operations == MOST_OPERATIONS || op.is_division() {
            return None;
        }
        tree.operations += 1;
        tree.cost += if op == Mul { 12 } else { 4 } * self.emitter.word_count(mode);
        let operands = [self.operand_in(tree, stmt.args[0])?, self.operand_in(tree, stmt.args[1])?];
        Some(self.emitter.func.pool.make(op.into(), tree.wide, &operands))
    }

    fn operand_in(&mut self, tree: &mut Tree, value: Value) -> Option<Rtx> {
        let source = self.source;
        if let Some(constant) = source.signed_constant(value) {
            return Some(self.emitter.int(constant.try_into().ok()?));
        }
        if self.usage.values[value].count == 1
            && let Some(operation) = self.operation_in(tree, value)
        {
            return Some(operation);
        }
        let (code, leaf) = match source.defining_stmt(value).map(|stmt| &source[stmt]) {
            _ if self.mode(value) != tree.wide => (Code::SignExtend, value),
            Some(stmt) if let Op::Convert(it @ (Conversion::SignExtend | Conversion::ZeroExtend)) = stmt.op => {
                (it.into(), stmt.args[0])
            }
            _ => return None,
        };
        let x = Some(leaf).filter(|&it| source.ty(it).mode != Mode::BI).map(|it| self.value(it))?;
        self.emitter.is_register(x).then(|| self.emitter.func.pool.make(code, tree.wide, &[x]))
    }
}
