//! Prints variables. Each is an array of bytes, or of 64-bit words if it holds aligned addresses.

use super::output::linking;
use super::{SHARED, space_name};
use crate::gimple::{Datum, Module, Symbol, SymbolData, Variable};
use crate::ipa::call_graph::data_references;
use cranelift_entity::EntitySet;
use hashbrown::HashSet;
use std::fmt::Write;

const ELEMENTS_IN_LINE: usize = 32;

/// All the words of some assembly that could be names.
pub fn mentioned_names<'a>(texts: &[&'a [u8]]) -> HashSet<&'a [u8]> {
    let ends_name = |byte: &u8| !(byte.is_ascii_alphanumeric() || b"_$%.".contains(byte));
    texts.iter().flat_map(|&text| text.split(ends_name)).collect()
}

pub fn addressed_by_data(module: &Module) -> EntitySet<Symbol> {
    let mut symbols = EntitySet::new();
    symbols.extend(module.symbols.values().flat_map(data_references));
    symbols
}

/// The variables, each after those whose addresses it holds, and the first of them for which no such order exists.
pub fn declaration_order(module: &Module) -> (Vec<Symbol>, Option<Symbol>) {
    let is_variable = |&symbol: &Symbol| module.symbols[symbol].variable().is_some();
    let (mut started, mut finished) = (EntitySet::<Symbol>::new(), EntitySet::<Symbol>::new());
    let (mut order, mut cyclic) = (Vec::new(), None);
    let mut pending: Vec<_> = module.symbols.keys().rev().filter(is_variable).map(|symbol| (symbol, false)).collect();
    while let Some((symbol, is_ready)) = pending.pop() {
        if is_ready {
            finished.insert(symbol);
            order.push(symbol);
        } else if started.insert(symbol) {
            pending.push((symbol, true));
            pending.extend(data_references(&module.symbols[symbol]).filter(is_variable).map(|other| (other, false)));
        } else if !finished.contains(symbol) {
            cyclic = cyclic.or(Some(symbol));
        }
    }
    (order, cyclic)
}

/// Those that another unit defines are declared only if `is_used` says so of their symbol and name.
pub fn write_variables(text: &mut String, module: &Module, is_used: impl Fn(Symbol, &str) -> bool) {
    for id in declaration_order(module).0 {
        let symbol = &module.symbols[id];
        if let Some(variable) = symbol.variable().filter(|_| symbol.is_defined || is_used(id, &symbol.name)) {
            write_variable(text, module, symbol, variable);
        }
    }
}

pub fn is_all_zero(variable: &Variable) -> bool {
    variable
        .initializer
        .iter()
        .all(|(_, datum)| matches!(datum, Datum::Bytes(bytes) if bytes.iter().all(|&it| it == 0)))
}

fn write_variable(text: &mut String, module: &Module, symbol: &SymbolData, variable: &Variable) {
    let size = variable.size.filter(|_| symbol.is_defined || variable.space != SHARED).map(|size| size.max(1));
    let mut addresses = variable.initializer.iter().filter(|it| matches!(it.1, Datum::Address { .. })).peekable();
    let has_words = addresses.peek().is_some()
        && addresses.all(|it| it.0.is_multiple_of(8))
        && size.is_some_and(|size| size.is_multiple_of(8));
    let width: u64 = if has_words { 8 } else { 1 };
    // All arrays of dynamic shared memory start at one address, whatever their types.
    let least_align = if size.is_none() && variable.space == SHARED { 16 } else { width };
    let _ = write!(
        text,
        "{}.{} .align {} .u{} {}[{}]",
        linking(symbol),
        space_name(variable.space),
        symbol.align.bytes().max(least_align),
        8 * width,
        symbol.name,
        size.map(|size| (size / width).to_string()).unwrap_or_default(),
    );
    if symbol.is_defined && !is_all_zero(variable) {
        let elements = elements(module, variable, width as usize);
        let lines: Vec<_> = elements.chunks(ELEMENTS_IN_LINE).map(|line| line.join(",")).collect();
        let _ = write!(text, " = {{{}}}", lines.join(",\n\t"));
    }
    text.push_str(";\n");
}

/// The initializer in elements of `width` bytes, as far as it goes.
fn elements(module: &Module, variable: &Variable, width: usize) -> Vec<String> {
    let mut bytes = Vec::new();
    for (offset, datum) in &variable.initializer {
        bytes.resize(*offset as usize, 0u8);
        bytes.extend_from_slice(if let Datum::Bytes(own) = datum { &own[..] } else { &[0u8; 8][..] });
    }
    let number = |chunk: &[u8]| chunk.iter().rfold(0u64, |value, &byte| value << 8 | u64::from(byte)).to_string();
    let mut elements: Vec<String> = bytes.chunks(width).map(number).collect();
    for (start, datum) in &variable.initializer {
        let &Datum::Address { symbol, offset } = datum else { continue };
        let (name, is_function) = (&module.symbols[symbol].name, module.symbols[symbol].function().is_some());
        let base = if is_function { name.to_string() } else { format!("generic({name})") };
        let address = if offset == 0 { base } else { format!("{base}+{offset}") };
        let own = &mut elements[*start as usize / width..][..8 / width];
        for (index, element) in own.iter_mut().enumerate() {
            // A mask picks one byte of an address.
            *element = if width == 8 { address.clone() } else { format!("0xFF{}({address})", "00".repeat(index)) };
        }
    }
    elements
}
