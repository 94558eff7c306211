//! What tells a build system which files an object depends on: the make rule of `-M`, and line markers for caches.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use super::file_error;
use crate::c::preprocess::quoted;
use crate::diagnostics::{Message, msg};
use crate::options::DependencyOptions;

const LINE_WIDTH: usize = 76;
const DIGEST_MARKER: &str = "# 1 \"<digest ";

/// The rule that makes `default_target`, unless `options` name others, depend on `source` and `others`.
pub fn rule(options: &DependencyOptions, default_target: &Path, source: Option<&Path>, others: &[&Path]) -> String {
    let quote_path = |path: &Path, position| quote(&path.to_string_lossy(), position);
    let mut targets: Vec<_> = options
        .targets
        .iter()
        .map(|(name, raw)| if *raw { quote(name, Position::Target) } else { name.clone() })
        .collect();
    if targets.is_empty() {
        targets.push(quote_path(default_target, Position::Target));
    }
    let mut text = targets.join(" ") + ":";
    let mut line_start = 0;
    for (index, path) in source.iter().chain(others).enumerate() {
        let name = quote_path(path, if index == 0 { Position::FirstPrerequisite } else { Position::LaterPrerequisite });
        if text.len() - line_start + name.len() > LINE_WIDTH {
            text += " \\\n";
            line_start = text.len();
        }
        text += " ";
        text += &name;
    }
    text += "\n";
    if options.phony_targets {
        text.extend(others.iter().map(|path| quote_path(path, Position::Target) + ":\n"));
    }
    text
}

/// Line markers that name `files` and carry a digest of them, to go before the preprocessed text of `source`.
/// A cache such as ccache knows a compilation only by that text and by the files that it names.
pub fn markers(source: &str, files: &[&Path]) -> Result<String, Message> {
    let mut text = String::new();
    for path in files {
        let (source, name, digest) = (quoted(source), quoted(&path.to_string_lossy()), digest_marker(path)?);
        text += &format!("# 0 {source}\n# 1 {name} 1\n{digest}\n# 0 {source} 2\n");
    }
    Ok(text)
}

/// Under distcc another machine compiles the preprocessed text, with its own copies of `files`. Those must not be stale.
pub fn check_markers(source: &str, text: &[u8], files: &[&Path]) -> Result<(), Message> {
    let head = text.split(|&byte| byte == b'\n').take_while(|line| line.starts_with(b"# "));
    for (marker, path) in head.filter(|line| line.starts_with(DIGEST_MARKER.as_bytes())).zip(files) {
        if marker != digest_marker(path)?.as_bytes() {
            return Err(msg!("{0} was preprocessed with another version of '{1}'", source, path.display()));
        }
    }
    Ok(())
}

fn digest_marker(path: &Path) -> Result<String, Message> {
    let mut digest = DefaultHasher::new();
    digest.write(&std::fs::read(path).map_err(|error| file_error(path, &error))?);
    Ok(format!("{DIGEST_MARKER}{:016x}>\"", digest.finish()))
}

/// Where a name stands in a rule.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Target,
    FirstPrerequisite,
    LaterPrerequisite,
}

/// `name` as make reads it back. Other tools read these rules too, so a character is quoted only where make needs that.
fn quote(name: &str, position: Position) -> String {
    let mut quoted = String::new();
    let mut backslashes = 0;
    for character in name.trim_start_matches("./").chars() {
        let added = match character {
            ' ' | '\t' | '#' | ':' | '*' => backslashes + 1,
            '%' if position == Position::Target => backslashes + 1,
            '|' if position != Position::Target => backslashes + 1,
            // Make looks for a recipe twice, and halves the backslashes each time.
            ';' => 3 * (backslashes + 1),
            _ => 0,
        };
        quoted.extend(std::iter::repeat_n('\\', added));
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        match character {
            '$' => quoted += "$$",
            // No backslash keeps this from making the line an assignment.
            '=' if position != Position::LaterPrerequisite => quoted += "$(if ,,=)",
            _ => quoted.push(character),
        }
    }
    quoted
}
