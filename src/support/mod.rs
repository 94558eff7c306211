//! Building blocks that know no IR.

pub mod source;
