//! Expressions: sends each kind to the module that lowers it.

use super::{CType, Lowering, Operand};
use crate::c::tree::{ExprFlags, ExprId, ExprKind};
use crate::c::types::TypeKind;
use crate::gimple::Value;

impl Lowering<'_, '_> {
    pub(super) fn scalar(&mut self, id: ExprId) -> Value {
        self.value(id).scalar()
    }

    /// Evaluates a place or a value for its side effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        let expr = self.tree[id];
        if !expr.flags.intersects(ExprFlags::SIDE_EFFECTS | ExprFlags::HAS_LABEL) {
            return;
        }
        match expr.kind {
            ExprKind::Decl(_) | ExprKind::String(_) => {}
            ExprKind::CompoundLiteral(_) | ExprKind::Deref(_) | ExprKind::Member { .. } | ExprKind::Element { .. } => {
                self.place(id);
            }
            ExprKind::Convert(operand) => self.discard(operand),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.discard(second);
            }
            ExprKind::And(..) | ExprKind::Or(..) => {
                let done = self.func.add_block();
                self.branch_on(id, done, done);
                self.enter(done);
            }
            _ => _ = self.value(id),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Operand {
        let expr = self.tree[id];
        let ty = expr.ty;
        match expr.kind {
            ExprKind::Error => unreachable!("a unit with errors is not lowered"),
            ExprKind::Decl(_)
            | ExprKind::String(_)
            | ExprKind::CompoundLiteral(_)
            | ExprKind::Deref(_)
            | ExprKind::Member { .. }
            | ExprKind::Element { .. } => self.read(id, ty),
            ExprKind::Load(place) => self.read(place, ty),
            ExprKind::Int(value) => Operand::Scalar(self.constant(self.scalar_type(ty), value)),
            ExprKind::Float(bits) => Operand::Scalar(self.func.new_constant(self.scalar_type(ty), bits)),
            ExprKind::AddressOf(place) => {
                let place = self.place(place);
                Operand::Scalar(self.plain_address(place))
            }
            ExprKind::LabelAddress(label) => Operand::Scalar(self.label_address(label)),
            ExprKind::Convert(operand) if self.types.is_void(ty) => {
                self.discard(operand);
                Operand::Void
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, self.tree[operand].ty, ty)
            }
            ExprKind::Bitcast(operand) => {
                let value = self.value(operand);
                self.reinterpret(value, self.tree[operand].ty, ty)
            }
            ExprKind::Splat(lane) => {
                let lane = self.scalar(lane);
                self.splat(lane, ty)
            }
            ExprKind::Complex { real, imaginary } => Operand::Complex([self.scalar(real), self.scalar(imaginary)]),
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand);
                self.unary_operation(op, value, ty)
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.value(left), self.value(right)];
                self.binary_operation(op, operands, ty)
            }
            ExprKind::Compare(comparison, left, right) if self.types.is_vector(ty) => {
                let operands = [self.place(left), self.place(right)];
                self.compare_vectors(comparison, operands, ty)
            }
            ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) => {
                let truth = self.truth(id);
                Operand::Scalar(self.resize(truth, false, self.scalar_type(ty)))
            }
            ExprKind::PointerAdd(pointer, bytes) => {
                let (pointer, bytes) = (self.scalar(pointer), self.scalar(bytes));
                Operand::Scalar(self.pointer_add(pointer, bytes))
            }
            ExprKind::Conditional { condition, then, otherwise } => self.conditional(condition, [then, otherwise], ty),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.value(second)
            }
            ExprKind::Assign { place, value } => self.assign(place, value, ty),
            ExprKind::Modify { place, update, postfix } => self.modify(place, update, postfix, ty),
            ExprKind::Old => self.held_as(self.old.0, self.old.1, ty),
            ExprKind::Call { callee, arguments } => self.call(callee, self.tree.list(arguments), &expr),
            ExprKind::Builtin { builtin, arguments } => self.builtin(builtin, self.tree.list(arguments), &expr),
            ExprKind::Statements { block, value } => self.statement_expression(block, value),
        }
    }

    fn read(&mut self, id: ExprId, ty: CType) -> Operand {
        let place = self.place(id);
        let value = self.load(place);
        self.held_as(value, place.ty, ty)
    }

    /// What a place of type `from` holds, as a value of type `to`. The two differ in size only for a bit-field.
    fn held_as(&mut self, value: Operand, from: CType, to: CType) -> Operand {
        match (value, self.types.kind(to)) {
            (Operand::Scalar(value), TypeKind::Int(_) | TypeKind::Enum(_)) => {
                Operand::Scalar(self.resize(value, self.types.is_signed(from), self.scalar_type(to)))
            }
            _ => value,
        }
    }

    fn assign(&mut self, place: ExprId, value: ExprId, ty: CType) -> Operand {
        // The value goes first, so that the address need not be kept across the calls in it.
        let value = self.value(value);
        let place = self.place(place);
        let held = self.store(place, value);
        self.held_as(held, place.ty, ty)
    }

    fn modify(&mut self, place: ExprId, update: ExprId, postfix: bool, ty: CType) -> Operand {
        let place = self.place(place);
        let [old, new] = if place.ty.is_atomic() {
            self.modify_atomic(place, update)
        } else {
            let mut old = self.load(place);
            if postfix && matches!(old, Operand::Memory(_)) {
                old = Operand::Memory(self.copy_to_temporary(old, ty));
            }
            let new = self.updated(old, place.ty, update);
            [old, self.store(place, new)]
        };
        self.held_as(if postfix { old } else { new }, place.ty, ty)
    }

    pub(super) fn updated(&mut self, old: Operand, ty: CType, update: ExprId) -> Operand {
        let outer = std::mem::replace(&mut self.old, (old, ty));
        let new = self.value(update);
        self.old = outer;
        new
    }
}
