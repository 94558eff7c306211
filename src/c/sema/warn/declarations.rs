//! Warnings about declarations: unused, shadowing and unannounced.

use crate::c::sema::Checker;
use crate::c::tree::{AttributeFlags, Decl, DeclFlags, DeclId, DeclKind, ExprId, ExprKind, Linkage, Storage};
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::source::Location;

impl Checker<'_> {
    fn may_be_unused(&self, data: &Decl) -> bool {
        let attributes = &data.attributes;
        attributes.flags.intersects(AttributeFlags::UNUSED | AttributeFlags::USED)
            || attributes.constructor.or(attributes.destructor).is_some()
            || attributes.alias.is_some()
            || data.name.is_none()
            || data.ty.is_error()
    }

    /// Checks a declaration whose block has ended.
    pub fn warn_unused_local(&mut self, decl: DeclId) {
        let data = &self.tree[decl];
        if data.flags.contains(DeclFlags::READ) || data.linkage != Linkage::None || self.may_be_unused(data) {
            return;
        }
        let name = self.text(data.name);
        let (flag, message) = match (data.kind, data.flags.contains(DeclFlags::USED)) {
            (DeclKind::Variable(_), false) => (Warning::UnusedVariable, msg!("unused variable '{0}'", name)),
            (DeclKind::Variable(_), true) => {
                (Warning::UnusedButSetVariable, msg!("variable '{0}' set but not used", name))
            }
            (DeclKind::Parameter, false) => (Warning::UnusedParameter, msg!("unused parameter '{0}'", name)),
            (DeclKind::Parameter, true) => {
                (Warning::UnusedButSetParameter, msg!("parameter '{0}' set but not used", name))
            }
            (DeclKind::Typedef, false) => {
                (Warning::UnusedLocalTypedefs, msg!("typedef '{0}' locally defined but not used", name))
            }
            _ => return,
        };
        self.warning(flag, data.location, message);
    }

    /// Checks a function or variable with linkage at the end of the unit.
    pub fn warn_unused_global(&mut self, decl: DeclId) {
        let data = &self.tree[decl];
        if data.linkage != Linkage::Internal
            || data.flags.intersects(DeclFlags::USED | DeclFlags::INLINE)
            || self.may_be_unused(data)
        {
            return;
        }
        let name = self.text(data.name);
        let (flag, message) = match (data.kind, data.flags.contains(DeclFlags::DEFINED)) {
            (DeclKind::Function, true) => (Warning::UnusedFunction, msg!("'{0}' defined but not used", name)),
            (DeclKind::Function, false) => {
                (Warning::UnusedFunction, msg!("'{0}' declared 'static' but never defined", name))
            }
            // A header may offer constants that no one file needs.
            _ if data.ty.is_volatile() || data.ty.is_const() && self.sources.included_from(data.location).is_some() => {
                return;
            }
            _ if data.ty.is_const() => (Warning::UnusedConstVariable, msg!("'{0}' defined but not used", name)),
            _ => (Warning::UnusedVariable, msg!("'{0}' defined but not used", name)),
        };
        self.warning(flag, data.location, message);
    }

    /// Checks a local declaration that is about to be bound.
    pub fn warn_shadow(&mut self, decl: DeclId) {
        let data = &self.tree[decl];
        let Some((hidden, ty)) =
            data.name.filter(|_| self.diagnostics.is_enabled(Warning::Shadow)).and_then(|name| self.lookup(name))
        else {
            return;
        };
        let (old, name) = (&self.tree[hidden], self.text(data.name));
        let message = match old.kind {
            // A variable named `index` is no hazard, unless it could be called.
            DeclKind::Function if !self.types().is_function(self.types().pointee(data.ty).unwrap_or(data.ty)) => return,
            _ if ty.is_error() || old.location == Location::UNKNOWN => return,
            DeclKind::Parameter => msg!("declaration of '{0}' shadows a parameter", name),
            _ if old.owner.is_none() => msg!("declaration of '{0}' shadows a global declaration", name),
            _ => msg!("declaration of '{0}' shadows a previous local", name),
        };
        let warning = Diagnostic::warning(Warning::Shadow, data.location, message);
        self.diagnostics.report(warning.with_note(old.location, msg!("shadowed declaration is here")));
    }

    /// Checks a function definition that is about to be entered.
    pub fn warn_missing_prototype(&mut self, data: &Decl) {
        let Some(name) =
            data.name.filter(|&name| data.linkage == Linkage::External && self.names.bytes(name) != b"main")
        else {
            return;
        };
        let earlier = self.linked[name]
            .map(|earlier| &self.tree[earlier])
            .filter(|earlier| !earlier.flags.contains(DeclFlags::IMPLICIT));
        let has_prototype = earlier.is_some_and(|earlier| {
            earlier.linkage == Linkage::Internal
                || self.types().signature(earlier.ty).is_some_and(|signature| signature.prototyped)
        });
        if has_prototype || data.flags.contains(DeclFlags::INLINE) {
            return;
        }
        if self.diagnostics.is_enabled(Warning::MissingPrototypes) {
            self.warning(
                Warning::MissingPrototypes,
                data.location,
                msg!("no previous prototype for '{0}'", self.text(name)),
            );
        } else if earlier.is_none() {
            self.warning(
                Warning::MissingDeclarations,
                data.location,
                msg!("no previous declaration for '{0}'", self.text(name)),
            );
        }
    }

    pub fn warn_returned_address(&mut self, value: ExprId) {
        match self.tree[value].kind {
            ExprKind::Convert(inner) | ExprKind::PointerAdd(inner, _) if self.types().is_pointer(self.ty(value)) => {
                self.warn_returned_address(inner)
            }
            ExprKind::AddressOf(place)
                if let Some(data) = self.root(place).map(|decl| &self.tree[decl])
                    && matches!(data.kind, DeclKind::Variable(Storage::Automatic) | DeclKind::Parameter)
                    && data.owner == self.current_function() =>
            {
                self.warning(
                    Warning::ReturnLocalAddr,
                    self.location(value),
                    msg!("function returns address of local variable"),
                );
            }
            _ => {}
        }
    }
}
