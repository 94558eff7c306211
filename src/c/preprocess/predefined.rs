//! The macros that are defined before the first line is read, written out as `#define` directives.

use std::fmt::{Display, Write};

use crate::options::{Dialect, Options, Standard};
use crate::support::mode::Mode;
use crate::target::{IntRank, Target, TypeLayout};

const STANDARD_MACROS: &str = "\
#define __STDC__ 1
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
";

const GNU_MACROS: &str = concat!(
    "#define __rgcc__ 1\n#define __VERSION__ \"rgcc ",
    env!("CARGO_PKG_VERSION"),
    r#""
#define __GNUC__ 14
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_EXECUTION_CHARSET_NAME "UTF-8"
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __CHAR_BIT__ 8
#define __FLT_RADIX__ 2
#define __FLT_EVAL_METHOD__ 0
#define __FLT_EVAL_METHOD_TS_18661_3__ 0
#define __PRAGMA_REDEFINE_EXTNAME 1
#define __REGISTER_PREFIX__
#define __USER_LABEL_PREFIX__
"#
);

/// The characteristics of an IEEE 754 format, as `<float.h>` names them. The values are decimal text, since C90
/// has no hexadecimal floating constants, with enough digits to be right even when read as binary128.
struct FloatFormat {
    mode: Mode,
    /// `MANT_DIG`, `DIG`, `DECIMAL_DIG`, `MAX_EXP` and `MAX_10_EXP`.
    counts: [i32; 5],
    /// `MAX`, `MIN`, `EPSILON` and `DENORM_MIN`.
    values: [&'static str; 4],
}

const FLOAT_FORMATS: [FloatFormat; 4] = [
    FloatFormat {
        mode: Mode::HF,
        counts: [11, 3, 5, 16, 4],
        values: ["6.5504e+4", "6.103515625e-5", "9.765625e-4", "5.9604644775390625e-8"],
    },
    FloatFormat {
        mode: Mode::SF,
        counts: [24, 6, 9, 128, 38],
        values: [
            "3.40282346638528859811704183484516925e+38",
            "1.17549435082228750796873653722224568e-38",
            "1.1920928955078125e-7",
            "1.40129846432481707092372958328991613e-45",
        ],
    },
    FloatFormat {
        mode: Mode::DF,
        counts: [53, 15, 17, 1024, 308],
        values: [
            "1.79769313486231570814527423731704357e+308",
            "2.22507385850720138309023271733240406e-308",
            "2.22044604925031308084726333618164062e-16",
            "4.94065645841246544176568792868221372e-324",
        ],
    },
    FloatFormat {
        mode: Mode::TF,
        counts: [113, 33, 36, 16384, 4932],
        values: [
            "1.18973149535723176508575932662800702e+4932",
            "3.36210314311209350626267781732175260e-4932",
            "1.92592994438723585305597794258492732e-34",
            "6.47517511943802511092443895822764655e-4966",
        ],
    },
];

struct Definitions<'a> {
    text: String,
    options: &'a Options,
    layout: &'a TypeLayout,
}

/// `define!(definitions, "__{name}_MAX__", value)`
macro_rules! define {
    ($definitions:expr, $name:literal, $value:expr) => {{
        let value = $value;
        $definitions.define(format_args!($name), value)
    }};
}

pub fn directives(options: &Options, target: &dyn Target) -> String {
    let mut definitions = Definitions { text: STANDARD_MACROS.to_owned(), options, layout: target.layout() };
    definitions.standard();
    if !options.preprocessor.no_predefined_macros {
        definitions.text.push_str(GNU_MACROS);
        definitions.flags();
        definitions.machine();
        definitions.integer_types();
        definitions.integer_typedefs();
        definitions.floating_types();
        // A name such as `linux` belongs to the program under ISO C.
        let allowed = |(name, _): &(String, String)| options.dialect == Dialect::Gnu || name.starts_with('_');
        target.macros().into_iter().filter(allowed).for_each(|(name, body)| definitions.define(name, body));
    }
    definitions.text
}

impl Definitions<'_> {
    fn define(&mut self, name: impl Display, body: impl Display) {
        writeln!(self.text, "#define {name} {body}").expect("writing to a string succeeds");
    }

    fn define_if(&mut self, condition: bool, name: &str) {
        if condition {
            self.define(name, 1);
        }
    }

    fn standard(&mut self) {
        let options = self.options;
        self.define("__STDC_HOSTED__", u8::from(!options.flags.freestanding));
        if options.preprocessor.assembly {
            return self.define("__ASSEMBLER__", 1);
        }
        let version = match options.standard {
            Standard::C89 => return,
            Standard::C94 => "199409L",
            Standard::C99 => "199901L",
            Standard::C11 => "201112L",
            Standard::C17 => "201710L",
            Standard::C23 => "202311L",
        };
        self.define("__STDC_VERSION__", version);
        let has_unicode = options.standard >= Standard::C11 || options.dialect == Dialect::Gnu;
        self.define_if(has_unicode, "__STDC_UTF_16__");
        self.define_if(has_unicode, "__STDC_UTF_32__");
    }

    fn flags(&mut self) {
        let (options, flags) = (self.options, &self.options.flags);
        self.define_if(options.dialect == Dialect::Iso, "__STRICT_ANSI__");
        self.define(if flags.gnu89_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" }, 1);
        self.define_if(options.optimize(), "__OPTIMIZE__");
        self.define_if(options.optimize_size(), "__OPTIMIZE_SIZE__");
        self.define_if(!flags.inline, "__NO_INLINE__");
        self.define_if(!options.signed_char.unwrap_or(self.layout.char_is_signed), "__CHAR_UNSIGNED__");
        self.define_if(flags.unsafe_math_optimizations && flags.finite_math_only && !flags.math_errno, "__FAST_MATH__");
        self.define_if(!flags.math_errno, "__NO_MATH_ERRNO__");
        self.define_if(!flags.signed_zeros, "__NO_SIGNED_ZEROS__");
        self.define_if(!flags.trapping_math, "__NO_TRAPPING_MATH__");
        self.define_if(flags.associative_math, "__ASSOCIATIVE_MATH__");
        self.define_if(flags.reciprocal_math, "__RECIPROCAL_MATH__");
        self.define_if(flags.rounding_math, "__ROUNDING_MATH__");
        self.define_if(flags.signaling_nans, "__SUPPORT_SNAN__");
        self.define("__FINITE_MATH_ONLY__", u8::from(flags.finite_math_only));
        let is_ieee =
            flags.signed_zeros && !(flags.finite_math_only || flags.associative_math || flags.reciprocal_math);
        self.define("__GCC_IEC_559", 2 * u8::from(is_ieee));
        self.define("__GCC_IEC_559_COMPLEX", 2 * u8::from(is_ieee));
    }

    fn machine(&mut self) {
        let layout = self.layout;
        let (order, end) =
            if layout.big_endian { ("__ORDER_BIG_ENDIAN__", "BE") } else { ("__ORDER_LITTLE_ENDIAN__", "LE") };
        self.define("__BYTE_ORDER__", order);
        self.define("__FLOAT_WORD_ORDER__", order);
        self.define("__GNUC_WIDE_EXECUTION_CHARSET_NAME", format_args!("\"UTF-32{end}\""));
        self.define("__BIGGEST_ALIGNMENT__", layout.largest_align);
        let is_lp64 = layout.long == Mode::DI && layout.pointer == Mode::DI;
        self.define_if(is_lp64, "_LP64");
        self.define_if(is_lp64, "__LP64__");
        if layout.word == Mode::DI {
            self.define("__SIZEOF_INT128__", 16);
        }
        let (long, pointer) = (layout.long.bytes(), layout.pointer.bytes());
        let common = [("SHORT", 2), ("INT", 4), ("LONG", long), ("POINTER", pointer), ("WCHAR_T", 4)];
        let sized = [("LONG_LONG", 8), ("FLOAT", 4), ("DOUBLE", 8), ("LONG_DOUBLE", layout.long_double.bytes())];
        for (name, bytes) in
            common.into_iter().chain(sized).chain([("SIZE_T", pointer), ("PTRDIFF_T", pointer), ("WINT_T", 4)])
        {
            define!(self, "__SIZEOF_{name}__", bytes);
        }
        let atomic = [("BOOL", 1), ("CHAR", 1), ("CHAR16_T", 2), ("CHAR32_T", 4), ("LLONG", 8)];
        let in_c23 = (self.options.standard >= Standard::C23).then_some(("CHAR8_T", 1));
        for (name, bytes) in common.into_iter().chain(atomic).chain(in_c23) {
            define!(self, "__GCC_ATOMIC_{name}_LOCK_FREE", 1 + u8::from(u64::from(bytes) <= layout.widest_atomic));
        }
        for bytes in [1, 2, 4, 8, 16].into_iter().filter(|&bytes| bytes <= layout.widest_atomic) {
            define!(self, "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{bytes}", 1);
        }
    }

    fn bits(&self, rank: IntRank) -> u32 {
        match rank {
            IntRank::Char => 8,
            IntRank::Short => 16,
            IntRank::Int => 32,
            IntRank::Long => self.layout.long.bits(),
            IntRank::LongLong => 64,
        }
    }

    fn maximum(&mut self, name: &str, rank: IntRank, signed: bool) {
        let maximum = u64::MAX >> (64 - self.bits(rank) + u32::from(signed));
        define!(self, "__{name}_MAX__", format!("{maximum:#x}{}", suffix(rank, signed)));
    }

    fn width(&mut self, name: &str, rank: IntRank) {
        define!(self, "__{name}_WIDTH__", self.bits(rank));
    }

    fn integer_types(&mut self) {
        use IntRank::*;
        for (name, rank) in [("SCHAR", Char), ("SHRT", Short), ("INT", Int), ("LONG", Long), ("LONG_LONG", LongLong)] {
            self.maximum(name, rank, true);
            self.width(name, rank);
        }
        let size = self.layout.size_rank;
        let bounded = [("WCHAR", Int, self.layout.wchar_is_signed), ("WINT", Int, false), ("SIG_ATOMIC", Int, true)];
        for (name, rank, signed) in bounded.into_iter().chain([("SIZE", size, false), ("PTRDIFF", size, true)]) {
            define!(self, "__{name}_TYPE__", type_name(rank, signed));
            self.maximum(name, rank, signed);
            self.width(name, rank);
        }
        for (name, _, signed) in bounded {
            define!(self, "__{name}_MIN__", if signed { format!("(-__{name}_MAX__ - 1)") } else { "0U".to_owned() });
        }
        if self.options.standard >= Standard::C23 {
            self.define("__CHAR8_TYPE__", type_name(Char, false));
        }
        self.define("__CHAR16_TYPE__", type_name(Short, false));
        self.define("__CHAR32_TYPE__", type_name(self.layout.int32_rank, false));
    }

    /// The types of `<stdint.h>`.
    fn integer_typedefs(&mut self) {
        let int64 = if self.bits(IntRank::Long) == 64 { IntRank::Long } else { IntRank::LongLong };
        let exact = [IntRank::Char, IntRank::Short, self.layout.int32_rank, int64];
        for (rank, fast) in exact.into_iter().zip(self.layout.fast_ranks.into_iter().chain([int64])) {
            let bits = self.bits(rank);
            self.typedef_pair(&format!("INT{bits}"), rank, true);
            for (name, rank) in [(format!("INT_LEAST{bits}"), rank), (format!("INT_FAST{bits}"), fast)] {
                self.typedef_pair(&name, rank, false);
                self.width(&name, rank);
            }
        }
        for (name, rank, has_constants) in [("INTMAX", int64, true), ("INTPTR", self.layout.size_rank, false)] {
            self.typedef_pair(name, rank, has_constants);
            self.width(name, rank);
        }
    }

    fn typedef_pair(&mut self, signed_name: &str, rank: IntRank, has_constants: bool) {
        for (name, signed) in [(signed_name, true), (&format!("U{signed_name}"), false)] {
            define!(self, "__{name}_TYPE__", type_name(rank, signed));
            self.maximum(name, rank, signed);
            match suffix(rank, signed) {
                _ if !has_constants => {}
                "" => define!(self, "__{name}_C(c)", "c"),
                suffix => define!(self, "__{name}_C(c)", format!("c ## {suffix}")),
            }
        }
    }

    fn floating_types(&mut self) {
        let long_double = self.layout.long_double;
        let everywhere = [
            ("FLT", Mode::SF, "F"),
            ("DBL", Mode::DF, ""),
            ("LDBL", long_double, "L"),
            ("FLT32", Mode::SF, "F32"),
            ("FLT64", Mode::DF, "F64"),
            ("FLT32X", Mode::DF, "F32x"),
        ];
        let half = self.layout.has_float16.then_some(("FLT16", Mode::HF, "F16"));
        let quad = [("FLT128", Mode::TF, "F128"), ("FLT64X", Mode::TF, "F64x")]
            .into_iter()
            .filter(|_| long_double == Mode::TF);
        for (name, mode, suffix) in everywhere.into_iter().chain(half).chain(quad) {
            let format =
                FLOAT_FORMATS.iter().find(|format| format.mode == mode).expect("every float mode has a format");
            for (property, count) in
                ["MANT_DIG", "DIG", "DECIMAL_DIG", "MAX_EXP", "MAX_10_EXP"].iter().zip(format.counts)
            {
                define!(self, "__{name}_{property}__", count);
            }
            let [.., max_exponent, max_decimal_exponent] = format.counts;
            define!(self, "__{name}_MIN_EXP__", format!("({})", 3 - max_exponent));
            // Only binary16's smallest normal number reaches as far down in powers of ten as its largest reaches up.
            define!(self, "__{name}_MIN_10_EXP__", format!("({})", i32::from(mode != Mode::HF) - max_decimal_exponent));
            for (property, value) in
                ["MAX", "MIN", "EPSILON", "DENORM_MIN", "NORM_MAX"].iter().zip(format.values.iter().cycle())
            {
                self.define(format_args!("__{name}_{property}__"), format_args!("{value}{suffix}"));
            }
            for property in ["HAS_DENORM", "HAS_INFINITY", "HAS_QUIET_NAN", "IS_IEC_60559"] {
                define!(self, "__{name}_{property}__", 1);
            }
        }
        self.define("__DECIMAL_DIG__", "__LDBL_DECIMAL_DIG__");
    }
}

fn type_name(rank: IntRank, signed: bool) -> &'static str {
    let (if_signed, if_unsigned) = match rank {
        IntRank::Char => ("signed char", "unsigned char"),
        IntRank::Short => ("short int", "short unsigned int"),
        IntRank::Int => ("int", "unsigned int"),
        IntRank::Long => ("long int", "long unsigned int"),
        IntRank::LongLong => ("long long int", "long long unsigned int"),
    };
    if signed { if_signed } else { if_unsigned }
}

/// The suffix that gives a constant the promoted form of the type.
fn suffix(rank: IntRank, signed: bool) -> &'static str {
    let unsigned = match rank {
        IntRank::Char | IntRank::Short => return "",
        IntRank::Int => "U",
        IntRank::Long => "UL",
        IntRank::LongLong => "ULL",
    };
    &unsigned[usize::from(signed)..]
}
