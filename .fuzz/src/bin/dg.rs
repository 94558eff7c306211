//! The directives of a dg test. `rgcc-dg` is no library, so its modules are compiled again here.

#![no_main]

#[expect(dead_code, unused_imports, reason = "tests are only read here, and never run")]
#[path = "../../../src/bin/rgcc-dg"]
mod runner {
    pub mod arguments;
    pub mod messages;
    pub mod report;
    pub mod selector;
    pub mod suite;
    pub mod tcl;
    pub mod test;
    pub mod tools;
    #[path = "../../translation/mod.rs"]
    pub mod translation;
}

use std::path::Path;
use std::sync::LazyLock;

use clap::Parser;
use runner::{arguments, messages, report, selector, suite, tcl, test, tools, translation};

type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;

/// Selectors ask a compiler about the target.
static TOOLS: LazyLock<tools::Tools> = LazyLock::new(|| {
    let compiler = std::env::var("RGCC").expect("RGCC names a compiler");
    tools::Tools::new(&arguments::Arguments::parse_from(["rgcc-dg", "--rgcc", &compiler])).expect("the compiler runs")
});

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let read = |directives: Vec<_>| test::Test::read(Path::new("input.c"), &directives, "-O2", &TOOLS);
    let Ok(test) = suite::directives(&String::from_utf8_lossy(text)).and_then(read) else { return };
    test.finals.iter().flatten().chain(&test.output).for_each(|pattern| drop(tcl::regex(pattern)));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    rgcc_fuzz::mutate(data, size, most, seed)
});
