//! List scheduling within blocks, from the description's reservations.
//!
//! Each cycle issues the ready insns with the longest path to the end, as far as the issue rate and the units allow.
//! Calls, asms and the like stay where they are, and cut a block into regions; so does a cap on a region's length.
//!
//! Before allocation only innermost loops are scheduled, since only there can a few more live values be worth saving
//! registers for. There, an order that would need more registers than the target has is thrown away.

mod dependences;
mod pressure;

use crate::md::{Machine, PipelineModel};
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::{Function, Insn};
use crate::support::cfg::Block;
use dependences::{Dependences, Graph};
use pressure::Pressure;
use std::collections::VecDeque;

/// In insns.
const LONGEST_REGION: usize = 96;
/// Before allocation, an insn may overtake at most this many others. Each is tried until the pressure is bearable.
const LOOKAHEADS: [usize; 3] = [LONGEST_REGION, 16, 5];

pub struct Schedule {
    pub after_allocation: bool,
}

impl FunctionPass<Function> for Schedule {
    fn info(&self) -> PassInfo {
        match self.after_allocation {
            false => PassInfo::new("sched1").requires(Properties::PSEUDOS),
            true => PassInfo::new("sched2").requires(Properties::FRAMED),
        }
    }

    fn gate(&self, options: &Options) -> bool {
        if self.after_allocation { options.flags.schedule_insns2 } else { options.flags.schedule_insns }
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let (machine, loops) = (cx.target.machine(), func.cfg.loops());
        let is_chosen =
            |&block: &Block| self.after_allocation || loops.innermost(block).is_some_and(|it| loops.is_innermost(it));
        let blocks: Vec<_> = func.cfg.blocks().filter(is_chosen).filter(|&block| func[block].insns.len() > 2).collect();
        if blocks.is_empty() || machine.pipeline_model().reservations.is_empty() {
            return Todo::NONE;
        }
        let mut dependences = Dependences::new(cx.target, func);
        let mut pressure = (!self.after_allocation).then(|| Pressure::new(cx.target, func));
        for block in blocks {
            let mut insns = std::mem::take(&mut func[block].insns);
            let mut start = 0;
            while start < insns.len() {
                let length = insns[start..]
                    .iter()
                    .take(LONGEST_REGION)
                    .take_while(|&&insn| dependences.can_move(func, insn))
                    .count();
                let (region, next) = insns[start..].split_at_mut(length);
                if length > 1 && cx.allows("schedule") {
                    let graph = dependences.graph(func, region, next.first().copied());
                    schedule_region(cx, func, &graph, region, pressure.as_mut().map(|pressure| (pressure, block)));
                }
                start += length.max(1);
            }
            func[block].insns = insns;
        }
        Todo::NONE
    }
}

fn schedule_region(
    cx: &mut PassContext,
    func: &Function,
    graph: &Graph,
    region: &mut [Insn],
    mut pressure: Option<(&mut Pressure, Block)>,
) {
    let machine: &Machine = cx.target.machine();
    let model = machine.pipeline_model();
    for lookahead in LOOKAHEADS {
        let issues = list_schedule(model, graph, lookahead);
        let order: Vec<_> = issues.iter().map(|&(node, _)| region[node]).collect();
        if order != region
            && pressure.as_mut().is_some_and(|(pressure, block)| !pressure.allows(func, *block, region, &order))
        {
            continue;
        }
        if cx.wants_details() {
            for &(node, cycle) in &issues {
                let name =
                    graph.nodes[node].reservation.map_or("no reservation", |index| &model.reservations[index].name);
                cx.detail(format_args!("cycle {cycle:3}: {} ({name})", region[node]));
            }
            cx.detail(format_args!(" "));
        }
        return region.copy_from_slice(&order);
    }
}

/// Each node with the cycle in which it issues, in order of issue.
fn list_schedule(model: &PipelineModel, graph: &Graph, lookahead: usize) -> Vec<(usize, u32)> {
    let nodes = &graph.nodes;
    let mut waiting_for: Vec<_> = nodes.iter().map(|node| node.predecessors).collect();
    let mut earliest = vec![0; nodes.len()];
    let mut pending: Vec<_> = (0..nodes.len()).collect();
    // The pending nodes that wait for no other, most urgent first.
    let urgency = |node: usize| (std::cmp::Reverse(nodes[node].priority), node);
    let mut released: Vec<_> = pending.iter().copied().filter(|&node| waiting_for[node] == 0).collect();
    released.sort_unstable_by_key(|&node| urgency(node));
    let (mut issues, mut units) = (Vec::with_capacity(nodes.len()), Units::default());
    let (mut cycle, mut issued) = (0, 0);
    while !pending.is_empty() {
        let ways = |node: usize| nodes[node].reservation.map(|index| &model.reservations[index].ways[..]);
        let horizon = pending.get(lookahead).copied().unwrap_or(nodes.len());
        let is_ready = |&node: &usize| {
            node < horizon && earliest[node] <= cycle && ways(node).is_none_or(|ways| units.free_way(ways).is_some())
        };
        let Some(position) = (issued < model.issue_rate).then(|| released.iter().position(is_ready)).flatten() else {
            units.0.pop_front();
            (cycle, issued) = (cycle + 1, 0);
            continue;
        };
        let node = released.remove(position);
        pending.remove(pending.partition_point(|&other| other < node));
        units.reserve(ways(node).and_then(|ways| units.free_way(ways)).unwrap_or(&[]));
        for &(successor, latency) in &nodes[node].successors {
            let successor = successor as usize;
            waiting_for[successor] -= 1;
            earliest[successor] = earliest[successor].max(cycle + latency);
            if waiting_for[successor] == 0 {
                released.insert(released.partition_point(|&other| urgency(other) < urgency(successor)), successor);
            }
        }
        issues.push((node, cycle));
        issued += 1;
    }
    issues
}

/// The units that are taken in this cycle and in those to come.
#[derive(Default)]
struct Units(VecDeque<u64>);

impl Units {
    fn free_way<'a>(&self, ways: &'a [Vec<u64>]) -> Option<&'a [u64]> {
        ways.iter().map(Vec::as_slice).find(|way| way.iter().zip(&self.0).all(|(wanted, taken)| wanted & taken == 0))
    }

    fn reserve(&mut self, way: &[u64]) {
        self.0.resize(self.0.len().max(way.len()), 0);
        self.0.iter_mut().zip(way).for_each(|(taken, wanted)| *taken |= wanted);
    }
}
