//! Flags that look inside the compiler: dumps, single passes turned on or off, and debug counters.

use super::RemarkRequest;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The word after `-fdump-`, `-fdisable-` or `-fenable-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PassFamily {
    Tree,
    Ipa,
    Rtl,
}

impl PassFamily {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Ipa => "ipa",
            Self::Rtl => "rtl",
        }
    }

    /// Splits `tree-ccp1` into its family and the rest.
    fn split(text: &str) -> Option<(Self, &str)> {
        let (name, rest) = text.split_once('-')?;
        let family = [Self::Tree, Self::Ipa, Self::Rtl].into_iter().find(|family| family.name() == name)?;
        (!rest.is_empty()).then_some((family, rest))
    }
}

#[derive(Clone, Debug, Default)]
pub struct DumpOptions {
    pub requests: Vec<DumpRequest>,
    /// `-fdisable-*` and `-fenable-*`, in order.
    pub overrides: Vec<PassOverride>,
    pub counter_limits: Vec<DebugCounterLimit>,
    pub remarks: Vec<RemarkRequest>,
    /// `--explore=FILE`
    pub page: Option<PathBuf>,
    /// `-fmd-coverage=FILE`
    pub coverage: Option<PathBuf>,
    /// `--crash-in=KIND-PASS`
    pub crash_in: Option<String>,
    /// `-dp`: mark each instruction with its pattern.
    pub annotate_assembly: bool,
    /// How the names of dump files start, such as `out/f.c`. The driver sets it for each input.
    pub base: PathBuf,
}

/// `-fdump-FAMILY-PASS[-details][-graph][-diff][=FILE]`.
#[derive(Clone, Debug)]
pub struct DumpRequest {
    pub family: PassFamily,
    /// A pass's name, with or without its instance number, or `all`.
    pub pass: String,
    pub details: bool,
    pub graph: bool,
    pub diff: bool,
    /// Where to write instead of the usual file; `stdout` and `stderr` are the streams.
    pub file: Option<PathBuf>,
}

impl DumpRequest {
    /// Writes a dump to a file, or to the stream that `path` names. `log` stands for standard error.
    pub fn write(path: &Path, text: &str, log: &mut dyn Write) -> io::Result<()> {
        Self::write_stream(path, text, log).unwrap_or_else(|| crate::support::files::replace(path, text.as_bytes()))
    }

    /// `None` if `path` names no stream.
    pub fn write_stream(path: &Path, text: &str, log: &mut dyn Write) -> Option<io::Result<()>> {
        match path.to_str()? {
            "stdout" | "-" => Some(io::stdout().write_all(text.as_bytes())),
            "stderr" => Some(log.write_all(text.as_bytes())),
            _ => None,
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (text, file) = text.split_once('=').map_or((text, None), |(text, file)| (text, Some(file.into())));
        let (family, mut pass) = PassFamily::split(text)?;
        let (mut details, mut graph, mut diff) = (false, false, false);
        while let Some((rest, modifier)) = pass.rsplit_once('-') {
            match modifier {
                "details" | "all" | "stats" => details = true,
                "graph" => graph = true,
                "diff" => diff = true,
                // These vary the layout of GCC's dumps; ours have one.
                "blocks" | "lineno" | "slim" | "vops" | "alias" => {}
                _ => break,
            }
            pass = rest;
        }
        Some(Self { family, pass: pass.to_owned(), details, graph, diff, file })
    }
}

/// `-fdisable-FAMILY-PASS[=FUNCTION,...]` or `-fenable-...`.
#[derive(Clone, Debug)]
pub struct PassOverride {
    pub family: PassFamily,
    /// A pass's name, with or without its instance number.
    pub pass: String,
    pub enabled: bool,
    /// The functions that it applies to; empty is all of them.
    pub functions: Vec<String>,
}

impl PassOverride {
    pub(super) fn parse(text: &str, enabled: bool) -> Option<Self> {
        let (text, functions) = text.split_once('=').unwrap_or((text, ""));
        let (family, pass) = PassFamily::split(text)?;
        let functions = functions.split_terminator(',').map(str::to_owned).collect();
        Some(Self { family, pass: pass.to_owned(), enabled, functions })
    }
}

/// One item of `-fdbg-cnt=NAME:[LOW-]HIGH[:...],...`. Transformations are counted from 1.
#[derive(Clone, Debug)]
pub struct DebugCounterLimit {
    pub name: String,
    pub allowed: Vec<RangeInclusive<u64>>,
}

impl DebugCounterLimit {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (name, ranges) = text.split_once(':')?;
        let parse_range = |range: &str| {
            let (low, high) = range.split_once('-').unwrap_or(("1", range));
            Some(low.parse().ok()?..=high.parse().ok()?)
        };
        Some(Self { name: name.to_owned(), allowed: ranges.split(':').map(parse_range).collect::<Option<_>>()? })
    }
}
