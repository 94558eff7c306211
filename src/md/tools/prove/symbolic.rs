//! Proves a split or a peephole that has no preparation statements, for all constants and addresses at once.
//!
//! An operand is a register, a placeholder for any constant, or memory in each addressing mode with such registers and
//! placeholders. The predicates and conditions are assumed as far as they can be translated. That may be too little, so
//! a failure here says nothing, and the cases are then tried one by one.

use std::io;

use super::Prover;
use super::conditions::Translator;
use super::replacement::{MOST_REGISTERS, difference, shared_operands};
use super::solver::{Answer, Script};
use super::state::placeholder;
use crate::md::matcher::Captures;
use crate::md::pattern::{Pattern, PatternKind};
use crate::md::predicates::{CodeSet, PredicateId};
use crate::md::template::Operand;
use crate::md::tools::samples::Sampler;
use crate::rtl::{Code, InsnCode, MemAttrs, Rtx, Stage, SymbolFlags, SymbolInfo};
use crate::support::memory::Align;
use crate::support::mode::Mode;

const MOST_SHAPES: usize = 400;
const MOST_CASES: usize = 2000;

impl Prover<'_> {
    /// The number of cases, if all were proved.
    pub(super) fn prove_symbolically(&mut self, code: InsnCode) -> io::Result<Option<usize>> {
        let machine = self.target.machine();
        let (pattern, mut shaper) = (machine.pattern(code), Shaper { sampler: Sampler::new(machine), constants: 0 });
        let Some(recipe) = machine.recipe(pattern).ok().filter(|it| it.preparation.is_none()) else { return Ok(None) };
        let mut templates = recipe.replacement.iter().chain([&pattern.template]);
        let names_register = templates.any(|template| template.any(&mut |it| it.code() == Some(Code::Reg)));
        let Some(shapes) = shaper.combinations(pattern).filter(|_| !names_register) else { return Ok(None) };
        let (sampler, mut cases) = (&mut shaper.sampler, 0);
        for stage in
            [Stage::Allocated].into_iter().chain((pattern.kind == PatternKind::Split).then_some(Stage::Pseudos))
        {
            sampler.func.stage = stage;
            for shape in &shapes {
                for (operands, _) in shared_operands(sampler, pattern, shape) {
                    let mut script = Script::default();
                    let translator = Translator::new(machine, &sampler.func.pool, &mut script, &operands);
                    let Some(accepted) = translator.accepted(pattern) else { continue };
                    let [Some(before), Some(after)] =
                        [pattern.replaced_templates(), &recipe.replacement[..]].map(|templates| {
                            templates.iter().map(|it| sampler.build(pattern, it, &operands)).collect::<Option<Vec<_>>>()
                        })
                    else {
                        return Ok(None);
                    };
                    let Ok(violation) =
                        difference(machine, &mut sampler.func, &mut script, [&before, &after], |_| true)
                    else {
                        return Ok(None);
                    };
                    let answer = self.solver.can_hold(&script, &format!("(and {accepted} {violation})"))?;
                    if !matches!(answer, Answer::Impossible) || cases == MOST_CASES {
                        return Ok(None);
                    }
                    cases += 1;
                }
            }
        }
        Ok((cases > 0).then_some(cases))
    }
}

struct Shaper<'a> {
    sampler: Sampler<'a>,
    constants: u8,
}

impl Shaper<'_> {
    /// Every choice of a shape for each operand, if shapes cover all that they can be.
    fn combinations(&mut self, pattern: &Pattern) -> Option<Vec<Captures>> {
        let mut all = vec![Captures::new()];
        for (number, operand) in pattern.operands.iter().enumerate() {
            let mut shapes = if operand.is_declared() { self.shapes(operand, true)? } else { vec![None] };
            shapes.retain(|&x| {
                let (mut script, mut operands) = (Script::default(), vec![None; pattern.operands.len()]);
                operands[number] = x;
                let pool = &self.sampler.func.pool;
                Translator::new(self.sampler.machine, pool, &mut script, &operands).accepted(pattern).is_some()
            });
            all = all
                .iter()
                .flat_map(|first| shapes.iter().map(|&x| first.iter().copied().chain([x]).collect()))
                .collect();
            (all.len() <= MOST_SHAPES).then_some(())?;
        }
        let (pool, word) = (&self.sampler.func.pool, self.sampler.machine.word_mode().bytes());
        let words = |operands: &Captures| {
            let mut count = 0;
            let mut add = |_, x, _| count += pool.mode(x).bytes().div_ceil(word);
            operands.iter().flatten().for_each(|&x| pool.visit_regs(x, &mut add));
            count
        };
        all.iter().all(|operands| words(operands) <= MOST_REGISTERS).then_some(all)
    }

    fn shapes(&mut self, operand: &Operand, may_be_memory: bool) -> Option<Vec<Option<Rtx>>> {
        let (machine, mode) = (self.sampler.machine, operand.mode);
        let codes = operand
            .predicate
            .filter(|_| !operand.is_operator && !operand.is_scratch)
            .map(|id| machine.predicate_codes(id))?;
        let is_sized = machine.checks_mode(operand) && mode.bytes() > 0;
        let (mut shapes, mut has_symbol) = (Vec::new(), false);
        for code in codes.members() {
            match code {
                Code::Reg if is_sized => shapes.push(self.sampler.func.new_pseudo(mode)),
                Code::Mem if is_sized && may_be_memory && self.is_ordinary(operand.predicate?, 0) => {
                    shapes.extend(self.memories(mode)?)
                }
                Code::ConstInt if !mode.is_float() => shapes.push(self.constant()?),
                Code::ConstDouble | Code::ConstVector if mode.is_int() => {}
                Code::Subreg if codes.contains(Code::Reg) => {}
                // In an address, any symbolic constant is as good as a symbol.
                _ if CodeSet::CONSTANTS.contains(code) && !may_be_memory => has_symbol = true,
                _ => return None,
            }
        }
        if has_symbol {
            shapes.push(self.symbol()?);
        }
        Some(shapes.into_iter().map(Some).collect())
    }

    /// Whether a predicate takes only memory that `memory_operand` takes.
    fn is_ordinary(&self, id: PredicateId, depth: u32) -> bool {
        let machine = self.sampler.machine;
        let Ok(predicate) = machine.defined_predicate(id) else { return true };
        let Some(("and", [first, ..])) = predicate.test.formula.form().filter(|_| depth < 8) else { return false };
        let Some(("match_operand", [_, name, ..])) = first.form() else { return false };
        machine.predicate_named(name.raw(), name.location).is_ok_and(|inner| self.is_ordinary(inner, depth + 1))
    }

    fn constant(&mut self) -> Option<Rtx> {
        self.constants = self.constants.checked_add(1)?;
        Some(placeholder(&mut self.sampler.func.pool, self.constants))
    }

    fn symbol(&mut self) -> Option<Rtx> {
        self.constants = self.constants.checked_add(1)?;
        let (name, flags) = (format!("symbol{}", self.constants).into(), SymbolFlags::empty());
        let info = SymbolInfo { name, flags, thread_local: None, align: Align::BYTE, size: None };
        Some(self.sampler.func.pool.symbol(self.sampler.machine.pointer_mode(), info))
    }

    /// Memory with each form of legitimate address.
    fn memories(&mut self, mode: Mode) -> Option<Vec<Rtx>> {
        let (machine, mut memories) = (self.sampler.machine, Vec::new());
        let forms = machine.addresses.iter().map(|&code| machine.pattern(code));
        for form in forms.filter(|form| form.kind == PatternKind::Address) {
            let mut all = vec![Captures::new()];
            for operand in &form.operands {
                let shapes = self.shapes(operand, false)?;
                all = all
                    .iter()
                    .flat_map(|first| shapes.iter().map(|&x| first.iter().copied().chain([x]).collect()))
                    .collect();
            }
            for operands in all {
                let address = self.sampler.build(form, &form.template, &operands)?;
                memories.push(self.sampler.func.pool.mem(mode, address, MemAttrs::aligned(Align::BYTE)));
            }
        }
        Some(memories)
    }
}
