//! The calling convention of the EABI.
//!
//! Pointers take a4 to a7 and all else d4 to d7, each sequence by itself. Eight bytes take an even pair, and a later word
//! fills a register that this skipped: `f (int, long long, int)` uses d4, e6 and d5. Unnamed arguments are all on the stack.

use super::{address, data};
use crate::gimple::Type;
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::*;
use smallvec::smallvec;
use std::sync::Arc;

const WORD_BYTES: u64 = 4;
const PAIR_BYTES: u64 = 8;
/// The size that a struct of variable size is said to have. Its callee uses it in place, so the caller makes the copy.
const VARIABLE_SIZE: u64 = 1 << 30;
const STATIC_CHAIN: Reg = address(3);

pub fn classify(params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
    let mut signature = Signature::default();
    let result = result.map_or(Passing::Pieces(Vec::new()), |ty| carry(ty, Passing::Reference, &mut signature.results));
    if result == Passing::Reference {
        signature.params = std::mem::take(&mut signature.results);
    }
    let if_large = |ty: &AbiType| if ty.size < VARIABLE_SIZE { Passing::Lent } else { Passing::Reference };
    let (named_params, unnamed_params) = params.split_at(named.unwrap_or(usize::MAX).min(params.len()));
    let mut params: Vec<_> = named_params.iter().map(|ty| carry(ty, if_large(ty), &mut signature.params)).collect();
    signature.named = named.map(|_| signature.params.len() as u32);
    params.extend(unnamed_params.iter().map(|ty| carry(ty, Passing::Reference, &mut signature.params)));
    CallPlan { params, result, signature: Arc::new(signature) }
}

/// Appends the scalars that carry one value. A struct of two words is two scalars, the first with a pair's alignment.
fn carry(ty: &AbiType, if_large: Passing, params: &mut Vec<Param>) -> Passing {
    if ty.size > PAIR_BYTES {
        let is_restrict = if_large == Passing::Reference;
        params.push(Param { is_restrict, ..Param::new(Type::pointer(Mode::SI), Extension::None) });
        return if_large;
    }
    if let Shape::Scalar { ty, signed } = ty.shape {
        params.push(scalar_param(ty, signed));
        return Passing::Direct;
    }
    let word = |offset: u64| {
        let bytes = (ty.size - offset).min(WORD_BYTES) as u32;
        Piece { offset, bytes, ty: Type::of(Mode::int(8 * bytes.next_power_of_two()).unwrap_or(Mode::SI)) }
    };
    let pieces: Vec<_> = (0..ty.size).step_by(WORD_BYTES as usize).map(word).collect();
    params.extend(pieces.iter().map(|piece| {
        let align = Align::of(if piece.offset + WORD_BYTES < ty.size { PAIR_BYTES } else { WORD_BYTES });
        Param { align, ..Param::new(piece.ty, Extension::None) }
    }));
    Passing::Pieces(pieces)
}

pub fn scalar_param(ty: Type, signed: bool) -> Param {
    let extension = match ty.is_int() && ty.bits() < 32 {
        true if signed => Extension::Sign,
        true => Extension::Zero,
        false => Extension::None,
    };
    Param::new(ty, extension)
}

pub fn variadic_slot(ty: &AbiType) -> VariadicSlot {
    let by_reference = ty.size > PAIR_BYTES;
    let size = if by_reference { WORD_BYTES } else { ty.size.next_multiple_of(WORD_BYTES) };
    VariadicSlot { align: Align::of(WORD_BYTES), size, offset: 0, by_reference }
}

/// Leaves `clobbered` empty.
pub fn assign(signature: &Signature) -> Assignment {
    let named = signature.named.map_or(usize::MAX, |count| count as usize);
    let (mut arguments, mut results) = (Cursor::starting_at(4), Cursor::starting_at(2));
    let params = signature.params.iter().enumerate().map(|(index, it)| arguments.place(it, index < named)).collect();
    Assignment {
        params,
        results: signature.results.iter().map(|result| results.place(result, true)).collect(),
        stack_bytes: arguments.stack,
        unnamed_offset: arguments.stack as i64,
        ..Assignment::default()
    }
}

/// What the arguments so far have left.
struct Cursor {
    data: RegSet,
    addresses: RegSet,
    stack: u64,
    /// After the first word of a struct of two: the register of the second, unless both are on the stack.
    second_word: Option<Option<Reg>>,
}

impl Cursor {
    fn starting_at(first: u32) -> Self {
        let (data, addresses) = (RegSet::span(data(first), 4), RegSet::span(address(first), 4));
        Self { data, addresses, stack: 0, second_word: None }
    }

    fn place(&mut self, param: &Param, is_named: bool) -> Places {
        let (own, is_wide) = (param.ty.mode, u64::from(param.ty.bytes()) > WORD_BYTES);
        let reg = match self.second_word.take().filter(|_| !is_wide) {
            _ if param.is_static_chain => Some(STATIC_CHAIN),
            _ if !is_named => None,
            _ if param.ty.is_pointer => take(&mut self.addresses, 1),
            Some(second) => second,
            None if is_wide => take(&mut self.data, 2),
            None if param.align.bytes() == PAIR_BYTES => {
                let pair = take(&mut self.data, 2);
                self.second_word = Some(pair.map(|first| Reg::numbered(first.as_u32() + 1)));
                pair
            }
            None => take(&mut self.data, 1),
        };
        let mode = match param.extension {
            Extension::None if own.is_vector() => Mode::int(own.bits()).unwrap_or(own),
            Extension::None => own,
            Extension::Sign | Extension::Zero => Mode::SI,
        };
        smallvec![reg.map_or_else(|| self.on_stack(mode), |reg| Place::Register { reg, mode })]
    }

    fn on_stack(&mut self, mode: Mode) -> Place {
        let offset = self.stack;
        self.stack += u64::from(mode.bytes()).next_multiple_of(WORD_BYTES);
        Place::Stack { offset, mode }
    }
}

/// Takes the first aligned run of `count` registers.
fn take(free: &mut RegSet, count: u32) -> Option<Reg> {
    let first = free.iter().find(|&reg| reg.as_u32() % count == 0 && (RegSet::span(reg, count) - *free).is_empty())?;
    *free = *free - RegSet::span(first, count);
    Some(first)
}

/// Only `jl` tells code where it is, and that overwrites the return address.
pub fn trampoline() -> Trampoline {
    let instructions: [&[u8]; 6] = [
        &[0x40, 0xb2],             // mov.aa %a2,%a11
        &[0x5d, 0x00, 0x02, 0x00], // jl .+4
        &[0x99, 0xb3, 0x0e, 0x00], // ld.a %a3,[%a11]14
        &[0x99, 0xbf, 0x12, 0x00], // ld.a %a15,[%a11]18
        &[0x40, 0x2b],             // mov.aa %a11,%a2
        &[0xdc, 0x0f],             // ji %a15
    ];
    Trampoline {
        code: instructions.concat(),
        align: Align::of(WORD_BYTES),
        chain_offset: 20,
        function_offset: 24,
        flush: "__clear_cache",
        flush_takes_length: false,
    }
}
