//! The vectors that a target has, and the standard names of the patterns that work on them.

use super::recipe::Kind;
use crate::md::Machine;
use crate::support::mode::Mode;
use crate::target::queries::{MOST_LANES_LOG2, compose_name, least_lanes, vector_name, vector_pattern};

const LANES: [Mode; 6] = [Mode::QI, Mode::HI, Mode::SI, Mode::DI, Mode::SF, Mode::DF];

/// All the vector modes of one lane count. Scalable ones are used with masks and lengths, and fixed ones whole.
#[derive(Clone, Copy)]
pub struct Vectors<'a> {
    pub machine: &'a Machine,
    /// The mode of a mask, which stands for the lane count.
    pub mask: Mode,
}

impl<'a> Vectors<'a> {
    /// Scalable ones first, and each kind from the most lanes to the fewest.
    pub fn all(machine: &'a Machine) -> Vec<Self> {
        let counts = (0..=MOST_LANES_LOG2).rev().map(|log2| 1 << log2);
        let fixed = counts.clone().filter(|&lanes| lanes > 1).filter_map(|lanes| Mode::BI.vector(lanes));
        let masks = counts.filter_map(|lanes| Mode::BI.scalable(lanes, 1)).chain(fixed);
        let candidates = masks.map(|mask| Self { machine, mask });
        candidates.filter(|it| LANES.iter().any(|&lane| it.holds(lane))).collect()
    }

    pub fn is_scalable(self) -> bool {
        self.mask.is_scalable()
    }

    /// How many lanes every machine that runs the code has.
    pub fn least_lanes(self) -> u32 {
        least_lanes(self.machine, self.mask)
    }

    pub fn of(self, lane: Mode) -> Mode {
        self.mask.with_element(lane)
    }

    /// Whether there is a vector of such lanes.
    pub fn holds(self, lane: Mode) -> bool {
        self.find(if self.is_scalable() { "select_vl" } else { "mov" }, &[lane], "").is_some()
    }

    /// The name with the vectors of `lanes` in its middle, if a pattern has it.
    pub fn find(self, prefix: &str, lanes: &[Mode], suffix: &str) -> Option<String> {
        let modes: Vec<_> = lanes.iter().map(|&lane| self.of(lane)).collect();
        Some(compose_name(prefix, &modes, suffix)).filter(|name| self.machine.named(name).is_some())
    }

    /// The name of the pattern for an operation whose first argument has lanes `from`, and whose result has lanes `to`.
    pub fn operation(self, kind: Kind, from: Mode, to: Mode) -> Option<String> {
        let (prefix, suffix) = match kind {
            Kind::Plain(op) => return vector_pattern(self.machine, op, self.of(from), self.of(to)),
            Kind::Average { signed, rounds_up } => {
                (if signed { "avg" } else { "uavg" }, if rounds_up { "3_ceil" } else { "3_floor" })
            }
            Kind::Distance { signed } => (if signed { "sabd" } else { "uabd" }, "3"),
            Kind::Constant(_) | Kind::Invariant(_) | Kind::Induction(_) | Kind::Load(_) | Kind::Carried(_) => {
                return None;
            }
        };
        Some(vector_name(prefix, &[self.of(from)], suffix)).filter(|name| self.machine.named(name).is_some())
    }

    pub fn has(self, kind: Kind, lane: Mode) -> bool {
        self.operation(kind, lane, lane).is_some()
    }

    /// How many registers a value of `mode` takes, and how many there are of its kind.
    pub fn registers(self, mode: Mode) -> (u32, u32) {
        let starts = self.machine.register_starts(mode);
        let each = starts.iter().next().map_or(1, |first| self.machine.register_count(first, mode));
        (each, each * starts.len())
    }
}
