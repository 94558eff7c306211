//! What statements cost, in rough numbers of instructions on any load-store machine.

use crate::gimple::{Def, Function, Intrinsic, Op, Stmt, Value};
use crate::pipeline::PassContext;
use crate::support::arith::{BinaryOp, Conversion};

/// The instructions that a statement takes up, and that it executes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub size: f32,
    pub time: f32,
}

impl Cost {
    const fn both(instructions: f32) -> Self {
        Self { size: instructions, time: instructions }
    }

    /// The cost of something that runs `frequency` times.
    pub fn repeated(self, frequency: f32) -> Self {
        Self { size: self.size, time: self.time * frequency }
    }
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.size += other.size;
        self.time += other.time;
    }
}

const DIVISION_TIME: f32 = 8.0;
/// Longer block moves become calls.
const LONGEST_OPEN_MOVE: u128 = 64;

/// The jump, the return, and moving the arguments and results.
pub fn call_cost(arguments: usize, results: usize) -> Cost {
    let moves = (arguments + results) as f32;
    Cost { size: 2.0 + moves * 0.7, time: 3.0 + moves }
}

/// An address or a large constant takes two full-length instructions to build.
const ADDRESS_SIZE: f32 = 2.5;
const LARGE_CONSTANT_SIZE: f32 = 2.0;
const LARGEST_IMMEDIATE: u128 = 2048;

/// What `statement_cost` leaves out. It counts only where space comes first, since for speed it is the same
/// inside a call as outside.
#[derive(Clone, Copy)]
pub struct HiddenSize {
    counts: bool,
    splits_misaligned: bool,
}

impl HiddenSize {
    pub fn new(cx: &PassContext) -> Self {
        Self { counts: cx.options.optimize_size(), splits_misaligned: !cx.target.allows_misaligned() }
    }

    pub fn of(self, func: &Function, stmt: Stmt) -> f32 {
        if !self.counts {
            return 0.0;
        }
        let data = &func[stmt];
        let operands = &data.args[usize::from(func.callee(stmt).is_some())..];
        operands.iter().map(|&operand| operand_size(func, operand)).sum::<f32>() + self.piecewise_size(func, stmt)
    }

    /// Each further piece of a misaligned access is moved, shifted and perhaps merged.
    fn piecewise_size(self, func: &Function, stmt: Stmt) -> f32 {
        let data = &func[stmt];
        let (access, bytes, each) = match data.op {
            _ if !self.splits_misaligned => return 0.0,
            Op::Load(access) => (access, func.ty(data.result()).bytes(), 3.0),
            Op::Store(access) => (access, func.ty(data.args[1]).bytes(), 2.5),
            _ => return 0.0,
        };
        (u64::from(bytes) / access.align.bytes()).saturating_sub(1) as f32 * each
    }
}

fn operand_size(func: &Function, operand: Value) -> f32 {
    match func.def(operand) {
        Def::Symbol { .. } => ADDRESS_SIZE,
        Def::Constant(..) if func.ty(operand).is_float() => ADDRESS_SIZE,
        _ if func.signed_constant(operand).is_some_and(|it| it.unsigned_abs() > LARGEST_IMMEDIATE) => {
            LARGE_CONSTANT_SIZE
        }
        _ => 0.0,
    }
}

pub fn statement_cost(func: &Function, stmt: Stmt) -> Cost {
    let data = &func[stmt];
    match data.op {
        Op::Nop | Op::EndLifetime | Op::Goto | Op::Return | Op::Unreachable => Cost::default(),
        Op::Intrinsic(Intrinsic::Expect | Intrinsic::IsConstant | Intrinsic::ObjectSize) => Cost::default(),
        Op::Convert(Conversion::Bitcast | Conversion::Truncate) => Cost::default(),
        // These often become part of a load, an address or a branch.
        Op::PointerAdd if func.constant(data.args[1]).is_some() => Cost::both(0.2),
        Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend) | Op::Compare(_) => Cost::both(0.3),
        Op::Phi => Cost { size: 0.4 * data.args.len() as f32, time: 0.4 },
        Op::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem, _) => {
            Cost { size: 1.0, time: DIVISION_TIME }
        }
        Op::Select | Op::Checked { .. } => Cost::both(2.5),
        Op::CopyMemory { .. } | Op::FillMemory(_) => match func.constant(data.args[2]) {
            Some(bytes @ ..=LONGEST_OPEN_MOVE) => Cost::both(1.0 + bytes as f32 / 6.0),
            _ => call_cost(3, 0),
        },
        Op::Call(_) => call_cost(data.args.len() - 1, data.results().len()),
        Op::Switch(switch) => Cost { size: 3.0 + func.switches[switch].len() as f32, time: 5.0 },
        Op::Asm(asm) if func.asms[asm].is_inline => Cost::both(1.0),
        Op::Asm(asm) => Cost::both(func.asms[asm].template.split(|&byte| byte == b'\n' || byte == b';').count() as f32),
        Op::Load(_) | Op::Store(_) | Op::Atomic(..) | Op::Branch | Op::IndirectGoto => Cost::both(1.0),
        Op::Unary(_) | Op::Binary(..) | Op::Convert(_) | Op::PointerAdd | Op::Fma => Cost::both(1.0),
        Op::Intrinsic(_) | Op::TargetBuiltin { .. } | Op::Pattern { .. } => Cost::both(1.0),
    }
}
