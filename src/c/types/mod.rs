//! C types, interned so that a type is one word that also holds its qualifiers.
//!
//! A *variant* of a type is the same type to C, but remembers a typedef name or an attribute such as `aligned`.
//! Compare `Types::main` of two types, not the types themselves, to ask whether one needs converting to the other.
//!
//! Invariant: an array has the same qualifiers as its element.
//! Not here: diagnostics. The checker decides which types may be built.

mod compatible;
mod display;
mod record;
mod scalar;

use std::ops::{Index, IndexMut};

use bitflags::bitflags;
use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashMap;

pub use record::*;
pub use scalar::*;

use super::token::Symbol;
use super::tree::DeclId;
use crate::target::TypeLayout;
use crate::target::intrinsics::SizelessType;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u32 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const ATOMIC = 1 << 3;
    }
}

const QUALIFIER_BITS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    pub const ERROR: Self = Self::at(0);
    pub const VOID: Self = Self::at(1);
    pub const NULLPTR: Self = Self::at(2);
    pub const BOOL: Self = Self::int(IntKind::Bool);
    pub const CHAR: Self = Self::int(IntKind::Char);
    pub const INT: Self = Self::int(IntKind::Int);
    pub const UNSIGNED: Self = Self::int(IntKind::UnsignedInt);

    pub const FLOAT: Self = Self::float(FloatKind::Float);
    pub const DOUBLE: Self = Self::float(FloatKind::Double);
    pub const VOID_POINTER: Self = Self::at(3 + IntKind::ALL.len() + FloatKind::ALL.len());

    const fn at(index: usize) -> Self {
        Self((index as u32) << QUALIFIER_BITS)
    }

    pub const fn int(kind: IntKind) -> Self {
        Self::at(3 + kind as usize)
    }

    pub const fn float(kind: FloatKind) -> Self {
        Self::at(3 + IntKind::ALL.len() + kind as usize)
    }

    fn index(self) -> usize {
        (self.0 >> QUALIFIER_BITS) as usize
    }

    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0)
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    pub fn is_atomic(self) -> bool {
        self.qualifiers().contains(Qualifiers::ATOMIC)
    }

    pub fn is_error(self) -> bool {
        self.index() == 0
    }

    fn with(self, qualifiers: Qualifiers) -> Self {
        Self(Self::at(self.index()).0 | qualifiers.bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Stands for a type that was diagnosed, and silences all further complaints.
    Error,
    Void,
    Nullptr,
    Int(IntKind),
    Enum(EnumId),
    Float(FloatKind),
    /// Of an integer or real floating type.
    Complex(Type),
    Pointer(Type),
    /// `size_variable` is the hidden variable that holds the size in bytes of a variable-length array.
    Array {
        element: Type,
        length: Length,
        size_variable: Option<DeclId>,
    },
    Vector {
        element: Type,
        lanes: u32,
    },
    /// A vector whose size is known only when the program runs. Its `Size` is `Unknown`.
    Sizeless {
        ty: SizelessType,
        name: Symbol,
    },
    Function(SignatureId),
    Record(RecordId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    /// `[]`
    Unknown,
    /// `[n]` or `[*]`
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(u64),
    /// This hidden `size_t` variable holds it.
    Variable(DeclId),
    /// An incomplete type, `void` or a function.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The typedef's name, and the type that it was given.
    pub typedef: Option<(Symbol, Type)>,
    pub align: Option<u32>,
    /// The width of the bit-field that a value came from, where that is wider than `int` and arithmetic wraps at it.
    pub precision: Option<u8>,
    /// The vector that a comparison gives, which converts to any vector type of its size.
    pub mask: bool,
    pub may_alias: bool,
    pub transparent_union: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);
entity_impl!(SignatureId, "signature");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    /// Adjusted, and unqualified but for `_Atomic`.
    pub parameters: Vec<Type>,
    pub variadic: bool,
    /// False for `int f()` before C23, whose calls pass their promoted arguments as fixed ones.
    pub prototyped: bool,
}

struct Entry {
    kind: TypeKind,
    variant: Variant,
    main: Type,
    derivations: u32,
}

pub struct Types {
    pub layout: TypeLayout,
    entries: Vec<Entry>,
    plain: HashMap<TypeKind, Type>,
    variants: HashMap<(Type, Variant), Type>,
    signatures: PrimaryMap<SignatureId, Signature>,
    signature_ids: HashMap<Signature, SignatureId>,
    records: PrimaryMap<RecordId, Record>,
    fields: PrimaryMap<FieldId, Field>,
    enums: PrimaryMap<EnumId, Enum>,
    composites: HashMap<(RecordId, RecordId), RecordId>,
}

impl Types {
    pub fn new(layout: TypeLayout) -> Self {
        let (entries, plain, variants, signatures, signature_ids, records, fields, enums, composites) =
            Default::default();
        let mut types =
            Self { layout, entries, plain, variants, signatures, signature_ids, records, fields, enums, composites };
        // In the order of `Type`'s constants.
        let fixed = [TypeKind::Error, TypeKind::Void, TypeKind::Nullptr].into_iter();
        let fixed = fixed.chain(IntKind::ALL.map(TypeKind::Int)).chain(FloatKind::ALL.map(TypeKind::Float));
        for kind in fixed.chain([TypeKind::Pointer(Type::VOID)]) {
            types.intern(kind);
        }
        types
    }

    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let ty = *self.plain.entry(kind).or_insert_with(|| {
            let (main, count) = (Type::at(self.entries.len()), |ty: Type| self.entries[ty.index()].derivations);
            let derivations = match kind {
                TypeKind::Pointer(inner) | TypeKind::Array { element: inner, .. } => count(inner).saturating_add(1),
                TypeKind::Function(id) => {
                    let Signature { result, parameters, .. } = &self.signatures[id];
                    parameters.iter().chain([result]).fold(1, |sum: u32, &ty| sum.saturating_add(count(ty)))
                }
                _ => 0,
            };
            self.entries.push(Entry { kind, variant: Variant::default(), main, derivations });
            main
        });
        match kind {
            TypeKind::Array { element, .. } => ty.with(element.qualifiers()),
            _ => ty,
        }
    }

    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        if pointee.is_error() { Type::ERROR } else { self.intern(TypeKind::Pointer(pointee)) }
    }

    pub fn array_of(&mut self, element: Type, length: u64) -> Type {
        self.intern(TypeKind::Array { element, length: Length::Fixed(length), size_variable: None })
    }

    pub fn function(&mut self, signature: Signature) -> Type {
        let entry = self.signature_ids.entry(signature);
        let id = *entry.or_insert_with_key(|signature| self.signatures.push(signature.clone()));
        self.intern(TypeKind::Function(id))
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entries[ty.index()].kind
    }

    /// How many `*`, `[]` and `()` it takes to write the type without typedefs. Walking it costs as much.
    pub fn derivations(&self, ty: Type) -> u32 {
        self.entries[ty.index()].derivations
    }

    /// `ty` without its variant and its outermost qualifiers.
    pub fn main(&self, ty: Type) -> Type {
        self.entries[ty.index()].main
    }

    pub fn variant(&self, ty: Type) -> Variant {
        self.entries[ty.index()].variant
    }

    pub fn with_variant(&mut self, ty: Type, variant: Variant) -> Type {
        let main = self.main(ty);
        if variant == Variant::default() || ty.is_error() {
            return main.with(ty.qualifiers());
        }
        let interned = *self.variants.entry((main, variant)).or_insert_with(|| {
            self.entries.push(Entry { variant, ..self.entries[main.index()] });
            Type::at(self.entries.len() - 1)
        });
        interned.with(ty.qualifiers())
    }

    /// `ty` with exactly these qualifiers.
    pub fn requalified(&mut self, ty: Type, qualifiers: Qualifiers) -> Type {
        match self.kind(ty) {
            _ if ty.qualifiers() == qualifiers => ty,
            TypeKind::Error => Type::ERROR,
            TypeKind::Array { element, length, size_variable } => {
                let element = self.requalified(element, qualifiers);
                let array = self.intern(TypeKind::Array { element, length, size_variable });
                self.with_variant(array, Variant { typedef: None, ..self.variant(ty) })
            }
            _ => ty.with(qualifiers),
        }
    }

    pub fn qualified(&mut self, ty: Type, more: Qualifiers) -> Type {
        self.requalified(ty, ty.qualifiers() | more)
    }

    pub fn unqualified(&mut self, ty: Type) -> Type {
        self.requalified(ty, Qualifiers::empty())
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// The element type of an array, vector or complex type.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } | TypeKind::Complex(element) => {
                Some(element)
            }
            _ => None,
        }
    }

    pub fn length(&self, ty: Type) -> Option<Length> {
        if let TypeKind::Array { length, .. } = self.kind(ty) { Some(length) } else { None }
    }

    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        if let TypeKind::Function(id) = self.kind(ty) { Some(&self.signatures[id]) } else { None }
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        if let TypeKind::Record(id) = self.kind(ty) { Some(&self.records[id]) } else { None }
    }

    pub fn is_void(&self, ty: Type) -> bool {
        self.main(ty) == Type::VOID
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer(_))
    }

    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. })
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Vector { .. })
    }

    pub fn sizeless(&self, ty: Type) -> Option<SizelessType> {
        if let TypeKind::Sizeless { ty, .. } = self.kind(ty) { Some(ty) } else { None }
    }

    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Function(_))
    }

    pub fn is_record(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Record(_))
    }

    pub fn size(&self, ty: Type) -> Size {
        let times =
            |element, count: u64| self.fixed_size(element).map_or(Size::Unknown, |one| Size::Fixed(one * count));
        match self.kind(ty) {
            TypeKind::Error => Size::Fixed(1),
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Sizeless { .. } => Size::Unknown,
            TypeKind::Nullptr | TypeKind::Pointer(_) | TypeKind::Int(_) | TypeKind::Float(_) => {
                Size::Fixed(self.mode(ty).bytes().into())
            }
            TypeKind::Enum(id) => self.enums[id].underlying.map_or(Size::Unknown, |kind| self.size(Type::int(kind))),
            TypeKind::Complex(part) => times(part, 2),
            TypeKind::Vector { element, lanes } => times(element, lanes.into()),
            TypeKind::Array { size_variable: Some(variable), .. } => Size::Variable(variable),
            TypeKind::Array { element, length: Length::Fixed(length), .. } => times(element, length),
            TypeKind::Array { .. } => Size::Unknown,
            TypeKind::Record(id) => self.records[id].size,
        }
    }

    pub fn fixed_size(&self, ty: Type) -> Option<u64> {
        if let Size::Fixed(size) = self.size(ty) { Some(size) } else { None }
    }

    pub fn is_complete(&self, ty: Type) -> bool {
        self.size(ty) != Size::Unknown
    }

    pub fn has_variable_size(&self, ty: Type) -> bool {
        matches!(self.size(ty), Size::Variable(_))
    }

    pub fn is_variably_modified(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Array { size_variable: Some(_), .. } => true,
            TypeKind::Array { element: inner, .. } | TypeKind::Pointer(inner) => self.is_variably_modified(inner),
            TypeKind::Function(id) => self.is_variably_modified(self.signatures[id].result),
            TypeKind::Record(id) => self.records[id].variably_modified,
            _ => false,
        }
    }

    /// In bytes.
    pub fn align(&self, ty: Type) -> u32 {
        let natural = self.variant(ty).align.unwrap_or_else(|| match self.kind(ty) {
            TypeKind::Error | TypeKind::Void | TypeKind::Function(_) => 1,
            TypeKind::Complex(part) => self.align(part),
            TypeKind::Sizeless { ty, .. } => ty.mode.element().bytes(),
            TypeKind::Array { element, .. } => self.align(element),
            TypeKind::Record(id) => self.records[id].align,
            _ => self.fixed_size(ty).map_or(1, |size| size.min(self.layout.largest_align) as u32),
        });
        match ty.is_atomic().then(|| self.fixed_size(ty)).flatten() {
            Some(size @ (2 | 4 | 8 | 16)) if !self.is_array(ty) => {
                natural.max(size.min(self.layout.largest_align) as u32)
            }
            _ => natural,
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $item:ty),*) => {$(
        impl Index<$id> for Types {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Types {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by!(RecordId => records: Record, FieldId => fields: Field, EnumId => enums: Enum);
