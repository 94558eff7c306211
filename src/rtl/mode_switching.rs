//! Mode switching: decides where to change a piece of machine state, such as a rounding mode, that insns depend on.
//!
//! A target says what each insn *needs* of the state and what *effect* it has, and emits the switches that it is given.
//!
//! 1. Backward, each need is combined with the later ones into a *wish*, so that one switch serves as many as it can.
//! 2. What a whole loop needs, and nothing in it disturbs, becomes a need on the way into the loop.
//! 3. Forward, the state is followed through the graph, and switched to the wish wherever a need is not met.
//! 4. Where only the rarer ways into a block fail its wish, the need moves to those, and 3 runs again.
//! 5. A loop may disturb the state and yet restore it. So its wish is tried as a need on the way in, and kept if that pays.
//!
//! Invariant: only step 3 decides what is correct; the others just make needs earlier. No edge is split.

use crate::support::cfg::{Block, Cfg};
use crate::support::frequency::Frequencies;
use cranelift_entity::{EntitySet, SecondaryMap};

/// What is known of the state. A need is the least that has to be known.
pub trait Setting: Copy + PartialEq {
    type Effect: Copy;

    /// What is known on both of two paths.
    fn meet(self, other: Self) -> Self;

    fn satisfies(self, need: Self) -> bool;

    /// A need that includes both, if one state can meet them.
    fn combine(self, later: Self) -> Option<Self>;

    /// The state after a switch from this one that grants `wish`.
    fn switched(self, wish: Self) -> Self;

    fn after(self, effect: Self::Effect) -> Self;

    /// The need before an effect that serves this one after it, if there is one.
    fn before(self, effect: Self::Effect) -> Option<Self>;
}

/// What one insn has to do with the state: first the need, then the effect.
#[derive(Clone, Copy)]
pub struct Step<S: Setting> {
    /// In the block's list of insns.
    pub position: usize,
    pub need: Option<S>,
    /// The insn is itself a switch, which may be changed to grant more than its own need.
    pub is_switch: bool,
    pub effect: Option<S::Effect>,
}

/// A switch to make before the insn at `position`, or in its place.
pub struct Switch<S> {
    pub position: usize,
    pub replaces: bool,
    pub from: S,
    pub to: S,
}

/// The steps of one block in order, and the position at which something can be added to run last.
#[derive(Clone)]
pub struct BlockSteps<S: Setting> {
    pub steps: Vec<Step<S>>,
    pub end: usize,
}

struct Planner<'a, S: Setting> {
    cfg: &'a Cfg,
    order: &'a [Block],
    blocks: SecondaryMap<Block, Option<BlockSteps<S>>>,
    wishes_at_start: SecondaryMap<Block, Option<S>>,
    /// For each step.
    wishes: SecondaryMap<Block, Vec<Option<S>>>,
    at_starts: SecondaryMap<Block, Option<S>>,
    at_ends: SecondaryMap<Block, Option<S>>,
}

/// The switches of each block that has any, in order. `entry` is the state when the function starts.
pub fn plan<S: Setting>(
    cfg: &Cfg,
    entry: S,
    optimizes: bool,
    mut describe: impl FnMut(Block) -> BlockSteps<S>,
) -> Vec<(Block, Vec<Switch<S>>)> {
    let order = cfg.reverse_postorder();
    let (mut blocks, wishes_at_start, wishes) = (SecondaryMap::new(), SecondaryMap::new(), SecondaryMap::new());
    order.iter().for_each(|&block| blocks[block] = Some(describe(block)));
    let (at_starts, at_ends) = (SecondaryMap::new(), SecondaryMap::new());
    let mut planner = Planner { cfg, order: &order, blocks, wishes_at_start, wishes, at_starts, at_ends };
    if optimizes {
        planner.hoist_out_of_loops();
    }
    planner.solve(entry);
    if optimizes && planner.move_to_rare_ways() {
        planner.solve(entry);
    }
    if optimizes {
        planner.try_wishes_before_loops(entry);
    }
    let switches_of = |&block: &Block| {
        let mut switches = Vec::new();
        planner.run(block, |switch| switches.push(switch));
        (!switches.is_empty()).then_some((block, switches))
    };
    order.iter().filter_map(switches_of).collect()
}

impl<S: Setting> Planner<'_, S> {
    fn steps(&self, block: Block) -> &[Step<S>] {
        self.blocks[block].as_ref().map_or(&[], |it| &it.steps)
    }

    fn add_need_at_end(&mut self, block: Block, need: S) {
        if let Some(BlockSteps { steps, end }) = &mut self.blocks[block] {
            let index = steps.partition_point(|step| step.position < *end);
            steps.insert(index, Step { position: *end, need: Some(need), is_switch: false, effect: None });
        }
    }

    /// The outermost loop that can be served once is.
    fn hoist_out_of_loops(&mut self) {
        let (cfg, loops, mut served) = (self.cfg, self.cfg.loops(), EntitySet::new());
        for &header in loops.order() {
            let Some(it) = loops.headed_by(header).filter(|_| !served.contains(header)) else { continue };
            let Some(need) = self.lasting_need(loops.blocks(it)) else { continue };
            served.extend(loops.blocks(it).iter().copied());
            for source in cfg.predecessors(header).filter(|&source| !loops.contains(it, source)) {
                self.add_need_at_end(source, need);
            }
        }
    }

    /// One need that covers all of those in the blocks, and outlasts their effects.
    fn lasting_need(&self, blocks: &[Block]) -> Option<S> {
        let steps = || blocks.iter().flat_map(|&block| self.steps(block));
        let mut needs = steps().filter_map(|step| step.need);
        let first = needs.next()?;
        let need = needs.try_fold(first, S::combine)?;
        steps()
            .all(|step| !step.is_switch && step.effect.is_none_or(|it| need.before(it) == Some(need)))
            .then_some(need)
    }

    /// Wishes come from the likeliest successor that has one. The second round carries them along back edges.
    fn find_wishes(&mut self) {
        let cfg = self.cfg;
        for &block in self.order.iter().rev().chain(self.order.iter().rev()) {
            let onward = cfg.out_edges(block).iter();
            let onward =
                onward.filter_map(|&edge| Some((cfg.probability(edge), self.wishes_at_start[cfg.target(edge)]?)));
            let mut wish = onward.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
            let mut wishes = vec![None; self.steps(block).len()];
            for (step, slot) in self.steps(block).iter().zip(&mut wishes).rev() {
                if let Some(effect) = step.effect {
                    wish = wish.and_then(|it| it.before(effect));
                }
                if let Some(need) = step.need {
                    *slot = wish.and_then(|later| need.combine(later)).or(Some(need));
                    wish = slot.filter(|_| !step.is_switch);
                }
            }
            (self.wishes[block], self.wishes_at_start[block]) = (wishes, wish);
        }
    }

    /// What is known at the start of a block only ever shrinks, so this ends.
    fn solve(&mut self, entry: S) {
        self.find_wishes();
        self.at_starts.clear();
        self.at_starts[Cfg::ENTRY] = Some(entry);
        let mut is_stale = SecondaryMap::with_default(true);
        while self.order.iter().any(|&block| is_stale[block]) {
            for &block in self.order {
                if !std::mem::replace(&mut is_stale[block], false) {
                    continue;
                }
                let state = self.run(block, |_| {});
                self.at_ends[block] = Some(state);
                for next in self.cfg.successors(block) {
                    let met = Some(self.at_starts[next].map_or(state, |known| known.meet(state)));
                    is_stale[next] |= std::mem::replace(&mut self.at_starts[next], met) != met;
                }
            }
        }
    }

    /// Follows the state through a block, and returns it.
    fn run(&self, block: Block, mut note: impl FnMut(Switch<S>)) -> S {
        let mut state = self.at_starts[block].expect("a predecessor came first");
        for (step, &wish) in self.steps(block).iter().zip(&self.wishes[block]) {
            if let Some((need, wish)) = step.need.zip(wish)
                && (step.is_switch || !state.satisfies(need))
            {
                let to = state.switched(wish);
                note(Switch { position: step.position, replaces: step.is_switch, from: state, to });
                state = to;
            }
            state = step.effect.map_or(state, |effect| state.after(effect));
        }
        state
    }

    /// All loops are tried at once, which keeps the work linear.
    fn try_wishes_before_loops(&mut self, entry: S) {
        let (cfg, loops, mut additions) = (self.cfg, self.cfg.loops(), Vec::new());
        for it in loops.iter() {
            let Some(wish) = self.wishes_at_start[loops.header(it)] else { continue };
            let fails = |&source: &Block| self.at_ends[source].is_some_and(|state| !state.satisfies(wish));
            let entries = cfg.predecessors(loops.header(it)).filter(|&source| !loops.contains(it, source));
            additions.extend(entries.filter(fails).map(|source| (source, wish)));
        }
        if additions.is_empty() {
            return;
        }
        let frequencies = cfg.frequencies();
        let (cost, blocks) = (self.cost(&frequencies), self.blocks.clone());
        additions.iter().for_each(|&(block, need)| self.add_need_at_end(block, need));
        self.solve(entry);
        if self.cost(&frequencies) >= cost {
            self.blocks = blocks;
            self.solve(entry);
        }
    }

    /// How many switches one call of the function is expected to make.
    fn cost(&self, frequencies: &Frequencies) -> f32 {
        let mut total = 0.0;
        for &block in self.order {
            self.run(block, |_| total += frequencies.block(block));
        }
        total
    }

    /// Returns whether any need was added.
    fn move_to_rare_ways(&mut self) -> bool {
        let (cfg, frequencies, mut additions) = (self.cfg, self.cfg.frequencies(), Vec::new());
        for &block in self.order.iter().filter(|&&block| cfg.in_edges(block).len() > 1) {
            let Some(wish) = self.wishes_at_start[block] else { continue };
            let first = self.steps(block).iter().find(|step| step.need.is_some()).map(|step| step.position);
            let mut starts_with_switch = false;
            self.run(block, |switch| starts_with_switch |= Some(switch.position) == first);
            let fails = |&source: &Block| self.at_ends[source].is_some_and(|state| !state.satisfies(wish));
            let cost: f32 = cfg.predecessors(block).filter(fails).map(|source| frequencies.block(source)).sum();
            if starts_with_switch && cost < 0.9 * frequencies.block(block) {
                additions.extend(cfg.predecessors(block).filter(fails).map(|source| (source, wish)));
            }
        }
        additions.iter().for_each(|&(block, need)| self.add_need_at_end(block, need));
        !additions.is_empty()
    }
}
