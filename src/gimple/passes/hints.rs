//! Ends what served only the optimizer: `__builtin_constant_p` of what has not become a constant is 0, and a branch
//! to `__builtin_unreachable ()` goes.

use crate::gimple::{Function, Intrinsic, Op};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;

pub fn run(_: &mut PassContext, func: &mut Function) -> Todo {
    let mut changed = false;
    for stmt in func.all_stmts().filter(|&it| func[it].op == Op::Intrinsic(Intrinsic::IsConstant)).collect::<Vec<_>>() {
        let answer = func.constant(func[stmt].args[0]).is_some();
        let answer = func.new_constant(func.ty(func[stmt].result()), answer.into());
        func.replace_stmt(stmt, answer);
        changed = true;
    }
    for &block in func.cfg.reverse_postorder().iter() {
        let is_dead_end = |next: Block| func[func[next].stmts[0]].op == Op::Unreachable;
        let dead = func.cfg.successors(block).position(is_dead_end);
        if let Some(dead) = dead.filter(|_| func[func.terminator(block)].op == Op::Branch) {
            func.keep_only_edge(func.cfg.out_edges(block)[1 - dead]);
            changed = true;
        }
    }
    Todo::cleanup_if(changed)
}
