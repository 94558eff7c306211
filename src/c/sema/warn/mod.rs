//! The checks that find valid but suspicious code, and the suggestions for misspelled names.
//!
//! Invariant: nothing here changes what the program means.

mod declarations;
mod expressions;
mod flow;
mod format;
mod spelling;
mod values;

pub use spelling::MAX_COMPARISONS;
