//! Places the stores of a web that is not always in a register.
//!
//! Every path from a write in a register to a point where the web leaves the registers needs a store somewhere.
//! The cheapest set of places is a minimum cut, so a value is stored once after its definition, or only on the cold
//! paths that spill it, or a mix of the two. A value that was loaded and not changed is never stored again.

use super::cut::{Network, Node, SINK, SOURCE};
use super::moves::Site;
use super::steps::{Point, Steps};
use super::web::{Need, Web};
use crate::support::cfg::Cfg;

/// Among equals, stores in fewer places are better.
const COST_OF_A_PLACE: f32 = 1e-4;

pub fn place(cfg: &Cfg, steps: &Steps, web: &Web, network: &mut Network) -> Vec<Site> {
    network.reset(0);
    let mut placer = Placer { steps, web, network, choices: Vec::new() };
    let (mut heads, mut tails) = (Vec::new(), Vec::new());
    let mut uses = web.uses.iter().filter(|it| it.writes).peekable();
    // The node that the unstored value comes from, and the first step before which it could be stored.
    let mut unstored = None;
    let mut previous_end = 0;
    for (block, start, end) in web.stays.iter().flat_map(|stay| steps.by_block(stay.start, stay.end)) {
        if start == steps.start(block) {
            let head = placer.network.add_node();
            heads.push((start, head));
            unstored = Some((head, start / 2 + 1));
        } else if start != previous_end {
            unstored = None;
        }
        while let Some(write) = uses.next_if(|it| it.start() < end) {
            if write.start() >= start {
                unstored = (write.need != Need::Nothing).then_some((SOURCE, write.step + 1));
            }
        }
        previous_end = end;
        let Some((from, step)) = unstored else { continue };
        if end == steps.end(block) {
            let tail = placer.network.add_node();
            placer.connect_in_block(from, tail, step, end);
            tails.push((block, tail));
        } else if web.register_at(end).is_none() && placer.is_needed_at(end) {
            placer.connect_in_block(from, SINK, step, steps.end(block));
        }
    }
    for (block, tail) in tails {
        for &edge in cfg.out_edges(block) {
            let start = steps.start(cfg.target(edge));
            let head = heads.binary_search_by_key(&start, |head| head.0).map_or(SINK, |index| heads[index].1);
            // The frame does not last from one prologue to the next, and neither does what was stored in it.
            let is_new_frame = !steps.is_framed(block) && steps.is_framed(cfg.target(edge));
            if web.is_live_at(start) {
                placer.connect(
                    if is_new_frame { SOURCE } else { tail },
                    head,
                    steps.edge_weight(edge),
                    Site::Edge(edge),
                );
            }
        }
    }
    let is_unstored = placer.network.cut();
    let chosen =
        placer.choices.into_iter().filter(|&(from, to, _)| is_unstored[from as usize] && !is_unstored[to as usize]);
    chosen.map(|(.., site)| site).collect()
}

struct Placer<'a> {
    steps: &'a Steps,
    web: &'a Web,
    network: &'a mut Network,
    choices: Vec<(Node, Node, Site)>,
}

impl Placer<'_> {
    fn is_needed_at(&self, point: Point) -> bool {
        self.web.is_live_at(point) && self.web.use_at(point / 2).is_none_or(|it| it.reads || it.start() != point)
    }

    /// Nothing can follow a jump within its block.
    fn connect_in_block(&mut self, from: Node, to: Node, step: u32, block_end: Point) {
        let cost = if 2 * step < block_end { self.steps.weight_at(2 * step) } else { f32::INFINITY };
        self.connect(from, to, cost, Site::Before(step));
    }

    fn connect(&mut self, from: Node, to: Node, cost: f32, site: Site) {
        self.network.connect(from, to, cost + COST_OF_A_PLACE, 0.0);
        self.choices.push((from, to, site));
    }
}
