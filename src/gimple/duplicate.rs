//! Copies blocks within a function, and afterwards restores SSA form.
//!
//! Until `finish`, an argument from another block keeps naming the original value, and stands for whichever of that
//! value and its copies reaches it. So a pass may copy as often as it likes, copies too, and rewire edges with the
//! arguments that they already have. It must not fold or replace the copied values before `finish`.

use super::ssa_update::SsaUpdater;
use super::{Function, FunctionFlags, Module, Op, Stmt, Type, Value};
use crate::support::cfg::{Block, Edge};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Duplicator {
    /// For a copy, and for a value that has been copied, the original.
    originals: SecondaryMap<Value, PackedOption<Value>>,
    /// Pairs of an original and a copy.
    copies: Vec<(Value, Value)>,
    newest_value: SecondaryMap<Value, PackedOption<Value>>,
    newest_block: SecondaryMap<Block, PackedOption<Block>>,
}

pub fn can_duplicate(module: &Module, func: &Function, block: Block) -> bool {
    let is_unique = |stmt: Stmt| {
        func[stmt].op == Op::IndirectGoto
            || func.callee(stmt).is_some_and(|callee| module.symbols[callee].has(FunctionFlags::RETURNS_TWICE))
    };
    func[block].label.is_none() && !func.stmts_in(block).any(is_unique)
}

impl Duplicator {
    /// Gives a copy of each block, in order. Edges among the blocks are copied among the copies, and edges that leave
    /// them keep their targets. Nothing leads to the copies yet: see `retarget`.
    pub fn copy_region(&mut self, func: &mut Function, blocks: &[Block]) -> Vec<Block> {
        let copies: Vec<_> = blocks.iter().map(|&block| self.copy_statements(func, block)).collect();
        for (&block, &copy) in blocks.iter().zip(&copies) {
            for edge in func.cfg.out_edges(block).to_vec() {
                let target = func.cfg.target(edge);
                let inside = self.newest_block[target].expand().filter(|&newest| newest >= copies[0]);
                func.add_edge(copy, inside.unwrap_or(target), func.cfg.probability(edge), &func.edge_args(edge));
            }
        }
        copies
    }

    /// Gives a copy of the edge's source that always leaves as that edge does.
    pub fn copy_along(&mut self, func: &mut Function, edge: Edge) -> Block {
        let copy = self.copy_statements(func, func.cfg.source(edge));
        let terminator = func.terminator(copy);
        func[terminator].op = Op::Goto;
        func[terminator].args.clear();
        func.add_edge(copy, func.cfg.target(edge), 1.0, &func.edge_args(edge));
        copy
    }

    /// Leads an edge to a copy of its target, or to the block of which its target is a copy.
    pub fn retarget(&self, func: &mut Function, edge: Edge, twin: Block) {
        func.redirect_edge(edge, twin, &func.edge_args(edge));
    }

    fn copy_statements(&mut self, func: &mut Function, block: Block) -> Block {
        let copy = func.add_block();
        self.newest_block[block] = copy.into();
        for stmt in func.stmts_in(block).filter(|&stmt| func[stmt].op != Op::Nop).collect::<Vec<_>>() {
            let data = func[stmt].clone();
            let local =
                |arg: Value| self.newest_value[arg].expand().filter(|_| func.defining_block(arg) == Some(block));
            let args = data.args.iter().filter(|_| data.op != Op::Phi).map(|&arg| func.resolve(arg));
            let args: SmallVec<[Value; 4]> = args.map(|arg| local(arg).unwrap_or(arg)).collect();
            let types: SmallVec<[Type; 2]> = data.results().map(|result| func.ty(result)).collect();
            let twin = func.append(copy, data.op, &args, &types, data.origin);
            for (old, new) in data.results().zip(func[twin].results()) {
                let original = self.originals[old].expand().unwrap_or(old);
                self.originals[original] = original.into();
                self.originals[new] = original.into();
                self.newest_value[old] = new.into();
                self.copies.push((original, new));
            }
        }
        copy
    }

    /// Removes the blocks that have become unreachable, and binds each use to the definition that reaches it.
    pub fn finish(mut self, func: &mut Function) {
        if self.copies.is_empty() {
            return;
        }
        func.remove_unreachable_blocks();
        func.sweep();
        let mut uses = Vec::new();
        for stmt in func.all_stmts() {
            for (index, &arg) in func[stmt].args.iter().enumerate() {
                if self.originals[arg].expand() == Some(arg)
                    && (func[stmt].op == Op::Phi || func.defining_block(arg) != Some(func[stmt].block))
                {
                    uses.push((arg, stmt, index));
                }
            }
        }
        uses.sort_unstable();
        self.copies.sort_unstable();
        let mut updater = SsaUpdater::new(func);
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let original = uses[0].0;
            let copies = &self.copies[self.copies.partition_point(|pair| pair.0 < original)..];
            let values = copies.iter().take_while(|pair| pair.0 == original).map(|pair| pair.1).chain([original]);
            let definitions = values.filter_map(|value| Some((func.defining_block(value)?, value)));
            updater.define(func.ty(original), definitions.filter(|&(block, _)| !func.cfg.is_removed(block)));
            for &(_, stmt, index) in uses {
                let block = func[stmt].block;
                func[stmt].args[index] = if func[stmt].op == Op::Phi {
                    updater.value_at_exit(func, func.cfg.source(func.cfg.in_edges(block)[index]))
                } else {
                    updater.value_at_entry(func, block)
                };
            }
        }
    }
}
