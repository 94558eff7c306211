//! Guesses how likely each edge is, from the shape of the program and of its conditions.
//!
//! `__builtin_expect`, paths that end in a call that does not return, and loop exits each settle a branch alone.
//! Otherwise the odds of several weak signs, after Ball and Larus, are multiplied together.

use crate::gimple::{Function, FunctionFlags, Intrinsic, Module, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::Comparison;
use crate::support::cfg::{Block, Edge};
use crate::support::loops::{Loop, Loops};
use cranelift_entity::{EntitySet, SecondaryMap};

/// The odds of an edge against an ordinary one beside it.
const DOOMED: f32 = 0.0005;
const UNEXPECTED: f32 = 0.05;
/// This is shared among the exits of a loop.
const LEAVES_LOOP: f32 = 0.11;
const LEAST_LEAVES_LOOP: f32 = 0.02;
const EQUAL_POINTERS: f32 = 0.43;
const EQUAL_NUMBERS: f32 = 0.5;
const NEGATIVE: f32 = 0.6;
const CALLS: f32 = 0.6;
const RETURNS_EARLY: f32 = 0.6;
const RETURNS_NEGATIVE: f32 = 0.1;
const ENTERS_LOOP: f32 = 2.0;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let loops = func.cfg.loops();
    let mut exits = SecondaryMap::<Loop, f32>::new();
    let doomed = doomed_blocks(cx.module, func);
    for &block in loops.order() {
        if let Some(it) = loops.innermost(block) {
            let leaves = |next| !loops.contains(it, next) && !doomed.contains(next);
            exits[it] += f32::from(func.cfg.successors(block).any(leaves));
        }
    }
    let predictor = Predictor { func, loops: &loops, exits, doomed };
    let branching = loops.order().iter().filter(|&&block| func.cfg.out_edges(block).len() > 1);
    let guesses: Vec<_> = branching.flat_map(|&block| predictor.predict(block)).collect();
    for (edge, probability) in guesses {
        func.cfg.set_probability(edge, probability);
    }
    let hints: Vec<_> = func.all_stmts().filter(|&stmt| func[stmt].op == Op::Intrinsic(Intrinsic::Expect)).collect();
    for hint in hints {
        func.replace_stmt(hint, func[hint].args[0]);
    }
    Todo::NONE
}

/// The blocks from which every path soon meets a cold call or a dead end.
fn doomed_blocks(module: &Module, func: &Function) -> EntitySet<Block> {
    let mut doomed = EntitySet::new();
    for &block in func.cfg.reverse_postorder().iter().rev() {
        let is_cold = |stmt: Stmt| {
            func[stmt].op == Op::Unreachable
                || func.callee(stmt).is_some_and(|callee| module.symbols[callee].has(FunctionFlags::COLD))
        };
        let mut successors = func.cfg.successors(block).peekable();
        if func.stmts_in(block).any(is_cold)
            || (successors.peek().is_some() && successors.all(|it| doomed.contains(it)))
        {
            doomed.insert(block);
        }
    }
    doomed
}

struct Predictor<'a> {
    func: &'a Function,
    loops: &'a Loops,
    exits: SecondaryMap<Loop, f32>,
    doomed: EntitySet<Block>,
}

impl Predictor<'_> {
    fn predict(&self, block: Block) -> Vec<(Edge, f32)> {
        let edges = self.func.cfg.out_edges(block);
        let by_strong_sign = |odds_of: &dyn Fn(Edge) -> f32| {
            let odds: Vec<f32> = edges.iter().map(|&edge| odds_of(edge)).collect();
            odds.iter().any(|&it| it != odds[0]).then_some(odds)
        };
        let odds = by_strong_sign(&|edge| self.expectation(edge))
            .or_else(|| by_strong_sign(&|edge| self.fate(edge)))
            .unwrap_or_else(|| edges.iter().map(|&edge| self.condition(edge) * self.destination(edge)).collect());
        let total: f32 = odds.iter().sum();
        edges.iter().copied().zip(odds.into_iter().map(|it| it / total)).collect()
    }

    fn expectation(&self, edge: Edge) -> f32 {
        let func = self.func;
        let expected = |value: Value| {
            let hint = &func[func.defining_stmt(value)?];
            (hint.op == Op::Intrinsic(Intrinsic::Expect)).then(|| func.constant(hint.args[1]))?
        };
        let is_unexpected = || {
            let (condition, holds) = func.edge_condition(edge)?;
            let (comparison, left, right) = func.comparison(condition)?;
            Some(comparison.fold(func.ty(left).mode, expected(left)?, func.constant(right)?) != holds)
        };
        if is_unexpected() == Some(true) { UNEXPECTED } else { 1.0 }
    }

    fn fate(&self, edge: Edge) -> f32 {
        let target = self.func.cfg.target(edge);
        match self.loops.innermost(self.func.cfg.source(edge)) {
            _ if self.doomed.contains(target) => DOOMED,
            Some(it) if !self.loops.contains(it, target) => (LEAVES_LOOP / self.exits[it]).max(LEAST_LEAVES_LOOP),
            _ => 1.0,
        }
    }

    /// The odds that follow from what holds along the edge.
    fn condition(&self, edge: Edge) -> f32 {
        let func = self.func;
        let tested =
            func.edge_condition(edge).and_then(|(condition, holds)| Some((func.comparison(condition)?, holds)));
        let Some(((comparison, left, right), holds)) = tested else { return 1.0 };
        let (ty, is_zero) = (func.ty(left), func.constant(right) == Some(0));
        match if holds { comparison } else { comparison.inverted(ty.mode) } {
            Comparison::Eq if ty.is_pointer => EQUAL_POINTERS,
            // A test against zero is as likely a flag as a count.
            Comparison::Eq if !is_zero || ty.is_float() => EQUAL_NUMBERS,
            Comparison::Lt | Comparison::Le if is_zero => NEGATIVE,
            _ => 1.0,
        }
    }

    /// The odds that follow from what the edge leads to.
    fn destination(&self, edge: Edge) -> f32 {
        let func = self.func;
        if func.edge_condition(edge).is_none() {
            return 1.0;
        }
        let (mut last, mut odds) = (edge, 1.0);
        let target = func.cfg.target(edge);
        if func.sole_entry(target).is_some() {
            let calls = func[target].stmts.iter().any(|&stmt| matches!(func[stmt].op, Op::Call(_)));
            odds = if calls { CALLS } else { 1.0 };
            if let &[onward] = func.cfg.out_edges(target) {
                last = onward;
            }
        }
        let end = func.cfg.target(last);
        let terminator = &func[func.terminator(end)];
        if self.loops.headed_by(end).is_some() && !self.loops.is_back_edge(&func.cfg, last) {
            return ENTERS_LOOP;
        }
        match (terminator.op, terminator.args.first().map(|&result| func.value_along(last, result))) {
            (Op::Return, Some(result)) if func.signed_constant(result).is_some_and(|it| it < 0) => RETURNS_NEGATIVE,
            (Op::Return, _) if func[end].stmts.len() == 1 || end == target => odds.min(RETURNS_EARLY),
            _ => odds,
        }
    }
}
