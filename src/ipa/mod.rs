//! The call graph and the passes that work across functions.

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[];
