//! The `gimple` module.
