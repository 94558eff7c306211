//! Tags: which type `struct s`, `union u` or `enum e` names, declares or defines.

use super::{Attribute, TagKind, TagUse};
use crate::c::attributes::Subjects;
use crate::c::sema::scope::{Binding, Entity, Space};
use crate::c::sema::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::Attributes;
use crate::c::types::{Type, TypeKind};
use crate::diagnostics::{Diagnostic, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// A tagged type whose body is being read.
pub struct TagDefinition {
    pub ty: Type,
    pub location: Location,
    /// The type that the same scope has already defined with this tag, which C23 allows if both are the same.
    pub earlier: Option<Type>,
}

fn tagged_type(binding: Option<&Binding>) -> Option<(Type, Location)> {
    if let Entity::Tag(ty) = binding?.entity { Some((ty, binding?.location)) } else { None }
}

impl Checker<'_> {
    fn new_tagged_type(
        &mut self,
        kind: TagKind,
        tag: Option<Symbol>,
        underlying: Option<Type>,
        location: Location,
    ) -> Type {
        let types = &mut self.tree.types;
        let ty =
            if kind == TagKind::Enum { types.new_enum(tag) } else { types.new_record(kind == TagKind::Union, tag) };
        if let (TypeKind::Enum(id), Some(underlying)) = (types.kind(ty), underlying) {
            (types[id].underlying, types[id].fixed) = (types.int_kind(underlying), true);
        }
        if let Some(tag) = tag {
            self.scopes.bind((tag, location), Entity::Tag(ty));
        }
        ty
    }

    /// Checks a specifier against the type that its tag already has. `declares` tells that it is no mere reference.
    fn agrees_with_tag(
        &mut self,
        ty: Type,
        kind: TagKind,
        (tag, location): Name,
        underlying: Option<Type>,
        declares: bool,
    ) -> bool {
        let types = self.types();
        let message = match types.kind(ty) {
            TypeKind::Record(id) if kind != TagKind::Enum && types[id].is_union == (kind == TagKind::Union) => {
                return true;
            }
            TypeKind::Enum(id) if kind == TagKind::Enum => {
                let own = types[id].underlying.filter(|_| types[id].fixed);
                if !declares || own == underlying.and_then(|ty| types.int_kind(ty)) {
                    return true;
                }
                msg!("'enum {0}' declared with a different underlying type", self.text(tag))
            }
            _ => msg!("'{0}' defined as wrong kind of tag", self.text(tag)),
        };
        self.error(location, message);
        false
    }

    /// A specifier without a body. If it stands `alone` in its declaration, it declares the tag in the current scope.
    pub fn refer_to_tag(
        &mut self,
        kind: TagKind,
        (tag, location): Name,
        underlying: Option<Type>,
        alone: bool,
    ) -> (Type, TagUse) {
        let is_plain_enum = kind == TagKind::Enum && underlying.is_none();
        let declares = alone && !is_plain_enum;
        let found = tagged_type(if declares {
            self.scopes.find_here(tag, Space::Tag)
        } else {
            self.scopes.find(tag, Space::Tag)
        });
        if is_plain_enum && found.is_none_or(|(ty, _)| !self.types().is_complete(ty)) {
            self.pedantic(location, msg!("ISO C forbids forward references to 'enum' types"));
        }
        match found {
            Some((ty, declared)) if self.agrees_with_tag(ty, kind, (tag, location), underlying, declares) => {
                if !declares && let Some(attributes) = self.notes.tags.get(&ty).cloned() {
                    self.heed(&attributes, (Some(tag), declared), location);
                }
                (ty, if declares { TagUse::Declaration } else { TagUse::Reference })
            }
            Some(_) => (Type::ERROR, TagUse::Declaration),
            None => (self.new_tagged_type(kind, Some(tag), underlying, location), TagUse::Declaration),
        }
    }

    /// `struct [[deprecated]] s;` says something of the type. GNU's attributes need its definition.
    pub fn attribute_bodiless_tag(&mut self, ty: Type, attributes: &[Attribute]) {
        let (standard, others): (Vec<_>, Vec<_>) = attributes.iter().cloned().partition(|attribute| attribute.iso);
        self.ignore_attributes(&others);
        let resolved = self.resolve_attributes(&standard, Subjects::TAG);
        if resolved.concerns_uses() && !ty.is_error() {
            self.notes.tags.entry(ty).or_default().merge(&resolved);
        }
    }

    pub(super) fn begin_tag(
        &mut self,
        kind: TagKind,
        tag: Option<Name>,
        underlying: Option<Type>,
        location: Location,
    ) -> TagDefinition {
        let name = tag.map(|tag| tag.0);
        let mut earlier = None;
        if let Some(tag) = tag
            && let Some((ty, declared)) = tagged_type(self.scopes.find_here(tag.0, Space::Tag))
            && self.agrees_with_tag(ty, kind, tag, underlying, true)
        {
            let is_defined = match self.types().kind(ty) {
                TypeKind::Enum(id) => !self.types()[id].enumerators.is_empty(),
                _ => self.types().is_complete(ty),
            };
            let is_open = self.open_tags.contains(&ty);
            if !is_defined && !is_open {
                self.open_tags.push(ty);
                return TagDefinition { ty, location, earlier };
            } else if is_open || !self.at_least(Standard::C23) {
                let error = Diagnostic::error(location, msg!("redefinition of '{0}'", self.spell(ty)));
                self.diagnostics.report(error.with_note(declared, msg!("originally declared here")));
            } else {
                earlier = Some(ty);
            }
        }
        let ty = self.new_tagged_type(kind, name, underlying, location);
        if let Some((tag, earlier)) = tag.zip(earlier) {
            // The new type serves only to be compared.
            self.scopes.bind(tag, Entity::Tag(earlier));
        }
        self.open_tags.push(earlier.unwrap_or(ty));
        TagDefinition { ty, location, earlier }
    }

    pub(super) fn finish_tag(
        &mut self,
        TagDefinition { ty, location, earlier }: TagDefinition,
        attributes: Attributes,
    ) -> Type {
        self.open_tags.retain(|&open| open != earlier.unwrap_or(ty));
        if earlier.is_some_and(|earlier| !self.types().same(earlier, ty, true) || self.types().is_variably_modified(ty))
        {
            self.error(location, msg!("redefinition of '{0}' with different contents", self.spell(ty)));
        }
        if attributes.concerns_uses() {
            self.notes.tags.insert(ty, attributes);
        }
        earlier.unwrap_or(ty)
    }
}
