//! Bit-fields: reads and writes them through the aligned units of memory that hold their bits.
//!
//! A unit stays inside the run of adjacent bit-fields and its padding, because another thread may be writing the
//! members on either side. An ordinary bit-field lies in one unit; a packed one may need several.

use std::ops::Range;

use smallvec::SmallVec;

use super::Lowering;
use super::emit::int_type;
use super::place::Place;
use crate::c::types::{Field, FieldId, Size};
use crate::gimple::{Type, Value};
use crate::support::arith::BinaryOp;

/// The share of a bit-field that lies in one unit.
struct Share {
    /// The unit's place in the record, and its type.
    offset: u64,
    unit: Type,
    width: u32,
    /// Where the share's lowest bit is in the unit, and in the field's value.
    in_unit: u32,
    in_value: u32,
}

/// No unit is wider, so no member further away can matter.
const WIDEST_UNIT: u64 = 8;

/// Shifts and masks are made at least as wide as `int`, as they would be in C.
fn working_type(types: [Type; 2]) -> Type {
    types.into_iter().chain([Type::I32]).max_by_key(|ty| ty.bits()).unwrap_or(Type::I32)
}

impl Lowering<'_, '_> {
    /// The bytes of the record that a write to the field may also rewrite.
    fn writable_bytes(&self, id: FieldId) -> Range<u64> {
        let (field, types) = (self.types[id], self.types);
        let record = &types[field.record];
        let end_of = |field: &Field| match field.bits {
            Some(bits) => field.offset + (u64::from(bits.start) + u64::from(bits.width)).div_ceil(8),
            None => field.offset + types.fixed_size(field.ty).unwrap_or(0),
        };
        let size = if let Size::Fixed(size) = record.size { size } else { end_of(&field) };
        if record.is_union {
            return 0..size;
        }
        // Its neighbours have offsets that only the running program knows.
        if field.offset_variable.is_some() {
            return 0..end_of(&field);
        }
        let (before, after) = record.fields.split_at(record.fields.partition_point(|&other| other < id));
        let ends_run = |other: &&Field| other.bits.is_none_or(|bits| bits.width == 0);
        let is_far = |other: &Field| other.offset.abs_diff(field.offset) > 4 * WIDEST_UNIT;
        let first = before.iter().rev().map(|&other| &types[other]).find(|other| ends_run(other) || is_far(other));
        let last = after.iter().map(|&other| &types[other]).find(|other| ends_run(other) || is_far(other));
        first.map_or(0, end_of)..last.map_or(size, |next| next.offset)
    }

    fn shares(&self, record: Place, id: FieldId) -> SmallVec<[Share; 2]> {
        let field = self.types[id];
        let bits = field.bits.expect("the field is a bit-field");
        let writable = self.writable_bytes(id);
        let declared = self.types.fixed_size(field.ty).unwrap_or(1);
        let widest = declared.min(self.types.layout.word.bytes().into()).min(record.align.bytes());
        let (mut shares, mut done, total) = (SmallVec::new(), 0, u32::from(bits.width));
        while done < total {
            let bit = u32::from(bits.start) + done;
            let byte = field.offset + u64::from(bit / 8);
            let units = [WIDEST_UNIT, 4, 2].into_iter().map(|size| (byte - byte % size, size));
            let fits = |&(offset, size): &(u64, u64)| {
                size <= widest && writable.start <= offset && offset + size <= writable.end
            };
            let (offset, size) = units.into_iter().find(fits).unwrap_or((byte, 1));
            let skipped = (byte - offset) as u32 * 8 + bit % 8;
            let room = size as u32 * 8 - skipped;
            let width = room.min(total - done);
            let (in_unit, in_value) = if self.types.layout.big_endian != record.is_reversed {
                (room - width, total - done - width)
            } else {
                (skipped, done)
            };
            shares.push(Share { offset, unit: int_type(size), width, in_unit, in_value });
            done += width;
        }
        shares
    }

    fn load_unit(&mut self, record: Place, share: &Share) -> Value {
        let unit = self.load_raw(record, share.offset, share.unit);
        self.in_storage_order(record, unit)
    }

    pub(super) fn load_bit_field(&mut self, record: Place, id: FieldId) -> Value {
        let (ty, signed) = (self.scalar_type(record.ty), self.types.is_signed(self.types[id].ty));
        let shares = self.shares(record, id);
        let width: u32 = shares.iter().map(|share| share.width).sum();
        let working = working_type([ty, self.scalar_type(self.types[id].ty)]);
        let mut value = None;
        for share in &shares {
            let unit = self.load_unit(record, share);
            let unit = self.resize(unit, false, working);
            let bits = if signed && share.in_value + share.width == width {
                let high =
                    self.binary_constant(BinaryOp::Shl, unit, (working.bits() - share.in_unit - share.width).into());
                self.binary_constant(BinaryOp::AShr, high, (working.bits() - share.width).into())
            } else {
                let low = self.binary_constant(BinaryOp::LShr, unit, share.in_unit.into());
                let reaches_top = share.in_unit + share.width == share.unit.bits();
                if reaches_top { low } else { self.keep_low_bits(low, share.width, false) }
            };
            let bits = self.binary_constant(BinaryOp::Shl, bits, share.in_value.into());
            value = Some(value.map_or(bits, |others| self.binary(BinaryOp::Or, others, bits)));
        }
        self.resize(value.expect("a named bit-field has bits"), signed, ty)
    }

    /// Returns what the field then holds.
    pub(super) fn store_bit_field(&mut self, record: Place, id: FieldId, value: Value) -> Value {
        let (ty, signed) = (self.func.ty(value), self.types.is_signed(self.types[id].ty));
        let working = working_type([ty, self.scalar_type(self.types[id].ty)]);
        let value = self.resize(value, signed, working);
        let shares = self.shares(record, id);
        for share in &shares {
            let mut bits = self.binary_constant(BinaryOp::LShr, value, share.in_value.into());
            if share.width < share.unit.bits() {
                bits = self.keep_low_bits(bits, share.width, false);
                bits = self.binary_constant(BinaryOp::Shl, bits, share.in_unit.into());
                let unit = self.load_unit(record, share);
                let unit = self.resize(unit, false, working);
                let others = self.binary_constant(BinaryOp::And, unit, !(((1 << share.width) - 1) << share.in_unit));
                bits = self.binary(BinaryOp::Or, others, bits);
            }
            let unit = self.resize(bits, false, share.unit);
            let unit = self.in_storage_order(record, unit);
            self.store_raw(record, share.offset, unit);
        }
        let held = self.keep_low_bits(value, shares.iter().map(|share| share.width).sum(), signed);
        self.resize(held, signed, ty)
    }
}
