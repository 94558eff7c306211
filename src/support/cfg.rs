//! The control-flow graph that GIMPLE and RTL share. It holds shape and probabilities; each IR keeps the contents.
//!
//! Two blocks may be joined by several edges. The order of a block's successors has meaning (a branch goes to
//! the first when its condition holds), and the arguments of a phi are in the order of its block's predecessors.
//! So edit edges through the IR's `Function`, which keeps the phis in step.
//!
//! Orders, dominators, loops and frequencies are cached until the graph next changes, so asking twice is free and a
//! stale answer is impossible. They come in an `Arc`, so that a pass can keep one while it edits.

use super::dominators::Dominators;
use super::frequency::Frequencies;
use super::loops::Loops;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "bb");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge(u32);
entity_impl!(Edge, "e");

#[derive(Clone, Default)]
struct Node {
    predecessors: SmallVec<[Edge; 4]>,
    successors: SmallVec<[Edge; 4]>,
    removed: bool,
}

#[derive(Clone)]
struct Link {
    source: Block,
    target: Block,
    predecessor_index: u32,
    probability: f32,
}

#[derive(Clone, Default)]
struct Cache {
    order: OnceLock<Arc<[Block]>>,
    dominators: OnceLock<Arc<Dominators>>,
    loops: OnceLock<Arc<Loops>>,
    frequencies: OnceLock<Arc<Frequencies>>,
}

#[derive(Clone)]
pub struct Cfg {
    nodes: PrimaryMap<Block, Node>,
    links: PrimaryMap<Edge, Link>,
    removed_blocks: usize,
    cache: Cache,
}

impl Default for Cfg {
    fn default() -> Self {
        Self {
            nodes: [Node::default()].into_iter().collect(),
            links: PrimaryMap::new(),
            removed_blocks: 0,
            cache: Cache::default(),
        }
    }
}

impl Cfg {
    /// The first block, which never has predecessors.
    pub const ENTRY: Block = Block(0);

    /// One more than the highest block number, for sizing side tables.
    pub fn block_count(&self) -> usize {
        self.nodes.len()
    }

    /// One more than the highest edge number.
    pub fn edge_count(&self) -> usize {
        self.links.len()
    }

    /// The blocks that have not been removed, reachable or not, by number.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + '_ {
        self.nodes.iter().filter(|(_, node)| !node.removed).map(|(block, _)| block)
    }

    pub fn is_removed(&self, block: Block) -> bool {
        self.nodes[block].removed
    }

    pub fn in_edges(&self, block: Block) -> &[Edge] {
        &self.nodes[block].predecessors
    }

    pub fn out_edges(&self, block: Block) -> &[Edge] {
        &self.nodes[block].successors
    }

    pub fn predecessors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + '_ {
        self.in_edges(block).iter().map(|&edge| self.source(edge))
    }

    pub fn successors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> + '_ {
        self.out_edges(block).iter().map(|&edge| self.target(edge))
    }

    pub fn source(&self, edge: Edge) -> Block {
        self.links[edge].source
    }

    pub fn target(&self, edge: Edge) -> Block {
        self.links[edge].target
    }

    /// The edge's position among its target's predecessors, which is also that of its phi arguments.
    pub fn predecessor_index(&self, edge: Edge) -> usize {
        self.links[edge].predecessor_index as usize
    }

    /// How likely the source is to leave by this edge. Only the ratios between a block's edges matter.
    pub fn probability(&self, edge: Edge) -> f32 {
        self.links[edge].probability
    }

    pub fn set_probability(&mut self, edge: Edge, probability: f32) {
        self.cache.frequencies.take();
        self.links[edge].probability = probability;
    }

    pub fn is_critical(&self, edge: Edge) -> bool {
        self.out_edges(self.source(edge)).len() > 1 && self.in_edges(self.target(edge)).len() > 1
    }

    pub fn add_block(&mut self) -> Block {
        self.nodes.push(Node::default())
    }

    /// Marks a block that has lost all its edges as gone.
    pub fn remove_block(&mut self, block: Block) {
        debug_assert!(self.in_edges(block).is_empty() && self.out_edges(block).is_empty());
        self.removed_blocks += usize::from(!std::mem::replace(&mut self.nodes[block].removed, true));
    }

    /// Adds the last successor of `source` and the last predecessor of `target`.
    pub fn add_edge(&mut self, source: Block, target: Block, probability: f32) -> Edge {
        let edge = self.links.push(Link { source, target, predecessor_index: 0, probability });
        self.nodes[source].successors.push(edge);
        self.attach(edge, target);
        edge
    }

    /// Later successors of the source move down. The target's last predecessor takes the edge's place.
    pub fn remove_edge(&mut self, edge: Edge) {
        self.detach(edge);
        let successors = &mut self.nodes[self.links[edge].source].successors;
        let position = successors.iter().rposition(|&other| other == edge).expect("an edge is in its source's list");
        successors.remove(position);
    }

    /// The old target's last predecessor takes the edge's place, and the edge becomes the new target's last.
    pub fn redirect_edge(&mut self, edge: Edge, target: Block) {
        self.detach(edge);
        self.attach(edge, target);
    }

    /// Puts a new block on `edge`, which then leads to it. The old target's phis need no change.
    pub fn split_edge(&mut self, edge: Edge) -> Block {
        let middle = self.add_block();
        let Link { target, predecessor_index, .. } = self.links[edge];
        let onward = self.links.push(Link { source: middle, target, predecessor_index, probability: 1.0 });
        self.nodes[middle].successors.push(onward);
        self.nodes[target].predecessors[predecessor_index as usize] = onward;
        self.attach(edge, middle);
        middle
    }

    /// Gives all of `from`'s outgoing edges to `to`, which has none. No phi needs a change.
    pub fn move_successors(&mut self, from: Block, to: Block) {
        debug_assert!(self.out_edges(to).is_empty());
        self.cache = Cache::default();
        let edges = std::mem::take(&mut self.nodes[from].successors);
        for &edge in &edges {
            self.links[edge].source = to;
        }
        self.nodes[to].successors = edges;
    }

    /// Exchanges the two ways out of a branch whose condition is being inverted.
    pub fn swap_successors(&mut self, block: Block) {
        self.cache = Cache::default();
        self.nodes[block].successors.swap(0, 1);
    }

    fn attach(&mut self, edge: Edge, target: Block) {
        self.cache = Cache::default();
        let predecessors = &mut self.nodes[target].predecessors;
        self.links[edge].target = target;
        self.links[edge].predecessor_index = predecessors.len() as u32;
        predecessors.push(edge);
    }

    fn detach(&mut self, edge: Edge) {
        self.cache = Cache::default();
        let Link { target, predecessor_index, .. } = self.links[edge];
        let predecessors = &mut self.nodes[target].predecessors;
        predecessors.swap_remove(predecessor_index as usize);
        if let Some(&moved) = predecessors.get(predecessor_index as usize) {
            self.links[moved].predecessor_index = predecessor_index;
        }
    }

    /// The reachable blocks, each before its successors except along back edges. First successors come first.
    pub fn reverse_postorder(&self) -> Arc<[Block]> {
        self.cache.order.get_or_init(|| self.compute_order()).clone()
    }

    pub fn unreachable_blocks(&self) -> Vec<Block> {
        let order = self.reverse_postorder();
        if order.len() + self.removed_blocks == self.block_count() {
            return Vec::new();
        }
        let mut reached = vec![false; self.block_count()];
        for block in order.iter() {
            reached[block.index()] = true;
        }
        self.blocks().filter(|block| !reached[block.index()]).collect()
    }

    pub fn dominators(&self) -> Arc<Dominators> {
        self.cache.dominators.get_or_init(|| Arc::new(Dominators::new(self))).clone()
    }

    pub fn loops(&self) -> Arc<Loops> {
        self.cache.loops.get_or_init(|| Arc::new(Loops::new(self))).clone()
    }

    pub fn frequencies(&self) -> Arc<Frequencies> {
        self.cache.frequencies.get_or_init(|| Arc::new(Frequencies::new(self))).clone()
    }

    fn compute_order(&self) -> Arc<[Block]> {
        let mut seen = vec![false; self.block_count()];
        let mut order = Vec::with_capacity(self.block_count());
        let mut stack = Vec::with_capacity(self.block_count() - self.removed_blocks);
        stack.push((Self::ENTRY, self.out_edges(Self::ENTRY)));
        while let Some((block, remaining)) = stack.last_mut() {
            let Some((&edge, rest)) = remaining.split_last() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            *remaining = rest;
            let next = self.target(edge);
            if !std::mem::replace(&mut seen[next.index()], true) {
                stack.push((next, self.out_edges(next)));
            }
        }
        order.into_iter().rev().collect()
    }
}
