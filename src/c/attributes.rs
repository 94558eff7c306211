//! The table of attributes: what each name means, and what it may be applied to.

use bitflags::bitflags;

use super::tree::AttributeFlags as Flags;
use crate::support::memory::AddressSpace;
use crate::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Flag(Flags),
    /// Promises something that rgcc makes no use of, so that ignoring it changes no correct program.
    Hint,
    /// Changes what the program means, in a way that rgcc does not implement.
    Refused,
    /// One of the target's that puts a variable in an address space, and so gives it static storage.
    AddressSpace(AddressSpace),
    Alias,
    Aligned,
    CallError,
    CallWarning,
    Cleanup,
    Constructor,
    Deprecated,
    Destructor,
    Format,
    Interrupt,
    Mode,
    Nonnull,
    Optimize,
    Section,
    StorageOrder,
    Target,
    /// One that the target claims for functions. Its arguments are integers.
    Claimed,
    TlsModel,
    Unavailable,
    VectorSize,
    Visibility,
    Weakref,
}

bitflags! {
    /// What an attribute may be applied to.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Subjects: u16 {
        const FUNCTION = 1;
        /// A variable of static or thread storage.
        const STATIC = 1 << 1;
        const AUTOMATIC = 1 << 2;
        const PARAMETER = 1 << 3;
        const TYPEDEF = 1 << 4;
        const MEMBER = 1 << 5;
        const ENUMERATOR = 1 << 6;
        /// The definition of a structure, union or enumeration.
        const TAG = 1 << 7;
        const LABEL = 1 << 8;
        /// An empty statement.
        const STATEMENT = 1 << 9;
        /// Any type. The attribute makes a new one.
        const TYPE = 1 << 10;
        /// Anything declared as a function or a pointer to one.
        const CALLABLE = 1 << 11;

        const SYMBOL = Self::FUNCTION.bits() | Self::STATIC.bits();
        const TYPED = Self::SYMBOL.bits() | Self::AUTOMATIC.bits() | Self::PARAMETER.bits() | Self::TYPEDEF.bits()
            | Self::MEMBER.bits();
        const NAMED = Self::TYPED.bits() | Self::ENUMERATOR.bits() | Self::TAG.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct AttributeInfo {
    pub kind: AttributeKind,
    pub subjects: Subjects,
    /// The value of `__has_c_attribute`.
    version: u32,
}

/// Looks up `[[namespace::name]]` if `standard_syntax`, else `__attribute__((name))`.
pub fn find(namespace: Option<&str>, name: &str, standard_syntax: bool) -> Option<AttributeInfo> {
    match namespace.map(without_underscores) {
        None if standard_syntax => standard(without_underscores(name)),
        None | Some("gnu") => gnu(without_underscores(name)),
        Some(_) => None,
    }
}

/// Looks up an attribute that only some targets have.
pub fn of_target(target: &dyn Target, name: &str) -> Option<AttributeInfo> {
    let name = without_underscores(name);
    let (kind, subjects) = match target.address_space(name) {
        Some(space) => (AttributeKind::AddressSpace(space), Subjects::STATIC),
        None => target.claims_attribute(name).then_some((AttributeKind::Claimed, Subjects::FUNCTION))?,
    };
    Some(AttributeInfo { kind, subjects, version: 1 })
}

/// The value of `__has_c_attribute` if `standard_syntax`, else of `__has_attribute`.
pub fn version(namespace: Option<&str>, name: &str, standard_syntax: bool) -> u32 {
    let info = find(namespace, name, true).or_else(|| find(namespace, name, standard_syntax));
    info.filter(|info| info.kind != AttributeKind::Refused).map_or(0, |info| info.version)
}

/// `__name__` means the same as `name`.
pub fn without_underscores(name: &str) -> &str {
    name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).unwrap_or(name)
}

fn standard(name: &str) -> Option<AttributeInfo> {
    use AttributeKind::{Deprecated, Flag};
    let (kind, subjects) = match name {
        "deprecated" => (Deprecated, Subjects::NAMED),
        "fallthrough" => (Flag(Flags::FALLTHROUGH), Subjects::STATEMENT),
        "maybe_unused" => (Flag(Flags::UNUSED), Subjects::NAMED | Subjects::LABEL),
        "nodiscard" => (Flag(Flags::NODISCARD), Subjects::FUNCTION | Subjects::TAG),
        "noreturn" | "_Noreturn" => (Flag(Flags::NORETURN), Subjects::FUNCTION),
        _ => return None,
    };
    Some(AttributeInfo { kind, subjects, version: 202311 })
}

fn gnu(name: &str) -> Option<AttributeInfo> {
    use AttributeKind::*;
    let (function, callable) = (Subjects::FUNCTION, Subjects::CALLABLE);
    let (kind, subjects) = match name {
        "alias" => (Alias, Subjects::SYMBOL),
        "aligned" => (Aligned, Subjects::TYPED | Subjects::TAG | Subjects::TYPE),
        "always_inline" => (Flag(Flags::ALWAYS_INLINE), function),
        "cleanup" => (Cleanup, Subjects::AUTOMATIC),
        "cold" => (Flag(Flags::COLD), function | Subjects::LABEL),
        "common" => (Flag(Flags::COMMON), Subjects::STATIC),
        "const" => (Flag(Flags::CONST), callable),
        "constructor" => (Constructor, function),
        "deprecated" => (Deprecated, Subjects::NAMED),
        "destructor" => (Destructor, function),
        "error" => (CallError, function),
        "fallthrough" => (Flag(Flags::FALLTHROUGH), Subjects::STATEMENT),
        "flatten" => (Flag(Flags::FLATTEN), function),
        "format" => (Format, callable),
        "gnu_inline" => (Flag(Flags::GNU_INLINE), function),
        "hot" => (Flag(Flags::HOT), function | Subjects::LABEL),
        "interrupt" => (Interrupt, callable),
        "malloc" => (Flag(Flags::MALLOC), function),
        "may_alias" => (Flag(Flags::MAY_ALIAS), Subjects::TYPED | Subjects::TAG | Subjects::TYPE),
        "mode" => (Mode, Subjects::TYPED | Subjects::TAG | Subjects::TYPE),
        "naked" => (Flag(Flags::NAKED), function),
        "no_instrument_function" => (Flag(Flags::NO_INSTRUMENT), function),
        "no_stack_protector" => (Flag(Flags::NO_STACK_PROTECTOR), function),
        "noclone" => (Flag(Flags::NOCLONE), function),
        "nocommon" => (Flag(Flags::NOCOMMON), Subjects::STATIC),
        "noinline" => (Flag(Flags::NOINLINE), function),
        "noipa" => (Flag(Flags::NOIPA | Flags::NOINLINE | Flags::NOCLONE), function),
        "nonnull" => (Nonnull, callable),
        "noreturn" | "volatile" => (Flag(Flags::NORETURN), callable),
        "optimize" => (Optimize, function),
        "packed" => (Flag(Flags::PACKED), Subjects::MEMBER | Subjects::TAG),
        "pure" => (Flag(Flags::PURE), function),
        "retain" => (Flag(Flags::RETAIN), Subjects::SYMBOL),
        "returns_twice" => (Flag(Flags::RETURNS_TWICE), function),
        "scalar_storage_order" => (StorageOrder, Subjects::TAG),
        "section" => (Section, Subjects::SYMBOL),
        "stack_protect" => (Flag(Flags::STACK_PROTECT), function),
        "target" => (Target, function),
        "tls_model" => (TlsModel, Subjects::STATIC),
        "transparent_union" => (Flag(Flags::TRANSPARENT_UNION), Subjects::TYPEDEF | Subjects::TAG),
        "unavailable" => (Unavailable, Subjects::NAMED),
        "unused" => (Flag(Flags::UNUSED), Subjects::NAMED | Subjects::LABEL | Subjects::TYPE),
        "used" => (Flag(Flags::USED), Subjects::SYMBOL | Subjects::TYPEDEF),
        "vector_size" => (VectorSize, Subjects::TYPED | Subjects::TYPE),
        "visibility" => (Visibility, Subjects::SYMBOL),
        "warn_unused_result" => (Flag(Flags::WARN_UNUSED_RESULT), callable),
        "warning" => (CallWarning, function),
        "weak" => (Flag(Flags::WEAK), Subjects::SYMBOL),
        "weakref" => (Weakref, Subjects::SYMBOL),
        "access"
        | "alloc_align"
        | "alloc_size"
        | "assume_aligned"
        | "fd_arg"
        | "fd_arg_read"
        | "fd_arg_write"
        | "format_arg"
        | "null_terminated_string_arg"
        | "returns_nonnull"
        | "sentinel" => (Hint, callable),
        "artificial"
        | "leaf"
        | "no_icf"
        | "no_profile_instrument_function"
        | "no_sanitize"
        | "no_sanitize_address"
        | "no_sanitize_coverage"
        | "no_sanitize_thread"
        | "no_sanitize_undefined"
        | "no_split_stack"
        | "no_stack_limit"
        | "noplt"
        | "nothrow" => (Hint, function),
        "externally_visible" => (Hint, Subjects::SYMBOL),
        "designated_init" | "gcc_struct" => (Hint, Subjects::TAG),
        "nonstring" | "uninitialized" => (Hint, Subjects::TYPED),
        "assume" => (Hint, Subjects::STATEMENT),
        "hardbool" | "ifunc" | "ms_struct" | "symver" | "target_clones" => (Refused, Subjects::all()),
        _ => return None,
    };
    Some(AttributeInfo { kind, subjects, version: 1 })
}
