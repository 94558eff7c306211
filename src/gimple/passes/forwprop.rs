//! Forward propagation: folds each statement after those that it uses, which propagates constants and copies too.

use super::rewrite::Rewriter;
use crate::gimple::Function;
use crate::pipeline::{PassContext, Todo};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let mut rewriter = Rewriter::new("forwprop", func);
    for &block in func.cfg.reverse_postorder().iter() {
        rewriter.simplify_phis(func, block);
        for stmt in Rewriter::take_statements(func, block) {
            rewriter.append(cx, func, stmt, None);
        }
    }
    rewriter.finish(func)
}
