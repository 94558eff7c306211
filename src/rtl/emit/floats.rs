//! Floating-point operations, by instructions, by bit operations or by library calls.

use super::standard::Input;
use super::{Condition, Emitter};
use crate::rtl::{Code, Rtx};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;

impl Emitter<'_> {
    pub(super) fn float_binary(&mut self, op: BinaryOp, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        let inputs = [(mode, a), (mode, b)];
        self.try_operation(op, mode, &inputs).unwrap_or_else(|| match op {
            _ if mode.is_vector() => {
                self.lane_by_lane(mode, &[a, b], |this, lane, x| this.binary(op, lane, x[0], x[1]))
            }
            BinaryOp::CopySign => {
                let (integer, bits) = self.sign_word(mode, b);
                let sign = self.binary_constant(BinaryOp::And, integer, bits, 1 << (integer.bits() - 1));
                self.change_sign_word(mode, a, |this, bits| {
                    let magnitude = this.binary_constant(BinaryOp::And, integer, bits, (integer.mask() >> 1) as i128);
                    this.binary(BinaryOp::Or, integer, magnitude, sign)
                })
            }
            _ if mode == Mode::HF => self.half_in(Mode::SF, &[a, b], |this, x| this.binary(op, Mode::SF, x[0], x[1])),
            BinaryOp::Min => self.math_call("fmin", mode, &inputs),
            BinaryOp::Max => self.math_call("fmax", mode, &inputs),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => {
                self.libgcc_call(&op.to_string(), &[mode], "3", mode, &inputs)
            }
            _ => self.machine().lacks(format_args!("for {op} in {mode}")),
        })
    }

    pub(super) fn float_unary(&mut self, op: UnaryOp, mode: Mode, a: Rtx) -> Rtx {
        self.try_operation(op, mode, &[(mode, a)]).unwrap_or_else(|| match op {
            _ if mode.is_vector() => self.lane_by_lane(mode, &[a], |this, lane, x| this.unary(op, lane, x[0])),
            UnaryOp::Neg | UnaryOp::Abs => {
                let integer = self.sign_word_mode(mode);
                let sign = 1 << (integer.bits() - 1);
                let (bit_op, mask) = if op == UnaryOp::Neg { (BinaryOp::Xor, sign) } else { (BinaryOp::And, !sign) };
                self.change_sign_word(mode, a, |this, bits| this.binary_constant(bit_op, integer, bits, mask))
            }
            _ if mode == Mode::HF => self.half_in(Mode::SF, &[a], |this, x| this.unary(op, Mode::SF, x[0])),
            UnaryOp::Sqrt => self.math_call("sqrt", mode, &[(mode, a)]),
            _ => self.machine().lacks(format_args!("for {op} in {mode}")),
        })
    }

    /// `a * b + c`, rounded once.
    pub fn fused_multiply_add(&mut self, mode: Mode, operands: [Rtx; 3]) -> Rtx {
        let inputs = operands.map(|x| (mode, x));
        self.try_operation(Code::Fma, mode, &inputs).unwrap_or_else(|| match mode {
            _ if mode.is_vector() => {
                self.lane_by_lane(mode, &operands, |this, lane, x| this.fused_multiply_add(lane, [x[0], x[1], x[2]]))
            }
            Mode::HF => {
                self.half_in(Mode::DF, &operands, |this, x| this.fused_multiply_add(Mode::DF, [x[0], x[1], x[2]]))
            }
            _ => self.math_call("fma", mode, &inputs),
        })
    }

    /// Computes a half-precision result in a mode so wide that rounding twice does no harm.
    fn half_in(&mut self, wide: Mode, operands: &[Rtx], compute: impl FnOnce(&mut Self, &[Rtx]) -> Rtx) -> Rtx {
        let operands: Vec<_> = operands.iter().map(|&x| self.convert_float(wide, Mode::HF, x)).collect();
        let result = compute(self, &operands);
        self.convert_float(Mode::HF, wide, result)
    }

    /// Does a vector operation that the target lacks on each lane, in memory.
    fn lane_by_lane(&mut self, mode: Mode, operands: &[Rtx], compute: impl Fn(&mut Self, Mode, &[Rtx]) -> Rtx) -> Rtx {
        let (lane, result) = (mode.element(), self.stack_temporary(mode));
        let copies: Vec<_> = operands.iter().map(|_| self.stack_temporary(mode)).collect();
        copies.iter().zip(operands).for_each(|(&copy, &x)| self.emit_move(copy, x));
        for offset in (0..i64::from(mode.bytes())).step_by(lane.bytes() as usize) {
            let places: Vec<_> = copies.iter().map(|&copy| self.offset_mem(copy, lane, offset)).collect();
            let lanes: Vec<_> = places.into_iter().map(|place| self.copy_to_variable(lane, place)).collect();
            let (value, place) = (compute(self, lane, &lanes), self.offset_mem(result, lane, offset));
            self.emit_move(place, value);
        }
        self.copy_to_variable(mode, result)
    }

    fn math_call(&mut self, name: &str, mode: Mode, inputs: &[Input]) -> Rtx {
        let suffix = match mode {
            Mode::SF => "f",
            Mode::DF => "",
            _ if mode == self.target.layout().long_double => "l",
            _ => "f128",
        };
        self.pure_call(&format!("{name}{suffix}"), mode, inputs)
    }

    fn sign_word_mode(&self, mode: Mode) -> Mode {
        Mode::int(mode.bits().min(self.word_mode().bits())).expect("every float is as wide as some integer")
    }

    /// The most significant word of a float, or all of a narrower one.
    fn sign_word(&mut self, mode: Mode, x: Rtx) -> (Mode, Rtx) {
        let integer = self.sign_word_mode(mode);
        (
            integer,
            if self.word_count(mode) == 1 {
                self.bitcast(integer, mode, x)
            } else {
                self.words(mode, x)[self.word_count(mode) as usize - 1]
            },
        )
    }

    fn change_sign_word(&mut self, mode: Mode, x: Rtx, change: impl FnOnce(&mut Self, Rtx) -> Rtx) -> Rtx {
        if self.word_count(mode) == 1 {
            let (integer, bits) = self.sign_word(mode, x);
            let changed = change(self, bits);
            return self.bitcast(mode, integer, changed);
        }
        let mut words = self.words(mode, x);
        let top = words.len() - 1;
        words[top] = change(self, words[top]);
        self.join_words(mode, &words)
    }

    pub fn conversion(&mut self, conversion: Conversion, to: Mode, from: Mode, x: Rtx) -> Rtx {
        use Conversion::*;
        if let Some(bits) = self.constant_bits(from, x).and_then(|bits| conversion.fold(from, to, bits)) {
            return self.constant(to, bits);
        }
        match conversion {
            Bitcast => self.bitcast(to, from, x),
            Truncate | SignExtend | ZeroExtend => self.convert(to, from, x, conversion == SignExtend),
            FloatExtend | FloatTruncate => self.convert_float(to, from, x),
            SignedToFloat | UnsignedToFloat => self.int_to_float(to, from, x, conversion == SignedToFloat),
            FloatToSigned | FloatToUnsigned => self.float_to_int(to, from, x, conversion == FloatToSigned),
        }
    }

    fn try_conversion(&mut self, name: &str, to: Mode, from: Mode, x: Rtx) -> Option<Rtx> {
        self.try_pattern(self.find(name, &[from, to], "2")?, to, &[(from, x)])
    }

    fn convert_float(&mut self, to: Mode, from: Mode, x: Rtx) -> Rtx {
        let name = if to.bits() > from.bits() { "extend" } else { "trunc" };
        self.try_conversion(name, to, from, x)
            .unwrap_or_else(|| self.libgcc_call(name, &[from, to], "2", to, &[(from, x)]))
    }

    /// The integer modes, at least as wide as `mode`, that can stand in for it, each with whether it is then signed.
    fn integer_stand_ins(mode: Mode, signed: bool) -> impl Iterator<Item = (Mode, bool)> {
        std::iter::once((mode, signed)).chain(mode.wider().map(|wide| (wide, true)))
    }

    fn int_to_float(&mut self, to: Mode, from: Mode, x: Rtx, signed: bool) -> Rtx {
        for (wide, as_signed) in Self::integer_stand_ins(from, signed) {
            let Some(code) = self.find(if as_signed { "float" } else { "floatuns" }, &[wide, to], "2") else {
                continue;
            };
            let x = self.convert(wide, from, x, signed);
            if let Some(result) = self.try_pattern(code, to, &[(wide, x)]) {
                return result;
            }
        }
        if to == Mode::HF {
            // Every integer that does not overflow half precision is exact in single precision.
            let single = self.int_to_float(Mode::SF, from, x, signed);
            return self.convert_float(to, Mode::SF, single);
        }
        let wide = if from.bits() < 32 { Mode::SI } else { from };
        let x = self.convert(wide, from, x, signed);
        self.libgcc_call(if signed { "float" } else { "floatun" }, &[wide, to], "", to, &[(wide, x)])
    }

    fn float_to_int(&mut self, to: Mode, from: Mode, x: Rtx, signed: bool) -> Rtx {
        for (wide, as_signed) in Self::integer_stand_ins(to, signed) {
            if let Some(result) =
                self.try_conversion(if as_signed { "fix_trunc" } else { "fixuns_trunc" }, wide, from, x)
            {
                return self.lowpart(to, wide, result);
            }
        }
        if from == Mode::HF {
            let single = self.convert_float(Mode::SF, from, x);
            return self.float_to_int(to, Mode::SF, single, signed);
        }
        let wide = if to.bits() < 32 { Mode::SI } else { to };
        let result = self.libgcc_call(if signed { "fix" } else { "fixuns" }, &[from, wide], "", wide, &[(from, x)]);
        self.lowpart(to, wide, result)
    }

    /// A float comparison that the target lacks, in terms of simpler ones.
    pub(super) fn float_condition(&mut self, condition: Condition) -> Condition {
        use Comparison::*;
        let Condition { comparison, mode, left, right } = condition;
        let word = self.word_mode();
        let with = |comparison| Condition { comparison, ..condition };
        let has_hardware = self.find("cbranch", &[mode], "4").or_else(|| self.find("cstore", &[mode], "4")).is_some();
        let flag = match comparison {
            _ if mode == Mode::HF && !has_hardware => {
                let [left, right] = [left, right].map(|x| self.convert_float(Mode::SF, mode, x));
                return Condition { comparison, mode: Mode::SF, left, right };
            }
            Ltgt => return self.float_condition(with(Uneq)).inverted(),
            Ordered => return self.float_condition(with(Unordered)).inverted(),
            Unordered if has_hardware => {
                let [left, right] =
                    [left, right].map(|x| self.flag(Condition { comparison: Ne, mode, left: x, right: x }));
                self.binary(BinaryOp::Or, word, left, right)
            }
            // The ordinary comparison raises an exception for a NaN, so it must not see one.
            Uneq | Unlt | Unle | Ungt | Unge => {
                let ordinary =
                    [(Uneq, Eq), (Unlt, Lt), (Unle, Le), (Ungt, Gt)].into_iter().find(|it| it.0 == comparison);
                let (one, done) = (self.int(1), self.new_label());
                let result = self.copy_to_variable(word, one);
                self.branch(with(Unordered), done, 0.05);
                let holds = self.flag(with(ordinary.map_or(Ge, |it| it.1)));
                self.emit_move(result, holds);
                self.place_label(done);
                self.copy_to_reg(word, result)
            }
            // Each of libgcc's routines gives a number that compares with zero as its operands do with each other.
            _ => {
                let (name, test) =
                    if comparison == Unordered { ("unord".into(), Ne) } else { (comparison.to_string(), comparison) };
                let order = self.libgcc_call(&name, &[mode], "2", Mode::SI, &[(mode, left), (mode, right)]);
                return self.versus_zero(test, Mode::SI, order);
            }
        };
        self.versus_zero(Ne, word, flag)
    }
}
