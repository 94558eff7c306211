//! Reads a dump back, so that the pipeline can start from any pass.

use std::fmt::Display;
use std::sync::Arc;

use super::Unit;
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::{self, Module, Type};
use crate::options::Language;
use crate::rtl;
use crate::support::source::{Location, SourceMap, SourceText};
use crate::target::Target;

/// `language` is RTL or GIMPLE.
pub fn read_dump(
    language: Language,
    name: &str,
    text: &Arc<SourceText>,
    target: &dyn Target,
    sources: &mut SourceMap,
) -> Result<Unit, Box<Diagnostic>> {
    let unreadable = |cause: &dyn Display| Diagnostic::error(Location::UNKNOWN, msg!("{0}: {1}", name, cause));
    let start = sources.add_file(name, text.clone(), Location::UNKNOWN).map_err(|cause| unreadable(&cause))?;
    let text = &*text.text();
    let (module, expanded) = if language == Language::Rtl {
        rtl::text::read_unit(text, start, target)?
    } else {
        let module = gimple::text::read(text, Type::pointer(target.layout().pointer));
        (module.map_err(|(offset, fault)| Diagnostic::error(start.plus(offset), msg!("{0}", fault)))?, Vec::new())
    };
    Ok(Unit { module: Module { file_name: name.to_owned(), ..module }, expanded })
}
