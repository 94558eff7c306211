//! The loop optimizer. `docs/loops.md` says what each pass does and when it pays.
//!
//! Each pass first normalizes the graph (`shape`), and leaves the blocks that this added to the next clean-up. The
//! analyses work on one loop at a time and only on demand: `evolution` finds linear values, `trips` counts iterations,
//! and `pressure` estimates how many registers are free.

mod affine;
mod evolution;
pub mod final_values;
pub mod header_copying;
pub mod idioms;
pub mod invariants;
pub mod ivopts;
mod pressure;
mod shape;
mod store_motion;
mod trips;
pub mod unrolling;
pub mod unswitching;
pub mod vectorize;

use crate::gimple::{Function, Op, Stmt};
use crate::support::arith::Conversion;

/// Loops nested deeper than this are left alone, which keeps the work linear.
const DEEPEST_LOOP: u32 = 12;

/// Roughly how many instructions a statement becomes.
fn size_of(func: &Function, stmt: Stmt) -> u32 {
    let args = &func[stmt].args;
    match func[stmt].op {
        Op::Nop | Op::Phi | Op::Goto | Op::EndLifetime | Op::Compare(_) => 0,
        Op::Convert(Conversion::Truncate | Conversion::Bitcast) => 0,
        Op::PointerAdd if func.constant(args[1]).is_some() => 0,
        Op::Call(_) | Op::Asm(_) | Op::CopyMemory { .. } | Op::FillMemory(_) | Op::Atomic(..) => 2 + args.len() as u32,
        Op::Switch(_) => 4 + func.cfg.out_edges(func[stmt].block).len() as u32,
        Op::Select => 3,
        _ => 1,
    }
}
