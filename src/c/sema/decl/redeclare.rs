//! Enters a declaration in its scope, and merges it with the earlier declarations of the same entity.

use super::StorageClass;
use crate::c::sema::scope::Entity;
use crate::c::sema::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, Definition, Linkage};
use crate::c::types::{Signature, Type};
use crate::diagnostics::{Diagnostic, Message, Warning, msg};
use crate::options::Standard;

impl Checker<'_> {
    pub(super) fn enter(&mut self, mut new: Decl, storage: Option<StorageClass>) -> DeclId {
        let Some(name) = new.name else { return self.tree.decls.push(new) };
        let is_placeholder = |&(decl, ty): &(DeclId, Type)| ty.is_error() && self.tree[decl].linkage == Linkage::None;
        let here = self.lookup_here(name).filter(|found| !is_placeholder(found)).map(|found| found.0);
        let inherits = storage == Some(StorageClass::Extern) || new.kind == DeclKind::Function;
        if new.linkage == Linkage::External
            && inherits
            && self.lookup(name).is_some_and(|(seen, _)| self.tree[seen].linkage == Linkage::Internal)
        {
            new.linkage = Linkage::Internal;
        }
        let earlier = here.or(self.linked[name].filter(|_| new.linkage != Linkage::None));
        let (location, mut ty) = (new.location, new.ty);
        let decl = match earlier.map(|earlier| (earlier, self.conflict(earlier, &new))) {
            Some((earlier, None)) => {
                let is_visible = |&seen: &Type| self.compatible(seen, ty);
                if let Some(seen) =
                    self.scopes.type_of(name, earlier).filter(is_visible).or(self.library_type(earlier, ty))
                {
                    ty = self.tree.types.composite(seen, ty);
                }
                if new.kind == DeclKind::Typedef && self.types().variant(new.ty).align > self.types().variant(ty).align
                {
                    ty = new.ty;
                }
                self.merge(earlier, new);
                earlier
            }
            Some((earlier, Some(message))) => {
                let note = msg!(
                    "previous declaration of '{0}' with type '{1}'",
                    self.text(name),
                    self.spell(self.tree[earlier].ty)
                );
                self.diagnostics
                    .report(Diagnostic::error(location, message).with_note(self.tree[earlier].location, note));
                self.tree.decls.push(new)
            }
            None => {
                let decl = self.first_declaration(name, new);
                ty = self.tree[decl].ty;
                decl
            }
        };
        match self.lookup_here(name) {
            Some(_) => self.scopes.update(name, decl, ty),
            None => self.scopes.bind((name, location), Entity::Ordinary(decl, ty)),
        }
        decl
    }

    /// The prototype that a library function keeps when it is declared without one.
    fn library_type(&self, decl: DeclId, declared: Type) -> Option<Type> {
        Some(self.tree[decl].ty)
            .filter(|&ty| self.tree[decl].flags.contains(DeclFlags::LIBRARY) && self.compatible(ty, declared))
    }

    fn first_declaration(&mut self, name: Symbol, new: Decl) -> DeclId {
        let (linkage, is_function) = (new.linkage, new.kind == DeclKind::Function);
        let decl = self.tree.decls.push(new);
        if linkage == Linkage::None {
            self.warn_shadow(decl);
        } else {
            self.linked[name] = Some(decl);
        }
        if linkage == Linkage::External && is_function {
            self.recognize_library_function(decl);
        }
        decl
    }

    /// Why `new` cannot declare the same entity as `earlier`.
    fn conflict(&mut self, earlier: DeclId, new: &Decl) -> Option<Message> {
        let (old, name) = (&self.tree[earlier], self.text(new.name));
        let both = |flag| old.flags.contains(flag) && new.flags.contains(flag);
        Some(match (old.kind, new.kind) {
            _ if old.ty.is_error() || new.ty.is_error() => return None,
            (DeclKind::Typedef, DeclKind::Typedef) => return self.typedef_conflict(earlier, new),
            (DeclKind::Enumerator, DeclKind::Enumerator) => msg!("redeclaration of enumerator '{0}'", name),
            (one, other) if std::mem::discriminant(&one) != std::mem::discriminant(&other) => {
                msg!("'{0}' redeclared as different kind of symbol", name)
            }
            _ if !self.types_agree(earlier, new) => {
                msg!("conflicting types for '{0}'; have '{1}'", name, self.spell(new.ty))
            }
            _ if both(DeclFlags::DEFINED) && !self.may_replace(earlier, new) => msg!("redefinition of '{0}'", name),
            (DeclKind::Variable(_), _) if old.linkage == Linkage::None || new.linkage == Linkage::None => {
                msg!("redeclaration of '{0}' with no linkage", name)
            }
            _ if new.flags.contains(DeclFlags::CONSTEXPR)
                || old.flags.contains(DeclFlags::CONSTEXPR) && new.flags.contains(DeclFlags::TENTATIVE) =>
            {
                msg!("redeclaration of '{0}', which is 'constexpr'", name)
            }
            (one, other) if one != other => {
                msg!("the declarations of '{0}' disagree on whether it is thread-local", name)
            }
            _ if old.linkage == new.linkage || self.may_replace(earlier, new) => return None,
            _ if new.linkage == Linkage::External => {
                msg!("non-static declaration of '{0}' follows static declaration", name)
            }
            _ => msg!("static declaration of '{0}' follows non-static declaration", name),
        })
    }

    /// GNU's `extern inline` definition gives way to a real one.
    fn may_replace(&self, earlier: DeclId, new: &Decl) -> bool {
        self.tree[earlier].flags.contains(DeclFlags::INLINE_ONLY)
            && !new.flags.contains(DeclFlags::DECLARED_EXTERN_INLINE)
    }

    fn typedef_conflict(&mut self, earlier: DeclId, new: &Decl) -> Option<Message> {
        let (old, name) = (&self.tree[earlier], self.text(new.name).into_owned());
        if !self.types().same(old.ty, new.ty, self.at_least(Standard::C23)) {
            return Some(msg!(
                "conflicting types for '{0}'; have '{1}'",
                name,
                self.spell(self.types().variant(new.ty).typedef?.1)
            ));
        } else if self.types().is_variably_modified(new.ty) {
            return Some(msg!("redefinition of typedef '{0}' with variably modified type", name));
        }
        if !self.sources.is_system(old.location) {
            self.require(Standard::C11, new.location, || msg!("redefinition of typedef '{0}'", name));
        }
        None
    }

    fn types_agree(&self, earlier: DeclId, new: &Decl) -> bool {
        let (old, types) = (&self.tree[earlier], self.types());
        let (Some(first), Some(second)) = (types.signature(old.ty), types.signature(new.ty)) else {
            return self.compatible(old.ty, new.ty);
        };
        let results_agree = self.compatible(first.result, second.result);
        if old.flags.contains(DeclFlags::IMPLICIT)
            && (old.flags.contains(DeclFlags::LIBRARY) || types.is_void(second.result))
        {
            return true;
        }
        match &old.definition {
            // The parameters are compared once they have been declared.
            _ if new.flags.contains(DeclFlags::OLD_STYLE) => results_agree,
            _ if old.flags.contains(DeclFlags::LIBRARY) && !second.prototyped => results_agree,
            Definition::Function(body) if !first.prototyped && second.prototyped => {
                let passed = body.parameters.iter().map(|&parameter| types.main(self.tree[parameter].ty));
                results_agree
                    && body.parameters.len() == second.parameters.len()
                    && passed.zip(&second.parameters).all(|(one, &other)| self.compatible(one, types.main(other)))
            }
            _ => self.compatible(old.ty, new.ty),
        }
    }

    fn merge(&mut self, earlier: DeclId, new: Decl) {
        if let Some((first, second)) = self.tree[earlier].attributes.interrupt.zip(new.attributes.interrupt)
            && first != second
            && [first, second].iter().all(|&kind| !self.text(kind).is_empty())
        {
            self.error(new.location, msg!("a function cannot have two types of interrupt"));
        }
        let is_settled =
            self.tree[earlier].flags.contains(DeclFlags::DEFINED) && !new.flags.contains(DeclFlags::DEFINED);
        if is_settled && new.attributes.target.is_some_and(|text| Some(text) != self.tree[earlier].attributes.target) {
            self.error(new.location, msg!("the 'target' attribute cannot change after the definition"));
        }
        let (old, name) = (&self.tree[earlier], self.text(new.name).into_owned());
        let differ =
            |one: Option<Symbol>, other: Option<Symbol>| one.zip(other).is_some_and(|(one, other)| one != other);
        let (was_implicit, replaces) = (old.flags.contains(DeclFlags::IMPLICIT), self.may_replace(earlier, &new));
        let keeps_prototype =
            !was_implicit && self.types().signature(old.ty).is_some_and(|signature| signature.prototyped);
        let agree = self.compatible(old.ty, new.ty);
        if differ(old.attributes.section, new.attributes.section) {
            self.error(new.location, msg!("section of '{0}' conflicts with previous declaration", name));
        } else if differ(old.attributes.asm_name, new.attributes.asm_name) {
            self.warning(
                Warning::Pragmas,
                new.location,
                msg!("'asm' declaration ignored due to conflict with previous rename"),
            );
        } else if was_implicit && !agree && !old.flags.contains(DeclFlags::LIBRARY) {
            self.pedwarn(None, new.location, msg!("conflicting types for '{0}'; have '{1}'", name, self.spell(new.ty)));
        }
        let ty = match agree {
            true => self.tree.types.composite(self.tree[earlier].ty, new.ty),
            false if keeps_prototype => self.tree[earlier].ty,
            false => new.ty,
        };
        let is_prototype = self.types().signature(new.ty).is_some_and(|signature| signature.prototyped);
        let old = &mut self.tree[earlier];
        if is_prototype {
            old.flags -= DeclFlags::BORROWED_PROTOTYPE;
        }
        if was_implicit && !agree {
            old.flags -= DeclFlags::LIBRARY;
            self.builtins.remove(&earlier);
        }
        if replaces && new.flags.contains(DeclFlags::DEFINED) {
            old.flags -= DeclFlags::INLINE_ONLY | DeclFlags::INLINE | DeclFlags::OLD_STYLE;
            old.attributes.flags -= AttributeFlags::ALWAYS_INLINE;
        }
        if !old.flags.contains(DeclFlags::DEFINED) || new.flags.contains(DeclFlags::DEFINED) {
            old.location = new.location;
        }
        (old.ty, old.linkage, old.flags) = (ty, new.linkage, (old.flags - DeclFlags::IMPLICIT) | new.flags);
        old.attributes.merge(&new.attributes);
    }

    /// Declares a function that is called before it is declared.
    pub fn declare_implicitly(&mut self, (name, location): Name) -> (DeclId, Type) {
        if self.at_least(Standard::C99) {
            self.implicit_function((name, location));
        }
        let ty = self.tree.types.function(Signature {
            result: Type::INT,
            parameters: Vec::new(),
            variadic: false,
            prototyped: false,
        });
        let decl = match self.linked[name] {
            Some(decl)
                if self.compatible(self.tree[decl].ty, ty) || self.tree[decl].flags.contains(DeclFlags::LIBRARY) =>
            {
                decl
            }
            Some(decl) => {
                self.error(location, msg!("incompatible implicit declaration of function '{0}'", self.text(name)));
                decl
            }
            None => {
                let decl = self.external_function(name, ty, location);
                self.linked[name] = Some(decl);
                self.recognize_library_function(decl);
                decl
            }
        };
        self.scopes.bind((name, location), Entity::Ordinary(decl, self.tree[decl].ty));
        (decl, self.tree[decl].ty)
    }
}
