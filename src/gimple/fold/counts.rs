//! Compares two shift counts modulo the width of their type, which is how two shifts are known to be a rotate.
//!
//! Patterns would not do: by the time that the shifts meet, `64 - (n + 1)` is `63 - n`, under any mix of masks and
//! extensions.

use crate::gimple::{Function, Op, Value};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};

/// How many definitions are looked through for one count.
const MOST_STEPS: u32 = 6;

/// `added - subtracted + offset`, in the bits that a count needs.
struct Residue {
    added: Option<Value>,
    subtracted: Option<Value>,
    offset: u128,
    /// The operations that it takes to compute.
    steps: u32,
}

impl Residue {
    fn negated(self) -> Self {
        Self { added: self.subtracted, subtracted: self.added, offset: self.offset.wrapping_neg(), ..self }
    }

    fn plus(self, constant: u128) -> Self {
        Self { offset: self.offset.wrapping_add(constant), ..self }
    }
}

/// Whether the counts add up to a multiple of their width, and `kept` is no more work than `dropped`.
pub fn opposes(func: &Function, dropped: Value, kept: Value) -> bool {
    let mask = u128::from(func.ty(kept).bits() - 1);
    let [dropped, kept] = [dropped, kept].map(|count| residue(func, count, mask, 0));
    (dropped.added, dropped.subtracted) == (kept.subtracted, kept.added)
        && dropped.offset.wrapping_add(kept.offset) & mask == 0
        && kept.steps <= dropped.steps
}

fn residue(func: &Function, value: Value, mask: u128, steps: u32) -> Residue {
    let opaque = Residue { added: Some(value), subtracted: None, offset: 0, steps };
    let Some(stmt) = func.defining_stmt(value).filter(|_| steps < MOST_STEPS) else { return opaque };
    let arg = |index: usize| func.resolve(func[stmt].args[index]);
    let below = |index| residue(func, arg(index), mask, steps + 1);
    let constant = |index| func.constant(arg(index));
    match func[stmt].op {
        Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend | Conversion::Truncate)
            if func.ty(arg(0)).mode.mask() >= mask =>
        {
            below(0)
        }
        Op::Binary(BinaryOp::And, _) if constant(1).is_some_and(|bits| bits & mask == mask) => below(0),
        Op::Binary(BinaryOp::Add, _) if let Some(addend) = constant(1) => below(0).plus(addend),
        Op::Binary(BinaryOp::Sub, _) if let Some(minuend) = constant(0) => below(1).negated().plus(minuend),
        Op::Binary(BinaryOp::Sub, _) => Residue { added: Some(arg(0)), subtracted: Some(arg(1)), ..opaque },
        Op::Unary(UnaryOp::Neg) => below(0).negated(),
        Op::Unary(UnaryOp::Not) => below(0).negated().plus(u128::MAX),
        _ => opaque,
    }
}
