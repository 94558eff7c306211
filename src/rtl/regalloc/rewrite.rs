//! Carries out an allocation: puts hard registers in the insns, and adds the moves, loads and stores between pieces.
//!
//! A copy is deleted and made anew from wherever its two ends turned out to be.

use super::banks::Home;
use super::cut::Network;
use super::moves::{Move, Mover, Place, Site, allocate_slot};
use super::occupancy::MaskTree;
use super::steps::{Point, Steps};
use super::web::{Backing, Web, Webs};
use super::{Access, RegisterFile, stores};
use crate::rtl::{Code, Function, Insn, Pool, Reg, RegSet, Rtx, Stage};
use crate::support::cfg::{Cfg, Edge};
use crate::support::mode::Mode;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// Gives a slot to each web that is somewhere in no register. Webs whose lives do not interleave share one.
pub fn share_stack_slots(file: &RegisterFile, func: &mut Function, webs: &mut Webs) {
    let is_spilled = |web: &Web| {
        let live: u32 = web.segments.iter().map(|it| it.end - it.start).sum();
        web.reg.is_none()
            && web.backing == Backing::None
            && web.stays.iter().map(|it| it.end - it.start).sum::<u32>() < live
    };
    let spilled = webs.iter().filter(|(_, web)| is_spilled(web));
    let mut lives = Vec::from_iter(
        spilled.map(|(reg, web)| (web.segments[0].start, web.segments[web.segments.len() - 1].end, reg)),
    );
    lives.sort_unstable();
    let mut slots_by_size = BTreeMap::<(bool, u32), BinaryHeap<Reverse<(Point, u64)>>>::new();
    for (start, end, reg) in lives {
        let mode = webs[reg].home.mode;
        let slots = slots_by_size.entry((mode.is_scalable(), file.machine.spill_bytes(mode))).or_default();
        let is_free = slots.peek().is_some_and(|&Reverse((since, _))| since < start) && !func.frame.calls_returns_twice;
        let reused = is_free.then(|| slots.pop()).flatten();
        let offset = reused.map_or_else(|| allocate_slot(file, func, mode), |Reverse((_, offset))| offset);
        slots.push(Reverse((end, offset)));
        webs[reg].backing = Backing::Stack(offset);
    }
}

pub fn run(file: &RegisterFile, func: &mut Function, steps: &Steps, webs: &Webs, taken: &MaskTree) {
    func.stage = Stage::Allocated;
    let (mut transfers, mut network) = (Vec::new(), Network::default());
    for (_, web) in webs.iter().filter(|(_, web)| !web.stays.is_empty()) {
        collect_transfers(func, steps, web, &mut network, &mut transfers);
    }
    transfers.sort_by_key(|&(site, _)| site);
    let touched = taken.union(0, steps.point_count());
    let scratch = file.usable - (file.machine.registers().call_saved - touched);
    let mut rewriter = Rewriter { file, steps, webs, taken, scratch, mover: Mover::new(file, func), moves: Vec::new() };
    let mut transfers = transfers.into_iter().peekable();
    for &block in &steps.order {
        rewriter.mover.insns.reserve(rewriter.mover.func[block].insns.len());
        for step in steps.steps_of(block).skip(1) {
            while let Some((_, transfer)) = transfers.next_if(|it| it.0 == Site::Before(step)) {
                rewriter.moves.push(transfer);
            }
            rewriter.rewrite_step(step);
        }
        rewriter.mover.func[block].insns = std::mem::take(&mut rewriter.mover.insns);
    }
    while let Some(&(site @ Site::Edge(edge), _)) = transfers.peek() {
        rewriter.moves.extend(std::iter::from_fn(|| transfers.next_if(|it| it.0 == site)).map(|it| it.1));
        rewriter.rewrite_edge(edge);
    }
}

/// The moves that bring a split web into each of its registers, and its stores.
fn collect_transfers(func: &Function, steps: &Steps, web: &Web, network: &mut Network, out: &mut Vec<(Site, Move)>) {
    let cfg: &Cfg = &func.cfg;
    let point_before = |site| match site {
        Site::Before(step) => 2 * step - 1,
        Site::Edge(edge) => steps.end(cfg.source(edge)) - 1,
    };
    let mut enter = |site, reg| {
        let (from, mode) = place_of(&func.pool, web, point_before(site));
        if from != Place::Register(reg) {
            out.push((site, Move { to: Place::Register(reg), from, mode }));
        }
    };
    for stay in &web.stays {
        for (block, start, _) in steps.by_block(stay.start, stay.end) {
            if start == steps.start(block) {
                cfg.in_edges(block).iter().for_each(|&edge| enter(Site::Edge(edge), stay.reg));
            } else if web.use_at(start / 2).is_none_or(|it| it.reads) {
                enter(Site::Before(start / 2), stay.reg);
            }
        }
    }
    if let Backing::Stack(offset) = web.backing {
        for site in stores::place(cfg, steps, web, network) {
            let (from, mode) = place_of(&func.pool, web, point_before(site));
            out.push((site, Move { to: Place::Stack(offset), from, mode }));
        }
    }
}

/// Where all of a web is, and the mode in which to fetch it.
fn place_of(pool: &Pool, web: &Web, point: Point) -> (Place, Mode) {
    match (web.register_at(point), web.backing) {
        (Some(reg), _) => (Place::Register(reg), web.home.mode),
        (None, Backing::Stack(offset)) => (Place::Stack(offset), web.home.mode),
        (None, Backing::Recomputed { pseudo, value }) => (Place::Value(value), pool.mode(pseudo)),
        (None, Backing::None) => unreachable!("a web without backing is always in a register"),
    }
}

struct Rewriter<'a> {
    file: &'a RegisterFile<'a>,
    steps: &'a Steps,
    webs: &'a Webs,
    taken: &'a MaskTree,
    /// The registers that can be borrowed without having to be saved.
    scratch: RegSet,
    mover: Mover<'a>,
    moves: Vec<Move>,
}

impl Rewriter<'_> {
    fn emit_moves(&mut self, before: Point, after: Point) {
        if !self.moves.is_empty() {
            self.mover.emit_all(&mut self.moves, self.scratch - self.taken.at(before) - self.taken.at(after));
        }
    }

    fn rewrite_step(&mut self, step: u32) {
        let insns = self.steps.insns(step);
        if let Some(&first) = insns.first() {
            self.mover.origin = self.mover.func[first].origin;
        }
        self.emit_moves(2 * step - 1, 2 * step);
        for &insn in insns {
            self.mover.insns.push(insn);
            let func = &mut *self.mover.func;
            if let Some([to, from]) = self.file.as_copy(&func.pool, &func[insn]) {
                func.remove(insn);
                self.rewrite_copy(step, to, from);
            } else {
                put_registers(self.file, func, insn, |reg| {
                    let web = &self.webs[reg];
                    (web.home, web.reg.or_else(|| web.register_at(web.use_at(step)?.start())))
                });
            }
        }
        self.emit_moves(2 * step, 2 * step + 1);
    }

    fn rewrite_copy(&mut self, step: u32, to: Access, from: Access) {
        let webs = self.webs;
        let is_inside_web = |side: Access| side.reg.is_pseudo() && webs[side.reg].home.is_whole(side);
        if is_inside_web(to) && is_inside_web(from) && webs[to.reg].use_at(step).is_none() {
            return;
        }
        let widened = widened_mode(self.file, [to, from], |reg| webs[reg].home);
        let (destination, _) = self.place(to, 2 * step + 1, widened.is_some());
        let (source, own_mode) = self.place(from, 2 * step, widened.is_some());
        let mode = if let Place::Value(_) = source { own_mode } else { widened.unwrap_or(to.mode) };
        if !matches!(destination, Place::Value(_)) {
            self.moves.push(Move { to: destination, from: source, mode });
        }
    }

    fn place(&self, access: Access, point: Point, is_widened: bool) -> (Place, Mode) {
        if access.reg.is_hard() {
            return (Place::Register(access.reg), access.mode);
        }
        let (pool, web) = (&self.mover.func.pool, &self.webs[access.reg]);
        let (place, mode) = place_of(pool, web, point);
        let part = match place {
            Place::Register(reg) => {
                Place::Register(Reg::numbered(reg.as_u32() + web.home.register_offset(pool, access)))
            }
            Place::Stack(offset) if mode.is_scalable() => {
                let register_bytes = self.file.machine.spill_bytes(mode) / web.home.width;
                Place::Stack(offset + u64::from(web.home.register_offset(pool, access) * register_bytes))
            }
            Place::Stack(offset) if !is_widened => {
                Place::Stack(offset + u64::from(access.offset_in(pool, web.home.mode)))
            }
            _ => place,
        };
        (part, mode)
    }

    fn rewrite_edge(&mut self, edge: Edge) {
        let func = &*self.mover.func;
        let (source, target) = (func.cfg.source(edge), func.cfg.target(edge));
        self.mover.origin = func[source].insns.last().map_or(self.mover.origin, |&insn| func[insn].origin);
        self.emit_moves(self.steps.end(source) - 1, self.steps.start(target));
        let (insns, func) = (std::mem::take(&mut self.mover.insns), &mut *self.mover.func);
        if func.terminator(source).is_none() {
            func[source].insns.extend(insns);
        } else {
            let block = if func.cfg.in_edges(target).len() == 1 { target } else { func.split_any_edge(edge) };
            func[block].insns.splice(..0, insns);
        }
    }
}

/// Rewrites an insn that is no copy. `place_of` gives a pseudo's home, and its first register if it has one here.
/// An insn whose result has none is a bare `clobber`, or computes what will be computed again.
pub fn put_registers(
    file: &RegisterFile,
    func: &mut Function,
    insn: Insn,
    place_of: impl Fn(Reg) -> (Home, Option<Reg>),
) {
    let (old, mut is_needless) = (func[insn].pattern, false);
    func[insn].pattern = func.pool.rewrite(old, &mut |pool, x| {
        if !pool.mentions_pseudo(x) && !pool.mentions_subreg(x) {
            return Some(x);
        }
        let access = Access::of(pool, x)?;
        let reg = register_of(file, pool, access, &place_of);
        is_needless |= reg.is_none();
        Some(reg.map_or(x, |reg| pool.reg(access.mode, reg)))
    });
    if is_needless
        || (func.pool.code(old) == Code::Clobber && old != func[insn].pattern && is_register(&func.pool, old))
    {
        func.remove(insn);
    }
}

/// The hard register at which an access starts.
#[inline]
pub fn register_of(
    file: &RegisterFile,
    pool: &Pool,
    access: Access,
    place_of: impl Fn(Reg) -> (Home, Option<Reg>),
) -> Option<Reg> {
    let (first, offset) = if access.reg.is_hard() {
        (access.reg, access.byte / file.machine.registers().bank(access.reg).size)
    } else {
        let (home, first) = place_of(access.reg);
        (first?, home.register_offset(pool, access))
    };
    Some(Reg::numbered(first.as_u32() + offset))
}

/// Within a bank a copy moves whole registers, in this mode, so that the bits above a narrow value stay as they are.
pub fn widened_mode(file: &RegisterFile, [to, from]: [Access; 2], home_of: impl Fn(Reg) -> Home) -> Option<Mode> {
    let is_whole = |side: Access| side.reg.is_hard() || home_of(side.reg).is_whole(side);
    let bank = |side: Access| {
        let reg = if side.reg.is_hard() { Some(side.reg) } else { home_of(side.reg).starts.iter().next() };
        reg.map(|reg| file.machine.registers().bank(reg).set)
    };
    (is_whole(to) && is_whole(from) && bank(to) == bank(from))
        .then(|| home_of(if to.reg.is_pseudo() { to.reg } else { from.reg }).mode)
}

fn is_register(pool: &Pool, clobber: Rtx) -> bool {
    Access::of(pool, pool.operand(clobber, 0)).is_some()
}
