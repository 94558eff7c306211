//! Parameter lists.

use super::{Context, Declarator, Derivation, Specifiers, StorageClass};
use crate::c::sema::scope::{Binding, Entity, ScopeKind};
use crate::c::sema::{Checker, Name};
use crate::c::tree::{DeclFlags, DeclId, DeclKind, ExprId};
use crate::c::types::{Qualifiers, TypeKind};
use crate::diagnostics::{Diagnostic, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// A parameter list, with all that a function definition needs to reopen its scope.
#[derive(Debug, Default)]
pub struct Parameters {
    pub declared: Vec<DeclId>,
    /// The names of an old-style list.
    pub identifiers: Vec<Name>,
    pub prototyped: bool,
    pub variadic: bool,
    /// The tags and enumerators that were declared in the list.
    pub(super) other_bindings: Vec<Binding>,
    /// While the list is read, the pending sizes of the declaration around it; afterwards, its own.
    pub(super) sizes: Vec<ExprId>,
    /// The declarations made in the list, hidden ones too.
    pub(super) decls: std::ops::Range<usize>,
    /// Where a parameter has `[*]`.
    pub(super) star: Option<Location>,
    /// Those declared ahead with GNU's `;`, and not yet again.
    forward: Vec<DeclId>,
}

impl Checker<'_> {
    pub fn begin_parameters(&mut self) -> Parameters {
        self.scopes.push(ScopeKind::Prototype);
        let first = self.tree.decls.len();
        Parameters { sizes: std::mem::take(&mut self.pending_sizes), decls: first..first, ..Parameters::default() }
    }

    /// Makes the declaration of a parameter, with its type adjusted.
    pub(super) fn parameter(&mut self, specifiers: &Specifiers, declarator: &mut Declarator) -> DeclId {
        let (declared, location) =
            (self.declared_type(Context::Parameter, specifiers, declarator), declarator.location);
        if specifiers.storage.is_some_and(|class| class != StorageClass::Register)
            || specifiers.thread
            || specifiers.constexpr
        {
            self.error(location, msg!("storage class specified for parameter '{0}'", self.text(declarator.name)));
        } else if specifiers.align.is_some() {
            self.error(location, msg!("alignment specified for parameter '{0}'", self.text(declarator.name)));
        }
        self.forbid_function_specifiers(specifiers, location);
        let qualifiers = match declarator.closest().map(|index| &declarator.derivations[index]) {
            Some(Derivation::Array(array)) => array.qualifiers,
            _ => Qualifiers::empty(),
        };
        let ty = match self.types().kind(declared) {
            TypeKind::Array { element, .. } => self.tree.types.pointer_to(element),
            TypeKind::Function(_) => self.tree.types.pointer_to(declared),
            _ => declared,
        };
        let ty = self.qualify(ty, qualifiers, location);
        let decl = self.new_decl(DeclKind::Parameter, declarator.name, ty, location);
        let attributes = self
            .resolve_attributes(Self::all_attributes(specifiers, declarator), self.subjects(DeclKind::Parameter, ty));
        let (is_array, data) = (self.types().is_array(declared), &mut self.tree[decl]);
        data.attributes = attributes;
        data.flags.set(DeclFlags::REGISTER, specifiers.storage == Some(StorageClass::Register));
        data.flags.set(DeclFlags::ARRAY_PARAMETER, is_array);
        decl
    }

    pub(super) fn bind_parameter(&mut self, decl: DeclId) {
        let (data, location) = (&self.tree[decl], self.tree[decl].location);
        let (Some(name), ty) = (data.name, data.ty) else { return };
        if let Some((earlier, _)) = self.lookup_here(name) {
            let error = Diagnostic::error(location, msg!("redefinition of parameter '{0}'", self.text(name)));
            self.diagnostics.report(error.with_note(self.tree[earlier].location, msg!("previous declaration is here")));
        }
        self.scopes.bind((name, location), Entity::Ordinary(decl, ty));
    }

    pub fn add_parameter(&mut self, parameters: &mut Parameters, specifiers: &Specifiers, mut declarator: Declarator) {
        let star = |derivation: &Derivation| {
            if let Derivation::Array(array) = derivation { array.star.then_some(array.location) } else { None }
        };
        parameters.star = parameters.star.or(declarator.derivations.iter().find_map(star));
        let mut decl = self.parameter(specifiers, &mut declarator);
        let announced = parameters.forward.iter().position(|&early| {
            self.tree[early].name == declarator.name && self.compatible(self.tree[early].ty, self.tree[decl].ty)
        });
        match announced {
            Some(index) => decl = parameters.forward.swap_remove(index),
            None => self.bind_parameter(decl),
        }
        parameters.declared.push(decl);
    }

    /// The parameters so far were only declared ahead.
    pub fn forward_parameters(&mut self, parameters: &mut Parameters, location: Location) {
        self.pedantic(location, msg!("ISO C forbids forward parameter declarations"));
        parameters.forward.append(&mut parameters.declared);
    }

    pub fn finish_parameters(&mut self, parameters: &mut Parameters) {
        parameters.prototyped |= self.at_least(Standard::C23) && parameters.identifiers.is_empty();
        parameters.decls.end = self.tree.decls.len();
        std::mem::swap(&mut parameters.sizes, &mut self.pending_sizes);
        let is_parameter = |binding: &&Binding| matches!(binding.entity, Entity::Ordinary(decl, _) if self.tree[decl].kind == DeclKind::Parameter);
        parameters.other_bindings =
            self.scopes.current().iter().filter(|binding| !is_parameter(binding)).copied().collect();
        self.scopes.pop();
        for binding in &parameters.other_bindings {
            if let Entity::Tag(ty) = binding.entity
                && !(self.at_least(Standard::C23) && self.types().is_complete(ty))
            {
                let message = msg!(
                    "'{0}' declared inside parameter list will not be visible outside of this definition or declaration",
                    self.spell(ty)
                );
                self.warning(None, binding.location, message);
            }
        }
        if let Some(&decl) = parameters.forward.first() {
            self.error(
                self.tree[decl].location,
                msg!("parameter '{0}' has just a forward declaration", self.name_of(decl)),
            );
        }
        let is_void = |&decl: &DeclId| self.tree[decl].name.is_none() && self.types().is_void(self.tree[decl].ty);
        if let Some(void) = parameters.declared.iter().copied().find(is_void) {
            let data = &self.tree[void];
            if parameters.declared.len() > 1 || parameters.variadic {
                self.error(data.location, msg!("'void' must be the only parameter"));
            } else if !data.ty.qualifiers().is_empty() || data.flags.contains(DeclFlags::REGISTER) {
                self.error(data.location, msg!("'void' as only parameter may not be qualified"));
            }
            parameters.declared.retain(|&decl| decl != void);
        }
    }
}
