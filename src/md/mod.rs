//! The `md` module.
