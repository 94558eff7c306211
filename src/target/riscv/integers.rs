//! Finds a short sequence of instructions that builds an integer in one register.
//! For example, `0xffff_ffff` on RV64 is `li -1` and a logical shift right by 32.
//!
//! The search works backwards: it undoes each instruction that could have come last, and builds what is left.

use crate::rtl::{Code, Pool, Rtx};
use crate::support::mode::Mode;
use smallvec::{SmallVec, smallvec};

/// What the search may use.
#[derive(Clone, Copy)]
pub struct Toolbox {
    pub word: Mode,
    /// Zba's `slli.uw`, `zext.w` and `sh1add` to `sh3add`.
    pub has_zba: bool,
    pub has_rotate: bool,
    /// `bseti` and `bclri`.
    pub has_zbs: bool,
}

/// One instruction, which reads what the one before wrote.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Load(i64),
    Apply(Code, i64),
    ShiftLowHalf(u32),
    /// `x + (x << n)`
    AddShifted(u32),
}

pub type Steps = SmallVec<[Step; 8]>;

pub fn is_small(value: i64) -> bool {
    (-2048..2048).contains(&value)
}

/// What is left for a 12-bit immediate once `lui` has supplied the rest.
pub fn low_part(value: i64) -> i64 {
    value << 52 >> 52
}

impl Toolbox {
    pub fn steps(self, value: i64) -> Steps {
        let mut best = self.by_left_shifts(value);
        if best.len() > 2 {
            self.try_other_endings(value, &mut |before, last| {
                keep_shorter(&mut best, self.by_left_shifts(before), last);
            });
        }
        best
    }

    fn by_left_shifts(self, value: i64) -> Steps {
        let value = self.word.signed(value as u128) as i64;
        let low = low_part(value);
        let is_single_bit = self.has_zbs && value.count_ones() == 1;
        if low == value || (low == 0 && i32::try_from(value).is_ok()) || is_single_bit {
            return smallvec![Step::Load(value)];
        }
        let mut best = Steps::new();
        let mut consider = |before, last| keep_shorter(&mut best, self.by_left_shifts(before), &[last]);
        if low != 0 {
            consider(value.wrapping_sub(low), Step::Apply(Code::Plus, low));
            if low < 0 {
                consider(value ^ low, Step::Apply(Code::Xor, low));
            }
            return best;
        }
        let zeros = value.trailing_zeros();
        consider(value >> zeros, Step::Apply(Code::Ashift, zeros.into()));
        if zeros > 12 && i32::try_from(value >> (zeros - 12)).is_ok() {
            consider(value >> (zeros - 12), Step::Apply(Code::Ashift, (zeros - 12).into()));
        }
        best
    }

    /// Offers each value from which the given steps lead to `value`. Only 64-bit values are long enough to get here.
    fn try_other_endings(self, value: i64, offer: &mut impl FnMut(i64, &[Step])) {
        let (leading, trailing) = (value.leading_zeros(), value.trailing_zeros());
        if leading > 0 {
            let shift = [Step::Apply(Code::Lshiftrt, leading.into())];
            offer(value << leading, &shift);
            offer(!(!value << leading), &shift);
        }
        offer(value >> trailing, &[Step::Apply(Code::Ashift, trailing.into())]);
        offer(!value, &[Step::Apply(Code::Xor, -1)]);
        if self.has_zba {
            for count in [trailing, trailing.saturating_sub(12), 0] {
                if let Ok(half) = u32::try_from(value as u64 >> count) {
                    offer(half.cast_signed().into(), &[Step::ShiftLowHalf(count)]);
                }
            }
            for count in (1..=3).filter(|count| value % ((1 << count) + 1) == 0) {
                offer(value / ((1 << count) + 1), &[Step::AddShifted(count)]);
            }
        }
        if self.has_rotate {
            for count in (1..64).filter(|&count| is_small(value.rotate_left(count))).take(1) {
                offer(value.rotate_left(count), &[Step::Apply(Code::Rotatert, count.into())]);
            }
        }
        if self.has_zbs {
            let upper = |value: i64| (31..64).map(|bit| 1_i64 << bit).filter(move |bit| value & bit != 0);
            offer(value & 0x7fff_ffff, &upper(value).map(|bit| Step::Apply(Code::Ior, bit)).collect::<Steps>());
            offer(value | !0x7fff_ffff, &upper(!value).map(|bit| Step::Apply(Code::And, !bit)).collect::<Steps>());
        }
    }
}

fn keep_shorter(best: &mut Steps, mut start: Steps, end: &[Step]) {
    if best.is_empty() || start.len() + end.len() < best.len() {
        start.extend_from_slice(end);
        *best = start;
    }
}

impl Step {
    /// The value that this step gives `register`.
    pub fn source(self, pool: &mut Pool, register: Rtx) -> Rtx {
        let mode = pool.mode(register);
        let apply = |pool: &mut Pool, code, x, constant: i64| {
            let constant = pool.int(constant);
            pool.fold(code, mode, &[x, constant])
        };
        match self {
            Self::Load(value) => pool.int(value),
            Self::Apply(code, constant) => apply(pool, code, register, constant),
            Self::ShiftLowHalf(count) => {
                let half = pool.reg(Mode::SI, pool.as_reg(register).expect("a hard register"));
                let extended = pool.make(Code::ZeroExtend, mode, &[half]);
                apply(pool, Code::Ashift, extended, count.into())
            }
            Self::AddShifted(count) => {
                let shifted = apply(pool, Code::Ashift, register, count.into());
                pool.make(Code::Plus, mode, &[shifted, register])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(steps: &[Step]) -> i64 {
        steps.iter().fold(0, |x, &step| match step {
            Step::Load(value) => value,
            Step::Apply(Code::Plus, n) => x.wrapping_add(n),
            Step::Apply(Code::Xor, n) => x ^ n,
            Step::Apply(Code::Ior, n) => x | n,
            Step::Apply(Code::And, n) => x & n,
            Step::Apply(Code::Ashift, n) => x << n,
            Step::Apply(Code::Lshiftrt, n) => (x as u64 >> n) as i64,
            Step::Apply(Code::Rotatert, n) => x.rotate_right(n as u32),
            Step::Apply(code, _) => panic!("no step is {code}"),
            Step::ShiftLowHalf(n) => i64::from(x as u32) << n,
            Step::AddShifted(n) => x.wrapping_add(x << n),
        })
    }

    #[test]
    fn steps_build_their_value() {
        let seeds =
            [1, 3, 0x7ff, 0x800, 0xfff, 0x7fff_f800, 0xffff_ffff, 0x1234_5678, 0x5555_5555_5555, 0x1e37_79b9_7f4a_7c15];
        for extensions in 0..8 {
            let [has_zba, has_rotate, has_zbs] = [1, 2, 4].map(|bit| extensions & bit != 0);
            let toolbox = Toolbox { word: Mode::DI, has_zba, has_rotate, has_zbs };
            for seed in seeds.into_iter().flat_map(|seed: i64| (0..64).map(move |count| seed.rotate_left(count))) {
                for value in [seed, !seed, seed.wrapping_add(1), seed.wrapping_sub(0x801)] {
                    let steps = toolbox.steps(value);
                    assert!(evaluate(&steps) == value && steps.len() <= 8, "{value:#x}: {steps:?}");
                }
            }
        }
    }
}
