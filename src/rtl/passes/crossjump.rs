//! Cross-jumping: where several blocks end in the same insns and go the same way, they share one copy of those.
//!
//! Patterns are hash-consed, so blocks with the same ending are found by sorting. The shared block's predecessors are
//! then looked at in turn, which merges whole identical regions from the bottom up. Sharing can add a jump to a path,
//! so when optimizing for speed only blocks that seldom run take part.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::{Code, Function, Insn, InsnKind, MemAttrs, MemBase, Pool, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::support::memory::Align;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// For speed, a block takes part if it runs less often than this for each call of its function.
const SELDOM: f32 = 0.06;
/// Regions are merged up to this many branches deep.
const MOST_ROUNDS: u32 = 8;

pub struct CrossJump;

impl FunctionPass<Function> for CrossJump {
    fn info(&self) -> PassInfo {
        PassInfo::new("crossjump").requires(Properties::ALLOCATED)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.crossjumping
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        // The scratch register through which scalable slots are reached must not be live between blocks.
        if func.frame.scalable_bytes > 0 {
            return Todo::NONE;
        }
        let mut merger = Merger { cx, frequencies: SecondaryMap::new(), shapes: SecondaryMap::new() };
        if !cx.options.optimize_size() {
            let frequencies = func.cfg.frequencies();
            func.cfg.blocks().for_each(|block| merger.frequencies[block] = frequencies.block(block));
        }
        for _ in 0..MOST_ROUNDS {
            let blocks = func.cfg.blocks().filter(|&block| merger.frequencies[block] < SELDOM).collect();
            if !merger.merge_all(func, blocks) {
                break;
            }
            func.bypass_empty_blocks();
            remove_idle_branches(func);
        }
        Todo::NONE
    }
}

/// Where a block goes, and the shapes of its last insns.
type Ending = (SmallVec<[Block; 2]>, [Option<Rtx>; 2]);

struct Merger<'a> {
    cx: &'a PassContext<'a>,
    frequencies: SecondaryMap<Block, f32>,
    /// Each insn's pattern without what is known about its memory.
    shapes: SecondaryMap<Insn, Option<Rtx>>,
}

impl Merger<'_> {
    fn merge_all(&mut self, func: &mut Function, blocks: Vec<Block>) -> bool {
        let (mut pending, mut changed) = (vec![blocks], false);
        while let Some(blocks) = pending.pop() {
            let mut endings =
                Vec::from_iter(blocks.into_iter().filter_map(|block| Some((self.ending(func, block)?, block))));
            endings.sort_unstable();
            for group in endings.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
                let members = Vec::from_iter(group.iter().map(|it| it.1));
                if self.merge(func, &members) {
                    changed = true;
                    pending.push(members);
                }
            }
        }
        changed
    }

    /// Sharing a lone jump or return saves nothing, so there it takes two insns.
    fn ending(&mut self, func: &mut Function, block: Block) -> Option<Ending> {
        let successors: SmallVec<_> = func.cfg.successors(block).take(3).collect();
        let (&last, earlier) = func[block].insns.split_last().filter(|_| successors.len() <= 2)?;
        let before = earlier.last().copied().filter(|_| func[last].ends_block());
        Some((successors, [Some(self.shape(func, last)), before.map(|insn| self.shape(func, insn))]))
    }

    fn shape(&mut self, func: &mut Function, insn: Insn) -> Rtx {
        *self.shapes[insn].get_or_insert_with(|| {
            let pattern = func[insn].pattern;
            without_attributes(&mut func.pool, pattern)
        })
    }

    /// Moves what all of the blocks end in to a new block.
    fn merge(&mut self, func: &mut Function, members: &[Block]) -> bool {
        let from_end = |func: &Function, block: Block, count: usize| func[block].insns.iter().rev().nth(count).copied();
        let mut length = 0;
        while let Some(model) =
            from_end(func, members[0], length).filter(|&it| !matches!(func[it].kind, InsnKind::Asm(_)))
        {
            let shape = self.shape(func, model);
            let mut others = members[1..].iter();
            if !others.all(|&it| {
                from_end(func, it, length)
                    .is_some_and(|own| self.shape(func, own) == shape && func[own].kind == func[model].kind)
            }) {
                break;
            }
            length += 1;
        }
        if length == 0 || !self.cx.allows("crossjump") {
            return false;
        }
        let shared = func.split_block(members[0], func[members[0]].insns.len() - length);
        for &block in &members[1..] {
            let start = func[block].insns.len() - length;
            for (own, kept) in func[block].insns.split_off(start).into_iter().zip(func[shared].insns.clone()) {
                if func[own].pattern != func[kept].pattern {
                    func[kept].pattern = self.shape(func, kept);
                }
            }
            while let Some(&edge) = func.cfg.out_edges(block).last() {
                func.remove_edge(edge);
            }
        }
        for &block in members {
            func.add_edge(block, shared, 1.0, &[]);
        }
        self.frequencies[shared] = members.iter().map(|&block| self.frequencies[block]).fold(0.0, f32::max);
        true
    }
}

/// Natural alignment is kept, because the insn may need it, and unwind notes go by `MemBase::Spill`.
fn without_attributes(pool: &mut Pool, pattern: Rtx) -> Rtx {
    pool.rewrite(pattern, &mut |pool, x| {
        let Some((address, attrs)) = pool.as_mem(x) else { return (!pool.mentions_mem(x)).then_some(x) };
        let base = if attrs.base == MemBase::Spill { attrs.base } else { MemBase::Unknown };
        let plain = MemAttrs::aligned(attrs.align.min(Align::of(pool.mode(x).bytes().into())));
        Some(pool.mem(
            pool.mode(x),
            address,
            MemAttrs { is_volatile: attrs.is_volatile, space: attrs.space, base, ..plain },
        ))
    })
}

/// Deletes each branch whose two ways have become one.
fn remove_idle_branches(func: &mut Function) {
    for block in Vec::from_iter(func.cfg.blocks()) {
        let cfg: &Cfg = &func.cfg;
        if let (&[first, second], Some(jump)) = (cfg.out_edges(block), func.terminator(block))
            && cfg.target(first) == cfg.target(second)
            && func
                .pool
                .unpack(func[jump].pattern, Code::Set)
                .is_some_and(|[_, choice]| func.pool.code(choice) == Code::IfThenElse)
            && !func.pool.has_side_effects(func[jump].pattern)
        {
            func[block].insns.pop();
            func.remove_edge(second);
        }
    }
}
