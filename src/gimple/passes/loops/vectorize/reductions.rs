//! Reductions: phis that only gather values with one associative operation, as `sum += a[i]` does.
//!
//! The next value is taken apart into the phi and a list of terms, each with the condition under which it counts.

use super::body::{Outcome, Reader};
use super::narrow::Narrower;
use super::recipe::{Kind, Node};
use super::vectors::Vectors;
use crate::diagnostics::msg;
use crate::gimple::Stmt;
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::{Comparison, UnaryOp};
use crate::support::float;
use crate::support::mode::Mode;
use smallvec::{SmallVec, smallvec};

/// How many nodes are looked at in search of the phi. Each condition doubles the ways to it.
const MOST_STEPS: u32 = 200;

#[derive(Clone, PartialEq)]
pub struct Term {
    /// The value, or else the operands of `pattern`.
    pub operands: SmallVec<[Node; 2]>,
    pub mask: Option<Node>,
    /// A pattern that adds to an accumulator of its own mode, as `sdot_prodv4qi` does.
    pub pattern: Option<(String, Mode)>,
}

#[derive(Clone)]
pub struct Reduction {
    pub phi: Stmt,
    pub op: BinaryOp,
    pub mode: Mode,
    pub terms: Vec<Term>,
    /// A sum of floats that may not be regrouped.
    pub is_ordered: bool,
}

impl Reduction {
    /// The value of a lane that changes nothing.
    pub fn neutral(&self) -> u128 {
        let mode = self.mode;
        match self.op {
            Add if mode.is_float() => float::sign_bit(mode),
            Mul if mode.is_float() => float::from_signed(mode, 1).value,
            Min if mode.is_float() => float::infinity(mode),
            Max if mode.is_float() => float::infinity(mode) | float::sign_bit(mode),
            Mul => 1,
            And | UMin => mode.mask(),
            Min => mode.limits(true).1 as u128,
            Max => mode.limits(true).0 as u128 & mode.mask(),
            _ => 0,
        }
    }
}

struct Search {
    phi: Stmt,
    op: Option<BinaryOp>,
    steps: u32,
}

impl Reader<'_> {
    pub fn reduction(&mut self, phi: Stmt) -> Outcome<Reduction> {
        let next = self.node(self.shape.next(self.func, phi).expect("the loop has one latch"))?;
        let (next, mode) = (Narrower::new(&mut self.recipe, None).whole(next), self.recipe.mode(next));
        let mut search = Search { phi, op: None, steps: 0 };
        let found = self.terms(next, &mut search).zip(search.op).filter(|_| mode != Mode::BI);
        let (terms, op) = found.ok_or_else(|| msg!("an iteration needs a value that the one before computes"))?;
        let flags = self.flags;
        let is_free = match op {
            _ if !mode.is_float() => true,
            Min | Max => flags.finite_math_only && !flags.signed_zeros,
            _ => flags.associative_math,
        };
        if !is_free && (op != Add || terms.len() > 1) {
            return Err(msg!("regrouping a floating-point reduction needs -ffast-math"));
        }
        Ok(Reduction { phi, op, mode, terms, is_ordered: !is_free })
    }

    fn terms(&mut self, node: Node, search: &mut Search) -> Option<Vec<Term>> {
        search.steps = Some(search.steps + 1).filter(|&steps| steps <= MOST_STEPS)?;
        if self.recipe[node].expression.kind == Kind::Carried(search.phi) {
            return Some(Vec::new());
        }
        let (op, a, b) = match self.recipe.operands(Kind::SELECT, node) {
            Some([condition, a, b]) if self.recipe[condition].carries => self.float_extreme(condition, a, b)?,
            Some([condition, a, b]) => return self.conditional_terms(condition, [a, b], search),
            None => self.recipe.as_binary(node)?,
        };
        let (op, chain, term) = match op {
            Sub => (Add, a, self.recipe.unary(UnaryOp::Neg, b)),
            Add | Mul | And | Or | Xor | Min | Max | UMin | UMax if self.recipe[a].carries => (op, a, b),
            Add | Mul | And | Or | Xor | Min | Max | UMin | UMax => (op, b, a),
            _ => return None,
        };
        let mut terms = (*search.op.get_or_insert(op) == op).then(|| self.terms(chain, search))??;
        terms.push(Term { operands: smallvec![term], mask: None, pattern: None });
        Some(terms)
    }

    /// What both arms begin with counts always, and the rest only in its own arm.
    fn conditional_terms(&mut self, condition: Node, arms: [Node; 2], search: &mut Search) -> Option<Vec<Term>> {
        let (mut terms, mut others) = (self.terms(arms[0], search)?, self.terms(arms[1], search)?);
        let shared = terms.iter().zip(&others).take_while(|(a, b)| a == b).count();
        let opposite = self.recipe.unary(UnaryOp::Not, condition);
        for (list, condition) in [(&mut terms, condition), (&mut others, opposite)] {
            for term in &mut list[shared..] {
                term.mask = Some(term.mask.map_or(condition, |mask| self.recipe.binary(And, condition, mask)));
            }
        }
        terms.extend(others.drain(shared..));
        Some(terms)
    }

    /// `a < b ? a : b` and its kin on floats, which are a minimum or a maximum if there are no NaNs.
    fn float_extreme(&self, condition: Node, a: Node, b: Node) -> Option<(BinaryOp, Node, Node)> {
        use Comparison::*;
        let (test, left, right) = self.recipe.as_comparison(condition).filter(|_| self.recipe.mode(a).is_float())?;
        let test = if (left, right) == (a, b) { test } else { ((right, left) == (a, b)).then(|| test.swapped())? };
        match test {
            Lt | Le | Unlt | Unle => Some((Min, a, b)),
            Gt | Ge | Ungt | Unge => Some((Max, a, b)),
            _ => None,
        }
    }
}

impl Narrower<'_> {
    /// The term of an integer sum as a dot product, a sum of absolute differences or a widening sum of narrow lanes.
    pub fn widening_term(&mut self, vectors: Vectors, term: &Term, sum: Mode) -> Option<Term> {
        let (recipe, whole) = (&*self.recipe, term.operands[0]);
        let exact = recipe.as_extension(whole).filter(|&(inner, signed)| signed || recipe.is_nonnegative(inner));
        let node = exact.map_or(whole, |(inner, _)| inner);
        let own = recipe.mode(node);
        let mut ways = Vec::new();
        if let Some([a, b]) = recipe.operands(Kind::binary(Mul), node).filter(|_| term.mask.is_none()) {
            let may_wrap = node != whole && !recipe.is_nonnegative(node);
            ways.extend((!may_wrap).then(|| ("udot_prod", "", vec![(a, false), (b, false)])));
            ways.push(("sdot_prod", "", vec![(a, true), (b, true)]));
            ways.extend([(a, b), (b, a)].map(|(a, b)| ("usdot_prod", "", vec![(a, false), (b, true)])));
        }
        for signed in [false, true] {
            if let Some([a, b]) = recipe.operands(Kind::Distance { signed }, node).filter(|_| term.mask.is_none()) {
                ways.push(("usad", "", vec![(a, false), (b, false)]));
                ways.extend(signed.then(|| ("ssad", "", vec![(a, true), (b, true)])));
            }
        }
        let (zero, one) = (self.recipe.constant(sum, 0), self.recipe.constant(sum, 1));
        let counted = term.mask.map_or(whole, |mask| self.recipe.select(mask, whole, zero));
        let direct = ways.len();
        for (name, dot, signed) in [("widen_usum", "udot_prod", false), ("widen_ssum", "sdot_prod", true)] {
            ways.extend([(name, "3", vec![(counted, signed)]), (dot, "", vec![(counted, signed), (one, signed)])]);
        }
        ways.into_iter().enumerate().find_map(|(index, (name, suffix, operands))| {
            let widest = if index < direct { own } else { sum };
            let holds = |lane: &Mode| operands.iter().all(|&(node, signed)| self.recipe.fits(node, *lane, signed));
            let lane = Mode::INTEGERS.into_iter().filter(|&lane| lane < widest && vectors.holds(lane)).find(holds)?;
            let name = vectors.find(name, &[lane], suffix)?;
            let accumulator = vectors.machine.pattern(vectors.machine.named(&name)?).operands.first()?.mode;
            let is_wide = accumulator.element().is_int() && accumulator.element() >= sum;
            let operands = is_wide.then(|| operands.iter().map(|&(node, _)| self.low(node, lane)).collect())?;
            Some(Term { operands, mask: None, pattern: Some((name, accumulator)) })
        })
    }
}
