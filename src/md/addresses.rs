//! Addressing modes: which addresses are legitimate, what they cost, and which registers they need.

use smallvec::SmallVec;

use super::attributes::SIMPLE_COST;
use super::error::Checked;
use super::fragment::tree::{Fragment, Type};
use super::fragment::{Compiler, Interface, Interpreter, Word};
use super::matcher::{Captures, Matcher};
use super::memo::Question;
use super::pattern::{Pattern, PatternKind};
use super::text::Text;
use super::{Machine, once};
use crate::rtl::{Function, InsnCode, MemAttrs, Reg, RegSet, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;

pub const CONDITION_PARAMETERS: &[(&str, Type)] = &[("operands", Type::OPERANDS), ("mode", Type::Mode)];

impl Machine {
    /// `mode` is that of the access.
    pub fn is_legitimate_address(&self, func: &mut Function, mode: Mode, address: Rtx) -> bool {
        Interpreter::new(self, func).is_legitimate_address(mode, address)
    }

    /// What `address` adds to the cost of a load, or `None` if no load can have it.
    pub fn address_cost(&self, func: &mut Function, mode: Mode, address: Rtx) -> Option<u32> {
        let mut interpreter = Interpreter::new(self, func);
        if let Some((code, operands)) = interpreter.match_address(mode, address, |it| it.kind == PatternKind::Address) {
            return Some(interpreter.cost_of_form(code, &operands, mode));
        }
        let plain = interpreter.pool().reg(self.pointer_mode(), Reg::numbered(Reg::FIRST_PSEUDO));
        let special = interpreter.load_cost(mode, address)?;
        Some(special.saturating_sub(interpreter.load_cost(mode, plain).unwrap_or(SIMPLE_COST)))
    }

    /// The operands of a described address that have to be in registers, and where each may be.
    pub fn address_registers(
        &self,
        func: &mut Function,
        mode: Mode,
        address: Rtx,
    ) -> Option<SmallVec<[(Rtx, RegSet); 2]>> {
        let (code, operands) = Interpreter::new(self, func).match_address(mode, address, |_| true)?;
        let constraints = self.constraints(code).alternatives[0].operands.iter().zip(operands);
        Some(
            constraints
                .filter(|(it, _)| !it.registers.is_empty())
                .filter_map(|(it, x)| Some((x?, it.starts)))
                .collect(),
        )
    }

    /// The registers that are addresses by themselves.
    pub fn base_registers(&self) -> RegSet {
        let plain = self.addresses.iter().find(|&&code| {
            self.pattern(code).kind == PatternKind::Address
                && self.pattern(code).template.operands.is_empty()
                && self.constraints(code).alternatives[0].operands.iter().any(|it| !it.starts.is_empty())
        });
        plain.map_or(self.registers().general, |&code| self.constraints(code).alternatives[0].operands[0].starts)
    }

    pub(super) fn compiled_address_cost<'a>(&self, pattern: &'a Pattern) -> Checked<Option<&'a Fragment>> {
        if let Some(cost) = pattern.compiled().address_cost.get() {
            return Ok(Some(cost));
        }
        let Some(node) = self.parts(pattern)?.address_cost else { return Ok(None) };
        let text = Text::of(node, self.instance(pattern))?;
        let compile = || Compiler::new(self, &text, Interface::pure(CONDITION_PARAMETERS, Type::INT))?.value();
        once(&pattern.compiled().address_cost, compile).map(Some)
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn is_legitimate_address(&mut self, mode: Mode, address: Rtx) -> bool {
        let matches =
            |this: &mut Self| this.match_address(mode, address, |it| it.kind == PatternKind::Address).is_some().into();
        self.remember(Question::IsAddress(mode), address, matches) != 0
    }

    /// The first of the `wanted` addressing modes that matches, and its operands.
    pub(super) fn match_address(
        &mut self,
        mode: Mode,
        address: Rtx,
        wanted: impl Fn(&Pattern) -> bool,
    ) -> Option<(InsnCode, Captures)> {
        let (machine, root) = (self.machine, self.pool().code(address));
        machine.addresses.iter().find_map(|&code| {
            let pattern = Some(machine.pattern(code))
                .filter(|it| it.template.code().is_none_or(|code| code == root) && wanted(it))?;
            let mut matcher = Matcher::new(pattern);
            let accept = |this: &mut Interpreter, captures: &mut Captures| {
                this.conditions_hold(pattern, captures, mode) && this.meets_constraints_if_allocated(code, captures)
            };
            let template = std::slice::from_ref(&pattern.template);
            let matched = self.nested(4, pattern.location, |this| matcher.search(this, template, &[address], accept));
            matched.then_some((code, matcher.captures))
        })
    }

    pub(super) fn described_address_cost(&mut self, mode: Mode, address: Rtx) -> Option<u32> {
        self.match_address(mode, address, |_| true).map(|(code, operands)| self.cost_of_form(code, &operands, mode))
    }

    fn cost_of_form(&mut self, code: InsnCode, operands: &Captures, mode: Mode) -> u32 {
        let machine = self.machine;
        machine.or_raise(machine.compiled_address_cost(machine.pattern(code))).map_or(0, |cost| {
            self.with_array(operands.iter().copied(), 0, |this, operands| {
                this.call(cost, &[operands, mode.word()]).max(0) as u32
            })
        })
    }

    fn load_cost(&mut self, mode: Mode, address: Rtx) -> Option<u32> {
        let pool = self.pool();
        let memory = pool.mem(mode, address, MemAttrs::aligned(Align::of(mode.bytes().into())));
        let value = pool.reg(mode, Reg::numbered(u32::MAX - 1));
        let load = pool.set(value, memory);
        self.recognize(load, true).map(|found| self.cost(found.code, found.pattern, false))
    }
}
