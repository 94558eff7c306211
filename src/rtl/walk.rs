//! Walks over expressions and patterns: what they read, what they write, and copies with parts replaced.

use super::code::Code;
use super::expr::{Pool, Rtx};
use super::reg::Reg;

/// What a pattern does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    /// All of it is set. A `subreg` at least as wide as the register counts.
    Def,
    /// It is changed and partly kept: by an auto-increment, or a set of a narrower `subreg` or of a bit-field.
    Update,
    Clobber,
}

/// A register, the expression that names it, and what is done with it.
pub type Mention = (Reg, Rtx, Role);

impl Pool {
    /// The elements of a `parallel`, or else the pattern itself.
    pub fn elements(&self, pattern: Rtx) -> impl Iterator<Item = Rtx> + '_ {
        let is_parallel = self.code(pattern) == Code::Parallel;
        let elements = if is_parallel { self.operands(pattern) } else { &[] };
        elements.iter().copied().chain((!is_parallel).then_some(pattern))
    }

    /// The destination and source of a pattern that is one `set`, apart from any `use` and `clobber`.
    pub fn single_set(&self, pattern: Rtx) -> Option<[Rtx; 2]> {
        if self.code(pattern) != Code::Parallel {
            return self.unpack(pattern, Code::Set);
        }
        let mut effects =
            self.operands(pattern).iter().copied().filter(|&x| !matches!(self.code(x), Code::Use | Code::Clobber));
        let only = effects.next().filter(|_| effects.next().is_none())?;
        self.unpack(only, Code::Set)
    }

    /// The callee's `mem` and the bytes of stack arguments, if the pattern holds a `call`.
    pub fn call_in(&self, pattern: Rtx) -> Option<[Rtx; 2]> {
        let source = |x| self.unpack(x, Code::Set).map_or(x, |[_, source]| source);
        self.elements(pattern).find_map(|x| self.unpack(source(x), Code::Call))
    }

    /// The number of the first `successor` in `x`.
    pub fn successor_in(&self, x: Rtx) -> Option<usize> {
        if self.code(x) == Code::Successor {
            return Some(self.number(x) as usize);
        }
        self.operands(x).iter().find_map(|&operand| self.successor_in(operand))
    }

    /// Calls `visit` with each `reg` expression in a pattern or value, as often as it occurs.
    #[inline]
    pub fn visit_regs(&self, x: Rtx, visit: &mut impl FnMut(Reg, Rtx, Role)) {
        match self.mentions(x) {
            [] => self.walk_regs(x, visit),
            mentions => mentions.iter().for_each(|&(reg, x, role)| visit(reg, x, role)),
        }
    }

    #[inline(always)]
    pub(super) fn walk_regs(&self, x: Rtx, visit: &mut impl FnMut(Reg, Rtx, Role)) {
        if let Some(reg) = self.as_reg(x) {
            visit(reg, x, Role::Use);
        } else if self.mentions_reg(x) {
            self.walk_regs_inside(x, visit);
        }
    }

    fn walk_regs_inside(&self, x: Rtx, visit: &mut impl FnMut(Reg, Rtx, Role)) {
        let code = self.code(x);
        let written = match code {
            Code::Set => Some(Role::Def),
            Code::Clobber => Some(Role::Clobber),
            _ => code.is_auto_increment().then_some(Role::Update),
        };
        let operands = self.operands(x);
        for &operand in &operands[usize::from(written.is_some())..] {
            self.walk_regs(operand, visit);
        }
        if let Some(role) = written {
            self.visit_destination(operands[0], role, visit);
        }
    }

    fn visit_destination(&self, x: Rtx, role: Role, visit: &mut impl FnMut(Reg, Rtx, Role)) {
        if let Some(reg) = self.as_reg(x) {
            return visit(reg, x, role);
        }
        match (self.code(x), self.operands(x)) {
            (Code::Subreg, &[inner]) if self.mode(x).bits() >= self.mode(inner).bits() => {
                self.visit_destination(inner, role, visit)
            }
            (
                Code::Subreg | Code::StrictLowPart | Code::ZeroExtract | Code::SignExtract,
                &[inner, ref position @ ..],
            ) => {
                position.iter().for_each(|&operand| self.walk_regs(operand, visit));
                self.visit_destination(inner, Role::Update, visit);
            }
            _ => self.walk_regs(x, visit),
        }
    }

    /// Calls `visit` with each `mem` in a pattern or value, and whether it is written.
    #[inline]
    pub fn visit_mems(&self, x: Rtx, visit: &mut impl FnMut(Rtx, bool)) {
        if self.mentions_mem(x) {
            self.visit_mems_in(x, false, visit);
        }
    }

    fn visit_mems_in(&self, x: Rtx, written: bool, visit: &mut impl FnMut(Rtx, bool)) {
        let code = self.code(x);
        if code == Code::Mem {
            visit(x, written);
        }
        let first_is_written = matches!(code, Code::Set | Code::Clobber) || (written && code != Code::Mem);
        for (index, &operand) in self.operands(x).iter().enumerate().filter(|(_, it)| self.mentions_mem(**it)) {
            self.visit_mems_in(operand, first_is_written && index == 0, visit);
        }
    }

    pub fn writes_memory(&self, pattern: Rtx) -> bool {
        let mut found = false;
        self.visit_mems(pattern, &mut |_, written| found |= written);
        found
    }

    /// Whether computing `x` where the program would not could trap or raise a floating-point exception.
    pub fn may_trap(&self, x: Rtx) -> bool {
        let code = self.code(x);
        let computes_floats = !matches!(code, Code::Subreg | Code::Neg | Code::Abs)
            && self
                .operands(x)
                .iter()
                .any(|&operand| self.mode(operand).element().is_float() || self.mode(x).element().is_float());
        computes_floats
            || code.binary_op().is_some_and(|op| op.is_division())
            || self.operands(x).iter().any(|&operand| self.may_trap(operand))
    }

    /// Copies `x` from the top down. Where `replace` gives an expression, that is used and not looked into.
    pub fn rewrite(&mut self, x: Rtx, replace: &mut impl FnMut(&mut Self, Rtx) -> Option<Rtx>) -> Rtx {
        replace(self, x).unwrap_or_else(|| self.map_operands(x, |pool, operand| pool.rewrite(operand, replace)))
    }

    /// GCC's `rtx_equal_p`: equality that overlooks the attributes of memory.
    pub fn same_value(&self, a: Rtx, b: Rtx) -> bool {
        let (left, right) = (self.operands(a), self.operands(b));
        a == b
            || (self.mentions_mem(a)
                && (self.code(a), self.mode(a), left.len()) == (self.code(b), self.mode(b), right.len())
                && self.as_subreg(a).map(|(_, byte)| byte) == self.as_subreg(b).map(|(_, byte)| byte)
                && (self.code(a).arity().is_some() || self.number(a) == self.number(b))
                && left.iter().zip(right).all(|(&a, &b)| self.same_value(a, b)))
    }
}
