//! Compiles everything that is otherwise compiled on first use, to find all of a description's faults at once.

use super::Machine;
use super::attributes::{AttributeId, setting_name};
use super::constraints::ConstraintKind;
use super::error::{Checked, Error, Fault, fault};
use super::output::{Output, Piece, next_piece};
use super::pattern::{Pattern, PatternKind};
use crate::diagnostics::msg;
use crate::rtl::InsnCode;
use crate::support::source::Location;

impl Machine {
    pub fn check(&self) -> Result<(), Error> {
        Error::catch(|| self.report(self.faults_from(Location::UNKNOWN)))?
    }

    pub(super) fn overlay_faults(&self) -> Vec<Fault> {
        let first = self.description.forms.iter().find(|form| form.layer > 0);
        first.map_or_else(Vec::new, |form| self.faults_from(form.node.location))
    }

    /// Abandons the compilation over RTL that no single pattern can be blamed for. An overlay may have replaced
    /// something that the built-in patterns or the target's code rely on. Without one, it is an internal error.
    #[track_caller]
    pub fn reject_rtl(&self, fault: impl std::fmt::Display) -> ! {
        let Some(form) = self.description.first_overlay_form() else { panic!("{fault}") };
        self.reject(&form.node, msg!("with this overlay, the description gives invalid RTL: {0}", fault.to_string()))
    }

    /// Those of all patterns but the stand-ins.
    pub(super) fn codes(&self) -> impl Iterator<Item = InsnCode> + use<> {
        (0..self.patterns.partition_point(|pattern| !pattern.is_stand_in) as u32).map(InsnCode::from_u32)
    }

    /// The faults of the definitions that were read at or after `start`; those of patterns only if they are a user's.
    fn faults_from(&self, start: Location) -> Vec<Fault> {
        let variables = self.variables.iter().filter(|it| it.definition.location >= start);
        let mut faults: Vec<_> = variables.filter_map(|it| self.variable_value(it, 0).err()).collect();
        let functions = self.functions.iter().filter(|it| it.text.location(0) >= start);
        faults.extend(functions.filter_map(|it| self.function_body(it).err()));
        let modifiers = self.modifiers.iter().filter(|it| it.body.location >= start);
        faults.extend(modifiers.filter_map(|it| self.compiled_modifier(it).err()));
        let mut tests: Vec<_> = self.predicates.iter().map(|predicate| &predicate.test).collect();
        for (_, kind) in &self.constraint_table.definitions {
            match kind {
                ConstraintKind::Register(class, ..) if class.location >= start => {
                    faults.extend(self.constraint_registers(kind).err())
                }
                ConstraintKind::Register(..) | ConstraintKind::Standard(_) => {}
                ConstraintKind::Plain(test)
                | ConstraintKind::Memory(test)
                | ConstraintKind::SpecialMemory(test)
                | ConstraintKind::Address(test) => {
                    tests.push(test);
                }
            }
        }
        faults.extend(
            tests.iter().filter(|it| it.formula.location >= start).filter_map(|it| self.compiled_test(it).err()),
        );
        faults.extend(self.checked_pipeline_model().err());
        let is_thorough = start == Location::UNKNOWN;
        for code in self.codes().filter(|&code| is_thorough || self.pattern(code).is_from_overlay()) {
            faults.extend(self.check_pattern(code, is_thorough).into_iter().filter_map(Result::err));
        }
        for sample in self.lazy_samples(usize::from(!is_thorough)) {
            let checks = sample.map_or_else(|fault| vec![Err(fault)], |code| self.check_pattern(code, is_thorough));
            faults.extend(checks.into_iter().filter_map(Result::err));
        }
        faults.sort_by_key(|fault| fault.location);
        faults
    }

    fn check_pattern(&self, code: InsnCode, is_thorough: bool) -> Vec<Checked<()>> {
        let pattern = self.pattern(code);
        match pattern.kind {
            PatternKind::Insn => vec![self.check_attributes(code, is_thorough), self.check_outputs(pattern)],
            PatternKind::Expand | PatternKind::Split => vec![self.recipe(pattern).map(drop)],
            PatternKind::Peephole => vec![self.checked_constraints(code).map(drop), self.recipe(pattern).map(drop)],
            PatternKind::Address | PatternKind::SpecialAddress => {
                vec![
                    self.checked_constraints(code).map(drop),
                    self.compiled_address_cost(pattern).map(drop),
                    self.check_outputs(pattern),
                ]
            }
        }
    }

    /// The attributes that a pattern leaves to their defaults are compiled only if `is_thorough`.
    fn check_attributes(&self, code: InsnCode, is_thorough: bool) -> Checked<()> {
        let (pattern, count) = (self.pattern(code), self.checked_constraints(code)?.alternatives.len());
        let mut attributes = Vec::new();
        for node in self.parts(pattern)?.attributes {
            attributes.push(setting_name(node).and_then(|(name, _)| self.attribute_named(name.raw(), name.location))?);
        }
        for name in self.compact_table(pattern)?.into_iter().flat_map(|table| table.attribute_names()) {
            attributes.push(self.attribute_named(&name.string, name.location(0))?);
        }
        attributes.extend((0..self.attributes.len()).filter(|_| is_thorough).map(AttributeId));
        attributes
            .into_iter()
            .try_for_each(|id| (0..count).try_for_each(|it| self.compiled_attribute(id, code, it, 0).map(drop)))
    }

    fn check_outputs(&self, pattern: &Pattern) -> Checked<()> {
        for output in self.outputs(pattern)? {
            let Output::Text(text, location) = output else { continue };
            let mut rest = text.as_str();
            while !rest.is_empty() {
                let letter = match next_piece(&mut rest).map_err(|message| fault(*location, message))? {
                    Piece::Operand(_, number) if number >= pattern.operands.len() => {
                        return Err(fault(*location, msg!("there is no operand {0}", number)));
                    }
                    Piece::Text(_) | Piece::Mark('=') | Piece::Operand(None | Some('a' | 'c' | 'l' | 'n'), _) => {
                        continue;
                    }
                    Piece::Mark(letter) | Piece::Operand(Some(letter), _) => letter,
                };
                if self.modifier(Some(letter)).is_none() {
                    return Err(fault(*location, msg!("unknown operand modifier '%{0}'", letter)));
                }
            }
        }
        Ok(())
    }
}
