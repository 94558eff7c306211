//! Calls, and moving values to and from the places that the calling convention gives them.

use super::Emitter;
use super::parts::Words;
use super::standard::Input;
use crate::diagnostics::msg;
use crate::gimple::{Effects, Type};
use crate::rtl::{CallInfo, Code, InsnKind, MemAttrs, Reg, Rtx, SymbolFlags, SymbolInfo};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{AbiType, Class, Extension, Param, Passing, Place, Shape, Signature};
use smallvec::SmallVec;

pub struct CallRequest<'a> {
    pub callee: Rtx,
    pub signature: &'a Signature,
    pub arguments: &'a [Rtx],
    pub effects: Effects,
    /// The caller has nothing left to do but return the results.
    pub is_tail: bool,
}

fn place_mode(place: Place) -> Mode {
    let (Place::Register { mode, .. } | Place::Stack { mode, .. }) = place;
    mode
}

impl Emitter<'_> {
    /// Returns the results, or `None` if the call became a jump.
    pub fn call(&mut self, request: &CallRequest) -> Option<SmallVec<[Rtx; 2]>> {
        if let Some(calls) = self.target.operand_calls() {
            return Some(calls.call(self, request));
        }
        let assignment = self.target.assign_places(request.signature);
        let stack = self.target.frame_registers().stack;
        let callee = match self.func.pool.code(request.callee) {
            Code::SymbolRef => request.callee,
            _ => self.force_reg(self.pointer_mode(), request.callee),
        };
        let uses = self.pass(&request.signature.params, &assignment.params, request.arguments);
        let on_stack = assignment.params.iter().flatten().any(|place| matches!(place, Place::Stack { .. }));
        let target = self.func.pool.mem(self.pointer_mode(), callee, MemAttrs::aligned(Align::BYTE));
        let operands = [target, self.int(assignment.stack_bytes as i64)];
        let is_tail = request.is_tail && !assignment.clobbered.intersects(self.func.frame.preserved);
        let machine = self.machine();
        let mut generate = |name| machine.named(name).is_some_and(|code| machine.generate(self, code, &operands));
        let is_sibling = is_tail && !on_stack && generate("sibcall");
        if !is_sibling && !generate("call") {
            machine.lacks(msg!("for a call"));
        }

        let result_places = assignment.results.iter().flatten().filter(|_| !is_sibling);
        let results = result_places.map(|&place| self.place(place, stack)).collect();
        let effects = if on_stack { request.effects.max(Effects::Reads) } else { request.effects };
        let info = CallInfo { uses, results, clobbered: assignment.clobbered, effects, is_sibling };
        self.mark_call(info);
        if is_sibling {
            return None;
        }
        self.func.frame.outgoing_bytes = self.func.frame.outgoing_bytes.max(assignment.stack_bytes);
        Some(self.receive(&request.signature.results, &assignment.results, stack))
    }

    /// Finds the call among the insns that an expander has just emitted.
    fn mark_call(&mut self, info: CallInfo) {
        let (machine, pool) = (self.machine(), &self.func.pool);
        let insn = self.sequence.iter_mut().rev().find_map(|emitted| match emitted {
            super::Emitted::Insn(insn) if pool.call_in(insn.pattern).is_some() => Some(insn),
            _ => None,
        });
        insn.unwrap_or_else(|| machine.reject_rtl("the pattern for a call emits none")).kind =
            InsnKind::Call(Box::new(info));
    }

    /// Puts arguments or results in their places. Returns the registers that then hold them.
    pub fn pass(&mut self, params: &[Param], places: &[SmallVec<[Place; 2]>], values: &[Rtx]) -> SmallVec<[Rtx; 4]> {
        let stack = self.target.frame_registers().stack;
        // Hard registers are set last, so that nothing is computed while they are live.
        let mut in_registers = SmallVec::<[(Rtx, Rtx); 8]>::new();
        for ((param, places), &value) in params.iter().zip(places).zip(values) {
            if let (Some(bytes), Some((&rest, registers))) = (param.copied_bytes, places.split_last()) {
                let (word, mut offset) = (self.word_mode(), 0);
                let object = self.func.pool.mem(Mode::BLK, value, MemAttrs::aligned(param.align));
                for &register in registers {
                    let memory = self.offset_mem(object, word, offset);
                    in_registers.push((self.place(register, stack), self.load(memory, None)));
                    offset += i64::from(word.bytes());
                }
                let (to, from) = (self.place(rest, stack), self.offset_mem(object, Mode::BLK, offset));
                self.copy_inline(to, from, u64::from(bytes) - offset as u64);
                continue;
            }
            for (&place, mut piece) in places.iter().zip(self.cut(param, places, value)) {
                let destination = self.place(place, stack);
                if let Place::Stack { .. } = place {
                    self.emit_move(destination, piece);
                    continue;
                }
                if self.func.pool.as_symbol(piece).is_some_and(|it| it.thread_local.is_some())
                    || self.func.pool.code(piece) == Code::Const
                {
                    piece = self.force_reg(place_mode(place), piece);
                }
                in_registers.push((destination, piece));
            }
        }
        in_registers.iter().for_each(|&(register, piece)| self.emit_move(register, piece));
        in_registers.into_iter().map(|(register, _)| register).collect()
    }

    /// Takes arguments or results from their places. Those on the stack are at offsets from `base`.
    pub fn receive(&mut self, params: &[Param], places: &[SmallVec<[Place; 2]>], base: Reg) -> SmallVec<[Rtx; 2]> {
        // Hard registers are read first, for the same reason.
        let mut copy = |place| {
            let source = self.place(place, base);
            if let Place::Register { mode, .. } = place { self.copy_to_reg(mode, source) } else { source }
        };
        let copies: Vec<Words> =
            places.iter().map(|places| places.iter().map(|&place| copy(place)).collect()).collect();
        params.iter().zip(copies).map(|(param, pieces)| self.assemble(param, pieces)).collect()
    }

    pub fn place(&mut self, place: Place, base: Reg) -> Rtx {
        match place {
            Place::Register { reg, mode } => self.func.pool.reg(mode, reg),
            Place::Stack { offset, mode } => {
                let address = self.frame_address(base, offset as i64);
                self.func.pool.mem(mode, address, MemAttrs::aligned(self.target.stack_align().at_offset(offset as i64)))
            }
        }
    }

    /// A value as the contents of its places.
    fn cut(&mut self, param: &Param, places: &[Place], value: Rtx) -> Words {
        let mode = param.ty.mode;
        if let &[place] = places {
            let piece = match param.extension {
                Extension::Sign | Extension::Zero if mode.is_int() => {
                    self.convert(place_mode(place), mode, value, param.extension == Extension::Sign)
                }
                _ => self.lowpart(place_mode(place), mode, value),
            };
            return [piece][..].into();
        }
        let mut words = self.words(mode, value);
        if self.target.layout().big_endian {
            words.reverse();
        }
        words
    }

    /// A value from the contents of its places.
    fn assemble(&mut self, param: &Param, mut pieces: Words) -> Rtx {
        let (mode, word) = (param.ty.mode, self.word_mode());
        if param.copied_bytes.is_some() {
            // The words that came in registers go just before the rest.
            let mut object = pieces.pop().expect("some of the object is on the stack");
            for &piece in pieces.iter().rev() {
                object = self.offset_mem(object, word, -i64::from(word.bytes()));
                self.emit_move(object, piece);
            }
            return self.func.pool.operand(object, 0);
        }
        let carrier = self.func.pool.mode(pieces[0]);
        for piece in &mut pieces {
            if self.func.pool.code(*piece) == Code::Mem {
                *piece = match self.is_always_grouped(carrier) {
                    true => self.copy_to_variable(carrier, *piece),
                    false => self.copy_to_reg(carrier, *piece),
                };
            }
        }
        if let [piece] = pieces[..] {
            if carrier == word && mode != word && mode.is_int() && param.extension != Extension::None {
                self.note_extension(piece, mode, param.extension == Extension::Sign);
            }
            return if mode.is_int() { self.lowpart(mode, carrier, piece) } else { self.bitcast(mode, carrier, piece) };
        }
        if self.target.layout().big_endian {
            pieces.reverse();
        }
        self.join_words(mode, &pieces)
    }

    /// Calls a routine such as `__divti3` or `__extendsfdf2`.
    pub(super) fn libgcc_call(
        &mut self,
        name: &str,
        modes: &[Mode],
        suffix: &str,
        result: Mode,
        inputs: &[Input],
    ) -> Rtx {
        let modes: String = modes.iter().map(Mode::to_string).collect();
        self.pure_call(&format!("__{name}{}{suffix}", modes.to_lowercase()), result, inputs)
    }

    pub fn pure_call(&mut self, name: &str, result: Mode, inputs: &[Input]) -> Rtx {
        let arguments: SmallVec<[_; 4]> = inputs.iter().map(|&(mode, x)| (Type::of(mode), x)).collect();
        self.library_call(name, Effects::None, Some(result), &arguments).expect("the routine has a result")
    }

    /// Calls a function that the program has not declared, passing scalars as C would.
    pub fn library_call(
        &mut self,
        name: &str,
        mut effects: Effects,
        result: Option<Mode>,
        inputs: &[(Type, Rtx)],
    ) -> Option<Rtx> {
        let abi_type = |ty: Type| {
            let size = u64::from(ty.bytes());
            let align = Align::of(size.min(self.target.layout().largest_align));
            AbiType { size, align, shape: Shape::Scalar { ty, signed: ty.bits() >= 32 }, class: Class::Other }
        };
        let params: Vec<_> = inputs.iter().map(|&(ty, _)| abi_type(ty)).collect();
        let plan = self.target.classify_call(&params, None, result.map(|mode| abi_type(Type::of(mode))).as_ref());
        let result_place = result.filter(|_| plan.result == Passing::Reference).map(|mode| self.stack_temporary(mode));
        let mut arguments: Words = result_place.iter().map(|&place| self.func.pool.operand(place, 0)).collect();
        for (passing, &(ty, value)) in plan.params.iter().zip(inputs) {
            arguments.push(if *passing == Passing::Direct {
                value
            } else {
                let copy = self.stack_temporary(ty.mode);
                self.emit_move(copy, value);
                effects = Effects::Any;
                self.func.pool.operand(copy, 0)
            });
        }
        let effects = if result_place.is_some() { Effects::Any } else { effects };
        let info = SymbolInfo {
            name: name.into(),
            flags: SymbolFlags::FUNCTION,
            thread_local: None,
            align: Align::BYTE,
            size: None,
        };
        let callee = self.func.pool.symbol(self.pointer_mode(), info);
        let results = self.call(&CallRequest {
            callee,
            signature: &plan.signature,
            arguments: &arguments,
            effects,
            is_tail: false,
        })?;
        match result_place {
            Some(place) => Some(self.copy_to_variable(result?, place)),
            None => results.first().copied(),
        }
    }
}
