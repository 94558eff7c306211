//! The builtins that count bits in an integer of any type: `__builtin_clzg` and its kin, and `__builtin_stdc_*`.

use crate::c::builtins::{BitQuery, Builtin};
use crate::c::sema::Checker;
use crate::c::tree::{BinaryOp, Comparison, ExprId, UnaryOp};
use crate::c::types::{IntKind, Type, TypeKind};
use crate::support::source::Location;

/// An argument, extended to at least an `int`, that may be evaluated more than once.
#[derive(Clone, Copy)]
struct Word {
    value: ExprId,
    /// That of its type before the extension.
    precision: u32,
    location: Location,
}

impl Checker<'_> {
    /// With `of_complement`, the question is about the inverted bits. `None` if the arguments have the wrong types.
    pub(super) fn bit_query(
        &mut self,
        query: BitQuery,
        of_complement: bool,
        values: &[ExprId],
        location: Location,
    ) -> Option<ExprId> {
        let (types, ty) = (self.types(), self.ty(values[0]));
        let is_signed = matches!(query, BitQuery::Count(Builtin::FindFirstSet | Builtin::CountRedundantSignBits));
        let is_plain =
            matches!(types.kind(ty), TypeKind::Int(_)) && !types.is_bool(ty) && types.is_signed(ty) == is_signed;
        if !is_plain || !values.iter().all(|&value| types.is_integer(self.ty(value))) {
            return None;
        }
        let (precision, bits) = (types.precision(ty), types.mode(ty).bits().max(types.precision(Type::INT)));
        let (wide, mut setup) = (types.int_of_bits(bits, is_signed)?, Vec::new());
        let mut value = self.convert(values[0], wide);
        if of_complement {
            let inverted = self.unary(UnaryOp::Complement, value, location);
            let inverted = self.convert(inverted, ty);
            value = self.convert(inverted, wide);
        }
        let word = Word { value: self.shared(value, &mut setup), precision, location };
        let for_zero =
            values.get(1).map(|&value| self.convert(value, Type::INT)).map(|value| self.shared(value, &mut setup));
        let result_type = match query {
            BitQuery::Count(_) => Type::INT,
            BitQuery::SingleBit => Type::BOOL,
            BitQuery::Floor | BitQuery::Ceiling => ty,
            BitQuery::Total(_) | BitQuery::Position(_) | BitQuery::Width => Type::int(IntKind::UnsignedInt),
        };
        let answer = self.answer(query, word, for_zero);
        let answer = self.convert(answer, result_type);
        Some(self.after(setup, answer))
    }

    fn answer(&mut self, query: BitQuery, word: Word, for_zero: Option<ExprId>) -> ExprId {
        let Word { value, precision, location } = word;
        let [zero, one, all] = [0, 1, precision].map(|number| self.int(number.into(), Type::INT, location));
        match query {
            BitQuery::Count(builtin) => {
                let count = self.count_bits(builtin, word);
                for_zero.map_or(count, |for_zero| self.select(value, count, for_zero, location))
            }
            BitQuery::Total(builtin) => {
                self.answer(BitQuery::Count(builtin), word, (builtin != Builtin::PopulationCount).then_some(all))
            }
            BitQuery::Position(builtin) => {
                let count = self.count_bits(builtin, word);
                let position = self.binary(BinaryOp::Add, count, one, location);
                self.select(value, position, zero, location)
            }
            BitQuery::SingleBit => {
                let count = self.count_bits(Builtin::PopulationCount, word);
                self.compare(Comparison::Equal, count, one, Type::INT, location)
            }
            BitQuery::Width => {
                let zeros = self.answer(BitQuery::Total(Builtin::CountLeadingZeros), word, None);
                self.binary(BinaryOp::Subtract, all, zeros, location)
            }
            BitQuery::Floor => {
                let (highest, nothing) = (self.shifted_to_top(1, word), self.convert(zero, self.ty(value)));
                self.select(value, highest, nothing, location)
            }
            BitQuery::Ceiling => {
                let one = self.convert(one, self.ty(value));
                let below = Word { value: self.binary(BinaryOp::Subtract, value, one, location), ..word };
                let (exceeds, next) =
                    (self.compare(Comparison::Greater, value, one, Type::INT, location), self.shifted_to_top(2, below));
                self.select(exceeds, next, one, location)
            }
        }
    }

    /// Leaves out the bits that the extension added.
    fn count_bits(&mut self, builtin: Builtin, Word { value, precision, location }: Word) -> ExprId {
        let is_from_top = matches!(builtin, Builtin::CountLeadingZeros | Builtin::CountRedundantSignBits);
        let added = if is_from_top { self.types().precision(self.ty(value)) - precision } else { 0 };
        let (count, added) =
            (self.operation(builtin, &[value], Type::INT, location), self.int(added.into(), Type::INT, location));
        self.binary(BinaryOp::Subtract, count, added, location)
    }

    /// `constant`, shifted left by the number of the word's highest set bit.
    fn shifted_to_top(&mut self, constant: i128, word: Word) -> ExprId {
        let Word { value, precision, location } = word;
        let (top, zeros) =
            (self.int((precision - 1).into(), Type::INT, location), self.count_bits(Builtin::CountLeadingZeros, word));
        let (constant, count) =
            (self.int(constant, self.ty(value), location), self.binary(BinaryOp::Subtract, top, zeros, location));
        self.binary(BinaryOp::ShiftLeft, constant, count, location)
    }
}
