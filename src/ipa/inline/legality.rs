//! Which functions can be inlined at all.

use crate::diagnostics::{Message, msg};
use crate::gimple::{Datum, Function, FunctionFlags, Intrinsic, Module, Op, Symbol, SymbolData};
use crate::ipa::call_graph::is_transparent;
use crate::options::Options;

/// Whether the function's attributes and the flags allow inlining it.
pub fn is_permitted(data: &SymbolData, options: &Options) -> bool {
    if data.has(FunctionFlags::ALWAYS_INLINE) {
        return data.is_defined && data.alias_of.is_none();
    }
    options.flags.inline
        && is_transparent(data, options)
        && !data.has(FunctionFlags::NO_INLINE | FunctionFlags::RETURNS_TWICE)
}

/// Whether the callee would keep its meaning under the options of the caller, where either has its own.
pub fn options_agree(module: &Module, options: &Options, caller: Symbol, callee: Symbol) -> bool {
    let [outer, inner] = [caller, callee].map(|symbol| module.options_of(symbol, options));
    std::ptr::eq(outer, inner)
        || module.symbols[callee].has(FunctionFlags::ALWAYS_INLINE)
        || (outer.flags.inline && outer.respects(inner))
}

fn holds_label(data: &SymbolData, owner: Symbol) -> bool {
    let mut contents = data.variable().into_iter().flat_map(|variable| &variable.initializer);
    contents.any(|(_, datum)| matches!(*datum, Datum::Label { function, .. } if function == owner))
}

/// What in its body keeps `func` from being inlined.
pub fn obstacle(module: &Module, func: &Function) -> Option<Message> {
    if !func.labels.is_empty() && module.symbols.values().any(|data| holds_label(data, func.symbol)) {
        return Some(msg!("it saves the address of a label in a static variable"));
    }
    let is_forced = module.symbols[func.symbol].has(FunctionFlags::ALWAYS_INLINE);
    func.all_stmts().find_map(|stmt| match func[stmt].op {
        Op::IndirectGoto => Some(msg!("it has a computed goto")),
        Op::Intrinsic(Intrinsic::VaStart) => Some(msg!("it uses variable arguments")),
        Op::Intrinsic(Intrinsic::Alloca | Intrinsic::FrameAddress | Intrinsic::ReturnAddress) if !is_forced => {
            Some(msg!("it depends on having a frame of its own"))
        }
        _ => func
            .callee(stmt)
            .filter(|&it| module.symbols[it].has(FunctionFlags::RETURNS_TWICE))
            .map(|_| msg!("it uses setjmp")),
    })
}
