//! Checks a function against the rules of the IR: the shape of blocks, the types of operations, and that each
//! definition dominates its uses. It also judges text that users wrote, so no ill-formed function may make it panic.

use super::*;
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::require;
use crate::target::abi::Param;
use cranelift_entity::SecondaryMap;

/// What is wrong, and in which statement.
pub type Fault = (Option<Stmt>, String);

/// Describes the first fault of a function that has been swept.
pub fn verify(module: &Module, func: &Function) -> Result<(), String> {
    find_fault(func).map_err(|(stmt, message)| match stmt {
        Some(stmt) => format!("{message}, in {}: {}", func[stmt].block, text::statement(module, func, stmt)),
        None => message,
    })
}

pub(super) fn find_fault(func: &Function) -> Result<(), Fault> {
    if !func.cfg.in_edges(Cfg::ENTRY).is_empty() {
        return Err((None, "the entry block has a predecessor".into()));
    }
    // From one, so that zero means that a statement is in no block.
    let mut positions = SecondaryMap::<Stmt, usize>::new();
    for block in func.cfg.blocks() {
        if func[block].stmts.is_empty() {
            return Err((None, format!("{block} has no terminator")));
        }
        for (index, stmt) in func.stmts_in(block).enumerate() {
            if std::mem::replace(&mut positions[stmt], index + 1) != 0 {
                return Err((Some(stmt), "the statement is listed twice".into()));
            }
            check_place(func, block, stmt, index).map_err(|message| (Some(stmt), message.into()))?;
        }
    }
    func.all_stmts().try_for_each(|stmt| {
        let types = require(is_well_typed(func, stmt), "the arguments or results do not suit the operation");
        check_uses(func, stmt, &positions).and(types).map_err(|message| (Some(stmt), message.into()))
    })
}

fn check_place(func: &Function, block: Block, stmt: Stmt, index: usize) -> Result<(), &'static str> {
    let (data, cfg) = (&func[stmt], &func.cfg);
    require(data.op != Op::Nop, "a deleted statement is still in its block")?;
    require(data.block == block, "the statement names another block than the one that lists it")?;
    require((data.op == Op::Phi) == (index < func[block].phis.len()), "phis and other statements are mixed")?;
    let is_last = stmt == func.terminator(block);
    require(func.is_terminator(data.op) == is_last, "a block must have one terminator, at its end")?;
    let successors = cfg.out_edges(block).len();
    let has_right_edges = match data.op {
        Op::Phi => data.args.len() == cfg.in_edges(block).len(),
        Op::Goto => successors == 1,
        Op::Branch => successors == 2,
        Op::Return | Op::Unreachable => successors == 0,
        Op::Asm(asm) if is_last => successors == func.asms[asm].labels as usize + 1,
        Op::Switch(switch) => {
            let cases = &func.switches[switch];
            let ascend = cases.iter().all(|it| it.low <= it.high) && cases.is_sorted_by(|a, b| a.high < b.low);
            require(ascend, "the cases are not disjoint and ascending")?;
            successors > 0 && cases.iter().all(|case| (case.successor as usize) < successors)
        }
        Op::IndirectGoto => cfg.successors(block).all(|it| func[it].label.is_some() && cfg.in_edges(it).len() == 1),
        _ => true,
    };
    require(has_right_edges, "the block's edges do not suit the statement")
}

fn check_uses(func: &Function, stmt: Stmt, positions: &SecondaryMap<Stmt, usize>) -> Result<(), &'static str> {
    let (data, dominators) = (&func[stmt], func.cfg.dominators());
    for (index, &arg) in data.args.iter().enumerate() {
        require(!matches!(func.def(arg), Def::Replaced(_)), "an argument has been replaced")?;
        let Some(definition) = func.defining_stmt(arg) else { continue };
        let (block, position) = match data.op {
            Op::Phi => (func.cfg.source(func.cfg.in_edges(data.block)[index]), usize::MAX),
            _ => (data.block, positions[stmt]),
        };
        let home = func[definition].block;
        let dominates =
            if home == block { positions[definition] < position } else { dominators.dominates(home, block) };
        require(positions[definition] != 0, "an argument's definition has been deleted")?;
        require(dominates || !dominators.is_reachable(block), "an argument's definition does not dominate it")?;
    }
    Ok(())
}

fn is_well_typed(func: &Function, stmt: Stmt) -> bool {
    let data = &func[stmt];
    let args: Vec<Type> = data.args.iter().map(|&arg| func.ty(arg)).collect();
    let results: Vec<Type> = data.results().map(|result| func.ty(result)).collect();
    let passes = |types: &[Type], params: &[Param]| types.iter().copied().eq(params.iter().map(|param| param.ty));
    let is_count = |pointer: Type, count: Type| pointer.is_pointer && count == Type::of(pointer.mode);
    match (data.op, &args[..], &results[..]) {
        (Op::Phi, _, &[result]) => args.iter().all(|&arg| arg == result),
        (Op::Unary(unary), &[a], &[result]) => a == result && suits_unary(unary, a),
        (Op::Binary(binary, _), &[a, b], &[result]) => a == result && b == result && suits_binary(binary, a),
        (Op::Compare(comparison), &[a, b], &[result]) => {
            let on_ints = comparison <= Comparison::Geu;
            let suits = if a.mode.element().is_float() { !comparison.is_unsigned() } else { on_ints };
            a == b && suits && result.mode.element() == Mode::BI && result.mode.lanes() == a.mode.lanes()
        }
        (Op::Convert(conversion), &[from], &[to]) => suits_conversion(conversion, from, to),
        (Op::PointerAdd, &[pointer, bytes], &[result]) => pointer == result && is_count(pointer, bytes),
        (Op::Select, &[test, a, b], &[result]) => {
            (test == Type::BOOL || test.mode == result.mode.with_element(Mode::BI)) && a == result && b == result
        }
        (Op::Fma, &[a, b, c], &[result]) => [a, b, c] == [result; 3] && a.mode.element().is_float(),
        (Op::Checked { op, .. }, &[a, b], &[result, Type::BOOL]) => {
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) && a == result && b == result && a.is_int()
        }
        (Op::Load(_), &[address], &[value]) | (Op::Store(_), &[address, value], []) => {
            address.is_pointer && value != Type::BOOL
        }
        (Op::CopyMemory { .. }, &[to, from, bytes], []) => from.is_pointer && is_count(to, bytes),
        (Op::FillMemory(_), &[to, Type::I8, bytes], []) => is_count(to, bytes),
        (Op::Atomic(atomic, _), ..) => suits_atomic(atomic, &args, &results),
        (Op::EndLifetime, [_], []) => matches!(func.def(data.args[0]), Def::Slot { .. }),
        (Op::Call(call), [callee, args @ ..], _) => {
            let signature = &func.calls[call].signature;
            callee.is_pointer && passes(args, &signature.params) && passes(&results, &signature.results)
        }
        (Op::Asm(asm), ..) => {
            let asm = &func.asms[asm];
            let in_memory = asm.outputs.iter().filter(|output| output.memory.is_some()).count();
            let operands = asm.inputs.iter().chain(asm.outputs.iter().filter(|output| output.memory.is_some()));
            (args.len(), results.len()) == (asm.inputs.len() + in_memory, asm.outputs.len() - in_memory)
                && operands.zip(&args).all(|(operand, arg)| operand.memory.is_none() || arg.is_pointer)
        }
        (Op::Intrinsic(intrinsic), ..) => suits_intrinsic(intrinsic, &args, &results),
        (Op::TargetBuiltin { .. } | Op::Pattern { .. }, ..)
        | (Op::Goto | Op::Unreachable, [], [])
        | (Op::Branch, [Type::BOOL], []) => true,
        (Op::Switch(_), [index], []) => index.is_int(),
        (Op::IndirectGoto, [address], []) => address.is_pointer,
        (Op::Return, _, []) => passes(&args, &func.signature.results),
        _ => false,
    }
}

fn suits_unary(op: UnaryOp, ty: Type) -> bool {
    let on_floats = matches!(op, UnaryOp::Neg | UnaryOp::Abs | UnaryOp::Sqrt);
    match ty {
        Type::BOOL => matches!(op, UnaryOp::Not | UnaryOp::Neg | UnaryOp::Abs),
        _ => !ty.is_pointer && if ty.mode.element().is_float() { on_floats } else { op != UnaryOp::Sqrt },
    }
}

fn suits_binary(op: BinaryOp, ty: Type) -> bool {
    use BinaryOp::*;
    let on_floats = matches!(op, Add | Sub | Mul | Div | Min | Max | CopySign);
    match ty {
        Type::BOOL => matches!(op, Add | Sub | Mul | And | Or | Xor | Min | Max | UMin | UMax),
        _ => !ty.is_pointer && if ty.mode.element().is_float() { on_floats } else { op != CopySign },
    }
}

fn suits_conversion(conversion: Conversion, from: Type, to: Type) -> bool {
    use Conversion::*;
    let floats = (from.mode.element().is_float(), to.mode.element().is_float());
    let suits_lanes = match conversion {
        Bitcast => return from.bits() == to.bits(),
        Truncate => floats == (false, false) && from.bits() > to.bits(),
        SignExtend | ZeroExtend => floats == (false, false) && from.bits() < to.bits(),
        FloatExtend => floats == (true, true) && from.bits() < to.bits(),
        FloatTruncate => floats == (true, true) && from.bits() > to.bits(),
        SignedToFloat | UnsignedToFloat => floats == (false, true),
        FloatToSigned | FloatToUnsigned => floats == (true, false),
    };
    suits_lanes && !from.is_pointer && !to.is_pointer && from.mode.lanes() == to.mode.lanes()
}

fn suits_atomic(op: AtomicOp, args: &[Type], results: &[Type]) -> bool {
    let (operands, result_count) = match op {
        AtomicOp::Fence | AtomicOp::SignalFence => return args.is_empty() && results.is_empty(),
        AtomicOp::Load => (0, 1),
        AtomicOp::Store => (1, 0),
        AtomicOp::CompareExchange => (2, 1),
        _ => (1, 1),
    };
    (args.len(), results.len()) == (1 + operands, result_count)
        && args[0].is_pointer
        && args[1..].iter().chain(results).all(|ty| Mode::int(ty.bits()).is_some() && !ty.mode.is_scalable())
        && results.iter().all(|result| args[1..].iter().all(|arg| arg == result))
}

fn suits_intrinsic(intrinsic: Intrinsic, args: &[Type], results: &[Type]) -> bool {
    use Intrinsic::*;
    match (intrinsic, args, results) {
        (Expect, &[value, expected], &[result]) => value == result && value.is_int() && expected.is_int(),
        (IsConstant, [_], [result]) => result.is_int(),
        (ObjectSize, [pointer], [size]) => pointer.is_pointer && size.is_int(),
        (Alloca, [bytes, alignment], [address]) => bytes.is_int() && alignment.is_int() && address.is_pointer,
        (FrameAddress | ReturnAddress, [level], [address]) => level.is_int() && address.is_pointer,
        (VaStart | StackSave, [], [address]) | (StackRestore, [address], []) => address.is_pointer,
        (Prefetch, [address, write, locality], []) => address.is_pointer && write.is_int() && locality.is_int(),
        (Splat, &[lane], &[vector]) => {
            vector.mode.is_vector() && Type::of(vector.mode.element()) == lane && lane != Type::BOOL
        }
        (Trap, [], []) => true,
        _ => false,
    }
}
