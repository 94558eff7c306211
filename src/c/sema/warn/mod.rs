//! The checks that find valid but suspicious code, and the suggestions for misspelled names.
//!
//! Invariant: nothing here changes what the program means.

mod accesses;
mod declarations;
mod expressions;
mod flow;
mod format;
mod spelling;
mod uninitialized;
mod values;

pub use spelling::MAX_COMPARISONS;
