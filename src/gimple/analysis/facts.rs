//! What is known of an integer or pointer: single bits, and its least and greatest value read both ways.
//!
//! The three views sharpen one another. `of` derives facts on demand from a few levels of definitions;
//! the `vrp` pass uses the same transfer functions to solve for a whole function.
//! Values wider than 64 bits, floats and vectors have no facts.

use crate::gimple::{Def, Function, NoWrap, Op, Stmt, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};

/// How many levels of definitions `of` looks through.
const DEPTH: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub width: u32,
    /// The bits that are known to be clear, and those known to be set. Both lie within the width.
    pub zeros: u64,
    pub ones: u64,
    pub umin: u64,
    pub umax: u64,
    pub smin: i64,
    pub smax: i64,
}

/// Facts that hold wherever the value is used.
pub fn of(func: &Function, value: Value) -> Option<Facts> {
    within_depth(func, value, DEPTH)
}

fn within_depth(func: &Function, value: Value, depth: u32) -> Option<Facts> {
    let value = func.resolve(value);
    let any = Facts::any(func.ty(value))?;
    Some(match func.def(value) {
        Def::Constant(bits, _) => any.with_value(bits),
        Def::Stmt(stmt) if depth > 0 && func[stmt].op == Op::Phi && (1..=3).contains(&func[stmt].args.len()) => {
            func[stmt].args.iter().filter_map(|&arg| within_depth(func, arg, depth / 2)).reduce(Facts::join)?
        }
        Def::Stmt(stmt) if depth > 0 => transfer(func, stmt, any, |arg| within_depth(func, arg, depth - 1)),
        _ => any,
    })
}

/// The facts of a statement's results, given those of its arguments. `any` is `Facts::any` of the result's type.
pub fn transfer(func: &Function, stmt: Stmt, any: Facts, of: impl Fn(Value) -> Option<Facts>) -> Facts {
    let args = &func[stmt].args;
    let derive = || match func[stmt].op {
        Op::Unary(op) => Some(of(args[0])?.unary(op)),
        Op::Binary(op, promises) => Some(of(args[0])?.binary(op, promises, of(args[1])?)),
        Op::Compare(comparison) => Some(any.with_value(of(args[0])?.decide(comparison, of(args[1])?)?.into())),
        Op::Convert(conversion) => Some(of(args[0])?.convert(conversion, any)),
        Op::Select => Some(of(args[1])?.join(of(args[2])?)),
        _ => None,
    };
    derive().unwrap_or(any)
}

/// The argument of the statement that gives `value`, with what follows for it if `value` has these facts.
pub fn backward(func: &Function, value: Value, facts: Facts) -> Option<(Value, Facts)> {
    let data = &func[func.defining_stmt(value)?];
    let operand = func.resolve(*data.args.first()?);
    let any = Facts::any(func.ty(operand))?;
    let constant = || func.constant(func.resolve(data.args[1])).map(|bits| bits as u64);
    let derived = match data.op {
        Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend) => facts.convert(Conversion::Truncate, any),
        Op::Convert(Conversion::Bitcast) => facts,
        Op::Binary(BinaryOp::Add, _) => facts.binary(BinaryOp::Sub, NoWrap::empty(), any.with_value(constant()?)),
        Op::Binary(BinaryOp::And, _) => any.with_bits(facts.zeros & constant()?, facts.ones),
        _ => return None,
    };
    Some((operand, derived))
}

fn low_mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0)
}

impl Facts {
    /// Nothing known, for a type that can have facts.
    pub fn any(ty: Type) -> Option<Self> {
        (ty.mode.is_int() && ty.bits() <= 64).then(|| Self::of_width(ty.bits()))
    }

    fn of_width(width: u32) -> Self {
        let smax = low_mask(width - 1) as i64;
        Self { width, zeros: 0, ones: 0, umin: 0, umax: low_mask(width), smin: !smax, smax }
    }

    pub fn unknown(self) -> Self {
        Self::of_width(self.width)
    }

    /// A constant of the same width.
    pub fn with_value(self, bits: u64) -> Self {
        let (bits, signed) = (bits & self.mask(), self.signed(bits));
        Self { zeros: !bits & self.mask(), ones: bits, umin: bits, umax: bits, smin: signed, smax: signed, ..self }
    }

    pub fn mask(self) -> u64 {
        low_mask(self.width)
    }

    fn signed(self, bits: u64) -> i64 {
        ((bits << (64 - self.width)) as i64) >> (64 - self.width)
    }

    pub fn constant(self) -> Option<u64> {
        (self.umin == self.umax).then_some(self.umin)
    }

    pub fn is_nonnegative(self) -> bool {
        self.smin >= 0
    }

    fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// Lets the views sharpen one another. `None` means that no value fits them all.
    fn sharpened(mut self) -> Option<Self> {
        let (mask, sign) = (self.mask(), 1 << (self.width - 1));
        let possible = !self.zeros & mask;
        if self.umin > 0 {
            self.umin = self.umin.max(possible & possible.wrapping_neg());
        }
        self.umin = self.umin.max(self.ones);
        self.umax = self.umax.min(possible);
        self.smin = self.smin.max(self.signed(self.ones | (possible & sign)));
        self.smax = self.smax.min(self.signed((possible & !sign) | (self.ones & sign)));
        // The values with a clear sign bit form one interval in both views, and so do the others.
        let positive = (self.umin.max(self.smin.max(0) as u64), self.umax.min(self.smax as u64));
        let negative = (self.umin.max(self.smin as u64 & mask), self.umax.min(self.smax.min(-1) as u64 & mask));
        let positive = (self.smax >= 0 && positive.0 <= positive.1).then_some(positive);
        let negative = (self.smin < 0 && negative.0 <= negative.1).then_some(negative);
        let (lower, upper) = (positive.or(negative)?, negative.or(positive)?);
        (self.umin, self.umax) = (lower.0, upper.1);
        (self.smin, self.smax) = (self.signed(upper.0), self.signed(lower.1));
        let shared = mask & !low_mask(64 - (self.umin ^ self.umax).leading_zeros());
        self.zeros |= shared & !self.umin;
        self.ones |= shared & self.umin;
        (self.zeros & self.ones == 0).then_some(self)
    }

    /// For results, where a contradiction means a broken promise and any answer will do.
    fn settled(self) -> Self {
        self.sharpened().unwrap_or(self.unknown())
    }

    /// What holds of a value that is one or the other.
    pub fn join(self, other: Self) -> Self {
        Self {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            umin: self.umin.min(other.umin),
            umax: self.umax.max(other.umax),
            smin: self.smin.min(other.smin),
            smax: self.smax.max(other.smax),
            ..self
        }
    }

    /// What holds of a value that is both, if one can be.
    pub fn meet(self, other: Self) -> Option<Self> {
        let both = Self {
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
            umin: self.umin.max(other.umin),
            umax: self.umax.min(other.umax),
            smin: self.smin.max(other.smin),
            smax: self.smax.min(other.smax),
            ..self
        };
        both.sharpened()
    }

    /// Joins with `next`, and gives up each bound that moves, so that an iteration ends soon.
    pub fn widen(self, next: Self) -> Self {
        let (both, any) = (self.join(next), self.unknown());
        let keeps_bits = (both.zeros, both.ones) == (self.zeros, self.ones);
        let kept = if keeps_bits { u64::MAX } else { low_mask((both.zeros | both.ones).trailing_ones()) };
        let widened = Self {
            zeros: both.zeros & kept,
            ones: both.ones & kept,
            umin: if both.umin < self.umin { 0 } else { self.umin },
            umax: if both.umax > self.umax { any.umax } else { self.umax },
            smin: if both.smin < self.smin { if both.smin >= 0 { 0 } else { any.smin } } else { self.smin },
            smax: if both.smax > self.smax { any.smax } else { self.smax },
            ..self
        };
        widened.settled()
    }

    pub fn with_bits(self, zeros: u64, ones: u64) -> Self {
        Self { zeros: zeros & self.mask(), ones: ones & self.mask(), ..self.unknown() }.settled()
    }

    fn unsigned_range(self, umin: u64, umax: u64) -> Self {
        Self { umin, umax, ..self.unknown() }.settled()
    }

    fn signed_range(self, smin: i64, smax: i64) -> Self {
        Self { smin, smax, ..self.unknown() }.settled()
    }

    /// Applies the bounds of an exact result read as signed. It wraps unless `promised`.
    fn bound_signed(mut self, (low, high): (i128, i128), promised: bool) -> Self {
        let (least, most) = (i128::from(self.unknown().smin), i128::from(self.unknown().smax));
        if promised {
            (self.smin, self.smax) = (low.clamp(least, most) as i64, high.clamp(least, most) as i64);
        } else if (low - least) >> self.width == (high - least) >> self.width {
            (self.smin, self.smax) = (self.signed(low as u64), self.signed(high as u64));
        }
        self
    }

    fn bound_unsigned(mut self, (low, high): (i128, i128), promised: bool) -> Self {
        let mask = self.mask();
        if promised {
            (self.umin, self.umax) = (low.clamp(0, mask.into()) as u64, high.clamp(0, mask.into()) as u64);
        } else if low >> self.width == high >> self.width {
            (self.umin, self.umax) = (low as u64 & mask, high as u64 & mask);
        }
        self
    }

    /// The bounds of the exact sum, difference or product, with the operands read as signed and as unsigned.
    fn exact_bounds(self, op: BinaryOp, other: Self) -> [(i128, i128); 2] {
        let views = |it: Self| [(i128::from(it.smin), i128::from(it.smax)), (it.umin.into(), it.umax.into())];
        let (left, right) = (views(self), views(other));
        [0, 1].map(|view| {
            let ((a, b), (c, d)) = (left[view], right[view]);
            match op {
                BinaryOp::Add => (a + c, b + d),
                BinaryOp::Sub => (a - d, b - c),
                _ if view == 1 && b.checked_mul(d).is_none() => (0, i128::MAX),
                _ => ((a * c).min(a * d).min(b * c).min(b * d), (a * c).max(a * d).max(b * c).max(b * d)),
            }
        })
    }

    /// The ways in which an `Add`, `Sub` or `Mul` cannot wrap.
    pub fn promises(self, op: BinaryOp, other: Self) -> NoWrap {
        let ([signed, unsigned], any) = (self.exact_bounds(op, other), self.unknown());
        let mut promises = NoWrap::empty();
        promises.set(NoWrap::SIGNED, signed.0 >= any.smin.into() && signed.1 <= any.smax.into());
        promises.set(NoWrap::UNSIGNED, unsigned.0 >= 0 && unsigned.1 <= any.umax.into());
        promises
    }

    fn arithmetic(self, op: BinaryOp, promises: NoWrap, other: Self) -> Self {
        if self == self.unknown() && promises.is_empty() && op != BinaryOp::Mul {
            return self;
        }
        let [signed, unsigned] = self.exact_bounds(op, other);
        let (zeros, ones) = match op {
            BinaryOp::Add => self.sum_bits(other.zeros, other.ones, 0),
            BinaryOp::Sub => self.sum_bits(other.ones, other.zeros, 1),
            _ => (low_mask(self.trailing_zeros() + other.trailing_zeros()), 0),
        };
        Self { zeros: zeros & self.mask(), ones: ones & self.mask(), ..self.unknown() }
            .bound_signed(signed, promises.contains(NoWrap::SIGNED))
            .bound_unsigned(unsigned, promises.contains(NoWrap::UNSIGNED))
            .settled()
    }

    /// A bit of a sum is known where both operands' bits are, and the least and greatest sums carry alike.
    fn sum_bits(self, zeros: u64, ones: u64, carry: u64) -> (u64, u64) {
        let least = self.ones.wrapping_add(ones).wrapping_add(carry);
        let greatest = (!self.zeros).wrapping_add(!zeros).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (zeros | ones) & !(least ^ greatest);
        (!least & known, least & known)
    }

    pub fn binary(self, op: BinaryOp, promises: NoWrap, other: Self) -> Self {
        use BinaryOp::*;
        let (a, b) = (self, other);
        let spanned = a.join(b);
        match op {
            Add | Sub | Mul => a.arithmetic(op, promises, b),
            And => Self { umax: a.umax.min(b.umax), ..a.with_bits(a.zeros | b.zeros, a.ones & b.ones) }.settled(),
            Or => Self { umin: a.umin.max(b.umin), ..spanned.bitwise(a.zeros & b.zeros, a.ones | b.ones) }.settled(),
            Xor => spanned.bitwise((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)),
            Shl | LShr | AShr if b.umin < a.width.into() => {
                a.shift(op, promises, b.umin as u32, b.umax.min(u64::from(a.width) - 1) as u32)
            }
            UDiv => a.unsigned_range(a.umin / b.umax.max(1), a.umax / b.umin.max(1)),
            URem => a.unsigned_range(0, a.umax.min(b.umax.wrapping_sub(1))),
            Div if b.smin > 0 => {
                a.signed_range((a.smin / b.smin).min(a.smin / b.smax), (a.smax / b.smin).max(a.smax / b.smax))
            }
            Rem => {
                let most = b.smin.unsigned_abs().max(b.smax.unsigned_abs()).saturating_sub(1) as i64;
                a.signed_range(a.smin.clamp(-most, 0), a.smax.clamp(0, most))
            }
            Min => Self { smax: a.smax.min(b.smax), ..spanned }.settled(),
            Max => Self { smin: a.smin.max(b.smin), ..spanned }.settled(),
            UMin => Self { umax: a.umax.min(b.umax), ..spanned }.settled(),
            UMax => Self { umin: a.umin.max(b.umin), ..spanned }.settled(),
            _ => a.unknown(),
        }
    }

    /// A bitwise operation on values that these facts cover has no fewer copies of the sign bit than they do.
    fn bitwise(self, zeros: u64, ones: u64) -> Self {
        let smax = low_mask(64 - self.smax.max(!self.smin).leading_zeros()) as i64;
        Self { zeros, ones, smin: !smax, smax, ..self.unknown() }.settled()
    }

    /// Shifts by some count in `least..=most`.
    fn shift(self, op: BinaryOp, promises: NoWrap, least: u32, most: u32) -> Self {
        let mut result = self.unknown();
        let (zeros, ones) = match op {
            BinaryOp::Shl => {
                let scaled =
                    |low: i128, high: i128| ((low << least).min(low << most), (high << least).max(high << most));
                result = result
                    .bound_signed(scaled(self.smin.into(), self.smax.into()), promises.contains(NoWrap::SIGNED))
                    .bound_unsigned(scaled(self.umin.into(), self.umax.into()), promises.contains(NoWrap::UNSIGNED));
                result.zeros = low_mask(self.trailing_zeros() + least) & self.mask();
                (self.zeros << least, self.ones << least)
            }
            BinaryOp::LShr => {
                (result.umin, result.umax) = (self.umin >> most, self.umax >> least);
                (self.zeros >> least, self.ones >> least)
            }
            _ => {
                result.smin = (self.smin >> least).min(self.smin >> most);
                result.smax = (self.smax >> least).max(self.smax >> most);
                ((self.signed(self.zeros) >> least) as u64, (self.signed(self.ones) >> least) as u64)
            }
        };
        if least == most {
            result.zeros |= zeros & self.mask();
            result.ones = ones & self.mask();
        }
        result.settled()
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        use UnaryOp::*;
        match op {
            Neg => self.with_value(0).arithmetic(BinaryOp::Sub, NoWrap::empty(), self),
            Not => self.with_value(u64::MAX).arithmetic(BinaryOp::Sub, NoWrap::empty(), self),
            Abs => self.unsigned_range(0, self.smin.unsigned_abs().max(self.smax.unsigned_abs())),
            // Machines differ on zero, and programs get away with it.
            Clz | Ctz if self.umin == 0 => self.unknown(),
            Clz | Ctz | Clrsb => self.unsigned_range(0, u64::from(self.width) - 1),
            Ffs | Popcount => self.unsigned_range(0, self.width.into()),
            Parity => self.unsigned_range(0, 1),
            Bswap | Sqrt => self.unknown(),
        }
    }

    /// `any` is `Facts::any` of the result's type.
    pub fn convert(self, conversion: Conversion, any: Self) -> Self {
        let (mask, Self { zeros, ones, umin, umax, smin, smax, .. }) = (any.mask(), self);
        match conversion {
            Conversion::Bitcast => self,
            Conversion::ZeroExtend => Self { zeros, ones, umin, umax, ..any }.settled(),
            Conversion::SignExtend => {
                let [zeros, ones, umin, umax] = [zeros, ones, umin, umax].map(|bits| self.signed(bits) as u64 & mask);
                Self { zeros, ones, umin, umax, smin, smax, ..any }.settled()
            }
            Conversion::Truncate => Self { zeros: zeros & mask, ones: ones & mask, ..any }
                .bound_signed((smin.into(), smax.into()), false)
                .bound_unsigned((umin.into(), umax.into()), false)
                .settled(),
            _ => any,
        }
    }

    /// What is known once `self comparison other` holds, or `None` if it cannot.
    pub fn assume(mut self, comparison: Comparison, other: Self) -> Option<Self> {
        use Comparison::*;
        match comparison {
            Eq => return self.meet(other),
            Ne if other.constant().is_some() => {
                if self.constant() == other.constant() {
                    return None;
                }
                self.umin += u64::from(self.umin == other.umin);
                self.umax -= u64::from(self.umax == other.umin);
                self.smin += i64::from(self.smin == other.smin);
                self.smax -= i64::from(self.smax == other.smin);
            }
            Lt => self.smax = self.smax.min(other.smax.checked_sub(1)?),
            Le => self.smax = self.smax.min(other.smax),
            Gt => self.smin = self.smin.max(other.smin.checked_add(1)?),
            Ge => self.smin = self.smin.max(other.smin),
            Ltu => self.umax = self.umax.min(other.umax.checked_sub(1)?),
            Leu => self.umax = self.umax.min(other.umax),
            Gtu => self.umin = self.umin.max(other.umin.checked_add(1)?),
            Geu => self.umin = self.umin.max(other.umin),
            _ => {}
        }
        (self.smin <= self.smax && self.umin <= self.umax).then(|| self.sharpened())?
    }

    /// The outcome of a comparison, if the facts leave only one.
    pub fn decide(self, comparison: Comparison, other: Self) -> Option<bool> {
        let can_hold = |comparison| self.assume(comparison, other).is_some();
        if can_hold(comparison) { (!can_hold(comparison.inverted(Type::I8.mode))).then_some(true) } else { Some(false) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::mode::Mode;
    use crate::support::named::Named;

    /// Small sets of bytes around the places where ranges wrap, each with the facts that cover it.
    fn samples() -> Vec<([u8; 2], Facts)> {
        let corners = [0, 1, 2, 5, 7, 8, 64, 100, 127, 128, 129, 200, 254, 255];
        let single = |byte: u8| Facts::of_width(8).with_value(byte.into());
        let pairs = corners.iter().flat_map(|&a| corners.iter().filter(move |&&b| a <= b).map(move |&b| [a, b]));
        pairs.map(|[a, b]| ([a, b], single(a).join(single(b)))).collect()
    }

    fn covers(facts: Facts, bits: u128) -> bool {
        facts.join(facts.with_value(bits as u64)) == facts
    }

    #[test]
    fn results_lie_within_their_facts() {
        let samples = samples();
        for ((xs, left), (ys, right)) in samples.iter().flat_map(|a| samples.iter().map(move |b| (*a, *b))) {
            let pairs = || xs.into_iter().flat_map(|x| ys.map(|y| (u128::from(x), u128::from(y))));
            for &op in BinaryOp::ALL {
                let facts = left.binary(op, NoWrap::empty(), right);
                let mut results = pairs().filter_map(|(x, y)| op.fold(Mode::QI, x, y));
                assert!(results.all(|result| covers(facts, result)), "{op} {xs:?} {ys:?}");
            }
            for &comparison in &Comparison::ALL[..10] {
                let facts = left.assume(comparison, right);
                let mut passing = pairs().filter(|&(x, y)| comparison.fold(Mode::QI, x, y));
                assert!(passing.all(|(x, _)| facts.is_some_and(|it| covers(it, x))), "{comparison} {xs:?} {ys:?}");
            }
            assert!(pairs().all(|(x, y)| covers(left.widen(right), x) && covers(left.widen(right), y)));
        }
    }
}
