//! RTL as text, for dumps and for testing a pass alone. `docs/passes.md` describes the form.
//!
//! Invariant: printing what was read from a print gives the same text, apart from the numbers of insns
//! and any very sparse ones of blocks and pseudos.
//! The text leaves out type-based alias tags, which only make sense beside the module that they came from.

mod check;
mod print;
mod read;

pub use check::check;
pub use print::{expression, print_function};
pub use read::read_unit;
