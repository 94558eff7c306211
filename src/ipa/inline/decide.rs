//! Chooses the calls to inline, in two sweeps over the call graph.
//!
//! Upward from the leaves, a call is inlined if the time saved is worth the growth, both estimated with the arguments
//! that the call knows. Then, downward, a function goes into all its callers if that makes the unit no larger, as it
//! does for one that is called once. That comes second, so that a small wrapper around a large function stays small.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::InlineSummary;
use super::legality;
use crate::diagnostics::{Message, msg};
use crate::gimple::fold::FoldContext;
use crate::gimple::{FunctionFlags, Linkage, Stmt, Symbol};
use crate::ipa::call_graph::{call_fits, functions_with_known_callers};
use crate::ipa::cost::Cost;
use crate::ipa::summary::{CallSite, Known, Summary};
use crate::options::{Remark, Topic};
use crate::pipeline::{IpaContext, bottom_up_waves};

/// The growth allowed for a call that runs about once for each call of its function, in instructions.
const DECLARED_INLINE_GROWTH: f32 = 70.0;
const AUTOMATIC_GROWTH: f32 = 16.0;
/// The factor on those at `-O3`.
const AGGRESSIVE_FACTOR: f32 = 2.0;
/// A call that runs more often than this is in a loop, and gets this factor.
const LOOP_FREQUENCY: f32 = 1.5;
const LOOP_FACTOR: f32 = 3.0;
/// The factor for a call whose overhead and known arguments account for this share of the callee's time.
const LARGE_SAVING: f32 = 0.3;
const LARGE_SAVING_FACTOR: f32 = 2.0;
/// A call that runs less often than this is inlined only to save space.
const COLD_FREQUENCY: f32 = 0.01;
/// What a function that makes calls spends on its frame.
const FRAME_COST: Cost = Cost { size: 5.0, time: 5.0 };
/// Past this size a function takes in only what makes it smaller, since passes slow down and registers run out.
const LARGEST_CALLER: f32 = 5000.0;
/// A callee this large is not even estimated in the first sweep, unless it is `always_inline`.
const LARGEST_CALLEE: f32 = 1500.0;
/// A larger frame than this is not moved from a call that may not happen into its caller, which may be recursive.
const LARGE_FRAME_BYTES: u64 = 256;
/// The first sweep may grow the unit by this share, or by this many instructions if that is more.
const UNIT_GROWTH: f32 = 0.6;
const SMALL_UNIT_GROWTH: f32 = 5000.0;
/// Known arguments are followed through this many levels of inlined calls.
const DEEPEST_ESTIMATE: usize = 4;
/// The second sweep stops this many levels of inlined calls down, since a body is copied once for each level above it.
const DEEPEST_PLACEMENT: u32 = 100;

pub fn decide(cx: &mut IpaContext, summaries: &[(Symbol, InlineSummary)]) -> SecondaryMap<Symbol, Vec<Stmt>> {
    let mut nodes = SecondaryMap::<Symbol, Option<Node>>::new();
    for (symbol, summary) in summaries {
        let (body, inlined) = (&summary.body, vec![false; summary.body.calls.len()]);
        nodes[*symbol] =
            Some(Node { body, can_be_inlined: summary.can_be_inlined, inlined, wave: 0, whole: Estimate::default() });
    }
    let waves = bottom_up_waves(cx.module);
    let taken = summaries.iter().flat_map(|(_, summary)| summary.body.addresses.iter().copied());
    let removable = functions_with_known_callers(cx.module, taken);
    let mut decider = Decider { cx, nodes, removable, budget: 0.0 };
    for (wave, symbols) in waves.iter().enumerate() {
        symbols.iter().for_each(|&symbol| decider.node_mut(symbol).wave = wave);
    }
    let order = waves.concat();
    let unit_size: f32 = order.iter().map(|&symbol| decider.estimate(symbol, &[], 0).cost.size).sum();
    decider.budget = (unit_size * UNIT_GROWTH).max(SMALL_UNIT_GROWTH);
    order.iter().for_each(|&symbol| decider.inline_for_speed(symbol));
    decider.inline_for_size(&order);
    if decider.cx.wants_remarks(Remark::Missed, Topic::Inline) {
        order.iter().for_each(|&symbol| decider.explain_refusals(symbol));
    }

    let mut plan = SecondaryMap::<Symbol, Vec<Stmt>>::new();
    for symbol in order {
        let node = decider.node(symbol);
        plan[symbol] = node.calls().filter(|&(_, inlined)| inlined).map(|(call, _)| call.stmt).collect();
        plan[symbol].sort_unstable();
    }
    plan
}

#[derive(Clone)]
struct Node<'a> {
    body: &'a Summary,
    can_be_inlined: bool,
    /// For each of the body's calls.
    inlined: Vec<bool>,
    wave: usize,
    /// With nothing known of the arguments.
    whole: Estimate,
}

impl<'a> Node<'a> {
    fn calls(&self) -> impl Iterator<Item = (&'a CallSite, bool)> {
        self.body.calls.iter().zip(self.inlined.iter().copied())
    }
}

/// A function together with the calls inlined into it.
#[derive(Clone, Copy, Default)]
struct Estimate {
    cost: Cost,
    makes_calls: bool,
}

impl Estimate {
    fn frame(self) -> Cost {
        if self.makes_calls { FRAME_COST } else { Cost::default() }
    }
}

struct Candidate {
    index: usize,
    growth: f32,
    /// For each call of the caller.
    time_saved: f32,
}

/// Where the copies of a function's body end up.
#[derive(Clone, Default)]
struct Placement {
    /// The calls to it that are not inlined: the caller, and the call's index there.
    calls: Vec<(Symbol, usize)>,
    inlined_copies: f32,
    copies: f32,
    /// One of the emitted functions that hold a copy.
    host: Option<Symbol>,
    /// The most levels of inlined calls that lead to a copy.
    depth: u32,
}

struct Decider<'a, 'c> {
    cx: &'a mut IpaContext<'c>,
    nodes: SecondaryMap<Symbol, Option<Node<'a>>>,
    /// The functions that go once all their calls are inlined.
    removable: EntitySet<Symbol>,
    budget: f32,
}

impl<'a> Decider<'a, '_> {
    fn node(&self, symbol: Symbol) -> &Node<'a> {
        self.nodes[symbol].as_ref().expect("the function has a body")
    }

    fn node_mut(&mut self, symbol: Symbol) -> &mut Node<'a> {
        self.nodes[symbol].as_mut().expect("the function has a body")
    }

    fn has(&self, symbol: Symbol, flags: FunctionFlags) -> bool {
        self.cx.module.symbols[symbol].has(flags)
    }

    fn fold(&self) -> FoldContext<'_> {
        FoldContext::new(self.cx.module, self.cx.options, self.cx.target.layout())
    }

    fn estimate(&self, symbol: Symbol, arguments: &[Known], depth: usize) -> Estimate {
        let node = self.node(symbol);
        if depth > DEEPEST_ESTIMATE || (depth > 0 && arguments.iter().all(|&known| known == Known::Nothing)) {
            return node.whole;
        }
        let specialized = node.body.specialize(self.fold(), arguments);
        let mut total = Estimate { cost: specialized.cost, makes_calls: false };
        for (call, inlined) in node.calls().filter(|(call, _)| specialized.reaches(call)) {
            let part = match inlined {
                true => self.estimate(call.callee, &specialized.arguments(call), depth + 1),
                false => Estimate { cost: call.cost, makes_calls: true },
            };
            total.cost += part.cost.repeated(call.frequency);
            total.makes_calls |= part.makes_calls;
        }
        total
    }

    /// A call that closes a cycle is left alone, as its callee is transformed too late.
    fn is_possible(&self, caller: Symbol, call: &CallSite) -> bool {
        let Some(callee) = &self.nodes[call.callee] else { return false };
        let has_large_frame = callee.body.frame_bytes > LARGE_FRAME_BYTES.max(self.node(caller).body.frame_bytes);
        callee.can_be_inlined
            && super::legality::options_agree(self.cx.module, self.cx.unit_options, caller, call.callee)
            && self.can_host(caller, call.callee)
            && callee.wave < self.node(caller).wave
            && call_fits(&call.signature, &callee.body.signature)
            && (!has_large_frame || call.frequency > 0.9 || self.is_forced(caller, call))
    }

    fn can_host(&self, caller: Symbol, callee: Symbol) -> bool {
        self.cx.targets.can_host(&self.cx.module.symbols[caller], &self.cx.module.symbols[callee])
    }

    fn is_forced(&self, caller: Symbol, call: &CallSite) -> bool {
        self.has(call.callee, FunctionFlags::ALWAYS_INLINE) || self.has(caller, FunctionFlags::FLATTEN)
    }

    fn choose(&mut self, caller: Symbol, index: usize, reason: impl FnOnce() -> Message) -> bool {
        let is_allowed = self.cx.allows("inline");
        self.node_mut(caller).inlined[index] = is_allowed;
        if is_allowed && self.cx.wants_remarks(Remark::Optimized, Topic::Inline) {
            let body = self.node(caller).body;
            self.remark(Remark::Optimized, caller, &body.calls[index], reason());
        }
        is_allowed
    }

    fn remark(&mut self, kind: Remark, caller: Symbol, call: &CallSite, reason: Message) {
        let location = self.cx.module.bodies[caller].as_ref().map(|func| func[call.stmt].origin.location);
        let [callee, caller] = [call.callee, caller].map(|it| self.cx.module.symbols[it].name.clone());
        self.cx.remark(kind, Topic::Inline, location.unwrap_or_default(), || match kind {
            Remark::Optimized => msg!("inlining {0} into {1}: {2}", callee, caller, reason),
            Remark::Missed | Remark::Note => msg!("{0} stays a call in {1}: {2}", callee, caller, reason),
        });
    }

    fn explain_refusals(&mut self, caller: Symbol) {
        let refused: Vec<_> = self.node(caller).calls().filter(|(_, inlined)| !inlined).collect();
        for (call, _) in refused {
            let module = &*self.cx.module;
            let reason = match (&module.bodies[call.callee], &self.nodes[call.callee]) {
                (Some(func), Some(callee)) if !callee.can_be_inlined => legality::obstacle(module, func)
                    .unwrap_or(msg!("its attributes, its linkage or the flags forbid inlining it")),
                (_, Some(_)) if !self.can_host(caller, call.callee) => {
                    msg!("its target has extensions that the caller's lacks")
                }
                (_, Some(_)) if !legality::options_agree(module, self.cx.unit_options, caller, call.callee) => {
                    msg!("it has options of its own")
                }
                (_, Some(callee)) if callee.wave >= self.node(caller).wave => msg!("the call is recursive"),
                (_, Some(callee)) if !call_fits(&call.signature, &callee.body.signature) => {
                    msg!("the call does not fit its definition")
                }
                (_, Some(_)) if !self.is_possible(caller, call) => msg!("its frame is large"),
                (_, Some(_)) if call.frequency < COLD_FREQUENCY => msg!("the call is seldom made"),
                (_, Some(_)) => msg!("the code would grow too much"),
                (_, None) => msg!("its body is not in this unit"),
            };
            self.remark(Remark::Missed, caller, call, reason);
        }
    }

    fn inline_for_speed(&mut self, caller: Symbol) {
        let body = self.node(caller).body;
        let context = body.specialize(self.fold(), &[]);
        let weigh = |(index, call)| self.weigh(caller, index, call, &context.arguments(call));
        let mut candidates: Vec<_> = body
            .calls
            .iter()
            .enumerate()
            .filter(|(_, call)| self.is_possible(caller, call))
            .filter_map(weigh)
            .collect();
        let merit = |candidate: &Candidate| candidate.time_saved / candidate.growth.max(f32::EPSILON);
        candidates.sort_by(|a, b| merit(b).total_cmp(&merit(a)));

        let own_size = self.estimate(caller, &[], 0).cost.size;
        let mut room = (LARGEST_CALLER - own_size).max(own_size / 2.0);
        for Candidate { index, growth, time_saved } in candidates {
            let limit = if self.is_forced(caller, &body.calls[index]) {
                room + LARGEST_CALLER
            } else {
                room.min(self.budget).max(0.0)
            };
            if growth <= limit
                && self.choose(caller, index, || {
                    msg!("grows by {0}, saves {1}", format!("{growth:.1}"), format!("{time_saved:.1}"))
                })
            {
                room -= growth;
                self.budget -= growth;
            }
        }
        self.node_mut(caller).whole = self.estimate(caller, &[], 0);
    }

    fn weigh(&self, caller: Symbol, index: usize, call: &CallSite, arguments: &[Known]) -> Option<Candidate> {
        let (whole, is_forced) = (self.node(call.callee).whole, self.is_forced(caller, call));
        if whole.cost.size > LARGEST_CALLEE && !is_forced {
            return None;
        }
        let inlined = self.estimate(call.callee, arguments, 1).cost;
        let time_outside = call.cost.time + whole.frame().time + whole.cost.time;
        let (growth, saved) = (inlined.size - call.cost.size, time_outside - inlined.time);
        let is_worthwhile = is_forced || growth <= self.allowed_growth(caller, call, saved / time_outside);
        is_worthwhile.then_some(Candidate { index, growth, time_saved: saved * call.frequency })
    }

    fn allowed_growth(&self, caller: Symbol, call: &CallSite, share_saved: f32) -> f32 {
        let options = self.cx.options;
        let is_rare = FunctionFlags::COLD | FunctionFlags::NO_RETURN;
        if options.optimize_size()
            || call.frequency < COLD_FREQUENCY
            || self.has(call.callee, is_rare)
            || (self.has(caller, is_rare) && call.frequency < LOOP_FREQUENCY)
        {
            return 0.0;
        }
        let base = match self.has(call.callee, FunctionFlags::DECLARED_INLINE) {
            true => DECLARED_INLINE_GROWTH,
            false if options.flags.inline_functions => AUTOMATIC_GROWTH,
            false => 0.0,
        };
        let factors = [
            (options.level.number() >= 3, AGGRESSIVE_FACTOR),
            (call.frequency > LOOP_FREQUENCY || self.has(caller, FunctionFlags::HOT), LOOP_FACTOR),
            (share_saved > LARGE_SAVING, LARGE_SAVING_FACTOR),
        ];
        factors.iter().filter(|(applies, _)| *applies).fold(base, |limit, (_, factor)| limit * factor)
    }

    fn inline_for_size(&mut self, order: &[Symbol]) {
        let mut placements = SecondaryMap::<Symbol, Placement>::new();
        let mut arguments = SecondaryMap::<Symbol, Vec<Vec<Known>>>::new();
        for &caller in order {
            let node = self.node(caller);
            let context = node.body.specialize(self.fold(), &[]);
            arguments[caller] = node.body.calls.iter().map(|call| context.arguments(call)).collect();
            for (index, (call, _)) in node.calls().enumerate().filter(|(_, (_, inlined))| !inlined) {
                placements[call.callee].calls.push((caller, index));
            }
        }
        for &symbol in order.iter().rev() {
            let is_absorbed = self.removable.contains(symbol) && self.absorb(symbol, &placements, &arguments);
            let is_emitted = !is_absorbed && self.cx.module.symbols[symbol].linkage != Linkage::InlineOnly;
            if is_absorbed {
                for (caller, _) in std::mem::take(&mut placements[symbol].calls) {
                    place_copies(&mut placements, caller, symbol);
                }
            }
            let placement = &mut placements[symbol];
            placement.copies = placement.inlined_copies + f32::from(is_emitted);
            placement.host = placement.host.filter(|_| !is_emitted).or(Some(symbol));
            for (call, _) in self.node(symbol).calls().filter(|&(_, inlined)| inlined) {
                place_copies(&mut placements, symbol, call.callee);
            }
        }
    }

    /// Inlines all remaining calls to `callee` if that costs no space, and says whether none is left.
    fn absorb(
        &mut self,
        callee: Symbol,
        placements: &SecondaryMap<Symbol, Placement>,
        arguments: &SecondaryMap<Symbol, Vec<Vec<Known>>>,
    ) -> bool {
        let (calls, whole) = (&placements[callee].calls, self.node(callee).whole);
        if !self.cx.options.flags.inline_functions_called_once {
            return calls.is_empty();
        }
        let mut growth = -(whole.cost.size + whole.frame().size + 1.0);
        for &(caller, index) in calls {
            let call = &self.node(caller).body.calls[index];
            if !self.is_possible(caller, call) || placements[caller].depth >= DEEPEST_PLACEMENT {
                return false;
            }
            let size = self.estimate(callee, &arguments[caller][index], 1).cost.size;
            growth += (size - call.cost.size) * placements[caller].copies;
            let host = self.node(placements[caller].host.unwrap_or(caller));
            if growth > 0.0 || host.whole.cost.size + size > LARGEST_CALLER {
                return false;
            }
        }
        let mut all_chosen = true;
        for &(caller, index) in calls {
            all_chosen &= self.choose(caller, index, || msg!("the unit shrinks by {0}", format!("{:.1}", -growth)));
            self.node_mut(placements[caller].host.unwrap_or(caller)).whole.cost.size += whole.cost.size;
        }
        all_chosen
    }
}

/// Records that each copy of `caller` holds one of `callee`.
fn place_copies(placements: &mut SecondaryMap<Symbol, Placement>, caller: Symbol, callee: Symbol) {
    let Placement { copies, host, depth, .. } = placements[caller];
    placements[callee].depth = placements[callee].depth.max(depth + 1);
    placements[callee].inlined_copies += copies;
    placements[callee].host = host;
}
