//! The rules for declarations, and the parts of a declaration as the parser hands them over.

mod attribute;
mod declarator;
mod declare;
mod enumeration;
mod function;
mod parameters;
mod record;
mod redeclare;
mod shape;
mod specifiers;
mod tag;
mod uses;

pub use attribute::Attribute;
pub use parameters::Parameters;
pub use record::RecordBuilder;
pub use specifiers::{SpecifierList, TypeWords};
pub use uses::Notes;

use crate::c::token::Symbol;
use crate::c::tree::ExprId;
use crate::c::types::{Qualifiers, Type};
use crate::support::source::Location;

/// Where a declaration stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    File,
    Block,
    Parameter,
    Member,
    TypeName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageClass {
    Auto,
    Constexpr,
    Extern,
    GnuThread,
    Register,
    Static,
    Thread,
    Typedef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Struct,
    Union,
    Enum,
}

/// What a structure, union or enumeration specifier did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagUse {
    Definition,
    /// It declared a tag.
    Declaration,
    /// It named a tag that was visible.
    Reference,
}

#[derive(Clone, Debug)]
pub struct Specifiers {
    pub ty: Type,
    pub location: Location,
    /// There was a specifier other than an attribute.
    pub any: bool,
    /// One of `Auto`, `Extern`, `Register`, `Static` and `Typedef`.
    pub storage: Option<StorageClass>,
    pub thread: bool,
    pub constexpr: bool,
    pub inline: bool,
    pub noreturn: bool,
    /// No type was given, so that it is `int`.
    pub implicit_int: bool,
    /// The type comes from the initializer.
    pub inferred: bool,
    /// By C23's `auto`, and not by `__auto_type`.
    pub inferred_by_auto: bool,
    /// From `_Alignas`; zero asks for nothing.
    pub align: Option<u32>,
    pub tag: Option<TagUse>,
    pub attributes: Vec<Attribute>,
    /// How many bindings there were before the declaration began.
    first_binding: usize,
}

impl Specifiers {
    /// Whether C23 lets the declaration declare only one identifier.
    pub fn is_underspecified(&self) -> bool {
        self.inferred || self.constexpr
    }
}

#[derive(Debug)]
pub struct Declarator {
    pub name: Option<Symbol>,
    /// That of the name, if there is one.
    pub location: Location,
    /// From the name outward, which is the reverse of the order in which they build the type.
    pub derivations: Vec<Derivation>,
    pub attributes: Vec<Attribute>,
    pub asm_name: Option<Symbol>,
}

#[derive(Debug)]
pub enum Derivation {
    Pointer(Qualifiers),
    Array(ArrayDeclarator),
    Function(Box<Parameters>),
    Attributes(Vec<Attribute>),
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayDeclarator {
    pub length: Option<ExprId>,
    pub star: bool,
    /// `static`
    pub at_least: bool,
    pub qualifiers: Qualifiers,
    pub location: Location,
}

impl Declarator {
    pub fn new(location: Location) -> Self {
        Self { name: None, location, derivations: Vec::new(), attributes: Vec::new(), asm_name: None }
    }

    pub fn add_attributes(&mut self, attributes: Vec<Attribute>) {
        if !attributes.is_empty() {
            self.derivations.push(Derivation::Attributes(attributes));
        }
    }

    /// The index of the derivation that decides what kind of thing the name is.
    fn closest(&self) -> Option<usize> {
        self.derivations.iter().position(|derivation| !matches!(derivation, Derivation::Attributes(_)))
    }

    /// The parameters, if it declares a function.
    pub fn parameters(&self) -> Option<&Parameters> {
        if let Derivation::Function(parameters) = &self.derivations[self.closest()?] { Some(parameters) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TypeName {
    pub ty: Type,
    pub location: Location,
    /// Computes the sizes of the variable-length types in it.
    pub sizes: Option<ExprId>,
    /// The rest are for a compound literal alone.
    pub storage: Option<StorageClass>,
    pub thread: bool,
    pub constexpr: bool,
    pub align: Option<u32>,
}
