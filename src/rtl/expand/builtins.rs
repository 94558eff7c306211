//! The builtins of the machine description. One whose arguments are constants is evaluated, if its RTL says what it does.

use super::Expander;
use crate::diagnostics::msg;
use crate::gimple::Stmt;
use crate::rtl::emit::{Computer, Emitted, Emitter};
use crate::rtl::{Code, InsnCode, InsnKind, Pool, Rtx};
use crate::support::mode::Mode;

impl Expander<'_> {
    pub(super) fn target_builtin(&mut self, stmt: Stmt, id: u32) {
        if self.emitter.machine().is_pattern_builtin(id) {
            if self.pattern_builtin(stmt, id).is_none() {
                self.error(msg!("the extensions of this function cannot do what an intrinsic asks"));
            }
            return;
        }
        let (data, builtin) = (&self.source[stmt], self.emitter.machine().builtin(id));
        let (code, result) = (builtin.pattern, data.results().next());
        let mut inputs = Vec::new();
        for (number, &arg) in (usize::from(result.is_some())..).zip(&data.args) {
            let (mode, value) = (self.mode(arg), self.value(arg));
            let wanted = reinterpreted(mode, self.emitter.operand_mode(code, number, mode));
            inputs.push((wanted, self.emitter.lowpart(wanted, mode, value)));
        }
        let emitted = match result {
            Some(result) => {
                let mode = self.mode(result);
                let own = reinterpreted(mode, self.emitter.operand_mode(code, 0, mode));
                let folded = self.options.optimize().then(|| evaluate(&mut self.emitter, code, own, &inputs)).flatten();
                folded.or_else(|| call(&mut self.emitter, code, own, &inputs)).map(|value| {
                    let value = self.emitter.lowpart(mode, own, value);
                    self.define(result, value)
                })
            }
            None => self.emitter.try_effect(code, &[], &inputs),
        };
        if emitted.is_none() {
            self.error(msg!("invalid argument to built-in function '{0}'", builtin.name));
        }
    }

    /// A first result is the pattern's first operand, and a second its last.
    fn pattern_builtin(&mut self, stmt: Stmt, id: u32) -> Option<()> {
        let (data, code) = (&self.source[stmt], self.emitter.machine().pattern_of_builtin(id)?);
        let mut inputs = self.inputs(&data.args);
        let Some(result) = data.results().next() else { return self.emitter.try_effect(code, &[], &inputs) };
        for output in data.results().skip(1) {
            let register = self.emitter.pseudo(self.mode(output));
            self.define(output, register);
            inputs.push((self.mode(output), register));
        }
        let value = self.emitter.try_pattern(code, self.mode(result), &inputs)?;
        self.define(result, value);
        Some(())
    }
}

/// C may pass an integer for a vector of the same size, or the other way round.
fn reinterpreted(mode: Mode, operand_mode: Mode) -> Mode {
    let is_alike = mode.bits() == operand_mode.bits() && !mode.is_scalable() && !operand_mode.is_scalable();
    if is_alike && (mode.is_vector() || operand_mode.is_vector()) { operand_mode } else { mode }
}

/// Emits the pattern, and notes it if the result is an extension.
fn call(emitter: &mut Emitter, code: InsnCode, mode: Mode, inputs: &[(Mode, Rtx)]) -> Option<Rtx> {
    let value = emitter.try_pattern(code, mode, inputs)?;
    let pool = &emitter.func.pool;
    if let Some(Emitted::Insn(last)) = emitter.sequence.last()
        && emitter.machine().is_instruction(code)
        && let Some([word, source]) = first_set(pool, last.pattern)
        && let Some([narrow]) = pool.unpack(source, Code::SignExtend)
        && pool.mode(word) == emitter.word_mode()
        && pool.mode(narrow).is_int()
    {
        emitter.note_extension(word, pool.mode(narrow), true);
    }
    Some(value)
}

fn first_set(pool: &Pool, pattern: Rtx) -> Option<[Rtx; 2]> {
    pool.unpack(pool.elements(pattern).next()?, Code::Set)
}

/// The constant that the pattern gives for constant inputs, if it has no other effect then. Nothing stays emitted.
fn evaluate(emitter: &mut Emitter, code: InsnCode, mode: Mode, inputs: &[(Mode, Rtx)]) -> Option<Rtx> {
    let is_constant = |&(mode, x): &(Mode, Rtx)| emitter.constant_bits(mode, x).is_some();
    let own = emitter.operand_mode(code, 0, mode);
    if !inputs.iter().all(is_constant) || (own != mode && !(own.is_int() && mode.is_int())) {
        return None;
    }
    let start = emitter.sequence.len();
    let value = emitter.attempt(|emitter| interpret(emitter, code, own, inputs))?;
    emitter.sequence.truncate(start);
    Some(if own == mode { value } else { emitter.convert(mode, own, value, false) })
}

fn interpret(emitter: &mut Emitter, code: InsnCode, mode: Mode, inputs: &[(Mode, Rtx)]) -> Option<Rtx> {
    let (machine, start) = (emitter.machine(), emitter.sequence.len());
    let (mut operands, mut known) = (vec![emitter.pseudo(mode)], Vec::new());
    for (number, &(mode, x)) in (1..).zip(inputs) {
        let wanted = emitter.operand_mode(code, number, mode);
        let x = if wanted.is_int() && mode.is_int() { emitter.convert(wanted, mode, x, false) } else { x };
        let register = emitter.pseudo(wanted);
        let operand = [x, register].into_iter().find(|&it| machine.accepts(emitter.func, code, number, it))?;
        operands.push(operand);
        known.push((register, x));
    }
    machine.generate(emitter, code, &operands).then_some(())?;
    for emitted in emitter.sequence.split_off(start) {
        let Emitted::Insn(insn) = emitted else { return None };
        let pool = &emitter.func.pool;
        if insn.kind != InsnKind::Plain || pool.has_side_effects(insn.pattern) || pool.mentions_mem(insn.pattern) {
            return None;
        }
        let effects = pool.elements(insn.pattern).filter(|&it| !matches!(pool.code(it), Code::Use | Code::Clobber));
        let sets = effects.map(|it| pool.unpack::<2>(it, Code::Set)).collect::<Option<Vec<_>>>()?;
        let before = known.clone();
        for [destination, source] in sets {
            let (mode, reg) = (emitter.func.pool.mode(destination), emitter.func.pool.as_reg(destination)?);
            let mut computer = Computer::new(emitter);
            before.iter().for_each(|&(register, value)| computer.assume(register, value));
            let value = computer.expression(source, mode).ok()?;
            if reg.is_hard() {
                // Such as a sticky flag that these inputs do not raise.
                (emitter.func.pool.as_reg(value) == Some(reg)).then_some(())?;
            } else {
                emitter.constant_bits(mode, value)?;
                known.push((destination, value));
            }
        }
    }
    known.iter().rfind(|it| it.0 == operands[0]).map(|it| it.1)
}
