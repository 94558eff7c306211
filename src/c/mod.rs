//! The C front end.

pub mod attributes;
pub mod builtins;
pub mod literal;
pub mod token;
pub mod tree;
pub mod types;
