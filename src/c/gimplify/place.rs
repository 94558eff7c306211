//! Places: works out where an lvalue is, and reads and writes it.

use super::alias::Route;
use super::emit::scalar_type;
use super::{CType, Lowering, Operand};
use crate::c::tree::{DeclId, DeclKind, ExprId, ExprKind, Storage};
use crate::c::types::{FieldId, Size, TypeKind};
use crate::diagnostics::msg;
use crate::gimple::{Access, Def, Intrinsic, Op, SlotData, Type, Value};
use crate::support::Name;
use crate::support::arith::UnaryOp;
use crate::support::memory::Align;

/// Smaller temporaries mostly end up in registers, so there is no stack to save by ending their lifetimes.
const SMALLEST_SHARED_TEMPORARY: u64 = 24;

#[derive(Clone, Copy)]
pub struct Place {
    /// For a bit-field, this and `align` are those of its record.
    pub address: Value,
    pub align: Align,
    pub ty: CType,
    pub is_volatile: bool,
    /// Numbers are stored here in the byte order that the target does not have.
    pub is_reversed: bool,
    pub route: Route,
    pub bit_field: Option<FieldId>,
    /// The variable, if it is not in memory but is one of the registers that the compiler never allocates.
    pub register: Option<DeclId>,
}

impl Place {
    pub fn new(address: Value, align: Align, ty: CType) -> Self {
        Self {
            address,
            align,
            ty,
            is_volatile: ty.is_volatile(),
            is_reversed: false,
            route: Route::Whole,
            bit_field: None,
            register: None,
        }
    }

    /// An access that may alias any type.
    pub fn untyped_access(self) -> Access {
        Access { is_volatile: self.is_volatile, ..Access::aligned(self.align) }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn align_of(&self, ty: CType) -> Align {
        Align::of(self.types.align(ty).into())
    }

    pub(super) fn size_of(&mut self, ty: CType) -> Value {
        match self.types.size(ty) {
            Size::Fixed(bytes) => self.size_constant(bytes),
            Size::Variable(variable) => {
                let place = self.variable(variable);
                self.load(place).scalar()
            }
            Size::Unknown => self.size_constant(0),
        }
    }

    pub(super) fn new_slot(&mut self, size: u64, align: Align, name: Option<Name>) -> Value {
        let slot = self.func.slots.push(SlotData { size, align, name, is_scalable: false });
        self.func.invariant(Def::Slot { slot, offset: 0 }, self.pointer_type())
    }

    /// A slot for a value of a sizeless type. It has no name, so that it is promoted even without optimization.
    pub(super) fn scalable_slot(&mut self, ty: CType) -> Option<Value> {
        let (size, align) = (self.types.sizeless(ty)?.mode.bytes().into(), Align::of(8));
        let slot = self.func.slots.push(SlotData { size, align, name: None, is_scalable: true });
        Some(self.func.invariant(Def::Slot { slot, offset: 0 }, self.pointer_type()))
    }

    pub(super) fn allocate(&mut self, size: Value, align: Align) -> Value {
        let align = self.size_constant(align.bytes());
        self.intrinsic(Intrinsic::Alloca, &[size, align], self.pointer_type())
    }

    /// A new object. A large one lasts to the end of the current statement, and any other to that of the function.
    pub(super) fn temporary(&mut self, ty: CType) -> Place {
        let mut align = self.align_of(ty);
        let address = if let Some(size) = self.types.fixed_size(ty) {
            align = self.comfortable_align(size, align);
            let slot = self.new_slot(size, align, None);
            self.temporaries
                .extend((size >= SMALLEST_SHARED_TEMPORARY && self.unit.options.optimize()).then_some(slot));
            slot
        } else if let Some(slot) = self.scalable_slot(ty) {
            slot
        } else {
            let size = self.size_of(ty);
            self.allocate(size, align)
        };
        Place { route: Route::Untyped, is_volatile: false, ..Place::new(address, align, ty) }
    }

    /// The alignment for a slot, raised so that it can be copied by words.
    pub(super) fn comfortable_align(&self, size: u64, required: Align) -> Align {
        let word = u64::from(self.types.layout.word.bytes()).min(self.types.layout.largest_align);
        required.max(Align::of(size.clamp(1, word).next_power_of_two()))
    }

    /// The place that `pointer`, a pointer to `ty`, points to.
    pub(super) fn pointee(&self, pointer: Value, ty: CType) -> Place {
        Place::new(pointer, self.align_of(ty), ty)
    }

    pub(super) fn variable(&mut self, id: DeclId) -> Place {
        match self.tree[id].kind {
            _ if let Some(place) = self.reserved_register(id) => place,
            DeclKind::Parameter | DeclKind::Variable(Storage::Automatic) => self.local(id),
            _ if let Some(parent) = self.unit.parent(id) => {
                Place::new(self.trampoline(id, parent), Align::BYTE, self.tree[id].ty)
            }
            _ => self.static_variable(id),
        }
    }

    /// A function, or a variable of static or thread storage.
    pub(super) fn static_variable(&mut self, id: DeclId) -> Place {
        let decl = &self.tree[id];
        let symbol = self.unit.symbol(id);
        Place::new(self.symbol_address(symbol), self.unit.module.symbols[symbol].align, decl.ty)
    }

    /// The place that `id` names. For a value, a place that holds it.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = self.tree[id];
        let place = match expr.kind {
            ExprKind::Decl(decl) => self.variable(decl),
            ExprKind::String(string) => {
                let symbol = self.unit.string(string);
                Place::new(self.symbol_address(symbol), self.unit.module.symbols[symbol].align, expr.ty)
            }
            ExprKind::CompoundLiteral(decl) => {
                self.declare(decl);
                self.variable(decl)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.scalar(pointer);
                self.pointee(pointer, expr.ty)
            }
            ExprKind::Member { base, field } => {
                let base = self.place(base);
                self.member(base, field)
            }
            ExprKind::Element { base, offset } => {
                let base = self.place(base);
                let offset = self.scalar(offset);
                self.element(base, offset, expr.ty)
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.place(second)
            }
            _ => {
                let value = self.value(id);
                return self.in_memory(value, expr.ty);
            }
        };
        Place { ty: expr.ty, is_volatile: place.is_volatile || expr.ty.is_volatile(), ..place }
    }

    pub(super) fn in_memory(&mut self, value: Operand, ty: CType) -> Place {
        if let Operand::Memory(place) = value { place } else { self.copy_to_temporary(value, ty) }
    }

    pub(super) fn copy_to_temporary(&mut self, value: Operand, ty: CType) -> Place {
        let temporary = self.temporary(ty);
        self.store_plainly(temporary, value);
        temporary
    }

    /// The part of `base` of type `ty` that starts `offset` bytes in, with the same route.
    pub(super) fn part(&mut self, base: Place, offset: u64, ty: CType) -> Place {
        let address = self.offset_pointer(base.address, offset);
        Place { address, align: base.align.at_offset(offset as i64), ty, ..base }
    }

    pub(super) fn member(&mut self, base: Place, id: FieldId) -> Place {
        let field = self.types[id];
        if field.ty.is_atomic() && self.types[field.record].reverse_order {
            self.error(msg!("an atomic member cannot have reverse storage order"));
        }
        let route = self.unit.member_route(base.route, base.ty, &field);
        let base = Place { is_reversed: self.types[field.record].reverse_order, ..base };
        if field.bits.is_some() {
            return Place { ty: field.ty, route, bit_field: Some(id), ..base };
        }
        Place { route, ..self.part(base, field.offset, field.ty) }
    }

    fn element(&mut self, base: Place, offset: Value, ty: CType) -> Place {
        let is_record = self.types.is_record(base.ty);
        let granule = match (self.func.constant(offset), self.types.fixed_size(ty)) {
            (Some(offset), _) => Align::of(offset as u64),
            (None, Some(size)) if !is_record => Align::of(size),
            (None, _) if !is_record => self.align_of(ty),
            (None, _) => Align::BYTE,
        };
        let route = if is_record || self.types.variant(base.ty).may_alias { Route::Untyped } else { base.route };
        let is_reversed = base.is_reversed && !self.types.is_vector(base.ty);
        Place {
            address: self.pointer_add(base.address, offset),
            is_reversed,
            align: base.align.min(granule),
            ty,
            route,
            ..base
        }
    }

    fn access(&mut self, place: Place) -> Access {
        Access { tag: self.unit.alias_tag(place.route, place.ty), ..place.untyped_access() }
    }

    /// Converts a scalar between the target's byte order and that of `place`.
    pub(super) fn in_storage_order(&mut self, place: Place, value: Value) -> Value {
        let ty = self.func.ty(value);
        if !place.is_reversed || ty.is_pointer || ty.bytes() == 1 {
            return value;
        }
        let bits = self.as_integer(value);
        let swapped = self.unary(UnaryOp::Bswap, bits);
        self.bitcast(swapped, ty)
    }

    /// The address of a place, for code that will assume the target's byte order.
    pub(super) fn plain_address(&mut self, place: Place) -> Value {
        let mut scalar = place.ty;
        while let Some(element) = self.types.element(scalar).filter(|_| self.types.is_array(scalar)) {
            scalar = element;
        }
        if place.is_reversed && self.types.is_arithmetic(scalar) && self.types.fixed_size(scalar) != Some(1) {
            let message = msg!("address of an array with reverse storage order requested");
            self.unit.diagnostics.warning(None, self.location, message);
        }
        place.address
    }

    fn raw_access(&mut self, place: Place) -> Access {
        if matches!(place.route, Route::Opaque { .. }) { self.access(place) } else { place.untyped_access() }
    }

    fn complex_parts(&mut self, place: Place, part: CType) -> [Place; 2] {
        let route = if self.types.variant(place.ty).may_alias { Route::Untyped } else { place.route };
        [0, self.types.fixed_size(part).unwrap_or(0)].map(|offset| self.part(Place { route, ..place }, offset, part))
    }

    pub(super) fn load(&mut self, place: Place) -> Operand {
        if place.ty.is_atomic() { self.load_atomic(place) } else { self.load_plainly(place) }
    }

    /// Reads a place without regard to `_Atomic`.
    pub(super) fn load_plainly(&mut self, place: Place) -> Operand {
        match self.types.kind(place.ty) {
            _ if let Some(variable) = place.register => Operand::Scalar(self.read_register(variable)),
            _ if let Some(field) = place.bit_field => Operand::Scalar(self.load_bit_field(place, field)),
            _ if let Some(ty) = scalar_type(self.types, place.ty) => {
                let access = self.access(place);
                let stored = self.emit_load(access, place.address, ty);
                Operand::Scalar(self.in_storage_order(place, stored))
            }
            TypeKind::Complex(part) => {
                Operand::Complex(self.complex_parts(place, part).map(|part| self.load_plainly(part).scalar()))
            }
            TypeKind::Void => Operand::Void,
            _ if place.is_volatile => Operand::Memory(self.copy_to_temporary(Operand::Memory(place), place.ty)),
            _ => Operand::Memory(place),
        }
    }

    /// Writes a place, and returns what it then holds.
    pub(super) fn store(&mut self, place: Place, value: Operand) -> Operand {
        if place.ty.is_atomic() {
            self.store_atomic(place, value);
            return value;
        }
        self.store_plainly(place, value)
    }

    pub(super) fn store_plainly(&mut self, place: Place, value: Operand) -> Operand {
        match value {
            Operand::Void => {}
            Operand::Scalar(value) if let Some(variable) = place.register => self.write_register(variable, value),
            Operand::Scalar(value) if let Some(field) = place.bit_field => {
                return Operand::Scalar(self.store_bit_field(place, field, value));
            }
            Operand::Scalar(value) => {
                let (access, value) = (self.access(place), self.in_storage_order(place, value));
                self.emit_statement(Op::Store(access), &[place.address, value], &[]);
            }
            Operand::Complex(values) => {
                let part = self.types.element(place.ty).expect("a complex type has parts");
                for (part, value) in self.complex_parts(place, part).into_iter().zip(values) {
                    self.store_plainly(part, Operand::Scalar(value));
                }
            }
            Operand::Memory(source) => {
                let size = self.size_of(place.ty);
                self.copy(place, source, size);
                return if place.is_volatile { value } else { Operand::Memory(place) };
            }
        }
        value
    }

    pub(super) fn copy(&mut self, to: Place, from: Place, size: Value) {
        let is_volatile = to.is_volatile || from.is_volatile;
        if self.func.constant(size) != Some(0) && (to.address != from.address || is_volatile) {
            let access = Access { is_volatile, ..Access::aligned(to.align.min(from.align)) };
            self.emit_statement(Op::CopyMemory { access, may_overlap: false }, &[to.address, from.address, size], &[]);
        }
    }

    pub(super) fn clear(&mut self, place: Place, size: Value) {
        if self.func.constant(size) != Some(0) {
            let zero = self.constant(Type::I8, 0);
            self.emit_statement(Op::FillMemory(place.untyped_access()), &[place.address, zero, size], &[]);
        }
    }

    /// Reads the bytes `offset` into a place as a `ty`, whatever their C type.
    pub(super) fn load_raw(&mut self, place: Place, offset: u64, ty: Type) -> Value {
        let part = self.part(place, offset, place.ty);
        let access = self.raw_access(part);
        self.emit_load(access, part.address, ty)
    }

    pub(super) fn store_raw(&mut self, place: Place, offset: u64, value: Value) {
        let part = self.part(place, offset, place.ty);
        let access = self.raw_access(part);
        self.emit_statement(Op::Store(access), &[part.address, value], &[]);
    }
}
