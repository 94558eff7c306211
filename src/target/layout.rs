//! How a target lays out C's types.

use crate::support::mode::Mode;

/// C's standard integer types, without their sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntRank {
    Char,
    Short,
    Int,
    Long,
    LongLong,
}

/// Where bit-fields go, and how structs and unions are aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordRules {
    /// A bit-field spans no more aligned units of its declared type than that type does, and has that type's alignment.
    SystemV,
    /// A bit-field of up to 32 bits crosses at most one halfword boundary, and aligns its record to 4 if it has over 16.
    /// One of no width aligns to a byte. A record of more than one byte is aligned to 2 at least.
    Halfwords,
}

/// `char`, `short`, `int` and `long long` have 8, 16, 32 and 64 bits everywhere, and `float` and `double` are `SF` and `DF`.
#[derive(Clone, Debug)]
pub struct TypeLayout {
    pub big_endian: bool,
    pub char_is_signed: bool,
    /// The mode of a general register. `__int128` exists where this is `DI`.
    pub word: Mode,
    pub pointer: Mode,
    pub long: Mode,
    pub long_double: Mode,
    /// A scalar is aligned to its size or to this, whichever is less. It is also the alignment of `max_align_t`.
    pub largest_align: u64,
    /// The rank of `size_t`, `ptrdiff_t` and `intptr_t`.
    pub size_rank: IntRank,
    /// The rank of `int32_t`, which bare-metal libraries often make `long`.
    pub int32_rank: IntRank,
    /// The ranks of `int_fast8_t`, `int_fast16_t` and `int_fast32_t`.
    pub fast_ranks: [IntRank; 3],
    /// `wchar_t` is `int` or `unsigned int`.
    pub wchar_is_signed: bool,
    pub has_float16: bool,
    pub record_rules: RecordRules,
    /// The size in bytes of the widest lock-free atomic, or 0.
    pub widest_atomic: u64,
}
