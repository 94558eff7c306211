//! The keywords, and the dialects in which each is one.

use cranelift_entity::SecondaryMap;

use crate::c::sema::{StorageClass, TagKind, TypeWords as Words};
use crate::c::token::{Interner, Symbol};
use crate::c::types::{FloatKind, Qualifiers};
use crate::options::{Options, Standard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Storage(StorageClass),
    Qualifier(Qualifiers),
    /// A part of the name of a basic type.
    Word(Words),
    FloatN(FloatKind),
    Tag(TagKind),
    Typeof {
        unqualified: bool,
    },
    AutoType,
    /// A type specifier that rgcc does not implement.
    Unsupported,
    Inline,
    Noreturn,
    Alignas,
    Attribute,
    Extension,
    StaticAssert,
    Asm,
    Label,

    Break,
    Case,
    Continue,
    Default,
    Do,
    Else,
    For,
    Goto,
    If,
    Return,
    Switch,
    While,

    Sizeof,
    Alignof {
        gnu: bool,
    },
    Real,
    Imag,
    Generic,
    Truth(bool),
    Nullptr,
    FunctionName,
    ChooseExpr,
    ConvertVector,
    Offsetof,
    TypesCompatible,
    VaArg,
}

#[derive(Clone, Copy, Debug)]
pub struct KeywordEntry {
    pub keyword: Keyword,
    /// The first standard in which `-pedantic` accepts it; `None` if none does.
    pub since: Option<Standard>,
}

impl Keyword {
    /// Whether a type name can start with it.
    pub fn starts_type(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Qualifier(_) | Word(_) | FloatN(_) | Tag(_) | Typeof { .. } | AutoType | Unsupported | Attribute | Alignas
        )
    }

    pub fn starts_specifiers(self) -> bool {
        self.starts_type() || matches!(self, Self::Storage(_) | Self::Inline | Self::Noreturn)
    }
}

/// The keywords of every dialect that `-pedantic` never objects to. A second spelling follows a space.
const ALWAYS: &[(&str, Keyword)] = {
    use Keyword::*;
    &[
        ("auto", Storage(StorageClass::Auto)),
        ("extern", Storage(StorageClass::Extern)),
        ("register", Storage(StorageClass::Register)),
        ("static", Storage(StorageClass::Static)),
        ("typedef", Storage(StorageClass::Typedef)),
        ("__thread", Storage(StorageClass::GnuThread)),
        ("const __const __const__", Qualifier(Qualifiers::CONST)),
        ("volatile __volatile __volatile__", Qualifier(Qualifiers::VOLATILE)),
        ("__restrict __restrict__", Qualifier(Qualifiers::RESTRICT)),
        ("void", Word(Words::VOID)),
        ("char", Word(Words::CHAR)),
        ("short", Word(Words::SHORT)),
        ("int", Word(Words::INT)),
        ("long", Word(Words::LONG)),
        ("float", Word(Words::FLOAT)),
        ("double", Word(Words::DOUBLE)),
        ("signed __signed __signed__", Word(Words::SIGNED)),
        ("unsigned", Word(Words::UNSIGNED)),
        ("__int128__", Word(Words::INT128)),
        ("struct", Tag(TagKind::Struct)),
        ("union", Tag(TagKind::Union)),
        ("enum", Tag(TagKind::Enum)),
        ("__typeof __typeof__", Typeof { unqualified: false }),
        ("__typeof_unqual __typeof_unqual__", Typeof { unqualified: true }),
        ("__auto_type", AutoType),
        ("_BitInt _Decimal32 _Decimal64 _Decimal128 _Imaginary", Unsupported),
        ("__inline __inline__", Inline),
        ("__attribute __attribute__", Attribute),
        ("__extension__", Extension),
        ("__asm __asm__", Asm),
        ("break", Break),
        ("case", Case),
        ("continue", Continue),
        ("default", Default),
        ("do", Do),
        ("else", Else),
        ("for", For),
        ("goto", Goto),
        ("if", If),
        ("return", Return),
        ("switch", Switch),
        ("while", While),
        ("sizeof", Sizeof),
        ("__alignof __alignof__", Alignof { gnu: true }),
        ("__real __real__", Real),
        ("__imag __imag__", Imag),
        ("__builtin_choose_expr", ChooseExpr),
        ("__builtin_convertvector", ConvertVector),
        ("__builtin_offsetof", Offsetof),
        ("__builtin_types_compatible_p", TypesCompatible),
        ("__builtin_va_arg", VaArg),
    ]
};

/// The keywords of every dialect that only some standards have.
const RESERVED: &[(&str, Keyword, Option<Standard>)] = {
    use Keyword::*;
    use Standard::{C11, C23, C99};
    &[
        ("_Bool", Word(Words::BOOL), Some(C99)),
        ("_Complex __complex __complex__", Word(Words::COMPLEX), Some(C99)),
        ("__func__", FunctionName, Some(C99)),
        ("_Alignas", Alignas, Some(C11)),
        ("_Alignof", Alignof { gnu: false }, Some(C11)),
        ("_Atomic", Qualifier(Qualifiers::ATOMIC), Some(C11)),
        ("_Generic", Generic, Some(C11)),
        ("_Noreturn", Noreturn, Some(C11)),
        ("_Static_assert", StaticAssert, Some(C11)),
        ("_Thread_local", Storage(StorageClass::Thread), Some(C11)),
        ("_Float16", FloatN(FloatKind::Float16), Some(C23)),
        ("_Float32", FloatN(FloatKind::Float32), Some(C23)),
        ("_Float64", FloatN(FloatKind::Float64), Some(C23)),
        ("_Float128", FloatN(FloatKind::Float128), Some(C23)),
        ("_Float32x", FloatN(FloatKind::Float32x), Some(C23)),
        ("_Float64x", FloatN(FloatKind::Float64x), Some(C23)),
        ("__int128", Word(Words::INT128), None),
        ("__label__", Label, None),
        ("__FUNCTION__ __PRETTY_FUNCTION__", FunctionName, None),
    ]
};

const FROM_C23: &[(&str, Keyword)] = {
    use Keyword::*;
    &[
        ("alignas", Alignas),
        ("alignof", Alignof { gnu: false }),
        ("bool", Word(Words::BOOL)),
        ("constexpr", Storage(StorageClass::Constexpr)),
        ("false", Truth(false)),
        ("nullptr", Nullptr),
        ("static_assert", StaticAssert),
        ("thread_local", Storage(StorageClass::Thread)),
        ("true", Truth(true)),
        ("typeof_unqual", Typeof { unqualified: true }),
    ]
};

pub fn table(names: &mut Interner, options: &Options) -> SecondaryMap<Symbol, Option<KeywordEntry>> {
    let (gnu, c99, c23) = (options.flags.asm, options.standard >= Standard::C99, options.standard >= Standard::C23);
    let optional = [
        (gnu, ("asm", Keyword::Asm)),
        (gnu || c99, ("inline", Keyword::Inline)),
        (gnu || c23, ("typeof", Keyword::Typeof { unqualified: false })),
        (c99, ("restrict", Keyword::Qualifier(Qualifiers::RESTRICT))),
    ];
    let optional = optional.iter().filter(|entry| entry.0).map(|entry| &entry.1);
    let plain = ALWAYS.iter().chain(optional).chain(FROM_C23.iter().filter(|_| c23));
    let plain = plain.map(|&(spellings, keyword)| (spellings, keyword, Some(Standard::C89)));
    let mut table = SecondaryMap::new();
    for (spellings, keyword, since) in plain.chain(RESERVED.iter().copied()) {
        for symbol in spellings.split(' ').filter_map(|spelling| names.lookup(spelling)) {
            table[symbol] = Some(KeywordEntry { keyword, since });
        }
    }
    table
}
