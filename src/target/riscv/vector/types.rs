//! The vector types: which there are, what they are called, and how one is derived from another.
//! For example, `vint16mf2_t` has the suffix `i16mf2`, and its `wide` twin is `vint32m1_t`.

use super::{REGISTER_BITS, group_size};
use crate::support::mode::Mode;
use crate::target::intrinsics::SizelessType;
use std::sync::LazyLock;

const MOST_REGISTERS: u32 = 8;

/// Masks, then vectors and tuples of each element.
pub static ALL: LazyLock<Vec<SizelessType>> = LazyLock::new(|| {
    let integers = [Mode::QI, Mode::HI, Mode::SI, Mode::DI].into_iter().flat_map(|it| [(it, true), (it, false)]);
    let elements =
        [(Mode::BI, false)].into_iter().chain(integers).chain([Mode::HF, Mode::SF, Mode::DF].map(|it| (it, false)));
    let shapes = || (1..=MOST_REGISTERS).flat_map(|fields| (0..7).map(move |log| (1 << log, fields)));
    let types =
        |(element, is_signed)| shapes().filter_map(move |(lanes, fields)| make(element, is_signed, lanes, fields));
    elements.flat_map(types).collect()
});

fn make(element: Mode, is_signed: bool, lanes: u32, fields: u32) -> Option<SizelessType> {
    let mode = element.scalable(lanes, fields).filter(|_| element.bits() <= 64 && lanes <= REGISTER_BITS)?;
    let exists = group_size(mode) * fields <= if element == Mode::BI { 1 } else { MOST_REGISTERS };
    exists.then_some(SizelessType { mode, is_signed })
}

/// `i`, `u`, `f` or `b`, with which the type's suffix starts.
pub fn letter(ty: SizelessType) -> char {
    match ty.mode.element() {
        Mode::BI => 'b',
        element if element.is_float() => 'f',
        _ if ty.is_signed => 'i',
        _ => 'u',
    }
}

/// The suffix without its letter, such as `16mf2x3`.
pub fn shape(ty: SizelessType) -> String {
    let (mode, bits) = (ty.mode, ty.mode.field().bits());
    let mut text = match mode.element() {
        Mode::BI => (REGISTER_BITS / mode.lanes()).to_string(),
        element if bits < REGISTER_BITS => format!("{}mf{}", element.bits(), REGISTER_BITS / bits),
        element => format!("{}m{}", element.bits(), bits / REGISTER_BITS),
    };
    if mode.fields() > 1 {
        text += &format!("x{}", mode.fields());
    }
    text
}

/// The type's name without the `v`, such as `int16mf2_t`.
pub fn name(ty: SizelessType) -> String {
    let word = match letter(ty) {
        'b' => "bool",
        'f' => "float",
        'i' => "int",
        _ => "uint",
    };
    [word, &shape(ty), "_t"].concat()
}

/// Reads a suffix. One such as `e32m1`, which gives only a width, is taken as unsigned.
pub fn from_suffix(suffix: &str) -> Option<SizelessType> {
    let (letter, rest) = suffix.split_at_checked(1)?;
    if letter == "b" {
        return make(Mode::BI, false, REGISTER_BITS.checked_div(rest.parse().ok()?)?, 1);
    }
    let (rest, fields) = rest.split_once('x').unwrap_or((rest, "1"));
    let (width, multiplier) = rest.split_once('m')?;
    let bits = match multiplier.strip_prefix('f') {
        Some(divisor) => REGISTER_BITS.checked_div(divisor.parse().ok()?)?,
        None => REGISTER_BITS.checked_mul(multiplier.parse().ok()?)?,
    };
    let element = element_of(letter == "f", width.parse().ok()?)?;
    make(element, letter == "i", bits / element.bits(), fields.parse().ok()?)
}

fn element_of(is_float: bool, bits: u32) -> Option<Mode> {
    if is_float { Mode::FLOATS.into_iter().find(|it| it.bits() == bits) } else { Mode::int(bits) }
}

/// A way from one type to another.
#[derive(Clone, Copy)]
pub enum Derivation {
    Wide,
    Narrow,
    /// The same lanes, of this many bits.
    Width(u32),
    Signed,
    Unsigned,
    Float,
    Mask,
    /// The same element in exactly one register.
    Single,
    /// The same bits, in lanes of 32.
    Words,
}

impl Derivation {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "wide" => Self::Wide,
            "narrow" => Self::Narrow,
            "signed" => Self::Signed,
            "unsigned" => Self::Unsigned,
            "float" => Self::Float,
            "mask" => Self::Mask,
            "m1" => Self::Single,
            "words" => Self::Words,
            _ => Self::Width(name.strip_prefix('e')?.parse().ok()?),
        })
    }

    /// `None` if there is no such type.
    pub fn apply(self, ty: SizelessType) -> Option<SizelessType> {
        let (element, lanes, fields) = (ty.mode.element(), ty.mode.lanes(), ty.mode.fields());
        let with = |is_float, bits, is_signed| make(element_of(is_float, bits)?, is_signed, lanes, fields);
        match self {
            Self::Wide => with(element.is_float(), element.bits() * 2, ty.is_signed),
            Self::Narrow => with(element.is_float(), element.bits() / 2, ty.is_signed),
            Self::Width(bits) => with(element.is_float(), bits, ty.is_signed),
            Self::Signed => with(false, element.bits(), true),
            Self::Unsigned => with(false, element.bits(), false),
            Self::Float => with(true, element.bits(), false),
            Self::Words if element == Mode::QI && lanes >= 4 => make(Mode::SI, ty.is_signed, lanes / 4, 1),
            Self::Words => None,
            Self::Mask => make(Mode::BI, false, lanes, 1),
            Self::Single => make(element, ty.is_signed, REGISTER_BITS / element.bits(), 1),
        }
    }
}

/// How the second type of an intrinsic, `U`, may stand to its first, `T`.
#[derive(Clone, Copy)]
pub enum Relation {
    /// Unsigned offsets, one for each lane.
    Index,
    /// A group of whole registers of which `T` is a part.
    Group,
    Tuple,
    /// The same element, and more lanes.
    Longer,
    Shorter,
    /// What the same register can be reinterpreted as.
    Alike,
}

impl Relation {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "index" => Self::Index,
            "group" => Self::Group,
            "tuple" => Self::Tuple,
            "longer" => Self::Longer,
            "shorter" => Self::Shorter,
            "alike" => Self::Alike,
            _ => return None,
        })
    }

    pub fn holds(self, first: SizelessType, second: SizelessType) -> bool {
        let (one, other) = (first.mode, second.mode);
        let has_same_element = one.element() == other.element() && first.is_signed == second.is_signed;
        match self {
            Self::Tuple => has_same_element && other.fields() > 1 && other.field() == one,
            _ if other.fields() > 1 => false,
            Self::Index => letter(second) == 'u' && other.lanes() == one.lanes(),
            Self::Group => has_same_element && other.lanes() > one.lanes() && one.bits() >= REGISTER_BITS,
            Self::Longer => has_same_element && other.lanes() > one.lanes(),
            Self::Shorter => has_same_element && other.lanes() < one.lanes(),
            Self::Alike => is_reinterpretable(first, second) || is_reinterpretable(second, first),
        }
    }
}

/// `integer` can change its kind or its width but not both, or be a mask.
fn is_reinterpretable(integer: SizelessType, other: SizelessType) -> bool {
    let (bits, has_same_width) = (integer.mode.bits(), integer.mode.element().bits() == other.mode.element().bits());
    match (letter(integer), letter(other)) {
        ('b' | 'f', _) => false,
        (_, 'b') => bits == REGISTER_BITS,
        (one, another) => bits == other.mode.bits() && has_same_width != (one == another),
    }
}
