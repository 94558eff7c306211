//! The `ipa` module.
