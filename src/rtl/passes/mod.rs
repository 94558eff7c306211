//! The RTL passes. `passes.def` gives their order.

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[];
