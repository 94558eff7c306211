//! GNU vectors. A vector lives in memory like an array, until the `ssa` pass finds otherwise.
//! An operation loads its operands whole if the target has a pattern for it, and is else done lane by lane.

use super::alias::Route;
use super::arithmetic::lowered_comparison;
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::tree;
use crate::c::types::TypeKind;
use crate::gimple::{Intrinsic, Op, Type, Value};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::mode::Mode;
use crate::target::queries::{does_whole_vectors, holds_whole_vectors, lanewise_shift};

impl Lowering<'_, '_> {
    /// The type of a vector's lanes, their size and their number.
    fn lanes(&self, ty: CType) -> (CType, u64, u64) {
        let TypeKind::Vector { element, lanes } = self.types.kind(ty) else { unreachable!("the type is a vector") };
        (element, self.scalar_type(element).bytes().into(), lanes.into())
    }

    fn lane(&mut self, vector: Place, index: u64) -> Value {
        let (lane, size, _) = self.lanes(vector.ty);
        self.load_raw(vector, index * size, self.scalar_type(lane))
    }

    /// A new vector, each of whose lanes `make` gives from its index.
    fn build_vector(&mut self, ty: CType, mut make: impl FnMut(&mut Self, u64) -> Value) -> Operand {
        let (_, size, count) = self.lanes(ty);
        let vector = self.temporary(ty);
        for index in 0..count {
            let lane = make(self, index);
            self.store_raw(vector, index * size, lane);
        }
        Operand::Memory(vector)
    }

    /// The type of a vector as one value. The lanes of a constant are not numbered as big-endian memory has them.
    fn whole_type(&self, ty: CType) -> Option<Type> {
        let holds = |ty: &Type| holds_whole_vectors(self.machine(), ty.mode);
        self.machine_type(ty).filter(|ty| !self.types.layout.big_endian && holds(ty))
    }

    /// A new vector of type `ty` that holds `value`.
    pub(super) fn vector_of(&mut self, value: Value, ty: CType) -> Operand {
        let vector = self.temporary(ty);
        self.store_raw(vector, 0, value);
        Operand::Memory(vector)
    }

    pub(super) fn splat(&mut self, lane: Value, ty: CType) -> Operand {
        let Some(whole) = self.whole_type(ty) else { return self.build_vector(ty, |_, _| lane) };
        let value = self.intrinsic(Intrinsic::Splat, &[lane], whole);
        self.vector_of(value, ty)
    }

    /// Does `op` on the whole vectors if the target can, and else `operation` on each lane.
    pub(super) fn map_vectors<const N: usize>(
        &mut self,
        op: Option<Op>,
        operands: [Place; N],
        ty: CType,
        operation: impl Fn(&mut Self, [Value; N]) -> Value,
    ) -> Operand {
        let is_whole = |&(op, (from, to)): &(Op, (Type, Type))| match op {
            Op::Binary(shift, _) if shift.is_shift() && lanewise_shift(self.machine(), op, to.mode).is_some() => true,
            Op::Binary(shift, _) if shift.is_shift() && to.bits() <= self.types.layout.word.bits() => false,
            _ => does_whole_vectors(self.machine(), op, from.mode, to.mode),
        };
        let types = self.whole_type(operands[0].ty).zip(self.whole_type(ty));
        let Some((op, (from, to))) = op.zip(types).filter(is_whole) else {
            return self.map_lanes(operands, ty, operation);
        };
        let values = operands.map(|operand| self.load_raw(operand, 0, from));
        let value = self.emit(op, &values, to);
        self.vector_of(value, ty)
    }

    pub(super) fn shift_vector(&mut self, op: tree::BinaryOp, vector: Place, count: Value, ty: CType) -> Operand {
        let lane = self.component(ty);
        let is_whole = |&(op, ty): &(Op, Type)| does_whole_vectors(self.machine(), op, ty.mode, ty.mode);
        let Some((op, whole)) = self.lanewise(op, lane).zip(self.whole_type(ty)).filter(is_whole) else {
            return self.map_lanes([vector], ty, |this, [left]| this.scalar_binary(op, left, count, lane));
        };
        let count = self.resize(count, false, self.scalar_type(lane));
        let operands = [self.load_raw(vector, 0, whole), self.intrinsic(Intrinsic::Splat, &[count], whole)];
        let value = self.emit(op, &operands, whole);
        self.vector_of(value, ty)
    }

    fn map_lanes<const N: usize>(
        &mut self,
        operands: [Place; N],
        ty: CType,
        operation: impl Fn(&mut Self, [Value; N]) -> Value,
    ) -> Operand {
        self.build_vector(ty, |this, index| {
            let lanes = operands.map(|operand| this.lane(operand, index));
            operation(this, lanes)
        })
    }

    pub(super) fn compare_vectors(&mut self, comparison: tree::Comparison, operands: [Place; 2], ty: CType) -> Operand {
        let (compared, result) = (self.component(operands[0].ty), self.scalar_type(self.component(ty)));
        let signed = self.types.is_float(compared) || self.types.is_signed(compared);
        if let (test, false) = lowered_comparison(comparison, signed)
            && let Some((from, to)) = self.whole_type(operands[0].ty).zip(self.whole_type(ty))
            && does_whole_vectors(self.machine(), Op::Compare(test), from.mode, to.mode)
        {
            let values = operands.map(|operand| self.load_raw(operand, 0, from));
            let mask = self.emit(Op::Compare(test), &values, Type::of(from.mode.with_element(Mode::BI)));
            let value = self.emit(Op::Convert(Conversion::SignExtend), &[mask], to);
            return self.vector_of(value, ty);
        }
        self.map_lanes(operands, ty, |this, [left, right]| {
            let holds = this.compare_scalars(comparison, left, right, compared);
            let bit = this.resize(holds, false, result);
            this.unary(UnaryOp::Neg, bit)
        })
    }

    pub(super) fn shuffle(&mut self, sources: [Place; 2], mask: Place, ty: CType) -> Operand {
        let (lane, size, count) = self.lanes(sources[0].ty);
        let half = self.size_constant(size * count);
        let joined = Place::new(self.new_slot(2 * size * count, sources[0].align, None), sources[0].align, lane);
        for (index, source) in (0..).zip(sources) {
            let part = self.part(joined, index * size * count, source.ty);
            self.copy(part, source, half);
        }
        self.build_vector(ty, |this, index| {
            let selector = this.lane(mask, index);
            let selector = this.resize(selector, false, this.size_type());
            let selector = this.binary_constant(BinaryOp::And, selector, (2 * count - 1).into());
            let offset = this.binary_constant(BinaryOp::Mul, selector, size.into());
            let address = this.pointer_add(joined.address, offset);
            let chosen = Place { address, align: joined.align.at_offset(size as i64), route: Route::Untyped, ..joined };
            this.load_plainly(chosen).scalar()
        })
    }
}
