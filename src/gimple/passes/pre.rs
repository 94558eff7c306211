//! Partial redundancy elimination, of loads too.
//!
//! A computation at the top of a join is translated through the phis into each predecessor. If all but one of those
//! have it already, that one gets a copy, and a phi takes the computation's place, so no path does more than before.
//! A load further down becomes a phi if every way into the join above it knows the value.

use super::fre::held_value;
use super::numbering::{Expression, ValueTable, share_promises};
use crate::gimple::analysis::alias::{AliasOracle, Base, Place, Reach, split_address};
use crate::gimple::analysis::memory::{MemoryWalker, Source};
use crate::gimple::analysis::uses::{UseCounts, count_uses};
use crate::gimple::{Builder, Def, Effects, FoldContext, Function, Op, Stmt, Type, Value, cleanup, fold, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::Conversion;
use crate::support::cfg::{Block, Edge};
use crate::support::frequency::Frequencies;
use cranelift_entity::EntitySet;
use smallvec::SmallVec;
use std::sync::Arc;

const MOST_PREDECESSORS: usize = 12;
/// How many joins one search for a load's value may open.
const MOST_JOINS: u32 = 6;
/// The copy may run at most this often, beside the statement that it replaces.
const MOST_REMAINING: f32 = 0.9;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if func.cfg.blocks().all(|block| func.cfg.in_edges(block).len() < 2) {
        return Todo::NONE;
    }
    func.split_critical_edges();
    let mut pre = Pre {
        cx: cx.folding(),
        memory: MemoryWalker::new(AliasOracle::new(cx.folding(), func), func),
        table: ValueTable::for_function(func),
        uses: count_uses(func),
        frequencies: func.cfg.frequencies(),
        headers: cleanup::loop_headers(&func.cfg),
    };
    for stmt in func.all_stmts().filter(|&stmt| func[stmt].op.is_arithmetic()) {
        Expression::of(cx.module, func, stmt).into_iter().for_each(|expression| pre.table.insert(expression, stmt));
    }
    for &block in func.cfg.reverse_postorder().iter() {
        pre.visit_block(cx, func, block);
    }
    Todo::CLEANUP_CFG
}

/// How the value is had at the end of a predecessor.
enum Supply {
    Value(Value),
    /// By a phi in this block, with a supply for each of its edges.
    Join(Block, Vec<Supply>),
    /// By the phi that is being planned for this block.
    Pending(Block),
    /// By a copy of the statement with these arguments, which costs nothing if `is_free`.
    Copy {
        edge: Edge,
        args: SmallVec<[Value; 4]>,
        is_free: bool,
    },
}

struct Pre<'a> {
    cx: FoldContext<'a>,
    memory: MemoryWalker<'a>,
    table: ValueTable,
    uses: UseCounts,
    frequencies: Arc<Frequencies>,
    headers: EntitySet<Block>,
}

impl Pre<'_> {
    fn visit_block(&mut self, cx: &mut PassContext, func: &mut Function, block: Block) {
        let module = cx.module;
        // Nothing so far could keep execution from the statement.
        let mut is_anticipated = is_small_join(func, block);
        for stmt in func[block].stmts.clone() {
            func.resolve_args(stmt);
            let plan = match func[stmt].op {
                Op::Load(access) if !access.is_volatile => self.plan_load(func, stmt, is_anticipated),
                Op::Unary(_) | Op::Binary(..) | Op::Convert(_) | Op::PointerAdd if is_anticipated => {
                    self.plan_arithmetic(func, stmt)
                }
                Op::Store(_) | Op::EndLifetime => None,
                _ => {
                    is_anticipated &= func.effects(module, stmt) != Effects::Any;
                    None
                }
            };
            if let Some(plan) = plan.filter(|plan| self.pays(plan) && cx.allows("pre")) {
                cx.detail(format_args!("a phi replaces {}", text::statement(module, func, stmt)));
                let (old, new) = (func[stmt].result(), self.carry_out(func, stmt, plan, &mut Vec::new()));
                self.uses[new] = self.uses[old];
                func.replace_stmt(stmt, new);
            }
        }
    }

    fn pays(&self, plan: &Supply) -> bool {
        let Supply::Join(join, supplies) = plan else { return false };
        let mut copies = supplies.iter().filter_map(|supply| match *supply {
            Supply::Copy { edge, is_free: false, .. } => Some(self.frequencies.edge(edge)),
            _ => None,
        });
        copies.next().is_none_or(|copy| {
            !self.cx.options.optimize_size() && copy <= MOST_REMAINING * self.frequencies.block(*join)
        }) && copies.next().is_none()
    }

    fn plan_arithmetic(&self, func: &mut Function, stmt: Stmt) -> Option<Supply> {
        let (op, join, ty) = (func[stmt].op, func[stmt].block, func.ty(func[stmt].result()));
        let local: SmallVec<[Value; 2]> =
            func[stmt].args.iter().copied().filter(|&arg| func.defining_block(arg) == Some(join)).collect();
        let is_phi = |&arg: &Value| func.defining_stmt(arg).is_some_and(|it| func[it].op == Op::Phi);
        let is_extension = matches!(op, Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend));
        // The phis that it is made from die with it, so a constant that they brought is no longer needed.
        let takes_over = !local.is_empty() && local.iter().all(|&arg| self.uses[arg] == 1);
        // A small offset is free in an address, and in a loop a new phi is one more register for every trip.
        let is_offset = op == Op::PointerAdd && func.constant(func[stmt].args[1]).is_some();
        if !local.iter().all(is_phi) || is_offset || ty == Type::BOOL || (self.headers.contains(join) && !takes_over) {
            return None;
        }
        let dominators = func.cfg.dominators();
        let mut supplies = Vec::new();
        for edge in func.cfg.in_edges(join).to_vec() {
            let args: SmallVec<[Value; 4]> = func[stmt].args.iter().map(|&arg| func.value_along(edge, arg)).collect();
            let constant =
                fold::evaluate(self.cx, op, func.ty(args[0]).mode, ty.mode, |index| func.constant(args[index]));
            let earlier =
                self.table.available(func, &dominators, &Expression::new(op, &args, ty), func.cfg.source(edge));
            // A load can extend what it fetches.
            let is_load = |stmt: Stmt| matches!(func[stmt].op, Op::Load(_)) && self.uses[args[0]] == 1;
            let is_free = takes_over && is_extension && func.defining_stmt(args[0]).is_some_and(is_load);
            supplies.push(match (constant, earlier) {
                (Some(bits), _) if takes_over => Supply::Value(func.new_constant(ty, bits)),
                (_, Some(earlier)) if earlier != stmt => Supply::Value(func[earlier].result()),
                _ => Supply::Copy { edge, args, is_free },
            });
        }
        Some(Supply::Join(join, supplies))
    }

    fn plan_load(&mut self, func: &mut Function, load: Stmt, is_anticipated: bool) -> Option<Supply> {
        let Reach::Place(place) = self.memory.oracle.reads(func, load) else { return None };
        let block = func[load].block;
        let Source::Join(join) = self.memory.source_before(func, &place, block, Some(load)) else { return None };
        let mut search = Search { load, open: Vec::new(), joins_left: MOST_JOINS };
        self.plan_join(func, &mut search, place, join, is_anticipated && join == block)
    }

    fn plan_join(
        &mut self,
        func: &mut Function,
        search: &mut Search,
        place: Place,
        join: Block,
        may_copy: bool,
    ) -> Option<Supply> {
        if let Some(&(_, sought)) = search.open.iter().find(|open| open.0 == join) {
            return (sought == place).then_some(Supply::Pending(join));
        }
        search.joins_left = search.joins_left.checked_sub(1).filter(|_| is_small_join(func, join))?;
        if place.base_stmt(func).is_some_and(|base| func[base].block == join && func[base].op != Op::Phi) {
            return None;
        }
        search.open.push((join, place));
        let supplies = func.cfg.in_edges(join).to_vec().into_iter().map(|edge| {
            let translated = self.translate(func, place, edge);
            self.supply_at_end(func, search, translated, func.cfg.source(edge)).or_else(|| {
                may_copy.then(|| Supply::Copy { edge, args: address_parts(func, self.cx, translated), is_free: false })
            })
        });
        let supplies: Option<Vec<_>> = supplies.collect();
        search.open.pop();
        Some(Supply::Join(join, supplies?))
    }

    fn translate(&self, func: &Function, place: Place, edge: Edge) -> Place {
        let Base::Pointer(pointer) = place.base else { return place };
        let (base, offset) = split_address(func, func.value_along(edge, pointer));
        Place { base, offset: offset.wrapping_add(place.offset), ..place }
    }

    fn supply_at_end(
        &mut self,
        func: &mut Function,
        search: &mut Search,
        place: Place,
        block: Block,
    ) -> Option<Supply> {
        match self.memory.source(func, &place, block) {
            Source::Access(source, whole) => {
                let is_exact =
                    |&held: &Value| whole.size == place.size && func.ty(held) == func.ty(func[search.load].result());
                held_value(func, source).filter(is_exact).map(Supply::Value)
            }
            Source::Join(join) => self.plan_join(func, search, place, join, false),
            Source::Unknown => None,
        }
    }

    /// `open` pairs the joins that are being carried out with their phis.
    fn carry_out(&mut self, func: &mut Function, stmt: Stmt, supply: Supply, open: &mut Vec<(Block, Value)>) -> Value {
        let (op, ty, origin) = (func[stmt].op, func.ty(func[stmt].result()), func[stmt].origin);
        match supply {
            Supply::Value(value) => {
                if let Some(earlier) = func.defining_stmt(value).filter(|_| op.is_arithmetic()) {
                    share_promises(func, earlier, op);
                }
                self.uses[value] += 1;
                value
            }
            Supply::Pending(join) => open.iter().find(|open| open.0 == join).expect("the join is open").1,
            Supply::Join(join, supplies) => {
                let phi = func.append(join, Op::Phi, &[], &[ty], origin);
                open.push((join, func[phi].result()));
                func[phi].args = supplies.into_iter().map(|supply| self.carry_out(func, stmt, supply, open)).collect();
                open.pop();
                func[phi].result()
            }
            Supply::Copy { edge, mut args, .. } => {
                let block = func.cfg.source(edge);
                let mut b = Builder::before_terminator(self.cx, func, block);
                b.origin = origin;
                if let Op::Load(_) = op {
                    args = smallvec::smallvec![b.pointer_add(args[0], args[1])];
                }
                let copy = b.statement(op, &args, &[ty]);
                self.memory.record(func, copy);
                Expression::of(self.cx.module, func, copy).into_iter().for_each(|it| self.table.insert(it, copy));
                self.uses[func[copy].result()] = 1;
                func[copy].result()
            }
        }
    }
}

struct Search {
    load: Stmt,
    /// The joins that are being planned, each with the place that is sought there.
    open: Vec<(Block, Place)>,
    joins_left: u32,
}

fn is_small_join(func: &Function, block: Block) -> bool {
    (2..=MOST_PREDECESSORS).contains(&func.cfg.in_edges(block).len())
}

/// A pointer and an offset whose sum is the place's address.
fn address_parts(func: &mut Function, cx: FoldContext, place: Place) -> SmallVec<[Value; 4]> {
    let base = match place.base {
        Base::Slot(slot) => func.invariant(Def::Slot { slot, offset: 0 }, cx.pointer_type()),
        Base::Symbol(symbol) => func.invariant(Def::Symbol { symbol, offset: 0 }, cx.pointer_type()),
        Base::Pointer(pointer) => pointer,
    };
    smallvec::smallvec![base, func.new_constant(Type::of(func.ty(base).mode), place.offset as u128)]
}
