//! The calling conventions of the psABI, for every ABI from ILP32E to LP64D.
//!
//! Whether a struct is taken apart into floating-point registers depends on how many are left, so classification
//! walks the arguments with the same `Cursor` that later assigns their places.

use super::arch::Arch;
use super::flags::Settings;
use super::{A0, FA0, RA, T0, T2, vector};
use crate::gimple::Type;
use crate::md::Machine;
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::*;
use smallvec::smallvec;
use std::sync::Arc;

const FLOAT_REGISTERS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abi {
    pub name: &'static str,
    pub word: Mode,
    /// The size of the widest value that travels in a floating-point register.
    pub float_bytes: u32,
    pub is_embedded: bool,
}

const ABIS: [Abi; 7] = [
    Abi { name: "ilp32e", word: Mode::SI, float_bytes: 0, is_embedded: true },
    Abi { name: "ilp32d", word: Mode::SI, float_bytes: 8, is_embedded: false },
    Abi { name: "ilp32f", word: Mode::SI, float_bytes: 4, is_embedded: false },
    Abi { name: "ilp32", word: Mode::SI, float_bytes: 0, is_embedded: false },
    Abi { name: "lp64d", word: Mode::DI, float_bytes: 8, is_embedded: false },
    Abi { name: "lp64f", word: Mode::DI, float_bytes: 4, is_embedded: false },
    Abi { name: "lp64", word: Mode::DI, float_bytes: 0, is_embedded: false },
];

/// How many registers and stack bytes the arguments so far have taken.
struct Cursor {
    abi: Abi,
    integers: u32,
    floats: u32,
    vectors: RegSet,
    stack: u64,
}

impl Abi {
    pub fn named(name: &str) -> Option<Self> {
        ABIS.into_iter().find(|abi| abi.name == name)
    }

    /// The one that uses the most of what `arch` has.
    pub fn default_for(arch: &Arch) -> Self {
        let float_bytes = if arch.has("d") { 8 } else { 4 * u32::from(arch.has("f")) };
        let fits = |abi: &Self| {
            abi.word.bits() == arch.xlen && abi.float_bytes <= float_bytes && (arch.has("e") || !abi.is_embedded)
        };
        ABIS.into_iter().find(fits).expect("each width has an ABI without floating point")
    }

    pub fn word_bytes(self) -> u64 {
        self.word.bytes().into()
    }

    pub fn stack_align(self) -> Align {
        Align::of(if self.is_embedded { 4 } else { 16 })
    }

    pub fn classify(self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
        let mut signature = Signature::default();
        let mut cursor = self.cursor();
        let result =
            result.map_or(Passing::Pieces(Vec::new()), |ty| self.cursor().classify(ty, true, &mut signature.results));
        if result == Passing::Reference {
            signature.params = std::mem::take(&mut signature.results);
            cursor.integers = 1;
        }
        let (named_params, unnamed_params) = params.split_at(named.unwrap_or(usize::MAX).min(params.len()));
        let mut params: Vec<_> =
            named_params.iter().map(|ty| cursor.classify(ty, true, &mut signature.params)).collect();
        signature.named = named.map(|_| signature.params.len() as u32);
        params.extend(unnamed_params.iter().map(|ty| cursor.classify(ty, false, &mut signature.params)));
        CallPlan { params, result, signature: Arc::new(signature) }
    }

    /// A narrow integer is extended to 32 bits as its type says, and from there by its sign.
    pub fn scalar_param(self, ty: Type, signed: bool) -> Param {
        let extension = match ty.bits() {
            bits if !ty.is_int() || bits >= self.word.bits() => Extension::None,
            ..32 if !signed => Extension::Zero,
            _ => Extension::Sign,
        };
        Param::new(ty, extension)
    }

    pub fn variadic_slot(self, ty: &AbiType) -> VariadicSlot {
        let word = self.word_bytes();
        match ty.size {
            0 => VariadicSlot { align: Align::of(word), size: 0, offset: 0, by_reference: false },
            size if size > 2 * word => {
                VariadicSlot { align: Align::of(word), size: word, offset: 0, by_reference: true }
            }
            size => VariadicSlot {
                align: self.slot_align(ty.align),
                size: size.next_multiple_of(word),
                offset: 0,
                by_reference: false,
            },
        }
    }

    /// Leaves `clobbered` empty.
    pub fn assign(self, signature: &Signature) -> Assignment {
        let named = signature.named.map_or(usize::MAX, |count| count as usize);
        let (mut cursor, mut results) = (self.cursor(), self.cursor());
        let params =
            signature.params.iter().enumerate().map(|(index, param)| cursor.place(param, index < named)).collect();
        let spare = if signature.named.is_some() { cursor.integers..self.integer_registers() } else { 0..0 };
        let spare_bytes = spare.len() as u64 * self.word_bytes();
        Assignment {
            params,
            results: signature.results.iter().map(|result| results.place(result, true)).collect(),
            stack_bytes: cursor.stack,
            clobbered: RegSet::EMPTY,
            unnamed_registers: spare.map(|index| Reg::numbered(A0.as_u32() + index)).collect(),
            unnamed_offset: cursor.stack as i64 - spare_bytes as i64,
        }
    }

    fn cursor(self) -> Cursor {
        Cursor { abi: self, integers: 0, floats: 0, vectors: RegSet::EMPTY, stack: 0 }
    }

    fn integer_registers(self) -> u32 {
        if self.is_embedded { 6 } else { 8 }
    }

    fn slot_align(self, align: Align) -> Align {
        align.clamp(Align::of(self.word_bytes()), self.stack_align())
    }

    fn is_hard_float(self, ty: Type) -> bool {
        ty.is_float() && ty.bytes() <= self.float_bytes
    }

    /// The object as up to two integers. One that is exactly a pointer member keeps that type.
    fn words(self, size: u64, leaves: &[Piece]) -> Vec<Piece> {
        let word = |offset: u64| {
            let bytes = (size - offset).min(self.word_bytes()) as u32;
            let pointer = leaves.iter().find(|leaf| leaf.offset == offset && leaf.ty.is_pointer);
            let mode = Mode::int(8 * bytes.next_power_of_two()).unwrap_or(self.word);
            Piece { offset, bytes, ty: pointer.map_or(Type::of(mode), |leaf| leaf.ty) }
        };
        (0..size).step_by(self.word_bytes() as usize).map(word).collect()
    }
}

impl Cursor {
    /// Appends the scalars that carry one argument.
    fn classify(&mut self, ty: &AbiType, is_named: bool, params: &mut Vec<Param>) -> Passing {
        let (abi, first) = (self.abi, params.len());
        let piece_param = |piece: &Piece| Param::new(piece.ty, Extension::None);
        let passing = match &ty.shape {
            Shape::Aggregate { leaves: Some(leaves) } if is_named && self.can_flatten(leaves) => {
                params.extend(leaves.iter().map(piece_param));
                Passing::Pieces(leaves.clone())
            }
            &Shape::Scalar { ty, .. } if is_named && ty.mode.is_scalable() && self.free_vectors(ty.mode).is_some() => {
                params.push(Param::new(ty, Extension::None));
                Passing::Direct
            }
            _ if ty.size > 2 * abi.word_bytes() => {
                params.push(Param { is_restrict: true, ..Param::new(Type::pointer(abi.word), Extension::None) });
                Passing::Reference
            }
            &Shape::Scalar { ty, signed } => {
                params.push(abi.scalar_param(ty, signed));
                Passing::Direct
            }
            // GCC gives an empty struct an aligned place on the stack, which moves the arguments that follow it there.
            Shape::Aggregate { .. } if ty.size == 0 && is_named => {
                let gap = self.stack.next_multiple_of(abi.slot_align(ty.align).bytes()) - self.stack;
                let padding =
                    vec![Piece { offset: 0, bytes: 0, ty: Type::of(abi.word) }; (gap / abi.word_bytes()) as usize];
                params.extend(padding.iter().map(piece_param));
                Passing::Pieces(padding)
            }
            Shape::Aggregate { leaves } => {
                let pieces = abi.words(ty.size, leaves.as_deref().unwrap_or_default());
                params.extend(pieces.iter().map(piece_param));
                params.iter_mut().skip(first).take(1).for_each(|param| param.align = ty.align);
                Passing::Pieces(pieces)
            }
        };
        for param in &params[first..] {
            self.place(param, is_named);
        }
        passing
    }

    /// Whether these are one or two floats, or a float and an integer, and there are registers for them.
    fn can_flatten(&self, leaves: &[Piece]) -> bool {
        let count = |test: &dyn Fn(Type) -> bool| leaves.iter().filter(|leaf| test(leaf.ty)).count() as u32;
        let floats = count(&|ty| self.abi.is_hard_float(ty));
        let integers = count(&|ty| ty.is_int() && ty.bits() <= self.abi.word.bits());
        matches!((leaves.len(), floats, integers), (1, 1, 0) | (2, 2, 0) | (2, 1, 1))
            && self.floats + floats <= FLOAT_REGISTERS
            && self.integers + integers <= self.abi.integer_registers()
    }

    fn place(&mut self, param: &Param, is_named: bool) -> Places {
        let (abi, mode) = (self.abi, param.ty.mode);
        if param.is_static_chain {
            return smallvec![Place::Register { reg: T2, mode }];
        }
        if mode.is_scalable() {
            let reg = self.free_vectors(mode).expect("classification left registers for it");
            self.vectors |= RegSet::span(reg, vector::group_size(mode) * mode.fields());
            return smallvec![Place::Register { reg, mode }];
        }
        if is_named && abi.is_hard_float(param.ty) && self.floats < FLOAT_REGISTERS {
            self.floats += 1;
            return smallvec![Place::Register { reg: Reg::numbered(FA0.as_u32() + self.floats - 1), mode }];
        }
        let align = abi.slot_align(param.align).bytes();
        if !is_named && align > abi.word_bytes() {
            self.integers = self.integers.next_multiple_of(2);
        }
        if self.integers >= abi.integer_registers() {
            self.stack = self.stack.next_multiple_of(align);
        }
        let is_whole_words = param.extension != Extension::None || mode.bits() >= abi.word.bits();
        let part = if is_whole_words { abi.word } else { Mode::int(8 * mode.bytes()).unwrap_or(abi.word) };
        (0..mode.bytes().div_ceil(abi.word.bytes())).map(|_| self.next_word(part)).collect()
    }

    /// The first mask goes in `v0`, and all else in the lowest aligned group from `v8` to `v23` that is free.
    fn free_vectors(&self, mode: Mode) -> Option<Reg> {
        if mode.element() == Mode::BI && !self.vectors.contains(vector::V0) {
            return Some(vector::V0);
        }
        let (group, count) = (vector::group_size(mode), vector::group_size(mode) * mode.fields());
        let mut starts =
            (8..=24 - count).step_by(group as usize).map(|index| Reg::numbered(vector::V0.as_u32() + index));
        starts.find(|&first| !self.vectors.intersects(RegSet::span(first, count)))
    }

    fn next_word(&mut self, mode: Mode) -> Place {
        if self.integers < self.abi.integer_registers() {
            self.integers += 1;
            return Place::Register { reg: Reg::numbered(A0.as_u32() + self.integers - 1), mode };
        }
        self.stack += self.abi.word_bytes();
        Place::Stack { offset: self.stack - self.abi.word_bytes(), mode }
    }
}

/// What any call may change.
pub fn clobbered(machine: &Machine) -> RegSet {
    let registers = machine.registers();
    (registers.all - registers.call_saved - registers.fixed) | RegSet::span(RA, 1)
}

/// `auipc t2,0`, loads of the function into `t0` and of the chain into `t2`, and `jr t0`.
pub fn trampoline(settings: &Settings) -> Trampoline {
    let (word, t0, t2) = (settings.abi.word.bytes(), T0.as_u32(), T2.as_u32());
    let (chain, function) = (16, 16 + word);
    let load = |destination: u32, offset: u32| offset << 20 | t2 << 15 | word.ilog2() << 12 | destination << 7 | 0x03;
    let instructions = [t2 << 7 | 0x17, load(t0, function), load(t2, chain), t0 << 15 | 0x67];
    Trampoline {
        code: instructions.into_iter().flat_map(u32::to_le_bytes).collect(),
        align: Align::of(word.into()),
        chain_offset: chain.into(),
        function_offset: function.into(),
        flush: if settings.is_linux { "__riscv_flush_icache" } else { "__clear_cache" },
        flush_takes_length: false,
    }
}
