//! Puts an emitted sequence into a function's graph. Labels become blocks, and jumps become edges.

use super::{Emitted, Emitter};
use crate::rtl::text::expression;
use crate::rtl::{Code, InsnData, InsnKind, Reg, Rtx};
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use smallvec::SmallVec;

/// An existing block that a sequence can jump to, and what that brings to its phis.
#[derive(Clone)]
pub struct Exit {
    pub block: Block,
    pub args: SmallVec<[Reg; 8]>,
}

impl Emitter<'_> {
    /// A label that is never placed, because it stands for a block outside the sequence.
    pub fn exit_label(&mut self, exit: Exit) -> Rtx {
        let label = self.new_label();
        self.labels[self.func.pool.number(label) as usize] = Some(exit);
        label
    }

    /// Moves the sequence to before `insns[position]` of a block. Returns the place just after it.
    pub fn insert(&mut self, block: Block, position: usize) -> (Block, usize) {
        if self.is_straight() {
            let insns: SmallVec<[_; 8]> = (self.sequence.drain(..))
                .filter_map(|it| if let Emitted::Insn(data) = it { Some(self.func.new_insn(data)) } else { None })
                .collect();
            self.func[block].insns.splice(position..position, insns.iter().copied());
            return (block, position + insns.len());
        }
        let tail = self.func.split_block(block, position);
        if let Some(last) = self.append_to(block) {
            self.func.add_edge(last, tail, 1.0, &[]);
        }
        (tail, 0)
    }

    /// Puts the sequence in the place of `insns[position]`, whose successors it may jump to. Returns the place just after it.
    pub fn replace(&mut self, block: Block, position: usize) -> (Block, usize) {
        let old = self.func[block].insns.remove(position);
        let was_jump = self.func[old].kind == InsnKind::Jump;
        self.func.remove(old);
        let still_jumps = self.last_insn().is_some_and(|insn| insn.kind == InsnKind::Jump);
        if !was_jump || (still_jumps && self.is_straight()) {
            return self.insert(block, position);
        }
        let mut labels = Vec::new();
        for edge in self.func.cfg.out_edges(block).to_vec() {
            let exit = Exit { block: self.func.cfg.target(edge), args: self.func.edge_args(edge) };
            labels.push(self.exit_label(exit));
            self.func.remove_edge(edge);
        }
        for emitted in &mut self.sequence {
            if let Emitted::Insn(insn) = emitted {
                insn.pattern = self.func.pool.rewrite(insn.pattern, &mut |pool, x| {
                    (pool.code(x) == Code::Successor).then(|| labels[pool.number(x) as usize])
                });
            }
        }
        if let Some(&fall_through) = labels.last() {
            self.jump(fall_through);
        }
        self.append_to(block);
        (block, self.func[block].insns.len())
    }

    /// Whether the sequence fits in one block.
    fn is_straight(&self) -> bool {
        let mut insns = self.sequence.iter().rev().filter(|it| !matches!(it, Emitted::Odds(_))).enumerate();
        insns.all(|(from_end, it)| matches!(it, Emitted::Insn(insn) if from_end == 0 || !insn.ends_block()))
    }

    /// Moves the sequence to the end of a block that has no successors yet.
    /// Returns the block in which control leaves the sequence's end, if it does.
    pub fn append_to(&mut self, block: Block) -> Option<Block> {
        let mut sequence = std::mem::take(&mut self.sequence);
        self.func[block].insns.reserve(sequence.len());
        let mut items = sequence.drain(..).peekable();
        let mut current = Some(block);
        while let Some(item) = items.next() {
            current = match (item, current) {
                (Emitted::Label(label), _) => {
                    if let Some(from) = current {
                        self.link(from, label, 1.0);
                    }
                    Some(self.exit_of(label).block)
                }
                (Emitted::Insn(insn), Some(from)) if insn.ends_block() => {
                    let note = items.next_if(|it| matches!(it, Emitted::Odds(_) | Emitted::Targets(_)));
                    let is_jump = |it: &Emitted| matches!(it, Emitted::Insn(next) if self.jump_target(next).is_some());
                    let onward = items.next_if(|it| is_jump(it) && !matches!(note, Some(Emitted::Targets(_))));
                    let onward = if let Some(Emitted::Insn(next)) = &onward { self.jump_target(next) } else { None };
                    self.end_block(from, insn, note, onward)
                }
                (Emitted::Insn(insn), Some(block)) => {
                    self.func.append(block, insn);
                    current
                }
                (Emitted::Barrier, _) => None,
                _ => current,
            };
        }
        drop(items);
        self.sequence = sequence;
        self.labels.clear();
        current
    }

    /// Adds a block's last insn and its edges. `onward` is the label of an unconditional jump that came next.
    /// Returns the block that the insn falls through to, if that is a new one.
    fn end_block(
        &mut self,
        block: Block,
        mut insn: InsnData,
        note: Option<Emitted>,
        onward: Option<Rtx>,
    ) -> Option<Block> {
        if let Some(label) = self.jump_target(&insn) {
            self.link(block, label, 1.0);
            return None;
        }
        let mut taken = None;
        let pattern = self.func.pool.rewrite(insn.pattern, &mut |pool, x| {
            (pool.code(x) == Code::CodeLabel).then(|| {
                taken = Some(x);
                pool.numbered(Code::Successor, Mode::VOID, &[], 0)
            })
        });
        insn.pattern = pattern;
        self.func.append(block, insn);
        let odds = match note {
            Some(Emitted::Targets(targets)) => {
                targets.into_iter().for_each(|(label, probability)| self.link(block, label, probability));
                return None;
            }
            Some(Emitted::Odds(odds)) => odds,
            _ => 0.5,
        };
        self.link(block, taken?, odds);
        let next = onward.unwrap_or_else(|| self.new_label());
        self.link(block, next, 1.0 - odds);
        onward.is_none().then(|| self.exit_of(next).block)
    }

    /// The label of an unconditional jump.
    fn jump_target(&self, insn: &InsnData) -> Option<Rtx> {
        let [_, source] = self.func.pool.unpack(insn.pattern, Code::Set).filter(|_| insn.kind == InsnKind::Jump)?;
        self.func.pool.unpack(source, Code::LabelRef).map(|[label]| label)
    }

    fn exit_of(&mut self, label: Rtx) -> &Exit {
        if self.func.pool.code(label) != Code::CodeLabel {
            let x = expression(self.machine(), &self.func.pool, label);
            self.machine().reject_rtl(format_args!("{x} is no label"));
        }
        let number = self.func.pool.number(label) as usize;
        self.labels[number].get_or_insert_with(|| Exit { block: self.func.add_block(), args: SmallVec::new() })
    }

    fn link(&mut self, from: Block, label: Rtx, probability: f32) {
        let Exit { block, args } = self.exit_of(label).clone();
        self.func.add_edge(from, block, probability, &args);
    }
}
