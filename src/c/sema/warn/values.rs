//! Warnings about the values that an expression can have: conversions, signs, overflow, shifts and bounds.

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{BinaryOp, ExprFlags, ExprId, ExprKind};
use crate::c::types::{Length, Type, TypeKind, wrap};
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::float;
use crate::support::source::Location;

/// How far down an expression its range is traced.
const RANGE_DEPTH: u32 = 8;

/// The values of an integer expression all fit in `bits` bits, one of which is a sign if `negative`.
#[derive(Clone, Copy)]
struct Range {
    bits: u32,
    negative: bool,
}

impl Range {
    fn of_value(value: i128) -> Self {
        Self { bits: 128 - (value ^ value >> 127).leading_zeros() + u32::from(value < 0), negative: value < 0 }
    }

    fn join(self, other: Self) -> Self {
        let negative = self.negative || other.negative;
        let bits = |range: Self| range.bits + u32::from(negative && !range.negative);
        Self { bits: bits(self).max(bits(other)), negative }
    }

    fn fits_in(self, other: Self) -> bool {
        (other.negative || !self.negative) && self.join(other).bits == other.bits
    }
}

impl Checker<'_> {
    fn type_range(&self, ty: Type) -> Range {
        Range { bits: self.types().precision(ty), negative: self.types().is_signed(ty) }
    }

    fn range(&self, value: ExprId, depth: u32) -> Range {
        let (types, whole) = (self.types(), self.type_range(self.ty(value)));
        let of = |operand| self.range(operand, depth - 1);
        let traced = match self.tree[value].kind {
            ExprKind::Int(constant) => Range::of_value(constant),
            _ if depth == 0 => whole,
            ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) => Range::of_value(1),
            ExprKind::Convert(inner) if types.is_integer(self.ty(inner)) => of(inner),
            ExprKind::Load(inner)
            | ExprKind::Comma(_, inner)
            | ExprKind::Assign { value: inner, .. }
            | ExprKind::Statements { value: Some(inner), .. } => of(inner),
            ExprKind::Member { field, .. } => {
                Range { bits: types[field].bits.map_or(whole.bits, |bits| bits.width.into()), ..whole }
            }
            ExprKind::Conditional { then, otherwise, .. }
            | ExprKind::Binary(BinaryOp::Or | BinaryOp::Xor, then, otherwise) => of(then).join(of(otherwise)),
            ExprKind::Binary(operator, left, right) => match (operator, of(left), of(right)) {
                (BinaryOp::And, one, other) => [one, other]
                    .into_iter()
                    .filter(|range| !range.negative)
                    .min_by_key(|range| range.bits)
                    .unwrap_or(one.join(other)),
                (BinaryOp::ShiftRight, one, _) => {
                    Range { bits: one.bits.saturating_sub(self.int_value(right).unwrap_or(0) as u32).max(1), ..one }
                }
                (BinaryOp::Divide, one, other) if !other.negative => one,
                (BinaryOp::Remainder, one, other) if !one.negative => Range { bits: one.bits.min(other.bits), ..one },
                (BinaryOp::Add, one, other) => Range { bits: one.join(other).bits + 1, ..one.join(other) },
                (BinaryOp::Multiply, one, other) => Range { bits: one.bits + other.bits, ..one.join(other) },
                _ => whole,
            },
            ExprKind::Builtin { builtin, .. }
                if builtin.is_pure() && !matches!(builtin, Builtin::Expect | Builtin::ByteSwap) =>
            {
                Range { bits: whole.bits - u32::from(whole.negative), negative: false }
            }
            _ => whole,
        };
        if traced.fits_in(whole) { traced } else { whole }
    }

    /// Whether converting the real `source` to `converted` may lose digits. A change of sign alone does not count.
    pub fn loses_value(&mut self, source: ExprId, converted: ExprId) -> bool {
        let (types, from, to) = (self.types(), self.ty(source), self.ty(converted));
        match (types.is_integer(from), types.is_integer(to)) {
            (true, true) => self.range(source, RANGE_DEPTH).bits > types.precision(to),
            _ if self.is_literal(source) => self.changes_value(source, converted),
            (true, false) => self.range(source, RANGE_DEPTH).bits > float::precision(types.mode(to)),
            (false, true) => true,
            (false, false) => types.mode(from).bits() > types.mode(to).bits(),
        }
    }

    /// A conversion that the source does not spell out.
    pub fn convert_implicitly(&mut self, value: ExprId, ty: Type) -> ExprId {
        let (converted, from) = (self.convert(value, ty), self.ty(value));
        let types = self.types();
        if converted == value || self.skipped || !types.is_real(from) || !types.is_real(ty) || types.is_bool(ty) {
            return converted;
        }
        let integers = types.is_integer(from) && types.is_integer(ty);
        let overflows = match self.int_value(value) {
            Some(constant) if integers => {
                [true, false].iter().all(|&signed| wrap(constant, types.precision(ty), signed) != constant)
            }
            _ => self.has(converted, ExprFlags::OVERFLOWED) && !self.has(value, ExprFlags::OVERFLOWED),
        };
        let flag = if types.is_float(from) { Warning::FloatConversion } else { Warning::Conversion };
        let changes_sign =
            |checker: &Self| integers && !checker.range(value, RANGE_DEPTH).fits_in(checker.type_range(ty));
        if overflows {
            self.warn_about(
                Warning::Overflow,
                value,
                msg!("overflow in conversion from '{0}' to '{1}' changes the value", self.spell(from), self.spell(ty)),
            );
        } else if self.diagnostics.is_enabled(flag) && self.loses_value(value, converted) {
            self.warn_about(
                flag,
                value,
                msg!("conversion from '{0}' to '{1}' may change value", self.spell(from), self.spell(ty)),
            );
        } else if self.diagnostics.is_enabled(Warning::SignConversion) && changes_sign(self) {
            let message = msg!(
                "conversion to '{0}' from '{1}' may change the sign of the result",
                self.spell(ty),
                self.spell(from)
            );
            self.warn_about(Warning::SignConversion, value, message);
        }
        converted
    }

    /// Checks two operands that are compared as the type `common`.
    pub fn warn_sign_compare(
        &mut self,
        left: ExprId,
        right: ExprId,
        common: Type,
        is_equality: bool,
        location: Location,
    ) {
        let types = self.types();
        if !self.diagnostics.is_enabled(Warning::SignCompare)
            || self.skipped
            || !types.is_integer(common)
            || types.is_signed(common)
        {
            return;
        }
        let is_suspect = |signed, unsigned| {
            self.range(signed, RANGE_DEPTH).negative
                && !(is_equality && self.range(unsigned, RANGE_DEPTH).bits < types.precision(common))
                && !matches!(types.kind(self.ty(unsigned)), TypeKind::Enum(_))
        };
        if is_suspect(left, right) || is_suspect(right, left) {
            let message = msg!(
                "comparison of integer expressions of different signedness: '{0}' and '{1}'",
                self.spell(self.ty(left)),
                self.spell(self.ty(right))
            );
            self.report_over([left, right], Diagnostic::warning(Warning::SignCompare, location, message));
        }
    }

    /// Checks the result of folding an operator.
    pub fn warn_overflow(&mut self, result: ExprId, operands: &[ExprId]) {
        if self.has(result, ExprFlags::OVERFLOWED)
            && !self.skipped
            && !operands.iter().any(|&operand| self.has(operand, ExprFlags::OVERFLOWED))
        {
            let message = msg!(
                "integer overflow in expression of type '{0}' results in '{1}'",
                self.spell(self.ty(result)),
                self.int_value(result).unwrap_or(0)
            );
            self.warning(Warning::Overflow, self.location(result), message);
        }
    }

    /// Checks a constant divisor or shift count.
    pub fn warn_right_operand(&mut self, operator: BinaryOp, left: ExprId, right: ExprId, location: Location) {
        let Some(constant) = self.int_value(right).filter(|_| !self.skipped) else { return };
        let (precision, is_shift) =
            (self.types().precision(self.ty(left)), matches!(operator, BinaryOp::ShiftLeft | BinaryOp::ShiftRight));
        let shifted = self
            .int_value(left)
            .filter(|&value| operator == BinaryOp::ShiftLeft && value != 0 && self.types().is_signed(self.ty(left)));
        if matches!(operator, BinaryOp::Divide | BinaryOp::Remainder) && constant == 0 {
            self.warning(Warning::DivByZero, location, msg!("division by zero"));
        } else if is_shift && constant < 0 {
            self.warning(Warning::ShiftCountNegative, location, msg!("shift count is negative"));
        } else if is_shift && constant >= precision.into() {
            self.warning(Warning::ShiftCountOverflow, location, msg!("shift count >= width of type"));
        } else if let Some(bits) =
            shifted.map(|value| Range::of_value(value).bits + constant as u32).filter(|&bits| bits > precision)
        {
            let message = msg!(
                "the result of the shift requires {0} bits to represent, but '{1}' only has {2} bits",
                bits,
                self.spell(self.ty(left)),
                precision
            );
            self.warning(Warning::ShiftOverflow, location, message);
        }
    }

    /// Checks the constant subscripts of a place that is read or written.
    pub fn warn_bounds(&mut self, place: ExprId) {
        let (base, offset) = match self.tree[place].kind {
            _ if self.skipped || !self.diagnostics.is_enabled(Warning::ArrayBounds) => return,
            ExprKind::Member { base, .. } => return self.warn_bounds(base),
            ExprKind::Element { base, offset } => (base, offset),
            _ => return,
        };
        self.warn_bounds(base);
        let types = self.types();
        let (Some(Length::Fixed(length)), Some(offset), Some(stride @ 1..)) =
            (types.length(self.ty(base)), self.int_value(offset), types.fixed_size(self.ty(place)))
        else {
            return;
        };
        // An array that ends a structure may stand for a longer one.
        let may_extend = matches!(self.tree[base].kind, ExprKind::Member { field, .. } if types[types[field].record].is_union || types[types[field].record].fields.last() == Some(&field));
        let index = offset / i128::from(stride);
        if (index < 0 || index >= length.into() && length > 0 && !may_extend) && !self.location(place).is_in_macro() {
            let message =
                msg!("array subscript {0} is outside array bounds of '{1}'", index, self.spell(self.ty(base)));
            self.warn_about(Warning::ArrayBounds, place, message);
        }
    }
}
