//! Unswitching: a loop that branches on an invariant becomes two loops, one for each outcome.

use super::shape::{Shape, normalize};
use super::size_of;
use crate::diagnostics::msg;
use crate::gimple::cleanup::clean_cfg;
use crate::gimple::duplicate::{Duplicator, can_duplicate};
use crate::gimple::{Function, NoWrap, Op, Stmt};
use crate::options::Remark;
use crate::pipeline::{PassContext, Todo};

/// Each round doubles a loop, so each allows half the size of the one before.
const LARGEST_LOOPS: [u32; 3] = [80, 40, 20];
/// The most statements that may compute a condition which the loop might not have tested.
const LONGEST_CONDITION: usize = 64;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    for largest in LARGEST_LOOPS {
        if !normalize(func) {
            return Todo::NONE;
        }
        let chosen = Shape::all(func).into_iter().filter_map(|shape| {
            let position = invariant_branch(cx, func, &shape, largest)?;
            Some((position, speculated(cx, func, &shape, position)?, shape))
        });
        let chosen: Vec<_> = chosen.filter(|_| cx.allows("unswitch")).collect();
        if chosen.is_empty() {
            break;
        }
        let mut duplicator = Duplicator::default();
        for (position, speculated, shape) in chosen {
            speculated.into_iter().for_each(|stmt| drop_promises(func, stmt));
            shape.remark(cx, func, Remark::Optimized, || msg!("unswitched the loop on an invariant condition"));
            unswitch(func, &mut duplicator, &shape, position);
        }
        duplicator.finish(func);
        clean_cfg(cx.folding(), func);
    }
    Todo::CLEANUP_CFG
}

/// The position among the loop's blocks of one that branches on an invariant.
fn invariant_branch(cx: &PassContext, func: &Function, shape: &Shape, largest: u32) -> Option<usize> {
    let is_small = || shape.stmts(func).map(|stmt| size_of(func, stmt)).sum::<u32>() <= largest;
    if !shape.is_innermost()
        || !is_small()
        || !shape.blocks().iter().all(|&block| can_duplicate(cx.module, func, block))
    {
        return None;
    }
    let mut terminators = shape.blocks().iter().map(|&block| &func[func.terminator(block)]);
    terminators.position(|it| it.op == Op::Branch && shape.is_invariant(func, it.args[0]))
}

/// The arithmetic behind the branch's condition, unless the loop is sure to test that. Where the program would not have
/// computed it, it may overflow, and a branch on it would teach later passes something false about its operands.
fn speculated(cx: &PassContext, func: &Function, shape: &Shape, position: usize) -> Option<Vec<Stmt>> {
    let (block, mut found) = (shape.blocks()[position], Vec::new());
    let is_sure =
        shape.has_one_way_out(func, cx.module) && shape.dominators.dominates(block, func.cfg.source(shape.exits[0]));
    let mut pending = if is_sure { Vec::new() } else { func[func.terminator(block)].args.to_vec() };
    while let Some(value) = pending.pop() {
        let stmt = func.defining_stmt(func.resolve(value));
        if let Some(stmt) = stmt.filter(|stmt| func[*stmt].op.is_arithmetic() && !found.contains(stmt)) {
            (found.len() < LONGEST_CONDITION).then(|| found.push(stmt))?;
            pending.extend_from_slice(&func[stmt].args);
        }
    }
    Some(found)
}

fn drop_promises(func: &mut Function, stmt: Stmt) {
    if let Op::Binary(_, promises) = &mut func[stmt].op {
        *promises = NoWrap::empty();
    }
}

fn unswitch(func: &mut Function, duplicator: &mut Duplicator, shape: &Shape, position: usize) {
    let (block, copies) = (shape.blocks()[position], duplicator.copy_region(func, shape.blocks()));
    let (condition, choice) = (func[func.terminator(block)].args[0], func.terminator(shape.preheader));
    func[choice].op = Op::Branch;
    func[choice].args.push(condition);
    func.cfg.set_probability(shape.entry, 0.5);
    func.add_edge(shape.preheader, copies[0], 0.5, &func.edge_args(shape.entry));
    func.keep_only_edge(func.cfg.out_edges(block)[0]);
    func.keep_only_edge(func.cfg.out_edges(copies[position])[1]);
}
