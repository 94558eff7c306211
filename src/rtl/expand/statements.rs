//! The statements that compute values and access memory.

use super::Expander;
use super::values::Lowered;
use crate::gimple::{AtomicOp, MemoryOrder, Op, Stmt, Value};
use crate::rtl::Rtx;
use crate::rtl::emit::Condition;
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::mode::Mode;

impl Expander<'_> {
    pub(super) fn statement(&mut self, stmt: Stmt) {
        let data = &self.source[stmt];
        let args = &data.args[..];
        match data.op {
            Op::Nop | Op::Phi | Op::EndLifetime => {}
            Op::Pattern { name, .. } => self.pattern_statement(stmt, name),
            _ if self.vector_statement(stmt) => {}
            Op::Binary(..) if self.usage.is_short_circuit(self.source, stmt) => {}
            Op::Unary(_) | Op::Binary(..) | Op::Convert(_) | Op::PointerAdd | Op::Select | Op::Fma | Op::Load(_) => {
                let result = self.computation(data.op, data.result(), args);
                self.define(data.result(), result);
            }
            Op::Compare(comparison) => {
                // As a signed number, a true `BOOL` is -1.
                let is_signed_bool = self.source.ty(args[0]).mode == Mode::BI && !comparison.is_unsigned();
                let comparison = if is_signed_bool { comparison.swapped() } else { comparison };
                let test = Condition {
                    comparison,
                    mode: self.mode(args[0]),
                    left: self.value(args[0]),
                    right: self.value(args[1]),
                };
                self.define_test(data.result(), test);
            }
            Op::Checked { op, signed } => {
                let (mode, a, b) = (self.mode(args[0]), self.value(args[0]), self.value(args[1]));
                let (wrapped, overflow) = self.emitter.checked(op, signed, mode, a, b);
                self.define(data.result(), wrapped);
                data.results().skip(1).for_each(|flag| self.define_test(flag, overflow));
            }
            Op::Store(access) => {
                let (value, mem) = (self.value(args[1]), self.memory(self.mode(args[1]), args[0], access));
                self.emitter.store(mem, value);
            }
            Op::CopyMemory { access, may_overlap } => {
                let [to, from] = [args[0], args[1]].map(|pointer| self.memory(Mode::BLK, pointer, access));
                let bytes = self.value(args[2]);
                self.emitter.copy_block(to, from, bytes, may_overlap);
            }
            Op::FillMemory(access) => {
                let (to, byte, bytes) =
                    (self.memory(Mode::BLK, args[0], access), self.value(args[1]), self.value(args[2]));
                self.emitter.fill_block(to, byte, bytes);
            }
            Op::Atomic(op, order) => self.atomic(stmt, op, order),
            Op::Call(call) => self.call(stmt, call),
            Op::Asm(asm) => self.asm(stmt, asm),
            Op::Intrinsic(intrinsic) => self.intrinsic(stmt, intrinsic),
            Op::TargetBuiltin { builtin, .. } => self.target_builtin(stmt, builtin),
            Op::Goto => self.goto(data.block),
            Op::Branch => self.branch(data.block, args[0]),
            Op::Switch(switch) => self.switch(data.block, args[0], &self.source.switches[switch]),
            Op::IndirectGoto => self.indirect_goto(data.block, args[0]),
            Op::Return => self.leave(args),
            Op::Unreachable => {}
        }
    }

    fn computation(&mut self, op: Op, result: Value, args: &[Value]) -> Rtx {
        let mode = self.mode(result);
        match op {
            _ if let Some(value) = self.exact_instruction(op, result, args) => value,
            Op::Load(access) => {
                let mem = self.memory(mode, args[0], access);
                self.emitter.load(mem, self.usage.values[result].extension)
            }
            Op::PointerAdd => self.pointer_add(result, args[0], args[1]),
            Op::Convert(conversion) => self.convert(conversion, result, args[0]),
            Op::Select => {
                let (condition, a, b) = (self.condition(args[0]), self.value(args[1]), self.value(args[2]));
                self.emitter.select(condition, mode, a, b)
            }
            Op::Binary(BinaryOp::Mul, _) if let Some(product) = self.signed_double_product(mode, args) => product,
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), _)
                if let Some(sum) = self.accumulated_product(op, mode, args) =>
            {
                sum
            }
            _ => {
                let operands = self.arguments(args);
                match op {
                    _ if self.source.ty(result).mode == Mode::BI => self.flag_operation(op, &operands),
                    Op::Unary(op) => self.emitter.unary(op, mode, operands[0]),
                    Op::Binary(op, _) => self.emitter.binary(op, mode, operands[0], operands[1]),
                    Op::Fma => self.emitter.fused_multiply_add(mode, [operands[0], operands[1], operands[2]]),
                    _ => unreachable!("{op:?} computes no value"),
                }
            }
        }
    }

    /// Arithmetic on one bit.
    fn flag_operation(&mut self, op: Op, operands: &[Rtx]) -> Rtx {
        use BinaryOp::*;
        let word = self.emitter.word_mode();
        match op {
            Op::Unary(UnaryOp::Not) => self.emitter.binary_constant(Xor, word, operands[0], 1),
            Op::Unary(UnaryOp::Neg | UnaryOp::Abs) => operands[0],
            Op::Binary(Add | Sub | Xor, _) => self.emitter.binary(Xor, word, operands[0], operands[1]),
            Op::Binary(Mul | And | UMin | Max, _) => self.emitter.binary(And, word, operands[0], operands[1]),
            Op::Binary(Or | UMax | Min, _) => self.emitter.binary(Or, word, operands[0], operands[1]),
            _ => unreachable!("{op:?} is not done on truth values"),
        }
    }

    fn pointer_add(&mut self, result: Value, pointer: Value, bytes: Value) -> Rtx {
        let (mode, uses) = (self.mode(result), self.usage.values[result]);
        let (base, offset) = (self.value(pointer), self.value(bytes));
        if let Some(offset) = self.emitter.func.pool.as_int(offset).filter(|_| !uses.as_value) {
            let sum = self.emitter.plus_constant(base, offset);
            if (uses.count == 1 && !uses.in_other_block) || self.emitter.is_legitimate(self.emitter.word_mode(), sum) {
                return sum;
            }
        }
        let is_phi_of_result =
            |stmt: &Stmt| self.source[*stmt].op == Op::Phi && self.source[*stmt].args.contains(&result);
        if self.source.constant(bytes).is_some()
            && self.source.defining_stmt(pointer).as_ref().is_some_and(is_phi_of_result)
        {
            self.steps[pointer] = self.source.defining_stmt(result).into();
        }
        self.emitter.binary(BinaryOp::Add, mode, base, offset)
    }

    fn convert(&mut self, conversion: Conversion, result: Value, operand: Value) -> Rtx {
        let (to, from, mut x) = (self.mode(result), self.mode(operand), self.value(operand));
        if self.source.ty(result).mode == Mode::BI {
            let word = self.emitter.lowpart(to, from, x);
            return self.emitter.binary_constant(BinaryOp::And, to, word, 1);
        }
        if self.source.ty(operand).mode == Mode::BI
            && matches!(conversion, Conversion::SignExtend | Conversion::SignedToFloat)
        {
            x = self.emitter.unary(UnaryOp::Neg, from, x);
            if to.is_int() && to.bits() < from.bits() {
                self.emitter.note_extension(x, Mode::QI, true);
            }
        }
        self.emitter.conversion(conversion, to, from, x)
    }

    fn atomic(&mut self, stmt: Stmt, op: AtomicOp, order: MemoryOrder) {
        let data = &self.source[stmt];
        let object = match op {
            AtomicOp::Fence => return self.emitter.fence(order),
            AtomicOp::SignalFence => return self.emitter.compiler_barrier(),
            AtomicOp::Load => data.result(),
            _ => data.args[1],
        };
        let (mode, args) = (self.mode(object), self.arguments(&data.args));
        let integer = Mode::int(mode.bits()).expect("an atomic object is as wide as some integer");
        let operands: Vec<_> = args[1..].iter().map(|&x| self.emitter.bitcast(integer, mode, x)).collect();
        let old = self.emitter.atomic(op, order, integer, args[0], &operands);
        for (result, old) in data.results().zip(old) {
            self.values[result] = Some(Lowered::Value(self.emitter.bitcast(mode, integer, old)));
        }
    }
}
