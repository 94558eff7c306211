//! GIMPLE: the target-independent IR, a graph of blocks whose statements compute scalar or vector values.
//!
//! Values are always in SSA form. C variables start out as stack slots, which the `ssa` pass turns into values
//! where it can. Aggregates exist only in memory: the gimplifier has already lowered bit-fields, complex numbers
//! and the passing of structs. Integers have no sign; each operation says how it reads them.

pub mod analysis;
mod builder;
pub mod bytes;
pub mod cleanup;
pub mod duplicate;
pub mod fold;
mod function;
mod inspect;
mod module;
mod op;
pub mod passes;
pub mod ssa_update;
pub mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use fold::FoldContext;
pub use function::{Def, Function, Label, Slot, SlotData, Stmt, StmtData, Value};
pub use module::*;
pub use op::*;
pub use types::Type;
pub use verify::verify;
