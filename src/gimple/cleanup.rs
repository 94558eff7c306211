//! CFG clean-up: takes decided branches, and drops unreachable blocks, needless phis, and blocks that only jump.
//!
//! Afterwards two blocks may be joined by several edges that bring different values, so a diamond with empty arms is
//! one block that branches twice to the same place. Edges into a loop's header are never multiplied.

use super::{Builder, Case, Def, FoldContext, Function, Op, Stmt, Value};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::side_table;
use cranelift_entity::{EntitySet, SecondaryMap};

/// Each round is linear, and what the last one leaves is still correct.
const MOST_ROUNDS: usize = 6;

pub fn clean_cfg(cx: FoldContext, func: &mut Function) {
    for _ in 0..MOST_ROUNDS {
        func.remove_unreachable_blocks();
        let order = func.cfg.reverse_postorder();
        let mut headers = loop_headers(&func.cfg);
        let (mut lost_edges, mut lost_phis) = (false, false);
        let mut jumping = Vec::with_capacity(order.len());
        for &block in order.iter() {
            lost_phis |= remove_trivial_phis(func, block);
            lost_edges |= simplify_terminator(cx, func, block);
            jumping.extend(ends_in_goto(func, block).then_some(block));
        }
        func.remove_unreachable_blocks();
        let mut bypassed = false;
        for &block in &jumping {
            if !func.cfg.is_removed(block) {
                absorb_successors(func, block);
            }
        }
        for &block in jumping.iter().rev() {
            bypassed |= !func.cfg.is_removed(block) && bypass(func, block, &mut headers);
        }
        func.sweep();
        if !(lost_edges || lost_phis || bypassed) {
            return;
        }
    }
}

/// The blocks that an edge leads back to.
pub fn loop_headers(cfg: &Cfg) -> EntitySet<Block> {
    let (mut seen, mut headers) = (side_table::<Block, bool>(cfg.block_count()), EntitySet::new());
    for &block in cfg.reverse_postorder().iter() {
        seen[block] = true;
        headers.extend(cfg.successors(block).filter(|&next| seen[next]));
    }
    headers
}

fn remove_trivial_phis(func: &mut Function, block: Block) -> bool {
    let mut changed = false;
    for index in 0..func[block].phis.len() {
        let phi = func[block].phis[index];
        if let Some(value) = matches!(func[phi].op, Op::Phi).then(|| sole_argument(func, phi)).flatten() {
            func.replace_stmt(phi, value);
            changed = true;
        }
    }
    changed
}

/// The value that a phi always has, if there is one.
pub fn sole_argument(func: &Function, phi: Stmt) -> Option<Value> {
    let (mut only, mut undefined) = (None, None);
    for arg in func[phi].args.iter().map(|&arg| func.resolve(arg)).filter(|&arg| arg != func[phi].result()) {
        if func.def(arg) == Def::Undefined {
            undefined = Some(arg);
        } else if *only.get_or_insert(arg) != arg {
            return None;
        }
    }
    // A statement's result need not be available on the edges that bring nothing.
    let is_available = |&value: &Value| func.defining_block(value).is_none_or(|block| block == Cfg::ENTRY);
    only.map_or(undefined, |only| Some(only).filter(|value| undefined.is_none() || is_available(value)))
}

/// Returns whether an edge went.
fn simplify_terminator(cx: FoldContext, func: &mut Function, block: Block) -> bool {
    let terminator = func.terminator(block);
    let op = func[terminator].op;
    if !matches!(op, Op::Branch | Op::Switch(_) | Op::IndirectGoto) {
        return false;
    }
    func.resolve_args(terminator);
    if matches!(op, Op::Branch)
        && let Some(opposite) = func.operand_of(Op::Unary(UnaryOp::Not), func[terminator].args[0])
    {
        func[terminator].args[0] = opposite;
        func.cfg.swap_successors(block);
    }
    let (selector, edges) = (func[terminator].args[0], func.cfg.out_edges(block));
    let taken = match (op, func.def(selector)) {
        (Op::IndirectGoto, Def::Label(label)) => {
            edges.iter().copied().find(|&edge| func[func.cfg.target(edge)].label == Some(label))
        }
        (Op::IndirectGoto, _) => None,
        (_, Def::Constant(..)) => func.signed_constant(selector).map(|constant| func.taken_edge(block, constant)),
        (Op::Branch, _) => are_alike(func, edges[0], edges[1]).then_some(edges[0]),
        _ => return simplify_switch(cx, func, block),
    };
    taken.inspect(|&edge| func.keep_only_edge(edge)).is_some()
}

fn are_alike(func: &Function, a: Edge, b: Edge) -> bool {
    let args = |edge| func.edge_args(edge).into_iter().map(|arg| func.resolve(arg));
    func.cfg.target(a) == func.cfg.target(b) && args(a).eq(args(b))
}

/// Unites edges that are alike and cases that adjoin, and drops edges without a case. One case becomes a branch.
fn simplify_switch(cx: FoldContext, func: &mut Function, block: Block) -> bool {
    let terminator = func.terminator(block);
    let Op::Switch(switch) = func[terminator].op else { return false };
    let edges = func.cfg.out_edges(block).to_vec();
    let mut first_alike = hashbrown::HashMap::new();
    let way = |edge| (func.cfg.target(edge), func.edge_args(edge));
    let leaders: Vec<usize> =
        edges.iter().enumerate().map(|(index, &edge)| *first_alike.entry(way(edge)).or_insert(index)).collect();
    let mut cases = Vec::<Case>::new();
    for case in func.switches[switch].iter() {
        let successor = leaders[case.successor as usize] as u32;
        match cases.last_mut() {
            _ if successor == 0 => {}
            Some(last) if last.successor == successor && last.high + 1 == case.low => last.high = case.high,
            _ => cases.push(Case { successor, ..*case }),
        }
    }
    let mut is_used = vec![false; edges.len()];
    cases.iter().map(|case| case.successor as usize).chain([0]).for_each(|successor| is_used[successor] = true);
    let loses_edges = is_used.contains(&false);
    if !loses_edges && cases.len() == func.switches[switch].len() && cases.len() > 1 {
        return false;
    }
    let mut numbers = SecondaryMap::<Edge, u32>::new();
    for (index, &edge) in edges.iter().enumerate().rev().filter(|&(index, _)| !is_used[index]) {
        let leader = edges[leaders[index]];
        func.cfg.set_probability(leader, func.cfg.probability(leader) + func.cfg.probability(edge));
        func.remove_edge(edge);
    }
    (0..).zip(func.cfg.out_edges(block)).for_each(|(number, &edge)| numbers[edge] = number);
    cases.iter_mut().for_each(|case| case.successor = numbers[edges[case.successor as usize]]);
    match cases[..] {
        [] => func.keep_only_edge(edges[0]),
        [only] => branch_on_case(cx, func, block, only),
        _ => func[terminator].op = Op::Switch(func.switches.push(cases.into())),
    }
    loses_edges
}

fn branch_on_case(cx: FoldContext, func: &mut Function, block: Block, case: Case) {
    let terminator = func.terminator(block);
    let index = func[terminator].args[0];
    let mut b = Builder::before_terminator(cx, func, block);
    let moved = b.binary_constant(BinaryOp::Sub, index, if case.low == case.high { 0 } else { case.low as u128 });
    let misses = if case.low == case.high {
        b.compare_constant(Comparison::Ne, moved, case.low as u128)
    } else {
        b.compare_constant(Comparison::Gtu, moved, case.high.abs_diff(case.low))
    };
    func[terminator].op = Op::Branch;
    func[terminator].args[0] = misses;
}

fn ends_in_goto(func: &Function, block: Block) -> bool {
    matches!(func[func.terminator(block)].op, Op::Goto)
}

/// Moves in each following block that has no other way in.
fn absorb_successors(func: &mut Function, block: Block) {
    while let &[edge] = func.cfg.out_edges(block) {
        let next = func.cfg.target(edge);
        if func.cfg.in_edges(next).len() > 1 || func[next].label.is_some() || !ends_in_goto(func, block) {
            return;
        }
        for phi in func.live_phis(next).collect::<Vec<_>>() {
            func.replace_stmt(phi, func[phi].args[0]);
        }
        func.remove(func.terminator(block));
        func.remove_edge(edge);
        func.cfg.move_successors(next, block);
        for stmt in std::mem::take(&mut func[next]).stmts {
            func[stmt].block = block;
            func[block].stmts.push(stmt);
        }
        func.cfg.remove_block(next);
    }
}

/// Removes a block that only jumps, by leading its predecessors past it. Returns whether it did.
fn bypass(func: &mut Function, block: Block, headers: &mut EntitySet<Block>) -> bool {
    if func.is_swept() && func[block].stmts.len() > 1 {
        return false;
    }
    let first = func[block].stmts.iter().map(|&stmt| func[stmt].op).find(|op| !matches!(op, Op::Nop));
    if !matches!(first, Some(Op::Goto)) || block == Cfg::ENTRY || func[block].label.is_some() {
        return false;
    }
    let (onward, entries) = (func.cfg.out_edges(block)[0], func.cfg.in_edges(block).to_vec());
    let target = func.cfg.target(onward);
    let has_phis = func.live_phis(block).next().is_some();
    // Since the block does not dominate a join that is no header, only that join's phis can use the block's own.
    let is_plain_join = !headers.contains(target) && func.cfg.in_edges(target).len() > 1;
    if target == block || !(is_plain_join || (entries.len() == 1 && !has_phis)) {
        return false;
    }
    if headers.contains(block) {
        headers.insert(target);
    }
    let brought = func.edge_args(onward);
    for edge in entries {
        let args: Vec<_> = brought.iter().map(|&arg| func.value_along(edge, arg)).collect();
        func.redirect_edge(edge, target, &args);
    }
    func.remove_edge(onward);
    let data = std::mem::take(&mut func[block]);
    data.phis.into_iter().chain(data.stmts).for_each(|stmt| func.remove(stmt));
    func.cfg.remove_block(block);
    true
}
