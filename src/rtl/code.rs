//! The codes of RTL expressions, with GCC's names and meanings.

use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::named::named_enum;

named_enum! {
    /// Grouped by number of sub-expressions, which `arity` relies on.
    #[expect(clippy::enum_variant_names, reason = "`code_label` is GCC's name")]
    pub enum Code {
        /// Sign-extended from the mode that it is used in, and without a mode of its own.
        ConstInt = "const_int",
        ConstDouble = "const_double",
        SymbolRef = "symbol_ref",
        Reg = "reg",
        Scratch = "scratch",
        Pc = "pc",
        Return = "return",
        SimpleReturn = "simple_return",
        /// A label within an emitted sequence. It is gone once the sequence is in the graph.
        CodeLabel = "code_label",
        /// Stands for a label in a jump: the block's outgoing edge of this number. Editing the graph so changes no pattern.
        Successor = "successor",
        /// The value that an `asm` gives its output of this number.
        AsmOutput = "asm_output",

        Const = "const",
        High = "high",
        LabelRef = "label_ref",
        Mem = "mem",
        Subreg = "subreg",
        StrictLowPart = "strict_low_part",
        Clobber = "clobber",
        Use = "use",
        PreInc = "pre_inc",
        PreDec = "pre_dec",
        PostInc = "post_inc",
        PostDec = "post_dec",
        Neg = "neg",
        Not = "not",
        Abs = "abs",
        Sqrt = "sqrt",
        Bswap = "bswap",
        Bitreverse = "bitreverse",
        Clz = "clz",
        Ctz = "ctz",
        Clrsb = "clrsb",
        Ffs = "ffs",
        Popcount = "popcount",
        Parity = "parity",
        SsNeg = "ss_neg",
        SsAbs = "ss_abs",
        SignExtend = "sign_extend",
        ZeroExtend = "zero_extend",
        Truncate = "truncate",
        SsTruncate = "ss_truncate",
        UsTruncate = "us_truncate",
        FloatExtend = "float_extend",
        FloatTruncate = "float_truncate",
        Float = "float",
        UnsignedFloat = "unsigned_float",
        Fix = "fix",
        UnsignedFix = "unsigned_fix",
        VecDuplicate = "vec_duplicate",
        /// Each lane of the result, which may be a scalar, is the sum of as many neighbouring lanes as it takes.
        VecSum = "vec_sum",
        /// 1 if any saturating operation within the operand clamps its result, and else 0.
        Saturated = "saturated",

        Set = "set",
        Call = "call",
        TrapIf = "trap_if",
        LoSum = "lo_sum",
        PreModify = "pre_modify",
        PostModify = "post_modify",
        Plus = "plus",
        Minus = "minus",
        Mult = "mult",
        Div = "div",
        Udiv = "udiv",
        Mod = "mod",
        Umod = "umod",
        And = "and",
        Ior = "ior",
        Xor = "xor",
        Ashift = "ashift",
        Lshiftrt = "lshiftrt",
        Ashiftrt = "ashiftrt",
        Rotate = "rotate",
        Rotatert = "rotatert",
        Smin = "smin",
        Smax = "smax",
        Umin = "umin",
        Umax = "umax",
        SmulHighpart = "smul_highpart",
        UmulHighpart = "umul_highpart",
        SsPlus = "ss_plus",
        UsPlus = "us_plus",
        SsMinus = "ss_minus",
        UsMinus = "us_minus",
        SsMult = "ss_mult",
        UsMult = "us_mult",
        SsAshift = "ss_ashift",
        UsAshift = "us_ashift",
        Copysign = "copysign",
        Compare = "compare",
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Le = "le",
        Gt = "gt",
        Ge = "ge",
        Ltu = "ltu",
        Leu = "leu",
        Gtu = "gtu",
        Geu = "geu",
        Ordered = "ordered",
        Unordered = "unordered",
        Uneq = "uneq",
        Ltgt = "ltgt",
        Unlt = "unlt",
        Unle = "unle",
        Ungt = "ungt",
        Unge = "unge",
        VecSelect = "vec_select",
        VecConcat = "vec_concat",
        VecSeries = "vec_series",

        IfThenElse = "if_then_else",
        Fma = "fma",
        SignExtract = "sign_extract",
        ZeroExtract = "zero_extract",
        VecMerge = "vec_merge",
        Prefetch = "prefetch",

        Parallel = "parallel",
        Unspec = "unspec",
        UnspecVolatile = "unspec_volatile",
        ConstVector = "const_vector",
    }
}

/// Defines the conversions in both directions between codes and one of the shared operation types.
macro_rules! correspond {
    ($method:ident, $type:ident: $($code:ident = $op:ident),* $(; $lacking:ident => $nearest:ident)?) => {
        impl Code {
            pub fn $method(self) -> Option<$type> {
                match self {
                    $(Self::$code => Some($type::$op),)*
                    _ => None,
                }
            }
        }

        impl From<$type> for Code {
            fn from(op: $type) -> Self {
                match op {
                    $($type::$op => Self::$code,)*
                    $($type::$lacking => Self::$nearest,)?
                }
            }
        }
    };
}

correspond!(unary_op, UnaryOp: Neg = Neg, Not = Not, Abs = Abs, Clz = Clz, Ctz = Ctz, Clrsb = Clrsb, Ffs = Ffs,
    Popcount = Popcount, Parity = Parity, Bswap = Bswap, Sqrt = Sqrt);
correspond!(binary_op, BinaryOp: Plus = Add, Minus = Sub, Mult = Mul, Div = Div, Udiv = UDiv, Mod = Rem, Umod = URem,
    And = And, Ior = Or, Xor = Xor, Ashift = Shl, Lshiftrt = LShr, Ashiftrt = AShr, Rotate = Rotl, Rotatert = Rotr,
    Smin = Min, Smax = Max, Umin = UMin, Umax = UMax, SmulHighpart = MulHigh, UmulHighpart = UMulHigh,
    SsPlus = AddSat, UsPlus = UAddSat, SsMinus = SubSat, UsMinus = USubSat, Copysign = CopySign);
correspond!(comparison, Comparison: Eq = Eq, Ne = Ne, Lt = Lt, Le = Le, Gt = Gt, Ge = Ge, Ltu = Ltu, Leu = Leu,
    Gtu = Gtu, Geu = Geu, Ordered = Ordered, Unordered = Unordered, Uneq = Uneq, Ltgt = Ltgt, Unlt = Unlt,
    Unle = Unle, Ungt = Ungt, Unge = Unge);
correspond!(conversion, Conversion: Truncate = Truncate, SignExtend = SignExtend, ZeroExtend = ZeroExtend,
    FloatExtend = FloatExtend, FloatTruncate = FloatTruncate, Float = SignedToFloat, UnsignedFloat = UnsignedToFloat,
    Fix = FloatToSigned, UnsignedFix = FloatToUnsigned; Bitcast => Subreg);

impl Code {
    /// The number of sub-expressions, or `None` for a code that holds a vector of them.
    #[inline]
    pub fn arity(self) -> Option<usize> {
        let arity =
            usize::from(self >= Self::Const) + usize::from(self >= Self::Set) + usize::from(self >= Self::IfThenElse);
        (self < Self::Parallel).then_some(arity)
    }

    pub fn is_commutative(self) -> bool {
        self.binary_op().is_some_and(BinaryOp::is_commutative)
            || self.comparison().is_some_and(|comparison| comparison.swapped() == comparison)
            || matches!(self, Self::SsMult | Self::UsMult)
    }

    /// GCC's `CONSTANT_P`.
    pub fn is_constant(self) -> bool {
        use Code::*;
        matches!(self, ConstInt | ConstDouble | ConstVector | SymbolRef | LabelRef | Const | High)
    }

    /// An address that also changes its register.
    pub fn is_auto_increment(self) -> bool {
        use Code::*;
        matches!(self, PreInc | PreDec | PostInc | PostDec | PreModify | PostModify)
    }
}
