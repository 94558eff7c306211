//! Regroups a tree of one associative operation: constants fold together and come last, and what a loop does not
//! change is combined first, so that it can move out of the loop.
//!
//! A tree is rebuilt only if that gains something, since it loses its promises not to wrap.

use super::rewrite::Rewriter;
use crate::gimple::{Builder, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, UnaryOp};
use crate::support::loops::Loops;
use cranelift_entity::EntitySet;
use smallvec::SmallVec;

const MOST_TERMS: usize = 16;

#[derive(Clone, Copy)]
struct Term {
    value: Value,
    is_subtracted: bool,
    /// How many of the loops around the tree change it.
    rank: u32,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let (mut rewriter, loops) = (Rewriter::new("reassoc", func), func.cfg.loops());
    let mut inner = EntitySet::new();
    for &block in func.cfg.reverse_postorder().iter() {
        for index in (0..func[block].stmts.len()).rev() {
            let root = func[block].stmts[index];
            let Some(op) = family(func, root).filter(|_| !inner.contains(root)) else { continue };
            let mut terms = gather(func, &rewriter, &loops, root, &mut inner);
            if regrouping_pays(func, &mut terms, op, loops.depth(block)) && rewriter.allows(cx, func, root) {
                let value = rebuild(&mut Builder::before(cx.folding(), func, block, index), op, &terms);
                rewriter.replace(func, root, [value]);
            }
        }
    }
    rewriter.finish(func)
}

/// The associative operation that a statement is a form of.
fn family(func: &Function, stmt: Stmt) -> Option<BinaryOp> {
    use BinaryOp::*;
    let Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor), _) = func[stmt].op else { return None };
    let ty = func.ty(func[stmt].result());
    (ty.is_int() && ty.bits() > 1).then_some(if op == Sub { Add } else { op })
}

/// The leaves of the tree under `root`, from left to right. Its other nodes join `inner`.
fn gather(
    func: &Function,
    rewriter: &Rewriter,
    loops: &Loops,
    root: Stmt,
    inner: &mut EntitySet<Stmt>,
) -> SmallVec<[Term; 8]> {
    let block = func[root].block;
    let mut terms = SmallVec::new();
    let mut pending: SmallVec<[_; 8]> = smallvec::smallvec![(func[root].result(), false)];
    while let Some((value, is_subtracted)) = pending.pop() {
        let is_node = |&stmt: &Stmt| {
            let belongs =
                func[stmt].block == block && rewriter.uses(value) == 1 && family(func, stmt) == family(func, root);
            stmt == root || (belongs && terms.len() + pending.len() < MOST_TERMS)
        };
        if let Some(node) = func.defining_stmt(value).filter(is_node) {
            let (op, left, right) = func.binary(value).expect("a node is a binary operation");
            inner.insert(node);
            pending.extend([(right, is_subtracted != (op == BinaryOp::Sub)), (left, is_subtracted)]);
        } else {
            let around = func.defining_block(value).and_then(|home| loops.innermost(home));
            let shared = std::iter::successors(around, |&it| loops.parent(it)).find(|&it| loops.contains(it, block));
            terms.push(Term { value, is_subtracted, rank: shared.map_or(0, |it| loops.depth(loops.header(it))) });
        }
    }
    terms
}

/// Drops the terms that cancel and puts the others in their new order.
fn regrouping_pays(func: &Function, terms: &mut SmallVec<[Term; 8]>, op: BinaryOp, depth: u32) -> bool {
    let count = terms.len();
    let cancel = |a: &Term, b: &Term| {
        a.value == b.value && (op == BinaryOp::Xor || (op == BinaryOp::Add && a.is_subtracted != b.is_subtracted))
    };
    while let Some((first, second)) = (0..terms.len())
        .find_map(|second| Some((terms[..second].iter().position(|it| cancel(it, &terms[second]))?, second)))
        .filter(|_| terms.len() > 2)
    {
        terms.remove(second);
        terms.remove(first);
    }
    let is_constant = |term: &Term| func.constant(term.value).is_some();
    let is_invariant = |term: &Term| term.rank < depth && !is_constant(term);
    let invariants = terms.iter().filter(|it| is_invariant(it)).count();
    let are_grouped = terms.iter().take(invariants).all(is_invariant);
    let constants = terms.iter().filter(|it| is_constant(it)).count();
    terms.sort_by_key(|term| (is_constant(term), term.rank));
    terms.len() < count || constants > 1 || (invariants > 1 && !are_grouped)
}

fn rebuild(b: &mut Builder, op: BinaryOp, terms: &[Term]) -> Value {
    let first = if terms[0].is_subtracted { b.unary(UnaryOp::Neg, terms[0].value) } else { terms[0].value };
    terms[1..]
        .iter()
        .fold(first, |total, term| b.binary(if term.is_subtracted { BinaryOp::Sub } else { op }, total, term.value))
}
