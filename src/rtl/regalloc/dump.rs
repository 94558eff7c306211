//! Describes an allocation for `-fdump-rtl-regalloc-details`: a line for each web, with its places and their times.
//!
//! For example, `r130 r134: a0 from bb0 to i7, s1 from i8 to bb3, else frame+16; set at 5:11`.

use super::RegisterFile;
use super::scan::Intervals;
use super::steps::{Point, Steps};
use super::web::{Backing, Webs};
use crate::rtl::{Function, Insn, Reg, Role};
use crate::support::source::SourceMap;
use cranelift_entity::SecondaryMap;
use std::collections::BTreeSet;

pub struct Dumper<'a> {
    pub file: &'a RegisterFile<'a>,
    pub func: &'a Function,
    pub sources: &'a SourceMap,
}

impl Dumper<'_> {
    pub fn webs(&self, steps: &Steps, webs: &Webs) -> String {
        let mut names = SecondaryMap::<Reg, Vec<String>>::new();
        webs.pseudos().for_each(|reg| names[webs.leader(reg)].push(reg.to_string()));
        let time = |point: Point| {
            steps.insns(point / 2).first().map_or_else(|| steps.block_at(point).to_string(), ToString::to_string)
        };
        let mut text = String::new();
        for (leader, web) in webs.iter() {
            let whole = web.reg.iter().flat_map(|&reg| web.segments.iter().map(move |it| (reg, it.start, it.end)));
            let stays = whole.chain(web.stays.iter().map(|it| (it.reg, it.start, it.end)));
            let mut places =
                Vec::from_iter(stays.map(|(reg, start, end)| self.stay(reg, &time(start), &time(end - 1))));
            let otherwise = if places.is_empty() { "" } else { "else " };
            match web.backing {
                Backing::None => {}
                Backing::Stack(offset) => places.push(format!("{otherwise}frame+{offset}")),
                Backing::Recomputed { .. } => places.push(format!("{otherwise}recomputed")),
            }
            let writers = web.uses.iter().filter(|it| it.writes).filter_map(|it| steps.insns(it.step).first());
            text += &self.line(&names[leader].join(" "), &places.join(", "), writers);
        }
        text
    }

    pub fn intervals(&self, intervals: &Intervals) -> String {
        let (func, mut times, mut writers) = (self.func, Vec::new(), SecondaryMap::<Reg, Vec<Insn>>::new());
        for &block in func.cfg.reverse_postorder().iter() {
            times.push(block.to_string());
            for &insn in &func[block].insns {
                times.push(insn.to_string());
                func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
                    writers[reg].extend((role != Role::Use).then_some(insn))
                });
            }
        }
        let lines = intervals.iter().filter_map(|(pseudo, it)| {
            let place = self.stay(it.reg.expand()?, &times[it.start as usize / 2], &times[(it.end as usize - 1) / 2]);
            Some(self.line(&pseudo.to_string(), &place, writers[pseudo].iter()))
        });
        lines.collect()
    }

    fn stay(&self, reg: Reg, start: &str, end: &str) -> String {
        format!("{} from {start} to {end}", self.file.machine.registers().name(reg))
    }

    fn line<'i>(&self, names: &str, places: &str, writers: impl Iterator<Item = &'i Insn>) -> String {
        let positions = writers.filter_map(|&insn| self.sources.position(self.func[insn].origin.location));
        let positions = BTreeSet::from_iter(positions.map(|it| (it.line, it.column)));
        let positions: String = positions.iter().map(|(line, column)| format!(" {line}:{column}")).collect();
        let heading = if positions.is_empty() { "" } else { "; set at" };
        format!("{names}: {places}{heading}{positions}\n")
    }
}
