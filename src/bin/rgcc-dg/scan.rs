//! The `dg-final` checks, which look at the files that a compilation left.

use std::path::Path;

use wildmatch::WildMatch;

use crate::report::Check;
use crate::selector::{Expectation, Scope};
use crate::suite::read_text;
use crate::translation::{msg, msg_plural};
use crate::{Result, bodies, tcl};

/// What a compilation left.
pub struct Products<'a> {
    pub source: &'a str,
    pub folder: &'a Path,
    /// The assembly, or the preprocessed text.
    pub output: &'a Path,
}

/// How many matches a scan wants.
enum Wanted {
    AtLeast(usize),
    AtMost(usize),
    Exactly(usize),
}

/// Runs one `dg-final`, given as its words.
pub fn run_final(words: &[String], products: &Products, scope: &Scope) -> Result<Vec<Check>> {
    let (command, arguments) = words.split_first().ok_or(msg!("dg-final is empty"))?;
    match command.as_str() {
        "check-function-bodies" => bodies::check(arguments, products, scope),
        // The whole folder is removed after the test.
        "cleanup-saved-temps" => Ok(Vec::new()),
        _ => Ok(scan(command, arguments, products, scope)?.into_iter().collect()),
    }
}

/// `scan-SUBJECT[-not|-times|-bound] [FILE] PATTERN [COUNT] [PASS] [SELECTOR]`.
fn scan(command: &str, arguments: &[String], products: &Products, scope: &Scope) -> Result<Option<Check>> {
    let mut rest = arguments.iter();
    let mut next = || rest.next().ok_or_else(|| msg!("{0} lacks an argument", command));
    let (subject, form) = match command.rsplit_once('-') {
        Some((subject, form @ ("not" | "times" | "bound"))) => (subject, form),
        _ => (command, ""),
    };
    let dump_letter = match subject {
        "scan-assembler" | "scan-file" => None,
        "scan-tree-dump" => Some('t'),
        "scan-ipa-dump" => Some('i'),
        "scan-rtl-dump" => Some('r'),
        _ => return Err(msg!("unknown dg-final command '{0}'", command).into()),
    };
    let file = if subject == "scan-file" { products.folder.join(next()?) } else { products.output.to_owned() };
    let pattern = next()?;
    let wanted = match form {
        "not" => Wanted::Exactly(0),
        "times" => Wanted::Exactly(next()?.parse()?),
        "bound" => bound(next()?, next()?.parse()?)?,
        _ => Wanted::AtLeast(1),
    };
    let dump = dump_letter.map(|letter| next().map(|pass| format!("*.???{letter}.{pass}"))).transpose()?;
    let expectation = scope.expectation(rest.next())?;
    if rest.next().is_some() {
        return Err(msg!("{0} has too many arguments", command).into());
    }
    if expectation == Expectation::Skip {
        return Ok(None);
    }

    let text = match dump {
        Some(glob) => read_dump(products.folder, &glob)?,
        None => read_text(&file)?,
    };
    let found = tcl::regex(pattern)?.find_iter(&text).try_fold(0, |count, found| found.map(|_| count + 1))?;
    let passed = match wanted {
        Wanted::AtLeast(count) => found >= count,
        Wanted::AtMost(count) => found <= count,
        Wanted::Exactly(count) => found == count,
    };
    let name = format!("{command} {}", arguments.join(" ").replace('\t', "\\t").replace('\n', "\\n"));
    Ok(Some(Check::new(name, passed, expectation, || {
        format!("{}\n{text}", msg_plural!(found, "found {0} time in:", "found {0} times in:", found))
    })))
}

fn bound(comparison: &str, count: usize) -> Result<Wanted> {
    Ok(match comparison {
        ">=" => Wanted::AtLeast(count),
        ">" => Wanted::AtLeast(count.saturating_add(1)),
        "<=" => Wanted::AtMost(count),
        "<" if count > 0 => Wanted::AtMost(count - 1),
        _ => return Err(msg!("bad bound '{0} {1}'", comparison, count).into()),
    })
}

fn read_dump(folder: &Path, glob: &str) -> Result<String> {
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    match names.iter().filter(|name| WildMatch::new(glob).matches(name)).collect::<Vec<_>>()[..] {
        [name] => read_text(&folder.join(name)),
        _ => Err(msg!("no single dump file matches {0} among: {1}", glob, names.join(" ")).into()),
    }
}
