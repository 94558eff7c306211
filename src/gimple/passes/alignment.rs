//! Raises the alignment of accesses whose addresses are known to be better aligned than their types say.
//!
//! On a target without misaligned access this turns a `memcpy` of eight bytes from eight loads into one.
//! Each integer and pointer is known modulo a power of two, optimistically through loops. An aligned access
//! also vouches for its pointer in the code that it dominates.

use crate::gimple::{Access, Def, Function, Module, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Conversion};
use crate::support::cfg::Block;
use crate::support::memory::Align;
use cranelift_entity::SecondaryMap;

/// No access gains from more low bits than this, and so few bound the rounds too.
const MOST_BITS: u32 = 4;
const MOST_ROUNDS: u32 = 12;

/// The value's `known` lowest bits are those of `low`.
#[derive(Clone, Copy, PartialEq)]
struct Residue {
    known: u32,
    low: u32,
}

impl Residue {
    const UNKNOWN: Self = Self { known: 0, low: 0 };

    fn new(known: u32, low: u32) -> Self {
        let known = known.min(MOST_BITS);
        Self { known, low: low & ((1 << known) - 1) }
    }

    fn zeros(self) -> u32 {
        self.low.trailing_zeros().min(self.known)
    }

    fn either(self, other: Self) -> Self {
        Self::new(self.known.min(other.known).min((self.low ^ other.low).trailing_zeros()), self.low)
    }

    fn combine(self, op: BinaryOp, other: Self) -> Self {
        let (known, a, b) = (self.known.min(other.known), self.low, other.low);
        match op {
            BinaryOp::Add => Self::new(known, a + b),
            BinaryOp::Sub => Self::new(known, a.wrapping_sub(b)),
            BinaryOp::Mul => Self::new((self.known + other.zeros()).min(other.known + self.zeros()), a * b),
            BinaryOp::And => Self::new(known.max(self.zeros()).max(other.zeros()), a & b),
            BinaryOp::Or => Self::new(known, a | b),
            BinaryOp::Xor => Self::new(known, a ^ b),
            _ => Self::UNKNOWN,
        }
    }
}

/// `None` for a result that has not been reached yet.
type Residues = SecondaryMap<Value, Option<Residue>>;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let may_gain = |stmt: Stmt| match func[stmt].op {
        Op::Load(access) => access.align.bytes() < func.ty(func[stmt].result()).bytes().into(),
        Op::Store(access) => access.align.bytes() < func.ty(func[stmt].args[1]).bytes().into(),
        op => matches!(op, Op::CopyMemory { .. } | Op::FillMemory(_)),
    };
    let Some(residues) = func.all_stmts().any(may_gain).then(|| solve(cx.module, func)).flatten() else {
        return Todo::NONE;
    };
    let dominators = func.cfg.dominators();
    let mut vouched = SecondaryMap::<Value, Option<(Block, Residue)>>::new();
    for &block in dominators.preorder() {
        for stmt in func[block].stmts.clone() {
            let mut op = func[stmt].op;
            let Some((access, addresses)) = access_of(&mut op) else { continue };
            let known = |&address: &Value| {
                let (base, offset) = split(func, address);
                let promised = vouched[base].filter(|&(at, _)| dominators.dominates(at, block));
                let promised = promised.map_or(0, |(_, residue)| residue.combine(BinaryOp::Add, offset).zeros());
                Align::of(1 << residue(cx.module, func, &residues, address).map_or(0, Residue::zeros).max(promised))
            };
            let known = func[stmt].args[..addresses].iter().map(known).min().unwrap_or_default();
            if known > access.align && cx.allows("alignment") {
                access.align = known;
            } else if known < access.align && matches!(func[stmt].op, Op::Load(_) | Op::Store(_)) {
                let (base, offset) = split(func, func[stmt].args[0]);
                vouched[base] = Some((block, Residue::new(access.align.log2(), 0).combine(BinaryOp::Sub, offset)));
            }
            func[stmt].op = op;
        }
    }
    Todo::NONE
}

/// The access, and how many of the first arguments are its addresses.
fn access_of(op: &mut Op) -> Option<(&mut Access, usize)> {
    match op {
        Op::Load(access) | Op::Store(access) | Op::FillMemory(access) => Some((access, 1)),
        Op::CopyMemory { access, .. } => Some((access, 2)),
        _ => None,
    }
}

/// An address as a pointer and a constant offset.
fn split(func: &Function, address: Value) -> (Value, Residue) {
    let sum = func.defining_stmt(address).map(|stmt| &func[stmt]).filter(|sum| sum.op == Op::PointerAdd);
    let (base, offset) = sum.and_then(|sum| Some((sum.args[0], func.constant(sum.args[1])?))).unwrap_or((address, 0));
    (base, Residue::new(MOST_BITS, offset as u32))
}

/// `None` if it takes too long to settle.
fn solve(module: &Module, func: &Function) -> Option<Residues> {
    let mut residues = Residues::with_capacity(func.value_count());
    for _ in 0..MOST_ROUNDS {
        let mut changed = false;
        for stmt in func.cfg.reverse_postorder().iter().flat_map(|&block| func.stmts_in(block)) {
            let computed = evaluate(module, func, &residues, stmt);
            for result in func[stmt].results() {
                let merged = computed.into_iter().chain(residues[result]).reduce(Residue::either);
                changed |= std::mem::replace(&mut residues[result], merged) != merged;
            }
        }
        if !changed {
            return Some(residues);
        }
    }
    None
}

fn residue(module: &Module, func: &Function, residues: &Residues, value: Value) -> Option<Residue> {
    Some(match func.def(value) {
        Def::Stmt(_) => return residues[value],
        Def::Constant(low, _) => Residue::new(MOST_BITS, low as u32),
        Def::Slot { slot, offset } => Residue::new(func.slots[slot].align.log2(), offset as u32),
        Def::Symbol { symbol, offset } => Residue::new(module.symbols[symbol].align.log2(), offset as u32),
        Def::Param(_) | Def::Label(_) | Def::Undefined | Def::Replaced(_) => Residue::UNKNOWN,
    })
}

fn evaluate(module: &Module, func: &Function, residues: &Residues, stmt: Stmt) -> Option<Residue> {
    let (data, of) = (&func[stmt], |&value: &Value| residue(module, func, residues, value));
    let is_number = |value| func.ty(value).mode.is_int() && func.ty(value).bits() >= MOST_BITS;
    Some(match (data.op, &data.args[..]) {
        _ if !data.results().all(is_number) => Residue::UNKNOWN,
        (Op::Phi, args) => args.iter().filter_map(of).reduce(Residue::either)?,
        (Op::Select, [_, a, b]) => of(a)?.either(of(b)?),
        (Op::PointerAdd, [a, b]) => of(a)?.combine(BinaryOp::Add, of(b)?),
        (Op::Binary(BinaryOp::Shl, _), [a, count]) if let Some(count) = func.constant(*count) => {
            of(a)?.combine(BinaryOp::Mul, Residue::new(MOST_BITS, 1 << count.min(MOST_BITS.into())))
        }
        (Op::Binary(op, _), [a, b]) => of(a)?.combine(op, of(b)?),
        (
            Op::Convert(Conversion::Truncate | Conversion::SignExtend | Conversion::ZeroExtend | Conversion::Bitcast),
            [a],
        ) if is_number(*a) => of(a)?,
        _ => Residue::UNKNOWN,
    })
}
