//! The builtins for arithmetic that reports its overflow or carry.

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{BinaryOp, Comparison, ExprId, ExprKind};
use crate::c::types::{Type, TypeKind, Variant};
use crate::support::source::Location;

impl Checker<'_> {
    /// `None` if the arguments have the wrong types.
    pub(super) fn overflow(
        &mut self,
        operation: BinaryOp,
        stores: bool,
        values: &[ExprId],
        location: Location,
    ) -> Option<ExprId> {
        let (types, &[left, right, third]) = (self.types(), values) else { return None };
        let ty = if stores { types.pointee(self.ty(third)).filter(|ty| !ty.is_const())? } else { self.ty(third) };
        let is_plain = matches!(types.kind(ty), TypeKind::Int(_)) && !types.is_bool(ty);
        if !(is_plain && types.is_integer(self.ty(left)) && types.is_integer(self.ty(right))) {
            return None;
        }
        if stores {
            return Some(self.builtin(Builtin::Overflow(operation), values, Type::BOOL, location));
        }
        let precision = self.bit_field_width(third).or(types.variant(ty).precision);
        let ty = self.tree.types.with_variant(ty, Variant { precision, ..Variant::default() });
        let types = self.types();
        let operands = self
            .int_value(left)
            .zip(self.int_value(right))
            .filter(|_| [left, right].iter().all(|&value| types.precision(self.ty(value)) < 128));
        let exact = operands.and_then(|(one, other)| match operation {
            BinaryOp::Add => one.checked_add(other),
            BinaryOp::Subtract => one.checked_sub(other),
            _ => one.checked_mul(other),
        });
        let result = match exact {
            Some(exact) => {
                let overflows = types.wrap(ty, exact) != exact || exact < 0 && !types.is_signed(ty);
                self.folded(ExprKind::Int(overflows.into()), Type::BOOL, &[left, right], location)
            }
            None => self.overflow_test(operation, [left, right], ty, location),
        };
        Some(self.keeping_effects(&[third], result))
    }

    /// Whether the exact result does not fit `ty`, which may have the precision of a bit-field.
    fn overflow_test(
        &mut self,
        operation: BinaryOp,
        [left, right]: [ExprId; 2],
        ty: Type,
        location: Location,
    ) -> ExprId {
        let whole = self.types().main(ty);
        let scratch = self.hidden_variable(whole, location);
        let scratch = self.reference(scratch, location);
        let pointer = self.address(scratch, whole, location);
        let overflows = self.builtin(Builtin::Overflow(operation), &[left, right, pointer], Type::BOOL, location);
        if whole == ty {
            return overflows;
        }
        let stored = self.load(scratch);
        let kept = self.convert(stored, ty);
        let loses_bits = self.compare(Comparison::NotEqual, stored, kept, Type::BOOL, location);
        self.binary(BinaryOp::Or, overflows, loses_bits, location)
    }

    /// The arguments are two operands, the carry or borrow in, and where to store that which goes out.
    pub(super) fn with_carry(
        &mut self,
        operation: BinaryOp,
        arguments: &[ExprId],
        ty: Type,
        location: Location,
    ) -> ExprId {
        let mut setup = Vec::new();
        let [left, right, carry] = [0, 1, 2].map(|index| self.shared(arguments[index], &mut setup));
        let wrapped = if operation == BinaryOp::Add { Comparison::Less } else { Comparison::Greater };
        let mut step = |before, operand| {
            let after = self.binary(operation, before, operand, location);
            let after = self.shared(after, &mut setup);
            (after, self.compare(wrapped, after, before, ty, location))
        };
        let (partial, first_out) = step(left, right);
        let (result, second_out) = step(partial, carry);
        let (place, value) =
            (self.dereference(arguments[3], location), self.binary(BinaryOp::Or, first_out, second_out, location));
        setup.push(self.node(ExprKind::Assign { place, value }, ty, location));
        self.after(setup, result)
    }
}
