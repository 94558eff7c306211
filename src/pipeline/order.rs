//! The order in which IPA passes visit functions: callees before callers, in waves that can run in parallel.

use crate::gimple::{Module, Symbol};
use cranelift_entity::SecondaryMap;

/// A function's callees are in earlier waves, except where a call closes a cycle.
pub fn bottom_up_waves(module: &Module) -> Vec<Vec<Symbol>> {
    let callees = |symbol: Symbol| -> Option<Vec<Symbol>> {
        let func = module.bodies[symbol].as_ref()?;
        Some(func.all_stmts().filter_map(|stmt| func.callee(stmt)).collect())
    };
    let mut waves = Vec::<Vec<Symbol>>::new();
    let mut seen = SecondaryMap::<Symbol, bool>::new();
    // One more than the wave of a finished function, and otherwise zero.
    let mut height = SecondaryMap::<Symbol, usize>::new();
    let mut stack = vec![(None, module.symbols.keys().collect::<Vec<_>>(), 0)];
    while let Some((caller, called, next)) = stack.last_mut() {
        if let Some(&callee) = called.get(*next) {
            *next += 1;
            if !std::mem::replace(&mut seen[callee], true) {
                stack.extend(callees(callee).map(|called| (Some(callee), called, 0)));
            }
            continue;
        }
        if let Some(caller) = *caller {
            let wave = called.iter().map(|&callee| height[callee]).max().unwrap_or(0);
            height[caller] = wave + 1;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(caller);
        }
        stack.pop();
    }
    waves
}
