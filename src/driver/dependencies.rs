//! The make rule that the `-M` family asks for.

use std::path::Path;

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
