//! The start and end of a translation unit, and the pragmas that bear on its declarations.

use super::scope::Entity;
use super::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, Linkage, Tree};
use crate::c::types::{IntKind, Length, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Options;
use crate::support::memory::Visibility;
use crate::support::source::Location;
use std::sync::Arc;

#[derive(Default)]
pub struct Pragmas {
    /// The greatest alignment of a member, from `#pragma pack`.
    pub pack: Option<u32>,
    /// Each pushed value with its label, which may be empty.
    pub pushed_packs: Vec<(String, Option<u32>)>,
    pub visibility: Vec<Visibility>,
    /// The target's intrinsics have been declared.
    pub has_intrinsics: bool,
    /// From `#pragma GCC optimize`, and what `push_options` has saved.
    pub options: Option<Arc<Options>>,
    pub pushed_options: Vec<Option<Arc<Options>>>,
    /// From `#pragma weak`: the name, and what it is an alias of.
    weak: Vec<(Name, Option<Symbol>)>,
    /// From `#pragma redefine_extname`.
    renames: Vec<(Symbol, Symbol)>,
}

impl Checker<'_> {
    /// The options `before`, or else the unit's, with the lists of flags that `optimize` was given.
    pub fn tuned_options(
        &mut self,
        before: Option<Arc<Options>>,
        lists: &[String],
        warning: Warning,
        location: Location,
    ) -> Arc<Options> {
        let mut options = before.map_or_else(|| self.options.clone(), Arc::unwrap_or_clone);
        for word in lists.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|word| !word.is_empty()) {
            if options.tune(word).is_none() {
                self.warning(warning, location, msg!("bad option '{0}' to 'optimize' is ignored", word));
            }
        }
        Arc::new(options)
    }

    pub fn begin_unit(&mut self) {
        self.predeclare_sizeless_types();
        let predefined = [
            ("__builtin_va_list", Type::VOID_POINTER),
            ("__int128_t", Type::int(IntKind::Int128)),
            ("__uint128_t", Type::int(IntKind::UnsignedInt128)),
        ];
        for (name, ty) in predefined {
            if let Some(name) = self.names.lookup(name).filter(|_| self.types().is_available(ty)) {
                let decl = self.new_decl(DeclKind::Typedef, Some(name), ty, Location::UNKNOWN);
                self.scopes.bind((name, Location::UNKNOWN), Entity::Ordinary(decl, ty));
            }
        }
    }

    pub fn pragma_weak(&mut self, name: Name, alias: Option<Symbol>) {
        self.pragmas.weak.push((name, alias));
        if let Some(decl) = self.linked[name.0] {
            self.tree[decl].attributes.flags |= AttributeFlags::WEAK;
        }
    }

    pub fn pragma_rename(&mut self, name: Symbol, asm_name: Symbol) {
        self.pragmas.renames.push((name, asm_name));
        if let Some(decl) = self.linked[name] {
            self.tree[decl].attributes.asm_name.get_or_insert(asm_name);
        }
    }

    /// Applies the pragmas in force to a declaration with external linkage.
    pub(super) fn apply_pragmas(&self, data: &mut Decl) {
        let (pragmas, attributes) = (&self.pragmas, &mut data.attributes);
        let renamed = pragmas.renames.iter().find(|rename| Some(rename.0) == data.name).map(|rename| rename.1);
        attributes.asm_name = attributes.asm_name.or(renamed);
        attributes.visibility = attributes.visibility.or(pragmas.visibility.last().copied());
        if pragmas.weak.iter().any(|((name, _), _)| Some(*name) == data.name) {
            attributes.flags |= AttributeFlags::WEAK;
        }
    }

    pub fn finish_unit(mut self) -> Tree {
        for (name, target) in std::mem::take(&mut self.pragmas.weak) {
            target.into_iter().for_each(|target| self.define_weak_alias(name, target));
        }
        let mut linked: Vec<_> = self.linked.values().copied().flatten().collect();
        linked.sort_unstable();
        for &decl in &linked {
            match self.tree[decl].kind {
                DeclKind::Function => self.finish_function_linkage(decl),
                _ => self.finish_tentative(decl),
            }
            self.check_alias(decl);
        }
        linked.into_iter().for_each(|decl| self.warn_unused_global(decl));
        for (function, location, message) in std::mem::take(&mut self.inline_faults) {
            if self.tree[function].flags.contains(DeclFlags::INLINE_ONLY) {
                self.pedwarn(None, location, message);
            }
        }
        self.tree
    }

    fn define_weak_alias(&mut self, (name, location): Name, target: Symbol) {
        let (kind, ty) = self.linked[target]
            .map_or((DeclKind::Function, Type::ERROR), |decl| (self.tree[decl].kind, self.tree[decl].ty));
        let decl = self.linked[name].unwrap_or_else(|| self.new_decl(kind, Some(name), ty, location));
        self.linked[name] = Some(decl);
        let data = &mut self.tree[decl];
        (data.linkage, data.attributes.alias) = (Linkage::External, Some(target));
        data.attributes.flags |= AttributeFlags::WEAK;
        self.list_definition(decl);
    }

    fn check_alias(&mut self, decl: DeclId) {
        let data = &self.tree[decl];
        let Some(alias) = data.attributes.alias.filter(|_| !data.attributes.flags.contains(AttributeFlags::WEAKREF))
        else {
            return;
        };
        let is_named = |&other: &DeclId| self.tree[other].attributes.asm_name.or(self.tree[other].name) == Some(alias);
        let target =
            self.linked[alias].filter(is_named).or_else(|| self.tree.definitions.iter().copied().find(is_named));
        match target.filter(|&target| target != decl && self.tree[target].flags.contains(DeclFlags::LISTED)) {
            _ if data.flags.contains(DeclFlags::DEFINED) => {
                self.error(data.location, msg!("'{0}' is defined both normally and as an alias", self.name_of(decl)))
            }
            Some(target) => self.tree[target].flags |= DeclFlags::USED,
            None => self.error(
                data.location,
                msg!("'{0}' aliased to undefined symbol '{1}'", self.name_of(decl), self.text(alias)),
            ),
        }
    }

    /// Decides whether an inline function's body is its external definition.
    fn finish_function_linkage(&mut self, decl: DeclId) {
        let Decl { flags, linkage, location, .. } = self.tree[decl];
        let is_gnu = self.has_gnu_inline_rules(decl);
        if !flags.contains(DeclFlags::LISTED) {
            if linkage == Linkage::Internal && flags.contains(DeclFlags::EVALUATED) {
                self.pedwarn(None, location, msg!("'{0}' used but never defined", self.name_of(decl)));
            } else if linkage == Linkage::External && flags.contains(DeclFlags::INLINE) && !is_gnu {
                self.pedwarn(
                    None,
                    location,
                    msg!("inline function '{0}' declared but never defined", self.name_of(decl)),
                );
            }
        } else if linkage == Linkage::External && flags.contains(DeclFlags::INLINE) {
            let inline_only = match is_gnu {
                true => flags.contains(DeclFlags::INLINE_ONLY) && !flags.contains(DeclFlags::DECLARED_PLAIN_INLINE),
                false => !flags.intersects(DeclFlags::DECLARED_NOT_INLINE | DeclFlags::DECLARED_EXTERN_INLINE),
            };
            self.tree[decl].flags.set(DeclFlags::INLINE_ONLY, inline_only);
        }
    }

    fn finish_tentative(&mut self, decl: DeclId) {
        let Decl { flags, ty, location, .. } = self.tree[decl];
        if flags.contains(DeclFlags::DEFINED) || !flags.contains(DeclFlags::TENTATIVE) {
            return self.tree[decl].flags -= DeclFlags::TENTATIVE;
        }
        if let TypeKind::Array { element, length: Length::Unknown, .. } = self.types().kind(ty) {
            self.warning(None, location, msg!("array '{0}' assumed to have one element", self.name_of(decl)));
            self.tree[decl].ty = self.tree.types.array_of(element, 1);
        } else if !self.types().is_complete(ty) && self.types().sizeless(ty).is_none() {
            self.error(location, msg!("storage size of '{0}' isn't known", self.name_of(decl)));
        }
        self.define_as_zero(decl);
    }
}
