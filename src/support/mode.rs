//! Machine modes: the size and shape of a value, in GCC's vocabulary.
//!
//! Modes are structural, so no target has to declare one. `V4SI` is four `SI` lanes, `VNx4SI` is four lanes times
//! a run-time factor, and `VNx4SIx3` is a tuple of three such vectors. Sizes of scalable modes are those at factor one.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mode {
    unit: Unit,
    /// Zero for a scalar, else one more than the base-two logarithm of the lane count, perhaps with `SCALABLE`.
    lanes: u8,
    fields: u8,
}

impl std::hash::Hash for Mode {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.to_bits());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Void,
    Block,
    Condition,
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    Int128,
    Half,
    Single,
    Double,
    Quad,
}

const SCALABLE: u8 = 0x80;

/// Indexed by `Unit`.
const UNITS: [(Mode, &str, u32); 13] = [
    (Mode::VOID, "VOID", 0),
    (Mode::BLK, "BLK", 0),
    (Mode::CC, "CC", 32),
    (Mode::BI, "BI", 1),
    (Mode::QI, "QI", 8),
    (Mode::HI, "HI", 16),
    (Mode::SI, "SI", 32),
    (Mode::DI, "DI", 64),
    (Mode::TI, "TI", 128),
    (Mode::HF, "HF", 16),
    (Mode::SF, "SF", 32),
    (Mode::DF, "DF", 64),
    (Mode::TF, "TF", 128),
];

impl Mode {
    pub const VOID: Self = Self::scalar(Unit::Void);
    pub const BLK: Self = Self::scalar(Unit::Block);
    pub const CC: Self = Self::scalar(Unit::Condition);
    pub const BI: Self = Self::scalar(Unit::Bool);
    pub const QI: Self = Self::scalar(Unit::Int8);
    pub const HI: Self = Self::scalar(Unit::Int16);
    pub const SI: Self = Self::scalar(Unit::Int32);
    pub const DI: Self = Self::scalar(Unit::Int64);
    pub const TI: Self = Self::scalar(Unit::Int128);
    pub const HF: Self = Self::scalar(Unit::Half);
    pub const SF: Self = Self::scalar(Unit::Single);
    pub const DF: Self = Self::scalar(Unit::Double);
    pub const TF: Self = Self::scalar(Unit::Quad);

    /// The integer modes of whole bytes, narrowest first.
    pub const INTEGERS: [Self; 5] = [Self::QI, Self::HI, Self::SI, Self::DI, Self::TI];
    pub const FLOATS: [Self; 4] = [Self::HF, Self::SF, Self::DF, Self::TF];

    const fn scalar(unit: Unit) -> Self {
        Self { unit, lanes: 0, fields: 1 }
    }

    /// The integer mode of exactly `bits` bits.
    pub fn int(bits: u32) -> Option<Self> {
        Self::INTEGERS.into_iter().find(|mode| mode.bits() == bits)
    }

    /// A vector of `lanes` values of this scalar mode. Lane counts are powers of two.
    pub fn vector(self, lanes: u32) -> Option<Self> {
        (lanes.is_power_of_two() && lanes <= 1 << 16 && !self.is_vector() && self.unit >= Unit::Bool)
            .then(|| Self { lanes: lanes.ilog2() as u8 + 1, ..self })
    }

    /// A scalable vector of this scalar mode, or a tuple of `fields` of them.
    pub fn scalable(self, lanes: u32, fields: u32) -> Option<Self> {
        let (vector, fields) = (self.vector(lanes)?, u8::try_from(fields).ok().filter(|&count| count > 0)?);
        Some(Self { lanes: vector.lanes | SCALABLE, fields, ..vector })
    }

    /// How many vectors a tuple has. Any other mode is one field.
    pub fn fields(self) -> u32 {
        self.fields.into()
    }

    /// The mode of one vector of a tuple.
    pub fn field(self) -> Self {
        Self { fields: 1, ..self }
    }

    /// The mode of as many lanes, each of the scalar mode `element`.
    pub fn with_element(self, element: Self) -> Self {
        Self { unit: element.unit, ..self }
    }

    /// Reads a name such as `SI`, `V4QI` or `VNx2DFx3`.
    pub fn parse(name: &str) -> Option<Self> {
        let unit = |name| UNITS.iter().find(|unit| unit.1 == name).map(|unit| unit.0);
        if let Some(mode) = unit(name) {
            return Some(mode);
        }
        let (rest, scalable) = name.strip_prefix("VNx").map_or((name.strip_prefix('V')?, 0), |rest| (rest, SCALABLE));
        let (rest, fields) = rest.split_once('x').unwrap_or((rest, "1"));
        let (lanes, element) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let vector = unit(element)?.vector(lanes.parse().ok()?)?;
        let fields = fields.parse().ok().filter(|&count| count > 0)?;
        Some(Self { lanes: vector.lanes | scalable, fields, ..vector })
    }

    /// The mode as a number, which is zero for `VOID`.
    pub fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.unit as u8, self.lanes, self.fields - 1, 0])
    }

    /// A number that `to_bits` did not give may come out as `VOID`.
    pub fn from_bits(bits: u32) -> Self {
        let [unit, lanes, fields, _] = bits.to_le_bytes();
        let scalar = UNITS.get(usize::from(unit)).filter(|_| lanes & !SCALABLE <= 17);
        scalar.map_or(Self::VOID, |scalar| Self { lanes, fields: fields.saturating_add(1), ..scalar.0 })
    }

    /// A scalar integer mode, `BI` included.
    pub fn is_int(self) -> bool {
        self.lanes == 0 && (Unit::Bool..=Unit::Int128).contains(&self.unit)
    }

    /// A scalar floating-point mode.
    pub fn is_float(self) -> bool {
        self.lanes == 0 && self.unit >= Unit::Half
    }

    pub fn is_vector(self) -> bool {
        self.lanes != 0
    }

    pub fn is_scalable(self) -> bool {
        self.lanes & SCALABLE != 0
    }

    /// The mode of one lane; a scalar is its own element.
    pub fn element(self) -> Self {
        Self::scalar(self.unit)
    }

    pub fn lanes(self) -> u32 {
        1 << (self.lanes & !SCALABLE).saturating_sub(1)
    }

    pub fn bits(self) -> u32 {
        UNITS[self.unit as usize].2 * self.lanes() * u32::from(self.fields)
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The scalar integer mode of twice the width.
    pub fn double(self) -> Option<Self> {
        Self::int(self.bits() * 2)
    }

    /// The scalar modes of this one's class that are wider than it, narrowest first.
    pub fn wider(self) -> impl Iterator<Item = Self> {
        let class: &[Self] = if self.is_float() { &Self::FLOATS } else { &Self::INTEGERS };
        class.iter().copied().filter(move |mode| mode.bits() > self.bits())
    }

    /// All of the mode's bits set, as far as 128 bits reach.
    pub fn mask(self) -> u128 {
        u128::MAX.checked_shr(128u32.saturating_sub(self.bits())).unwrap_or(0)
    }

    /// The least and the greatest number of an integer mode of up to 64 bits.
    pub fn limits(self, signed: bool) -> (i128, i128) {
        let largest = (self.mask() >> u32::from(signed)) as i128;
        (if signed { !largest } else { 0 }, largest)
    }

    /// Reads the low bits of `value` as a two's complement number of this mode.
    pub fn signed(self, value: u128) -> i128 {
        let spare = 128 - self.bits().clamp(1, 128);
        (value << spare) as i128 >> spare
    }

    pub fn write_name(self, f: &mut impl fmt::Write) -> fmt::Result {
        if self.is_vector() {
            write!(f, "{}{}", if self.is_scalable() { "VNx" } else { "V" }, self.lanes())?;
        }
        f.write_str(UNITS[self.unit as usize].1)?;
        if self.fields > 1 { write!(f, "x{}", self.fields) } else { Ok(()) }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_name(f)
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
