//! `shared_restrict`: takes `restrict` off the parameters of each function that may meet other threads.
//!
//! To the optimizer, nothing can touch what a `restrict` parameter points to unless it is given the pointer. But every
//! thread of a kernel has that same pointer, and after a barrier or a fence each must see what the others wrote.

use crate::gimple::{Function, FunctionFlags, MemoryOrder, Module, Op, Stmt, Symbol};
use crate::md::Machine;
use crate::pipeline::IpaContext;
use cranelift_entity::{EntitySet, SecondaryMap};
use std::sync::Arc;

/// What the names of the builtins for barriers and fences start with.
const SYNCHRONIZING: [&str; 3] = ["__syncthreads", "__nvvm_bar", "__nvvm_membar"];

pub fn run(cx: &mut IpaContext) {
    let (mut callers, mut pending) = (SecondaryMap::<Symbol, Vec<Symbol>>::new(), Vec::new());
    for func in cx.module.bodies.values().flatten() {
        func.all_stmts().filter_map(|stmt| func.callee(stmt)).for_each(|callee| callers[callee].push(func.symbol));
        if func.all_stmts().any(|stmt| may_synchronize(cx.target.machine(), cx.module, func, stmt)) {
            pending.push(func.symbol);
        }
    }
    let mut seen = EntitySet::<Symbol>::new();
    while let Some(symbol) = pending.pop() {
        if let Some(func) = cx.module.bodies[symbol].as_mut().filter(|_| seen.insert(symbol)) {
            Arc::make_mut(&mut func.signature).params.iter_mut().for_each(|param| param.is_restrict = false);
            pending.extend(&callers[symbol]);
        }
    }
}

/// A call of a function that the unit defines does not count.
fn may_synchronize(machine: &Machine, module: &Module, func: &Function, stmt: Stmt) -> bool {
    match func[stmt].op {
        Op::TargetBuiltin { builtin, .. } => {
            SYNCHRONIZING.iter().any(|it| machine.builtin(builtin).name.starts_with(it))
        }
        Op::Atomic(_, order) => order != MemoryOrder::Relaxed,
        Op::Asm(asm) => func.asms[asm].is_basic || func.asms[asm].clobbers.iter().any(|it| it == "memory"),
        Op::Call(_) => func.callee(stmt).is_none_or(|callee| {
            module.bodies[callee].is_none()
                && !module.symbols[callee].has(FunctionFlags::STANDARD | FunctionFlags::NO_RETURN)
        }),
        _ => false,
    }
}
