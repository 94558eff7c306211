//! Jump threading: where an edge into a join decides the branches that follow, it gets its own copy of the blocks
//! up to the last of them, without those branches.
//!
//! Paths are found first, on the unchanged function, and edges that follow one path share its copy.
//! A path goes through a loop's header only in order to leave the loop, so loops keep their one entry.

use crate::gimple::analysis::conditions::Conditions;
use crate::gimple::analysis::facts::{self, Facts};
use crate::gimple::analysis::uses::{UseCounts, count_uses};
use crate::gimple::duplicate::{Duplicator, can_duplicate};
use crate::gimple::{FoldContext, Function, Op, Value, cleanup};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::Comparison;
use crate::support::cfg::{Block, Edge};
use crate::support::frequency::Frequencies;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

const MOST_BLOCKS: usize = 6;
/// How many statements are copied for each branch that is saved, when optimizing for speed, and otherwise.
const STATEMENTS_PER_BRANCH: usize = 10;
const STATEMENTS_PER_BRANCH_FOR_SIZE: usize = 1;
/// An edge that is taken less often than this per call is optimized for size.
const COLD: f32 = 0.002;
const DEPTH: u32 = 5;

/// The edges that leave the copied blocks, in order.
type Path = SmallVec<[Edge; MOST_BLOCKS]>;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    thread(cx, func, cx.options.optimize_size())
}

/// Before inlining, the function must not grow.
pub fn run_early(cx: &mut PassContext, func: &mut Function) -> Todo {
    thread(cx, func, true)
}

fn thread(cx: &mut PassContext, func: &mut Function, for_size: bool) -> Todo {
    let order = func.cfg.reverse_postorder();
    let mut joins = order.iter().filter(|&&block| func.cfg.in_edges(block).len() > 1).peekable();
    if joins.peek().is_none() {
        return Todo::NONE;
    }
    let (finder, frequencies) = (Finder::new(cx.folding(), func), func.cfg.frequencies());
    let mut threads = Vec::new();
    for &join in joins.filter(|&&join| finder.leads_to_test(join)) {
        for &entry in func.cfg.in_edges(join) {
            let is_cold = for_size || frequencies.edge(entry) < COLD;
            let allowance = if is_cold { STATEMENTS_PER_BRANCH_FOR_SIZE } else { STATEMENTS_PER_BRANCH };
            threads.extend(finder.path_from(entry, allowance).map(|path| (join, path, entry)));
        }
    }
    if threads.is_empty() {
        return Todo::NONE;
    }
    // Later joins go first, so that a copy of an earlier one leads to theirs.
    let mut position = SecondaryMap::<Block, usize>::new();
    order.iter().enumerate().for_each(|(index, &block)| position[block] = index);
    threads.sort_by(|a, b| position[b.0].cmp(&position[a.0]).then_with(|| a.1.cmp(&b.1)));
    let limit = func.stmt_count() + func.all_stmts().count() + 100;
    let mut duplicator = Duplicator::default();
    for group in threads.chunk_by(|a, b| a.1 == b.1) {
        if func.stmt_count() < limit && cx.allows("thread") {
            let (join, path, _) = &group[0];
            cx.detail(format_args!(
                "threaded {} edge(s) through {join} and {} more block(s)",
                group.len(),
                path.len() - 1
            ));
            let entries: Vec<Edge> = group.iter().map(|thread| thread.2).collect();
            divert(func, &mut duplicator, &frequencies, &entries, path);
        }
    }
    duplicator.finish(func);
    Todo::CLEANUP_CFG
}

fn divert(
    func: &mut Function,
    duplicator: &mut Duplicator,
    frequencies: &Frequencies,
    entries: &[Edge],
    path: &[Edge],
) {
    let flow: f32 = entries.iter().map(|&entry| frequencies.edge(entry)).sum();
    let (mut incoming, mut reached) = (entries.to_vec(), func.cfg.source(path[0]));
    for &edge in path {
        // The edge before has been threaded itself, and the rest of the way is a copy already.
        if func.cfg.source(edge) != reached {
            break;
        }
        let copy = duplicator.copy_along(func, edge);
        incoming.iter().for_each(|&entry| duplicator.retarget(func, entry, copy));
        let total: f32 = func.cfg.out_edges(reached).iter().map(|&out| func.cfg.probability(out)).sum();
        let (share, probability) =
            (flow / frequencies.block(reached).max(f32::MIN_POSITIVE), func.cfg.probability(edge));
        func.cfg.set_probability(edge, (probability - share * total).max(probability / 4.0));
        (incoming, reached) = (func.cfg.out_edges(copy).to_vec(), func.cfg.target(edge));
    }
}

struct Finder<'a> {
    cx: FoldContext<'a>,
    func: &'a Function,
    uses: UseCounts,
    headers: EntitySet<Block>,
}

impl<'a> Finder<'a> {
    fn new(cx: FoldContext<'a>, func: &'a Function) -> Self {
        Self { cx, func, uses: count_uses(func), headers: cleanup::loop_headers(&func.cfg) }
    }

    fn is_copyable(&self, block: Block) -> bool {
        self.func[block].stmts.len() <= 2 * STATEMENTS_PER_BRANCH
            && matches!(self.func[self.func.terminator(block)].op, Op::Goto | Op::Branch | Op::Switch(_))
            && can_duplicate(self.cx.module, self.func, block)
    }

    fn leads_to_test(&self, join: Block) -> bool {
        let next = |&block: &Block| self.func.cfg.successors(block).next().filter(|&it| !self.headers.contains(it));
        let mut blocks =
            std::iter::successors(Some(join), next).take(MOST_BLOCKS).take_while(|&it| self.is_copyable(it));
        blocks.any(|block| self.func.cfg.out_edges(block).len() > 1)
    }

    /// The statements that stay in a copy of the block: not those that serve only its terminator.
    fn size(&self, block: Block) -> usize {
        let func = self.func;
        let mut pending: SmallVec<[Value; 4]> = func[func.terminator(block)].args.clone();
        let mut size = func[block].stmts.iter().filter(|&&stmt| func[stmt].op != Op::EndLifetime).count() - 1;
        while let Some(value) = pending.pop() {
            if let Some(data) = func.defining_stmt(value).map(|stmt| &func[stmt])
                && data.block == block
                && self.uses[value] == 1
                && data.op.is_arithmetic()
            {
                size = size.saturating_sub(1);
                pending.extend_from_slice(&data.args);
            }
        }
        size
    }

    fn path_from(&self, entry: Edge, allowance: usize) -> Option<Path> {
        let (func, loops) = (self.func, self.func.cfg.loops());
        let join = func.cfg.target(entry);
        let mut conditions = Conditions::at(func, &func.cfg.dominators(), func.cfg.source(entry));
        conditions.take_edge(func, entry);
        let mut walk = Walk { cx: self.cx, func, conditions, entries: SmallVec::from_slice(&[entry]) };
        let (mut block, mut size, mut saved, mut best) = (join, 0, 0, 0);
        while walk.entries.len() <= MOST_BLOCKS && self.is_copyable(block) {
            let Some(edge) = walk.way_out(block) else { break };
            let is_test = func.cfg.out_edges(block).len() > 1;
            (size, saved) = (size + self.size(block), saved + usize::from(is_test));
            block = func.cfg.target(edge);
            let keeps_loop =
                !self.headers.contains(join) || loops.headed_by(join).is_some_and(|it| !loops.contains(it, block));
            if is_test && keeps_loop && size <= allowance * saved {
                best = walk.entries.len();
            }
            walk.entries.push(edge);
            if self.headers.contains(block) {
                break;
            }
        }
        (best > 0).then(|| Path::from_slice(&walk.entries[1..=best]))
    }
}

/// Follows one way through the function.
///
/// The first block may be a loop's header, so a name can mean a value from before the path or one computed on it.
struct Walk<'a> {
    cx: FoldContext<'a>,
    func: &'a Function,
    /// What is known of the values from before the path.
    conditions: Conditions,
    /// The edge into each block so far.
    entries: SmallVec<[Edge; MOST_BLOCKS + 2]>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Earlier(Value),
    OnPath(Value),
}

impl Walk<'_> {
    /// Looks through the phis on the path.
    fn meaning(&self, mut value: Value) -> Meaning {
        let func = self.func;
        for (index, &entry) in self.entries.iter().enumerate().rev() {
            if let Some(stmt) = func.defining_stmt(value).filter(|&stmt| func[stmt].block == func.cfg.target(entry)) {
                if func[stmt].op != Op::Phi {
                    return Meaning::OnPath(value);
                }
                value = func.value_along(self.entries[index], value);
            }
        }
        Meaning::Earlier(value)
    }

    fn facts(&self, meaning: Meaning, depth: u32) -> Option<Facts> {
        let func = self.func;
        let (Meaning::Earlier(value) | Meaning::OnPath(value)) = meaning;
        let any = Facts::any(func.ty(value))?;
        let Some(stmt) = func.defining_stmt(value).filter(|&stmt| depth > 0 && func[stmt].op.is_arithmetic()) else {
            let Meaning::Earlier(_) = meaning else { return Some(any) };
            let facts = facts::of(func, value)?;
            if self.cx.is_nonnull_address(func.def(value)) {
                return facts.assume(Comparison::Ne, any.with_value(0));
            }
            return self.conditions.refine(func, value, facts);
        };
        let of_argument =
            |arg| if let Meaning::OnPath(_) = meaning { self.meaning(arg) } else { Meaning::Earlier(arg) };
        if let Some((comparison, left, right)) = func.comparison(value)
            && let (Meaning::Earlier(left), Meaning::Earlier(right)) = (of_argument(left), of_argument(right))
            && let Some(holds) = self.conditions.decide(func, (comparison, left, right))
        {
            return Some(any.with_value(holds.into()));
        }
        let facts = facts::transfer(func, stmt, any, |arg| self.facts(of_argument(arg), depth - 1));
        if let Meaning::Earlier(_) = meaning { self.conditions.refine(func, value, facts) } else { Some(facts) }
    }

    /// The edge by which the walk must leave its last block.
    fn way_out(&self, block: Block) -> Option<Edge> {
        let terminator = &self.func[self.func.terminator(block)];
        if terminator.op == Op::Goto {
            return Some(self.func.cfg.out_edges(block)[0]);
        }
        let selector = self.facts(self.meaning(terminator.args[0]), DEPTH)?;
        selector.constant().map(|_| self.func.taken_edge(block, selector.smin.into()))
    }
}
