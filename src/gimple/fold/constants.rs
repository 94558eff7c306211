//! Folding of operations on invariants: constants, addresses and undefined values.

use super::FoldContext;
use crate::gimple::{Builder, Def, Function, Intrinsic, Linkage, Op, Symbol, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion};
use crate::support::float;
use crate::support::mode::Mode;
use rustc_apfloat::Status;

pub fn fold(b: &mut Builder, op: Op, args: &[Value], ty: Type) -> Option<Value> {
    let func = &*b.func;
    let &first = args.first()?;
    match op {
        Op::Select => return fold_select(func, args),
        Op::Intrinsic(Intrinsic::Expect) => return func.is_invariant(first).then_some(first),
        Op::Intrinsic(Intrinsic::IsConstant) => return func.constant(first).map(|_| b.constant(ty, 1)),
        Op::Intrinsic(Intrinsic::ObjectSize) => return bytes_after(b, first).map(|bytes| b.constant(ty, bytes.into())),
        Op::Intrinsic(Intrinsic::Splat) if ty.bits() <= u128::BITS => {
            return func.constant(first).map(|bits| b.constant(ty, bits * (ty.mode.mask() / ty.mode.element().mask())));
        }
        // The rules know nothing of vectors.
        Op::Convert(Conversion::Bitcast) if ty.mode.is_vector() || func.ty(first).mode.is_vector() => {
            if let Some(original) = func.operand_of(op, first).filter(|&it| !func.ty(it).is_pointer && !ty.is_pointer) {
                return Some(b.bitcast(original, ty));
            } else if !func.is_invariant(first) {
                return None;
            }
        }
        // A bit-field's first store masks and merges an undefined word.
        Op::Binary(BinaryOp::And | BinaryOp::Or, _) if args.iter().any(|&arg| func.def(arg) == Def::Undefined) => {
            let other = args[usize::from(func.def(first) == Def::Undefined)];
            let is_or = matches!(op, Op::Binary(BinaryOp::Or, _));
            return Some(if is_or { other } else { b.constant(ty, 0) });
        }
        Op::Binary(BinaryOp::Sub, _) if !func.is_invariant(first) => {
            return address_difference(func, first, args[1]).map(|bytes| b.int(ty, bytes));
        }
        Op::Compare(comparison) if is_nan(func, args[1]) && !b.cx.options.flags.signaling_nans => {
            return Some(b.constant(ty, comparison.holds(None).into()));
        }
        _ if !func.is_invariant(first) => return None,
        _ => {}
    }
    if let Some(bits) = evaluate(b.cx, op, func.ty(first).mode, ty.mode, |index| func.constant(args[index])) {
        return Some(b.constant(ty, bits));
    }
    match (op, func.def(first)) {
        (Op::PointerAdd, base) => {
            let bytes = func.signed_constant(args[1])? as i64;
            let moved = match base {
                Def::Symbol { symbol, offset } => Def::Symbol { symbol, offset: near(offset, bytes)? },
                Def::Slot { slot, offset } => Def::Slot { slot, offset: near(offset, bytes)? },
                _ => return None,
            };
            Some(b.func.invariant(moved, ty))
        }
        (Op::Compare(comparison), _) if ty == Type::BOOL => {
            let holds = compare_addresses(b.cx, func, comparison, first, args[1])?;
            Some(b.constant(ty, holds.into()))
        }
        // An extension's upper bits are not free, so it cannot stay undefined.
        (Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend), Def::Undefined) => Some(b.constant(ty, 0)),
        (Op::Convert(Conversion::Truncate | Conversion::Bitcast), Def::Undefined) => Some(b.undefined(ty)),
        _ => None,
    }
}

fn is_nan(func: &Function, value: Value) -> bool {
    let mode = func.ty(value).mode;
    mode.is_float() && func.constant(value).is_some_and(|bits| float::is_nan(mode, bits))
}

/// The bits of an operation on constants. `from` is the mode of the first argument, and `to` that of the result.
pub fn evaluate(cx: FoldContext, op: Op, from: Mode, to: Mode, arg: impl Fn(usize) -> Option<u128>) -> Option<u128> {
    let flags = &cx.options.flags;
    match op {
        Op::Unary(unary) => unary.fold(to, arg(0)?),
        Op::Binary(binary, _) => {
            let (left, right) = (arg(0)?, arg(1)?);
            if to.is_float() {
                let status = float::binary(binary, to, left, right)?.status;
                let traps = flags.trapping_math && status.intersects(Status::DIV_BY_ZERO | Status::OVERFLOW);
                if traps || (flags.rounding_math && status.contains(Status::INEXACT)) {
                    return None;
                }
            }
            binary.fold(to, left, right)
        }
        Op::Compare(comparison) if !from.is_vector() => Some(comparison.fold(from, arg(0)?, arg(1)?).into()),
        Op::Convert(conversion) => {
            let rounds = to.is_float() && !matches!(conversion, Conversion::Bitcast | Conversion::FloatExtend);
            if (rounds && flags.rounding_math) || to.bits() > 128 { None } else { conversion.fold(from, to, arg(0)?) }
        }
        Op::PointerAdd => BinaryOp::Add.fold(to, arg(0)?, arg(1)?),
        Op::Select if from == Mode::BI => arg(if arg(0)? != 0 { 1 } else { 2 }),
        _ => None,
    }
}

/// How many bytes follow `pointer` in the variable that it is plainly into.
fn bytes_after(b: &Builder, pointer: Value) -> Option<u64> {
    let (size, offset) = match b.func.def(pointer) {
        Def::Slot { slot, offset } if !b.func.slots[slot].is_scalable => (b.func.slots[slot].size, offset),
        Def::Symbol { symbol, offset } if b.cx.module.symbols[symbol].has_final_definition(false) => {
            (b.cx.module.symbols[symbol].variable()?.size?, offset)
        }
        _ => return None,
    };
    Some(size.saturating_sub(offset as u64))
}

fn fold_select(func: &Function, args: &[Value]) -> Option<Value> {
    let &[condition, if_true, if_false] = args else { return None };
    match func.constant(condition) {
        Some(holds) if func.ty(condition) == Type::BOOL => Some(if holds != 0 { if_true } else { if_false }),
        _ if if_true == if_false || func.def(if_false) == Def::Undefined => Some(if_true),
        _ => (func.def(if_true) == Def::Undefined).then_some(if_false),
    }
}

/// The sum of two offsets, unless it is so far from the object that a relocation might not reach it.
fn near(offset: i64, bytes: i64) -> Option<i64> {
    offset.checked_add(bytes).filter(|sum| sum.unsigned_abs() < 1 << 24)
}

/// The difference of two integers that are addresses within one symbol or slot.
fn address_difference(func: &Function, left: Value, right: Value) -> Option<i64> {
    let address = |value| Some(func.def(func.operand_of(Op::Convert(Conversion::Bitcast), value)?));
    match (address(left)?, address(right)?) {
        (Def::Symbol { symbol: a, offset: x }, Def::Symbol { symbol: b, offset: y }) if a == b => x.checked_sub(y),
        (Def::Slot { slot: a, offset: x }, Def::Slot { slot: b, offset: y }) if a == b => x.checked_sub(y),
        _ => None,
    }
}

fn compare_addresses(cx: FoldContext, func: &Function, test: Comparison, left: Value, right: Value) -> Option<bool> {
    let inside = |value| match func.def(value) {
        Def::Slot { slot, offset } => (offset as u64) < func.slots[slot].size,
        Def::Symbol { symbol, offset } => has_own_address(cx, symbol, offset),
        _ => false,
    };
    match (func.def(left), func.def(right)) {
        (Def::Symbol { symbol: a, offset: x }, Def::Symbol { symbol: b, offset: y }) if a == b => {
            Some(test.holds(Some(x.cmp(&y))))
        }
        (Def::Slot { slot: a, offset: x }, Def::Slot { slot: b, offset: y }) if a == b => {
            Some(test.holds(Some(x.cmp(&y))))
        }
        _ if !test.is_equality() => None,
        (_, Def::Constant(0, 0)) => cx.is_nonnull_address(func.def(left)).then_some(test == Comparison::Ne),
        _ => (inside(left) && inside(right)).then_some(test == Comparison::Ne),
    }
}

/// Whether no other symbol can name the byte at this offset.
fn has_own_address(cx: FoldContext, symbol: Symbol, offset: i64) -> bool {
    let data = &cx.module.symbols[symbol];
    let size = data.variable().map_or(Some(1), |variable| variable.size.filter(|_| !variable.is_mergeable));
    data.is_defined
        && data.alias_of.is_none()
        && data.linkage != Linkage::Weak
        && size.is_some_and(|size| (offset as u64) < size)
}

impl FoldContext<'_> {
    pub fn is_nonnull_address(&self, def: Def) -> bool {
        match def {
            Def::Slot { .. } | Def::Label(_) => true,
            Def::Symbol { symbol, .. } => {
                let data = &self.module.symbols[symbol];
                self.options.flags.delete_null_pointer_checks
                    && data.linkage != Linkage::Weak
                    && data.alias_of.is_none()
            }
            _ => false,
        }
    }
}
