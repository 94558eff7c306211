//! The forest of natural loops. A cycle with several entries is not a loop.

use super::cfg::{Block, Cfg, Edge};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

struct LoopData {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    has_children: bool,
    /// The loop's blocks, those of inner loops included, are `order[start..start + size]`.
    start: u32,
    size: u32,
}

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    order: Vec<Block>,
}

impl Loops {
    pub(super) fn new(cfg: &Cfg) -> Self {
        let mut forest =
            Self { loops: PrimaryMap::new(), innermost: super::side_table(cfg.block_count()), order: Vec::new() };
        let order = cfg.reverse_postorder();
        forest.discover(cfg, &order);
        forest.lay_out(&order);
        forest
    }

    /// Walks back from each header's latches, inner headers first, stepping over the loops already found.
    fn discover(&mut self, cfg: &Cfg, order: &[Block]) {
        let dominators = cfg.dominators();
        let mut outermost = SecondaryMap::<Loop, PackedOption<Loop>>::new();
        let mut pending = Vec::new();
        for &header in order.iter().rev() {
            pending.extend(cfg.predecessors(header).filter(|&latch| dominators.dominates(header, latch)));
            if pending.is_empty() {
                continue;
            }
            let this =
                self.loops.push(LoopData { header, parent: None, depth: 1, has_children: false, start: 0, size: 1 });
            self.innermost[header] = this.into();
            while let Some(mut block) = pending.pop() {
                if let Some(first) = self.innermost(block) {
                    let inner =
                        std::iter::successors(Some(first), |&at| outermost[at].expand()).last().unwrap_or(first);
                    if first != this {
                        outermost[first] = this.into();
                    }
                    if inner == this {
                        continue;
                    }
                    outermost[inner] = this.into();
                    self.loops[inner].parent = Some(this);
                    self.loops[this].has_children = true;
                    self.loops[this].size += self.loops[inner].size;
                    block = self.header(inner);
                } else {
                    self.innermost[block] = this.into();
                    self.loops[this].size += 1;
                }
                pending.extend(cfg.predecessors(block).filter(|&from| dominators.is_reachable(from)));
            }
        }
    }

    fn lay_out(&mut self, order: &[Block]) {
        self.order = order.to_vec();
        let mut next_outside = 0;
        let mut next_inside = SecondaryMap::<Loop, u32>::new();
        for &block in order {
            let headed = self.headed_by(block);
            let (around, size) = headed.map_or((self.innermost(block), 1), |it| (self.parent(it), self.loops[it].size));
            let next = around.map_or(&mut next_outside, |around| &mut next_inside[around]);
            let start = std::mem::replace(next, *next + size);
            self.order[start as usize] = block;
            if let Some(headed) = headed {
                self.loops[headed].start = start;
                self.loops[headed].depth = around.map_or(1, |around| self.loops[around].depth + 1);
                next_inside[headed] = start + 1;
            }
        }
    }

    /// Every loop, inner ones before the loops around them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// The reachable blocks in a reverse postorder that keeps each loop together.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&it| self.header(it) == block)
    }

    /// How many loops are around the block.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |it| self.loops[it].depth)
    }

    pub fn header(&self, it: Loop) -> Block {
        self.loops[it].header
    }

    pub fn parent(&self, it: Loop) -> Option<Loop> {
        self.loops[it].parent
    }

    pub fn is_innermost(&self, it: Loop) -> bool {
        !self.loops[it].has_children
    }

    /// The header first, then the other blocks in reverse postorder, those of inner loops included.
    pub fn blocks(&self, it: Loop) -> &[Block] {
        let LoopData { start, size, .. } = self.loops[it];
        &self.order[start as usize..][..size as usize]
    }

    /// The position in `order` after its last block.
    pub fn end(&self, it: Loop) -> u32 {
        self.loops[it].start + self.loops[it].size
    }

    pub fn contains(&self, it: Loop, block: Block) -> bool {
        let LoopData { start, size, .. } = self.loops[it];
        self.innermost(block).is_some_and(|inner| self.loops[inner].start.wrapping_sub(start) < size)
    }

    pub fn is_back_edge(&self, cfg: &Cfg, edge: Edge) -> bool {
        self.headed_by(cfg.target(edge)).is_some_and(|it| self.contains(it, cfg.source(edge)))
    }

    pub fn exits<'a>(&'a self, cfg: &'a Cfg, it: Loop) -> impl Iterator<Item = Edge> + 'a {
        let edges = self.blocks(it).iter().flat_map(|&block| cfg.out_edges(block)).copied();
        edges.filter(move |&edge| !self.contains(it, cfg.target(edge)))
    }
}
