//! Atomic operations on integers: by their own patterns, by a compare-and-swap loop, or by libatomic.
//!
//! An object narrower than any compare-and-swap is changed within the aligned word that holds it.

use super::{Condition, Emitter};
use crate::gimple::{AsmData, AtomicOp, Effects, MemoryOrder, Type};
use crate::rtl::{Code, InsnKind, MemAttrs, Rtx};
use crate::support::arith::{BinaryOp, Comparison, UnaryOp};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use smallvec::SmallVec;
use std::sync::Arc;

/// The narrowest mode that targets with a compare-and-swap all have one in.
const CONTAINER: Mode = Mode::SI;

impl Emitter<'_> {
    pub fn fence(&mut self, order: MemoryOrder) {
        let model = self.int(order as i64);
        let pattern = self.machine().named("mem_thread_fence").filter(|_| order != MemoryOrder::Relaxed);
        pattern.and_then(|code| self.try_effect(code, &[], &[(Mode::SI, model)]));
        self.compiler_barrier();
    }

    /// Keeps passes from moving any access of memory across this point.
    pub fn compiler_barrier(&mut self) {
        let clobber = self.memory_clobber();
        let pattern = self.func.pool.make(Code::Parallel, Mode::VOID, &[clobber]);
        let asm = AsmData { is_volatile: true, clobbers: vec!["memory".into()], ..AsmData::default() };
        self.emit(InsnKind::Asm(Arc::new(asm)), pattern);
    }

    pub fn memory_clobber(&mut self) -> Rtx {
        let pool = &mut self.func.pool;
        let anywhere = pool.make(Code::Scratch, Mode::VOID, &[]);
        let memory = pool.mem(Mode::BLK, anywhere, MemAttrs::aligned(Align::BYTE));
        pool.make(Code::Clobber, Mode::VOID, &[memory])
    }

    /// Gives the old value, except for a store.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        order: MemoryOrder,
        mode: Mode,
        address: Rtx,
        operands: &[Rtx],
    ) -> Option<Rtx> {
        let address = self.force_reg(self.pointer_mode(), address);
        let mem = self.atomic_mem(mode, address);
        if u64::from(mode.bytes()) > self.target.layout().widest_atomic && !self.is_single_access(op, mode) {
            return self.atomic_call(op, order, mem, operands);
        }
        let is_ordered = order != MemoryOrder::Relaxed;
        if is_ordered {
            self.compiler_barrier();
        }
        let old = match op {
            AtomicOp::Load | AtomicOp::Store => self.atomic_access(order, mem, operands.first().copied()),
            _ => (self.atomic_pattern(op, order, mem, operands))
                .or_else(|| self.attempt(|this| this.atomic_loop(op, order, mem, operands)))
                .or_else(|| self.atomic_call(op, order, mem, operands)),
        };
        if is_ordered {
            self.compiler_barrier();
        }
        old
    }

    fn is_single_access(&self, op: AtomicOp, mode: Mode) -> bool {
        matches!(op, AtomicOp::Load | AtomicOp::Store) && !self.is_multiword(mode)
    }

    fn atomic_mem(&mut self, mode: Mode, address: Rtx) -> Rtx {
        self.func.pool.mem(
            mode,
            address,
            MemAttrs { is_volatile: true, ..MemAttrs::aligned(Align::of(mode.bytes().into())) },
        )
    }

    /// A store of `value`, or else a load.
    fn atomic_access(&mut self, order: MemoryOrder, mem: Rtx, value: Option<Rtx>) -> Option<Rtx> {
        let mode = self.func.pool.mode(mem);
        let model = (Mode::SI, self.int(order as i64));
        let only_if_sequential = if order == MemoryOrder::Sequential { order } else { MemoryOrder::Relaxed };
        let Some(value) = value else {
            let by_pattern = self
                .find("atomic_load", &[mode], "")
                .and_then(|code| self.try_pattern(code, mode, &[(mode, mem), model]));
            return by_pattern.or_else(|| {
                self.fence(only_if_sequential);
                let value = self.copy_to_reg(mode, mem);
                self.fence(order);
                Some(value)
            });
        };
        if self
            .find("atomic_store", &[mode], "")
            .and_then(|code| self.try_effect(code, &[mem], &[(mode, value), model]))
            .is_none()
        {
            self.fence(order);
            self.emit_move(mem, value);
            self.fence(only_if_sequential);
        }
        None
    }

    fn atomic_pattern(&mut self, op: AtomicOp, order: MemoryOrder, mem: Rtx, operands: &[Rtx]) -> Option<Rtx> {
        let mode = self.func.pool.mode(mem);
        let model = (Mode::SI, self.int(order as i64));
        if let &[expected, desired] = operands {
            let code = self.find("atomic_compare_and_swap", &[mode], "")?;
            let (succeeded, old) = (self.pseudo(self.operand_mode(code, 0, Mode::SI)), self.pseudo(mode));
            let inputs = [(mode, expected), (mode, desired), (Mode::SI, self.int(0)), model, model];
            return self.try_effect(code, &[succeeded, old, mem], &inputs).map(|()| old);
        }
        match self.find(&format!("atomic_{}", Self::atomic_name(op)), &[mode], "") {
            Some(code) => self.try_pattern(code, mode, &[(mode, mem), (mode, operands[0]), model]),
            None if op == AtomicOp::Sub => self.attempt(|this| {
                let negated = this.unary(UnaryOp::Neg, mode, operands[0]);
                this.atomic_pattern(AtomicOp::Add, order, mem, &[negated])
            }),
            None => None,
        }
    }

    fn atomic_name(op: AtomicOp) -> String {
        use AtomicOp::*;
        if matches!(op, Add | Sub | And | Or | Xor | Nand) { format!("fetch_{op}") } else { op.to_string() }
    }

    /// Reads the object, computes its new value, and tries to swap that in until nobody else has come between.
    fn atomic_loop(&mut self, op: AtomicOp, order: MemoryOrder, mem: Rtx, operands: &[Rtx]) -> Option<Rtx> {
        use BinaryOp::*;
        let mode = self.func.pool.mode(mem);
        let (wide, container, shift) = self.atomic_container(mem);
        let (retry, done) = (self.new_label(), self.new_label());
        let seen = self.copy_to_variable(wide, container);
        self.place_label(retry);
        let assumed = self.copy_to_reg(wide, seen);
        let lowered = self.binary(LShr, wide, assumed, shift);
        let old = self.lowpart(mode, wide, lowered);
        let new = self.atomic_update(op, mode, old, operands);
        let change = self.binary(Xor, mode, old, new);
        let change = self.convert(wide, mode, change, false);
        let change = self.binary(Shl, wide, change, shift);
        let desired = self.binary(Xor, wide, assumed, change);
        let found = self.atomic_pattern(AtomicOp::CompareExchange, order, container, &[assumed, desired])?;
        self.branch(Condition { comparison: Comparison::Eq, mode: wide, left: found, right: assumed }, done, 0.9);
        self.emit_move(seen, found);
        self.jump(retry);
        self.place_label(done);
        Some(old)
    }

    /// The mode and the place of the word that holds an object, and the object's position in it in bits.
    fn atomic_container(&mut self, mem: Rtx) -> (Mode, Rtx, Rtx) {
        let (mode, pointer, address) = (self.func.pool.mode(mem), self.pointer_mode(), self.func.pool.operand(mem, 0));
        if mode.bits() >= CONTAINER.bits() {
            return (mode, mem, self.int(0));
        }
        let low_bits = i128::from(CONTAINER.bytes() - 1);
        let aligned = self.binary_constant(BinaryOp::And, pointer, address, !low_bits);
        let offset = self.binary_constant(BinaryOp::And, pointer, address, low_bits);
        let significance =
            self.binary_constant(BinaryOp::Xor, pointer, offset, self.part_offset(CONTAINER, mode, 0).into());
        let shift = self.binary_constant(BinaryOp::Shl, pointer, significance, 3);
        (CONTAINER, self.atomic_mem(CONTAINER, aligned), self.lowpart(CONTAINER, pointer, shift))
    }

    /// The value that an operation leaves in an object that held `old`.
    fn atomic_update(&mut self, op: AtomicOp, mode: Mode, old: Rtx, operands: &[Rtx]) -> Rtx {
        let binary = match op {
            AtomicOp::CompareExchange => {
                let matches = Condition { comparison: Comparison::Eq, mode, left: old, right: operands[0] };
                return self.select(matches, mode, operands[1], old);
            }
            AtomicOp::Add => BinaryOp::Add,
            AtomicOp::Sub => BinaryOp::Sub,
            AtomicOp::And | AtomicOp::Nand => BinaryOp::And,
            AtomicOp::Or => BinaryOp::Or,
            AtomicOp::Xor => BinaryOp::Xor,
            AtomicOp::Exchange => return operands[0],
            AtomicOp::Load | AtomicOp::Store | AtomicOp::Fence | AtomicOp::SignalFence => {
                unreachable!("{op} updates nothing")
            }
        };
        let new = self.binary(binary, mode, old, operands[0]);
        if op == AtomicOp::Nand { self.unary(UnaryOp::Not, mode, new) } else { new }
    }

    fn atomic_call(&mut self, op: AtomicOp, order: MemoryOrder, mem: Rtx, operands: &[Rtx]) -> Option<Rtx> {
        let (mode, pointer) = (self.func.pool.mode(mem), Type::pointer(self.pointer_mode()));
        let name = format!("__atomic_{}_{}", Self::atomic_name(op), mode.bytes());
        let (object, model) = ((pointer, self.func.pool.operand(mem, 0)), (Type::I32, self.int(order as i64)));
        if let &[expected, desired] = operands {
            // On failure the library overwrites the expected value with the one that it found.
            let place = self.stack_temporary(mode);
            self.emit_move(place, expected);
            let arguments =
                [object, (pointer, self.func.pool.operand(place, 0)), (Type::of(mode), desired), model, model];
            self.library_call(&name, Effects::Any, None, &arguments);
            return Some(self.copy_to_variable(mode, place));
        }
        let values = operands.iter().map(|&x| (Type::of(mode), x));
        let arguments: SmallVec<[_; 4]> = std::iter::once(object).chain(values).chain([model]).collect();
        self.library_call(&name, Effects::Any, (op != AtomicOp::Store).then_some(mode), &arguments)
    }
}
