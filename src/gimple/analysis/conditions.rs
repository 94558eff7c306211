//! What the branches that lead to a block say about a condition or a value, worked out on demand.

use super::facts::{self, Facts};
use crate::gimple::{Function, Op, Value};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::cfg::{Block, Edge};
use crate::support::dominators::Dominators;
use smallvec::SmallVec;
use std::cmp::Ordering;

/// How many dominators are looked at.
const MOST_DOMINATORS: usize = 24;

/// A comparison that is known to hold.
pub type Relation = (Comparison, Value, Value);

/// The conditions that are known at some point.
#[derive(Clone, Default)]
pub struct Conditions {
    pub values: SmallVec<[(Value, bool); 16]>,
    pub relations: SmallVec<[Relation; 16]>,
}

impl Conditions {
    /// What holds on entry to the block.
    pub fn at(func: &Function, dominators: &Dominators, block: Block) -> Self {
        let mut conditions = Self::default();
        let above = std::iter::successors(Some(block), |&block| dominators.parent(block)).take(MOST_DOMINATORS);
        above.filter_map(|block| func.sole_entry(block)).for_each(|edge| conditions.take_edge(func, edge));
        conditions
    }

    /// Adds what taking the edge shows.
    pub fn take_edge(&mut self, func: &Function, edge: Edge) {
        if let Some((condition, holds)) = func.edge_condition(edge) {
            self.assume(func, condition, holds, 3);
        }
    }

    fn assume(&mut self, func: &Function, condition: Value, holds: bool, depth: u32) {
        self.values.push((condition, holds));
        if let Some((comparison, left, right)) = func.comparison(condition) {
            let comparison = if holds { comparison } else { comparison.inverted(func.ty(left).mode) };
            self.relations.push((comparison, left, right));
        } else if let Some(depth) = depth.checked_sub(1) {
            if let Some(opposite) = func.operand_of(Op::Unary(UnaryOp::Not), condition) {
                self.assume(func, opposite, !holds, depth);
            } else if let Some((op, left, right)) = func.binary(condition)
                && op == if holds { BinaryOp::And } else { BinaryOp::Or }
            {
                self.assume(func, left, holds, depth);
                self.assume(func, right, holds, depth);
            }
        }
    }

    /// The known relations of `value`, each with `value` on the left and given without it.
    fn relations_of(&self, value: Value) -> impl Iterator<Item = (Comparison, Value)> {
        self.relations.iter().filter_map(move |&(comparison, left, right)| {
            if left == value {
                Some((comparison, right))
            } else {
                (right == value).then(|| (comparison.swapped(), left))
            }
        })
    }

    /// Sharpens what is known of a value elsewhere. `None` means that this point cannot be reached.
    pub fn refine(&self, func: &Function, value: Value, facts: Facts) -> Option<Facts> {
        if let Some(&(_, holds)) = self.values.iter().find(|known| known.0 == value) {
            return Some(facts.with_value(holds.into()));
        }
        let assume = |facts: Facts, (test, other)| facts.assume(test, facts::of(func, other)?);
        let mut facts = self.relations_of(value).try_fold(facts, assume)?;
        // A test of something made from the value, such as one of its bits, tells of the value too.
        for &(test, tested, other) in &self.relations {
            if func.defining_stmt(tested).is_some_and(|stmt| func[stmt].args.first() == Some(&value))
                && let Some(known) = facts::of(func, tested)
                && let Some((_, derived)) = facts::backward(func, tested, assume(known, (test, other))?)
            {
                facts = facts.meet(derived)?;
            }
        }
        Some(facts)
    }

    /// The outcome of a comparison, from earlier comparisons of the same two values.
    pub fn decide(&self, func: &Function, (comparison, left, right): Relation) -> Option<bool> {
        let orders = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
        let outcomes = |test: Comparison| (0..4).fold(0, |set, bit| set | u8::from(test.holds(orders[bit])) << bit);
        let mut possible = if func.ty(left).is_float() { 0b1111 } else { 0b0111 };
        for (known, _) in self.relations_of(left).filter(|relation| relation.1 == right) {
            let has_same_sign = known.is_unsigned() == comparison.is_unsigned() || comparison.is_equality();
            if has_same_sign || known.is_equality() {
                possible &= outcomes(known);
            }
        }
        match possible & outcomes(comparison) {
            0 => Some(false),
            holding => (holding == possible).then_some(true),
        }
    }
}
