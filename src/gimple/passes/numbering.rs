//! Value numbering: a table that finds an earlier statement with the same operation and arguments.

use crate::gimple::{Effects, Function, Module, NoWrap, Op, Stmt, Type, Value};
use crate::support::cfg::Block;
use crate::support::dominators::Dominators;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// How many equal statements are tried, newest first.
const MOST_CANDIDATES: usize = 16;

/// A computation, without the promises and the order of operands that make no difference to its value.
#[derive(PartialEq, Eq)]
pub struct Expression {
    op: Op,
    ty: Type,
    args: SmallVec<[Value; 4]>,
}

/// The arguments tell nearly all expressions apart, so the rest of the operation is left to the comparison.
impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.op).hash(state);
        self.args.iter().for_each(|arg| arg.hash(state));
    }
}

impl Expression {
    pub fn new(op: Op, args: &[Value], ty: Type) -> Self {
        let (mut op, mut args) = (op, SmallVec::<[Value; 4]>::from_slice(args));
        if let Some(swapped) = op.swapped().filter(|_| args[0] > args[1]) {
            op = swapped;
            args.swap(0, 1);
        }
        let op = match op {
            Op::Binary(binary, _) => Op::Binary(binary, NoWrap::empty()),
            // The callee and the arguments say all that matters.
            Op::Call(_) => Op::Nop,
            _ => op,
        };
        Self { op, ty, args }
    }

    /// What a statement with resolved arguments computes, if that depends on nothing else.
    pub fn of(module: &Module, func: &Function, stmt: Stmt) -> Option<Self> {
        let data = &func[stmt];
        let is_pure =
            data.op.is_arithmetic() || (!matches!(data.op, Op::Nop) && func.effects(module, stmt) == Effects::None);
        let result = data.results().next().filter(|_| is_pure)?;
        Some(Self::new(data.op, &data.args, func.ty(result)))
    }
}

pub struct ValueTable {
    newest: HashMap<Expression, Stmt>,
    older: SecondaryMap<Stmt, PackedOption<Stmt>>,
}

impl ValueTable {
    pub fn for_function(func: &Function) -> Self {
        let statements: usize = func.cfg.blocks().map(|block| func[block].stmts.len()).sum();
        Self { newest: HashMap::with_capacity(statements / 2), older: SecondaryMap::new() }
    }

    pub fn insert(&mut self, expression: Expression, stmt: Stmt) {
        if let Some(older) = self.newest.insert(expression, stmt) {
            self.older[stmt] = older.into();
        }
    }

    /// The statements that compute the expression and have not been deleted.
    pub fn equals<'a>(&'a self, func: &'a Function, expression: &Expression) -> impl Iterator<Item = Stmt> + use<'a> {
        let all = std::iter::successors(self.newest.get(expression).copied(), |&stmt| self.older[stmt].expand());
        all.take(MOST_CANDIDATES).filter(|&stmt| !matches!(func[stmt].op, Op::Nop))
    }

    /// One of those whose block dominates `block`.
    pub fn available(
        &self,
        func: &Function,
        dominators: &Dominators,
        expression: &Expression,
        block: Block,
    ) -> Option<Stmt> {
        self.equals(func, expression).find(|&stmt| dominators.dominates(func[stmt].block, block))
    }
}

/// Lets `kept` stand for an equal statement whose operation is `other`: only the promises that both make remain.
pub fn share_promises(func: &mut Function, kept: Stmt, other: Op) {
    if let (Op::Binary(_, promises), Op::Binary(_, others)) = (&mut func[kept].op, other) {
        *promises &= others;
    }
}
