//! Describes an allocation for `-fdump-rtl-regalloc-details`: a line for each web, with its places and their times.
//!
//! For example, `r130 r134: a0 from bb0 to i7, s1 from i8 to bb3, else frame+16; set at 5:11`.

use super::RegisterFile;
use super::steps::{Point, Steps};
use super::web::{Backing, Webs};
use crate::rtl::{Function, Reg};
use crate::support::source::SourceMap;
use cranelift_entity::SecondaryMap;
use std::collections::BTreeSet;
use std::fmt::Write;

pub fn locations(file: &RegisterFile, func: &Function, sources: &SourceMap, steps: &Steps, webs: &Webs) -> String {
    let mut names = SecondaryMap::<Reg, Vec<String>>::new();
    webs.pseudos().for_each(|reg| names[webs.leader(reg)].push(reg.to_string()));
    let time = |point: Point| {
        steps.insns(point / 2).first().map_or_else(|| steps.block_at(point).to_string(), ToString::to_string)
    };
    let stay = |reg, start, end: Point| {
        format!("{} from {} to {}", file.machine.registers().name(reg), time(start), time(end - 1))
    };
    let mut text = String::new();
    for (leader, web) in webs.iter() {
        let whole = web.reg.iter().flat_map(|&reg| web.segments.iter().map(move |it| (reg, it.start, it.end)));
        let parts = web.stays.iter().map(|it| (it.reg, it.start, it.end));
        let mut places = Vec::from_iter(whole.chain(parts).map(|(reg, start, end)| stay(reg, start, end)));
        let otherwise = if places.is_empty() { "" } else { "else " };
        match web.backing {
            Backing::None => {}
            Backing::Stack(offset) => places.push(format!("{otherwise}frame+{offset}")),
            Backing::Recomputed { .. } => places.push(format!("{otherwise}recomputed")),
        }
        let writers = web.uses.iter().filter(|it| it.writes).filter_map(|it| steps.insns(it.step).first());
        let positions = writers.filter_map(|&insn| sources.position(func[insn].origin.location));
        let positions = BTreeSet::from_iter(positions.map(|it| (it.line, it.column)));
        let positions: String = positions.iter().map(|(line, column)| format!(" {line}:{column}")).collect();
        let heading = if positions.is_empty() { "" } else { "; set at" };
        let _ = writeln!(text, "{}: {}{heading}{positions}", names[leader].join(" "), places.join(", "));
    }
    text
}
