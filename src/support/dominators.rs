//! The dominator tree, by the semi-NCA algorithm, with constant-time ancestor tests.
//!
//! An unreachable block dominates nothing and is dominated by nothing.

use super::cfg::{Block, Cfg};
use super::side_table;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: PackedOption<Block>,
    /// The block's subtree is `preorder[start..start + size]`.
    start: u32,
    size: u32,
}

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub(super) fn new(cfg: &Cfg) -> Self {
        let mut nodes = side_table::<Block, Node>(cfg.block_count());
        for (block, parent) in immediate_dominators(cfg) {
            nodes[block].parent = parent.into();
        }
        let order = cfg.reverse_postorder();
        for &block in order.iter().rev() {
            nodes[block].size += 1;
            if let Some(parent) = nodes[block].parent.expand() {
                nodes[parent].size += nodes[block].size;
            }
        }
        let mut next_free = side_table::<Block, u32>(cfg.block_count());
        let mut preorder = vec![Cfg::ENTRY; order.len()];
        for &block in order.iter() {
            if let Some(parent) = nodes[block].parent.expand() {
                nodes[block].start = next_free[parent];
                next_free[parent] += nodes[block].size;
            }
            next_free[block] = nodes[block].start + 1;
            preorder[nodes[block].start as usize] = block;
        }
        Self { nodes, preorder }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent.expand()
    }

    /// Every reachable block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        below.size > 0 && below.start.wrapping_sub(above.start) < above.size
    }

    /// The tree from the top down, siblings in reverse postorder.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The nearest block that dominates two reachable blocks.
    pub fn common_ancestor(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b) {
            a = self.parent(a).expect("the entry dominates every reachable block");
        }
        a
    }
}

/// Pairs each reachable block but the entry with its immediate dominator.
fn immediate_dominators(cfg: &Cfg) -> Vec<(Block, Block)> {
    const UNSEEN: u32 = u32::MAX;
    let mut number = SecondaryMap::<Block, u32>::with_default(UNSEEN);
    number.resize(cfg.block_count());
    let count = cfg.reverse_postorder().len();
    let (mut blocks, mut parent) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut stack = Vec::with_capacity(count);
    stack.push((Cfg::ENTRY, 0));
    while let Some((block, from)) = stack.pop() {
        if number[block] == UNSEEN {
            number[block] = blocks.len() as u32;
            stack.extend(cfg.successors(block).map(|next| (next, blocks.len())));
            blocks.push(block);
            parent.push(from);
        }
    }

    // `lowest[v]` is the least semidominator on the compressed path from `v` up to, but without, `ancestor[v]`.
    let mut semi: Vec<usize> = (0..blocks.len()).collect();
    let (mut lowest, mut ancestor, mut path) = (semi.clone(), parent.clone(), Vec::new());
    for current in (1..blocks.len()).rev() {
        for from in cfg.predecessors(blocks[current]).filter(|&from| number[from] != UNSEEN) {
            let from = number[from] as usize;
            let mut top = from;
            while ancestor[top] > current {
                path.push(top);
                top = ancestor[top];
            }
            while let Some(below) = path.pop() {
                lowest[below] = lowest[below].min(lowest[top]);
                ancestor[below] = ancestor[top];
                top = below;
            }
            semi[current] = semi[current].min(lowest[from]);
        }
        lowest[current] = semi[current];
    }
    for current in 1..blocks.len() {
        while parent[current] > semi[current] {
            parent[current] = parent[parent[current]];
        }
    }
    (1..blocks.len()).map(|current| (blocks[current], blocks[parent[current]])).collect()
}
