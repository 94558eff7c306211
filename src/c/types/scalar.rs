//! The arithmetic types: their sizes on the target, their classes, and the promotions and conversions among them.

use super::{Type, TypeKind, Types};
use crate::support::mode::Mode;
use crate::target::IntRank;

/// In order of rank. Each signed type from `SignedChar` on is followed by its unsigned one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntKind {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
}

impl IntKind {
    pub const ALL: [Self; 14] = {
        use IntKind::*;
        [
            Bool,
            Char,
            SignedChar,
            UnsignedChar,
            Short,
            UnsignedShort,
            Int,
            UnsignedInt,
            Long,
            UnsignedLong,
            LongLong,
            UnsignedLongLong,
            Int128,
            UnsignedInt128,
        ]
    };

    pub fn of_rank(rank: IntRank) -> Self {
        Self::ALL[Self::SignedChar as usize + 2 * rank as usize]
    }

    pub fn with_sign(self, signed: bool) -> Self {
        Self::ALL[(self.max(Self::SignedChar) as usize & !1) + usize::from(!signed)]
    }

    pub fn spelling(self) -> &'static str {
        [
            "_Bool",
            "char",
            "signed char",
            "unsigned char",
            "short int",
            "short unsigned int",
            "int",
            "unsigned int",
            "long int",
            "long unsigned int",
            "long long int",
            "long long unsigned int",
            "__int128",
            "__int128 unsigned",
        ][self as usize]
    }
}

/// Among types of one format, the usual arithmetic conversions prefer the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    Float32x,
    Float64x,
    Float,
    Double,
    LongDouble,
    Float16,
    Float32,
    Float64,
    Float128,
}

impl FloatKind {
    pub const ALL: [Self; 9] = {
        use FloatKind::*;
        [Float32x, Float64x, Float, Double, LongDouble, Float16, Float32, Float64, Float128]
    };

    pub fn spelling(self) -> &'static str {
        ["_Float32x", "_Float64x", "float", "double", "long double", "_Float16", "_Float32", "_Float64", "_Float128"]
            [self as usize]
    }
}

impl Types {
    pub fn int_mode(&self, kind: IntKind) -> Mode {
        match kind.with_sign(true) {
            IntKind::Short => Mode::HI,
            IntKind::Int => Mode::SI,
            IntKind::Long => self.layout.long,
            IntKind::LongLong => Mode::DI,
            IntKind::Int128 => Mode::TI,
            _ => Mode::QI,
        }
    }

    pub fn float_mode(&self, kind: FloatKind) -> Mode {
        match kind {
            FloatKind::Float16 => Mode::HF,
            FloatKind::Float | FloatKind::Float32 => Mode::SF,
            FloatKind::Double | FloatKind::Float64 | FloatKind::Float32x => Mode::DF,
            FloatKind::LongDouble => self.layout.long_double,
            FloatKind::Float64x | FloatKind::Float128 => Mode::TF,
        }
    }

    /// The mode of an integer, pointer or real floating type; `BLK` for any other.
    pub fn mode(&self, ty: Type) -> Mode {
        match self.kind(ty) {
            TypeKind::Pointer(_) | TypeKind::Nullptr => self.layout.pointer,
            TypeKind::Float(kind) => self.float_mode(kind),
            _ => self.int_kind(ty).map_or(Mode::BLK, |kind| self.int_mode(kind)),
        }
    }

    /// Whether the target has this type.
    pub fn is_available(&self, ty: Type) -> bool {
        match self.mode(ty) {
            Mode::TI => self.layout.word == Mode::DI,
            Mode::HF => self.layout.has_float16,
            Mode::TF => self.layout.long_double == Mode::TF,
            _ => true,
        }
    }

    /// The first standard integer type of `bits` bits.
    pub fn int_of_bits(&self, bits: u32, signed: bool) -> Option<Type> {
        let kind = IntKind::ALL.into_iter().find(|&kind| self.int_mode(kind).bits() == bits)?;
        Some(Type::int(kind.with_sign(signed))).filter(|&ty| self.is_available(ty))
    }

    pub fn size_t(&self) -> Type {
        Type::int(IntKind::of_rank(self.layout.size_rank).with_sign(false))
    }

    pub fn ptrdiff_t(&self) -> Type {
        Type::int(IntKind::of_rank(self.layout.size_rank))
    }

    pub fn wchar_t(&self) -> Type {
        Type::int(IntKind::Int.with_sign(self.layout.wchar_is_signed))
    }

    pub fn uint32_t(&self) -> Type {
        Type::int(IntKind::of_rank(self.layout.int32_rank).with_sign(false))
    }

    /// The integer type itself, or that of a complete enumeration.
    pub fn int_kind(&self, ty: Type) -> Option<IntKind> {
        match self.kind(ty) {
            TypeKind::Int(kind) => Some(kind),
            TypeKind::Enum(id) => self[id].underlying,
            _ => None,
        }
    }

    /// Whether it is a signed integer type, or a vector or complex type made of one.
    pub fn is_signed(&self, ty: Type) -> bool {
        match self.int_kind(self.element(ty).unwrap_or(ty)) {
            Some(IntKind::Char) => self.layout.char_is_signed,
            kind => kind.is_some_and(|kind| kind == kind.with_sign(true)),
        }
    }

    pub fn is_bool(&self, ty: Type) -> bool {
        self.int_kind(ty) == Some(IntKind::Bool)
    }

    pub fn is_integer(&self, ty: Type) -> bool {
        self.int_kind(ty).is_some()
    }

    /// A real floating type.
    pub fn is_float(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Float(_))
    }

    pub fn is_complex(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Complex(_))
    }

    pub fn is_real(&self, ty: Type) -> bool {
        self.is_integer(ty) || self.is_float(ty)
    }

    pub fn is_arithmetic(&self, ty: Type) -> bool {
        self.is_real(ty) || self.is_complex(ty)
    }

    pub fn is_scalar(&self, ty: Type) -> bool {
        self.is_arithmetic(ty) || matches!(self.kind(ty), TypeKind::Pointer(_) | TypeKind::Nullptr)
    }

    /// The bits of an integer or pointer type that hold its value and sign.
    pub fn precision(&self, ty: Type) -> u32 {
        if self.is_bool(ty) { 1 } else { self.variant(ty).precision.map_or(self.mode(ty).bits(), u32::from) }
    }

    /// The value of an integer or pointer type that has the low bits of `value`.
    pub fn wrap(&self, ty: Type, value: i128) -> i128 {
        wrap(value, self.precision(ty), self.is_signed(ty))
    }

    /// The type after the integer promotions.
    pub fn promoted(&self, ty: Type) -> Type {
        match self.kind(ty) {
            _ if self.int_kind(ty).is_some_and(|kind| kind < IntKind::Int) => Type::INT,
            TypeKind::Enum(id) => self[id].underlying.map_or(ty, Type::int),
            _ => ty,
        }
    }

    /// The type in which an argument is passed where no prototype gives one.
    pub fn promoted_argument(&self, ty: Type) -> Type {
        if self.main(ty) == Type::FLOAT { Type::DOUBLE } else { self.promoted(self.main(ty)) }
    }

    /// The type to which the usual arithmetic conversions bring two real types, promoted or not.
    pub fn common_real(&self, left: Type, right: Type) -> Type {
        let greater = |key: &dyn Fn(Type) -> (u32, u8)| if key(right) > key(left) { right } else { left };
        match (self.int_kind(left), self.int_kind(right)) {
            (Some(one), Some(other)) if self.precision(left) == self.precision(right) => {
                let kind = one.max(other).with_sign(self.is_signed(left) && self.is_signed(right));
                [left, right].into_iter().find(|&ty| self.main(ty) == Type::int(kind)).unwrap_or(Type::int(kind))
            }
            (Some(_), Some(_)) => greater(&|ty| (self.precision(ty), 0)),
            _ => greater(&|ty| match self.kind(ty) {
                TypeKind::Float(kind) => (self.float_mode(kind).bits(), kind as u8),
                _ => (0, 0),
            }),
        }
    }
}

/// The number of `bits` bits, from 1 to 128, that has the low bits of `value`.
pub fn wrap(value: i128, bits: u32, signed: bool) -> i128 {
    let spare = 128 - bits.clamp(1, 128);
    if signed { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
}
