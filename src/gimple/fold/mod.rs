//! Folding: the one place that simplifies an operation from its operands and their definitions.
//!
//! It tries constants and addresses, then the identities of `match.pd`, then merging two tests into one.
//! The `Builder` folds what it is asked to add, and passes fold the statements that are already there.
//!
//! Invariant: a constant is the right operand of a comparison or a commutative operation.

mod apply;
mod constants;
mod counts;
mod intervals;
pub mod rules;

pub use constants::evaluate;

use super::analysis::facts::{self, Facts};
use super::analysis::uses::UseCounts;
use super::{Builder, Function, Module, Op, Type, Value};
use crate::options::Options;
use crate::support::arith::BinaryOp;
use crate::target::TypeLayout;

/// The result of a rule is folded in its turn, this many times over at most.
const MOST_NESTED_FOLDS: u32 = 8;

/// Gives the facts of a value that hold where the statement being folded stands.
pub type LocalFacts<'a> = &'a dyn Fn(&Function, Value) -> Option<Facts>;

/// What folding may consult besides the function.
#[derive(Clone, Copy)]
pub struct FoldContext<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub layout: &'a TypeLayout,
    /// Without it, no rule applies that needs a particular instruction.
    pub machine: Option<&'a crate::md::Machine>,
    /// Without these, no value is taken to have a single use.
    pub uses: Option<&'a UseCounts>,
    pub local_facts: Option<LocalFacts<'a>>,
}

impl<'a> FoldContext<'a> {
    pub fn new(module: &'a Module, options: &'a Options, layout: &'a TypeLayout) -> Self {
        Self { module, options, layout, machine: None, uses: None, local_facts: None }
    }

    pub fn pointer_type(&self) -> Type {
        Type::pointer(self.layout.pointer)
    }

    fn is_single_use(&self, value: Value) -> bool {
        self.uses.is_some_and(|uses| uses[value] <= 1)
    }

    pub fn facts(&self, func: &Function, value: Value) -> Option<Facts> {
        match self.local_facts {
            Some(local) => local(func, value),
            None => self.options.optimize().then(|| facts::of(func, value))?,
        }
    }
}

/// Moves an invariant to the right of a comparison or commutative operation. Gives the operation that then applies.
pub fn order_operands(func: &Function, op: Op, args: &mut [Value]) -> Op {
    let rank = |value| u8::from(func.is_invariant(value)) + u8::from(func.constant(value).is_some());
    match op.swapped() {
        Some(swapped) if rank(args[0]) > rank(args[1]) => {
            args.swap(0, 1);
            swapped
        }
        _ => op,
    }
}

impl Builder<'_> {
    /// A simpler value that equals the operation, if there is one. This may add statements.
    /// `args` are resolved and ordered.
    pub fn fold(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        let constant = constants::fold(self, op, args, ty);
        if constant.is_some() || self.depth == MOST_NESTED_FOLDS {
            return constant;
        }
        self.depth += 1;
        let folded = apply::fold(self, op, args, ty).or_else(|| match op {
            Op::Binary(logic @ (BinaryOp::And | BinaryOp::Or), _) if ty == Type::BOOL => {
                intervals::fold(self, logic == BinaryOp::And, args[0], args[1])
            }
            _ => None,
        });
        self.depth -= 1;
        folded
    }
}
