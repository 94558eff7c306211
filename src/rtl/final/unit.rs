//! Puts a unit's assembly together: the head, the functions, variables, aliases and constructors, and the tail.

use super::data::{self, Escaped};
use super::sections::{Kind, Section};
use super::{debug, put};
use crate::gimple::{Linkage, Module, Symbol, SymbolData, Variable, Visibility};
use crate::options::Options;
use crate::support::memory::Align;
use crate::support::source::SourceMap;
use crate::target::Target;
use hashbrown::{HashMap, HashSet};

const DEFAULT_PRIORITY: u16 = u16::MAX;

/// `functions` is the text of each function.
pub fn write_unit(
    module: &Module,
    functions: &[(Symbol, Vec<u8>)],
    options: &Options,
    target: &dyn Target,
    sources: &SourceMap,
) -> Vec<u8> {
    if let Some(dialect) = target.dialect() {
        return dialect.write_unit(module, functions);
    }
    let mut body = Vec::with_capacity(functions.iter().map(|(_, text)| text.len()).sum());
    for text in &module.top_level_asm {
        body.extend([b"\t", &**text, b"\n"].concat());
    }
    for (symbol, text) in functions {
        body.extend(text);
        write_constructors(&mut body, &module.symbols[*symbol], target);
    }
    let mut out = Vec::with_capacity(body.len() + 4096);
    let file_name = module.file_name.rsplit('/').next().unwrap_or_default();
    put!(out, "\t.file\t\"{}\"\n{}\t.text", Escaped(file_name.as_bytes()), target.assembler().file_start);
    out.extend(target.machine().encoding_macros(&body).bytes());
    let address_bytes = target.layout().pointer.bytes();
    if let Some(info) = &module.debug_info {
        debug::write_head(&mut out, module, info, options, sources, address_bytes);
    }
    out.extend(body);
    if let Some(info) = &module.debug_info {
        debug::write_tail(&mut out, info, module, functions.iter().map(|&(symbol, _)| symbol), address_bytes);
    }
    write_variables(&mut out, module, options, target);
    for symbol in module.symbols.values().filter(|symbol| symbol.is_defined) {
        if let Some(original) = symbol.alias_of {
            write_binding(&mut out, symbol);
            put!(out, "\t.set\t{},{}", symbol.name, module.symbols[original].name);
        }
    }
    write_declarations(&mut out, module);
    put!(out, "\t.ident\t\"rgcc {}\"", env!("CARGO_PKG_VERSION"));
    let stack_flags = if module.needs_executable_stack { "x" } else { "" };
    put!(out, "\t.section\t.note.GNU-stack,\"{stack_flags}\",@progbits");
    out
}

pub fn write_binding(out: &mut Vec<u8>, symbol: &SymbolData) {
    match symbol.linkage {
        Linkage::External if symbol.is_defined => put!(*out, "\t.globl\t{}", symbol.name),
        Linkage::Weak => put!(*out, "\t.weak\t{}", symbol.name),
        Linkage::External | Linkage::Private | Linkage::Internal | Linkage::Common | Linkage::InlineOnly => {}
    }
    if symbol.visibility != Visibility::Default && !symbol.is_local() {
        put!(*out, "\t.{}\t{}", symbol.visibility, symbol.name);
    }
}

fn write_constructors(out: &mut Vec<u8>, symbol: &SymbolData, target: &dyn Target) {
    let Some(attributes) = symbol.function() else { return };
    for (array, priority) in [(".init_array", attributes.constructor), (".fini_array", attributes.destructor)] {
        let name = match priority {
            None => continue,
            Some(DEFAULT_PRIORITY) => array.into(),
            Some(priority) => format!("{array}.{priority:05}"),
        };
        put!(*out, "{}\n\t.align\t{}", Section::new(name, Kind::Writable), target.layout().pointer.bytes().ilog2());
        data::write_address(out, target, &symbol.name, 0);
    }
}

pub(super) fn has_storage(symbol: &SymbolData) -> bool {
    symbol.is_defined && symbol.alias_of.is_none() && symbol.linkage != Linkage::InlineOnly
}

fn write_variables(out: &mut Vec<u8>, module: &Module, options: &Options, target: &dyn Target) {
    let mut placed = Vec::new();
    for symbol in module.symbols.values().filter(|symbol| has_storage(symbol)) {
        let Some(variable) = symbol.variable() else { continue };
        let (size, align) = (variable.size.unwrap_or(0), alignment(symbol, variable, target));
        if symbol.linkage == Linkage::Common && variable.thread_local.is_none() {
            write_binding(out, symbol);
            put!(*out, "\t.comm\t{},{size},{}", symbol.name, align.bytes());
        } else {
            placed.push((symbol, variable, align, Section::of_variable(symbol, variable, align, options, target)));
        }
    }
    // A section that the program names has one set of flags, which must suit all that is in it.
    let named =
        placed.iter().filter(|(symbol, .., section)| symbol.section.is_some() && section.kind != Kind::ReadOnly);
    let kinds: HashMap<&str, Kind> = named.map(|(.., section)| (&*section.name, section.kind)).collect();
    let mut current = None;
    for (symbol, variable, align, section) in &placed {
        if current.replace(section) != Some(section) {
            let kind = kinds.get(&*section.name).copied().unwrap_or(section.kind);
            put!(*out, "{}", Section { kind, ..section.clone() });
        }
        write_binding(out, symbol);
        if *align > Align::BYTE {
            put!(*out, "\t.align\t{}", align.log2());
        }
        if symbol.linkage != Linkage::Private {
            put!(*out, "\t.type\t{0}, @object\n\t.size\t{0}, {1}", symbol.name, variable.size.unwrap_or(0));
        }
        put!(*out, "{}:", symbol.name);
        if matches!(section.kind, Kind::Zeroed | Kind::ThreadLocalZeroed) && super::sections::is_all_zero(variable) {
            data::write_zeros(out, variable.size.unwrap_or(0));
        } else {
            data::write_contents(out, module, target, variable, symbol.align.bytes());
        }
    }
}

/// Variables that the program puts in a section may be meant as one array, so they are not padded.
pub(super) fn alignment(symbol: &SymbolData, variable: &Variable, target: &dyn Target) -> Align {
    let preferred = target.assembler().array_align;
    let gains = symbol.section.is_none() && (variable.is_mergeable || variable.size >= Some(preferred.bytes()));
    if gains { symbol.align.max(preferred) } else { symbol.align }
}

/// Marks the weak and hidden symbols that other units define. A mark on one that is not used would make the linker look for it.
fn write_declarations(out: &mut Vec<u8>, module: &Module) {
    let is_marked = |symbol: &&SymbolData| symbol.linkage == Linkage::Weak || symbol.visibility != Visibility::Default;
    let marked: Vec<_> = module.symbols.values().filter(|symbol| !symbol.is_defined).filter(is_marked).collect();
    if marked.is_empty() {
        return;
    }
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte) || !byte.is_ascii();
    let words: HashSet<&[u8]> = out.split(|byte| !is_in_name(byte)).collect();
    let used: Vec<_> = marked.into_iter().filter(|symbol| words.contains(symbol.name.as_bytes())).collect();
    drop(words);
    used.into_iter().for_each(|symbol| write_binding(out, symbol));
}
