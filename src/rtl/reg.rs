//! Register numbers, and sets of hard registers.

use cranelift_entity::entity_impl;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A hard register of the machine description, or a pseudo.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);
entity_impl!(Reg, "r");

impl Reg {
    pub const FIRST_PSEUDO: u32 = u128::BITS;

    pub const fn numbered(number: u32) -> Self {
        Self(number)
    }

    pub fn is_hard(self) -> bool {
        self.0 < Self::FIRST_PSEUDO
    }

    pub fn is_pseudo(self) -> bool {
        !self.is_hard()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(pub u128);

impl RegSet {
    pub const EMPTY: Self = Self(0);

    /// `count` consecutive registers.
    pub const fn span(first: Reg, count: u32) -> Self {
        Self(match count {
            0 => 0,
            1 => 1 << first.0,
            _ => u128::MAX >> (u128::BITS - count) << first.0,
        })
    }

    /// A pseudo is in no set.
    pub fn contains(self, reg: Reg) -> bool {
        reg.is_hard() && self.0 >> reg.0 & 1 != 0
    }

    pub fn insert(&mut self, reg: Reg) {
        self.0 |= 1 << reg.0;
    }

    pub fn remove(&mut self, reg: Reg) {
        self.0 &= !(1 << reg.0);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// One more than its highest number, for sizing tables.
    pub fn end(self) -> usize {
        (u128::BITS - self.0.leading_zeros()) as usize
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let reg = (!self.is_empty()).then(|| Reg(self.0.trailing_zeros()))?;
            self.0 &= self.0 - 1;
            Some(reg)
        })
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        Self(regs.into_iter().fold(0, |set, reg| set | 1 << reg.0))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
