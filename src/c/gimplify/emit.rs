//! Appends statements to the current block, folding them on the way, and joins blocks together.

use super::{CType, Lowering};
use crate::c::types::{TypeKind, Types};
use crate::diagnostics::Message;
use crate::gimple::fold::FoldContext;
use crate::gimple::{Access, Builder, Def, Intrinsic, NoWrap, Op, Stmt, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::cfg::Block;
use crate::support::mode::Mode;

/// The GIMPLE type of a C type that is held in one value.
pub fn scalar_type(types: &Types, ty: CType) -> Option<Type> {
    match types.kind(ty) {
        TypeKind::Int(_) | TypeKind::Enum(_) => Some(int_type(types.fixed_size(ty)?)),
        TypeKind::Pointer(_) | TypeKind::Nullptr => Some(Type::pointer(types.layout.pointer)),
        TypeKind::Float(kind) => Some(Type::of(types.float_mode(kind))),
        TypeKind::Sizeless { ty, .. } => Some(Type::of(ty.mode)),
        _ => None,
    }
}

pub fn int_type(bytes: u64) -> Type {
    Type::of(Mode::int(bytes as u32 * 8).expect("an integer has 1, 2, 4, 8 or 16 bytes"))
}

impl Lowering<'_, '_> {
    pub(super) fn scalar_type(&self, ty: CType) -> Type {
        scalar_type(self.types, ty).expect("the type is a scalar")
    }

    pub(super) fn pointer_type(&self) -> Type {
        Type::pointer(self.types.layout.pointer)
    }

    pub(super) fn size_type(&self) -> Type {
        Type::of(self.types.layout.pointer)
    }

    pub(super) fn error(&mut self, message: Message) {
        self.unit.diagnostics.error(self.location, message);
    }

    // Blocks.

    pub(super) fn current_block(&mut self) -> Block {
        *self.block.get_or_insert_with(|| self.func.add_block())
    }

    /// Ends the current block.
    pub(super) fn terminate(&mut self, op: Op, args: &[Value], successors: &[Block]) -> Block {
        let block = self.current_block();
        self.emit_statement(op, args, &[]);
        self.leave_for(successors);
        block
    }

    /// Leaves the current block, which has its terminator.
    pub(super) fn leave_for(&mut self, successors: &[Block]) {
        let block = self.current_block();
        for &successor in successors {
            self.func.add_edge(block, successor, 1.0 / successors.len() as f32, &[]);
        }
        self.block = None;
    }

    pub(super) fn jump(&mut self, target: Block) {
        if self.block.is_some() {
            self.terminate(Op::Goto, &[], &[target]);
        }
    }

    /// Goes on in `block`, falling into it from the current one.
    pub(super) fn enter(&mut self, block: Block) {
        self.jump(block);
        self.block = Some(block);
    }

    pub(super) fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        match self.func.constant(condition) {
            Some(0) => self.jump(if_false),
            Some(_) => self.jump(if_true),
            None => _ = self.terminate(Op::Branch, &[condition], &[if_true, if_false]),
        }
    }

    /// A phi in the current block, which has one predecessor for each of `values`, in that order.
    pub(super) fn phi(&mut self, values: &[Value]) -> Value {
        let phi = self.emit_statement(Op::Phi, values, &[self.func.ty(values[0])]);
        self.func[phi].result()
    }

    // Statements.

    pub(super) fn emit_statement(&mut self, op: Op, args: &[Value], results: &[Type]) -> Stmt {
        let block = self.current_block();
        self.func.append(block, op, args, results, self.location.into())
    }

    /// A statement with one result, or the value that it folds to.
    pub(super) fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let block = self.current_block();
        let cx = FoldContext::new(&self.unit.module, self.unit.options, &self.types.layout);
        Builder::at_end(cx, &mut self.func, block, self.location.into()).value(op, args, ty)
    }

    /// A load is never folded, since the initial value of a constant may not have been lowered yet.
    pub(super) fn emit_load(&mut self, access: Access, address: Value, ty: Type) -> Value {
        let load = self.emit_statement(Op::Load(access), &[address], &[ty]);
        self.func[load].result()
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Type) -> Value {
        self.emit(Op::Intrinsic(intrinsic), args, ty)
    }

    pub(super) fn constant(&mut self, ty: Type, value: i128) -> Value {
        self.func.new_constant(ty, value as u128)
    }

    pub(super) fn size_constant(&mut self, bytes: u64) -> Value {
        self.constant(self.size_type(), bytes.into())
    }

    pub(super) fn undefined(&mut self, ty: Type) -> Value {
        self.func.invariant(Def::Undefined, ty)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.emit(Op::Unary(op), &[value], self.func.ty(value))
    }

    /// An operation that wraps.
    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op, NoWrap::empty()), &[left, right], self.func.ty(left))
    }

    pub(super) fn binary_constant(&mut self, op: BinaryOp, left: Value, right: i128) -> Value {
        if right == 0 && op.is_shift() {
            return left;
        }
        let right = self.constant(self.func.ty(left), right);
        self.binary(op, left, right)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(comparison), &[left, right], Type::BOOL)
    }

    pub(super) fn compare_with_zero(&mut self, comparison: Comparison, value: Value) -> Value {
        let zero = self.constant(self.func.ty(value), 0);
        self.compare(comparison, value, zero)
    }

    pub(super) fn bitcast(&mut self, value: Value, to: Type) -> Value {
        if self.func.ty(value) == to { value } else { self.emit(Op::Convert(Conversion::Bitcast), &[value], to) }
    }

    /// The bits of a pointer or floating value, as an integer.
    pub(super) fn as_integer(&mut self, value: Value) -> Value {
        let ty = self.func.ty(value);
        if ty.is_int() { value } else { self.bitcast(value, int_type(ty.bytes().into())) }
    }

    /// Extends or truncates an integer.
    pub(super) fn resize(&mut self, value: Value, signed: bool, to: Type) -> Value {
        let conversion = match self.func.ty(value).bits() {
            bits if bits == to.bits() => return value,
            bits if bits > to.bits() => Conversion::Truncate,
            _ if signed => Conversion::SignExtend,
            _ => Conversion::ZeroExtend,
        };
        self.emit(Op::Convert(conversion), &[value], to)
    }

    /// Extends the low `bits` of an integer over the rest.
    pub(super) fn keep_low_bits(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let spare = self.func.ty(value).bits() - bits;
        if spare == 0 {
            value
        } else if signed {
            let high = self.binary_constant(BinaryOp::Shl, value, spare.into());
            self.binary_constant(BinaryOp::AShr, high, spare.into())
        } else {
            self.binary_constant(BinaryOp::And, value, (u128::MAX >> (128 - bits)) as i128)
        }
    }

    pub(super) fn pointer_add(&mut self, pointer: Value, bytes: Value) -> Value {
        let ty = self.func.ty(pointer);
        let further = |offset: i64, more: i128| offset.wrapping_add(more as i64);
        match (self.func.def(pointer), self.func.signed_constant(bytes)) {
            (_, Some(0)) => pointer,
            (Def::Slot { slot, offset }, Some(more)) => {
                self.func.invariant(Def::Slot { slot, offset: further(offset, more) }, ty)
            }
            (Def::Symbol { symbol, offset }, Some(more)) => {
                self.func.invariant(Def::Symbol { symbol, offset: further(offset, more) }, ty)
            }
            _ => self.emit(Op::PointerAdd, &[pointer, bytes], ty),
        }
    }

    pub(super) fn offset_pointer(&mut self, pointer: Value, bytes: u64) -> Value {
        let bytes = self.size_constant(bytes);
        self.pointer_add(pointer, bytes)
    }
}
