//! Passes over the whole unit, and the call graph that they share.
//!
//! Not here: the order in which functions are visited, which is the pass manager's.
//! Checked by: `testsuite/ipa`.

mod call_graph;
mod cost;
mod inline;
mod summary;
mod unreachable;

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[
    Pass::SimpleIpa(&unreachable::Unreachable { after_inlining: false }),
    Pass::SimpleIpa(&unreachable::Unreachable { after_inlining: true }),
    Pass::Gimple(&inline::EarlyInline),
    Pass::Ipa(&inline::Inline),
];
