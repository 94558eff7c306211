//! Calling conventions, in two steps.
//!
//! The gimplifier describes a call's C types, and the target *classifies* them into a `Signature` of scalars,
//! so small structs are already values when the optimizer sees them. Expand later asks the target to *assign* a
//! register or stack offset to each scalar. Passes may build signatures of their own in between.

use crate::gimple::Type;
use crate::rtl::emit::{CallRequest, Emitter};
use crate::rtl::{Reg, RegSet, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;
use smallvec::SmallVec;
use std::sync::Arc;

/// A C type, as far as calling conventions care.
#[derive(Clone, Debug, PartialEq)]
pub struct AbiType {
    pub size: u64,
    pub align: Align,
    pub shape: Shape,
    pub class: Class,
}

impl AbiType {
    /// Stands for the size of a variable-length struct, which no convention passes in registers.
    pub const VARIABLE_SIZE: u64 = 1 << 30;
}

/// The kinds of aggregate that some conventions tell from a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Complex,
    IntegerVector,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Scalar {
        ty: Type,
        signed: bool,
    },
    /// A struct, union or complex number. `leaves` are its scalar members, through nested structs and arrays and
    /// without empty members and zero-width bit-fields. It is `None` if there are over four, or a union or flexible array.
    Aggregate {
        leaves: Option<Vec<Piece>>,
    },
}

/// `bytes` bytes at `offset` in an aggregate, carried in a value of type `ty`, as if loaded with padding after them.
/// A piece of no bytes only fills a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub offset: u64,
    pub bytes: u32,
    pub ty: Type,
}

/// How one C argument or result maps to the scalars of a signature.
#[derive(Clone, Debug, PartialEq)]
pub enum Passing {
    /// A scalar as itself.
    Direct,
    /// One scalar for each piece; none for `void` and empty structs.
    Pieces(Vec<Piece>),
    /// A pointer to a copy that the caller makes. For a result, a pointer to its place, which is the signature's first parameter.
    Reference,
    /// A pointer to the original, with `Param::copied_bytes` set. The callee gets a pointer to its own copy.
    /// Its places are registers for any first words, and then the stack for the rest, with room for those words before it.
    Copied,
    /// A pointer to an object that the callee has to copy, so that the caller need not.
    Lent,
}

#[derive(Clone, Debug)]
pub struct CallPlan {
    pub params: Vec<Passing>,
    pub result: Passing,
    pub signature: Arc<Signature>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// For a call, every argument; for a definition, the named ones.
    pub params: Vec<Param>,
    pub results: Vec<Param>,
    /// For a variadic function, how many of `params` are named.
    pub named: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    /// How whoever passes a narrow integer fills the rest of its register or stack word.
    pub extension: Extension,
    /// The alignment of the C type, on the first of its pieces.
    pub align: Align,
    /// For `Passing::Copied`, the size of the object.
    pub copied_bytes: Option<u32>,
    /// A `restrict` pointer, or one to a copy or result that nothing else can name.
    pub is_restrict: bool,
    /// The hidden last parameter of a nested function. It travels in the register that `Trampoline` loads.
    pub is_static_chain: bool,
    /// For a convention that passes an aggregate as a whole, where in it this scalar lies. Each such scalar has `align`.
    pub part: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub offset: u32,
    /// The size of the aggregate.
    pub whole: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    None,
    Sign,
    Zero,
}

impl Param {
    pub fn new(ty: Type, extension: Extension) -> Self {
        Self {
            ty,
            extension,
            align: Align::of(ty.bytes().into()),
            copied_bytes: None,
            is_restrict: false,
            is_static_chain: false,
            part: None,
        }
    }
}

/// Code that loads a static chain and jumps to a nested function. It is copied to the stack, and the two pointers
/// are stored into the copy.
#[derive(Clone, Debug)]
pub struct Trampoline {
    pub code: Vec<u8>,
    pub align: Align,
    pub chain_offset: u64,
    pub function_offset: u64,
    /// The library function that makes new code executable. It is called with the start, the end and 0.
    pub flush: &'static str,
    /// It is given the length in place of the end.
    pub flush_takes_length: bool,
}

/// Where `va_arg` finds a value. Every target's `va_list` is a pointer that walks up through memory.
#[derive(Clone, Copy, Debug)]
pub struct VariadicSlot {
    /// The pointer is first rounded up to this, and afterwards moves on by `size`.
    pub align: Align,
    pub size: u64,
    /// Where in the slot the value, or the pointer to it, starts.
    pub offset: u64,
    pub by_reference: bool,
}

/// For a target whose instructions take arguments and results as operands, so that no places are assigned to them.
pub trait OperandCalls {
    /// At the entry. Gives each parameter and then, in a variadic function, the address of the unnamed arguments.
    fn receive(&self, emitter: &mut Emitter, signature: &Signature) -> Vec<Rtx>;

    /// Gives the results.
    fn call(&self, emitter: &mut Emitter, request: &CallRequest) -> SmallVec<[Rtx; 2]>;

    /// Just before a return.
    fn hand_back(&self, emitter: &mut Emitter, signature: &Signature, values: &[Rtx]);
}

/// Where a scalar travels. One that needs several places is cut into words, given in memory order.
pub type Places = SmallVec<[Place; 2]>;

/// `mode` is the scalar's own mode, or the integer mode that it is extended, bit-cast or cut to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Register {
        reg: Reg,
        mode: Mode,
    },
    /// `offset` is from the stack pointer at the call.
    Stack {
        offset: u64,
        mode: Mode,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    pub params: Vec<Places>,
    pub results: Vec<Places>,
    pub stack_bytes: u64,
    pub clobbered: RegSet,
    /// The registers that may hold unnamed arguments, which a variadic callee stores in consecutive words.
    pub unnamed_registers: Vec<Reg>,
    /// Where the first of those words goes, and so where `va_start` points, from the caller's stack pointer. It may be negative.
    pub unnamed_offset: i64,
}
