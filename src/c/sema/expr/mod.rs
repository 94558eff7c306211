//! The rules for expressions.
//!
//! `build` and `fold` make nodes from operands that are known to fit, and never complain. The other modules check
//! what the source says, and call those two.

mod access;
mod assign;
mod binary;
mod build;
mod call;
mod conditional;
mod constant;
mod convert;
mod fold;
mod primary;
mod unary;

pub use assign::Purpose;
pub use binary::Operand;
pub use constant::Address;
pub use primary::Association;
