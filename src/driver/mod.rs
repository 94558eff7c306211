//! The driver: takes each input as far as the command line asks, then links.
//!
//! Compiling happens in this process (`session`); the assembler and the linker are the target's GNU programs.
//!
//! Invariant: a failure leaves no partial file and harms no existing one (`output`).
//! Not here: any IR. The driver hands a module from the front end to the pipeline without looking inside.

mod arguments;
mod build;
mod dependencies;
mod installation;
mod library;
mod link;
mod md_tool;
mod output;
mod programs;
mod query;
mod session;
mod source;
mod text_link;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub use library::{CompileError, Compiled, Compiler};

use crate::diagnostics::{Message, msg};

/// The parser recurses, up to its own limit on nesting. Untouched stack costs no memory.
const STACK_BYTES: usize = 256 << 20;
const INTERNAL_ERROR_STATUS: u8 = 4;

/// Does what the `rgcc` program does with `command_line`, whose first word is the program's name.
///
/// The status is 0, 1 after an error, or 4 after an internal error. This is for use as a program's `main`:
/// it prints to the standard streams, and takes over panics and the signals that end the process.
pub fn main(command_line: impl IntoIterator<Item = OsString>) -> ExitCode {
    run_program(command_line, build::run)
}

/// Does what the `rgcc-md` program does, in the manner of [`main`].
pub fn md_main(command_line: impl IntoIterator<Item = OsString>) -> ExitCode {
    run_program(command_line, md_tool::run)
}

fn run_program(command_line: impl IntoIterator<Item = OsString>, run: fn(Vec<OsString>) -> bool) -> ExitCode {
    let command_line: Vec<_> = command_line.into_iter().collect();
    let words: Vec<_> = command_line.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    std::panic::set_hook(Box::new(report_panic));
    crate::support::files::take_over_signals();
    match std::panic::catch_unwind(|| on_large_stack(|| run(command_line))) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(_) => {
            print_message(&msg!("This is a fault in rgcc. To reproduce it, run: {0}", shell_line(&words)));
            print_message(&msg!(
                "-save-temps keeps the preprocessed source for a report, and -fchecking may find the cause."
            ));
            ExitCode::from(INTERNAL_ERROR_STATUS)
        }
    }
}

/// Stays on this thread: starting another would cost an empty file an eighth of its time.
fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

fn report_panic(panic: &std::panic::PanicHookInfo) {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    print_message(&msg!(
        "rgcc: internal compiler error: {0} (at {1})",
        panic.payload_as_str().unwrap_or_default(),
        place
    ));
    let backtrace = std::backtrace::Backtrace::capture();
    if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
        print_message(&backtrace);
    }
}

/// Writes a line to standard error. If that is closed, there is nowhere to say so.
fn print_message(text: &dyn std::fmt::Display) {
    writeln!(io::stderr(), "{text}").ok();
}

fn file_error(path: &Path, error: &io::Error) -> Message {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => msg!("No such file or directory").to_string(),
        io::ErrorKind::PermissionDenied => msg!("Permission denied").to_string(),
        _ => error.to_string(),
    };
    msg!("{0}: {1}", path.display(), reason.split(" (os error").next().unwrap_or_default())
}

/// `words` as one would type them to a shell.
fn shell_line(words: &[impl AsRef<str>]) -> String {
    let quote = |word: &str| match word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,./".contains(&byte)) {
        true if !word.is_empty() => word.to_owned(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
