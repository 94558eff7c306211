//! Pipelines, which are read and then run.

#![no_main]

libfuzzer_sys::fuzz_target!(|pipeline: &[u8]| rgcc_fuzz::compile_with_file("--passes", pipeline));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rgcc_fuzz::mutate(data, size, most, seed)
});
