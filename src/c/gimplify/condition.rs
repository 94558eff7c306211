//! Conditions: `&&`, `||` and `?:` become branches, and a comparison feeds its branch directly.

use super::emit::scalar_type;
use super::{CType, Lowering, Operand};
use crate::c::builtins::Builtin;
use crate::c::tree::{self, ExprId, ExprKind};
use crate::c::types::TypeKind;
use crate::gimple::{Intrinsic, Type, Value};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::Block;

impl Lowering<'_, '_> {
    /// Whether a condition holds, as a `BOOL`.
    pub(super) fn truth(&mut self, id: ExprId) -> Value {
        match self.tree[id].kind {
            ExprKind::And(first, second) | ExprKind::Or(first, second) => {
                let is_and = matches!(self.tree[id].kind, ExprKind::And(..));
                let arms = [self.func.add_block(), self.func.add_block()];
                self.branch_on(first, arms[0], arms[1]);
                let truth = self.join(arms, |this, holds| {
                    Operand::Scalar(if holds == is_and {
                        this.truth(second)
                    } else {
                        this.constant(Type::BOOL, holds.into())
                    })
                });
                truth.scalar()
            }
            ExprKind::Compare(comparison, left, right) => {
                let ty = self.component(self.tree[left].ty);
                match [self.value(left), self.value(right)] {
                    [Operand::Complex(left), Operand::Complex(right)] => {
                        let [real, imaginary] =
                            [0, 1].map(|part| self.compare_scalars(comparison, left[part], right[part], ty));
                        self.binary(
                            if comparison == tree::Comparison::Equal { BinaryOp::And } else { BinaryOp::Or },
                            real,
                            imaginary,
                        )
                    }
                    [left, right] => self.compare_scalars(comparison, left.scalar(), right.scalar(), ty),
                }
            }
            _ => {
                let value = self.scalar(id);
                self.compare_with_zero(Comparison::Ne, value)
            }
        }
    }

    pub(super) fn branch_on(&mut self, id: ExprId, if_true: Block, if_false: Block) {
        self.branch_expecting(id, None, if_true, if_false);
    }

    /// `expected` is the outcome that `__builtin_expect` calls likely. It is handed down to each test.
    fn branch_expecting(&mut self, id: ExprId, expected: Option<bool>, if_true: Block, if_false: Block) {
        let (tree, types) = (self.tree, self.types);
        let is_integer = |id: ExprId| matches!(types.kind(tree[id].ty), TypeKind::Int(_) | TypeKind::Enum(_));
        let size = |id: ExprId| types.fixed_size(tree[id].ty);
        match tree[id].kind {
            ExprKind::And(first, second) | ExprKind::Or(first, second) => {
                let middle = self.func.add_block();
                if matches!(tree[id].kind, ExprKind::And(..)) {
                    self.branch_expecting(first, expected, middle, if_false);
                } else {
                    self.branch_expecting(first, expected, if_true, middle);
                }
                self.enter(middle);
                self.branch_expecting(second, expected, if_true, if_false);
            }
            ExprKind::Compare(tree::Comparison::NotEqual, operand, zero) if tree[zero].kind == ExprKind::Int(0) => {
                self.branch_expecting(operand, expected, if_true, if_false);
            }
            ExprKind::Compare(tree::Comparison::Equal, operand, zero) if tree[zero].kind == ExprKind::Int(0) => {
                self.branch_expecting(operand, expected.map(|outcome| !outcome), if_false, if_true);
            }
            ExprKind::Convert(operand) if is_integer(id) && is_integer(operand) && size(id) >= size(operand) => {
                self.branch_expecting(operand, expected, if_true, if_false);
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.branch_expecting(second, expected, if_true, if_false);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let arms = [self.func.add_block(), self.func.add_block()];
                self.branch_on(condition, arms[0], arms[1]);
                for (arm, value) in arms.into_iter().zip([then, otherwise]) {
                    self.enter(arm);
                    self.branch_expecting(value, expected, if_true, if_false);
                }
            }
            ExprKind::Builtin { builtin: Builtin::Expect, arguments }
                if let &[operand, likely] = tree.list(arguments)
                    && let ExprKind::Int(likely) = tree[likely].kind =>
            {
                self.branch_expecting(
                    operand,
                    Some(likely != 0).filter(|_| self.unit.options.optimize()),
                    if_true,
                    if_false,
                );
            }
            _ => {
                let mut holds = self.truth(id);
                if let Some(expected) = expected.filter(|_| self.func.constant(holds).is_none()) {
                    let operands = [self.resize(holds, false, Type::I32), self.constant(Type::I32, expected.into())];
                    let hinted = self.intrinsic(Intrinsic::Expect, &operands, Type::I32);
                    holds = self.compare_with_zero(Comparison::Ne, hinted);
                }
                self.branch(holds, if_true, if_false);
            }
        }
    }

    pub(super) fn conditional(&mut self, condition: ExprId, values: [ExprId; 2], ty: CType) -> Operand {
        let is_in_memory = scalar_type(self.types, ty).is_none()
            && !matches!(self.types.kind(ty), TypeKind::Void | TypeKind::Complex(_));
        let result = is_in_memory.then(|| self.temporary(ty));
        let arms = [self.func.add_block(), self.func.add_block()];
        self.branch_on(condition, arms[0], arms[1]);
        self.join(arms, |this, holds| {
            let value = this.value(values[usize::from(!holds)]);
            result.map_or(value, |result| this.store_plainly(result, value))
        })
    }

    /// Runs `arm` for each outcome of `condition`, and merges what the two give.
    pub(super) fn choose(&mut self, condition: Value, arm: impl FnMut(&mut Self, bool) -> Operand) -> Operand {
        let arms = [self.func.add_block(), self.func.add_block()];
        self.branch(condition, arms[0], arms[1]);
        self.join(arms, arm)
    }

    /// Runs `arm` in the block for true and in that for false, and merges what they give. Two values in memory must
    /// be in one place.
    fn join(&mut self, arms: [Block; 2], mut arm: impl FnMut(&mut Self, bool) -> Operand) -> Operand {
        let done = self.func.add_block();
        let is_reached = arms.map(|block| !self.func.cfg.in_edges(block).is_empty());
        let values = [true, false].map(|holds| {
            self.block = Some(arms[usize::from(!holds)]);
            let value = arm(self, holds);
            self.current_block();
            self.jump(done);
            value
        });
        self.block = Some(done);
        match (values, is_reached) {
            ([value, _], [true, false]) | ([_, value], [false, true]) => value,
            ([Operand::Scalar(first), Operand::Scalar(second)], _) => Operand::Scalar(self.phi(&[first, second])),
            ([Operand::Complex(first), Operand::Complex(second)], _) => {
                Operand::Complex([0, 1].map(|part| self.phi(&[first[part], second[part]])))
            }
            ([value, _], _) => value,
        }
    }
}
