//! Fills the delay slots that the description's `define_delay`s give to jumps and calls.
//!
//! A slot takes an earlier insn of its own block if one can be put off that long. A jump may instead take an insn from a
//! successor, provided that running it on the other path does no harm. What is still empty gets a `nop`.
//!
//! Invariant: the insn in a slot stands just before its owner in the block, and is printed just after it. It runs once
//! the owner has read the registers of its pattern, so it may change them.
//! Code only shrinks here, since the `length` of an owner includes its slot.

use super::jumps::direct_jump;
use crate::md::{DelaySlot, Machine};
use crate::pipeline::PassContext;
use crate::rtl::emit::Emitter;
use crate::rtl::live::{Liveness, RegEffects};
use crate::rtl::{Code, Function, Insn, InsnKind, MemBase, RegSet};
use crate::support::cfg::{Block, Edge};
use cranelift_entity::{EntitySet, SecondaryMap};

/// How many insns are looked at for one slot, in each place.
const WINDOW: usize = 12;

/// Returns the insns that are in slots.
pub fn fill_slots(cx: &PassContext, func: &mut Function) -> EntitySet<Insn> {
    let machine = cx.target.machine();
    if !machine.has_delay_slots() {
        return EntitySet::new();
    }
    join_straight_blocks(func);
    let (frame, layout) = (cx.target.frame_registers(), func.layout.clone());
    let mut filler = Filler {
        cx,
        machine,
        stack: RegSet::span(frame.stack, 1),
        link: RegSet::span(frame.return_address, 1),
        delayed: EntitySet::new(),
        live: SecondaryMap::new(),
        tails: SecondaryMap::new(),
    };
    if cx.options.flags.delayed_branch {
        let liveness = Liveness::new(cx.target, func);
        layout.iter().for_each(|&block| filler.live[block] = liveness.at_start(block));
        layout.iter().for_each(|&block| filler.fill_within(func, block));
        layout.iter().for_each(|&block| filler.fill_from_successors(func, block));
        let with_tails = |&block: &Block| std::iter::successors(Some(block), |&it| filler.tails[it]);
        func.layout = layout.iter().flat_map(with_tails).collect();
        func.remove_unreachable_blocks();
    }
    func.layout.clone().into_iter().for_each(|block| filler.pad(func, block));
    filler.delayed
}

/// Moves the insns of each block to the one before it, if nothing else leads there.
fn join_straight_blocks(func: &mut Function) {
    for position in (1..func.layout.len()).rev() {
        let (before, block) = (func.layout[position - 1], func.layout[position]);
        if let &[edge] = func.cfg.in_edges(block)
            && func.cfg.source(edge) == before
            && func.terminator(before).is_none()
            && func[block].label.is_none()
        {
            func.remove_edge(edge);
            func.cfg.move_successors(block, before);
            let insns = std::mem::take(&mut func[block].insns);
            func[before].insns.extend(insns);
        }
    }
    func.remove_unreachable_blocks();
}

/// What some insns depend on and change.
#[derive(Clone, Copy, Default)]
struct Footprint {
    registers: RegEffects,
    touches_memory: bool,
    changes_memory: bool,
}

impl Footprint {
    fn conflicts_with(self, other: Self) -> bool {
        let disturbs = |a: Self, b: Self| {
            a.registers.writes.intersects(b.registers.reads | b.registers.writes)
                || (a.changes_memory && b.touches_memory)
        };
        disturbs(self, other) || disturbs(other, self)
    }

    fn add(&mut self, other: Self) {
        self.registers.reads |= other.registers.reads;
        self.registers.writes |= other.registers.writes;
        self.touches_memory |= other.touches_memory;
        self.changes_memory |= other.changes_memory;
    }
}

struct Filler<'a> {
    cx: &'a PassContext<'a>,
    machine: &'a Machine,
    stack: RegSet,
    link: RegSet,
    delayed: EntitySet<Insn>,
    /// At least what is live at the start of each block.
    live: SecondaryMap<Block, RegSet>,
    /// The rest of a block that has been cut after its first insn.
    tails: SecondaryMap<Block, Option<Block>>,
}

impl Filler<'_> {
    /// The slot of the insn at `position`, unless it has none or that is filled.
    fn empty_slot(&self, func: &mut Function, block: Block, position: usize) -> Option<DelaySlot> {
        let insns = &func[block].insns;
        let (insn, is_filled) = (insns[position], position > 0 && self.delayed.contains(insns[position - 1]));
        let may_have_one = !matches!(func[insn].kind, InsnKind::Plain | InsnKind::Asm(_) | InsnKind::Deleted);
        if may_have_one && !is_filled { self.machine.delay_slot(func, insn) } else { None }
    }

    /// `None` for an insn that nothing may pass.
    fn footprint(&self, func: &Function, insn: Insn) -> Option<Footprint> {
        let (pool, pattern) = (&func.pool, func[insn].pattern);
        let is_barrier = pool.has_side_effects(pattern)
            && !pool.single_set(pattern).is_some_and(|set| set.iter().any(|&side| pool.code(side) == Code::Mem));
        if func[insn].kind != InsnKind::Plain || is_barrier || self.delayed.contains(insn) {
            return None;
        }
        let registers = RegEffects::of(self.machine, func, insn);
        // Moving the stack pointer gives or takes memory.
        let changes_memory =
            pool.writes_memory(pattern) || pool.has_side_effects(pattern) || registers.writes.intersects(self.stack);
        Some(Footprint { registers, touches_memory: changes_memory || pool.mentions_mem(pattern), changes_memory })
    }

    /// What an owner does before its slot runs. Arguments and results are read only afterwards.
    fn owner_footprint(&self, func: &Function, owner: Insn) -> Footprint {
        let mut registers = RegEffects { reads: RegSet::EMPTY, writes: RegSet::EMPTY };
        match &func[owner].kind {
            InsnKind::Jump => registers = RegEffects::of(self.machine, func, owner),
            InsnKind::Call(call) if call.is_sibling => {}
            // An unwinder takes the frame to be as it is before the slot.
            InsnKind::Call(_) => (registers.writes, registers.reads) = (self.link, self.stack),
            _ => registers.reads = self.link,
        }
        registers.reads |= self.machine.hard_registers_in(&func.pool, func[owner].pattern);
        Footprint { registers, ..Footprint::default() }
    }

    /// The first of `positions` whose insn suits the slot and is independent of `passed` and of those before it.
    fn find(
        &self,
        func: &mut Function,
        slot: DelaySlot,
        (block, positions): (Block, impl Iterator<Item = usize>),
        mut passed: Footprint,
        is_harmless: impl Fn(&Function, Insn, Footprint) -> bool,
    ) -> Option<usize> {
        for position in positions.take(WINDOW) {
            let insn = func[block].insns[position];
            let footprint = self.footprint(func, insn)?;
            if !footprint.conflicts_with(passed)
                && is_harmless(func, insn, footprint)
                && self.machine.may_fill(func, slot, insn)
            {
                return self.cx.allows("delay_slot").then_some(position);
            }
            passed.add(footprint);
        }
        None
    }

    fn fill_within(&mut self, func: &mut Function, block: Block) {
        for position in 0..func[block].insns.len() {
            let Some(slot) = self.empty_slot(func, block, position) else { continue };
            let owner = self.owner_footprint(func, func[block].insns[position]);
            if let Some(found) = self.find(func, slot, (block, (0..position).rev()), owner, |_, _, _| true) {
                self.delayed.insert(func[block].insns[found]);
                func[block].insns[found..position].rotate_left(1);
            }
        }
    }

    fn fill_from_successors(&mut self, func: &mut Function, block: Block) {
        // The jump has gone to the block's last tail.
        let block = std::iter::successors(Some(block), |&it| self.tails[it]).last().unwrap_or(block);
        let Some(jump) = direct_jump(func, block) else { return };
        let position = func.end_of_body(block);
        let slot = self.empty_slot(func, block, position);
        let Some(slot) = slot.filter(|_| RegEffects::of(self.machine, func, jump).writes.is_empty()) else { return };
        // An insn that moves saves room, and one that is copied only time.
        let gain = |edge: Edge| {
            let is_moved = func.cfg.in_edges(func.cfg.target(edge)).len() == 1;
            func.cfg.probability(edge) + if is_moved { 0.7 } else { 0.0 }
        };
        let mut edges = func.cfg.out_edges(block).to_vec();
        edges.sort_by(|&a, &b| gain(b).total_cmp(&gain(a)));
        if let Some(insn) = edges.into_iter().find_map(|edge| self.take_along(func, slot, edge)) {
            self.delayed.insert(insn);
            // Cutting a block that loops to itself has moved the jump.
            let block = self.tails[block].unwrap_or(block);
            let position = func.end_of_body(block);
            func[block].insns.insert(position, insn);
        }
    }

    /// Takes an insn from the start of the edge's target, or copies it and makes the jump go past the original.
    fn take_along(&mut self, func: &mut Function, slot: DelaySlot, edge: Edge) -> Option<Insn> {
        let (source, target) = (func.cfg.source(edge), func.cfg.target(edge));
        let edges = func.cfg.out_edges(source);
        let other = edges.iter().find(|&&it| it != edge).map(|&it| self.live[func.cfg.target(it)]);
        let is_moved = func.cfg.in_edges(target).len() == 1 && func[target].label.is_none();
        if !is_moved && edge != edges[0] {
            return None;
        }
        let count = func[target].insns.len().min(if is_moved { WINDOW } else { 1 });
        let kept = self.machine.registers().call_saved;
        let is_harmless = |func: &Function, insn: Insn, footprint: Footprint| {
            other.is_none_or(|live| {
                !footprint.registers.writes.intersects(live) && can_speculate(func, insn, footprint, kept)
            })
        };
        let position = self.find(func, slot, (target, 0..count), Footprint::default(), is_harmless)?;
        let original = func[target].insns[position];
        let written = RegEffects::of(self.machine, func, original).writes;
        if is_moved {
            self.live[target] |= written;
            return Some(func[target].insns.remove(position));
        }
        let tail = self.tails[target].unwrap_or_else(|| {
            let tail = func.split_block(target, 1);
            func.add_edge(target, tail, 1.0, &[]);
            tail
        });
        (self.tails[target], self.live[tail]) = (Some(tail), self.live[tail] | self.live[target] | written);
        func.redirect_edge(edge, tail, &[]);
        let copy = func[original].clone();
        Some(func.new_insn(copy))
    }

    /// Puts a `nop` in each empty slot.
    fn pad(&mut self, func: &mut Function, block: Block) {
        for position in (0..func[block].insns.len()).rev() {
            if self.empty_slot(func, block, position).is_some() {
                let origin = func[func[block].insns[position]].origin;
                let mut emitter = Emitter::new(self.cx.target, func, origin);
                emitter.emit_named("nop", &[]);
                emitter.insert(block, position);
                self.delayed.insert(func[block].insns[position]);
            }
        }
    }
}

/// Whether the insn does nothing but set its registers, wherever it runs. Restoring one that is `kept` for the caller would
/// also tell an unwinder that it is no longer saved.
fn can_speculate(func: &Function, insn: Insn, footprint: Footprint, kept: RegSet) -> bool {
    let (pool, pattern) = (&func.pool, func[insn].pattern);
    let is_reload =
        pool.single_set(pattern).and_then(|[_, source]| pool.as_mem(source)).is_some_and(|(address, attrs)| {
            attrs.base == MemBase::Spill && pool.code(pool.split_offset(address).0) == Code::Reg
        });
    match (footprint.changes_memory, footprint.touches_memory) {
        (true, _) => false,
        (false, true) => is_reload && !footprint.registers.writes.intersects(kept),
        (false, false) => pool.single_set(pattern).is_some_and(|[_, source]| !pool.may_trap(source)),
    }
}
