//! Constant initializers, and the bytes and addresses that they make.

use crate::c::sema::Checker;
use crate::c::sema::expr::Address;
use crate::c::tree::{
    BinaryOp, Comparison, DataPiece, DataValue, ExprFlags, ExprId, ExprKind, InitializerEntry, LabelId, StaticData,
    UnaryOp,
};
use crate::c::types::{FieldId, Type, wrap};
use crate::diagnostics::msg;
use crate::support::float;

/// A gap of at most this many bytes is filled with zeros, and not left between two pieces.
const SMALL_GAP: u64 = 8;

/// The bytes at `offset`, added to `pieces` as zeros if they are new. Calls come in ascending order.
fn bytes_at(pieces: &mut Vec<DataPiece>, offset: u64, length: usize) -> &mut [u8] {
    let continues = |piece: &DataPiece| matches!(&piece.value, DataValue::Bytes(bytes) if offset <= piece.offset + bytes.len() as u64 + SMALL_GAP);
    if !pieces.last().is_some_and(continues) {
        pieces.push(DataPiece { offset, value: DataValue::Bytes(Vec::new()) });
    }
    let Some(DataPiece { offset: first, value: DataValue::Bytes(bytes) }) = pieces.last_mut() else {
        unreachable!("just ensured")
    };
    let start = (offset - *first) as usize;
    bytes.resize(bytes.len().max(start + length), 0);
    &mut bytes[start..start + length]
}

fn write_number(bytes: &mut [u8], bits: u128, big_endian: bool) {
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    if big_endian {
        bytes.reverse();
    }
}

impl Checker<'_> {
    /// Reduces the entries to constants of scalar type and strings, and reports those that are not constant.
    pub(super) fn constant_entries(
        &mut self,
        entries: &[InitializerEntry],
        is_constexpr: bool,
    ) -> Vec<InitializerEntry> {
        let mut constants = Vec::with_capacity(entries.len());
        for &entry in entries {
            let (value, location) = (entry.value, self.location(entry.value));
            let is_strict = self.is_strictly_constant(value) || self.string_bytes(value).is_some();
            if !self.add_constant(entry, &mut constants) || is_constexpr && !is_strict {
                self.error(location, msg!("initializer element is not constant"));
            } else if !is_strict {
                self.pedantic(location, msg!("initializer element is not a constant expression"));
            } else {
                self.check_overflow(value);
            }
        }
        constants
    }

    fn add_constant(&mut self, entry: InitializerEntry, constants: &mut Vec<InitializerEntry>) -> bool {
        let value = self.reduce(entry.value);
        if self.is_literal(value)
            || self.string_bytes(value).is_some()
            || self.constant_address(value).is_some()
            || self.label_difference(value).is_some()
        {
            constants.push(InitializerEntry { value, ..entry });
            return entry.bit_field.is_none() || self.is_literal(value);
        }
        let parts = match self.tree[value].kind {
            ExprKind::Load(place) if !self.types().is_scalar(self.ty(value)) => self.known_entries(place),
            _ => None,
        };
        parts.is_some_and(|parts| {
            parts.into_iter().all(|part| {
                self.add_constant(InitializerEntry { offset: entry.offset + part.offset, ..part }, constants)
            })
        })
    }

    fn label_difference(&self, value: ExprId) -> Option<(LabelId, LabelId)> {
        match self.tree[value].kind {
            ExprKind::Convert(inner) if self.types().is_integer(self.ty(value)) => self.label_difference(inner),
            ExprKind::Binary(BinaryOp::Subtract, plus, minus) => self.label_of(plus).zip(self.label_of(minus)),
            _ => None,
        }
    }

    fn label_of(&self, value: ExprId) -> Option<LabelId> {
        match self.tree[value].kind {
            ExprKind::Convert(inner) => self.label_of(inner),
            ExprKind::LabelAddress(label) => Some(label),
            _ => None,
        }
    }

    /// The contents of an object of `size` bytes, given what `constant_entries` returned.
    pub(super) fn static_data(&mut self, size: u64, entries: &[InitializerEntry]) -> StaticData {
        let mut pieces = Vec::new();
        for &InitializerEntry { offset, bit_field, reversed, value } in entries {
            let big_endian = self.types().layout.big_endian != (reversed && self.types().is_arithmetic(self.ty(value)));
            match bit_field {
                Some(field) => {
                    self.write_bit_field(&mut pieces, offset, field, self.bits(value).unwrap_or(0), big_endian)
                }
                None => self.write_constant(&mut pieces, offset, value, big_endian),
            }
        }
        pieces.retain(|piece| !matches!(&piece.value, DataValue::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0)));
        StaticData { size, pieces }
    }

    fn write_constant(&mut self, pieces: &mut Vec<DataPiece>, offset: u64, value: ExprId, big_endian: bool) {
        let size = self.types().fixed_size(self.ty(value)).unwrap_or(0);
        if let Some(bits) = self.bits(value) {
            write_number(bytes_at(pieces, offset, size as usize), bits, big_endian);
        } else if let Some(text) = self.string_bytes(value) {
            bytes_at(pieces, offset, text.len()).copy_from_slice(text);
        } else if let ExprKind::Complex { real, imaginary } = self.tree[value].kind {
            self.write_constant(pieces, offset, real, big_endian);
            self.write_constant(pieces, offset + size / 2, imaginary, big_endian);
        } else if let Some((plus, minus)) = self.label_difference(value) {
            pieces.push(DataPiece { offset, value: DataValue::LabelDifference { plus, minus, size: size as u8 } });
        } else if let Some(Address { base, offset: addend }) = self.constant_address(value) {
            match base {
                Some(base) => pieces.push(DataPiece { offset, value: DataValue::Address { base, addend } }),
                None => write_number(bytes_at(pieces, offset, size as usize), addend as u128, big_endian),
            }
        }
    }

    fn write_bit_field(&self, pieces: &mut Vec<DataPiece>, record: u64, field: FieldId, value: u128, big_endian: bool) {
        let field = &self.types()[field];
        let (start, width) = field.bits.map_or((0, 0), |bits| (usize::from(bits.start), usize::from(bits.width)));
        let bytes = bytes_at(pieces, record + field.offset, (start + width).div_ceil(8));
        for bit in (0..width).filter(|bit| value >> bit & 1 == 1) {
            let position = start + if big_endian { width - 1 - bit } else { bit };
            bytes[position / 8] |= if big_endian { 0x80 >> (position % 8) } else { 1 << (position % 8) };
        }
    }

    /// C23 wants the initializer of a `constexpr` object to be of the same kind as the object, and to keep its value.
    pub(super) fn check_representable(&mut self, expr: ExprId, converted: ExprId, bit_field: Option<FieldId>) {
        let (source, location) = (self.value(expr), self.location(expr));
        let (ty, from, constant) = (self.ty(converted), self.ty(source), self.reduce(converted));
        let types = self.types();
        let width = bit_field.and_then(|field| types[field].bits).map_or(128, |bits| bits.width.into());
        let message = if types.is_pointer(ty) && self.int_value(constant) != Some(0) {
            msg!("'constexpr' pointer initializer is not null")
        } else if types.is_integer(ty) && !self.is_integer_constant(source) {
            msg!("'constexpr' integer initializer is not an integer constant expression")
        } else if self.int_value(constant).is_some_and(|value| wrap(value, width, types.is_signed(ty)) != value)
            || types.is_arithmetic(ty)
                && (types.is_complex(from) && !types.is_complex(ty) || self.changes_value(source, constant))
        {
            msg!("'constexpr' initializer not representable in type of object")
        } else {
            return;
        };
        self.error(location, message);
    }

    /// Whether converting the arithmetic constant `source` to `converted` changed its value.
    pub fn changes_value(&mut self, source: ExprId, converted: ExprId) -> bool {
        let (source, converted, location) = (self.reduce(source), self.reduce(converted), self.location(source));
        if self.types().is_complex(self.ty(source)) {
            return [UnaryOp::RealPart, UnaryOp::ImaginaryPart].into_iter().any(|part| {
                let converted = self.convert(converted, self.ty(source));
                let (before, after) = (self.unary(part, source, location), self.unary(part, converted, location));
                self.changes_value(before, after)
            });
        }
        if let (Some(before), Some(after)) = (self.int_value(source), self.int_value(converted)) {
            return before != after;
        }
        let mode = self.types().mode(self.ty(source));
        if let Some(bits) = self.float_value(source).filter(|&bits| float::is_nan(mode, bits)) {
            let is_quiet = bits >> (float::precision(mode) - 2) & 1 == 1;
            let (types, ty) = (self.types(), self.ty(converted));
            return !is_quiet && types.main(self.ty(source)) != types.main(types.element(ty).unwrap_or(ty));
        }
        let back = self.convert(converted, self.ty(source));
        let differs = self.compare(Comparison::NotEqual, source, back, Type::INT, location);
        let differs = self.reduce(differs);
        self.known_truth(differs) == Some(true) || self.has(back, ExprFlags::OVERFLOWED)
    }
}
