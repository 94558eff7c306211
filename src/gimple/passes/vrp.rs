//! Value range propagation, with known bits. It is also conditional constant propagation.
//!
//! Each round walks down the dominator tree. Entering a block sharpens the facts of what its edge tests, until the
//! walk leaves that block's subtree. Edges count as dead, and back edges as bringing nothing new, until a round shows
//! otherwise; a bound that moves is given up. Once nothing changes, a last walk folds with the facts at hand.

use super::rewrite::Rewriter;
use crate::gimple::analysis::alias::{Base, split_address};
use crate::gimple::analysis::facts::{self, Facts};
use crate::gimple::{Case, Def, FoldContext, Function, NoWrap, Op, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::dominators::Dominators;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;
use std::sync::Arc;

/// From this round on, nothing is assumed of a phi that changes.
const IMPATIENT_ROUND: u32 = 3;
/// From this round on, nothing is assumed of any phi of a loop's header.
const PESSIMISTIC_ROUND: u32 = 5;
const MOST_ROUNDS: u32 = 10;
/// How many definitions back a test is followed.
const DEPTH: u32 = 4;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let mut solver = Solver::new(cx.folding(), func);
    let dominators = func.cfg.dominators();
    let mut is_settled = !solver.has_cycles;
    for round in 0..MOST_ROUNDS {
        if is_settled {
            let mut rewriter = Rewriter::new("vrp", func);
            for &block in dominators.preorder() {
                if solver.enter(func, block, None) {
                    solver.rewrite_block(cx, func, &mut rewriter, block);
                }
            }
            return rewriter.finish(func);
        }
        (solver.changed, solver.visited) = (false, EntitySet::new());
        for &block in dominators.preorder() {
            if solver.enter(func, block, Some(round)) {
                func[block].stmts.iter().for_each(|&stmt| solver.evaluate(func, stmt));
                solver.leave(func, block);
            }
        }
        is_settled = !solver.changed;
    }
    Todo::NONE
}

#[derive(Clone, Copy, Default)]
struct PhiState {
    /// All that its live edges have brought.
    brought: Option<Facts>,
    assumed: Option<Facts>,
    /// A back edge brought more than was assumed, and from a sum, which might go on growing.
    is_growing: bool,
}

struct Solver<'a> {
    cx: FoldContext<'a>,
    facts: SecondaryMap<Value, Option<Facts>>,
    /// What to restore, and for each block above the current one how much of it was there on entry.
    undo: Vec<(Value, Option<Facts>)>,
    scopes: Vec<(Block, usize)>,
    phis: hashbrown::HashMap<Stmt, PhiState>,
    /// The facts of a switch's index along each of its edges.
    cases: hashbrown::HashMap<Edge, Facts>,
    live_edges: EntitySet<Edge>,
    dominators: Arc<Dominators>,
    headers: EntitySet<Block>,
    has_cycles: bool,
    visited: EntitySet<Block>,
    changed: bool,
}

impl<'a> Solver<'a> {
    fn new(cx: FoldContext<'a>, func: &Function) -> Self {
        let headers = crate::gimple::cleanup::loop_headers(&func.cfg);
        Self {
            cx,
            facts: crate::support::side_table(func.value_count()),
            undo: Vec::new(),
            scopes: Vec::new(),
            phis: Default::default(),
            cases: Default::default(),
            live_edges: EntitySet::new(),
            has_cycles: !headers.is_empty(),
            dominators: func.cfg.dominators(),
            headers,
            visited: EntitySet::new(),
            changed: false,
        }
    }

    fn of(&self, func: &Function, value: Value) -> Option<Facts> {
        let value = func.resolve(value);
        if let Def::Constant(bits, _) = func.def(value) {
            return Some(Facts::any(func.ty(value))?.with_value(bits));
        }
        self.facts[value].or_else(|| {
            let facts = facts::of(func, value)?;
            if self.cx.is_nonnull_address(func.def(value)) { nonzero(facts) } else { Some(facts) }
        })
    }

    fn restore(&mut self, length: usize) {
        for (value, facts) in self.undo.drain(length..).rev() {
            self.facts[value] = facts;
        }
    }

    /// Returns whether the block is live. `round` is `None` once the facts have settled.
    fn enter(&mut self, func: &Function, block: Block, round: Option<u32>) -> bool {
        let dominators = &self.dominators;
        let is_left = |scope: &mut (Block, usize)| block == Cfg::ENTRY || !dominators.dominates(scope.0, block);
        if let Some((_, length)) = std::iter::from_fn(|| self.scopes.pop_if(is_left)).last() {
            self.restore(length);
        }
        self.visited.insert(block);
        if block != Cfg::ENTRY && !func.cfg.in_edges(block).iter().any(|&edge| self.live_edges.contains(edge)) {
            return false;
        }
        self.scopes.push((block, self.undo.len()));
        if let Some(edge) = func.sole_entry(block) {
            self.take_edge(func, edge);
        }
        for phi in func.live_phis(block) {
            let Some(state) = self.phis.get_mut(&phi) else { continue };
            let Some(brought) = state.brought else { continue };
            let assumed = state.assumed.unwrap_or(brought);
            state.assumed = Some(match round.filter(|_| self.headers.contains(block)) {
                None => brought,
                Some(PESSIMISTIC_ROUND..) => brought.unknown(),
                Some(IMPATIENT_ROUND..) if state.is_growing => brought.unknown(),
                Some(_) if state.is_growing => assumed.widen(brought),
                Some(_) => assumed.join(brought),
            });
            state.is_growing = false;
            self.facts[func[phi].result()] = state.assumed;
        }
        true
    }

    fn evaluate(&mut self, func: &Function, stmt: Stmt) {
        let data = &func[stmt];
        let assumes_nonnull = self.cx.options.flags.delete_null_pointer_checks;
        if let Op::Load(access) | Op::Store(access) = data.op
            && assumes_nonnull
            && !access.is_volatile
            && let (Base::Pointer(base), _) = split_address(func, data.args[0])
            && let Some(facts) = self.of(func, base).filter(|facts| facts.umin == 0).and_then(nonzero)
        {
            self.refine(func, base, facts, 0);
        }
        for result in data.results() {
            self.facts[result] = Facts::any(func.ty(result)).and_then(|any| match data.op {
                Op::PointerAdd
                    if assumes_nonnull && !func.is_invariant(data.args[0]) && self.of(func, data.args[0])?.umin > 0 =>
                {
                    nonzero(any)
                }
                _ => Some(facts::transfer(func, stmt, any, |arg| self.of(func, arg))),
            });
        }
    }

    /// Finds which ways out are live, and takes their values to the phis.
    fn leave(&mut self, func: &Function, block: Block) {
        let has_cases = self.note_cases(func, block);
        for &edge in func.cfg.out_edges(block) {
            let (length, target) = (self.undo.len(), func.cfg.target(edge));
            let has_news = !self.live_edges.contains(edge) || !func[target].phis.is_empty();
            if has_news && (!has_cases || self.cases.contains_key(&edge)) && self.take_edge(func, edge).is_some() {
                let is_back = self.visited.contains(target);
                self.changed |= self.live_edges.insert(edge) && is_back && !self.dominators.dominates(target, block);
                for phi in func.live_phis(target) {
                    self.bring(func, phi, func[phi].args[func.cfg.predecessor_index(edge)], is_back);
                }
            }
            self.restore(length);
        }
    }

    fn bring(&mut self, func: &Function, phi: Stmt, arg: Value, is_back: bool) {
        let Some(facts) = self.of(func, arg) else { return };
        let state = self.phis.entry(phi).or_default();
        state.brought = Some(state.brought.map_or(facts, |brought| brought.join(facts)));
        if is_back && state.assumed.is_none_or(|assumed| assumed.join(facts) != assumed) {
            self.changed = true;
            state.is_growing |=
                !func.is_invariant(arg) && facts.umax.min(facts.smax.unsigned_abs()) > 1 || func.binary(arg).is_some();
        }
    }

    /// Returns whether the block ends in a switch whose index has facts.
    fn note_cases(&mut self, func: &Function, block: Block) -> bool {
        let terminator = &func[func.terminator(block)];
        let Op::Switch(switch) = terminator.op else { return false };
        let Some(index) = self.of(func, terminator.args[0]) else { return false };
        let edges = func.cfg.out_edges(block);
        let mut covered = 0;
        for case in func.switches[switch].iter() {
            if let Some(facts) = within_case(index, case) {
                covered += case.high.min(index.smax.into()) - case.low.max(index.smin.into()) + 1;
                self.cases.entry(edges[case.successor as usize]).and_modify(|it| *it = it.join(facts)).or_insert(facts);
            }
        }
        if covered <= i128::from(index.smax) - i128::from(index.smin) {
            self.cases.entry(edges[0]).and_modify(|it| *it = it.join(index)).or_insert(index);
        }
        true
    }

    /// Sharpens the facts by what the edge tests. `None` means that it cannot be taken.
    fn take_edge(&mut self, func: &Function, edge: Edge) -> Option<()> {
        if let Some((condition, holds)) = func.edge_condition(edge) {
            return self.refine(func, condition, Facts::any(Type::BOOL)?.with_value(holds.into()), DEPTH);
        }
        let Some(&facts) = self.cases.get(&edge) else { return Some(()) };
        self.refine(func, func[func.terminator(func.cfg.source(edge))].args[0], facts, DEPTH)
    }

    fn refine(&mut self, func: &Function, value: Value, facts: Facts, depth: u32) -> Option<()> {
        let value = func.resolve(value);
        let old = self.of(func, value)?;
        let new = old.meet(facts)?;
        if new == old || func.is_invariant(value) {
            return Some(());
        }
        self.undo.push((value, self.facts[value].replace(new)));
        let Some(depth) = depth.checked_sub(1) else { return Some(()) };
        let holds = new.umin != 0;
        if let Some((comparison, left, right)) = func.comparison(value) {
            let Some((x, y)) = self.of(func, left).zip(self.of(func, right)) else { return Some(()) };
            let comparison = if holds { comparison } else { comparison.inverted(func.ty(left).mode) };
            self.refine(func, left, x.assume(comparison, y)?, depth)?;
            self.refine(func, right, y.assume(comparison.swapped(), x)?, depth)
        } else if func.ty(value) != Type::BOOL {
            facts::backward(func, value, new)
                .map_or(Some(()), |(operand, facts)| self.refine(func, operand, facts, depth))
        } else if let Some(opposite) = func.operand_of(Op::Unary(UnaryOp::Not), value) {
            self.refine(func, opposite, new.with_value((!holds).into()), depth)
        } else if let Some((op, left, right)) = func.binary(value)
            && op == if holds { BinaryOp::And } else { BinaryOp::Or }
        {
            self.refine(func, left, new, depth).and(self.refine(func, right, new, depth))
        } else {
            Some(())
        }
    }

    fn rewrite_block(&mut self, cx: &mut PassContext, func: &mut Function, rewriter: &mut Rewriter, block: Block) {
        for phi in func[block].phis.clone() {
            self.substitute(cx, func, rewriter, phi);
        }
        for stmt in Rewriter::take_statements(func, block) {
            self.evaluate(func, stmt);
            if func[stmt].op.is_arithmetic() && self.substitute(cx, func, rewriter, stmt) {
                continue;
            }
            let first_new = func[block].stmts.len();
            rewriter.append(cx, func, stmt, Some(&|func, value| self.of(func, value)));
            for index in first_new..func[block].stmts.len() {
                let new = func[block].stmts[index];
                if new != stmt {
                    self.evaluate(func, new);
                }
                self.add_promises(func, new);
            }
        }
        self.leave(func, block);
        self.drop_dead_edges(cx, func, rewriter, block);
    }

    /// Replaces a statement whose facts say what it gives. Returns whether it did.
    fn substitute(&self, cx: &mut PassContext, func: &mut Function, rewriter: &mut Rewriter, stmt: Stmt) -> bool {
        if matches!(func[stmt].op, Op::Nop) || func[stmt].results().len() != 1 {
            return false;
        }
        let result = func[stmt].result();
        let constant = self.facts[result].and_then(Facts::constant);
        let value = constant.map(|bits| func.new_constant(func.ty(result), bits.into())).or_else(|| {
            let (op, left, right) = func.binary(result)?;
            let test = match op {
                BinaryOp::Min => Comparison::Le,
                BinaryOp::Max => Comparison::Ge,
                BinaryOp::UMin => Comparison::Leu,
                BinaryOp::UMax => Comparison::Geu,
                _ => return None,
            };
            Some(if self.of(func, left)?.decide(test, self.of(func, right)?)? { left } else { right })
        });
        let value = value.filter(|_| rewriter.allows(cx, func, stmt));
        value.inspect(|&value| rewriter.replace(func, stmt, [value])).is_some()
    }

    fn add_promises(&self, func: &mut Function, stmt: Stmt) {
        let data = &func[stmt];
        if let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), promised) = data.op
            && let Some((left, right)) = self.of(func, data.args[0]).zip(self.of(func, data.args[1]))
        {
            func[stmt].op = Op::Binary(op, NoWrap::union(promised, left.promises(op, right)));
        }
    }

    fn drop_dead_edges(&self, cx: &mut PassContext, func: &mut Function, rewriter: &mut Rewriter, block: Block) {
        let (terminator, edges) =
            (func.terminator(block), SmallVec::<[Edge; 4]>::from_slice(func.cfg.out_edges(block)));
        let is_live = |successor: u32| self.live_edges.contains(edges[successor as usize]);
        match func[terminator].op {
            Op::Branch if is_live(0) == is_live(1) || func.is_invariant(func[terminator].args[0]) => {}
            Op::Branch if rewriter.allows(cx, func, terminator) => {
                let outcome = func.new_constant(Type::BOOL, is_live(0).into());
                rewriter.set_argument(func, terminator, 0, outcome);
            }
            Op::Switch(switch) if !(0..edges.len() as u32).all(is_live) => {
                let cases: Vec<Case> =
                    func.switches[switch].iter().copied().filter(|it| is_live(it.successor)).collect();
                func[terminator].op = Op::Switch(func.switches.push(cases.into()));
                rewriter.rule_out((!is_live(0)).then_some(edges[0]));
            }
            _ => {}
        }
    }
}

fn nonzero(facts: Facts) -> Option<Facts> {
    facts.assume(Comparison::Ne, facts.with_value(0))
}

fn within_case(index: Facts, case: &Case) -> Option<Facts> {
    let [low, high] = [case.low, case.high].map(|bound| index.with_value(bound as u64));
    index.assume(Comparison::Ge, low)?.assume(Comparison::Le, high)
}
