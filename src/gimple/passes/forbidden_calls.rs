//! Reports the calls to functions with the attribute `error` or `warning` that optimization has not removed.

use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::gimple::Function;
use crate::pipeline::{PassContext, Todo};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let module = cx.module;
    for stmt in func.all_stmts() {
        let Some(callee) = func.callee(stmt).map(|callee| &module.symbols[callee]) else { continue };
        let Some(attributes) = callee.function() else { continue };
        let location = func[stmt].origin.location;
        if let Some(text) = &attributes.call_error {
            cx.report(Diagnostic::error(
                location,
                msg!("call to '{0}' declared with attribute error: {1}", callee.name, text),
            ));
        }
        if let Some(text) = &attributes.call_warning {
            let message = msg!("call to '{0}' declared with attribute warning: {1}", callee.name, text);
            cx.report(Diagnostic::warning(Warning::ForbiddenCall, location, message));
        }
    }
    Todo::NONE
}
