//! `rgcc-dg` runs folders of DejaGnu-style tests in parallel. `docs/testing.md` describes the directives.
//!
//! `suite` finds the tests, `test` reads one's directives, `runner` compiles and runs it, and `report` prints what
//! `messages`, `scan` and `bodies` made of the results.
//!
//! Invariant: whatever is not understood, be it a directive, a selector or a pattern, is UNRESOLVED and fails the run.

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

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;

use report::Report;
use tools::Tools;

/// Whatever keeps a test, or the whole run, from reaching a verdict.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Result<T> = std::result::Result<T, Error>;

/// Runs DejaGnu-style tests against rgcc
#[derive(Parser)]
#[command(name = "rgcc-dg", version)]
struct Arguments {
    /// Test files, and folders of them
    #[arg(default_value = "testsuite")]
    paths: Vec<PathBuf>,
    /// Run only tests whose path contains GLOB (repeatable)
    #[arg(short, long, value_name = "GLOB")]
    filter: Vec<String>,
    /// Run each test once for each of these comma-separated flags, in place of its dg-levels
    #[arg(long, value_name = "FLAGS,...", value_delimiter = ',', allow_hyphen_values = true)]
    levels: Vec<String>,
    /// Flags for every test, before its own
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    flags: String,
    /// The compiler [default: the rgcc beside this program]
    #[arg(long, value_name = "FILE")]
    rgcc: Option<PathBuf>,
    /// The command that runs a test program [default: QEMU for the test's target]
    #[arg(long, value_name = "COMMAND")]
    emulator: Option<String>,
    /// Write every result to FILE in DejaGnu's summary format
    #[arg(long, value_name = "FILE")]
    sum: Option<PathBuf>,
    /// Seconds allowed for each compilation and each run
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    timeout: u32,
    /// How many tests to run at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Print the results that are as expected too
    #[arg(short, long)]
    verbose: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("rgcc-dg: error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Whether every result was as expected.
fn run(arguments: &Arguments) -> Result<bool> {
    let files = suite::find_tests(&arguments.paths, &arguments.filter)?;
    let tools = Tools::new(arguments)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0)).build()?;
    let run_file = |file: &PathBuf| {
        let outcomes = runner::run_file(file, &arguments.levels, &tools);
        report::print(&outcomes, arguments.verbose).map(|()| outcomes)
    };
    let outcomes: std::io::Result<Vec<_>> = pool.install(|| files.par_iter().with_max_len(1).map(run_file).collect());
    let report = Report(outcomes?.into_iter().flatten().collect());
    if let Some(path) = &arguments.sum {
        std::fs::write(path, report.sum_file(tools.triple()))
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    report.print_totals()?;
    Ok(report.is_as_expected())
}
