//! Stack frames: what the frame pass knows of a function, and what it needs from the target's layout.

use crate::gimple::FunctionAttributes;
use crate::rtl::emit::Emitter;
use crate::rtl::{Frame, MemAttrs, MemBase, Reg, RegSet, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;

pub struct FrameNeeds<'a> {
    pub frame: &'a Frame,
    pub attributes: &'a FunctionAttributes,
    /// The hard registers that the function's own instructions change.
    pub written: RegSet,
    /// What its calls may change. It is empty for a leaf, as sibling calls do not count.
    pub clobbered_by_calls: RegSet,
    /// Some instruction needs `FrameLayout::scratch`.
    pub scratch: bool,
}

/// A place in the frame, as the function's body reaches it.
#[derive(Clone, Copy, Debug)]
pub struct FrameBase {
    pub reg: Reg,
    pub offset: i64,
}

impl FrameBase {
    /// The memory here, as the place where a register of `mode` is saved.
    pub fn save_slot(self, emitter: &mut Emitter, mode: Mode) -> Rtx {
        let (pointer, pool) = (emitter.pointer_mode(), &mut emitter.func.pool);
        let base = pool.reg(pointer, self.reg);
        let address = pool.plus_constant(pointer, base, self.offset);
        let attrs = MemAttrs { base: MemBase::Spill, ..MemAttrs::aligned(Align::of(mode.bytes().into())) };
        pool.mem(mode, address, attrs)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Return,
    /// To a sibling call, or to blocks that need no frame.
    Onward,
}

pub trait FrameLayout {
    /// What the virtual frame register stands for.
    fn locals(&self) -> FrameBase;

    /// How far that is below the caller's stack pointer.
    fn locals_depth(&self) -> i64;

    /// The bytes of stack that the prologue takes.
    fn size(&self) -> u64;

    /// What the virtual argument register stands for.
    fn arguments(&self) -> FrameBase;

    /// A register that is free everywhere between the prologue and the epilogues.
    fn scratch(&self) -> Option<Reg>;

    /// Whether the prologue and epilogue can run anywhere, as they change no register that a call would clobber.
    fn can_be_deferred(&self) -> bool;

    /// The saved registers that can as well be saved anywhere after the prologue.
    fn separable(&self) -> RegSet {
        RegSet::EMPTY
    }

    /// Leaves one of those out of the prologue and the epilogues, for `emit_saves` and `emit_restores`.
    fn separate(&mut self, _reg: Reg) {}

    fn emit_saves(&self, _emitter: &mut Emitter, _registers: RegSet) {}

    fn emit_restores(&self, _emitter: &mut Emitter, _registers: RegSet) {}

    /// Whether the epilogue cannot be parted from its return, so that a sibling call has to be an ordinary one.
    fn must_return(&self) -> bool {
        false
    }

    /// The registers that the function has to leave as it found them, beyond the call-saved ones.
    fn also_preserved(&self) -> RegSet {
        RegSet::EMPTY
    }

    /// Puts an address near `place` into `scratch`, and returns how far `place` is from that.
    fn approach(&self, emitter: &mut Emitter, scratch: Reg, place: FrameBase) -> i64;

    /// Whether the frame's size depends on the length of vectors. The layout then has a frame pointer.
    fn is_scalable(&self) -> bool {
        false
    }

    /// Puts the address of the scalable slot that is `depth` bytes at factor one below the locals into a register.
    fn reach_scalable(&self, _emitter: &mut Emitter, _depth: u64) -> Option<Reg> {
        None
    }

    fn emit_prologue(&self, emitter: &mut Emitter);

    /// For `Exit::Return` the last instruction, if the function is to have one, is the return.
    fn emit_epilogue(&self, emitter: &mut Emitter, exit: Exit);
}
