//! Builds RTL from patterns: named instructions, expanders, splits and peepholes.
//!
//! Invariant: a pattern that says `FAIL` leaves nothing in the emitter.

use smallvec::SmallVec;

use super::error::{Checked, Fault, fault};
use super::fragment::tree::{Fragment, Type};
use super::fragment::{Compiler, Flow, Interface, Interpreter, MAX_OPERANDS, Word};
use super::matcher::{Captures, Matcher};
use super::pattern::{Pattern, PatternKind};
use super::template::{Template, TemplateKind, TemplateReader};
use super::text::Text;
use super::{Machine, formula, once};
use crate::diagnostics::{Message, msg};
use crate::rtl::Function;
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::text::expression;
use crate::rtl::{Code, InsnCode, InsnKind, MemAttrs, Pool, Reg, RegSet, Rtx};
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// What a pattern does once it has its operands.
pub struct Recipe {
    pub preparation: Option<Fragment>,
    /// Empty for an expander, which emits its own template.
    pub replacement: Vec<Template>,
}

/// Emits `pattern` as a jump, a return or a plain insn, by its shape. The emitter of a call adds what the call passes.
pub fn emit_pattern(emitter: &mut Emitter, pattern: Rtx) {
    let pool = &emitter.func.pool;
    let kind = pool.elements(pattern).find_map(|element| match (pool.code(element), pool.operands(element)) {
        (Code::Return | Code::SimpleReturn, _) => Some(InsnKind::Return(Box::new([]))),
        (Code::Set, &[destination, _]) if pool.code(destination) == Code::Pc => Some(InsnKind::Jump),
        _ => None,
    });
    emitter.emit(kind.unwrap_or(InsnKind::Plain), pattern);
}

impl Machine {
    /// The instruction or expander of this name, if the options allow it.
    pub fn named(&self, name: &str) -> Option<InsnCode> {
        self.names.get(name).copied().filter(|&code| self.pattern(code).is_enabled).or_else(|| self.lazy_named(name))
    }

    /// Emits a named pattern. Returns false if its condition is false or it says `FAIL`. Predicates are not tested.
    pub fn generate(&self, emitter: &mut Emitter, code: InsnCode, operands: &[Rtx]) -> bool {
        let Some(pattern) = self.pattern_for(emitter.func, code) else { return false };
        let mut interpreter = Interpreter::emitting(self, emitter);
        let mut captures: Captures = operands.iter().copied().map(Some).collect();
        captures.resize(captures.len().max(pattern.operands.len()), None);
        interpreter.conditions_hold(pattern, &captures, Mode::VOID) && interpreter.emit(pattern, &captures, false)
    }

    /// Emits what the first split that applies makes of `pattern`, and returns that split.
    pub fn split(&self, emitter: &mut Emitter, pattern: Rtx) -> Option<InsnCode> {
        let candidates = self.splits.candidates(self, &emitter.func.pool, pattern);
        let lazy = self.lazy_candidates(PatternKind::Split, &emitter.func.pool, pattern);
        candidates.iter().copied().chain(lazy).find(|&code| self.apply(emitter, code, &[pattern], &[], RegSet::EMPTY))
    }

    /// Whether `split` has anything to try. Most insns have not, and then need no emitter.
    pub fn may_split(&self, pool: &Pool, pattern: Rtx) -> bool {
        pool.mentions_scalable(pattern) || !self.splits.candidates(self, pool, pattern).is_empty()
    }

    /// Whether an overlay has a `define_split`, which combine then tries on RTL that is no instruction.
    pub fn has_overlay_splits(&self) -> bool {
        self.splits.all().first().is_some_and(|&code| self.pattern(code).is_from_overlay())
    }

    /// The most instructions that any peephole looks at.
    pub fn peephole_window(&self) -> usize {
        self.peepholes.all().iter().map(|&code| self.pattern(code).template.operands.len()).max().unwrap_or(0)
    }

    /// Emits a replacement for the first instructions of `window`, and returns how many it replaces.
    /// `live` has the registers that are live before each instruction and after the last. Scratches come from `usable`.
    pub fn peephole(&self, emitter: &mut Emitter, window: &[Rtx], live: &[RegSet], usable: RegSet) -> Option<usize> {
        let candidates = self.peepholes.candidates(self, &emitter.func.pool, *window.first()?);
        candidates.iter().find_map(|&code| {
            let insns = window.get(..self.pattern(code).replaced_templates().len())?;
            self.apply(emitter, code, insns, live, usable).then_some(insns.len())
        })
    }

    /// Emits the replacement of one split or peephole, if it matches `insns`.
    pub(super) fn apply(
        &self,
        emitter: &mut Emitter,
        code: InsnCode,
        insns: &[Rtx],
        live: &[RegSet],
        usable: RegSet,
    ) -> bool {
        let (pattern, mut interpreter) = (self.pattern(code), Interpreter::emitting(self, emitter));
        interpreter.live = live;
        let accept = |this: &mut Interpreter, captures: &mut Captures| {
            this.conditions_hold(pattern, captures, Mode::VOID)
                && (pattern.kind == PatternKind::Split || this.reserve_scratches(code, insns, usable, captures))
        };
        let mut matcher = Matcher::new(pattern);
        matcher.search(&mut interpreter, pattern.replaced_templates(), insns, accept) && {
            let (pool, mut is_volatile) = (&*interpreter.pool(), false);
            for &insn in insns {
                pool.visit_mems(insn, &mut |x, _| is_volatile |= pool.as_mem(x).is_some_and(|(_, it)| it.is_volatile));
            }
            interpreter.emit(pattern, &matcher.captures, is_volatile)
        }
    }

    /// The fault of `pattern`, if nothing recognizes one of the insns that it emitted.
    pub(super) fn unrecognized(&self, func: &mut Function, pattern: &Pattern, emitted: &[Emitted]) -> Option<Fault> {
        let mut patterns = emitted.iter().filter_map(|it| match it {
            Emitted::Insn(insn) if !matches!(insn.kind, InsnKind::Return(_)) => Some(insn.pattern),
            _ => None,
        });
        let insn = patterns.find(|&it| {
            !matches!(func.pool.code(it), Code::Use | Code::Clobber) && self.recognize(func, it).is_none()
        })?;
        Some(fault(
            pattern.location,
            msg!("nothing recognizes an insn that this emits: {0}", expression(self, &func.pool, insn)),
        ))
    }

    pub(super) fn recipe<'a>(&self, pattern: &'a Pattern) -> Checked<&'a Recipe> {
        once(&pattern.compiled().recipe, || {
            let (parts, instance) = (self.parts(pattern)?, self.instance(pattern));
            let mut reader = TemplateReader { machine: self, instance, operands: Vec::new(), allows_repeats: true };
            let replacement = reader.read_all(parts.replacement)?;
            let text =
                parts.preparation.map(|node| Text::of(node, instance)).transpose()?.filter(|text| !text.is_blank());
            let interface = Interface {
                parameters: formula::INSN_PARAMETERS,
                result: Type::Void,
                may_emit: true,
                is_preparation: true,
            };
            let preparation = text.map(|text| Compiler::new(self, &text, interface)?.statements()).transpose()?;
            Ok(Recipe { preparation, replacement })
        })
    }
}

impl Interpreter<'_, '_> {
    /// The value of `gen_<pattern> (operands)`.
    pub(super) fn generate_value(&mut self, code: InsnCode, operands: &[Rtx]) -> Result<i64, Message> {
        let machine = self.machine;
        let pattern = machine.pattern_for(self.func(), code).unwrap_or(machine.pattern(code));
        let operands: Captures = operands.iter().copied().map(Some).collect();
        if pattern.kind == PatternKind::Insn {
            let mut builder = Builder { pattern, operands: &operands, is_volatile: false };
            return Ok(machine.or_raise(builder.build(self.pool(), &pattern.template)).word());
        }
        let start = self.emitter()?.sequence.len();
        if !self.emit(pattern, &operands, false) {
            return Ok(0);
        }
        let sequence = self.emitter()?.sequence.split_off(start);
        self.sequences.push(sequence);
        Ok(-(self.sequences.len() as i64))
    }

    /// Gives each scratch of a peephole a register that nothing in the window touches.
    fn reserve_scratches(&mut self, code: InsnCode, insns: &[Rtx], usable: RegSet, captures: &mut Captures) -> bool {
        let (machine, pattern) = (self.machine, self.machine.pattern(code));
        let mut free = self.live.iter().take(insns.len() + 1).fold(usable, |free, &live| free - live);
        free = insns.iter().fold(free, |free, &insn| free - machine.hard_registers_in(self.pool(), insn));
        for note in &pattern.template.operands[insns.len()..] {
            let TemplateKind::Operand(number) = note.kind else { continue };
            let starts =
                machine.constraints(code).alternatives[0].operands[number].starts & machine.register_starts(note.mode);
            let fits = |&&reg: &&Reg| starts.contains(reg) && (machine.register_span(reg, note.mode) - free).is_empty();
            let Some(&reg) = machine.registers().order.iter().find(fits) else { return false };
            free = free - machine.register_span(reg, note.mode);
            captures[number] = Some(self.pool().reg(note.mode, reg));
        }
        true
    }

    /// Runs the preparation statements and emits the instructions. `is_volatile` applies to memory that they spell out.
    fn emit(&mut self, pattern: &Pattern, operands: &[Option<Rtx>], is_volatile: bool) -> bool {
        let outer = std::mem::replace(&mut self.may_emit, true);
        let (machine, start) = (self.machine, self.emitter().map_or(0, |emitter| emitter.sequence.len()));
        let is_emitted = machine.or_raise(self.prepare_and_emit(pattern, operands, is_volatile));
        // A user's mistake is caught here, while it is still known which pattern made it.
        if pattern.is_from_overlay()
            && !pattern.is_stand_in
            && !outer
            && (!machine.keeps_disabled || machine.recorder().is_some())
            && let Ok(emitter) = self.emitter()
            && let Some(fault) = machine.unrecognized(emitter.func, pattern, &emitter.sequence[start..])
        {
            machine.raise(fault);
        }
        if is_emitted && pattern.kind != PatternKind::Insn {
            pattern.note_use(0);
        }
        self.may_emit = outer;
        is_emitted
    }

    fn prepare_and_emit(&mut self, pattern: &Pattern, operands: &[Option<Rtx>], is_volatile: bool) -> Checked<bool> {
        let here = |message| fault(pattern.location, message);
        let start = self.emitter().map_err(here)?.sequence.len();
        let recipe = (pattern.kind != PatternKind::Insn).then(|| self.machine.recipe(pattern)).transpose()?;
        let prepared = recipe.and_then(|recipe| recipe.preparation.as_ref()).map(|preparation| {
            self.with_array(operands.iter().copied(), MAX_OPERANDS, |this, array| {
                (this.run(preparation, &[array]), this.read_array(array))
            })
        });
        let emitter = self.emitter().map_err(here)?;
        let operands = match prepared {
            Some((Flow::Done, _)) => return Ok(true),
            Some((Flow::Fail, _)) => {
                emitter.sequence.truncate(start);
                return Ok(false);
            }
            Some((_, operands)) => operands.map_err(here)?,
            None => operands.into(),
        };
        let templates = match recipe {
            None => std::slice::from_ref(&pattern.template),
            Some(_) if pattern.kind == PatternKind::Expand => &pattern.template.operands,
            Some(recipe) => &recipe.replacement,
        };
        let mut builder = Builder { pattern, operands: &operands, is_volatile };
        for template in templates {
            let x = builder.build(&mut emitter.func.pool, template)?;
            match emitter.func.pool.code(x) {
                Code::CodeLabel => emitter.place_label(x),
                _ => emit_pattern(emitter, x),
            }
        }
        Ok(true)
    }
}

pub struct Builder<'a> {
    pub pattern: &'a Pattern,
    pub operands: &'a [Option<Rtx>],
    pub is_volatile: bool,
}

impl Builder<'_> {
    pub fn build(&mut self, pool: &mut Pool, template: &Template) -> Checked<Rtx> {
        let parts = template.operands.iter().map(|operand| self.build(pool, operand));
        let (parts, mode) = (parts.collect::<Checked<SmallVec<[Rtx; 4]>>>()?, template.mode);
        let given = |number: usize| self.operands.get(number).copied().flatten();
        let operand =
            |number| given(number).ok_or_else(|| fault(template.location, msg!("operand {0} was never set", number)));
        Ok(match template.kind {
            TemplateKind::Operand(number)
                if given(number).is_none() && self.pattern.operands.get(number).is_none_or(|it| it.is_scratch) =>
            {
                pool.make(Code::Scratch, mode, &[])
            }
            TemplateKind::Operand(number)
            | TemplateKind::Dup(number)
            | TemplateKind::Parallel(number)
            | TemplateKind::ParallelDup(number) => operand(number)?,
            TemplateKind::Operator(number) | TemplateKind::OperatorDup(number) => {
                let model = operand(number)?;
                if pool.code(model).arity() != Some(parts.len()) {
                    return Err(fault(
                        template.location,
                        msg!("'{0}' does not have {1} operands", pool.code(model), parts.len()),
                    ));
                }
                if mode == Mode::VOID || mode == pool.mode(model) {
                    pool.with_operands(model, &parts)
                } else {
                    pool.make(pool.code(model), mode, &parts)
                }
            }
            TemplateKind::Literal(Code::ConstInt, value) => pool.int(value),
            TemplateKind::Literal(Code::ConstDouble, _) => pool.float(mode, 0),
            TemplateKind::Literal(Code::Reg, number) => pool.reg(mode, Reg::numbered(number as u32)),
            TemplateKind::Literal(Code::Subreg, byte) => pool.subreg(mode, parts[0], byte as u32),
            TemplateKind::Literal(Code::Mem, _) => {
                let attrs = MemAttrs::aligned(Align::of(mode.element().bytes().max(1).into()));
                pool.mem(mode, parts[0], MemAttrs { is_volatile: self.is_volatile, ..attrs })
            }
            TemplateKind::Literal(code, number) => pool.numbered(code, mode, &parts, number as u32),
        })
    }
}
