//! Constraints: their definitions, the parsed form of constraint strings, and which alternative some operands meet.
//!
//! Not here: making operands meet an alternative, which is the register allocator's job.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::error::{Checked, fault};
use super::formula::Test;
use super::fragment::Interpreter;
use super::fragment::tree::Type;
use super::pattern::{Pattern, PatternKind};
use super::predicates::CodeSet;
use super::sexpr::Node;
use super::{Machine, once, subst};
use crate::diagnostics::{Message, msg};
use crate::rtl::{Code, Function, InsnCode, Pool, Reg, RegSet, Rtx, Stage};
use crate::support::mode::Mode;

const SEVERE_PENALTY: u32 = 100;

/// The constraints of one instruction.
#[derive(Clone, Debug)]
pub struct Constraints {
    /// For each operand.
    pub access: Vec<Access>,
    /// This operand and the next may be swapped.
    pub commutative: Option<usize>,
    /// There is always at least one.
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub enabled: bool,
    /// One for each `?`, and a hundred for each `!`.
    pub penalty: u32,
    pub operands: Vec<OperandConstraint>,
}

/// What one operand may be in one alternative.
#[derive(Clone, Debug, Default)]
pub struct OperandConstraint {
    pub registers: RegSet,
    /// The `registers` that are not marked with `*`.
    pub preferred: RegSet,
    /// The `registers` at which the operand may start.
    pub starts: RegSet,
    pub tied_to: Option<usize>,
    pub early_clobber: bool,
    /// `X`, or no constraint at all.
    pub anything: bool,
    /// Any memory fits once its address is in a base register.
    pub memory: bool,
    /// The operand is an address, and fits once it is in a base register.
    pub address: bool,
    pub allows_memory: bool,

    tests: SmallVec<[ConstraintId; 2]>,
    /// The codes for which one of the `tests` may hold.
    codes: CodeSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstraintId(u32);

pub enum ConstraintKind {
    /// The class, and a filter on `regno`; then the two as sets.
    Register(Node, Option<Node>, OnceLock<(RegSet, RegSet)>),
    Plain(Test),
    Memory(Test),
    SpecialMemory(Test),
    Address(Test),
    Standard(u8),
}

pub struct ConstraintTable {
    pub definitions: Vec<(Box<str>, ConstraintKind)>,
}

impl Default for ConstraintTable {
    fn default() -> Self {
        let standard =
            b"rmoV<>insEFgXp".map(|letter| (char::from(letter).to_string().into(), ConstraintKind::Standard(letter)));
        Self { definitions: standard.into() }
    }
}

impl ConstraintTable {
    pub fn lookup(&self, name: &str) -> Option<ConstraintId> {
        self.definitions.iter().rposition(|definition| *definition.0 == *name).map(|index| ConstraintId(index as u32))
    }

    /// The longest name that `text` starts with, and its latest definition.
    fn at_start_of(&self, text: &str) -> Option<(ConstraintId, usize)> {
        let matching =
            self.definitions.iter().zip(0..).filter(|((name, _), _)| {
                name.as_bytes().first() == text.as_bytes().first() && text.starts_with(&**name)
            });
        matching.map(|((name, _), index)| (ConstraintId(index), name.len())).max_by_key(|found| found.1)
    }

    fn kind(&self, id: ConstraintId) -> &ConstraintKind {
        &self.definitions[id.0 as usize].1
    }
}

impl Machine {
    pub fn constraints(&self, code: InsnCode) -> &Constraints {
        self.or_raise(self.checked_constraints(code))
    }

    /// Reads the constraints of an `asm`.
    pub fn parse_constraints(&self, operands: &[&str]) -> Result<Constraints, Message> {
        self.read_constraints(operands).map_err(|(_, message)| message)
    }

    /// Whether `x` meets one of the constraints that are not registers.
    pub fn satisfies(&self, func: &mut Function, constraint: &OperandConstraint, x: Rtx) -> bool {
        constraint.codes.contains(func.pool.code(x)) && Interpreter::new(self, func).satisfies(constraint, x)
    }

    /// The first alternative that the operands meet or, before allocation, could come to meet.
    pub fn alternative(&self, func: &mut Function, code: InsnCode, operands: &[Rtx]) -> Option<usize> {
        Interpreter::new(self, func).alternative(code, operands)
    }

    pub(super) fn constraint_strings(&self, pattern: &Pattern) -> Checked<Vec<String>> {
        let (table, instance) = (self.compact_table(pattern)?, self.instance(pattern));
        let strings = pattern.operands.iter().enumerate().map(|(number, operand)| match &operand.constraint {
            Some(node) => instance.substitute(node.raw(), node.location).map(String::from),
            None => Ok(table.and_then(|table| table.constraint(number)).unwrap_or_default()),
        });
        let mut strings = strings.collect::<Checked<Vec<_>>>()?;
        if pattern.operands.last().is_some_and(|last| last.is_added) {
            subst::multiply_alternatives(&pattern.operands, &mut strings);
        }
        Ok(strings)
    }

    /// The alternatives that output and attributes are written for. A `define_subst` repeats them.
    pub(super) fn written_alternative_count(&self, pattern: &Pattern) -> Checked<usize> {
        let added = pattern.operands.iter().filter(|it| it.is_added).flat_map(|it| &it.constraint);
        Ok(self.alternative_count(pattern)? / added.map(|it| it.raw().split(',').count()).max().unwrap_or(1))
    }

    pub(super) fn alternative_count(&self, pattern: &Pattern) -> Checked<usize> {
        match pattern.compiled().constraints.get() {
            Some(constraints) => Ok(constraints.alternatives.len()),
            None => Ok(self.constraint_strings(pattern)?.iter().map(|it| it.split(',').count()).max().unwrap_or(1)),
        }
    }

    pub(super) fn checked_constraints(&self, code: InsnCode) -> Checked<&Constraints> {
        let pattern = self.pattern(code);
        once(&pattern.compiled().constraints, || {
            let strings = self.constraint_strings(pattern)?;
            let mut constraints = self.read_constraints(&Vec::from_iter(strings.iter().map(String::as_str))).map_err(
                |(number, message)| {
                    let operand = &pattern.operands[number];
                    fault(operand.constraint.as_ref().map_or(operand.location, |node| node.location), message)
                },
            )?;
            if let Some(id) = self.attribute_id("enabled").filter(|_| pattern.kind == PatternKind::Insn) {
                let disabled = self.attribute_value(id, "no").unwrap_or(0);
                for (index, alternative) in constraints.alternatives.iter_mut().enumerate() {
                    let value = self.compiled_attribute(id, code, index, 0)?;
                    let varies = || fault(value.location, msg!("'enabled' can depend only on the options"));
                    alternative.enabled = value.constant().ok_or_else(varies)? != disabled;
                }
            }
            Ok(constraints)
        })
    }

    /// A fault comes with the number of the operand.
    fn read_constraints(&self, operands: &[&str]) -> Result<Constraints, (usize, Message)> {
        let count = operands.iter().find(|text| !text.is_empty()).map_or(1, |text| text.split(',').count());
        let mut alternatives = vec![Alternative { enabled: true, penalty: 0, operands: Vec::new() }; count];
        for (number, text) in operands.iter().enumerate() {
            let own = text.split(',').count();
            if own != count && !text.is_empty() {
                return Err((
                    number,
                    msg!("operand {0} has {1} alternatives, but an earlier one has {2}", number, own, count),
                ));
            }
            for (alternative, text) in alternatives.iter_mut().zip(text.split(',').cycle()) {
                let constraint = self.read_alternative(text, &mut alternative.penalty).map_err(|it| (number, it))?;
                if constraint.tied_to.is_some_and(|other| other >= operands.len() || other == number) {
                    return Err((number, msg!("operand {0} is tied to no other operand", number)));
                }
                alternative.operands.push(constraint);
            }
        }
        let access = operands.iter().map(|text| match (text.contains('+'), text.contains('=')) {
            (true, _) => Access::ReadWrite,
            (_, true) => Access::Write,
            _ => Access::Read,
        });
        let commutative =
            operands.iter().position(|text| text.contains('%')).filter(|first| first + 1 < operands.len());
        Ok(Constraints { access: access.collect(), commutative, alternatives })
    }

    fn read_alternative(&self, mut text: &str, penalty: &mut u32) -> Result<OperandConstraint, Message> {
        let mut constraint = OperandConstraint { anything: true, ..OperandConstraint::default() };
        let (mut is_hint, mut is_unconstrained) = (false, false);
        while let Some(first) = text.chars().next().filter(|&first| first != '#') {
            let mut length = 1;
            match first {
                '=' | '+' | '%' | ' ' | '\t' | '\n' | '\\' => {}
                '&' => constraint.early_clobber = true,
                '?' | '^' => *penalty += 1,
                '!' | '$' => *penalty += SEVERE_PENALTY,
                '*' => is_hint = true,
                '0'..='9' => {
                    length = text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len());
                    (constraint.tied_to, constraint.anything) =
                        (text[..length].parse().ok().or(Some(usize::MAX)), false);
                }
                _ => {
                    let found = self.constraint_table.at_start_of(text);
                    let (id, name_length) = found.ok_or_else(|| msg!("unknown constraint at '{0}'", text))?;
                    self.add_constraint(&mut constraint, id, std::mem::take(&mut is_hint));
                    is_unconstrained |= &text[..name_length] == "X";
                    (length, constraint.anything) = (name_length, false);
                }
            }
            text = &text[length..];
        }
        constraint.anything |= is_unconstrained;
        Ok(constraint)
    }

    fn add_constraint(&self, constraint: &mut OperandConstraint, id: ConstraintId, is_hint: bool) {
        let kind = self.constraint_table.kind(id);
        let (registers, starts) = self.or_raise(self.constraint_registers(kind));
        constraint.registers |= registers;
        constraint.starts |= starts;
        if !is_hint {
            constraint.preferred |= registers;
        }
        let codes = match kind {
            ConstraintKind::Register(..) | ConstraintKind::Standard(b'r') => return,
            ConstraintKind::Plain(test) => self.formula_codes(&test.formula, 0),
            ConstraintKind::Address(_) | ConstraintKind::Standard(b'p' | b'i' | b'n' | b's' | b'E' | b'F') => {
                CodeSet::CONSTANTS
            }
            ConstraintKind::Standard(b'g' | b'X') => CodeSet::ALL,
            ConstraintKind::Memory(_) | ConstraintKind::SpecialMemory(_) | ConstraintKind::Standard(_) => {
                CodeSet::MEMORY
            }
        };
        constraint.allows_memory |= codes.contains(Code::Mem);

        constraint.memory |= matches!(kind, ConstraintKind::Memory(_) | ConstraintKind::Standard(b'm' | b'o' | b'g'));
        constraint.address |= matches!(kind, ConstraintKind::Address(_) | ConstraintKind::Standard(b'p'));
        constraint.codes = constraint.codes.or(if constraint.address { CodeSet::ALL } else { codes });
        constraint.tests.push(id);
    }

    /// The registers that a constraint allows, and those of them at which an operand may start.
    pub(super) fn constraint_registers(&self, kind: &ConstraintKind) -> Checked<(RegSet, RegSet)> {
        let registers = self.registers();
        match kind {
            ConstraintKind::Standard(b'r' | b'g') => Ok((registers.general, registers.general)),
            ConstraintKind::Register(class, filter, sets) => once(sets, || {
                let set = registers.class_numbered(self.constant(class, Type::LONG)?);
                let set = set.ok_or_else(|| fault(class.location, msg!("this is not a register class")))?;
                let Some(filter) = filter else { return Ok((set, set)) };
                let filter = self.compile(filter, &[("regno", Type::INT)], Type::Bool)?;
                let mut interpreter = Interpreter::detached(self);
                Ok((set, set.iter().filter(|reg| interpreter.call(&filter, &[reg.as_u32().into()]) != 0).collect()))
            })
            .copied(),
            _ => Ok((RegSet::EMPTY, RegSet::EMPTY)),
        }
    }

    /// The register that `x` is, or starts at if it is a `subreg` of a hard register.
    pub(super) fn register_of(&self, pool: &Pool, x: Rtx) -> Option<Reg> {
        let (inner, byte) = pool.as_subreg(x).unwrap_or((x, 0));
        let reg = pool.as_reg(inner)?;
        let skipped = if reg.is_hard() && byte > 0 { byte / self.registers().bank(reg).size } else { 0 };
        Some(Reg::numbered(reg.as_u32() + skipped))
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn alternative(&mut self, code: InsnCode, operands: &[Rtx]) -> Option<usize> {
        let constraints = self.machine.constraints(code);
        let is_strict = self.func().stage >= Stage::Allocated;
        constraints.alternatives.iter().position(|alternative| {
            alternative.enabled
                && alternative
                    .operands
                    .iter()
                    .zip(operands)
                    .all(|(constraint, &x)| self.meets(constraint, x, operands, is_strict))
                && !(is_strict && self.clobbers_an_input(constraints, alternative, operands))
        })
    }

    fn meets(&mut self, constraint: &OperandConstraint, x: Rtx, operands: &[Rtx], is_strict: bool) -> bool {
        let (machine, pool) = (self.machine, &*self.pool());
        let (reg, mode) = (machine.register_of(pool, x), pool.mode(x));
        let is_unassigned = !is_strict && (reg.is_some_and(Reg::is_pseudo) || pool.code(x) == Code::Scratch);
        let is_tied = |other: usize| {
            pool.same_value(x, operands[other])
                || (reg.is_some() && (!is_strict || reg == machine.register_of(pool, operands[other])))
        };
        constraint.anything
            || (is_unassigned && !constraint.registers.is_empty())
            || reg.is_some_and(|reg| {
                constraint.starts.contains(reg) && (machine.register_span(reg, mode) - constraint.registers).is_empty()
            })
            || constraint.tied_to.is_some_and(is_tied)
            || self.satisfies(constraint, x)
    }

    fn clobbers_an_input(&mut self, constraints: &Constraints, alternative: &Alternative, operands: &[Rtx]) -> bool {
        let (machine, pool) = (self.machine, &*self.pool());
        alternative.operands.iter().enumerate().filter(|(_, it)| it.early_clobber).any(|(number, _)| {
            let Some(reg) = machine.register_of(pool, operands[number]) else { return false };
            let clobbered = machine.register_span(reg, pool.mode(operands[number]));
            alternative.operands.iter().zip(operands).enumerate().any(|(other, (constraint, &x))| {
                let is_read = constraints.access[other] != Access::Write || pool.code(x) == Code::Mem;
                let is_exempt = other == number || constraint.anything || constraint.tied_to == Some(number);
                is_read && !is_exempt && machine.hard_registers_in(pool, x).intersects(clobbered)
            })
        })
    }

    fn satisfies(&mut self, constraint: &OperandConstraint, x: Rtx) -> bool {
        constraint.codes.contains(self.pool().code(x)) && constraint.tests.iter().any(|&id| self.test_constraint(id, x))
    }

    pub(super) fn test_constraint(&mut self, id: ConstraintId, x: Rtx) -> bool {
        let (machine, pool) = (self.machine, self.pool());
        let (code, mode, reg) = (pool.code(x), pool.mode(x), pool.as_reg(x));
        let address = pool.unpack(x, Code::Mem).map(|[address]| (address, pool.code(address)));
        let mut is_memory = || address.is_some_and(|(address, _)| self.is_legitimate_address(mode, address));
        match machine.constraint_table.kind(id) {
            kind @ (ConstraintKind::Register(..) | ConstraintKind::Standard(b'r')) => {
                reg.is_some_and(|reg| machine.or_raise(machine.constraint_registers(kind)).1.contains(reg))
            }
            ConstraintKind::Memory(test) | ConstraintKind::SpecialMemory(test) => {
                code == Code::Mem && self.run_test(test, x, mode)
            }
            ConstraintKind::Plain(test) | ConstraintKind::Address(test) => self.run_test(test, x, mode),
            ConstraintKind::Standard(letter) => match letter {
                b'm' => is_memory(),
                b'o' | b'V' => is_memory() && self.is_offsettable(x) == (*letter == b'o'),
                b'<' => is_memory() && matches!(address, Some((_, Code::PreDec | Code::PostDec))),
                b'>' => is_memory() && matches!(address, Some((_, Code::PreInc | Code::PostInc))),
                b'g' => code.is_constant() || is_memory(),
                b'i' => code.is_constant(),
                b'n' => code == Code::ConstInt,
                b's' => code.is_constant() && !matches!(code, Code::ConstInt | Code::ConstDouble),
                b'E' | b'F' => code == Code::ConstDouble,
                b'p' => self.is_legitimate_address(Mode::VOID, x),
                _ => true,
            },
        }
    }

    fn is_offsettable(&mut self, memory: Rtx) -> bool {
        let pool = self.pool();
        let (address, mode) = (pool.operand(memory, 0), pool.mode(memory));
        let last = pool.plus_constant(pool.mode(address), address, i64::from(mode.bytes().max(1)) - 1);
        !pool.has_side_effects(address) && self.is_legitimate_address(Mode::QI, last)
    }
}
