//! Makes the operations that a target lacks out of those that it may have.

use super::narrow::Narrower;
use super::recipe::{Kind, Node};
use super::vectors::Vectors;
use crate::gimple::Op;
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::{Comparison, Conversion, UnaryOp, reciprocal};
use crate::support::mode::Mode;

impl Narrower<'_> {
    /// The node for an operation on nodes that have been rewritten already.
    pub(super) fn build(&mut self, kind: Kind, mode: Mode, args: &[Node], guard: Option<Node>) -> Node {
        let varies = args.iter().any(|&arg| !self.recipe[arg].is_uniform) || !matches!(kind, Kind::Plain(_));
        let composed = self.vectors.filter(|_| varies).and_then(|vectors| match kind {
            Kind::Plain(Op::Binary(op, _)) if op.is_division() && mode.is_int() => self.divide(vectors, op, args),
            _ if vectors.operation(kind, self.recipe.mode(args[0]), mode).is_some() => None,
            Kind::Plain(Op::Convert(conversion)) => self.convert(conversion, args[0], mode, guard),
            _ if mode.is_int() && mode != Mode::BI => self.arithmetic(kind, args),
            _ => None,
        });
        composed.unwrap_or_else(|| self.recipe.apply(kind, mode, args, guard))
    }

    fn binary(&mut self, op: BinaryOp, a: Node, b: Node) -> Node {
        self.build(Kind::binary(op), self.recipe.mode(a), &[a, b], None)
    }

    fn arithmetic(&mut self, kind: Kind, args: &[Node]) -> Option<Node> {
        let (a, mode) = (args[0], self.recipe.mode(args[0]));
        let zero = self.recipe.constant(mode, 0);
        Some(match kind {
            Kind::Distance { signed } => {
                let [larger, smaller] =
                    if signed { [Max, Min] } else { [UMax, UMin] }.map(|op| self.binary(op, a, args[1]));
                self.binary(Sub, larger, smaller)
            }
            Kind::Plain(Op::Unary(UnaryOp::Neg)) => self.binary(Sub, zero, a),
            Kind::Plain(Op::Unary(UnaryOp::Not)) => self.recipe.binary_constant(Xor, a, -1),
            Kind::Plain(Op::Unary(UnaryOp::Abs)) => {
                let negated = self.binary(Sub, zero, a);
                self.binary(Max, a, negated)
            }
            Kind::Plain(Op::Binary(op @ (Min | Max | UMin | UMax), _)) => {
                let order = if matches!(op, Min | UMin) { Comparison::Lt } else { Comparison::Gt };
                let test = Kind::Plain(Op::Compare(order.with_sign(matches!(op, UMin | UMax))));
                let test = self.recipe.apply(test, Mode::BI, args, None);
                self.recipe.apply(Kind::SELECT, mode, &[test, a, args[1]], None)
            }
            Kind::Plain(Op::Binary(op @ (Rotl | Rotr), _)) => {
                let width = i128::from(mode.bits());
                let rest = match self.recipe.number(args[1]) {
                    Some(count) => self.recipe.constant(mode, -count & (width - 1)),
                    None => {
                        let negated = self.binary(Sub, zero, args[1]);
                        self.recipe.binary_constant(And, negated, width - 1)
                    }
                };
                let (left, right) = if op == Rotl { (args[1], rest) } else { (rest, args[1]) };
                let (high, low) = (self.recipe.binary(Shl, a, left), self.recipe.binary(LShr, a, right));
                self.binary(Or, high, low)
            }
            _ => return None,
        })
    }

    /// Converts between an integer and a float of another width by way of the same width, where that is exact.
    fn convert(&mut self, conversion: Conversion, node: Node, to: Mode, guard: Option<Node>) -> Option<Node> {
        use Conversion::*;
        let (from, kind) = (self.recipe.mode(node), Kind::convert(conversion));
        match conversion {
            SignedToFloat | UnsignedToFloat if from.bits() < to.bits() => {
                let wider = self.recipe.resize(node, from.double()?, conversion == SignedToFloat);
                Some(self.build(kind, to, &[wider], guard))
            }
            FloatToSigned | FloatToUnsigned if from.bits() > to.bits() => {
                let wider = self.build(kind, to.double()?, &[node], guard);
                Some(self.recipe.resize(wider, to, false))
            }
            _ => None,
        }
    }

    /// Division by a positive constant, through shifts or a multiplication by its reciprocal.
    fn divide(&mut self, vectors: Vectors, op: BinaryOp, args: &[Node]) -> Option<Node> {
        let (x, mode, signed) = (args[0], self.recipe.mode(args[0]), matches!(op, Div | Rem));
        let divisor = self.recipe.number(args[1]).filter(|&divisor| divisor > 0)? as u128;
        let (width, high) = (mode.bits(), if signed { MulHigh } else { UMulHigh });
        let recipe = &mut *self.recipe;
        let signs = recipe.binary_constant(AShr, x, (width - 1).into());
        let quotient = if divisor.is_power_of_two() {
            let bias = recipe.binary_constant(And, signs, divisor as i128 - 1);
            let biased = if signed { recipe.binary(Add, x, bias) } else { x };
            recipe.binary_constant(if signed { AShr } else { LShr }, biased, divisor.ilog2().into())
        } else {
            let (multiplier, shift) = reciprocal(divisor, width - u32::from(signed), width);
            let product =
                vectors.has(Kind::binary(high), mode).then(|| recipe.binary_constant(high, x, multiplier as i128))?;
            let rest = i128::from(shift - width);
            if signed {
                let sum = if mode.signed(multiplier) < 0 { recipe.binary(Add, product, x) } else { product };
                let floor = recipe.binary_constant(AShr, sum, rest);
                recipe.binary(Sub, floor, signs)
            } else if multiplier <= mode.mask() {
                recipe.binary_constant(LShr, product, rest)
            } else {
                // The multiplier has one bit too many, whose share is added without overflowing.
                let share = recipe.binary(Sub, x, product);
                let half = recipe.binary_constant(LShr, share, 1);
                let sum = recipe.binary(Add, half, product);
                recipe.binary_constant(LShr, sum, rest - 1)
            }
        };
        let multiple = recipe.binary(Mul, quotient, args[1]);
        Some(if matches!(op, Div | UDiv) { quotient } else { recipe.binary(Sub, x, multiple) })
    }
}
