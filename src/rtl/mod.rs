//! RTL: instructions as expressions over registers and memory, in the vocabulary of machine descriptions.
//!
//! From expand until register allocation a function has phis, and a pseudo that is set exactly once is an SSA value:
//! its definition dominates its uses. A pseudo that an expander sets twice or in part is a plain variable, as a hard register is.

pub mod bits;
mod code;
mod edges;
pub mod emit;
pub mod expand;
mod expr;
pub mod r#final;
pub mod framed;
mod function;
pub mod live;
pub mod mode_switching;
pub mod passes;
mod reg;
mod regalloc;
mod scalarize;
pub mod select;
mod simplify;
pub mod ssa;
pub mod text;
mod verify;
mod walk;

pub use code::Code;
pub use expr::{MemAttrs, MemBase, Pool, Rtx, SymbolFlags, SymbolInfo};
pub use function::*;
pub use reg::{Reg, RegSet};
pub use verify::{reject_insn, verify};
pub use walk::Role;
