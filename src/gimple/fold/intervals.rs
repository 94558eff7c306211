//! Merges two tests of one value into one test, as `c >= '0' & c <= '9'` into `c - '0' <= 9` without sign.

use crate::gimple::{Builder, Function, Op, Type, Value};
use crate::support::arith::{BinaryOp, Comparison};
use std::cmp::Ordering;

/// The `span + 1` values from `low` upward, wrapping round. It is neither empty nor everything.
#[derive(Clone, Copy)]
struct Interval {
    low: u128,
    span: u128,
    mask: u128,
}

impl Interval {
    fn complement(self) -> Self {
        Self { low: (self.low + self.span + 1) & self.mask, span: self.mask - self.span - 1, ..self }
    }

    /// The union, if `other` starts within this interval or just after it. Its span may then pass `mask`.
    fn extended_by(self, other: Self) -> Option<Self> {
        let distance = other.low.wrapping_sub(self.low) & self.mask;
        (distance <= self.span + 1).then(|| Self { span: self.span.max(distance + other.span), ..self })
    }
}

/// Folds the `And` or the `Or` of two conditions.
pub fn fold(b: &mut Builder, is_and: bool, left: Value, right: Value) -> Option<Value> {
    merge_orderings(b, is_and, left, right).or_else(|| merge_intervals(b, is_and, left, right))
}

fn merge_intervals(b: &mut Builder, is_and: bool, left: Value, right: Value) -> Option<Value> {
    let ((value, first), (other, second)) = (interval(b.func, left)?, interval(b.func, right)?);
    if value != other {
        return None;
    }
    // The intersection is the complement of the union of the complements.
    let flip = |interval: Interval| if is_and { interval.complement() } else { interval };
    let (first, second) = (flip(first), flip(second));
    let union = first.extended_by(second).or_else(|| second.extended_by(first))?;
    if union.span >= union.mask {
        return Some(b.constant(Type::BOOL, (!is_and).into()));
    }
    let merged @ Interval { low, span, mask } = flip(union);
    let (high, sign) = ((low + span) & mask, mask / 2 + 1);
    Some(match () {
        _ if span == 0 => b.compare_constant(Comparison::Eq, value, low),
        _ if span == mask - 1 => b.compare_constant(Comparison::Ne, value, high + 1),
        _ if high == mask => b.compare_constant(Comparison::Geu, value, low),
        _ if low == sign => b.compare_constant(Comparison::Le, value, high),
        _ if high == sign - 1 => b.compare_constant(Comparison::Ge, value, low),
        _ => {
            // The shorter of the interval and its complement gives the smaller constant.
            let (test, tested) =
                if span <= mask / 2 { (Comparison::Leu, merged) } else { (Comparison::Gtu, merged.complement()) };
            let moved = b.binary_constant(BinaryOp::Sub, value, tested.low);
            b.compare_constant(test, moved, tested.span)
        }
    })
}

/// The integer that a condition tests, and its values for which the condition holds.
fn interval(func: &Function, condition: Value) -> Option<(Value, Interval)> {
    use Comparison::*;
    let (comparison, value, bound) = func.comparison(condition)?;
    let (ty, bound) = (func.ty(value), func.constant(bound)?);
    let mask = Some(ty.mode.mask()).filter(|_| ty.is_int() && (8..=64).contains(&ty.bits()))?;
    let least = if comparison.is_unsigned() { 0 } else { mask / 2 + 1 };
    let below = bound.wrapping_sub(least) & mask;
    let (low, span) = match comparison {
        Eq | Ne => (bound, 0),
        Le | Leu | Gt | Gtu => (least, Some(below).filter(|&span| span < mask)?),
        _ => (least, below.checked_sub(1)?),
    };
    let (value, added) = func.split_sum(value);
    let interval = Interval { low: low.wrapping_sub(added) & mask, span, mask };
    Some((value, if matches!(comparison, Eq | Lt | Le | Ltu | Leu) { interval } else { interval.complement() }))
}

/// Two comparisons of the same integers or pointers become one.
fn merge_orderings(b: &mut Builder, is_and: bool, left: Value, right: Value) -> Option<Value> {
    use Comparison::*;
    let ((first, x, y), (second, p, q)) = (b.func.comparison(left)?, b.func.comparison(right)?);
    let second = if (x, y) == (p, q) { second } else { ((x, y) == (q, p)).then(|| second.swapped())? };
    let signs_agree = first.is_equality() || second.is_equality() || first.is_unsigned() == second.is_unsigned();
    if !signs_agree || !b.func.ty(x).mode.is_int() {
        return None;
    }
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(Some);
    let combine = |a, b| if is_and { a && b } else { a || b };
    let outcomes = orders.map(|order| combine(first.holds(order), second.holds(order)));
    Some(match [Eq, Ne, Lt, Le, Gt, Ge].into_iter().find(|test| orders.map(|order| test.holds(order)) == outcomes) {
        Some(test) => {
            b.value(Op::Compare(test.with_sign(first.is_unsigned() || second.is_unsigned())), &[x, y], Type::BOOL)
        }
        None => b.constant(Type::BOOL, outcomes[0].into()),
    })
}
