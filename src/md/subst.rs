//! `define_subst`: derives a second pattern from a written one, for example a masked form of an operation.
//!
//! The input of the subst captures parts of the written template, and its output puts them together again. Operands that
//! only the output has are numbered after the pattern's own.

use super::Machine;
use super::error::{Arguments, Checked, fault};
use super::fragment::MAX_OPERANDS;
use super::iterators::Instance;
use super::pattern::Pattern;
use super::sexpr::Node;
use super::template::{Operand, Template, TemplateKind, TemplateReader};
use crate::diagnostics::{msg, translatable};
use crate::support::mode::Mode;

/// One instance of a `define_subst`.
pub struct Subst<'a> {
    pub condition: Option<&'a Node>,
    input: Template,
    output: Template,
    /// Those that the output declares.
    operands: Vec<Operand>,
}

impl<'a> Subst<'a> {
    pub fn read(machine: &Machine, node: &'a Node, instance: Instance) -> Checked<Self> {
        let mut form = Arguments::of(node)?;
        form.name(translatable!("a name"))?;
        let mut reader = TemplateReader { machine, instance, operands: Vec::new(), allows_repeats: true };
        let input =
            Template::parallel(reader.read_all(form.vector(translatable!("a template in brackets"))?)?, node.location);
        let condition = form.optional_text(translatable!("a condition"))?;
        reader.operands.clear();
        let output =
            Template::parallel(reader.read_all(form.vector(translatable!("a template in brackets"))?)?, node.location);
        form.finish().map(|()| Self { condition, input, output, operands: reader.operands })
    }

    /// Transforms `pattern`, whose template is still the `parallel` of what was written. Returns whether the input matched.
    pub fn apply(&self, pattern: &mut Pattern) -> Checked<bool> {
        let written = pattern.template.clone();
        let mut application =
            Application { subst: self, captures: [None; MAX_OPERANDS], numbers: [None; MAX_OPERANDS] };
        if !application.capture(&self.input, &written) {
            return Ok(false);
        }
        pattern.template = application.build(&self.output, &mut pattern.operands)?;
        if pattern.operands.len() > MAX_OPERANDS {
            return Err(fault(pattern.location, msg!("this has more than {0} operands", MAX_OPERANDS)));
        }
        make_repeats_dups(&mut pattern.template, &mut [false; MAX_OPERANDS]);
        Ok(true)
    }
}

struct Application<'a> {
    subst: &'a Subst<'a>,
    captures: [Option<&'a Template>; MAX_OPERANDS],
    /// The pattern's numbers for the operands that the output adds.
    numbers: [Option<usize>; MAX_OPERANDS],
}

impl<'a> Application<'a> {
    fn capture(&mut self, input: &Template, written: &'a Template) -> bool {
        let has_mode = input.mode == Mode::VOID || written.mode == Mode::VOID || input.mode == written.mode;
        match input.kind {
            TemplateKind::Operand(number) => {
                self.captures[number] = Some(written);
                return has_mode;
            }
            TemplateKind::Dup(_) => return true,
            TemplateKind::Operator(number) => self.captures[number] = Some(written),
            kind if kind != written.kind => return false,
            _ => {}
        }
        has_mode
            && input.operands.len() == written.operands.len()
            && input.operands.iter().zip(&written.operands).all(|(input, written)| self.capture(input, written))
    }

    fn build(&mut self, output: &Template, operands: &mut Vec<Operand>) -> Checked<Template> {
        let parts = output.operands.iter().map(|part| self.build(part, operands)).collect::<Checked<Vec<_>>>()?;
        let number = match output.kind {
            TemplateKind::Literal(..) => return Ok(Template { operands: parts, ..*output }),
            TemplateKind::Operand(number)
            | TemplateKind::Dup(number)
            | TemplateKind::Operator(number)
            | TemplateKind::OperatorDup(number) => number,
            TemplateKind::Parallel(_) | TemplateKind::ParallelDup(_) => {
                return Err(fault(output.location, msg!("'{0}' has no meaning here", "match_parallel")));
            }
        };
        if let Some(captured) = self.captures[number] {
            return Ok(if parts.is_empty() { captured.clone() } else { Template { operands: parts, ..*captured } });
        }
        let declared = self.subst.operands.get(number).filter(|operand| operand.is_declared());
        let declared = declared.ok_or_else(|| fault(output.location, msg!("there is no operand {0}", number)))?;
        let number = *self.numbers[number].get_or_insert_with(|| {
            operands.push(Operand { is_added: true, ..declared.clone() });
            operands.len() - 1
        });
        let kind = if declared.is_operator { TemplateKind::Operator(number) } else { TemplateKind::Operand(number) };
        Ok(Template { kind, mode: declared.mode, operands: parts, location: output.location })
    }
}

fn make_repeats_dups(template: &mut Template, seen: &mut [bool; MAX_OPERANDS]) {
    template.kind = match template.kind {
        TemplateKind::Operand(number) if std::mem::replace(&mut seen[number], true) => TemplateKind::Dup(number),
        TemplateKind::Operator(number) if std::mem::replace(&mut seen[number], true) => {
            TemplateKind::OperatorDup(number)
        }
        kind => kind,
    };
    template.operands.iter_mut().for_each(|operand| make_repeats_dups(operand, seen));
}

/// Every written alternative is repeated for each alternative of the added operands.
pub fn multiply_alternatives(operands: &[Operand], constraints: &mut [String]) {
    let count = |is_added| {
        let own = operands.iter().zip(&*constraints).filter(|(operand, _)| operand.is_added == is_added);
        own.map(|(_, text)| text.split(',').count()).max().unwrap_or(1)
    };
    let (written, added) = (count(false), count(true));
    for (operand, text) in operands.iter().zip(constraints).filter(|(_, text)| !text.is_empty()) {
        let (each, all) = if operand.is_added { (written, 1) } else { (1, added) };
        *text =
            text.split(',').flat_map(|one| std::iter::repeat_n(one, each)).collect::<Vec<_>>().repeat(all).join(",");
    }
}
