//! The passes that only MIPS has. `passes.def` in this folder places them.

mod global_pointer;
mod hilo;

use crate::pipeline::Pass;
use crate::target::Passes;

pub const PASSES: Passes = Passes {
    table: &[Pass::Rtl(&global_pointer::Restore), Pass::Rtl(&global_pointer::SetUp), Pass::Rtl(&hilo::ShareResults)],
    insertions: include_str!("passes.def"),
};
