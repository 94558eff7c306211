//! What `rgcc-md` does with a description: lints, listings, explanations, suggestions, proofs, reports and decoding.
//!
//! The tools that are about C code watch a real compilation through a `Recorder`, so they cannot disagree with it.
//!
//! Not here: the command line, which is the driver's.

mod decode;
mod explain;
mod lint;
mod prove;
#[cfg(test)]
mod recognizer_tests;
mod recorder;
mod report;
mod samples;
mod show;
mod suggest;

pub use crate::rtl::InsnCode;
pub use decode::Decoder;
pub use explain::explain;
pub use lint::lint;
pub use prove::{Prover, Verdict, rules_by_line};
pub use recorder::{Recorder, Recording};
pub use report::Report;
pub use show::Selection;
pub use suggest::suggestions;
