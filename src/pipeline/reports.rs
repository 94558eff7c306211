//! What the manager can tell about a run: dump files, `-fdump-passes` and `-ftime-report`.

use super::manager::Instance;
use super::tree::{Node, Pipeline};
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::Symbol;
use crate::options::{DumpRequest, Options, PassFamily};
use crate::support::source::Location;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering;

pub fn list_passes(pipeline: &Pipeline, instances: &[Instance], log: &mut dyn Write) -> io::Result<()> {
    pipeline.nodes().into_iter().try_for_each(|(node, depth)| {
        let label = format!("{:indent$}{}", "", node.title(), indent = 3 * (depth + 1));
        writeln!(log, "{label:50}:  {}", if instances[node.index].gate { "ON" } else { "OFF" })
    })
}

/// CPU time in each pass, over all its instances and all threads.
pub fn report_times(pipeline: &Pipeline, instances: &[Instance], log: &mut dyn Write) -> io::Result<()> {
    let mut by_pass = BTreeMap::<_, u64>::new();
    for (node, _) in pipeline.nodes() {
        let name = format!("{}-{}", node.pass.family().name(), node.info.name);
        *by_pass.entry(name).or_default() += instances[node.index].nanoseconds.load(Ordering::Relaxed);
    }
    let total = by_pass.values().sum::<u64>().max(1);
    let mut rows: Vec<_> = by_pass.into_iter().filter(|&(_, time)| time > 0).collect();
    rows.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
    rows.push(("TOTAL".to_owned(), total));
    writeln!(log, "Time variable{:>34}", "seconds")?;
    rows.into_iter().try_for_each(|(name, time)| {
        writeln!(log, " {name:35}: {:9.4} ({:3.0}%)", time as f64 / 1e9, 100.0 * time as f64 / total as f64)
    })
}

/// One function's part of a dump.
pub struct DumpPart {
    pub text: String,
    pub graph: String,
}

#[derive(Default)]
pub struct Dump {
    pub heading: String,
    pub functions: BTreeMap<Symbol, DumpPart>,
    pub call_graph: Option<String>,
}

/// Writes the dump of one pass to its file, or to the one that its flag named.
pub fn write_dump(
    options: &Options,
    node: &Node,
    request: &DumpRequest,
    dump: Dump,
    log: &mut dyn Write,
) -> Result<(), Diagnostic> {
    let letter = match node.pass.family() {
        PassFamily::Tree => 't',
        PassFamily::Ipa => 'i',
        PassFamily::Rtl => 'r',
    };
    let usual = options.dumps.base.with_added_extension(format!("{:03}{letter}.{}", node.index + 1, node.name));
    let (text, graphs): (String, String) = dump.functions.into_values().map(|part| (part.text, part.graph)).unzip();
    write(request.file.as_ref().unwrap_or(&usual), &(dump.heading + &text), log)?;
    if request.graph {
        write(&usual.with_added_extension("dot"), &format!("digraph {{\n{graphs}}}\n"), log)?;
    }
    dump.call_graph.map_or(Ok(()), |graph| write(&usual.with_added_extension("calls.dot"), &graph, log))
}

pub fn write(path: &Path, text: &str, log: &mut dyn Write) -> Result<(), Diagnostic> {
    DumpRequest::write(path, text, log).map_err(|cause| unwritable(path, &cause))
}

/// For a report that gathers those of a whole build.
pub fn append(path: &Path, text: &str, log: &mut dyn Write) -> Result<(), Diagnostic> {
    let to_file = || File::options().create(true).append(true).open(path)?.write_all(text.as_bytes());
    DumpRequest::write_stream(path, text, log).unwrap_or_else(to_file).map_err(|cause| unwritable(path, &cause))
}

fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(Location::UNKNOWN, msg!("could not write dump file '{0}': {1}", path.display(), cause))
}
