//! Structures, unions and enumerations, and where their members lie.
//!
//! A bit-field starts at the next free bit, unless the target's `RecordRules` forbid it to lie there. Packing lifts those rules.

use cranelift_entity::entity_impl;

use super::{IntKind, Length, Qualifiers, Size, Type, TypeKind, Types};
use crate::c::token::Symbol;
use crate::c::tree::DeclId;
use crate::support::source::Location;
use crate::target::RecordRules;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordId(u32);
entity_impl!(RecordId, "record");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);
entity_impl!(FieldId, "field");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EnumId(u32);
entity_impl!(EnumId, "enum");

#[derive(Clone, Debug)]
pub struct Record {
    pub is_union: bool,
    pub tag: Option<Symbol>,
    /// Unnamed bit-fields are among them. Their ids are consecutive.
    pub fields: Vec<FieldId>,
    pub size: Size,
    pub align: u32,
    /// The qualifiers of its members, at any depth.
    pub member_qualifiers: Qualifiers,
    /// How many levels of records and arrays it has.
    pub depth: u32,
    /// For the composite of two records, the one that it copies but for the types of its fields.
    pub original: Option<RecordId>,
    /// It ends in a flexible array, or is a union with a member that does.
    pub has_flexible_array: bool,
    pub variably_modified: bool,
    pub transparent_union: bool,
    pub may_alias: bool,
    /// Its arithmetic members, and the elements of its arrays of those, have the other byte order than the target's.
    /// So do its bit-fields, which are then also allocated from the other end of a byte.
    pub reverse_order: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// `None` for an anonymous structure or union, or an unnamed bit-field.
    pub name: Option<Symbol>,
    pub ty: Type,
    pub location: Location,
    pub record: RecordId,
    /// Bytes from the start of the record; for a bit-field, to the byte that holds its first bit.
    pub offset: u64,
    pub bits: Option<BitField>,
    /// What the field is aligned to if its record is aligned, which packing lowers.
    pub align: u32,
    /// For a field after one of variable size, the hidden variable that holds its offset. The checker adds that.
    pub offset_variable: Option<DeclId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// From 0 to 7, counted from the least significant bit on a little-endian target, else from the most significant.
    pub start: u8,
    pub width: u8,
}

/// A member as it was declared.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub location: Location,
    pub width: Option<u8>,
    pub packed: bool,
    /// From `aligned` or `_Alignas`.
    pub align: Option<u32>,
}

#[derive(Debug)]
pub struct Enum {
    pub tag: Option<Symbol>,
    /// `None` until it is complete.
    pub underlying: Option<IntKind>,
    /// The underlying type was written in the source.
    pub fixed: bool,
    pub enumerators: Vec<(Symbol, i128)>,
}

impl Types {
    pub fn new_record(&mut self, is_union: bool, tag: Option<Symbol>) -> Type {
        let id = self.records.push(Record {
            is_union,
            tag,
            fields: Vec::new(),
            size: Size::Unknown,
            align: 1,
            member_qualifiers: Qualifiers::empty(),
            depth: 0,
            original: None,
            has_flexible_array: false,
            variably_modified: false,
            transparent_union: false,
            may_alias: false,
            reverse_order: false,
        });
        self.intern(TypeKind::Record(id))
    }

    pub fn new_enum(&mut self, tag: Option<Symbol>) -> Type {
        let id = self.enums.push(Enum { tag, underlying: None, fixed: false, enumerators: Vec::new() });
        self.intern(TypeKind::Enum(id))
    }

    /// The qualifiers of the type and of all its parts.
    pub fn deep_qualifiers(&self, ty: Type) -> Qualifiers {
        match self.kind(ty) {
            TypeKind::Record(id) => ty.qualifiers() | self.records[id].member_qualifiers,
            TypeKind::Array { element, .. } => self.deep_qualifiers(element),
            _ => ty.qualifiers(),
        }
    }

    /// How many levels of records and arrays an object of the type has.
    pub fn depth(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            TypeKind::Record(id) => self.records[id].depth,
            TypeKind::Array { element, .. } => 1 + self.depth(element),
            _ => 0,
        }
    }

    /// Completes a record. `pack` is the limit that `#pragma pack` sets. A member of variable size counts as empty:
    /// the checker then places it and those after it. A size too large for a `u64` becomes `u64::MAX`.
    pub fn lay_out(&mut self, id: RecordId, members: &[Member], least_align: u32, pack: Option<u32>) {
        self.records[id].depth = 1 + members.iter().map(|member| self.depth(member.ty)).max().unwrap_or(0);
        let is_union = self.records[id].is_union;
        let (mut end, mut record_align) = (0u128, least_align);
        for member in members {
            let (start, align) = self.place_member(member, if is_union { 0 } else { end }, pack);
            let size = u128::from(self.fixed_size(member.ty).unwrap_or(0));
            end = end.max(start + member.width.map_or(size * 8, u128::from));
            if member.width.is_none() || member.name.is_some() {
                record_align = record_align.max(align);
            }
            let field = self.fields.push(Field {
                name: member.name,
                ty: member.ty,
                location: member.location,
                record: id,
                offset: (start / 8) as u64,
                bits: member.width.map(|width| BitField { start: (start % 8) as u8, width }),
                align,
                offset_variable: None,
            });
            self.records[id].fields.push(field);
        }
        let is_packed = pack == Some(1) || members.iter().all(|member| member.packed);
        if self.layout.record_rules == RecordRules::Halfwords && end > 8 && !is_packed {
            record_align = record_align.max(2);
        }
        let any = |test: &dyn Fn(Type) -> bool| members.iter().any(|member| test(member.ty));
        let qualifiers = members.iter().map(|member| self.deep_qualifiers(member.ty)).collect();
        let variably_modified = any(&|ty| self.is_variably_modified(ty));
        let has_flexible_array = any(&|ty| {
            self.length(ty) == Some(Length::Unknown)
                || is_union && self.record(ty).is_some_and(|inner| inner.has_flexible_array)
        });
        let size = Size::Fixed(end.div_ceil(8).next_multiple_of(record_align.into()).try_into().unwrap_or(u64::MAX));
        let record = &mut self.records[id];
        (record.size, record.align, record.variably_modified) = (size, record_align, variably_modified);
        (record.member_qualifiers, record.has_flexible_array) = (qualifiers, has_flexible_array);
    }

    /// The first bit and the alignment of a member that may start at bit `free`.
    fn place_member(&self, member: &Member, free: u128, pack: Option<u32>) -> (u128, u32) {
        let round_up = |bit: u128, bytes: u32| bit.next_multiple_of(u128::from(bytes) * 8);
        let limited = |align: u32| pack.map_or(align, |pack| align.min(pack));
        let natural = self.align(member.ty);
        let requested = member.align.unwrap_or(1);
        let align = limited(if member.packed { requested } else { natural.max(requested) });
        match member.width {
            None => (round_up(free, align), align),
            Some(width @ ..=32) if self.layout.record_rules == RecordRules::Halfwords => {
                let start =
                    if width == 0 || member.align.is_some() { round_up(free, limited(requested)) } else { free };
                let moves = start % 16 + u128::from(width) > 32 && !member.packed && pack.is_none();
                let align = if width > 16 && !member.packed { requested.max(4) } else { requested };
                (if moves { round_up(start, 2) } else { start }, limited(align))
            }
            Some(0) => (round_up(free, natural.max(requested)), 1),
            Some(width) => {
                let start = member.align.map_or(free, |align| round_up(free, limited(align)));
                let unit = u128::from(natural) * 8;
                let units_spanned = (start % unit + u128::from(width)).div_ceil(unit);
                let straddles = units_spanned > u128::from(self.fixed_size(member.ty).unwrap_or(0)) * 8 / unit;
                let moves = straddles && !member.packed && pack.is_none();
                // `#pragma pack` overrides `packed` in what a bit-field does to the record's alignment.
                let align = if pack.is_some() { limited(natural.max(requested)) } else { align };
                (if moves { round_up(start, natural) } else { start }, align)
            }
        }
    }
}
