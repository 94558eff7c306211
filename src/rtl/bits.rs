//! Which bits of each integer pseudo may be set, and how many of its top bits are equal.
//!
//! Loops are solved optimistically. A phi that keeps changing is given up on, which bounds the number of rounds.

use super::ssa::Ssa;
use super::{Code, Function, Reg, Rtx};
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;

/// How often a phi may get worse before it is given up on.
const PATIENCE: u8 = 2;
/// After this many rounds, all phis are.
const MOST_ROUNDS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub nonzero: u64,
    /// How many low bits hold the value as a signed number; those above repeat the highest of them.
    pub significant: u32,
}

impl Bits {
    fn unknown(mode: Mode) -> Self {
        Self { nonzero: mode.mask() as u64, significant: mode.bits() }
    }

    /// Each of the two facts may sharpen the other.
    fn new(mode: Mode, nonzero: u64, significant: u32) -> Self {
        let nonzero = nonzero & mode.mask() as u64;
        let this = Self { nonzero, significant: significant.clamp(1, mode.bits()).min(Self::width_of(nonzero) + 1) };
        if this.is_nonnegative(mode) { Self { nonzero: nonzero & ones(this.significant - 1), ..this } } else { this }
    }

    fn width_of(mask: u64) -> u32 {
        u64::BITS - mask.leading_zeros()
    }

    /// How many low bits hold the value as an unsigned number.
    pub fn width(self) -> u32 {
        Self::width_of(self.nonzero)
    }

    pub fn is_nonnegative(self, mode: Mode) -> bool {
        self.width() < mode.bits()
    }

    /// Whether the value equals the extension of its `from` low bits.
    pub fn is_extended(self, from: Mode, signed: bool) -> bool {
        from.bits() >= if signed { self.significant } else { self.width() }
    }

    fn either(self, other: Self) -> Self {
        Self { nonzero: self.nonzero | other.nonzero, significant: self.significant.max(other.significant) }
    }
}

fn ones(count: u32) -> u64 {
    u64::MAX.checked_shr(64u32.saturating_sub(count)).unwrap_or(0)
}

fn is_tracked(mode: Mode) -> bool {
    mode.is_int() && (8..=64).contains(&mode.bits())
}

/// By default nothing is known of any register.
#[derive(Default)]
pub struct KnownBits {
    regs: SecondaryMap<Reg, Option<Bits>>,
}

impl KnownBits {
    pub fn new(func: &Function, ssa: &Ssa) -> Self {
        let mut known = Self { regs: side_table(func.reg_count()) };
        let mut changes = side_table::<Reg, u8>(func.reg_count());
        let order = func.cfg.reverse_postorder();
        let mut assignments = Vec::with_capacity(func.insn_count());
        let ends = Vec::from_iter(order.iter().map(|&block| {
            let insns = func[block].insns.iter();
            assignments.extend(insns.filter_map(|&insn| Some((func[insn].pattern, ssa.assignment(func, insn)?))));
            assignments.len()
        }));
        let mut seen = side_table::<Block, bool>(func.cfg.block_count());
        // After the first round, only what reads a value that this round has changed can change.
        let mut changed_in = side_table::<Reg, u32>(func.reg_count());
        for round in 0.. {
            let (mut settled, mut start) = (true, 0);
            let mut is_stale = round == 0;
            for (&block, &end) in order.iter().zip(&ends) {
                for phi in func[block].phis.iter().filter(|phi| ssa.is_value(phi.result)) {
                    let mode = func.pool.mode(func.pseudo(phi.result).rtx);
                    if !is_tracked(mode) {
                        continue;
                    }
                    let arriving = phi.args.iter().zip(func.cfg.predecessors(block)).filter(|&(_, from)| seen[from]);
                    settled &= round > 0 || func.cfg.predecessors(block).all(|from| seen[from]);
                    let old = known.regs[phi.result];
                    let merged = arriving
                        .map(|(&arg, _)| known.of(func, func.pseudo(arg).rtx, mode))
                        .chain(old)
                        .reduce(Bits::either);
                    let worsened = old.is_some() && merged != old;
                    changes[phi.result] += u8::from(worsened);
                    settled &= !worsened;
                    let gives_up = changes[phi.result] > PATIENCE || round >= MOST_ROUNDS;
                    known.regs[phi.result] = if gives_up { Some(Bits::unknown(mode)) } else { merged };
                    if known.regs[phi.result] != old {
                        (is_stale, changed_in[phi.result]) = (true, round);
                    }
                }
                for &(pattern, (reg, source)) in if is_stale { &assignments[start..end] } else { &[] } {
                    let (old, mut is_affected) = (known.regs[reg], round == 0);
                    if round > 0 {
                        func.pool.visit_regs(pattern, &mut |read, _, _| is_affected |= changed_in[read] == round);
                    }
                    if is_affected {
                        known.record(func, reg, source);
                        changed_in[reg] = if known.regs[reg] == old { 0 } else { round };
                    }
                }
                start = end;
                seen[block] = true;
            }
            if settled && round < MOST_ROUNDS || round == MOST_ROUNDS {
                break;
            }
        }
        known
    }

    /// Takes note that the SSA pseudo `reg` holds `source`.
    pub fn record(&mut self, func: &Function, reg: Reg, source: Rtx) {
        let mode = func.pool.mode(func.pseudo(reg).rtx);
        if is_tracked(mode) {
            self.regs[reg] = Some(self.of(func, source, mode));
        }
    }

    /// What is known about `x` as a value of `mode`, an integer mode of 8 to 64 bits.
    pub fn of(&self, func: &Function, x: Rtx, mode: Mode) -> Bits {
        let computed = self.compute(func, x, mode);
        computed.map_or(Bits::unknown(mode), |(nonzero, significant)| Bits::new(mode, nonzero, significant))
    }

    fn compute(&self, func: &Function, x: Rtx, mode: Mode) -> Option<(u64, u32)> {
        use Code::*;
        let (pool, bits) = (&func.pool, mode.bits());
        let (code, operands) = (pool.code(x), pool.operands(x));
        let operand = |index: usize| self.of(func, operands[index], mode);
        let count = |index: usize| u32::try_from(pool.as_int(operands[index])?).ok().filter(|&count| count < bits);
        let inner = || {
            Some(pool.mode(operands[0]))
                .filter(|&inner| is_tracked(inner))
                .map(|inner| (self.of(func, operands[0], inner), inner))
        };
        let pair = |bits: Bits| Some((bits.nonzero, bits.significant));
        match code {
            ConstInt => pool.as_int(x).map(|value| (value as u64, Bits::width_of((value ^ (value >> 63)) as u64) + 1)),
            Reg => {
                let reg = pool.as_reg(x).filter(|reg| reg.is_pseudo())?;
                let Bits { nonzero, significant } = self.regs[reg].unwrap_or(Bits::unknown(mode));
                Some(match func.pseudo(reg).extension {
                    Some(known) if known.signed => (nonzero, significant.min(known.from.bits())),
                    Some(known) => (nonzero & ones(known.from.bits()), significant),
                    None => (nonzero, significant),
                })
            }
            Subreg if pool.as_lowpart(x).is_some() => pair(inner().filter(|(_, inner)| inner.bits() >= bits)?.0),
            ZeroExtend => Some((inner()?.0.nonzero, bits)),
            SignExtend => inner().map(|(a, inner)| (inner.signed(a.nonzero.into()) as u64, a.significant)),
            ZeroExtract => Some((ones(count(1)?), bits)),
            SignExtract => Some((u64::MAX, count(1)?)),
            Not => Some((u64::MAX, operand(0).significant)),
            Neg => Some((u64::MAX, operand(0).significant + 1)),
            Ashift => {
                count(1).map(|count| (operand(0), count)).map(|(a, count)| (a.nonzero << count, a.significant + count))
            }
            Lshiftrt => {
                Some((count(1).map_or_else(|| ones(operand(0).width()), |count| operand(0).nonzero >> count), bits))
            }
            Ashiftrt => {
                let (a, count) = (operand(0), count(1));
                let nonzero = mode.signed(a.nonzero.into()) as i64;
                Some((
                    count.map_or(ones(Bits::width_of(nonzero as u64)), |count| (nonzero >> count) as u64),
                    a.significant.saturating_sub(count.unwrap_or(0)),
                ))
            }
            IfThenElse => pair(operand(1).either(operand(2))),
            Popcount | Parity | Ffs | Clrsb | Clz | Ctz => Some((127, bits)),
            And | Ior | Xor | Smin | Smax | Umin | Umax | Plus | Minus | Mult => {
                Some(Self::binary(code, operand(0), operand(1)))
            }
            _ => code.comparison().map(|_| (1, bits)),
        }
    }

    fn binary(code: Code, a: Bits, b: Bits) -> (u64, u32) {
        let either = a.either(b);
        let low_zeros = |bits: Bits| bits.nonzero.trailing_zeros();
        match code {
            Code::And => (a.nonzero & b.nonzero, either.significant),
            Code::Plus => (ones(either.width() + 1) & !ones(low_zeros(either)), either.significant + 1),
            Code::Minus => (!ones(low_zeros(either)), either.significant + 1),
            Code::Mult => {
                (ones(a.width() + b.width()) & !ones(low_zeros(a) + low_zeros(b)), a.significant + b.significant)
            }
            Code::Ior | Code::Xor | Code::Smin | Code::Smax | Code::Umin | Code::Umax => {
                (either.nonzero, either.significant)
            }
            _ => (u64::MAX, u64::BITS),
        }
    }

    /// A cheaper or equal way to extend `x`: the value that it was cut from, or an extension of that.
    pub fn without_extension(&self, func: &mut Function, to: Mode, x: Rtx, signed: bool) -> Option<Rtx> {
        let whole = func.pool.as_lowpart(x)?;
        let (narrow, whole_mode) = (func.pool.mode(x), func.pool.mode(whole));
        if !is_tracked(whole_mode)
            || whole_mode.bits() < narrow.bits()
            || !self.of(func, whole, whole_mode).is_extended(narrow, signed)
        {
            return None;
        }
        if whole_mode.bits() >= to.bits() {
            return func.pool.lowpart(to, whole, whole_mode);
        }
        // Either the sign bit is clear, or it is the one to extend.
        Some(func.pool.fold_conversion(Code::SignExtend, to, whole_mode, whole))
    }

    /// Ways to write `source` that what is known allows.
    pub fn alternatives(&self, func: &mut Function, source: Rtx) -> [Option<Rtx>; 2] {
        let (code, mode) = (func.pool.code(source), func.pool.mode(source));
        match (code, func.pool.operands(source)) {
            _ if !is_tracked(mode) => [None; 2],
            (Code::SignExtend | Code::ZeroExtend, &[x]) if is_tracked(func.pool.mode(x)) => {
                let (signed, from) = (code == Code::SignExtend, func.pool.mode(x));
                let other = if signed { Code::ZeroExtend } else { Code::SignExtend };
                let flipped = self.of(func, x, from).is_nonnegative(from).then(|| func.pool.make(other, mode, &[x]));
                [self.without_extension(func, mode, x, signed), flipped]
            }
            (Code::And, &[x, mask]) if let Some(mask) = func.pool.as_int(mask) => {
                let possible = self.of(func, x, mode).nonzero;
                // Setting the mask's high bits, where they make no difference, may bring it into an immediate's range.
                let widened = func.pool.int_in(mode, (mask as u64 | !ones(Bits::width_of(possible))).into());
                [(possible & !mask as u64 == 0).then_some(x), Some(func.pool.fold(code, mode, &[x, widened]))]
            }
            _ => [None; 2],
        }
    }
}
