//! Intrinsics that are too many to list, and the sizeless types that they work on.
//!
//! The front end hands the target a name and the types of the arguments. It gets back a C signature, and how the
//! arguments become the operands of a named pattern. So an intrinsic exists only once a program calls it.
//! Not here: builtins with one name and one signature each, which `define_builtin` gives.

use crate::diagnostics::Message;
use crate::gimple::Effects;
use crate::support::mode::Mode;

pub trait Intrinsics {
    /// The words of the `#pragma` that declares the types and the intrinsics.
    fn pragma(&self) -> &'static [&'static str];

    /// Every sizeless type, whether or not the options allow it.
    fn types(&self) -> Vec<SizelessType>;

    /// The name that the pragma gives a type.
    fn type_name(&self, ty: SizelessType) -> String;

    /// The reserved name that a type has without the pragma.
    fn builtin_type_name(&self, ty: SizelessType) -> String;

    /// An error if the options allow no values of the type.
    fn check_type(&self, ty: SizelessType) -> Result<(), Message>;

    /// Whether the name is reserved for intrinsics.
    fn claims(&self, name: &str) -> bool;

    /// The intrinsic that a call means. The types of the arguments matter only if the name is overloaded.
    fn resolve(&self, name: &str, arguments: &[IntrinsicType]) -> Result<Intrinsic, Message>;
}

/// A C type whose values have a scalable mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SizelessType {
    pub mode: Mode,
    pub is_signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// For an argument, also any type that no intrinsic takes.
    Void,
    /// `intN_t` or `uintN_t`
    Integer {
        bits: u32,
        is_signed: bool,
    },
    /// `size_t` or `ptrdiff_t`
    Size {
        is_signed: bool,
    },
    Long {
        is_signed: bool,
    },
    Float(Mode),
    Sizeless(SizelessType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntrinsicType {
    Value(ValueType),
    Pointer { to: ValueType, is_const: bool },
}

pub struct Intrinsic {
    pub parameters: Vec<IntrinsicType>,
    pub value: Source,
}

/// A use of a named pattern, whose first operand is the result unless that is `void`.
pub struct PatternCall {
    /// What `Machine::builtin_for_pattern` gave.
    pub builtin: u32,
    pub result: ValueType,
    pub effects: Effects,
    pub operands: Vec<Source>,
    /// The pointer argument through which the pattern's last operand, a second result, is stored.
    pub output: Option<usize>,
}

/// Where the value of an intrinsic, or an operand of a pattern, comes from.
pub enum Source {
    Argument(usize),
    Constant(i64),
    /// One of `values`, as the argument, which has to be a constant, says.
    Choice {
        argument: usize,
        values: Vec<i64>,
    },
    Undefined(ValueType),
    Call(PatternCall),
}
