//! Which hard registers are occupied at each point. One query answers for all registers at once.

use super::steps::Point;
use super::web::Segment;
use crate::rtl::RegSet;

const FAN_OUT: usize = 16;

/// A set for each point, and above those the unions of ever longer runs of points.
#[derive(Clone)]
pub struct MaskTree {
    levels: Vec<Vec<RegSet>>,
}

impl MaskTree {
    pub fn new(points: Point) -> Self {
        let lengths =
            std::iter::successors(Some(points as usize), |&it| (it > 2 * FAN_OUT).then(|| it.div_ceil(FAN_OUT)));
        Self { levels: lengths.map(|length| vec![RegSet::EMPTY; length]).collect() }
    }

    pub fn at(&self, point: Point) -> RegSet {
        self.levels[0][point as usize]
    }

    /// The registers that are occupied anywhere from `start` up to `end`.
    pub fn union(&self, start: Point, end: Point) -> RegSet {
        let (mut start, mut end, mut set) = (start as usize, end as usize, RegSet::EMPTY);
        for level in &self.levels {
            if end - start <= 2 * FAN_OUT {
                return set | union_of(&level[start..end]);
            }
            let (first, last) = (start.div_ceil(FAN_OUT), end / FAN_OUT);
            set |= union_of(&level[start..first * FAN_OUT]) | union_of(&level[last * FAN_OUT..end]);
            (start, end) = (first, last);
        }
        set
    }

    pub fn union_over(&self, segments: &[Segment]) -> RegSet {
        segments.iter().fold(RegSet::EMPTY, |set, it| set | self.union(it.start, it.end))
    }

    pub fn add(&mut self, start: Point, end: Point, set: RegSet) {
        let (mut start, mut end) = (start as usize, end as usize);
        for level in &mut self.levels {
            level[start..end].iter_mut().for_each(|it| *it |= set);
            (start, end) = (start / FAN_OUT, end.div_ceil(FAN_OUT));
        }
    }

    pub fn remove(&mut self, start: Point, end: Point, set: RegSet) {
        let (mut start, mut end) = (start as usize, end as usize);
        self.levels[0][start..end].iter_mut().for_each(|it| *it = *it - set);
        for above in 1..self.levels.len() {
            (start, end) = (start / FAN_OUT, end.div_ceil(FAN_OUT));
            for index in start..end {
                let below = &self.levels[above - 1][index * FAN_OUT..];
                self.levels[above][index] = union_of(&below[..below.len().min(FAN_OUT)]);
            }
        }
    }
}

fn union_of(sets: &[RegSet]) -> RegSet {
    sets.iter().fold(RegSet::EMPTY, |all, &set| all | set)
}
