//! How many general registers a loop leaves free, roughly.

use super::shape::Shape;
use crate::gimple::{Def, Function, Op, Value};
use crate::pipeline::PassContext;
use crate::support::frequency::Frequencies;
use crate::target::abi::Signature;
use hashbrown::HashSet;

/// What the values within one iteration are taken to need.
const TEMPORARIES: i32 = 5;
/// A loop that makes this many calls per iteration keeps its values in the registers that calls preserve.
const FREQUENT_CALLS: f32 = 0.25;

/// It is negative if some are spilled already.
pub fn spare_registers(cx: &PassContext, func: &Function, shape: &Shape, frequencies: &Frequencies) -> i32 {
    let is_general = |value: Value| func.ty(value).mode.is_int();
    let (mut held, mut calls) = (HashSet::new(), 0.0);
    for stmt in shape.stmts(func) {
        let data = &func[stmt];
        if data.op == Op::Phi && shape.loops.headed_by(data.block).is_some() {
            held.extend(data.results().filter(|&it| is_general(it)));
            continue;
        }
        let is_call = matches!(data.op, Op::Call(_));
        calls += if is_call { frequencies.block(data.block) } else { 0.0 };
        let needs_register = |&arg: &Value| match func.def(arg) {
            Def::Stmt(_) | Def::Param(_) => is_general(arg) && shape.is_invariant(func, arg),
            Def::Symbol { .. } => !is_call,
            _ => false,
        };
        held.extend(data.args.iter().map(|&arg| func.resolve(arg)).filter(needs_register));
    }
    let registers = cx.target.machine().registers();
    let allocatable = (registers.general | cx.target.machine().base_registers()) - registers.fixed;
    let available = match calls > FREQUENT_CALLS * frequencies.block(shape.header) {
        true => (allocatable - cx.target.assign_places(&Signature::default()).clobbered).len() as i32 - 1,
        false => allocatable.len() as i32 - TEMPORARIES,
    };
    available - held.len() as i32
}
