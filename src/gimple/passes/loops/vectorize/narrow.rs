//! Rewrites a recipe so that each operation is done in the narrowest lanes that give the same result, and with
//! operations that the target has.
//!
//! C computes in `int` whatever its data are. `(a + b + 1) >> 1` on bytes needs 16 bits, or 8 with an averaging
//! instruction, and a sum that is clamped to the range of its operands is a saturating one.
//! Two things allow narrowing: that only the low bits of a result are wanted, and that its range is small.

use super::recipe::{Expression, Kind, Node, Recipe};
use super::vectors::Vectors;
use crate::gimple::Op;
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::{Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;
use hashbrown::HashMap;

pub struct Narrower<'a> {
    pub recipe: &'a mut Recipe,
    /// Without these, only what depends on a reduction's phi is rewritten, to undo its promotion to `int`.
    pub(super) vectors: Option<Vectors<'a>>,
    known: HashMap<(Node, Mode), Node>,
}

/// The integer modes from `least` bits up to `widest`.
fn widths(least: u32, widest: Mode) -> impl Iterator<Item = Mode> {
    Mode::INTEGERS.into_iter().filter(move |mode| mode.bits() >= least.min(widest.bits()) && *mode <= widest)
}

impl<'a> Narrower<'a> {
    pub fn new(recipe: &'a mut Recipe, vectors: Option<Vectors<'a>>) -> Self {
        Self { recipe, vectors, known: HashMap::new() }
    }

    pub fn whole(&mut self, node: Node) -> Node {
        self.low(node, self.recipe.mode(node))
    }

    /// The low bits of an integer as a node of `mode`, or all of anything else.
    pub fn low(&mut self, node: Node, mode: Mode) -> Node {
        if self.recipe[node].is_uniform || (self.vectors.is_none() && !self.recipe[node].carries) {
            return self.recipe.resize(node, mode, false);
        }
        if let Some(&known) = self.known.get(&(node, mode)) {
            return known;
        }
        let is_number = mode.is_int() && mode != Mode::BI;
        let narrowed = if is_number { self.integer(node, mode) } else { self.comparison(node) };
        let rewritten = narrowed.unwrap_or_else(|| {
            let Expression { kind, mode: own, args, guard } = self.recipe[node].expression.clone();
            let args: Vec<_> = args.into_iter().map(|arg| self.whole(arg)).collect();
            let guard = guard.map(|guard| self.whole(guard));
            let same = if args.is_empty() { node } else { self.build(kind, own, &args, guard) };
            self.recipe.resize(same, mode, false)
        });
        self.known.insert((node, mode), rewritten);
        rewritten
    }

    fn integer(&mut self, node: Node, mode: Mode) -> Option<Node> {
        let Expression { kind, mode: own, args, guard } = self.recipe[node].expression.clone();
        let source = if self.recipe[node].carries { mode.bits() } else { self.recipe[node].source_bits };
        match kind {
            Kind::Induction(_) if mode != own => return Some(self.recipe.leaf(kind, mode, false, None)),
            Kind::Plain(Op::Convert(Conversion::Truncate)) => return Some(self.low(args[0], mode)),
            _ if let Some((inner, signed)) = self.recipe.as_extension(node) => {
                let inner = self.low(inner, mode.min(self.recipe.mode(inner)));
                return Some(self.recipe.resize(inner, mode, signed));
            }
            _ if args.is_empty() || guard.is_some() => return None,
            _ => {}
        }
        let fitting = |narrow| [false, true].into_iter().find(|&it| self.recipe.fits(node, narrow, it));
        let mut narrower = widths(source, mode).filter(|&narrow| source > 0 && narrow < mode);
        if let Some((narrow, signed)) = narrower.find_map(|narrow| Some((narrow, fitting(narrow)?))) {
            let part = self.low(node, narrow);
            return Some(self.recipe.resize(part, mode, signed));
        }
        let work = widths(source.max(mode.bits()), own).next()?;
        let (result, signed) = match kind {
            Kind::Plain(Op::Binary(Add | Sub | Mul | And | Or | Xor, _) | Op::Unary(UnaryOp::Neg | UnaryOp::Not)) => {
                (self.in_mode(kind, work, &args), false)
            }
            Kind::Plain(Op::Binary(Shl, _)) if (0..work.bits().into()).contains(&self.recipe.number(args[1])?) => {
                (self.in_mode(kind, work, &args), false)
            }
            Kind::Plain(Op::Select) => {
                let args = [self.whole(args[0]), self.low(args[1], work), self.low(args[2], work)];
                (self.recipe.apply(kind, work, &args, None), false)
            }
            Kind::Plain(Op::Binary(op @ (LShr | AShr), _)) => self.right_shift(op == AShr, args[0], args[1], mode)?,
            Kind::Plain(Op::Binary(Min | Max, _)) if let Some(sum) = self.saturation(node) => sum,
            Kind::Plain(Op::Binary(op @ (Min | Max | UMin | UMax | Div | UDiv | Rem | URem), _)) => {
                let (unsigned_op, signed_op) = twins(op);
                let (narrow, signed) = self.common_width(&args, op == signed_op)?;
                // The most negative number over -1 overflows.
                let is_safe = !(signed && op.is_division()) || self.recipe.is_nonnegative(args[1]);
                let kind = Kind::binary(if signed { signed_op } else { unsigned_op });
                (is_safe.then(|| self.in_mode(kind, narrow, &args))?, signed)
            }
            Kind::Distance { signed } => {
                let (narrow, signed) = self.common_width(&args, signed)?;
                (self.in_mode(Kind::Distance { signed }, narrow, &args), false)
            }
            Kind::Plain(Op::Unary(UnaryOp::Abs)) => {
                let narrow = widths(source, own).find(|&narrow| self.recipe.fits(args[0], narrow, true))?;
                (self.in_mode(kind, narrow, &args), false)
            }
            _ => return None,
        };
        Some(self.recipe.resize(result, mode, signed))
    }

    fn in_mode(&mut self, kind: Kind, mode: Mode, args: &[Node]) -> Node {
        let args: Vec<_> = args.iter().map(|&arg| self.low(arg, mode)).collect();
        self.build(kind, mode, &args, None)
    }

    /// The narrowest mode that holds all the numbers, and whether it is to be read with sign.
    pub fn common_width(&self, nodes: &[Node], signed: bool) -> Option<(Mode, bool)> {
        let (recipe, own) = (&*self.recipe, self.recipe.mode(nodes[0]));
        let source = nodes.iter().map(|&node| recipe[node].source_bits).max()?;
        let holds = |narrow, signed| nodes.iter().all(|&node| recipe.fits(node, narrow, signed));
        widths(source, own).find_map(|narrow| match narrow {
            _ if narrow == own => Some((own, signed)),
            _ if holds(narrow, false) => Some((narrow, false)),
            _ => (signed && holds(narrow, true)).then_some((narrow, true)),
        })
    }

    fn comparison(&mut self, node: Node) -> Option<Node> {
        let (test, a, b) = self.recipe.as_comparison(node).filter(|it| self.recipe.mode(it.1).is_int())?;
        let (narrow, signed) = self.common_width(&[a, b], !test.is_unsigned())?;
        let test = if test.is_equality() { test } else { Comparison::with_sign(test, !signed) };
        let args = [self.low(a, narrow), self.low(b, narrow)];
        Some(self.build(Kind::Plain(Op::Compare(test)), Mode::BI, &args, None))
    }

    /// Gives at least the low bits that `wanted` has, with how to extend them if they are fewer.
    fn right_shift(&mut self, signed: bool, shifted: Node, count: Node, wanted: Mode) -> Option<(Node, bool)> {
        let own = self.recipe.mode(shifted);
        let places = u32::try_from(self.recipe.number(count)?).ok().filter(|&places| places < own.bits())?;
        if let Some(found) =
            self.average(shifted, places, signed).or_else(|| self.high_product(shifted, places, signed))
        {
            return Some(found);
        }
        let candidates = widths(self.recipe[shifted].source_bits.max(places + 1), own);
        let (narrow, signed) = candidates.into_iter().find_map(|narrow| match narrow {
            _ if narrow == own => Some((own, signed)),
            _ if self.recipe.fits(shifted, narrow, false) => Some((narrow, false)),
            _ if signed && self.recipe.fits(shifted, narrow, true) => Some((narrow, true)),
            _ => (places + wanted.bits() <= narrow.bits()).then_some((narrow, false)),
        })?;
        Some((self.in_mode(Kind::binary(if signed { AShr } else { LShr }), narrow, &[shifted, count]), signed))
    }

    /// The width that the operands of an operation have, if that is less than its own and the target has `kind` there.
    fn special(
        &mut self,
        args: [Node; 2],
        signed: bool,
        kind: impl Fn(Mode, bool) -> Option<Kind>,
    ) -> Option<(Node, bool)> {
        let (narrow, signed) = self.common_width(&args, signed).filter(|it| it.0 < self.recipe.mode(args[0]))?;
        let kind = kind(narrow, signed).filter(|&kind| self.vectors.is_some_and(|it| it.has(kind, narrow)))?;
        Some((self.in_mode(kind, narrow, &args), signed))
    }

    fn average(&mut self, sum: Node, places: u32, signed: bool) -> Option<(Node, bool)> {
        let recipe = &*self.recipe;
        let terms = |node| recipe.operands::<2>(Kind::binary(Add), node);
        let without_one = |node| terms(node).filter(|it| recipe.number(it[1]) == Some(1)).map(|it| it[0]);
        let [a, b] = terms(sum).filter(|_| places == 1)?;
        let rounded = (without_one(sum).and_then(terms))
            .or_else(|| Some([without_one(a)?, b]))
            .or_else(|| Some([a, without_one(b)?]));
        let rounds_up = rounded.is_some();
        self.special(rounded.unwrap_or([a, b]), signed, |_, signed| Some(Kind::Average { signed, rounds_up }))
    }

    fn high_product(&mut self, product: Node, places: u32, is_arithmetic: bool) -> Option<(Node, bool)> {
        let factors = self.recipe.operands(Kind::binary(Mul), product)?;
        let is_nonnegative = self.recipe.is_nonnegative(product);
        self.special(factors, is_arithmetic, |narrow, signed| {
            let is_exact = places == narrow.bits() && (signed || !is_arithmetic || is_nonnegative);
            is_exact.then(|| Kind::binary(if signed { MulHigh } else { UMulHigh }))
        })
    }

    fn saturation(&mut self, node: Node) -> Option<(Node, bool)> {
        let clamp = self.recipe.as_clamp(node);
        let (op, a, b) = self.recipe.as_binary(clamp.node).filter(|it| matches!(it.0, Add | Sub))?;
        let (least, most) = self.recipe.range(clamp.node, true);
        self.special([a, b], true, |narrow, signed| {
            let (low, high) = narrow.limits(signed);
            let agrees = clamp.low.max(least) == low.max(least) && clamp.high.min(most) == high.min(most);
            let choices = if op == Add { [UAddSat, AddSat] } else { [USubSat, SubSat] };
            agrees.then(|| Kind::binary(choices[usize::from(signed)]))
        })
    }
}

/// The unsigned and the signed form of an operation that has both.
fn twins(op: BinaryOp) -> (BinaryOp, BinaryOp) {
    let pairs = [(UMin, Min), (UMax, Max), (UDiv, Div), (URem, Rem)];
    pairs.into_iter().find(|pair| op == pair.0 || op == pair.1).unwrap_or((op, op))
}
