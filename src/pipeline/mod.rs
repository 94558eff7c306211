//! The pass manager: reads `passes.def`, and owns gates, properties, dumps, timing and verification.
//!
//! It never knows what a pass does. Each module that has passes lists them in a `PASSES` table.

mod body;
mod counters;
mod explore;
mod graph;
mod groups;
mod input;
mod manager;
mod order;
mod pass;
pub mod plugins;
mod printed;
mod remarks;
mod reports;
mod run;
mod stack_usage;
mod syntax;
mod tree;
mod workers;

pub use input::read_dump;
pub use order::bottom_up_waves;
pub use pass::*;

use crate::diagnostics::{Diagnostic, Diagnostics, msg};
use crate::gimple::Module;
use crate::options::{Options, PassFamily};
use crate::rtl;
use crate::support::source::{Location, SourceMap, SourceText};
use crate::target::{Target, Targets};
use manager::Manager;
use plugins::Plugins;
use std::io::Write;
use tree::{PassNames, Pipeline};

const PASSES: &[&[Pass]] = &[groups::PASSES, crate::gimple::passes::PASSES, crate::ipa::PASSES, rtl::passes::PASSES];

/// A unit to compile. `expanded` holds the functions that were read as RTL.
pub struct Unit {
    pub module: Module,
    pub expanded: Vec<rtl::Function>,
}

/// Gives the unit's assembly, or `None` after an error. Reports that flags ask for go to `log`.
pub fn compile(
    mut unit: Unit,
    options: &Options,
    target: &dyn Target,
    plugins: &Plugins,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
    log: &mut dyn Write,
) -> Option<Vec<u8>> {
    let targets = Targets { unit: target, options };
    // Before the pipeline's own files join the sources.
    unit.module.debug_info.iter_mut().for_each(|info| info.number_files(sources));
    let loaded = load(options, target, plugins, sources).and_then(|pipeline| {
        check_pass_names(options, &pipeline)?;
        let start = starting_point(options, &pipeline, !unit.expanded.is_empty())?;
        Ok((input::join(&mut unit, &pipeline, start, target)?, pipeline))
    });
    let (start, pipeline) = loaded.map_err(|error| diagnostics.report(error)).ok()?;
    let Unit { mut module, expanded } = unit;
    let environment = Environment { options, target, sources, plugins };
    let mut functions = Manager::new(environment, &pipeline, start).compile(&mut module, expanded, diagnostics, log)?;
    targets.enclose(&module, &mut functions);
    Some(rtl::r#final::write_unit(&module, &functions, options, target, sources))
}

/// A file of the user's places the target's passes too.
fn load(
    options: &Options,
    target: &dyn Target,
    plugins: &Plugins,
    sources: &mut SourceMap,
) -> Result<Pipeline, Diagnostic> {
    let built_in = |name: &'static str, text: &str| (name.into(), SourceText::new(text.into()));
    let files = match &options.passes_file {
        Some(path) => vec![(path.to_string_lossy(), SourceText::read(path))],
        None => vec![
            built_in("passes.def", include_str!("../../passes.def")),
            built_in("the target's passes.def", target.passes().insertions),
        ],
    };
    let (mut pipeline, mut passes) = (Pipeline::default(), [&PASSES.concat(), target.passes().table].concat());
    for name in plugins.passes.iter().map(|(_, pass)| pass.name()) {
        if passes.iter().any(|pass| pass.family() == PassFamily::Tree && pass.info().name == name) {
            return Err(Diagnostic::error(Location::UNKNOWN, msg!("there is a pass '{0}' already", name)));
        }
        passes.push(Pass::Custom(name));
    }
    let passes = PassNames::of(&passes);
    for (name, text) in files {
        let unreadable = |cause| Diagnostic::fatal(Location::UNKNOWN, msg!("{0}: {1}", name, cause));
        let text = text.map_err(unreadable)?;
        let start = sources.add_file(&name, text.clone(), Location::UNKNOWN).map_err(unreadable)?;
        pipeline.extend(&syntax::parse(text.bytes(), start)?, &passes)?;
    }
    pipeline.finish()?;
    let is_placed = |name: &str| pipeline.nodes().iter().any(|(node, _)| node.is_named(PassFamily::Rtl, name));
    if let Some(name) = target.needed_passes().iter().find(|name| !is_placed(name)) {
        return Err(Diagnostic::error(
            Location::UNKNOWN,
            msg!("this machine needs 'pass_rtl_{0}' in the pipeline", name),
        ));
    }
    for (anchor, pass) in &plugins.passes {
        pipeline.add_custom(anchor, pass.name())?;
    }
    Ok(pipeline)
}

/// As in GCC, turning an unknown pass on or off is an error. Dumping one is not, as GCC's tests ask for many.
fn check_pass_names(options: &Options, pipeline: &Pipeline) -> Result<(), Diagnostic> {
    let nodes = pipeline.nodes();
    let unknown =
        options.dumps.overrides.iter().find(|it| !nodes.iter().any(|(node, _)| node.is_named(it.family, &it.pass)));
    unknown.map_or(Ok(()), |it| {
        let message = msg!("there is no {0} pass '{1}'; -fdump-passes lists them", it.family.name(), it.pass);
        Err(Diagnostic::error(Location::UNKNOWN, message))
    })
}

/// The index of the first node to run: the one that `--start-at` names, or else the first that takes the input's IR.
fn starting_point(options: &Options, pipeline: &Pipeline, is_rtl: bool) -> Result<usize, Diagnostic> {
    let nodes = pipeline.nodes();
    let mut candidates = nodes.iter().map(|(node, _)| node).filter(|node| matches!(node.pass, Pass::Rtl(_)) == is_rtl);
    let Some(name) = &options.start_at else {
        return Ok(candidates.next().map_or(0, |node| node.index));
    };
    let start = candidates.find(|node| node.is_named(node.pass.family(), name));
    start
        .map(|node| node.index)
        .ok_or_else(|| Diagnostic::error(Location::UNKNOWN, msg!("no pass '{0}' takes this input", name)))
}
