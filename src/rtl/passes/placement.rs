//! Block placement: orders the blocks so that few jumps run, and so that likely branches fall through.
//!
//! Edges join blocks into chains, those first whose falling through saves the most. A loop that tests at the top
//! comes out rotated, because its jump back is worth more than its test's falling through. Chains then keep the
//! order of the graph, with the cold ones last. Afterwards `duplicate` replaces hot jumps by their targets.

use super::{duplicate, edge_moves};
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::{Function, InsnKind};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::frequency::Frequencies;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

/// What taking a branch or jump costs beyond running it, in insns.
const TAKEN: f32 = 0.2;
/// A chain that runs less often than this for each call goes to the end.
const COLD: f32 = 0.005;

pub struct BlockPlacement;

impl FunctionPass<Function> for BlockPlacement {
    fn info(&self) -> PassInfo {
        PassInfo::new("bbro").requires(Properties::ALLOCATED).provides(Properties::LAID_OUT)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.reorder_blocks
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let for_size = cx.options.optimize_size();
        func.bypass_empty_blocks();
        edge_moves::lift(cx, func);
        func.bypass_empty_blocks();
        func.layout = place(func, for_size);
        if duplicate::replace_jumps(cx, func) {
            func.remove_unreachable_blocks();
        }
        Todo::NONE
    }
}

fn place(func: &Function, for_size: bool) -> Vec<Block> {
    let (cfg, loops, frequencies) = (&func.cfg, func.cfg.loops(), func.cfg.frequencies());
    let mut edges = Vec::new();
    for &block in loops.order().iter().filter(|&&block| can_fall_through(func, block)) {
        edges.extend(cfg.out_edges(block).iter().map(|&edge| (worth(cfg, &frequencies, edge, for_size), edge)));
    }
    let mut positions = SecondaryMap::new();
    loops.order().iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let distance = |edge| positions[cfg.target(edge)].abs_diff(positions[cfg.source(edge)]);
    edges.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| distance(a.1).cmp(&distance(b.1))));

    let mut chains = Chains::default();
    edges.iter().for_each(|&(_, edge)| chains.link(cfg.source(edge), cfg.target(edge)));
    let mut heads = Vec::from_iter(loops.order().iter().copied().filter(|&block| !chains.is_entered[block]));
    heads.sort_by_cached_key(|&head| {
        let is_cold = !for_size && chains.from(head).all(|block| frequencies.block(block) < COLD);
        (is_cold, chains.from(head).map(|block| positions[block]).min())
    });
    heads.into_iter().flat_map(|head| chains.from(head)).collect()
}

/// Whether the block's last insn is a conditional branch, or no jump at all.
pub fn can_fall_through(func: &Function, block: Block) -> bool {
    func.terminator(block).is_none_or(|jump| {
        func[jump].kind == InsnKind::Jump
            && func.cfg.out_edges(block).len() == 2
            && !func.ends_in_computed_goto(block)
            && !func.uses_jump_table(func[jump].pattern)
    })
}

/// What is lost if the edge does not fall through. For size every jump counts the same, so that the order of the graph
/// breaks ties, which keeps branches short.
fn worth(cfg: &Cfg, frequencies: &Frequencies, edge: Edge, for_size: bool) -> f32 {
    let frequency = |edge| if for_size { 1.0 } else { frequencies.edge(edge) };
    let taken = if for_size { 0.0 } else { TAKEN };
    let &[first, second] = cfg.out_edges(cfg.source(edge)) else {
        return (1.0 + taken) * frequency(edge);
    };
    let other = if edge == first { second } else { first };
    if cfg.loops().is_back_edge(cfg, edge) {
        -1.0 / frequency(edge)
    } else if cfg.in_edges(cfg.target(other)).len() == 1 {
        // Nothing competes for the other successor, so the branch needs no jump after it either way.
        taken * (frequency(edge) - frequency(other)).max(0.0)
    } else {
        0.9 * frequency(edge).min(frequency(other)) + taken * frequency(edge)
    }
}

#[derive(Default)]
struct Chains {
    next: SecondaryMap<Block, PackedOption<Block>>,
    is_entered: SecondaryMap<Block, bool>,
    /// For the first and the last block of a longer chain, the other of the two.
    other_ends: SecondaryMap<Block, PackedOption<Block>>,
}

impl Chains {
    fn link(&mut self, from: Block, to: Block) {
        let [first, last] = [from, to].map(|end| self.other_ends[end].expand().unwrap_or(end));
        if self.next[from].is_none() && !self.is_entered[to] && first != to {
            (self.next[from], self.is_entered[to]) = (to.into(), true);
            (self.other_ends[first], self.other_ends[last]) = (last.into(), first.into());
        }
    }

    fn from(&self, head: Block) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(Some(head), |&block| self.next[block].expand())
    }
}
