//! Binary operators, on arithmetic types, pointers and vectors.

use crate::c::sema::Checker;
use crate::c::token::Punct;
use crate::c::tree::{BinaryOp, Comparison, ExprFlags as Flags, ExprId, ExprKind, UnaryOp};
use crate::c::types::{Qualifiers, Type, TypeKind, Variant};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// An operand of a binary operator.
#[derive(Clone, Copy)]
pub struct Operand {
    pub expr: ExprId,
    /// Its own operator, if it is a binary expression without parentheses.
    pub operator: Option<Punct>,
}

#[derive(Clone, Copy)]
enum Operator {
    Arithmetic(BinaryOp),
    Compare(Comparison),
}

fn meaning(operator: Punct) -> Operator {
    use Operator::{Arithmetic, Compare};
    match operator {
        Punct::Plus => Arithmetic(BinaryOp::Add),
        Punct::Minus => Arithmetic(BinaryOp::Subtract),
        Punct::Star => Arithmetic(BinaryOp::Multiply),
        Punct::Slash => Arithmetic(BinaryOp::Divide),
        Punct::Percent => Arithmetic(BinaryOp::Remainder),
        Punct::Amp => Arithmetic(BinaryOp::And),
        Punct::Pipe => Arithmetic(BinaryOp::Or),
        Punct::Caret => Arithmetic(BinaryOp::Xor),
        Punct::ShiftLeft => Arithmetic(BinaryOp::ShiftLeft),
        Punct::ShiftRight => Arithmetic(BinaryOp::ShiftRight),
        Punct::EqualEqual => Compare(Comparison::Equal),
        Punct::BangEqual => Compare(Comparison::NotEqual),
        Punct::Less => Compare(Comparison::Less),
        Punct::LessEqual => Compare(Comparison::LessEqual),
        Punct::Greater => Compare(Comparison::Greater),
        Punct::GreaterEqual => Compare(Comparison::GreaterEqual),
        _ => unreachable!("the parser has no other binary operator that takes two values"),
    }
}

impl BinaryOp {
    fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    fn needs_integers(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide)
    }
}

impl Checker<'_> {
    pub fn binary_operator(&mut self, operator: Punct, left: Operand, right: Operand, location: Location) -> ExprId {
        self.warn_precedence(operator, left, right, location);
        if matches!(operator, Punct::AmpAmp | Punct::PipePipe) {
            let (left, right) = (self.scalar_operand(left.expr), self.scalar_operand(right.expr));
            let (left, right) = (self.condition(left), self.condition(right));
            return self.logical(operator == Punct::PipePipe, left, right, location);
        }
        let (left, right) = (self.operand(left.expr), self.operand(right.expr));
        self.binary_values(operator, left, right, location)
    }

    /// Any binary operator but `&&` and `||`.
    pub(super) fn binary_values(&mut self, punct: Punct, left: ExprId, right: ExprId, location: Location) -> ExprId {
        let (one, other) = (self.ty(left), self.ty(right));
        let result = match meaning(punct) {
            _ if one.is_error() || other.is_error() => return self.erroneous(location),
            operator if self.types().is_vector(one) || self.types().is_vector(other) => {
                self.vector_operator(operator, left, right, location)
            }
            Operator::Arithmetic(operator) => self.arithmetic(operator, left, right, location),
            Operator::Compare(comparison) => self.comparison(comparison, left, right, location),
        };
        result.unwrap_or_else(|| {
            let message = msg!(
                "invalid operands to binary {0} (have '{1}' and '{2}')",
                punct.spelling(),
                self.spell(one),
                self.spell(other)
            );
            self.fail_over([left, right], location, message)
        })
    }

    fn arithmetic(&mut self, operator: BinaryOp, left: ExprId, right: ExprId, location: Location) -> Option<ExprId> {
        let (types, one, other) = (self.types(), self.ty(left), self.ty(right));
        let integers = types.is_integer(one) && types.is_integer(other);
        if !(integers || !operator.needs_integers() && types.is_arithmetic(one) && types.is_arithmetic(other)) {
            return self.pointer_arithmetic(operator, left, right, location);
        }
        let (left, right) = if operator.is_shift() {
            (self.promote(left), self.promote(right))
        } else {
            let ty = self.common_type(left, right);
            if let Some(result) = self.mixed_complex(operator, left, right, ty, location) {
                return Some(result);
            }
            (self.convert_implicitly(left, ty), self.convert_implicitly(right, ty))
        };
        self.warn_right_operand(operator, left, right, location);
        let result = self.binary(operator, left, right, location);
        self.warn_overflow(result, &[left, right]);
        Some(result)
    }

    /// A real operand does not become complex: that would turn infinities into NaNs and lose the sign of zero.
    fn mixed_complex(
        &mut self,
        operator: BinaryOp,
        left: ExprId,
        right: ExprId,
        ty: Type,
        location: Location,
    ) -> Option<ExprId> {
        let part = self.types().element(ty).filter(|&part| self.types().is_float(part))?;
        let complex_first = self.types().is_complex(self.ty(left));
        if complex_first == self.types().is_complex(self.ty(right)) || operator == BinaryOp::Divide && !complex_first {
            return None;
        }
        let (complex, scalar) = if complex_first { (left, right) } else { (right, left) };
        let (complex, scalar, mut setup) = (self.convert(complex, ty), self.convert(scalar, part), Vec::new());
        let (complex, scalar) = (self.shared(complex, &mut setup), self.shared(scalar, &mut setup));
        let [real, imaginary] = [UnaryOp::RealPart, UnaryOp::ImaginaryPart].map(|which| {
            let own = self.unary(which, complex, location);
            match (which, operator, complex_first) {
                (UnaryOp::ImaginaryPart, BinaryOp::Subtract, false) => self.unary(UnaryOp::Negate, own, location),
                (UnaryOp::ImaginaryPart, BinaryOp::Add | BinaryOp::Subtract, _) => own,
                (_, _, true) => self.binary(operator, own, scalar, location),
                (_, _, false) => self.binary(operator, scalar, own, location),
            }
        });
        let result = self.node(ExprKind::Complex { real, imaginary }, ty, location);
        Some(self.after(setup, result))
    }

    fn pointer_arithmetic(
        &mut self,
        operator: BinaryOp,
        left: ExprId,
        right: ExprId,
        location: Location,
    ) -> Option<ExprId> {
        let (types, one, other) = (self.types(), self.ty(left), self.ty(right));
        match (operator, types.pointee(one), types.pointee(other)) {
            (BinaryOp::Add | BinaryOp::Subtract, Some(_), None) if types.is_integer(other) => {
                Some(self.offset_pointer(left, right, operator == BinaryOp::Subtract, location))
            }
            (BinaryOp::Add, None, Some(_)) if types.is_integer(one) => {
                Some(self.offset_pointer(right, left, false, location))
            }
            (BinaryOp::Subtract, Some(first), Some(second)) => self
                .compatible_pointees(first, second, location)
                .then(|| self.pointer_difference(left, right, [first, second], location)),
            _ => None,
        }
    }

    fn has_stride(&mut self, pointee: Type, location: Location) -> bool {
        match self.types().kind(pointee) {
            TypeKind::Void => {
                self.pedwarn(Warning::PointerArith, location, msg!("pointer of type 'void *' used in arithmetic"))
            }
            TypeKind::Function(_) => {
                self.pedwarn(Warning::PointerArith, location, msg!("pointer to a function used in arithmetic"))
            }
            _ if self.types().is_complete(pointee) => {}
            _ => {
                self.error(location, msg!("arithmetic on a pointer to the incomplete type '{0}'", self.spell(pointee)));
                return false;
            }
        }
        true
    }

    pub(super) fn offset_pointer(
        &mut self,
        pointer: ExprId,
        count: ExprId,
        backward: bool,
        location: Location,
    ) -> ExprId {
        let Some(pointee) =
            self.types().pointee(self.ty(pointer)).filter(|&pointee| self.has_stride(pointee, location))
        else {
            return self.erroneous(location);
        };
        let bytes = self.scaled(count, pointee, location);
        let bytes = if backward { self.unary(UnaryOp::Negate, bytes, location) } else { bytes };
        self.pointer_add(pointer, bytes, location)
    }

    fn pointer_difference(
        &mut self,
        left: ExprId,
        right: ExprId,
        [first, second]: [Type; 2],
        location: Location,
    ) -> ExprId {
        if !self.has_stride(first, location) || self.types().is_complete(first) && !self.has_stride(second, location) {
            return self.erroneous(location);
        }
        let (size_t, ptrdiff_t) = (self.types().size_t(), self.types().ptrdiff_t());
        let (left, right) = (self.convert(left, size_t), self.convert(right, size_t));
        let bytes = self.binary(BinaryOp::Subtract, left, right, location);
        let (bytes, size) = (self.convert(bytes, ptrdiff_t), self.size_of(first, ptrdiff_t, location));
        match self.int_value(size) {
            Some(0) => self.fail(location, msg!("arithmetic on pointer to an empty aggregate")),
            Some(1) => bytes,
            _ => self.binary(BinaryOp::ExactDivide, bytes, size, location),
        }
    }

    /// Whether two types are compatible once their qualifiers, other than `_Atomic`, are set aside.
    pub(super) fn compatible_pointees(&mut self, left: Type, right: Type, location: Location) -> bool {
        let [one, other] =
            [left, right].map(|ty| self.tree.types.requalified(ty, ty.qualifiers() & Qualifiers::ATOMIC));
        let compatible = self.compatible(one, other);
        if compatible && self.types().is_array(one) && left.qualifiers() != right.qualifiers() {
            self.require(Standard::C23, location, || msg!("mixing pointers to arrays with different qualifiers"));
        }
        compatible
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        location: Location,
    ) -> Option<ExprId> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let types = self.types();
        let is_number =
            |expr| if is_equality { types.is_arithmetic(self.ty(expr)) } else { types.is_real(self.ty(expr)) };
        let ty = if is_number(left) && is_number(right) {
            let ty = self.common_type(left, right);
            self.warn_sign_compare(left, right, ty, is_equality, location);
            ty
        } else {
            self.warn_address_comparison(left, right, is_equality, location);
            self.pointer_comparison(left, right, is_equality, location)?
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        Some(self.compare(comparison, left, right, Type::INT, location))
    }

    /// The type in which two operands that are not both numbers are compared.
    fn pointer_comparison(
        &mut self,
        left: ExprId,
        right: ExprId,
        is_equality: bool,
        location: Location,
    ) -> Option<Type> {
        let (pointer, other) = match (self.types().kind(self.ty(left)), self.types().kind(self.ty(right))) {
            (TypeKind::Pointer(first), TypeKind::Pointer(second)) => {
                if !(is_equality && (self.is_null_pointer_constant(left) || self.is_null_pointer_constant(right))) {
                    self.check_compared_pointees(first, second, is_equality, location);
                }
                return Some(self.ty(left));
            }
            (TypeKind::Pointer(_), _)
            | (TypeKind::Nullptr, TypeKind::Int(_) | TypeKind::Enum(_) | TypeKind::Nullptr) => (left, right),
            (_, TypeKind::Pointer(_) | TypeKind::Nullptr) => (right, left),
            _ => return None,
        };
        let (types, ty, is_null) = (self.types(), self.ty(pointer), self.is_null_pointer_constant(other));
        if !types.is_pointer(ty) || !types.is_integer(self.ty(other)) {
            return (is_equality && (is_null || types.main(self.ty(other)) == Type::NULLPTR)).then_some(ty);
        }
        if !is_null {
            self.pedwarn(None, location, msg!("comparison between pointer and integer"));
        } else if !is_equality {
            self.pedantic(location, msg!("ordered comparison of pointer with integer zero"));
        }
        Some(ty)
    }

    fn check_compared_pointees(&mut self, first: Type, second: Type, is_equality: bool, location: Location) {
        let is_void = |ty: Type| self.types().is_void(ty) && !ty.is_atomic();
        let (has_void, has_function) =
            (is_void(first) || is_void(second), self.types().is_function(first) || self.types().is_function(second));
        if self.compatible_pointees(first, second, location) {
            if !is_equality && has_function {
                self.pedantic(location, msg!("ISO C forbids ordered comparisons of pointers to functions"));
            } else if !is_equality && self.types().is_complete(first) != self.types().is_complete(second) {
                self.require(Standard::C11, location, || msg!("comparison of complete and incomplete pointers"));
            }
        } else if !(is_equality && has_void) {
            self.pedwarn(
                Warning::CompareDistinctPointerTypes,
                location,
                msg!("comparison of distinct pointer types lacks a cast"),
            );
        } else if has_function {
            self.pedantic(location, msg!("ISO C forbids comparison of 'void *' with function pointer"));
        }
    }

    fn vector_operator(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        location: Location,
    ) -> Option<ExprId> {
        let ty = self.ty(if self.types().is_vector(self.ty(left)) { left } else { right });
        let TypeKind::Vector { element, lanes } = self.types().kind(ty) else { return None };
        match operator {
            Operator::Arithmetic(operator) if operator.needs_integers() && !self.types().is_integer(element) => None,
            Operator::Arithmetic(operator) if operator.is_shift() && self.types().is_integer(self.ty(right)) => {
                let count = self.promote(right);
                Some(self.binary(operator, left, count, location))
            }
            Operator::Arithmetic(operator) => {
                let (left, right) = (self.as_vector(left, ty)?, self.as_vector(right, ty)?);
                Some(self.binary(operator, left, right, location))
            }
            Operator::Compare(comparison) => {
                let (left, right) = (self.as_vector(left, ty)?, self.as_vector(right, ty)?);
                let element = self.types().int_of_bits(self.types().mode(element).bits(), true)?;
                let mask = self.tree.types.intern(TypeKind::Vector { element, lanes });
                let mask = self.tree.types.with_variant(mask, Variant { mask: true, ..Variant::default() });
                Some(self.compare(comparison, left, right, mask, location))
            }
        }
    }

    /// An operand as a vector of type `ty`: a vector that differs at most in sign, or a scalar that fits a lane.
    fn as_vector(&mut self, operand: ExprId, ty: Type) -> Option<ExprId> {
        let (types, from, location) = (self.types(), self.ty(operand), self.location(operand));
        let element = types.element(ty)?;
        if types.is_vector(from) {
            let fits = types.size(from) == types.size(ty) && types.mode(types.element(from)?) == types.mode(element);
            return fits.then(|| self.convert(operand, ty));
        }
        if !(types.is_integer(from) || types.is_float(from) && types.is_float(element)) {
            return None;
        }
        let lane = self.convert(operand, element);
        if self.loses_value(operand, lane) {
            return Some(self.fail(
                location,
                msg!(
                    "conversion of scalar '{0}' to vector '{1}' involves truncation",
                    self.spell(from),
                    self.spell(ty)
                ),
            ));
        }
        Some(self.node(ExprKind::Splat(lane), ty, location))
    }

    pub fn comma(&mut self, left: ExprId, right: ExprId, location: Location) -> ExprId {
        self.warn_unused_value(left, true);
        let (left, right) = (self.value(left), self.value(right));
        let comma = self.node(ExprKind::Comma(left, right), self.ty(right), location);
        if self.at_least(Standard::C99) {
            comma
        } else {
            self.flagged(comma, Flags::NOT_CONSTANT | Flags::NOT_INTEGER_CONSTANT)
        }
    }
}
