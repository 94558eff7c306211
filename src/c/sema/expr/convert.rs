//! Conversions: from places to values, the promotions, the usual arithmetic conversions, and casts.

use crate::c::sema::{Checker, TypeName};
use crate::c::tree::{Comparison, DeclFlags, DeclId, ExprFlags as Flags, ExprId, ExprKind, UnaryOp};
use crate::c::types::{IntKind, Type, TypeKind, Variant};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

impl Checker<'_> {
    /// The variable or function that a place is, or is a part of.
    pub fn root(&self, place: ExprId) -> Option<DeclId> {
        match self.tree[place].kind {
            ExprKind::Decl(decl) | ExprKind::CompoundLiteral(decl) => Some(decl),
            ExprKind::Member { base: inner, .. }
            | ExprKind::Element { base: inner, .. }
            | ExprKind::Comma(_, inner) => self.root(inner),
            _ => None,
        }
    }

    pub fn mark_root(&mut self, place: ExprId, flags: DeclFlags) {
        if let Some(decl) = self.root(place) {
            self.tree[decl].flags |= flags;
        }
    }

    pub fn mark_read(&mut self, place: ExprId) {
        self.mark_root(place, DeclFlags::READ);
    }

    pub fn is_lvalue(&self, expr: ExprId) -> bool {
        self.tree.is_place(expr) && !self.has(expr, Flags::NOT_LVALUE)
    }

    /// Reads a place, or takes the address of an array or function. A value stays as it is.
    pub fn value(&mut self, expr: ExprId) -> ExprId {
        let (ty, location) = (self.ty(expr), self.location(expr));
        match self.types().kind(ty) {
            TypeKind::Function(_) => self.address(expr, ty, location),
            TypeKind::Array { .. } if !self.at_least(Standard::C99) && !self.is_lvalue(expr) => expr,
            TypeKind::Array { element, .. } => self.address(expr, element, location),
            _ if !self.tree.is_place(expr) => expr,
            TypeKind::Void => self.node(ExprKind::Convert(expr), Type::VOID, location),
            _ if !self.has_values(ty, location) => {
                self.fail(location, msg!("invalid use of incomplete type '{0}'", self.spell(ty)))
            }
            _ => {
                self.warn_bounds(expr);
                self.mark_read(expr);
                self.constexpr_value(expr).unwrap_or_else(|| self.load(expr))
            }
        }
    }

    pub fn load(&mut self, place: ExprId) -> ExprId {
        let ty = self.tree.types.unqualified(self.ty(place));
        self.node(ExprKind::Load(place), ty, self.location(place))
    }

    /// The value of an operand, which `void` cannot be.
    pub fn operand(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        if let ExprKind::Assign { place, .. } = self.tree[value].kind {
            self.mark_read(place);
        }
        match self.types().kind(self.ty(value)) {
            TypeKind::Void => self.fail(self.location(expr), msg!("void value not ignored as it ought to be")),
            TypeKind::Array { .. } => self.fail(self.location(expr), msg!("invalid use of non-lvalue array")),
            _ => value,
        }
    }

    /// The width of the bit-field that a value was read from or stored to.
    pub fn bit_field_width(&self, value: ExprId) -> Option<u8> {
        match self.tree[value].kind {
            _ if self.has(value, Flags::CAST) => None,
            ExprKind::Member { field, .. } => self.types()[field].bits.map(|bits| bits.width),
            ExprKind::Load(inner)
            | ExprKind::Comma(_, inner)
            | ExprKind::Assign { place: inner, .. }
            | ExprKind::Modify { place: inner, .. }
            | ExprKind::Statements { value: Some(inner), .. } => self.bit_field_width(inner),
            _ => None,
        }
    }

    pub fn is_bit_field(&self, place: ExprId) -> bool {
        matches!(self.tree[place].kind, ExprKind::Member { field, .. } if self.types()[field].bits.is_some())
    }

    /// The type to which the value of `expr` promotes.
    pub fn promoted_type(&mut self, expr: ExprId) -> Type {
        let plain = self.tree.types.unqualified(self.ty(expr));
        let ty = self.types().promoted(plain);
        match self.bit_field_width(expr) {
            Some(..32) => Type::INT,
            Some(32) => Type::int(IntKind::Int.with_sign(self.types().is_signed(ty))),
            Some(width) if u32::from(width) < self.types().precision(ty) => {
                self.tree.types.with_variant(ty, Variant { precision: Some(width), ..Variant::default() })
            }
            _ => ty,
        }
    }

    pub fn promote(&mut self, value: ExprId) -> ExprId {
        let ty = self.promoted_type(value);
        if self.types().main(ty) == self.types().main(self.ty(value)) && ty != self.ty(value) {
            return self.retyped(value, ty);
        }
        self.convert(value, ty)
    }

    /// The type of the usual arithmetic conversions, for two values of arithmetic type.
    pub fn common_type(&mut self, left: ExprId, right: ExprId) -> Type {
        let mut part = |expr| match self.types().kind(self.ty(expr)) {
            TypeKind::Complex(part) => (part, true),
            _ => (self.promoted_type(expr), false),
        };
        let ((one, first_complex), (other, second_complex)) = (part(left), part(right));
        let real = self.types().common_real(one, other);
        if first_complex || second_complex { self.complex_of(real) } else { real }
    }

    pub fn complex_of(&mut self, part: Type) -> Type {
        self.tree.types.intern(TypeKind::Complex(self.types().main(part)))
    }

    /// Converts a value to an unqualified type to which it may be converted.
    pub fn convert(&mut self, value: ExprId, ty: Type) -> ExprId {
        let (types, from, location) = (self.types(), self.ty(value), self.location(value));
        let precision = types.variant(ty).precision;
        match (types.kind(from), types.kind(ty)) {
            _ if from == ty || types.main(from) == types.main(ty) && types.variant(from).precision == precision => {
                value
            }
            (TypeKind::Error, _) | (_, TypeKind::Error) => self.erroneous(location),
            (_, TypeKind::Void) => self.node(ExprKind::Convert(value), Type::VOID, location),
            (TypeKind::Record(_), _) => self.retyped(value, ty),
            (TypeKind::Vector { .. }, _) | (_, TypeKind::Vector { .. }) => {
                self.node(ExprKind::Bitcast(value), ty, location)
            }
            _ if types.is_bool(ty) => self.test_nonzero(value, ty),
            (TypeKind::Complex(_), TypeKind::Complex(part)) => match self.tree[value].kind {
                ExprKind::Complex { real, imaginary } => {
                    let (real, imaginary) = (self.convert(real, part), self.convert(imaginary, part));
                    self.node(ExprKind::Complex { real, imaginary }, ty, location)
                }
                _ => self.node(ExprKind::Convert(value), ty, location),
            },
            (_, TypeKind::Complex(part)) => {
                let (real, imaginary) = (self.convert(value, part), self.zero(part, location));
                self.node(ExprKind::Complex { real, imaginary }, ty, location)
            }
            (TypeKind::Complex(_), _) => {
                let real = self.unary(UnaryOp::RealPart, value, location);
                self.convert(real, ty)
            }
            _ => self.convert_scalar(value, ty),
        }
    }

    /// The zero of a scalar type.
    pub fn zero(&mut self, ty: Type, location: Location) -> ExprId {
        match self.types().kind(ty) {
            TypeKind::Float(_) => self.node(ExprKind::Float(0), ty, location),
            TypeKind::Complex(part) => {
                let zero = self.zero(part, location);
                self.node(ExprKind::Complex { real: zero, imaginary: zero }, ty, location)
            }
            _ => self.int(0, ty, location),
        }
    }

    fn test_nonzero(&mut self, value: ExprId, ty: Type) -> ExprId {
        let zero = self.zero(self.ty(value), self.location(value));
        self.compare(Comparison::NotEqual, value, zero, ty, self.location(value))
    }

    /// The value of an expression whose truth is asked for.
    pub fn scalar_operand(&mut self, expr: ExprId) -> ExprId {
        let value = self.operand(expr);
        if self.is_error(value) || self.types().is_scalar(self.ty(value)) {
            self.warn_constant_address(value);
            return value;
        }
        self.fail(
            self.location(expr),
            msg!("used value of type '{0}' where scalar is required", self.spell(self.ty(value))),
        )
    }

    /// A scalar value as a condition.
    pub fn condition(&mut self, value: ExprId) -> ExprId {
        let ty = self.ty(value);
        if self.types().is_float(ty) || self.types().is_complex(ty) {
            self.test_nonzero(value, Type::INT)
        } else {
            value
        }
    }

    pub fn is_null_pointer_constant(&self, value: ExprId) -> bool {
        let is_nullptr = self.types().main(self.ty(value)) == Type::NULLPTR;
        self.int_value(value) == Some(0)
            && (is_nullptr
                || self.has(value, Flags::NULL_POINTER)
                || self.is_integer_constant(value) && !self.has(value, Flags::OVERFLOWED))
    }

    pub fn cast(&mut self, name: TypeName, operand: ExprId, location: Location) -> ExprId {
        let ty = self.tree.types.unqualified(name.ty);
        if self.types().is_void(ty) {
            // The idiom that marks a variable as used is no use of its value.
            self.mark_root(operand, DeclFlags::READ);
        }
        let value = if self.types().is_void(ty) { self.value(operand) } else { self.operand(operand) };
        let converted = match self.types().kind(ty) {
            _ if ty.is_error() || self.is_error(value) => return self.erroneous(location),
            TypeKind::Void => self.node(ExprKind::Convert(value), Type::VOID, location),
            TypeKind::Array { .. } => return self.fail(location, msg!("cast specifies array type")),
            TypeKind::Function(_) => return self.fail(location, msg!("cast specifies function type")),
            TypeKind::Record(_) => self.cast_to_record(ty, value, location),
            _ if !self.check_cast(ty, value, location) => return self.erroneous(location),
            _ => self.convert(value, ty),
        };
        let mut flags = Flags::CAST;
        flags.set(
            Flags::NULL_POINTER,
            self.is_void_pointer(ty) && self.types().is_integer(self.ty(value)) && self.is_null_pointer_constant(value),
        );
        let result = if self.is_error(converted) { converted } else { self.retyped(converted, ty) };
        if self.has(value, Flags::FLOAT_LITERAL) && self.types().is_integer(ty) {
            self.tree[result].flags -= Flags::NOT_INTEGER_CONSTANT;
        }
        self.tree[result].location = location;
        self.flagged(result, flags);
        let Some(sizes) = name.sizes else { return result };
        let whole = self.after([sizes], result);
        if self.are_plain_sizes(sizes) {
            // A pointer to a variable-length array can be constant, whatever the length.
            self.tree[whole].flags = self.tree[result].flags | Flags::SIDE_EFFECTS;
        }
        whole
    }

    /// Whether computing the sizes of a type has only operators that a constant expression may have.
    fn are_plain_sizes(&self, sizes: ExprId) -> bool {
        match self.tree[sizes].kind {
            ExprKind::Comma(first, rest) => self.are_plain_sizes(first) && self.are_plain_sizes(rest),
            ExprKind::Assign { value, .. } => !self.has(value, Flags::SIDE_EFFECTS | Flags::NOT_EVALUABLE),
            _ => false,
        }
    }

    fn is_void_pointer(&self, ty: Type) -> bool {
        self.types().pointee(ty).is_some_and(|pointee| self.types().is_void(pointee) && pointee.qualifiers().is_empty())
    }

    fn cast_to_record(&mut self, ty: Type, value: ExprId, location: Location) -> ExprId {
        let types = self.types();
        let from = types.main(self.ty(value));
        if self.compatible(from, types.main(ty)) {
            self.pedantic(location, msg!("ISO C forbids casting nonscalar to the same type"));
            return value;
        }
        let Some(union) = types.record(ty).filter(|record| record.is_union) else {
            return self.fail(location, msg!("conversion to non-scalar type requested"));
        };
        let Some(&field) = union.fields.iter().find(|&&field| self.compatible(types.main(types[field].ty), from))
        else {
            return self.fail(location, msg!("cast to union type from type not present in union"));
        };
        self.pedantic(location, msg!("ISO C forbids casts to union type"));
        self.union_value(ty, field, value)
    }

    /// Checks a cast to a scalar or vector type.
    fn check_cast(&mut self, ty: Type, value: ExprId, location: Location) -> bool {
        let (types, from) = (self.types(), self.ty(value));
        let same_size = types.size(from) == types.size(ty);
        let allowed = match (types.kind(from), types.kind(ty)) {
            (TypeKind::Sizeless { .. }, _) | (_, TypeKind::Sizeless { .. }) => types.main(from) == types.main(ty),
            (TypeKind::Vector { .. }, _) => same_size && (types.is_vector(ty) || types.is_integer(ty)),
            (_, TypeKind::Vector { .. }) => same_size && types.is_integer(from),
            (TypeKind::Nullptr, kind) => matches!(kind, TypeKind::Nullptr | TypeKind::Pointer(_)) || types.is_bool(ty),
            (_, TypeKind::Nullptr) => self.is_null_pointer_constant(value),
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                self.check_pointer_cast(source, target, value, location);
                true
            }
            (TypeKind::Pointer(_), _) if types.is_integer(ty) => {
                if !same_size && !types.is_bool(ty) {
                    self.warning(
                        Warning::PointerToIntCast,
                        location,
                        msg!("cast from pointer to integer of different size"),
                    );
                }
                true
            }
            (_, TypeKind::Pointer(_)) if types.is_integer(from) => {
                if !same_size && self.int_value(value).is_none() {
                    self.warning(
                        Warning::IntToPointerCast,
                        location,
                        msg!("cast to pointer from integer of different size"),
                    );
                }
                true
            }
            _ => types.is_arithmetic(from) && types.is_arithmetic(ty),
        };
        if !allowed {
            self.error(
                location,
                msg!("cannot convert a value of type '{0}' to type '{1}'", self.spell(from), self.spell(ty)),
            );
        }
        allowed
    }

    fn check_pointer_cast(&mut self, source: Type, target: Type, value: ExprId, location: Location) {
        if self.types().is_function(source) != self.types().is_function(target) && !self.is_null_pointer_constant(value)
        {
            self.pedantic(location, msg!("ISO C forbids conversion between function pointer and object pointer types"));
        }
        let lost = source.qualifiers() - target.qualifiers();
        if !lost.is_empty() {
            self.warning(
                Warning::CastQual,
                location,
                msg!("cast discards '{0}' qualifier from pointer target type", lost.spelling()),
            );
        }
    }
}
