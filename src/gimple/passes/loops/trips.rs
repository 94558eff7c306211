//! Trip counts: how often a loop goes round before one of its exits is taken, unless another one is taken first.

use super::affine::{Affine, Reading, Term};
use super::evolution::{Evolutions, View};
use super::shape::ExitTest;
use crate::gimple::{Builder, Type};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::Edge;
use crate::support::mode::Mode;

/// The back edge is taken `distance / stride` times, rounded down.
#[derive(Clone)]
pub struct Trips {
    pub exit: Edge,
    distance: Affine,
    pub stride: u128,
    kind: Distance,
    /// That of the comparison. The distance fits in it without sign.
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
enum Distance {
    Exact,
    /// A negative distance stands for zero.
    MayBeNegative,
    /// Only the bits of the comparison's mode count.
    Wrapped,
}

impl Trips {
    /// `is_only_way_out` lets the count assume that the exit is taken in the end.
    pub fn of(evolutions: &mut Evolutions, exit: Edge, is_only_way_out: bool) -> Option<Self> {
        let test = evolutions.shape.exit_test(evolutions.func, exit)?;
        let ty = evolutions.func.ty(test.left);
        let (distance, stride, kind) = match test.comparison {
            Comparison::Eq => return None,
            Comparison::Ne => until_equal(evolutions, test, ty, is_only_way_out)?,
            _ => while_ordered(evolutions, test)?,
        };
        Some(Self { exit, distance, stride, kind, mode: ty.mode })
    }

    pub fn constant(&self) -> Option<u128> {
        let distance = self.distance.as_constant()?;
        Some(
            if self.kind == Distance::Wrapped { distance as u128 & self.mode.mask() } else { distance.max(0) as u128 }
                / self.stride,
        )
    }

    /// Whether the count can be computed in a mode of that many bits.
    pub fn fits(&self, bits: u32) -> bool {
        self.constant().is_some() || self.mode.bits() + u32::from(self.kind == Distance::MayBeNegative) <= bits
    }

    /// Roughly how many instructions `build` adds, if the count can be had cheaply in a mode of that many bits.
    pub fn size(&self, bits: u32) -> Option<u32> {
        if self.constant().is_some() {
            return Some(0);
        }
        let corrections = if self.kind == Distance::Exact { 0 } else { 2 } + if self.stride == 1 { 0 } else { 2 };
        (self.fits(bits) && self.stride.is_power_of_two()).then(|| self.distance.size() + corrections)
    }

    /// The count as a sum, after adding whatever statements a sum cannot express. It has to fit the mode.
    pub fn build(&self, builder: &mut Builder, mode: Mode) -> Affine {
        if let Some(count) = self.constant() {
            return (count as i128).into();
        }
        let is_plain = self.kind == Distance::Exact || (self.kind == Distance::Wrapped && self.mode == mode);
        if is_plain && self.stride == 1 {
            return self.distance.wrapped(builder.func, Type::of(mode));
        }
        let distance =
            self.distance.build(builder, Type::of(if self.kind == Distance::Wrapped { self.mode } else { mode }));
        let distance = match self.kind {
            Distance::MayBeNegative => builder.binary_constant(BinaryOp::Max, distance, 0),
            _ => builder.resize(distance, Type::of(mode), false),
        };
        let count = builder.binary_constant(BinaryOp::UDiv, distance, self.stride);
        Term { reading: Reading::Unsigned, value: count }.into()
    }
}

fn while_ordered(
    evolutions: &mut Evolutions,
    ExitTest { comparison, left, right }: ExitTest,
) -> Option<(Affine, u128, Distance)> {
    let view = View::Number { signed: !comparison.is_unsigned() };
    let (left, right) = (evolutions.of(left, view)?, evolutions.of(right, view)?);
    let comparison = comparison.with_sign(false);
    let direction = if matches!(comparison, Comparison::Lt | Comparison::Le) { 1 } else { -1 };
    let stride = (left.step - &right.step).as_constant().map(|step| step * direction).filter(|&stride| stride > 0)?;
    let is_strict = matches!(comparison, Comparison::Lt | Comparison::Gt);
    let distance = &(right.base - &left.base) * direction + (stride - i128::from(is_strict));
    let kind = if evolutions.is_nonnegative(&distance) { Distance::Exact } else { Distance::MayBeNegative };
    Some((distance, stride as u128, kind))
}

fn until_equal(
    evolutions: &mut Evolutions,
    test: ExitTest,
    ty: Type,
    is_only_way_out: bool,
) -> Option<(Affine, u128, Distance)> {
    let mut approach = |view| {
        let (left, right) = (evolutions.of(test.left, view)?, evolutions.of(test.right, view)?);
        let step = (left.step - &right.step).as_constant().filter(|&step| step != 0)?;
        Some((&(right.base - &left.base) * step.signum(), step.unsigned_abs()))
    };
    let (bits, number) =
        (approach(View::Bits)?, [true, false].into_iter().find_map(|signed| approach(View::Number { signed })));
    if let Some((distance, stride)) = number.filter(|it| it.0.as_constant().is_none())
        && (is_only_way_out || (stride == 1 && evolutions.is_nonnegative(&distance)))
    {
        // The variable cannot wrap, so it has to meet the bound on its way.
        return Some((distance, stride, Distance::Exact));
    }
    let (distance, stride) = bits;
    let meets =
        stride == 1 || distance.as_constant().is_some_and(|it| (it as u128 & ty.mode.mask()).is_multiple_of(stride));
    meets.then_some((distance, stride, Distance::Wrapped))
}
