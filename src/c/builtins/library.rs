//! The C library's functions that the compiler knows: each also exists with the prefix `__builtin_`.

use super::{Action, Builtin, BuiltinInfo, Special};
use crate::c::tree::{AttributeFlags as Flags, UnaryOp};
use crate::c::types::FloatKind;

/// Whether the C library's function of this name may return twice, which its declaration need not say.
pub fn is_like_setjmp(name: &str) -> bool {
    matches!(name.trim_start_matches('_'), "setjmp" | "sigsetjmp" | "savectx" | "vfork" | "getcontext")
}

/// Whether only the GNU dialects give `name` its library meaning.
pub fn is_extension(name: &str) -> bool {
    matches!(
        name,
        "_exit"
            | "alloca"
            | "bcmp"
            | "bcopy"
            | "bzero"
            | "ffs"
            | "ffsl"
            | "ffsll"
            | "index"
            | "mempcpy"
            | "posix_memalign"
            | "rindex"
            | "stpcpy"
            | "stpncpy"
            | "strcasecmp"
            | "strdup"
            | "strncasecmp"
            | "strndup"
            | "strnlen"
    ) || name.ends_with("_unlocked")
        || ["drem", "exp10", "gamma", "j0", "j1", "jn", "y0", "y1", "yn", "roundeven", "sincos"]
            .iter()
            .any(|stem| name.starts_with(stem))
}

pub fn find(name: &str) -> Option<BuiltinInfo> {
    general(name).or_else(|| mathematical(name))
}

fn general(name: &str) -> Option<BuiltinInfo> {
    let (none, pure, malloc) = (Flags::empty(), Flags::PURE, Flags::MALLOC);
    let expanded = |signature, builtin| Some(BuiltinInfo::new(signature, Action::Expand(builtin)));
    let (signature, flags) = match name {
        "abs" => return expanded("int (int)", Builtin::Abs),
        "labs" => return expanded("long (long)", Builtin::Abs),
        "llabs" => return expanded("long long (long long)", Builtin::Abs),
        "imaxabs" => return expanded("int64_t (int64_t)", Builtin::Abs),
        "ffs" => return expanded("int (int)", Builtin::FindFirstSet),
        "ffsl" => return expanded("int (long)", Builtin::FindFirstSet),
        "ffsll" => return expanded("int (long long)", Builtin::FindFirstSet),
        "alloca" => return Some(BuiltinInfo::new("void *(size_t)", Action::Special(Special::Alloca))),
        "abort" => ("void ()", Flags::NORETURN | Flags::COLD),
        "exit" | "_exit" | "_Exit" => ("void (int)", Flags::NORETURN),
        "malloc" => ("void *(size_t)", malloc),
        "calloc" | "aligned_alloc" => ("void *(size_t, size_t)", malloc),
        "realloc" => ("void *(void *, size_t)", none),
        "posix_memalign" => ("int (void **, size_t, size_t)", none),
        "free" => ("void (void *)", none),
        "memcpy" | "memmove" | "mempcpy" => ("void *(void *, const void *, size_t)", none),
        "memset" => ("void *(void *, int, size_t)", none),
        "memcmp" | "bcmp" => ("int (const void *, const void *, size_t)", pure),
        "memchr" => ("void *(const void *, int, size_t)", pure),
        "bcopy" => ("void (const void *, void *, size_t)", none),
        "bzero" => ("void (void *, size_t)", none),
        "strcpy" | "stpcpy" | "strcat" => ("char *(char *, const char *)", none),
        "strncpy" | "stpncpy" | "strncat" => ("char *(char *, const char *, size_t)", none),
        "strcmp" | "strcasecmp" => ("int (const char *, const char *)", pure),
        "strncmp" | "strncasecmp" => ("int (const char *, const char *, size_t)", pure),
        "strchr" | "strrchr" | "index" | "rindex" => ("char *(const char *, int)", pure),
        "strstr" | "strpbrk" => ("char *(const char *, const char *)", pure),
        "strspn" | "strcspn" => ("size_t (const char *, const char *)", pure),
        "strlen" => ("size_t (const char *)", pure),
        "strnlen" => ("size_t (const char *, size_t)", pure),
        "strdup" => ("char *(const char *)", malloc),
        "strndup" => ("char *(const char *, size_t)", malloc),
        "isalnum" | "isalpha" | "isblank" | "iscntrl" | "isdigit" | "isgraph" | "islower" | "isprint" | "ispunct"
        | "isspace" | "isupper" | "isxdigit" | "tolower" | "toupper" => ("int (int)", pure),
        "putchar" | "feclearexcept" | "feraiseexcept" | "fetestexcept" | "fesetround" => ("int (int)", none),
        "fegetround" => ("int ()", pure),
        "puts" | "puts_unlocked" => ("int (const char *)", none),
        "fputc" | "putc" | "fputc_unlocked" | "putc_unlocked" => ("int (int, void *)", none),
        "fputs" | "fputs_unlocked" => ("int (const char *, void *)", none),
        "fwrite" | "fwrite_unlocked" => ("size_t (const void *, size_t, size_t, void *)", none),
        "printf" | "scanf" => ("int (const char *, ...)", none),
        "fprintf" | "fscanf" => ("int (void *, const char *, ...)", none),
        "sprintf" => ("int (char *, const char *, ...)", none),
        "sscanf" => ("int (const char *, const char *, ...)", none),
        "snprintf" => ("int (char *, size_t, const char *, ...)", none),
        "vprintf" | "vscanf" => ("int (const char *, void *)", none),
        "vfprintf" | "vfscanf" => ("int (void *, const char *, void *)", none),
        "vsprintf" => ("int (char *, const char *, void *)", none),
        "vsscanf" => ("int (const char *, const char *, void *)", none),
        "vsnprintf" => ("int (char *, size_t, const char *, void *)", none),
        "__clear_cache" => ("void (void *, void *)", none),
        "__memcpy_chk" | "__memmove_chk" | "__mempcpy_chk" => ("void *(void *, const void *, size_t, size_t)", none),
        "__memset_chk" => ("void *(void *, int, size_t, size_t)", none),
        "__strcpy_chk" | "__stpcpy_chk" | "__strcat_chk" => ("char *(char *, const char *, size_t)", none),
        "__strncpy_chk" | "__stpncpy_chk" | "__strncat_chk" => ("char *(char *, const char *, size_t, size_t)", none),
        "__printf_chk" => ("int (int, const char *, ...)", none),
        "__fprintf_chk" => ("int (void *, int, const char *, ...)", none),
        "__sprintf_chk" => ("int (char *, int, size_t, const char *, ...)", none),
        "__snprintf_chk" => ("int (char *, size_t, int, size_t, const char *, ...)", none),
        "__vprintf_chk" => ("int (int, const char *, void *)", none),
        "__vfprintf_chk" => ("int (void *, int, const char *, void *)", none),
        "__vsprintf_chk" => ("int (char *, int, size_t, const char *, void *)", none),
        "__vsnprintf_chk" => ("int (char *, size_t, int, size_t, const char *, void *)", none),
        _ => return None,
    };
    Some(BuiltinInfo { flags, ..BuiltinInfo::new(signature, Action::Call) })
}

/// Looks up each way to read `name` as a stem and the suffix of a floating type.
pub fn with_float_suffix(name: &str, find: impl Fn(&str) -> Option<BuiltinInfo>) -> Option<BuiltinInfo> {
    use FloatKind::*;
    let suffixes = [
        ("", Double),
        ("f", Float),
        ("l", LongDouble),
        ("f16", Float16),
        ("f32", Float32),
        ("f64", Float64),
        ("f128", Float128),
        ("f32x", Float32x),
        ("f64x", Float64x),
    ];
    suffixes.into_iter().find_map(|(suffix, real)| Some(BuiltinInfo { real, ..find(name.strip_suffix(suffix)?)? }))
}

fn mathematical(name: &str) -> Option<BuiltinInfo> {
    with_float_suffix(name, |stem| {
        let exact = |signature| BuiltinInfo { flags: Flags::CONST, ..BuiltinInfo::new(signature, Action::Call) };
        let part = |signature, part| BuiltinInfo::new(signature, Action::Special(Special::ComplexOperator(part)));
        let signature = match stem {
            "fabs" => return Some(BuiltinInfo::new("real (real)", Action::Expand(Builtin::Abs))),
            "copysign" => return Some(BuiltinInfo::new("real (real, real)", Action::Expand(Builtin::CopySign))),
            "creal" => return Some(part("real (_Complex real)", UnaryOp::RealPart)),
            "cimag" => return Some(part("real (_Complex real)", UnaryOp::ImaginaryPart)),
            "conj" => return Some(part("_Complex real (_Complex real)", UnaryOp::Conjugate)),
            "nan" => {
                return Some(BuiltinInfo::new("real (const char *)", Action::Special(Special::Nan { quiet: true })));
            }
            "ceil" | "floor" | "round" | "roundeven" | "trunc" => return Some(exact("real (real)")),
            "fmax" | "fmin" => return Some(exact("real (real, real)")),
            "acos" | "acosh" | "asin" | "asinh" | "atan" | "atanh" | "cbrt" | "cos" | "cosh" | "erf" | "erfc"
            | "exp" | "exp10" | "exp2" | "expm1" | "gamma" | "j0" | "j1" | "lgamma" | "log" | "log10" | "log1p"
            | "log2" | "logb" | "nearbyint" | "rint" | "sin" | "sinh" | "sqrt" | "tan" | "tanh" | "tgamma" | "y0"
            | "y1" => "real (real)",
            "atan2" | "drem" | "fdim" | "fmod" | "hypot" | "nextafter" | "pow" | "remainder" => "real (real, real)",
            "fma" => "real (real, real, real)",
            "frexp" => "real (real, int *)",
            "ilogb" => "int (real)",
            "jn" | "yn" => "real (int, real)",
            "ldexp" | "scalbn" => "real (real, int)",
            "scalbln" => "real (real, long)",
            "lrint" | "lround" => "long (real)",
            "llrint" | "llround" => "long long (real)",
            "modf" => "real (real, real *)",
            "nexttoward" => "real (real, long double)",
            "remquo" => "real (real, real, int *)",
            "sincos" => "void (real, real *, real *)",
            "cabs" | "carg" => "real (_Complex real)",
            "cacos" | "cacosh" | "casin" | "casinh" | "catan" | "catanh" | "ccos" | "ccosh" | "cexp" | "clog"
            | "cproj" | "csin" | "csinh" | "csqrt" | "ctan" | "ctanh" => "_Complex real (_Complex real)",
            "cpow" => "_Complex real (_Complex real, _Complex real)",
            _ => return None,
        };
        Some(BuiltinInfo::new(signature, Action::Call))
    })
}
