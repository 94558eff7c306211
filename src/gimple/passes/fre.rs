//! Full redundancy elimination, in one walk down the dominator tree that also folds.
//!
//! A computation is replaced by an equal one that dominates it, a comparison by what earlier branches have shown, and
//! a load by what was last stored or loaded there. A store of what the place already holds goes too.
//!
//! Comparisons are shared only within a block: a machine that compares as it branches would pay to keep the answer.

use super::numbering::{Expression, ValueTable, share_promises};
use super::rewrite::Rewriter;
use crate::gimple::analysis::alias::{AliasOracle, Place, Reach};
use crate::gimple::analysis::conditions::Conditions;
use crate::gimple::analysis::memory::{MemoryWalker, Source};
use crate::gimple::{Access, AliasTag, Builder, Def, Function, Op, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use crate::support::dominators::Dominators;
use std::sync::Arc;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let mut fre = Fre {
        rewriter: Rewriter::new("fre", func),
        memory: MemoryWalker::new(AliasOracle::new(cx.folding(), func), func),
        table: ValueTable::for_function(func),
        dominators: func.cfg.dominators(),
        conditions: None,
    };
    for &block in fre.dominators.clone().preorder() {
        fre.visit_block(cx, func, block);
    }
    fre.rewriter.finish(func)
}

struct Fre<'a> {
    rewriter: Rewriter,
    memory: MemoryWalker<'a>,
    table: ValueTable,
    dominators: Arc<Dominators>,
    /// Those of the current block, once something has asked.
    conditions: Option<Conditions>,
}

impl Fre<'_> {
    fn visit_block(&mut self, cx: &mut PassContext, func: &mut Function, block: Block) {
        self.conditions = None;
        self.memory.restart(block);
        self.rewriter.simplify_phis(func, block);
        for index in 0..func[block].phis.len() {
            self.number(cx, func, func[block].phis[index]);
        }
        let mut visited = 0;
        for stmt in Rewriter::take_statements(func, block) {
            // Working out facts would take much of this pass's time, and `vrp` has better ones.
            self.rewriter.append(cx, func, stmt, Some(&|_, _| None));
            while let Some(&stmt) = func[block].stmts.get(visited) {
                func.resolve_args(stmt);
                self.visit(cx, func, stmt, visited);
                // What took the statement's place stands before it, and has its turn first.
                if func[block].stmts[visited] == stmt {
                    self.memory.record(func, stmt);
                    visited += 1;
                }
            }
        }
    }

    /// `index` is the statement's position in its block.
    fn visit(&mut self, cx: &mut PassContext, func: &mut Function, stmt: Stmt, index: usize) {
        let op = func[stmt].op;
        match op {
            Op::Load(access) if !access.is_volatile => self.eliminate_load(cx, func, stmt, index),
            Op::Store(access) if !access.is_volatile => self.eliminate_store(cx, func, stmt),
            Op::Compare(_) if self.decide(cx, func, stmt) => {}
            Op::Branch => {
                if let Some(outcome) = self.outcome(func, func[stmt].args[0], func[stmt].block)
                    && self.rewriter.allows(cx, func, stmt)
                {
                    self.rewriter.set_argument(func, stmt, 0, outcome);
                }
            }
            _ => self.number(cx, func, stmt),
        }
    }

    fn number(&mut self, cx: &mut PassContext, func: &mut Function, stmt: Stmt) {
        let Some(expression) = Expression::of(cx.module, func, stmt) else { return };
        let (op, block) = (func[stmt].op, func[stmt].block);
        let is_local = matches!(op, Op::Phi | Op::Compare(_));
        match self.table.available(func, &self.dominators, &expression, block) {
            Some(earlier) if (!is_local || func[earlier].block == block) && self.rewriter.allows(cx, func, stmt) => {
                share_promises(func, earlier, op);
                self.rewriter.replace(func, stmt, func[earlier].results());
            }
            _ => self.table.insert(expression, stmt),
        }
    }

    fn decide(&mut self, cx: &mut PassContext, func: &mut Function, compare: Stmt) -> bool {
        let outcome = self.outcome(func, func[compare].result(), func[compare].block);
        let outcome = outcome.filter(|_| self.rewriter.allows(cx, func, compare));
        outcome.inspect(|&outcome| self.rewriter.replace(func, compare, [outcome])).is_some()
    }

    /// The constant that a condition is in this block.
    fn outcome(&mut self, func: &mut Function, condition: Value, block: Block) -> Option<Value> {
        if func.ty(condition) != Type::BOOL || func.is_invariant(condition) {
            return None;
        }
        let conditions = self.conditions.get_or_insert_with(|| Conditions::at(func, &self.dominators, block));
        let known = conditions.values.iter().find(|known| known.0 == condition).map(|known| known.1);
        let holds = known.or_else(|| conditions.decide(func, func.comparison(condition)?))?;
        Some(func.new_constant(Type::BOOL, holds.into()))
    }

    fn eliminate_load(&mut self, cx: &mut PassContext, func: &mut Function, load: Stmt, index: usize) {
        let Reach::Place(place) = self.memory.oracle.reads(func, load) else { return };
        let (block, ty) = (func[load].block, func.ty(func[load].result()));
        let Source::Access(source, whole) = self.memory.source(func, &place, block) else { return };
        let offset = place.offset.abs_diff(whole.offset);
        let folding = cx.folding();
        let can_forward = match func[source].op {
            Op::CopyMemory { access, .. } => {
                !access.is_volatile && self.is_source_intact(func, source, offset, &place, block)
            }
            Op::FillMemory(access) => {
                !access.is_volatile && func.constant(func[source].args[1]).is_some() && folding.has_bits(ty)
            }
            Op::EndLifetime => true,
            _ => held_value(func, source).is_some_and(|held| {
                func.ty(held) == ty
                    || (folding.has_bits(func.ty(held))
                        && folding.has_bits(ty)
                        && is_cheap_part(func, held, ty, offset))
            }),
        };
        if !can_forward || !self.rewriter.allows(cx, func, load) {
            return;
        }
        let b = &mut Builder::before(folding, func, block, index);
        let value = match (b.func[source].op, held_value(b.func, source)) {
            (_, Some(held)) => b.extract(held, offset, ty),
            (Op::CopyMemory { access, .. }, _) => {
                let address = b.pointer_offset(b.func[source].args[1], offset as i64);
                let constant = match b.func.def(address) {
                    Def::Symbol { symbol, offset } => b.read_constant(symbol, offset, ty),
                    _ => None,
                };
                let access = Access { align: access.align.at_offset(offset as i64), ..access };
                constant.unwrap_or_else(|| b.load(access, address, ty))
            }
            (Op::FillMemory(_), _) => b.repeated_byte(b.func[source].args[1], ty).expect("the byte is a constant"),
            _ => b.undefined(ty),
        };
        self.rewriter.replace(func, load, [value]);
    }

    /// Whether a load from what `copy` wrote may read what it read instead, and as well aligned.
    fn is_source_intact(&mut self, func: &Function, copy: Stmt, offset: u64, loaded: &Place, block: Block) -> bool {
        let (Reach::Place(from), Op::CopyMemory { access, .. }) = (self.memory.oracle.reads(func, copy), func[copy].op)
        else {
            return false;
        };
        let part = Place { offset: from.offset.wrapping_add_unsigned(offset), size: loaded.size, ..from };
        Some(access.align.at_offset(offset as i64).bytes()) >= loaded.size
            && self.memory.is_unchanged_since(func, &part, copy, block)
    }

    fn eliminate_store(&mut self, cx: &mut PassContext, func: &mut Function, store: Stmt) {
        let Reach::Place(place) = self.memory.oracle.writes(func, store) else { return };
        let value = func[store].args[1];
        let Source::Access(source, whole) = self.memory.source(func, &place, func[store].block) else { return };
        let is_same = match func[source].op {
            Op::FillMemory(access) => {
                !access.is_volatile && func.constant(func[source].args[1]) == Some(0) && func.constant(value) == Some(0)
            }
            _ => held_value(func, source) == Some(value),
        };
        // The store may be what gives the place its effective type.
        if is_same && (whole.tag == place.tag || whole.tag == AliasTag::ANY) && self.rewriter.allows(cx, func, store) {
            self.rewriter.replace(func, store, []);
        }
    }
}

/// What a load or a store leaves in its place.
pub fn held_value(func: &Function, stmt: Stmt) -> Option<Value> {
    match func[stmt].op {
        Op::Load(access) if !access.is_volatile => Some(func.resolve(func[stmt].result())),
        Op::Store(access) if !access.is_volatile => Some(func.resolve(func[stmt].args[1])),
        _ => None,
    }
}

/// Whether taking a part out of a value costs no more than the one load that would fetch it, extension included.
fn is_cheap_part(func: &Function, whole: Value, ty: Type, offset: u64) -> bool {
    let is_loaded = func.defining_stmt(whole).is_some_and(|stmt| matches!(func[stmt].op, Op::Load(_)));
    func.ty(whole).bytes() == ty.bytes() || !is_loaded || (offset == 0 && ty.bytes() >= 4)
}
