//! Folding: the one place that simplifies an operation from its operands and their definitions.

mod constants;

pub use constants::evaluate;

use super::{Builder, Function, Module, Op, Type, Value};
use crate::options::Options;
use crate::target::TypeLayout;

/// What folding may consult besides the function.
#[derive(Clone, Copy)]
pub struct FoldContext<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub layout: &'a TypeLayout,
}

impl<'a> FoldContext<'a> {
    pub fn new(module: &'a Module, options: &'a Options, layout: &'a TypeLayout) -> Self {
        Self { module, options, layout }
    }

    pub fn pointer_type(&self) -> Type {
        Type::pointer(self.layout.pointer)
    }
}

/// Moves an invariant to the right of a comparison or commutative operation. Gives the operation that then applies.
pub fn order_operands(func: &Function, op: Op, args: &mut [Value]) -> Op {
    let rank = |value| u8::from(func.is_invariant(value)) + u8::from(func.constant(value).is_some());
    let swapped = match op {
        Op::Binary(binary, _) if binary.is_commutative() => op,
        Op::Compare(comparison) => Op::Compare(comparison.swapped()),
        _ => return op,
    };
    if rank(args[0]) <= rank(args[1]) {
        return op;
    }
    args.swap(0, 1);
    swapped
}

impl Builder<'_> {
    /// A simpler value that equals the operation, if there is one. This may add statements.
    /// `args` are resolved and ordered.
    pub fn fold(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        constants::fold(self, op, args, ty)
    }
}
