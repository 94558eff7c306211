//! Which hard registers are live where, after allocation.
//!
//! Fixed registers and the frame pointer are always live. Once there is a prologue, so are the call-saved registers
//! wherever the function is left.

use super::{Code, Function, Insn, InsnKind, RegSet, Role, Stage};
use crate::md::Machine;
use crate::support::cfg::Block;
use crate::support::side_table;
use crate::target::Target;
use cranelift_entity::SecondaryMap;
use std::collections::VecDeque;

/// What an insn does with hard registers. One that is changed in part is both read and written.
#[derive(Clone, Copy, Default)]
pub struct RegEffects {
    pub reads: RegSet,
    pub writes: RegSet,
}

impl RegEffects {
    pub fn of(machine: &Machine, func: &Function, insn: Insn) -> Self {
        let data = &func[insn];
        let mut this = Self { reads: RegSet::EMPTY, writes: data.call().map_or(RegSet::EMPTY, |call| call.clobbered) };
        data.visit_regs(&func.pool, &mut |reg, x, role| {
            let span = machine.register_span(reg, func.pool.mode(x));
            if role != Role::Use {
                this.writes |= span;
            }
            if matches!(role, Role::Use | Role::Update) {
                this.reads |= span;
            }
        });
        this
    }

    pub fn live_before(self, live_after: RegSet) -> RegSet {
        (live_after - self.writes) | self.reads
    }
}

pub struct Liveness {
    pub always: RegSet,
    at_exits: RegSet,
    at_starts: SecondaryMap<Block, RegSet>,
}

impl Liveness {
    pub fn new(target: &dyn Target, func: &Function) -> Self {
        let (machine, order) = (target.machine(), func.cfg.reverse_postorder());
        let mut always = machine.registers().fixed;
        if func.frame.needs_frame_pointer {
            always.insert(target.frame_registers().hard_frame);
        }
        let at_exits = if func.stage == Stage::Framed { machine.registers().call_saved } else { RegSet::EMPTY };
        let mut this = Self { always, at_exits, at_starts: side_table(func.cfg.block_count()) };
        let mut summaries = side_table::<Block, Option<RegEffects>>(func.cfg.block_count());
        // A block's set only grows, so it returns to the queue at most once for each register of each successor.
        let mut pending = VecDeque::from_iter(order.iter().rev().copied());
        let mut is_pending = side_table::<Block, bool>(func.cfg.block_count());
        while let Some(block) = pending.pop_front() {
            is_pending[block] = false;
            let summary = summaries[block].get_or_insert_with(|| {
                func[block].insns.iter().rev().fold(RegEffects::default(), |later, &insn| {
                    let own = RegEffects::of(machine, func, insn);
                    RegEffects { reads: own.live_before(later.reads), writes: own.writes | later.writes }
                })
            });
            let live = summary.live_before(this.at_end(func, block)) | always;
            if std::mem::replace(&mut this.at_starts[block], live) != live {
                // Those without a summary have their first turn still to come.
                let visited = func.cfg.predecessors(block).filter(|&before| summaries[before].is_some());
                pending.extend(visited.filter(|&before| !std::mem::replace(&mut is_pending[before], true)));
            }
        }
        this
    }

    pub fn at_start(&self, block: Block) -> RegSet {
        self.at_starts[block]
    }

    pub fn at_end(&self, func: &Function, block: Block) -> RegSet {
        let own = if func.is_exit(block) { self.always | self.at_exits } else { self.always };
        func.cfg.successors(block).fold(own, |live, next| live | self.at_starts[next])
    }

    /// What is live before each insn of the block, and after the last.
    pub fn within(&self, machine: &Machine, func: &Function, block: Block) -> Vec<RegSet> {
        let insns = &func[block].insns;
        let mut live = vec![self.at_end(func, block); insns.len() + 1];
        for (position, &insn) in insns.iter().enumerate().rev() {
            live[position] = RegEffects::of(machine, func, insn).live_before(live[position + 1]) | self.always;
        }
        live
    }
}

impl Function {
    /// Whether the insn sets registers and does nothing else.
    pub fn only_sets_registers(&self, insn: Insn) -> bool {
        let (pool, pattern) = (&self.pool, self[insn].pattern);
        let is_set = |x| pool.code(x) == Code::Set;
        self[insn].kind == InsnKind::Plain
            && !pool.has_side_effects(pattern)
            && !pool.writes_memory(pattern)
            && pool.elements(pattern).any(is_set)
            && pool.elements(pattern).all(|x| is_set(x) || matches!(pool.code(x), Code::Use | Code::Clobber))
    }
}
