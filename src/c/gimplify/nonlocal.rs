//! Jumps from one function into another: `setjmp`, `__builtin_setjmp`, and `goto` out of a nested function.
//!
//! The last two are built on the C library's `setjmp` and `longjmp`, so no back end needs to know of them.

use super::nested::FrameItem;
use super::{CType, Lowering, Operand};
use crate::c::tree::{DeclId, LabelId};
use crate::gimple::{Case, Effects, FunctionFlags, Op, SymbolKind, Type, Value};
use crate::support::memory::Align;

/// Room for any C library's `jmp_buf`.
const JUMP_BUFFER_BYTES: u64 = 512;

impl Lowering<'_, '_> {
    fn jump_buffer_align(&self) -> Align {
        Align::of(self.types.layout.largest_align)
    }

    fn call_setjmp(&mut self, buffer: Value) -> Value {
        let setjmp = self.unit.runtime_function("setjmp", Effects::Any);
        if let SymbolKind::Function(attributes) = &mut self.unit.module.symbols[setjmp].kind {
            attributes.flags |= FunctionFlags::RETURNS_TWICE;
        }
        self.call_runtime("setjmp", Effects::Any, &[(Operand::Scalar(buffer), CType::VOID_POINTER)], CType::INT)
            .scalar()
    }

    fn call_longjmp(&mut self, buffer: Value, value: usize) {
        let value = (Operand::Scalar(self.constant(Type::I32, value as i128)), CType::INT);
        self.call_runtime(
            "longjmp",
            Effects::Any,
            &[(Operand::Scalar(buffer), CType::VOID_POINTER), value],
            CType::VOID,
        );
        self.terminate(Op::Unreachable, &[], &[]);
    }

    /// The user's five words are too few for a `jmp_buf`, so the first of them points to one in this frame.
    pub(super) fn builtin_setjmp(&mut self, words: Value) -> Value {
        let buffer = self.new_slot(JUMP_BUFFER_BYTES, self.jump_buffer_align(), None);
        self.store_raw(self.pointee(words, CType::VOID_POINTER), 0, buffer);
        self.call_setjmp(buffer)
    }

    pub(super) fn builtin_longjmp(&mut self, words: Value) {
        let buffer = self.load_raw(self.pointee(words, CType::VOID_POINTER), 0, self.pointer_type());
        self.call_longjmp(buffer, 1);
    }

    fn jump_buffer_of(&mut self, owner: DeclId) -> Value {
        self.frame_item(owner, FrameItem::JumpBuffer, JUMP_BUFFER_BYTES, self.jump_buffer_align())
    }

    pub(super) fn nonlocal_goto(&mut self, label: LabelId) {
        let owner = self.tree[label].function;
        let labels = &mut self.unit.frame_of(owner).labels;
        labels.push(label);
        let number = labels.len();
        let buffer = self.jump_buffer_of(owner);
        self.call_longjmp(buffer, number);
    }

    /// Lets nested functions jump to this one's labels. It is done again whenever the stack grows, because the jump
    /// restores the stack pointer.
    pub(super) fn receive_nonlocal_gotos(&mut self) {
        let labels = self.unit.frames.get(&self.decl).map(|frame| frame.labels.clone()).unwrap_or_default();
        if labels.is_empty() {
            return;
        }
        let buffer = self.jump_buffer_of(self.decl);
        let number = self.call_setjmp(buffer);
        let cases = (1..=labels.len() as u32).map(|successor| Case {
            low: successor.into(),
            high: successor.into(),
            successor,
        });
        let table = self.func.switches.push(cases.collect());
        let mut successors = vec![self.func.add_block()];
        successors.extend(labels.into_iter().map(|label| self.label_block(label)));
        self.terminate(Op::Switch(table), &[number], &successors);
        self.enter(successors[0]);
    }

    /// After `longjmp`, control comes back along an edge that the graph lacks. Keeping every variable in a slot of its
    /// own, and every access to memory, makes each hold what was last stored in it.
    pub(super) fn pin_variables(&mut self) {
        for stmt in self.func.all_stmts().collect::<Vec<_>>() {
            match &mut self.func[stmt].op {
                Op::EndLifetime => self.func.remove(stmt),
                Op::Load(access) | Op::Store(access) | Op::FillMemory(access) | Op::CopyMemory { access, .. } => {
                    access.is_volatile = true;
                }
                _ => {}
            }
        }
    }
}
