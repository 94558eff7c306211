//! Removes each branch to `__builtin_unreachable ()`, once range propagation has learned what it says.

use crate::gimple::{Function, Op};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;

pub fn run(_: &mut PassContext, func: &mut Function) -> Todo {
    let mut changed = false;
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
