//! What the fuzz targets share. Any input may be refused; a panic, a hang or a stack overflow is a fault.

mod mutate;

use std::io::Write;

pub use mutate::mutate;
use rgcc::Compiler;

/// Has a loop, a call, a branch and memory, so that most passes and many patterns have work.
const PROGRAM: &str = "long g (long);
long f (long *p, int n, long a) { long s = 0; while (n-- > 0) s += p[n] > a ? g (a) : ~a & p[n] << 3; return s; }";

pub fn compile(name: &str, flags: &[&str], source: &[u8]) {
    _ = Compiler::new().flags(["-fchecking", "--threads=1"]).flags(flags.iter().copied()).compile(name, source);
}

/// Compiles a small program with `flag` naming a file that holds `contents`.
pub fn compile_with_file(flag: &str, contents: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().expect("the temporary folder is usable");
    file.write_all(contents).expect("the temporary folder is usable");
    compile("input.c", &["-O2", &format!("{flag}={}", file.path().display())], PROGRAM.as_bytes());
}
