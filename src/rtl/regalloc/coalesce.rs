//! Joins the two ends of each copy into one web where they do not interfere, the most frequent copies first.
//!
//! Two webs may be live at once and still not interfere, if they hold the same SSA value there. Joining is
//! aggressive, because splitting can later cut a web anywhere, and at better places than the copies are.

use super::banks::Home;
use super::steps::{Point, Steps};
use super::web::{Segments, Uses, Webs, append};
use super::{RegisterFile, confine, liveness};
use crate::rtl::{Function, Reg};
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::{SmallVec, smallvec};

/// A class of fewer registers than this is too tight for a whole web.
const SMALLEST_CLASS: u32 = 4;
/// How many segments a timeline keeps together, give or take as many.
const CHUNK: usize = 128;

/// A live segment, and the pseudo whose value is there.
#[derive(Clone, Copy)]
struct Held {
    start: Point,
    end: Point,
    value: Reg,
    /// It has the value by a copy that may remain, and that may bring only a part of the bits.
    is_copy: bool,
}

#[derive(Clone, Copy)]
struct Copy {
    to: Reg,
    from: Reg,
    step: u32,
}

pub fn run(file: &RegisterFile, func: &Function, steps: &Steps, webs: &mut Webs) {
    let mut copies = Vec::new();
    for (to, web) in webs.iter() {
        for write in web.uses.iter().filter(|it| it.writes && !it.reads) {
            let source = write.partner.expand().filter(|from| from.is_pseudo());
            copies.extend(source.map(|from| Copy { to, from, step: write.step }));
        }
    }
    if copies.is_empty() {
        return;
    }
    copies.sort_unstable_by_key(|copy| copy.step);
    if func.pool.has_scalable() {
        confine::run(steps, webs, copies.iter().map(|copy| (copy.to, copy.from)));
    }
    let mut this = Coalescer { steps, webs, held: SecondaryMap::new(), values: EntitySet::new(), idle: Vec::new() };
    this.join_aliases(file, &mut copies);
    copies.iter().for_each(|copy| this.note_copied_value(copy));
    copies.sort_by(|a, b| steps.weight_at(2 * b.step).total_cmp(&steps.weight_at(2 * a.step)));
    for copy in copies {
        // After a second return, a value's stack slot must still hold it, although the value has seemed dead since.
        if func.frame.calls_returns_twice && (this.crosses_call(copy.to) || this.crosses_call(copy.from)) {
            continue;
        }
        this.try_to_join(file, copy);
    }
    this.finish();
}

struct Coalescer<'a> {
    steps: &'a Steps,
    webs: &'a mut Webs,
    /// For the leader of each web that has a copy. It takes the place of the web's segments until the end.
    held: SecondaryMap<Reg, Timeline>,
    /// The pseudos that are SSA values.
    values: EntitySet<Reg>,
    /// The steps of the copies that are now within one web.
    idle: Vec<u32>,
}

impl Coalescer<'_> {
    /// A copy of one SSA value to another is just a second name for it.
    fn join_aliases(&mut self, file: &RegisterFile, copies: &mut Vec<Copy>) {
        for reg in copies.iter().flat_map(|copy| [copy.to, copy.from]) {
            if self.held[reg].is_empty() {
                let (web, held) = (&self.webs[reg], |start, end| Held { start, end, value: reg, is_copy: false });
                self.held[reg] = Timeline(smallvec![web.segments.iter().map(|it| held(it.start, it.end)).collect()]);
                self.held[reg].divide(0);
                self.values.extend(web.only_write().map(|_| reg));
            }
        }
        copies.retain(|&copy| {
            let are_values = self.values.contains(copy.to) && self.values.contains(copy.from);
            let Some(home) = are_values.then(|| self.common_home(file, copy)).flatten() else { return true };
            let value = self.value_of(copy.from);
            self.held[self.webs.leader(copy.to)].0.iter_mut().flatten().for_each(|it| it.value = value);
            self.join(copy, home);
            false
        });
    }

    /// Holds only until webs of different values are joined.
    fn value_of(&self, reg: Reg) -> Reg {
        self.held[self.webs.leader(reg)].0[0][0].value
    }

    /// From a copy of an SSA value to the next write or the end of the block, a variable has that value.
    fn note_copied_value(&mut self, copy: &Copy) {
        if !self.values.contains(copy.from) || self.values.contains(copy.to) {
            return;
        }
        let (start, value, uses) = (2 * copy.step + 1, self.value_of(copy.from), &self.webs[copy.to].uses);
        let mut later = uses[uses.partition_point(|it| it.step <= copy.step)..].iter();
        let limit = later.next().map_or(Point::MAX, |it| 2 * it.step).min(self.steps.end(self.steps.block_at(start)));
        let (chunk, index) = self.held[copy.to].place_of(start);
        let held = &mut self.held[copy.to].0[chunk];
        let whole = held[index];
        if whole.start == start {
            held[index] = Held { end: limit.min(whole.end), value, is_copy: true, ..whole };
            if limit < whole.end {
                held.insert(index + 1, Held { start: limit, ..whole });
            }
        }
    }

    fn crosses_call(&self, reg: Reg) -> bool {
        self.held[self.webs.leader(reg)].iter().any(|it| self.steps.executed(it.start, it.end).1 > 0.0)
    }

    fn common_home(&self, file: &RegisterFile, copy: Copy) -> Option<Home> {
        let (a, b) = (self.webs[copy.to].home, self.webs[copy.from].home);
        let starts = a.starts & b.starts;
        let is_tolerable = |reg, home: Home| {
            starts.len() * 4 >= home.starts.len() * 3 || (starts.len() >= SMALLEST_CLASS && !self.crosses_call(reg))
        };
        let are_alike = a.mode.bytes() == b.mode.bytes()
            || (a.width == 1 && a.mode.is_scalable())
            || (a.width == 1 && starts.intersects(file.machine.registers().general));
        let wider = if a.mode.bits() > b.mode.bits() { a } else { b };
        (!starts.is_empty()
            && a.width == b.width
            && are_alike
            && is_tolerable(copy.to, a)
            && is_tolerable(copy.from, b))
        .then_some(Home { starts, ..wider })
    }

    fn try_to_join(&mut self, file: &RegisterFile, copy: Copy) {
        let (to, from) = (self.webs.leader(copy.to), self.webs.leader(copy.from));
        if to == from {
            self.idle.push(copy.step);
        } else if let Some(home) = self.common_home(file, copy)
            && !interfere(&self.held[to], &self.held[from], 2 * copy.step + 1)
        {
            self.join(copy, home);
        }
    }

    fn join(&mut self, copy: Copy, home: Home) {
        let (mut leader, mut member) = (self.webs.leader(copy.from), self.webs.leader(copy.to));
        self.idle.push(copy.step);
        if self.webs[leader].uses.len() < self.webs[member].uses.len() {
            (leader, member) = (member, leader);
        }
        let (mut small, mut large) = (std::mem::take(&mut self.held[member]), std::mem::take(&mut self.held[leader]));
        if small.size() > large.size() {
            (small, large) = (large, small);
        }
        small.iter().for_each(|&new| large.insert(new));
        self.held[leader] = large;
        let uses = self.webs.merge_into(member, leader).uses;
        self.webs[leader].uses.extend(uses);
        self.webs[leader].home = home;
    }

    fn finish(mut self) {
        self.idle.sort_unstable();
        for (leader, held) in self.held.iter().filter(|(_, held)| !held.is_empty()) {
            let web = &mut self.webs[leader];
            web.segments = Segments::new();
            held.iter().for_each(|it| append(&mut web.segments, it.start, it.end));
            let mut uses = std::mem::replace(&mut web.uses, Uses::new());
            uses.sort_by_key(|it| it.step);
            for it in uses.into_iter().filter(|it| self.idle.binary_search(&it.step).is_err()) {
                liveness::record(&mut web.uses, it);
            }
        }
    }
}

/// The copy whose result starts at `joined` does not remain if the webs are joined.
fn interfere(a: &Timeline, b: &Timeline, joined: Point) -> bool {
    let may_be_partial = |it: &Held| it.is_copy && it.start != joined;
    let (small, large) = if a.size() < b.size() { (a, b) } else { (b, a) };
    small.iter().any(|own| {
        let mut overlapping = large.ending_after(own.start).take_while(|it| it.start < own.end);
        overlapping.any(|other| other.value != own.value || (may_be_partial(other) && may_be_partial(own)))
    })
}

/// Sorted and disjoint segments, in chunks so that an insertion moves few of them. No chunk is empty.
#[derive(Clone, Default)]
struct Timeline(SmallVec<[Vec<Held>; 1]>);

impl Timeline {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Orders timelines roughly by length.
    fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0.first().map_or(0, Vec::len))
    }

    fn iter(&self) -> impl Iterator<Item = &Held> {
        self.0.iter().flatten()
    }

    /// The chunk and index of the first segment that ends after `point`, or else the end of the last chunk.
    fn place_of(&self, point: Point) -> (usize, usize) {
        let chunk = self.0[..self.0.len() - 1].partition_point(|chunk| chunk[chunk.len() - 1].end <= point);
        (chunk, self.0[chunk].partition_point(|it| it.end <= point))
    }

    fn ending_after(&self, point: Point) -> impl Iterator<Item = &Held> {
        let (chunk, index) = self.place_of(point);
        self.0[chunk][index..].iter().chain(self.0[chunk + 1..].iter().flatten())
    }

    /// Whatever `new` overlaps has the same value.
    fn insert(&mut self, mut new: Held) {
        let (chunk, first) = self.place_of(new.start);
        while self.0.get(chunk + 1).is_some_and(|next| next[0].start < new.end) {
            let next = self.0.remove(chunk + 1);
            self.0[chunk].extend(next);
        }
        let held = &mut self.0[chunk];
        let count = held[first..].iter().take_while(|it| it.start < new.end).count();
        for old in &held[first..first + count] {
            new = Held {
                start: new.start.min(old.start),
                end: new.end.max(old.end),
                is_copy: new.is_copy && old.is_copy,
                ..new
            };
        }
        held.splice(first..first + count, [new]);
        self.divide(chunk);
    }

    fn divide(&mut self, chunk: usize) {
        while self.0[chunk].len() > 2 * CHUNK {
            let kept = self.0[chunk].len() - CHUNK;
            let rest = self.0[chunk].split_off(kept);
            self.0.insert(chunk + 1, rest);
        }
    }
}
