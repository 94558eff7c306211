//! Inline assembly. Each operand is given a form that its constraint can accept, and the allocator does the rest.

use super::Expander;
use super::control::Way;
use crate::diagnostics::{Message, msg};
use crate::gimple::{Access, Asm, AsmData, AsmOperand, Stmt, Value};
use crate::md::{Constraints, OperandConstraint};
use crate::rtl::{Code, InsnKind, Reg, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// What one operand may be, in each alternative.
fn choices(constraints: &Constraints, operand: usize) -> impl Iterator<Item = &OperandConstraint> {
    constraints.alternatives.iter().map(move |alternative| &alternative.operands[operand])
}

impl Expander<'_> {
    pub(super) fn asm(&mut self, stmt: Stmt, asm: Asm) {
        if self.source.asms[asm].labels == 0 {
            return self.asm_insn(stmt, asm, None);
        }
        // The outputs may be phi arguments, so they need their registers before the edges are made.
        for result in self.source[stmt].results() {
            let register = self.emitter.pseudo(self.mode(result));
            self.define(result, register);
        }
        self.with_ways(self.source[stmt].block, |this, ways| this.asm_insn(stmt, asm, Some(ways)));
    }

    fn asm_insn(&mut self, stmt: Stmt, asm: Asm, ways: Option<&[Way]>) {
        let data = &self.source.asms[asm];
        let (pattern, outputs) = match self.asm_pattern(stmt, data) {
            Ok(parts) => parts,
            Err(message) => return self.error(message),
        };
        self.emitter.emit(InsnKind::Asm(data.clone()), pattern);
        if let Some(ways) = ways {
            return Way::reach_all(&mut self.emitter, ways.iter().copied());
        }
        for (result, output) in self.source[stmt].results().zip(outputs) {
            let is_pseudo = self.emitter.pseudo_data(output).is_some();
            let x = if is_pseudo { output } else { self.emitter.copy_to_reg(self.mode(result), output) };
            self.define(result, x);
        }
    }

    /// The insn's pattern, and the registers of its results.
    fn asm_pattern(&mut self, stmt: Stmt, data: &AsmData) -> Result<(Rtx, Vec<Rtx>), Message> {
        let texts: Vec<_> = data.outputs.iter().chain(&data.inputs).map(|operand| &*operand.constraint).collect();
        let constraints = self.emitter.machine().parse_constraints(&texts)?;
        let (inputs, output_addresses) = self.source[stmt].args.split_at(data.inputs.len());
        let (mut results, mut output_addresses) = (self.source[stmt].results(), output_addresses.iter());
        let (mut elements, mut result_registers) = (Vec::new(), Vec::new());
        for (number, operand) in data.outputs.iter().enumerate() {
            let output = if let Some(bytes) = operand.memory {
                self.asm_memory(
                    *output_addresses.next().expect("an address for each memory output"),
                    bytes,
                    &constraints,
                    number,
                )
            } else {
                let register =
                    self.asm_output(results.next().expect("a result for each register output"), operand, data)?;
                result_registers.push(register);
                register
            };
            let pool = &mut self.emitter.func.pool;
            let value = pool.numbered(Code::AsmOutput, pool.mode(output), &[], number as u32);
            elements.push(pool.set(output, value));
        }

        let mut pinned = Vec::new();
        for (number, (operand, &value)) in (data.outputs.len()..).zip(data.inputs.iter().zip(inputs)) {
            let tied =
                choices(&constraints, number).find_map(|it| it.tied_to).and_then(|output| data.outputs.get(output));
            let input = if let Some(bytes) = operand.memory {
                self.asm_memory(value, bytes, &constraints, number)
            } else if let Some(name) = tied.and_then(|output| output.register.as_ref()).or(operand.register.as_ref()) {
                let (mode, x) = self.asm_register_value(value, tied.is_some());
                let register = self.named_register(name)?;
                pinned.push((self.emitter.func.pool.reg(mode, register), x));
                pinned[pinned.len() - 1].0
            } else {
                self.asm_input(value, &constraints, number, tied.is_some())?
            };
            elements.push(self.emitter.func.pool.make(Code::Use, Mode::VOID, &[input]));
        }
        pinned.into_iter().for_each(|(register, x)| self.emitter.emit_move(register, x));
        for name in data.clobbers.iter().filter(|&name| name != "cc") {
            elements.push(self.asm_clobber(name)?);
        }
        Ok((self.emitter.func.pool.make(Code::Parallel, Mode::VOID, &elements), result_registers))
    }

    fn named_register(&self, name: &str) -> Result<Reg, Message> {
        let register = self.emitter.machine().registers().lookup(name.trim_start_matches(['%', '#']));
        register.ok_or_else(|| msg!("unknown register name '{0}' in 'asm'", name))
    }

    fn asm_output(&mut self, result: Value, operand: &AsmOperand, data: &AsmData) -> Result<Rtx, Message> {
        let mode = self.mode(result);
        match &operand.register {
            Some(_) if data.labels > 0 => Err(msg!("a register variable cannot be an output of 'asm goto'")),
            Some(name) => self.named_register(name).map(|register| self.emitter.func.pool.reg(mode, register)),
            None if data.labels > 0 => Ok(self.value(result)),
            None => Ok(self.emitter.pseudo(mode)),
        }
    }

    /// A value for a register. Hand-written code expects narrow values to be extended as the target always keeps them.
    fn asm_register_value(&mut self, value: Value, is_tied: bool) -> (Mode, Rtx) {
        let (mode, word, x) = (self.mode(value), self.emitter.word_mode(), self.value(value));
        if is_tied || !mode.is_int() || mode.bits() >= word.bits() || !self.emitter.prefers_sign_extension(mode) {
            return (mode, self.emitter.force_reg(mode, x));
        }
        let extended = self.emitter.convert(word, mode, x, true);
        (word, self.emitter.force_reg(word, extended))
    }

    fn asm_input(
        &mut self,
        value: Value,
        constraints: &Constraints,
        number: usize,
        is_tied: bool,
    ) -> Result<Rtx, Message> {
        let (mode, x) = (self.mode(value), self.value(value));
        if self.emitter.func.pool.code(x).is_constant() && self.satisfies(constraints, number, x) {
            return Ok(x);
        }
        if is_tied || choices(constraints, number).any(|it| !it.registers.is_empty() || it.anything || it.address) {
            return Ok(self.asm_register_value(value, is_tied).1);
        }
        if !choices(constraints, number).any(|it| it.allows_memory) {
            return Err(msg!("impossible constraint in 'asm'"));
        }
        let copy = self.emitter.stack_temporary(mode);
        self.emitter.emit_move(copy, x);
        Ok(self.emitter.legitimize_mem(copy))
    }

    fn satisfies(&mut self, constraints: &Constraints, number: usize, x: Rtx) -> bool {
        let machine = self.emitter.machine();
        choices(constraints, number).any(|it| it.anything || machine.satisfies(self.emitter.func, it, x))
    }

    fn asm_memory(&mut self, address: Value, bytes: u64, constraints: &Constraints, number: usize) -> Rtx {
        let fitting = Mode::INTEGERS
            .into_iter()
            .find(|&mode| u64::from(mode.bytes()) == bytes && !self.emitter.is_multiword(mode));
        let mem = self.memory(fitting.unwrap_or(Mode::BLK), address, Access::aligned(Align::BYTE));
        let address = self.emitter.func.pool.operand(mem, 0);
        if fitting.is_some_and(|mode| self.emitter.is_legitimate(mode, address))
            && self.satisfies(constraints, number, mem)
        {
            return mem;
        }
        let register = self.emitter.copy_to_reg(self.emitter.pointer_mode(), address);
        self.emitter.func.pool.with_operands(mem, &[register])
    }

    fn asm_clobber(&mut self, name: &str) -> Result<Rtx, Message> {
        if name == "memory" {
            return Ok(self.emitter.memory_clobber());
        }
        let register = self.named_register(name)?;
        let bytes = self.emitter.machine().registers().bank(register).size;
        let mode = Mode::int(8 * bytes).unwrap_or(self.emitter.word_mode());
        let register = self.emitter.func.pool.reg(mode, register);
        Ok(self.emitter.func.pool.make(Code::Clobber, Mode::VOID, &[register]))
    }
}
