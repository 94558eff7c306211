//! The builtins behind `<stdarg.h>`.

use crate::c::builtins::{Builtin, Special};
use crate::c::sema::{Checker, Name, TypeName};
use crate::c::tree::{ExprId, ExprKind};
use crate::c::types::Type;
use crate::diagnostics::{Warning, msg};
use crate::support::source::Location;

impl Checker<'_> {
    /// Checks the first argument of `va_start` and its kin.
    fn is_va_list(&mut self, list: ExprId, name: &str) -> bool {
        self.mark_read(list);
        if !self.is_error(list) && !self.compatible(self.types().main(self.ty(list)), Type::VOID_POINTER) {
            self.error(self.location(list), msg!("first argument to '{0}' not of type 'va_list'", name));
            return false;
        }
        self.is_modifiable(list, name, self.location(list))
    }

    pub(super) fn variable_arguments(
        &mut self,
        special: Special,
        (name, location): Name,
        arguments: &[ExprId],
    ) -> ExprId {
        let (list, name) = (arguments[0], self.text(name).into_owned());
        if !self.is_va_list(list, &name) {
            return self.erroneous(location);
        }
        let effect = match special {
            Special::VaStart => return self.va_start(list, arguments[1], location),
            Special::VaCopy => self.assignment(list, arguments[1], location),
            _ => list,
        };
        self.node(ExprKind::Convert(effect), Type::VOID, location)
    }

    fn va_start(&mut self, list: ExprId, last: ExprId, location: Location) -> ExprId {
        let signature = self.current_function().and_then(|function| self.types().signature(self.tree[function].ty));
        if !signature.is_some_and(|signature| signature.variadic) {
            return self.fail(location, msg!("'va_start' used in function with fixed arguments"));
        }
        self.mark_read(last);
        if self.int_value(last) != Some(0) && self.root(last) != self.function().parameters.last().copied() {
            self.warning(
                Warning::Varargs,
                self.location(last),
                msg!("second parameter of 'va_start' not last named argument"),
            );
        }
        self.builtin(Builtin::VaStart, &[list], Type::VOID, location)
    }

    pub fn va_arg(&mut self, list: ExprId, name: TypeName, location: Location) -> ExprId {
        let ty = self.tree.types.unqualified(name.ty);
        if !self.is_va_list(list, "va_arg") {
            return self.erroneous(location);
        } else if !self.has_values(ty, location) || self.types().is_array(ty) {
            return self.fail(location, msg!("second argument to 'va_arg' is of invalid type '{0}'", self.spell(ty)));
        }
        let mut passed = self.types().promoted_argument(ty);
        if self.types().size(passed) == self.types().size(ty) {
            passed = ty;
        } else {
            self.warning(
                None,
                location,
                msg!("'{0}' is promoted to '{1}' when passed through '...'", self.spell(ty), self.spell(passed)),
            );
        }
        let argument = self.builtin(Builtin::VaArg, &[list], passed, location);
        let argument = self.convert(argument, ty);
        self.after(name.sizes, argument)
    }
}
