//! The dominator tree, by the semi-NCA algorithm, with constant-time ancestor tests.
//!
//! An unreachable block dominates nothing and is dominated by nothing.

use super::cfg::{Block, Cfg};
use super::side_table;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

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
        let vertices = immediate_dominators(cfg);
        for vertex in &vertices[1..] {
            nodes[vertex.block].parent = vertices[vertex.parent].block.into();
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

/// A reachable block. The numbers are positions in a depth-first order.
struct Vertex {
    block: Block,
    /// In the search, and in the end the immediate dominator.
    parent: usize,
    semidominator: usize,
    /// The least semidominator on the compressed path from here up to, but without, `ancestor`.
    lowest: usize,
    ancestor: usize,
}

fn immediate_dominators(cfg: &Cfg) -> Vec<Vertex> {
    const UNSEEN: u32 = u32::MAX;
    let mut numbers = vec![UNSEEN; cfg.block_count()];
    let count = cfg.reverse_postorder().len();
    let (mut vertices, mut stack) = (Vec::with_capacity(count), Vec::with_capacity(count));
    stack.push((Cfg::ENTRY, 0));
    while let Some((block, parent)) = stack.pop() {
        let number = vertices.len();
        if numbers[block.index()] == UNSEEN {
            numbers[block.index()] = number as u32;
            cfg.successors(block).for_each(|next| stack.push((next, number)));
            vertices.push(Vertex { block, parent, semidominator: parent, lowest: number, ancestor: parent });
        }
    }

    let mut path = Vec::new();
    for current in (1..count).rev() {
        let predecessors = cfg.predecessors(vertices[current].block);
        // A lone predecessor is the parent.
        if predecessors.len() > 1 {
            for from in predecessors.map(|from| numbers[from.index()]).filter(|&from| from != UNSEEN) {
                let mut top = from as usize;
                while vertices[top].ancestor > current {
                    path.push(top);
                    top = vertices[top].ancestor;
                }
                while let Some(below) = path.pop() {
                    vertices[below].lowest = vertices[below].lowest.min(vertices[top].lowest);
                    vertices[below].ancestor = vertices[top].ancestor;
                    top = below;
                }
                vertices[current].semidominator = vertices[current].semidominator.min(vertices[top].lowest);
            }
        }
        vertices[current].lowest = vertices[current].semidominator;
    }
    for current in 1..count {
        while vertices[current].parent > vertices[current].semidominator {
            vertices[current].parent = vertices[vertices[current].parent].parent;
        }
    }
    vertices
}
