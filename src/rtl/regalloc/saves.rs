//! Predicts what using a call-saved register costs, given that shrink-wrapping saves each only around its uses.
//!
//! A block's *anchor* is the nearest dominator that is entered much less often than all before it. A register that
//! is used only below an anchor will be saved there, and is then free of charge for everything else below it.

use super::RegisterFile;
use super::steps::Steps;
use super::web::Segment;
use crate::rtl::framed::{COST_OF_A_PLACE, Entries, WORTH_A_SAVE_OF_ITS_OWN};
use crate::rtl::{Function, RegSet};
use crate::support::cfg::{Block, Cfg};
use crate::support::dominators::Dominators;
use cranelift_entity::SecondaryMap;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Anchor {
    outer: Option<Block>,
    frequency: f32,
    saved: RegSet,
}

pub struct Saves {
    dominators: Arc<Dominators>,
    anchors_of_blocks: SecondaryMap<Block, Block>,
    anchors: SecondaryMap<Block, Anchor>,
    call_saved: RegSet,
    /// The call-saved registers that are saved nowhere yet.
    pub untouched: RegSet,
}

impl Saves {
    pub fn new(file: &RegisterFile, func: &Function, steps: &Steps) -> Self {
        let (dominators, call_saved) = (func.cfg.dominators(), file.machine.registers().call_saved & file.usable);
        let frequency = steps.framed.as_ref().map_or(1.0, |it| it.frequency);
        let mut anchors = SecondaryMap::with_default(Anchor { outer: None, frequency, saved: RegSet::EMPTY });
        let mut anchors_of_blocks = SecondaryMap::with_default(Cfg::ENTRY);
        if file.shrink_wraps && steps.order.len() > 1 {
            let entries = Entries::new(&func.cfg);
            for (block, parent) in dominators.preorder().iter().filter_map(|&it| Some((it, dominators.parent(it)?))) {
                let (outer, frequency) = (anchors_of_blocks[parent], entries.of(block) + COST_OF_A_PLACE);
                anchors_of_blocks[block] = outer;
                if frequency < WORTH_A_SAVE_OF_ITS_OWN * anchors[outer].frequency {
                    anchors_of_blocks[block] = block;
                    anchors[block] = Anchor { outer: Some(outer), frequency, saved: RegSet::EMPTY };
                }
            }
        }
        Self { dominators, anchors_of_blocks, anchors, call_saved, untouched: call_saved }
    }

    fn outward(&self, anchor: Block) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(Some(anchor), |&it| self.anchors[it].outer)
    }

    /// The innermost anchor that dominates all of the segments.
    pub fn anchor(&self, steps: &Steps, segments: &[Segment]) -> Block {
        let mut blocks = segments.iter().flat_map(|it| [it.start, it.end - 1]).map(|point| steps.block_at(point));
        let first = blocks.next().map_or(Cfg::ENTRY, |block| self.anchors_of_blocks[block]);
        let widen = |anchor, block| self.outward(anchor).find(|&it| self.dominators.dominates(it, block));
        blocks.try_fold(first, widen).unwrap_or(Cfg::ENTRY)
    }

    /// The registers that would need a further save to be used below the anchor.
    pub fn unsaved(&self, anchor: Block) -> RegSet {
        self.outward(anchor).fold(self.call_saved, |set, it| set - self.anchors[it].saved)
    }

    /// How often such a save would run for each call of the function.
    pub fn frequency(&self, anchor: Block) -> f32 {
        self.anchors[anchor].frequency
    }

    pub fn record(&mut self, anchor: Block, registers: RegSet) {
        if registers.intersects(self.call_saved) {
            self.anchors[anchor].saved |= registers;
            self.untouched = self.untouched - registers;
        }
    }
}
