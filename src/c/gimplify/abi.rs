//! Describes C types to the target's calling convention, and cuts objects into the pieces that it asks for.

use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::emit::{int_type, scalar_type};
use super::place::Place;
use super::{CType, Lowering, Unit};
use crate::c::types::{Length, TypeKind};
use crate::gimple::{Type, Value};
use crate::support::arith::BinaryOp;
use crate::support::memory::Align;
use crate::target::abi::{AbiType, CallPlan, Class, Param, Passing, Piece, Shape};

/// No convention looks inside an aggregate that has more scalars.
const MOST_LEAVES: usize = 4;

impl Unit<'_> {
    pub(super) fn abi_type(&self, ty: CType) -> AbiType {
        let types = &self.tree.types;
        let shape = match scalar_type(types, ty) {
            Some(scalar) => Shape::Scalar { ty: scalar, signed: types.is_signed(ty) },
            None => {
                let mut leaves = Vec::new();
                Shape::Aggregate { leaves: self.collect_leaves(ty, 0, &mut leaves).map(|()| leaves) }
            }
        };
        let class = match types.kind(ty) {
            TypeKind::Complex(_) => Class::Complex,
            TypeKind::Vector { element, .. } if !types.is_float(element) => Class::IntegerVector,
            _ => Class::Other,
        };
        // An `aligned` typedef does not change how its type is passed.
        AbiType {
            size: types.fixed_size(ty).unwrap_or(AbiType::VARIABLE_SIZE),
            align: Align::of(types.align(types.main(ty)).into()),
            shape,
            class,
        }
    }

    /// `None` if `ty` is more than a few scalars.
    fn collect_leaves(&self, ty: CType, offset: u64, leaves: &mut Vec<Piece>) -> Option<()> {
        let types = &self.tree.types;
        let mut repeat = |element, count| {
            let size = types.fixed_size(element)?;
            (0..count).try_for_each(|index| self.collect_leaves(element, offset + index * size, leaves))
        };
        match types.kind(ty) {
            _ if types.fixed_size(ty)? == 0 => {}
            TypeKind::Complex(part) => repeat(part, 2)?,
            TypeKind::Array { element, length: Length::Fixed(count @ ..=4), .. } => repeat(element, count)?,
            TypeKind::Record(id) if !types[id].is_union => {
                for field in types[id].fields.iter().map(|&field| &types[field]) {
                    match field.bits {
                        None => self.collect_leaves(field.ty, offset + field.offset, leaves)?,
                        Some(bits) if bits.width == 0 => {}
                        Some(bits) => {
                            let bytes = (u32::from(bits.start) + u32::from(bits.width)).div_ceil(8).min(16);
                            leaves.push(Piece {
                                offset: offset + field.offset,
                                bytes,
                                ty: int_type(bytes.next_power_of_two().into()),
                            });
                        }
                    }
                }
            }
            _ => leaves.push(scalar_type(types, ty).map(|ty| Piece { offset, bytes: ty.bytes(), ty })?),
        }
        (leaves.len() <= MOST_LEAVES).then_some(())
    }

    pub(super) fn has_values(&self, ty: CType) -> bool {
        self.tree.types.is_complete(ty) || self.tree.types.sizeless(ty).is_some()
    }

    /// `named` is the number of named parameters of a variadic function.
    pub(super) fn plan(&self, arguments: impl Iterator<Item = CType>, named: Option<usize>, result: CType) -> CallPlan {
        let types: SmallVec<[CType; 8]> = arguments.collect();
        let stand_in =
            |index| self.transparent_member(types[index]).filter(|_| named.is_none_or(|count| index < count));
        let arguments: Vec<_> =
            (0..types.len()).map(|index| self.abi_type(stand_in(index).unwrap_or(types[index]))).collect();
        let result = self.has_values(result).then(|| self.abi_type(result));
        let mut plan = self.target.classify_call(&arguments, named, result.as_ref());
        for (index, (passing, argument)) in plan.params.iter_mut().zip(&arguments).enumerate() {
            if let (Some(_), Passing::Direct, &Shape::Scalar { ty, .. }) = (stand_in(index), &*passing, &argument.shape)
            {
                *passing = Passing::Pieces(vec![Piece { offset: 0, bytes: ty.bytes(), ty }]);
            }
        }
        plan
    }

    /// The type as which a transparent union is passed: that of its first member.
    fn transparent_member(&self, ty: CType) -> Option<CType> {
        let types = &self.tree.types;
        let first = types[*types.transparent_members(ty).first()?].ty;
        ((types.is_integer(first) || types.is_pointer(first)) && types.size(first) == types.size(ty)).then_some(first)
    }

    /// How to call a function of type `function` with arguments of the given types.
    pub(super) fn call_plan(&mut self, function: CType, arguments: impl Iterator<Item = CType>) -> Rc<CallPlan> {
        if let Some(plan) = self.plans.get(&function) {
            return plan.clone();
        }
        let signature = self.tree.types.signature(function).expect("a callee has a function type");
        let plan =
            Rc::new(self.plan(arguments, signature.variadic.then_some(signature.parameters.len()), signature.result));
        if signature.prototyped && !signature.variadic {
            self.plans.insert(function, plan.clone());
        }
        plan
    }

    pub(super) fn add_static_chain(&self, plan: &mut CallPlan) {
        let pointer = self.target.scalar_param(Type::pointer(self.tree.types.layout.pointer), false);
        Arc::make_mut(&mut plan.signature).params.push(Param { is_static_chain: true, ..pointer });
    }

    pub(super) fn is_returned_in_memory(&self, ty: CType) -> bool {
        self.plan(std::iter::empty(), None, ty).result == Passing::Reference
    }

    /// Whether a call to a function of this type leaves none of its arguments in memory.
    pub(super) fn takes_only_values(&self, function: CType) -> bool {
        self.tree.types.signature(function).is_some_and(|signature| {
            let plan = self.plan(signature.parameters.iter().copied(), None, signature.result);
            let is_value = |passing: &Passing| matches!(passing, Passing::Direct | Passing::Pieces(_));
            signature.prototyped && !signature.variadic && plan.params.iter().all(is_value)
        })
    }
}

impl Lowering<'_, '_> {
    /// Cuts a piece that does not fill its type into powers of two: each one's offset, size and shift.
    fn fragments(&self, piece: Piece) -> impl Iterator<Item = (u64, u64, i128)> + use<> {
        let (bytes, room, big_endian) =
            (u64::from(piece.bytes), u64::from(piece.ty.bytes()), self.types.layout.big_endian);
        [8, 4, 2, 1].into_iter().filter(move |size| bytes & size != 0).map(move |size| {
            let before = bytes & !(2 * size - 1);
            (piece.offset + before, size, i128::from(8 * if big_endian { room - before - size } else { before }))
        })
    }

    pub(super) fn load_piece(&mut self, object: Place, piece: Piece) -> Value {
        if piece.bytes == piece.ty.bytes() {
            return self.load_raw(object, piece.offset, piece.ty);
        }
        let whole = int_type(piece.ty.bytes().into());
        let mut value = None;
        for (offset, size, shift) in self.fragments(piece) {
            let fragment = self.load_raw(object, offset, int_type(size));
            let fragment = self.resize(fragment, false, whole);
            let fragment = self.binary_constant(BinaryOp::Shl, fragment, shift);
            value = Some(value.map_or(fragment, |others| self.binary(BinaryOp::Or, others, fragment)));
        }
        let value = value.unwrap_or_else(|| self.undefined(whole));
        self.bitcast(value, piece.ty)
    }

    pub(super) fn store_pieces(&mut self, object: Place, pieces: &[Piece], values: impl Iterator<Item = Value>) {
        for (&piece, value) in pieces.iter().zip(values) {
            if piece.bytes == piece.ty.bytes() {
                self.store_raw(object, piece.offset, value);
                continue;
            }
            let value = self.as_integer(value);
            for (offset, size, shift) in self.fragments(piece) {
                let fragment = self.binary_constant(BinaryOp::LShr, value, shift);
                let fragment = self.resize(fragment, false, int_type(size));
                self.store_raw(object, offset, fragment);
            }
        }
    }
}
