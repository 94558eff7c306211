//! Who refers to whom: the calls and address uses in bodies, and the addresses in initializers.

use cranelift_entity::EntitySet;

use crate::gimple::{Datum, Def, Function, FunctionFlags, Linkage, Module, Op, Stmt, Symbol, SymbolData};
use crate::options::{Options, PositionIndependence};
use crate::target::abi::Signature;

/// Calls `visit` for each mention of a symbol in `func`, with whether the mention is as the callee of a call.
pub fn visit_references(func: &Function, mut visit: impl FnMut(Symbol, bool)) {
    func.all_stmts().for_each(|stmt| {
        let is_call = matches!(func[stmt].op, Op::Call(_));
        for (index, &arg) in func[stmt].args.iter().enumerate() {
            if let Def::Symbol { symbol, offset } = func.def(arg) {
                visit(symbol, is_call && index == 0 && offset == 0);
            }
        }
    });
}

/// The symbols that `func` mentions other than by calling them.
pub fn addresses_taken(func: &Function) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    visit_references(func, |symbol, is_called| symbols.extend((!is_called).then_some(symbol)));
    symbols
}

/// The symbols that a definition refers to outside any body.
pub fn data_references(data: &SymbolData) -> impl Iterator<Item = Symbol> + '_ {
    let initializer = data.variable().into_iter().flat_map(|variable| &variable.initializer);
    let addresses = initializer.filter_map(|(_, datum)| match *datum {
        Datum::Address { symbol, .. } | Datum::Label { function: symbol, .. } => Some(symbol),
        Datum::Bytes(_) => None,
    });
    addresses.chain(data.alias_of).filter(|_| data.is_defined)
}

/// Whether code that the compiler cannot see may use the symbol.
pub fn is_entry_point(data: &SymbolData) -> bool {
    let runs_by_itself = data.function().is_some_and(|it| it.constructor.is_some() || it.destructor.is_some());
    data.is_kept || runs_by_itself || !(data.is_local() || data.linkage == Linkage::InlineOnly)
}

/// The functions whose callers are all direct calls in this unit. `taken` is what bodies take the address of.
pub fn functions_with_known_callers(module: &Module, taken: impl Iterator<Item = Symbol>) -> EntitySet<Symbol> {
    let is_candidate = |data: &SymbolData| data.is_local() && !is_entry_point(data) && !data.has(FunctionFlags::NO_IPA);
    let mut known = EntitySet::new();
    known.extend(module.symbols.keys().filter(|&it| module.bodies[it].is_some() && is_candidate(&module.symbols[it])));
    for symbol in taken.chain(module.symbols.values().flat_map(data_references)) {
        known.remove(symbol);
    }
    known
}

/// Whether callers may rely on what this unit's body of the function does.
pub fn is_transparent(data: &SymbolData, options: &Options) -> bool {
    let is_library = options.position_independence.is_some_and(PositionIndependence::is_library);
    // Any other definition of an inline function has to do the same.
    let interposable = is_library && options.flags.semantic_interposition && !data.has(FunctionFlags::DECLARED_INLINE);
    data.has_final_definition(interposable)
        && data.alias_of.is_none()
        && !data.has(FunctionFlags::NO_IPA)
        && data.function().is_some_and(|attributes| attributes.target.iter().all(|(name, _)| name == "target"))
}

pub fn call_signature(func: &Function, call: Stmt) -> &Signature {
    let Op::Call(data) = func[call].op else { unreachable!("the statement is a call") };
    &func.calls[data].signature
}

/// Whether a call passes what the definition takes. Without a prototype, or through a cast, it may not.
pub fn call_fits(call: &Signature, definition: &Signature) -> bool {
    let passed = &call.params[..call.named.map_or(call.params.len(), |named| named as usize)];
    call.named == definition.named
        && passed.iter().map(|param| param.ty).eq(definition.params.iter().map(|param| param.ty))
        && call.results.iter().map(|result| result.ty).eq(definition.results.iter().map(|result| result.ty))
        && passed.iter().all(|param| param.copied_bytes.is_none())
}
