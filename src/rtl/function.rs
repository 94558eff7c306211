//! A function in RTL: its insns, blocks, pseudos and frame.
//!
//! A block with one successor has no jump until block layout gives it one. A conditional jump goes to successor 0
//! and falls through to successor 1. Jumps name successors by number, so edges can be split and redirected freely.

use super::expr::{Pool, Rtx};
use super::reg::{Reg, RegSet};
use super::walk::Role;
use crate::gimple::{AsmData, Effects, Symbol};
use crate::support::Name;
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::debug::FrameVariable;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::support::named::named_enum;
use crate::support::origin::{InlineSite, InlinedCall, Origin};
use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Insn(u32);
entity_impl!(Insn, "i");

/// A pattern of the machine description, with its iterators expanded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InsnCode(u32);
entity_impl!(InsnCode, "code");

#[derive(Clone)]
pub struct InsnData {
    pub pattern: Rtx,
    /// The `define_insn` that `pattern` matches, if that is known. Whoever changes one changes the other.
    pub code: Option<InsnCode>,
    pub kind: InsnKind,
    pub origin: Origin,
}

#[derive(Clone, PartialEq)]
pub enum InsnKind {
    /// Stays in its block until `Function::sweep`.
    Deleted,
    /// A pattern that is just a `use` or a `clobber` matches nothing and prints nothing.
    Plain,
    /// Ends its block.
    Jump,
    /// Ends a block that has no successors, and reads these `reg`s. The pattern is `(return)` until the epilogue replaces it.
    Return(Box<[Rtx]>),
    Call(Box<CallInfo>),
    /// The pattern is a `parallel` of `(set output (asm_output n))` for each output, `(use input)` for each input, and then
    /// clobbers; that of `memory` is `(clobber (mem:BLK (scratch)))`. Labels are successors, as in GIMPLE.
    Asm(Arc<AsmData>),
}

#[derive(Clone, PartialEq)]
pub struct CallInfo {
    /// The `reg`s that carry arguments and results.
    pub uses: SmallVec<[Rtx; 4]>,
    pub results: SmallVec<[Rtx; 2]>,
    pub clobbered: RegSet,
    pub effects: Effects,
    /// A jump that takes the place of a return. It ends a block that has no successors.
    pub is_sibling: bool,
}

#[derive(Clone)]
pub struct Phi {
    pub result: Reg,
    /// A pseudo for each predecessor. One that nothing sets is an undefined value.
    pub args: SmallVec<[Reg; 4]>,
}

#[derive(Clone, Default)]
pub struct BlockData {
    pub phis: Vec<Phi>,
    pub insns: Vec<Insn>,
    /// The name under which the block's address is taken. The edge into such a block cannot be split or redirected.
    pub label: Option<Name>,
}

#[derive(Clone, Copy)]
pub struct Pseudo {
    /// The `reg` expression, in the pseudo's one mode.
    pub rtx: Rtx,
    pub is_pointer: bool,
    /// The constant or address that an SSA pseudo holds, where several insns build it.
    pub equivalent: Option<Rtx>,
    /// An SSA pseudo of a word may be known to be the extension of its low part.
    pub extension: Option<Extended>,
}

/// An extension from `BI` without sign says that the value is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extended {
    pub from: Mode,
    pub signed: bool,
}

named_enum! {
    /// How far the function has come, which decides what a pattern may be.
    pub enum Stage {
        /// New pseudos may be made.
        Pseudos = "pseudos",
        /// GCC's `reload_completed`: only hard registers are left, and operands meet their constraints.
        Allocated = "allocated",
        /// The prologue and epilogues are in, and the virtual frame registers are gone.
        Framed = "framed",
    }
}

/// Locals and spills lie at offsets from the virtual frame register, and incoming arguments at offsets from the virtual
/// argument register, which stands for the caller's stack pointer. Outgoing arguments lie at the stack pointer.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub size: u64,
    pub align: Align,
    pub outgoing_bytes: u64,
    /// How far below the argument register a variadic function stores its unnamed arguments.
    pub unnamed_bytes: u64,
    /// The stack pointer moves while the function runs.
    pub has_alloca: bool,
    pub needs_frame_pointer: bool,
    /// It calls `setjmp` or the like, so no stack slot may be shared.
    pub calls_returns_twice: bool,
    /// The size at factor one of the scalable slots, which lie below the frame register.
    pub scalable_bytes: u64,
    /// In a function with scalable values, a register that is never allocated, for reaching those slots.
    pub scalable_scratch: Option<Reg>,
    /// What the function's own calling convention makes it preserve, beyond the call-saved registers.
    pub preserved: RegSet,
}

impl Frame {
    /// Makes room for an object, and returns its offset from the frame register.
    pub fn allocate(&mut self, size: u64, align: Align) -> u64 {
        let offset = self.size.next_multiple_of(align.bytes());
        self.size = offset + size;
        self.align = self.align.max(align);
        offset
    }

    /// Makes room for a scalable object, and returns its offset at factor one, which is negative.
    pub fn allocate_scalable(&mut self, size: u64, align: Align) -> i64 {
        self.scalable_bytes = (self.scalable_bytes + size).next_multiple_of(align.bytes());
        -(self.scalable_bytes as i64)
    }
}

/// Read-only data that the function brings with it.
#[derive(Clone)]
pub struct Literal {
    pub name: Name,
    pub contents: LiteralContents,
}

#[derive(Clone, PartialEq)]
pub enum LiteralContents {
    Constant {
        mode: Mode,
        value: Rtx,
    },
    /// The successor numbers of the jump whose pattern holds `(use (symbol_ref name))`.
    JumpTable(Vec<u32>),
}

#[derive(Clone)]
pub struct Function {
    /// Also makes the names of its labels and literals unique in the unit.
    pub symbol: Symbol,
    pub stage: Stage,
    pub pool: Pool,
    pub cfg: Cfg,
    /// The order in which blocks are printed. It is empty until block layout.
    pub layout: Vec<Block>,
    pub frame: Frame,
    pub literals: Vec<Literal>,
    /// Every label whose address is taken. One that no block carries any more is printed at the entry.
    pub labels: Vec<Name>,
    /// For `-g` without optimization, at offsets from the frame register or, once framed, from the caller's stack pointer.
    pub variables: Vec<FrameVariable<i64>>,
    /// Where the assembler has no `.cfi`: a DWARF register, and how far above it the caller's stack pointer is after the prologue.
    pub frame_base: Option<(u32, i64)>,
    pub inline_sites: PrimaryMap<InlineSite, InlinedCall>,
    /// The hard registers that carry arguments at the entry.
    pub incoming: RegSet,
    /// The overlays are being emulated, so only the built-in description applies from here on.
    pub ignores_overlays: bool,
    /// The description's stand-ins have been lowered, and no more may be made.
    pub ignores_stand_ins: bool,
    pub memo: crate::md::Memo,
    blocks: PrimaryMap<Block, BlockData>,
    insns: PrimaryMap<Insn, InsnData>,
    pseudos: Vec<Pseudo>,
    needs_sweep: bool,
}

impl InsnData {
    pub fn new(kind: InsnKind, pattern: Rtx, origin: Origin) -> Self {
        Self { pattern, code: None, kind, origin }
    }

    pub fn call(&self) -> Option<&CallInfo> {
        if let InsnKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    pub fn ends_block(&self) -> bool {
        match &self.kind {
            InsnKind::Jump | InsnKind::Return(_) => true,
            InsnKind::Call(call) => call.is_sibling,
            InsnKind::Asm(asm) => asm.labels > 0,
            InsnKind::Plain | InsnKind::Deleted => false,
        }
    }

    /// As `Pool::visit_regs`, with the registers that a call or return passes. A call's `clobbered` set is left out.
    pub fn visit_regs(&self, pool: &Pool, visit: &mut impl FnMut(Reg, Rtx, Role)) {
        let (uses, results): (&[Rtx], &[Rtx]) = match &self.kind {
            InsnKind::Deleted => return,
            InsnKind::Return(uses) => (uses, &[]),
            InsnKind::Call(call) => (&call.uses, &call.results),
            InsnKind::Plain | InsnKind::Jump | InsnKind::Asm(_) => (&[], &[]),
        };
        uses.iter().for_each(|&x| pool.visit_regs(x, visit));
        pool.visit_regs(self.pattern, visit);
        results.iter().for_each(|&x| pool.visit_regs(x, &mut |reg, x, _| visit(reg, x, Role::Def)));
    }
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(symbol: Symbol) -> Self {
        Self {
            symbol,
            stage: Stage::Pseudos,
            pool: Pool::default(),
            cfg: Cfg::default(),
            layout: Vec::new(),
            frame: Frame::default(),
            literals: Vec::new(),
            labels: Vec::new(),
            variables: Vec::new(),
            frame_base: None,
            inline_sites: PrimaryMap::new(),
            incoming: RegSet::EMPTY,
            ignores_overlays: false,
            ignores_stand_ins: false,
            memo: Default::default(),
            blocks: [BlockData::default()].into_iter().collect(),
            insns: PrimaryMap::new(),
            pseudos: Vec::new(),
            needs_sweep: false,
        }
    }

    /// Makes room for about this many insns and expressions. Growing the tables step by step would cost as much as filling them.
    pub fn reserve(&mut self, insns: usize, expressions: usize) {
        self.insns.reserve(insns);
        self.pseudos.reserve(insns);
        self.pool.reserve(expressions);
        self.memo = crate::md::Memo::with_capacity(expressions);
    }

    /// One more than the highest register number, for sizing side tables.
    pub fn reg_count(&self) -> usize {
        Reg::FIRST_PSEUDO as usize + self.pseudos.len()
    }

    pub fn new_pseudo(&mut self, mode: Mode) -> Rtx {
        let rtx = self.pool.reg(mode, Reg::numbered(self.reg_count() as u32));
        self.pseudos.push(Pseudo { rtx, is_pointer: false, equivalent: None, extension: None });
        rtx
    }

    pub fn pseudo(&self, reg: Reg) -> &Pseudo {
        &self.pseudos[(reg.as_u32() - Reg::FIRST_PSEUDO) as usize]
    }

    pub fn pseudo_mut(&mut self, reg: Reg) -> &mut Pseudo {
        &mut self.pseudos[(reg.as_u32() - Reg::FIRST_PSEUDO) as usize]
    }

    pub fn insn_count(&self) -> usize {
        self.insns.len()
    }

    /// The caller puts the insn in a block's list.
    pub fn new_insn(&mut self, data: InsnData) -> Insn {
        self.insns.push(data)
    }

    pub fn append(&mut self, block: Block, data: InsnData) -> Insn {
        let insn = self.new_insn(data);
        self.blocks[block].insns.push(insn);
        insn
    }

    pub fn remove(&mut self, insn: Insn) {
        self.insns[insn].kind = InsnKind::Deleted;
        self.needs_sweep = true;
    }

    /// Drops deleted insns from their blocks. The pass manager does this after every pass.
    pub fn sweep(&mut self) {
        if !std::mem::take(&mut self.needs_sweep) {
            return;
        }
        for block in self.blocks.values_mut() {
            block.insns.retain(|&insn| !matches!(self.insns[insn].kind, InsnKind::Deleted));
        }
    }

    pub fn terminator(&self, block: Block) -> Option<Insn> {
        self.blocks[block].insns.last().copied().filter(|&insn| self.insns[insn].ends_block())
    }

    /// The position in the block's list at which to add an insn that should run last.
    pub fn end_of_body(&self, block: Block) -> usize {
        self.blocks[block].insns.len() - usize::from(self.terminator(block).is_some())
    }

    pub fn add_block(&mut self) -> Block {
        self.cfg.add_block();
        self.blocks.push(BlockData::default())
    }

    /// What the edge brings to its target's phis.
    pub fn edge_args(&self, edge: Edge) -> SmallVec<[Reg; 8]> {
        let index = self.cfg.predecessor_index(edge);
        self.blocks[self.cfg.target(edge)].phis.iter().map(|phi| phi.args[index]).collect()
    }

    /// Puts an empty block on the edge.
    pub fn split_edge(&mut self, edge: Edge) -> Block {
        self.blocks.push(BlockData::default());
        self.cfg.split_edge(edge)
    }

    /// Moves `insns[at..]` and the successors to a new block. The old block is left without successors.
    pub fn split_block(&mut self, block: Block, at: usize) -> Block {
        let tail = self.add_block();
        self.blocks[tail].insns = self.blocks[block].insns.split_off(at);
        self.cfg.move_successors(block, tail);
        tail
    }

    /// Returns whether there were any.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        let dead = self.detach_unreachable_blocks();
        for &block in &dead {
            self.blocks[block] = BlockData::default();
            self.cfg.remove_block(block);
        }
        self.layout.retain(|&block| !self.cfg.is_removed(block));
        !dead.is_empty()
    }

    fn push_phi_args(&mut self, block: Block, args: &[Reg]) {
        debug_assert_eq!(self.blocks[block].phis.len(), args.len());
        for (phi, &arg) in self.blocks[block].phis.iter_mut().zip(args) {
            phi.args.push(arg);
        }
    }

    fn drop_phi_args(&mut self, edge: Edge) {
        let index = self.cfg.predecessor_index(edge);
        for phi in &mut self.blocks[self.cfg.target(edge)].phis {
            phi.args.swap_remove(index);
        }
    }
}

crate::support::index_by!(Function, insns: Insn => InsnData, blocks: Block => BlockData);
crate::support::edit_edges!(Function, Reg);
