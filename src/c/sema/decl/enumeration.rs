//! Enumerations.

use super::tag::TagDefinition;
use super::{Attribute, Specifiers, TagKind};
use crate::c::attributes::{AttributeKind, Subjects};
use crate::c::sema::scope::Entity;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{AttributeFlags, Decl, DeclId, DeclKind, Definition, ExprId};
use crate::c::types::{IntKind, Type, TypeKind};
use crate::diagnostics::msg;
use crate::options::Standard;
use crate::support::source::Location;

pub struct EnumBuilder {
    definition: TagDefinition,
    fixed: bool,
    /// Each enumerator with its value.
    enumerators: Vec<(DeclId, i128)>,
}

impl Checker<'_> {
    /// The type after the `:` of an enumeration.
    pub fn underlying_type(&mut self, specifiers: &Specifiers, location: Location) -> Type {
        self.require(Standard::C23, location, || msg!("specifying 'enum' underlying types"));
        if matches!(self.types().kind(specifiers.ty), TypeKind::Int(_))
            && !specifiers.implicit_int
            && specifiers.align.is_none()
        {
            return self.types().main(specifiers.ty);
        }
        self.error(location, msg!("invalid 'enum' underlying type"));
        Type::INT
    }

    pub fn begin_enum(&mut self, tag: Option<Name>, underlying: Option<Type>, location: Location) -> EnumBuilder {
        let definition = self.begin_tag(TagKind::Enum, tag, underlying, location);
        EnumBuilder { definition, fixed: underlying.is_some(), enumerators: Vec::new() }
    }

    fn holds(&self, ty: Type, value: i128) -> bool {
        self.types().wrap(ty, value) == value && (value >= 0 || self.types().is_signed(ty))
    }

    /// The value after the last enumerator's, and a type that holds it.
    fn next_enumerator(&mut self, builder: &EnumBuilder, location: Location) -> (i128, Type) {
        let Some(&(last, value)) = builder.enumerators.last() else { return (0, Type::INT) };
        let (ty, next) = (self.tree[last].ty, value.wrapping_add(1));
        let candidates =
            [Some(ty), self.types().int_of_bits(64, self.types().is_signed(ty)).filter(|_| !builder.fixed)];
        let found = candidates
            .into_iter()
            .flatten()
            .find(|&candidate| next > value && self.holds(ty, value) && self.holds(candidate, next));
        if found.is_none() {
            self.error(location, msg!("overflow in enumeration values"));
        }
        found.map_or((0, ty), |ty| (next, ty))
    }

    pub fn add_enumerator(
        &mut self,
        builder: &mut EnumBuilder,
        (name, location): Name,
        value: Option<ExprId>,
        attributes: &[Attribute],
    ) {
        let given = value
            .and_then(|value| self.typed_integer_constant(value, msg!("enumerator value for '{0}'", self.text(name))));
        let (value, mut ty) = given.unwrap_or_else(|| self.next_enumerator(builder, location));
        if builder.fixed {
            ty = builder.definition.earlier.unwrap_or(builder.definition.ty);
            if !self.holds(ty, value) {
                self.error(location, msg!("enumerator value outside the range of underlying type"));
            }
        } else if self.holds(Type::INT, value) {
            ty = Type::INT;
        } else {
            self.require(Standard::C23, location, || msg!("enumerator values outside the range of 'int'"));
        }
        let attributes = self.resolve_attributes(attributes, Subjects::ENUMERATOR);
        let data = Decl {
            attributes,
            definition: Definition::Constant(value),
            ..self.decl_data(DeclKind::Enumerator, Some(name), ty, location)
        };
        let is_repeated = builder.definition.earlier.is_some_and(|earlier| {
            matches!(self.types().kind(earlier), TypeKind::Enum(id) if self.types()[id].enumerators.contains(&(name, value)))
        });
        let decl = if is_repeated {
            let decl = self.tree.decls.push(data);
            self.scopes.bind((name, location), Entity::Ordinary(decl, ty));
            decl
        } else {
            self.enter(data, None)
        };
        builder.enumerators.push((decl, value));
    }

    pub fn finish_enum(&mut self, builder: EnumBuilder, attributes: &[Attribute]) -> Type {
        let (ty, location) = (builder.definition.ty, builder.definition.location);
        // As in GCC, an enumeration has the alignment of its integer type.
        let (aligning, others): (Vec<_>, Vec<_>) =
            attributes.iter().cloned().partition(|it| it.info.kind == AttributeKind::Aligned);
        self.ignore_attributes(&aligning);
        let resolved = self.resolve_attributes(&others, Subjects::TAG);
        let values = || builder.enumerators.iter().map(|entry| entry.1);
        let (least, greatest) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let is_small = self.options.flags.short_enums || resolved.flags.contains(AttributeFlags::PACKED);
        let mut candidates = [8, 16, 32, 64]
            .into_iter()
            .filter(|&bits| is_small || bits >= 32)
            .filter_map(|bits| self.types().int_of_bits(bits, least < 0));
        let smallest = candidates.find(|&candidate| self.holds(candidate, least) && self.holds(candidate, greatest));
        if smallest.is_none() && !builder.fixed {
            self.pedwarn(None, location, msg!("enumeration values exceed range of largest integer"));
        }
        let underlying = self.shaped_type(smallest.unwrap_or(Type::int(IntKind::LongLong)), attributes);
        let enumerators =
            builder.enumerators.iter().filter_map(|&(decl, value)| Some((self.tree[decl].name?, value))).collect();
        let types = &mut self.tree.types;
        if let TypeKind::Enum(id) = types.kind(ty) {
            types[id].underlying = types[id].underlying.or(types.int_kind(underlying)).or(Some(IntKind::Int));
            types[id].enumerators = enumerators;
        }
        if !self.holds(Type::INT, least) || !self.holds(Type::INT, greatest) {
            builder.enumerators.iter().for_each(|&(decl, _)| self.tree[decl].ty = ty);
        }
        self.finish_tag(builder.definition, resolved)
    }
}
