//! Finds values that are put together byte by byte, and are just one value or load, perhaps with its bytes reversed.
//!
//! Each byte of a tree of shifts, masks and `or`s is traced to a byte of some value or of memory. A wide load is made
//! only where it is aligned or the target does not mind, and a reversal only where the target has one.

use super::rewrite::Rewriter;
use super::target_has;
use crate::gimple::analysis::alias::{Base, split_address};
use crate::gimple::bytes::int_of_bytes;
use crate::gimple::{Access, Builder, Effects, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use hashbrown::HashMap;

/// How many statements one tree may have.
const BUDGET: u32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum Byte {
    Zero,
    /// Counted from the least significant.
    Of(Value, u32),
}

/// From the least significant.
type Bytes = [Byte; 8];

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let word = cx.target.layout().word;
    let has_swap = target_has(cx, "bswap", word, "2");
    if !has_swap && !cx.target.allows_misaligned() {
        return Todo::NONE;
    }
    let mut rewriter = Rewriter::new("bswap", func);
    for &block in func.cfg.reverse_postorder().iter() {
        // Loads and trees with one number have no write between them.
        let (mut epochs, mut epoch) = (HashMap::new(), 0);
        for &stmt in &func[block].stmts {
            epoch += u32::from(func.effects(cx.module, stmt) == Effects::Any);
            epochs.insert(stmt, epoch);
        }
        for index in (0..func[block].stmts.len()).rev() {
            let root = func[block].stmts[index];
            if matches!(func[root].op, Op::Binary(BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, _))
                && let Some(found) = recognize(cx, func, root, &epochs).filter(|it| has_swap || !it.is_reversed)
                && rewriter.allows(cx, func, root)
            {
                let value = found.build(&mut Builder::before(cx.folding(), func, block, index), root);
                rewriter.replace(func, root, [value]);
            }
        }
    }
    rewriter.finish(func)
}

struct Found {
    /// The value itself, or with an access the address of the lowest byte.
    source: (Value, Option<Access>),
    size: u32,
    is_reversed: bool,
}

impl Found {
    fn build(&self, b: &mut Builder, root: Stmt) -> Value {
        let ty = int_of_bytes(self.size.into()).expect("the size is a power of two");
        let whole = match self.source {
            (address, Some(access)) => b.load(access, address, ty),
            (value, None) => b.resize(value, ty, false),
        };
        let ordered = if self.is_reversed { b.unary(UnaryOp::Bswap, whole) } else { whole };
        b.resize(ordered, b.func.ty(b.func[root].result()), false)
    }
}

fn recognize(cx: &PassContext, func: &Function, root: Stmt, epochs: &HashMap<Stmt, u32>) -> Option<Found> {
    let bytes = trace(func, func[root].result(), &mut { BUDGET })?;
    let size = bytes.iter().rposition(|&byte| byte != Byte::Zero)? as u32 + 1;
    let sources = bytes[..size as usize]
        .iter()
        .map(|&byte| if let Byte::Of(value, index) = byte { Some((value, index)) } else { None });
    let sources: Vec<_> = sources.collect::<Option<_>>().filter(|_| matches!(size, 2 | 4 | 8))?;
    if sources.iter().all(|source| source.0 == sources[0].0) {
        let is_reversed = sources.iter().map(|source| source.1).eq((0..size).rev());
        return is_reversed.then_some(Found { source: (sources[0].0, None), size, is_reversed });
    }
    let load = |&(value, _): &(Value, u32)| -> Option<(Base, i64, Value, Access)> {
        let stmt = func
            .defining_stmt(value)
            .filter(|it| epochs.get(it) == epochs.get(&root) && func.ty(value).bytes() == 1)?;
        let Op::Load(access @ Access { is_volatile: false, .. }) = func[stmt].op else { return None };
        let (base, offset) = split_address(func, func[stmt].args[0]);
        Some((base, offset, func[stmt].args[0], access))
    };
    let mut loads: Vec<_> = sources.iter().map(load).collect::<Option<_>>()?;
    let descends = loads[0].1 > loads[1].1;
    if descends {
        loads.reverse();
    }
    let (base, start, address, access) = loads[0];
    let adjoin = (0..).zip(&loads).all(|(index, it)| (it.0, it.1) == (base, start.wrapping_add(index)));
    let is_allowed = cx.target.allows_misaligned() || access.align.bytes() >= size.into();
    let access = Access { space: access.space, ..Access::aligned(access.align) };
    let is_reversed = descends != cx.target.layout().big_endian;
    (adjoin && is_allowed).then_some(Found { source: (address, Some(access)), size, is_reversed })
}

fn trace(func: &Function, value: Value, budget: &mut u32) -> Option<Bytes> {
    let value = func.resolve(value);
    let size = Some(func.ty(value)).filter(|ty| ty.is_int() && (8..=64).contains(&ty.bits()))?.bytes() as usize;
    *budget = budget.checked_sub(1)?;
    let mut bytes = func.defining_stmt(value).and_then(|stmt| trace_operation(func, stmt, size, budget));
    let bytes = bytes.get_or_insert(std::array::from_fn(|index| Byte::Of(value, index as u32)));
    bytes[size..].fill(Byte::Zero);
    Some(*bytes)
}

fn trace_operation(func: &Function, stmt: Stmt, size: usize, budget: &mut u32) -> Option<Bytes> {
    let args = &func[stmt].args;
    let constant = || func.constant(func.resolve(args[1]));
    match func[stmt].op {
        Op::Convert(Conversion::ZeroExtend | Conversion::Truncate) => trace(func, args[0], budget),
        Op::Binary(op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::Rotl), _) => {
            let count = constant().filter(|&bits| bits % 8 == 0 && bits < 8 * size as u128)? as usize / 8;
            let mut bytes = trace(func, args[0], budget)?;
            if op != BinaryOp::Rotl {
                bytes[if op == BinaryOp::Shl { size - count..size } else { 0..count }].fill(Byte::Zero);
            }
            bytes[..size].rotate_right(if op == BinaryOp::LShr { size - count } else { count });
            Some(bytes)
        }
        Op::Binary(BinaryOp::And, _) => {
            let mask = Some(constant()?.to_le_bytes()).filter(|mask| mask.iter().all(|&it| it == 0 || it == 0xff))?;
            let bytes = trace(func, args[0], budget)?;
            Some(std::array::from_fn(|index| if mask[index] == 0 { Byte::Zero } else { bytes[index] }))
        }
        Op::Binary(BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, _) => {
            let (left, right) = (trace(func, args[0], budget)?, trace(func, args[1], budget)?);
            let are_apart = (0..size).all(|index| left[index] == Byte::Zero || right[index] == Byte::Zero);
            are_apart.then(|| {
                std::array::from_fn(|index| if left[index] == Byte::Zero { right[index] } else { left[index] })
            })
        }
        _ => None,
    }
}
