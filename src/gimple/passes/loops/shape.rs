//! The form that loop passes want loops in, and the parts of such a loop.

use crate::diagnostics::Message;
use crate::gimple::{Def, Effects, Function, Module, Op, Stmt, Value};
use crate::options::{Remark, Topic};
use crate::pipeline::PassContext;
use crate::support::arith::Comparison;
use crate::support::cfg::{Block, Edge};
use crate::support::dominators::Dominators;
use crate::support::loops::{Loop, Loops};
use crate::support::origin::Origin;
use crate::support::source::Location;
use cranelift_entity::SecondaryMap;
use std::sync::Arc;

/// Gives every loop a preheader: a block that only leads to the header, and is its only predecessor from outside.
/// Each exit then also leads to a block that has no other predecessor and no phis. Returns whether there are any loops.
pub fn normalize(func: &mut Function) -> bool {
    let loops = func.cfg.loops();
    if loops.is_empty() {
        return false;
    }
    let is_shared = |block| func.cfg.in_edges(block).len() > 1 || !func[block].phis.is_empty();
    let leaves_loop =
        |edge| loops.innermost(func.cfg.source(edge)).is_some_and(|it| !loops.contains(it, func.cfg.target(edge)));
    let edges = loops.order().iter().flat_map(|&block| func.cfg.out_edges(block)).copied();
    let exits: Vec<_> = edges.filter(|&edge| leaves_loop(edge) && is_shared(func.cfg.target(edge))).collect();
    // Splitting an edge keeps its position among the target's predecessors, so the loops need not be found again.
    let entry_positions = |header| {
        let entries = func.cfg.in_edges(header).iter().filter(|&&edge| !loops.is_back_edge(&func.cfg, edge));
        (header, Vec::from_iter(entries.map(|&edge| func.cfg.predecessor_index(edge))))
    };
    let headers: Vec<_> = loops.iter().map(|it| entry_positions(loops.header(it))).collect();
    exits.into_iter().for_each(|edge| _ = func.split_edge(edge));

    for (header, positions) in headers {
        let entries: Vec<_> = positions.into_iter().map(|position| func.cfg.in_edges(header)[position]).collect();
        match entries[..] {
            [entry] if func[func.terminator(func.cfg.source(entry))].op == Op::Goto => {}
            [entry] => _ = func.split_edge(entry),
            _ => merge_edges(func, header, &entries),
        }
    }
    true
}

/// Leads several edges into `target` through one new block.
fn merge_edges(func: &mut Function, target: Block, edges: &[Edge]) {
    let (merge, origin) = (func.add_block(), Origin::default());
    let types: Vec<_> = func.live_phis(target).map(|phi| func.ty(func[phi].result())).collect();
    let phis: Vec<_> = types.into_iter().map(|ty| func.append(merge, Op::Phi, &[], &[ty], origin)).collect();
    for &edge in edges {
        func.redirect_edge(edge, merge, &func.edge_args(edge));
    }
    let results: Vec<_> = phis.into_iter().map(|phi| func[phi].result()).collect();
    func.append(merge, Op::Goto, &[], &[], origin);
    func.add_edge(merge, target, 1.0, &results);
}

/// A normalized loop.
#[derive(Clone)]
pub struct Shape {
    pub id: Loop,
    pub loops: Arc<Loops>,
    pub dominators: Arc<Dominators>,
    pub header: Block,
    pub preheader: Block,
    pub entry: Edge,
    /// The back edge, if there is only one.
    pub back: Option<Edge>,
    pub exits: Vec<Edge>,
}

/// The comparison that keeps control in the loop at one of its exits.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub comparison: Comparison,
    pub left: Value,
    pub right: Value,
}

impl Shape {
    /// Every loop of a normalized function, inner ones first.
    pub fn all(func: &Function) -> Vec<Self> {
        let (cfg, loops) = (&func.cfg, func.cfg.loops());
        let shape = |id| {
            let header = loops.header(id);
            let (back, entries): (Vec<Edge>, Vec<Edge>) =
                cfg.in_edges(header).iter().partition(|&&edge| loops.is_back_edge(cfg, edge));
            let (entry, back, exits) = (entries[0], (back.len() == 1).then(|| back[0]), loops.exits(cfg, id).collect());
            Self {
                id,
                loops: loops.clone(),
                dominators: cfg.dominators(),
                header,
                preheader: cfg.source(entry),
                entry,
                back,
                exits,
            }
        };
        loops.iter().filter(|&id| loops.depth(loops.header(id)) <= super::DEEPEST_LOOP).map(shape).collect()
    }

    /// Where the source has the loop: its test, which comes before its body unless it is a `do` loop.
    pub fn location(&self, func: &Function) -> Location {
        let tests = self.exits.iter().map(|&exit| func.terminator(func.cfg.source(exit)));
        let known = |stmt: Stmt| Some(func[stmt].origin.location).filter(|&it| it != Location::UNKNOWN);
        tests.filter_map(known).min().or_else(|| self.stmts(func).find_map(known)).unwrap_or(Location::UNKNOWN)
    }

    /// Tells `-fopt-info-loop` of a decision about the loop.
    pub fn remark(&self, cx: &mut PassContext, func: &Function, kind: Remark, message: impl FnOnce() -> Message) {
        if cx.wants_remarks(kind, Topic::Loop) {
            cx.remark(kind, Topic::Loop, self.location(func), message);
        }
    }

    pub fn blocks(&self) -> &[Block] {
        self.loops.blocks(self.id)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.id, block)
    }

    pub fn is_innermost(&self) -> bool {
        self.loops.is_innermost(self.id)
    }

    pub fn stmts<'a>(&'a self, func: &'a Function) -> impl Iterator<Item = Stmt> + 'a {
        self.blocks().iter().flat_map(|&block| func.stmts_in(block)).filter(|&stmt| !matches!(func[stmt].op, Op::Nop))
    }

    pub fn is_invariant(&self, func: &Function, value: Value) -> bool {
        !matches!(func.def(func.resolve(value)), Def::Stmt(stmt) if self.contains(func[stmt].block))
    }

    /// The phi of the header that gives the value, if one does.
    pub fn header_phi(&self, func: &Function, value: Value) -> Option<Stmt> {
        func.defining_stmt(value).filter(|&stmt| matches!(func[stmt].op, Op::Phi) && func[stmt].block == self.header)
    }

    /// What a phi of the header starts with.
    pub fn initial(&self, func: &Function, phi: Stmt) -> Value {
        func.resolve(func[phi].args[func.cfg.predecessor_index(self.entry)])
    }

    /// What a phi of the header gets for the next iteration.
    pub fn next(&self, func: &Function, phi: Stmt) -> Option<Value> {
        Some(func.resolve(func[phi].args[func.cfg.predecessor_index(self.back?)]))
    }

    /// Whether the block runs exactly once in each iteration that is completed.
    pub fn runs_every_iteration(&self, func: &Function, block: Block) -> bool {
        self.loops.innermost(block) == Some(self.id)
            && self.back.is_some_and(|back| self.dominators.dominates(block, func.cfg.source(back)))
    }

    /// Whether nothing but its one exit can end the loop.
    pub fn has_one_way_out(&self, func: &Function, module: &Module) -> bool {
        let may_leave = |stmt: Stmt| {
            !matches!(func[stmt].op, Op::Store(_) | Op::CopyMemory { .. } | Op::FillMemory(_) | Op::EndLifetime)
                && !func.is_terminator(func[stmt].op)
                && func.effects(module, stmt) == Effects::Any
        };
        self.exits.len() == 1 && !self.stmts(func).any(may_leave)
    }

    /// The test of an exit that every iteration passes. An invariant operand is on the right.
    pub fn exit_test(&self, func: &Function, exit: Edge) -> Option<ExitTest> {
        let block = func.cfg.source(exit);
        let branch = &func[func.terminator(block)];
        if !matches!(branch.op, Op::Branch) || !self.runs_every_iteration(func, block) {
            return None;
        }
        let (comparison, left, right) = func.comparison(branch.args[0]).filter(|it| func.ty(it.1).mode.is_int())?;
        let comparison =
            if func.cfg.out_edges(block)[0] == exit { comparison.inverted(func.ty(left).mode) } else { comparison };
        Some(match self.is_invariant(func, left) {
            true => ExitTest { comparison: comparison.swapped(), left: right, right: left },
            false => ExitTest { comparison, left, right },
        })
    }

    /// The exit whose target dominates a block that comes after the loop.
    pub fn exit_before(&self, func: &Function, block: Block) -> Option<Edge> {
        self.exits.iter().copied().find(|&exit| self.dominators.dominates(func.cfg.target(exit), block))
    }
}

/// One argument of one statement.
#[derive(Clone, Copy)]
pub struct Use {
    pub stmt: Stmt,
    pub index: usize,
}

impl Use {
    pub fn all_in(func: &Function, stmt: Stmt) -> impl Iterator<Item = Self> + use<> {
        (0..func[stmt].args.len()).map(move |index| Self { stmt, index })
    }

    pub fn value(self, func: &Function) -> Value {
        func.resolve(func[self.stmt].args[self.index])
    }

    /// Where the value has to be ready, which for a phi is at the end of a predecessor.
    pub fn block(self, func: &Function) -> Block {
        let data = &func[self.stmt];
        if matches!(data.op, Op::Phi) { func.cfg.source(func.cfg.in_edges(data.block)[self.index]) } else { data.block }
    }
}

/// For each loop, the uses outside it of the values that it defines.
pub fn outside_uses(func: &Function) -> SecondaryMap<Loop, Vec<Use>> {
    let (loops, mut uses) = (func.cfg.loops(), SecondaryMap::<Loop, Vec<Use>>::new());
    for it in loops.order().iter().flat_map(|&block| func.stmts_in(block)).flat_map(|stmt| Use::all_in(func, stmt)) {
        let innermost = func.defining_block(it.value(func)).and_then(|block| loops.innermost(block));
        let around = std::iter::successors(innermost, |&id| loops.parent(id));
        around.take_while(|&id| !loops.contains(id, func[it.stmt].block)).for_each(|id| uses[id].push(it));
    }
    uses
}
