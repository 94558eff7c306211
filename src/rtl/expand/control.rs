//! Jumps between blocks, and the phi arguments that they carry.

use super::Expander;
use crate::diagnostics::msg;
use crate::gimple::{Def, Op, Stmt, Value};
use crate::rtl::emit::{Emitted, Emitter, Exit};
use crate::rtl::{Reg, Rtx};
use crate::support::arith::BinaryOp;
use crate::support::cfg::{Block, Edge};
use crate::support::mode::Mode;
use smallvec::{SmallVec, smallvec};

/// One way out of a block.
#[derive(Clone, Copy)]
pub struct Way {
    pub label: Rtx,
    /// Those of one block add up to 1.
    pub probability: f32,
}

impl Way {
    /// Says where the computed jump that was just emitted can go.
    pub fn reach_all(emitter: &mut Emitter, ways: impl Iterator<Item = Self>) {
        emitter.sequence.push(Emitted::Targets(ways.map(|way| (way.label, way.probability)).collect()));
    }
}

impl<'a> Expander<'a> {
    /// The phis that need to be phis in RTL. Those of a block with one predecessor are copies.
    pub(super) fn merging_phis(&self, block: Block) -> impl Iterator<Item = Stmt> + use<'a> {
        let source = self.source;
        source.live_phis(block).filter(move |_| source.cfg.in_edges(block).len() > 1)
    }

    /// A pseudo for a phi's result or argument, or a group of them.
    pub(super) fn phi_variable(&mut self, mode: Mode) -> Rtx {
        if self.emitter.is_always_grouped(mode) { self.emitter.variable(mode) } else { self.emitter.pseudo(mode) }
    }

    /// What brings `x` to a phi, and the mode of each part.
    fn phi_parts(&mut self, mode: Mode, x: Rtx) -> (Mode, SmallVec<[Rtx; 4]>) {
        match self.emitter.is_always_grouped(mode) {
            true => (self.emitter.word_mode(), self.emitter.words(mode, x)),
            false => (mode, smallvec![x]),
        }
    }

    pub(super) fn goto(&mut self, block: Block) {
        let label = self.exit(self.source.cfg.out_edges(block)[0]);
        self.emitter.jump(label);
    }

    /// Emits a block's jump to its successors, and then code for each edge whose phi arguments need some.
    pub(super) fn with_ways(&mut self, block: Block, jump: impl FnOnce(&mut Self, &[Way])) {
        let cfg = &self.source.cfg;
        let edges = cfg.out_edges(block);
        let total: f32 = edges.iter().map(|&edge| cfg.probability(edge)).sum();
        let mut detours = SmallVec::<[(Rtx, Edge); 2]>::new();
        let way = |&edge: &Edge| {
            let label = if self.needs_code(edge) {
                detours.push((self.emitter.new_label(), edge));
                detours[detours.len() - 1].0
            } else {
                self.exit(edge)
            };
            Way {
                label,
                probability: if total > 0.0 { cfg.probability(edge) / total } else { 1.0 / edges.len() as f32 },
            }
        };
        let ways: SmallVec<[Way; 2]> = edges.iter().map(way).collect();
        jump(self, &ways);
        for (label, edge) in detours {
            self.emitter.place_label(label);
            let onward = self.exit(edge);
            self.emitter.jump(onward);
        }
    }

    fn phi_arguments(&self, edge: Edge) -> impl Iterator<Item = Value> + use<'a> {
        let source = self.source;
        self.merging_phis(source.cfg.target(edge)).map(move |phi| source[phi].args[source.cfg.predecessor_index(edge)])
    }

    fn needs_code(&mut self, edge: Edge) -> bool {
        self.phi_arguments(edge).any(|arg| match self.source.def(arg) {
            Def::Undefined => false,
            Def::Stmt(_) | Def::Param(_) => {
                let x = self.value(arg);
                self.phi_parts(self.mode(arg), x).1.into_iter().any(|part| self.as_pseudo(part).is_none())
            }
            _ => true,
        })
    }

    fn as_pseudo(&self, x: Rtx) -> Option<Reg> {
        self.emitter.func.pool.as_reg(x).filter(|reg| reg.is_pseudo())
    }

    /// Gets the edge's phi arguments into pseudos, and gives the label that follows the edge.
    fn exit(&mut self, edge: Edge) -> Rtx {
        let mut args = SmallVec::new();
        for arg in self.phi_arguments(edge) {
            let mode = self.mode(arg);
            let x = if self.source.def(arg) == Def::Undefined { self.phi_variable(mode) } else { self.value(arg) };
            let (mode, parts) = self.phi_parts(mode, x);
            for part in parts {
                let part = if self.as_pseudo(part).is_some() { part } else { self.emitter.copy_to_reg(mode, part) };
                args.extend(self.as_pseudo(part));
            }
        }
        let block = self.blocks[self.source.cfg.target(edge)].expect("every reachable block is declared");
        self.emitter.exit_label(Exit { block, args })
    }

    pub(super) fn branch(&mut self, block: Block, condition: Value) {
        self.with_ways(block, |this, ways| {
            this.branch_on(condition, [ways[0].label, ways[1].label], ways[0].probability)
        });
    }

    fn branch_on(&mut self, condition: Value, [if_true, if_false]: [Rtx; 2], odds: f32) {
        let source = self.source;
        let Some(stmt) = source.defining_stmt(condition).filter(|&stmt| self.usage.is_short_circuit(source, stmt))
        else {
            let test = self.condition(condition);
            self.emitter.branch(test, if_true, odds);
            return self.emitter.jump(if_false);
        };
        let second = self.emitter.new_label();
        let (first_ways, each) = match source[stmt].op {
            Op::Binary(BinaryOp::And, _) => ([second, if_false], odds.sqrt()),
            _ => ([if_true, second], 1.0 - (1.0 - odds).sqrt()),
        };
        self.branch_on(source[stmt].args[0], first_ways, each);
        self.emitter.place_label(second);
        self.branch_on(source[stmt].args[1], [if_true, if_false], each);
    }

    pub(super) fn indirect_goto(&mut self, block: Block, address: Value) {
        self.with_ways(block, |this, ways| {
            let input = (this.mode(address), this.value(address));
            let jump = this
                .emitter
                .machine()
                .named("indirect_jump")
                .and_then(|code| this.emitter.try_effect(code, &[], &[input]));
            if jump.is_none() {
                this.error(msg!("this target has no computed goto"));
            }
            Way::reach_all(&mut this.emitter, ways.iter().copied());
        });
    }
}
