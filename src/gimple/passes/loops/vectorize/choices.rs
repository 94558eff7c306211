//! Finds the choices that are operations of their own: minimum, maximum, clamps, absolute values and differences.
//!
//! C compares in `int` and often chooses in a narrower type, so each arm need only be the low part of what is expected.

use super::recipe::{Kind, Node, Recipe};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};

/// A number held within bounds, either of which may be absent.
#[derive(Clone, Copy)]
pub struct Clamp {
    pub node: Node,
    pub low: i128,
    pub high: i128,
}

/// `larger > smaller ? if_larger : otherwise`, or the same with `>=`.
#[derive(Clone, Copy)]
struct Choice {
    larger: Node,
    smaller: Node,
    is_strict: bool,
    signed: bool,
    if_larger: Node,
    otherwise: Node,
}

impl Recipe {
    /// Looks through signed minima and maxima with constants.
    pub fn as_clamp(&self, node: Node) -> Clamp {
        let bounded = || {
            let (op, inner, bound) = self.as_binary(node).filter(|_| self.mode(node).is_int())?;
            let bound = self.number(bound).filter(|_| matches!(op, BinaryOp::Min | BinaryOp::Max))?;
            let inner = self.as_clamp(inner);
            let limit = |it: i128| if op == BinaryOp::Min { it.min(bound) } else { it.max(bound) };
            Some(Clamp { low: limit(inner.low), high: limit(inner.high), ..inner })
        };
        bounded().unwrap_or(Clamp { node, low: i128::MIN, high: i128::MAX })
    }

    pub(super) fn recognize_choice(&mut self, condition: Node, if_true: Node, if_false: Node) -> Option<Node> {
        let (test, left, right) = self.as_comparison(condition)?;
        let mode = self.mode(if_true);
        if test.is_equality() || !mode.is_int() || !self.mode(left).is_int() {
            return None;
        }
        let (signed, test) = (!test.is_unsigned(), test.with_sign(false));
        let wide = mode.max(self.mode(left));
        let [left, right] = [left, right].map(|node| self.resize(node, wide, signed));
        let (larger, smaller) =
            if matches!(test, Comparison::Gt | Comparison::Ge) { (left, right) } else { (right, left) };
        let is_strict = matches!(test, Comparison::Gt | Comparison::Lt);
        let choice = Choice { larger, smaller, is_strict, signed, if_larger: if_true, otherwise: if_false };
        let found = (self.extreme(choice).or_else(|| self.clamp(choice)))
            .or_else(|| self.absolute_difference(choice))
            .or_else(|| self.absolute_value(choice))?;
        Some(self.resize(found, mode, false))
    }

    fn is_low_part(&mut self, arm: Node, whole: Node) -> bool {
        arm == self.resize(whole, self.mode(arm), false)
    }

    fn extreme(&mut self, Choice { larger, smaller, signed, if_larger, otherwise, .. }: Choice) -> Option<Node> {
        use BinaryOp::*;
        let op = if self.is_low_part(if_larger, larger) && self.is_low_part(otherwise, smaller) {
            [UMax, Max]
        } else if self.is_low_part(if_larger, smaller) && self.is_low_part(otherwise, larger) {
            [UMin, Min]
        } else {
            return None;
        };
        Some(self.binary(op[usize::from(signed)], larger, smaller))
    }

    /// A comparison with a constant, of which one arm is a bound and the other the number, perhaps clamped already.
    fn clamp(&mut self, choice: Choice) -> Option<Node> {
        let Choice { larger, smaller, is_strict, if_larger, otherwise, .. } = Some(choice).filter(|it| it.signed)?;
        // `above` is chosen from `first` upward.
        let (node, first, above, below) = match (self.number(larger), self.number(smaller)) {
            (None, Some(bound)) => (larger, bound + i128::from(is_strict), if_larger, otherwise),
            (Some(bound), None) => (smaller, bound + i128::from(!is_strict), otherwise, if_larger),
            _ => return None,
        };
        let mode = self.mode(node);
        let attempts = [(BinaryOp::Min, above, below), (BinaryOp::Max, below, above)];
        attempts.into_iter().find_map(|(op, fixed, other)| {
            let number = self.number(fixed)?;
            let is_bound = |&bound: &i128| self.mode(fixed).signed(bound as u128) == number;
            let bound = [first - 1, first].into_iter().find(is_bound).filter(|&it| mode.signed(it as u128) == it)?;
            let whole = match self.operands(Kind::convert(Conversion::Truncate), other) {
                _ if self.is_low_part(other, node) => node,
                Some([whole]) => whole,
                None => other,
            };
            let inner = self.as_clamp(whole);
            let is_within = whole == node || (inner.node == node && (inner.low..=inner.high).contains(&bound));
            is_within.then(|| self.binary_constant(op, whole, bound))
        })
    }

    /// Whether `arm` is the low part of `a - b`.
    fn is_difference(&mut self, arm: Node, a: Node, b: Node) -> bool {
        let (whole, mode) = (self.binary(BinaryOp::Sub, a, b), self.mode(arm));
        let [a, b] = [a, b].map(|node| self.resize(node, mode, false));
        self.is_low_part(arm, whole) || arm == self.binary(BinaryOp::Sub, a, b)
    }

    fn absolute_difference(&mut self, choice: Choice) -> Option<Node> {
        let Choice { larger, smaller, signed, if_larger, otherwise, .. } = choice;
        let is_distance =
            self.is_difference(if_larger, larger, smaller) && self.is_difference(otherwise, smaller, larger);
        is_distance.then(|| self.distance(signed, larger, smaller))
    }

    fn absolute_value(&mut self, choice: Choice) -> Option<Node> {
        let Choice { larger, smaller, is_strict, if_larger, otherwise, .. } = Some(choice).filter(|it| it.signed)?;
        let (node, positive, negative) = match (self.number(larger), self.number(smaller)) {
            (_, Some(0)) => (larger, if_larger, otherwise),
            (_, Some(-1)) if is_strict => (larger, if_larger, otherwise),
            (Some(0), _) => (smaller, otherwise, if_larger),
            _ => return None,
        };
        let [whole, part] = [node, positive].map(|it| self.unary(UnaryOp::Neg, it));
        let is_absolute = self.is_low_part(positive, node) && (negative == part || self.is_low_part(negative, whole));
        is_absolute.then(|| self.unary(UnaryOp::Abs, node))
    }
}
