//! Fragments: the typed subset of C in which a description writes conditions, preparation statements and output.
//!
//! `compiler` and `expressions` turn text into the folded tree of `tree`, looking names up through `names`.
//! `interpreter` runs the tree. Functions written in Rust reach fragments through `native`; `library` has the built-in ones.
//!
//! Checked by: the dg tests in `testsuite/md`.

mod compiler;
mod expressions;
mod interpreter;
mod lexer;
mod library;
mod names;
mod native;
pub mod tree;

pub use compiler::{Compiler, Interface};
pub use interpreter::{CurrentInsn, Flow, Interpreter, MAX_OPERANDS};
pub use library::add_library;
pub use names::{DefinedFunction, Symbol, Variable};
pub use native::{Native, Natives, Value, Word};
