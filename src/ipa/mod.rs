//! Passes over the whole unit, and the call graph that they share.
//!
//! Not here: the order in which functions are visited, which is the pass manager's.
//! Checked by: `testsuite/ipa`.

pub mod call_graph;
mod constants;
mod cost;
mod inline;
mod modref;
mod no_return;
mod pointers;
mod printing;
mod signatures;
mod stack_protector;
mod statics;
mod summary;
mod unreachable;

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[
    Pass::SimpleIpa(&unreachable::Unreachable { after_inlining: false }),
    Pass::SimpleIpa(&unreachable::Unreachable { after_inlining: true }),
    Pass::SimpleIpa(&no_return::NoReturn),
    Pass::SimpleIpa(&printing::Printing),
    Pass::SimpleIpa(&stack_protector::StackProtector),
    Pass::Gimple(&inline::EarlyInline),
    Pass::Ipa(&constants::PropagateConstants),
    Pass::Ipa(&inline::Inline),
    Pass::Ipa(&signatures::TrimSignatures),
    Pass::Ipa(&modref::ModRef),
    Pass::Ipa(&statics::Statics),
];
