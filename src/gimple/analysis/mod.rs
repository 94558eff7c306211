//! Questions about a function that several passes ask. Nothing here changes the IR.

pub mod alias;
mod alias_types;
pub mod conditions;
pub mod facts;
mod library;
pub mod memory;
pub mod uses;
