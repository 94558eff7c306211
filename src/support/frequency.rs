//! How often each block runs per call of its function, estimated from the edges' probabilities.
//!
//! Inner loops are solved first: the chance of coming back to a header gives its trips per entry.

use super::cfg::{Block, Cfg, Edge};
use super::loops::{Loop, Loops};
use super::side_table;
use cranelift_entity::SecondaryMap;

/// No loop is believed to run more often than this per entry.
const MOST_TRIPS: f32 = 64.0;
/// Loops nested deeper than this add no weight, which keeps the sums finite and the work linear.
const DEEPEST_LOOP: u32 = 12;

pub struct Frequencies {
    blocks: SecondaryMap<Block, f32>,
    edges: SecondaryMap<Edge, f32>,
}

impl Frequencies {
    pub(super) fn new(cfg: &Cfg) -> Self {
        let loops = cfg.loops();
        let mut this = Self { blocks: side_table(cfg.block_count()), edges: side_table(cfg.edge_count()) };
        let mut trips = SecondaryMap::with_default(1.0);
        for it in loops.iter().filter(|&it| loops.depth(loops.header(it)) <= DEEPEST_LOOP) {
            this.propagate(cfg, &loops, loops.blocks(it), &trips);
            let back_edges = cfg.in_edges(loops.header(it)).iter().filter(|&&edge| loops.is_back_edge(cfg, edge));
            let returning: f32 = back_edges.map(|&edge| this.edges[edge]).sum();
            trips[it] = 1.0 / (1.0 - returning).max(1.0 / MOST_TRIPS);
        }
        this.propagate(cfg, &loops, loops.order(), &trips);
        this
    }

    /// Sends one unit of flow from the region's first block along the forward edges.
    fn propagate(&mut self, cfg: &Cfg, loops: &Loops, region: &[Block], trips: &SecondaryMap<Loop, f32>) {
        region.iter().flat_map(|&block| cfg.out_edges(block)).for_each(|&edge| self.edges[edge] = 0.0);
        for &block in region {
            let entering =
                if block == region[0] { 1.0 } else { cfg.in_edges(block).iter().map(|&edge| self.edges[edge]).sum() };
            let frequency = entering * loops.headed_by(block).map_or(1.0, |it| trips[it]);
            self.blocks[block] = frequency;
            let total: f32 = cfg.out_edges(block).iter().map(|&edge| cfg.probability(edge)).sum();
            for &edge in cfg.out_edges(block) {
                self.edges[edge] = frequency * if total > 0.0 { cfg.probability(edge) / total } else { 1.0 };
            }
        }
    }

    pub fn block(&self, block: Block) -> f32 {
        self.blocks[block]
    }

    pub fn edge(&self, edge: Edge) -> f32 {
        self.edges[edge]
    }
}
