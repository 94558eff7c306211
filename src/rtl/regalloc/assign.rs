//! Gives out the registers, in order of priority.
//!
//! A web starts as one piece. A piece takes a free register, or evicts pieces that have less use for theirs. One
//! that can do neither waits until all others have had their turn, and is then split to fit the gaps that are left.
//! Splitting ends in pieces of a single use, which may evict anything that is not as small.

use super::cut::Network;
use super::occupancy::MaskTree;
use super::saves::Saves;
use super::steps::{Point, Steps};
use super::web::{Backing, Need, Segments, Stay, Uses, Web, Webs, append, segment_at};
use super::{RegisterFile, blocked_starts};

use crate::rtl::{Function, Insn, Reg, RegSet};
use crate::support::cfg::Block;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;
use std::collections::BinaryHeap;

/// A call-saved register is stored once and loaded once.
const SAVE_COST: f32 = 2.0;
/// A piece that has been evicted this often is split, which also ends any circle of evictions.
const MOST_EVICTIONS: u8 = 3;
/// One piece evicts no more than this many others.
const MOST_VICTIMS: usize = 10;
/// The density of a piece that cannot be split, before it is weighed by how few places the piece fits in.
const URGENT: f32 = 1e30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceId(u32);
entity_impl!(PieceId);

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// A whole web, or its part on one side of the prologue.
    Whole,
    /// What is left after this many splits.
    Split(u8),
    SingleUse,
}

/// A part of a web that gets one register or none. Each segment starts at a write or at the start of a step.
pub struct Piece {
    pub web: Reg,
    pub segments: Segments,
    pub uses: Uses,
    pub stage: Stage,
    pub reg: Option<Reg>,
    evictions: u8,
    /// Where a call-saved register would be saved for its sake.
    pub anchor: Block,
    /// What having no register would cost.
    pub spill_cost: f32,
    /// How many insns and calls run while it is live.
    length: f32,
    pub calls: f32,
    /// The cost of spilling it for each insn that this would relieve.
    density: f32,
}

pub struct Assigner<'a> {
    pub file: &'a RegisterFile<'a>,
    pub func: &'a Function,
    pub steps: &'a Steps,
    pub webs: &'a Webs,
    pub pieces: PrimaryMap<PieceId, Piece>,
    pub network: Network,
    /// The registers that insns name or clobber, and those together with the registers given out.
    fixed: MaskTree,
    pub taken: MaskTree,
    /// Registers that some piece would like. Others take them last.
    wanted: MaskTree,
    /// For each register that has been given out, the piece in it at each point.
    owners: Vec<Vec<PackedOption<PieceId>>>,
    pub saves: Saves,
    all_calls: f32,
    pub evicted: Vec<PieceId>,
    waiting: BinaryHeap<(u32, PieceId)>,
}

/// Fills in where each web is, and returns which registers are taken where, or else an insn that needs too many.
pub fn run(
    file: &RegisterFile,
    func: &Function,
    steps: &Steps,
    webs: &mut Webs,
    fixed: MaskTree,
) -> Result<MaskTree, Insn> {
    let points = steps.point_count();
    let mut this = Assigner {
        file,
        func,
        steps,
        pieces: PrimaryMap::with_capacity(webs.pseudos().count()),
        webs,
        network: Network::default(),
        taken: fixed.clone(),
        wanted: MaskTree::new(points),
        owners: vec![Vec::new(); Reg::FIRST_PSEUDO as usize],
        saves: Saves::new(file, func, steps),
        fixed,
        all_calls: steps.executed(0, points).1,
        evicted: Vec::new(),
        waiting: BinaryHeap::new(),
    };
    this.assign_all()?;
    let Assigner { pieces, taken, .. } = this;
    for piece in pieces.values() {
        let (Some(reg), web) = (piece.reg, &mut webs[piece.web]) else { continue };
        if piece.segments == web.segments {
            (web.reg, web.backing) = (Some(reg), Backing::None);
        } else {
            web.stays.extend(piece.segments.iter().map(|it| Stay { start: it.start, end: it.end, reg }));
        }
    }
    for reg in webs.pseudos() {
        if webs.leader(reg) == reg {
            webs[reg].stays.sort_unstable_by_key(|stay| stay.start);
        }
    }
    Ok(taken)
}

impl Assigner<'_> {
    fn assign_all(&mut self) -> Result<(), Insn> {
        for (reg, web) in self.webs.iter() {
            self.add_web(reg, web);
        }
        self.pieces.keys().for_each(|piece| self.announce_wishes(piece));
        let mut order = Vec::from_iter(self.pieces.keys().map(|piece| (self.rank(piece), piece)));
        order.sort_unstable();
        for (_, piece) in order {
            self.evicted.push(piece);
            self.place_evicted()?;
        }
        while let Some((_, piece)) = self.waiting.pop() {
            self.split(piece);
            self.place_evicted()?;
        }
        Ok(())
    }

    /// A web that needs a call-saved register must not have it before the prologue, so it starts as two pieces.
    fn add_web(&mut self, reg: Reg, web: &Web) {
        let steps = self.steps;
        if steps.framed.is_none() || web.segments.iter().all(|it| steps.executed(it.start, it.end).1 == 0.0) {
            self.new_piece(reg, web.segments.clone(), web.uses.clone(), Stage::Whole);
            return;
        }
        for is_framed in [true, false] {
            let (mut segments, parts) =
                (Segments::new(), web.segments.iter().flat_map(|it| steps.by_block(it.start, it.end)));
            parts
                .filter(|it| steps.is_framed(it.0) == is_framed)
                .for_each(|(_, start, end)| append(&mut segments, start, end));
            let uses = Uses::from_iter(
                web.uses.iter().copied().filter(|it| steps.is_framed(steps.block_at(it.start())) == is_framed),
            );
            if !segments.is_empty() && (web.backing == Backing::None || uses.iter().any(|it| it.reads)) {
                self.new_piece(reg, segments, uses, Stage::Whole);
            }
        }
    }

    /// Pieces that cross calls have the fewest registers to choose from, and go first. Those within one block go
    /// last and in order of their starts, which needs no more registers than are ever live at once. For size,
    /// the most used get the call-saved registers that come first in the order, which have the shortest encodings.
    fn rank(&self, id: PieceId) -> (u8, u32) {
        let piece = &self.pieces[id];
        match piece.segments[..] {
            _ if piece.calls > 0.0 && self.file.for_size => (0, !piece.spill_cost.to_bits()),
            _ if piece.calls > 0.0 => (0, !self.worth_of_saved_register(piece).to_bits()),
            [only] if only.end < self.steps.end(self.steps.block_at(only.start)) => (2, only.start),
            _ => (1, !piece.spill_cost.to_bits()),
        }
    }

    fn announce_wishes(&mut self, id: PieceId) {
        let piece = &self.pieces[id];
        let wishes: RegSet =
            piece.uses.iter().filter_map(|it| it.partner.expand().filter(|reg| reg.is_hard())).collect();
        if !wishes.is_empty() && piece.calls == 0.0 {
            piece.segments.iter().for_each(|it| self.wanted.add(it.start, it.end, wishes));
        }
    }

    pub fn new_piece(&mut self, web: Reg, segments: Segments, uses: Uses, stage: Stage) -> PieceId {
        let executed = segments.iter().map(|it| self.steps.executed(it.start, it.end));
        let (length, calls) = executed.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let (data, mut spill_cost, mut peak) = (&self.webs[web], 0.0, f32::MIN_POSITIVE);
        for it in uses.iter().filter(|it| it.need != Need::Nothing) {
            let weight = self.steps.weight_at(it.start());
            peak = peak.max(weight);
            // Across a call the copy to or from an argument register remains, and costs as much as a load or store.
            if calls == 0.0 || it.partner.expand().is_none_or(Reg::is_pseudo) {
                spill_cost += if it.reads { weight * data.reload_cost } else { 0.0 };
                spill_cost += if it.writes { weight.min(data.store_cost) } else { 0.0 };
            }
        }
        if let (Backing::Recomputed { .. }, Some(write)) = (data.backing, uses.iter().find(|it| it.writes)) {
            // Without a register the definition vanishes.
            spill_cost = (spill_cost - self.steps.weight_at(write.start()) * data.reload_cost).max(0.0);
        }
        let density = match stage {
            Stage::SingleUse => URGENT * data.home.width as f32 / data.home.starts.len().max(1).pow(2) as f32,
            _ => spill_cost / (length + peak),
        };
        let anchor = self.saves.anchor(self.steps, &segments);
        self.pieces.push(Piece {
            anchor,
            web,
            segments,
            uses,
            stage,
            reg: None,
            evictions: 0,
            spill_cost,
            length,
            calls,
            density,
        })
    }

    pub fn wait(&mut self, id: PieceId) {
        self.waiting.push((self.pieces[id].spill_cost.to_bits(), id));
    }

    fn place_evicted(&mut self) -> Result<(), Insn> {
        while let Some(id) = self.evicted.pop() {
            let piece = &self.pieces[id];
            let may_evict =
                piece.stage == Stage::SingleUse || (piece.stage == Stage::Whole && piece.evictions < MOST_EVICTIONS);
            if let Some(reg) = self.free_register(piece) {
                self.assign(id, reg);
            } else if let Some((reg, victims)) = may_evict.then(|| self.best_eviction(piece)).flatten() {
                victims.into_iter().for_each(|victim| self.evict(victim));
                self.assign(id, reg);
            } else if piece.stage == Stage::SingleUse {
                return Err(self.steps.insns(piece.uses[0].step)[0]);
            } else {
                self.wait(id);
            }
        }
        Ok(())
    }

    /// Where the piece may start if nothing is in the way.
    pub fn candidates(&self, piece: &Piece) -> RegSet {
        let home = self.webs[piece.web].home;
        if piece.calls == 0.0 { home.starts } else { home.wholly_saved(self.file, home.starts) }
    }

    /// What a call-saved register saves a piece over a clobbered one that is stored and loaded around each call.
    fn worth_of_saved_register(&self, piece: &Piece) -> f32 {
        piece.spill_cost.min(self.cost_around(piece, piece.calls))
    }

    /// The cost of leaving the register and coming back `times` times.
    fn cost_around(&self, piece: &Piece, times: f32) -> f32 {
        let web = &self.webs[piece.web];
        times * web.reload_cost + times.min(web.store_cost)
    }

    /// Pieces that are live across other calls can share the register later, and so share its cost.
    pub fn cost_of_saving(&self, piece: &Piece) -> f32 {
        let least = if self.file.for_size { 0.8 } else { 0.3 };
        let share = if piece.calls > 0.0 {
            (piece.calls / self.all_calls / self.saves.frequency(piece.anchor)).min(1.0).sqrt().max(least)
        } else {
            0.5
        };
        SAVE_COST * self.saves.frequency(piece.anchor) * share * self.webs[piece.web].home.width as f32
    }

    fn free_register(&self, piece: &Piece) -> Option<Reg> {
        let width = self.webs[piece.web].home.width;
        let mut free = self.candidates(piece) - blocked_starts(self.taken.union_over(&piece.segments), width);
        let costly = blocked_starts(self.saves.unsaved(piece.anchor), width);
        let worth = if piece.calls > 0.0 { self.worth_of_saved_register(piece) } else { piece.spill_cost };
        let is_recomputed = matches!(self.webs[piece.web].backing, Backing::Recomputed { .. });
        let insists =
            piece.stage == Stage::SingleUse || (self.file.prefers_saved && piece.calls > 0.0 && !is_recomputed);
        if !(free - costly).is_empty() || (!insists && worth < self.cost_of_saving(piece)) {
            free = free - costly;
        }
        self.choose(piece, free)
    }

    /// The best of some free registers: one that makes a copy vanish, else one that no other piece has a wish for.
    pub fn choose(&self, piece: &Piece, mut free: RegSet) -> Option<Reg> {
        if free.is_empty() {
            return None;
        }
        if let Some(reg) = self.hint(piece, free) {
            return Some(reg);
        }
        let (registers, width) = (self.file.machine.registers(), self.webs[piece.web].home.width);
        let (unsaved, untouched) = (self.saves.unsaved(piece.anchor), self.saves.untouched);
        let wanted = self.wanted.union_over(&piece.segments);
        for avoided in [self.file.also_saved, unsaved, untouched, registers.call_saved, wanted] {
            let rest = free - blocked_starts(avoided, width);
            free = if rest.is_empty() { free } else { rest };
        }
        let reused = free & self.handed_over(piece);
        let best = if reused.is_empty() { free } else { reused };
        registers.order.iter().copied().find(|&reg| best.contains(reg))
    }

    /// The registers of the inputs that die where the piece is written, and of the results where it dies. Instructions
    /// that overwrite an input have shorter encodings on many targets.
    fn handed_over(&self, piece: &Piece) -> RegSet {
        let sets = piece.uses.iter().map(|it| {
            let (before, after) = (self.taken.at(2 * it.step), self.taken.at(2 * it.step + 1));
            if it.reads { after - before } else { before - after }
        });
        sets.fold(RegSet::EMPTY, |all, set| all | set)
    }

    /// The register among `allowed` that saves the most copies.
    pub fn hint(&self, piece: &Piece, allowed: RegSet) -> Option<Reg> {
        let mut gains = SmallVec::<[(Reg, f32); 4]>::new();
        for it in &piece.uses {
            let partner =
                it.partner.expand().and_then(|partner| self.register_of(partner, 2 * it.step + u32::from(it.reads)));
            let Some(reg) = partner.filter(|&reg| allowed.contains(reg)) else { continue };
            let weight = self.steps.weight_at(it.start());
            match gains.iter_mut().find(|gain| gain.0 == reg) {
                Some(gain) => gain.1 += weight,
                None => gains.push((reg, weight)),
            }
        }
        gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|gain| gain.0)
    }

    fn register_of(&self, reg: Reg, point: Point) -> Option<Reg> {
        if reg.is_hard() {
            return Some(reg);
        }
        let web = self.webs.leader(reg);
        let holds = |hard: &Reg| self.owner(*hard, point).is_some_and(|owner| self.pieces[owner].web == web);
        (self.taken.at(point) & self.webs[web].home.starts).iter().find(holds)
    }

    fn owner(&self, reg: Reg, point: Point) -> Option<PieceId> {
        self.owners[reg.index()].get(point as usize)?.expand()
    }

    /// The register whose owners lose least by giving way, if they lose less than the piece gains.
    fn best_eviction(&self, piece: &Piece) -> Option<(Reg, SmallVec<[PieceId; 4]>)> {
        let (width, registers) = (self.webs[piece.web].home.width, self.file.machine.registers());
        let candidates = self.candidates(piece) - blocked_starts(self.fixed.union_over(&piece.segments), width);
        let goes_around_calls = piece.calls > 0.0 && self.has_room_between_calls(piece);
        let mut lowest = if goes_around_calls { 0.9 * self.worth_of_saved_register(piece) } else { piece.density };
        let mut best = None;
        let in_order = registers.order.iter().copied().filter(|&reg| candidates.contains(reg));
        for reg in self.hint(piece, candidates).into_iter().chain(in_order) {
            let (mut victims, mut loss) = (SmallVec::new(), 0.0);
            let is_cheaper = self.visit_owners(piece, reg, &mut |id| {
                if !victims.contains(&id) {
                    victims.push(id);
                    let victim = &self.pieces[id];
                    loss = if goes_around_calls { loss + self.damage(victim, piece) } else { victim.density.max(loss) };
                }
                loss < lowest && victims.len() <= MOST_VICTIMS
            });
            if is_cheaper && !victims.is_empty() {
                (lowest, best) = (loss, Some((reg, victims)));
            }
        }
        best
    }

    /// Whether each use could have a register that costs no saving, which makes calls the piece's only trouble.
    fn has_room_between_calls(&self, piece: &Piece) -> bool {
        let home = self.webs[piece.web].home;
        let is_free = |start, end| {
            !(home.starts - blocked_starts(self.taken.union(start, end) | self.saves.unsaved(piece.anchor), home.width))
                .is_empty()
        };
        piece.uses.iter().all(|it| is_free(it.start(), it.end()))
    }

    /// Roughly what it costs `victim` to be out of its call-saved register while `piece` is live.
    fn damage(&self, victim: &Piece, piece: &Piece) -> f32 {
        if victim.stage == Stage::SingleUse {
            return f32::INFINITY;
        }
        let entries = self.steps.weight_at(piece.segments[0].start);
        let meanwhile = (victim.density * piece.length).min(self.cost_around(victim, piece.calls));
        (self.cost_around(victim, entries) + meanwhile).min(self.worth_of_saved_register(victim))
    }

    /// Calls `visit` with the pieces that keep `piece` out of `reg`, as long as it returns true.
    fn visit_owners(&self, piece: &Piece, reg: Reg, visit: &mut impl FnMut(PieceId) -> bool) -> bool {
        for part in RegSet::span(reg, self.webs[piece.web].home.width).iter() {
            let owners = &self.owners[part.index()];
            for segment in piece.segments.iter().filter(|_| !owners.is_empty()) {
                let mut point = segment.start;
                while point < segment.end {
                    point = match owners[point as usize].expand() {
                        Some(owner) if !visit(owner) => return false,
                        Some(owner) => segment_at(&self.pieces[owner].segments, point).map_or(point + 1, |it| it.end),
                        None => point + 1,
                    };
                }
            }
        }
        true
    }

    pub fn assign(&mut self, id: PieceId, reg: Reg) {
        let piece = &mut self.pieces[id];
        let span = RegSet::span(reg, self.webs[piece.web].home.width);
        piece.reg = Some(reg);
        piece.segments.iter().for_each(|it| self.taken.add(it.start, it.end, span));
        self.saves.record(piece.anchor, span);
        self.set_owner(id, span, Some(id));
    }

    /// Others are steered away from the register, so that the piece can have most of it back when it is split.
    fn evict(&mut self, id: PieceId) {
        let piece = &mut self.pieces[id];
        let span = piece.reg.take().map_or(RegSet::EMPTY, |reg| RegSet::span(reg, self.webs[piece.web].home.width));
        piece.evictions = piece.evictions.saturating_add(1);
        for segment in &piece.segments {
            self.taken.remove(segment.start, segment.end, span);
            self.wanted.add(segment.start, segment.end, span);
        }
        self.set_owner(id, span, None);
        self.evicted.push(id);
    }

    fn set_owner(&mut self, id: PieceId, span: RegSet, owner: Option<PieceId>) {
        for reg in span.iter() {
            let owners = &mut self.owners[reg.index()];
            owners.resize(self.steps.point_count() as usize, None.into());
            for segment in &self.pieces[id].segments {
                owners[segment.start as usize..segment.end as usize].fill(owner.into());
            }
        }
    }
}
