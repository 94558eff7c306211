//! Overlays, which are read, checked and then used.

#![no_main]

libfuzzer_sys::fuzz_target!(|overlay: &[u8]| rgcc_fuzz::compile_with_file("--md", overlay));
