//! Pipelines, which are read and then run.

#![no_main]

libfuzzer_sys::fuzz_target!(|pipeline: &[u8]| rgcc_fuzz::compile_with_file("--passes", pipeline));
