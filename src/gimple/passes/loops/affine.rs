//! Sums of multiples of values, such as `a + 4 * sext(i) - 8`.

use crate::gimple::{Builder, Function, Type, Value};
use crate::support::arith::BinaryOp;
use smallvec::SmallVec;
use std::ops::{Add, Mul, Sub};

/// How the bits of a value are read as a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// The pointer whose object the sum points into.
    Root,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub reading: Reading,
    pub value: Value,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Affine {
    /// In order, with factors that are not zero.
    pub terms: SmallVec<[(Term, i128); 2]>,
    pub constant: i128,
}

impl From<i128> for Affine {
    fn from(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }
}

impl From<Term> for Affine {
    fn from(term: Term) -> Self {
        Self { terms: [(term, 1)][..].into(), constant: 0 }
    }
}

impl Add<&Affine> for Affine {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        other.terms.iter().for_each(|&(term, factor)| self.add_term(term, factor));
        self + other.constant
    }
}

impl Add<i128> for Affine {
    type Output = Self;

    fn add(self, constant: i128) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }
}

impl Sub<&Affine> for Affine {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self + &(other * -1)
    }
}

impl Mul<i128> for &Affine {
    type Output = Affine;

    fn mul(self, by: i128) -> Affine {
        let terms = self.terms.iter().map(|&(term, factor)| (term, factor.wrapping_mul(by))).filter(|it| it.1 != 0);
        Affine { terms: terms.collect(), constant: self.constant.wrapping_mul(by) }
    }
}

impl Affine {
    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    pub fn root(&self) -> Option<Value> {
        self.terms.first().filter(|it| it.0.reading == Reading::Root && it.1 == 1).map(|it| it.0.value)
    }

    /// The product, if one of the factors is a constant.
    pub fn times(&self, other: &Self) -> Option<Self> {
        other.as_constant().map(|by| self * by).or_else(|| self.as_constant().map(|by| other * by))
    }

    /// The quotient, if it is exact.
    pub fn divided_by(&self, divisor: i128) -> Option<Self> {
        let divide = |number: i128| (number.checked_rem(divisor)? == 0).then(|| number / divisor);
        let terms = self.terms.iter().map(|&(term, factor)| Some((term, divide(factor)?)));
        Some(Self { terms: terms.collect::<Option<_>>()?, constant: divide(self.constant)? })
    }

    fn add_term(&mut self, term: Term, factor: i128) {
        match self.terms.binary_search_by_key(&term, |it| it.0) {
            Ok(at) if self.terms[at].1.wrapping_add(factor) == 0 => _ = self.terms.remove(at),
            Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(factor),
            Err(at) if factor != 0 => self.terms.insert(at, (term, factor)),
            Err(_) => {}
        }
    }

    /// The one spelling of the sum's low bits as a value of `ty`. Only a pointer keeps its root.
    pub fn wrapped(&self, func: &Function, ty: Type) -> Self {
        let mode = ty.mode;
        let mut sum = Self::from(mode.signed(self.constant as u128));
        for &(term, factor) in &self.terms {
            let keeps_reading =
                if term.reading == Reading::Root { ty.is_pointer } else { func.ty(term.value).bits() < mode.bits() };
            sum.add_term(
                if keeps_reading { term } else { Term { reading: Reading::Signed, ..term } },
                mode.signed(factor as u128),
            );
        }
        sum
    }

    /// Roughly how many instructions it takes to compute.
    pub fn size(&self) -> u32 {
        let products = self.terms.iter().filter(|it| it.1.abs() != 1).count();
        (self.terms.len() + products + usize::from(self.constant != 0)).saturating_sub(1) as u32
    }

    /// Adds the statements that compute it.
    pub fn build(&self, builder: &mut Builder, ty: Type) -> Value {
        let (sum, integer) = (self.wrapped(builder.func, ty), Type::of(ty.mode));
        let root = sum.root();
        let mut terms = sum.terms[usize::from(root.is_some())..].to_vec();
        terms.sort_by_key(|it| it.1 < 0);
        let mut total = builder.int(integer, 0);
        for (term, factor) in terms {
            let value = builder.resize(term.value, integer, term.reading == Reading::Signed);
            let multiple = builder.binary_constant(BinaryOp::Mul, value, factor.unsigned_abs());
            total = builder.binary(if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add }, total, multiple);
        }
        if let Some(root) = root {
            let pointer = builder.pointer_add(root, total);
            return builder.pointer_offset(pointer, sum.constant as i64);
        }
        let total = builder.binary_constant(BinaryOp::Add, total, sum.constant as u128);
        builder.bitcast(total, ty)
    }
}
