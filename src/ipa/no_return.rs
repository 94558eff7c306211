//! Finds the functions that never return, and drops the code after calls to them.
//!
//! It runs before branch prediction, which takes the paths to such calls to be cold.

use super::call_graph::is_transparent;
use crate::gimple::{Function, FunctionFlags, Module, Op};
use crate::options::Options;
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass, bottom_up_waves};

pub struct NoReturn;

impl SimpleIpaPass for NoReturn {
    fn info(&self) -> PassInfo {
        PassInfo::new("noreturn")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize() && options.flags.ipa_pure_const
    }

    fn execute(&self, cx: &mut IpaContext) {
        for symbol in bottom_up_waves(cx.module).concat() {
            let Some(mut func) = cx.module.bodies[symbol].take() else { continue };
            cut_after_fatal_calls(cx.module, &mut func);
            let returns =
                func.cfg.reverse_postorder().iter().any(|&block| func[func.terminator(block)].op == Op::Return);
            cx.module.bodies[symbol] = Some(func);
            let data = &mut cx.module.symbols[symbol];
            if !returns && !data.has(FunctionFlags::NO_RETURN) && is_transparent(data, cx.options) {
                data.function_mut().expect("only a function has a body").flags |= FunctionFlags::NO_RETURN;
                let name = data.name.clone();
                cx.detail(format_args!("{name} never returns"));
            }
        }
    }
}

fn cut_after_fatal_calls(module: &Module, func: &mut Function) {
    let mut changed = false;
    for &block in func.cfg.reverse_postorder().iter() {
        let stmts = &func[block].stmts;
        let is_fatal =
            |&stmt| func.callee(stmt).is_some_and(|callee| module.symbols[callee].has(FunctionFlags::NO_RETURN));
        if let Some(index) =
            stmts.iter().position(is_fatal).filter(|&index| func[stmts[index + 1]].op != Op::Unreachable)
        {
            let origin = func[stmts[index]].origin;
            func.split_block(block, index + 1);
            func.append(block, Op::Unreachable, &[], &[], origin);
            changed = true;
        }
    }
    if changed {
        func.remove_unreachable_blocks();
        func.sweep();
    }
}
