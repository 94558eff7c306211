//! Section anchors: finds variables that will lie close together, so that one address serves for all of them.
//!
//! Variables are written in the order of their symbols, so the distance between two in one section is known beforehand.
//! The first of a run is the anchor of the others. Expand uses it in a function that names more than one of the run.

use super::sections::Section;
use super::unit::{alignment, has_storage};
use crate::gimple::{Linkage, Symbol};
use crate::options::Options;
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass};
use crate::support::memory::Align;
use hashbrown::HashMap;

pub struct Anchors;

/// The variables of a section from an anchor on.
struct Run {
    anchor: Symbol,
    align: Align,
    end: u64,
}

impl SimpleIpaPass for Anchors {
    fn info(&self) -> PassInfo {
        PassInfo::new("anchors")
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.section_anchors && !options.flags.data_sections
    }

    fn execute(&self, cx: &mut IpaContext) {
        let Some(reach) = cx.target.machine().integer("MAX_ANCHOR_OFFSET") else { return };
        let is_library = cx.target.position_independence().is_library();
        let mut runs = HashMap::<String, Run>::new();
        for (symbol, data) in
            cx.module.symbols.iter_mut().filter(|(_, data)| has_storage(data) && data.linkage != Linkage::Common)
        {
            let Some(variable) = data.variable().filter(|it| it.thread_local.is_none()) else { continue };
            let (size, align) = (variable.size.unwrap_or(0), alignment(data, variable, cx.target));
            let section = Section::of_variable(data, variable, align, cx.options, cx.target);
            // Small data is reached from the global pointer, and the linker may move or replace the rest of these.
            let is_fixed = (data.is_local() || (data.linkage == Linkage::External && !is_library))
                && size > cx.target.assembler().small_data_limit
                && data.section.is_none()
                && !variable.is_mergeable;
            let before = runs.remove(&section.name).filter(|_| is_fixed);
            let run = before.filter(|run| align <= run.align && run.end < reach as u64);
            let run = run.unwrap_or(Run { anchor: symbol, align, end: 0 });
            let offset = run.end.next_multiple_of(align.bytes());
            if let Some(variable) = data.variable_mut().filter(|_| is_fixed) {
                variable.anchor = Some((run.anchor, offset));
                runs.insert(section.name, Run { end: offset + size, ..run });
            }
        }
    }
}
