//! Describes C types, each once and only when something has it.

use gimli::constants::*;
use hashbrown::HashMap;

use super::Describer;
use crate::c::token::Symbol;
use crate::c::types::{Enum, Field, IntKind, Length, Qualifiers, Record, Signature, Type, TypeKind};
use crate::support::debug::{Attribute, DebugInfo, Die};

const QUALIFIERS: [(Qualifiers, DwTag); 4] = [
    (Qualifiers::ATOMIC, DW_TAG_atomic_type),
    (Qualifiers::CONST, DW_TAG_const_type),
    (Qualifiers::VOLATILE, DW_TAG_volatile_type),
    (Qualifiers::RESTRICT, DW_TAG_restrict_type),
];

#[derive(Default)]
pub struct TypeDies {
    plain: HashMap<Type, Die>,
    typedefs: HashMap<(Symbol, Type), Die>,
    /// By qualifier, and what it qualifies.
    qualified: HashMap<(DwTag, Option<Die>), Die>,
}

impl Describer<'_> {
    pub(super) fn add_named(&mut self, parent: Die, tag: DwTag, name: Option<Symbol>) -> Die {
        let die = self.info.add(parent, tag);
        self.set_name(die, name);
        die
    }

    fn set_name(&mut self, die: Die, name: Option<Symbol>) {
        if let Some(name) = name {
            self.info.set(die, DW_AT_name, Attribute::Text(self.interner.text(name).into()));
        }
    }

    pub(super) fn set_type(&mut self, die: Die, ty: Type) {
        let described = self.describe(ty);
        self.refer_to_type(die, described);
    }

    fn refer_to_type(&mut self, die: Die, ty: Option<Die>) {
        self.info.dies[die].attributes.extend(ty.map(|ty| (DW_AT_type, Attribute::Reference(ty))));
    }

    pub(super) fn set_signature(&mut self, die: Die, signature: &Signature) {
        self.set_type(die, signature.result);
        if signature.prototyped {
            self.info.set(die, DW_AT_prototyped, Attribute::Flag);
        }
    }

    /// `None` is `void`.
    fn describe(&mut self, ty: Type) -> Option<Die> {
        let types = &self.tree.types;
        let (mut die, implied) = match types.variant(ty).typedef {
            Some((name, meaning)) => (Some(self.typedef(name, meaning)), meaning.qualifiers()),
            None if types.is_array(ty) => (self.plain(types.main(ty)), ty.qualifiers()),
            None => (self.plain(types.main(ty)), Qualifiers::empty()),
        };
        for (_, tag) in QUALIFIERS.into_iter().filter(|(qualifier, _)| (ty.qualifiers() - implied).contains(*qualifier))
        {
            let inner = die;
            die = self.types.qualified.get(&(tag, inner)).copied().or_else(|| {
                let outer = self.info.add(DebugInfo::UNIT, tag);
                self.refer_to_type(outer, inner);
                Some(*self.types.qualified.entry((tag, inner)).or_insert(outer))
            });
        }
        die
    }

    fn typedef(&mut self, name: Symbol, meaning: Type) -> Die {
        if let Some(&known) = self.types.typedefs.get(&(name, meaning)) {
            return known;
        }
        let die = self.add_named(DebugInfo::UNIT, DW_TAG_typedef, Some(name));
        self.types.typedefs.insert((name, meaning), die);
        self.set_type(die, meaning);
        die
    }

    /// The entry is recorded before it is filled in, since a structure may lead back to itself.
    fn plain(&mut self, ty: Type) -> Option<Die> {
        if let Some(&known) = self.types.plain.get(&ty) {
            return Some(known);
        }
        let types = &self.tree.types;
        let tag = match types.kind(ty) {
            TypeKind::Error | TypeKind::Void => return None,
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Complex(_) => DW_TAG_base_type,
            TypeKind::Nullptr | TypeKind::Pointer(_) => DW_TAG_pointer_type,
            TypeKind::Enum(_) => DW_TAG_enumeration_type,
            TypeKind::Array { .. } | TypeKind::Vector { .. } => DW_TAG_array_type,
            TypeKind::Function(_) => DW_TAG_subroutine_type,
            TypeKind::Record(id) if types[id].is_union => DW_TAG_union_type,
            TypeKind::Record(_) | TypeKind::Sizeless { .. } => DW_TAG_structure_type,
        };
        let die = self.info.add(DebugInfo::UNIT, tag);
        self.types.plain.insert(ty, die);
        match types.fixed_size(ty) {
            _ if [DW_TAG_array_type, DW_TAG_subroutine_type].contains(&tag) => {}
            Some(size) => self.info.set(die, DW_AT_byte_size, Attribute::Unsigned(size)),
            None => self.info.set(die, DW_AT_declaration, Attribute::Flag),
        }
        self.fill_in(die, ty);
        Some(die)
    }

    fn fill_in(&mut self, die: Die, ty: Type) {
        let types = &self.tree.types;
        match types.kind(ty) {
            TypeKind::Error | TypeKind::Void | TypeKind::Nullptr => {}
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Complex(_) => {
                let (name, encoding) = self.arithmetic(ty);
                self.info.set(die, DW_AT_name, Attribute::Text(name.into()));
                self.info.set(die, DW_AT_encoding, Attribute::Unsigned(encoding.0.into()));
            }
            TypeKind::Sizeless { name, .. } => {
                self.info.set(die, DW_AT_name, Attribute::Text(self.interner.text(name).as_ref().into()));
            }
            TypeKind::Pointer(pointee) => self.set_type(die, pointee),
            TypeKind::Enum(id) => self.enumeration(die, &types[id]),
            TypeKind::Record(id) => self.record(die, &types[id]),
            TypeKind::Array { element, length: Length::Fixed(length), .. } => self.array(die, element, Some(length)),
            TypeKind::Array { element, .. } => self.array(die, element, None),
            TypeKind::Vector { element, lanes } => {
                self.info.set(die, DW_AT_GNU_vector, Attribute::Flag);
                self.array(die, element, Some(lanes.into()));
            }
            TypeKind::Function(_) => self.function_type(die, types.signature(ty).expect("a function type has one")),
        }
    }

    fn arithmetic(&self, ty: Type) -> (String, DwAte) {
        let types = &self.tree.types;
        match types.kind(ty) {
            TypeKind::Float(kind) => (kind.spelling().to_owned(), DW_ATE_float),
            TypeKind::Int(kind) => {
                let encoding = match (types.is_signed(ty), types.fixed_size(ty) == Some(1)) {
                    _ if kind == IntKind::Bool => DW_ATE_boolean,
                    (true, true) => DW_ATE_signed_char,
                    (false, true) => DW_ATE_unsigned_char,
                    (true, false) => DW_ATE_signed,
                    (false, false) => DW_ATE_unsigned,
                };
                (kind.spelling().to_owned(), encoding)
            }
            // DWARF has no complex integers; debuggers know them by the first vendor encoding.
            TypeKind::Complex(part) => {
                let encoding = if types.is_float(part) { DW_ATE_complex_float } else { DW_ATE_lo_user };
                (format!("complex {}", self.arithmetic(part).0), encoding)
            }
            _ => self.arithmetic(Type::int(types.int_kind(ty).unwrap_or(IntKind::Int))),
        }
    }

    fn enumeration(&mut self, die: Die, enumeration: &Enum) {
        self.set_name(die, enumeration.tag);
        enumeration.underlying.inspect(|&kind| self.set_type(die, Type::int(kind)));
        for &(name, value) in &enumeration.enumerators {
            let enumerator = self.add_named(die, DW_TAG_enumerator, Some(name));
            let value = if value < 0 { Attribute::Signed(value as i64) } else { Attribute::Unsigned(value as u64) };
            self.info.set(enumerator, DW_AT_const_value, value);
        }
    }

    fn record(&mut self, die: Die, record: &Record) {
        self.set_name(die, record.tag);
        let fields = record.fields.iter().map(|&id| &self.tree.types[id]);
        let is_member =
            |field: &&Field| (field.name.is_some() || field.bits.is_none()) && field.offset_variable.is_none();
        for field in fields.filter(is_member) {
            let member = self.add_named(die, DW_TAG_member, field.name);
            self.info.set(member, DW_AT_decl_line, Attribute::Declared(field.location));
            self.set_type(member, field.ty);
            if let Some(bits) = field.bits {
                self.info.set(member, DW_AT_bit_size, Attribute::Unsigned(bits.width.into()));
                let start = field.offset.wrapping_mul(8) + u64::from(bits.start);
                self.info.set(member, DW_AT_data_bit_offset, Attribute::Unsigned(start));
            } else {
                self.info.set(member, DW_AT_data_member_location, Attribute::Unsigned(field.offset));
            }
        }
    }

    fn array(&mut self, die: Die, element: Type, length: Option<u64>) {
        self.set_type(die, element);
        let range = self.info.add(die, DW_TAG_subrange_type);
        self.set_type(range, self.tree.types.size_t());
        length.inspect(|&length| self.info.set(range, DW_AT_count, Attribute::Unsigned(length)));
    }

    fn function_type(&mut self, die: Die, signature: &Signature) {
        self.set_signature(die, signature);
        for &ty in &signature.parameters {
            let parameter = self.info.add(die, DW_TAG_formal_parameter);
            self.set_type(parameter, ty);
        }
        if signature.variadic || !signature.prototyped {
            self.info.add(die, DW_TAG_unspecified_parameters);
        }
    }
}
