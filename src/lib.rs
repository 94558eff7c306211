//! rgcc is an optimizing C compiler with GCC's shape, whose back ends are text.
//!
//! `docs/architecture.md` is the code map.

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
