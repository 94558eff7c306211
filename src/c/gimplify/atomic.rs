//! `_Atomic` objects and the atomic builtins. GIMPLE's atomic operations work on integers, so other types are cast to
//! the integer of their size; an object of no such size is left to the library.

use super::emit::{int_type, scalar_type};
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::builtins::AtomicOperation;
use crate::c::tree::{self, ExprId, ExprKind};
use crate::gimple::{AtomicOp, Effects, MemoryOrder, Op, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};

const ORDERS: [MemoryOrder; 6] = [
    MemoryOrder::Relaxed,
    MemoryOrder::Acquire,
    MemoryOrder::Acquire,
    MemoryOrder::Release,
    MemoryOrder::AcquireRelease,
    MemoryOrder::Sequential,
];

/// The weakest order that gives all that both give.
fn strongest(first: MemoryOrder, second: MemoryOrder) -> MemoryOrder {
    match (first, second) {
        (MemoryOrder::Acquire, MemoryOrder::Release) | (MemoryOrder::Release, MemoryOrder::Acquire) => {
            MemoryOrder::AcquireRelease
        }
        _ => ORDERS[(first as usize).max(second as usize)],
    }
}

impl Lowering<'_, '_> {
    fn atomic_type(&self, ty: CType) -> Option<Type> {
        self.types.fixed_size(ty).filter(|size| matches!(size, 1 | 2 | 4 | 8 | 16)).map(int_type)
    }

    fn bits_of(&mut self, value: Operand, ty: CType, bits: Type) -> Value {
        if let Operand::Scalar(value) = value {
            return self.bitcast(value, bits);
        }
        let place = self.in_memory(value, ty);
        self.load_raw(place, 0, bits)
    }

    fn value_from_bits(&mut self, bits: Value, ty: CType) -> Operand {
        if let Some(scalar) = scalar_type(self.types, ty) {
            return Operand::Scalar(self.bitcast(bits, scalar));
        }
        let place = self.temporary(ty);
        self.store_raw(place, 0, bits);
        self.load_plainly(place)
    }

    /// Calls `name(size, objects…, orders…)`, with sequential consistency for each of the `orders`.
    fn generic_atomic(&mut self, name: &str, objects: &[Place], orders: usize, result: CType) -> Operand {
        let size_type = self.types.size_t();
        let mut arguments = vec![(Operand::Scalar(self.size_of(objects[0].ty)), size_type)];
        arguments.extend(objects.iter().map(|object| (Operand::Scalar(object.address), CType::VOID_POINTER)));
        let order = Operand::Scalar(self.constant(Type::I32, MemoryOrder::Sequential as i128));
        arguments.extend(std::iter::repeat_n((order, CType::INT), orders));
        self.call_runtime(name, Effects::Any, &arguments, result)
    }

    pub(super) fn load_atomic(&mut self, place: Place) -> Operand {
        let Some(bits) = self.atomic_type(place.ty) else {
            let result = self.temporary(place.ty);
            self.generic_atomic("__atomic_load", &[place, result], 1, CType::VOID);
            return self.load_plainly(result);
        };
        let bits = self.emit(Op::Atomic(AtomicOp::Load, MemoryOrder::Sequential), &[place.address], bits);
        self.value_from_bits(bits, place.ty)
    }

    pub(super) fn store_atomic(&mut self, place: Place, value: Operand) {
        if let Some(bits) = self.atomic_type(place.ty) {
            let bits = self.bits_of(value, place.ty, bits);
            self.emit_statement(Op::Atomic(AtomicOp::Store, MemoryOrder::Sequential), &[place.address, bits], &[]);
        } else {
            let source = self.in_memory(value, place.ty);
            self.generic_atomic("__atomic_store", &[place, source], 1, CType::VOID);
        }
    }

    /// Stores `desired` if `place` holds what `expected` does, and otherwise updates `expected`. Gives a `BOOL`.
    fn compare_exchange(&mut self, place: Place, expected: Place, desired: Operand, order: MemoryOrder) -> Value {
        let Some(bits) = self.atomic_type(place.ty) else {
            let desired = self.in_memory(desired, place.ty);
            let stored = self.generic_atomic("__atomic_compare_exchange", &[place, expected, desired], 2, CType::BOOL);
            return self.compare_with_zero(Comparison::Ne, stored.scalar());
        };
        let (wanted, desired) = (self.load_raw(expected, 0, bits), self.bits_of(desired, place.ty, bits));
        let found = self.emit(Op::Atomic(AtomicOp::CompareExchange, order), &[place.address, wanted, desired], bits);
        let stored = self.compare(Comparison::Eq, found, wanted);
        // Once the exchange has succeeded, `expected` may belong to another thread.
        self.choose(stored, |this, stored| {
            if !stored {
                this.store_raw(expected, 0, found);
            }
            Operand::Void
        });
        stored
    }

    /// The old and the new value of an `_Atomic` place that `update` changes.
    pub(super) fn modify_atomic(&mut self, place: Place, update: ExprId) -> [Operand; 2] {
        if let Some((operation, operand)) = self.single_operation(update) {
            let operand = self.scalar(operand);
            return self.fetch_and(operation, place, operand, MemoryOrder::Sequential).map(Operand::Scalar);
        }
        let first = self.load_atomic(place);
        let expected = self.copy_to_temporary(first, place.ty);
        let (retry, done) = (self.func.add_block(), self.func.add_block());
        self.enter(retry);
        let old = self.load_plainly(expected);
        let new = self.updated(old, place.ty, update);
        let stored = self.compare_exchange(place, expected, new, MemoryOrder::Sequential);
        self.branch(stored, done, retry);
        self.enter(done);
        [old, new]
    }

    /// The operation and its right operand, if `update` is one that an atomic instruction can do.
    fn single_operation(&self, update: ExprId) -> Option<(AtomicOperation, ExprId)> {
        let (op, left, right) = match self.tree[update].kind {
            ExprKind::Binary(op, left, right) => (op, left, right),
            ExprKind::PointerAdd(left, right) => (tree::BinaryOp::Add, left, right),
            _ => return None,
        };
        let operation = match op {
            tree::BinaryOp::Add => AtomicOperation::Add,
            tree::BinaryOp::Subtract => AtomicOperation::Subtract,
            tree::BinaryOp::And => AtomicOperation::And,
            tree::BinaryOp::Or => AtomicOperation::Or,
            tree::BinaryOp::Xor => AtomicOperation::Xor,
            _ => return None,
        };
        let is_integer = scalar_type(self.types, self.tree[update].ty).is_some_and(|ty| !ty.is_float());
        (is_integer && self.tree[left].kind == ExprKind::Old).then_some((operation, right))
    }

    /// The old and the new value.
    fn fetch_and(
        &mut self,
        operation: AtomicOperation,
        place: Place,
        operand: Value,
        order: MemoryOrder,
    ) -> [Value; 2] {
        let (atomic, op) = match operation {
            AtomicOperation::Add => (AtomicOp::Add, BinaryOp::Add),
            AtomicOperation::Subtract => (AtomicOp::Sub, BinaryOp::Sub),
            AtomicOperation::And => (AtomicOp::And, BinaryOp::And),
            AtomicOperation::Or => (AtomicOp::Or, BinaryOp::Or),
            AtomicOperation::Xor => (AtomicOp::Xor, BinaryOp::Xor),
            AtomicOperation::Nand => (AtomicOp::Nand, BinaryOp::And),
        };
        let operand = self.as_integer(operand);
        let old = self.emit(Op::Atomic(atomic, order), &[place.address, operand], self.func.ty(operand));
        let mut new = self.binary(op, old, operand);
        if operation == AtomicOperation::Nand {
            new = self.unary(UnaryOp::Not, new);
        }
        [old, new].map(|value| self.bitcast(value, self.scalar_type(place.ty)))
    }

    /// An order that is not a valid constant is taken as the strongest.
    fn memory_order(&mut self, id: ExprId) -> MemoryOrder {
        let order = self.scalar(id);
        self.func
            .constant(order)
            .and_then(|order| ORDERS.get(order as usize).copied())
            .unwrap_or(MemoryOrder::Sequential)
    }

    pub(super) fn fence(&mut self, op: AtomicOp, order: ExprId) {
        let order = self.memory_order(order);
        if order != MemoryOrder::Relaxed {
            self.emit_statement(Op::Atomic(op, order), &[], &[]);
        }
    }

    /// `(pointer, order)` for a load, or `(pointer, value, order)` for a store or an exchange.
    pub(super) fn atomic_access(&mut self, op: AtomicOp, arguments: &[ExprId], ty: CType) -> Operand {
        let mut args = vec![self.scalar(arguments[0])];
        if op != AtomicOp::Load {
            let value = self.scalar(arguments[1]);
            args.push(self.as_integer(value));
        }
        let order = match (op, self.memory_order(arguments[arguments.len() - 1])) {
            (AtomicOp::Load, MemoryOrder::Release | MemoryOrder::AcquireRelease)
            | (AtomicOp::Store, MemoryOrder::Acquire | MemoryOrder::AcquireRelease) => MemoryOrder::Sequential,
            (_, order) => order,
        };
        if op == AtomicOp::Store {
            self.emit_statement(Op::Atomic(op, order), &args, &[]);
            return Operand::Void;
        }
        let bits = self.emit(Op::Atomic(op, order), &args, int_type(self.scalar_type(ty).bytes().into()));
        self.value_from_bits(bits, ty)
    }

    pub(super) fn atomic_modify(&mut self, operation: AtomicOperation, arguments: &[ExprId], ty: CType) -> [Value; 2] {
        let (pointer, operand) = (self.scalar(arguments[0]), self.scalar(arguments[1]));
        let order = self.memory_order(arguments[2]);
        self.fetch_and(operation, self.pointee(pointer, ty), operand, order)
    }

    pub(super) fn atomic_compare_exchange(&mut self, arguments: &[ExprId]) -> Value {
        let ty = self.tree[arguments[2]].ty;
        let [place, expected] = [0, 1].map(|index| {
            let pointer = self.scalar(arguments[index]);
            self.pointee(pointer, ty)
        });
        let desired = self.value(arguments[2]);
        let order = strongest(self.memory_order(arguments[3]), self.memory_order(arguments[4]));
        self.compare_exchange(place, expected, desired, order)
    }
}
