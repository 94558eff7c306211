//! Edits of the graph that have to respect how a jump names its targets.
//!
//! A computed goto reaches a block by the block's label, so a block put on its edge takes the label over.

use super::{Code, Function, InsnKind, LiteralContents, Rtx};
use crate::support::cfg::{Block, Cfg, Edge};

impl Function {
    /// Whether the block ends in a jump to a label's address, which is neither a branch nor a jump through a table.
    pub fn ends_in_computed_goto(&self, block: Block) -> bool {
        self.terminator(block).is_some_and(|jump| {
            let pattern = self[jump].pattern;
            self[jump].kind == InsnKind::Jump
                && self.pool.successor_in(pattern).is_none()
                && !self.uses_jump_table(pattern)
        })
    }

    /// Whether the block ends in a return or a sibling call.
    pub fn is_exit(&self, block: Block) -> bool {
        self.terminator(block).is_some_and(|it| matches!(self[it].kind, InsnKind::Return(_) | InsnKind::Call(_)))
    }

    pub fn uses_jump_table(&self, pattern: Rtx) -> bool {
        let used = self.pool.elements(pattern).filter_map(|element| self.pool.unpack(element, Code::Use));
        used.filter_map(|[x]| self.pool.as_symbol(x)).any(|symbol| {
            let mut literals = self.literals.iter();
            literals.any(|it| it.name == symbol.name && matches!(it.contents, LiteralContents::JumpTable(_)))
        })
    }

    /// As `split_edge`, for the edges of the function's one computed goto too.
    pub fn split_any_edge(&mut self, edge: Edge) -> Block {
        let target = self.cfg.target(edge);
        let takes_label = self[target].label.is_some() && self.ends_in_computed_goto(self.cfg.source(edge));
        let middle = self.split_edge(edge);
        if takes_label {
            let is_shared = self.cfg.predecessors(target).any(|other| self.ends_in_computed_goto(other));
            assert!(!is_shared, "several computed gotos lead to {target}");
            self[middle].label = self[target].label.take();
        }
        middle
    }

    /// Puts one new block on several edges that have the same target. The function has no phis.
    pub fn gather_edges(&mut self, edges: &[Edge]) -> Block {
        let computed = edges.iter().copied().find(|&edge| self.ends_in_computed_goto(self.cfg.source(edge)));
        let first = computed.unwrap_or(edges[0]);
        let middle = self.split_any_edge(first);
        edges.iter().filter(|&&edge| edge != first).for_each(|&edge| self.redirect_edge(edge, middle, &[]));
        middle
    }

    /// Leads the edges into each empty block past it. The function has no phis.
    pub fn bypass_empty_blocks(&mut self) {
        for &block in self.cfg.reverse_postorder().iter().rev() {
            let &[onward] = self.cfg.out_edges(block) else { continue };
            let target = self.cfg.target(onward);
            let is_empty = self[block].insns.iter().all(|&insn| self[insn].kind == InsnKind::Deleted);
            if !is_empty || block == Cfg::ENTRY || block == target {
                continue;
            }
            if self[block].label.is_some() {
                if self[target].label.is_some() {
                    continue;
                }
                self[target].label = self[block].label.take();
            }
            while let Some(&edge) = self.cfg.in_edges(block).last() {
                self.redirect_edge(edge, target, &[]);
            }
        }
        self.remove_unreachable_blocks();
    }
}
