//! Unrolling. A loop of a few iterations, known in number, becomes straight code in which its variables are constants.
//! Other small counted loops get several copies of their body for each test, after a loop for the odd iterations.

use super::evolution::Evolutions;
use super::shape::{ExitTest, Shape, normalize};
use super::size_of;
use super::trips::Trips;
use crate::diagnostics::{Message, msg};
use crate::gimple::duplicate::{Duplicator, can_duplicate};
use crate::gimple::fold::evaluate;
use crate::gimple::{Builder, Def, FoldContext, Function, NoWrap, Op, Type, Value};
use crate::options::Remark;
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::{Block, Edge};
use hashbrown::HashSet;

pub(super) const MOST_ITERATIONS: u128 = 16;
/// How many operations may lie between a variable and its test or its next value, for the loop to be run in advance.
const DEEPEST_STEP: u32 = 4;
/// How many instructions complete unrolling may add, at `-O2` and with `-fpeel-loops`.
const MOST_GROWTH: u32 = 48;
const MOST_GROWTH_WHEN_PEELING: u32 = 256;
/// What a loop costs besides its body: setting, stepping and testing a variable.
const LOOP_OVERHEAD: u32 = 2;
/// Partial unrolling makes a body of at most this many instructions, from at most this many copies.
const LARGEST_BODY: u32 = 48;
const MOST_COPIES: u32 = 4;

fn unrollable_loops(cx: &PassContext, func: &Function) -> Vec<Shape> {
    let mut shapes = Shape::all(func);
    shapes.retain(|it| {
        it.is_innermost() && it.back.is_some() && it.blocks().iter().all(|&block| can_duplicate(cx.module, func, block))
    });
    shapes
}

pub fn unroll_completely(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let mut plans = Vec::new();
    for shape in unrollable_loops(cx, func) {
        match plan_complete(cx, func, &shape) {
            Ok((exit, trips)) if cx.allows("cunroll") => {
                shape.remark(cx, func, Remark::Optimized, || {
                    msg!("loop with {0} iterations completely unrolled", trips + 1)
                });
                plans.push(((exit, trips), shape));
            }
            Ok(_) => {}
            Err(reason) => shape.remark(cx, func, Remark::Missed, || msg!("loop not completely unrolled: {0}", reason)),
        }
    }
    let mut duplicator = Duplicator::default();
    for ((exit, trips), shape) in plans {
        prepend_iterations(func, &mut duplicator, &shape, exit, &[shape.entry], trips);
        func.keep_only_edge(exit);
    }
    duplicator.finish(func);
    Todo::CLEANUP_CFG
}

/// The exit that ends the loop, and how often it is passed before that.
fn plan_complete(cx: &PassContext, func: &Function, shape: &Shape) -> Result<(Edge, u32), Message> {
    let mut evolutions = Evolutions::new(func, shape);
    let counted = shape.exits.iter().filter_map(|&exit| {
        let linear = Trips::of(&mut evolutions, exit, false).and_then(|trips| trips.constant());
        Some((linear.or_else(|| trips_by_evaluation(cx.folding(), func, shape, exit))?, exit))
    });
    let (trips, exit) = counted.min().ok_or(msg!("the number of its iterations is not a constant"))?;
    if trips >= MOST_ITERATIONS {
        return Err(msg!("it has too many iterations"));
    }
    let rolled: u32 = shape.stmts(func).map(|stmt| size_of(func, stmt)).sum();
    let unrolled = size_of_one_copy(cx, &mut evolutions) * (trips as u32 + 1);
    let is_straight = shape.blocks().len() <= 2 && !shape.stmts(func).any(|stmt| matches!(func[stmt].op, Op::Call(_)));
    let growth = match cx.options.flags.peel_loops {
        _ if cx.options.optimize_size() => 0,
        true if is_straight => MOST_GROWTH_WHEN_PEELING,
        true => MOST_GROWTH,
        false if is_straight => MOST_GROWTH,
        false => 0,
    };
    let fits = trips == 0 || unrolled <= rolled + LOOP_OVERHEAD + growth;
    fits.then_some((exit, trips as u32)).ok_or(msg!("the code would grow too much"))
}

/// How often an exit is passed, found by stepping a variable that starts as a constant and changes in any way by itself.
fn trips_by_evaluation(cx: FoldContext, func: &Function, shape: &Shape, exit: Edge) -> Option<u128> {
    let ExitTest { comparison, left, right } = shape.exit_test(func, exit)?;
    let first_operand = |&value: &Value| Some(func.resolve(*func[func.defining_stmt(value)?].args.first()?));
    let mut sources = std::iter::successors(Some(left), first_operand).take(DEEPEST_STEP as usize);
    let phi = sources.find_map(|value| shape.header_phi(func, value))?;
    let (bound, mut variable) = (func.constant(right)?, (func[phi].result(), func.constant(shape.initial(func, phi))?));
    for trips in 0..MOST_ITERATIONS {
        if !comparison.fold(func.ty(left).mode, value_given(cx, func, left, variable, DEEPEST_STEP)?, bound) {
            return Some(trips);
        }
        variable.1 = value_given(cx, func, shape.next(func, phi)?, variable, DEEPEST_STEP)?;
    }
    None
}

/// The bits of a value that is computed from constants and one `known` value.
fn value_given(cx: FoldContext, func: &Function, value: Value, known: (Value, u128), depth: u32) -> Option<u128> {
    let value = func.resolve(value);
    if let Some(bits) = func.constant(value).or((value == known.0).then_some(known.1)) {
        return Some(bits);
    }
    let (data, depth) = (&func[func.defining_stmt(value)?], depth.checked_sub(1)?);
    let from =
        func.ty(*data.args.first().filter(|_| matches!(data.op, Op::Unary(_) | Op::Binary(..) | Op::Convert(_)))?);
    evaluate(cx, data.op, from.mode, func.ty(value).mode, |index| value_given(cx, func, data.args[index], known, depth))
}

/// What is left of an iteration once its number is known.
fn size_of_one_copy(cx: &PassContext, evolutions: &mut Evolutions) -> u32 {
    let (func, shape) = (evolutions.func, evolutions.shape);
    let (mut known, mut size) = (HashSet::<Value>::new(), 0);
    let is_table = |root| matches!(func.def(root), Def::Symbol { symbol, .. } if cx.module.symbols[symbol].variable().is_some_and(|it| it.is_read_only));
    for stmt in shape.stmts(func) {
        let data = &func[stmt];
        let has_known_args = data.args.iter().all(|arg| func.is_invariant(*arg) || known.contains(arg));
        let linear =
            data.results().next().and_then(|result| evolutions.varying(result)).filter(|it| it.step.terms.is_empty());
        let is_known = match (data.op, &linear) {
            (_, Some(linear)) => linear.base.terms.iter().all(|it| func.is_invariant(it.0.value)),
            (Op::Load(_), _) => {
                has_known_args && evolutions.varying(data.args[0]).and_then(|it| it.base.root()).is_some_and(is_table)
            }
            (op, _) => has_known_args && (op.is_arithmetic() || matches!(op, Op::Branch | Op::Switch(_))),
        };
        if is_known {
            known.extend(data.results());
        } else if !(linear.is_some() && data.op == Op::PointerAdd) {
            size += size_of(func, stmt);
        }
    }
    size
}

/// The edge of a copy of the loop that corresponds to one of its own.
fn twin(func: &Function, shape: &Shape, copies: &[Block], edge: Edge) -> Edge {
    let source = func.cfg.source(edge);
    let block = shape.blocks().iter().position(|&it| it == source).expect("the edge leaves a block of the loop");
    let number = func.cfg.out_edges(source).iter().position(|&it| it == edge).expect("an edge is in its source's list");
    func.cfg.out_edges(copies[block])[number]
}

/// Leads `entries` to the header through `count` copies of the body, none of which takes `exit`.
fn prepend_iterations(
    func: &mut Function,
    duplicator: &mut Duplicator,
    shape: &Shape,
    exit: Edge,
    entries: &[Edge],
    count: u32,
) {
    let stay =
        *func.cfg.out_edges(func.cfg.source(exit)).iter().find(|&&it| it != exit).expect("an exit test has two ways");
    let back = shape.back.expect("the loop has one latch");
    let mut copy = |func: &mut Function| {
        let copies = duplicator.copy_region(func, shape.blocks());
        let (back, stay) = (twin(func, shape, &copies, back), twin(func, shape, &copies, stay));
        func.keep_only_edge(stay);
        (copies[0], back)
    };
    let bodies: Vec<_> = (0..count).map(|_| copy(func)).collect();
    let mut entries = entries.to_vec();
    for (header, back) in bodies.into_iter().chain([(shape.header, back)]) {
        std::mem::replace(&mut entries, vec![back])
            .into_iter()
            .for_each(|edge| duplicator.retarget(func, edge, header));
    }
}

pub fn unroll_partially(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let plans: Vec<_> = unrollable_loops(cx, func)
        .into_iter()
        .filter_map(|shape| Some((plan_partial(cx, func, &shape)?, shape)))
        .collect();
    let mut duplicator = Duplicator::default();
    for ((copies, odd), shape) in plans {
        shape.remark(cx, func, Remark::Optimized, || msg!("unrolled the loop {0} times", copies));
        let mut entries = vec![shape.entry, shape.back.expect("the loop has one latch")];
        if func.constant(odd) != Some(0) {
            entries.push(run_odd_iterations(cx, func, &mut duplicator, &shape, odd));
        }
        prepend_iterations(func, &mut duplicator, &shape, shape.exits[0], &entries, copies - 1);
    }
    duplicator.finish(func);
    Todo::CLEANUP_CFG
}

/// The number of copies, and the number of iterations that are left over, computed in the preheader.
fn plan_partial(cx: &PassContext, func: &mut Function, shape: &Shape) -> Option<(u32, Value)> {
    let (word, latch) = (cx.target.layout().word, func.cfg.source(shape.back?));
    let size: u32 = shape.stmts(func).map(|stmt| size_of(func, stmt)).sum();
    let copies = 1 << (LARGEST_BODY / size.max(1)).min(MOST_COPIES).checked_ilog2()?;
    let is_brief = func.cfg.probability(shape.back?) <= super::vectorize::SELDOM_REPEATS;
    if copies < 2 || is_brief || !shape.has_one_way_out(func, cx.module) || func.cfg.source(shape.exits[0]) != latch {
        return None;
    }
    let trips = Trips::of(&mut Evolutions::new(func, shape), shape.exits[0], true)?;
    trips
        .size(word.bits())
        .filter(|_| trips.constant().is_none_or(|it| it >= 2 * u128::from(copies)) && cx.allows("unroll"))?;
    let mut builder = Builder::before_terminator(cx.folding(), func, shape.preheader);
    let iterations = (trips.build(&mut builder, word) + 1).build(&mut builder, Type::of(word));
    Some((copies, builder.binary_constant(BinaryOp::And, iterations, (copies - 1).into())))
}

/// Puts a copy of the loop in front of it that runs `odd` times, if at all. Gives the edge from the copy to the header.
fn run_odd_iterations(
    cx: &PassContext,
    func: &mut Function,
    duplicator: &mut Duplicator,
    shape: &Shape,
    odd: Value,
) -> Edge {
    let (ty, copies) = (func.ty(odd), duplicator.copy_region(func, shape.blocks()));
    let branch = |func: &mut Function, block, comparison, value, target, args: &[Value]| {
        let (zero, jump) = (func.new_constant(ty, 0), func.terminator(block));
        let test = Builder::before_terminator(cx.folding(), func, block).statement(
            Op::Compare(comparison),
            &[value, zero],
            &[Type::BOOL],
        );
        let condition = func[test].result();
        func[jump].op = Op::Branch;
        func[jump].args.push(condition);
        func.add_edge(block, target, 1.0, args)
    };
    branch(func, shape.preheader, Comparison::Eq, odd, copies[0], &func.edge_args(shape.entry));
    let counting = func.split_edge(twin(func, shape, &copies, shape.back.expect("the loop has one latch")));
    let back = func.cfg.out_edges(counting)[0];
    let carried = func.edge_args(back);

    let counter = func.append(copies[0], Op::Phi, &[odd, odd], &[ty], func[func.terminator(counting)].origin);
    let operands = [func[counter].result(), func.new_constant(ty, u128::MAX)];
    let step = Builder::before_terminator(cx.folding(), func, counting).statement(
        Op::Binary(BinaryOp::Add, NoWrap::SIGNED),
        &operands,
        &[ty],
    );
    let (remaining, position) = (func[step].result(), func.cfg.predecessor_index(back));
    func[counter].args[position] = remaining;
    branch(func, counting, Comparison::Ne, remaining, shape.header, &carried)
}
