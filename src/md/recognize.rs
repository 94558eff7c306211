//! Recognition: finds the `define_insn` that an RTL pattern matches, if there is one.
//! For example, `(set (reg:DI 180) (plus:DI (reg:DI 181) (const_int 4)))` is `adddi3`.
//!
//! Combine asks often and mostly hears "no", so failure has to be cheap. The decision tree tests codes and modes
//! first, and predicates and conditions run only on what is left. After allocation, constraints have to hold as well.
//!
//! Invariant: among several matches, the latest overlay's wins, and then the earliest in its file.

use smallvec::SmallVec;

use super::Machine;
use super::fragment::Interpreter;
use super::generate::Builder;
use super::matcher::{Captures, Matcher, Operands};
use super::memo::Question;
use super::pattern::{Pattern, PatternKind};
use super::predicates::CodeSet;
use super::template::{Template, TemplateKind};
use crate::rtl::{Code, Function, Insn, InsnCode, InsnKind, Pool, Reg, Rtx, Stage};
use crate::support::mode::Mode;
use crate::support::named::Named;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Recognized {
    pub code: InsnCode,
    /// The pattern as the template spells it, which is the one to store with `code`.
    pub pattern: Rtx,
}

impl Machine {
    pub fn recognize(&self, func: &mut Function, pattern: Rtx) -> Option<Recognized> {
        Interpreter::new(self, func).recognize(pattern, false)
    }

    /// As `recognize`, but an instruction's trailing clobbers of scratches and hard registers are added if missing.
    pub fn recognize_adding_clobbers(&self, func: &mut Function, pattern: Rtx) -> Option<Recognized> {
        Interpreter::new(self, func).recognize(pattern, true)
    }

    /// The code of an insn, which is then kept in it.
    pub fn recognize_insn(&self, func: &mut Function, insn: Insn) -> Option<InsnCode> {
        if func[insn].code.is_none() && !matches!(func[insn].kind, InsnKind::Asm(_) | InsnKind::Deleted) {
            let Recognized { code, pattern } = self.recognize(func, func[insn].pattern)?;
            (func[insn].code, func[insn].pattern) = (Some(code), pattern);
        }
        func[insn].code
    }

    /// Whether the predicate of one operand of a pattern accepts `x`.
    pub fn accepts(&self, func: &mut Function, code: InsnCode, operand: usize, x: Rtx) -> bool {
        let operand = self.pattern_for(func, code).and_then(|pattern| pattern.operands.get(operand));
        operand.is_some_and(|operand| Interpreter::new(self, func).accepts(operand, x))
    }

    /// Whether some instruction or address has the operation `child` directly inside `parent`.
    pub fn nests(&self, parent: Code, child: Code) -> bool {
        let table = self.nestings.get_or_init(|| {
            let mut table = vec![CodeSet::NONE; Code::ALL.len()];
            let splits = self.splits.all().iter().filter(|&&code| self.pattern(code).is_from_overlay());
            for &code in self.insns.all().iter().chain(&self.addresses).chain(splits) {
                let pattern = self.pattern(code);
                let outer = if matches!(pattern.kind, PatternKind::Insn | PatternKind::Split) {
                    CodeSet::NONE
                } else {
                    CodeSet::MEMORY
                };
                pattern.spellings().for_each(|template| self.add_nestings(pattern, template, outer, &mut table));
            }
            self.add_lazy_nestings(&mut table);
            table
        });
        table[parent as usize].contains(child) || self.explores
    }

    fn add_nestings(&self, pattern: &Pattern, template: &Template, parents: CodeSet, table: &mut [CodeSet]) {
        let codes = match template.kind {
            TemplateKind::Literal(code, _) => CodeSet::of(&[code]),
            TemplateKind::Operator(number) | TemplateKind::OperatorDup(number) => {
                pattern.operands[number].predicate.map_or(CodeSet::ALL, |id| self.predicate_codes(id))
            }
            // An operand that takes anything, such as a label, would make every search look promising.
            TemplateKind::Operand(number) => pattern.operands[number]
                .predicate
                .map(|id| self.predicate_codes(id))
                .filter(|it| *it != CodeSet::ALL)
                .unwrap_or(CodeSet::NONE),
            TemplateKind::Dup(_) | TemplateKind::Parallel(_) | TemplateKind::ParallelDup(_) => CodeSet::NONE,
        };
        for parent in parents.members() {
            table[parent as usize] = table[parent as usize].or(codes);
        }
        template.operands.iter().for_each(|operand| self.add_nestings(pattern, operand, codes, table));
    }

    /// Whether the named pattern `code`, or one that it replaced, can still be used in this function.
    pub fn offers(&self, func: &Function, code: InsnCode) -> bool {
        !func.ignores_overlays || self.pattern_for(func, code).is_some()
    }

    /// The named pattern `code`, or the built-in one that it replaced if overlays do not apply.
    pub(super) fn pattern_for(&self, func: &Function, code: InsnCode) -> Option<&Pattern> {
        let pattern = self.pattern(code);
        if pattern.applies_to(func) {
            return Some(pattern);
        }
        self.patterns
            .iter()
            .find(|it| it.name == pattern.name && it.is_enabled && it.kind != PatternKind::Split && it.applies_to(func))
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn recognize(&mut self, pattern: Rtx, adds_clobbers: bool) -> Option<Recognized> {
        const NONE: u64 = u64::MAX;
        let pack = |found: Recognized| u64::from(found.code.as_u32()) << 32 | u64::from(found.pattern.as_u32());
        let packed = self.remember(Question::Recognize { adds_clobbers }, pattern, |this| {
            this.find_insn(pattern, adds_clobbers).map_or(NONE, pack)
        });
        (packed != NONE).then(|| Recognized {
            code: InsnCode::from_u32((packed >> 32) as u32),
            pattern: Rtx::from_u32(packed as u32),
        })
    }

    fn find_insn(&mut self, pattern: Rtx, adds_clobbers: bool) -> Option<Recognized> {
        let machine = self.machine;
        let lazy = machine.lazy_candidates(PatternKind::Insn, self.pool(), pattern);
        machine.insns.candidates(machine, self.pool(), pattern).iter().chain(&lazy).find_map(|&code| {
            let pattern = if adds_clobbers { add_clobbers(machine, self.pool(), code, pattern) } else { pattern };
            self.match_insn(&mut Matcher::new(machine.pattern(code)), code, pattern)
        })
    }

    pub(super) fn match_insn(&mut self, matcher: &mut Matcher, code: InsnCode, pattern: Rtx) -> Option<Recognized> {
        let definition = matcher.pattern;
        let (template, mut subject) = (std::slice::from_ref(&definition.template), [pattern]);
        let accept = |this: &mut Interpreter, captures: &mut Captures| {
            this.conditions_hold(definition, captures, Mode::VOID)
                && this.meets_constraints_if_allocated(code, captures)
        };
        if matcher.search(self, template, &subject, accept) {
            matcher.choices.apply(self.pool(), template, &mut subject);
            return Some(Recognized { code, pattern: subject[0] });
        }
        definition
            .variants
            .iter()
            .find(|&variant| matcher.search(self, std::slice::from_ref(variant), &subject, accept))?;
        let mut builder = Builder { pattern: definition, operands: &matcher.captures, is_volatile: false };
        builder.build(self.pool(), &definition.template).ok().map(|pattern| Recognized { code, pattern })
    }

    pub(super) fn meets_constraints_if_allocated(&mut self, code: InsnCode, captures: &Captures) -> bool {
        self.func().stage < Stage::Allocated
            || self.alternative(code, &captures.iter().flatten().copied().collect::<Operands>()).is_some()
    }
}

/// `pattern` with the clobbers that it lacks to be as long as the template of `code`, if that is all it lacks.
pub(super) fn add_clobbers(machine: &Machine, pool: &mut Pool, code: InsnCode, pattern: Rtx) -> Rtx {
    let definition = machine.pattern(code);
    let missing = definition.template.elements().get(pool.elements(pattern).count()..).unwrap_or_default();
    if missing.is_empty() {
        return pattern;
    }
    let mut elements: SmallVec<[Rtx; 4]> = pool.elements(pattern).collect();
    for element in missing {
        let clobbered = match (element.code(), &element.operands[..]) {
            (Some(Code::Clobber), &[Template { kind, mode, .. }]) => match kind {
                TemplateKind::Literal(Code::Reg, number) => pool.reg(mode, Reg::numbered(number as u32)),
                TemplateKind::Operand(number) if definition.operands[number].is_scratch => {
                    pool.make(Code::Scratch, mode, &[])
                }
                _ => return pattern,
            },
            _ => return pattern,
        };
        elements.push(pool.make(Code::Clobber, Mode::VOID, &[clobbered]));
    }
    pool.make(Code::Parallel, Mode::VOID, &elements)
}
