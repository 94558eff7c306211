//! Runs RTL patterns on symbolic registers and memory.

use std::collections::BTreeMap;

use super::solver::{Modelled, Script, Term, all};
use crate::diagnostics::msg;
use crate::md::Machine;
use crate::rtl::{Code, Function, Pool, Reg, Rtx};
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;

/// What the jump "register" holds if the next instruction follows.
const FALLS_THROUGH: i128 = -1;

/// A `const_int` with one of these values stands for any constant.
const PLACEHOLDERS: std::ops::Range<i64> = i64::MIN + 0x5eed_0000..i64::MIN + 0x5eed_0100;

pub fn placeholder(pool: &mut Pool, number: u8) -> Rtx {
    pool.int(PLACEHOLDERS.start + i64::from(number))
}

/// The 64 bits that `x` stands for, if it is a placeholder.
pub fn unknown_constant(script: &mut Script, pool: &Pool, x: Rtx) -> Option<Term> {
    let value = pool.as_int(x).filter(|value| PLACEHOLDERS.contains(value))?;
    Some(script.input(&format!("constant {}", value - PLACEHOLDERS.start), 64))
}

pub struct State<'a> {
    machine: &'a Machine,
    func: &'a Function,
    /// The registers that have been written, and how many low bits of each mean anything.
    registers: BTreeMap<Reg, (Term, u32)>,
    memory: String,
    jump: Term,
    /// The writes that auto-increments have yet to make.
    pending: Vec<(Rtx, Term)>,
    /// What has to hold for every result so far to mean anything.
    pub defined: Vec<String>,
    /// Whether some result came from bits that mean nothing, and so may be anything.
    pub reads_undefined_bits: bool,
}

impl<'a> State<'a> {
    pub fn new(machine: &'a Machine, func: &'a Function) -> Self {
        let jump = Term::constant(FALLS_THROUGH, machine.pointer_mode().bits());
        Self {
            machine,
            func,
            registers: BTreeMap::new(),
            memory: "memory".into(),
            jump,
            pending: Vec::new(),
            defined: Vec::new(),
            reads_undefined_bits: false,
        }
    }

    fn memory_sort(&self) -> String {
        format!("(Array (_ BitVec {}) (_ BitVec 8))", self.machine.pointer_mode().bits())
    }

    pub fn register(&self, script: &mut Script, reg: Reg) -> Term {
        let (label, bits) = match reg.is_hard() {
            true => (self.machine.registers().name(reg).to_owned(), self.machine.registers().bank(reg).size * 8),
            false => (reg.to_string(), self.func.pool.mode(self.func.pseudo(reg).rtx).bits()),
        };
        self.registers.get(&reg).map_or_else(|| script.input(&label, bits), |(term, _)| term.clone())
    }

    /// Makes the register `x` hold `value` from the start.
    pub fn preset(&mut self, x: Rtx, value: Term) {
        self.registers.extend(self.func.pool.as_reg(x).map(|reg| (reg, (value.clone(), value.bits))));
    }

    /// The formula that `other` did all that this state did, to the registers that are `observed`.
    pub fn is_refined_by(&self, script: &mut Script, other: &Self, observed: impl Fn(Reg) -> bool) -> String {
        let mut same = other.defined.clone();
        for &reg in self.registers.keys().chain(other.registers.keys()).filter(|&&reg| observed(reg)) {
            let (own, theirs) = (self.register(script, reg), other.register(script, reg));
            let bits = self.registers.get(&reg).map_or(own.bits, |(_, bits)| *bits);
            same.extend((bits > 0).then(|| format!("(= {} {})", own.extract(0, bits), theirs.extract(0, bits))));
        }
        same.extend((self.memory != other.memory).then(|| format!("(= {} {})", self.memory, other.memory)));
        same.push(format!("(= {} {})", self.jump, other.jump));
        all(same)
    }

    /// All sources and addresses are read before anything is written.
    pub fn execute(&mut self, script: &mut Script, pattern: Rtx) -> Modelled<()> {
        let pool = &self.func.pool;
        if self.jump.value != Term::constant(FALLS_THROUGH, self.jump.bits).value {
            return Err(msg!("a jump comes before the end").to_string());
        }
        if let Some((to, contents)) = self.partial_copy(pattern) {
            self.registers.insert(to, contents);
            return Ok(());
        }
        let mut writes = Vec::new();
        for element in pool.elements(pattern) {
            let (destination, value) = match (pool.code(element), pool.operands(element)) {
                (Code::Set, &[to, from]) => {
                    let mode = if pool.code(to) == Code::Pc { self.machine.pointer_mode() } else { pool.mode(to) };
                    (to, Some(self.value(script, from, mode)?))
                }
                (Code::Clobber, &[to]) if pool.code(to) == Code::Reg => (to, None),
                (Code::Clobber, &[to]) if pool.code(to) == Code::Scratch => continue,
                (Code::Use | Code::ConstInt, _) => continue,
                (code, _) => return Err(unmodelled(code)),
            };
            let address =
                (pool.code(destination) == Code::Mem).then(|| self.address(script, destination)).transpose()?;
            writes.push((destination, address, value));
        }
        writes.extend(self.pending.drain(..).map(|(to, value)| (to, None, Some(value))));
        for (destination, address, value) in writes {
            self.defined.extend(value.iter().chain(&address).map(|it| it.defined.clone()));
            match (address, value) {
                (Some(address), Some(value)) => self.store(script, &address, &value),
                (_, value) => self.write(script, destination, value)?,
            }
        }
        Ok(())
    }

    /// The destination and contents, if `pattern` copies a register of which fewer bits mean anything than are copied.
    fn partial_copy(&self, pattern: Rtx) -> Option<(Reg, (Term, u32))> {
        let pool = &self.func.pool;
        let [to, from] = pool.unpack(pattern, Code::Set)?;
        let (term, known) = self.registers.get(&pool.as_reg(from)?)?;
        let is_partial = *known < term.bits && [to, from].iter().all(|&x| pool.mode(x).bits() == term.bits);
        is_partial.then_some((pool.as_reg(to)?, (term.clone(), *known)))
    }

    /// `None` clobbers.
    fn write(&mut self, script: &mut Script, destination: Rtx, value: Option<Term>) -> Modelled<()> {
        let (pool, mode) = (&self.func.pool, self.func.pool.mode(destination));
        match (pool.code(destination), pool.as_reg(destination), value) {
            (Code::Pc, _, Some(target)) => self.jump = target,
            (_, Some(first), value) => {
                let mut position = 0;
                for reg in self.span(first, mode) {
                    let width = self.register(script, reg).bits;
                    let known = value.as_ref().map_or(0, |value| (value.bits - position).min(width));
                    let part = value.as_ref().map(|value| value.extract(position, known));
                    let contents = match part {
                        Some(part) => widen(script, &part, width),
                        None => script.arbitrary(width),
                    };
                    self.registers.insert(reg, (contents, known));
                    position += known;
                }
            }
            (code, ..) => return Err(msg!("a store to a '{0}' is not modelled", code).to_string()),
        }
        Ok(())
    }

    fn span(&self, first: Reg, mode: Mode) -> Vec<Reg> {
        if first.is_hard() { self.machine.register_span(first, mode).iter().collect() } else { vec![first] }
    }

    fn byte_address(&self, address: &Term, size: u32, significance: u32) -> String {
        let offset = if self.func.pool.big_endian { size - 1 - significance } else { significance };
        format!("(bvadd {address} {})", Term::constant(offset.into(), address.bits))
    }

    fn store(&mut self, script: &mut Script, address: &Term, value: &Term) {
        for byte in 0..value.bits / 8 {
            let stored = format!(
                "(store {} {} {})",
                self.memory,
                self.byte_address(address, value.bits / 8, byte),
                value.extract(byte * 8, 8)
            );
            self.memory = script.define(&self.memory_sort(), &stored);
        }
    }

    fn address(&mut self, script: &mut Script, memory: Rtx) -> Modelled<Term> {
        let (pool, pointer) = (&self.func.pool, self.machine.pointer_mode());
        let (address, size) = (pool.operand(memory, 0), i128::from(pool.mode(memory).bytes()));
        if size == 0 || pool.as_mem(memory).is_some_and(|(_, attrs)| attrs.is_volatile) {
            return Err(msg!("volatile memory and blocks are not modelled").to_string());
        }
        script.declare("memory", "", &self.memory_sort());
        let code = pool.code(address);
        if !code.is_auto_increment() {
            return self.value(script, address, pointer);
        }
        let old = self.value(script, pool.operand(address, 0), pointer)?;
        let new = match code {
            Code::PreModify | Code::PostModify => self.value(script, pool.operand(address, 1), pointer)?,
            _ => {
                let step = if matches!(code, Code::PreInc | Code::PostInc) { size } else { -size };
                script.binary(BinaryOp::Add, pointer, &old, &Term::constant(step, old.bits))
            }
        };
        self.pending.push((pool.operand(address, 0), new.clone()));
        Ok(if matches!(code, Code::PreInc | Code::PreDec | Code::PreModify) { new } else { old })
    }

    /// `expected` is the mode in which `x` is used, which it needs if it has none of its own.
    pub fn value(&mut self, script: &mut Script, x: Rtx, expected: Mode) -> Modelled<Term> {
        let pool = &self.func.pool;
        let mode = Some(pool.mode(x)).filter(|mode| *mode != Mode::VOID).unwrap_or(expected);
        let term = self.operation(script, x, mode)?;
        if term.bits == mode.bits() && !mode.is_scalable() { Ok(term) } else { Err(disagreement(pool.code(x))) }
    }

    fn operation(&mut self, script: &mut Script, x: Rtx, mode: Mode) -> Modelled<Term> {
        let (pool, word) = (&self.func.pool, self.machine.word_mode());
        let (code, operands, bits) = (pool.code(x), pool.operands(x), mode.bits());
        let inner_mode = operands.iter().map(|&it| pool.mode(it)).find(|it| *it != Mode::VOID).unwrap_or(word);
        let mut operand = |script: &mut Script, index: usize, mode| self.value(script, operands[index], mode);
        Ok(match code {
            _ if bits == 0 => return Err(disagreement(code)),
            _ if let Some(term) = unknown_constant(script, pool, x) => term.resized(bits, true),
            Code::ConstInt => Term::constant(pool.as_int(x).unwrap_or(0).into(), bits),
            Code::ConstDouble => Term::constant(pool.as_float(x).unwrap_or(0) as i128, bits),
            Code::Pc => Term::constant(FALLS_THROUGH, bits),
            Code::Successor => Term::constant(pool.number(x).into(), bits),
            Code::LabelRef | Code::Const => operand(script, 0, mode)?,
            Code::SymbolRef => script.opaque(pool.as_symbol(x).map_or("", |symbol| &symbol.name), &[], bits),
            Code::Reg => self.read(script, x, mode)?,
            Code::Subreg => {
                let inner = operand(script, 0, inner_mode)?;
                let position = pool.subreg_position(mode, inner_mode, pool.as_subreg(x).map_or(0, |it| it.1));
                if bits > inner.bits {
                    self.reads_undefined_bits = true;
                    widen(script, &inner, bits)
                } else {
                    inner.extract(position.min(inner.bits - bits), bits)
                }
            }
            Code::Mem => self.load(script, x, bits)?,
            Code::IfThenElse => {
                let parts = [operand(script, 0, Mode::BI)?, operand(script, 1, mode)?, operand(script, 2, mode)?];
                check_widths(code, &parts[1], &parts[2])?;
                script.choose(&parts[0], &parts[1], &parts[2])
            }
            Code::SignExtract | Code::ZeroExtract => {
                let (source, position) = (operand(script, 0, inner_mode)?, operand(script, 2, word)?);
                let width = pool
                    .as_int(operands[1])
                    .filter(|width| (1..=source.bits.into()).contains(width))
                    .ok_or(msg!("a field's width varies").to_string())?;
                script
                    .binary(BinaryOp::LShr, inner_mode, &source, &position)
                    .extract(0, width as u32)
                    .resized(bits, code == Code::SignExtract)
            }
            Code::Parallel if mode.is_vector() && !pool.big_endian => {
                let lanes = (0..operands.len()).map(|index| operand(script, index, mode.element()));
                let lanes = lanes.collect::<Modelled<Vec<_>>>()?;
                lanes
                    .into_iter()
                    .reduce(|low, high| concatenate(script, &high, &low))
                    .ok_or_else(|| unmodelled(code))?
            }
            _ if let Some((_, index)) = pool.as_lane(x).filter(|_| !pool.big_endian) => {
                operand(script, 0, inner_mode)?.extract(index * bits, bits)
            }
            Code::UnspecVolatile | Code::Call => return Err(unmodelled(code)),
            _ if let Some(op) = code.unary_op() => {
                operand(script, 0, mode).map(|it| script.unary(op, inner_mode, &it).resized(bits, false))?
            }
            _ if let Some(conversion) = code.conversion() => {
                operand(script, 0, inner_mode).map(|it| script.convert(conversion, mode, &it))?
            }
            _ if let Some(op) = code.binary_op() => {
                let (a, b) = (operand(script, 0, mode)?, operand(script, 1, mode)?);
                if !op.is_shift() {
                    check_widths(code, &a, &b)?;
                }
                script.binary(op, mode, &a, &b)
            }
            _ if let Some(comparison) = code.comparison() => {
                let (a, b) = (operand(script, 0, inner_mode)?, operand(script, 1, inner_mode)?);
                check_widths(code, &a, &b)?;
                script.compare(comparison, inner_mode, &a, &b).resized(bits, false)
            }
            _ if operands.is_empty() && code != Code::Unspec => return Err(unmodelled(code)),
            _ => self.opaque(script, x, mode)?,
        })
    }

    fn read(&mut self, script: &mut Script, x: Rtx, mode: Mode) -> Modelled<Term> {
        let first = self.func.pool.as_reg(x).ok_or_else(|| unmodelled(Code::Reg))?;
        let written = self.registers.get(&first);
        self.reads_undefined_bits |= written.is_some_and(|(term, known)| *known < mode.bits().min(term.bits));
        let parts: Vec<_> = self.span(first, mode).into_iter().map(|reg| self.register(script, reg)).collect();
        if parts.len() > 1 && self.func.pool.big_endian {
            return Err(msg!("big-endian register groups are not modelled").to_string());
        }
        let whole = parts
            .into_iter()
            .reduce(|low, high| concatenate(script, &high, &low))
            .ok_or_else(|| unmodelled(Code::Reg))?;
        Ok(whole.resized(mode.bits(), false))
    }

    fn load(&mut self, script: &mut Script, memory: Rtx, bits: u32) -> Modelled<Term> {
        let address = self.address(script, memory)?;
        let byte = |index| format!("(select {} {})", self.memory, self.byte_address(&address, bits / 8, index));
        let value = (0..bits / 8)
            .map(byte)
            .reduce(|low, high| format!("(concat {high} {low})"))
            .ok_or_else(|| unmodelled(Code::Mem))?;
        Ok(script.term(bits, &value, &[&address], "true"))
    }

    /// An operation of which nothing is known but that equal operands give equal results.
    fn opaque(&mut self, script: &mut Script, x: Rtx, mode: Mode) -> Modelled<Term> {
        let (pool, word) = (&self.func.pool, self.machine.word_mode());
        let parts = pool.operands(x).iter().map(|&it| self.value(script, it, word)).collect::<Modelled<Vec<_>>>()?;
        let code = pool.code(x);
        let name = self.machine.unspec_name(code, pool.number(x)).filter(|_| code == Code::Unspec);
        let name = name.map_or_else(|| crate::md::template::payload(pool, x).to_string(), String::from);
        Ok(script.opaque(&format!("{code}:{mode} {name}"), &Vec::from_iter(&parts), mode.bits()))
    }
}

fn unmodelled(code: Code) -> String {
    msg!("'{0}' is not modelled", code).to_string()
}

fn disagreement(code: Code) -> String {
    msg!("the modes in a '{0}' do not agree", code).to_string()
}

fn check_widths(code: Code, one: &Term, other: &Term) -> Modelled<()> {
    if one.bits == other.bits { Ok(()) } else { Err(disagreement(code)) }
}

fn concatenate(script: &mut Script, high: &Term, low: &Term) -> Term {
    script.term(high.bits + low.bits, &format!("(concat {high} {low})"), &[high, low], "true")
}

/// `term` with arbitrary bits above it.
fn widen(script: &mut Script, term: &Term, bits: u32) -> Term {
    let high = (bits > term.bits).then(|| script.arbitrary(bits - term.bits));
    high.map_or_else(|| term.clone(), |high| concatenate(script, &high, term))
}
