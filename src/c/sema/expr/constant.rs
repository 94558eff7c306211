//! Constant expressions.
//!
//! Most fold as they are built, and their flags tell whether ISO C counts them as constant. Where a constant is
//! required, `reduce` goes further, as GNU C does: it reads `const` variables and compares addresses.

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{
    AddressBase, AttributeFlags, BinaryOp, Comparison, DeclFlags, DeclId, DeclKind, ExprFlags as Flags, ExprId,
    ExprKind, InitializerEntry, Linkage, Storage,
};
use crate::c::types::{Type, wrap};
use crate::diagnostics::{Message, msg};

/// An address known at link time. Without a base it is a plain number.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Option<AddressBase>,
    pub offset: i64,
}

impl Address {
    fn plus(self, bytes: i128) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }
}

impl Checker<'_> {
    /// Whether it is an integer constant expression by ISO C's rules.
    pub fn is_integer_constant(&self, value: ExprId) -> bool {
        self.int_value(value).is_some() && !self.has(value, Flags::NOT_INTEGER_CONSTANT | Flags::NOT_EVALUABLE)
    }

    /// The value of an integer constant expression, of which `role` says what it is for.
    pub fn integer_constant(&mut self, expr: ExprId, role: Message) -> Option<i128> {
        self.typed_integer_constant(expr, role).map(|(value, _)| value)
    }

    pub fn typed_integer_constant(&mut self, expr: ExprId, role: Message) -> Option<(i128, Type)> {
        let value = self.value(expr);
        let (reduced, ty, location) = (self.reduce_integer(value), self.ty(value), self.location(expr));
        match reduced {
            _ if ty.is_error() => {}
            None => self.error(location, msg!("{0} is not an integer constant", role)),
            Some(_) if !self.is_integer_constant(value) => {
                self.pedantic(location, msg!("{0} is not an integer constant expression", role));
            }
            Some(_) => self.check_overflow(value),
        }
        Some((reduced?, ty))
    }

    /// The value of an expression of integer type, if it can be folded.
    pub fn reduce_integer(&mut self, value: ExprId) -> Option<i128> {
        let reduced = self.reduce(value);
        self.int_value(reduced).filter(|_| self.types().is_integer(self.ty(value)))
    }

    pub fn reads_variable(&self, value: ExprId) -> bool {
        match self.tree[value].kind {
            ExprKind::Load(place) => self.root(place).is_some(),
            ExprKind::Builtin { builtin: Builtin::ConstantP, .. } => false,
            ExprKind::Conditional { condition, .. } => self.reads_variable(condition),
            kind => self.tree.operands(kind).any(|operand| self.reads_variable(operand)),
        }
    }

    pub fn check_overflow(&mut self, constant: ExprId) {
        if self.has(constant, Flags::OVERFLOWED) {
            self.pedantic(self.location(constant), msg!("overflow in constant expression"));
        }
    }

    /// Folds a value as far as it will go.
    pub fn reduce(&mut self, value: ExprId) -> ExprId {
        if self.is_literal(value) {
            return value;
        }
        let outer = std::mem::replace(&mut self.must_fold, true);
        let reduced = self.refold(value).unwrap_or(value);
        self.must_fold = outer;
        reduced
    }

    fn refold(&mut self, value: ExprId) -> Option<ExprId> {
        let (ty, location) = (self.ty(value), self.location(value));
        let kind = self.tree[value].kind;
        if let ExprKind::Conditional { condition: first, .. } | ExprKind::And(first, _) | ExprKind::Or(first, _) = kind
        {
            let holds = self.reduce_condition(first)?;
            let truth = match kind {
                ExprKind::Conditional { then, otherwise, .. } => {
                    return Some(self.reduce(if holds { then } else { otherwise }));
                }
                ExprKind::And(_, second) => holds && self.reduce_condition(second)?,
                ExprKind::Or(_, second) => holds || self.reduce_condition(second)?,
                _ => return None,
            };
            return Some(self.int(truth.into(), ty, location));
        }
        match kind {
            ExprKind::Load(place) => return self.known_value(place),
            ExprKind::Comma(_, cast) if !self.has(value, Flags::NOT_EVALUABLE) => return Some(self.reduce(cast)),
            ExprKind::Builtin { builtin: Builtin::ConstantP, .. } => return Some(self.int(0, ty, location)),
            _ if self.tree.is_place(value) || matches!(kind, ExprKind::AddressOf(_) | ExprKind::Comma(..)) => {
                return None;
            }
            _ => {}
        }
        let operands: Vec<_> = self.tree.operands(kind).collect();
        let operands: Vec<_> = operands.into_iter().map(|operand| self.reduce(operand)).collect();
        Some(match (kind, &operands[..]) {
            (ExprKind::Convert(_), &[operand]) if !self.types().is_vector(ty) => self.convert(operand, ty),
            (ExprKind::Unary(operator, _), &[operand]) => self.unary(operator, operand, location),
            (ExprKind::Binary(BinaryOp::Subtract, ..), &[left, right])
                if let Some(bytes) = self.distance(left, right) =>
            {
                self.int(bytes, ty, location)
            }
            (ExprKind::Binary(operator, ..), &[left, right]) => self.binary(operator, left, right, location),
            (ExprKind::Compare(comparison, ..), &[left, right]) => {
                let (left, right) = self.comparable_addresses(comparison, left, right).unwrap_or((left, right));
                self.compare(comparison, left, right, ty, location)
            }
            (ExprKind::PointerAdd(..), &[pointer, bytes]) => self.pointer_add(pointer, bytes, location),
            (ExprKind::Complex { .. }, &[real, imaginary]) => {
                self.node(ExprKind::Complex { real, imaginary }, ty, location)
            }
            (ExprKind::Builtin { builtin, .. }, _) => self.operation(builtin, &operands, ty, location),
            _ => return None,
        })
    }

    fn reduce_condition(&mut self, condition: ExprId) -> Option<bool> {
        let reduced = self.reduce(condition);
        self.known_truth(reduced).or_else(|| self.is_never_null(reduced).then_some(true))
    }

    fn is_never_null(&mut self, value: ExprId) -> bool {
        match self.constant_address(value).and_then(|address| address.base) {
            Some(AddressBase::Decl(decl)) => {
                !self.tree[decl].attributes.flags.intersects(AttributeFlags::WEAK | AttributeFlags::WEAKREF)
            }
            base => base.is_some(),
        }
    }

    /// How far `left` lies after `right`, if both are addresses in one object.
    fn distance(&mut self, left: ExprId, right: ExprId) -> Option<i128> {
        let (one, other) = (self.constant_address(left)?, self.constant_address(right)?);
        (one.base.is_some() && one.base == other.base).then(|| i128::from(one.offset) - i128::from(other.offset))
    }

    /// Two integers that compare as the addresses `left` and `right` do.
    fn comparable_addresses(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
    ) -> Option<(ExprId, ExprId)> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let mut against_null = |one, other| is_equality && self.int_value(other) == Some(0) && self.is_never_null(one);
        let difference =
            if against_null(left, right) || against_null(right, left) { 1 } else { self.distance(left, right)? };
        let location = self.location(left);
        Some((self.int(difference.signum(), Type::INT, location), self.int(0, Type::INT, location)))
    }

    /// The address that a reduced value is.
    pub fn constant_address(&mut self, value: ExprId) -> Option<Address> {
        if self.types().mode(self.ty(value)) != self.types().layout.pointer {
            return None;
        }
        match self.tree[value].kind {
            ExprKind::Int(number) => Some(Address { base: None, offset: number as i64 }),
            ExprKind::LabelAddress(label) => Some(Address { base: Some(AddressBase::Label(label)), offset: 0 }),
            ExprKind::AddressOf(place) => self.static_place(place),
            ExprKind::Convert(inner) => self.constant_address(inner),
            ExprKind::Binary(BinaryOp::Add, left, right) if let Some(bytes) = self.int_value(left) => {
                Some(self.constant_address(right)?.plus(bytes))
            }
            ExprKind::PointerAdd(left, right) | ExprKind::Binary(BinaryOp::Add, left, right) => {
                Some(self.constant_address(left)?.plus(self.int_value(right)?))
            }
            ExprKind::Binary(BinaryOp::Subtract, left, right) => {
                Some(self.constant_address(left)?.plus(-self.int_value(right)?))
            }
            _ => None,
        }
    }

    /// The outermost object of which `place` is a part at a known offset, and that offset.
    pub fn split_place(&mut self, place: ExprId) -> Option<(ExprId, i128)> {
        let (base, offset) = match self.tree[place].kind {
            ExprKind::Member { base, field } => (base, self.types()[field].offset.into()),
            ExprKind::Element { base, offset } => {
                let offset = self.reduce(offset);
                (base, self.int_value(offset)?)
            }
            _ => return Some((place, 0)),
        };
        self.split_place(base).map(|(object, start)| (object, start + offset))
    }

    fn static_place(&mut self, place: ExprId) -> Option<Address> {
        let (object, offset) = self.split_place(place)?;
        let base = match self.tree[object].kind {
            ExprKind::String(string) => AddressBase::String(string),
            ExprKind::Decl(decl) => match self.tree[decl].kind {
                DeclKind::Variable(Storage::Static) => AddressBase::Decl(decl),
                DeclKind::Function if self.tree[decl].linkage != Linkage::None => AddressBase::Decl(decl),
                _ => return None,
            },
            ExprKind::Deref(pointer) => {
                let pointer = self.reduce(pointer);
                return Some(self.constant_address(pointer)?.plus(offset));
            }
            _ => return None,
        };
        Some(Address { base: Some(base), offset: offset as i64 })
    }

    /// The entries that initialize `place`, as if it were an object of its own, if they are known for good.
    pub fn known_entries(&mut self, place: ExprId) -> Option<Vec<InitializerEntry>> {
        let (object, start) = self.split_place(place)?;
        let (start, size) = (u64::try_from(start).ok()?, self.types().fixed_size(self.ty(place))?);
        let (ExprKind::Decl(decl) | ExprKind::CompoundLiteral(decl)) = self.tree[object].kind else { return None };
        let entries = self.known_values.get(&decl).filter(|_| !self.ty(place).is_volatile())?;
        let bit_field = match self.tree[place].kind {
            ExprKind::Member { field, .. } if self.is_bit_field(place) => Some(field),
            _ => None,
        };
        let mut found = Vec::new();
        for entry in entries {
            let first = entry.offset + entry.bit_field.map_or(0, |field| self.types()[field].offset);
            let length = self.types().fixed_size(self.ty(entry.value))?;
            match (entry.bit_field, bit_field) {
                (Some(own), Some(wanted)) if own == wanted && first == start => {
                    found.push(InitializerEntry { offset: 0, ..*entry })
                }
                (Some(_), Some(_)) => {}
                _ if first >= start + size || first + entry.bit_field.map_or(length, |_| 1) <= start => {}
                _ if entry.offset < start
                    || bit_field.is_some()
                    || entry.bit_field.is_none() && first + length > start + size =>
                {
                    return None;
                }
                _ => found.push(InitializerEntry { offset: entry.offset - start, ..*entry }),
            }
        }
        Some(found)
    }

    /// What reading a scalar from a string literal or a constant variable gives.
    fn known_value(&mut self, place: ExprId) -> Option<ExprId> {
        let (ty, location) = (self.types().main(self.ty(place)), self.location(place));
        if !self.types().is_scalar(ty) {
            return None;
        }
        if let Some(Address { base: Some(AddressBase::String(string)), offset }) = self.static_place(place) {
            let &byte = self.tree.strings[string].get(usize::try_from(offset).ok()?)?;
            return (self.types().fixed_size(ty) == Some(1)).then(|| self.int(byte.into(), ty, location));
        }
        match self.known_entries(place)?[..] {
            [] => Some(self.zero(ty, location)),
            [entry] if self.compatible(self.types().main(self.ty(entry.value)), ty) => {
                let value = self.reduce(entry.value);
                let width = entry.bit_field.and_then(|field| self.types()[field].bits).map_or(128, |bits| bits.width);
                match self.int_value(value) {
                    Some(number) => {
                        Some(self.int(wrap(number, width.into(), self.types().is_signed(ty)), ty, location))
                    }
                    None => (self.is_literal(value) || self.constant_address(value).is_some()).then_some(value),
                }
            }
            _ => None,
        }
    }

    /// Whether `place` is a `constexpr` object, or a member of one.
    pub fn is_named_constant(&self, place: ExprId) -> bool {
        match self.tree[place].kind {
            ExprKind::Member { base, .. } => self.is_named_constant(base),
            ExprKind::Decl(decl) | ExprKind::CompoundLiteral(decl) => {
                self.tree[decl].flags.contains(DeclFlags::CONSTEXPR) || self.is_constant_in_cuda(decl)
            }
            _ => false,
        }
    }

    /// As in C++, a `const` integer with a constant initializer is a constant.
    fn is_constant_in_cuda(&self, decl: DeclId) -> bool {
        let data = &self.tree[decl];
        self.options.cuda
            && self.types().is_integer(data.ty)
            && !data.ty.is_volatile()
            && data.attributes.space.is_none()
            && self.known_values.contains_key(&decl)
    }

    pub(super) fn constexpr_value(&mut self, place: ExprId) -> Option<ExprId> {
        if !self.is_named_constant(place) {
            return None;
        }
        let value = match self.types().is_scalar(self.ty(place)) {
            true => self.known_value(place)?,
            false => self.load(place),
        };
        let copy = self.retyped(value, self.ty(value));
        let mut flags = Flags::empty();
        if !self.types().is_integer(self.ty(value)) {
            flags = Flags::NOT_INTEGER_CONSTANT;
            flags.set(Flags::FLOAT_LITERAL, self.types().is_arithmetic(self.ty(value)));
        }
        (self.tree[copy].flags, self.tree[copy].location) = (flags, self.location(place));
        Some(copy)
    }

    /// Whether ISO C lets it initialize an object of static storage, given that it has a constant value.
    pub fn is_strictly_constant(&self, value: ExprId) -> bool {
        !self.has(value, Flags::NOT_CONSTANT | Flags::NOT_EVALUABLE)
    }
}
