//! Numbers a function's insns, so that live ranges are intervals.
//!
//! A *step* is an insn, or a run of copies to or from hard registers, which then happen all at once. Each block
//! also has an empty first step, and an empty last one unless it ends in a jump. Step `n` reads at *point* `2n`
//! and writes at point `2n + 1`. Moves are put in the gap before a step, but never before a block's first.

use super::RegisterFile;
use crate::rtl::framed::FramedBlocks;
use crate::rtl::{Code, Function, Insn, InsnKind, RegSet};
use crate::support::cfg::{Block, Edge};
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use std::ops::Range;

pub type Point = u32;

/// Values move to other registers at the prologue, which pays only if it runs less often than this for each call.
const MOST_PROLOGUES: f32 = 0.85;

#[derive(Clone, Copy)]
struct Step {
    block: Block,
    first_insn: u32,
    /// The sums over all earlier steps of the weights of insns and of calls.
    insns_before: f64,
    calls_before: f64,
}

#[derive(Clone, Copy, Default)]
struct BlockSteps {
    start: Point,
    end: Point,
    weight: f32,
}

pub struct Steps {
    /// The blocks in order of their points. Loops are kept together.
    pub order: Vec<Block>,
    /// The blocks that the prologue will have run before, if those are not all.
    pub framed: Option<FramedBlocks>,
    steps: Vec<Step>,
    insns: Vec<Insn>,
    blocks: SecondaryMap<Block, BlockSteps>,
    edge_weights: SecondaryMap<Edge, f32>,
}

impl Steps {
    pub fn new(file: &RegisterFile, func: &Function) -> Self {
        let (order, frequencies) = (func.cfg.loops().order().to_vec(), func.cfg.frequencies());
        let mut steps = Vec::with_capacity(func.insn_count() + 2 * order.len() + 1);
        let (mut insns, mut blocks) = (Vec::with_capacity(func.insn_count()), side_table(func.cfg.block_count()));
        let mut edge_weights = side_table(func.cfg.edge_count());
        let mut next = Step { block: order[0], first_insn: 0, insns_before: 0.0, calls_before: 0.0 };
        for &block in &order {
            let (start, weight) = (2 * steps.len() as u32, file.weight(frequencies.block(block)));
            next.block = block;
            steps.push(next);
            let mut rest = &func[block].insns[..];
            while let Some(&first) = rest.first() {
                let run;
                (run, rest) = rest.split_at(parallel_copies(file, func, rest).max(1));
                steps.push(next);
                insns.extend_from_slice(run);
                next.first_insn = insns.len() as u32;
                next.insns_before += f64::from(weight);
                next.calls_before += func[first].call().map_or(0.0, |_| f64::from(weight));
            }
            if func.terminator(block).is_none() {
                steps.push(next);
            }
            blocks[block] = BlockSteps { start, end: 2 * steps.len() as u32, weight };
            for &edge in func.cfg.out_edges(block) {
                // Code on a critical edge needs a block of its own, and mostly a jump.
                let factor = if func.cfg.is_critical(edge) { 2.0 } else { 1.0 };
                edge_weights[edge] = factor * file.weight(frequencies.edge(edge));
            }
        }
        steps.push(next);
        let framed = file.shrink_wraps.then(|| FramedBlocks::before_allocation(file.target, func)).flatten();
        Self { order, framed: framed.filter(|it| it.frequency < MOST_PROLOGUES), steps, insns, blocks, edge_weights }
    }

    pub fn point_count(&self) -> Point {
        2 * (self.steps.len() as u32 - 1)
    }

    pub fn insns(&self, step: u32) -> &[Insn] {
        &self.insns[self.steps[step as usize].first_insn as usize..self.steps[step as usize + 1].first_insn as usize]
    }

    pub fn block_at(&self, point: Point) -> Block {
        self.steps[point as usize / 2].block
    }

    pub fn start(&self, block: Block) -> Point {
        self.blocks[block].start
    }

    pub fn end(&self, block: Block) -> Point {
        self.blocks[block].end
    }

    pub fn is_framed(&self, block: Block) -> bool {
        self.framed.as_ref().is_none_or(|it| it.contains(block))
    }

    pub fn steps_of(&self, block: Block) -> Range<u32> {
        self.start(block) / 2..self.end(block) / 2
    }

    /// How often the code at a point runs.
    pub fn weight_at(&self, point: Point) -> f32 {
        self.blocks[self.block_at(point)].weight
    }

    /// What an insn on the edge would cost.
    pub fn edge_weight(&self, edge: Edge) -> f32 {
        self.edge_weights[edge]
    }

    /// How many insns, and how many calls, run from start to finish while a value is live over these points.
    pub fn executed(&self, start: Point, end: Point) -> (f32, f32) {
        let (first, last) =
            (&self.steps[start.div_ceil(2) as usize], &self.steps[start.div_ceil(2).max(end / 2) as usize]);
        ((last.insns_before - first.insns_before) as f32, (last.calls_before - first.calls_before) as f32)
    }

    /// Cuts the points from `start` to `end` at the borders of blocks.
    pub fn by_block(&self, mut start: Point, end: Point) -> impl Iterator<Item = (Block, Point, Point)> + '_ {
        std::iter::from_fn(move || {
            let block = (start < end).then(|| self.block_at(start))?;
            let stop = self.end(block).min(end);
            Some((block, std::mem::replace(&mut start, stop), stop))
        })
    }
}

/// How many of the first insns are independent copies, either all to hard registers or all from them.
fn parallel_copies(file: &RegisterFile, func: &Function, insns: &[Insn]) -> usize {
    let (mut hard, mut direction, mut pseudos) = (RegSet::EMPTY, None, smallvec::SmallVec::<[_; 8]>::new());
    let joins = |&&insn: &&Insn| {
        let Some([to, from]) = file.as_copy(&func.pool, &func[insn]) else { return false };
        let side = if to.reg.is_hard() { to } else { from };
        if side.reg.is_pseudo() || *direction.get_or_insert(to.reg.is_hard()) != to.reg.is_hard() {
            return false;
        }
        let span = file.machine.register_span(side.reg, side.mode);
        let is_independent = !hard.intersects(span) && !pseudos.contains(&to.reg);
        hard |= span;
        pseudos.push(to.reg);
        is_independent
    };
    insns.iter().take_while(joins).count()
}

/// Reorders each run of insns that load hard registers, so that its copies are together and can be one step.
/// Computed values come before them, and constants, which keep nothing alive, after them.
pub fn gather_argument_copies(file: &RegisterFile, func: &mut Function) {
    let mut run = Vec::new();
    for &block in func.cfg.reverse_postorder().iter() {
        let mut insns = std::mem::take(&mut func[block].insns);
        let mut written = RegSet::EMPTY;
        for position in 0..=insns.len() {
            let load = insns.get(position).and_then(|&insn| argument_load(file, func, insn));
            if let Some((span, rank)) = load.filter(|(span, _)| !span.intersects(written)) {
                written |= span;
                run.push((rank, insns[position]));
                continue;
            }
            run.sort_by_key(|&(rank, _)| rank);
            for (slot, (_, insn)) in insns[position - run.len()..].iter_mut().zip(run.drain(..)) {
                *slot = insn;
            }
            written = RegSet::EMPTY;
        }
        func[block].insns = insns;
    }
}

fn argument_load(file: &RegisterFile, func: &Function, insn: Insn) -> Option<(RegSet, u8)> {
    let pool = &func.pool;
    let [to, from] =
        pool.unpack(func[insn].pattern, Code::Set).filter(|_| matches!(func[insn].kind, InsnKind::Plain))?;
    let reg = pool.as_reg(to).filter(|&reg| file.usable.contains(reg))?;
    if pool.has_side_effects(from) || file.machine.hard_registers_in(pool, from).intersects(file.usable) {
        return None;
    }
    let mut reads_pseudo = false;
    pool.visit_regs(from, &mut |reg, _, _| reads_pseudo |= reg.is_pseudo());
    let rank = if reads_pseudo { u8::from(file.as_copy(pool, &func[insn]).is_some()) } else { 2 };
    Some((file.machine.register_span(reg, pool.mode(to)), rank))
}
