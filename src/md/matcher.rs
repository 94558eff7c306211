//! Matches RTL against one pattern's template, and takes operands out of RTL that matched.
//!
//! Each commutative operation met on the way is a choice of two orders. A failed match is replayed with the last
//! choice that was consulted flipped, so only the choices that can matter are tried.
//!
//! Invariant: a recognized pattern has its operands in its template's order, so taking them out needs no choices.

use smallvec::{SmallVec, smallvec};

use super::Machine;
use super::fragment::{Interpreter, Word};
use super::pattern::Pattern;
use super::template::{Template, TemplateKind, payload};
use crate::rtl::{Code, InsnCode, Pool, Rtx};
use crate::support::mode::Mode;

const MAX_ATTEMPTS: u32 = 4096;

pub type Operands = SmallVec<[Rtx; 8]>;
pub type Captures = SmallVec<[Option<Rtx>; 8]>;

/// As `smallvec![value; length]`, but a short one is filled without a loop.
#[inline]
fn filled<T: Copy>(value: T, length: usize) -> SmallVec<[T; 8]> {
    if length <= 8 { SmallVec::from_buf_and_len([value; 8], length) } else { smallvec![value; length] }
}

/// Which commutative operations are swapped, in the order in which they are met.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    swapped: u64,
    consulted: u32,
}

impl Choices {
    /// Whether the first two operands of `x` are to be tried the other way round now.
    fn swaps(&mut self, pool: &Pool, x: Rtx) -> bool {
        let code = pool.code(x);
        let has_choice = (code.is_commutative() || code == Code::Fma)
            && pool.operand(x, 0) != pool.operand(x, 1)
            && self.consulted < u64::BITS;
        self.consulted += u32::from(has_choice);
        has_choice && self.swapped >> (self.consulted - 1) & 1 != 0
    }

    fn next(self) -> Option<Self> {
        let last = (0..self.consulted).rfind(|bit| self.swapped >> bit & 1 == 0)?;
        Some(Self { swapped: self.swapped & ((1 << last) - 1) | 1 << last, consulted: 0 })
    }

    /// `subjects`, which matched `templates` by these choices, in the templates' order.
    pub fn apply(self, pool: &mut Pool, templates: &[Template], subjects: &mut [Rtx]) {
        if self.swapped != 0 {
            Self { consulted: 0, ..self }.reorder(pool, templates, subjects);
        }
    }

    fn reorder(&mut self, pool: &mut Pool, templates: &[Template], subjects: &mut [Rtx]) {
        for (template, x) in templates.iter().zip(subjects).filter(|(template, _)| !template.operands.is_empty()) {
            let mut operands = in_order(pool, *x, self.swaps(pool, *x));
            self.reorder(pool, &template.operands, &mut operands);
            *x = pool.with_operands(*x, &operands);
        }
    }
}

fn in_order(pool: &Pool, x: Rtx, is_swapped: bool) -> SmallVec<[Rtx; 4]> {
    let mut operands = SmallVec::from_slice(pool.operands(x));
    if is_swapped {
        operands.swap(0, 1);
    }
    operands
}

/// Why a match failed.
#[derive(Clone, Copy)]
pub enum Refusal<'p> {
    Shape(&'p Template, Rtx),
    Predicate(&'p Template, Rtx),
    Dup(&'p Template, Rtx),
    /// Whatever the caller tests once the operands are known.
    Condition,
}

pub struct Matcher<'p> {
    pub pattern: &'p Pattern,
    pub captures: Captures,
    pub choices: Choices,
    /// Compared last, since a duplicate may come before its operand.
    dups: SmallVec<[(&'p Template, Rtx); 2]>,
    matched_nodes: u32,
    /// The refusal of the attempt that matched the most nodes, and their number.
    pub nearest: (u32, Refusal<'p>),
}

impl<'p> Matcher<'p> {
    pub fn new(pattern: &'p Pattern) -> Self {
        let (captures, choices) = (filled(None, pattern.operands.len()), Choices::default());
        Self { pattern, captures, choices, dups: SmallVec::new(), matched_nodes: 0, nearest: (0, Refusal::Condition) }
    }

    /// Looks for a way to match `subjects` against the first of `templates` whose captures `accept` agrees to.
    pub fn search(
        &mut self,
        interpreter: &mut Interpreter,
        templates: &'p [Template],
        subjects: &[Rtx],
        mut accept: impl FnMut(&mut Interpreter, &mut Captures) -> bool,
    ) -> bool {
        if !self.pattern.applies_to(interpreter.func()) {
            return false;
        }
        self.choices = Choices::default();
        for _ in 0..MAX_ATTEMPTS {
            self.dups.clear();
            self.matched_nodes = 0;
            let matched =
                self.match_all(interpreter, templates, subjects).and_then(|()| self.check_dups(interpreter.pool()));
            let refusal = match matched {
                Ok(()) if accept(interpreter, &mut self.captures) => return true,
                Ok(()) => (self.matched_nodes + 1, Refusal::Condition),
                Err(refusal) => (self.matched_nodes, refusal),
            };
            if refusal.0 > self.nearest.0 || self.nearest.0 == 0 {
                self.nearest = refusal;
            }
            let Some(next) = self.choices.next() else { break };
            self.choices = next;
        }
        false
    }

    fn match_all(
        &mut self,
        interpreter: &mut Interpreter,
        templates: &'p [Template],
        subjects: &[Rtx],
    ) -> Result<(), Refusal<'p>> {
        templates.iter().zip(subjects).try_for_each(|(template, &x)| self.match_node(interpreter, template, x))
    }

    fn match_node(&mut self, interpreter: &mut Interpreter, template: &'p Template, x: Rtx) -> Result<(), Refusal<'p>> {
        if let TemplateKind::Operand(number) = template.kind {
            if !interpreter.accepts(&self.pattern.operands[number], x) {
                return Err(Refusal::Predicate(template, x));
            }
            self.captures[number] = Some(x);
            self.matched_nodes += 1;
            return Ok(());
        }
        let pool = interpreter.pool();
        let (count, wanted) = (pool.operands(x).len(), template.operands.len());
        let fits = match template.kind {
            TemplateKind::Literal(code, number) => {
                pool.code(x) == code
                    && (template.mode == pool.mode(x) || template.mode == Mode::VOID)
                    && count == wanted
                    && payload(pool, x) == number
            }
            TemplateKind::Operand(_) | TemplateKind::Dup(_) => true,
            TemplateKind::Operator(_) | TemplateKind::OperatorDup(_) => count == wanted,
            TemplateKind::Parallel(_) | TemplateKind::ParallelDup(_) => {
                pool.code(x) == Code::Parallel && count >= wanted
            }
        };
        if !fits {
            return Err(Refusal::Shape(template, x));
        }
        let is_swapped = wanted > 0 && self.choices.swaps(pool, x);
        match template.kind {
            TemplateKind::Literal(..) | TemplateKind::Operand(_) => {}
            TemplateKind::Operator(number) | TemplateKind::Parallel(number) => {
                let x = if is_swapped { pool.with_operands(x, &in_order(pool, x, true)) } else { x };
                if !interpreter.accepts(&self.pattern.operands[number], x) {
                    return Err(Refusal::Predicate(template, x));
                }
                self.captures[number] = Some(x);
            }
            TemplateKind::Dup(_) | TemplateKind::OperatorDup(_) | TemplateKind::ParallelDup(_) => {
                self.dups.push((template, x))
            }
        }
        self.matched_nodes += 1;
        template.operands.iter().enumerate().try_for_each(|(index, template)| {
            let operand = interpreter.pool().operand(x, index ^ usize::from(is_swapped && index < 2));
            self.match_node(interpreter, template, operand)
        })
    }

    fn check_dups(&self, pool: &Pool) -> Result<(), Refusal<'p>> {
        let differs = |&&(template, x): &&(&Template, Rtx)| match template.kind {
            TemplateKind::OperatorDup(number) => {
                self.captures[number].is_none_or(|first| pool.code(first) != pool.code(x))
            }
            TemplateKind::Dup(number) | TemplateKind::ParallelDup(number) => {
                self.captures[number].is_none_or(|first| !pool.same_value(first, x))
            }
            _ => false,
        };
        self.dups.iter().find(differs).map_or(Ok(()), |&(template, x)| Err(Refusal::Dup(template, x)))
    }
}

impl Interpreter<'_, '_> {
    /// `mode` is that of the access, for an address.
    pub(super) fn conditions_hold(&mut self, pattern: &Pattern, captures: &[Option<Rtx>], mode: Mode) -> bool {
        pattern.conditions.is_empty()
            || self.with_array(captures.iter().copied(), 0, |this, operands| {
                pattern.conditions.iter().all(|condition| this.call(condition, &[operands, mode.word()]) != 0)
            })
    }
}

impl Machine {
    /// The operands of a pattern that was recognized as `code`.
    pub fn operands(&self, pool: &Pool, code: InsnCode, pattern: Rtx) -> Operands {
        fn collect(pool: &Pool, template: &Template, x: Rtx, operands: &mut [Rtx]) {
            if let TemplateKind::Operand(number) | TemplateKind::Operator(number) | TemplateKind::Parallel(number) =
                template.kind
            {
                operands[number] = x;
            }
            for (template, &x) in template.operands.iter().zip(pool.operands(x)) {
                match template.kind {
                    TemplateKind::Operand(number) => operands[number] = x,
                    _ => collect(pool, template, x, operands),
                }
            }
        }
        let definition = self.pattern(code);
        let mut operands = filled(pattern, definition.operands.len());
        collect(pool, &definition.template, pattern, &mut operands);
        operands
    }

    /// `pattern` with other operands. Duplicates follow their operands, and operators are rebuilt around theirs.
    pub fn with_operands(&self, pool: &mut Pool, code: InsnCode, pattern: Rtx, operands: &[Rtx]) -> Rtx {
        fn rebuild(pool: &mut Pool, template: &Template, x: Rtx, operands: &[Rtx]) -> Rtx {
            if let TemplateKind::Operand(number) | TemplateKind::Dup(number) = template.kind {
                return operands[number];
            }
            let mut parts = SmallVec::<[Rtx; 4]>::from_slice(pool.operands(x));
            for (template, part) in template.operands.iter().zip(&mut parts) {
                *part = rebuild(pool, template, *part, operands);
            }
            pool.with_operands(x, &parts)
        }
        rebuild(pool, &self.pattern(code).template, pattern, operands)
    }
}
