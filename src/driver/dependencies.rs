//! What tells a build system which files an object depends on: the make rule of `-M`, and line markers for caches.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use super::file_error;
use crate::c::preprocess::quoted;
use crate::diagnostics::Message;
use crate::options::DependencyOptions;

const LINE_WIDTH: usize = 76;

/// The rule that makes `default_target`, unless `options` name others, depend on `source` and `others`.
pub fn rule(options: &DependencyOptions, default_target: &Path, source: Option<&Path>, others: &[&Path]) -> String {
    let quote_path = |path: &Path| quote(&path.to_string_lossy());
    let mut targets: Vec<_> =
        options.targets.iter().map(|(name, raw)| if *raw { quote(name) } else { name.clone() }).collect();
    if targets.is_empty() {
        targets.push(quote_path(default_target));
    }
    let mut text = targets.join(" ") + ":";
    let mut line_start = 0;
    for name in source.iter().chain(others).map(|path| quote_path(path)) {
        if text.len() - line_start + name.len() > LINE_WIDTH {
            text += " \\\n";
            line_start = text.len();
        }
        text += " ";
        text += &name;
    }
    text += "\n";
    if options.phony_targets {
        text.extend(others.iter().map(|path| quote_path(path) + ":\n"));
    }
    text
}

/// Line markers that name `files` and carry a digest of them, to go before the preprocessed text of `source`.
/// A cache such as ccache knows a compilation only by that text and by the files that it names.
pub fn markers(source: &str, files: &[&Path]) -> Result<String, Message> {
    let mut text = String::new();
    for path in files {
        let mut digest = DefaultHasher::new();
        digest.write(&std::fs::read(path).map_err(|error| file_error(path, &error))?);
        let (source, name, digest) = (quoted(source), quoted(&path.to_string_lossy()), digest.finish());
        text += &format!("# 0 {source}\n# 1 {name} 1\n# 1 \"<digest {digest:016x}>\"\n# 0 {source} 2\n");
    }
    Ok(text)
}

/// `name` as make reads it back.
fn quote(name: &str) -> String {
    let mut quoted = String::new();
    let mut backslashes = 0;
    for character in name.trim_start_matches("./").chars() {
        match character {
            ' ' | '\t' | '#' => quoted.extend(std::iter::repeat_n('\\', backslashes + 1)),
            '$' => quoted.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        quoted.push(character);
    }
    quoted
}
