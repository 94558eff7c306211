//! C sources. What the front end accepts goes through the whole compiler.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let level = if source.len().is_multiple_of(2) { ["-O0", "-std=gnu23"] } else { ["-O2", "-std=gnu17"] };
    rgcc_fuzz::compile("input.c", &[&level[..], &["-g", "-Wall", "-Wextra", "-pedantic"]].concat(), source);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rgcc_fuzz::mutate(data, size, most, seed)
});
