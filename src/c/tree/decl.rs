//! Declarations of the typed tree, with their attributes and initializers.
//!
//! All declarations of one entity are merged into one `Decl`, which has their composite type. Two `Decl`s may
//! still share a name in assembly, as `memcpy` and `__builtin_memcpy` do.

use bitflags::bitflags;
use cranelift_entity::entity_impl;

use super::{ExprId, LabelId, StmtId, StringId};
use crate::c::token::Symbol;
use crate::c::types::{FieldId, Type};
use crate::support::memory::Visibility;
use crate::support::source::Location;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclId(u32);
entity_impl!(DeclId, "decl");

#[derive(Debug)]
pub struct Decl {
    pub kind: DeclKind,
    /// `None` for a compound literal, an unnamed parameter, or a hidden variable that the checker made.
    pub name: Option<Symbol>,
    pub ty: Type,
    pub location: Location,
    pub linkage: Linkage,
    /// The function in whose body or parameter list it stands, if it has no linkage.
    pub owner: Option<DeclId>,
    pub flags: DeclFlags,
    pub attributes: Attributes,
    pub definition: Definition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclKind {
    Variable(Storage),
    Parameter,
    Function,
    /// The remaining kinds never appear in an expression.
    Typedef,
    Enumerator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Static,
    Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    None,
    Internal,
    External,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DeclFlags: u32 {
        /// An expression names it.
        const USED = 1;
        /// An expression does more than assign to it.
        const READ = 1 << 1;
        /// `&` or decay applies to it, or to a part of it. A direct call does not count.
        const ADDRESS_TAKEN = 1 << 2;

        /// A library function whose prototype is the compiler's, because no declaration gave one.
        const BORROWED_PROTOTYPE = 1 << 3;
        const REGISTER = 1 << 4;
        const CONSTEXPR = 1 << 5;
        /// Some declaration says `inline`.
        const INLINE = 1 << 6;
        /// The body serves only for inlining: the external definition is in another unit.
        const INLINE_ONLY = 1 << 7;
        /// A variable defined without an initializer, which `-fcommon` makes a common symbol.
        const TENTATIVE = 1 << 8;
        /// A library function, such as `memcpy`, that may be assumed to do what the standard says.
        const LIBRARY = 1 << 9;
        /// A function that no declaration in the source has named yet.
        const IMPLICIT = 1 << 10;
        /// A function defined with a list of identifiers.
        const OLD_STYLE = 1 << 11;
        /// Some declaration at file scope lacks `inline`.
        const DECLARED_NOT_INLINE = 1 << 12;
        /// Some declaration at file scope says `extern inline`.
        const DECLARED_EXTERN_INLINE = 1 << 13;
        /// Some declaration at file scope says `inline` without `extern`.
        const DECLARED_PLAIN_INLINE = 1 << 14;
        /// An expression names it outside `sizeof` and the like.
        const EVALUATED = 1 << 15;
        /// It has a body or an initializer, though that may not have been read to its end yet.
        const DEFINED = 1 << 16;
        /// It is in `Tree::definitions`.
        const LISTED = 1 << 17;
        /// A parameter declared as an array.
        const ARRAY_PARAMETER = 1 << 18;
        /// Its initializer is being read, and gives it its type or its constant value.
        const UNDERSPECIFIED = 1 << 19;
        /// `alloca` is called in its scope, so the end of that frees no stack.
        const KEEPS_STACK = 1 << 20;
    }
}

#[derive(Debug, Default)]
pub enum Definition {
    /// Defined elsewhere or by an alias, or an automatic variable with no initializer.
    #[default]
    None,
    Function(Box<FunctionBody>),
    /// The initializer of an automatic variable.
    Automatic(Initializer),
    /// The contents of a variable of static or thread storage.
    Static(StaticData),
    /// An enumerator's value.
    Constant(i128),
}

#[derive(Debug)]
pub struct FunctionBody {
    /// Each has the type in which it is passed: the body converts old-style parameters itself.
    pub parameters: Vec<DeclId>,
    /// Includes `main`'s implicit `return 0`.
    pub body: StmtId,
    /// The closing brace.
    pub end: Location,
}

#[derive(Clone, Debug, Default)]
pub struct Initializer {
    /// The object must be set to zero before the entries are stored.
    pub clear: bool,
    /// To be evaluated first: assignments to the hidden variables that several entries share.
    pub setup: Vec<ExprId>,
    /// Disjoint and ascending.
    pub entries: Vec<InitializerEntry>,
}

#[derive(Clone, Copy, Debug)]
pub struct InitializerEntry {
    /// Bytes from the start of the object to the part, or for a bit-field to the record that has it.
    pub offset: u64,
    pub bit_field: Option<FieldId>,
    /// The part is in a record with `reverse_order`, directly or through arrays.
    pub reversed: bool,
    /// A value of the part's type, or the `Load` of a `String` whose type is the array to fill from it.
    pub value: ExprId,
}

#[derive(Clone, Debug, Default)]
pub struct StaticData {
    /// The size of the type, or more if a flexible array member is initialized.
    pub size: u64,
    /// Disjoint and ascending. What they leave out is zero.
    pub pieces: Vec<DataPiece>,
}

#[derive(Clone, Debug)]
pub struct DataPiece {
    pub offset: u64,
    pub value: DataValue,
}

#[derive(Clone, Debug)]
pub enum DataValue {
    /// In the target's byte order.
    Bytes(Vec<u8>),
    /// As wide as a pointer.
    Address { base: AddressBase, addend: i64 },
    /// `&&plus - &&minus`, in `size` bytes.
    LabelDifference { plus: LabelId, minus: LabelId, size: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressBase {
    Decl(DeclId),
    String(StringId),
    Label(LabelId),
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub flags: AttributeFlags,
    /// From `aligned` or `_Alignas`, in bytes. It replaces the type's alignment.
    pub align: Option<u32>,
    /// The name in assembly; for a `register` variable, the register.
    pub asm_name: Option<Symbol>,
    pub section: Option<Symbol>,
    /// The assembly name of the target of `alias` or `weakref`.
    pub alias: Option<Symbol>,
    pub visibility: Option<Visibility>,
    pub tls_model: Option<crate::support::memory::TlsModel>,
    /// The priority, 65535 by default.
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
    /// The call that `cleanup` asks for.
    pub cleanup: Option<ExprId>,
    /// The argument of `interrupt`, which is empty if it had none.
    pub interrupt: Option<Symbol>,
    pub target: Option<Symbol>,
    pub space: Option<crate::support::memory::AddressSpace>,
    /// The target's own, each with its arguments, separated by commas.
    pub claimed: Vec<(String, Option<String>)>,
    /// The message of `error` or `warning`, for a call that survives optimization.
    pub call_error: Option<Symbol>,
    pub call_warning: Option<Symbol>,
    /// The message, possibly empty.
    pub deprecated: Option<Symbol>,
    pub unavailable: Option<Symbol>,
    pub format: Option<FormatAttribute>,
    /// Bit `n` is set if argument `n`, counted from 0, must not be null.
    pub nonnull: u32,
    /// The unit's options, as `optimize` changed them.
    pub options: Option<std::sync::Arc<crate::options::Options>>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AttributeFlags: u32 {
        const ALWAYS_INLINE = 1;
        const NOINLINE = 1 << 1;
        const NOCLONE = 1 << 2;
        const NOIPA = 1 << 3;
        const FLATTEN = 1 << 4;
        const GNU_INLINE = 1 << 5;
        const NORETURN = 1 << 6;
        const RETURNS_TWICE = 1 << 7;
        const CONST = 1 << 8;
        const PURE = 1 << 9;
        const MALLOC = 1 << 10;
        const COLD = 1 << 11;
        const HOT = 1 << 12;
        const NAKED = 1 << 13;
        const USED = 1 << 14;
        const RETAIN = 1 << 15;
        const UNUSED = 1 << 16;
        const WEAK = 1 << 17;
        const WEAKREF = 1 << 18;
        const COMMON = 1 << 19;
        const NOCOMMON = 1 << 20;
        const STACK_PROTECT = 1 << 21;
        const NO_STACK_PROTECTOR = 1 << 22;
        const WARN_UNUSED_RESULT = 1 << 23;
        const NODISCARD = 1 << 24;
        const PACKED = 1 << 25;
        const TRANSPARENT_UNION = 1 << 26;
        const MAY_ALIAS = 1 << 27;
        const FALLTHROUGH = 1 << 28;
        const NO_INSTRUMENT = 1 << 29;
        /// From `scalar_storage_order`: the byte order is not the target's.
        const REVERSE_ORDER = 1 << 30;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatAttribute {
    pub scanf: bool,
    /// Counted from 1.
    pub format: u8,
    /// Counted from 1, or 0 if the function takes a `va_list`.
    pub first_argument: u8,
}
