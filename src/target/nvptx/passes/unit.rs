//! The small passes over the whole unit: `constructor_kernels`, `global_space` and `valid_names`.

use super::super::GLOBAL;
use crate::gimple::{Builder, FoldContext, Function, FunctionAttributes, Op, Symbol, SymbolData, SymbolKind};
use crate::pipeline::IpaContext;
use crate::support::Name;
use crate::support::cfg::Cfg;
use crate::support::memory::AddressSpace;
use crate::support::origin::Origin;
use hashbrown::HashSet;
use std::sync::Arc;

/// The names that `ptxas` keeps for itself.
const RESERVED: [&str; 5] = ["_", "A7", "WARP_SZ", "function_name", "inlined_at"];

/// Nothing runs by itself on a GPU, so the constructors are called from one kernel, and the destructors from another.
pub fn gather_constructors(cx: &mut IpaContext) {
    let (mut constructors, mut destructors) = (Vec::new(), Vec::new());
    for (symbol, data) in cx.module.symbols.iter_mut().filter(|(_, data)| data.is_defined) {
        let Some(attributes) = data.function_mut() else { continue };
        constructors.extend(attributes.constructor.take().map(|priority| (priority, symbol)));
        destructors.extend(attributes.destructor.take().map(|priority| (priority, symbol)));
    }
    constructors.sort_unstable();
    destructors.sort_unstable_by(|a, b| b.cmp(a));
    for (name, functions) in [("nvptx$device$init", constructors), ("nvptx$device$fini", destructors)] {
        if !functions.is_empty() {
            add_kernel(cx, name, functions.into_iter().map(|(_, symbol)| symbol));
        }
    }
}

fn add_kernel(cx: &mut IpaContext, name: &str, callees: impl Iterator<Item = Symbol>) {
    let attributes = FunctionAttributes { target: vec![("kernel".into(), None)], ..FunctionAttributes::default() };
    let data = SymbolData { is_defined: true, ..SymbolData::new(name.into(), SymbolKind::Function(attributes)) };
    let kernel = cx.module.symbols.push(data);
    let mut func = Function::new(kernel, Arc::default());
    let folding = FoldContext::new(&*cx.module, cx.options, cx.target.layout());
    let mut builder = Builder::at_end(folding, &mut func, Cfg::ENTRY, Origin::default());
    for callee in callees {
        // A call has to match the definition, even where that takes `argc` and `argv`.
        let signature = folding.module.bodies[callee].as_ref().map(|body| body.signature.clone()).unwrap_or_default();
        let arguments: Vec<_> = signature.params.iter().map(|param| builder.constant(param.ty, 0)).collect();
        let address = builder.symbol_address(callee);
        builder.call(signature, address, &arguments);
    }
    builder.statement(Op::Return, &[], &[]);
    cx.module.bodies[kernel] = Some(Box::new(func));
}

pub fn place_globals(cx: &mut IpaContext) {
    let variables = cx.module.symbols.values_mut().filter_map(SymbolData::variable_mut);
    variables.filter(|it| it.space == AddressSpace::GENERIC).for_each(|it| it.space = GLOBAL);
}

pub fn make_names_valid(cx: &mut IpaContext) {
    let mut taken: HashSet<Name> = cx.module.symbols.values().map(|data| data.name.clone()).collect();
    for data in cx.module.symbols.values_mut() {
        if &*data.name == "printf" && !data.is_defined {
            // Unnamed arguments are passed in a buffer, which is just what the driver's `vprintf` takes.
            data.name = "vprintf".into();
        } else if let Some(mut name) = respelled(&data.name) {
            while !taken.insert(name.as_str().into()) {
                name.push('$');
            }
            data.name = name.into();
        }
    }
}

/// A valid name for one that is not. A dot becomes `$`, and any other foreign character its number between two of them.
fn respelled(name: &str) -> Option<String> {
    let spell = |character: char| match character {
        '_' | '$' | '0'..='9' | 'A'..='Z' | 'a'..='z' => character.to_string(),
        '.' => "$".to_owned(),
        _ => format!("${:x}$", u32::from(character)),
    };
    let mut valid: String = name.chars().map(spell).collect();
    if RESERVED.contains(&name) || valid == "$" || valid.starts_with(|first: char| first.is_ascii_digit()) {
        valid.insert(0, '$');
    }
    (valid != name).then_some(valid)
}
