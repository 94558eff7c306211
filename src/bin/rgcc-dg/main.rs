//! `rgcc-dg` runs folders of DejaGnu-style tests in parallel. `docs/testing.md` describes the directives.
//!
//! `suite` finds the tests, `test` reads one's directives, `runner` compiles and runs it, and `report` prints what
//! `messages`, `scan` and `bodies` made of the results.
//!
//! Invariant: whatever is not understood, be it a directive, a selector or a pattern, is UNRESOLVED and fails the run.

mod arguments;
mod bodies;
mod messages;
mod report;
mod runner;
mod scan;
mod selector;
mod suite;
mod tcl;
mod test;
mod tools;
#[path = "../../translation/mod.rs"]
mod translation;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use arguments::Arguments;
use report::Report;
use tools::Tools;
use translation::{msg, parse_command_line};

/// Whatever keeps a test, or the whole run, from reaching a verdict.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;

fn main() -> ExitCode {
    match run(&parse_command_line(std::env::args_os())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("rgcc-dg: {}: {error}", msg!("error"));
            ExitCode::from(2)
        }
    }
}

/// Whether every result was as expected.
fn run(arguments: &Arguments) -> Result<bool> {
    let files = suite::find_tests(&arguments.paths, &arguments.filter)?;
    let tools = Tools::new(arguments)?;
    let run_file = |file: &PathBuf| {
        let outcomes = runner::run_file(file, &arguments.levels, &tools);
        report::print(&outcomes, arguments.verbose).map(|()| outcomes)
    };
    let jobs = arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let outcomes: std::io::Result<Vec<_>> = map_in_parallel(&files, jobs, run_file).collect();
    let report = Report(outcomes?.into_iter().flatten().collect());
    if let Some(path) = &arguments.sum {
        std::fs::write(path, report.sum_file(tools.triple()))
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    report.print_totals()?;
    Ok(report.is_as_expected())
}

/// The results come in the order of `items`.
fn map_in_parallel<T: Sync, R: Send + Sync>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let (results, next): (Vec<_>, _) = (items.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
    let worker = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indexes.take_while(|&index| index < items.len()) {
            results[index].get_or_init(|| work(&items[index]));
        }
    };
    std::thread::scope(|scope| (0..jobs.get().min(items.len())).for_each(|_| drop(scope.spawn(worker))));
    results.into_iter().filter_map(OnceLock::into_inner)
}
