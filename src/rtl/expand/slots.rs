//! Places the function's slots in its frame. Slots that are never in use at the same time share space.
//!
//! A slot is in use from any mention of its address, or of a value computed from that, until its `EndLifetime`.
//! The optimizer may have dropped a mention that stores the address or gives it to a pure function or builtin, if it
//! repeats one from an earlier lifetime. So such a slot stays in use until its last `EndLifetime`.

use super::Expander;
use crate::diagnostics::msg;
use crate::gimple::{Def, Effects, Function, Module, Op, Slot, SlotData, Stmt, Value};
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp;
use crate::support::cfg::Block;
use crate::support::debug::FrameVariable;
use crate::support::memory::Align;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use fixedbitset::FixedBitSet;
use std::cmp::Reverse;

/// Only this many slots, the largest, are considered for sharing.
const MOST_SHARING_SLOTS: usize = 256;

#[derive(Clone, Copy)]
struct Placement {
    address: Rtx,
    align: Align,
    owner: Slot,
}

#[derive(Default)]
pub struct FrameLayout {
    placements: SecondaryMap<Slot, Option<Placement>>,
    pub has_shared_space: bool,
}

impl FrameLayout {
    fn placement(&self, slot: Slot) -> Placement {
        self.placements[slot].expect("every slot that is used has a place")
    }

    pub fn address(&self, slot: Slot) -> Rtx {
        self.placement(slot).address
    }

    pub fn align(&self, slot: Slot) -> Align {
        self.placement(slot).align
    }

    /// The first of the slots that share this one's space.
    pub fn owner(&self, slot: Slot) -> Slot {
        self.placement(slot).owner
    }
}

impl Expander<'_> {
    pub(super) fn lay_out_slots(&mut self) {
        let source = self.source;
        let mut used: Vec<Slot> = source.slots.keys().filter(|&slot| self.usage.slots.contains(slot)).collect();
        let is_guard = |slot: Slot| source.slots[slot].name.as_deref() == Some(SlotData::GUARD_NAME);
        let guard = used.extract_if(.., |slot| is_guard(*slot)).next();
        for slot in used.extract_if(.., |slot| source.slots[*slot].is_scalable).collect::<Vec<_>>() {
            self.place_scalable(slot);
        }
        used.sort_by_key(|&slot| Reverse(source.slots[slot].size));
        let may_share = self.options.optimize() && !self.usage.calls_returns_twice && used.len() > 1;
        let groups = if may_share {
            Lifetimes::of(self.module, source, &used).groups(&used)
        } else {
            used.iter().map(|&slot| vec![slot]).collect()
        };
        let limit = (self.emitter.pointer_mode().mask() >> 1) as u64;
        if groups
            .iter()
            .try_fold(0u64, |sum, group| sum.checked_add(source.slots[group[0]].size))
            .is_none_or(|sum| sum > limit / 2)
        {
            self.error(msg!("total size of local objects is too large"));
        }
        // The smallest come first, so that most slots are within reach of a short offset.
        for group in groups.iter().rev().chain(&guard.map(|guard| vec![guard])) {
            let size = if self.errors.is_empty() { source.slots[group[0]].size } else { 0 };
            // With word alignment, a block can be copied and filled a word at a time.
            let useful = Align::of(size.next_power_of_two().min(self.emitter.word_mode().bytes().into()));
            let align = group.iter().map(|&slot| source.slots[slot].align).fold(useful, Align::max);
            let address = self.allocate(size, align);
            for &slot in group {
                self.frame.placements[slot] = Some(Placement { address, align, owner: group[0] });
            }
            self.frame.has_shared_space |= group.len() > 1;
        }
        self.place_variables();
    }

    fn place_scalable(&mut self, slot: Slot) {
        let (data, pointer) = (&self.source.slots[slot], self.emitter.pointer_mode());
        let depth = -self.emitter.func.frame.allocate_scalable(data.size, data.align);
        let (depth, bytes) = (self.emitter.int(depth), self.emitter.pseudo(pointer));
        self.emitter.emit_named("scalable_size", &[bytes, depth]);
        let top = self.emitter.frame_address(self.emitter.target.frame_registers().frame, 0);
        let top = self.emitter.copy_to_reg(pointer, top);
        let address = self.emitter.binary(BinaryOp::Sub, pointer, top, bytes);
        self.frame.placements[slot] = Some(Placement { address, align: Align::BYTE, owner: slot });
    }

    /// Tells the debugger of the variables that are at a constant offset in the frame.
    fn place_variables(&mut self) {
        let (frame, func) = (self.emitter.target.frame_registers().frame, &mut *self.emitter.func);
        let place = |variable: &FrameVariable<Slot>| {
            let (base, offset) = func.pool.split_offset(self.frame.placements[variable.place]?.address);
            (func.pool.as_reg(base) == Some(frame)).then(|| variable.at(offset))
        };
        func.variables = self.source.variables.iter().filter_map(place).collect();
    }

    fn allocate(&mut self, size: u64, align: Align) -> Rtx {
        let target = self.emitter.target;
        let slack = align.bytes().saturating_sub(target.stack_align().bytes());
        let offset = self.emitter.func.frame.allocate(size + slack, align.min(target.stack_align()));
        let address = self.emitter.frame_address(target.frame_registers().frame, offset as i64);
        if slack == 0 { address } else { self.round_up(address, align.bytes().into()) }
    }
}

/// Whether a use of the result counts as a mention of the arguments.
fn is_traced(op: Op) -> bool {
    matches!(op, Op::Phi | Op::PointerAdd | Op::Select | Op::Convert(_) | Op::Binary(..) | Op::Unary(_))
}

/// Which slots are in use together. Sets hold positions in the list of slots.
struct Lifetimes<'a> {
    func: &'a Function,
    positions: SecondaryMap<Slot, Option<usize>>,
    /// The slot that each value is computed from.
    origins: SecondaryMap<Value, PackedOption<Slot>>,
    /// Slots whose addresses are mixed with those of others, so that their mentions cannot be followed.
    untraceable: EntitySet<Slot>,
    conflicts: Vec<FixedBitSet>,
}

impl<'a> Lifetimes<'a> {
    fn of(module: &Module, func: &'a Function, slots: &[Slot]) -> Self {
        let count = slots.len().min(MOST_SHARING_SLOTS);
        let mut this = Self {
            func,
            positions: SecondaryMap::new(),
            origins: SecondaryMap::new(),
            untraceable: EntitySet::new(),
            conflicts: vec![FixedBitSet::with_capacity(count); count],
        };
        slots[..count].iter().enumerate().for_each(|(position, &slot)| this.positions[slot] = Some(position));
        let order = func.cfg.reverse_postorder();
        while order.iter().flat_map(|&block| func.stmts_in(block)).filter(|&stmt| this.trace(stmt)).count() > 0 {}

        let early_ends = this.early_ends(module, &order);
        let mut at_end = SecondaryMap::<Block, FixedBitSet>::with_default(FixedBitSet::with_capacity(count));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in order.iter() {
                let mut live = FixedBitSet::with_capacity(count);
                func.cfg.predecessors(block).for_each(|from| live.union_with(&at_end[from]));
                func.stmts_in(block)
                    .filter(|&stmt| !early_ends.contains(stmt))
                    .for_each(|stmt| this.step(stmt, &mut live));
                changed |= live != at_end[block];
                at_end[block] = live;
            }
        }
        this
    }

    fn origin(&self, value: Value) -> Option<Slot> {
        if let Def::Slot { slot, .. } = self.func.def(value) { Some(slot) } else { self.origins[value].expand() }
    }

    /// Passes the origin of an argument on to the result. Returns whether that is news.
    fn trace(&mut self, stmt: Stmt) -> bool {
        let data = &self.func[stmt];
        if !is_traced(data.op) {
            return false;
        }
        let known = self.origins[data.result()];
        for &arg in &data.args {
            match (self.origin(arg), self.origins[data.result()].expand()) {
                (Some(slot), None) => self.origins[data.result()] = slot.into(),
                (Some(slot), Some(other)) if slot != other => self.untraceable.extend([slot, other]),
                _ => {}
            }
        }
        known != self.origins[data.result()]
    }

    fn position(&self, address: Value) -> Option<usize> {
        self.positions[self.origin(address)?]
    }

    /// The ends of lifetimes that a slot may outlast without being mentioned again.
    fn early_ends(&self, module: &Module, order: &[Block]) -> EntitySet<Stmt> {
        let (func, none) = (self.func, FixedBitSet::with_capacity(self.conflicts.len()));
        let (mut lent, mut early) = (none.clone(), EntitySet::new());
        for stmt in order.iter().flat_map(|&block| func.stmts_in(block)) {
            let kept = match func[stmt].op {
                Op::Store(_) => &func[stmt].args[1..],
                Op::Load(_) | Op::Compare(_) => continue,
                op if is_traced(op) || func.effects(module, stmt) == Effects::Any => continue,
                _ => &func[stmt].args[..],
            };
            lent.extend(kept.iter().filter_map(|&address| self.position(address)));
        }
        if lent.is_clear() {
            return early;
        }
        let mut ends_from = SecondaryMap::<Block, FixedBitSet>::with_default(none.clone());
        for &block in order.iter().rev() {
            let mut ends_later = none.clone();
            func.cfg.successors(block).for_each(|next| ends_later.union_with(&ends_from[next]));
            for stmt in func.stmts_in(block).rev().filter(|&stmt| func[stmt].op == Op::EndLifetime) {
                if self.position(func[stmt].args[0]).is_some_and(|position| lent[position] && ends_later.put(position))
                {
                    early.insert(stmt);
                }
            }
            ends_from[block] = ends_later;
        }
        early
    }

    fn step(&mut self, stmt: Stmt, live: &mut FixedBitSet) {
        for &arg in &self.func[stmt].args {
            let Some(position) = self.position(arg) else { continue };
            let is_mention = self.func[stmt].op != Op::EndLifetime;
            live.set(position, is_mention);
            if is_mention {
                self.conflicts[position].union_with(live);
            }
        }
    }

    /// Puts each slot with the first group in which it meets no conflict.
    fn groups(&self, slots: &[Slot]) -> Vec<Vec<Slot>> {
        let position = |slot| self.positions[slot].filter(|_| !self.untraceable.contains(slot));
        let can_share =
            |a, b| position(a).zip(position(b)).is_some_and(|(a, b)| !self.conflicts[a][b] && !self.conflicts[b][a]);
        let mut groups: Vec<Vec<Slot>> = Vec::new();
        for &slot in slots {
            match groups
                .iter_mut()
                .take(MOST_SHARING_SLOTS)
                .find(|group| group.iter().all(|&other| can_share(slot, other)))
            {
                Some(group) => group.push(slot),
                None => groups.push(vec![slot]),
            }
        }
        groups
    }
}
