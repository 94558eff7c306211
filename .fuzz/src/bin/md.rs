//! Overlays, which are read, checked and then used.

#![no_main]

libfuzzer_sys::fuzz_target!(|overlay: &[u8]| rgcc_fuzz::compile_with_file("--md", overlay));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rgcc_fuzz::mutate(data, size, most, seed)
});
