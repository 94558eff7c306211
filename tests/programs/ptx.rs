//! The CUDA kernels of `tools/ptx`.

use std::process::Command;

fn ptx_kernels(command: &str) {
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tools/ptx_kernels.py"));
    let status = script.args([command, "--rgcc", env!("CARGO_BIN_EXE_rgcc")]).status().unwrap();
    assert!(status.success());
}

#[test]
fn kernels_assemble_and_give_right_results_in_the_interpreter() {
    ptx_kernels("check");
}

#[test]
fn kernels_give_right_results_on_a_gpu_if_there_is_one() {
    ptx_kernels("gpu");
}
