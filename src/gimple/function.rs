//! A function body: its values, statements and blocks, and the edits that keep them consistent.
//!
//! There are no use lists. `replace_value` only records a forwarding, and `remove` leaves a `Nop` behind; one `sweep`,
//! which the pass manager runs after every pass, applies both. Until then, read arguments through `resolve`.

use super::module::{FunctionFlags, Module, Symbol};
use super::op::{Asm, AsmData, Call, CallData, Case, Effects, Op, PatternName, Switch};
use super::types::Type;
use crate::support::Name;
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::debug::FrameVariable;
use crate::support::memory::Align;
use crate::support::origin::{InlineSite, InlinedCall, Origin};
use crate::target::abi::Signature;
use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "_");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stmt(u32);
entity_impl!(Stmt, "s");

/// An object in the function's frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

/// A C label whose address is taken. It outlives its block, since data may still refer to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, "label");

/// Where a value comes from. Invariants are interned, so two of them are equal exactly when their ids are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    Stmt(Stmt),
    Param(u32),
    /// The low and the high half of the bits; read it with `Function::constant`. A vector's lane 0 is lowest.
    Constant(u64, u64),
    Symbol {
        symbol: Symbol,
        offset: i64,
    },
    Slot {
        slot: Slot,
        offset: i64,
    },
    Label(Label),
    Undefined,
    /// Forwarded by `replace_value`.
    Replaced(Value),
}

/// A `Def` as it is stored. Every pass reads these, so an invariant's wide fields are kept apart.
#[derive(Clone, Copy)]
enum Source {
    Stmt(Stmt),
    Param(u32),
    /// A position in `Function::invariants`.
    Invariant(u32),
    Replaced(Value),
}
const _: () = assert!(size_of::<(Source, Type)>() == 12);

#[derive(Clone)]
pub struct StmtData {
    pub op: Op,
    pub args: SmallVec<[Value; 4]>,
    pub block: Block,
    pub origin: Origin,
    /// Results are numbered consecutively.
    first_result: u32,
    result_count: u16,
}

#[derive(Clone, Default)]
pub struct BlockData {
    pub phis: Vec<Stmt>,
    /// The last one is the block's terminator.
    pub stmts: Vec<Stmt>,
    pub label: Option<Label>,
}

#[derive(Clone, Debug)]
pub struct SlotData {
    pub size: u64,
    pub align: Align,
    /// The C variable, if it is one.
    pub name: Option<Name>,
    /// It holds a scalable vector, and `size` is that at factor one.
    pub is_scalable: bool,
}

impl SlotData {
    /// Names the slot of the stack protector, which must lie above all others.
    pub const GUARD_NAME: &str = "stack.guard";
}

#[derive(Clone)]
pub struct Function {
    pub symbol: Symbol,
    pub signature: Arc<Signature>,
    /// One value for each parameter of the signature.
    pub params: Vec<Value>,
    pub cfg: Cfg,
    pub slots: PrimaryMap<Slot, SlotData>,
    pub labels: PrimaryMap<Label, ()>,
    pub calls: PrimaryMap<Call, CallData>,
    pub switches: PrimaryMap<Switch, Arc<[Case]>>,
    pub asms: PrimaryMap<Asm, Arc<AsmData>>,
    pub patterns: PrimaryMap<PatternName, Name>,
    /// For `-g` without optimization.
    pub variables: Vec<FrameVariable<Slot>>,
    pub inline_sites: PrimaryMap<InlineSite, InlinedCall>,
    blocks: PrimaryMap<Block, BlockData>,
    stmts: PrimaryMap<Stmt, StmtData>,
    values: PrimaryMap<Value, (Source, Type)>,
    invariants: IndexMap<(Def, Type), Value, DefaultHashBuilder>,
    needs_sweep: bool,
}

impl StmtData {
    pub fn results(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (self.first_result..self.first_result + u32::from(self.result_count)).map(Value)
    }

    /// The first result of a statement that has one.
    pub fn result(&self) -> Value {
        debug_assert!(self.result_count > 0);
        Value(self.first_result)
    }
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(symbol: Symbol, signature: Arc<Signature>) -> Self {
        let mut values = PrimaryMap::new();
        let params =
            (0..).zip(&signature.params).map(|(index, param)| values.push((Source::Param(index), param.ty))).collect();
        Self {
            symbol,
            signature,
            params,
            cfg: Cfg::default(),
            slots: PrimaryMap::new(),
            labels: PrimaryMap::new(),
            calls: PrimaryMap::new(),
            switches: PrimaryMap::new(),
            asms: PrimaryMap::new(),
            patterns: PrimaryMap::new(),
            variables: Vec::new(),
            inline_sites: PrimaryMap::new(),
            blocks: [BlockData::default()].into_iter().collect(),
            stmts: PrimaryMap::new(),
            values,
            invariants: IndexMap::default(),
            needs_sweep: false,
        }
    }

    /// `params` are those of the present parameters that stay. The others become undefined.
    pub fn change_signature(&mut self, signature: Arc<Signature>, params: Vec<Value>) {
        let old = std::mem::replace(&mut self.params, params);
        for param in old.into_iter().filter(|param| !self.params.contains(param)).collect::<Vec<_>>() {
            let undefined = self.invariant(Def::Undefined, self.ty(param));
            self.replace_value(param, undefined);
        }
        for (index, &param) in (0..).zip(&self.params) {
            self.values[param].0 = Source::Param(index);
        }
        self.signature = signature;
    }

    // Values.

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].1
    }

    #[inline]
    pub fn def(&self, value: Value) -> Def {
        match self.values[value].0 {
            Source::Stmt(stmt) => Def::Stmt(stmt),
            Source::Param(index) => Def::Param(index),
            Source::Invariant(position) => self.invariants.get_index(position as usize).expect("none is removed").0.0,
            Source::Replaced(by) => Def::Replaced(by),
        }
    }

    pub fn defining_stmt(&self, value: Value) -> Option<Stmt> {
        if let Source::Stmt(stmt) = self.values[value].0 { Some(stmt) } else { None }
    }

    /// The bits of a constant, zero-extended.
    pub fn constant(&self, value: Value) -> Option<u128> {
        if let Def::Constant(low, high) = self.def(value) {
            Some(u128::from(high) << 64 | u128::from(low))
        } else {
            None
        }
    }

    pub fn signed_constant(&self, value: Value) -> Option<i128> {
        self.constant(value).map(|bits| self.ty(value).mode.signed(bits))
    }

    /// A constant, an address or an undefined value: one that no statement computes and no caller passes.
    pub fn is_invariant(&self, value: Value) -> bool {
        matches!(self.values[value].0, Source::Invariant(_))
    }

    pub fn invariant(&mut self, def: Def, ty: Type) -> Value {
        debug_assert!(!matches!(def, Def::Stmt(_) | Def::Param(_) | Def::Replaced(_)));
        let source = Source::Invariant(self.invariants.len() as u32);
        *self.invariants.entry((def, ty)).or_insert_with(|| self.values.push((source, ty)))
    }

    /// The constant with the low bits of `bits`.
    pub fn new_constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.mode.mask();
        self.invariant(Def::Constant(bits as u64, (bits >> 64) as u64), ty)
    }

    /// Makes every use of `old`, a result or a parameter, stand for `new`.
    pub fn replace_value(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert!(old != new && self.ty(old) == self.ty(new) && !self.is_invariant(old));
        self.values[old].0 = Source::Replaced(new);
        self.needs_sweep = true;
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Source::Replaced(by) = self.values[value].0 {
            value = by;
        }
        value
    }

    /// Applies the replacements made so far to one statement's arguments.
    pub fn resolve_args(&mut self, stmt: Stmt) {
        for index in 0..self.stmts[stmt].args.len() {
            self.stmts[stmt].args[index] = self.resolve(self.stmts[stmt].args[index]);
        }
    }

    /// The slots that some statement names. The others take no room in the frame.
    pub fn used_slots(&self) -> EntitySet<Slot> {
        let mut used = EntitySet::new();
        for &arg in self.all_stmts().flat_map(|stmt| &self[stmt].args) {
            if let Def::Slot { slot, .. } = self.def(self.resolve(arg)) {
                used.insert(slot);
            }
        }
        used
    }

    // Statements.

    pub fn stmt_count(&self) -> usize {
        self.stmts.len()
    }

    /// Makes a statement for `block`. The caller puts it in the block's list.
    pub fn new_stmt(&mut self, block: Block, op: Op, args: &[Value], results: &[Type], origin: Origin) -> Stmt {
        let (first_result, result_count) = (self.values.len() as u32, results.len() as u16);
        let stmt = self.stmts.push(StmtData {
            op,
            args: SmallVec::from_slice(args),
            block,
            origin,
            first_result,
            result_count,
        });
        for &ty in results {
            self.values.push((Source::Stmt(stmt), ty));
        }
        stmt
    }

    /// The operation that a pattern of the machine description does. Equal names give equal operations.
    pub fn pattern(&mut self, name: &str, effects: Effects) -> Op {
        let known = self.patterns.iter().find(|(_, known)| ***known == *name).map(|(id, _)| id);
        Op::Pattern { name: known.unwrap_or_else(|| self.patterns.push(name.into())), effects }
    }

    /// Adds a statement at the very end of `block`, or to its phis if it is one.
    pub fn append(&mut self, block: Block, op: Op, args: &[Value], results: &[Type], origin: Origin) -> Stmt {
        let stmt = self.new_stmt(block, op, args, results, origin);
        let block = &mut self.blocks[block];
        if matches!(op, Op::Phi) { &mut block.phis } else { &mut block.stmts }.push(stmt);
        stmt
    }

    /// Deletes a statement whose results are unused or replaced.
    pub fn remove(&mut self, stmt: Stmt) {
        self.stmts[stmt].op = Op::Nop;
        self.stmts[stmt].args.clear();
        self.needs_sweep = true;
    }

    /// Deletes a statement in favour of `value`, which takes the place of its one result.
    pub fn replace_stmt(&mut self, stmt: Stmt, value: Value) {
        self.replace_value(self.stmts[stmt].result(), value);
        self.remove(stmt);
    }

    /// Drops deleted statements from their blocks, and applies all replacements.
    pub fn sweep(&mut self) {
        if !std::mem::take(&mut self.needs_sweep) {
            return;
        }
        let Self { blocks, stmts, values, .. } = self;
        for list in blocks.values_mut().flat_map(|block| [&mut block.phis, &mut block.stmts]) {
            list.retain(|&stmt| {
                for arg in &mut stmts[stmt].args {
                    while let Source::Replaced(by) = values[*arg].0 {
                        // Halving the path keeps a long chain of replacements cheap.
                        if let further @ Source::Replaced(_) = values[by].0 {
                            values[*arg].0 = further;
                        }
                        *arg = by;
                    }
                }
                !matches!(stmts[stmt].op, Op::Nop)
            });
        }
    }

    /// Whether no block holds a deleted statement, and no argument has been replaced.
    pub fn is_swept(&self) -> bool {
        !self.needs_sweep
    }

    /// A block's phis, then its other statements.
    pub fn stmts_in(&self, block: Block) -> impl DoubleEndedIterator<Item = Stmt> + '_ {
        self.blocks[block].phis.iter().chain(&self.blocks[block].stmts).copied()
    }

    pub fn all_stmts(&self) -> impl Iterator<Item = Stmt> + '_ {
        self.cfg.blocks().flat_map(|block| self.stmts_in(block))
    }

    pub fn terminator(&self, block: Block) -> Stmt {
        *self.blocks[block].stmts.last().expect("a block ends in a terminator")
    }

    pub fn is_terminator(&self, op: Op) -> bool {
        match op {
            Op::Asm(asm) => self.asms[asm].labels > 0,
            _ => matches!(op, Op::Goto | Op::Branch | Op::Switch(_) | Op::IndirectGoto | Op::Return | Op::Unreachable),
        }
    }

    /// The function that a statement calls by name.
    #[inline]
    pub fn callee(&self, stmt: Stmt) -> Option<Symbol> {
        let Op::Call(_) = self[stmt].op else { return None };
        if let Def::Symbol { symbol, offset: 0 } = self.def(self.resolve(self[stmt].args[0])) {
            Some(symbol)
        } else {
            None
        }
    }

    /// What the statement may do besides giving its results. A terminator counts as `Any`, and a trap as nothing.
    pub fn effects(&self, module: &Module, stmt: Stmt) -> Effects {
        use Op::*;
        match self[stmt].op {
            Nop
            | Phi
            | Unary(_)
            | Binary(..)
            | Compare(_)
            | Convert(_)
            | PointerAdd
            | Select
            | Fma
            | Checked { .. } => Effects::None,
            Load(access) if !access.is_volatile => Effects::Reads,
            Call(_) => match self.callee(stmt).and_then(|callee| module.symbols[callee].function()) {
                Some(callee) if !callee.flags.intersects(FunctionFlags::NO_RETURN | FunctionFlags::RETURNS_TWICE) => {
                    callee.effects
                }
                _ => Effects::Any,
            },
            Intrinsic(intrinsic) => intrinsic.effects(),
            TargetBuiltin { effects, .. } | Pattern { effects, .. } => effects,
            Load(_) | Store(_) | CopyMemory { .. } | FillMemory(_) | Atomic(..) | EndLifetime | Asm(_) => Effects::Any,
            Goto | Branch | Switch(_) | IndirectGoto | Return | Unreachable => Effects::Any,
        }
    }

    // Blocks and edges.

    pub fn add_block(&mut self) -> Block {
        self.cfg.add_block();
        self.blocks.push(BlockData::default())
    }

    /// What the edge brings to its target's phis.
    pub fn edge_args(&self, edge: Edge) -> SmallVec<[Value; 8]> {
        let index = self.cfg.predecessor_index(edge);
        self.live_phis(self.cfg.target(edge)).map(|phi| self[phi].args[index]).collect()
    }

    /// Puts a block that holds only a `Goto` on the edge, which must not leave an `IndirectGoto`.
    pub fn split_edge(&mut self, edge: Edge) -> Block {
        let block = self.cfg.split_edge(edge);
        self.blocks.push(BlockData::default());
        self.append(block, Op::Goto, &[], &[], Origin::default());
        block
    }

    /// Splits every edge from a block with several successors to one with several predecessors.
    pub fn split_critical_edges(&mut self) {
        let edges = self.cfg.blocks().flat_map(|block| self.cfg.out_edges(block));
        for edge in edges.copied().filter(|&edge| self.cfg.is_critical(edge)).collect::<Vec<_>>() {
            self.split_edge(edge);
        }
    }

    /// Moves `stmts[at..]` and the successors to a new block. The old block is left without a terminator.
    pub fn split_block(&mut self, block: Block, at: usize) -> Block {
        let tail = self.add_block();
        self.blocks[tail].stmts = self.blocks[block].stmts.split_off(at);
        for &stmt in &self.blocks[tail].stmts {
            self.stmts[stmt].block = tail;
        }
        self.cfg.move_successors(block, tail);
        tail
    }

    /// Replaces the source's terminator by a `Goto` along `edge`, and removes its other edges.
    pub fn keep_only_edge(&mut self, edge: Edge) {
        let block = self.cfg.source(edge);
        for other in self.cfg.out_edges(block).to_vec().into_iter().rev().filter(|&other| other != edge) {
            self.remove_edge(other);
        }
        self.cfg.set_probability(edge, 1.0);
        let terminator = self.terminator(block);
        self.stmts[terminator].op = Op::Goto;
        self.stmts[terminator].args.clear();
    }

    /// Returns whether there were any.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        let dead = self.detach_unreachable_blocks();
        for &block in &dead {
            let BlockData { phis, stmts, .. } = std::mem::take(&mut self.blocks[block]);
            phis.into_iter().chain(stmts).for_each(|stmt| self.remove(stmt));
            self.cfg.remove_block(block);
        }
        !dead.is_empty()
    }

    /// The block's phis that have not been deleted.
    pub fn live_phis(&self, block: Block) -> impl Iterator<Item = Stmt> + '_ {
        self.blocks[block].phis.iter().copied().filter(|&phi| matches!(self[phi].op, Op::Phi))
    }

    fn push_phi_args(&mut self, block: Block, args: &[Value]) {
        let mut args = args.iter();
        for &phi in &self.blocks[block].phis {
            if matches!(self.stmts[phi].op, Op::Phi) {
                self.stmts[phi].args.push(*args.next().expect("an argument for each phi"));
            }
        }
    }

    fn drop_phi_args(&mut self, edge: Edge) {
        let index = self.cfg.predecessor_index(edge);
        for &phi in &self.blocks[self.cfg.target(edge)].phis {
            if matches!(self.stmts[phi].op, Op::Phi) {
                self.stmts[phi].args.swap_remove(index);
            }
        }
    }
}

crate::support::index_by!(Function, stmts: Stmt => StmtData, blocks: Block => BlockData);
crate::support::edit_edges!(Function, Value);
