//! The passes that only RISC-V has. `passes.def` in this folder places them.

mod broadcasts;
mod dfsrm;
mod dsext;
mod rounding;
mod shapes;
mod vector_calls;
mod vector_insns;
mod vsetvl;

use crate::options::Options;
use crate::pipeline::Pass;
use crate::target::Passes;
use crate::target::flags::Flags;

pub const PASSES: Passes = Passes {
    table: &[
        Pass::Rtl(&dfsrm::DeleteRoundingWrites),
        Pass::Rtl(&dsext::DeleteSignExtensions),
        Pass::Rtl(&broadcasts::FoldBroadcasts),
        Pass::Rtl(&rounding::SwitchFloatRounding),
        Pass::Rtl(&shapes::GatherShapes),
        Pass::Rtl(&vector_calls::MarkVectorCalls),
        Pass::Rtl(&vsetvl::PlaceVsetvl),
    ],
    insertions: include_str!("passes.def"),
};

/// `dfsrm` and `dsext` run from `-O1` on, unless their flag turns them off.
fn is_on(options: &Options, flag: &str) -> bool {
    options.optimize() && Flags(&options.machine_flags).switch(flag) != Some(false)
}
