//! GNU vectors. A vector lives in memory like an array, and each operation on it is done lane by lane.

use super::alias::Route;
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::tree;
use crate::c::types::TypeKind;
use crate::gimple::Value;
use crate::support::arith::{BinaryOp, UnaryOp};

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
    pub(super) fn build_vector(&mut self, ty: CType, mut make: impl FnMut(&mut Self, u64) -> Value) -> Operand {
        let (_, size, count) = self.lanes(ty);
        let vector = self.temporary(ty);
        for index in 0..count {
            let lane = make(self, index);
            self.store_raw(vector, index * size, lane);
        }
        Operand::Memory(vector)
    }

    pub(super) fn map_lanes<const N: usize>(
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
