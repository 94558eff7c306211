//! Prices each way of meeting a need from a candidate, and searches for the cheapest set of candidates.
//! Costs are in simple instructions per iteration.

use super::uses::{Candidate, Need, Problem, Purpose};
use crate::gimple::passes::loops::affine::Affine;
use crate::gimple::passes::loops::evolution::Evolution;
use crate::gimple::passes::loops::trips::Trips;
use crate::gimple::{Function, Type};
use crate::pipeline::PassContext;
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;
use crate::target::costs::{AddressShape, TargetCosts};

/// What it costs to hold a register when there are enough, and when there are not.
const REGISTER: f32 = 0.04;
const SPILLED_REGISTER: f32 = 1.0;
/// Exchanging one candidate for another is tried only among this many.
const MOST_CANDIDATES_FOR_SWAPS: usize = 24;

/// How a need is met.
#[derive(Clone)]
pub enum Recipe {
    /// It stays as it is.
    Unchanged,
    /// `rest + factor * candidate`, after extending the candidate with or without sign.
    Linear { extension: Option<bool>, factor: Affine, rest: Affine },
    /// The exit is taken when the candidate reaches the value that it has in the last iteration.
    Countdown,
}

#[derive(Clone)]
pub struct Choice {
    pub candidate: usize,
    pub recipe: Recipe,
    cost: f32,
    registers: u32,
}

struct Pricer<'a, 't> {
    func: &'a Function,
    problem: &'a Problem,
    target: &'a mut TargetCosts<'t>,
    word: Mode,
    for_size: bool,
}

/// The choice for each need.
pub fn choose(
    cx: &PassContext,
    func: &Function,
    problem: &Problem,
    spare_registers: i32,
    target: &mut TargetCosts,
) -> Vec<Choice> {
    let mut pricer =
        Pricer { func, problem, target, word: cx.target.layout().word, for_size: cx.options.optimize_size() };
    let numbers = 0..problem.candidates.len();
    let mut choices_for = |need| {
        let mut choices: Vec<_> = numbers.clone().filter_map(|candidate| pricer.choice(need, candidate)).collect();
        choices.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        choices
    };
    let choices: Vec<_> = problem.needs.iter().map(&mut choices_for).collect();
    let upkeep = problem.candidates.iter().map(|it| pricer.upkeep(it)).collect();
    let existing = numbers.filter(|&it| problem.candidates[it].phi.is_some()).fold(0, |set, it| set | 1 << it);
    let favourites = choices.iter().filter_map(|it| it.first()).fold(0, |set, it| set | 1 << it.candidate);
    let mut search = Search { choices, upkeep, spare_registers: 0 };

    // What the present variables and their invariants take is there to be shared out again.
    let present = search.picks(existing).flatten().map(|it| it.registers).sum::<u32>() + u64::count_ones(existing);
    search.spare_registers = spare_registers + present as i32;
    let (first, second) = (search.improve(existing), search.improve(favourites));
    let best = if first.1 <= second.1 { first.0 } else { second.0 };
    search.picks(best).map(|it| it.expect("each need has a candidate of its own").clone()).collect()
}

struct Search {
    /// For each need, cheapest first.
    choices: Vec<Vec<Choice>>,
    upkeep: Vec<f32>,
    spare_registers: i32,
}

impl Search {
    fn picks(&self, set: u64) -> impl Iterator<Item = Option<&Choice>> {
        self.choices.iter().map(move |choices| choices.iter().find(|it| set >> it.candidate & 1 != 0))
    }

    fn cost(&self, set: u64) -> f32 {
        const UNMET: f32 = 1e4;
        let mut cost: f32 = self.upkeep.iter().enumerate().filter(|it| set >> it.0 & 1 != 0).map(|it| it.1).sum();
        let mut registers = set.count_ones();
        for pick in self.picks(set) {
            cost += pick.map_or(UNMET, |it| it.cost.min(UNMET / 2.0));
            registers += pick.map_or(0, |it| it.registers);
        }
        cost + REGISTER * registers as f32 + SPILLED_REGISTER * (registers as i32 - self.spare_registers).max(0) as f32
    }

    /// Adds, drops or exchanges one candidate at a time, for as long as that helps.
    fn improve(&self, mut set: u64) -> (u64, f32) {
        let (count, mut cost) = (self.upkeep.len(), self.cost(set));
        loop {
            let toggles = (0..count).map(|it| set ^ 1 << it);
            let members = (0..count).filter(|it| set >> it & 1 != 0 && count <= MOST_CANDIDATES_FOR_SWAPS);
            let swaps = members
                .flat_map(|old| (0..count).filter(|new| set >> new & 1 == 0).map(move |new| set ^ 1 << old ^ 1 << new));
            match toggles.chain(swaps).map(|it| (it, self.cost(it))).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(better) if better.1 < cost - 1e-3 => (set, cost) = better,
                _ => return (set, cost),
            }
        }
    }
}

impl Pricer<'_, '_> {
    /// The share of one iteration in instructions that run before the loop.
    fn setup(&self, instructions: u32) -> f32 {
        instructions as f32 / if self.for_size { 1.0 } else { self.problem.iterations }
    }

    fn upkeep(&mut self, candidate: &Candidate) -> f32 {
        let Evolution { base, step } = &candidate.evolution;
        let mut can_step = |need: &Need| match (&need.purpose, step.as_constant()) {
            (&Purpose::Addresses(mode), Some(step)) if need.evolution.base.root() == base.root() => {
                self.target.address(mode, AddressShape::PostIncrement(step as i64)).is_some()
            }
            _ => false,
        };
        let steps_for_free = candidate.ty.is_pointer && self.problem.needs.iter().any(&mut can_step);
        let start =
            if candidate.phi.is_some() { 0.9 * self.setup(1) } else { self.setup(base.size().max(1) + step.size()) };
        start + if steps_for_free { 0.1 } else { 1.0 }
    }

    fn choice(&mut self, need: &Need, number: usize) -> Option<Choice> {
        let candidate = &self.problem.candidates[number];
        let is_source = candidate.phi.is_some() && candidate.phi == need.source;
        let weight = if self.for_size { 1.0 } else { need.weight };
        let linear = self.linear(need, candidate).map(|(recipe, each, rest)| {
            let keeps = is_source && !matches!(need.purpose, Purpose::Addresses(_));
            let registers = u32::from(rest.is_some()) + u32::from(matches!(need.purpose, Purpose::ExitTest(_)));
            Choice {
                candidate: number,
                recipe: if keeps { Recipe::Unchanged } else { recipe },
                cost: weight * each + self.setup(rest.unwrap_or(0)),
                registers,
            }
        });
        let linear = linear.or_else(|| {
            let cost = weight * (self.multiplication(self.word, None) + 2.0);
            is_source.then_some(Choice { candidate: number, recipe: Recipe::Unchanged, cost, registers: 2 })
        });
        let countdown = match &need.purpose {
            Purpose::ExitTest(trips) => self.countdown(trips, candidate),
            _ => None,
        };
        let countdown = countdown.map(|size| Choice {
            candidate: number,
            recipe: Recipe::Countdown,
            cost: self.setup(size),
            registers: 1,
        });
        linear.into_iter().chain(countdown).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn multiplication(&mut self, mode: Mode, factor: Option<i128>) -> f32 {
        if self.for_size && factor != Some(1) {
            1.0
        } else {
            self.target.binary(BinaryOp::Mul, mode, factor.map(|it| it as u128)) as f32 / 4.0
        }
    }

    /// The recipe, its cost each time, and the size of the invariant that it needs in a register, if any.
    fn linear(&mut self, need: &Need, candidate: &Candidate) -> Option<(Recipe, f32, Option<u32>)> {
        let (func, ty) = (self.func, self.func.ty(need.value));
        let (extension, own) = match candidate.extensions.first() {
            _ if candidate.ty.bits() >= ty.bits() => (None, &candidate.evolution),
            extension => extension.map(|(signed, evolution)| (Some(*signed), evolution))?,
        };
        let step = own.step.wrapped(func, Type::of(ty.mode));
        let factor =
            if step == need.evolution.step { 1.into() } else { need.evolution.step.divided_by(step.as_constant()?)? };
        let rest = (need.evolution.base.clone() - &own.base.times(&factor)?).wrapped(func, ty);
        // A pointer has to stay derived from its own object.
        let has_same_root = ty.is_pointer && own.base.root().is_some() && own.base.root() == need.evolution.base.root();
        if candidate.ty.is_pointer && !(has_same_root && factor == 1.into()) {
            return None;
        }
        let mut cost = match extension {
            Some(signed) => self.target.extension(candidate.ty.mode, signed) as f32 / 4.0,
            None => 0.3 * f32::from(candidate.ty.bits() > ty.bits()),
        };
        let scaling = self.multiplication(ty.mode, factor.as_constant());
        let has_invariant = !rest.terms.is_empty();
        cost += match need.purpose {
            Purpose::Addresses(mode) if has_invariant => self.indexed(need, mode, &factor).unwrap_or(scaling + 1.0),
            Purpose::Addresses(mode) => {
                scaling + f32::from(self.target.address(mode, AddressShape::Offset(rest.constant as i64)).is_none())
            }
            _ if has_invariant => scaling + 1.0,
            // The variable's next value is there for the taking.
            _ => scaling + f32::from(rest.constant != 0 && !(candidate.phi.is_some() && rest == step)),
        };
        let invariant = has_invariant.then(|| rest.size());
        Some((Recipe::Linear { extension, factor, rest }, cost, invariant))
    }

    /// The cost of a base plus a scaled index, if the target has such addresses. They have no room for an offset.
    fn indexed(&mut self, need: &Need, mode: Mode, factor: &Affine) -> Option<f32> {
        let scale = factor
            .as_constant()
            .filter(|&it| it > 0 && it.count_ones() == 1 && need.uses.iter().all(|it| it.1 == 0))?;
        Some(self.target.address(mode, AddressShape::Index(scale.ilog2()))? as f32 / 4.0 + 0.05)
    }

    /// The size of the bound, if the candidate cannot reach it early by wrapping.
    fn countdown(&self, trips: &Trips, candidate: &Candidate) -> Option<u32> {
        let step = candidate.evolution.step.as_constant()?;
        let period_bits = candidate.ty.bits().saturating_sub(step.trailing_zeros());
        let count_bits = match trips.constant() {
            Some(count) => u128::BITS - (count + 1).leading_zeros(),
            None => trips.mode.bits() - trips.stride.ilog2(),
        };
        let is_limited_by_memory =
            candidate.ty.bits() == self.word.bits() && self.problem.address_stride >= step.unsigned_abs();
        let size = trips
            .size(self.word.bits())
            .filter(|_| candidate.ty.bits() >= 32 && (count_bits <= period_bits || is_limited_by_memory))?;
        Some(size + 1 + u32::from(step.abs() != 1 && trips.constant().is_none()))
    }
}
