//! Rotates loops: a copy of the header's test guards the entry, and the header itself becomes the bottom of the loop.
//!
//! That saves a jump in each iteration. The body is then known to run at least once, so what it computes can be moved in front of it.

use super::shape::{Shape, normalize};
use super::size_of;
use crate::diagnostics::msg;
use crate::gimple::duplicate::{Duplicator, can_duplicate};
use crate::gimple::{Function, Op};
use crate::options::Remark;
use crate::pipeline::{PassContext, Todo};

const LARGEST_HEADER: u32 = 16;
/// A lone branch takes the place of the jump that it saves.
const LARGEST_HEADER_FOR_SIZE: u32 = 1;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let rotated: Vec<_> =
        Shape::all(func).into_iter().filter(|shape| should_rotate(cx, func, shape) && cx.allows("ch")).collect();
    let mut duplicator = Duplicator::default();
    for shape in rotated {
        shape.remark(cx, func, Remark::Note, || msg!("moved the test of the loop to its bottom"));
        let guard = duplicator.copy_region(func, &[shape.header])[0];
        duplicator.retarget(func, shape.entry, guard);
    }
    duplicator.finish(func);
    Todo::CLEANUP_CFG
}

fn should_rotate(cx: &PassContext, func: &Function, shape: &Shape) -> bool {
    let (cfg, header) = (&func.cfg, shape.header);
    let tests_exit = |block| {
        func[func.terminator(block)].op == Op::Branch && shape.exits.iter().any(|&exit| cfg.source(exit) == block)
    };
    let tests_at_bottom = shape.back.is_some_and(|back| {
        let latch = cfg.source(back);
        let is_empty = func[latch].stmts.iter().all(|&stmt| size_of(func, stmt) == 0);
        tests_exit(latch)
            || (is_empty
                && func
                    .sole_entry(latch)
                    .is_some_and(|edge| tests_exit(cfg.source(edge)) && cfg.source(edge) != header))
    });
    let size: u32 = func.stmts_in(header).map(|stmt| size_of(func, stmt)).sum();
    tests_exit(header)
        && !tests_at_bottom
        && cfg.successors(header).all(|next| next != header)
        && size <= if cx.options.optimize_size() { LARGEST_HEADER_FOR_SIZE } else { LARGEST_HEADER }
        && !func.stmts_in(header).any(|stmt| matches!(func[stmt].op, Op::Call(_) | Op::Asm(_)))
        && can_duplicate(cx.module, func, header)
}
