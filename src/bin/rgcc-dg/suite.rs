//! Finds the test files under some folders, and reads the directives of each.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use crate::translation::msg;
use crate::{Result, tcl};

const TEST_SUFFIXES: [&str; 5] = ["c", "cu", "i", "gimple", "rtl"];
/// Holds files that tests include or link with.
const SUPPORT_FOLDER: &str = "support";
/// Holds directives for every test in its folder and below.
const DEFAULTS_FILE: &str = "defaults.dg";
/// DejaGnu scripts that run every file in their folder, without warnings, though the files say nothing.
const EXECUTE_SCRIPTS: [&str; 2] = ["execute.exp", "ieee.exp"];

/// `{ dg-NAME ARGUMENT... }`.
#[derive(Clone)]
pub struct Directive {
    pub line: usize,
    pub name: String,
    pub arguments: Vec<String>,
}

pub fn find_tests(paths: &[PathBuf], filters: &[String]) -> Result<Vec<PathBuf>> {
    let filters: Vec<_> = filters.iter().map(|glob| WildMatch::new(&format!("*{glob}*"))).collect();
    let mut tests = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_in_suite) {
            let entry = entry?;
            let path = entry.path();
            let is_test = entry.depth() == 0 || TEST_SUFFIXES.iter().any(|&suffix| has_suffix(path, suffix));
            let is_wanted = filters.is_empty() || filters.iter().any(|glob| glob.matches(&path.to_string_lossy()));
            if entry.file_type().is_file() && is_test && is_wanted {
                tests.push(entry.into_path());
            }
        }
    }
    if tests.is_empty() { Err(msg!("no tests found").into()) } else { Ok(tests) }
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.extension().is_some_and(|own| own == suffix)
}

/// A subfolder with a DejaGnu script is a suite of its own.
fn is_in_suite(entry: &DirEntry) -> bool {
    let has_script =
        || entry.path().read_dir().into_iter().flatten().flatten().any(|file| has_suffix(&file.path(), "exp"));
    entry.depth() == 0 || !entry.file_type().is_dir() || !(entry.file_name() == SUPPORT_FOLDER || has_script())
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The directives that the folders around `test` give it, outermost first.
pub fn default_directives(test: &Path) -> Result<Vec<Directive>> {
    let mut found = Vec::new();
    if EXECUTE_SCRIPTS.iter().any(|script| test.with_file_name(script).exists()) {
        found = directives("{ dg-do run } { dg-additional-options -w }")?;
    }
    let folders: Vec<_> = test.ancestors().skip(1).collect();
    for file in folders.iter().rev().map(|folder| folder.join(DEFAULTS_FILE)).filter(|file| file.exists()) {
        found.extend(directives(&read_text(&file)?)?);
    }
    Ok(found)
}

pub fn directives(text: &str) -> Result<Vec<Directive>> {
    let mut found = Vec::new();
    for (index, mut rest) in text.lines().enumerate() {
        while let Some(brace) = rest.find('{') {
            if !rest[brace + 1..].trim_start().starts_with("dg-") {
                rest = &rest[brace + 1..];
                continue;
            }
            let (mut arguments, after) =
                tcl::command(&rest[brace..]).map_err(|error| msg!("line {0}: {1}", index + 1, error))?;
            found.push(Directive { line: index + 1, name: arguments.remove(0), arguments });
            rest = after;
        }
    }
    Ok(found)
}
