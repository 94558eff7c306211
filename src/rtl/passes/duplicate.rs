//! Tail duplication: replaces a jump that block placement left by a copy of the block it goes to.
//!
//! The copy must itself need fewer jumps, so it ends in a return, a computed goto or a branch, or leads on to one.
//! That gives an interpreter a dispatch at the end of each handler, and a short function a return on each path.

use super::placement::can_fall_through;
use crate::pipeline::PassContext;
use crate::rtl::{Function, InsnKind};
use crate::support::cfg::{Block, Cfg};
use smallvec::SmallVec;

/// The most insns that are copied for one jump, and for one that leads to a computed goto.
const MOST_INSNS: usize = 12;
/// Each copied insn has to be paid for by this many saved jumps for each call of the function.
const JUMPS_PER_INSN: f32 = 0.04;
/// Copies may add this share of the function's insns, beyond one whole copy. The hottest jumps go first.
const GROWTH: f32 = 0.06;
/// Each copy of a computed goto adds an edge for every label.
const MOST_NEW_EDGES: usize = 100_000;

/// Returns whether anything was copied.
pub fn replace_jumps(cx: &PassContext, func: &mut Function) -> bool {
    let frequencies = func.cfg.frequencies();
    let mut jumps = Vec::new();
    for (position, &block) in func.layout.iter().enumerate() {
        let next = func.layout.get(position + 1).copied();
        let &[edge] = func.cfg.out_edges(block) else { continue };
        if func.terminator(block).is_none() && next != Some(func.cfg.target(edge)) {
            jumps.extend(Tail::after(func, block, next).map(|tail| (frequencies.edge(edge), block, next, tail)));
        }
    }
    let value = |frequency: f32, tail: &Tail| frequency * tail.saving / tail.insns.max(1) as f32;
    jumps.sort_by(|a, b| value(b.0, &b.3).total_cmp(&value(a.0, &a.3)));
    let size: usize = func.layout.iter().map(|&block| func[block].insns.len()).sum();
    let (mut room, mut edge_room) = (MOST_INSNS + (size as f32 * GROWTH) as usize, MOST_NEW_EDGES);
    let mut changed = false;
    for (frequency, block, next, _) in jumps {
        // An earlier copy may have changed the target.
        let Some(tail) = Tail::after(func, block, next) else { continue };
        let last = tail.blocks[tail.blocks.len() - 1];
        let (edges, is_dispatch) = (func.cfg.out_edges(last).len(), func.ends_in_computed_goto(last));
        let is_free =
            tail.insns == 1 && func.terminator(last).is_some_and(|it| matches!(func[it].kind, InsnKind::Return(_)));
        let pays = is_dispatch || (value(frequency, &tail) >= JUMPS_PER_INSN && tail.insns <= room);
        if (is_free || (pays && !cx.options.optimize_size())) && edges <= edge_room && cx.allows("duplicate") {
            room -= if is_free || is_dispatch { 0 } else { tail.insns };
            edge_room -= edges;
            tail.copy_to(func, block);
            changed = true;
        }
    }
    changed
}

/// Blocks that run one after the other.
struct Tail {
    blocks: SmallVec<[Block; 2]>,
    insns: usize,
    /// How many jumps fewer run, on average, each time that a copy does.
    saving: f32,
}

impl Tail {
    /// What is worth copying to the end of `block`, which `next` follows in the layout.
    fn after(func: &Function, block: Block, next: Option<Block>) -> Option<Self> {
        let mut this = Self { blocks: SmallVec::new(), insns: 0, saving: 1.0 };
        let mut last = block;
        while func.terminator(last).is_none() && func.cfg.out_edges(last).len() == 1 {
            last = func.cfg.successors(last).next()?;
            if Some(last) == next {
                return (!this.blocks.is_empty()).then_some(this);
            }
            this.insns += func[last].insns.len();
            if last == block || this.blocks.contains(&last) || this.insns > MOST_INSNS || !can_be_copied(func, last) {
                return None;
            }
            this.blocks.push(last);
        }
        if can_fall_through(func, last) && !func.cfg.successors(last).any(|it| Some(it) == next) {
            this.saving = likeliest_share(&func.cfg, last);
        }
        Some(this)
    }

    fn copy_to(&self, func: &mut Function, block: Block) {
        for insn in Vec::from_iter(self.blocks.iter().flat_map(|&it| func[it].insns.iter().copied())) {
            func.append(block, func[insn].clone());
        }
        func.remove_edge(func.cfg.out_edges(block)[0]);
        for edge in func.cfg.out_edges(self.blocks[self.blocks.len() - 1]).to_vec() {
            func.add_edge(block, func.cfg.target(edge), func.cfg.probability(edge), &[]);
        }
    }
}

/// An `asm` may define a label, and a jump table belongs to one jump.
fn can_be_copied(func: &Function, block: Block) -> bool {
    func[block].insns.iter().all(|&insn| !matches!(func[insn].kind, InsnKind::Asm(_)))
        && func.terminator(block).is_none_or(|jump| !func.uses_jump_table(func[jump].pattern))
}

/// A branch that cannot fall through is followed by a jump, which only its less likely way runs.
fn likeliest_share(cfg: &Cfg, block: Block) -> f32 {
    let probabilities = cfg.out_edges(block).iter().map(|&edge| cfg.probability(edge));
    probabilities.clone().fold(0.0, f32::max) / probabilities.sum::<f32>().max(f32::MIN_POSITIVE)
}
