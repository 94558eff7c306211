//! The `diagnostics` module.
