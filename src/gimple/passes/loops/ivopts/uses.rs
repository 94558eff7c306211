//! What a loop needs its induction variables for, and the variables that it might have.

use crate::gimple::analysis::uses::UseCounts;
use crate::gimple::passes::loops::evolution::{Evolution, Evolutions, View};
use crate::gimple::passes::loops::shape::{Shape, Use};
use crate::gimple::passes::loops::trips::Trips;
use crate::gimple::{Function, Op, Stmt, Type, Value};
use crate::pipeline::PassContext;
use crate::support::cfg::Block;
use crate::support::frequency::Frequencies;
use crate::support::mode::Mode;

/// A set of candidates has to fit in a word.
pub const MOST_CANDIDATES: usize = u64::BITS as usize;
const MOST_NEEDS: usize = 48;
/// Addresses this close together are taken to be within reach of one register.
const NEAR: u128 = 1024;

pub enum Purpose {
    /// The addresses of accesses of about this mode, which differ only by constants.
    Addresses(Mode),
    /// The test of a counted exit, which any variable might do.
    ExitTest(Trips),
    Value,
}

/// A place where something is computed: before a statement, or else at the end of the block.
#[derive(Clone, Copy)]
pub struct Site {
    pub block: Block,
    pub before: Option<Stmt>,
}

pub struct Need {
    pub purpose: Purpose,
    /// What the first use has now.
    pub value: Value,
    pub evolution: Evolution,
    /// The phi that it is computed from now, if it is just one.
    pub source: Option<Stmt>,
    /// Each with its offset from `evolution`.
    pub uses: Vec<(Use, i128)>,
    /// A place that comes before all the uses. Addresses are computed at their own statements instead.
    pub site: Site,
    /// How often it is computed, per iteration.
    pub weight: f32,
}

pub struct Candidate {
    pub ty: Type,
    pub evolution: Evolution,
    /// The phi, if the loop has this variable already.
    pub phi: Option<Stmt>,
    /// For a narrow one, how it can be extended without losing its form.
    pub extensions: Vec<(bool, Evolution)>,
}

pub struct Problem {
    pub needs: Vec<Need>,
    pub candidates: Vec<Candidate>,
    /// Iterations per entry.
    pub iterations: f32,
    /// The loop runs to its end and accesses memory at this stride, which limits how often it can go round.
    pub address_stride: u128,
}

struct Collector<'a> {
    evolutions: Evolutions<'a>,
    func: &'a Function,
    shape: &'a Shape,
    frequencies: &'a Frequencies,
    word: Mode,
    needs: Vec<Need>,
}

impl Problem {
    pub fn of(
        cx: &PassContext,
        func: &Function,
        shape: &Shape,
        outside: &[Use],
        counts: &UseCounts,
        frequencies: &Frequencies,
    ) -> Option<Self> {
        let (evolutions, word) = (Evolutions::new(func, shape), cx.target.layout().word);
        let mut collector = Collector { evolutions, func, shape, frequencies, word, needs: Vec::new() };
        let mut candidates: Vec<_> = func.live_phis(shape.header).filter_map(|phi| collector.existing(phi)).collect();
        if candidates.is_empty() {
            return None;
        }
        let has_one_way_out = shape.has_one_way_out(func, cx.module);
        let tests = collector.exit_tests(counts, has_one_way_out);
        for stmt in shape.stmts(func).filter(|stmt| !tests.contains(stmt)) {
            if func[stmt].results().len() != 1 || collector.varying(func[stmt].result()).is_none() {
                Use::all_in(func, stmt).for_each(|it| collector.add(it));
            }
            if collector.needs.len() > MOST_NEEDS {
                return None;
            }
        }
        outside.iter().for_each(|&it| collector.add(it));

        let mut needs = collector.needs;
        let per_iteration = |block| frequencies.block(block) / frequencies.block(shape.header).max(f32::MIN_POSITIVE);
        for need in &mut needs {
            if !matches!(need.purpose, Purpose::Addresses(_)) {
                need.weight = per_iteration(need.site.block);
            }
            propose(func, need, word, &mut candidates);
        }
        let is_regular = |need: &&Need| {
            matches!(need.purpose, Purpose::Addresses(_))
                && need.uses.iter().any(|it| shape.runs_every_iteration(func, it.0.block(func)))
        };
        let strides = needs.iter().filter(is_regular).filter_map(|need| need.evolution.step.as_constant());
        let address_stride = strides.map(i128::unsigned_abs).max().filter(|_| has_one_way_out).unwrap_or(0);
        let counted = needs
            .iter()
            .filter_map(|need| if let Purpose::ExitTest(trips) = &need.purpose { trips.constant() } else { None });
        let guessed = (1.0 / per_iteration(shape.preheader)).clamp(6.0, 16.0);
        let iterations = counted.min().map_or(guessed, |trips| {
            if has_one_way_out { trips as f32 + 1.0 } else { guessed.min(trips as f32 + 1.0) }
        });
        (candidates.len() <= MOST_CANDIDATES).then_some(Self { needs, candidates, iterations, address_stride })
    }
}

/// Adds the variables that would suit a need: the thing itself, and for an address an offset or an index from zero.
fn propose(func: &Function, need: &Need, word: Mode, candidates: &mut Vec<Candidate>) {
    let mut add = |ty, evolution: Evolution, slack| {
        let is_same = |it: &Candidate| {
            let apart = (it.evolution.base.clone() - &evolution.base).as_constant();
            it.ty == ty && it.evolution.step == evolution.step && apart.is_some_and(|it| it.unsigned_abs() <= slack)
        };
        if !candidates.iter().any(is_same) {
            candidates.push(Candidate { ty, evolution, phi: None, extensions: Vec::new() });
        }
    };
    match need.purpose {
        Purpose::Addresses(_) => {
            add(func.ty(need.value), need.evolution.clone(), NEAR);
            add(Type::of(word), Evolution { base: 0.into(), step: need.evolution.step.clone() }, 0);
        }
        Purpose::Value => add(func.ty(need.value), need.evolution.clone(), 0),
        Purpose::ExitTest(_) if need.source.is_none() => add(func.ty(need.value), need.evolution.clone(), 0),
        Purpose::ExitTest(_) => {}
    }
}

impl Collector<'_> {
    fn varying(&mut self, value: Value) -> Option<Evolution> {
        if self.func.ty(value).bits() > self.word.bits() { None } else { self.evolutions.varying(value) }
    }

    fn existing(&mut self, phi: Stmt) -> Option<Candidate> {
        let result = self.func[phi].result();
        let (ty, evolution) = (self.func.ty(result), self.varying(result)?);
        let signs = [true, false].into_iter().filter(|_| ty.bits() < self.word.bits());
        let extensions =
            signs.filter_map(|signed| Some((signed, self.evolutions.of(result, View::Number { signed })?))).collect();
        Some(Candidate { ty, evolution, phi: Some(phi), extensions })
    }

    /// Adds a need for each counted exit, and gives their comparisons.
    fn exit_tests(&mut self, counts: &UseCounts, has_one_way_out: bool) -> Vec<Stmt> {
        let (func, shape) = (self.func, self.shape);
        let test = |&exit| {
            let (test, block) = (shape.exit_test(func, exit)?, func.cfg.source(exit));
            let condition = func[func.terminator(block)].args[0];
            let stmt = func
                .defining_stmt(condition)
                .filter(|_| counts[condition] == 1 && shape.is_invariant(func, test.right))?;
            let (evolution, trips) =
                (self.varying(test.left)?, Trips::of(&mut self.evolutions, exit, has_one_way_out)?);
            let uses = vec![(Use { stmt, index: usize::from(func.resolve(func[stmt].args[0]) != test.left) }, 0)];
            let (site, source) =
                (Site { block: func[stmt].block, before: Some(stmt) }, self.evolutions.source(test.left));
            self.needs.push(Need {
                purpose: Purpose::ExitTest(trips),
                value: test.left,
                evolution,
                source,
                uses,
                site,
                weight: 0.0,
            });
            Some(stmt)
        };
        shape.exits.iter().filter_map(test).collect()
    }

    fn add(&mut self, it: Use) {
        let (func, value) = (self.func, it.value(self.func));
        let Some(evolution) = self.varying(value) else { return };
        let source = self.evolutions.source(value);
        let site = self.site_of(it, value);
        let accessed = match func[it.stmt].op {
            Op::Load(_) => Some(func[it.stmt].result()),
            Op::Store(_) if it.index == 0 => Some(func[it.stmt].args[1]),
            _ => None,
        };
        let Some(accessed) = accessed.filter(|_| self.shape.contains(func[it.stmt].block)) else {
            return self.add_value(Need {
                purpose: Purpose::Value,
                value,
                evolution,
                source,
                uses: vec![(it, 0)],
                site,
                weight: 0.0,
            });
        };
        let weight =
            self.frequencies.block(site.block) / self.frequencies.block(self.shape.header).max(f32::MIN_POSITIVE);
        for need in self
            .needs
            .iter_mut()
            .filter(|need| matches!(need.purpose, Purpose::Addresses(_)) && need.evolution.step == evolution.step)
        {
            if let Some(offset) =
                (evolution.base.clone() - &need.evolution.base).as_constant().filter(|it| it.unsigned_abs() <= NEAR)
            {
                need.uses.push((it, offset));
                need.weight = (need.weight + weight).min(1.0).max(need.weight).max(weight);
                need.source = need.source.filter(|_| need.source == source);
                return;
            }
        }
        let purpose = Purpose::Addresses(func.ty(accessed).mode);
        self.needs.push(Need { purpose, value, evolution, source, uses: vec![(it, 0)], site, weight });
    }

    /// Uses of one value share a need, unless they are on different sides of an exit.
    fn add_value(&mut self, new: Need) {
        let inside = |site: Site| self.shape.contains(site.block);
        let goes_with = |it: &&mut Need| {
            matches!(it.purpose, Purpose::Value)
                && it.value == new.value
                && (it.site.block == new.site.block || (inside(it.site) && inside(new.site)))
        };
        let Some(need) = self.needs.iter_mut().find(goes_with) else { return self.needs.push(new) };
        need.uses.extend(new.uses);
        let block = self.shape.dominators.common_ancestor(need.site.block, new.site.block);
        let firsts = [need.site, new.site].map(|site| site.before.filter(|_| site.block == block));
        need.site =
            Site { block, before: self.func[block].stmts.iter().copied().find(|&stmt| firsts.contains(&Some(stmt))) };
    }

    /// A use after the loop is served just past the exit, or where there are several, at the value's definition.
    fn site_of(&self, it: Use, value: Value) -> Site {
        let (func, shape, block) = (self.func, self.shape, it.block(self.func));
        if shape.contains(block) {
            return Site { block, before: Some(it.stmt).filter(|&stmt| func[stmt].op != Op::Phi) };
        }
        match shape.exit_before(func, block).map(|exit| func.cfg.target(exit)) {
            Some(block) => Site { block, before: Some(func[block].stmts[0]) },
            None => Site { block: func.defining_block(value).unwrap_or(shape.header), before: None },
        }
    }
}
