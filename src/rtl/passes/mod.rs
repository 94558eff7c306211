//! The RTL passes. `passes.def` gives their order.

mod combine;
mod cse;
mod dce;
mod invariants;
mod ree;

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[
    Pass::Rtl(&combine::Combine),
    Pass::Rtl(&cse::Cse),
    Pass::Rtl(&dce::Dce),
    Pass::Rtl(&invariants::Invariants),
    Pass::Rtl(&ree::Ree { early: true }),
    Pass::Rtl(&ree::Ree { early: false }),
];
