//! `split_offsets`: moves the constant in an address out to its last addition, where a load or store can hold it.
//!
//! `p + 4 * (long) (i + 1)` becomes `(p + 4 * (long) i) + 4`, so that neighbouring accesses share one register.
//! A constant leaves an extension only through operations that promise not to wrap.

use crate::gimple::{Builder, Function, NoWrap, Op, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Conversion};
use crate::support::mode::Mode;

const DEEPEST: u32 = 6;
const OFFSET: Type = Type::of(Mode::DI);

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    for &block in func.cfg.reverse_postorder().iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            func.resolve_args(stmt);
            if func[stmt].op == Op::PointerAdd && func.constant(func[stmt].args[1]).is_none() {
                let origin = func[stmt].origin;
                split_address(&mut Builder::at_end(cx.folding(), func, block, origin), stmt);
            }
            func[block].stmts.push(stmt);
        }
    }
    Todo::NONE
}

fn split_address(builder: &mut Builder, stmt: Stmt) {
    let (pointer, bytes) = (builder.func[stmt].args[0], builder.func[stmt].args[1]);
    let step = builder.func.defining_stmt(pointer).map(|it| &builder.func[it]).filter(|it| it.op == Op::PointerAdd);
    let step = step.and_then(|it| Some((it.args[0], builder.func.signed_constant(it.args[1])? as i64)));
    let (base, before) = step.unwrap_or((pointer, 0));
    let (rest, inside) = split(builder, bytes, None, DEEPEST).unwrap_or((bytes, 0));
    let offset = before.wrapping_add(inside);
    if (base, rest) != (pointer, bytes) && i32::try_from(offset).is_ok() {
        let args = [builder.pointer_add(base, rest), builder.int(OFFSET, offset)];
        builder.func[stmt].args.copy_from_slice(&args);
    }
}

/// `value`, extended with or without sign if `extension` says so, as a 64-bit value plus a constant.
fn split(builder: &mut Builder, value: Value, extension: Option<bool>, depth: u32) -> Option<(Value, i64)> {
    let func = &*builder.func;
    let (data, depth) = (&func[func.defining_stmt(func.resolve(value))?], depth.checked_sub(1)?);
    let needed = extension.map_or(NoWrap::empty(), |signed| if signed { NoWrap::SIGNED } else { NoWrap::UNSIGNED });
    let (op, left, right) = match data.op {
        Op::Convert(conversion @ (Conversion::SignExtend | Conversion::ZeroExtend)) if extension.is_none() => {
            let narrow = Some(data.args[0]).filter(|&narrow| func.ty(narrow) != Type::BOOL)?;
            return split(builder, narrow, Some(conversion == Conversion::SignExtend), depth);
        }
        Op::Binary(BinaryOp::Or, _) if is_sum(builder, data.args[0], data.args[1]) => {
            (BinaryOp::Add, data.args[0], data.args[1])
        }
        Op::Binary(op, promises) if promises.contains(needed) => (op, data.args[0], data.args[1]),
        _ => return None,
    };
    let constant = match extension {
        Some(false) => func.constant(right).map(|bits| bits as i64),
        _ => func.signed_constant(right).map(|number| number as i64),
    };
    let widen = |builder: &mut Builder, value| builder.resize(value, OFFSET, extension == Some(true));
    match (op, constant) {
        (BinaryOp::Add, Some(constant)) => {
            let (rest, inner) = split(builder, left, extension, depth).unwrap_or_else(|| (widen(builder, left), 0));
            Some((rest, inner.wrapping_add(constant)))
        }
        (BinaryOp::Mul | BinaryOp::Shl, Some(constant)) => {
            let factor = if op == BinaryOp::Mul { constant } else { 1i64.checked_shl(constant as u32)? };
            let (rest, inner) = split(builder, left, extension, depth)?;
            Some((builder.binary_constant(op, rest, constant as u128), inner.wrapping_mul(factor)))
        }
        (BinaryOp::Add | BinaryOp::Sub, None) => {
            let parts = [left, right].map(|operand| split(builder, operand, extension, depth));
            parts[0].or(parts[1])?;
            let (left, first) = parts[0].unwrap_or_else(|| (widen(builder, left), 0));
            let (right, second) = parts[1].unwrap_or_else(|| (widen(builder, right), 0));
            let constant = if op == BinaryOp::Add { first.wrapping_add(second) } else { first.wrapping_sub(second) };
            Some((builder.binary(op, left, right), constant))
        }
        _ => None,
    }
}

/// Whether `left | right` only sets low bits that a shift has cleared, and so adds them.
fn is_sum(builder: &Builder, left: Value, right: Value) -> bool {
    let func = &*builder.func;
    let count = func.binary(left).filter(|it| it.0 == BinaryOp::Shl).and_then(|(_, _, count)| func.constant(count));
    let count = count.filter(|&count| count < func.ty(left).bits().into());
    count.zip(func.constant(right)).is_some_and(|(count, bits)| bits >> count == 0)
}
