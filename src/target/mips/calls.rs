//! The o32 calling convention.
//!
//! Arguments are laid out like the members of a struct at the stack pointer, and its first four words travel in `$a0` to
//! `$a3`. The caller leaves room for those too. The first two arguments, while they are floats, take `$f12` and `$f14`.

use super::{A0, F0, F12, RA, STACK_BYTES_ALIGNED, T7, T9, V0};
use crate::gimple::Type;
use crate::md::Registers;
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::*;
use smallvec::smallvec;
use std::sync::Arc;

const WORD: u64 = 4;
const REGISTER_BYTES: u64 = 4 * WORD;
/// An aggregate of up to this size is passed word by word, so that the optimizer sees its values.
const LARGEST_IN_PIECES: u64 = 8 * WORD;

/// How far the arguments so far have come.
struct Cursor {
    offset: u64,
    /// How many more may go in floating-point registers.
    floats_left: u32,
}

pub fn scalar_param(ty: Type, signed: bool) -> Param {
    let extension = match ty.bits() {
        ..32 if signed => Extension::Sign,
        ..32 => Extension::Zero,
        _ => Extension::None,
    };
    Param::new(ty, extension)
}

fn slot_align(align: Align) -> Align {
    align.clamp(Align::of(WORD), Align::of(STACK_BYTES_ALIGNED))
}

fn pointer_to_copy() -> Param {
    Param { is_restrict: true, ..Param::new(Type::pointer(Mode::SI), Extension::None) }
}

fn words(size: u64) -> Vec<Piece> {
    let word = |offset: u64| Piece { offset, bytes: (size - offset).min(WORD) as u32, ty: Type::I32 };
    (0..size).step_by(WORD as usize).map(word).collect()
}

fn in_pieces(pieces: Vec<Piece>, params: &mut Vec<Param>) -> Passing {
    params.extend(pieces.iter().map(|piece| Param::new(piece.ty, Extension::None)));
    Passing::Pieces(pieces)
}

pub fn classify(params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
    let mut signature = Signature::default();
    let result = result.map_or(Passing::Pieces(Vec::new()), |ty| classify_result(ty, &mut signature));
    let (mut passings, mut follows_aggregate) = (Vec::new(), false);
    let mut cursor = Cursor { offset: WORD * signature.params.len() as u64, floats_left: 0 };
    for (index, ty) in params.iter().enumerate() {
        let first = signature.params.len();
        if named == Some(index) {
            signature.named = Some(first as u32);
        }
        passings.push(match cursor.offset.is_multiple_of(slot_align(ty.align).bytes()) {
            // An empty struct takes no room, but its alignment can still cost a word.
            false if ty.size == 0 => {
                in_pieces(vec![Piece { offset: 0, bytes: 0, ty: Type::I32 }], &mut signature.params)
            }
            _ => classify_argument(ty, follows_aggregate, &mut signature.params),
        });
        signature.params[first..].iter().for_each(|param| _ = cursor.place(param));
        follows_aggregate |= !matches!(ty.shape, Shape::Scalar { .. });
    }
    signature.named = signature.named.or(named.map(|_| signature.params.len() as u32));
    CallPlan { params: passings, result, signature: Arc::new(signature) }
}

fn classify_result(ty: &AbiType, signature: &mut Signature) -> Passing {
    let results = &mut signature.results;
    match (&ty.shape, ty.class) {
        (&Shape::Scalar { ty, signed }, _) => {
            results.push(scalar_param(ty, signed));
            Passing::Direct
        }
        (Shape::Aggregate { leaves: Some(parts) }, Class::Complex) if parts[0].ty.is_float() => {
            in_pieces(parts.clone(), results)
        }
        (_, Class::Complex | Class::IntegerVector) if ty.size <= REGISTER_BYTES => {
            let narrow = Mode::int(8 * ty.size as u32).filter(|_| ty.size < WORD).map(Type::of);
            let narrow = narrow.map(|ty| vec![Piece { offset: 0, bytes: ty.bytes(), ty }]);
            in_pieces(narrow.unwrap_or_else(|| words(ty.size)), results)
        }
        _ => {
            // The callee also gives the address back.
            results.push(Param::new(Type::pointer(Mode::SI), Extension::None));
            signature.params.push(pointer_to_copy());
            Passing::Reference
        }
    }
}

fn classify_argument(ty: &AbiType, follows_aggregate: bool, params: &mut Vec<Param>) -> Passing {
    let first = params.len();
    let passing = match ty.shape {
        // Even an empty struct ends the use of floating-point registers, though it leaves no trace in the signature.
        Shape::Scalar { ty: scalar, .. } if scalar.is_float() && follows_aggregate && params.iter().all(is_float) => {
            in_pieces(words(ty.size), params)
        }
        Shape::Scalar { ty, signed } => {
            params.push(scalar_param(ty, signed));
            Passing::Direct
        }
        Shape::Aggregate { .. } if ty.size <= LARGEST_IN_PIECES => in_pieces(words(ty.size), params),
        Shape::Aggregate { .. } if ty.size >= AbiType::VARIABLE_SIZE => {
            params.push(pointer_to_copy());
            return Passing::Reference;
        }
        Shape::Aggregate { .. } => {
            params.push(Param { copied_bytes: Some(ty.size as u32), is_restrict: false, ..pointer_to_copy() });
            Passing::Copied
        }
    };
    params.iter_mut().skip(first).take(1).for_each(|param| param.align = ty.align);
    passing
}

fn is_float(param: &Param) -> bool {
    param.ty.is_float()
}

pub fn variadic_slot(ty: &AbiType, big_endian: bool) -> VariadicSlot {
    if ty.size >= AbiType::VARIABLE_SIZE {
        return VariadicSlot { align: Align::of(WORD), size: WORD, offset: 0, by_reference: true };
    }
    let size = ty.size.next_multiple_of(WORD);
    let is_at_the_end = big_endian && matches!(ty.shape, Shape::Scalar { .. });
    VariadicSlot {
        align: slot_align(ty.align),
        size,
        offset: if is_at_the_end { size - ty.size } else { 0 },
        by_reference: false,
    }
}

pub fn assign(signature: &Signature, registers: &Registers) -> Assignment {
    let mut cursor = Cursor { offset: 0, floats_left: if signature.named.is_some() { 0 } else { 2 } };
    let params = signature.params.iter().map(|param| cursor.place(param)).collect();
    let spare = if signature.named.is_some() { cursor.offset..REGISTER_BYTES } else { 0..0 };
    Assignment {
        params,
        results: result_places(&signature.results),
        stack_bytes: cursor.offset.max(REGISTER_BYTES),
        clobbered: (registers.all - registers.call_saved - registers.fixed) | RegSet::span(RA, 1),
        unnamed_registers: spare.step_by(WORD as usize).map(argument_register).collect(),
        unnamed_offset: cursor.offset as i64,
    }
}

/// `$f0` and `$f2` for floats, and the registers from `$v0` on for words.
fn result_places(results: &[Param]) -> Vec<Places> {
    let mut floats = (F0.as_u32()..).step_by(2).map(Reg::numbered);
    let mut integers = (V0.as_u32()..).map(Reg::numbered);
    let places = |result: &Param| -> Places {
        let mode = result.ty.mode;
        if is_float(result) {
            floats.by_ref().take(1).map(|reg| Place::Register { reg, mode }).collect()
        } else {
            let count = mode.bytes().div_ceil(WORD as u32) as usize;
            integers.by_ref().take(count).map(|reg| Place::Register { reg, mode: Mode::SI }).collect()
        }
    };
    results.iter().map(places).collect()
}

fn argument_register(offset: u64) -> Reg {
    Reg::numbered(A0.as_u32() + (offset / WORD) as u32)
}

impl Cursor {
    fn place(&mut self, param: &Param) -> Places {
        let mode = param.ty.mode;
        if param.is_static_chain {
            return smallvec![Place::Register { reg: T7, mode }];
        }
        let start = self.offset.next_multiple_of(slot_align(param.align).bytes());
        self.offset = start + u64::from(param.copied_bytes.unwrap_or(mode.bytes())).next_multiple_of(WORD);
        if is_float(param) && self.floats_left > 0 {
            self.floats_left -= 1;
            return smallvec![Place::Register { reg: Reg::numbered(F12.as_u32() + 2 - 2 * self.floats_left), mode }];
        }
        self.floats_left = 0;
        if is_float(param) && start >= REGISTER_BYTES {
            return smallvec![Place::Stack { offset: start, mode }];
        }
        // The part of a copied object that is on the stack is one place.
        let end = if param.copied_bytes.is_some() { start.max(REGISTER_BYTES) + WORD } else { self.offset };
        let word = |offset: u64| match offset {
            ..REGISTER_BYTES => Place::Register { reg: argument_register(offset), mode: Mode::SI },
            _ => Place::Stack { offset, mode: Mode::SI },
        };
        (start..end).step_by(WORD as usize).map(word).collect()
    }
}

/// Finds its own address with `bal`, keeping `$ra` in `$at`, and loads the function into `$t9` and the chain into `$t7`.
pub fn trampoline(big_endian: bool) -> Trampoline {
    const AT: u32 = 1;
    const BRANCH_AND_LINK_PAST_SLOT: u32 = 0x0411_0001;
    let (function, chain, linked) = (28, 32, 12);
    let copy = |to: u32, from: u32| from << 21 | to << 11 | 0x25;
    let load = |to: Reg, offset: u32| 0x23 << 26 | RA.as_u32() << 21 | to.as_u32() << 16 | (offset - linked);
    let instructions = [
        copy(AT, RA.as_u32()),
        BRANCH_AND_LINK_PAST_SLOT,
        0,
        load(T9, function),
        load(T7, chain),
        T9.as_u32() << 21 | 0x08,
        copy(RA.as_u32(), AT),
    ];
    let bytes = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    Trampoline {
        code: instructions.into_iter().flat_map(bytes).collect(),
        align: Align::of(WORD),
        chain_offset: chain.into(),
        function_offset: function.into(),
        flush: "_flush_cache",
        flush_takes_length: true,
    }
}
