//! `check_unit`: refuses what C allows and PTX cannot express.

use super::super::parameters::{MOST_BYTES, is_reference, variables};
use super::super::{SHARED, data, is_kernel};
use crate::diagnostics::{Diagnostic, Message, msg};
use crate::gimple::{Function, Module, SymbolData, Variable};
use crate::ipa::call_graph::data_references;
use crate::pipeline::IpaContext;

pub fn run(cx: &mut IpaContext) {
    let module: &Module = cx.module;
    let mut errors = Vec::new();
    for (id, symbol) in module.symbols.iter() {
        let body = module.bodies[id].as_deref();
        let fault = match (symbol.variable(), body) {
            _ if symbol.is_defined && symbol.alias_of.is_some() => {
                Some(msg!("'{0}' is an alias, which is not supported in PTX", symbol.name))
            }
            (Some(variable), _) => variable_fault(module, symbol, variable),
            (None, Some(func)) => function_fault(symbol, func),
            (None, None) => None,
        };
        errors.extend(fault.map(|message| Diagnostic::error(symbol.location, message)));
        errors.extend(body.into_iter().flat_map(|func| kernel_calls(module, func)));
    }
    errors.extend(data::declaration_order(module).1.map(|id| {
        let symbol = &module.symbols[id];
        let message = msg!("the initializer of '{0}' leads back to its own address, which PTX forbids", symbol.name);
        Diagnostic::error(symbol.location, message)
    }));
    errors.into_iter().for_each(|error| cx.report(error));
}

fn variable_fault(module: &Module, symbol: &SymbolData, variable: &Variable) -> Option<Message> {
    let is_shared = |other| module.symbols[other].variable().is_some_and(|it| it.space == SHARED);
    if variable.thread_local.is_some() {
        Some(msg!("'{0}' is thread-local, which is not supported in PTX", symbol.name))
    } else if variable.space == SHARED && !variable.initializer.is_empty() {
        Some(msg!("'{0}' is in shared memory, and so cannot have an initializer", symbol.name))
    } else {
        let message = || msg!("the initializer of '{0}' takes an address in shared memory", symbol.name);
        data_references(symbol).any(is_shared).then(message)
    }
}

fn function_fault(symbol: &SymbolData, func: &Function) -> Option<Message> {
    let signature = &func.signature;
    let layouts = variables(&signature.params).map(|(layout, _)| layout);
    let bytes = layouts.fold(0u64, |end, layout| end.next_multiple_of(layout.alignment().bytes()) + layout.bytes);
    if !func.labels.is_empty() {
        Some(msg!("'{0}' takes the address of a label, which is not supported in PTX", symbol.name))
    } else if !is_kernel(symbol) {
        None
    } else if !signature.results.is_empty() {
        Some(msg!("the kernel '{0}' must return 'void'", symbol.name))
    } else if signature.named.is_some() {
        Some(msg!("the kernel '{0}' cannot take variable arguments", symbol.name))
    } else {
        let has_reference = signature.params.iter().any(is_reference);
        let message = || msg!("the parameters of the kernel '{0}' take more than {1} bytes", symbol.name, MOST_BYTES);
        (has_reference || bytes > MOST_BYTES).then(message)
    }
}

fn kernel_calls<'a>(module: &'a Module, func: &'a Function) -> impl Iterator<Item = Diagnostic> + 'a {
    func.all_stmts().filter_map(move |stmt| {
        let kernel = Some(&module.symbols[func.callee(stmt)?]).filter(|callee| is_kernel(callee))?;
        let message = msg!("'{0}' is a kernel, which only the host can launch", kernel.name);
        Some(Diagnostic::error(func[stmt].origin.location, message))
    })
}
