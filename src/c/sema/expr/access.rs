//! Places and their parts: `&`, `*`, subscripts, members, and the parts of complex numbers.

use crate::c::sema::{Checker, Name, TypeName};
use crate::c::token::Symbol;
use crate::c::tree::{BinaryOp, DeclFlags, ExprFlags as Flags, ExprId, ExprKind, UnaryOp};
use crate::c::types::{FieldId, Qualifiers, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

impl Checker<'_> {
    /// A pointer to `pointee` that holds the address of `place`.
    pub fn address(&mut self, place: ExprId, pointee: Type, location: Location) -> ExprId {
        let ty = self.tree.types.pointer_to(pointee);
        if let Some(decl) = self.root(place).filter(|_| !self.unevaluated || !self.types().is_array(self.ty(place))) {
            if self.tree[decl].flags.contains(DeclFlags::REGISTER) {
                return self.fail(location, msg!("address of register variable '{0}' requested", self.name_of(decl)));
            }
            self.tree[decl].flags |= DeclFlags::ADDRESS_TAKEN;
            self.check_sizeless(pointee, location);
        }
        self.mark_root(place, DeclFlags::READ);
        match self.tree[place].kind {
            ExprKind::Deref(pointer) => {
                let converted = self.convert(pointer, ty);
                self.retyped(converted, ty)
            }
            _ if let Some(number) = self.absolute_address(place) => {
                self.folded(ExprKind::Int(self.types().wrap(ty, number)), ty, &[place], location)
            }
            _ => self.node(ExprKind::AddressOf(place), ty, location),
        }
    }

    /// The address of a place that is reached from a constant pointer, as in the classic `offsetof`.
    fn absolute_address(&self, place: ExprId) -> Option<i128> {
        match self.tree[place].kind {
            ExprKind::Deref(pointer) => self.int_value(pointer),
            ExprKind::Member { base, field } => {
                Some(self.absolute_address(base)? + i128::from(self.types()[field].offset))
            }
            ExprKind::Element { base, offset } => Some(self.absolute_address(base)? + self.int_value(offset)?),
            _ => None,
        }
    }

    fn is_reversed(&self, place: ExprId) -> bool {
        match self.tree[place].kind {
            ExprKind::Member { field, .. } => self.types()[self.types()[field].record].reverse_order,
            ExprKind::Element { base, .. } => self.is_reversed(base),
            _ => false,
        }
    }

    pub(super) fn address_operator(&mut self, operand: ExprId, location: Location) -> ExprId {
        let (ty, is_deref) = (self.ty(operand), matches!(self.tree[operand].kind, ExprKind::Deref(_)));
        match self.tree[operand].kind {
            ExprKind::Error => return operand,
            _ if !self.is_lvalue(operand) => return self.fail(location, msg!("lvalue required as unary '&' operand")),
            ExprKind::Member { field, .. } if self.is_bit_field(operand) => {
                return self.fail(
                    location,
                    msg!("cannot take address of bit-field '{0}'", self.text(self.types()[field].name)),
                );
            }
            _ if self.types().is_arithmetic(ty) && self.is_reversed(operand) => {
                return self.fail(location, msg!("cannot take address of scalar with reverse storage order"));
            }
            _ if self.types().is_void(ty)
                && ty.qualifiers().is_empty()
                && (!is_deref || !self.at_least(Standard::C99)) =>
            {
                self.pedwarn(None, location, msg!("taking address of expression of type 'void'"));
            }
            _ => {}
        }
        let unevaluated = std::mem::replace(&mut self.unevaluated, false);
        let address = self.address(operand, ty, location);
        self.unevaluated = unevaluated;
        address
    }

    pub fn dereference(&mut self, operand: ExprId, location: Location) -> ExprId {
        let pointer = self.operand(operand);
        match self.types().kind(self.ty(pointer)) {
            TypeKind::Error => pointer,
            TypeKind::Pointer(pointee) => {
                if self.types().is_void(pointee) && !self.skipped {
                    self.warning(None, location, msg!("dereferencing 'void *' pointer"));
                }
                self.node(ExprKind::Deref(pointer), pointee, location)
            }
            _ => self
                .fail(location, msg!("invalid type argument of unary '*' (have '{0}')", self.spell(self.ty(pointer)))),
        }
    }

    /// The bytes that `count` objects of type `element` take, as a `ptrdiff_t`.
    pub fn scaled(&mut self, count: ExprId, element: Type, location: Location) -> ExprId {
        let ptrdiff_t = self.types().ptrdiff_t();
        let (count, size) = (self.convert(count, ptrdiff_t), self.size_of(element, ptrdiff_t, location));
        if self.int_value(size) == Some(1) { count } else { self.binary(BinaryOp::Multiply, count, size, location) }
    }

    pub fn subscript(&mut self, left: ExprId, right: ExprId, location: Location) -> ExprId {
        let is_base = |expr| {
            matches!(
                self.types().kind(self.ty(expr)),
                TypeKind::Array { .. } | TypeKind::Pointer(_) | TypeKind::Vector { .. }
            )
        };
        let (base, index) = if is_base(left) || !is_base(right) { (left, right) } else { (right, left) };
        let (has_base, index) = (is_base(base), self.operand(index));
        if self.is_error(base) || self.is_error(index) {
            return self.erroneous(location);
        } else if !has_base {
            return self.fail(location, msg!("subscripted value is neither array nor pointer nor vector"));
        } else if !self.types().is_integer(self.ty(index)) {
            return self.fail(location, msg!("array subscript is not an integer"));
        }
        if self.types().main(self.ty(index)) == Type::CHAR && self.int_value(index).is_none() {
            self.warning(Warning::CharSubscripts, location, msg!("array subscript has type 'char'"));
        }
        let Some(element) = self.types().element(self.ty(base)) else {
            let pointer = self.operand(base);
            if self.types().pointee(self.ty(pointer)).is_some_and(|pointee| self.types().is_function(pointee)) {
                return self.fail(location, msg!("subscripted value is pointer to function"));
            }
            let sum = self.offset_pointer(pointer, index, false, location);
            return self.dereference(sum, location);
        };
        if self.types().is_array(self.ty(base)) {
            if !self.is_lvalue(base) {
                self.require(Standard::C99, location, || msg!("subscripting a non-lvalue array"));
            } else if self.root(base).is_some_and(|decl| self.tree[decl].flags.contains(DeclFlags::REGISTER)) {
                self.pedantic(location, msg!("ISO C forbids subscripting 'register' array"));
            }
        }
        let offset = self.scaled(index, element, location);
        self.element(base, offset, element, location)
    }

    fn element(&mut self, base: ExprId, offset: ExprId, ty: Type, location: Location) -> ExprId {
        let ty = self.tree.types.qualified(ty, self.ty(base).qualifiers() - Qualifiers::ATOMIC);
        let element = self.node(ExprKind::Element { base, offset }, ty, location);
        let is_lvalue = self.is_lvalue(base) || self.types().is_array(self.ty(base));
        if is_lvalue { element } else { self.flagged(element, Flags::NOT_LVALUE) }
    }

    /// `__real__` or `__imag__`.
    pub fn complex_part(&mut self, part: UnaryOp, operand: ExprId, location: Location) -> ExprId {
        let ty = self.ty(operand);
        match self.types().kind(ty) {
            TypeKind::Error => operand,
            TypeKind::Complex(real)
                if self.is_lvalue(operand) && !ty.is_atomic() && !self.is_named_constant(operand) =>
            {
                let index = self.int((part == UnaryOp::ImaginaryPart).into(), Type::INT, location);
                let offset = self.scaled(index, real, location);
                self.element(operand, offset, real, location)
            }
            TypeKind::Complex(_) => {
                let value = self.value(operand);
                self.unary(part, value, location)
            }
            _ if !self.types().is_real(ty) => {
                self.fail(location, msg!("wrong type argument to '__real__' or '__imag__'"))
            }
            _ if part == UnaryOp::RealPart => operand,
            _ => {
                let value = self.value(operand);
                let zero = self.zero(self.ty(value), location);
                self.after(self.has(value, Flags::SIDE_EFFECTS).then_some(value), zero)
            }
        }
    }

    /// The member of `ty` that has this name, or the anonymous member that holds it.
    pub fn find_member(&self, ty: Type, name: Symbol) -> Option<FieldId> {
        let TypeKind::Record(record) = self.types().kind(ty) else { return None };
        let (types, original) = (self.types(), self.types()[record].original.unwrap_or(record));
        let position = self.members.get(&(original, name))?.as_u32() - types[original].fields[0].as_u32();
        Some(types[record].fields[position as usize])
    }

    /// `.`, or `->` if `arrow`.
    pub fn member_access(&mut self, mut base: ExprId, arrow: bool, (name, at): Name, location: Location) -> ExprId {
        if arrow {
            base = self.operand(base);
            let Some(pointee) = self.types().pointee(self.ty(base)).or(self.is_error(base).then_some(Type::ERROR))
            else {
                return self
                    .fail(location, msg!("invalid type argument of '->' (have '{0}')", self.spell(self.ty(base))));
            };
            base = self.node(ExprKind::Deref(base), pointee, location);
        }
        let ty = self.ty(base);
        if self.find_member(ty, name).is_none() {
            self.missing_member(ty, (name, at), location);
            return self.erroneous(location);
        }
        if ty.is_atomic() && !self.unevaluated {
            self.warning(
                None,
                location,
                msg!("accessing a member '{0}' of an atomic structure or union", self.text(name)),
            );
        }
        while let Some(field) = self.find_member(self.ty(base), name) {
            base = self.member(base, field, location);
            if self.types()[field].name.is_some() {
                self.note_member_use(field, at);
                break;
            }
        }
        base
    }

    fn member(&mut self, mut base: ExprId, field: FieldId, location: Location) -> ExprId {
        let (data, is_lvalue) = (self.types()[field], self.is_lvalue(base));
        if let Some(variable) = data.offset_variable {
            let offset = self.load_variable(variable, location);
            let offset = self.convert(offset, self.types().ptrdiff_t());
            base = self.element(base, offset, self.ty(base), location);
        }
        let ty = match self.tree.is_place(base) || self.types().is_array(data.ty) {
            true => self.tree.types.qualified(data.ty, self.ty(base).qualifiers() - Qualifiers::ATOMIC),
            false => self.tree.types.unqualified(data.ty),
        };
        let member = self.node(ExprKind::Member { base, field }, ty, location);
        if is_lvalue { member } else { self.flagged(member, Flags::NOT_LVALUE) }
    }

    /// The object that `__builtin_offsetof` measures.
    pub fn object_at_zero(&mut self, ty: Type, location: Location) -> ExprId {
        let pointer = self.tree.types.pointer_to(ty);
        let null = self.int(0, pointer, location);
        self.node(ExprKind::Deref(null), ty, location)
    }

    pub fn offsetof(&mut self, name: TypeName, place: ExprId, location: Location) -> ExprId {
        let address = self.address_operator(place, location);
        let offset = self.convert(address, self.types().size_t());
        if self.int_value(offset).is_some() && !self.has(offset, Flags::NOT_CONSTANT) {
            self.tree[offset].flags -= Flags::NOT_INTEGER_CONSTANT;
        }
        self.after(name.sizes, offset)
    }
}
