//! What a statement does. Each operation's comment lists its arguments.

use super::module::AliasTag;
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::memory::{AddressSpace, Align};
use crate::support::named::named_enum;
use crate::target::abi::Signature;
use cranelift_entity::entity_impl;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A deleted statement, which stays in its block until `Function::sweep`.
    Nop,
    /// One value per predecessor.
    Phi,
    /// `[value]`
    Unary(UnaryOp),
    /// `[left, right]`, of the result's type, shift counts too. Never on pointers.
    Binary(BinaryOp, NoWrap),
    /// `[left, right]`, giving `BOOL`, or a vector of `BI` for vectors.
    Compare(Comparison),
    /// `[value]`
    Convert(Conversion),
    /// `[pointer, bytes]`, the second an integer of the pointer's width. The result points into the same object.
    PointerAdd,
    /// `[condition, if_true, if_false]`
    Select,
    /// `[a, b, c]`: `a * b + c`, rounded once.
    Fma,
    /// `[left, right]` for `Add`, `Sub` or `Mul`. The results are the wrapped value and whether it overflowed.
    Checked {
        op: BinaryOp,
        signed: bool,
    },
    /// `[address]`
    Load(Access),
    /// `[address, value]`
    Store(Access),
    /// `[to, from, bytes]`. Unless `may_overlap`, the two ranges are disjoint or the same.
    CopyMemory {
        access: Access,
        may_overlap: bool,
    },
    /// `[to, byte, bytes]`, the byte an `I8`.
    FillMemory(Access),
    /// `[address, operands…]`
    Atomic(AtomicOp, MemoryOrder),
    /// `[address of a slot]`. The slot's contents are indeterminate from here on.
    EndLifetime,
    /// `[callee, arguments…]`. The arguments and the results are those of the call's signature.
    Call(Call),
    /// The inputs, then the address of each memory output. The results are the register outputs.
    /// With labels it ends its block: successor 0 is the next statement, and the labels follow.
    Asm(Asm),
    Intrinsic(Intrinsic),
    /// A `define_builtin` of the machine description, by its number there.
    TargetBuiltin {
        builtin: u32,
        effects: Effects,
    },
    /// A named pattern of the machine description. The results are its first operands, and the arguments the rest.
    Pattern {
        name: PatternName,
        effects: Effects,
    },
    /// To the only successor.
    Goto,
    /// `[condition]`: to successor 0 if it holds, else to successor 1.
    Branch,
    /// `[index]`: to the successor of the case that matches, else to successor 0.
    Switch(Switch),
    /// `[address of a label]`. A function has at most one. Each successor carries a label and has no other predecessor.
    IndirectGoto,
    /// The results of the function's signature.
    Return,
    /// Never reached, as after a call that does not return.
    Unreachable,
}

impl Op {
    /// The operation that gives the same result with its two arguments exchanged, if there is one.
    pub fn swapped(self) -> Option<Self> {
        match self {
            Self::Binary(binary, _) if binary.is_commutative() => Some(self),
            Self::Compare(comparison) => Some(Self::Compare(comparison.swapped())),
            _ => None,
        }
    }

    /// Whether the results depend on the arguments alone, and nothing else happens.
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        matches!(self, Unary(_) | Binary(..) | Compare(_) | Convert(_) | PointerAdd | Select | Fma | Checked { .. })
    }
}

bitflags::bitflags! {
    /// Promises that an `Add`, `Sub`, `Mul` or `Shl` does not wrap, or that a division or right shift drops no bits.
    /// Breaking one gives a meaningless value and no trap, so the operation may still be executed speculatively.
    /// Whoever then branches on that value has to drop the promise.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct NoWrap: u8 {
        const SIGNED = 1;
        const UNSIGNED = 2;
        const EXACT = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub is_volatile: bool,
    pub space: AddressSpace,
    pub tag: AliasTag,
}

impl Access {
    /// An ordinary access that may alias any type.
    pub fn aligned(align: Align) -> Self {
        Self { align, is_volatile: false, space: AddressSpace::GENERIC, tag: AliasTag::ANY }
    }
}

named_enum! {
    /// What a call or builtin may do besides giving its results, from least to most.
    pub enum Effects {
        /// GCC's `const`.
        None = "const",
        /// GCC's `pure`.
        Reads = "pure",
        Any = "any",
    }
}

named_enum! {
    /// The read-modify-write operations take `[address, value]` and give the old value.
    pub enum AtomicOp {
        Load = "load",
        Store = "store",
        Exchange = "exchange",
        /// `[address, expected, desired]`, giving the old value. It never fails spuriously.
        CompareExchange = "compare_exchange",
        Add = "add",
        Sub = "sub",
        And = "and",
        Or = "or",
        Xor = "xor",
        Nand = "nand",
        /// No address, as with `SignalFence`.
        Fence = "fence",
        SignalFence = "signal_fence",
    }
}

named_enum! {
    /// In the order of the `__ATOMIC_*` numbers.
    pub enum MemoryOrder {
        Relaxed = "relaxed",
        Consume = "consume",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acq_rel",
        Sequential = "seq_cst",
    }
}

named_enum! {
    /// Operations that few passes look into. `effects` tells the others enough.
    pub enum Intrinsic {
        /// `[value, expected]`, giving `value`. Branch prediction removes it.
        Expect = "expect",
        /// `[value]`: an `I32` that is 1 once `value` is a constant, and 0 if it never becomes one.
        IsConstant = "is_constant",
        /// `[pointer]`: at most how many bytes follow it in its object; all ones if that never becomes known.
        ObjectSize = "object_size",
        /// Gives the address of the first unnamed argument.
        VaStart = "va_start",
        /// `[bytes, alignment]`
        Alloca = "alloca",
        StackSave = "stack_save",
        /// `[saved]`
        StackRestore = "stack_restore",
        /// `[level]`, as for `ReturnAddress`.
        FrameAddress = "frame_address",
        ReturnAddress = "return_address",
        /// `[address, write, locality]`
        Prefetch = "prefetch",
        Trap = "trap",
        /// `[scalar]`: a fixed vector with that in every lane.
        Splat = "splat",
    }
}

impl Intrinsic {
    pub fn effects(self) -> Effects {
        match self {
            Self::Expect
            | Self::IsConstant
            | Self::ObjectSize
            | Self::VaStart
            | Self::Splat
            | Self::FrameAddress
            | Self::ReturnAddress => Effects::None,
            Self::StackSave => Effects::Reads,
            Self::Alloca | Self::StackRestore | Self::Prefetch | Self::Trap => Effects::Any,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call(u32);
entity_impl!(Call, "call");

/// Copies of a statement may share this, so change it by adding a new one.
#[derive(Clone, Debug, PartialEq)]
pub struct CallData {
    pub signature: Arc<Signature>,
    /// The `return` that follows may become a jump to the callee.
    pub is_tail: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatternName(u32);
entity_impl!(PatternName, "pattern");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Switch(u32);
entity_impl!(Switch, "switch");

/// The values `low..=high`, read as signed numbers. A switch's cases are disjoint and in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub low: i128,
    pub high: i128,
    pub successor: u32,
}

impl Case {
    /// The successor that a switch with these cases takes for `index`.
    pub fn successor_for(cases: &[Self], index: i128) -> usize {
        let nearest = cases.get(cases.partition_point(|case| case.high < index));
        nearest.filter(|case| case.low <= index).map_or(0, |case| case.successor as usize)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Asm(u32);
entity_impl!(Asm, "asm");

/// Operands are numbered outputs first, then inputs, then labels, and the template uses only numbers.
/// The gimplifier turns each `+` register output into an `=` output and a last input that is tied to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AsmData {
    pub template: Vec<u8>,
    /// An `asm` without a colon, whose template is printed as it stands.
    pub is_basic: bool,
    pub is_volatile: bool,
    /// `asm inline`: however long it is, the inliner counts it as one instruction.
    pub is_inline: bool,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    /// Register names, and `memory`.
    pub clobbers: Vec<String>,
    pub labels: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AsmOperand {
    pub constraint: String,
    /// For an operand in memory, its size in bytes. The statement's argument is then its address.
    pub memory: Option<u64>,
    /// The register of a local register variable.
    pub register: Option<String>,
}
