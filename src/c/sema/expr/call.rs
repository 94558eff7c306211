//! Function calls.

use cranelift_entity::EntityList;

use super::Purpose;
use crate::c::builtins::Action;
use crate::c::sema::Checker;
use crate::c::token::Symbol;
use crate::c::tree::{DeclFlags, DeclId, DeclKind, ExprId, ExprKind};
use crate::c::types::{Signature, Type};
use crate::diagnostics::{Warning, msg};
use crate::support::source::Location;

impl Checker<'_> {
    pub fn call(&mut self, callee: ExprId, mut arguments: Vec<ExprId>) -> ExprId {
        let location = self.location(callee);
        let decl = if let ExprKind::Decl(decl) = self.tree[callee].kind { Some(decl) } else { None };
        let function = decl.filter(|&decl| self.tree[decl].kind == DeclKind::Function);
        if let Some(function) =
            function.filter(|&function| self.tree[function].flags.contains(DeclFlags::BORROWED_PROTOTYPE))
        {
            self.check_borrowed_prototype(function, callee, &arguments);
        }
        let pointer = match function {
            Some(_) => {
                let ty = self.tree.types.pointer_to(self.ty(callee));
                self.node(ExprKind::AddressOf(callee), ty, location)
            }
            None => self.operand(callee),
        };
        let Some(signature) = self.types().pointee(self.ty(pointer)).and_then(|ty| self.types().signature(ty)).cloned()
        else {
            arguments.iter().for_each(|&argument| self.mark_root(argument, DeclFlags::READ));
            return if self.is_error(pointer) {
                pointer
            } else {
                self.fail(location, msg!("called object is not a function or function pointer"))
            };
        };
        let action = function.and_then(|function| self.builtins.get(&function).copied());
        let name = match self.tree[callee].kind {
            ExprKind::Member { field, .. } => self.types()[field].name,
            _ => decl.and_then(|decl| self.tree[decl].name),
        };
        if let (Some(Action::Special(special)), Some(name), false) = (action, name, signature.prototyped) {
            return self.generic_builtin(special, (name, location), &arguments);
        }
        if !self.convert_arguments(&signature, name, &mut arguments, location) {
            return self.erroneous(location);
        }
        let ty = self.tree.types.unqualified(signature.result);
        if !self.has_values(ty, location) && !self.types().is_void(ty) {
            return self.fail(location, msg!("the called function returns the incomplete type '{0}'", self.spell(ty)));
        }
        if let (Some(action), Some(name)) = (action, name)
            && let Some(result) = self.typed_builtin(action, (name, location), &arguments, ty)
        {
            return result;
        }
        if let Some(decl) = decl {
            self.warn_arguments(decl, &arguments, location);
        }
        let arguments = EntityList::from_slice(&arguments, &mut self.tree.expr_lists);
        self.node(ExprKind::Call { callee: pointer, arguments }, ty, location)
    }

    /// A program that gave a library function no prototype may call it with any arguments. One that departs from the
    /// standard's prototype evidently means another function.
    fn check_borrowed_prototype(&mut self, function: DeclId, callee: ExprId, arguments: &[ExprId]) {
        let Some(signature) = self.types().signature(self.tree[function].ty) else { return };
        let (result, count) = (signature.result, signature.parameters.len());
        if arguments.len() < count || arguments.len() > count && !signature.variadic {
            let message = msg!(
                "wrong number of arguments to built-in function '{0}', which expects {1}",
                self.name_of(function),
                count
            );
            self.warning(Warning::BuiltinDeclarationMismatch, self.location(callee), message);
            let ty = self.tree.types.function(Signature {
                result,
                parameters: Vec::new(),
                variadic: false,
                prototyped: false,
            });
            self.tree[function].flags -= DeclFlags::LIBRARY;
            self.tree[callee].ty = ty;
            self.builtins.remove(&function);
        }
    }

    pub fn convert_arguments(
        &mut self,
        signature: &Signature,
        name: Option<Symbol>,
        arguments: &mut [ExprId],
        location: Location,
    ) -> bool {
        for (index, argument) in arguments.iter_mut().enumerate() {
            let at = self.location(*argument);
            *argument = match signature.parameters.get(index) {
                None if !signature.prototyped && self.types().sizeless(self.ty(*argument)).is_some() => {
                    let ty = self.spell(self.ty(*argument));
                    self.fail(
                        at,
                        msg!("the sizeless type '{0}' cannot be passed to a function without a prototype", ty),
                    )
                }
                None => self.default_argument(*argument),
                Some(&ty) if self.is_complete_or_sizeless(ty) => {
                    self.convert_for(Purpose::Argument(index + 1, name), ty, *argument, at)
                }
                Some(_) => self.fail(at, msg!("type of formal parameter {0} is incomplete", index + 1)),
            };
        }
        let most = if signature.variadic || !signature.prototyped { usize::MAX } else { signature.parameters.len() };
        self.has_arguments(name, arguments, signature.parameters.len()..=most, location)
    }

    /// Checks that there are `allowed` arguments, and that none is erroneous.
    pub fn has_arguments(
        &mut self,
        name: Option<Symbol>,
        arguments: &[ExprId],
        allowed: std::ops::RangeInclusive<usize>,
        location: Location,
    ) -> bool {
        if arguments.len() < *allowed.start() {
            self.error(location, msg!("too few arguments to function '{0}'", self.text(name)));
        } else if arguments.len() > *allowed.end() {
            self.error(location, msg!("too many arguments to function '{0}'", self.text(name)));
        }
        allowed.contains(&arguments.len()) && !arguments.iter().any(|&argument| self.is_error(argument))
    }

    /// Applies the default argument promotions.
    fn default_argument(&mut self, argument: ExprId) -> ExprId {
        let value = self.operand(argument);
        if self.types().main(self.ty(value)) == Type::FLOAT {
            self.convert(value, Type::DOUBLE)
        } else {
            self.promote(value)
        }
    }

    /// The function that a callee names directly.
    pub fn called_function(&self, callee: ExprId) -> Option<DeclId> {
        let ExprKind::AddressOf(place) = self.tree[callee].kind else { return None };
        if let ExprKind::Decl(decl) = self.tree[place].kind { Some(decl) } else { None }
    }
}
