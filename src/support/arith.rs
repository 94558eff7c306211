//! Target arithmetic: the operations that the front end and both IRs share, and their one constant folder.
//!
//! A constant is a `u128` that holds the value's bits, zero-extended; a float is its IEEE encoding.
//! Integers have no sign: the operation says how to read them. `fold` gives `None` where the result is undefined
//! or not a scalar, and for a float operation that makes a NaN, whose payload and exception belong to the machine.

use super::float;
use super::mode::Mode;
use super::named::named_enum;
use rustc_apfloat::Status;
use std::cmp::Ordering;

named_enum! {
    /// The result has the operand's mode. On floats, `Neg` and `Abs` change only the sign bit.
    pub enum UnaryOp {
        Neg = "neg",
        Not = "not",
        Abs = "abs",
        /// Undefined for zero, as is `Ctz`.
        Clz = "clz",
        Ctz = "ctz",
        Clrsb = "clrsb",
        Ffs = "ffs",
        Popcount = "popcount",
        Parity = "parity",
        Bswap = "bswap",
        Sqrt = "sqrt",
    }
}

named_enum! {
    /// Both operands and the result have one mode. Floats use `Add`, `Sub`, `Mul`, `Div`, `Min`, `Max` and `CopySign`.
    pub enum BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        UDiv = "udiv",
        Rem = "rem",
        URem = "urem",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// Shifts and rotates by the mode's width or more give an unspecified value.
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        Rotl = "rotl",
        Rotr = "rotr",
        /// On floats, `Min` and `Max` are C's `fmin` and `fmax`.
        Min = "min",
        Max = "max",
        UMin = "umin",
        UMax = "umax",
        MulHigh = "mulhigh",
        UMulHigh = "umulhigh",
        AddSat = "addsat",
        UAddSat = "uaddsat",
        SubSat = "subsat",
        USubSat = "usubsat",
        CopySign = "copysign",
    }
}

named_enum! {
    /// On floats, the first six are C's operators, and the `Un` ones also hold when an operand is a NaN.
    pub enum Comparison {
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Le = "le",
        Gt = "gt",
        Ge = "ge",
        Ltu = "ltu",
        Leu = "leu",
        Gtu = "gtu",
        Geu = "geu",
        Ordered = "ordered",
        Unordered = "unordered",
        Uneq = "uneq",
        Ltgt = "ltgt",
        Unlt = "unlt",
        Unle = "unle",
        Ungt = "ungt",
        Unge = "unge",
    }
}

named_enum! {
    pub enum Conversion {
        Truncate = "trunc",
        SignExtend = "sext",
        ZeroExtend = "zext",
        /// The same bits as another type of the same size; also between pointers and integers.
        Bitcast = "bitcast",
        FloatExtend = "fext",
        FloatTruncate = "ftrunc",
        SignedToFloat = "sitofp",
        UnsignedToFloat = "uitofp",
        FloatToSigned = "fptosi",
        FloatToUnsigned = "fptoui",
    }
}

/// The multiplier and the least shift, of at least `least_shift`, that divide every number below `2^bits` by `divisor`.
/// The divisor is below `2^63` and no power of two, and `bits` is at most 64.
pub fn reciprocal(divisor: u128, bits: u32, least_shift: u32) -> (u128, u32) {
    let with_shift = |shift: u32| {
        let multiplier = (1u128 << shift) / divisor + 1;
        (multiplier * divisor - (1u128 << shift) <= 1u128 << (shift - bits)).then_some((multiplier, shift))
    };
    (least_shift.max(bits)..u128::BITS).find_map(with_shift).expect("a shift of the two lengths together is enough")
}

impl UnaryOp {
    pub fn fold(self, mode: Mode, a: u128) -> Option<u128> {
        if mode.is_float() {
            return match self {
                Self::Neg => Some(a ^ float::sign_bit(mode)),
                Self::Abs => Some(a & !float::sign_bit(mode)),
                _ => None,
            };
        }
        if !mode.is_int() {
            return None;
        }
        let spare = 128 - mode.bits();
        let signed = mode.signed(a);
        let result = match self {
            Self::Neg => a.wrapping_neg(),
            Self::Not => !a,
            Self::Abs => signed.unsigned_abs(),
            Self::Clz | Self::Ctz if a == 0 => return None,
            Self::Clz => (a.leading_zeros() - spare).into(),
            Self::Ctz => a.trailing_zeros().into(),
            Self::Clrsb => ((signed ^ (signed >> 127)).leading_zeros() - spare - 1).into(),
            Self::Ffs if a == 0 => 0,
            Self::Ffs => (a.trailing_zeros() + 1).into(),
            Self::Popcount => a.count_ones().into(),
            Self::Parity => (a.count_ones() & 1).into(),
            Self::Bswap => a.swap_bytes() >> spare,
            Self::Sqrt => return None,
        };
        Some(result & mode.mask())
    }
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | Min | Max | UMin | UMax | MulHigh | UMulHigh | AddSat | UAddSat)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr | Self::Rotl | Self::Rotr)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::Div | Self::UDiv | Self::Rem | Self::URem)
    }

    pub fn fold(self, mode: Mode, a: u128, b: u128) -> Option<u128> {
        if mode.is_float() {
            return float::binary(self, mode, a, b).map(|result| result.value).filter(|&x| !float::is_nan(mode, x));
        }
        let bits = mode.bits();
        if !mode.is_int() || (self.is_shift() && b >= bits.into()) || (self.is_division() && b == 0) {
            return None;
        }
        let (x, y, count) = (mode.signed(a), mode.signed(b), b as u32);
        let largest = (mode.mask() >> 1) as i128;
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => x.wrapping_div(y) as u128,
            Self::UDiv => a / b,
            Self::Rem => x.wrapping_rem(y) as u128,
            Self::URem => a % b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << count,
            Self::LShr => a >> count,
            Self::AShr => (x >> count) as u128,
            Self::Rotl => a << count | a >> ((bits - count) % bits),
            Self::Rotr => a >> count | a << ((bits - count) % bits),
            Self::Min => x.min(y) as u128,
            Self::Max => x.max(y) as u128,
            Self::UMin => a.min(b),
            Self::UMax => a.max(b),
            Self::MulHigh | Self::UMulHigh if bits > 64 => return None,
            Self::MulHigh => ((x * y) >> bits) as u128,
            Self::UMulHigh => (a * b) >> bits,
            Self::AddSat => x.saturating_add(y).clamp(!largest, largest) as u128,
            Self::UAddSat => a.saturating_add(b).min(mode.mask()),
            Self::SubSat => x.saturating_sub(y).clamp(!largest, largest) as u128,
            Self::USubSat => a.saturating_sub(b),
            Self::CopySign => return None,
        };
        Some(result & mode.mask())
    }

    /// Whether the exact result of `Add`, `Sub` or `Mul` falls outside the integer mode.
    pub fn overflows(self, mode: Mode, signed: bool, a: u128, b: u128) -> bool {
        let (x, y) = (mode.signed(a), mode.signed(b));
        let (exact_signed, exact_unsigned) = match self {
            Self::Add => (x.checked_add(y), a.checked_add(b)),
            Self::Sub => (x.checked_sub(y), a.checked_sub(b)),
            Self::Mul => (x.checked_mul(y), a.checked_mul(b)),
            _ => return false,
        };
        if signed {
            exact_signed.is_none_or(|exact| mode.signed(exact as u128) != exact)
        } else {
            exact_unsigned.is_none_or(|exact| exact > mode.mask())
        }
    }
}

impl Comparison {
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Ltu | Self::Leu | Self::Gtu | Self::Geu)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The comparison that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Self {
        use Comparison::*;
        self.partner(&[(Lt, Gt), (Le, Ge), (Ltu, Gtu), (Leu, Geu), (Unlt, Ungt), (Unle, Unge)])
    }

    /// The comparison that gives the opposite answer for operands of `mode`.
    pub fn inverted(self, mode: Mode) -> Self {
        use Comparison::*;
        if mode.element().is_float() {
            self.partner(&[
                (Eq, Ne),
                (Lt, Unge),
                (Le, Ungt),
                (Gt, Unle),
                (Ge, Unlt),
                (Ordered, Unordered),
                (Uneq, Ltgt),
            ])
        } else {
            self.partner(&[(Eq, Ne), (Lt, Ge), (Le, Gt), (Ltu, Geu), (Leu, Gtu)])
        }
    }

    /// The same ordering test with the operands read as unsigned or as signed.
    pub fn with_sign(self, unsigned: bool) -> Self {
        use Comparison::*;
        if self.is_unsigned() == unsigned { self } else { self.partner(&[(Lt, Ltu), (Le, Leu), (Gt, Gtu), (Ge, Geu)]) }
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        pairs.iter().find_map(|&(a, b)| if self == a { Some(b) } else { (self == b).then_some(a) }).unwrap_or(self)
    }

    /// The answer for operands that are ordered as given; `None` stands for unordered.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        use Comparison::*;
        let Some(order) = order else {
            return matches!(self, Ne | Unordered | Uneq | Unlt | Unle | Ungt | Unge);
        };
        match self {
            Eq | Uneq => order.is_eq(),
            Ne | Ltgt => order.is_ne(),
            Lt | Ltu | Unlt => order.is_lt(),
            Le | Leu | Unle => order.is_le(),
            Gt | Gtu | Ungt => order.is_gt(),
            Ge | Geu | Unge => order.is_ge(),
            Ordered => true,
            Unordered => false,
        }
    }

    /// Compares two scalars of `mode`.
    pub fn fold(self, mode: Mode, a: u128, b: u128) -> bool {
        self.holds(if mode.is_float() {
            float::compare(mode, a, b)
        } else if self.is_unsigned() {
            Some(a.cmp(&b))
        } else {
            Some(mode.signed(a).cmp(&mode.signed(b)))
        })
    }
}

impl Conversion {
    /// A float that does not fit the integer mode saturates.
    pub fn fold(self, from: Mode, to: Mode, a: u128) -> Option<u128> {
        if self != Self::Bitcast && (from.is_vector() || to.is_vector()) {
            return None;
        }
        let result = match self {
            Self::Truncate | Self::ZeroExtend | Self::Bitcast => a,
            Self::SignExtend => from.signed(a) as u128,
            // What is a signaling NaN here is a quiet one on some machines.
            Self::FloatExtend | Self::FloatTruncate => {
                Some(float::convert(from, to, a)).filter(|result| !result.status.contains(Status::INVALID_OP))?.value
            }
            Self::SignedToFloat => float::from_signed(to, from.signed(a)).value,
            Self::UnsignedToFloat => float::from_unsigned(to, a).value,
            Self::FloatToSigned => float::to_int(from, a, to.bits(), true).value,
            Self::FloatToUnsigned => float::to_int(from, a, to.bits(), false).value,
        };
        Some(result & to.mask())
    }
}
