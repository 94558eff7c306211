//! "Fold all builtins": gives the last answer to the questions that a program may put to the optimizer.
//!
//! Folding answers them as soon as it can. Once inlining and propagation have had their turn, what is still unknown
//! stays unknown, and the code that depended on a better answer can go.

use crate::gimple::{Function, Intrinsic, Op, Stmt};
use crate::pipeline::{PassContext, Todo};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let is_question =
        |&stmt: &Stmt| matches!(func[stmt].op, Op::Intrinsic(Intrinsic::IsConstant | Intrinsic::ObjectSize));
    let questions: Vec<_> = func.all_stmts().filter(is_question).collect();
    if questions.is_empty() {
        return Todo::NONE;
    }
    for stmt in questions {
        let answer = match func[stmt].op {
            Op::Intrinsic(Intrinsic::ObjectSize) => u128::MAX,
            _ => func.constant(func.resolve(func[stmt].args[0])).is_some().into(),
        };
        let answer = func.new_constant(func.ty(func[stmt].result()), answer);
        func.replace_stmt(stmt, answer);
    }
    func.sweep();
    super::forwprop::run(cx, func)
}
