//! A shortcut for code that is not optimized, whose variables are in memory and whose pseudos are few and brief.
//!
//! Each pseudo gets one interval, from the first point at which it is live to the last, and a register that is free
//! for all of it. Nothing is split or spilled: if some pseudo finds no register, the function takes the long way.
//! Points are counted as in `steps`, but each insn is a step of its own and no block has an empty last one.

use super::banks::Homes;
use super::constrain::EarlyClobbers;
use super::moves::{Move, Mover, Place};
use super::steps::Point;
use super::{Access, RegisterFile, blocked_starts, rewrite};
use crate::rtl::{Function, Insn, Reg, RegSet, Role, Stage};
use crate::support::cfg::{Block, Cfg};
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashSet;
use std::ops::Range;

/// With more pseudos than this live through the average block, the registers will hardly suffice.
const MOST_LIVE_THROUGH: usize = 16;

#[derive(Clone, Copy)]
pub struct Interval {
    pub start: Point,
    pub end: Point,
    first_read: Point,
    is_live_in_somewhere: bool,
    /// The other end of a copy.
    partner: PackedOption<Reg>,
    pub reg: PackedOption<Reg>,
}

impl Default for Interval {
    fn default() -> Self {
        let (partner, reg) = Default::default();
        Self { start: Point::MAX, end: 0, first_read: Point::MAX, is_live_in_somewhere: false, partner, reg }
    }
}

impl Interval {
    fn cover(&mut self, start: Point, end: Point) {
        (self.start, self.end) = (self.start.min(start), self.end.max(end));
    }
}

pub type Intervals = SecondaryMap<Reg, Interval>;

/// A register for every pseudo that is mentioned, if one scan finds them.
pub fn assign(file: &RegisterFile, func: &Function, homes: &Homes, early: &EarlyClobbers) -> Option<Intervals> {
    if func.frame.calls_returns_twice || func.pool.has_scalable() {
        return None;
    }
    let (order, mut points, mut count) = (func.cfg.reverse_postorder(), side_table(func.cfg.block_count()), 0);
    for &block in order.iter() {
        let start = count;
        count += 2 * (1 + func[block].insns.len() as Point);
        points[block] = start..count;
    }
    let (intervals, taken) = (side_table(func.reg_count()), vec![RegSet::EMPTY; count as usize]);
    let mut this = Scanner { file, func, early, points, intervals, taken, live_in: Vec::new(), writes: Vec::new() };
    order.iter().rev().try_for_each(|&block| this.scan_block(block))?;
    this.cover_paths()?;
    (Reg::FIRST_PSEUDO..func.reg_count() as u32).try_for_each(|number| this.choose(Reg::numbered(number), homes))?;
    Some(this.intervals)
}

struct Scanner<'a> {
    file: &'a RegisterFile<'a>,
    func: &'a Function,
    early: &'a EarlyClobbers,
    points: SecondaryMap<Block, Range<Point>>,
    intervals: Intervals,
    /// The registers that are occupied at each point.
    taken: Vec<RegSet>,
    /// The pseudos that each block reads before it writes them, and those that it writes.
    live_in: Vec<(Reg, Block)>,
    writes: Vec<(Reg, Block)>,
}

impl Scanner<'_> {
    /// Goes backward. Fails if a hard register brings a value from another block.
    fn scan_block(&mut self, block: Block) -> Option<()> {
        let (mut point, mut live, earlier) = (self.points[block].end, RegSet::EMPTY, self.live_in.len());
        for &insn in self.func[block].insns.iter().rev() {
            point -= 2;
            live = self.scan_insn(block, insn, point, live);
        }
        let is_written_first = |&mut (reg, _): &mut (Reg, Block)| {
            let interval = &mut self.intervals[reg];
            interval.is_live_in_somewhere |= interval.first_read == interval.start;
            interval.first_read != interval.start
        };
        self.live_in.extract_if(earlier.., is_written_first).for_each(drop);
        (live.is_empty() || block == Cfg::ENTRY).then_some(())
    }

    /// Takes the hard registers that are live after the insn, which reads at `point`, and gives those live before.
    fn scan_insn(&mut self, block: Block, insn: Insn, point: Point, live: RegSet) -> RegSet {
        let (file, pool, data) = (self.file, &self.func.pool, &self.func[insn]);
        let (mut read, mut written, mut early) = (RegSet::EMPTY, RegSet::EMPTY, RegSet::EMPTY);
        data.visit_regs(pool, &mut |reg, x, role| {
            let (reads, writes) = (matches!(role, Role::Use | Role::Update), role != Role::Use);
            let is_early = self.early.contains(self.func, insn, reg, role);
            if reg.is_hard() {
                let span = file.machine.register_span(reg, pool.mode(x)) & file.usable;
                for (set, holds) in [(&mut read, reads), (&mut written, writes), (&mut early, is_early)] {
                    *set |= if holds { span } else { RegSet::EMPTY };
                }
                return;
            }
            let interval = &mut self.intervals[reg];
            interval.cover(point + Point::from(!reads && !is_early), point + 1 + Point::from(writes));
            if reads && std::mem::replace(&mut interval.first_read, point) >= self.points[block].end {
                self.live_in.push((reg, block));
            }
            if writes {
                self.writes.push((reg, block));
            }
        });
        if let Some([to, from]) = file.as_copy(pool, data) {
            for (own, other) in [(to.reg, from.reg), (from.reg, to.reg)] {
                let partner = &mut self.intervals[own].partner;
                *partner = partner.expand().filter(|reg| reg.is_hard()).unwrap_or(other).into();
            }
        }
        written |= data.call().map_or(RegSet::EMPTY, |call| call.clobbered);
        let before = (live - written) | read;
        self.taken[point as usize..][..2].copy_from_slice(&[before | early, live | written]);
        before
    }

    /// Stretches each interval over the paths that lead from a write in one block to a read in another.
    fn cover_paths(&mut self) -> Option<()> {
        let (cfg, mut pending) = (&self.func.cfg, std::mem::take(&mut self.live_in));
        let writes = self.writes.iter().copied().filter(|&(reg, _)| self.intervals[reg].is_live_in_somewhere);
        let mut settled: HashSet<_> = writes.collect();
        let limit = settled.len() + MOST_LIVE_THROUGH * cfg.block_count();
        while let Some((reg, block)) = pending.pop() {
            let start = self.points[block].start;
            self.intervals[reg].cover(start, start);
            for predecessor in cfg.predecessors(block) {
                let end = self.points[predecessor].end;
                self.intervals[reg].cover(end, end);
                pending.extend(settled.insert((reg, predecessor)).then_some((reg, predecessor)));
            }
            if settled.len() > limit {
                return None;
            }
        }
        Some(())
    }

    /// Takes the register that makes a copy vanish, or else the first that need not be saved.
    fn choose(&mut self, pseudo: Reg, homes: &Homes) -> Option<()> {
        let (Interval { start, end, partner, .. }, home) = (self.intervals[pseudo], homes[pseudo]);
        let Some(taken) = self.taken.get_mut(start as usize..end as usize) else { return Some(()) };
        let registers = self.file.machine.registers();
        let free = home.starts - blocked_starts(taken.iter().fold(RegSet::EMPTY, |all, &set| all | set), home.width);
        let unsaved = free - blocked_starts(registers.call_saved, home.width);
        let best = if unsaved.is_empty() { home.wholly_saved(self.file, free) } else { unsaved };
        let hint =
            partner.expand().and_then(|it| if it.is_hard() { Some(it) } else { self.intervals[it].reg.expand() });
        let reg = hint.into_iter().chain(registers.order.iter().copied()).find(|&reg| best.contains(reg))?;
        taken.iter_mut().for_each(|set| *set |= RegSet::span(reg, home.width));
        self.intervals[pseudo].reg = reg.into();
        Some(())
    }
}

/// Puts in the registers. A copy is made anew, as in `rewrite`.
pub fn apply(file: &RegisterFile, func: &mut Function, homes: &Homes, intervals: &Intervals) {
    func.stage = Stage::Allocated;
    let (order, mut mover, mut moves) = (func.cfg.reverse_postorder(), Mover::new(file, func), Vec::new());
    let place_of = |reg: Reg| (homes[reg], intervals[reg].reg.expand());
    for &block in order.iter() {
        let insns = std::mem::take(&mut mover.func[block].insns);
        mover.insns.reserve(insns.len());
        for insn in insns {
            mover.insns.push(insn);
            let func = &mut *mover.func;
            let Some(sides) = file.as_copy(&func.pool, &func[insn]) else {
                rewrite::put_registers(file, func, insn, place_of);
                continue;
            };
            let register = |side: Access| rewrite::register_of(file, &func.pool, side, place_of);
            let [to, from] = sides.map(|side| Place::Register(register(side).expect("every pseudo has a register")));
            let mode = rewrite::widened_mode(file, sides, |reg| homes[reg]).unwrap_or(sides[0].mode);
            moves.push(Move { to, from, mode });
            mover.origin = func[insn].origin;
            func.remove(insn);
            mover.emit_all(&mut moves, RegSet::EMPTY);
        }
        mover.func[block].insns = std::mem::take(&mut mover.insns);
    }
}
