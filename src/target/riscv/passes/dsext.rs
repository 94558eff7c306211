//! `dsext`: after allocation, turns each `sext.w` of a register that is sign-extended already into a copy.
//!
//! `ree` does most of this on SSA values. What is left here are variables that several paths set, and reloaded spills.
//! A register counts as extended only if it is so on every path, so nothing is assumed of one that is live at the entry.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::bits::KnownBits;
use crate::rtl::live::RegEffects;
use crate::rtl::select::Selector;
use crate::rtl::{Code, Function, Insn, InsnKind, Reg, RegSet, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;

pub struct DeleteSignExtensions;

/// What an insn does to the set of extended registers.
#[derive(Clone, Copy, Default)]
struct Effect {
    written: RegSet,
    /// The register that it leaves extended, provided that these others were.
    extends: Option<(Reg, RegSet)>,
}

impl Effect {
    fn apply(self, extended: RegSet) -> RegSet {
        let gained = self.extends.filter(|&(_, needed)| (needed - extended).is_empty()).map(|(reg, _)| reg);
        (extended - self.written) | gained.into_iter().collect()
    }
}

impl FunctionPass<Function> for DeleteSignExtensions {
    fn info(&self) -> PassInfo {
        PassInfo::new("dsext").requires(Properties::ALLOCATED)
    }

    fn gate(&self, options: &Options) -> bool {
        super::is_on(options, "delete-sext")
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let order = func.cfg.reverse_postorder();
        let insns: Vec<Insn> = order.iter().flat_map(|&block| &func[block].insns).copied().collect();
        if !insns.iter().any(|&insn| as_extension(func, insn).is_some()) {
            return Todo::NONE;
        }
        let mut effects = side_table::<Insn, Effect>(func.insn_count());
        for &insn in &insns {
            effects[insn] = effect(cx, func, insn);
        }
        let at_starts = solve(func, &order, &effects);
        for &block in order.iter() {
            let mut extended = at_starts[block];
            for insn in func[block].insns.clone() {
                if let Some((to, from)) =
                    as_extension(func, insn).filter(|it| extended.contains(it.1) && cx.allows("dsext"))
                {
                    cx.detail(format_args!("{insn} is redundant"));
                    make_copy(func, insn, to, from);
                }
                extended = effects[insn].apply(extended);
            }
        }
        Todo::NONE
    }
}

/// The destination and source of a `sext.w`.
fn as_extension(func: &Function, insn: Insn) -> Option<(Reg, Reg)> {
    let pool = &func.pool;
    let [to, source] = pool.unpack(func[insn].pattern, Code::Set)?;
    let [from] = pool.unpack(source, Code::SignExtend)?;
    pool.as_reg(to).zip(pool.as_reg(from)).filter(|_| pool.mode(from) == Mode::SI)
}

fn make_copy(func: &mut Function, insn: Insn, to: Reg, from: Reg) {
    let [destination, source] = [to, from].map(|reg| func.pool.reg(Mode::DI, reg));
    (func[insn].pattern, func[insn].code) = (func.pool.set(destination, source), None);
    if to == from {
        func.remove(insn);
    }
}

fn effect(cx: &PassContext, func: &mut Function, insn: Insn) -> Effect {
    let written = RegEffects::of(cx.target.machine(), func, insn).writes;
    if func[insn].kind != InsnKind::Plain {
        return Effect { written, extends: None };
    }
    state_upper_bits(cx, func, insn);
    let set = func.pool.single_set(func[insn].pattern).filter(|&[to, _]| func.pool.mode(to) == Mode::DI);
    Effect { written, extends: set.and_then(|[to, source]| func.pool.as_reg(to).zip(needed_for(func, source))) }
}

/// A 32-bit insn promises nothing about the upper bits. This gives it the 64-bit form that costs no more, if there is one.
fn state_upper_bits(cx: &PassContext, func: &mut Function, insn: Insn) {
    let Some([to, source]) = func.pool.unpack(func[insn].pattern, Code::Set) else { return };
    let Some(reg) = func.pool.as_reg(to).filter(|_| func.pool.mode(to) == Mode::SI) else { return };
    let general = cx.target.machine().registers().general;
    let wide = match func.pool.as_reg(source) {
        Some(from) if general.contains(from) => func.pool.reg(Mode::DI, from),
        _ => func.pool.fold_conversion(Code::SignExtend, Mode::DI, Mode::SI, source),
    };
    let (selector, destination) = (Selector::new(cx), func.pool.reg(Mode::DI, reg));
    let (cost, pattern) = (selector.cost(func, insn), func.pool.set(destination, wide));
    let choice = selector.choose(func, pattern).filter(|it| it.cost <= cost && func.pool.code(it.pattern) == Code::Set);
    if let Some(choice) = choice {
        choice.apply(func, insn);
    }
}

/// The registers that have to be extended for `x` to be so.
fn needed_for(func: &Function, x: Rtx) -> Option<RegSet> {
    let pool = &func.pool;
    let all = |operands: &[Rtx]| operands.iter().try_fold(RegSet::EMPTY, |set, &it| Some(set | needed_for(func, it)?));
    match pool.code(x) {
        Code::Reg => pool.as_reg(x).map(|reg| RegSet::span(reg, 1)),
        _ if KnownBits::default().of(func, x, Mode::DI).is_extended(Mode::SI, true) => Some(RegSet::EMPTY),
        Code::And | Code::Ior | Code::Xor | Code::Not | Code::Smin | Code::Smax | Code::Umin | Code::Umax => {
            all(pool.operands(x))
        }
        Code::IfThenElse => all(&pool.operands(x)[1..]),
        _ => None,
    }
}

/// The registers that are extended at the start of each block. The sets start full and only shrink.
fn solve(func: &Function, order: &[Block], effects: &SecondaryMap<Insn, Effect>) -> SecondaryMap<Block, RegSet> {
    let mut at_starts = SecondaryMap::with_default(RegSet(u128::MAX));
    at_starts[Cfg::ENTRY] = RegSet::EMPTY;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order {
            let at_end =
                func[block].insns.iter().fold(at_starts[block], |extended, &insn| effects[insn].apply(extended));
            for next in func.cfg.successors(block) {
                let kept = at_starts[next] & at_end;
                changed |= std::mem::replace(&mut at_starts[next], kept) != kept;
            }
        }
    }
    at_starts
}
