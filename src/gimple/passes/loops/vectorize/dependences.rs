//! Whether the iterations of a loop may be done side by side, as far as memory is concerned.
//!
//! The vector loop does each access for all its lanes before the next. That is wrong only where an access touches bytes
//! that a later one in the body touched in an earlier iteration, and one of the two is a store. A known distance
//! between the two limits the number of lanes, and an unknown one is checked when the loop is entered.

use super::super::affine::Affine;
use super::body::{Outcome, Reference};
use crate::diagnostics::msg;
use crate::gimple::analysis::alias::AliasOracle;
use crate::gimple::{Function, Type};

const MOST_CHECKS: usize = 10;
const MOST_FIELDS: i128 = 8;

/// The bytes `start + low..start + high` in the first iteration, which then move by `step`.
#[derive(Clone, PartialEq)]
pub struct Extent {
    pub start: Affine,
    pub low: i128,
    pub high: i128,
    pub step: Affine,
}

/// What has to hold for the vector loop to be entered.
#[derive(Clone, PartialEq)]
pub enum Check {
    /// `distance` is not strictly between `low` and `high + stride * lanes`.
    Distance { distance: Affine, low: i128, high: i128, stride: i128 },
    /// All that the loop touches of the one is apart from all that it touches of the other.
    Apart(Box<Extent>, Box<Extent>),
    /// A store does not overlap itself.
    Stride { step: Affine, size: i128 },
    /// Each address is a multiple of the size of a vector.
    Aligned { addresses: Vec<Affine>, bytes: u32 },
}

impl Check {
    /// Whether it shows that a contiguous access starts at a multiple of the size of its vector.
    pub fn aligns(&self, reference: &Reference, vector_bytes: u32) -> bool {
        let (Self::Aligned { addresses, bytes }, Some(evolution)) = (self, reference.evolution()) else { return false };
        let mut distances = addresses.iter().filter_map(|address| (evolution.base.clone() - address).as_constant());
        *bytes >= vector_bytes && distances.any(|distance| distance % i128::from(vector_bytes) == 0)
    }
}

/// Accesses to the fields of an array of structs, which one instruction can do together.
#[derive(Clone)]
pub struct Group {
    /// For each field, the index of its reference if it has one.
    pub fields: Vec<Option<usize>>,
}

#[derive(Clone, Default)]
pub struct Dependences {
    pub most_lanes: Option<u32>,
    pub checks: Vec<Check>,
    pub groups: Vec<Group>,
}

struct Survey<'a> {
    func: &'a Function,
    oracle: &'a AliasOracle<'a>,
    references: &'a [Reference],
    integer: Type,
}

impl Dependences {
    pub fn find(func: &Function, oracle: &AliasOracle, references: &[Reference], integer: Type) -> Outcome<Self> {
        let (survey, mut found) = (Survey { func, oracle, references, integer }, Self::default());
        for (index, later) in references.iter().enumerate() {
            if let Some(evolution) = later.evolution().filter(|_| later.stored.is_some()) {
                match later.constant_step() {
                    Some(step) => found.note_distance(0, step, later.size(), later.size()),
                    None => found.add(Check::Stride { step: evolution.step.clone(), size: later.size() }),
                }
            }
            for earlier in references[..index].iter().filter(|earlier| !survey.are_independent(earlier, later)) {
                found.note_pair(&survey, earlier, later)?;
            }
        }
        if found.most_lanes == Some(1) {
            return Err(msg!("an iteration depends on what the one before does to memory"));
        } else if found.checks.len() > MOST_CHECKS {
            return Err(msg!("too many pointers may overlap"));
        }
        found.groups = survey.groups();
        Ok(found)
    }

    fn note_pair(&mut self, survey: &Survey, earlier: &Reference, later: &Reference) -> Outcome<()> {
        let Some((a, b)) = earlier.evolution().zip(later.evolution()) else {
            return Err(msg!("an indexed load may read what the loop stores"));
        };
        let distance = (b.base.clone() - &a.base).wrapped(survey.func, survey.integer);
        match (earlier.constant_step().filter(|_| a.step == b.step), distance.as_constant()) {
            (Some(step), Some(distance)) => self.note_distance(distance, step, earlier.size(), later.size()),
            (Some(step), None) => {
                let (first, second) = if step > 0 { (earlier, later) } else { (later, earlier) };
                let (stride, Affine { terms, constant }) = (step.abs(), &distance * step.signum());
                let (low, high) = (stride - second.size() - constant, first.size() - stride - constant);
                self.add(Check::Distance { distance: Affine { terms, constant: 0 }, low, high, stride });
            }
            // The store's own check covers this.
            (None, Some(0)) if a.step == b.step && earlier.mode == later.mode => {}
            (None, _) => {
                let [a, b] = [(a, earlier), (b, later)].map(|(evolution, reference)| {
                    let (Affine { terms, constant }, step) = (evolution.base.clone(), evolution.step.clone());
                    Extent {
                        start: Affine { terms, constant: 0 },
                        low: constant,
                        high: constant + reference.size(),
                        step,
                    }
                });
                if a.start == b.start && a.low == b.low {
                    return Err(msg!("two accesses go through the same array at different speeds"));
                }
                self.add(Check::Apart(Box::new(a), Box::new(b)));
            }
        }
        Ok(())
    }

    /// The later access is `distance` bytes above the earlier one.
    fn note_distance(&mut self, distance: i128, step: i128, earlier_size: i128, later_size: i128) {
        if step < 0 {
            return self.note_distance(-distance, -step, later_size, earlier_size);
        }
        // The fewest iterations after which the earlier access has come as far as the later one.
        let lag = ((distance - earlier_size).div_euclid(step) + 1).max(1);
        if step * lag < distance + later_size {
            let lanes = u32::try_from(lag).unwrap_or(u32::MAX);
            self.most_lanes = Some(self.most_lanes.map_or(lanes, |most| most.min(lanes)));
        }
    }

    /// One check serves for all that differ only by constants.
    pub fn add(&mut self, check: Check) {
        let is_like = |a: &Extent, b: &Extent| a.start == b.start && a.step == b.step;
        let widen = |a: &mut Extent, b: &Extent| (a.low, a.high) = (a.low.min(b.low), a.high.max(b.high));
        for known in &mut self.checks {
            match (known, &check) {
                (
                    Check::Distance { distance, low, high, stride },
                    Check::Distance { distance: same, low: other_low, high: other_high, stride: other_stride },
                ) if *distance == *same && *stride == *other_stride => {
                    return (*low, *high) = (*other_low.min(&*low), *other_high.max(&*high));
                }
                (Check::Apart(a, b), Check::Apart(c, d)) => {
                    let (c, d) = if is_like(a, c) { (c, d) } else { (d, c) };
                    if is_like(a, c) && is_like(b, d) {
                        widen(a, c);
                        return widen(b, d);
                    }
                }
                (Check::Aligned { addresses, bytes }, Check::Aligned { addresses: more, bytes: same })
                    if *bytes == *same =>
                {
                    return addresses.extend_from_slice(more);
                }
                (known, _) if *known == check => return,
                _ => {}
            }
        }
        self.checks.push(check);
    }
}

impl Survey<'_> {
    /// How far `b` is above `a`, if the two advance together by a constant.
    fn distance(&self, a: &Reference, b: &Reference) -> Option<i128> {
        let distance = (b.evolution()?.base.clone() - &a.evolution()?.base).wrapped(self.func, self.integer);
        distance.as_constant().filter(|_| a.constant_step().is_some() && a.constant_step() == b.constant_step())
    }

    /// Whether the order of two accesses never matters, in whichever iterations they are.
    fn are_independent(&self, a: &Reference, b: &Reference) -> bool {
        let interleave = || {
            let stride = a.constant_step()?.abs();
            let phase = self.distance(a, b)?.checked_rem_euclid(stride)?;
            Some(a.size() <= phase && phase + b.size() <= stride)
        };
        (a.stored.is_none() && b.stored.is_none())
            || !self.oracle.may_share_bytes(self.func, a.stmts[0], b.stmts[0])
            || interleave() == Some(true)
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for first in 0..self.references.len() {
            let is_taken = |index: &usize| groups.iter().any(|group| group.fields.contains(&Some(*index)));
            let group = self.group_from(first).filter(|group| !group.fields.iter().flatten().any(is_taken));
            groups.extend(group);
        }
        groups
    }

    /// The group whose lowest field is `first`. Loads are done with the first of them, and stores with the last.
    fn group_from(&self, first: usize) -> Option<Group> {
        let (all, leader) = (self.references, &self.references[first]);
        let step = leader.constant_step().filter(|step| step % leader.size() == 0)?;
        let count = Some(step / leader.size()).filter(|count| (2..=MOST_FIELDS).contains(count))?;
        let is_store = leader.stored.is_some();
        let field = |number: i128| {
            let is_alike =
                |it: &Reference| it.mode == leader.mode && it.mask == leader.mask && it.stored.is_some() == is_store;
            all.iter().position(|it| is_alike(it) && self.distance(leader, it) == Some(number * leader.size()))
        };
        let fields: Vec<_> = (0..count).map(field).collect();
        // A gap may be loaded, unless it is at the end, which may be past the end of the object.
        let is_whole = if is_store { fields.iter().all(Option::is_some) } else { fields.last()?.is_some() };
        let members = || fields.iter().flatten().copied();
        let place = if is_store { members().max() } else { members().min() }?;
        let can_move = |member: usize| {
            let mut passed = (member.min(place)..=member.max(place)).filter(|index| !fields.contains(&Some(*index)));
            passed.all(|other| self.are_independent(&all[member], &all[other]))
        };
        (is_whole && members().all(can_move)).then_some(Group { fields })
    }
}
