//! The vector extension: what `machine-descriptions/riscv/vector*.md` cannot say. `docs/vector.md` is the user's view.
//!
//! `types`, `table` and `intrinsics` give `<riscv_vector.h>` its meaning, and `frame` keeps vectors on the stack.
//! The passes that set `vtype` and the rounding modes are in `passes`.

pub mod frame;
mod intrinsics;
mod table;
mod types;

pub use table::Table;

use crate::gimple::FunctionAttributes;
use crate::rtl::{Reg, RegSet};
use crate::support::mode::Mode;

pub const V0: Reg = Reg::numbered(96);
pub const REGISTERS: RegSet = RegSet::span(V0, 32);
/// `v1` to `v7` and `v24` to `v31`, which a function of the vector calling convention leaves as it found them.
pub const PRESERVED: RegSet = RegSet(RegSet::span(Reg::numbered(97), 7).0 | RegSet::span(Reg::numbered(120), 8).0);

/// The size of a register at factor one, which is when VLEN is 64.
pub const REGISTER_BITS: u32 = 64;

/// The bits of an instruction's control operand, as the description names them too.
pub const KEEPS_TAIL: i64 = 1;
pub const KEEPS_INACTIVE: i64 = 2;
/// The rest of it is one more than a rounding mode, or 0 for the dynamic one.
pub const ROUNDING_SHIFT: u32 = 2;

pub fn has_convention_attribute(attributes: &FunctionAttributes) -> bool {
    attributes.target.iter().any(|(name, _)| &**name == "riscv_vector_cc")
}

/// How many registers each field of a value takes.
pub fn group_size(mode: Mode) -> u32 {
    mode.field().bits().div_ceil(REGISTER_BITS)
}
