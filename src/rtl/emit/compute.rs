//! Computes arbitrary RTL with the instructions that the description has, operation by operation.
//!
//! This is how an instruction is emulated. As the emitter folds constants, it is also how one is evaluated.
//! An `unspec` becomes a call of the C function that the description gives as its meaning.

use hashbrown::HashMap;

use super::{Condition, Emitter};
use crate::diagnostics::{Message, msg};
use crate::gimple::{Effects, Type};
use crate::rtl::{Code, Rtx};
use crate::support::arith::{BinaryOp, Comparison, Conversion};
use crate::support::mode::Mode;

pub struct Computer<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    word: Mode,
    /// What has been computed, and the registers whose values were assumed.
    values: HashMap<Rtx, Rtx>,
    /// The destinations and values to store once everything has been read.
    updates: Vec<(Rtx, Rtx)>,
}

type Computed<T> = Result<T, Message>;

impl<'e, 'a> Computer<'e, 'a> {
    pub fn new(emitter: &'e mut Emitter<'a>) -> Self {
        Self { word: emitter.word_mode(), emitter, values: HashMap::new(), updates: Vec::new() }
    }

    /// Takes `register` to hold `value` from now on.
    pub fn assume(&mut self, register: Rtx, value: Rtx) {
        self.values.insert(register, value);
    }

    /// Emits what computes the expression `x`, which is used in `mode`.
    pub fn expression(&mut self, x: Rtx, mode: Mode) -> Computed<Rtx> {
        let x = self.scalarize(x)?;
        self.value(x, mode)
    }

    fn scalarize(&mut self, x: Rtx) -> Computed<Rtx> {
        self.emitter.func.pool.scalarize(x).map_err(|code| msg!("'{0}' is not supported", code))
    }

    /// Emits what does all that an insn's pattern does.
    pub fn pattern(&mut self, pattern: Rtx) -> Computed<()> {
        let (pattern, mut branch) = (self.scalarize(pattern)?, None);
        for element in Vec::from_iter(self.emitter.func.pool.elements(pattern)) {
            let pool = &self.emitter.func.pool;
            match (pool.code(element), pool.operands(element)) {
                (Code::Use | Code::Clobber | Code::Prefetch, _) => {}
                (Code::Set, &[destination, source]) if pool.code(destination) == Code::Pc => {
                    branch = Some(self.jump(source)?)
                }
                (Code::Set, &[destination, source]) => self.set(destination, source)?,
                (Code::Unspec | Code::UnspecVolatile, _) => drop(self.meaning(element, None)?),
                (code, _) => return Err(msg!("'{0}' is not supported", code)),
            }
        }
        for (destination, value) in std::mem::take(&mut self.updates) {
            self.emitter.emit_move(destination, value);
        }
        if let Some((condition, label)) = branch {
            self.emitter.branch(condition, label, 0.5);
        }
        Ok(())
    }

    fn set(&mut self, destination: Rtx, source: Rtx) -> Computed<()> {
        let pool = &self.emitter.func.pool;
        let mode = pool.mode(destination);
        let update = match (pool.code(destination), pool.operands(destination)) {
            (Code::Reg | Code::Subreg, _) => (destination, self.value(source, mode)?),
            (Code::Mem, _) => (self.memory(destination)?, self.value(source, mode)?),
            (Code::ZeroExtract, &[whole, width, position]) if let Some(width @ 1..64) = pool.as_int(width) => {
                let mode = pool.mode(whole);
                let (old, new, position) =
                    (self.value(whole, mode)?, self.in_mode(source, mode)?, self.in_mode(position, mode)?);
                let old_field = self.emitter.binary(BinaryOp::LShr, mode, old, position);
                let change = self.emitter.binary(BinaryOp::Xor, mode, old_field, new);
                let change = self.emitter.binary_constant(BinaryOp::And, mode, change, (1 << width) - 1);
                let change = self.emitter.binary(BinaryOp::Shl, mode, change, position);
                (whole, self.emitter.binary(BinaryOp::Xor, mode, old, change))
            }
            (code, _) => return Err(msg!("'{0}' is not supported", code)),
        };
        // Another set of the same pattern may overwrite the register that the value is in.
        let value = self.emitter.copy_to_variable(self.emitter.func.pool.mode(update.0), update.1);
        self.updates.push((update.0, value));
        Ok(())
    }

    fn jump(&mut self, source: Rtx) -> Computed<(Condition, Rtx)> {
        let pool = &self.emitter.func.pool;
        let parts = pool.unpack(source, Code::IfThenElse).and_then(|[test, then, otherwise]| {
            let label = |x| pool.unpack(x, Code::LabelRef).map(|[label]| label);
            Some((test, label(then).or(label(otherwise))?, label(then).is_some()))
        });
        let (test, label, sense) = parts.ok_or_else(|| msg!("it is a jump without a condition"))?;
        let (condition, word) = (self.condition(test)?, self.word);
        let flag = self.emitter.flag(condition);
        Ok((self.emitter.versus_zero(if sense { Comparison::Ne } else { Comparison::Eq }, word, flag), label))
    }

    fn condition(&mut self, test: Rtx) -> Computed<Condition> {
        let (pool, word) = (&self.emitter.func.pool, self.word);
        let mode_of =
            |parts: &[Rtx]| parts.iter().map(|&x| pool.mode(x)).find(|mode| *mode != Mode::VOID).unwrap_or(word);
        if let (Some(comparison), &[left, right]) = (pool.code(test).comparison(), pool.operands(test)) {
            let mode = mode_of(&[left, right]);
            return Ok(Condition { comparison, mode, left: self.value(left, mode)?, right: self.value(right, mode)? });
        }
        let mode = mode_of(&[test]);
        self.value(test, mode).map(|value| self.emitter.versus_zero(Comparison::Ne, mode, value))
    }

    /// `memory` with its address in a register of its own.
    fn memory(&mut self, memory: Rtx) -> Computed<Rtx> {
        let (pool, pointer) = (&self.emitter.func.pool, self.emitter.pointer_mode());
        let (mut address, size) = (pool.operand(memory, 0), i128::from(pool.mode(memory).bytes()));
        let code = pool.code(address);
        if code.is_auto_increment() {
            let (base, sum) = (pool.operand(address, 0), pool.operands(address).get(1).copied());
            let step = if matches!(code, Code::PreInc | Code::PostInc) { size } else { -size };
            let new = match sum {
                Some(sum) => self.value(sum, pointer)?,
                None => self.emitter.binary_constant(BinaryOp::Add, pointer, base, step),
            };
            self.updates.push((base, new));
            address = if matches!(code, Code::PreInc | Code::PreDec | Code::PreModify) { new } else { base };
        }
        let address = self.value(address, pointer)?;
        let address = self.emitter.copy_to_reg(pointer, address);
        Ok(self.emitter.func.pool.with_operands(memory, &[address]))
    }

    /// `x`, zero-extended or truncated to `mode`.
    fn in_mode(&mut self, x: Rtx, mode: Mode) -> Computed<Rtx> {
        let own = self.own_mode(x, mode);
        self.value(x, own).map(|value| if own == mode { value } else { self.emitter.convert(mode, own, value, false) })
    }

    fn own_mode(&self, x: Rtx, default: Mode) -> Mode {
        Some(self.emitter.func.pool.mode(x)).filter(|mode| *mode != Mode::VOID).unwrap_or(default)
    }

    /// `mode` is the one in which `x` is used.
    fn value(&mut self, x: Rtx, mode: Mode) -> Computed<Rtx> {
        if let Some(&known) = self.values.get(&x) {
            return Ok(known);
        }
        let value = self.new_value(x, mode)?;
        if self.emitter.func.pool.mode(x) != Mode::VOID {
            self.values.insert(x, value);
        }
        Ok(value)
    }

    fn new_value(&mut self, x: Rtx, mode: Mode) -> Computed<Rtx> {
        let (pool, word) = (&self.emitter.func.pool, self.word);
        let (code, operands) = (pool.code(x), pool.operands(x).to_vec());
        let default = if code.unary_op().is_some() { mode } else { word };
        let inner = operands.first().map_or(mode, |&first| self.own_mode(first, default));
        Ok(match (code, &operands[..]) {
            _ if let Some(value) = pool.as_int(x).filter(|_| mode.is_int()) => {
                self.emitter.constant(mode, value as u128)
            }
            (Code::Subreg, &[whole]) if pool.as_lowpart(x).is_some() => {
                self.value(whole, inner).map(|it| self.emitter.lowpart(mode, inner, it))?
            }
            _ if self.emitter.is_register(x) || code.is_constant() => x,
            (Code::Mem, _) => self.memory(x).map(|memory| self.emitter.load(memory, None))?,
            (Code::Unspec | Code::UnspecVolatile, _) => {
                self.meaning(x, Some(mode))?.ok_or_else(|| msg!("it has no result"))?
            }
            (Code::Parallel, lanes) => self.join_lanes(mode, lanes)?,
            _ if let Some((vector, index)) = pool.as_lane(x) => self.lane(inner, vector, index)?,
            (Code::LoSum, &[_, symbol]) => symbol,
            (Code::IfThenElse, &[test, then, otherwise]) => {
                let (condition, then, otherwise) =
                    (self.condition(test)?, self.value(then, mode)?, self.value(otherwise, mode)?);
                self.emitter.select(condition, mode, then, otherwise)
            }
            (Code::Fma, &[a, b, c]) => {
                let operands = [self.value(a, mode)?, self.value(b, mode)?, self.value(c, mode)?];
                self.emitter.fused_multiply_add(mode, operands)
            }
            (Code::SignExtract | Code::ZeroExtract, &[whole, width, position]) => {
                self.field(mode, whole, width, position, code == Code::SignExtract)?
            }
            _ if code.comparison().is_some() => {
                let flag = self.condition(x).map(|condition| self.emitter.flag(condition))?;
                self.emitter.convert(mode, word, flag, false)
            }
            (_, &[a]) if let Some(op) = code.unary_op() => {
                let result = self.value(a, inner).map(|a| self.emitter.unary(op, inner, a))?;
                if inner == mode { result } else { self.emitter.convert(mode, inner, result, false) }
            }
            (_, &[a]) if let Some(conversion) = code.conversion() => {
                let a = self.value(a, inner)?;
                match conversion {
                    Conversion::Truncate | Conversion::ZeroExtend => self.emitter.convert(mode, inner, a, false),
                    Conversion::SignExtend => self.emitter.convert(mode, inner, a, true),
                    _ => self.emitter.conversion(conversion, mode, inner, a),
                }
            }
            (_, &[a, b]) if let Some(op) = code.binary_op() => {
                let (a, b) = (self.in_mode(a, mode)?, self.in_mode(b, mode)?);
                self.emitter.binary(op, mode, a, b)
            }
            _ => return Err(msg!("'{0}' is not supported", code)),
        })
    }

    /// The position of a lane's least significant bit.
    fn lane_position(&self, mode: Mode, index: u32) -> u32 {
        self.emitter.func.pool.subreg_position(mode.element(), mode, index * mode.element().bytes())
    }

    fn lane(&mut self, mode: Mode, vector: Rtx, index: u32) -> Computed<Rtx> {
        let (vector, position, element) = (self.value(vector, mode)?, self.lane_position(mode, index), mode.element());
        let (emitter, word) = (&mut *self.emitter, self.word);
        let words = match mode.bits() > word.bits() {
            true => emitter.words(mode, vector).to_vec(),
            false => vec![emitter.lowpart(word, mode, vector)],
        };
        let words = &words[(position / word.bits()) as usize..];
        if element.bits() > word.bits() {
            return Ok(emitter.join_words(element, &words[..emitter.word_count(element) as usize]));
        }
        let lowered = emitter.binary_constant(BinaryOp::LShr, word, words[0], (position % word.bits()).into());
        Ok(emitter.lowpart(element, word, lowered))
    }

    fn join_lanes(&mut self, mode: Mode, lanes: &[Rtx]) -> Computed<Rtx> {
        let (element, word) = (mode.element(), self.word);
        let mut words = vec![self.emitter.int(0); self.emitter.word_count(mode) as usize];
        for (index, &lane) in (0..).zip(lanes) {
            let (lane, position) = (self.value(lane, element)?, self.lane_position(mode, index));
            let (emitter, words) = (&mut *self.emitter, &mut words[(position / word.bits()) as usize..]);
            if element.bits() > word.bits() {
                let parts = emitter.words(element, lane);
                words[..parts.len()].copy_from_slice(&parts);
                continue;
            }
            let integer = Mode::int(element.bits()).unwrap_or(word);
            let bits = emitter.bitcast(integer, element, lane);
            let bits = emitter.convert(word, integer, bits, false);
            let raised = emitter.binary_constant(BinaryOp::Shl, word, bits, (position % word.bits()).into());
            words[0] = emitter.binary(BinaryOp::Or, word, words[0], raised);
        }
        Ok(match words[..] {
            [only] => self.emitter.lowpart(mode, word, only),
            _ => self.emitter.join_words(mode, &words),
        })
    }

    fn field(&mut self, mode: Mode, whole: Rtx, width: Rtx, position: Rtx, signed: bool) -> Computed<Rtx> {
        let inner = self.own_mode(whole, mode);
        let (whole, position, width) =
            (self.value(whole, inner)?, self.in_mode(position, inner)?, self.in_mode(width, inner)?);
        let (emitter, bits) = (&mut *self.emitter, inner.bits().into());
        let bits = emitter.constant(inner, bits);
        let (spare, lowered) =
            (emitter.binary(BinaryOp::Sub, inner, bits, width), emitter.binary(BinaryOp::LShr, inner, whole, position));
        let raised = emitter.binary(BinaryOp::Shl, inner, lowered, spare);
        let field = emitter.binary(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, inner, raised, spare);
        Ok(emitter.convert(mode, inner, field, signed))
    }

    fn meaning(&mut self, unspec: Rtx, result: Option<Mode>) -> Computed<Option<Rtx>> {
        let (machine, pool) = (self.emitter.machine(), &self.emitter.func.pool);
        let (code, number) = (pool.code(unspec), pool.number(unspec));
        let name = machine.unspec_name(code, number).map_or_else(|| number.to_string(), String::from);
        let symbol =
            machine.meaning_symbol(code, number).ok_or_else(|| msg!("there is no 'define_meaning' for {0}", name))?;
        let mut inputs = Vec::new();
        for x in pool.operands(unspec).to_vec() {
            let mode = self.own_mode(x, self.word);
            inputs.push((Type::of(mode), self.value(x, mode)?));
        }
        Ok(self.emitter.library_call(&symbol, Effects::Any, result, &inputs))
    }
}
