//! The `c` module.
