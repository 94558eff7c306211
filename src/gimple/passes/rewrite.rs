//! Simplifies statements that are already in the function, for the passes that go through blocks in order.
//!
//! It keeps the use counts exact, so rules can ask for single uses, and arithmetic goes as soon as its last use does.

use super::builtins;
use crate::gimple::analysis::uses::{UseCounts, count_uses};
use crate::gimple::fold::{LocalFacts, order_operands};
use crate::gimple::{Builder, Def, FoldContext, Function, FunctionFlags, Op, Stmt, Value, cleanup, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::UnaryOp;
use crate::support::cfg::{Block, Edge};
use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

pub struct Rewriter {
    /// The name of the debug counter.
    pass: &'static str,
    uses: UseCounts,
    /// The arguments of the statements below this number have been counted.
    counted: usize,
    /// The blocks in which a call turned out not to return, each with the number of statements that it keeps.
    dead_ends: Vec<(Block, usize)>,
    dead_edges: Vec<Edge>,
    changed: bool,
}

impl Rewriter {
    pub fn new(pass: &'static str, func: &Function) -> Self {
        let (uses, counted) = (count_uses(func), func.stmt_count());
        Self { pass, uses, counted, dead_ends: Vec::new(), dead_edges: Vec::new(), changed: false }
    }

    /// Counts one transformation of the statement, and says whether it may happen.
    pub fn allows(&self, cx: &mut PassContext, func: &Function, stmt: Stmt) -> bool {
        let (module, allowed) = (cx.module, cx.allows(self.pass));
        if allowed {
            cx.detail(format_args!("simplified {}", text::statement(module, func, stmt)));
        }
        allowed
    }

    pub fn uses(&self, value: Value) -> u32 {
        self.uses[value]
    }

    /// Takes in the statements that have been made since the last call.
    fn count_new_uses(&mut self, func: &Function) {
        for stmt in (self.counted..func.stmt_count()).map(Stmt::new) {
            func[stmt].args.iter().for_each(|&arg| self.uses[func.resolve(arg)] += 1);
        }
        self.counted = func.stmt_count();
    }

    /// Deletes a statement in favour of one value for each of its results.
    pub fn replace(&mut self, func: &mut Function, stmt: Stmt, values: impl IntoIterator<Item = Value>) {
        self.count_new_uses(func);
        self.changed = true;
        for (old, new) in func[stmt].results().zip(values) {
            self.uses[func.resolve(new)] += self.uses[old];
            func.replace_value(old, new);
        }
        let released = std::mem::take(&mut func[stmt].args);
        func.remove(stmt);
        self.release(func, released);
    }

    pub fn set_argument(&mut self, func: &mut Function, stmt: Stmt, index: usize, value: Value) {
        self.count_new_uses(func);
        self.changed = true;
        self.uses[func.resolve(value)] += 1;
        let old = std::mem::replace(&mut func[stmt].args[index], value);
        self.release(func, smallvec![old]);
    }

    fn release(&mut self, func: &mut Function, mut values: SmallVec<[Value; 4]>) {
        while let Some(value) = values.pop().map(|value| func.resolve(value)) {
            self.uses[value] -= 1;
            if let Some(stmt) = func.defining_stmt(value)
                && func[stmt].op.is_arithmetic()
                && func[stmt].results().all(|result| self.uses[result] == 0)
            {
                values.extend(func[stmt].args.iter().copied());
                func.remove(stmt);
            }
        }
    }

    pub fn simplify_phis(&mut self, func: &mut Function, block: Block) {
        for index in 0..func[block].phis.len() {
            let phi = func[block].phis[index];
            func.resolve_args(phi);
            if let Some(value) = (matches!(func[phi].op, Op::Phi)).then(|| cleanup::sole_argument(func, phi)).flatten()
            {
                self.replace(func, phi, [value]);
            }
        }
    }

    /// Empties a block's list, leaving room for `append` to put as many back.
    pub fn take_statements(func: &mut Function, block: Block) -> Vec<Stmt> {
        let room = Vec::with_capacity(func[block].stmts.len());
        std::mem::replace(&mut func[block].stmts, room)
    }

    /// Appends the statement to its block, whose list is being rebuilt, or else what takes its place.
    pub fn append(&mut self, cx: &mut PassContext, func: &mut Function, stmt: Stmt, local_facts: Option<LocalFacts>) {
        func.resolve_args(stmt);
        if matches!(func[stmt].op, Op::Goto | Op::Branch) {
            return self.keep(cx, func, stmt);
        }
        let mut args = std::mem::take(&mut func[stmt].args);
        let (op, block) = (order_operands(func, func[stmt].op, &mut args), func[stmt].block);
        (func[stmt].op, func[stmt].args) = (op, SmallVec::from_slice(&args));
        let folding = FoldContext { uses: Some(&self.uses), local_facts, ..cx.folding() };
        let length = func[block].stmts.len();
        let b = &mut Builder::at_end(folding, func, block, func[stmt].origin);
        let values = match op {
            Op::Nop => return,
            Op::Load(access) => match b.func.def(args[0]) {
                Def::Symbol { symbol, offset } if !access.is_volatile => b
                    .read_constant(symbol, offset, b.func.ty(b.func[stmt].result()))
                    .map(|value| [value].into_iter().collect()),
                _ => None,
            },
            Op::Call(_) | Op::CopyMemory { .. } | Op::FillMemory(_) | Op::Checked { .. } | Op::Store(_) => {
                builtins::fold(b, stmt)
            }
            _ if b.func[stmt].results().len() == 1 => {
                b.fold(op, &args, b.func.ty(b.func[stmt].result())).map(|value| [value].into_iter().collect())
            }
            _ => None,
        };
        match values {
            Some(values) if self.allows(cx, func, stmt) => self.replace(func, stmt, values),
            _ => {
                func[block].stmts.truncate(length);
                self.counted = func.stmt_count();
                self.keep(cx, func, stmt);
            }
        }
    }

    fn keep(&mut self, cx: &PassContext, func: &mut Function, stmt: Stmt) {
        let block = func[stmt].block;
        func[block].stmts.push(stmt);
        if func.callee(stmt).is_some_and(|callee| cx.module.symbols[callee].has(FunctionFlags::NO_RETURN)) {
            self.dead_ends.push((block, func[block].stmts.len()));
        } else if matches!(func[stmt].op, Op::Branch | Op::Switch(_) | Op::IndirectGoto) {
            let selector = func[stmt].args[0];
            self.changed |= func.is_invariant(selector) || func.operand_of(Op::Unary(UnaryOp::Not), selector).is_some();
        }
    }

    /// Notes that a switch has lost cases, and perhaps that its default edge is never taken.
    pub fn rule_out(&mut self, default: Option<Edge>) {
        self.changed = true;
        self.dead_edges.extend(default);
    }

    pub fn finish(mut self, func: &mut Function) -> Todo {
        for edge in self.dead_edges {
            let nowhere = func.add_block();
            func.append(nowhere, Op::Unreachable, &[], &[], Default::default());
            func.redirect_edge(edge, nowhere, &[]);
            func.cfg.set_probability(edge, 0.0);
        }
        for (block, length) in self.dead_ends.into_iter().rev() {
            if func[func[block].stmts[length]].op != Op::Unreachable {
                func.split_block(block, length);
                func.append(block, Op::Unreachable, &[], &[], Default::default());
                self.changed = true;
            }
        }
        Todo::cleanup_if(self.changed)
    }
}
