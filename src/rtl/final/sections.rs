//! Chooses the ELF section of each function, variable and literal, with GCC's names.

use crate::gimple::{Datum, SymbolData, Variable};
use crate::options::{Options, PositionIndependence};
use crate::support::memory::Align;
use crate::target::Target;
use std::fmt;

/// Its `Display` is the directive that switches to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Section {
    pub name: String,
    pub kind: Kind,
    /// `--gc-sections` leaves it. To the assembler it is then another section than a plain one of its name.
    pub is_retained: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Code,
    ReadOnly,
    Writable,
    Zeroed,
    ThreadLocal,
    ThreadLocalZeroed,
    /// The linker keeps one of equal strings.
    Strings,
    /// The linker keeps one of equal constants of this size.
    Constants(u64),
}

impl Section {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, is_retained: false }
    }

    pub fn of_function(symbol: &SymbolData, options: &Options) -> Self {
        match &symbol.section {
            Some(name) => Self { is_retained: symbol.is_retained, ..Self::new(&**name, Kind::Code) },
            None => Self::new(".text", Kind::Code).own(symbol, options.flags.function_sections),
        }
    }

    /// For a jump table, which must go when the linker discards its function.
    pub fn of_table(function: &SymbolData, is_relative: bool, options: &Options, target: &dyn Target) -> Self {
        let shared = if is_relative { Self::new(".rodata", Kind::ReadOnly) } else { with_addresses(target) };
        shared.own(function, options.flags.function_sections)
    }

    pub fn of_constant(size: u64, target: &dyn Target) -> Self {
        let small = if size <= target.assembler().small_data_limit { "s" } else { "" };
        Self::new(format!(".{small}rodata.cst{size}"), Kind::Constants(size))
    }

    pub fn of_variable(
        symbol: &SymbolData,
        variable: &Variable,
        align: Align,
        options: &Options,
        target: &dyn Target,
    ) -> Self {
        let is_zero = is_all_zero(variable) && options.flags.zero_initialized_in_bss || variable.initializer.is_empty();
        let has_addresses = variable.initializer.iter().any(|(_, datum)| !matches!(datum, Datum::Bytes(_)));
        let is_relocated = has_addresses && target.position_independence() != PositionIndependence::Fixed;
        if let Some(name) = &symbol.section {
            return Self { is_retained: symbol.is_retained, ..Self::named(name, variable, is_relocated) };
        }
        if variable.is_mergeable && options.flags.merge_constants && is_string(variable) {
            return Self::new(format!(".rodata.str1.{}", align.bytes()), Kind::Strings);
        }
        let is_small = (1..=target.assembler().small_data_limit).contains(&variable.size.unwrap_or(0));
        let (name, kind) = match variable {
            Variable { thread_local: Some(_), .. } if is_zero => (".tbss", Kind::ThreadLocalZeroed),
            Variable { thread_local: Some(_), .. } => (".tdata", Kind::ThreadLocal),
            Variable { is_read_only: true, .. } if is_relocated => (".data.rel.ro", Kind::Writable),
            Variable { is_read_only: true, .. } => (if is_small { ".srodata" } else { ".rodata" }, Kind::ReadOnly),
            _ if is_zero => (if is_small { ".sbss" } else { ".bss" }, Kind::Zeroed),
            _ => (if is_small { ".sdata" } else { ".data" }, Kind::Writable),
        };
        Self::new(name, kind).own(symbol, options.flags.data_sections)
    }

    /// The section that an attribute names.
    fn named(name: &str, variable: &Variable, is_relocated: bool) -> Self {
        let is_in =
            |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let kind = match variable.thread_local {
            Some(_) if is_in(".tbss") => Kind::ThreadLocalZeroed,
            Some(_) => Kind::ThreadLocal,
            None if [".bss", ".sbss", ".noinit"].into_iter().any(is_in) => Kind::Zeroed,
            None if is_in(".text") => Kind::Code,
            None if variable.is_read_only && !is_relocated => Kind::ReadOnly,
            None => Kind::Writable,
        };
        Self::new(name, kind)
    }

    /// A section for the symbol alone, if it is to have one.
    fn own(self, symbol: &SymbolData, is_wanted: bool) -> Self {
        match is_wanted || symbol.is_retained {
            true => Self { name: format!("{}.{}", self.name, symbol.name), is_retained: symbol.is_retained, ..self },
            false => self,
        }
    }
}

/// For read-only data that holds addresses.
pub fn with_addresses(target: &dyn Target) -> Section {
    match target.position_independence() {
        PositionIndependence::Fixed => Section::new(".rodata", Kind::ReadOnly),
        _ => Section::new(".data.rel.ro", Kind::Writable),
    }
}

pub fn is_all_zero(variable: &Variable) -> bool {
    variable
        .initializer
        .iter()
        .all(|(_, datum)| matches!(datum, Datum::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0)))
}

/// Whether its only zero byte is its last.
fn is_string(variable: &Variable) -> bool {
    let [(0, Datum::Bytes(bytes))] = &variable.initializer[..] else { return false };
    Some(memchr::memchr(0, bytes).unwrap_or(bytes.len()) as u64 + 1) == variable.size
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = &*self.name;
        let (flags, rest) = match self.kind {
            _ if matches!(name, ".text" | ".data" | ".bss") && !self.is_retained => return write!(out, "\t{name}"),
            Kind::ReadOnly if name == ".rodata" && !self.is_retained => return write!(out, "\t.section\t{name}"),
            Kind::Constants(size) => return write!(out, "\t.section\t{name},\"aM\",@progbits,{size}"),
            Kind::Code => ("ax", ",@progbits"),
            Kind::ReadOnly => ("a", ""),
            Kind::Writable => ("aw", ""),
            Kind::Zeroed => ("aw", ",@nobits"),
            Kind::ThreadLocal => ("awT", ",@progbits"),
            Kind::ThreadLocalZeroed => ("awT", ",@nobits"),
            Kind::Strings => ("aMS", ",@progbits,1"),
        };
        write!(out, "\t.section\t{name},\"{flags}{}\"{rest}", if self.is_retained { "R" } else { "" })
    }
}
