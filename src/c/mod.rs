//! The C front end.

pub mod token;
