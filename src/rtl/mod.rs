//! The `rtl` module.
