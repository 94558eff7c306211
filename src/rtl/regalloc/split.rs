//! Splits a piece that found no register for all of its life.
//!
//! Given a register with gaps, the cheapest way to use it is a minimum cut: each use and each end of a block is either
//! in the register or in memory, and every change from one to the other costs a load or a store at that place's
//! frequency. So spill code leaves loops and settles on cold paths with no rule for either. What is left gets its own
//! turn with another register, and in the end runs of uses within a block take whatever is free.

use super::assign::{Assigner, Piece, PieceId, Stage};
use super::blocked_starts;
use super::cut::{Node, SINK, SOURCE};
use super::steps::Point;
use super::web::{Need, Segment, Segments, Use, Uses, append, segment_at};
use crate::rtl::{Reg, RegSet};
use crate::support::cfg::Block;
use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

const MOST_SPLITS: u8 = 4;
/// How many of the least obstructed registers get a cut of their own.
const CANDIDATES: usize = 2;
/// A cut has nodes for each block in which its piece is live, so all cuts would cost pieces times blocks. After this many
/// nodes, and some more for each point, the pieces that are left, which matter least, are only split into runs.
const MOST_NODES: usize = 1 << 20;
const MOST_NODES_PER_POINT: usize = 16;

/// A use, or an end of a block.
struct Site {
    start: Point,
    end: Point,
    /// The starts that are taken here.
    blocked: RegSet,
    cost_in_memory: f32,
    cost_in_register: f32,
    /// A hard register that the use copies to or from, and the cost of being in any other.
    copy: Option<(Reg, f32)>,
}

/// The value flows from one site to another, within a block or along an edge.
struct Link {
    from: usize,
    to: usize,
    is_edge: bool,
    blocked: RegSet,
    store: f32,
    load: f32,
}

#[derive(Default)]
struct Outline {
    sites: Vec<Site>,
    /// Those within blocks come first, in order.
    links: Vec<Link>,
}

impl Assigner<'_> {
    pub fn split(&mut self, id: PieceId) {
        let piece = &self.pieces[id];
        let splits = if let Stage::Split(count) = piece.stage { count } else { 0 };
        let ends = piece.segments.first().zip(piece.segments.last());
        let is_local = ends.is_none_or(|(first, last)| last.end < self.steps.end(self.steps.block_at(first.start)));
        let is_spent = self.network.work > MOST_NODES + MOST_NODES_PER_POINT * self.steps.point_count() as usize;
        if is_local || is_spent || splits >= MOST_SPLITS || !self.split_by_region(id, splits + 1) {
            self.split_into_runs(id);
        }
    }

    fn split_by_region(&mut self, id: PieceId, splits: u8) -> bool {
        let outline = self.outline(&self.pieces[id]);
        let mut lowest = 0.999 * outline.sites.iter().map(|site| site.cost_in_memory).sum::<f32>();
        let mut best = None;
        for (reg, saving) in self.promising_registers(&self.pieces[id], &outline) {
            if let Some((cost, inside)) = self.cut_for(&outline, reg, lowest - saving)
                && cost + saving < lowest
            {
                (lowest, best) = (cost + saving, Some((reg, inside)));
            }
        }
        let Some((reg, inside)) = best else { return false };
        let held = outline.segments_in(reg, &inside);
        let piece = &mut self.pieces[id];
        let (web, rest) = (piece.web, subtract(&std::mem::take(&mut piece.segments), &held));
        let uses = std::mem::take(&mut piece.uses).into_iter();
        let (served, others): (Uses, Uses) = uses.partition(|it| segment_at(&held, it.start()).is_some());
        let main = self.new_piece(web, held, served, Stage::Split(splits));
        self.assign(main, reg);
        if !others.is_empty() {
            let remainder = self.new_piece(web, rest, others, Stage::Split(splits));
            self.wait(remainder);
        }
        true
    }

    fn outline(&self, piece: &Piece) -> Outline {
        let (web, steps, mut outline) = (&self.webs[piece.web], self.steps, Outline::default());
        let blocked = |start, end| blocked_starts(self.taken.union(start, end), web.home.width);
        // One store after each write serves any number of departures from the register, so they share its cost.
        let store_share = (web.store_cost / piece.calls.max(f32::MIN_POSITIVE)).min(1.0);
        let store = |weight: f32| (weight * store_share).min(web.store_cost);
        let border = |start, end| Site {
            start,
            end,
            blocked: blocked(start, end),
            cost_in_memory: 0.0,
            cost_in_register: 0.0,
            copy: None,
        };
        let (mut heads, mut tails) = (Vec::<(Block, usize)>::new(), Vec::<(Point, usize)>::new());
        let mut uses = piece.uses.iter().peekable();
        for (block, start, end) in piece.segments.iter().flat_map(|it| steps.by_block(it.start, it.end)) {
            let (weight, first) = (steps.weight_at(start), outline.sites.len());
            let add = |outline: &mut Outline, mut site: Site, flows_in: bool| {
                let (to, load) = (outline.sites.len(), weight * web.reload_cost);
                if flows_in && to > first {
                    let blocked = blocked(outline.sites[to - 1].end, site.start);
                    outline.links.push(Link { from: to - 1, to, is_edge: false, blocked, store: store(weight), load });
                } else if flows_in {
                    site.cost_in_register += load;
                }
                outline.sites.push(site);
            };
            if start == steps.start(block) {
                heads.push((block, first));
                add(&mut outline, border(start, start + 2), false);
            }
            let is_live_out = end == steps.end(block);
            while let Some(it) = uses.next_if(|it| it.start() < end) {
                let mut site = border(it.start(), if is_live_out && it.end() + 1 == end { end } else { it.end() });
                if it.need != Need::Nothing {
                    let load = if it.reads { weight * web.reload_cost } else { 0.0 };
                    site.cost_in_memory = load + if it.writes { store(weight) } else { 0.0 };
                    site.copy = it.partner.expand().filter(|reg| reg.is_hard()).map(|reg| (reg, weight));
                }
                add(&mut outline, site, it.reads);
            }
            if is_live_out {
                if outline.sites[first..].last().is_none_or(|site| site.end < end) {
                    add(&mut outline, border(end - 2, end), true);
                }
                tails.push((end, outline.sites.len() - 1));
            }
        }
        for (block, to) in heads {
            for &edge in self.func.cfg.in_edges(block) {
                let (weight, end) = (steps.edge_weight(edge), steps.end(self.func.cfg.source(edge)));
                let (store, load) = (store(weight), weight * web.reload_cost);
                match tails.binary_search_by_key(&end, |tail| tail.0) {
                    Ok(index) => outline.links.push(Link {
                        from: tails[index].1,
                        to,
                        is_edge: true,
                        blocked: RegSet::EMPTY,
                        store,
                        load,
                    }),
                    Err(_) => outline.sites[to].cost_in_register += load,
                }
            }
        }
        outline
    }

    /// The registers that are taken least often, each with the cost of having to save it.
    fn promising_registers(&self, piece: &Piece, outline: &Outline) -> SmallVec<[(Reg, f32); 4]> {
        let (mut left, mut obstruction) = (self.candidates(piece), [0.0; Reg::FIRST_PSEUDO as usize]);
        let costly = blocked_starts(self.saves.unsaved(piece.anchor), self.webs[piece.web].home.width);
        let saving = |reg| if costly.contains(reg) { self.cost_of_saving(piece) } else { 0.0 };
        // Only differences count, so where most registers are taken, the few others get a credit instead.
        let half = left.len() / 2;
        let mut charge = |set: RegSet, cost: f32| {
            let (set, cost) = if (set & left).len() > half { (left - set, -cost) } else { (set & left, cost) };
            set.iter().for_each(|reg| obstruction[reg.index()] += f64::from(cost));
        };
        for site in outline.sites.iter().filter(|site| site.cost_in_memory > 0.0) {
            charge(site.blocked, site.cost_in_memory);
            site.copy.inspect(|&(reg, cost)| charge(RegSet::span(reg, 1), -cost));
        }
        outline.links.iter().for_each(|link| charge(link.blocked, link.store + link.load));
        let mut chosen = SmallVec::new();
        while chosen.len() < CANDIDATES && !left.is_empty() {
            let score = |reg: Reg| obstruction[reg.index()] + f64::from(saving(reg));
            let least = left.iter().map(score).fold(f64::INFINITY, f64::min);
            let equals: RegSet = left.iter().filter(|&reg| score(reg) <= least).collect();
            chosen.extend(self.choose(piece, equals).map(|reg| (reg, saving(reg))));
            left = left - equals;
        }
        chosen
    }

    /// The cost of the best use of `reg`, and which sites are then in it, unless that plainly costs more than `limit`.
    fn cut_for(&mut self, outline: &Outline, reg: Reg, limit: f32) -> Option<(f32, Vec<bool>)> {
        let node = |site: usize| site as Node + 2;
        let mut costs = Vec::from_iter(outline.sites.iter().map(|site| match site.copy {
            _ if site.blocked.contains(reg) => f32::INFINITY,
            Some((partner, cost)) if partner != reg => site.cost_in_register + cost,
            _ => site.cost_in_register,
        }));
        self.network.reset(outline.sites.len());
        // What has to be in memory needs no arcs: its neighbours pay for being in the register.
        let is_barred = Vec::from_iter(costs.iter().map(|cost| cost.is_infinite()));
        let is_broken = |link: &Link| is_barred[link.from] || is_barred[link.to] || link.blocked.contains(reg);
        for link in outline.links.iter().filter(|link| is_broken(link)) {
            costs[link.from] += link.store;
            costs[link.to] += link.load;
        }
        if outline.sites.iter().zip(&costs).map(|(site, &cost)| site.cost_in_memory.min(cost)).sum::<f32>() > limit {
            return None;
        }
        for link in outline.links.iter().filter(|link| !is_broken(link)) {
            self.network.connect(node(link.from), node(link.to), link.store, link.load);
        }
        for (index, (site, &cost)) in outline.sites.iter().zip(&costs).enumerate() {
            if site.cost_in_memory > cost {
                self.network.connect(SOURCE, node(index), site.cost_in_memory - cost, 0.0);
            } else if site.cost_in_memory < cost && !is_barred[index] {
                self.network.connect(node(index), SINK, cost - site.cost_in_memory, 0.0);
            }
        }
        let inside = self.network.cut().split_off(2);
        let at_sites = outline
            .sites
            .iter()
            .zip(costs)
            .zip(&inside)
            .map(|((site, cost), &is_inside)| if is_inside { cost } else { site.cost_in_memory });
        let on_links = outline.links.iter().filter(|link| !is_broken(link)).map(|link| {
            match (inside[link.from], inside[link.to]) {
                (true, false) => link.store,
                (false, true) => link.load,
                _ => 0.0,
            }
        });
        Some((at_sites.chain(on_links).sum(), inside))
    }

    /// Keeps the value in a register from one use to the next for as long as any register stays free.
    fn split_into_runs(&mut self, id: PieceId) {
        let (starts, unsaved) = (self.candidates(&self.pieces[id]), self.saves.unsaved(self.pieces[id].anchor));
        let piece = &mut self.pieces[id];
        let (web, segments, uses) = (piece.web, std::mem::take(&mut piece.segments), std::mem::take(&mut piece.uses));
        let (steps, width) = (self.steps, self.webs[web].home.width);
        let mut rest = &uses[..];
        while let Some(first) = rest.first() {
            let limit = segment_at(&segments, first.start())
                .map_or(0, |it| it.end)
                .min(steps.end(steps.block_at(first.start())));
            let mut free = starts - blocked_starts(self.taken.union(first.start(), first.end()) | unsaved, width);
            let extends = |pair: &&[Use]| {
                let is_joined = pair[1].reads && pair[1].end() <= limit;
                let still_free =
                    is_joined.then(|| free - blocked_starts(self.taken.union(pair[0].end(), pair[1].end()), width));
                still_free.filter(|it| !it.is_empty()).inspect(|&it| free = it).is_some()
            };
            let run;
            (run, rest) = rest.split_at(1 + rest.windows(2).take_while(extends).count());
            if run.iter().all(|it| it.need != Need::Register) && run.len() == 1 {
                continue;
            }
            let segment = Segment { start: first.start(), end: run[run.len() - 1].end() };
            let stage = if run.len() == 1 { Stage::SingleUse } else { Stage::Split(MOST_SPLITS) };
            let new = self.new_piece(web, smallvec![segment], run.into(), stage);
            match self.choose(&self.pieces[new], free) {
                Some(reg) => self.assign(new, reg),
                None => self.evicted.push(new),
            }
        }
    }
}

impl Outline {
    fn segments_in(&self, reg: Reg, inside: &[bool]) -> Segments {
        let mut segments = Segments::new();
        let mut links = self.links.iter().filter(|link| !link.is_edge).peekable();
        for (index, site) in self.sites.iter().enumerate() {
            let link =
                links.next_if(|link| link.to == index).filter(|link| inside[link.from] && !link.blocked.contains(reg));
            if inside[index] {
                append(&mut segments, link.map_or(site.start, |link| self.sites[link.from].end), site.end);
            }
        }
        segments
    }
}

/// The points of `whole` outside `part`. A value cannot enter a register in the middle of a step, so where a
/// segment of `part` ends there, the rest starts with the next step.
fn subtract(whole: &[Segment], part: &[Segment]) -> Segments {
    let mut rest = Segments::new();
    for segment in whole {
        let mut start = segment.start;
        let holes = part[part.partition_point(|it| it.end <= segment.start)..].iter();
        for hole in holes.take_while(|it| it.start < segment.end) {
            if start < hole.start {
                append(&mut rest, start, hole.start);
            }
            start = hole.end.next_multiple_of(2);
        }
        if start < segment.end {
            append(&mut rest, start, segment.end);
        }
    }
    rest
}
