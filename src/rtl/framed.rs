//! Shrink-wrapping: finds the blocks that have to run inside the function's stack frame.
//!
//! They are subtrees of the dominator tree, chosen so that their roots together run as seldom as possible. A prologue
//! goes on the edges into them and an epilogue on the edges out, so no block has to be copied. The allocator asks
//! first, to keep call-saved registers out of the other blocks, and frame layout asks again once registers are known.

use super::live::{Liveness, RegEffects};
use super::{Function, InsnKind, MemBase, Pool, RegSet, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::target::{FrameRegisters, Target};
use cranelift_entity::{EntitySet, SecondaryMap};

/// Each further prologue takes room, so it has to save this share of a prologue's runs.
const COST_OF_A_REGION: f32 = 0.08;

/// A register is saved apart from the prologue if that runs less than this share as often. It may cost jumps.
pub const WORTH_A_SAVE_OF_ITS_OWN: f32 = 0.7;
/// Each such save or restore takes room, and counts as running this much more often.
pub const COST_OF_A_PLACE: f32 = 0.05;
/// A loop may run far more often than is estimated, so a save inside one counts this many times.
const DOUBT_IN_LOOPS: f32 = 8.0;

pub struct FramedBlocks {
    blocks: EntitySet<Block>,
    /// How often a prologue runs for each call of the function.
    pub frequency: f32,
}

/// How often each block is entered from outside the part of the graph that it dominates.
pub struct Entries(SecondaryMap<Block, f32>);

impl Entries {
    pub fn new(cfg: &Cfg) -> Self {
        let (dominators, loops, frequencies) = (cfg.dominators(), cfg.loops(), cfg.frequencies());
        let mut entries = SecondaryMap::with_default(1.0);
        for &block in &loops.order()[1..] {
            let entering = cfg.in_edges(block).iter().filter(|&&edge| !dominators.dominates(block, cfg.source(edge)));
            let is_in_loop = loops.depth(block) > u32::from(loops.headed_by(block).is_some());
            entries[block] = entering.map(|&edge| frequencies.edge(edge)).sum::<f32>()
                * if is_in_loop { DOUBT_IN_LOOPS } else { 1.0 };
        }
        Self(entries)
    }

    pub fn of(&self, block: Block) -> f32 {
        self.0[block]
    }
}

impl FramedBlocks {
    /// Going by calls and by uses of the stack. `None` means that the whole function is framed.
    pub fn before_allocation(target: &dyn Target, func: &Function) -> Option<Self> {
        let needy = blocks_that_use_the_stack(target.frame_registers(), func).filter(|it| !it.is_empty())?;
        Self::around(&func.cfg, &Entries::new(&func.cfg), &needy)
    }

    /// Going also by spills, and by the registers that only a prologue frees.
    pub fn after_allocation(target: &dyn Target, func: &Function) -> Option<Self> {
        let mut needy = blocks_that_use_the_stack(target.frame_registers(), func)?;
        needy.extend(func.cfg.blocks().filter(|&block| !guarded_registers(target, func, block).is_empty()));
        if needy.contains(Cfg::ENTRY) {
            return None;
        }
        let liveness = Liveness::new(target, func);
        needy.extend(func.cfg.blocks().filter(|&block| {
            liveness.at_start(block).intersects(target.machine().registers().call_saved - liveness.always)
        }));
        needy.extend(blocks_with_live_spills(func)?);
        Self::around(&func.cfg, &Entries::new(&func.cfg), &needy)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.blocks.contains(block)
    }

    /// How many places need code: blocks that are entered across the border, and exits within it.
    pub fn count_places(&self, func: &Function) -> usize {
        let is_border =
            |block| func.cfg.predecessors(block).any(|source| self.contains(source) != self.contains(block));
        func.cfg
            .blocks()
            .map(|block| usize::from(is_border(block)) + usize::from(self.contains(block) && func.is_exit(block)))
            .sum()
    }

    /// The cheapest subtrees that hold the `needy` blocks, unless that is the whole function.
    pub fn around(cfg: &Cfg, entries: &Entries, needy: &EntitySet<Block>) -> Option<Self> {
        if needy.contains(Cfg::ENTRY) || needy.is_empty() {
            return None;
        }
        let dominators = cfg.dominators();
        let (mut costs, mut roots) = (SecondaryMap::<Block, f32>::new(), EntitySet::new());
        for &block in dominators.preorder().iter().rev() {
            let as_root = entries.of(block) + COST_OF_A_REGION;
            if needy.contains(block) || as_root < costs[block] + COST_OF_A_REGION * f32::from(block == Cfg::ENTRY) {
                costs[block] = as_root;
                roots.insert(block);
            }
            if let Some(parent) = dominators.parent(block) {
                costs[parent] += costs[block];
            }
        }
        let mut this = Self { blocks: EntitySet::new(), frequency: 0.0 };
        for &block in dominators.preorder() {
            if dominators.parent(block).is_some_and(|parent| this.contains(parent)) {
                this.blocks.insert(block);
            } else if roots.contains(block) {
                this.blocks.insert(block);
                this.frequency += entries.of(block);
            }
        }
        (!this.contains(Cfg::ENTRY)).then_some(this)
    }
}

/// The registers that the block uses and that have to be saved first.
pub fn guarded_registers(target: &dyn Target, func: &Function, block: Block) -> RegSet {
    let used = func[block].insns.iter().fold(RegSet::EMPTY, |used, &insn| {
        let effects = RegEffects::of(target.machine(), func, insn);
        let is_sibling = func[insn].call().is_some_and(|call| call.is_sibling);
        used | effects.reads | if is_sibling { RegSet::EMPTY } else { effects.writes }
    });
    used & (target.machine().registers().call_saved | RegSet::span(target.frame_registers().return_address, 1))
}

/// Those that call or name the stack, and those in which a pointer into the frame may yet be followed.
fn blocks_that_use_the_stack(registers: FrameRegisters, func: &Function) -> Option<EntitySet<Block>> {
    if func.frame.needs_frame_pointer || func.frame.has_alloca || func.frame.calls_returns_twice {
        return None;
    }
    let (pool, mut needy) = (&func.pool, EntitySet::new());
    let (mut with_locals, mut with_accesses) = (Vec::new(), Vec::new());
    for &block in func.cfg.reverse_postorder().iter() {
        let (mut names_locals, mut accesses) = (false, false);
        for data in func[block].insns.iter().map(|&insn| &func[insn]) {
            let is_opaque = matches!(data.kind, InsnKind::Asm(_)) || data.call().is_some_and(|call| !call.is_sibling);
            let (mut names_stack, mut spills) = (is_opaque, 0);
            pool.visit_mems(data.pattern, &mut |memory, _| spills += i32::from(spill_offset(pool, memory).is_some()));
            pool.visit_regs(data.pattern, &mut |reg, _, _| {
                names_stack |= [registers.stack, registers.frame, registers.arguments].contains(&reg);
                spills -= i32::from(reg == registers.frame || reg == registers.arguments);
            });
            names_locals |= spills < 0;
            accesses |= is_opaque || pool.mentions_mem(data.pattern);
            needy.extend(names_stack.then_some(block));
        }
        if needy.contains(Cfg::ENTRY) {
            return None;
        }
        with_locals.extend(names_locals.then_some(block));
        with_accesses.extend(accesses.then_some(block));
    }
    if !with_locals.is_empty() {
        let later = closure(with_locals, |block| func.cfg.successors(block));
        let earlier = closure(with_accesses, |block| func.cfg.predecessors(block));
        needy.extend(later.iter().filter(|&block| earlier.contains(block)));
    }
    Some(needy)
}

fn closure<I: Iterator<Item = Block>>(mut pending: Vec<Block>, neighbours: impl Fn(Block) -> I) -> EntitySet<Block> {
    let mut reached = EntitySet::new();
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(neighbours(block));
        }
    }
    reached
}

fn spill_offset(pool: &Pool, memory: Rtx) -> Option<i64> {
    pool.as_mem(memory)
        .filter(|(_, attrs)| attrs.base == MemBase::Spill)
        .map(|(address, _)| pool.split_offset(address).1)
}

/// The blocks that start with a spilled value in the frame. `None` if the slots are too many to follow.
fn blocks_with_live_spills(func: &Function) -> Option<Vec<Block>> {
    let (order, mut slots) = (func.cfg.reverse_postorder(), Vec::new());
    let mut summaries = Vec::new();
    for &block in order.iter() {
        let (mut read, mut written) = (0u128, 0u128);
        for &insn in &func[block].insns {
            func.pool.visit_mems(func[insn].pattern, &mut |memory, is_written| {
                // What lies at a negative offset is the prologue's to store.
                let offset = spill_offset(&func.pool, memory).filter(|&offset| offset >= 0 && slots.len() <= 128);
                let Some(offset) = offset else { return };
                // A load of a part of a slot goes by another name than the store, and so seems live from the entry.
                let slot = (offset, func.pool.mode(memory).bytes());
                let index = slots.iter().position(|&it| it == slot).unwrap_or_else(|| {
                    slots.push(slot);
                    slots.len() - 1
                });
                let bit = 1u128.unbounded_shl(index as u32);
                if is_written { written |= bit } else { read |= bit & !written }
            });
        }
        summaries.push((block, read, written));
    }
    let (mut live, mut changed) = (SecondaryMap::<Block, u128>::new(), !slots.is_empty());
    while std::mem::take(&mut changed) {
        for &(block, read, written) in summaries.iter().rev() {
            let at_start = read | (func.cfg.successors(block).fold(0, |set, next| set | live[next]) & !written);
            changed |= std::mem::replace(&mut live[block], at_start) != at_start;
        }
    }
    (slots.len() <= 128).then(|| order.iter().copied().filter(|&block| live[block] != 0).collect())
}
