//! RTL as text, for dumps and for testing a pass alone. `docs/passes.md` describes the form.
//!
//! Invariant: printing what was read from a print gives the same text, apart from the numbers of insns.
//! The text leaves out type-based alias tags, which only make sense beside the module that they came from.

mod print;
mod read;

pub use print::{expression, print_function};
pub use read::read_unit;
