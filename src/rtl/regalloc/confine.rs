//! Keeps a scalable value in the one register in which its users want it, such as the only one that can hold a mask.
//!
//! Each such use goes through a pseudo of its own, and coalescing will not confine a whole web to so small a class: it
//! could then be split only into memory. Here a web is confined after all, if nothing else wants the register meanwhile.

use super::steps::Steps;
use super::web::Webs;
use crate::rtl::Reg;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

/// `copies` are the destinations and sources of the copies between pseudos.
pub fn run(steps: &Steps, webs: &mut Webs, copies: impl Iterator<Item = (Reg, Reg)>) {
    let is_confined = |webs: &Webs, reg: Reg| webs[reg].home.mode.is_scalable() && webs[reg].home.starts.len() == 1;
    let mut sources = SecondaryMap::<Reg, PackedOption<Reg>>::new();
    let mut wishes = Vec::new();
    // A source that is set again may differ from its copy while both live, and then the two cannot share the register.
    let may_follow = |from: Reg| !is_confined(webs, from) && webs[from].only_write().is_some();
    for (to, from) in copies.filter(|&(to, from)| is_confined(webs, to) && may_follow(from)) {
        sources[to] = from.into();
        wishes.push((steps.weight_at(webs[to].segments[0].start), from, webs[to].home));
    }
    wishes.sort_by(|a, b| b.0.total_cmp(&a.0));

    // For each point, the value that wants the register there.
    let mut claims =
        vec![PackedOption::<Reg>::default(); if wishes.is_empty() { 0 } else { steps.point_count() as usize }];
    let points =
        |webs: &Webs, reg: Reg| Vec::from_iter(webs[reg].segments.iter().map(|it| it.start as usize..it.end as usize));
    for reg in webs.pseudos().filter(|&reg| !wishes.is_empty() && is_confined(webs, reg)) {
        points(webs, reg).into_iter().for_each(|range| claims[range].fill(sources[reg].expand().or(Some(reg)).into()));
    }
    for (_, reg, home) in wishes {
        let web = &webs[reg];
        let may_move =
            web.home.starts.len() > 1 && web.home.starts.intersects(home.starts) && web.home.width == home.width;
        if !may_move || web.segments.iter().any(|it| steps.executed(it.start, it.end).1 > 0.0) {
            continue;
        }
        let ranges = points(webs, reg);
        if ranges
            .iter()
            .all(|range| claims[range.clone()].iter().all(|it| it.expand().is_none_or(|owner| owner == reg)))
        {
            ranges.into_iter().for_each(|range| claims[range].fill(reg.into()));
            webs[reg].home.starts = home.starts;
        }
    }
}
