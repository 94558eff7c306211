//! Turns simple branches into operations.
//!
//! A branch whose arms only compute values for a join becomes selects, if those fold to something cheap such as
//! `min` or a comparison's value, or, late, if the target has conditional moves. Two branches in a row that share a
//! destination become one if their conditions fold into one test. Both are tried by building the result, and
//! taken back if it does not pay.

use super::target_has;
use crate::gimple::analysis::uses::UseCounts;
use crate::gimple::{Builder, FoldContext, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, UnaryOp};
use crate::support::cfg::{Block, Edge};
use crate::support::mode::Mode;
use crate::target::queries::fuses_selects;
use cranelift_entity::EntityRef;
use smallvec::SmallVec;

const MOST_ARM_STATEMENTS: usize = 3;
/// The most statements of a test that is made early, on a target that joins any two conditions.
const MOST_JOINED_STATEMENTS: usize = 16;
/// The most operations, conditions and complements aside, that take the place of a branch.
const MOST_OPERATIONS: usize = 2;
const MOST_OPERATIONS_TO_FUSE: usize = 4;
/// A branch that goes one way more often than this is cheaper than a conditional move.
const PREDICTABLE: f32 = 0.9;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    convert(cx, func, false)
}

/// Conditional moves come last, since they hide conditions from the other passes.
pub fn run_late(cx: &mut PassContext, func: &mut Function) -> Todo {
    convert(cx, func, true)
}

fn convert(cx: &mut PassContext, func: &mut Function, uses_moves: bool) -> Todo {
    let (mut changed, joins_any) = (false, uses_moves && cx.target.machine().joins_conditions());
    for &block in func.cfg.reverse_postorder().iter().rev() {
        while func[func.terminator(block)].op == Op::Branch && combine_branches(cx, func, block, joins_any).is_some() {
            changed = true;
        }
        changed |= func[func.terminator(block)].op == Op::Branch && form_selects(cx, func, block, uses_moves).is_some();
    }
    Todo::cleanup_if(changed)
}

/// Whether a block's statements may all be executed early, and are few.
fn is_speculable(func: &Function, block: Block, most: usize) -> bool {
    let is_harmless = |&stmt: &Stmt| match func[stmt].op {
        Op::Binary(op, _) if op.is_division() => false,
        // Floating-point operations may raise exceptions.
        op => op == Op::Nop || (op.is_arithmetic() && func[stmt].args.iter().all(|&arg| !func.ty(arg).is_float())),
    };
    let (_, body) = func[block].stmts.split_last().expect("a block has a terminator");
    let is_plain = func.sole_entry(block).is_some() && func[block].phis.is_empty() && func[block].label.is_none();
    is_plain && body.len() <= most && body.iter().all(is_harmless)
}

/// Statements that are built on trial before a block's terminator.
struct Trial {
    block: Block,
    length: usize,
    first: usize,
}

impl Trial {
    fn build<T>(
        cx: &PassContext,
        func: &mut Function,
        block: Block,
        work: impl FnOnce(&mut Builder) -> T,
    ) -> (Self, T) {
        let trial = Self { block, length: func[block].stmts.len(), first: func.stmt_count() };
        // With no uses counted, every rule may take apart what it matches.
        let no_uses = UseCounts::new();
        let folding = FoldContext { uses: Some(&no_uses), ..cx.folding() };
        (trial, work(&mut Builder::before_terminator(folding, func, block)))
    }

    /// The new statements, and those of `arms`, that `results` need.
    fn needed(&self, func: &Function, arms: &[Block], results: &[Value]) -> SmallVec<[Stmt; 8]> {
        let (mut needed, mut pending) = (SmallVec::new(), results.to_vec());
        while let Some(value) = pending.pop() {
            if let Some(stmt) = func.defining_stmt(func.resolve(value))
                && (stmt.index() >= self.first || arms.contains(&func[stmt].block))
                && !needed.contains(&stmt)
            {
                needed.push(stmt);
                pending.extend_from_slice(&func[stmt].args);
            }
        }
        needed
    }

    fn undo(self, func: &mut Function) {
        let stmts = &mut func[self.block].stmts;
        stmts.drain(self.length - 1..stmts.len() - 1);
    }

    /// Keeps the new statements, and puts those of `arms` before them.
    fn keep(self, func: &mut Function, arms: &[Block]) {
        for &arm in arms {
            let count = func[arm].stmts.len() - 1;
            let moved: Vec<Stmt> = func[arm].stmts.drain(..count).collect();
            moved.iter().for_each(|&stmt| func[stmt].block = self.block);
            func[self.block].stmts.splice(self.length - 1..self.length - 1, moved);
        }
    }
}

/// Where the two ways from a branch come together, and what each brings there.
struct Diamond {
    arms: SmallVec<[Block; 2]>,
    /// `None` if both return.
    join: Option<Block>,
    brought: [SmallVec<[Value; 8]>; 2],
}

impl Diamond {
    fn new(func: &Function, edges: [Edge; 2]) -> Option<Self> {
        let mut arms = SmallVec::new();
        let [(join, if_true), (other, if_false)] = edges.map(|edge| {
            let target = func.cfg.target(edge);
            let last = &func[func.terminator(target)];
            if !matches!(last.op, Op::Goto | Op::Return) || !is_speculable(func, target, MOST_ARM_STATEMENTS) {
                return (Some(target), func.edge_args(edge));
            }
            arms.push(target);
            match func.cfg.out_edges(target) {
                &[onward] => (Some(func.cfg.target(onward)), func.edge_args(onward)),
                _ => (None, last.args.iter().copied().collect()),
            }
        });
        (join == other).then_some(Self { arms, join, brought: [if_true, if_false] })
    }
}

fn form_selects(cx: &mut PassContext, func: &mut Function, block: Block, uses_moves: bool) -> Option<()> {
    let edges: [Edge; 2] = func.cfg.out_edges(block).try_into().ok()?;
    let Diamond { arms, join, brought: [if_true, if_false] } = Diamond::new(func, edges)?;
    let condition = func[func.terminator(block)].args[0];
    let (trial, values) = Trial::build(cx, func, block, |b| {
        if_true.iter().zip(&if_false).map(|(&x, &y)| b.select(condition, x, y)).collect::<Vec<_>>()
    });
    let needed = trial.needed(func, &arms, &values);
    let odds = func.cfg.probability(edges[0]) / edges.iter().map(|&edge| func.cfg.probability(edge)).sum::<f32>();
    let may_move = uses_moves && odds.max(1.0 - odds) <= PREDICTABLE;
    let operations = needed
        .iter()
        .filter(|&&stmt| !matches!(func[stmt].op, Op::Convert(_) | Op::Compare(_) | Op::Unary(UnaryOp::Not)))
        .count();
    let moves = needed.iter().filter(|&&stmt| func[stmt].op == Op::Select).count();
    let is_short = if needed.iter().any(|&stmt| may_fuse(cx, func, stmt)) {
        operations <= MOST_OPERATIONS_TO_FUSE
    } else {
        operations <= MOST_OPERATIONS && moves <= 1
    };
    let pays = is_short && needed.iter().all(|&stmt| is_branchless(cx, func, stmt, may_move));
    if !pays || !cx.allows("phiopt") {
        trial.undo(func);
        return None;
    }
    cx.detail(format_args!("the branch of {block} becomes {} statement(s)", needed.len()));
    trial.keep(func, &arms);
    match join {
        Some(join) => func.redirect_edge(edges[0], join, &values),
        None => {
            let exit = func.terminator(arms[0]);
            func[exit].args = values.into();
        }
    }
    func.keep_only_edge(edges[0]);
    Some(())
}

/// Whether the statement is a choice, and an overlay has an instruction with a choice inside it.
fn may_fuse(cx: &PassContext, func: &Function, stmt: Stmt) -> bool {
    func[stmt].op == Op::Select && fuses_selects(cx.target.machine(), func.ty(func[stmt].result()).mode)
}

/// Whether the target does the statement without a branch of its own.
fn is_branchless(cx: &PassContext, func: &Function, stmt: Stmt, may_move: bool) -> bool {
    let ty = func.ty(func[stmt].result());
    let has = |name, suffix| target_has(cx, name, ty.mode, suffix);
    match func[stmt].op {
        Op::Select => may_move && has("mov", "cc"),
        Op::Unary(UnaryOp::Abs) => has("abs", "2") || has("smax", "3") || cx.options.optimize_size(),
        Op::Binary(op @ (BinaryOp::Min | BinaryOp::Max | BinaryOp::UMin | BinaryOp::UMax), _) => {
            let name = if matches!(op, BinaryOp::Min | BinaryOp::Max) { "smin" } else { "umin" };
            // A clamp to a constant seldom applies, so its branch is predictable.
            let is_clamp = func[stmt].args.iter().any(|&arg| func.is_invariant(arg));
            has(name, "3") || may_saturate(cx, func, stmt) || (may_move && !is_clamp && has("mov", "cc"))
        }
        _ => true,
    }
}

/// Whether the statement bounds a wide value by a limit of the type of half its width, in which the target saturates.
fn may_saturate(cx: &PassContext, func: &Function, stmt: Stmt) -> bool {
    Mode::int(func.ty(func[stmt].result()).mode.bits() / 2).is_some_and(|half| {
        let most = (half.mask() >> 1) as i128;
        let is_limit = |&arg: &Value| func.signed_constant(arg).is_some_and(|it| it == most || it == !most);
        func[stmt].args.iter().any(is_limit) && target_has(cx, "ssadd", half, "3")
    })
}

/// With `joins_any`, the two tests need not fold into one.
fn combine_branches(cx: &mut PassContext, func: &mut Function, block: Block, joins_any: bool) -> Option<()> {
    let outer: [Edge; 2] = func.cfg.out_edges(block).try_into().ok()?;
    let most = if joins_any { MOST_JOINED_STATEMENTS } else { MOST_ARM_STATEMENTS };
    let args = |edge| func.edge_args(edge).into_iter().map(|arg| func.resolve(arg));
    let are_alike = |a: Edge, b: Edge| func.cfg.target(a) == func.cfg.target(b) && args(a).eq(args(b));
    // `side` is the outer edge that goes straight to the shared destination, and `inner_side` the inner one.
    let (side, inner, inner_side) = [0, 1].into_iter().find_map(|side| {
        let inner = func.cfg.target(outer[1 - side]);
        let is_test = func[func.terminator(inner)].op == Op::Branch && is_speculable(func, inner, most);
        let shared = func.cfg.out_edges(inner).iter().position(|&edge| is_test && are_alike(edge, outer[side]))?;
        Some((side, inner, shared))
    })?;
    let conditions = [(block, side), (inner, inner_side)].map(|(at, side)| (func[func.terminator(at)].args[0], side));
    let (trial, either) = Trial::build(cx, func, block, |b| {
        let [first, second] = conditions.map(|(test, side)| if side == 0 { test } else { b.unary(UnaryOp::Not, test) });
        b.binary(BinaryOp::Or, first, second)
    });
    let needed = trial.needed(func, &[inner], &[either]);
    let joins_two = |&stmt: &Stmt| {
        matches!(func[stmt].op, Op::Binary(..)) && func[stmt].args.iter().all(|&arg| !func.is_invariant(arg))
    };
    if (!joins_any && (needed.len() > 2 || needed.iter().any(joins_two))) || !cx.allows("phiopt") {
        trial.undo(func);
        return None;
    }
    cx.detail(format_args!("the branches of {block} and {inner} become one"));
    trial.keep(func, &[inner]);
    let [shared, onward] = [inner_side, 1 - inner_side].map(|side| func.cfg.out_edges(inner)[side]);
    let passing = func.cfg.probability(onward) / (func.cfg.probability(onward) + func.cfg.probability(shared));
    let total = func.cfg.probability(outer[0]) + func.cfg.probability(outer[1]);
    let going_on = func.cfg.probability(outer[1 - side]) * passing;
    func.cfg.set_probability(outer[side], total - going_on);
    func.cfg.set_probability(outer[1 - side], going_on);
    func.keep_only_edge(onward);
    if side == 1 {
        func.cfg.swap_successors(block);
    }
    let terminator = func.terminator(block);
    func[terminator].args[0] = either;
    // Stepping over the emptied block lets the next test in a chain be tried at once.
    func.redirect_edge(outer[1 - side], func.cfg.target(onward), &func.edge_args(onward));
    func.remove_edge(onward);
    let last = func.terminator(inner);
    func[last].op = Op::Unreachable;
    Some(())
}
