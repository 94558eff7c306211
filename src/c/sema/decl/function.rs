//! Function declarations and definitions.

use cranelift_entity::EntityRef;

use super::{Context, Declarator, Derivation, Parameters, Specifiers, StorageClass};
use crate::c::builtins::{Action, Builtin};
use crate::c::sema::scope::{Entity, ScopeKind};
use crate::c::sema::stmt::FunctionState;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{
    AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, Definition, FunctionBody, Linkage, StmtId, StmtKind, Storage,
};
use crate::c::types::{Signature, Type};
use crate::diagnostics::{Message, Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

impl Checker<'_> {
    pub fn current_function(&self) -> Option<DeclId> {
        self.functions.last().map(|function| function.decl)
    }

    /// The function being defined. Statements occur only in one.
    pub fn function(&mut self) -> &mut FunctionState {
        self.functions.last_mut().expect("a function is being defined")
    }

    fn is_main(&self, data: &Decl) -> bool {
        data.linkage == Linkage::External
            && !self.options.flags.freestanding
            && data.name.is_some_and(|name| self.names.bytes(name) == b"main")
    }

    pub(super) fn check_function(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        data: &mut Decl,
        has_body: bool,
    ) {
        let (location, at_file_scope) = (data.location, context == Context::File);
        let is_valid = match specifiers.storage {
            None => true,
            Some(StorageClass::Extern) => at_file_scope || !has_body,
            Some(StorageClass::Static) => at_file_scope,
            Some(class) => class == StorageClass::Auto && !at_file_scope,
        };
        if !is_valid || specifiers.thread || specifiers.is_underspecified() {
            self.error(location, msg!("invalid storage class for function '{0}'", self.text(data.name)));
        } else if data.linkage == Linkage::None {
            self.pedantic(location, msg!("ISO C forbids nested functions"));
        } else if self.is_main(data) && (specifiers.inline || specifiers.noreturn) {
            self.pedwarn(None, location, msg!("'main' cannot be declared 'inline' or '_Noreturn'"));
        }
        if specifiers.noreturn {
            data.attributes.flags |= AttributeFlags::NORETURN;
        }
        data.flags.set(DeclFlags::INLINE, specifiers.inline);
        data.flags |= match (specifiers.inline, specifiers.storage) {
            _ if !at_file_scope => DeclFlags::empty(),
            (false, _) => DeclFlags::DECLARED_NOT_INLINE,
            (true, Some(StorageClass::Extern)) => DeclFlags::DECLARED_EXTERN_INLINE,
            (true, _) => DeclFlags::DECLARED_PLAIN_INLINE,
        };
    }

    pub fn has_gnu_inline_rules(&self, function: DeclId) -> bool {
        self.options.flags.gnu89_inline || self.tree[function].attributes.flags.contains(AttributeFlags::GNU_INLINE)
    }

    /// Records a fault of the current function, if that may have an inline definition. `message` is given its name.
    pub fn inline_fault(&mut self, location: Location, message: impl FnOnce(&Self, &str) -> Message) {
        let may_be_inline = |&function: &DeclId| {
            self.tree[function].flags.contains(DeclFlags::INLINE) && self.tree[function].linkage == Linkage::External
        };
        if let Some(function) = self.current_function().filter(may_be_inline) {
            self.inline_faults.push((function, location, message(self, &self.name_of(function))));
        }
    }

    /// Declares the function and opens its scope. What its declarator computes is added to `statements`.
    pub fn begin_function(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        mut declarator: Declarator,
        statements: &mut Vec<StmtId>,
    ) -> DeclId {
        let mut data = self.describe_declaration(context, specifiers, &mut declarator, true);
        self.flush_sizes(statements);
        let take =
            |derivation| if let Derivation::Function(parameters) = derivation { Some(*parameters) } else { None };
        let parameters = declarator.derivations.into_iter().find_map(take).unwrap_or_default();
        data.flags |= DeclFlags::DEFINED;
        data.flags.set(DeclFlags::OLD_STYLE, !parameters.prototyped);
        let result = self.check_definition(&data, &parameters);
        let is_extern_inline = data.flags.contains(DeclFlags::DECLARED_EXTERN_INLINE);
        let decl = self.enter(data, specifiers.storage);
        if self.tree[decl].attributes.options.is_none() {
            self.tree[decl].attributes.options = self.pragmas.options.clone();
        }
        if is_extern_inline && self.has_gnu_inline_rules(decl) && self.tree[decl].linkage == Linkage::External {
            self.tree[decl].flags |= DeclFlags::INLINE_ONLY;
        }
        if self.tree[decl].attributes.interrupt.is_some() {
            self.check_handler(decl, result);
        }
        self.functions.push(FunctionState::new(decl, result));
        self.name_context();
        self.follow_target_attribute();
        self.check_sizeless(result, self.tree[decl].location);
        self.reopen_parameters(decl, parameters);
        decl
    }

    fn name_context(&mut self) {
        self.diagnostics.function = self.current_function().map(|function| self.name_of(function).into());
    }

    /// Each target has builtins of its own, and ids for them.
    fn follow_target_attribute(&mut self) {
        let (unit, attribute) =
            (self.unit_target, self.current_function().and_then(|it| self.tree[it].attributes.target));
        let target = attribute.and_then(|text| unit.variant(&self.text(text), self.options).ok()).unwrap_or(unit);
        if !std::ptr::addr_eq(self.target, target) {
            self.target = target;
            let is_described =
                |decl: &DeclId| matches!(self.builtins.get(decl), Some(Action::Expand(Builtin::Target(_))));
            self.builtin_decls.retain(|_, decl| !is_described(decl));
        }
    }

    fn check_handler(&mut self, function: DeclId, result: Type) {
        let Decl { location, ty, .. } = self.tree[function];
        if !self.types().is_void(result) {
            self.error(location, msg!("an interrupt function cannot return a value"));
        }
        if self.types().signature(ty).is_some_and(|signature| !signature.parameters.is_empty()) {
            self.error(location, msg!("an interrupt function cannot have arguments"));
        }
    }

    /// Returns the type of the result.
    fn check_definition(&mut self, data: &Decl, parameters: &Parameters) -> Type {
        let location = data.location;
        if let Some(star) = parameters.star {
            self.error(star, msg!("'[*]' not allowed in other than function prototype scope"));
        }
        if !parameters.prototyped {
            match self.at_least(Standard::C23) {
                true => self.pedwarn(None, location, msg!("old-style function definition")),
                false => self.warning(Warning::OldStyleDefinition, location, msg!("old-style function definition")),
            }
        }
        self.warn_missing_prototype(data);
        let result = self.types().signature(data.ty).map_or(Type::ERROR, |signature| signature.result);
        if self.is_main(data) && self.types().main(result) != Type::INT && !result.is_error() {
            self.pedwarn(Warning::Main, location, msg!("return type of 'main' is not 'int'"));
        }
        if !self.is_complete_or_sizeless(result) && !self.types().is_void(result) {
            self.error(location, msg!("return type is an incomplete type"));
            return Type::ERROR;
        }
        self.tree.types.unqualified(result)
    }

    fn reopen_parameters(&mut self, function: DeclId, parameters: Parameters) {
        self.scopes.push(ScopeKind::Block);
        for decl in parameters.decls.map(DeclId::new) {
            let data = &mut self.tree[decl];
            data.owner = Some(function).filter(|_| data.linkage == Linkage::None);
        }
        parameters
            .other_bindings
            .iter()
            .for_each(|binding| self.scopes.bind((binding.name, binding.location), binding.entity));
        for &decl in &parameters.declared {
            let Decl { name, ty, location, .. } = self.tree[decl];
            self.check_parameter_type(decl);
            self.warn_shadow(decl);
            match name {
                Some(name) => self.scopes.bind((name, location), Entity::Ordinary(decl, ty)),
                None => {
                    self.require(Standard::C23, location, || msg!("omitting parameter names in function definitions"))
                }
            }
        }

        self.pending_sizes = parameters.sizes;
        let state = self.function();
        (state.parameters, state.identifiers) = (parameters.declared, parameters.identifiers);
    }

    fn check_parameter_type(&mut self, decl: DeclId) {
        if !self.has_values(self.tree[decl].ty, self.tree[decl].location) {
            self.error(self.tree[decl].location, msg!("parameter '{0}' has incomplete type", self.name_of(decl)));
            self.tree[decl].ty = Type::ERROR;
        }
    }

    pub fn declare_old_style_parameter(&mut self, specifiers: &Specifiers, mut declarator: Declarator) {
        let decl = self.parameter(specifiers, &mut declarator);
        if !self.function().identifiers.iter().any(|&(name, _)| Some(name) == declarator.name) {
            self.error(
                declarator.location,
                msg!("declaration for parameter '{0}' but no such parameter", self.name_of(decl)),
            );
        }
        self.check_parameter_type(decl);
        self.bind_parameter(decl);
    }

    /// Returns the statements that run on entry.
    pub fn begin_function_body(&mut self) -> Vec<StmtId> {
        let (function, mut statements) = (self.function().decl, Vec::new());
        if self.tree[function].flags.contains(DeclFlags::OLD_STYLE) && self.function().parameters.is_empty() {
            let identifiers = std::mem::take(&mut self.function().identifiers);
            let prototype =
                self.types().signature(self.tree[function].ty).filter(|signature| signature.prototyped).cloned();
            if prototype.as_ref().is_some_and(|prototype| prototype.parameters.len() != identifiers.len()) {
                self.old_style_mismatch(function, msg!("number of arguments doesn't match prototype"));
            }
            for (index, &name) in identifiers.iter().enumerate() {
                if identifiers[..index].iter().any(|earlier| earlier.0 == name.0) {
                    self.error(name.1, msg!("multiple parameters named '{0}'", self.text(name.0)));
                }
                let expected = prototype.as_ref().and_then(|prototype| prototype.parameters.get(index).copied());
                let parameter = self.old_style_parameter(function, name, expected, &mut statements);
                self.function().parameters.push(parameter);
            }
        }
        self.flush_sizes(&mut statements);
        statements
    }

    /// A definition may depart from a prototype that only the compiler supplied.
    fn old_style_mismatch(&mut self, function: DeclId, message: Message) {
        let data = &mut self.tree[function];
        if !data.flags.contains(DeclFlags::LIBRARY) {
            return self.error(self.tree[function].location, message);
        }
        data.flags -= DeclFlags::LIBRARY;
        let result = self.function().result;
        self.tree[function].ty =
            self.tree.types.function(Signature { result, parameters: Vec::new(), variadic: false, prototyped: false });
    }

    /// The parameter as it is passed. If that is in another type, `statements` convert it.
    fn old_style_parameter(
        &mut self,
        function: DeclId,
        (name, location): Name,
        expected: Option<Type>,
        statements: &mut Vec<StmtId>,
    ) -> DeclId {
        let decl = self.lookup_here(name).map(|found| found.0).unwrap_or_else(|| {
            if self.at_least(Standard::C99) {
                self.obsolete(Warning::ImplicitInt, location, msg!("type of '{0}' defaults to 'int'", self.text(name)));
            }
            let decl = self.new_decl(DeclKind::Parameter, Some(name), Type::INT, location);
            self.bind_parameter(decl);
            decl
        });
        let declared = self.types().main(self.tree[decl].ty);
        let mut passed = self.types().promoted_argument(declared);
        match expected.map(|expected| self.types().main(expected)) {
            Some(expected) if self.compatible(expected, passed) => {}
            Some(expected) if self.compatible(expected, declared) => {
                self.pedantic(location, msg!("promoted argument '{0}' doesn't match prototype", self.text(name)));
                passed = declared;
            }
            Some(_) => {
                self.old_style_mismatch(function, msg!("argument '{0}' doesn't match prototype", self.text(name)))
            }
            None => {}
        }
        if passed == declared {
            return decl;
        }
        let parameter = self.new_decl(DeclKind::Parameter, None, passed, location);
        let value = self.load_variable(parameter, location);
        let value = self.convert(value, declared);
        self.tree[decl].kind = DeclKind::Variable(Storage::Automatic);
        self.tree[decl].attributes.flags |= AttributeFlags::UNUSED;
        let initializer = self.initializer_from(decl, value);
        self.finish_initializer(initializer);
        statements.push(self.statement(StmtKind::Declare(decl), location));
        parameter
    }

    pub fn finish_function(&mut self, statements: Vec<StmtId>, end: Location) {
        let (decl, result) = (self.function().decl, self.function().result);
        let leaves = self.leave_all();
        let mut body = self.sequence(statements, leaves, self.tree[decl].location);
        self.close_scope();
        self.resolve_jumps();
        let returns_zero = self.is_main(&self.tree[decl]) && self.types().main(result) == Type::INT;
        self.warn_control_flow(body, returns_zero && self.at_least(Standard::C99), end);
        self.warn_uninitialized(body);
        if returns_zero {
            let value = Some(self.int(0, result, end));
            let last = self.statement(StmtKind::Return { value, leaves: Vec::new() }, end);
            body = self.sequence(vec![body, last], Vec::new(), end);
        }
        let parameters = self.functions.pop().map(|state| state.parameters).unwrap_or_default();
        self.name_context();
        self.follow_target_attribute();
        self.tree[decl].definition = Definition::Function(Box::new(FunctionBody { parameters, body, end }));
        self.list_definition(decl);
    }
}
