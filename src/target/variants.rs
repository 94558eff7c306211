//! The `target` attribute: functions that are compiled for another configuration of the unit's target.
//!
//! A variant has a description of its own, so the ids of patterns and builtins differ from one function to the next.
//! It keeps the unit's types and calling convention.

use std::sync::OnceLock;

use hashbrown::HashSet;

use super::Target;
use crate::diagnostics::{Message, msg};
use crate::gimple::{Module, Symbol, SymbolData};
use crate::options::Options;

/// Each costs as much to load as the unit's own target.
const MOST_VARIANTS: usize = 64;

/// The variants that have been asked for, by the text of their attributes. Entries stay in place, so they can be lent.
pub struct Variants<T>([OnceLock<Box<(String, T)>>; MOST_VARIANTS]);

impl<T> Default for Variants<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| OnceLock::new()))
    }
}

impl<T> Variants<T> {
    pub fn find_or_load(&self, attribute: &str, load: impl Fn() -> Result<T, Message>) -> Result<&T, Message> {
        for slot in &self.0 {
            let entry = match slot.get() {
                Some(entry) => entry,
                None => load().map(|variant| slot.get_or_init(|| Box::new((attribute.to_owned(), variant))))?,
            };
            if entry.0 == attribute {
                return Ok(&entry.1);
            }
        }
        Err(msg!("a file can have at most {0} different 'target' attributes", MOST_VARIANTS))
    }
}

/// Finds the target of each function.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub unit: &'a dyn Target,
    pub options: &'a Options,
}

impl<'a> Targets<'a> {
    pub fn for_attribute(self, attribute: Option<&str>) -> Result<&'a dyn Target, Message> {
        attribute.map_or(Ok(self.unit), |text| self.unit.variant(text, self.options))
    }

    /// A faulty attribute has been reported, and counts for nothing.
    pub fn of(self, function: &SymbolData) -> &'a dyn Target {
        self.for_attribute(function.target_attribute()).unwrap_or(self.unit)
    }

    /// Whether `host` may run all that `guest` may.
    pub fn can_host(self, host: &SymbolData, guest: &SymbolData) -> bool {
        host.target_attribute() == guest.target_attribute()
            || self.of(host).machine().has_extensions_of(self.of(guest).machine())
    }

    /// The id that `host` has for a builtin of `guest`.
    pub fn adopt_builtin(self, host: &SymbolData, guest: &SymbolData, id: u32) -> u32 {
        if host.target_attribute() == guest.target_attribute() {
            return id;
        }
        let (machine, name) = (self.of(host).machine(), &self.of(guest).machine().builtin(id).name);
        machine.builtin_id(name).unwrap_or_else(|| machine.lacks(format_args!("{name}")))
    }

    /// Tells the assembler of the variant around each function that has one, with the macros that only it needs.
    pub fn enclose(self, module: &Module, functions: &mut [(Symbol, Vec<u8>)]) {
        let mut defined = HashSet::new();
        for (symbol, text) in functions.iter_mut().filter(|it| module.symbols[it.0].target_attribute().is_some()) {
            let variant = self.of(&module.symbols[*symbol]);
            let [common, own] = [self.unit, variant].map(|target| target.machine().encoding_macros(text));
            let is_new = |definition: &&str| !common.contains(definition) && defined.insert(definition.to_string());
            let macros: String = own.split_inclusive(".endm\n").filter(is_new).collect();
            let [before, after] = variant.variant_directives();
            *text = [macros.as_bytes(), before.as_bytes(), text.as_slice(), after.as_bytes()].concat();
        }
    }
}

impl SymbolData {
    /// The argument of a function's `target` attribute.
    pub fn target_attribute(&self) -> Option<&str> {
        self.function()?.target.iter().find(|(name, _)| name == "target")?.1.as_deref()
    }
}
