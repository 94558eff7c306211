//! Asks the description whether a pattern is an instruction, and what it costs.

use super::{Code, Function, Insn, InsnCode, InsnData, InsnKind, Rtx};
use crate::md::{Machine, SIMPLE_COST};
use crate::pipeline::PassContext;
use crate::support::origin::Origin;

/// A pattern that has been recognized.
#[derive(Clone, Copy)]
pub struct Choice {
    pub code: InsnCode,
    pub pattern: Rtx,
    pub cost: u32,
}

#[derive(Clone, Copy)]
pub struct Selector<'a> {
    pub machine: &'a Machine,
    for_size: bool,
}

impl<'a> Selector<'a> {
    pub fn new(cx: &PassContext<'a>) -> Self {
        Self { machine: cx.target.machine(), for_size: cx.options.optimize_size() }
    }

    /// The cost of the cheapest instruction that does anything.
    pub fn simple_cost(self) -> u32 {
        if self.for_size { SIMPLE_COST / 2 } else { SIMPLE_COST }
    }

    /// May add clobbers of scratches. It adds none of hard registers, since nobody here knows whether those are live.
    pub fn choose(self, func: &mut Function, pattern: Rtx) -> Option<Choice> {
        let found = self.machine.recognize_adding_clobbers(func, pattern)?;
        let mut added = func.pool.elements(found.pattern).skip(func.pool.elements(pattern).count());
        if added.any(|clobber| func.pool.mentions_reg(clobber)) {
            return None;
        }
        drop(added);
        Some(Choice { code: found.code, pattern: found.pattern, cost: self.cost_of(func, found.code, found.pattern) })
    }

    pub fn choose_set(self, func: &mut Function, destination: Rtx, source: Rtx) -> Option<Choice> {
        let pattern = func.pool.set(destination, source);
        self.choose(func, pattern)
    }

    pub fn cost(self, func: &mut Function, insn: Insn) -> u32 {
        self.machine.recognize_insn(func, insn).map_or(0, |code| self.cost_of(func, code, func[insn].pattern))
    }

    /// A copy between pseudos is free, as the allocator will almost always give both one register.
    fn cost_of(self, func: &mut Function, code: InsnCode, pattern: Rtx) -> u32 {
        let pool = &func.pool;
        let pseudo =
            |x| Some(pool.as_lowpart(x).unwrap_or(x)).filter(|&x| pool.as_reg(x).is_some_and(|reg| reg.is_pseudo()));
        let is_copy = pool.unpack(pattern, Code::Set).is_some_and(|[to, from]| {
            pseudo(to)
                .zip(pseudo(from))
                .is_some_and(|(to, from)| pool.mode(to).is_float() == pool.mode(from).is_float())
        });
        if is_copy { 0 } else { self.machine.cost(func, code, pattern, self.for_size) }
    }
}

impl Choice {
    pub fn apply(self, func: &mut Function, insn: Insn) {
        func[insn].pattern = self.pattern;
        func[insn].code = Some(self.code);
    }

    pub fn new_insn(self, func: &mut Function, origin: Origin) -> Insn {
        func.new_insn(InsnData { code: Some(self.code), ..InsnData::new(InsnKind::Plain, self.pattern, origin) })
    }
}
