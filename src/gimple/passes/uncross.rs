//! Lets a loop's variable and its next value share a register.
//!
//! They cannot while the old value is read after the new one is made, as in `*p++`. If the step is a constant, such
//! a reader uses the new value instead where that is free, as in an address. Otherwise the step moves down past it.

use crate::gimple::analysis::uses::UseLists;
use crate::gimple::{Builder, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};

/// Longer blocks are left alone, since each move costs the block's length.
const LONGEST_BLOCK: usize = 400;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let loops = func.cfg.loops();
    if loops.is_empty() {
        return Todo::NONE;
    }
    let uses = UseLists::new(func);
    let phis: Vec<Stmt> =
        loops.order().iter().filter(|&&it| loops.depth(it) > 0).flat_map(|&it| func.live_phis(it)).collect();
    for phi in phis {
        let old = func[phi].result();
        for &step in uses.of(old) {
            let feeds_phi = |new| uses.of(new).iter().any(|&user| func[user].op == Op::Phi);
            if matches!(func[step].op, Op::Binary(..) | Op::PointerAdd)
                && func[func[step].block].stmts.len() <= LONGEST_BLOCK
                && uses.of(old).len() <= LONGEST_BLOCK / 10
                && feeds_phi(func[step].result())
                && cx.allows("uncross")
            {
                delay(func, step, old);
                rebase_addresses(cx, func, &uses, step, old);
            }
        }
    }
    Todo::NONE
}

/// Moves the step below the last reader of `old` in its block that comes before the step's own first reader.
fn delay(func: &mut Function, step: Stmt, old: Value) {
    let (block, new) = (func[step].block, func[step].result());
    let stmts = &func[block].stmts;
    let Some(start) = stmts.iter().position(|&stmt| stmt == step) else { return };
    let reads_old =
        |stmt: Stmt| func[stmt].args.iter().any(|&arg| arg == old || func.operand_of(Op::PointerAdd, arg) == Some(old));
    let free = stmts[start + 1..stmts.len() - 1].iter().take_while(|&&stmt| !func[stmt].args.contains(&new));
    if let Some(last) = free.enumerate().filter(|&(_, &stmt)| reads_old(stmt)).map(|(index, _)| index).last() {
        func[block].stmts[start..=start + 1 + last].rotate_left(1);
    }
}

/// Makes the loads and stores through `old` that the step dominates go through its result.
fn rebase_addresses(cx: &PassContext, func: &mut Function, uses: &UseLists, step: Stmt, old: Value) {
    let Some(bytes) = func.signed_constant(func[step].args[1]).filter(|it| it.abs() <= 64) else { return };
    let (home, new) = (func[step].block, func[step].result());
    if func[step].op != Op::PointerAdd {
        return;
    }
    let position = |func: &Function, stmt: Stmt| func[func[stmt].block].stmts.iter().position(|&it| it == stmt);
    let follows = |func: &Function, stmt: Stmt| match func[stmt].block {
        block if block == home => position(func, stmt) > position(func, step),
        block => func[block].stmts.len() <= LONGEST_BLOCK && func.cfg.dominators().dominates(home, block),
    };
    let is_access =
        |func: &Function, stmt: Stmt| matches!(func[stmt].op, Op::Load(_) | Op::Store(_)) && func[stmt].args[0] == old;
    let later: Vec<Stmt> =
        uses.of(old).iter().copied().filter(|&user| func[user].op != Op::Phi && follows(func, user)).collect();
    // One reader that keeps the old value alive would leave nothing to gain.
    if !later.iter().all(|&user| is_access(func, user)) {
        return;
    }
    for access in later {
        let (block, Some(index)) = (func[access].block, position(func, access)) else { continue };
        let mut b = Builder::before(cx.folding(), func, block, index);
        let (ty, back) = (b.func.ty(new), b.constant(b.func.ty(b.func[step].args[1]), -bytes as u128));
        // Folding would give `old` again.
        let address = b.statement(Op::PointerAdd, &[new, back], &[ty]);
        func[access].args[0] = func[address].result();
    }
}
