//! The passes that only RISC-V has. `passes.def` in this folder places them.

mod dfsrm;
mod dsext;

use crate::options::Options;
use crate::pipeline::Pass;
use crate::target::Passes;
use crate::target::flags::Flags;

pub const PASSES: Passes = Passes {
    table: &[Pass::Rtl(&dfsrm::DeleteRoundingWrites), Pass::Rtl(&dsext::DeleteSignExtensions)],
    insertions: include_str!("passes.def"),
};

/// Both passes run from `-O1` on, unless their flag turns them off.
fn is_on(options: &Options, flag: &str) -> bool {
    options.optimize() && Flags(&options.machine_flags).switch(flag) != Some(false)
}
