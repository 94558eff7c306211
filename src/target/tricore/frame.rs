//! Stack frames. `call` saves the upper context and `ret` restores it, the stack pointer included, so most functions
//! have at most one instruction of prologue and none of epilogue.
//!
//! From high addresses to low a frame holds: the return address, locals and spills, and outgoing arguments. The return
//! address is there only if a11 is wanted for something else, such as reaching the far parts of a large frame.

use super::{FRAME_POINTER, RETURN_ADDRESS, SP, STACK_BYTES};
use crate::diagnostics::{Message, msg};
use crate::gimple::FunctionAttributes;
use crate::rtl::Reg;
use crate::rtl::emit::Emitter;
use crate::support::mode::Mode;
use crate::target::frame::{Exit, FrameBase, FrameLayout, FrameNeeds};

const LARGEST_FRAME: u64 = 1 << 30;
pub const HANDLER_ATTRIBUTE: &str = "interrupt_handler";

/// An interrupt or a trap saves only the upper context, so its handler saves the lower.
pub fn is_handler(attributes: &FunctionAttributes) -> bool {
    attributes.target.iter().any(|(name, _)| &**name == HANDLER_ATTRIBUTE)
}

pub struct Layout {
    /// The bytes that the return address takes: none, or one unit of the stack.
    saved_bytes: i64,
    outgoing_bytes: i64,
    size: i64,
    has_frame_pointer: bool,
    is_handler: bool,
    /// The register that points to the bottom of the frame throughout.
    bottom: Reg,
}

impl Layout {
    pub fn new(needs: &FrameNeeds) -> Result<Self, Message> {
        let frame = needs.frame;
        if frame.size.saturating_add(frame.outgoing_bytes) > LARGEST_FRAME {
            return Err(msg!("the function's local variables are too large"));
        }
        let saves = needs.scratch || needs.written.contains(RETURN_ADDRESS);
        let [saved_bytes, locals, outgoing_bytes] = [u64::from(saves), frame.size, frame.outgoing_bytes]
            .map(|bytes| bytes.next_multiple_of(STACK_BYTES) as i64);
        Ok(Self {
            saved_bytes,
            outgoing_bytes,
            size: saved_bytes + locals + outgoing_bytes,
            has_frame_pointer: frame.needs_frame_pointer,
            is_handler: is_handler(needs.attributes),
            bottom: if frame.has_alloca { FRAME_POINTER } else { SP },
        })
    }
}

/// `destination = base + offset`. A part that is negative goes first, so that the stack pointer is never too high.
fn add(emitter: &mut Emitter, destination: Reg, mut base: Reg, offset: i64) {
    let low = i64::from(offset as i16);
    let mut parts: Vec<_> = [offset - low, low].into_iter().filter(|&part| part != 0).collect();
    parts.sort_unstable();
    parts.extend((parts.is_empty() && destination != base).then_some(0));
    for part in parts {
        let [to, from] = [destination, base].map(|reg| emitter.func.pool.reg(Mode::SI, reg));
        let sum = emitter.plus_constant(from, part);
        emitter.emit_set(to, sum);
        base = destination;
    }
}

/// Stores or loads the return address where the stack pointer points.
fn transfer_return_address(emitter: &mut Emitter, is_store: bool) {
    let slot = FrameBase { reg: SP, offset: 0 }.save_slot(emitter, Mode::SI);
    let register = emitter.func.pool.reg(Mode::SI, RETURN_ADDRESS);
    if is_store { emitter.emit_set(slot, register) } else { emitter.emit_set(register, slot) }
}

impl FrameLayout for Layout {
    fn locals(&self) -> FrameBase {
        FrameBase { reg: self.bottom, offset: self.outgoing_bytes }
    }

    fn locals_depth(&self) -> i64 {
        self.size - self.outgoing_bytes
    }

    fn size(&self) -> u64 {
        self.size as u64
    }

    fn arguments(&self) -> FrameBase {
        FrameBase { reg: self.bottom, offset: self.size }
    }

    fn scratch(&self) -> Option<Reg> {
        (self.saved_bytes > 0).then_some(RETURN_ADDRESS)
    }

    fn can_be_deferred(&self) -> bool {
        false
    }

    fn approach(&self, emitter: &mut Emitter, scratch: Reg, place: FrameBase) -> i64 {
        add(emitter, scratch, place.reg, place.offset);
        0
    }

    fn emit_prologue(&self, emitter: &mut Emitter) {
        if self.is_handler {
            emitter.emit_named("save_lower_context", &[]);
        }
        if self.saved_bytes > 0 {
            add(emitter, SP, SP, -self.saved_bytes);
            transfer_return_address(emitter, true);
        }
        add(emitter, SP, SP, self.saved_bytes - self.size);
        if self.has_frame_pointer {
            add(emitter, FRAME_POINTER, SP, 0);
        }
    }

    fn emit_epilogue(&self, emitter: &mut Emitter, exit: Exit) {
        let mut rest = self.size;
        if self.saved_bytes > 0 {
            add(emitter, SP, self.bottom, self.size - self.saved_bytes);
            transfer_return_address(emitter, false);
            rest = self.saved_bytes;
        }
        match exit {
            Exit::Return if self.is_handler => emitter.emit_named("return_from_handler", &[]),
            Exit::Return => emitter.emit_named("simple_return", &[]),
            // The callee's `ret` would pop this frame too, but a chain of such calls must not grow the stack.
            Exit::Onward => add(emitter, SP, SP, rest),
        }
    }
}
