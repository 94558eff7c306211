//! Calls in tail position: `tailr` turns a function's calls to itself into a loop, and `tailc` marks the others.
//!
//! A recursive call whose result is only added to or multiplied by something counts too: the loop accumulates that.
//! Nothing is done in a function whose frame a callee might look into.

use crate::gimple::analysis::alias::{AliasOracle, Object};
use crate::gimple::{Builder, CallData, Def, Function, Intrinsic, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::BinaryOp;
use crate::support::cfg::{Block, Cfg};
use crate::support::origin::Origin;
use smallvec::SmallVec;

/// How many blocks may lie between a call and the return.
const MOST_BLOCKS: usize = 4;

struct TailCall {
    call: Stmt,
    /// What is done to the result before it is returned, and with what.
    accumulates: Option<(BinaryOp, Value)>,
}

pub fn mark(cx: &mut PassContext, func: &mut Function) -> Todo {
    for TailCall { call, .. } in tail_calls(cx, func, |_, tail| tail.accumulates.is_none()) {
        if let Op::Call(data) = func[call].op
            && cx.allows("tailc")
        {
            cx.detail(format_args!("the call in {} is a tail call", func[call].block));
            func[call].op = Op::Call(func.calls.push(CallData { is_tail: true, ..func.calls[data].clone() }));
        }
    }
    Todo::NONE
}

pub fn eliminate_recursion(cx: &mut PassContext, func: &mut Function) -> Todo {
    let is_final = cx.module.symbols[func.symbol].has_final_definition(false);
    let mut calls = tail_calls(cx, func, |func, tail| {
        let passes_own = matches!(func[tail.call].op, Op::Call(it) if func.calls[it].signature == func.signature);
        is_final && func.callee(tail.call) == Some(func.symbol) && passes_own && func.signature.named.is_none()
    });
    let operation = calls.iter().find_map(|tail| Some(tail.accumulates?.0));
    calls.retain(|tail| tail.accumulates.is_none_or(|it| Some(it.0) == operation));
    if calls.is_empty() || !cx.allows("tailr") {
        return Todo::NONE;
    }
    cx.detail(format_args!("{} recursive call(s) become a loop", calls.len()));
    let header = func.split_block(Cfg::ENTRY, 0);
    let mut initial = func.params.clone();
    if let Some(op) = operation {
        initial.push(func.new_constant(func.signature.results[0].ty, (op == BinaryOp::Mul).into()));
    }
    let users: Vec<Stmt> = func.all_stmts().collect();
    let phis = initial.iter().map(|&value| func.append(header, Op::Phi, &[], &[func.ty(value)], Origin::default()));
    let phis: Vec<Stmt> = phis.collect();
    let current: Vec<Value> = phis.iter().map(|&phi| func[phi].result()).collect();
    let rename =
        |func: &Function, value| if let Def::Param(index) = func.def(value) { current[index as usize] } else { value };
    for &stmt in &users {
        func[stmt].args = func[stmt].args.iter().map(|&arg| rename(func, arg)).collect();
    }
    Builder::at_end(cx.folding(), func, Cfg::ENTRY, Origin::default()).goto(header, &initial);
    let total = operation.map(|op| (op, current[current.len() - 1]));
    for TailCall { call, accumulates } in calls {
        let (block, origin, mut args) = (func[call].block, func[call].origin, func[call].args[1..].to_vec());
        let term = accumulates.map(|(_, term)| rename(func, term));
        func.split_block(block, func[block].stmts.iter().position(|&stmt| stmt == call).expect("it is in its block"));
        let mut b = Builder::at_end(cx.folding(), func, block, origin);
        args.extend(total.map(|(op, total)| term.map_or(total, |term| b.binary(op, total, term))));
        b.goto(header, &args);
    }
    if let Some((op, total)) = total {
        for stmt in users.into_iter().filter(|&stmt| func[stmt].op == Op::Return).collect::<Vec<_>>() {
            let (block, result) = (func[stmt].block, func[stmt].args[0]);
            func[stmt].args[0] = Builder::before_terminator(cx.folding(), func, block).binary(op, total, result);
        }
    }
    Todo::CLEANUP_CFG
}

fn tail_calls(cx: &PassContext, func: &Function, is_wanted: impl Fn(&Function, &TailCall) -> bool) -> Vec<TailCall> {
    let mut calls: Vec<_> = func.cfg.blocks().filter_map(|block| tail_call(func, block)).collect();
    calls.retain(|tail| is_wanted(func, tail));
    if calls.is_empty() {
        return calls;
    }
    let oracle = AliasOracle::new(cx.folding(), func);
    let needs_frame = |stmt: Stmt| {
        matches!(
            func[stmt].op,
            Op::Intrinsic(Intrinsic::Alloca | Intrinsic::VaStart | Intrinsic::FrameAddress | Intrinsic::ReturnAddress)
        )
    };
    let is_frame_visible = func.used_slots().iter().any(|slot| oracle.is_exposed(Object::Slot(slot)))
        || func.signature.params.iter().any(|param| param.copied_bytes.is_some())
        || func.all_stmts().any(needs_frame);
    let passes_slot =
        |call: Stmt| func[call].args.iter().any(|&arg| matches!(oracle.object(func, arg), Object::Slot(_)));
    calls.retain(|tail| !is_frame_visible && !passes_slot(tail.call));
    calls
}

/// The block's last call, if all that follows it is the return of what it gives.
fn tail_call(func: &Function, mut block: Block) -> Option<TailCall> {
    let work =
        |block: Block| func[block].stmts.iter().rev().skip(1).copied().filter(|&it| func[it].op != Op::EndLifetime);
    let (last, before) = (work(block).next()?, work(block).nth(1));
    let tail = match (func[last].op, before) {
        (Op::Call(_), _) => TailCall { call: last, accumulates: None },
        (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Mul), _), Some(call)) if matches!(func[call].op, Op::Call(_)) => {
            let args = &func[last].args;
            let is_result = |arg: Value| func.defining_stmt(arg) == Some(call);
            let term = if is_result(args[0]) { args[1] } else { args[0] };
            let is_simple = is_result(args[0]) != is_result(args[1]) && func[call].results().len() == 1;
            (is_simple && func.ty(term).is_int()).then_some(TailCall { call, accumulates: Some((op, term)) })?
        }
        _ => return None,
    };
    let mut edges = SmallVec::<[_; MOST_BLOCKS]>::new();
    while func[func.terminator(block)].op == Op::Goto && edges.len() < MOST_BLOCKS {
        edges.push(func.cfg.out_edges(block)[0]);
        block = func.cfg.successors(block).next().filter(|&next| work(next).next().is_none())?;
    }
    let end = &func[func.terminator(block)];
    let returned = end.args.iter().map(|&arg| edges.iter().rev().fold(arg, |arg, &edge| func.value_along(edge, arg)));
    let returns_it = if end.args.is_empty() { tail.accumulates.is_none() } else { returned.eq(func[last].results()) };
    (end.op == Op::Return && returns_it).then_some(tail)
}
