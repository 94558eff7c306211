//! What statements cost, in rough numbers of instructions on any load-store machine.

use crate::gimple::{Function, Intrinsic, Op, Stmt};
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
        Op::Asm(asm) => Cost::both(func.asms[asm].template.split(|&byte| byte == b'\n' || byte == b';').count() as f32),
        Op::Load(_) | Op::Store(_) | Op::Atomic(..) | Op::Branch | Op::IndirectGoto => Cost::both(1.0),
        Op::Unary(_) | Op::Binary(..) | Op::Convert(_) | Op::PointerAdd | Op::Fma => Cost::both(1.0),
        Op::Intrinsic(_) | Op::TargetBuiltin { .. } => Cost::both(1.0),
    }
}
