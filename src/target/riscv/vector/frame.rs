//! The part of a stack frame whose size depends on `vlenb`, and the vector state that a function has to save.
//!
//! It lies below the locals: first the slots, and then the saved registers. A function that has one also has a frame
//! pointer, so that all else stays at a fixed offset.

use super::{PRESERVED, REGISTER_BITS, REGISTERS};
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, MemAttrs, MemBase, Reg, RegSet, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::frame::{FrameBase, FrameNeeds};
use crate::target::riscv::{RA, RiscV, SP, T0};

const REGISTER_BYTES: u64 = REGISTER_BITS as u64 / 8;

/// What an interrupt handler saves besides the registers, in this order. It restores them in the opposite one.
pub const STATUS: [&str; 5] = ["vstart", "vxsat", "vxrm", "vtype", "vl"];

#[derive(Clone, Copy)]
pub struct VectorFrame {
    /// In registers, as is `size`.
    slots: u64,
    size: u64,
    saved: RegSet,
    pub saves_status: bool,
    /// A register that is free throughout, besides `ra`.
    scratch: Option<Reg>,
}

impl VectorFrame {
    pub fn new(target: &RiscV, needs: &FrameNeeds, is_interrupt: bool) -> Self {
        let changed = (needs.written | needs.clobbered_by_calls) & REGISTERS;
        let saved = if is_interrupt { changed } else { changed & needs.frame.preserved & PRESERVED };
        let slots = needs.frame.scalable_bytes.div_ceil(REGISTER_BYTES);
        let scratch = needs.frame.scalable_scratch;
        let mut size = slots + u64::from(saved.len());
        if size > 0 {
            let least_bytes = target.machine.integer("MIN_VLEN").map_or(4, |bits| bits as u64 / 8);
            size = size.next_multiple_of(target.settings.abi.stack_align().bytes().div_ceil(least_bytes));
        }
        Self { slots, size, saved, saves_status: is_interrupt && (scratch.is_some() || !saved.is_empty()), scratch }
    }

    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    pub fn saved(&self) -> RegSet {
        self.saved
    }

    /// The integer registers that setting up the frame, reaching into it and setting `vl` may change.
    pub fn temporaries(&self) -> RegSet {
        self.scratch.into_iter().chain((self.size > 0 || self.saves_status).then_some(T0)).collect()
    }

    /// Points `ra` at `depth` bytes at factor one below `base`. Returns the other register that is free.
    pub fn approach(&self, emitter: &mut Emitter, base: Reg, depth: u64) -> Option<Reg> {
        below(emitter, base, depth / REGISTER_BYTES, self.scratch?);
        self.scratch
    }

    /// Lowers `sp`, which is at the bottom of the frame's fixed part.
    pub fn allocate(&self, emitter: &mut Emitter) {
        if self.size > 0 {
            multiply(emitter, self.size, T0);
            operate(emitter, Code::Minus, SP, SP, RA);
        }
    }

    /// Stores or loads the saved registers. `add` adds a constant to `ra`, and may change `t0`.
    pub fn transfer(&self, emitter: &mut Emitter, locals: FrameBase, is_store: bool, add: impl Fn(&mut Emitter, i64)) {
        if self.saved.is_empty() {
            return;
        }
        below(emitter, locals.reg, self.slots + u64::from(self.saved.len()), T0);
        add(emitter, locals.offset);
        let (step, pointer) = (word(emitter, T0), word(emitter, RA));
        emitter.emit_named("riscv_read_vlenb", &[step]);
        let mode = Mode::QI.scalable(REGISTER_BYTES as u32, 1).unwrap_or(Mode::VOID);
        let attrs = MemAttrs { base: MemBase::Spill, ..MemAttrs::aligned(Align::BYTE) };
        for (index, reg) in self.saved.iter().enumerate() {
            if index > 0 {
                operate(emitter, Code::Plus, RA, RA, T0);
            }
            let (register, slot) = (emitter.func.pool.reg(mode, reg), emitter.func.pool.mem(mode, pointer, attrs));
            if is_store { emitter.emit_set(slot, register) } else { emitter.emit_set(register, slot) }
        }
    }
}

fn word(emitter: &mut Emitter, reg: Reg) -> Rtx {
    let mode = emitter.word_mode();
    emitter.func.pool.reg(mode, reg)
}

fn operate(emitter: &mut Emitter, code: Code, destination: Reg, left: Reg, right: Reg) {
    let [destination, left, right] = [destination, left, right].map(|reg| word(emitter, reg));
    let value = emitter.func.pool.make(code, emitter.func.pool.mode(left), &[left, right]);
    emitter.emit_set(destination, value);
}

/// `ra = base - count * vlenb`
fn below(emitter: &mut Emitter, base: Reg, count: u64, temporary: Reg) {
    multiply(emitter, count, temporary);
    operate(emitter, Code::Minus, RA, base, RA);
}

/// `ra = count * vlenb`, by shifts and additions from the highest bit of `count` down.
fn multiply(emitter: &mut Emitter, mut count: u64, temporary: Reg) {
    let (product, unit) = (word(emitter, RA), word(emitter, if count.is_power_of_two() { RA } else { temporary }));
    emitter.emit_named("riscv_read_vlenb", &[unit]);
    let mut source = unit;
    while count > 0 {
        let highest = count.ilog2();
        count -= 1 << highest;
        let gap = highest - count.checked_ilog2().unwrap_or(0);
        if gap > 0 {
            let (mode, gap) = (emitter.word_mode(), emitter.int(gap.into()));
            let shifted = emitter.func.pool.make(Code::Ashift, mode, &[source, gap]);
            emitter.emit_set(product, shifted);
        }
        if count > 0 {
            operate(emitter, Code::Plus, RA, RA, temporary);
        }
        source = product;
    }
}
