//! How C's arguments map to PTX's `.param` variables, as the PTX Writer's Guide to Interoperability has it.
//!
//! A scalar is a variable of its own, and an aggregate an array of bytes. An aggregate reaches the optimizer as scalars
//! that remember their `Part` of it. Unnamed arguments lie in a buffer, whose address is one more parameter.

use crate::gimple::Type;
use crate::rtl::{Code, Pool, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{AbiType, CallPlan, Extension, Param, Part, Passing, Piece, Shape, Signature, VariadicSlot};
use std::ops::Range;

/// The most that a kernel's parameters may take together. A larger aggregate is passed by its address.
pub const MOST_BYTES: u64 = 4096;
/// A function that is no kernel takes narrower integers extended to this many bytes.
const NARROWEST: u64 = 4;

/// One `.param` variable.
#[derive(Clone, Copy)]
pub struct Layout {
    pub bytes: u64,
    /// That of an array. A scalar has none.
    pub align: Option<Align>,
}

pub struct Prototype {
    pub result: Option<Layout>,
    pub params: Vec<Layout>,
}

pub fn scalar(ty: Type, signed: bool) -> Param {
    let extension = match signed {
        _ if !ty.is_int() || u64::from(ty.bytes()) >= NARROWEST => Extension::None,
        true => Extension::Sign,
        false => Extension::Zero,
    };
    Param::new(ty, extension)
}

pub fn classify(params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
    let mut signature = Signature::default();
    let result = match result {
        Some(ty) if ty.size > MOST_BYTES => pass(ty, &mut signature.params),
        Some(ty) => pass(ty, &mut signature.results),
        None => Passing::Pieces(Vec::new()),
    };
    let (first, rest) = params.split_at(named.unwrap_or(params.len()).min(params.len()));
    let mut passings: Vec<_> = first.iter().map(|ty| pass(ty, &mut signature.params)).collect();
    signature.named = named.map(|_| signature.params.len() as u32);
    passings.extend(rest.iter().map(|ty| pass(ty, &mut signature.params)));
    CallPlan { params: passings, result, signature: signature.into() }
}

fn pass(ty: &AbiType, scalars: &mut Vec<Param>) -> Passing {
    match &ty.shape {
        &Shape::Scalar { ty, signed } => {
            scalars.push(scalar(ty, signed));
            Passing::Direct
        }
        Shape::Aggregate { .. } if ty.size > MOST_BYTES => {
            scalars.push(Param { is_restrict: true, align: Align::BYTE, ..scalar(Type::pointer(Mode::DI), false) });
            Passing::Reference
        }
        Shape::Aggregate { leaves } => {
            let pieces = leaves.clone().filter(|leaves| are_plain(leaves, ty.align)).unwrap_or_else(|| chunks(ty));
            scalars.extend(pieces.iter().map(|piece| {
                let part = Part { offset: piece.offset as u32, whole: ty.size as u32 };
                Param { align: ty.align, part: Some(part), ..Param::new(piece.ty, Extension::None) }
            }));
            Passing::Pieces(pieces)
        }
    }
}

/// Whether the scalar is the address of an aggregate that is too large to pass. Unlike a pointer of C's, it has no alignment.
pub fn is_reference(param: &Param) -> bool {
    param.ty.is_pointer && param.align == Align::BYTE
}

/// Whether each member can be one aligned access.
fn are_plain(leaves: &[Piece], align: Align) -> bool {
    let is_plain = |leaf: &Piece| {
        leaf.bytes == leaf.ty.bytes() && align.at_offset(leaf.offset as i64).bytes() >= u64::from(leaf.bytes)
    };
    leaves.iter().all(is_plain) && leaves.windows(2).all(|it| it[0].offset + u64::from(it[0].bytes) <= it[1].offset)
}

fn chunks(ty: &AbiType) -> Vec<Piece> {
    let bytes = ty.align.at_offset(ty.size as i64).bytes().min(8) as u32;
    let chunk = Type::of(Mode::INTEGERS[bytes.ilog2() as usize]);
    (0..ty.size).step_by(bytes as usize).map(|offset| Piece { offset, bytes, ty: chunk }).collect()
}

pub fn variadic_slot(ty: &AbiType) -> VariadicSlot {
    let by_reference = ty.size > MOST_BYTES;
    let (bytes, align) = match ty.size {
        0 => (0, Align::BYTE),
        _ if by_reference => (8, Align::of(8)),
        size => (size, ty.align),
    };
    let (size, align) = Layout { bytes, align: Some(align) }.in_buffer();
    VariadicSlot { align, size, offset: 0, by_reference }
}

pub fn offset_of(param: &Param) -> u64 {
    param.part.map_or(0, |part| part.offset.into())
}

/// The `.param` variables that hold some scalars, each with the range of those that it holds.
pub fn variables(scalars: &[Param]) -> impl Iterator<Item = (Layout, Range<usize>)> + '_ {
    let continues = |a: &Param, b: &Param| {
        a.part.zip(b.part).is_some_and(|(first, second)| {
            (first.whole, a.align) == (second.whole, b.align) && first.offset + a.ty.bytes() <= second.offset
        })
    };
    scalars.chunk_by(continues).scan(0, |start, group| {
        let range = *start..*start + group.len();
        *start = range.end;
        Some((Layout::of(&group[0]), range))
    })
}

impl Layout {
    pub const POINTER: Self = Self { bytes: 8, align: None };
    /// Stands in RTL for the result of a function that has none.
    pub const NOTHING: Self = Self { bytes: 0, align: None };

    fn of(first: &Param) -> Self {
        let bytes = first.part.map_or(first.ty.bytes(), |part| part.whole).into();
        Self { bytes, align: (first.part.is_some() || bytes > 8).then_some(first.align) }
    }

    pub fn alignment(self) -> Align {
        self.align.unwrap_or(Align::of(self.bytes))
    }

    /// Its size and alignment among unnamed arguments.
    pub fn in_buffer(self) -> (u64, Align) {
        (self.bytes.next_multiple_of(NARROWEST), self.alignment().max(Align::of(NARROWEST)))
    }

    /// The first two operands of the `unspec` that stands for the variable.
    pub fn operands(self, pool: &mut Pool) -> [Rtx; 2] {
        [self.bytes, self.align.map_or(0, Align::bytes)].map(|number| pool.int(number as i64))
    }

    pub fn read(pool: &Pool, unspec: Rtx) -> Self {
        let number = |index: usize| pool.operands(unspec).get(index).and_then(|&x| pool.as_int(x)).unwrap_or(0) as u64;
        Self { bytes: number(0), align: (number(1) > 0).then(|| Align::of(number(1))) }
    }

    pub fn declaration(self, name: &str, is_kernel: bool) -> String {
        match self.align {
            Some(align) => format!(".param .align {} .b8 {name}[{}]", align.bytes(), self.bytes),
            None => format!(".param .b{} {name}", 8 * if is_kernel { self.bytes } else { self.bytes.max(NARROWEST) }),
        }
    }
}

impl Prototype {
    /// From the `unspec`s of the result and of each parameter.
    pub fn read(pool: &Pool, unspecs: impl Iterator<Item = Rtx>) -> Self {
        let mut layouts = unspecs.map(|x| Layout::read(pool, x));
        Self { result: layouts.next().filter(|layout| layout.bytes > 0), params: layouts.collect() }
    }

    pub fn of_call(pool: &Pool, pattern: Rtx) -> Self {
        Self::read(pool, pool.elements(pattern).filter_map(|x| pool.unpack(x, Code::Use)).map(|[x]| x))
    }

    /// What follows `.func` or `.entry`.
    pub fn named(&self, name: &str, is_kernel: bool) -> String {
        self.spell(name, "%out", is_kernel, |index| format!("%in{index}"))
    }

    /// What follows `.callprototype`.
    pub fn anonymous(&self) -> String {
        self.spell("_", "_", false, |_| "_".to_owned())
    }

    fn spell(&self, name: &str, result: &str, is_kernel: bool, param: impl Fn(usize) -> String) -> String {
        let result = self.result.map(|layout| format!("({}) ", layout.declaration(result, false)));
        let params = self.params.iter().enumerate().map(|(index, layout)| layout.declaration(&param(index), is_kernel));
        format!("{}{name} ({})", result.unwrap_or_default(), params.collect::<Vec<_>>().join(", "))
    }
}
