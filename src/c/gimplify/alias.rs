//! Type-based alias tags: tells the optimizer through which C types each access goes.

use hashbrown::HashMap;

use super::{CType, Unit};
use crate::c::token::Symbol;
use crate::c::types::{Field, Record, TypeKind, Types};
use crate::gimple::{AccessPath, AliasTag, AliasType};
use crate::options::Standard;

/// How a place was reached.
#[derive(Clone, Copy)]
pub enum Route {
    /// Through a `may_alias` type or a whole union, so that it may overlap anything.
    Untyped,
    /// Directly, as an object of its own type.
    Whole,
    /// As a member, `offset` bytes into a struct.
    Member { base: AliasType, offset: u64 },
    /// Within a member whose bytes have no one type: a union, an array of characters, or the bit-fields.
    Opaque { base: AliasType, offset: u64 },
}

/// The types that C's effective-type rule treats as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Integer { bytes: u64 },
    Pointer,
    Other(CType),
}

/// The offset and alias type of each member of a struct.
type Members = Vec<(u64, AliasType)>;

#[derive(Default)]
pub struct AliasTable {
    types: HashMap<Class, AliasType>,
    /// C23 makes structs with one tag and the same members compatible, so they share an alias type.
    by_content: HashMap<(Option<Symbol>, Members), AliasType>,
    tags: HashMap<AccessPath, AliasTag>,
}

/// All the bit-fields of a struct count as one member, which lies where the first does.
fn bit_fields_offset(types: &Types, record: &Record) -> Option<u64> {
    record.fields.iter().map(|&field| &types[field]).find(|field| field.bits.is_some()).map(|field| field.offset)
}

impl Unit<'_> {
    /// A character type is a type like any other only for a member that has it directly.
    fn alias_type(&mut self, ty: CType, is_member: bool) -> AliasType {
        let types = &self.tree.types;
        let class = match types.kind(ty) {
            _ if types.variant(ty).may_alias => return AliasType::ANY,
            _ if let Some(element) = types.element(ty) => return self.alias_type(element, false),
            TypeKind::Int(_) | TypeKind::Enum(_) => match types.fixed_size(ty) {
                Some(bytes) if bytes > 1 || is_member => Class::Integer { bytes },
                _ => return AliasType::ANY,
            },
            TypeKind::Pointer(_) | TypeKind::Nullptr => Class::Pointer,
            TypeKind::Sizeless { .. } => return AliasType::ANY,
            TypeKind::Record(id) if types[id].is_union || types[id].may_alias || types[id].variably_modified => {
                return AliasType::ANY;
            }
            _ => Class::Other(types.main(ty)),
        };
        if let Some(&known) = self.alias_table.types.get(&class) {
            return known;
        }
        let members = types.record(ty).map(|record| self.alias_members(record)).unwrap_or_default();
        let all = &mut self.module.alias_types.members;
        let new = match types.record(ty).filter(|_| self.options.standard >= Standard::C23) {
            Some(record) => {
                *self.alias_table.by_content.entry((record.tag, members.clone())).or_insert_with(|| all.push(members))
            }
            None => all.push(members),
        };
        self.alias_table.types.insert(class, new);
        new
    }

    /// In C23 a flexible array counts too, because a compatible struct may have a zero-length one in its place.
    fn is_empty(&self, field: &Field) -> bool {
        self.tree.types.fixed_size(field.ty).map_or(self.options.standard >= Standard::C23, |size| size == 0)
    }

    fn alias_members(&mut self, record: &Record) -> Members {
        let types = &self.tree.types;
        let fields = record.fields.iter().map(|&field| &types[field]);
        let occupied: Vec<_> = fields.filter(|field| field.bits.is_none() && !self.is_empty(field)).collect();
        let mut members: Vec<_> =
            bit_fields_offset(types, record).map(|offset| (offset, AliasType::ANY)).into_iter().collect();
        members.extend(occupied.into_iter().map(|field| (field.offset, self.alias_type(field.ty, true))));
        members.sort_by_key(|member| member.0);
        members
    }

    /// The route to `field` of the record of type `record` that `route` leads to.
    pub(super) fn member_route(&mut self, route: Route, record: CType, field: &Field) -> Route {
        let types = &self.tree.types;
        // An array of no length overlaps what follows it.
        if !self.options.flags.strict_aliasing || self.is_empty(field) {
            return Route::Untyped;
        }
        let (base, outer) = match (route, self.alias_type(record, false)) {
            (Route::Opaque { .. }, _) => return route,
            (Route::Untyped, _) | (_, AliasType::ANY) => return Route::Untyped,
            (Route::Whole, base) => (base, 0),
            (Route::Member { base, offset }, _) => (base, offset),
        };
        match field.bits.and_then(|_| bit_fields_offset(types, &types[field.record])) {
            Some(offset) => Route::Opaque { base, offset: outer + offset },
            None if self.alias_type(field.ty, true) == AliasType::ANY => {
                Route::Opaque { base, offset: outer + field.offset }
            }
            None => Route::Member { base, offset: outer + field.offset },
        }
    }

    /// The tag for reading or writing the scalar of type `ty` that `route` leads to.
    pub(super) fn alias_tag(&mut self, route: Route, ty: CType) -> AliasTag {
        let path = match route {
            _ if !self.options.flags.strict_aliasing => return AliasTag::ANY,
            Route::Untyped => return AliasTag::ANY,
            Route::Opaque { base, offset } => AccessPath { base, offset, leaf: AliasType::ANY },
            Route::Member { base, offset } => AccessPath { base, offset, leaf: self.alias_type(ty, true) },
            Route::Whole => match self.alias_type(ty, false) {
                AliasType::ANY => return AliasTag::ANY,
                leaf => AccessPath { base: leaf, offset: 0, leaf },
            },
        };
        *self.alias_table.tags.entry(path).or_insert_with(|| self.module.alias_types.paths.push(path))
    }
}
