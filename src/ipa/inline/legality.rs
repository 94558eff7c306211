//! Which functions can be inlined at all.

use crate::diagnostics::{Message, msg};
use crate::gimple::{Function, FunctionFlags, Intrinsic, Module, Op, SymbolData};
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

/// What in its body keeps `func` from being inlined.
pub fn obstacle(module: &Module, func: &Function) -> Option<Message> {
    if !func.labels.is_empty() {
        return Some(msg!("it takes the address of a label"));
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
