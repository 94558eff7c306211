//! Unary operators, `sizeof`, `_Alignof` and `typeof`.

use crate::c::sema::{Checker, TypeName};
use crate::c::token::Punct;
use crate::c::tree::{Comparison, DeclFlags, ExprFlags as Flags, ExprId, ExprKind, UnaryOp};
use crate::c::types::{Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::support::source::Location;

impl Checker<'_> {
    /// A prefix operator.
    pub fn unary_operator(&mut self, operator: Punct, operand: ExprId, location: Location) -> ExprId {
        match operator {
            Punct::Amp => self.address_operator(operand, location),
            Punct::Star => self.dereference(operand, location),
            Punct::PlusPlus | Punct::MinusMinus => self.increment(operator, operand, false, location),
            Punct::Bang => {
                let value = self.scalar_operand(operand);
                let zero = self.zero(self.ty(value), location);
                let negation = self.compare(Comparison::Equal, value, zero, Type::INT, location);
                self.flagged(negation, Flags::NEGATION)
            }
            _ => self.arithmetic_operator(operator, operand, location),
        }
    }

    /// Unary `+`, `-` or `~`.
    fn arithmetic_operator(&mut self, operator: Punct, operand: ExprId, location: Location) -> ExprId {
        let value = self.operand(operand);
        let (types, ty) = (self.types(), self.ty(value));
        let lane = if types.is_vector(ty) { types.element(ty).unwrap_or(ty) } else { ty };
        if !types.is_arithmetic(lane) || operator == Punct::Tilde && types.is_float(lane) {
            let message = msg!("wrong type argument to unary '{0}' (have '{1}')", operator.spelling(), self.spell(ty));
            return if ty.is_error() { value } else { self.fail(location, message) };
        }
        let (is_complex, promoted) = (types.is_complex(ty), self.promote(value));
        let result = match operator {
            Punct::Minus => self.unary(UnaryOp::Negate, promoted, location),
            Punct::Tilde if is_complex => {
                self.pedantic(location, msg!("ISO C does not support '~' for complex conjugation"));
                self.unary(UnaryOp::Conjugate, promoted, location)
            }
            Punct::Tilde => self.unary(UnaryOp::Complement, promoted, location),
            _ => {
                let copy = self.retyped(promoted, self.ty(promoted));
                // As for a cast, the result is no longer a bit-field.
                self.flagged(copy, Flags::CAST)
            }
        };
        self.warn_overflow(result, &[value]);
        result
    }

    /// Checks the operand type of `sizeof` or `_Alignof`.
    fn is_measurable(&mut self, operator: &str, ty: Type, location: Location) -> bool {
        if matches!(self.types().kind(ty), TypeKind::Void | TypeKind::Function(_)) {
            self.pedwarn(
                Warning::PointerArith,
                location,
                msg!("invalid application of '{0}' to type '{1}'", operator, self.spell(ty)),
            );
        } else if self.types().sizeless(ty).is_some() {
            self.error(location, msg!("invalid application of '{0}' to sizeless type '{1}'", operator, self.spell(ty)));
            return false;
        } else if !self.types().is_complete(ty) {
            self.error(
                location,
                msg!("invalid application of '{0}' to incomplete type '{1}'", operator, self.spell(ty)),
            );
            return false;
        }
        !ty.is_error()
    }

    pub fn sizeof_type(&mut self, name: TypeName, location: Location) -> ExprId {
        self.sizeof(name.ty, name.sizes, location)
    }

    /// `evaluated` runs first if the size is variable.
    fn sizeof(&mut self, ty: Type, evaluated: Option<ExprId>, location: Location) -> ExprId {
        if !self.is_measurable("sizeof", ty, location) {
            return self.erroneous(location);
        }
        let size = self.size_of(ty, self.types().size_t(), location);
        self.after(evaluated.filter(|_| self.types().has_variable_size(ty)), size)
    }

    /// Notes the use of an operand of which only the type matters, and returns it if it has effects to keep.
    fn inspected(&mut self, operator: &str, operand: ExprId) -> Option<ExprId> {
        self.mark_read(operand);
        if self.is_bit_field(operand) {
            self.error(self.location(operand), msg!("'{0}' applied to a bit-field", operator));
        }
        self.has(operand, Flags::SIDE_EFFECTS).then_some(operand)
    }

    pub fn sizeof_expression(&mut self, operand: ExprId, location: Location) -> ExprId {
        if let ExprKind::Decl(decl) = self.tree[operand].kind
            && self.tree[decl].flags.contains(DeclFlags::ARRAY_PARAMETER)
        {
            let message = msg!(
                "'sizeof' on array function parameter '{0}' will return size of '{1}'",
                self.name_of(decl),
                self.spell(self.ty(operand))
            );
            self.warning(Warning::SizeofArrayArgument, location, message);
        }
        let evaluated = self.inspected("sizeof", operand);
        self.sizeof(self.ty(operand), evaluated, location)
    }

    pub fn alignof_type(&mut self, ty: Type, location: Location) -> ExprId {
        match self.is_measurable("_Alignof", ty, location) {
            true => self.int(self.types().align(ty).into(), self.types().size_t(), location),
            false => self.erroneous(location),
        }
    }

    pub fn alignof_expression(&mut self, operand: ExprId, location: Location) -> ExprId {
        self.inspected("_Alignof", operand);
        let align = match self.tree[operand].kind {
            ExprKind::Member { field, .. } => self.types()[field].align,
            ExprKind::Decl(decl) | ExprKind::CompoundLiteral(decl) => {
                self.tree[decl].attributes.align.unwrap_or(self.types().align(self.ty(operand)))
            }
            _ => return self.alignof_type(self.ty(operand), location),
        };
        self.int(align.into(), self.types().size_t(), location)
    }

    pub fn typeof_expression(&mut self, operand: ExprId) -> Type {
        let (evaluated, ty) = (self.inspected("typeof", operand), self.ty(operand));
        self.pending_sizes.extend(evaluated.filter(|_| self.tree.types.is_variably_modified(ty)));
        if self.types().variant(ty).precision.is_some() { self.types().main(ty) } else { ty }
    }

    pub fn types_compatible(&mut self, left: Type, right: Type, location: Location) -> ExprId {
        let (left, right) = (self.tree.types.unqualified(left), self.tree.types.unqualified(right));
        self.int(self.compatible(left, right).into(), Type::INT, location)
    }
}
