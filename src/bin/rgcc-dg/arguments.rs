//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;

/// Runs DejaGnu-style tests against rgcc
#[derive(Parser)]
#[command(name = "rgcc-dg", version)]
pub struct Arguments {
    /// Test files, and folders of them
    #[arg(default_value = "testsuite")]
    pub paths: Vec<PathBuf>,
    /// Run only tests whose path contains GLOB (repeatable)
    #[arg(short, long, value_name = "GLOB")]
    pub filter: Vec<String>,
    /// Run each test once for each of these comma-separated flags, in place of its dg-levels
    #[arg(long, value_name = "FLAGS,...", value_delimiter = ',', allow_hyphen_values = true)]
    pub levels: Vec<String>,
    /// Flags for every test, before its own
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub flags: String,
    /// The compiler [default: the rgcc beside this program]
    #[arg(long, value_name = "FILE")]
    pub rgcc: Option<PathBuf>,
    /// The command that runs a test program [default: QEMU for the test's target]
    #[arg(long, value_name = "COMMAND")]
    pub emulator: Option<String>,
    /// Write every result to FILE in DejaGnu's summary format
    #[arg(long, value_name = "FILE")]
    pub sum: Option<PathBuf>,
    /// Leave the working folder of each test in FOLDER
    #[arg(long, value_name = "FOLDER")]
    pub keep: Option<PathBuf>,
    /// Seconds allowed for each compilation and each run
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    pub timeout: u32,
    /// How many tests to run at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print the results that are as expected too
    #[arg(short, long)]
    pub verbose: bool,
}
