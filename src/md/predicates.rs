//! Predicates: the standard ones, and those that a description defines.

use std::sync::OnceLock;

use super::Machine;
use super::error::{Checked, unknown_name};
use super::formula::Test;
use super::fragment::{Interpreter, Symbol, Word};
use super::memo::Question;
use super::sexpr::Node;
use super::template::Operand;
use crate::diagnostics::translatable;
use crate::rtl::{Code, Rtx};
use crate::support::mode::Mode;
use crate::support::named::{Named, named_enum};
use crate::support::source::Location;

/// The standard predicates come first, then the description's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PredicateId(u32);

named_enum! {
    pub enum Standard {
        General = "general_operand",
        Register = "register_operand",
        PointerRegister = "pmode_register_operand",
        Scratch = "scratch_operand",
        Immediate = "immediate_operand",
        ConstInt = "const_int_operand",
        ConstScalarInt = "const_scalar_int_operand",
        ConstDouble = "const_double_operand",
        NonImmediate = "nonimmediate_operand",
        NonMemory = "nonmemory_operand",
        Memory = "memory_operand",
        Indirect = "indirect_operand",
        Address = "address_operand",
        Comparison = "comparison_operator",
        OrderedComparison = "ordered_comparison_operator",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CodeSet(pub u128);
const _: () = assert!(Code::ALL.len() <= 128);

impl CodeSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);
    pub const REGISTERS: Self = Self::of(&[Code::Reg, Code::Subreg]);
    pub const MEMORY: Self = Self::of(&[Code::Mem]);
    pub const CONSTANTS: Self = {
        use Code::*;
        Self::of(&[ConstInt, ConstDouble, ConstVector, SymbolRef, LabelRef, Const, High])
    };

    pub const fn of(codes: &[Code]) -> Self {
        match codes {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    const fn range(first: Code, last: Code) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn contains(self, code: Code) -> bool {
        self.0 >> code as u32 & 1 != 0
    }

    pub fn members(mut self) -> impl Iterator<Item = Code> {
        std::iter::from_fn(move || {
            let code = *Code::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(code)
        })
    }
}

impl Standard {
    pub fn id(self) -> PredicateId {
        PredicateId(self as u32)
    }

    fn codes(self) -> CodeSet {
        match self {
            Self::General => const { CodeSet::REGISTERS.or(CodeSet::MEMORY).or(CodeSet::CONSTANTS) },
            Self::Register | Self::PointerRegister => CodeSet::REGISTERS,
            Self::Scratch => const { CodeSet::of(&[Code::Scratch, Code::Reg]) },
            Self::Immediate => CodeSet::CONSTANTS,
            Self::ConstInt | Self::ConstScalarInt => const { CodeSet::of(&[Code::ConstInt]) },
            Self::ConstDouble => const { CodeSet::of(&[Code::ConstDouble]) },
            Self::NonImmediate => const { CodeSet::REGISTERS.or(CodeSet::MEMORY) },
            Self::NonMemory => const { CodeSet::REGISTERS.or(CodeSet::CONSTANTS) },
            Self::Memory | Self::Indirect => CodeSet::MEMORY,
            Self::Address => CodeSet::ALL,
            Self::Comparison => const { CodeSet::range(Code::Eq, Code::Unge) },
            Self::OrderedComparison => const { CodeSet::range(Code::Eq, Code::Geu) },
        }
    }
}

pub struct Predicate {
    pub name: Box<str>,
    pub is_special: bool,
    pub test: Test,
    pub codes: OnceLock<CodeSet>,
    /// Whether any `reg` of the right mode passes, which is the commonest question of all.
    takes_registers: OnceLock<bool>,
}

impl Machine {
    pub(super) fn define_predicate(&mut self, name: &str, is_special: bool, formula: &Node, block: Option<&Node>) {
        let id = PredicateId((Standard::ALL.len() + self.predicates.len()) as u32);
        let test = Test::new(formula, block);
        self.predicates.push(Predicate {
            name: name.into(),
            is_special,
            test,
            codes: OnceLock::new(),
            takes_registers: OnceLock::new(),
        });
        self.symbols.insert(name.into(), Symbol::Predicate(id));
    }

    pub(super) fn predicate_named(&self, name: &str, location: Location) -> Checked<PredicateId> {
        match self.symbols.get(name) {
            Some(&Symbol::Predicate(id)) => Ok(id),
            _ => {
                let known = self.symbols.iter().filter(|(_, symbol)| matches!(symbol, Symbol::Predicate(_)));
                Err(unknown_name(location, translatable!("predicate"), name, known.map(|(name, _)| name)))
            }
        }
    }

    pub(super) fn defined_predicate(&self, id: PredicateId) -> Result<&Predicate, Standard> {
        let index = id.0 as usize;
        Standard::ALL
            .get(index)
            .map_or_else(|| Ok(&self.predicates[index - Standard::ALL.len()]), |&standard| Err(standard))
    }

    pub(super) fn predicate_name(&self, id: PredicateId) -> &str {
        self.defined_predicate(id).map_or_else(|standard| standard.name(), |predicate| &predicate.name)
    }

    /// The codes that the predicate may accept.
    pub(super) fn predicate_codes(&self, id: PredicateId) -> CodeSet {
        self.nested_predicate_codes(id, 0)
    }

    pub(super) fn nested_predicate_codes(&self, id: PredicateId, depth: u32) -> CodeSet {
        match self.defined_predicate(id) {
            Err(standard) => standard.codes(),
            Ok(predicate) => predicate.codes.get().copied().unwrap_or_else(|| {
                let codes = self.formula_codes(&predicate.test.formula, depth + 1);
                *predicate.codes.get_or_init(|| codes)
            }),
        }
    }

    pub(super) fn takes_registers(&self, id: PredicateId, depth: u32) -> bool {
        match self.defined_predicate(id) {
            Err(standard) => matches!(
                standard,
                Standard::General | Standard::Register | Standard::NonImmediate | Standard::NonMemory
            ),
            Ok(predicate) => predicate.takes_registers.get().copied().unwrap_or_else(|| {
                let takes = self.test_takes_registers(&predicate.test, depth + 1);
                *predicate.takes_registers.get_or_init(|| takes)
            }),
        }
    }

    /// Whether whatever the operand accepts has the operand's mode, or none.
    pub(super) fn checks_mode(&self, operand: &Operand) -> bool {
        let is_special = |id| match self.defined_predicate(id) {
            Ok(predicate) => predicate.is_special,
            Err(standard) => matches!(standard, Standard::Address | Standard::PointerRegister),
        };
        operand.mode != Mode::VOID && !operand.predicate.is_some_and(is_special)
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn accepts(&mut self, operand: &Operand, x: Rtx) -> bool {
        match operand.predicate {
            Some(id) => self.test_predicate(id, x, operand.mode),
            None => operand.mode == Mode::VOID || [operand.mode, Mode::VOID].contains(&self.pool().mode(x)),
        }
    }

    pub(super) fn test_predicate(&mut self, id: PredicateId, x: Rtx, mode: Mode) -> bool {
        let (machine, pool) = (self.machine, self.pool());
        let (code, own_mode) = (pool.code(x), pool.mode(x));
        if !machine.predicate_codes(id).contains(code) {
            return false;
        }
        let has_mode = mode == Mode::VOID || own_mode == mode || (own_mode == Mode::VOID && code.is_constant());
        match machine.defined_predicate(id) {
            Ok(_) if code == Code::Reg && has_mode && machine.takes_registers(id, 0) => true,
            Ok(predicate) => (has_mode || predicate.is_special) && self.run_test(&predicate.test, x, mode),
            Err(Standard::Address) => self.is_legitimate_address(mode, x),
            Err(Standard::PointerRegister) => self.test_predicate(Standard::Register.id(), x, machine.pointer_mode()),
            Err(standard) => has_mode && self.passes_standard(standard, x, mode),
        }
    }

    /// What is left to test once the code and mode are right.
    fn passes_standard(&mut self, standard: Standard, x: Rtx, mode: Mode) -> bool {
        let pool = self.pool();
        match pool.code(x) {
            Code::Reg => {
                standard != Standard::Scratch || pool.as_reg(x).is_some_and(|reg| reg.is_hard()) || mode != Mode::VOID
            }
            Code::Subreg => pool.code(pool.operand(x, 0)) == Code::Reg,
            Code::ConstInt => {
                let value = pool.as_int(x).unwrap_or(0);
                mode == Mode::VOID
                    || (mode.is_int() && (mode == Mode::BI || mode.signed(value as u128) == value.into()))
            }
            Code::Mem => {
                let (address, mode) = (pool.operand(x, 0), pool.mode(x));
                (standard != Standard::Indirect || CodeSet::REGISTERS.contains(pool.code(address)))
                    && self.is_legitimate_address(mode, address)
            }
            _ => true,
        }
    }

    pub(super) fn run_test(&mut self, test: &Test, x: Rtx, mode: Mode) -> bool {
        let run = |this: &mut Self| {
            let (machine, value) = (this.machine, this.pool().as_int(x).unwrap_or(0));
            this.call(machine.or_raise(machine.compiled_test(test)), &[x.word(), mode.word(), value]) as u64
        };
        self.remember(Question::Test(test.formula.location, mode), x, run) != 0
    }
}
