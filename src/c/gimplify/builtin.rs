//! The builtins that the checker leaves for lowering.

use smallvec::SmallVec;

use super::emit::scalar_type;
use super::{CType, Lowering, Operand};
use crate::c::builtins::Builtin;
use crate::c::tree::{Expr, ExprId};
use crate::c::types::TypeKind;
use crate::diagnostics::msg;
use crate::gimple::{AtomicOp, Effects, Intrinsic, Op, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};

impl Lowering<'_, '_> {
    fn scalars(&mut self, arguments: &[ExprId]) -> SmallVec<[Value; 4]> {
        arguments.iter().map(|&argument| self.scalar(argument)).collect()
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[ExprId], call: &Expr) -> Operand {
        let ty = call.ty;
        self.location = call.location;
        match builtin {
            Builtin::Unreachable => _ = self.terminate(Op::Unreachable, &[], &[]),
            Builtin::Trap => {
                self.emit_statement(Op::Intrinsic(Intrinsic::Trap), &[], &[]);
                self.terminate(Op::Unreachable, &[], &[]);
            }
            Builtin::Prefetch => {
                let args = self.scalars(arguments);
                self.emit_statement(Op::Intrinsic(Intrinsic::Prefetch), &args, &[]);
            }
            Builtin::VaStart if self.forwarded.is_some() => {
                self.error(msg!("a function that uses 'va_start' cannot be always inlined"));
            }
            Builtin::VaStart => {
                let list = self.place(arguments[0]);
                let first = self.intrinsic(Intrinsic::VaStart, &[], self.pointer_type());
                self.store(list, Operand::Scalar(first));
            }
            Builtin::VaArg => {
                let list = self.place(arguments[0]);
                return self.variable_argument(list, ty);
            }
            Builtin::Shuffle => {
                let [first, second, mask] = [0, 1, 2].map(|index| self.place(arguments[index]));
                return self.shuffle([first, second], mask, ty);
            }
            Builtin::AtomicLoad => return self.atomic_access(AtomicOp::Load, arguments, ty),
            Builtin::AtomicStore => return self.atomic_access(AtomicOp::Store, arguments, ty),
            Builtin::AtomicExchange => return self.atomic_access(AtomicOp::Exchange, arguments, ty),
            Builtin::ThreadFence => self.fence(AtomicOp::Fence, arguments[0]),
            Builtin::SignalFence => self.fence(AtomicOp::SignalFence, arguments[0]),
            Builtin::Longjmp => {
                let words = self.scalar(arguments[0]);
                self.builtin_longjmp(words);
            }
            Builtin::Undefined => return Operand::Scalar(self.undefined(self.scalar_type(ty))),
            Builtin::Pattern { id, effects, has_output } => {
                return self.pattern(Op::TargetBuiltin { builtin: id, effects }, arguments, has_output, ty);
            }
            Builtin::Target(number) => return self.target_builtin(number, arguments, ty),
            _ => return Operand::Scalar(self.scalar_builtin(builtin, arguments, ty)),
        }
        Operand::Void
    }

    fn scalar_builtin(&mut self, builtin: Builtin, arguments: &[ExprId], ty: CType) -> Value {
        let result = self.scalar_type(ty);
        let intrinsic = |this: &mut Self, intrinsic| {
            let args = this.scalars(arguments);
            this.intrinsic(intrinsic, &args, result)
        };
        let unary = |this: &mut Self, op| {
            let operand = this.scalar(arguments[0]);
            this.unary(op, operand)
        };
        let value = match builtin {
            Builtin::Expect if self.unit.options.optimize() => intrinsic(self, Intrinsic::Expect),
            Builtin::Expect => self.scalars(arguments)[0],
            Builtin::ConstantP => self.is_constant(arguments[0]),
            Builtin::ObjectSize => self.object_size(arguments),
            Builtin::Alloca => {
                let address = intrinsic(self, Intrinsic::Alloca);
                self.receive_nonlocal_gotos();
                return address;
            }
            Builtin::FrameAddress => intrinsic(self, Intrinsic::FrameAddress),
            Builtin::ReturnAddress => intrinsic(self, Intrinsic::ReturnAddress),
            Builtin::ThreadPointer => match self.machine().builtin_id("__builtin_thread_pointer") {
                Some(number) => return self.target_builtin(number, arguments, ty).scalar(),
                None => {
                    self.error(msg!("this target has no thread pointer"));
                    self.undefined(result)
                }
            },
            Builtin::Setjmp => {
                let words = self.scalar(arguments[0]);
                self.builtin_setjmp(words)
            }
            Builtin::VaArgPack => {
                self.error(msg!("'__builtin_va_arg_pack' must be the last argument of a call"));
                self.undefined(result)
            }
            Builtin::VaArgPackLength => {
                let count = self.forwarded_arguments().len();
                self.constant(result, count as i128)
            }
            Builtin::CountLeadingZeros => unary(self, UnaryOp::Clz),
            Builtin::CountTrailingZeros => unary(self, UnaryOp::Ctz),
            Builtin::CountRedundantSignBits => unary(self, UnaryOp::Clrsb),
            Builtin::FindFirstSet => unary(self, UnaryOp::Ffs),
            Builtin::PopulationCount => unary(self, UnaryOp::Popcount),
            Builtin::Parity => unary(self, UnaryOp::Parity),
            Builtin::ByteSwap => unary(self, UnaryOp::Bswap),
            Builtin::Abs => unary(self, UnaryOp::Abs),
            Builtin::CopySign => {
                let args = self.scalars(arguments);
                self.binary(BinaryOp::CopySign, args[0], args[1])
            }
            Builtin::SignBit => self.sign_bit(arguments[0]),
            Builtin::Overflow(op) => self.checked_arithmetic(op, arguments),
            Builtin::AtomicCompareExchange { .. } => self.atomic_compare_exchange(arguments),
            Builtin::AtomicModify { operation, yields_old } => {
                self.atomic_modify(operation, arguments, ty)[usize::from(!yields_old)]
            }
            _ => unreachable!("{builtin:?} gives no scalar"),
        };
        self.resize(value, false, result)
    }

    fn sign_bit(&mut self, argument: ExprId) -> Value {
        let value = self.scalar(argument);
        let (bytes, word) = (self.func.ty(value).bytes(), Type::of(self.types.layout.word));
        let top = if bytes > 2 * word.bytes() {
            // No integer is as wide as this float.
            let place = self.copy_to_temporary(Operand::Scalar(value), self.tree[argument].ty);
            self.load_raw(place, if self.types.layout.big_endian { 0 } else { (bytes - word.bytes()).into() }, word)
        } else {
            self.as_integer(value)
        };
        self.compare_with_zero(Comparison::Lt, top)
    }

    fn is_constant(&mut self, argument: ExprId) -> Value {
        if !self.unit.options.optimize() || scalar_type(self.types, self.tree[argument].ty).is_none() {
            return self.constant(Type::I32, 0);
        }
        let value = self.scalar(argument);
        self.intrinsic(Intrinsic::IsConstant, &[value], Type::I32)
    }

    /// Kinds 2 and 3 ask for a lower bound, and where the checker found none that is 0.
    fn object_size(&mut self, arguments: &[ExprId]) -> Value {
        let args = self.scalars(arguments);
        match self.func.constant(args[1]) {
            Some(0 | 1) if self.unit.options.optimize() => {
                self.intrinsic(Intrinsic::ObjectSize, &args[..1], self.size_type())
            }
            Some(0 | 1) => self.size_constant(u64::MAX),
            _ => self.size_constant(0),
        }
    }

    /// The type in which a machine description's builtin takes or gives a C value.
    pub(super) fn machine_type(&self, ty: CType) -> Option<Type> {
        let TypeKind::Vector { element, lanes } = self.types.kind(ty) else { return scalar_type(self.types, ty) };
        self.scalar_type(element).mode.vector(lanes).map(Type::of)
    }

    /// With `has_output`, the last argument points to where a second result goes.
    fn pattern(&mut self, op: Op, arguments: &[ExprId], has_output: bool, ty: CType) -> Operand {
        let location = self.location;
        let mut args = self.scalars(arguments);
        let output_type = arguments.last().filter(|_| has_output).and_then(|&it| self.types.pointee(self.tree[it].ty));
        let output = output_type.and_then(|ty| Some(self.pointee(args.pop()?, ty)));
        let types: SmallVec<[Type; 2]> =
            [ty].into_iter().chain(output_type).filter_map(|it| scalar_type(self.types, it)).collect();
        self.location = location;
        let stmt = self.emit_statement(op, &args, &types);
        let results: SmallVec<[Value; 2]> = self.func[stmt].results().collect();
        if let Some(place) = output {
            self.store(place, Operand::Scalar(results[1]));
        }
        results.first().map_or(Operand::Void, |&value| Operand::Scalar(value))
    }

    fn target_builtin(&mut self, builtin: u32, arguments: &[ExprId], ty: CType) -> Operand {
        let mut args = Vec::new();
        for &argument in arguments {
            let value = self.value(argument);
            args.push(match (value, self.machine_type(self.tree[argument].ty)) {
                (Operand::Memory(vector), Some(machine)) => self.load_raw(vector, 0, machine),
                _ => value.scalar(),
            });
        }
        let described = self.machine().builtin(builtin);
        let effects = match () {
            () if described.writes_memory || described.is_volatile => Effects::Any,
            () if described.reads_memory => Effects::Reads,
            () => Effects::None,
        };
        let result = self.machine_type(ty);
        let stmt = self.emit_statement(Op::TargetBuiltin { builtin, effects }, &args, result.as_slice());
        let Some(value) = self.func[stmt].results().next() else { return Operand::Void };
        if self.types.is_vector(ty) { self.vector_of(value, ty) } else { Operand::Scalar(value) }
    }
}
