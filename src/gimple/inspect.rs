//! Small questions about how a value is defined. Every answer is resolved, so a pass may ask while it edits.

use super::{Case, Function, Op, Value};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::{Block, Edge};

impl Function {
    /// The operation that gives the value, and its arguments as they were when last resolved.
    fn operation(&self, value: Value) -> Option<(Op, &[Value])> {
        let stmt = &self[self.defining_stmt(self.resolve(value))?];
        Some((stmt.op, &stmt.args))
    }

    /// The first argument, if `op` gives the value.
    pub fn operand_of(&self, op: Op, value: Value) -> Option<Value> {
        self.operation(value).filter(|it| it.0 == op).map(|(_, args)| self.resolve(args[0]))
    }

    /// The operation and its arguments, if a `Binary` gives the value.
    pub fn binary(&self, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let (Op::Binary(op, _), &[left, right]) = self.operation(value)? else { return None };
        Some((op, self.resolve(left), self.resolve(right)))
    }

    pub fn comparison(&self, value: Value) -> Option<(Comparison, Value, Value)> {
        let (Op::Compare(comparison), &[left, right]) = self.operation(value)? else { return None };
        Some((comparison, self.resolve(left), self.resolve(right)))
    }

    /// The value as another one plus a constant, which may be zero.
    pub fn split_sum(&self, value: Value) -> (Value, u128) {
        let sum = self.binary(value).filter(|it| it.0 == BinaryOp::Add && self.ty(value).is_int());
        sum.and_then(|(_, left, right)| Some((left, self.constant(right)?))).unwrap_or((value, 0))
    }

    /// The block of the statement that gives the value.
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        self.defining_stmt(self.resolve(value)).map(|stmt| self[stmt].block)
    }

    /// What the edge brings if the value is a phi of its target, and otherwise the value itself.
    pub fn value_along(&self, edge: Edge, value: Value) -> Value {
        let value = self.resolve(value);
        match self.defining_stmt(value).map(|stmt| &self[stmt]) {
            Some(phi) if matches!(phi.op, Op::Phi) && phi.block == self.cfg.target(edge) => {
                self.resolve(phi.args[self.cfg.predecessor_index(edge)])
            }
            _ => value,
        }
    }

    /// The edge by which a branch or a switch leaves when its argument is `selector`.
    pub fn taken_edge(&self, block: Block, selector: i128) -> Edge {
        let successor = match self[self.terminator(block)].op {
            Op::Switch(switch) => Case::successor_for(&self.switches[switch], selector),
            _ => usize::from(selector == 0),
        };
        self.cfg.out_edges(block)[successor]
    }

    /// If the edge leaves a branch: the condition, and whether it holds along the edge.
    pub fn edge_condition(&self, edge: Edge) -> Option<(Value, bool)> {
        let source = self.cfg.source(edge);
        let terminator = &self[*self[source].stmts.last()?];
        matches!(terminator.op, Op::Branch)
            .then(|| (self.resolve(terminator.args[0]), self.cfg.out_edges(source)[0] == edge))
    }

    /// The one edge into a block that has no other.
    pub fn sole_entry(&self, block: Block) -> Option<Edge> {
        if let &[edge] = self.cfg.in_edges(block) { Some(edge) } else { None }
    }
}
