//! GIMPLE and RTL as text, which are read, verified and then compiled.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let is_rtl = text.windows(4).any(|part| part == b"(set");
    rgcc_fuzz::compile(if is_rtl { "input.rtl" } else { "input.gimple" }, &["-O2"], text);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rgcc_fuzz::mutate(data, size, most, seed)
});
