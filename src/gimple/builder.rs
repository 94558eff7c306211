//! Adds statements to a block, folding each one first, so that what is trivially redundant never exists.
//!
//! A `Builder` is a few words and borrows the module, so make one for each short stretch of work.
//! Any method that gives a value may give a constant or a value that was already there.

use super::fold::FoldContext;
use super::{Access, Call, CallData, Def, Function, NoWrap, Op, Slot, Stmt, Symbol, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::cfg::Block;
use crate::support::origin::Origin;
use crate::target::abi::Signature;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::sync::Arc;

pub struct Builder<'a> {
    pub cx: FoldContext<'a>,
    pub func: &'a mut Function,
    pub block: Block,
    /// Given to every new statement.
    pub origin: Origin,
    /// How many of the block's statements stay after the new ones.
    following: usize,
    /// How many foldings are under way, each building the result of the one before.
    pub(super) depth: u32,
}

impl<'a> Builder<'a> {
    /// Appends to a block that has no terminator yet.
    pub fn at_end(cx: FoldContext<'a>, func: &'a mut Function, block: Block, origin: Origin) -> Self {
        Self { cx, func, block, origin, following: 0, depth: 0 }
    }

    /// Inserts before the block's statement number `index`, and takes that statement's origin.
    pub fn before(cx: FoldContext<'a>, func: &'a mut Function, block: Block, index: usize) -> Self {
        let stmts = &func[block].stmts;
        Self { cx, block, origin: func[stmts[index]].origin, following: stmts.len() - index, depth: 0, func }
    }

    pub fn before_terminator(cx: FoldContext<'a>, func: &'a mut Function, block: Block) -> Self {
        let index = func[block].stmts.len() - 1;
        Self::before(cx, func, block, index)
    }

    // Invariants.

    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.func.new_constant(ty, bits)
    }

    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.func.new_constant(ty, value as u128)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.func.invariant(Def::Undefined, ty)
    }

    pub fn symbol_address(&mut self, symbol: Symbol) -> Value {
        self.func.invariant(Def::Symbol { symbol, offset: 0 }, self.cx.pointer_type())
    }

    pub fn slot_address(&mut self, slot: Slot) -> Value {
        self.func.invariant(Def::Slot { slot, offset: 0 }, self.cx.pointer_type())
    }

    // Statements.

    /// Adds any statement but a phi, without folding it.
    pub fn statement(&mut self, op: Op, args: &[Value], results: &[Type]) -> Stmt {
        let stmt = self.func.new_stmt(self.block, op, args, results, self.origin);
        let stmts = &mut self.func[self.block].stmts;
        stmts.insert(stmts.len() - self.following, stmt);
        stmt
    }

    /// The result of an operation that has exactly one.
    pub fn value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let mut args: SmallVec<[Value; 4]> = args.iter().map(|&arg| self.func.resolve(arg)).collect();
        let op = super::fold::order_operands(self.func, op, &mut args);
        self.fold(op, &args, ty).unwrap_or_else(|| {
            let stmt = self.statement(op, &args, &[ty]);
            self.func[stmt].result()
        })
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.value(Op::Unary(op), &[value], self.func.ty(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.binary_with(op, NoWrap::empty(), left, right)
    }

    pub fn binary_with(&mut self, op: BinaryOp, promises: NoWrap, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op, promises), &[left, right], self.func.ty(left))
    }

    pub fn binary_constant(&mut self, op: BinaryOp, left: Value, right: u128) -> Value {
        let right = self.constant(self.func.ty(left), right);
        self.binary(op, left, right)
    }

    /// Compares two scalars.
    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.value(Op::Compare(comparison), &[left, right], Type::BOOL)
    }

    pub fn compare_constant(&mut self, comparison: Comparison, left: Value, right: u128) -> Value {
        let right = self.constant(self.func.ty(left), right);
        self.compare(comparison, left, right)
    }

    pub fn convert(&mut self, conversion: Conversion, value: Value, to: Type) -> Value {
        if self.func.ty(value) == to { value } else { self.value(Op::Convert(conversion), &[value], to) }
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Value {
        self.convert(Conversion::Bitcast, value, to)
    }

    /// Converts between any two integer or pointer types. `signed` says how to extend.
    pub fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        let from = self.func.ty(value);
        let conversion = match from.bits().cmp(&to.bits()) {
            Ordering::Equal => return self.bitcast(value, to),
            Ordering::Greater => Conversion::Truncate,
            Ordering::Less if signed => Conversion::SignExtend,
            Ordering::Less => Conversion::ZeroExtend,
        };
        let bits = self.bitcast(value, Type::of(from.mode));
        let resized = self.convert(conversion, bits, Type::of(to.mode));
        self.bitcast(resized, to)
    }

    pub fn pointer_add(&mut self, pointer: Value, bytes: Value) -> Value {
        self.value(Op::PointerAdd, &[pointer, bytes], self.func.ty(pointer))
    }

    pub fn pointer_offset(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.int(Type::of(self.func.ty(pointer).mode), bytes);
        self.pointer_add(pointer, bytes)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, &[condition, if_true, if_false], self.func.ty(if_true))
    }

    pub fn load(&mut self, access: Access, address: Value, ty: Type) -> Value {
        let stmt = self.statement(Op::Load(access), &[address], &[ty]);
        self.func[stmt].result()
    }

    pub fn store(&mut self, access: Access, address: Value, value: Value) -> Stmt {
        self.statement(Op::Store(access), &[address, value], &[])
    }

    /// The statement's results are those of the signature.
    pub fn call(&mut self, signature: Arc<Signature>, callee: Value, args: &[Value]) -> Stmt {
        let results: SmallVec<[Type; 2]> = signature.results.iter().map(|result| result.ty).collect();
        let call: Call = self.func.calls.push(CallData { signature, is_tail: false });
        let args: SmallVec<[Value; 8]> = std::iter::once(callee).chain(args.iter().copied()).collect();
        self.statement(Op::Call(call), &args, &results)
    }

    // Terminators.

    /// Ends the block with a jump that brings `args` to the target's phis.
    pub fn goto(&mut self, target: Block, args: &[Value]) {
        self.statement(Op::Goto, &[], &[]);
        self.func.add_edge(self.block, target, 1.0, args);
    }

    /// Ends the block with an even branch to blocks without phis, or with a jump if the condition is a constant.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        if let Some(holds) = self.func.constant(condition) {
            return self.goto(if holds != 0 { if_true } else { if_false }, &[]);
        }
        self.statement(Op::Branch, &[condition], &[]);
        self.func.add_edge(self.block, if_true, 0.5, &[]);
        self.func.add_edge(self.block, if_false, 0.5, &[]);
    }
}
