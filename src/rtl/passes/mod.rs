//! The RTL passes. `passes.def` gives their order.

mod clobbers;
mod combine;
mod crossjump;
mod cse;
mod dce;
mod doloop;
mod duplicate;
mod edge_moves;
mod emulate;
mod frame;
mod hard_copies;
mod increments;
mod invariants;
mod keep_pseudos;
mod pairs;
mod peephole;
mod placement;
mod ree;
mod schedule;
mod sink;
mod split;

pub use dce::remove_dead_code;

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[
    Pass::Expand(super::expand::expand),
    Pass::Rtl(&clobbers::NarrowCalls),
    Pass::Rtl(&clobbers::NoteClobbers),
    Pass::Rtl(&combine::Combine),
    Pass::Rtl(&cse::Cse),
    Pass::Rtl(&dce::Dce),
    Pass::Rtl(&doloop::Doloop),
    Pass::Rtl(&emulate::Emulate),
    Pass::Rtl(&increments::Increments),
    Pass::Rtl(&keep_pseudos::KeepPseudos),
    Pass::Rtl(&schedule::Schedule { after_allocation: false }),
    Pass::Rtl(&schedule::Schedule { after_allocation: true }),
    Pass::Rtl(&frame::ProAndEpilogue),
    Pass::SimpleIpa(&super::r#final::Anchors),
    Pass::Rtl(&super::r#final::Final),
    Pass::Rtl(&sink::Sink),
    Pass::Rtl(&invariants::Invariants),
    Pass::Rtl(&ree::Ree { early: true }),
    Pass::Rtl(&ree::Ree { early: false }),
    Pass::Rtl(&crossjump::CrossJump),
    Pass::Rtl(&hard_copies::HardCopies),
    Pass::Rtl(&placement::BlockPlacement),
    Pass::Rtl(&pairs::Pairs),
    Pass::Rtl(&peephole::Peephole2),
    Pass::Rtl(&split::Split { after_allocation: false }),
    Pass::Rtl(&split::Split { after_allocation: true }),
    Pass::Rtl(&super::regalloc::RegisterAllocation),
];
