//! Reads a dump back, so that the pipeline can start from any pass.

use std::fmt::Display;
use std::sync::Arc;

use super::tree::Pipeline;
use super::{Properties, Unit};
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::{self, Module};
use crate::options::Language;
use crate::rtl::{self, Stage};
use crate::support::source::{Location, SourceMap, SourceText};
use crate::target::{Target, Targets};

/// `language` is RTL or GIMPLE.
pub fn read_dump(
    language: Language,
    name: &str,
    text: &Arc<SourceText>,
    targets: Targets,
    sources: &mut SourceMap,
) -> Result<Unit, Box<Diagnostic>> {
    let unreadable = |cause: &dyn Display| Diagnostic::error(Location::UNKNOWN, msg!("{0}: {1}", name, cause));
    let start = sources.add_file(name, text.clone(), Location::UNKNOWN).map_err(|cause| unreadable(&cause))?;
    let text = &*text.text();
    let (module, expanded) = if language == Language::Rtl {
        rtl::text::read_unit(text, start, targets.unit)?
    } else {
        let module = gimple::text::read(text, targets);
        (module.map_err(|(offset, fault)| Diagnostic::error(start.plus(offset), msg!("{0}", fault)))?, Vec::new())
    };
    Ok(Unit { module: Module { file_name: name.to_owned(), ..module }, expanded })
}

/// The index of the node at which RTL joins the pipeline: `start`, or else the first that its stage leaves to run.
/// Where `start` skips a stage, the functions have to be fit for what follows it.
pub fn join(unit: &mut Unit, pipeline: &Pipeline, mut start: usize, target: &dyn Target) -> Result<usize, Diagnostic> {
    let Some(latest) = unit.expanded.iter().map(|func| func.stage).max() else { return Ok(start) };
    let (nodes, mut reached) = (pipeline.nodes(), Stage::Pseudos);
    for (stage, property) in [(Stage::Allocated, Properties::ALLOCATED), (Stage::Framed, Properties::FRAMED)] {
        let provider = nodes.iter().position(|(node, _)| node.info.provides.contains(property));
        let Some(provider) = provider.filter(|&index| index < start || stage <= latest) else { break };
        (start, reached) = (start.max(provider + 1), stage);
    }
    for func in unit.expanded.iter_mut().filter(|func| func.stage < reached) {
        let location = unit.module.symbols[func.symbol].location;
        func.stage = reached;
        rtl::text::check(func, target).map_err(|fault| Diagnostic::error(location, msg!("invalid RTL: {0}", fault)))?;
    }
    Ok(start)
}
