//! Folds the statements that have effects or several results: calls to the C library, block copies and fills,
//! stores of nothing, and arithmetic that reports overflow.

use crate::gimple::bytes::{LONGEST_STRING, int_of_bytes};
use crate::gimple::{Access, Builder, Def, FunctionFlags, NoWrap, Op, Stmt, SymbolData, Type, Value};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{Extension, Param, Signature};
use smallvec::{SmallVec, smallvec};

/// One value for each result of the statement that is replaced.
pub type Replacement = SmallVec<[Value; 2]>;

/// Adds what takes the statement's place, if anything simpler does.
pub fn fold(b: &mut Builder, stmt: Stmt) -> Option<Replacement> {
    let args = b.func[stmt].args.clone();
    match b.func[stmt].op {
        Op::Store(access) => (!access.is_volatile && b.func.def(args[1]) == Def::Undefined).then(SmallVec::new),
        Op::CopyMemory { access, .. } | Op::FillMemory(access) if !access.is_volatile => {
            fold_transfer(b, b.func[stmt].op, access, &args).map(|()| SmallVec::new())
        }
        Op::Checked { op, signed } => fold_checked(b, op, signed, args[0], args[1]),
        Op::Call(_) => {
            let module = b.cx.module;
            let callee = Some(&module.symbols[b.func.callee(stmt)?]).filter(|it| it.has(FunctionFlags::STANDARD))?;
            let &[ty] = &b.func[stmt].results().map(|it| b.func.ty(it)).collect::<SmallVec<[Type; 2]>>()[..] else {
                return None;
            };
            let value = fold_memory_call(b, &callee.name, &args[1..], ty)
                .or_else(|| fold_string_call(b, &callee.name, &args[1..], ty))
                .or_else(|| fold_math_call(b, &callee.name, &args[1..], ty))?;
            Some(smallvec![value])
        }
        _ => None,
    }
}

/// A copy or fill of nothing goes, and one of a single scalar becomes a store.
fn fold_transfer(b: &mut Builder, op: Op, access: Access, args: &[Value]) -> Option<()> {
    let size = b.func.constant(args[2]);
    if size == Some(0) || args[0] == args[1] {
        return Some(());
    }
    let ty = int_of_bytes(size? as u64).filter(|ty| ty.bits() <= b.cx.layout.word.bits())?;
    let value = match op {
        Op::FillMemory(_) if ty == Type::I8 => args[1],
        Op::FillMemory(_) => b.repeated_byte(args[1], ty)?,
        _ => b.load(Access { align: access.align.max(known_align(b, args[1])), ..access }, args[1], ty),
    };
    b.store(Access { align: access.align.max(known_align(b, args[0])), ..access }, args[0], value);
    Some(())
}

fn known_align(b: &Builder, address: Value) -> Align {
    match b.func.def(address) {
        Def::Slot { slot, offset } => b.func.slots[slot].align.at_offset(offset),
        Def::Symbol { symbol, offset } => b.cx.module.symbols[symbol].align.at_offset(offset),
        _ => Align::BYTE,
    }
}

fn fold_checked(b: &mut Builder, op: BinaryOp, signed: bool, left: Value, right: Value) -> Option<Replacement> {
    let overflows = match b.func.constant(left).zip(b.func.constant(right)) {
        Some((x, y)) => op.overflows(b.func.ty(left).mode, signed, x, y),
        None => {
            let promises = b.cx.facts(b.func, left)?.promises(op, b.cx.facts(b.func, right)?);
            promises.contains(if signed { NoWrap::SIGNED } else { NoWrap::UNSIGNED }).then_some(false)?
        }
    };
    Some(smallvec![b.binary(op, left, right), b.constant(Type::BOOL, overflows.into())])
}

fn copy(b: &mut Builder, to: Value, from: Value, bytes: Value, may_overlap: bool) {
    let access = Access::aligned(known_align(b, to).min(known_align(b, from)));
    b.statement(Op::CopyMemory { access, may_overlap }, &[to, from, bytes], &[]);
}

/// Calls whose size has become a constant. A call with the wrong types of arguments is left alone.
fn fold_memory_call(b: &mut Builder, name: &str, args: &[Value], ty: Type) -> Option<Value> {
    let &[first, second, count] = args else { return None };
    let pointer = b.cx.pointer_type();
    let size = b.func.constant(count).filter(|_| b.func.ty(count) == Type::of(pointer.mode))? as u64;
    match (name, [b.func.ty(first), b.func.ty(second), ty].map(|ty| ty == pointer)) {
        ("memcpy" | "memmove", [true, true, true]) => copy(b, first, second, count, name == "memmove"),
        ("memset", [true, false, true]) if b.func.ty(second).is_int() => {
            let byte = b.resize(second, Type::I8, false);
            b.statement(Op::FillMemory(Access::aligned(known_align(b, first))), &[first, byte, count], &[]);
        }
        ("memcmp" | "strncmp", [true, true, false]) if size == 0 && ty.is_int() => return Some(b.constant(ty, 0)),
        ("memcmp" | "strncmp", [true, true, false]) if size == 1 && ty.is_int() => {
            let [left, right] = [first, second].map(|address| {
                let byte = b.load(Access::aligned(Align::BYTE), address, Type::I8);
                b.resize(byte, ty, false)
            });
            return Some(b.binary(BinaryOp::Sub, left, right));
        }
        ("memcmp", [true, true, false]) if size <= LONGEST_STRING && ty.is_int() => {
            let order = bytes_at(b, first, size)?.cmp(&bytes_at(b, second, size)?);
            return Some(b.int(ty, order as i64));
        }
        _ => return None,
    }
    Some(first)
}

fn bytes_at(b: &Builder, address: Value, count: u64) -> Option<Vec<u8>> {
    let Def::Symbol { symbol, offset } = b.func.def(address) else { return None };
    b.cx.constant_bytes(symbol, offset, count)
}

fn fold_string_call(b: &mut Builder, name: &str, args: &[Value], ty: Type) -> Option<Value> {
    match (name, args) {
        ("strlen", &[text]) if ty.is_int() => Some(b.constant(ty, b.cx.constant_string(b.func, text)?.len() as u128)),
        ("strcmp", &[left, right]) if ty.is_int() => {
            Some(b.int(ty, b.cx.constant_string(b.func, left)?.cmp(&b.cx.constant_string(b.func, right)?) as i64))
        }
        ("strncmp", &[left, right, count]) if ty.is_int() => {
            let count = b.func.constant(count)? as usize;
            let order =
                b.cx.constant_string(b.func, left)?
                    .iter()
                    .take(count)
                    .cmp(b.cx.constant_string(b.func, right)?.iter().take(count));
            Some(b.int(ty, order as i64))
        }
        ("strchr" | "strrchr", &[text, wanted]) if ty.is_pointer => {
            let (bytes, wanted) =
                ([b.cx.constant_string(b.func, text)?, vec![0]].concat(), b.func.constant(wanted)? as u8);
            let found = if name == "strchr" { memchr::memchr(wanted, &bytes) } else { memchr::memrchr(wanted, &bytes) };
            Some(match found {
                Some(index) => b.pointer_offset(text, index as i64),
                None => b.constant(ty, 0),
            })
        }
        ("strcpy", &[to, from]) if ty.is_pointer && b.func.ty(to) == ty && !b.cx.options.optimize_size() => {
            let bytes = b.constant(Type::of(ty.mode), b.cx.constant_string(b.func, from)?.len() as u128 + 1);
            copy(b, to, from, bytes, false);
            Some(to)
        }
        _ => None,
    }
}

fn fold_math_call(b: &mut Builder, name: &str, args: &[Value], ty: Type) -> Option<Value> {
    if args.iter().any(|&arg| b.func.ty(arg) != ty) {
        return None;
    }
    match (name, args) {
        ("floor" | "ceil" | "trunc" | "round" | "rint" | "nearbyint", &[x]) => round_in_single(b, name, x),
        ("abs" | "labs" | "llabs", &[x]) if ty.is_int() => Some(b.unary(UnaryOp::Abs, x)),
        ("fabs" | "fabsf" | "fabsl", &[x]) if ty.is_float() => Some(b.unary(UnaryOp::Abs, x)),
        ("sqrt" | "sqrtf", &[x]) if ty.is_float() && !b.cx.options.flags.math_errno => Some(b.unary(UnaryOp::Sqrt, x)),
        // No C library has functions for half precision, to set `errno` or otherwise.
        ("sqrtf16", &[x]) if ty.is_float() => Some(b.unary(UnaryOp::Sqrt, x)),
        ("fma" | "fmaf" | "fmaf16", &[_, _, _]) if ty.is_float() => Some(b.value(Op::Fma, args, ty)),
        ("fmin" | "fminf" | "fminf16", &[x, y]) if ty.is_float() => Some(b.binary(BinaryOp::Min, x, y)),
        ("fmax" | "fmaxf" | "fmaxf16", &[x, y]) if ty.is_float() => Some(b.binary(BinaryOp::Max, x, y)),
        ("copysign" | "copysignf" | "copysignl", &[x, y]) if ty.is_float() => Some(b.binary(BinaryOp::CopySign, x, y)),
        _ => None,
    }
}

/// Rounds a widened `float` with the `float` function, which gives the same number, if the unit names that function.
fn round_in_single(b: &mut Builder, name: &str, wide: Value) -> Option<Value> {
    let single = Type::of(Mode::SF);
    let narrow = b.func.operand_of(Op::Convert(Conversion::FloatExtend), wide).filter(|&it| b.func.ty(it) == single)?;
    let is_twin = |data: &SymbolData| data.has(FunctionFlags::STANDARD) && data.name.strip_suffix('f') == Some(name);
    let (twin, _) = b.cx.module.symbols.iter().find(|&(symbol, data)| is_twin(data) && symbol != b.func.symbol)?;
    let scalar = vec![Param::new(single, Extension::None)];
    let signature = Signature { params: scalar.clone(), results: scalar, named: None };
    let callee = b.symbol_address(twin);
    let call = b.call(signature.into(), callee, &[narrow]);
    Some(b.convert(Conversion::FloatExtend, b.func[call].result(), b.func.ty(wide)))
}
