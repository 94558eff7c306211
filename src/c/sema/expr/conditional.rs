//! The conditional operator.

use crate::c::sema::Checker;
use crate::c::tree::ExprId;
use crate::c::types::{Qualifiers, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

impl Checker<'_> {
    /// `then` is missing in GNU's `test ?: otherwise`. The locations are those of `?` and `:`.
    pub fn conditional(
        &mut self,
        test: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        [question, colon]: [Location; 2],
    ) -> ExprId {
        let (mut test, mut setup) = (self.scalar_operand(test), Vec::new());
        if then.is_none() {
            self.pedantic(colon, msg!("ISO C forbids omitting the middle term of a '?:' expression"));
            let promoted = self.promote(test);
            test = self.shared(promoted, &mut setup);
        }
        let (then, otherwise) = (self.value(then.unwrap_or(test)), self.value(otherwise));
        if [test, then, otherwise].iter().any(|&operand| self.is_error(operand)) {
            return self.erroneous(question);
        }
        let Some(ty) = self.conditional_type(then, otherwise, colon) else {
            return self.fail_over([then, otherwise], colon, msg!("type mismatch in conditional expression"));
        };
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let converted = self.convert(arm, ty);
            if self.ty(converted) == ty { converted } else { self.retyped(converted, ty) }
        });
        let condition = self.condition(test);
        let result = self.select(condition, then, otherwise, question);
        self.after(setup, result)
    }

    fn conditional_type(&mut self, then: ExprId, otherwise: ExprId, location: Location) -> Option<Type> {
        let (types, one, other) = (self.types(), self.ty(then), self.ty(otherwise));
        let is_null = |arm| self.is_null_pointer_constant(arm) || types.main(self.ty(arm)) == Type::NULLPTR;
        match (types.kind(one), types.kind(other)) {
            _ if types.is_arithmetic(one) && types.is_arithmetic(other) => Some(self.common_type(then, otherwise)),
            (TypeKind::Void, TypeKind::Void) => Some(Type::VOID),
            (TypeKind::Void, _) | (_, TypeKind::Void) => {
                self.pedantic(location, msg!("ISO C forbids conditional expr with only one void side"));
                Some(Type::VOID)
            }
            (TypeKind::Array { .. }, _) | (_, TypeKind::Array { .. }) => None,
            (TypeKind::Pointer(_), _) if is_null(otherwise) => Some(one),
            (_, TypeKind::Pointer(_)) if is_null(then) => Some(other),
            (TypeKind::Pointer(first), TypeKind::Pointer(second)) => {
                let pointee = self.common_pointee(first, second, location);
                Some(self.tree.types.pointer_to(pointee))
            }
            (TypeKind::Pointer(_), _) | (_, TypeKind::Pointer(_))
                if types.is_integer(one) || types.is_integer(other) =>
            {
                let pointer = if types.is_pointer(one) { one } else { other };
                self.obsolete(
                    Warning::IntConversion,
                    location,
                    msg!("pointer/integer type mismatch in conditional expression"),
                );
                Some(pointer)
            }
            _ => self.compatible(one, other).then(|| self.tree.types.composite(one, other)),
        }
    }

    fn common_pointee(&mut self, first: Type, second: Type, location: Location) -> Type {
        let mut qualifiers = first.qualifiers() | second.qualifiers();
        if self.compatible_pointees(first, second, location) {
            let [first, second] = [first, second].map(|ty| self.tree.types.requalified(ty, qualifiers));
            return self.tree.types.composite(first, second);
        }
        let is_void = |ty: Type| self.types().is_void(ty) && !ty.is_atomic();
        let (void, other) = if is_void(first) { (first, second) } else { (second, first) };
        if !is_void(void) {
            self.obsolete(
                Warning::IncompatiblePointerTypes,
                location,
                msg!("pointer type mismatch in conditional expression"),
            );
        } else if self.types().is_function(other) {
            self.pedantic(location, msg!("ISO C forbids conditional expr between 'void *' and function pointer"));
        } else if self.types().is_array(other) && !self.at_least(Standard::C23) {
            // Before C23, the qualifiers of an array are those of its elements alone.
            qualifiers = void.qualifiers();
        }
        self.tree.types.requalified(Type::VOID, qualifiers - Qualifiers::ATOMIC)
    }
}
