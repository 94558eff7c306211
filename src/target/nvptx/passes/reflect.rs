//! `reflect`: answers `__nvvm_reflect ("NAME")`, and removes the code that the answer rules out.
//!
//! That happens without optimization too, since such code may hold instructions that the architecture lacks.

use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::{Builder, Def, FoldContext, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let module = cx.module;
    let is_reflect = |&stmt: &Stmt| func.callee(stmt).is_some_and(|it| &*module.symbols[it].name == "__nvvm_reflect");
    let calls: Vec<Stmt> = func.all_stmts().filter(is_reflect).collect();
    for &call in &calls {
        let question = func[call].args.get(1).and_then(|&argument| constant_string(cx.folding(), func, argument));
        let (Some(question), Some(result)) = (question, func[call].results().next()) else {
            let message = msg!("the argument of '__nvvm_reflect' must be a string literal");
            cx.report(Diagnostic::error(func[call].origin.location, message));
            return Todo::NONE;
        };
        let answer = match &question[..] {
            b"__CUDA_ARCH" => 10 * cx.target.machine().integer("TARGET_SM").unwrap_or(0),
            b"__CUDA_PREC_DIV" | b"__CUDA_PREC_SQRT" => 1,
            _ => 0,
        };
        let answer = func.new_constant(func.ty(result), answer as u128);
        func.replace_stmt(call, answer);
    }
    if !calls.is_empty() {
        fold_constants(cx.folding(), func);
    }
    Todo::cleanup_if(!calls.is_empty())
}

fn constant_string(folding: FoldContext, func: &Function, address: Value) -> Option<Vec<u8>> {
    let Def::Symbol { symbol, offset: 0 } = func.def(address) else { return None };
    let mut bytes = folding.constant_bytes(symbol, 0, folding.constant_variable(symbol)?.size?)?;
    bytes.truncate(memchr::memchr(0, &bytes)?);
    Some(bytes)
}

fn fold_constants(folding: FoldContext, func: &mut Function) {
    for &block in func.cfg.reverse_postorder().iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            func.resolve_args(stmt);
            let data = func[stmt].clone();
            let is_known = data.args.iter().all(|&arg| func.constant(arg).is_some());
            if is_known && data.op.is_arithmetic() && !matches!(data.op, Op::Checked { .. }) {
                let ty = func.ty(data.result());
                let value = Builder::at_end(folding, func, block, data.origin).value(data.op, &data.args, ty);
                func.replace_stmt(stmt, value);
            }
            func[block].stmts.push(stmt);
        }
    }
}
