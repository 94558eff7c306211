//! Nested functions.
//!
//! A function that holds others has a *frame*: one slot with the variables that they use. Each nested function gets
//! its parent's frame as a last, hidden parameter, the *static chain*, and a frame starts with its owner's own chain.
//! Taking a nested function's address writes a *trampoline* into the frame: code that loads the chain and jumps.
//!
//! Nested functions are lowered before their parent, so a variable is moved to the frame simply by being named.

use hashbrown::HashMap;

use super::function::Local;
use super::place::Place;
use super::{CType, Lowering, Operand, Unit};
use crate::c::tree::{DeclFlags, DeclId, DeclKind, LabelId};
use crate::diagnostics::msg;
use crate::gimple::{Def, Effects, Type, Value};
use crate::support::memory::Align;
use crate::target::abi::Trampoline;

/// What a frame holds besides the chain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FrameItem {
    /// A variable or, if its size is variable, its address and then the saved stack pointer.
    Variable(DeclId),
    Trampoline(DeclId),
    LabelAddress(LabelId),
    /// Where a `goto` from a nested function finds its way back.
    JumpBuffer,
}

#[derive(Default)]
pub struct Frame {
    pub nested_functions: Vec<DeclId>,
    /// The labels that nested functions jump to.
    pub labels: Vec<LabelId>,
    offsets: HashMap<FrameItem, u64>,
    size: u64,
    align: Align,
}

impl Unit<'_> {
    pub(super) fn find_nested_functions(&mut self) {
        let pointer = u64::from(self.tree.types.layout.pointer.bytes());
        for &id in &self.tree.definitions {
            if let Some(parent) = self.parent(id) {
                let empty = || Frame { size: pointer, align: Align::of(pointer), ..Frame::default() };
                self.frames.entry(parent).or_insert_with(empty).nested_functions.push(id);
            }
        }
    }

    /// The function in which `id` is nested, if it is a nested function.
    pub(super) fn parent(&self, id: DeclId) -> Option<DeclId> {
        self.tree[id].owner.filter(|_| self.tree[id].kind == DeclKind::Function)
    }

    pub(super) fn frame_of(&mut self, function: DeclId) -> &mut Frame {
        self.frames.get_mut(&function).expect("a function that holds others has a frame")
    }

    fn frame_offset(&mut self, owner: DeclId, item: FrameItem, size: u64, align: Align) -> u64 {
        let frame = self.frame_of(owner);
        *frame.offsets.entry(item).or_insert_with(|| {
            let offset = frame.size.next_multiple_of(align.bytes());
            (frame.size, frame.align) = (offset + size, frame.align.max(align));
            offset
        })
    }
}

impl Lowering<'_, '_> {
    /// Makes this function's frame, if it has one. All the functions in it have been lowered.
    pub(super) fn make_frame(&mut self) {
        let Some(frame) = self.unit.frames.get(&self.decl) else { return };
        let addressed = |id: &DeclId| self.tree[*id].flags.contains(DeclFlags::ADDRESS_TAKEN);
        let addressed: Vec<_> = frame.nested_functions.iter().copied().filter(addressed).collect();
        if let Some(trampoline) = self.unit.target.trampoline() {
            for id in addressed {
                self.unit.frame_offset(
                    self.decl,
                    FrameItem::Trampoline(id),
                    self.trampoline_size(&trampoline),
                    trampoline.align,
                );
            }
        }
        let &mut Frame { size, align, .. } = self.unit.frame_of(self.decl);
        let address = self.new_slot(size, align, None);
        self.frame = Some(address);
        if let Some(&chain) = self.func.params.last().filter(|_| self.unit.parent(self.decl).is_some()) {
            self.store_raw(self.pointee(address, CType::VOID_POINTER), 0, chain);
        }
        for label in self.unit.addressed_labels.get(&self.decl).cloned().unwrap_or_default() {
            if self.unit.frame_of(self.decl).offsets.contains_key(&FrameItem::LabelAddress(label)) {
                let (holder, address) = (self.label_holder(label), self.label_address(label));
                self.store_raw(holder, 0, address);
            }
        }
    }

    /// The address of the frame of `owner`, which is this function or one around it.
    pub(super) fn frame_address(&mut self, owner: DeclId) -> Value {
        if let Some(own) = self.frame.filter(|_| owner == self.decl) {
            return own;
        }
        let mut frame = *self.func.params.last().expect("a nested function has a chain");
        let mut function = self.unit.parent(self.decl);
        while let Some(between) = function.filter(|&function| function != owner) {
            frame = self.load_raw(self.pointee(frame, CType::VOID_POINTER), 0, self.pointer_type());
            function = self.unit.parent(between);
        }
        frame
    }

    pub(super) fn frame_item(&mut self, owner: DeclId, item: FrameItem, size: u64, align: Align) -> Value {
        let offset = self.unit.frame_offset(owner, item, size, align);
        let frame = self.frame_address(owner);
        self.offset_pointer(frame, offset)
    }

    /// Where a variable is, if it belongs in a frame.
    pub(super) fn storage_in_frame(&mut self, id: DeclId) -> Option<Local> {
        let (owner, item) = (self.tree[id].owner?, FrameItem::Variable(id));
        if owner == self.decl && !self.unit.frames.get(&owner)?.offsets.contains_key(&item) {
            return None;
        }
        if let Some(size) = self.types.fixed_size(self.tree[id].ty) {
            let align = self.declared_align(id);
            return Some(Local::At(self.frame_item(owner, item, size, align), align));
        }
        let pointer = u64::from(self.pointer_type().bytes());
        let address = self.frame_item(owner, item, 2 * pointer, Align::of(pointer));
        let address = self.pointee(address, CType::VOID_POINTER);
        Some(Local::Allocated { address, stack: self.part(address, pointer, address.ty) })
    }

    fn trampoline_size(&self, trampoline: &Trampoline) -> u64 {
        let pointers_end =
            trampoline.chain_offset.max(trampoline.function_offset) + u64::from(self.pointer_type().bytes());
        pointers_end.max(trampoline.code.len() as u64)
    }

    /// Only its own function can name a label, so that leaves the address in its frame for the nested ones.
    pub(super) fn label_address(&mut self, label: LabelId) -> Value {
        if self.tree[label].function == self.decl {
            return self.func.invariant(Def::Label(self.unit.label_numbers[&label]), self.pointer_type());
        }
        let holder = self.label_holder(label);
        self.load_raw(holder, 0, self.pointer_type())
    }

    fn label_holder(&mut self, label: LabelId) -> Place {
        let size = self.pointer_type().bytes().into();
        let address = self.frame_item(self.tree[label].function, FrameItem::LabelAddress(label), size, Align::of(size));
        self.pointee(address, CType::VOID_POINTER)
    }

    /// The address through which the nested function `id` can be called like any other.
    pub(super) fn trampoline(&mut self, id: DeclId, parent: DeclId) -> Value {
        let Some(trampoline) = self.unit.target.trampoline() else {
            self.error(msg!("this target cannot take the address of a nested function"));
            return self.undefined(self.pointer_type());
        };
        let length = trampoline.code.len() as u64;
        let address =
            self.frame_item(parent, FrameItem::Trampoline(id), self.trampoline_size(&trampoline), trampoline.align);
        let place = Place::new(address, trampoline.align, CType::VOID);
        let template = self.unit.constant_data(trampoline.code, trampoline.align);
        let (template, size) = (self.symbol_address(template), self.size_constant(length));
        self.copy(place, Place { address: template, ..place }, size);
        let function = self.unit.symbol(id);
        let (function, chain) = (self.symbol_address(function), self.frame_address(parent));
        self.store_raw(place, trampoline.function_offset, function);
        self.store_raw(place, trampoline.chain_offset, chain);
        let start = (Operand::Scalar(address), CType::VOID_POINTER);
        let end = match trampoline.flush_takes_length {
            true => (Operand::Scalar(self.constant(Type::I32, length.into())), CType::INT),
            false => (Operand::Scalar(self.offset_pointer(address, length)), CType::VOID_POINTER),
        };
        let no_flags = (Operand::Scalar(self.constant(Type::I32, 0)), CType::INT);
        self.call_runtime(trampoline.flush, Effects::Any, &[start, end, no_flags], CType::VOID);
        self.unit.module.needs_executable_stack = true;
        address
    }
}
