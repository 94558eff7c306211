//! The names of the builtins: for each, its type and what a call to it becomes.

use super::library::{self, with_float_suffix};
use super::{AtomicOperation, Builtin};
use crate::c::tree::{AttributeFlags, BinaryOp, UnaryOp};
use crate::c::types::FloatKind;
use crate::options::{Dialect, Options};

#[derive(Clone, Copy, Debug)]
pub struct BuiltinInfo {
    /// A C type in the syntax of `define_builtin`, or `GENERIC`.
    pub signature: &'static str,
    /// What the word `real` stands for in the signature.
    pub real: FloatKind,
    pub action: Action,
    pub flags: AttributeFlags,
}

/// The signature of a builtin that looks at its arguments before any conversion.
pub const GENERIC: &str = "";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A call of the library function.
    Call,
    Expand(Builtin),
    /// The checker rewrites it.
    Special(Special),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Alloca,
    /// One that the target resolves by its name and arguments.
    Intrinsic,
    Atomic(Atomic),
    /// An atomic builtin whose name gives the size in bytes, as `__atomic_load_4` does.
    SizedAtomic(Atomic, u8),
    Bits {
        query: BitQuery,
        of_complement: bool,
    },
    /// `__builtin_addc` or `__builtin_subc`.
    Carry(BinaryOp),
    Classify(FloatClass),
    ClassifyType,
    Compare(FloatTest),
    Complex,
    ComplexOperator(UnaryOp),
    ConstantP,
    Expect,
    File,
    /// Yields its first argument, and evaluates the others.
    FirstArgument,
    FpClassify,
    Function,
    Infinity,
    Line,
    Nan {
        quiet: bool,
    },
    ObjectSize,
    /// If `stores`, the third argument points to the result; otherwise it only gives its type.
    Overflow {
        operation: BinaryOp,
        stores: bool,
    },
    /// To an integer power.
    Power,
    Prefetch,
    Shuffle,
    ShuffleVector,
    SignBit,
    Tgmath,
    VaCopy,
    VaEnd,
    VaStart,
}

/// What a builtin asks about an integer of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitQuery {
    /// As the builtin counts. A count of zeros may have a second argument, which is the answer for zero.
    Count(Builtin),
    /// The same, with all the bits of zero counted.
    Total(Builtin),
    /// Where the count stops, from 1; or 0 for zero.
    Position(Builtin),
    SingleBit,
    Width,
    Floor,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatClass {
    Finite,
    Infinite,
    /// -1, 0 or 1.
    SignedInfinite,
    Nan,
    Normal,
    Signaling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatTest {
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
    LessGreater,
    Unordered,
}

/// `indirect` operands and results are passed through pointers. `legacy` is the `__sync` form, which takes no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load { indirect: bool },
    Store { indirect: bool },
    Exchange { indirect: bool },
    CompareExchange { indirect: bool },
    Modify { operation: AtomicOperation, yields_old: bool, legacy: bool },
    TestAndSet,
    Clear,
    LockFree { always: bool },
    CompareAndSwap { yields_old: bool },
    Lock,
    Unlock,
    Synchronize,
}

impl BuiltinInfo {
    pub fn new(signature: &'static str, action: Action) -> Self {
        Self { signature, real: FloatKind::Double, action, flags: AttributeFlags::empty() }
    }
}

/// The library function that `name` is, unless the options take its meaning away.
pub fn library_function(name: &str, options: &Options) -> Option<BuiltinInfo> {
    library::find(name).filter(|_| {
        options.is_builtin_enabled(name) && (options.dialect == Dialect::Gnu || !library::is_extension(name))
    })
}

/// The builtin that `name` is without any declaration.
pub fn reserved(name: &str) -> Option<BuiltinInfo> {
    if let Some(rest) = name.strip_prefix("__builtin_") {
        let by_width = || bit_counting(rest).or_else(|| overflow(rest)).or_else(|| carry(rest));
        return general(rest)
            .or_else(by_width)
            .or_else(|| bit_query(rest))
            .or_else(|| with_float_suffix(rest, floating))
            .or_else(|| library::find(rest));
    }
    let fence = |builtin| Some(BuiltinInfo::new("void (int)", Action::Expand(builtin)));
    let find = |name: &str| {
        name.strip_prefix("__atomic_").map_or_else(|| legacy_atomic(name.strip_prefix("__sync_")?), atomic)
    };
    let special = match name {
        "__atomic_thread_fence" => return fence(Builtin::ThreadFence),
        "__atomic_signal_fence" => return fence(Builtin::SignalFence),
        _ if let Some((stem, size @ ("1" | "2" | "4" | "8" | "16"))) = name.rsplit_once('_') => {
            let atomic = find(stem).map(|plain| find(&format!("{stem}_n")).unwrap_or(plain));
            Special::SizedAtomic(
                atomic.filter(|it| !matches!(it, Atomic::Synchronize | Atomic::LockFree { .. }))?,
                size.parse().ok()?,
            )
        }
        _ => Special::Atomic(find(name)?),
    };
    Some(BuiltinInfo::new(GENERIC, Action::Special(special)))
}

/// Whether `name` is a builtin of GCC's that rgcc lacks, and that no library has.
pub fn is_unsupported(name: &str) -> bool {
    matches!(
        name.strip_prefix("__builtin_"),
        Some("apply" | "apply_args" | "return" | "clear_padding" | "has_attribute")
    )
}

/// The value of `__has_builtin`, for names other than the target's.
pub fn is_builtin(name: &str, options: &Options) -> bool {
    let is_syntax = matches!(
        name.strip_prefix("__builtin_"),
        Some("choose_expr" | "convertvector" | "offsetof" | "types_compatible_p" | "va_arg")
    );
    is_syntax || reserved(name).or_else(|| library_function(name, options)).is_some()
}

fn general(name: &str) -> Option<BuiltinInfo> {
    let expand = |signature, builtin| BuiltinInfo::new(signature, Action::Expand(builtin));
    let special = |signature, special| BuiltinInfo::new(signature, Action::Special(special));
    let generic = |kind| special(GENERIC, kind);
    Some(match name {
        "unreachable" => expand("void ()", Builtin::Unreachable),
        "trap" => expand("void ()", Builtin::Trap),
        "frame_address" => expand("void *(unsigned)", Builtin::FrameAddress),
        "return_address" => expand("void *(unsigned)", Builtin::ReturnAddress),
        "thread_pointer" => expand("void *()", Builtin::ThreadPointer),
        "setjmp" => expand("int (void *)", Builtin::Setjmp),
        "longjmp" => expand("void (void *, int)", Builtin::Longjmp),
        "va_arg_pack" => expand("int ()", Builtin::VaArgPack),
        "va_arg_pack_len" => expand("int ()", Builtin::VaArgPackLength),
        "bswap16" => expand("uint16_t (uint16_t)", Builtin::ByteSwap),
        "bswap32" => expand("uint32_t (uint32_t)", Builtin::ByteSwap),
        "bswap64" => expand("uint64_t (uint64_t)", Builtin::ByteSwap),
        "bswap128" => expand("unsigned __int128 (unsigned __int128)", Builtin::ByteSwap),
        "alloca_with_align" => special("void *(size_t, size_t)", Special::Alloca),
        "assume_aligned" => special("void *(const void *, size_t, ...)", Special::FirstArgument),
        "extract_return_addr" | "frob_return_addr" => special("void *(void *)", Special::FirstArgument),
        "expect" => special("long (long, long)", Special::Expect),
        "expect_with_probability" => special("long (long, long, double)", Special::Expect),
        "object_size" | "dynamic_object_size" => special("size_t (const void *, int)", Special::ObjectSize),
        "prefetch" => special("void (const volatile void *, ...)", Special::Prefetch),
        "FILE" => special("const char *()", Special::File),
        "FUNCTION" => special("const char *()", Special::Function),
        "LINE" => special("int ()", Special::Line),
        "classify_type" => generic(Special::ClassifyType),
        "complex" => generic(Special::Complex),
        "constant_p" => generic(Special::ConstantP),
        "shuffle" => generic(Special::Shuffle),
        "shufflevector" => generic(Special::ShuffleVector),
        "tgmath" => generic(Special::Tgmath),
        "va_copy" => generic(Special::VaCopy),
        "va_end" => generic(Special::VaEnd),
        "va_start" => generic(Special::VaStart),
        "fpclassify" => generic(Special::FpClassify),
        "isfinite" => generic(Special::Classify(FloatClass::Finite)),
        "isinf_sign" => generic(Special::Classify(FloatClass::SignedInfinite)),
        "isnormal" => generic(Special::Classify(FloatClass::Normal)),
        "isgreater" => generic(Special::Compare(FloatTest::Greater)),
        "isgreaterequal" => generic(Special::Compare(FloatTest::GreaterEqual)),
        "isless" => generic(Special::Compare(FloatTest::Less)),
        "islessequal" => generic(Special::Compare(FloatTest::LessEqual)),
        "islessgreater" => generic(Special::Compare(FloatTest::LessGreater)),
        "isunordered" => generic(Special::Compare(FloatTest::Unordered)),
        _ => return None,
    })
}

fn floating(stem: &str) -> Option<BuiltinInfo> {
    let (signature, special) = match stem {
        "huge_val" | "inf" => ("real ()", Special::Infinity),
        "powi" => ("real (real, int)", Special::Power),
        "issignaling" => (GENERIC, Special::Classify(FloatClass::Signaling)),
        "nans" => ("real (const char *)", Special::Nan { quiet: false }),
        "finite" => (GENERIC, Special::Classify(FloatClass::Finite)),
        "isinf" => (GENERIC, Special::Classify(FloatClass::Infinite)),
        "isnan" => (GENERIC, Special::Classify(FloatClass::Nan)),
        "signbit" => (GENERIC, Special::SignBit),
        _ => return None,
    };
    Some(BuiltinInfo::new(signature, Action::Special(special)))
}

fn bit_counting(name: &str) -> Option<BuiltinInfo> {
    let name = name.replace("imax", "ll");
    let stem = name.strip_suffix("ll").or_else(|| name.strip_suffix('l')).unwrap_or(&name);
    let builtin = match stem {
        "clz" => Builtin::CountLeadingZeros,
        "ctz" => Builtin::CountTrailingZeros,
        "clrsb" => Builtin::CountRedundantSignBits,
        "popcount" => Builtin::PopulationCount,
        "parity" => Builtin::Parity,
        _ => return None,
    };
    let signatures = match builtin {
        Builtin::CountRedundantSignBits => ["int (int)", "int (long)", "int (long long)"],
        _ => ["int (unsigned)", "int (unsigned long)", "int (unsigned long long)"],
    };
    Some(BuiltinInfo::new(signatures[name.len() - stem.len()], Action::Expand(builtin)))
}

fn bit_query(name: &str) -> Option<BuiltinInfo> {
    use BitQuery::*;
    use Builtin::{CountLeadingZeros, CountTrailingZeros, PopulationCount};
    let query = match name {
        "clzg" => Count(CountLeadingZeros),
        "ctzg" => Count(CountTrailingZeros),
        "clrsbg" => Count(Builtin::CountRedundantSignBits),
        "ffsg" => Count(Builtin::FindFirstSet),
        "popcountg" => Count(PopulationCount),
        "parityg" => Count(Builtin::Parity),
        "stdc_leading_zeros" | "stdc_leading_ones" => Total(CountLeadingZeros),
        "stdc_trailing_zeros" | "stdc_trailing_ones" => Total(CountTrailingZeros),
        "stdc_count_ones" | "stdc_count_zeros" => Total(PopulationCount),
        "stdc_first_leading_one" | "stdc_first_leading_zero" => Position(CountLeadingZeros),
        "stdc_first_trailing_one" | "stdc_first_trailing_zero" => Position(CountTrailingZeros),
        "stdc_has_single_bit" => SingleBit,
        "stdc_bit_width" => Width,
        "stdc_bit_floor" => Floor,
        "stdc_bit_ceil" => Ceiling,
        _ => return None,
    };
    let of_complement = ["ing_ones", "count_zeros", "_zero"].iter().any(|ending| name.ends_with(ending));
    Some(BuiltinInfo::new(GENERIC, Action::Special(Special::Bits { query, of_complement })))
}

/// `add_overflow`, `add_overflow_p`, `saddl_overflow` and their kin.
fn overflow(name: &str) -> Option<BuiltinInfo> {
    let (name, stores) = name.strip_suffix("_p").map_or((name, true), |rest| (rest, false));
    let name = name.strip_suffix("_overflow")?;
    let operations = [("add", BinaryOp::Add), ("sub", BinaryOp::Subtract), ("mul", BinaryOp::Multiply)];
    let ((sign, width), operation) =
        operations.into_iter().find_map(|(stem, operation)| Some((name.split_once(stem)?, operation)))?;
    let signature = match (sign, width, stores) {
        ("", "", _) => GENERIC,
        ("s", "", true) => "_Bool (int, int, int *)",
        ("s", "l", true) => "_Bool (long, long, long *)",
        ("s", "ll", true) => "_Bool (long long, long long, long long *)",
        ("u", "", true) => "_Bool (unsigned, unsigned, unsigned *)",
        ("u", "l", true) => "_Bool (unsigned long, unsigned long, unsigned long *)",
        ("u", "ll", true) => "_Bool (unsigned long long, unsigned long long, unsigned long long *)",
        _ => return None,
    };
    Some(BuiltinInfo::new(signature, Action::Special(Special::Overflow { operation, stores })))
}

fn carry(name: &str) -> Option<BuiltinInfo> {
    let (stem, width) = name.split_at_checked(4)?;
    let operation =
        [("addc", BinaryOp::Add), ("subc", BinaryOp::Subtract)].into_iter().find(|known| known.0 == stem)?.1;
    let signature = match width {
        "" => "unsigned (unsigned, unsigned, unsigned, unsigned *)",
        "l" => "unsigned long (unsigned long, unsigned long, unsigned long, unsigned long *)",
        "ll" => "unsigned long long (unsigned long long, unsigned long long, unsigned long long, unsigned long long *)",
        _ => return None,
    };
    Some(BuiltinInfo::new(signature, Action::Special(Special::Carry(operation))))
}

/// Reads `fetch_add` or `add_fetch`, with `link` between the two words.
fn atomic_modify(name: &str, link: &str, legacy: bool) -> Option<Atomic> {
    let (operation, yields_old) = match name.split_once(link)? {
        ("fetch", operation) => (operation, true),
        (operation, "fetch") => (operation, false),
        _ => return None,
    };
    let operation = match operation {
        "add" => AtomicOperation::Add,
        "sub" => AtomicOperation::Subtract,
        "and" => AtomicOperation::And,
        "or" => AtomicOperation::Or,
        "xor" => AtomicOperation::Xor,
        "nand" => AtomicOperation::Nand,
        _ => return None,
    };
    Some(Atomic::Modify { operation, yields_old, legacy })
}

fn atomic(name: &str) -> Option<Atomic> {
    let indirect = !name.ends_with("_n");
    Some(match name {
        "load" | "load_n" => Atomic::Load { indirect },
        "store" | "store_n" => Atomic::Store { indirect },
        "exchange" | "exchange_n" => Atomic::Exchange { indirect },
        "compare_exchange" | "compare_exchange_n" => Atomic::CompareExchange { indirect },
        "test_and_set" => Atomic::TestAndSet,
        "clear" => Atomic::Clear,
        "always_lock_free" => Atomic::LockFree { always: true },
        "is_lock_free" => Atomic::LockFree { always: false },
        _ => return atomic_modify(name, "_", false),
    })
}

fn legacy_atomic(name: &str) -> Option<Atomic> {
    Some(match name {
        "bool_compare_and_swap" => Atomic::CompareAndSwap { yields_old: false },
        "val_compare_and_swap" => Atomic::CompareAndSwap { yields_old: true },
        "lock_test_and_set" => Atomic::Lock,
        "lock_release" => Atomic::Unlock,
        "synchronize" => Atomic::Synchronize,
        _ => return atomic_modify(name, "_and_", true),
    })
}

/// Whether the C library has a function of this name that the compiler knows.
pub fn is_library(name: &str) -> bool {
    library::find(name).is_some()
}
