//! Rewrites any arithmetic RTL as plain scalar operations, for those who compute it: emulation, folding and proofs.
//! For example, `(plus:V2HI a b)` becomes `(parallel:V2HI [(plus:HI a0 b0) (plus:HI a1 b1)])`.
//!
//! In the result a vector is a `parallel` of its lanes, or a register, memory, `subreg` or `unspec` whose lanes are read by
//! `vec_select`. Of the saturating operations, only addition and subtraction are left.
//!
//! In an operation on vectors, a scalar stands for itself in every lane, and a comparison gives lanes of all ones or zero.

use hashbrown::{HashMap, HashSet};

use super::{Code, Pool, Rtx};
use crate::support::mode::Mode;

/// The error is the operation that has no plain form.
type Rewritten = Result<Rtx, Code>;

impl Pool {
    /// `x` may be a value or a whole pattern.
    pub fn scalarize(&mut self, x: Rtx) -> Rewritten {
        let lanes = Lanes { pool: self, known: HashMap::new() }.whole(x)?;
        Ok(Plain { pool: self, known: HashMap::new() }.rewrite(lanes))
    }

    /// The vector and the index, if `x` reads one lane.
    pub fn as_lane(&self, x: Rtx) -> Option<(Rtx, u32)> {
        let [vector, selector] = self.unpack(x, Code::VecSelect)?;
        let [index] = self.unpack(selector, Code::Parallel)?;
        Some((vector, self.as_int(index)? as u32))
    }
}

/// The first step, which takes vectors apart.
struct Lanes<'a> {
    pool: &'a mut Pool,
    known: HashMap<(Rtx, u32), Rtx>,
}

impl Lanes<'_> {
    fn whole(&mut self, x: Rtx) -> Rewritten {
        use Code::*;
        let (code, mode) = (self.pool.code(x), self.pool.mode(x));
        match code {
            _ if code == Mem || self.pool.operands(x).is_empty() => Ok(x),
            Subreg | Unspec | UnspecVolatile | Saturated | Set | Use | Clobber | Parallel => {
                let parts = self.pool.operands(x).to_vec().into_iter().map(|part| self.whole(part));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                Ok(self.pool.with_operands(x, &parts))
            }
            _ if mode.is_vector() => {
                let lanes = (0..mode.lanes()).map(|index| self.lane(x, index)).collect::<Result<Vec<_>, _>>()?;
                Ok(self.pool.make(Parallel, mode, &lanes))
            }
            _ => self.lane(x, 0),
        }
    }

    fn lane(&mut self, x: Rtx, index: u32) -> Rewritten {
        let mode = self.pool.mode(x);
        let index = if mode.is_vector() { index } else { 0 };
        if mode.is_scalable() || (mode.is_vector() && mode.element() == Mode::BI) || index >= mode.lanes() {
            return Err(self.pool.code(x));
        }
        if let Some(&known) = self.known.get(&(x, index)) {
            return Ok(known);
        }
        let lane = self.new_lane(x, index)?;
        self.known.insert((x, index), lane);
        Ok(lane)
    }

    /// A `vec_concat` whose result is one integer.
    fn join_halves(&mut self, mode: Mode, halves: [Rtx; 2]) -> Option<Rtx> {
        let half = Mode::int(mode.bits() / 2).filter(|_| mode.is_int())?;
        let [low, high] = halves.map(|x| match self.pool.constant_bits(x, half) {
            Some(bits) => self.pool.constant(mode, bits),
            None => self.whole(x).ok().map(|x| self.pool.make(Code::ZeroExtend, mode, &[x])),
        });
        let count = self.pool.int(half.bits().into());
        let raised = self.pool.make(Code::Ashift, mode, &[high?, count]);
        Some(self.pool.make(Code::Ior, mode, &[raised, low?]))
    }

    fn new_lane(&mut self, x: Rtx, index: u32) -> Rewritten {
        use Code::*;
        let (code, mode, operands) = (self.pool.code(x), self.pool.mode(x), self.pool.operands(x).to_vec());
        let (element, first) = (mode.element(), operands.first().map_or(mode, |&it| self.pool.mode(it)));
        match (code, &operands[..]) {
            (ConstVector, lanes) => lanes.get(index as usize).copied().ok_or(code),
            (Mem | Subreg | Unspec | UnspecVolatile | Saturated | Parallel, _) | (_, []) => {
                let (whole, number) = (self.whole(x)?, self.pool.int(index.into()));
                let selector = self.pool.make(Parallel, Mode::VOID, &[number]);
                Ok(if mode.is_vector() { self.pool.make(VecSelect, element, &[whole, selector]) } else { whole })
            }
            (VecSelect, &[vector, selector]) => {
                let chosen = self.pool.operands(selector).get(index as usize).and_then(|&it| self.pool.as_int(it));
                self.lane(vector, chosen.ok_or(code)? as u32)
            }
            (VecDuplicate, &[part]) => self.lane(part, index % first.lanes()),
            (VecConcat, &[low, high]) if !mode.is_vector() => self.join_halves(mode, [low, high]).ok_or(code),
            (VecConcat, &[low, _]) if index < first.lanes() => self.lane(low, index),
            (VecConcat, &[_, high]) => self.lane(high, index - first.lanes()),
            (VecMerge, &[set, clear, mask]) => {
                let mask = self.pool.as_int(mask).ok_or(code)?;
                self.lane(if mask >> index.min(63) & 1 != 0 { set } else { clear }, index)
            }
            (VecSum, &[vector]) => {
                let count = first.lanes() / mode.lanes();
                let terms =
                    (0..count).map(|it| self.lane(vector, index * count + it)).collect::<Result<Vec<_>, _>>()?;
                terms.into_iter().reduce(|sum, term| self.pool.make(Plus, element, &[sum, term])).ok_or(code)
            }
            (Eq | Ne, &[a, b]) if first.is_vector() && !mode.is_vector() => {
                let mut joined = self.pool.int((code == Eq).into());
                let mode = if mode == Mode::VOID { Mode::QI } else { mode };
                for index in 0..first.lanes() {
                    let sides = [self.lane(a, index)?, self.lane(b, index)?];
                    let test = self.pool.make(code, mode, &sides);
                    joined = self.pool.make(if code == Eq { And } else { Ior }, mode, &[test, joined]);
                }
                Ok(joined)
            }
            _ if code == VecSeries || (first.is_vector() && !mode.is_vector()) => Err(code),
            _ => self.lane_wise(x, &operands, index),
        }
    }

    fn lane_wise(&mut self, x: Rtx, operands: &[Rtx], index: u32) -> Rewritten {
        let (code, mode) = (self.pool.code(x), self.pool.mode(x));
        let mut parts = operands.iter().map(|&it| self.lane(it, index)).collect::<Result<Vec<_>, _>>()?;
        if !mode.is_vector() {
            return Ok(self.pool.with_operands(x, &parts));
        }
        let element = mode.element();
        if code.conversion().is_some() {
            return Ok(self.pool.fold_conversion(code, element, self.pool.mode(operands[0]).element(), parts[0]));
        }
        for part in parts.iter_mut().filter(|_| code.binary_op().is_some_and(|op| !op.is_shift())) {
            if self.pool.mode(*part).bits() > element.bits() {
                *part = self.pool.make(Code::Truncate, element, &[*part]);
            }
        }
        let lane = self.pool.make(code, element, &parts);
        Ok(if code.comparison().is_some() { self.pool.make(Code::Neg, element, &[lane]) } else { lane })
    }
}

/// The second step, which spells out the rarer scalar operations.
struct Plain<'a> {
    pool: &'a mut Pool,
    known: HashMap<Rtx, Rtx>,
}

impl Plain<'_> {
    fn rewrite(&mut self, x: Rtx) -> Rtx {
        if let Some(&known) = self.known.get(&x) {
            return known;
        }
        let result = match self.spelled_out(x) {
            Some(plainer) => self.rewrite(plainer),
            None => {
                let parts = Vec::from_iter(self.pool.operands(x).to_vec().into_iter().map(|part| self.rewrite(part)));
                self.pool.with_operands(x, &parts)
            }
        };
        self.known.insert(x, result);
        result
    }

    fn spelled_out(&mut self, x: Rtx) -> Option<Rtx> {
        use Code::*;
        let (code, mode, &a) = (self.pool.code(x), self.pool.mode(x), self.pool.operands(x).first()?);
        let (inner, zero) = (self.pool.mode(a), self.pool.int(0));
        Some(match code {
            Saturated => self.any_clamps(mode, a),
            Bitreverse if mode.bits() <= 64 => self.reversed(mode, a),
            SsNeg => self.pool.make(SsMinus, mode, &[zero, a]),
            SsAbs => {
                let negated = self.pool.make(SsNeg, mode, &[a]);
                self.pool.make(Smax, mode, &[a, negated])
            }
            SsTruncate | UsTruncate => {
                let largest = self.ones(inner, mode.bits() - u32::from(code == SsTruncate));
                let least = self.pool.make(Not, inner, &[largest]);
                let below = self.pool.make(if code == SsTruncate { Smin } else { Umin }, inner, &[a, largest]);
                let within = if code == SsTruncate { self.pool.make(Smax, inner, &[below, least]) } else { below };
                self.pool.make(Truncate, mode, &[within])
            }
            SsAshift | UsAshift => {
                let (clamps, count) = (self.clamps(Mode::VOID, x)?, self.pool.operand(x, 1));
                let (largest, top) = (self.ones(mode, mode.bits() - 1), self.pool.int((mode.bits() - 1).into()));
                let signs = self.pool.make(Ashiftrt, mode, &[a, top]);
                let limit =
                    if code == SsAshift { self.pool.make(Xor, mode, &[signs, largest]) } else { self.pool.int(-1) };
                let shifted = self.pool.make(Ashift, mode, &[a, count]);
                self.pool.make(IfThenElse, mode, &[clamps, limit, shifted])
            }
            _ => return None,
        })
    }

    /// The number with `count` low bits set. It is an operation, as a `const_int` has only 64 bits.
    fn ones(&mut self, mode: Mode, count: u32) -> Rtx {
        let parts = [-1, mode.bits().saturating_sub(count).into()].map(|value| self.pool.int(value));
        self.pool.make(Code::Lshiftrt, mode, &parts)
    }

    fn reversed(&mut self, mode: Mode, a: Rtx) -> Rtx {
        let pool = &mut *self.pool;
        let bytes = pool.make(Code::Bswap, mode, &[a]);
        [4, 2, 1].into_iter().fold(bytes, |x, width: i64| {
            let (mask, count) = (pool.int_in(mode, u128::MAX / ((1 << width) + 1)), pool.int(width));
            let (even, lowered) =
                (pool.make(Code::And, mode, &[x, mask]), pool.make(Code::Lshiftrt, mode, &[x, count]));
            let halves = [pool.make(Code::Ashift, mode, &[even, count]), pool.make(Code::And, mode, &[lowered, mask])];
            pool.make(Code::Ior, mode, &halves)
        })
    }

    /// 1 if some saturating operation in `root` clamps its result, and else 0.
    fn any_clamps(&mut self, mode: Mode, root: Rtx) -> Rtx {
        let (mut pending, mut seen, mut any) = (vec![root], HashSet::new(), self.pool.int(0));
        while let Some(x) = pending.pop() {
            if seen.insert(x) {
                pending.extend(self.pool.operands(x));
                any = self.clamps(mode, x).map_or(any, |test| self.pool.make(Code::Ior, mode, &[test, any]));
            }
        }
        any
    }

    /// For a saturating operation, the comparison that says whether it clamps.
    fn clamps(&mut self, test_mode: Mode, x: Rtx) -> Option<Rtx> {
        use Code::*;
        let pool = &mut *self.pool;
        let (code, mode, operands) = (pool.code(x), pool.mode(x), pool.operands(x).to_vec());
        let sides = match code {
            SsPlus | UsPlus => [x, pool.make(Plus, mode, &operands)],
            SsMinus | UsMinus => [x, pool.make(Minus, mode, &operands)],
            SsNeg => [x, pool.make(Neg, mode, &operands)],
            SsAbs => [x, pool.make(Abs, mode, &operands)],
            SsTruncate => [pool.make(SignExtend, pool.mode(operands[0]), &[x]), operands[0]],
            UsTruncate => [pool.make(ZeroExtend, pool.mode(operands[0]), &[x]), operands[0]],
            SsAshift | UsAshift => {
                let shifted = pool.make(Ashift, mode, &operands);
                [
                    pool.make(if code == SsAshift { Ashiftrt } else { Lshiftrt }, mode, &[shifted, operands[1]]),
                    operands[0],
                ]
            }
            _ => return None,
        };
        Some(pool.make(Ne, test_mode, &sides))
    }
}
