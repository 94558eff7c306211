//! Moves a computation down to the block that dominates all its uses, where that runs less often.
//!
//! A load moves only into a block that its own leads straight to, and only if nothing after it writes memory.

use crate::gimple::analysis::uses::UseLists;
use crate::gimple::{Effects, Function, Op, Stmt, Type, Value, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use crate::support::frequency::Frequencies;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

/// The new block may run at most this often, beside the old.
const MOST_REMAINING: f32 = 0.92;
const MOST_USES: usize = 32;
/// How many dominators of the uses are considered.
const MOST_STEPS: usize = 32;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if func.cfg.blocks().nth(1).is_none() {
        return Todo::NONE;
    }
    func.split_critical_edges();
    let module = cx.module;
    let (uses, frequencies) = (Uses::new(func), func.cfg.frequencies());
    // What has moved into each block, last first.
    let mut arrivals = SecondaryMap::<Block, Vec<Stmt>>::new();
    for &block in func.cfg.reverse_postorder().iter().rev() {
        let mut is_written_later = false;
        for index in (0..func[block].stmts.len() - 1).rev() {
            let stmt = func[block].stmts[index];
            is_written_later |= func.effects(module, stmt) == Effects::Any;
            let is_load = matches!(func[stmt].op, Op::Load(_)) && !is_written_later;
            let is_movable = (is_load || func[stmt].op.is_arithmetic()) && func[stmt].results().len() == 1;
            let target = is_movable.then(|| best_block(func, &uses, &frequencies, stmt, is_load)).flatten();
            if let Some(target) = target.filter(|_| cx.allows("sink")) {
                cx.detail(format_args!("moved to {target}: {}", text::statement(module, func, stmt)));
                func[stmt].block = target;
                arrivals[target].push(stmt);
            }
        }
        let mut stmts = std::mem::take(&mut func[block].stmts);
        stmts.retain(|&stmt| func[stmt].block == block);
        func[block].stmts = stmts;
    }
    for (block, stmts) in arrivals.iter().filter(|(_, stmts)| !stmts.is_empty()) {
        func[block].stmts.splice(..0, stmts.iter().rev().copied());
    }
    Todo::CLEANUP_CFG
}

struct Uses {
    lists: UseLists,
    /// The lowest block that dominates all the edges along which phis read the value.
    above_phis: SecondaryMap<Value, PackedOption<Block>>,
}

impl Uses {
    fn new(func: &Function) -> Self {
        let (lists, dominators) = (UseLists::new(func), func.cfg.dominators());
        let mut above_phis = crate::support::side_table::<Value, PackedOption<Block>>(func.value_count());
        for &block in func.cfg.reverse_postorder().iter() {
            for &phi in &func[block].phis {
                for (&arg, source) in func[phi].args.iter().zip(func.cfg.predecessors(block)) {
                    if lists.of(arg).len() <= MOST_USES && dominators.is_reachable(source) {
                        let above = above_phis[arg].expand().unwrap_or(source);
                        above_phis[arg] = dominators.common_ancestor(above, source).into();
                    }
                }
            }
        }
        Self { lists, above_phis }
    }
}

fn best_block(func: &Function, uses: &Uses, frequencies: &Frequencies, stmt: Stmt, is_load: bool) -> Option<Block> {
    let (home, result) = (func[stmt].block, func[stmt].result());
    let users = Some(uses.lists.of(result)).filter(|users| users.len() <= MOST_USES)?;
    if users.iter().any(|&user| func[user].block == home && !matches!(func[user].op, Op::Phi)) {
        return None;
    }
    let (dominators, loops) = (func.cfg.dominators(), func.cfg.loops());
    let places = users.iter().filter(|&&user| !matches!(func[user].op, Op::Phi)).map(|&user| func[user].block);
    let lowest = places.chain(uses.above_phis[result].expand()).reduce(|a, b| dominators.common_ancestor(a, b))?;
    let above = std::iter::successors(Some(lowest), |&block| dominators.parent(block));
    let is_suitable = |&block: &Block| {
        let is_jump_only = func[block].stmts.len() == 1 && func.cfg.out_edges(block).len() == 1;
        // Filling a split back edge would cost the loop a jump on every trip.
        let is_back_edge = is_jump_only && loops.is_back_edge(&func.cfg, func.cfg.out_edges(block)[0]);
        let is_next = func.sole_entry(block).is_some_and(|edge| func.cfg.source(edge) == home);
        !is_back_edge
            && (!is_load || (is_next && func[func.terminator(home)].op == Op::Branch))
            && loops.innermost(block).is_none_or(|it| loops.contains(it, home))
    };
    let candidates = above.take_while(|&block| block != home).take(MOST_STEPS).filter(is_suitable);
    // A condition is best beside the branch that tests it. Otherwise the highest of the coldest blocks is.
    if func.ty(result) == Type::BOOL {
        return candidates
            .into_iter()
            .next()
            .filter(|&block| block == lowest && loops.depth(block) == loops.depth(home));
    }
    let colder =
        |low: Block, high: Block| if frequencies.block(low) < 0.95 * frequencies.block(high) { low } else { high };
    candidates.reduce(colder).filter(|&block| frequencies.block(block) <= MOST_REMAINING * frequencies.block(home))
}
