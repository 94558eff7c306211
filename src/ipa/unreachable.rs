//! Removes the functions and variables that nothing reachable refers to.

use cranelift_entity::EntitySet;

use super::call_graph::{data_references, is_entry_point, visit_references};
use crate::gimple::{FunctionFlags, Linkage, Module, Symbol, SymbolData};
use crate::options::Options;
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass};

pub struct Unreachable {
    /// Once inlining is over, the bodies that are only there to be inlined go too.
    pub after_inlining: bool,
}

impl SimpleIpaPass for Unreachable {
    fn info(&self) -> PassInfo {
        PassInfo::new(if self.after_inlining { "remove_inlined" } else { "remove_symbols" })
    }

    fn execute(&self, cx: &mut IpaContext) {
        for (symbol, data) in cx.module.symbols.iter_mut() {
            if self.after_inlining && data.linkage == Linkage::InlineOnly {
                (data.linkage, data.is_defined) = (Linkage::External, false);
                cx.module.bodies[symbol] = None;
            }
        }
        let reachable = reachable_symbols(cx.module, cx.options);
        for symbol in cx.module.symbols.keys().filter(|&symbol| !reachable.contains(symbol)) {
            if std::mem::take(&mut cx.module.symbols[symbol].is_defined) {
                cx.module.bodies[symbol] = None;
                let name = cx.module.symbols[symbol].name.clone();
                cx.detail(format_args!("removed {name}"));
            }
        }
    }
}

/// Without optimization, what the source defines stays for the debugger, as in GCC.
fn is_root(data: &SymbolData, options: &Options) -> bool {
    let is_inline = data.has(FunctionFlags::DECLARED_INLINE | FunctionFlags::ALWAYS_INLINE);
    let stays_anyway = if is_inline { options.flags.keep_inline_functions } else { !options.optimize() };
    is_entry_point(data) || (data.linkage == Linkage::Internal && stays_anyway)
}

fn reachable_symbols(module: &Module, options: &Options) -> EntitySet<Symbol> {
    let roots = module.symbols.iter().filter(|(_, data)| data.is_defined && is_root(data, options));
    let mut pending: Vec<_> = roots.map(|(symbol, _)| symbol).collect();
    let mut reachable = EntitySet::new();
    while let Some(symbol) = pending.pop() {
        if reachable.insert(symbol) {
            pending.extend(data_references(&module.symbols[symbol]));
            if let Some(func) = &module.bodies[symbol] {
                visit_references(func, |other, _| pending.push(other));
            }
        }
    }
    reachable
}
