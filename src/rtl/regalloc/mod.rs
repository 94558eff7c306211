//! Register allocation: gives each pseudo hard registers and stack space, so that every insn meets its constraints.
//!
//! 1. `banks` picks a register bank for each pseudo, and `constrain` an alternative for each insn, adding copies
//!    where the two disagree. After that, any register of its class will do for a pseudo.
//! 2. `phis` turns phis into copies, `steps` numbers the insns, and `liveness` finds where each register is live.
//! 3. `coalesce` joins copy-related pseudos into *webs*, the most frequent copies first.
//! 4. `assign` gives out registers by priority, with eviction. `split` cuts a web that finds none into *pieces*.
//!    Wherever no piece holds a web, it is in its stack slot, or is computed again when wanted.
//! 5. `stores` places the spills, and `rewrite` puts in the registers and the moves between pieces.
//!
//! Without optimization, `scan` first tries to do all that follows `phis` in one go.
//!
//! Insns stay as they are during 2 to 4, so a decision costs nothing to undo. Costs count executed instructions.
//! Checked by: `checker`, under `-fchecking`.

mod assign;
mod banks;
mod checker;
#[cfg(test)]
mod checker_tests;
mod coalesce;
mod confine;
mod constrain;
mod coupling;
mod cut;
mod dump;
mod liveness;
mod moves;
mod occupancy;
mod phis;
mod rewrite;
mod saves;
mod scan;
mod split;
mod steps;
mod stores;
mod web;

use crate::diagnostics::{Diagnostic, msg};
use crate::md::Machine;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Pool, Reg, RegSet, Role, Rtx};
use crate::support::mode::Mode;
use crate::target::{FrameRegisters, Target};
use dump::Dumper;

pub struct RegisterAllocation;

impl FunctionPass<Function> for RegisterAllocation {
    fn info(&self) -> PassInfo {
        PassInfo::new("regalloc")
            .requires(Properties::PSEUDOS)
            .provides(Properties::ALLOCATED)
            .destroys(Properties::PSEUDOS)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if let Err(diagnostic) = allocate(cx, func) {
            cx.report(*diagnostic);
        }
        Todo::NONE
    }
}

fn allocate(cx: &mut PassContext, func: &mut Function) -> Result<(), Box<Diagnostic>> {
    if func.pool.has_scalable() {
        func.frame.scalable_scratch = scalable_scratch(cx.target.machine(), func);
    }
    let file = RegisterFile::new(cx, func);
    func.remove_unreachable_blocks();
    let mut homes = banks::choose(&file, func);
    let early_clobbers = constrain::run(&file, func, &mut homes)?;
    steps::gather_argument_copies(&file, func);
    let original = cx.options.flags.checking.then(|| func.clone());

    phis::lower(func, &mut homes);
    if !cx.options.optimize()
        && let Some(intervals) = scan::assign(&file, func, &homes, &early_clobbers)
    {
        if cx.wants_details() {
            cx.detail(format_args!("{}", Dumper { file: &file, func, sources: cx.sources }.intervals(&intervals)));
        }
        scan::apply(&file, func, &homes, &intervals);
    } else {
        allocate_webs(cx, &file, func, homes, &early_clobbers)?;
    }
    if let Some(original) = original
        && let Err(fault) = checker::check(file.target, &original, func)
    {
        file.machine.reject_rtl(format_args!("the allocation is wrong: {fault}"));
    }
    func.bypass_empty_blocks();
    Ok(())
}

fn allocate_webs(
    cx: &mut PassContext,
    file: &RegisterFile,
    func: &mut Function,
    homes: banks::Homes,
    early_clobbers: &constrain::EarlyClobbers,
) -> Result<(), Box<Diagnostic>> {
    let steps = steps::Steps::new(file, func);
    let (mut webs, fixed) = liveness::compute(file, func, &steps, homes, early_clobbers);
    coalesce::run(file, func, &steps, &mut webs);
    webs.weigh(file, func, &steps);

    let taken = assign::run(file, func, &steps, &mut webs, fixed).map_err(|insn| impossible(file, func, insn))?;
    rewrite::share_stack_slots(file, func, &mut webs);
    if cx.wants_details() {
        cx.detail(format_args!("{}", Dumper { file, func, sources: cx.sources }.webs(&steps, &webs)));
    }
    rewrite::run(file, func, &steps, &webs, &taken);
    Ok(())
}

/// The first register of the description's class for the purpose that no insn reads by name.
fn scalable_scratch(machine: &Machine, func: &Function) -> Option<Reg> {
    let mut free = machine.registers().class("SCALABLE_SCRATCH_REGS")? - machine.registers().fixed;
    for &insn in func.cfg.blocks().flat_map(|block| &func[block].insns) {
        func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
            if reg.is_hard() && role != Role::Clobber {
                free.remove(reg);
            }
        });
    }
    free.iter().next()
}

fn impossible(file: &RegisterFile, func: &Function, insn: Insn) -> Box<Diagnostic> {
    if let Some(code) = func[insn].code {
        let pattern = crate::rtl::text::expression(file.machine, &func.pool, func[insn].pattern);
        file.machine.blame(code, msg!("no registers meet the constraints of this pattern in {0}", pattern));
    }
    let message = msg!("'asm' operand has impossible constraints or there are not enough registers");
    Box::new(Diagnostic::error(func[insn].origin.location, message))
}

/// The target's registers, as far as one function may use them.
struct RegisterFile<'a> {
    target: &'a dyn Target,
    machine: &'a Machine,
    frame: FrameRegisters,
    usable: RegSet,
    base: RegSet,
    for_size: bool,
    shrink_wraps: bool,
    /// What lives across a call takes a free call-saved register even where the stack would cost less.
    prefers_saved: bool,
    /// What the function's own convention makes it save before use, beyond the call-saved registers.
    also_saved: RegSet,
}

impl<'a> RegisterFile<'a> {
    fn new(cx: &PassContext<'a>, func: &Function) -> Self {
        let (target, machine, frame) = (cx.target, cx.target.machine(), cx.target.frame_registers());
        let mut usable = machine.registers().all - machine.registers().fixed;
        // Spilling a scalable value makes the frame's size vary.
        if func.frame.needs_frame_pointer || func.pool.has_scalable() {
            usable.remove(frame.hard_frame);
        }
        func.frame.scalable_scratch.into_iter().for_each(|reg| usable.remove(reg));
        let for_size = cx.options.optimize_size();
        let shrink_wraps = cx.options.flags.shrink_wrap && !for_size && !machine.registers().call_saved.is_empty();
        let prefers_saved = machine.is_set("PREFER_CALL_SAVED_REGS");
        let also_saved = if machine.is_set("CALL_PRESERVES_REGS") { RegSet::EMPTY } else { func.frame.preserved };
        let base = machine.base_registers();
        Self { target, machine, frame, usable, base, for_size, shrink_wraps, prefers_saved, also_saved }
    }

    /// Those of `starts` at which a value of `mode` lies wholly in usable registers of `class`, a part of one bank.
    fn starts_within(&self, class: RegSet, starts: RegSet, mode: Mode) -> RegSet {
        let (class, starts) = (class & self.usable, starts & self.machine.register_starts(mode));
        let Some(first) = (class & starts).iter().next() else { return RegSet::EMPTY };
        starts & RegSet(!blocked_starts(RegSet(!class.0), self.machine.register_count(first, mode)).0)
    }

    /// The destination and source of a move that involves a pseudo and nothing but registers that may be allocated.
    /// Such a move has no constraints: `moves` finds a way between any two places.
    fn as_copy(&self, pool: &Pool, insn: &InsnData) -> Option<[Access; 2]> {
        let [to, from] = pool.unpack(insn.pattern, Code::Set).filter(|_| matches!(insn.kind, InsnKind::Plain))?;
        let side = |x| {
            let is_plain = pool.code(x) == Code::Reg;
            Access::of(pool, x).filter(|it| it.reg.is_pseudo() || (is_plain && self.usable.contains(it.reg)))
        };
        let (from, to) = (side(from)?, side(to)?);
        (to.reg.is_pseudo() || from.reg.is_pseudo()).then_some([to, from])
    }

    /// What an execution count is worth. When optimizing for size it only breaks ties.
    fn weight(&self, frequency: f32) -> f32 {
        if self.for_size { 1.0 + frequency.min(100.0) / 1000.0 } else { frequency.clamp(1e-4, 1e8) }
    }
}

/// The starts at which a group of `width` registers would overlap `taken`.
fn blocked_starts(taken: RegSet, width: u32) -> RegSet {
    RegSet((0..width).fold(0, |set, offset| set | taken.0 >> offset))
}

/// A `reg`, or a `subreg` of one.
#[derive(Clone, Copy)]
struct Access {
    reg: Reg,
    mode: Mode,
    inner_mode: Mode,
    byte: u32,
}

impl Access {
    fn of(pool: &Pool, x: Rtx) -> Option<Self> {
        let (inner, byte) = pool.as_subreg(x).unwrap_or((x, 0));
        Some(Self { reg: pool.as_reg(inner)?, mode: pool.mode(x), inner_mode: pool.mode(inner), byte })
    }

    /// Calls `visit` with each access to a pseudo in `x`.
    fn visit(pool: &Pool, x: Rtx, visit: &mut impl FnMut(Self)) {
        if pool.mentions_pseudo(x) {
            match Self::of(pool, x) {
                Some(access) => visit(access),
                None => pool.operands(x).iter().for_each(|&it| Self::visit(pool, it, visit)),
            }
        }
    }

    /// Where the access starts, in memory order, within a value of mode `whole` whose low part is the register.
    fn offset_in(self, pool: &Pool, whole: Mode) -> u32 {
        let widest = self.mode.bytes().max(self.inner_mode.bytes());
        self.byte + if pool.big_endian { whole.bytes() - widest } else { 0 }
    }
}
