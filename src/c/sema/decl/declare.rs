//! Declares variables, functions and typedef names.

use super::{Context, Declarator, Specifiers, StorageClass, TagUse};
use crate::c::attributes::AttributeKind;
use crate::c::sema::scope::Entity;
use crate::c::sema::{Attribute, Checker, InitializerBuilder};
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, ExprId, Linkage, StmtId, StmtKind, Storage};
use crate::c::types::{Length, Qualifiers, Type, TypeKind, Variant};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

impl Checker<'_> {
    pub fn decl_data(&self, kind: DeclKind, name: Option<Symbol>, ty: Type, location: Location) -> Decl {
        let (flags, attributes, definition) = Default::default();
        Decl {
            kind,
            name,
            ty,
            location,
            linkage: Linkage::None,
            owner: self.current_function(),
            flags,
            attributes,
            definition,
        }
    }

    /// A declaration without linkage, in no scope yet.
    pub fn new_decl(&mut self, kind: DeclKind, name: Option<Symbol>, ty: Type, location: Location) -> DeclId {
        self.tree.decls.push(self.decl_data(kind, name, ty, location))
    }

    /// Adds a function or variable to those that the unit defines.
    pub fn list_definition(&mut self, decl: DeclId) {
        if !self.tree[decl].flags.contains(DeclFlags::LISTED) {
            self.tree[decl].flags |= DeclFlags::LISTED;
            self.tree.definitions.push(decl);
        }
    }

    /// Declares what one declarator names, up to its initializer if it is `initialized`.
    pub fn declare(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        mut declarator: Declarator,
        initialized: bool,
    ) -> DeclId {
        let mut data = self.describe_declaration(context, specifiers, &mut declarator, false);
        if let Some(&(_, location)) = declarator.parameters().and_then(|list| list.identifiers.first()) {
            let message = msg!("parameter names (without types) in function declaration");
            self.obsolete(Warning::DeclarationMissingParameterType, location, message);
        }
        match data.kind {
            DeclKind::Variable(_) => self.check_variable(context, specifiers, &mut data, initialized),
            _ if initialized => {
                self.error(data.location, msg!("'{0}' is initialized like a variable", self.text(data.name)))
            }
            _ => {}
        }
        let decl = self.enter(data, specifiers.storage);
        if specifiers.constexpr && initialized {
            self.tree[decl].flags |= DeclFlags::UNDERSPECIFIED;
        }
        decl
    }

    /// What one declaration says by itself. `has_body` tells that it starts a function definition.
    pub(super) fn describe_declaration(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
        has_body: bool,
    ) -> Decl {
        let (ty, location) = (self.declared_type(context, specifiers, declarator), declarator.location);
        let (mut kind, linkage) = self.classify(context, specifiers, ty, has_body);
        let names_space = |attribute: &Attribute| matches!(attribute.info.kind, AttributeKind::AddressSpace(_));
        if kind == DeclKind::Variable(Storage::Automatic)
            && Self::all_attributes(specifiers, declarator).any(names_space)
        {
            kind = DeclKind::Variable(Storage::Static);
        }
        let mut data = Decl { linkage, ..self.decl_data(kind, declarator.name, ty, location) };
        data.owner = data.owner.filter(|_| linkage == Linkage::None);
        data.attributes =
            self.resolve_attributes(Self::all_attributes(specifiers, declarator), self.subjects(kind, ty));
        data.attributes.asm_name = declarator.asm_name;
        if kind == DeclKind::Function {
            self.check_function(context, specifiers, &mut data, has_body);
        } else {
            self.forbid_function_specifiers(specifiers, location);
        }
        if specifiers.align.is_some()
            && (!matches!(kind, DeclKind::Variable(_)) || specifiers.storage == Some(StorageClass::Register))
        {
            self.error(location, msg!("alignment specified for '{0}', which cannot have one", self.text(data.name)));
        }
        if self.types().is_variably_modified(ty) && (context == Context::File || linkage != Linkage::None) {
            self.error(
                location,
                msg!(
                    "'{0}' has a variably modified type, so it must be local and have no linkage",
                    self.text(data.name)
                ),
            );
            data.ty = Type::ERROR;
        }
        if kind == DeclKind::Typedef {
            let named = self.variant_with(data.ty, &data.attributes);
            let typedef = data.name.map(|name| (name, named));
            data.ty = self.tree.types.with_variant(named, Variant { typedef, ..self.types().variant(named) });
        }
        if linkage == Linkage::External {
            self.apply_pragmas(&mut data);
        } else if data.attributes.flags.contains(AttributeFlags::WEAK) {
            self.error(location, msg!("weak declaration of '{0}' must be public", self.text(data.name)));
        }
        data
    }

    fn classify(&self, context: Context, specifiers: &Specifiers, ty: Type, has_body: bool) -> (DeclKind, Linkage) {
        let at_file_scope = context == Context::File;
        let lasting = DeclKind::Variable(if specifiers.thread { Storage::Thread } else { Storage::Static });
        match (specifiers.storage, has_body || self.types().is_function(ty)) {
            (Some(StorageClass::Typedef), _) if !has_body => (DeclKind::Typedef, Linkage::None),
            (storage, true) if !at_file_scope && (has_body || storage == Some(StorageClass::Auto)) => {
                (DeclKind::Function, Linkage::None)
            }
            (Some(StorageClass::Static), true) => (DeclKind::Function, Linkage::Internal),
            // As in C++, an inline function needs no other definition.
            (None, true) if self.options.cuda && specifiers.inline => (DeclKind::Function, Linkage::Internal),
            (_, true) => (DeclKind::Function, Linkage::External),
            (Some(StorageClass::Extern), _) => (lasting, Linkage::External),
            (storage, _) if at_file_scope && (storage == Some(StorageClass::Static) || specifiers.constexpr) => {
                (lasting, Linkage::Internal)
            }
            _ if at_file_scope => (lasting, Linkage::External),
            (Some(StorageClass::Static), _) => (lasting, Linkage::None),
            _ => (DeclKind::Variable(Storage::Automatic), Linkage::None),
        }
    }

    fn check_variable(&mut self, context: Context, specifiers: &Specifiers, data: &mut Decl, initialized: bool) {
        let (name, location, storage) = (self.text(data.name).into_owned(), data.location, specifiers.storage);
        let is_automatic = data.kind == DeclKind::Variable(Storage::Automatic);
        match (context, storage) {
            (Context::File, Some(StorageClass::Register)) if data.attributes.asm_name.is_some() && initialized => {
                self.error(location, msg!("global register variable '{0}' has an initial value", name));
            }
            (Context::File, Some(StorageClass::Register)) if data.attributes.asm_name.is_some() => {}
            (Context::File, Some(StorageClass::Auto | StorageClass::Register)) => {
                self.error(location, msg!("file-scope declaration of '{0}' specifies 'auto' or 'register'", name));
            }
            (Context::File, Some(StorageClass::Extern)) if initialized && !data.ty.is_const() => {
                self.warning(None, location, msg!("'{0}' initialized and declared 'extern'", name));
            }
            (Context::Block, Some(StorageClass::Extern)) if initialized => {
                self.error(location, msg!("'{0}' has both 'extern' and initializer", name));
            }
            _ if is_automatic && specifiers.thread => {
                self.error(location, msg!("function-scope '{0}' implicitly auto and declared thread-local", name));
            }
            _ if !is_automatic && self.types().has_variable_size(data.ty) => {
                self.error(location, msg!("storage size of '{0}' isn't constant", name));
                data.ty = Type::ERROR;
            }
            _ if is_automatic
                && storage != Some(StorageClass::Register)
                && data.attributes.asm_name.take().is_some() =>
            {
                self.warning(
                    None,
                    location,
                    msg!("ignoring 'asm' specifier for non-static local variable '{0}'", name),
                );
            }
            (Context::Block, Some(StorageClass::Static)) if !data.ty.is_const() && !specifiers.constexpr => {
                self.inline_fault(location, |_, function| {
                    msg!("'{0}' is static but declared in inline function '{1}' which is not static", name, function)
                });
            }
            _ => {}
        }
        data.attributes.align =
            data.attributes.align.max(self.specified_alignment(specifiers.align, data.ty, location));
        data.flags.set(DeclFlags::REGISTER, storage == Some(StorageClass::Register));
        data.flags.set(DeclFlags::DEFINED, initialized);
        data.flags.set(
            DeclFlags::TENTATIVE,
            context == Context::File && !initialized && storage != Some(StorageClass::Extern),
        );
        if data.flags.contains(DeclFlags::TENTATIVE)
            && data.linkage == Linkage::Internal
            && !self.types().is_complete(data.ty)
        {
            self.pedantic(location, msg!("'{0}' is static and has an incomplete type", name));
        }
        if specifiers.constexpr {
            if !initialized {
                self.error(location, msg!("'constexpr' requires an initialized data declaration"));
            }
            self.make_constexpr(data);
        }
    }

    pub fn make_constexpr(&mut self, data: &mut Decl) {
        if self.types().is_variably_modified(data.ty)
            || !Qualifiers::CONST.contains(self.types().deep_qualifiers(data.ty))
        {
            self.error(data.location, msg!("invalid type '{0}' for a 'constexpr' object", self.spell(data.ty)));
        }
        data.ty = self.tree.types.qualified(data.ty, Qualifiers::CONST);
        data.flags |= DeclFlags::CONSTEXPR;
    }

    /// Checks a declaration that infers its type. If so, the initializer is to be read next, as an expression.
    pub fn begin_inference(&mut self, specifiers: &Specifiers, declarator: &Declarator, initialized: bool) -> bool {
        let location = declarator.location;
        if !declarator.derivations.is_empty() {
            self.error(location, msg!("an inferred type requires a plain identifier as declarator"));
        } else if !initialized {
            self.error(location, msg!("an inferred type requires an initialized data declaration"));
        } else if let Some(name) = declarator.name {
            if specifiers.inferred_by_auto && self.lookup_here(name).is_none() {
                let placeholder =
                    self.new_decl(DeclKind::Variable(Storage::Automatic), Some(name), Type::ERROR, location);
                self.tree[placeholder].flags = DeclFlags::UNDERSPECIFIED;
                self.scopes.bind((name, location), Entity::Ordinary(placeholder, Type::ERROR));
            } else if specifiers.inferred_by_auto {
                self.error(
                    location,
                    msg!(
                        "underspecified declaration of '{0}', which is already declared in this scope",
                        self.text(name)
                    ),
                );
            }
            return true;
        }
        false
    }

    /// Gives the specifiers the type of the initializer, and returns its value.
    pub fn infer_type(&mut self, specifiers: &mut Specifiers, declarator: &Declarator, initializer: ExprId) -> ExprId {
        if self.is_bit_field(initializer) && !specifiers.inferred_by_auto {
            self.error(declarator.location, msg!("a type cannot be inferred from a bit-field"));
        }
        let value = self.operand(initializer);
        specifiers.ty = self.qualify(self.ty(value), specifiers.ty.qualifiers(), declarator.location);
        value
    }

    /// Completes a declaration. Returns what it does at run time.
    pub fn finish_declaration(
        &mut self,
        decl: DeclId,
        specifiers: &Specifiers,
        initializer: Option<InitializerBuilder>,
    ) -> Option<StmtId> {
        self.tree[decl].flags -= DeclFlags::UNDERSPECIFIED;
        if let Some(builder) = initializer {
            self.check_sizeless(self.tree[decl].ty, self.tree[decl].location);
            self.finish_initializer(builder);
        }
        let Decl { kind, name, ty, location, linkage, flags, .. } = self.tree[decl];
        if let Some(name) = name.filter(|_| flags.contains(DeclFlags::DEFINED) && kind != DeclKind::Function) {
            self.scopes.update(name, decl, ty);
        }
        if specifiers.constexpr || specifiers.inferred_by_auto {
            self.check_underspecified(name, specifiers.first_binding, location);
        }
        if self.tree[decl].attributes.alias.is_some() || flags.contains(DeclFlags::TENTATIVE) {
            self.list_definition(decl);
        }
        if matches!(kind, DeclKind::Variable(storage) if storage != Storage::Automatic)
            && self.types().sizeless(ty).is_some()
        {
            let message =
                msg!("'{0}' has the sizeless type '{1}', so it can only be automatic", self.text(name), self.spell(ty));
            self.error(location, message);
            return None;
        }
        if linkage != Linkage::None {
            return None;
        }
        if matches!(kind, DeclKind::Variable(_)) && !self.is_complete_or_sizeless(ty) {
            let message = match self.types().length(ty) {
                Some(Length::Unknown) => msg!("array size missing in '{0}'", self.text(name)),
                _ => msg!("storage size of '{0}' isn't known", self.text(name)),
            };
            self.error(location, message);
            self.scopes.update(name?, decl, Type::ERROR);
            return None;
        }
        if let Some(function) = self.tree[decl].attributes.cleanup {
            let variable = self.reference(decl, location);
            let address = self.address(variable, ty, location);
            self.tree[decl].attributes.cleanup = Some(self.call(function, vec![address]));
            self.tree[decl].flags |= DeclFlags::USED;
        }
        self.guard_declaration(decl);
        match kind {
            DeclKind::Variable(Storage::Static | Storage::Thread) => self.define_as_zero(decl),
            DeclKind::Variable(Storage::Automatic) => {}
            DeclKind::Function if flags.contains(DeclFlags::DEFINED) => {}
            _ => return None,
        }
        Some(self.statement(StmtKind::Declare(decl), location))
    }

    /// C23 lets a declaration with `constexpr` or `auto` declare nothing but its one identifier.
    fn check_underspecified(&mut self, name: Option<Symbol>, first_binding: usize, location: Location) {
        let others = self.scopes.all().get(first_binding..).unwrap_or_default();
        let other =
            others.iter().find(|binding| Some(binding.name) != name || matches!(binding.entity, Entity::Tag(_)));
        if let Some(other) = other.map(|binding| binding.name) {
            self.error(location, msg!("'{0}' declared in an underspecified declaration", self.text(other)));
        }
    }

    /// A declaration without declarators.
    pub fn empty_declaration(&mut self, specifiers: &Specifiers, statements: &mut Vec<StmtId>) {
        self.flush_sizes(statements);
        let (location, ty) = (specifiers.location, specifiers.ty);
        self.ignore_attributes(&specifiers.attributes);
        let is_decorated = specifiers.storage.is_some()
            || specifiers.thread
            || specifiers.align.is_some()
            || !ty.qualifiers().is_empty();
        let is_nameless =
            matches!(self.types().kind(ty), TypeKind::Record(record) if self.types()[record].tag.is_none());
        let is_misplaced =
            matches!(specifiers.storage, Some(StorageClass::Auto | StorageClass::Register)) && self.at_file_scope();
        match specifiers.tag {
            _ if !specifiers.any || ty.is_error() => {}
            _ if specifiers.inline || specifiers.noreturn || specifiers.is_underspecified() || is_misplaced => {
                self.error(location, msg!("invalid specifier in empty declaration"));
            }
            _ if specifiers.tag.is_some() && specifiers.attributes.iter().any(|attribute| attribute.standard) => {
                self.pedwarn(None, location, msg!("attributes before an empty declaration apply to nothing"));
            }
            None if specifiers.implicit_int => self.pedwarn(None, location, msg!("empty declaration")),
            None => self.pedwarn(None, location, msg!("useless type name in empty declaration")),
            Some(TagUse::Reference) => self.pedwarn(None, location, msg!("empty declaration does not redeclare tag")),
            Some(_) if is_nameless => {
                self.pedwarn(None, location, msg!("unnamed struct/union that defines no instances"))
            }
            Some(_) if is_decorated => {
                self.warning(None, location, msg!("useless storage class, qualifier or alignment in empty declaration"))
            }
            Some(_) => {}
        }
    }

    pub fn declaration_after_statement(&mut self, location: Location) {
        self.require(Standard::C99, location, || msg!("mixed declarations and code"));
        self.warning(Warning::DeclarationAfterStatement, location, msg!("ISO C90 forbids mixed declarations and code"));
    }

    /// Checks what the first clause of a `for` has just declared.
    pub fn check_for_declaration(&mut self, location: Location) {
        if !self.at_least(Standard::C99) {
            return self.error(location, msg!("'for' loop initial declarations are only allowed from C99 on"));
        }
        let is_automatic = |entity| matches!(entity, Entity::Ordinary(decl, _) if self.tree[decl].kind == DeclKind::Variable(Storage::Automatic));
        if let Some(binding) = self.scopes.current().iter().copied().find(|binding| !is_automatic(binding.entity)) {
            let name = self.text(binding.name).into_owned();
            self.require(Standard::C23, binding.location, || {
                msg!("declaring '{0}', which is no automatic variable, in a 'for' loop", name)
            });
        }
    }
}
