//! Code hoisting: what both arms of a branch compute or load is done once, before the branch.

use super::numbering::{Expression, share_promises};
use crate::gimple::{Effects, Function, Module, Op, Stmt, Type, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;

/// How many statements of each arm are looked at.
const WINDOW: usize = 24;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let (module, mut changed) = (cx.module, false);
    for &block in func.cfg.reverse_postorder().iter().rev() {
        let &[first, second] = func.cfg.out_edges(block) else { continue };
        let arms = [first, second].map(|edge| func.cfg.target(edge));
        if func[func.terminator(block)].op != Op::Branch || arms.iter().any(|&arm| func.sole_entry(arm).is_none()) {
            continue;
        }
        let twins = candidates(module, func, arms[1]);
        for stmt in candidates(module, func, arms[0]) {
            func.resolve_args(stmt);
            let is_ready = func[stmt].args.iter().all(|&arg| func.defining_block(arg) != Some(arms[0]));
            let twin = twins.iter().copied().find(|&twin| is_ready && are_equal(func, stmt, twin));
            let Some(twin) = twin.filter(|_| cx.allows("hoist")) else { continue };
            cx.detail(format_args!("moved to {block}: {}", text::statement(module, func, stmt)));
            share_promises(func, stmt, func[twin].op);
            func.replace_stmt(twin, func[stmt].result());
            func[arms[0]].stmts.retain(|&other| other != stmt);
            func[stmt].block = block;
            let end = func[block].stmts.len() - 1;
            func[block].stmts.insert(end, stmt);
            changed = true;
        }
    }
    Todo::cleanup_if(changed)
}

/// The statements that the arm is sure to execute, and loads only while nothing has been written.
fn candidates(module: &Module, func: &Function, arm: Block) -> Vec<Stmt> {
    let (mut found, mut has_written) = (Vec::new(), false);
    for &stmt in func[arm].stmts.iter().take(WINDOW) {
        let data = &func[stmt];
        let is_value = data.results().len() == 1 && func.ty(data.result()) != Type::BOOL;
        match data.op {
            Op::Load(access) if !access.is_volatile => found.extend((!has_written).then_some(stmt)),
            Op::Store(_) => has_written = true,
            op if op.is_arithmetic() => found.extend(is_value.then_some(stmt)),
            _ if func.effects(module, stmt) == Effects::Any => break,
            _ => {}
        }
    }
    found
}

fn are_equal(func: &Function, a: Stmt, b: Stmt) -> bool {
    let expression = |stmt: Stmt| {
        let args: smallvec::SmallVec<[_; 4]> = func[stmt].args.iter().map(|&arg| func.resolve(arg)).collect();
        Expression::new(func[stmt].op, &args, func.ty(func[stmt].result()))
    };
    std::mem::discriminant(&func[a].op) == std::mem::discriminant(&func[b].op) && expression(a) == expression(b)
}
