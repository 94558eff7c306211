//! Lifts the moves of a block that holds nothing else above the branch that leads to it.
//!
//! Such blocks are mostly what is left of phis. Once it is empty the branch goes straight to the join, which saves a
//! jump. The moves then run on the branch's other way too, so their destinations have to be dead there.

use super::placement::can_fall_through;
use crate::pipeline::PassContext;
use crate::rtl::live::{Liveness, RegEffects};
use crate::rtl::select::Selector;
use crate::rtl::{Function, Insn};
use crate::support::cfg::{Block, Edge};
use crate::support::frequency::Frequencies;

const MOST_MOVES: usize = 3;

pub fn lift(cx: &PassContext, func: &mut Function) {
    let (machine, mut analyses) = (cx.target.machine(), None);
    for &block in func.cfg.reverse_postorder().iter() {
        let &[first, second] = func.cfg.out_edges(block) else { continue };
        for (edge, other) in [(first, second), (second, first)] {
            let middle = func.cfg.target(edge);
            if !holds_only_moves(cx, func, middle) || !can_fall_through(func, block) {
                continue;
            }
            let (liveness, frequencies) =
                analyses.get_or_insert_with(|| (Liveness::new(cx.target, func), func.cfg.frequencies()));
            let end = func.end_of_body(block);
            let branch = RegEffects::of(machine, func, func[block].insns[end]);
            let needed = branch.reads | liveness.at_start(func.cfg.target(other));
            let is_harmless = |&insn: &Insn| !RegEffects::of(machine, func, insn).writes.intersects(needed);
            if branch.writes.is_empty()
                && func[middle].insns.iter().all(is_harmless)
                && (cx.options.optimize_size() || pays(func, frequencies, edge, other))
                && cx.allows("edge_moves")
            {
                let moves = std::mem::take(&mut func[middle].insns);
                func[block].insns.splice(end..end, moves);
                break;
            }
        }
    }
}

fn holds_only_moves(cx: &PassContext, func: &mut Function, block: Block) -> bool {
    let (cfg, count) = (&func.cfg, func[block].insns.len());
    let leads_to_join = matches!(cfg.out_edges(block), &[edge] if cfg.in_edges(cfg.target(edge)).len() > 1);
    leads_to_join
        && cfg.in_edges(block).len() == 1
        && (1..=MOST_MOVES).contains(&count)
        && (0..count).all(|position| {
            let (insn, pool) = (func[block].insns[position], &func.pool);
            let is_move = |[_, from]: [_; 2]| pool.as_reg(from).is_some() || pool.as_int(from).is_some();
            func.only_sets_registers(insn)
                && pool.single_set(func[insn].pattern).is_some_and(is_move)
                && Selector::new(cx).cost(func, insn) <= crate::md::SIMPLE_COST
        })
}

/// Where both ways meet again at once, only the less likely one would have had a jump.
fn pays(func: &Function, frequencies: &Frequencies, edge: Edge, other: Edge) -> bool {
    let (cfg, [own, rest]) = (&func.cfg, [edge, other].map(|it| frequencies.edge(it)));
    let is_diamond = cfg.successors(cfg.target(edge)).eq(cfg.successors(cfg.target(other)));
    let saved = if is_diamond { own.min(rest) } else { own };
    func[cfg.target(edge)].insns.len() as f32 * rest <= saved
}
