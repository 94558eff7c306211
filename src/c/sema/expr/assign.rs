//! Assignment, and the conversions that it shares with initialization, arguments and `return`.

use crate::c::sema::Checker;
use crate::c::token::{Punct, Symbol};
use crate::c::tree::{ExprFlags as Flags, ExprId, ExprKind};
use crate::c::types::{Qualifiers, Type, TypeKind};
use crate::diagnostics::{Message, Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assignment,
    Initialization,
    Return,
    /// Counted from 1.
    Argument(usize, Option<Symbol>),
}

/// What is wrong with a conversion that can still be made.
enum Fault {
    None,
    /// `-pedantic` alone objects.
    FunctionAndVoid,
    Discards(Qualifiers),
    Signedness,
    IncompatiblePointer,
    PointerFromInteger,
    IntegerFromPointer,
}

impl Checker<'_> {
    /// Converts `expr` to `target`, whose qualifiers do not matter.
    pub fn convert_for(&mut self, purpose: Purpose, target: Type, expr: ExprId, location: Location) -> ExprId {
        let (ty, value) = (self.tree.types.unqualified(target), self.operand(expr));
        let from = self.ty(value);
        if self.types().main(from) == self.types().main(ty) && self.types().variant(from).precision.is_none() {
            return value;
        }
        if matches!(purpose, Purpose::Argument(..))
            && let Some(union) = self.transparent_argument(ty, value)
        {
            return union;
        }
        let Some(fault) = self.assignability(ty, value, location) else {
            return self.fail_over(
                [value; 2],
                location,
                msg!("incompatible types in {0}", self.describe(purpose, ty, from)),
            );
        };
        let what = || self.describe(purpose, ty, from);
        match fault {
            Fault::None => {}
            Fault::FunctionAndVoid => {
                self.pedantic(location, msg!("ISO C forbids {0}, between function pointer and 'void *'", what()))
            }
            Fault::Discards(lost) => {
                let message = msg!("{0} discards '{1}' qualifier from pointer target type", what(), lost.spelling());
                // Before C23 an array is never qualified, so ISO C sees nothing wrong.
                let is_array = self.types().pointee(from).is_some_and(|pointee| self.types().is_array(pointee));
                match is_array && !self.at_least(Standard::C23) {
                    true => self.warning(Warning::DiscardedQualifiers, location, message),
                    false => self.pedwarn(Warning::DiscardedQualifiers, location, message),
                }
            }
            Fault::Signedness => self.pedwarn(
                Warning::PointerSign,
                location,
                msg!("pointer targets in {0} differ in signedness", what()),
            ),
            Fault::IncompatiblePointer => {
                self.obsolete(
                    Warning::IncompatiblePointerTypes,
                    location,
                    msg!("incompatible pointer type in {0}", what()),
                );
            }
            Fault::PointerFromInteger => {
                self.obsolete(
                    Warning::IntConversion,
                    location,
                    msg!("{0} makes pointer from integer without a cast", what()),
                );
            }
            Fault::IntegerFromPointer => {
                self.obsolete(
                    Warning::IntConversion,
                    location,
                    msg!("{0} makes integer from pointer without a cast", what()),
                );
            }
        }
        self.convert_implicitly(value, ty)
    }

    fn describe(&self, purpose: Purpose, ty: Type, from: Type) -> Message {
        let (to, from) = (self.spell(ty), self.spell(from));
        match purpose {
            Purpose::Assignment => msg!("assignment to '{0}' from '{1}'", to, from),
            Purpose::Initialization => msg!("initialization of '{0}' from '{1}'", to, from),
            Purpose::Return => msg!("returning '{1}' from a function with return type '{0}'", to, from),
            Purpose::Argument(position, callee) => {
                msg!(
                    "passing argument {2} of '{3}' (expected '{0}', have '{1}')",
                    to,
                    from,
                    position,
                    self.text(callee)
                )
            }
        }
    }

    /// `None` if `value` cannot be converted to `ty` at all.
    fn assignability(&mut self, ty: Type, value: ExprId, location: Location) -> Option<Fault> {
        let (types, from) = (self.types(), self.ty(value));
        let fits = match (types.kind(ty), types.kind(from)) {
            (TypeKind::Error, _) | (_, TypeKind::Error) | (TypeKind::Pointer(_), TypeKind::Nullptr) => true,
            (TypeKind::Pointer(_) | TypeKind::Nullptr, _) if self.is_null_pointer_constant(value) => true,
            (TypeKind::Pointer(target), TypeKind::Pointer(source)) => {
                return Some(self.pointer_fault(target, source, location));
            }
            (TypeKind::Pointer(_), _) => return types.is_integer(from).then_some(Fault::PointerFromInteger),
            (_, TypeKind::Pointer(_) | TypeKind::Nullptr) if types.is_bool(ty) => true,
            (_, TypeKind::Pointer(_)) => return types.is_integer(ty).then_some(Fault::IntegerFromPointer),

            (TypeKind::Vector { element, .. }, TypeKind::Vector { element: lane, .. }) => {
                let alike =
                    types.mode(element) == types.mode(lane) && types.is_signed(element) == types.is_signed(lane);
                types.size(ty) == types.size(from) && (alike || types.variant(from).mask)
            }
            _ => types.is_arithmetic(ty) && types.is_arithmetic(from) || self.compatible(ty, from),
        };
        fits.then_some(Fault::None)
    }

    fn pointer_fault(&mut self, target: Type, source: Type, location: Location) -> Fault {
        let types = self.types();
        let has_void = [target, source].iter().any(|&ty| types.is_void(ty) && !ty.is_atomic());
        let has_function = types.is_function(target) || types.is_function(source);
        let rank = |ty| {
            types.int_kind(ty).filter(|_| !types.is_bool(ty)).map(|kind| (kind.with_sign(true), Type::is_atomic(ty)))
        };
        let differs_in_sign = rank(target).is_some() && rank(target) == rank(source);
        let lost = source.qualifiers() - target.qualifiers() - Qualifiers::ATOMIC;
        let compatible = has_void || self.compatible_pointees(target, source, location);
        if !compatible && !differs_in_sign {
            Fault::IncompatiblePointer
        } else if has_void && has_function {
            Fault::FunctionAndVoid
        } else if !lost.is_empty() && !has_function {
            Fault::Discards(lost)
        } else if compatible {
            Fault::None
        } else {
            Fault::Signedness
        }
    }

    /// An argument for a parameter that is a transparent union, as that union.
    fn transparent_argument(&mut self, ty: Type, value: ExprId) -> Option<ExprId> {
        let location = self.location(value);
        let field = self.types().transparent_members(ty).to_vec().into_iter().find(|&field| {
            let member = self.types().main(self.types()[field].ty);
            self.compatible(member, self.ty(value))
                || self.types().is_pointer(member)
                    && matches!(self.assignability(member, value, location), Some(Fault::None))
        })?;
        let member = self.convert(value, self.types().main(self.types()[field].ty));
        Some(self.union_value(ty, field, member))
    }

    /// Checks that `place` may be stored to by `operator`.
    pub fn is_modifiable(&mut self, place: ExprId, operator: &str, location: Location) -> bool {
        let (types, ty) = (self.types(), self.ty(place));
        let message = match self.tree[place].kind {
            ExprKind::Error => return false,
            _ if types.is_array(ty) => msg!("'{0}' applied to an expression with array type", operator),
            _ if !self.is_lvalue(place) || types.is_function(ty) => {
                msg!("lvalue required as the operand that '{0}' modifies", operator)
            }
            _ if !self.is_complete_or_sizeless(ty) => {
                msg!("invalid use of incomplete type '{0}'", self.spell(ty))
            }
            _ if !types.deep_qualifiers(ty).contains(Qualifiers::CONST) => return true,
            ExprKind::Decl(decl) => msg!("'{0}' modifies read-only variable '{1}'", operator, self.name_of(decl)),
            ExprKind::Member { field, .. } => {
                msg!("'{0}' modifies read-only member '{1}'", operator, self.text(types[field].name))
            }
            _ => msg!("'{0}' modifies a read-only location", operator),
        };
        self.error(location, message);
        false
    }

    pub fn assignment(&mut self, place: ExprId, right: ExprId, location: Location) -> ExprId {
        let value = self.operand(right);
        self.warn_bounds(place);
        if !self.is_modifiable(place, "=", location) {
            return self.erroneous(location);
        }
        let value = self.convert_for(Purpose::Assignment, self.ty(place), value, location);
        let ty = self.tree.types.unqualified(self.ty(place));
        self.node(ExprKind::Assign { place, value }, ty, location)
    }

    /// `operator` is the binary operator inside it.
    pub fn compound_assignment(&mut self, operator: Punct, place: ExprId, right: ExprId, location: Location) -> ExprId {
        let (mut right, mut setup) = (self.operand(right), Vec::new());
        self.warn_bounds(place);
        if !self.is_modifiable(place, &format!("{}=", operator.spelling()), location) {
            return self.erroneous(location);
        }
        if self.has(right, Flags::SIDE_EFFECTS) || self.ty(place).is_atomic() {
            // A variable would forget the width of a bit-field.
            let value = if self.bit_field_width(right).is_some() { self.promote(right) } else { right };
            right = self.shared(value, &mut setup);
        }
        let modify = self.modify(operator, place, right, false, location);
        self.after(setup, modify)
    }

    /// `++` or `--`.
    pub fn increment(&mut self, operator: Punct, place: ExprId, postfix: bool, location: Location) -> ExprId {
        self.warn_bounds(place);
        if !self.is_modifiable(place, operator.spelling(), location) {
            return self.erroneous(location);
        }
        let (types, ty) = (self.types(), self.ty(place));
        if types.is_complex(ty) {
            self.pedantic(location, msg!("ISO C does not support '++' and '--' on complex types"));
        } else if !(types.is_real(ty) || types.is_pointer(ty) || types.is_vector(ty)) {
            return self.fail(
                location,
                msg!("wrong type argument to '{0}' (have '{1}')", operator.spelling(), self.spell(ty)),
            );
        }
        let (one, skipped) = (self.int(1, Type::INT, location), std::mem::replace(&mut self.skipped, true));
        let result = self.modify(
            if operator == Punct::PlusPlus { Punct::Plus } else { Punct::Minus },
            place,
            one,
            postfix,
            location,
        );
        self.skipped = skipped;
        result
    }

    fn modify(&mut self, operator: Punct, place: ExprId, right: ExprId, postfix: bool, location: Location) -> ExprId {
        self.mark_read(place);
        let (ty, promoted) = (self.tree.types.unqualified(self.ty(place)), self.promoted_type(place));
        let old = self.node(ExprKind::Old, ty, location);
        let old = self.convert(old, promoted);
        let update = self.binary_values(operator, old, right, location);
        let update = self.convert_for(Purpose::Assignment, ty, update, location);
        self.node(ExprKind::Modify { place, update, postfix }, ty, location)
    }
}
