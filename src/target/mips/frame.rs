//! Stack frames, prologues and epilogues.
//!
//! From high addresses to low a frame holds: `$ra`, `$gp` if it has to be reloaded after calls, the other saved registers,
//! locals and spills, and outgoing arguments. `$fp` as a frame pointer points just above `$ra`.
//!
//! `$sp` goes down in two steps if one cannot reach. `$ra` is the scratch register, so a function that needs one saves it.

use super::{F0, FP, GP, RA, SP, STACK_BYTES_ALIGNED};
use crate::diagnostics::{Message, msg};
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, Reg, RegSet};
use crate::support::mode::Mode;
use crate::target::frame::{Exit, FrameBase, FrameLayout, FrameNeeds};

/// How far below the caller's `$sp` a function that calls keeps `$gp`.
pub const GLOBAL_POINTER_DEPTH: i64 = 8;
/// The most that one `addiu` both subtracts and adds, keeping `$sp` aligned.
const LONGEST_STEP: i64 = 32760;

/// Where a register is saved. `depth` is its distance below the caller's `$sp`.
#[derive(Clone, Copy)]
struct Slot {
    reg: Reg,
    mode: Mode,
    depth: i64,
}

pub struct Layout {
    slots: Vec<Slot>,
    /// The registers that the prologue leaves to others.
    separated: RegSet,
    has_frame_pointer: bool,
    has_alloca: bool,
    locals_depth: i64,
    first_step: i64,
    size: i64,
}

impl Layout {
    pub fn new(call_saved: RegSet, needs: &FrameNeeds) -> Result<Self, Message> {
        let frame = needs.frame;
        let [locals, outgoing] = [frame.size, frame.outgoing_bytes].map(|it| it.min(1 << 32));
        let [locals, outgoing] = [locals, outgoing].map(|it| it.next_multiple_of(STACK_BYTES_ALIGNED) as i64);
        if locals + outgoing > i64::from(i32::MAX) - LONGEST_STEP {
            return Err(msg!("the function's local variables are too large"));
        }
        let has_frame_pointer = frame.needs_frame_pointer || frame.has_alloca;
        let changed = needs.written | needs.clobbered_by_calls | RegSet::span(FP, has_frame_pointer.into());
        let needs_scratch = needs.scratch || locals + outgoing > LONGEST_STEP;
        let saves_link = changed.contains(RA) || needs_scratch || has_frame_pointer;
        let first = [(RA, saves_link), (GP, saves_link && changed.contains(GP))];
        let others = Vec::from_iter((changed & call_saved).iter());
        let (integers, floats) = others.split_at(others.partition_point(|&reg| reg < F0));
        let first = first.into_iter().filter_map(|(reg, is_saved)| is_saved.then_some(reg));
        let mut depth = 0_u64;
        let slot = |reg: Reg| {
            let mode = if reg < F0 { Mode::SI } else { Mode::DF };
            depth = (depth + u64::from(mode.bytes())).next_multiple_of(mode.bytes().into());
            Slot { reg, mode, depth: depth as i64 }
        };
        let slots = first.chain(integers.iter().rev().chain(floats.iter().rev()).copied()).map(slot).collect();
        let saves = depth.next_multiple_of(STACK_BYTES_ALIGNED) as i64;
        let size = saves + locals + outgoing;
        Ok(Self {
            slots,
            separated: RegSet::EMPTY,
            has_frame_pointer,
            has_alloca: frame.has_alloca,
            locals_depth: saves + locals,
            first_step: if size > LONGEST_STEP { saves } else { size },
            size,
        })
    }

    fn saved(&self) -> RegSet {
        self.slots.iter().map(|slot| slot.reg).collect()
    }

    /// Stores or loads these registers, with `$sp` at the first step.
    fn transfer(&self, emitter: &mut Emitter, registers: RegSet, is_store: bool) {
        for slot in self.slots.iter().filter(|slot| registers.contains(slot.reg)) {
            let memory = FrameBase { reg: SP, offset: self.first_step - slot.depth }.save_slot(emitter, slot.mode);
            let register = emitter.func.pool.reg(slot.mode, slot.reg);
            if is_store { emitter.emit_set(memory, register) } else { emitter.emit_set(register, memory) }
        }
    }

    fn base(&self, depth: i64) -> FrameBase {
        if self.has_frame_pointer && (self.has_alloca || depth == 0) {
            FrameBase { reg: FP, offset: -depth }
        } else {
            FrameBase { reg: SP, offset: self.size - depth }
        }
    }
}

/// `destination = base + offset`
fn add(emitter: &mut Emitter, destination: Reg, base: Reg, offset: i64) {
    let scratch = if destination == SP { RA } else { destination };
    let [destination, base, scratch] = [destination, base, scratch].map(|reg| emitter.func.pool.reg(Mode::SI, reg));
    let sum = if i16::try_from(offset).is_ok() {
        emitter.plus_constant(base, offset)
    } else {
        let offset = emitter.int(offset);
        emitter.emit_set(scratch, offset);
        emitter.func.pool.make(Code::Plus, Mode::SI, &[base, scratch])
    };
    if sum != destination {
        emitter.emit_set(destination, sum);
    }
}

impl FrameLayout for Layout {
    fn locals(&self) -> FrameBase {
        self.base(self.locals_depth)
    }

    fn locals_depth(&self) -> i64 {
        self.locals_depth
    }

    fn size(&self) -> u64 {
        self.size as u64
    }

    fn arguments(&self) -> FrameBase {
        self.base(0)
    }

    fn scratch(&self) -> Option<Reg> {
        self.saved().contains(RA).then_some(RA)
    }

    fn can_be_deferred(&self) -> bool {
        self.size > 0
    }

    fn separable(&self) -> RegSet {
        let is_plain = self.size == self.first_step && !self.has_frame_pointer;
        if is_plain { self.saved() - RegSet::span(GP, 1) } else { RegSet::EMPTY }
    }

    fn separate(&mut self, reg: Reg) {
        self.separated.insert(reg);
    }

    fn emit_saves(&self, emitter: &mut Emitter, registers: RegSet) {
        self.transfer(emitter, registers, true);
    }

    fn emit_restores(&self, emitter: &mut Emitter, registers: RegSet) {
        self.transfer(emitter, registers, false);
    }

    fn approach(&self, emitter: &mut Emitter, scratch: Reg, place: FrameBase) -> i64 {
        let rest = if i16::try_from(place.offset).is_ok() { 0 } else { i64::from(place.offset as i16) };
        add(emitter, scratch, place.reg, i64::from((place.offset - rest) as i32));
        rest
    }

    fn emit_prologue(&self, emitter: &mut Emitter) {
        add(emitter, SP, SP, -self.first_step);
        self.transfer(emitter, self.saved() - self.separated, true);
        if self.has_frame_pointer {
            add(emitter, FP, SP, self.first_step);
        }
        add(emitter, SP, SP, self.first_step - self.size);
    }

    fn emit_epilogue(&self, emitter: &mut Emitter, exit: Exit) {
        if self.has_alloca {
            add(emitter, SP, FP, -self.first_step);
        } else {
            add(emitter, SP, SP, self.size - self.first_step);
        }
        // A caller does not expect `$gp` back.
        self.transfer(emitter, self.saved() - self.separated - RegSet::span(GP, 1), false);
        add(emitter, SP, SP, self.first_step);
        if exit == Exit::Return {
            emitter.emit_named("simple_return", &[]);
        }
    }
}
