//! Patterns by their standard names, and fitting values to their operands.

use super::Emitter;
use crate::md::Machine;
use crate::rtl::{Code, InsnCode, Rtx};
use crate::support::mode::Mode;
use smallvec::SmallVec;
use std::fmt::{self, Write};

/// A value and its mode, which a `const_int` does not carry. The mode of a label or an operator is `VOID`.
pub type Input = (Mode, Rtx);

struct LowerCase(SmallVec<[u8; 48]>);

impl Write for LowerCase {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
        Ok(())
    }
}

/// The pattern whose name is made of these parts, such as `extend`, `SI`, `DI` and `2`.
pub fn standard_pattern(machine: &Machine, prefix: &str, modes: &[Mode], suffix: &str) -> Option<InsnCode> {
    let mut name = LowerCase(SmallVec::from_slice(prefix.as_bytes()));
    modes.iter().try_for_each(|mode| mode.write_name(&mut name)).ok()?;
    name.0.extend_from_slice(suffix.as_bytes());
    machine.named(str::from_utf8(&name.0).ok()?)
}

/// The pattern that does an arithmetic operation in exactly this mode.
pub fn operation_pattern(machine: &Machine, code: Code, mode: Mode) -> Option<InsnCode> {
    let (prefix, suffix) = operation_name(code, mode)?;
    standard_pattern(machine, prefix, &[mode], suffix)
}

/// What comes before and after the mode in the name of an operation's pattern.
pub fn operation_name(code: Code, mode: Mode) -> Option<(&'static str, &'static str)> {
    let is_float = mode.element().is_float();
    Some(match code {
        Code::Neg => ("neg", "2"),
        Code::Not => ("one_cmpl", "2"),
        Code::Abs => ("abs", "2"),
        Code::Clz => ("clz", "2"),
        Code::Ctz => ("ctz", "2"),
        Code::Clrsb => ("clrsb", "2"),
        Code::Ffs => ("ffs", "2"),
        Code::Popcount => ("popcount", "2"),
        Code::Parity => ("parity", "2"),
        Code::Bswap => ("bswap", "2"),
        Code::Sqrt => ("sqrt", "2"),
        Code::Plus => ("add", "3"),
        Code::Minus => ("sub", "3"),
        Code::Mult => ("mul", "3"),
        Code::Div => ("div", "3"),
        Code::Udiv => ("udiv", "3"),
        Code::Mod => ("mod", "3"),
        Code::Umod => ("umod", "3"),
        Code::And => ("and", "3"),
        Code::Ior => ("ior", "3"),
        Code::Xor => ("xor", "3"),
        Code::Ashift => ("ashl", "3"),
        Code::Lshiftrt => ("lshr", "3"),
        Code::Ashiftrt => ("ashr", "3"),
        Code::Rotate => ("rotl", "3"),
        Code::Rotatert => ("rotr", "3"),
        Code::Smin if is_float => ("fmin", "3"),
        Code::Smax if is_float => ("fmax", "3"),
        Code::Smin => ("smin", "3"),
        Code::Smax => ("smax", "3"),
        Code::Umin => ("umin", "3"),
        Code::Umax => ("umax", "3"),
        Code::SmulHighpart => ("smul", "3_highpart"),
        Code::UmulHighpart => ("umul", "3_highpart"),
        Code::SsPlus => ("ssadd", "3"),
        Code::UsPlus => ("usadd", "3"),
        Code::SsMinus => ("sssub", "3"),
        Code::UsMinus => ("ussub", "3"),
        Code::Copysign => ("copysign", "3"),
        Code::Fma => ("fma", "4"),
        Code::IfThenElse => ("mov", "cc"),
        _ => return None,
    })
}

impl Emitter<'_> {
    pub fn find(&self, prefix: &str, modes: &[Mode], suffix: &str) -> Option<InsnCode> {
        standard_pattern(self.machine(), prefix, modes, suffix).filter(|&code| self.machine().offers(self.func, code))
    }

    pub fn has_operation(&self, code: impl Into<Code>, mode: Mode) -> bool {
        operation_pattern(self.machine(), code.into(), mode).is_some()
    }

    /// Does an operation by its own pattern, if there is one and it does not fail.
    pub(super) fn try_operation(&mut self, code: impl Into<Code>, mode: Mode, inputs: &[Input]) -> Option<Rtx> {
        self.try_pattern(operation_pattern(self.machine(), code.into(), mode)?, mode, inputs)
    }

    /// Emits a pattern whose operand 0 is its result, and gives that in `mode`. An integer of another width is zero-extended.
    pub fn try_pattern(&mut self, code: InsnCode, mode: Mode, inputs: &[Input]) -> Option<Rtx> {
        let result_mode = self.operand_mode(code, 0, mode);
        let result = self.pseudo(result_mode);
        self.try_effect(code, &[result], inputs)?;
        Some(if result_mode.is_int() && mode.is_int() {
            self.convert(mode, result_mode, result, false)
        } else {
            result
        })
    }

    /// Emits a pattern whose operands are the outputs and then the inputs. Operands that it lacks are left off.
    pub fn try_effect(&mut self, code: InsnCode, outputs: &[Rtx], inputs: &[Input]) -> Option<()> {
        let operands = outputs.iter().map(|&x| (Mode::VOID, x)).chain(inputs.iter().copied());
        self.remembering(Some(code), operands, |this| this.expand_pattern(code, outputs, inputs))
    }

    fn expand_pattern(&mut self, code: InsnCode, outputs: &[Rtx], inputs: &[Input]) -> Option<()> {
        self.attempt(|this| {
            let machine = this.machine();
            let wanted = machine.pattern(code).operands.iter().skip(outputs.len()).take_while(|it| !it.is_scratch);
            let mut operands = SmallVec::<[Rtx; 8]>::from_slice(outputs);
            for (&(mode, x), _) in inputs.iter().zip(wanted) {
                operands.push(this.fit(code, operands.len(), mode, x)?);
            }
            machine.generate(this, code, &operands).then_some(())
        })
    }

    /// The mode that a pattern wants for an operand, or `default` if it does not say.
    pub fn operand_mode(&self, code: InsnCode, index: usize, default: Mode) -> Mode {
        let operand = self.machine().pattern(code).operands.get(index);
        operand.map(|operand| operand.mode).filter(|&mode| mode != Mode::VOID).unwrap_or(default)
    }

    /// `x` in a form that the predicate of an operand accepts.
    pub(super) fn fit(&mut self, code: InsnCode, index: usize, mode: Mode, mut x: Rtx) -> Option<Rtx> {
        let machine = self.machine();
        if mode == Mode::VOID {
            let is_label = self.func.pool.code(x) == Code::CodeLabel;
            return (is_label || machine.accepts(self.func, code, index, x)).then_some(x);
        }
        let wanted = self.operand_mode(code, index, mode);
        if wanted.is_int() && mode.is_int() {
            x = self.convert(wanted, mode, x, false);
        }
        if !self.is_group(x) && machine.accepts(self.func, code, index, x) {
            return Some(x);
        }
        x = match self.func.pool.as_mem(x) {
            Some((address, attrs)) if machine.pattern(code).operands[index].mode == Mode::BLK || attrs.is_volatile => {
                let address = self.force_reg(self.pointer_mode(), address);
                self.func.pool.with_operands(x, &[address])
            }
            _ => self.force_reg(wanted, x),
        };
        machine.accepts(self.func, code, index, x).then_some(x)
    }

    /// The modes up to a word in which a narrow integer operation can be done instead. The word comes first.
    pub(super) fn promotions(&self, mode: Mode) -> impl Iterator<Item = Mode> + use<> {
        let word = self.word_mode();
        let wider = std::iter::once(word).chain(Mode::INTEGERS.into_iter().filter(move |it| it.bits() < word.bits()));
        wider.filter(move |it| mode.is_int() && it.bits() > mode.bits())
    }
}
