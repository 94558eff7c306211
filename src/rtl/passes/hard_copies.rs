//! Tidies up after allocation, from the values that hard registers and spill slots are known to hold.
//!
//! A move, constant, reload or spill that changes nothing is deleted. A reload of what a register still holds becomes a
//! move, and a use of a copy reads the original, which often leaves the copy dead. One pass in reverse postorder
//! carries what is known through joins, but not into loops.

use crate::md::Machine;
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::live::{Liveness, RegEffects};
use crate::rtl::select::Selector;
use crate::rtl::{Code, Function, Insn, InsnKind, MemBase, Pool, Reg, RegSet, Role, Rtx};
use crate::support::cfg::{Block, Edge};
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

/// Only the slots that were accessed last are remembered.
const MOST_SLOTS: usize = 16;

pub struct HardCopies;

impl FunctionPass<Function> for HardCopies {
    fn info(&self) -> PassInfo {
        PassInfo::new("cprop_hardreg").requires(Properties::ALLOCATED)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.cprop_registers
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let (machine, frame) = (cx.target.machine(), cx.target.frame_registers());
        let mut tracked = machine.registers().all - machine.registers().fixed;
        if func.frame.needs_frame_pointer {
            tracked.remove(frame.hard_frame);
        }
        let mut walk = Walk { cx, machine, selector: Selector::new(cx), tracked, frame: frame.frame, unknowns: 0 };
        let mut ends = crate::support::side_table::<Block, Option<Known>>(func.cfg.block_count());
        for &block in func.cfg.reverse_postorder().iter() {
            let mut known = walk.known_at_start(func, block, &ends);
            for position in 0..func[block].insns.len() {
                walk.visit(func, func[block].insns[position], &mut known);
            }
            ends[block] = Some(known);
        }
        remove_dead_code(cx, func);
        func.bypass_empty_blocks();
        Todo::NONE
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// A constant, or an address in the frame.
    Fixed(Rtx),
    Unknown(u32),
}

#[derive(Clone, Copy, PartialEq)]
struct Contents {
    value: Value,
    /// How many low bytes are that value.
    bytes: u16,
    /// The register that this is a copy of, as long as that holds the same value.
    original: Reg,
}

#[derive(Clone, Default)]
struct Known {
    registers: Vec<Option<Contents>>,
    /// Offsets in the frame, and what was stored or loaded there.
    slots: SmallVec<[(i64, Contents); 4]>,
}

impl Known {
    fn holds(&self, reg: Reg, value: Value, bytes: u16) -> bool {
        self.registers[reg.index()].is_some_and(|it| it.value == value && it.bytes >= bytes)
    }
}

struct Walk<'a> {
    cx: &'a PassContext<'a>,
    machine: &'a Machine,
    selector: Selector<'a>,
    tracked: RegSet,
    frame: Reg,
    unknowns: u32,
}

impl Walk<'_> {
    fn known_at_start(&mut self, func: &Function, block: Block, ends: &SecondaryMap<Block, Option<Known>>) -> Known {
        let edges = func.cfg.in_edges(block);
        let mut arriving =
            edges.iter().filter_map(|&edge| Some(self.along(func, edge, ends[func.cfg.source(edge)].clone()?)));
        let is_forward = func.cfg.predecessors(block).all(|source| ends[source].is_some());
        let Some(mut known) = arriving.next().filter(|_| is_forward) else {
            return Known { registers: vec![None; self.tracked.end()], slots: SmallVec::new() };
        };
        for other in arriving {
            known
                .registers
                .iter_mut()
                .zip(other.registers)
                .filter(|(own, other)| **own != *other)
                .for_each(|(own, _)| *own = None);
            known.slots.retain(|slot| other.slots.contains(slot));
        }
        known
    }

    /// Where a branch has found a register equal to a constant, it holds that constant.
    fn along(&self, func: &Function, edge: Edge, mut known: Known) -> Known {
        let (pool, source) = (&func.pool, func.cfg.source(edge));
        let learn = || {
            let [_, choice] = pool.unpack(func[func.terminator(source)?].pattern, Code::Set)?;
            let [condition, _, otherwise] = pool.unpack(choice, Code::IfThenElse)?;
            let is_true = (func.cfg.out_edges(source)[0] == edge) == (pool.code(otherwise) == Code::Pc);
            let [left, right] = pool.unpack(condition, if is_true { Code::Eq } else { Code::Ne })?;
            let (reg, bytes) = self.register(pool, left)?;
            let value = if pool.code(right) == Code::ConstInt {
                Value::Fixed(right)
            } else {
                known.registers[self.register(pool, right)?.0.index()].filter(|it| it.bytes >= bytes)?.value
            };
            (matches!(value, Value::Fixed(_)) && pool.mode(left).is_int()).then_some(Contents {
                value,
                bytes,
                original: reg,
            })
        };
        if let Some(contents) = learn() {
            known.registers[contents.original.index()] = Some(contents);
        }
        known
    }

    /// The one tracked register that `x` is, and the size of `x`.
    fn register(&self, pool: &Pool, x: Rtx) -> Option<(Reg, u16)> {
        let (reg, mode) = (pool.as_reg(x)?, pool.mode(x));
        (self.tracked.contains(reg) && !mode.is_vector() && self.machine.register_count(reg, mode) == 1)
            .then(|| (reg, mode.bytes() as u16))
    }

    fn slot(&self, pool: &Pool, x: Rtx) -> Option<i64> {
        let (base, offset) = pool.split_offset(pool.as_mem(x).filter(|it| it.1.base == MemBase::Spill)?.0);
        (pool.as_reg(base) == Some(self.frame)).then_some(offset)
    }

    /// The low `bytes` of a register, which get a name if they have none.
    fn read(&mut self, known: &mut Known, reg: Reg, bytes: u16) -> Contents {
        let entry = &mut known.registers[reg.index()];
        let contents = entry.filter(|it| it.bytes >= bytes).unwrap_or_else(|| self.unknown(reg, u16::MAX));
        *entry = Some(contents);
        let original = if known.holds(contents.original, contents.value, bytes) { contents.original } else { reg };
        Contents { bytes, original, ..contents }
    }

    fn unknown(&mut self, original: Reg, bytes: u16) -> Contents {
        self.unknowns += 1;
        Contents { value: Value::Unknown(self.unknowns), bytes, original }
    }

    fn visit(&mut self, func: &mut Function, insn: Insn, known: &mut Known) {
        self.read_originals(func, insn, known);
        let set = func.pool.unpack(func[insn].pattern, Code::Set).filter(|_| func[insn].kind == InsnKind::Plain);
        let learned = set.and_then(|[to, from]| self.value_of(&func.pool, to, from, known));
        if let Some(([to, _], contents)) = set.zip(learned) {
            let is_there = match self.slot(&func.pool, to) {
                Some(offset) => known
                    .slots
                    .iter()
                    .any(|it| (it.0, it.1.value, it.1.bytes) == (offset, contents.value, contents.bytes)),
                None => func.pool.as_reg(to).is_some_and(|reg| known.holds(reg, contents.value, contents.bytes)),
            };
            if is_there && self.cx.allows("cprop_hardreg") {
                return func.remove(insn);
            }
            self.copy_if_cheaper(func, insn, contents, known);
        }
        for reg in (RegEffects::of(self.machine, func, insn).writes & self.tracked).iter() {
            known.registers[reg.index()] = None;
        }
        func.pool.visit_mems(func[insn].pattern, &mut |memory, is_written| {
            if let Some(start) = self.slot(&func.pool, memory).filter(|_| is_written) {
                let end = start + i64::from(func.pool.mode(memory).bytes());
                known.slots.retain(|&mut (offset, it)| offset >= end || offset + i64::from(it.bytes) <= start);
            }
        });
        if func.frame.calls_returns_twice && func[insn].call().is_some() {
            known.slots.clear();
        }
        let Some(([to, from], contents)) = set.zip(learned) else { return };
        if let Some(reg) = func.pool.as_reg(to) {
            known.registers[reg.index()] = Some(contents);
        }
        if let Some(offset) = self.slot(&func.pool, to).or(self.slot(&func.pool, from)) {
            known.slots.retain(|slot| slot.0 != offset);
            known.slots.insert(0, (offset, contents));
            known.slots.truncate(MOST_SLOTS);
        }
    }

    /// What a move, constant, reload or spill gives its destination.
    fn value_of(&mut self, pool: &Pool, to: Rtx, from: Rtx, known: &mut Known) -> Option<Contents> {
        let destination = self.register(pool, to);
        if let Some((reg, bytes)) = self.register(pool, from) {
            return (destination.is_some() || self.slot(pool, to).is_some()).then(|| self.read(known, reg, bytes));
        }
        let (original, bytes) = destination?;
        if let Some(offset) = self.slot(pool, from) {
            let stored = known.slots.iter().find(|it| it.0 == offset && it.1.bytes == bytes);
            return Some(stored.map_or_else(|| self.unknown(original, bytes), |it| it.1));
        }
        let is_fixed = pool.code(from).is_constant() || pool.as_reg(pool.split_offset(from).0) == Some(self.frame);
        is_fixed.then_some(Contents { value: Value::Fixed(from), bytes, original })
    }

    /// Takes a value from a register that has it, instead of from the stack or from several insns.
    fn copy_if_cheaper(&self, func: &mut Function, insn: Insn, contents: Contents, known: &Known) {
        let Some([to, from]) = func.pool.unpack(func[insn].pattern, Code::Set) else { return };
        let Some(reg) = func.pool.as_reg(to).filter(|_| func.pool.code(from) != Code::Reg) else { return };
        let bank = self.machine.registers().bank(reg).set & self.tracked;
        let Some(holder) = bank.iter().find(|&other| known.holds(other, contents.value, contents.bytes)) else {
            return;
        };
        let source = func.pool.reg(func.pool.mode(to), holder);
        if let Some(choice) = self.selector.choose_set(func, to, source)
            && (func.pool.mentions_mem(from) || choice.cost < self.selector.cost(func, insn))
            && self.cx.allows("cprop_hardreg")
        {
            choice.apply(func, insn);
        }
    }

    fn read_originals(&self, func: &mut Function, insn: Insn, known: &Known) {
        let pattern = func[insn].pattern;
        let mut reads_copy = false;
        func.pool.visit_regs(pattern, &mut |reg, _, role| {
            let contents = known.registers.get(reg.index()).copied().flatten();
            reads_copy |= role == Role::Use && contents.is_some_and(|it| it.original != reg);
        });
        let is_simple = reads_copy
            && matches!(func[insn].kind, InsnKind::Plain | InsnKind::Jump)
            && !func.pool.has_side_effects(pattern);
        let Some([to, from]) = func.pool.unpack(pattern, Code::Set).filter(|_| is_simple) else { return };
        let replace = &mut |pool: &mut Pool, x| {
            let Some((reg, bytes)) = self.register(pool, x) else { return (!pool.mentions_reg(x)).then_some(x) };
            let copied = known.registers[reg.index()].filter(|it| it.original != reg && it.bytes >= bytes)?;
            let is_at_hand = known.holds(copied.original, copied.value, bytes)
                && self.machine.registers().bank(reg).set.contains(copied.original);
            is_at_hand.then(|| pool.reg(pool.mode(x), copied.original))
        };
        let new_to = if func.pool.code(to) == Code::Mem { func.pool.rewrite(to, replace) } else { to };
        let new_from = func.pool.rewrite(from, replace);
        if (new_to, new_from) != (to, from)
            && let Some(choice) =
                self.selector.choose_set(func, new_to, new_from).filter(|it| func.pool.code(it.pattern) == Code::Set)
            && choice.cost <= self.selector.cost(func, insn)
            && self.cx.allows("cprop_hardreg")
        {
            choice.apply(func, insn);
        }
    }
}

/// Deletes insns that only set registers which nothing reads.
fn remove_dead_code(cx: &PassContext, func: &mut Function) {
    let (machine, liveness) = (cx.target.machine(), Liveness::new(cx.target, func));
    for &block in func.cfg.reverse_postorder().iter() {
        let mut live = liveness.at_end(func, block);
        for position in (0..func[block].insns.len()).rev() {
            let insn = func[block].insns[position];
            let effects = RegEffects::of(machine, func, insn);
            if effects.writes.intersects(live) || !func.only_sets_registers(insn) {
                live = effects.live_before(live) | liveness.always;
            } else {
                func.remove(insn);
            }
        }
    }
}
