//! Proves an allocation right, without using anything that the allocator worked out.
//!
//! It runs the allocated function symbolically, tracking which words of which original registers each word of each
//! hard register and stack slot holds. Original insns make and kill such facts, original copies and phis rename them,
//! and the allocator's own insns carry them about. Every operand has to be found where its insn reads it, on all
//! paths, and every insn has to meet its constraints.

use crate::md::Machine;
use crate::rtl::{Code, Function, Insn, InsnKind, MemBase, Pool, Reg, RegSet, Role, Rtx};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::mode::Mode;
use crate::target::Target;
use cranelift_entity::{EntityRef, SecondaryMap};
use std::collections::BTreeSet;

/// A place for one word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Register(Reg, u32),
    /// From the first offset in the frame up to the second.
    Stack(i64, i64),
    /// A word of an expression that the allocator computes again.
    Value(Rtx, u32),
    /// Holds what has no value yet, and so may be read from anywhere.
    Undefined,
}

/// A word of a register of the original function.
type Word = (Reg, u32);

/// Sorted whenever a block starts or ends.
type Facts = Vec<(Cell, Word)>;

pub fn check(target: &dyn Target, original: &Function, allocated: &mut Function) -> Result<(), String> {
    let machine = target.machine();
    check_constraints(machine, allocated)?;
    let mut checker = Checker {
        machine,
        original,
        allocated,
        frame: target.frame_registers().frame,
        word: machine.word_mode().bytes(),
        tracked: machine.registers().all - machine.registers().fixed,
        recomputed: BTreeSet::new(),
    };
    checker.run()
}

fn check_constraints(machine: &Machine, func: &mut Function) -> Result<(), String> {
    for insn in Vec::from_iter(func.cfg.blocks().flat_map(|block| func[block].insns.iter().copied())) {
        let Some(code) = func[insn].code.filter(|_| func[insn].kind != InsnKind::Deleted) else { continue };
        let mut operands = machine.operands(&func.pool, code, func[insn].pattern);
        for operand in &mut operands {
            if let Some((address, _)) = func.pool.as_mem(*operand).filter(|it| it.1.base == MemBase::Spill) {
                *operand = func.pool.with_operands(*operand, &[func.pool.split_offset(address).0]);
            }
        }
        if machine.alternative(func, code, &operands).is_none() {
            return Err(format!("{insn} meets no alternative of {}", machine.pattern(code).name));
        }
    }
    Ok(())
}

struct Checker<'a> {
    machine: &'a Machine,
    original: &'a Function,
    allocated: &'a Function,
    frame: Reg,
    word: u32,
    tracked: RegSet,
    recomputed: BTreeSet<Rtx>,
}

impl Checker<'_> {
    /// It holds the original expressions too, under the same ids.
    fn pool(&self) -> &Pool {
        &self.allocated.pool
    }

    fn run(&mut self) -> Result<(), String> {
        let (func, cfg) = (self.allocated, &self.allocated.cfg);
        let added = cfg.blocks().flat_map(|block| &func[block].insns).filter(|&&insn| self.is_added(insn));
        let sources = added.map(|&insn| func.pool.operand(func[insn].pattern, 1));
        self.recomputed = sources.filter(|&x| self.cells(x).is_none()).collect();
        let mut entries = SecondaryMap::<Block, Option<Facts>>::new();
        entries[Cfg::ENTRY] = Some(self.facts_at_entry());
        let (order, mut is_stale) = (cfg.reverse_postorder(), SecondaryMap::with_default(true));
        while order.iter().any(|&block| is_stale[block]) {
            for &block in order.iter() {
                if !std::mem::replace(&mut is_stale[block], false) {
                    continue;
                }
                let mut facts = entries[block].clone().unwrap_or_default();
                func[block].insns.iter().try_for_each(|&insn| self.execute(&mut facts, insn))?;
                for &edge in cfg.out_edges(block) {
                    let (target, arriving) = (cfg.target(edge), self.across(edge, facts.clone()));
                    let met = entries[target].as_ref().map_or_else(|| arriving.clone(), |known| meet(known, &arriving));
                    is_stale[target] |= entries[target].as_ref() != Some(&met);
                    entries[target] = Some(met);
                }
            }
        }
        Ok(())
    }

    fn is_added(&self, insn: Insn) -> bool {
        insn.index() >= self.original.insn_count() && self.allocated[insn].kind != InsnKind::Deleted
    }

    /// Hard registers hold themselves. A pseudo that is not an SSA value may be read before it is set.
    fn facts_at_entry(&self) -> Facts {
        let (func, mut writes) = (self.original, SecondaryMap::<Reg, u32>::new());
        for block in func.cfg.blocks() {
            func[block].phis.iter().for_each(|phi| writes[phi.result] += 1);
            for &insn in &func[block].insns {
                func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
                    writes[reg] += u32::from(role != Role::Use) + u32::from(role == Role::Update);
                });
            }
        }
        let mut read = BTreeSet::new();
        for block in func.cfg.blocks() {
            read.extend(func[block].phis.iter().flat_map(|phi| &phi.args).filter(|&&reg| writes[reg] != 1));
            for &insn in &func[block].insns {
                func[insn].visit_regs(&func.pool, &mut |reg, _, _| {
                    read.extend((reg.is_pseudo() && writes[reg] != 1).then_some(reg))
                });
            }
        }
        let variables = read.into_iter().flat_map(|reg| self.words(func.pseudo(reg).rtx).unwrap_or_default());
        let mut facts = Facts::from_iter(variables.flatten().map(|word| (Cell::Undefined, word)));
        self.hold_themselves(&mut facts, self.tracked);
        facts.sort_unstable();
        facts
    }

    fn hold_themselves(&self, facts: &mut Facts, registers: RegSet) {
        for reg in registers.iter() {
            facts.extend((0..self.words_in(reg)).map(|index| (Cell::Register(reg, index), (reg, index))));
        }
    }

    fn words_in(&self, reg: Reg) -> u32 {
        self.machine.registers().bank(reg).size.div_ceil(self.word)
    }

    fn word_count(&self, mode: Mode) -> u32 {
        self.machine.spill_bytes(mode).div_ceil(self.word)
    }

    /// The words that a `reg` or `subreg` names. A paradoxical one names some that do not exist.
    fn words(&self, x: Rtx) -> Option<Vec<Option<Word>>> {
        let (pool, count) = (self.pool(), self.word_count(self.pool().mode(x)));
        let (inner, byte) = pool.as_subreg(x).unwrap_or((x, 0));
        let (reg, size) = (pool.as_reg(inner)?, self.word_count(pool.mode(inner)));
        let byte = byte * self.machine.spill_bytes(pool.mode(inner)) / pool.mode(inner).bytes().max(1);
        let missing = if pool.big_endian { count.saturating_sub(size) } else { 0 };
        let indices =
            (0..count).map(|index| (index + byte / self.word).checked_sub(missing).filter(|&index| index < size));
        let per_register = if reg.is_hard() { self.words_in(reg) } else { u32::MAX };
        let word = |index| (Reg::numbered(reg.as_u32() + index / per_register), index % per_register);
        Some(
            indices.map(|index| index.map(word).filter(|it| it.0.is_pseudo() || self.tracked.contains(it.0))).collect(),
        )
    }

    /// The cells of an allocated register or of a stack slot.
    fn cells(&self, x: Rtx) -> Option<Vec<Cell>> {
        let (pool, mode) = (self.pool(), self.pool().mode(x));
        if let Some((address, attrs)) = pool.as_mem(x) {
            let (base, offset) = pool.split_offset(address);
            let cell = |index| {
                let start = offset + i64::from(index * self.word);
                Cell::Stack(start, start + i64::from(self.machine.spill_bytes(mode).min(self.word)))
            };
            return (attrs.base == MemBase::Spill && pool.as_reg(base) == Some(self.frame))
                .then(|| (0..self.word_count(mode)).map(cell).collect());
        }
        pool.as_reg(x).filter(|&reg| self.tracked.contains(reg))?;
        self.words(x)?.into_iter().map(|word| word.map(|(reg, index)| Cell::Register(reg, index))).collect()
    }

    fn execute(&self, facts: &mut Facts, insn: Insn) -> Result<(), String> {
        let (pool, new) = (self.pool(), &self.allocated[insn]);
        if insn.index() >= self.original.insn_count() {
            return if self.is_added(insn) { self.carry(facts, insn) } else { Ok(()) };
        }
        let old = &self.original[insn];
        let copy = pool.unpack(old.pattern, Code::Set).and_then(|[to, from]| self.words(to).zip(self.words(from)));
        if new.kind == InsnKind::Deleted
            && let Some((to, from)) = copy.filter(|(_, from)| from.iter().any(Option::is_some))
        {
            rename(facts, &Vec::from_iter(to.into_iter().zip(from).filter_map(|(to, from)| Some((to?, from)))));
            return Ok(());
        }
        let mut operands = Vec::new();
        self.pair_up(old.pattern, new.pattern, Role::Use, &mut operands);
        let (passed, results): (&[Rtx], &[Rtx]) = match &old.kind {
            InsnKind::Return(uses) => (uses, &[]),
            InsnKind::Call(call) => (&call.uses, &call.results),
            _ => (&[], &[]),
        };
        operands.extend(passed.iter().map(|&x| (x, x, Role::Use)).chain(results.iter().map(|&x| (x, x, Role::Def))));
        let is_deleted = new.kind == InsnKind::Deleted;
        for &(old, new, _) in operands.iter().filter(|it| !is_deleted && matches!(it.2, Role::Use | Role::Update)) {
            for (word, cell) in self.locate(old, new).map_err(|fault| format!("{insn} {fault}"))? {
                if !facts.iter().any(|&fact| fact == (cell, word) || fact == (Cell::Undefined, word)) {
                    return Err(format!("{insn} does not find {} where it reads it", word.0));
                }
            }
        }
        if let Some(call) = old.call() {
            self.clobber_by_call(facts, call.clobbered);
        }
        for &(old, new, role) in operands.iter().filter(|it| it.2 != Role::Use) {
            let words = Vec::from_iter(self.words(old).into_iter().flatten().flatten());
            let cells = self.cells(new).filter(|_| !is_deleted).unwrap_or_default();
            facts.retain(|(cell, word)| !words.contains(word) && !cells.contains(cell));
            if role == Role::Clobber {
                facts.extend(words.iter().map(|&word| (Cell::Undefined, word)));
            } else if !is_deleted {
                facts.extend(
                    self.locate(old, new).map_err(|fault| format!("{insn} {fault}"))?.map(|(word, cell)| (cell, word)),
                );
            }
        }
        self.note_value(facts, old.pattern);
        Ok(())
    }

    /// Each word of an original operand, with the cell that the allocated operand has for it.
    fn locate(&self, old: Rtx, new: Rtx) -> Result<impl Iterator<Item = (Word, Cell)>, &'static str> {
        let words = self.words(old).unwrap_or_default();
        let cells =
            self.cells(new).or_else(|| words.iter().all(Option::is_none).then(Vec::new)).ok_or("still has a pseudo")?;
        Ok(words.into_iter().zip(cells).filter_map(|(word, cell)| Some((word?, cell))))
    }

    /// Walks two patterns of the same shape, and lists their registers.
    fn pair_up(&self, old: Rtx, new: Rtx, role: Role, out: &mut Vec<(Rtx, Rtx, Role)>) {
        let (pool, code) = (self.pool(), self.pool().code(old));
        if self.words(old).is_some() {
            return out.push((old, new, role));
        }
        let first_role = match code {
            Code::Set => Role::Def,
            Code::Clobber => Role::Clobber,
            Code::StrictLowPart | Code::ZeroExtract | Code::SignExtract if role != Role::Use => Role::Update,
            _ if code.is_auto_increment() => Role::Update,
            _ => Role::Use,
        };
        for (index, (&old, &new)) in pool.operands(old).iter().zip(pool.operands(new)).enumerate() {
            self.pair_up(old, new, if index == 0 { first_role } else { Role::Use }, out);
        }
    }

    fn clobber_by_call(&self, facts: &mut Facts, clobbered: RegSet) {
        let registers = self.machine.registers();
        facts.retain(|&(cell, word)| match cell {
            _ if clobbered.contains(word.0) => false,
            Cell::Register(reg, index) if registers.call_saved.contains(reg) && word.0.is_pseudo() => {
                !clobbered.contains(reg) && index * self.word + self.bytes_of(word) <= registers.saved_bytes(reg)
            }
            Cell::Register(reg, _) => !clobbered.contains(reg),
            _ => true,
        });
        facts.extend(
            (clobbered & self.tracked)
                .iter()
                .flat_map(|reg| (0..self.words_in(reg)).map(move |index| (Cell::Undefined, (reg, index)))),
        );
    }

    /// How many bytes of a word matter. A hard register has no mode of its own.
    fn bytes_of(&self, (reg, _): Word) -> u32 {
        if reg.is_hard() { 0 } else { self.pool().mode(self.original.pseudo(reg).rtx).bytes().min(self.word) }
    }

    fn note_value(&self, facts: &mut Facts, pattern: Rtx) {
        let Some([to, from]) = self.pool().unpack(pattern, Code::Set) else { return };
        let Some(reg) = self.pool().as_reg(to).filter(|reg| reg.is_pseudo()) else { return };
        for value in
            std::iter::once(from).chain(self.original.pseudo(reg).equivalent).filter(|it| self.recomputed.contains(it))
        {
            facts.extend(
                (0..self.word_count(self.pool().mode(to))).map(|index| (Cell::Value(value, index), (reg, index))),
            );
        }
    }

    /// Runs an insn that the allocator added.
    fn carry(&self, facts: &mut Facts, insn: Insn) -> Result<(), String> {
        let pool = self.pool();
        let [to, from] = pool.unpack(self.allocated[insn].pattern, Code::Set).ok_or(format!("{insn} is no move"))?;
        let targets = self.cells(to).ok_or(format!("{insn} sets neither a register nor a slot"))?;
        let sources = self
            .cells(from)
            .unwrap_or_else(|| (0..targets.len() as u32).map(|index| Cell::Value(from, index)).collect());
        let bytes = self.machine.spill_bytes(pool.mode(to));
        let mut carried = Facts::new();
        for (&target, &source) in targets.iter().zip(&sources) {
            let is_whole = |word| matches!(source, Cell::Value(..)) || self.bytes_of(word) <= bytes;
            let held = facts.iter().filter(|&&(cell, word)| self.is_low_part(source, cell) && is_whole(word));
            carried.extend(held.map(|&(_, word)| (target, word)));
        }
        facts.retain(|&(cell, _)| !targets.iter().any(|&target| overlap(cell, target)));
        facts.extend(carried);
        Ok(())
    }

    fn is_low_part(&self, part: Cell, whole: Cell) -> bool {
        match (part, whole) {
            (Cell::Stack(_, end), Cell::Stack(_, whole_end)) if self.pool().big_endian => end == whole_end,
            (Cell::Stack(start, _), Cell::Stack(whole_start, _)) => start == whole_start,
            _ => part == whole,
        }
    }

    /// Just the part of a slot that the word takes, as two paths may have stored it with moves of different widths.
    fn fitted(&self, cell: Cell, word: Word) -> Cell {
        match (cell, i64::from(self.bytes_of(word))) {
            (Cell::Stack(_, end), bytes @ 1..) if self.pool().big_endian => Cell::Stack(end - bytes, end),
            (Cell::Stack(start, _), bytes @ 1..) => Cell::Stack(start, start + bytes),
            _ => cell,
        }
    }

    /// Splitting an edge keeps its place among the predecessors, and so its place among the phi arguments.
    fn across(&self, edge: Edge, mut facts: Facts) -> Facts {
        let (cfg, func) = (&self.allocated.cfg, self.original);
        if cfg.target(edge).index() < func.cfg.block_count() {
            let words = |reg| self.words(func.pseudo(reg).rtx).unwrap_or_default();
            let phis = func[cfg.target(edge)].phis.iter();
            let pairs = phis.flat_map(|phi| {
                words(phi.result).into_iter().flatten().zip(words(phi.args[cfg.predecessor_index(edge)]))
            });
            rename(&mut facts, &Vec::from_iter(pairs));
        }
        facts.iter_mut().for_each(|(cell, word)| *cell = self.fitted(*cell, *word));
        facts.sort_unstable();
        facts.dedup();
        facts
    }
}

fn overlap(a: Cell, b: Cell) -> bool {
    match (a, b) {
        (Cell::Stack(start, end), Cell::Stack(other_start, other_end)) => start < other_end && other_start < end,
        _ => a == b,
    }
}

/// All at once, the first word of each pair comes to be wherever the second is.
fn rename(facts: &mut Facts, pairs: &[(Word, Option<Word>)]) {
    let mut new = Facts::new();
    for &(to, from) in pairs {
        new.extend(facts.iter().filter(|fact| Some(fact.1) == from).map(|fact| (fact.0, to)));
        new.extend(from.is_none().then_some((Cell::Undefined, to)));
    }
    facts.retain(|fact| pairs.iter().all(|pair| pair.0 != fact.1));
    facts.extend(new);
}

/// What holds on both paths. Anything holds of a word on a path where it is undefined.
fn meet(a: &Facts, b: &Facts) -> Facts {
    let agrees = |other: &Facts, &(cell, word): &(Cell, Word)| {
        other.binary_search(&(cell, word)).is_ok() || other.binary_search(&(Cell::Undefined, word)).is_ok()
    };
    let mut met = Facts::from_iter(
        a.iter().filter(|fact| agrees(b, fact)).chain(b.iter().filter(|fact| agrees(a, fact))).copied(),
    );
    met.sort_unstable();
    met.dedup();
    met
}
