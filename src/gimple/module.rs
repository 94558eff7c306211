//! A translation unit: its symbols, their initial values, and the types that alias analysis knows.

use super::function::{Function, Label};
use super::op::Effects;
use super::types::Type;
use crate::options::Options;
use crate::support::Name;
use crate::support::debug::DebugInfo;
use crate::support::memory::{AddressSpace, Align};
pub use crate::support::memory::{TlsModel, Visibility};
use crate::support::named::named_enum;
use crate::support::source::Location;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use std::sync::Arc;

#[derive(Default)]
pub struct Module {
    pub file_name: String,
    pub symbols: PrimaryMap<Symbol, SymbolData>,
    /// A body is absent while a pass works on it, so ask `SymbolData::is_defined` whether there is one.
    pub bodies: SecondaryMap<Symbol, Option<Box<Function>>>,
    pub alias_types: AliasTypes,
    pub debug_info: Option<Box<DebugInfo>>,
    pub top_level_asm: Vec<Vec<u8>>,
    /// Some function writes a trampoline to the stack.
    pub needs_executable_stack: bool,
}

impl Module {
    /// The options under which a function is compiled.
    pub fn options_of<'a>(&'a self, function: Symbol, unit: &'a Options) -> &'a Options {
        self.symbols[function].function().and_then(|attributes| attributes.options.as_deref()).unwrap_or(unit)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "sym");

#[derive(Clone, Debug)]
pub struct SymbolData {
    /// The name in the assembly, unique in the module.
    pub name: Name,
    pub kind: SymbolKind,
    pub location: Location,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// This unit has its body, its storage or, for an alias, its target. Removing a symbol clears this.
    pub is_defined: bool,
    /// Must be emitted even if nothing refers to it.
    pub is_kept: bool,
    /// The linker must not discard it either.
    pub is_retained: bool,
    pub alias_of: Option<Symbol>,
    pub section: Option<Name>,
    pub align: Align,
}

#[derive(Clone, Debug)]
pub enum SymbolKind {
    Function(FunctionAttributes),
    Variable(Variable),
}

named_enum! {
    pub enum Linkage {
        /// Made by the compiler and absent from the symbol table, as string literals are.
        Private = "private",
        Internal = "internal",
        External = "external",
        Weak = "weak",
        Common = "common",
        /// A C inline definition: the body may be inlined and is never emitted.
        InlineOnly = "inline_only",
    }
}

#[derive(Clone, Debug)]
pub struct FunctionAttributes {
    pub flags: FunctionFlags,
    pub effects: Effects,
    /// It holds for calls that pass what the definition takes.
    pub footprint: Option<Arc<Footprint>>,
    /// Priorities; 65535 when none was given.
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
    /// What to say of a call that optimization leaves in place.
    pub call_error: Option<String>,
    pub call_warning: Option<String>,
    /// Attributes that the target claimed, each with its string argument.
    pub target: Vec<(String, Option<String>)>,
    /// Those that the attribute `optimize` gave it, in place of the unit's.
    pub options: Option<Arc<Options>>,
}

impl Default for FunctionAttributes {
    fn default() -> Self {
        Self {
            flags: FunctionFlags::empty(),
            effects: Effects::Any,
            footprint: None,
            constructor: None,
            destructor: None,
            call_error: None,
            call_warning: None,
            target: Vec::new(),
            options: None,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u32 {
        const DECLARED_INLINE = 1 << 0;
        const ALWAYS_INLINE = 1 << 1;
        const NO_INLINE = 1 << 2;
        const NO_CLONE = 1 << 3;
        /// Callers may assume nothing from the body, nor the body from its callers.
        const NO_IPA = 1 << 4;
        const FLATTEN = 1 << 5;
        const NO_RETURN = 1 << 6;
        const RETURNS_TWICE = 1 << 7;
        const COLD = 1 << 8;
        const HOT = 1 << 9;
        /// The result points to a fresh object.
        const MALLOC = 1 << 10;
        /// It is the C library's function of this name, with the standard meaning and prototype.
        const STANDARD = 1 << 11;
        const STACK_PROTECT = 1 << 12;
        const NO_STACK_PROTECTOR = 1 << 13;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    /// Unknown for a declaration of an incomplete type.
    pub size: Option<u64>,
    pub is_read_only: bool,
    /// Its address has no identity, so equal contents may share storage, as for a string literal.
    pub is_mergeable: bool,
    /// Its address is only ever offset, compared, and loaded or stored through, so no other pointer leads to it.
    pub is_unaddressed: bool,
    pub thread_local: Option<TlsModel>,
    pub space: AddressSpace,
    /// A variable that will lie shortly before this one, or this one itself, and how many bytes before.
    pub anchor: Option<(Symbol, u64)>,
    /// Disjoint pieces by ascending offset. All other bytes are zero.
    pub initializer: Vec<(u64, Datum)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// In the target's byte order.
    Bytes(Vec<u8>),
    /// As wide as a pointer.
    Address { symbol: Symbol, offset: i64 },
    /// `&&label - &&base + offset`, in `bytes` bytes.
    Label { function: Symbol, label: Label, base: Option<Label>, offset: i64, bytes: u8 },
}

impl SymbolData {
    /// An external declaration.
    pub fn new(name: Name, kind: SymbolKind) -> Self {
        Self {
            name,
            kind,
            location: Location::UNKNOWN,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            is_defined: false,
            is_kept: false,
            is_retained: false,
            alias_of: None,
            section: None,
            align: Align::BYTE,
        }
    }

    pub fn function(&self) -> Option<&FunctionAttributes> {
        match &self.kind {
            SymbolKind::Function(attributes) => Some(attributes),
            SymbolKind::Variable(_) => None,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            SymbolKind::Function(_) => None,
        }
    }

    pub fn function_mut(&mut self) -> Option<&mut FunctionAttributes> {
        if let SymbolKind::Function(attributes) = &mut self.kind { Some(attributes) } else { None }
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        if let SymbolKind::Variable(variable) = &mut self.kind { Some(variable) } else { None }
    }

    pub fn has(&self, flags: FunctionFlags) -> bool {
        self.function().is_some_and(|attributes| attributes.flags.intersects(flags))
    }

    /// It is part of the emulation of an overlay's instructions, and so cannot use them.
    pub fn ignores_overlays(&self) -> bool {
        self.name.starts_with("__rgcc_")
    }

    /// Other units cannot name it.
    pub fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Private | Linkage::Internal)
    }

    /// Whether the definition in this unit is the one that the program will use.
    /// `interposable` says that a shared library is being built, whose exported symbols can be overridden.
    pub fn has_final_definition(&self, interposable: bool) -> bool {
        self.is_defined
            && match self.linkage {
                Linkage::Private | Linkage::Internal | Linkage::InlineOnly => true,
                Linkage::External => !interposable || self.visibility != Visibility::Default,
                Linkage::Weak | Linkage::Common => false,
            }
    }
}

/// What C's effective-type rule says about an access.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AliasTag(u32);
entity_impl!(AliasTag, "tag");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AliasType(u32);
entity_impl!(AliasType, "type");

impl AliasTag {
    /// May alias anything, as an access through `char` or a union does.
    pub const ANY: Self = Self(0);
}

impl AliasType {
    /// `char`, unions and `may_alias` types.
    pub const ANY: Self = Self(0);
}

/// An access to a `leaf`, `offset` bytes into an object of type `base`. Within an array, the offset is that of element 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccessPath {
    pub base: AliasType,
    pub offset: u64,
    pub leaf: AliasType,
}

pub struct AliasTypes {
    /// Each struct's members by ascending offset, an array member standing as its element. A scalar has none.
    pub members: PrimaryMap<AliasType, Vec<(u64, AliasType)>>,
    pub paths: PrimaryMap<AliasTag, AccessPath>,
}

impl Default for AliasTypes {
    fn default() -> Self {
        let any = AccessPath { base: AliasType::ANY, offset: 0, leaf: AliasType::ANY };
        Self { members: [Vec::new()].into_iter().collect(), paths: [any].into_iter().collect() }
    }
}

impl Datum {
    pub fn size(&self, pointer: Type) -> u64 {
        match *self {
            Self::Bytes(ref bytes) => bytes.len() as u64,
            Self::Address { .. } => pointer.bytes().into(),
            Self::Label { bytes, .. } => bytes.into(),
        }
    }
}

/// The memory that a call to some function may touch, as the `modref` pass found it.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// `None` is any memory that the callee could name or reach.
    pub reads: Option<Vec<Touch>>,
    pub writes: Option<Vec<Touch>>,
    /// A bit for each of the first 64 parameters whose address the function neither keeps, returns nor inspects.
    pub contained_params: u64,
}

impl Footprint {
    /// Whether the object that argument `index` points to stays as private as it was before the call.
    pub fn contains_param(&self, index: usize) -> bool {
        index < 64 && self.contained_params >> index & 1 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub base: TouchBase,
    /// The offset from the base and the number of bytes. `None` is anywhere in the base's object.
    pub extent: Option<(i64, u64)>,
    pub tag: AliasTag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchBase {
    Param(u32),
    Symbol(Symbol),
    /// Any object that a pointer of unknown origin could reach.
    Unknown,
}
