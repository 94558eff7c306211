//! Deletes statements that no side effect, branch or return depends on.

use crate::gimple::{Def, Effects, Function, FunctionFlags, Intrinsic, Module, Op, Stmt, text};
use crate::pipeline::{PassContext, Todo};
use cranelift_entity::EntitySet;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let module = cx.module;
    let dead = dead_statements(module, func);
    // Dead statements use one another, so they go together or not at all.
    if dead.is_empty() || !cx.allows("dce") {
        return Todo::NONE;
    }
    for stmt in dead {
        cx.detail(format_args!("deleted {}", text::statement(module, func, stmt)));
        func.remove(stmt);
    }
    Todo::CLEANUP_CFG
}

/// The function has been swept.
pub fn dead_statements(module: &Module, func: &Function) -> Vec<Stmt> {
    let mut live = EntitySet::with_capacity(func.stmt_count());
    let mut live_slots = EntitySet::new();
    let (mut pending, mut doubtful) =
        (Vec::with_capacity(func.stmt_count() / 2), Vec::with_capacity(func.stmt_count()));
    func.all_stmts()
        .for_each(|stmt| if must_keep(module, func, stmt) { &mut pending } else { &mut doubtful }.push(stmt));
    pending.iter().for_each(|&stmt| _ = live.insert(stmt));
    while let Some(stmt) = pending.pop() {
        for &arg in &func[stmt].args {
            match func.def(arg) {
                Def::Stmt(definition) if live.insert(definition) => pending.push(definition),
                Def::Slot { slot, .. } => drop(live_slots.insert(slot)),
                _ => {}
            }
        }
    }
    let ends_live_slot = |stmt: Stmt| {
        matches!(func[stmt].op, Op::EndLifetime)
            && matches!(func.def(func[stmt].args[0]), Def::Slot { slot, .. } if live_slots.contains(slot))
    };
    doubtful.retain(|&stmt| !live.contains(stmt) && !ends_live_slot(stmt));
    doubtful
}

fn must_keep(module: &Module, func: &Function, stmt: Stmt) -> bool {
    match func[stmt].op {
        Op::EndLifetime | Op::Intrinsic(Intrinsic::Alloca) => false,
        Op::Asm(asm) => {
            let asm = &func.asms[asm];
            let writes_memory = asm.outputs.iter().any(|output| output.memory.is_some());
            asm.is_volatile
                || asm.is_basic
                || asm.labels > 0
                || asm.outputs.is_empty()
                || writes_memory
                || asm.clobbers.iter().any(|clobber| clobber == "memory")
        }
        _ => {
            let callee = func.callee(stmt).map(|callee| &module.symbols[callee]);
            let only_allocates =
                callee.is_some_and(|it| it.has(FunctionFlags::STANDARD) && matches!(&*it.name, "malloc" | "calloc"));
            func.effects(module, stmt) == Effects::Any && !only_allocates
        }
    }
}
