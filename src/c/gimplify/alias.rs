//! Type-based alias tags: tells the optimizer through which C types each access goes.

use hashbrown::HashMap;

use super::{CType, Unit};
use crate::c::types::TypeKind;
use crate::gimple::{AccessPath, AliasTag, AliasType};

/// How a place was reached.
#[derive(Clone, Copy)]
pub enum Route {
    /// Through a union or a `may_alias` type, so that it may overlap anything.
    Untyped,
    /// Directly, as an object of its own type.
    Whole,
    /// As a member, `offset` bytes into a struct.
    Member { base: AliasType, offset: u64 },
}

/// The types that C's effective-type rule treats as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Integer { bytes: u64 },
    Pointer,
    Other(CType),
}

#[derive(Default)]
pub struct AliasTable {
    types: HashMap<Class, AliasType>,
    tags: HashMap<AccessPath, AliasTag>,
}

impl Unit<'_> {
    fn alias_type(&mut self, ty: CType) -> AliasType {
        let types = &self.tree.types;
        let class = match types.kind(ty) {
            _ if types.variant(ty).may_alias => return AliasType::ANY,
            _ if let Some(element) = types.element(ty) => return self.alias_type(element),
            TypeKind::Int(_) | TypeKind::Enum(_) => match types.fixed_size(ty) {
                Some(bytes @ 2..) => Class::Integer { bytes },
                _ => return AliasType::ANY,
            },
            TypeKind::Pointer(_) | TypeKind::Nullptr => Class::Pointer,
            TypeKind::Record(id) if types[id].is_union || types[id].may_alias || types[id].variably_modified => {
                return AliasType::ANY;
            }
            _ => Class::Other(types.main(ty)),
        };
        if let Some(&known) = self.alias_table.types.get(&class) {
            return known;
        }
        let fields = types.record(ty).into_iter().flat_map(|record| &record.fields).map(|&field| &types[field]);
        let occupied = fields.filter(|field| field.bits.is_none() && types.fixed_size(field.ty) != Some(0));
        let members = occupied.map(|field| (field.offset, self.alias_type(field.ty))).collect();
        let new = self.module.alias_types.members.push(members);
        self.alias_table.types.insert(class, new);
        new
    }

    /// The route to the member at `offset` in the record of type `record` that `route` leads to.
    pub(super) fn member_route(&mut self, route: Route, record: CType, offset: u64) -> Route {
        if !self.options.flags.strict_aliasing {
            return Route::Untyped;
        }
        match (route, self.alias_type(record)) {
            (Route::Untyped, _) | (_, AliasType::ANY) => Route::Untyped,
            (Route::Whole, base) => Route::Member { base, offset },
            (Route::Member { base, offset: outer }, _) => Route::Member { base, offset: outer + offset },
        }
    }

    /// The tag for reading or writing the scalar of type `ty` that `route` leads to.
    pub(super) fn alias_tag(&mut self, route: Route, ty: CType) -> AliasTag {
        if !self.options.flags.strict_aliasing {
            return AliasTag::ANY;
        }
        let path = match (route, self.alias_type(ty)) {
            (Route::Untyped, _) | (_, AliasType::ANY) => return AliasTag::ANY,
            (Route::Whole, leaf) => AccessPath { base: leaf, offset: 0, leaf },
            (Route::Member { base, offset }, leaf) => AccessPath { base, offset, leaf },
        };
        *self.alias_table.tags.entry(path).or_insert_with(|| self.module.alias_types.paths.push(path))
    }
}
