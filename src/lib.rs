//! rgcc is an optimizing C compiler with GCC's shape, whose back ends are text.
//!
//! ```
//! let compiler = rgcc::Compiler::new().flags(["-march=rv64gc_xthead", "-O2"]);
//! let compiled = compiler.compile("f.c", "long f(long a, long b) { return a + (b << 2); }")?;
//! assert!(String::from_utf8_lossy(&compiled.output).contains("th.addsl"));
//! # Ok::<(), rgcc::CompileError>(())
//! ```
//!
//! [`Compiler::pass_after`] adds a pass to the pipeline, and [`Compiler::gate`] decides which passes run.
//! `docs/architecture.md` is the code map.

#![warn(missing_docs)]

mod c;
mod diagnostics;
mod driver;
mod gimple;
mod ipa;
mod md;
mod options;
mod pipeline;
mod rtl;
mod support;
mod target;
mod translation;

pub use driver::{CompileError, Compiled, Compiler, main, md_main};
pub use pipeline::plugins::{CustomPass, Function, Gate, Statement};
