//! Finds the uses and the live segments of every register.
//!
//! Each register is followed backward from its uses on its own, so the work is in step with the size of the result.

use super::banks::Homes;
use super::constrain::EarlyClobbers;
use super::occupancy::MaskTree;
use super::steps::Steps;
use super::web::{Need, Segments, Use, Uses, Web, Webs, append};
use super::{Access, RegisterFile};
use crate::rtl::{Code, Function, Insn, Reg, RegSet, Role};
use crate::support::cfg::{Block, Cfg};
use crate::support::side_table;
use cranelift_entity::{EntityRef, SecondaryMap};

/// Where a register is in more than one block of this many, picking those from all blocks is quicker than sorting them.
const DENSE: usize = 8;

/// Returns a web for each pseudo, and the points at which the insns themselves occupy hard registers.
pub fn compute(
    file: &RegisterFile,
    func: &Function,
    steps: &Steps,
    homes: Homes,
    early_clobbers: &EarlyClobbers,
) -> (Webs, MaskTree) {
    let pseudos = (Reg::FIRST_PSEUDO..func.reg_count() as u32).map(Reg::numbered);
    let webs = Webs::new(pseudos.clone().map(|reg| Web::new(homes[reg])).collect());
    let hard = vec![Uses::new(); file.usable.end()];
    let mut collector = Collector { file, func, early_clobbers, webs, hard };
    let mut fixed = MaskTree::new(steps.point_count());
    for step in 0..steps.point_count() / 2 {
        for &insn in steps.insns(step) {
            collector.collect(step, insn);
            if let Some(call) = func[insn].call() {
                fixed.add(2 * step + 1, 2 * step + 2, call.clobbered & file.usable);
            }
        }
    }
    let Collector { mut webs, hard, .. } = collector;
    let mut walker = Walker {
        cfg: &func.cfg,
        steps,
        marks: side_table(func.cfg.block_count()),
        mark: 0,
        blocks: Vec::new(),
        pending: Vec::new(),
    };
    for (reg, uses) in hard.iter().enumerate().filter(|(_, uses)| !uses.is_empty()) {
        for segment in walker.segments(uses) {
            fixed.add(segment.start, segment.end, RegSet::span(Reg::new(reg), 1));
        }
    }
    for reg in pseudos {
        let web = &mut webs[reg];
        web.segments = walker.segments(&web.uses);
    }
    (webs, fixed)
}

struct Collector<'a> {
    file: &'a RegisterFile<'a>,
    func: &'a Function,
    early_clobbers: &'a EarlyClobbers,
    webs: Webs,
    hard: Vec<Uses>,
}

impl Collector<'_> {
    fn collect(&mut self, step: u32, insn: Insn) {
        let (file, pool, data) = (self.file, &self.func.pool, &self.func[insn]);
        let copy = file.as_copy(pool, data);
        let is_whole = |side: Access| side.reg.is_hard() || self.webs[side.reg].home.is_whole(side);
        let partners = copy.filter(|&[to, from]| is_whole(to) && is_whole(from));
        let is_bare_clobber = pool.code(data.pattern) == Code::Clobber;
        data.visit_regs(pool, &mut |reg, x, role| {
            let (reads, writes) = (matches!(role, Role::Use | Role::Update), role != Role::Use);
            let need = match copy {
                Some([to, _]) if writes || to.reg.is_hard() => Need::AnyPlace,
                _ if is_bare_clobber && writes => Need::Nothing,
                _ => Need::Register,
            };
            let is_early_clobber = self.early_clobbers.contains(self.func, insn, reg, role);
            let partner = partners.map(|[to, from]| if writes { from.reg } else { to.reg }).into();
            let new = Use { step, reads, writes, is_early_clobber, need, partner };
            if reg.is_pseudo() {
                record(&mut self.webs[reg].uses, new);
            } else {
                for part in (file.machine.register_span(reg, pool.mode(x)) & file.usable).iter() {
                    record(&mut self.hard[part.index()], new);
                }
            }
        });
    }
}

pub fn record(uses: &mut Uses, new: Use) {
    match uses.last_mut() {
        Some(last) if last.step == new.step => last.absorb(new),
        _ => uses.push(new),
    }
}

/// Each field holds the number of the last walk for which it was true.
#[derive(Clone, Copy, Default)]
struct Marks {
    listed: u32,
    written: u32,
    live_in: u32,
    live_out: u32,
}

struct Walker<'a> {
    cfg: &'a Cfg,
    steps: &'a Steps,
    marks: SecondaryMap<Block, Marks>,
    mark: u32,
    blocks: Vec<Block>,
    pending: Vec<Block>,
}

impl Walker<'_> {
    fn segments(&mut self, mut uses: &[Use]) -> Segments {
        self.find_blocks(uses);
        let mut segments = Segments::new();
        for &block in &self.blocks {
            let (marks, end) = (self.marks[block], self.steps.end(block));
            let mut since = self.steps.start(block);
            while let Some(it) = uses.first().filter(|it| it.start() < end) {
                if !it.reads {
                    since = it.start();
                }
                append(&mut segments, since, it.end());
                uses = &uses[1..];
            }
            if marks.live_out == self.mark {
                append(&mut segments, since, end);
            }
        }
        segments
    }

    /// Lists in order the blocks in which the register is used or live.
    fn find_blocks(&mut self, uses: &[Use]) {
        self.mark += 1;
        self.blocks.clear();
        let mark = self.mark;
        for it in uses {
            let block = self.steps.block_at(it.start());
            let marks = &mut self.marks[block];
            if std::mem::replace(&mut marks.listed, mark) != mark {
                self.blocks.push(block);
                if it.reads {
                    marks.live_in = mark;
                    self.pending.push(block);
                }
            }
            if it.writes {
                marks.written = mark;
            }
        }
        while let Some(block) = self.pending.pop() {
            for predecessor in self.cfg.predecessors(block) {
                let marks = &mut self.marks[predecessor];
                marks.live_out = mark;
                if std::mem::replace(&mut marks.listed, mark) != mark {
                    self.blocks.push(predecessor);
                }
                if marks.written != mark && std::mem::replace(&mut marks.live_in, mark) != mark {
                    self.pending.push(predecessor);
                }
            }
        }
        if self.blocks.len().saturating_sub(1) * DENSE > self.steps.order.len() {
            self.blocks.clear();
            self.blocks.extend(self.steps.order.iter().filter(|&&block| self.marks[block].listed == mark));
        } else {
            self.blocks.sort_unstable_by_key(|&block| self.steps.start(block));
        }
    }
}
