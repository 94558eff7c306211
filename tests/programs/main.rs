//! Tests of the programs as users run them. They need the tools that `.ci/install-tools` installs.

mod bad_input;
mod debugging;
mod descriptions;
mod diagnostics;
mod driver;
mod flags;
mod library;
mod limits;
mod linking;
mod looking_inside;
mod md_tool;
mod mips;
mod ptx;
mod runner;
mod saved_files;
mod stability;
mod targets;
mod workspace;

use std::process::Command;

#[test]
fn testsuite() {
    let mut runner = Command::new(env!("CARGO_BIN_EXE_rgcc-dg"));
    let output = runner.arg("testsuite").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let [results, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{results}{errors}");
}
