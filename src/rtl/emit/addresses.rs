//! Makes addresses legitimate, keeping as much as the target allows in the address itself.

use super::Emitter;
use crate::rtl::{Code, InsnKind, MemAttrs, MemBase, Reg, Rtx, Stage};
use crate::support::arith::BinaryOp;
use crate::support::memory::Align;
use crate::support::mode::Mode;

impl Emitter<'_> {
    /// A `mem` with a legitimate address. Anything else is left alone, as is memory that is moved in words.
    pub fn legitimize_mem(&mut self, x: Rtx) -> Rtx {
        let mode = self.func.pool.mode(x);
        match self.func.pool.unpack(x, Code::Mem) {
            Some([address]) if self.func.stage == Stage::Pseudos => {
                let address = self.legitimize_address(mode, address);
                self.func.pool.with_operands(x, &[address])
            }
            _ => x,
        }
    }

    pub fn legitimize_address(&mut self, mode: Mode, address: Rtx) -> Rtx {
        let (pointer, (base, offset)) = (self.pointer_mode(), self.func.pool.split_offset(address));
        if self.func.pool.code(base) != Code::Reg && self.is_legitimate(mode, address) {
            return address;
        }
        if let Some(number) = self.func.pool.as_int(address) {
            let low = self.low_part(mode, (number as i16).into());
            let high = self.constant(pointer, number.wrapping_sub(low) as u128);
            let base = self.force_reg(pointer, high);
            return self.plus_constant(base, low);
        }
        if offset == 0 {
            return self.low_sum(mode, base).unwrap_or_else(|| self.force_reg(pointer, base));
        }
        let (base, low) = (self.force_reg(pointer, base), self.low_part(mode, offset));
        if low == offset {
            return self.plus_constant(base, low);
        }
        let base = self.binary_constant(BinaryOp::Add, pointer, base, offset.wrapping_sub(low).into());
        self.plus_constant(base, low)
    }

    /// The widest signed or unsigned low part of an offset that an address can hold. Neighbouring accesses share the rest.
    fn low_part(&mut self, mode: Mode, offset: i64) -> i64 {
        if let Some(&low) = self.memo.low_parts.get(&(mode, offset)) {
            return low;
        }
        let base = self.pseudo(self.pointer_mode());
        let parts = (8..=16).rev().flat_map(|bits| [offset << (64 - bits) >> (64 - bits), offset & ((1 << bits) - 1)]);
        let fitting = std::iter::once(offset).chain(parts.filter(|&low| low != offset)).find(|&low| {
            let address = self.plus_constant(base, low);
            self.is_legitimate(mode, address)
        });
        *self.memo.low_parts.entry((mode, offset)).or_insert(fitting.unwrap_or(0))
    }

    pub fn is_legitimate(&mut self, mode: Mode, address: Rtx) -> bool {
        self.machine().is_legitimate_address(self.func, mode, address)
    }

    /// `(lo_sum high symbol)`, where the target has such addresses.
    fn low_sum(&mut self, mode: Mode, symbol: Rtx) -> Option<Rtx> {
        // The high part of a thread-local symbol is only an offset.
        self.func.pool.as_symbol(symbol).filter(|symbol| symbol.thread_local.is_none())?;
        let pointer = self.pointer_mode();
        let register = self.pseudo(pointer);
        let address = self.func.pool.make(Code::LoSum, pointer, &[register, symbol]);
        let high = self.func.pool.make(Code::High, pointer, &[symbol]);
        let set = self.func.pool.set(register, high);
        (self.is_legitimate(mode, address) && self.try_insn(set)).then_some(address)
    }

    /// An expression for an address further on. Nothing is emitted.
    pub fn plus_constant(&mut self, address: Rtx, offset: i64) -> Rtx {
        let pointer = self.pointer_mode();
        self.func.pool.plus_constant(pointer, address, offset)
    }

    /// The memory of `mode` that lies `offset` bytes into `mem`. Its address may need legitimizing.
    pub fn offset_mem(&mut self, mem: Rtx, mode: Mode, offset: i64) -> Rtx {
        let low_sum = self.func.pool.unpack(self.func.pool.operand(mem, 0), Code::LoSum);
        // The high part of a symbol may not be that of an address further on.
        let mem = match low_sum.filter(|_| offset != 0 && self.func.stage == Stage::Pseudos) {
            Some([_, symbol]) => self.func.pool.with_operands(mem, &[symbol]),
            None => mem,
        };
        self.func.pool.offset_mem(mem, mode, offset)
    }

    /// The address `offset` bytes from one of the frame registers.
    pub fn frame_address(&mut self, base: Reg, offset: i64) -> Rtx {
        let base = self.func.pool.reg(self.pointer_mode(), base);
        self.plus_constant(base, offset)
    }

    /// Fresh memory in the frame.
    pub fn stack_temporary(&mut self, mode: Mode) -> Rtx {
        let align = Align::of(mode.bytes().into()).min(self.target.stack_align());
        let offset = self.func.frame.allocate(mode.bytes().into(), align);
        let address = self.frame_address(self.target.frame_registers().frame, offset as i64);
        self.func.pool.mem(mode, address, MemAttrs::aligned(align))
    }

    /// Memory for a value that is stored and at once loaded again.
    pub(super) fn transfer_slot(&mut self, mode: Mode) -> Rtx {
        const BYTES: u32 = 8;
        if mode.bytes() > BYTES {
            return self.stack_temporary(mode);
        }
        let align = Align::of(BYTES.into()).min(self.target.stack_align());
        let offset = *self.transfer_slot.get_or_insert_with(|| self.func.frame.allocate(BYTES.into(), align));
        let address = self.frame_address(self.target.frame_registers().frame, offset as i64);
        self.func.pool.mem(mode, address, MemAttrs { base: MemBase::Spill, ..MemAttrs::aligned(align) })
    }

    /// Emits a pattern if it is an instruction as it stands.
    pub fn try_insn(&mut self, pattern: Rtx) -> bool {
        let Some(recognized) = self.machine().recognize(self.func, pattern) else { return false };
        self.emit(InsnKind::Plain, recognized.pattern);
        true
    }
}
