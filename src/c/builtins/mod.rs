//! Builtins: the operations that the compiler expands itself, and the one table of their names.
//!
//! The checker rewrites many names into plain expressions (`__builtin_isnan`, `__builtin_offsetof`) or calls of
//! library functions (`__builtin_memcpy`). What is left for lowering is a `Builtin`, with converted arguments.

mod library;
mod table;

pub use library::is_like_setjmp;
pub use table::*;

use super::tree::BinaryOp;
use crate::gimple::Effects;

/// The comments give the arguments. Unless they say otherwise, the result has the expression's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(value, expected)`.
    Expect,
    Unreachable,
    Trap,
    /// `(value)`, without side effects: whether the optimizer finds it constant. The checker could not.
    ConstantP,
    /// `(pointer, kind)`, without side effects, `kind` being an `Int` from 0 to 3. The checker could not tell.
    ObjectSize,
    /// `(size, alignment)`, the alignment being an `Int` in bytes.
    Alloca,
    /// `(pointer, write, locality)`, the last two being `Int`s.
    Prefetch,
    /// `(level)`, an `Int`.
    FrameAddress,
    /// `(level)`, an `Int`.
    ReturnAddress,
    ThreadPointer,
    /// `(buffer)` of five words.
    Setjmp,
    /// `(buffer)`.
    Longjmp,

    /// `(list)`, a place. `va_copy` is an assignment and `va_end` is nothing.
    VaStart,
    /// `(list)`, a place.
    VaArg,
    /// Stands, as a call's last argument, for the variable arguments of the enclosing always-inline function.
    VaArgPack,
    VaArgPackLength,

    /// `(integer)`. These six return `int`.
    CountLeadingZeros,
    CountTrailingZeros,
    CountRedundantSignBits,
    FindFirstSet,
    PopulationCount,
    Parity,
    /// `(integer)`.
    ByteSwap,
    /// `(signed integer)` or `(real)`.
    Abs,
    /// `(magnitude, sign)`.
    CopySign,
    /// `(real)`: the `int` 1 if its sign bit is set, else 0.
    SignBit,
    /// `(left, right, pointer)`: stores the low bits of the exact sum, difference or product, and yields whether they
    /// differ from it. The three integer types may all differ.
    Overflow(BinaryOp),
    /// `(first, second, mask)`: lane `i` is lane `mask[i]`, modulo their number, of the two vectors joined.
    Shuffle,

    /// `(pointer, order)`. In all atomic builtins the values are integers or pointers of 1, 2, 4, 8 or 16 bytes,
    /// and an order is an `int` that need not be constant.
    AtomicLoad,
    /// `(pointer, value, order)`.
    AtomicStore,
    /// `(pointer, value, order)`: yields the old value.
    AtomicExchange,
    /// `(pointer, pointer to expected, desired, success order, failure order)`: yields whether it stored.
    AtomicCompareExchange {
        weak: bool,
    },
    /// `(pointer, integer, order)`: yields the old value, or else the new one.
    AtomicModify {
        operation: AtomicOperation,
        yields_old: bool,
    },
    /// `(order)`.
    ThreadFence,
    /// `(order)`.
    SignalFence,

    /// A builtin of the machine description, by its number there.
    Target(u32),
    /// The operands of a named pattern. With `has_output`, the last is a pointer to where a second result goes.
    Pattern {
        id: u32,
        effects: Effects,
        has_output: bool,
    },
    /// Any value of the type.
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOperation {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Nand,
}

impl Builtin {
    /// Whether it does nothing but compute a value from its arguments.
    pub fn is_pure(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            Expect
                | ConstantP
                | ObjectSize
                | CountLeadingZeros
                | CountTrailingZeros
                | CountRedundantSignBits
                | FindFirstSet
                | PopulationCount
                | Parity
                | ByteSwap
                | Abs
                | CopySign
                | SignBit
                | Shuffle
        )
    }
}
