//! The shared arithmetic operations as bit-vector terms. Floating-point and vector operations are opaque.
//!
//! Checked by: proofs that must succeed, and wrong patterns that must be refuted, in `tests/programs/md_tool.rs`.

use super::solver::{Script, Term};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;

impl Script {
    pub fn unary(&mut self, op: UnaryOp, mode: Mode, a: &Term) -> Term {
        let bits = a.bits;
        let number = |value: u32| Term::constant(value.into(), bits);
        let is_set = |bit: u32| a.extract(bit, 1).is_true();
        // The answer for the last of the bits that passes its test.
        let scan = |none: u32, cases: &mut dyn Iterator<Item = (String, u32)>| {
            cases.fold(number(none).value, |rest, (test, answer)| format!("(ite {test} {} {rest})", number(answer)))
        };
        let sum = |operator: &str| {
            format!(
                "({operator} {} {})",
                number(0),
                (0..bits).map(|bit| a.extract(bit, 1).resized(bits, false).value).collect::<String>()
            )
        };
        let value = match op {
            _ if !mode.is_int() => return self.opaque(&format!("{op}:{mode}"), &[a], bits),
            UnaryOp::Neg => format!("(bvneg {a})"),
            UnaryOp::Sqrt => return self.opaque(&op.to_string(), &[a], bits),
            UnaryOp::Not => format!("(bvnot {a})"),
            UnaryOp::Abs => format!("(ite {} (bvneg {a}) {a})", is_set(bits - 1)),
            UnaryOp::Clz => scan(bits, &mut (0..bits).map(|bit| (is_set(bit), bits - 1 - bit))),
            UnaryOp::Ctz => scan(bits, &mut (0..bits).rev().map(|bit| (is_set(bit), bit))),
            UnaryOp::Ffs => scan(0, &mut (0..bits).rev().map(|bit| (is_set(bit), bit + 1))),
            UnaryOp::Clrsb => scan(
                bits - 1,
                &mut (0..bits - 1).map(|bit| (format!("(xor {} {})", is_set(bit), is_set(bits - 1)), bits - 2 - bit)),
            ),
            UnaryOp::Popcount => sum("bvadd"),
            UnaryOp::Parity => sum("bvxor"),
            UnaryOp::Bswap => (0..bits / 8)
                .map(|byte| a.extract(byte * 8, 8).value)
                .reduce(|high, low| format!("(concat {high} {low})"))
                .unwrap_or(a.value.clone()),
        };
        self.term(
            bits,
            &value,
            &[a],
            &if matches!(op, UnaryOp::Clz | UnaryOp::Ctz) { a.is_true() } else { "true".into() },
        )
    }

    /// A shift count may have another width.
    pub fn binary(&mut self, op: BinaryOp, mode: Mode, a: &Term, b: &Term) -> Term {
        use BinaryOp::*;
        let bits = a.bits;
        if !mode.is_int() || op == CopySign {
            return self.opaque(&format!("{op}:{mode}"), &[a, b], bits);
        }
        let width = Term::constant(bits.into(), bits);
        let condition = match op {
            _ if op.is_shift() => format!("(bvult {} {})", b.resized(128, false), Term::constant(bits.into(), 128)),
            _ if op.is_division() => b.is_true(),
            _ => "true".into(),
        };
        let b = &b.resized(bits, false);
        let apply = |operator: &str| format!("({operator} {a} {b})");
        let pick = |operator: &str| format!("(ite ({operator} {a} {b}) {a} {b})");
        let value = match op {
            And | Or if bits == 1 => return self.logical(op == And, a, b),
            Add => apply("bvadd"),
            Sub => apply("bvsub"),
            Mul => apply("bvmul"),
            Div => apply("bvsdiv"),
            UDiv => apply("bvudiv"),
            Rem => apply("bvsrem"),
            URem => apply("bvurem"),
            And => apply("bvand"),
            Or => apply("bvor"),
            Xor | CopySign => apply("bvxor"),
            Shl => apply("bvshl"),
            LShr => apply("bvlshr"),
            AShr => apply("bvashr"),
            Rotl => format!("(bvor (bvshl {a} {b}) (bvlshr {a} (bvsub {width} {b})))"),
            Rotr => format!("(bvor (bvlshr {a} {b}) (bvshl {a} (bvsub {width} {b})))"),
            Min => pick("bvslt"),
            Max => pick("bvsgt"),
            UMin => pick("bvult"),
            UMax => pick("bvugt"),
            MulHigh | UMulHigh => self.exact(Mul, op == MulHigh, a, b).extract(bits, bits).value,
            AddSat | UAddSat | SubSat | USubSat => {
                let is_signed = matches!(op, AddSat | SubSat);
                let exact = self.exact(if matches!(op, AddSat | UAddSat) { Add } else { Sub }, is_signed, a, b);
                self.saturate(&exact, bits, is_signed).value
            }
        };
        self.term(bits, &value, &[a, b], &condition)
    }

    /// As with C's `&&` and `||`, an operand that decides the result makes up for a meaningless other one.
    fn logical(&mut self, is_and: bool, a: &Term, b: &Term) -> Term {
        let decides = |it: &Term| format!("(and {} (= {it} {}))", it.defined, Term::constant((!is_and).into(), 1));
        let defined = format!("(or (and {} {}) {} {})", a.defined, b.defined, decides(a), decides(b));
        self.term(1, &format!("({} {a} {b})", if is_and { "bvand" } else { "bvor" }), &[], &defined)
    }

    /// The result of `op` in twice the width, where it cannot wrap.
    pub fn exact(&mut self, op: BinaryOp, signed: bool, a: &Term, b: &Term) -> Term {
        let bits = a.bits * 2;
        self.binary(op, Mode::DI, &a.resized(bits, signed), &b.resized(bits, signed))
    }

    /// Narrows a signed `value` to the nearest number of `bits` bits.
    fn saturate(&mut self, value: &Term, bits: u32, signed: bool) -> Term {
        let ones = Term::constant(-1, bits - u32::from(signed)).resized(value.bits, false);
        let lowest = if signed { self.unary(UnaryOp::Not, Mode::DI, &ones) } else { Term::constant(0, value.bits) };
        let below = self.binary(BinaryOp::Min, Mode::DI, value, &ones);
        self.binary(BinaryOp::Max, Mode::DI, &below, &lowest).extract(0, bits)
    }

    /// One bit. `mode` is that of the operands.
    pub fn compare(&mut self, comparison: Comparison, mode: Mode, a: &Term, b: &Term) -> Term {
        let operator = match comparison {
            _ if !mode.is_int() => None,
            Comparison::Eq => Some("="),
            Comparison::Ne => Some("distinct"),
            Comparison::Lt => Some("bvslt"),
            Comparison::Le => Some("bvsle"),
            Comparison::Gt => Some("bvsgt"),
            Comparison::Ge => Some("bvsge"),
            Comparison::Ltu => Some("bvult"),
            Comparison::Leu => Some("bvule"),
            Comparison::Gtu => Some("bvugt"),
            Comparison::Geu => Some("bvuge"),
            _ => None,
        };
        match operator {
            Some(operator) => self.term(1, &format!("(ite ({operator} {a} {b}) #b1 #b0)"), &[a, b], "true"),
            None => self.opaque(&format!("{comparison}:{mode}"), &[a, b], 1),
        }
    }

    pub fn convert(&mut self, conversion: Conversion, to: Mode, a: &Term) -> Term {
        match conversion {
            Conversion::Bitcast => a.clone(),
            Conversion::Truncate | Conversion::ZeroExtend if to.is_int() => a.resized(to.bits(), false),
            Conversion::SignExtend if to.is_int() => a.resized(to.bits(), true),
            _ => self.opaque(&format!("{conversion}:{to}"), &[a], to.bits()),
        }
    }
}
