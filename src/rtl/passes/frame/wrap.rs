//! What has been set up in each block: the frame, and the saves that were taken out of the prologue.
//!
//! A call-saved register that only rare paths use is saved on the way into those and restored on the way out.
//! Code goes on every edge between blocks that differ.

use crate::pipeline::PassContext;
use crate::rtl::emit::Emitter;
use crate::rtl::framed::{COST_OF_A_PLACE, Entries, FramedBlocks, WORTH_A_SAVE_OF_ITS_OWN, guarded_registers};
use crate::rtl::live::Liveness;
use crate::rtl::{Function, RegSet};
use crate::support::cfg::{Block, Edge};
use crate::target::frame::{Exit, FrameLayout};
use cranelift_entity::{EntitySet, SecondaryMap};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct State {
    pub is_framed: bool,
    saved: RegSet,
}

/// Edges that have the same target and need the same code.
pub struct Border {
    pub from: State,
    pub to: State,
    pub edges: Vec<Edge>,
}

pub struct Wrapping {
    states: SecondaryMap<Block, State>,
    frequency: f32,
}

impl Wrapping {
    /// `None` stands for all blocks.
    pub fn new(func: &Function, framed: Option<&FramedBlocks>) -> Self {
        let mut states = SecondaryMap::with_default(State { is_framed: framed.is_none(), saved: RegSet::EMPTY });
        if let Some(framed) = framed {
            func.cfg.blocks().for_each(|block| states[block].is_framed = framed.contains(block));
        }
        Self { states, frequency: framed.map_or(1.0, |it| it.frequency) }
    }

    pub fn state(&self, block: Block) -> State {
        self.states[block]
    }

    /// Takes over from the prologue the saves that pay better elsewhere.
    pub fn separate_saves(&mut self, cx: &PassContext, func: &Function, layout: &mut dyn FrameLayout) {
        let order = func.cfg.reverse_postorder();
        if order.len() == 1 || layout.separable().is_empty() {
            return;
        }
        let (liveness, entries) = (Liveness::new(cx.target, func), Entries::new(&func.cfg));
        let needs = Vec::from_iter(
            order.iter().map(|&it| guarded_registers(cx.target, func, it) | (liveness.at_start(it) - liveness.always)),
        );
        for reg in (layout.separable() - needs[0]).iter() {
            let mut needy = EntitySet::new();
            needy.extend(order.iter().zip(&needs).filter(|it| it.1.contains(reg)).map(|it| *it.0));
            let Some(region) = FramedBlocks::around(&func.cfg, &entries, &needy) else { continue };
            let inside = || order.iter().copied().filter(|&block| region.contains(block));
            let further_places = region.count_places(func).saturating_sub(2);
            let frequency = region.frequency + COST_OF_A_PLACE * further_places as f32;
            if frequency < WORTH_A_SAVE_OF_ITS_OWN * self.frequency
                && inside().all(|block| self.states[block].is_framed)
                && cx.allows("shrink_wrap")
            {
                layout.separate(reg);
                inside().for_each(|block| self.states[block].saved.insert(reg));
            }
        }
    }

    pub fn borders(&self, func: &Function) -> Vec<Border> {
        let mut borders = Vec::new();
        for block in func.cfg.blocks() {
            let (from, to) = (|edge| self.states[func.cfg.source(edge)], self.states[block]);
            let mut edges = Vec::from_iter(func.cfg.in_edges(block).iter().copied().filter(|&edge| from(edge) != to));
            edges.sort_by_key(|&edge| (from(edge).is_framed, from(edge).saved.0));
            let groups = edges.chunk_by(|&a, &b| from(a) == from(b));
            borders.extend(groups.map(|edges| Border { from: from(edges[0]), to, edges: edges.to_vec() }));
        }
        borders
    }
}

impl State {
    /// Emits what leads from this state to `next`.
    pub fn change_to(self, next: Self, emitter: &mut Emitter, layout: &dyn FrameLayout, exit: Exit) {
        if next.is_framed && !self.is_framed {
            layout.emit_prologue(emitter);
        }
        layout.emit_restores(emitter, self.saved - next.saved);
        layout.emit_saves(emitter, next.saved - self.saved);
        if self.is_framed && !next.is_framed {
            layout.emit_epilogue(emitter, exit);
        }
    }
}
