//! Answers to `--help`, `--version` and the `-dump*` and `-print-*` flags.

use std::path::PathBuf;

use super::installation::{DEFAULT_VARIANT, Installation, find_file};
use crate::diagnostics::{Message, msg};
use crate::options::{Query, help};
use crate::target::{Target, machine_flags};

/// The GCC whose macros rgcc predefines.
const GCC_VERSION: [&str; 3] = ["14", "2", "0"];

pub fn answer(query: &Query, target: &dyn Target, installation: Option<&Installation>) -> Result<String, Message> {
    let library_folders = || installation.map(Installation::library_folders).unwrap_or_default();
    let library = |name| find_file(&library_folders(), name).map_or(name.to_owned(), |path| path.display().to_string());
    let list =
        |folders: Vec<PathBuf>| folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(":");
    Ok(match query {
        Query::Help(topic) => help::text(topic.as_deref(), &help::sections(machine_flags(Some(target.triple()))))?,
        Query::ManualPage => help::manual::page(&help::sections(machine_flags(None))),
        Query::Completions(shell) => help::completions::script(shell, &help::sections(machine_flags(None)))?,
        Query::Version => version(),
        Query::MajorVersion => GCC_VERSION[0].to_owned(),
        Query::FullVersion => GCC_VERSION.join("."),
        Query::Machine => target.triple().to_owned(),
        Query::SearchFolders => {
            let programs = installation.map(Installation::program_folders).unwrap_or_default();
            format!("programs: ={}\nlibraries: ={}", list(programs), list(library_folders()))
        }
        Query::Sysroot => list(installation.and_then(|found| found.sysroot.clone()).into_iter().collect()),
        Query::LibgccPath => library("libgcc.a"),
        Query::FilePath(name) => library(name),
        Query::ProgramPath(name) => installation
            .and_then(|found| found.program(name).ok())
            .map_or(name.clone(), |path| path.display().to_string()),
        Query::MultilibFolder | Query::MultilibOsFolder => {
            installation.and_then(Installation::variant).map_or(DEFAULT_VARIANT.to_owned(), |variant| variant.folder)
        }
        Query::Multilibs => {
            installation.iter().flat_map(|found| found.variants()).map(multilib_line).collect::<Vec<_>>().join("\n")
        }
        Query::Multiarch => {
            installation.filter(|found| found.is_hosted()).map(|found| found.triple.clone()).unwrap_or_default()
        }
    })
}

/// Meson knows a GCC-like compiler by the Foundation's name, and takes the first number for its version.
pub fn version() -> String {
    let relation = msg!("It takes the flags of the Free Software Foundation's GCC, and is no part of it.");
    format!("rgcc (GCC {} compatible) {}\n{relation}", GCC_VERSION.join("."), env!("CARGO_PKG_VERSION"))
}

/// The line of `-v` in which DejaGnu and many build scripts look for the version.
pub fn version_line() -> String {
    format!("gcc version {} (compatible; rgcc {})", GCC_VERSION.join("."), env!("CARGO_PKG_VERSION"))
}

/// `ARCH/ABI;@march=ARCH@mabi=ABI`.
fn multilib_line(variant: String) -> String {
    match variant.split_once('/') {
        Some((architecture, abi)) => format!("{variant};@march={architecture}@mabi={abi}"),
        None => variant + ";",
    }
}
