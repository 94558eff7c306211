//! Patterns: one for each instance of each `define_insn`, `define_expand`, `define_split`, `define_peephole2` and address.
//!
//! Loading gives a pattern what recognition needs. Its constraints, attributes, output and preparation statements
//! stay in its form until they are first asked for.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use super::Machine;
use super::compact::Table;
use super::constraints::Constraints;
use super::description::Layer;
use super::error::{Arguments, Checked};
use super::fragment::tree::Fragment;
use super::generate::Recipe;
use super::iterators::{Bindings, Instance};
use super::output::Output;
use super::sexpr::Node;
use super::template::{Operand, Template, TemplateKind};
use super::text::Text;
use crate::diagnostics::translatable;
use crate::rtl::{Function, InsnCode};
use crate::support::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternKind {
    Insn,
    Expand,
    Split,
    Peephole,
    Address,
    SpecialAddress,
}

impl PatternKind {
    /// What follows `define_`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Insn => "insn",
            Self::Expand => "expand",
            Self::Split => "split",
            Self::Peephole => "peephole2",
            Self::Address => "address",
            Self::SpecialAddress => "special_address",
        }
    }
}

pub struct Pattern {
    pub name: Box<str>,
    pub kind: PatternKind,
    pub operands: Vec<Operand>,
    /// It only keeps an operation in one piece for combine, and has to be lowered before allocation.
    pub is_stand_in: bool,
    /// `-fmd-emulate` replaces it.
    pub is_emulable: bool,
    /// That of an expander or a peephole is a `parallel` of its instructions.
    pub(super) template: Template,
    /// Other ways to write the template.
    pub(super) variants: Vec<Template>,
    /// All have to hold.
    pub(super) conditions: Vec<Fragment>,
    /// False if the options rule it out; only a check keeps such a pattern.
    pub(super) is_enabled: bool,
    /// A later layer has replaced or removed it. Emulating that layer brings it back.
    pub(super) is_superseded: bool,
    pub(super) layer: Layer,
    pub(super) location: Location,
    /// An index into the description's forms.
    pub(super) form: usize,
    pub(super) bindings: Bindings,
    pub(super) compiled: OnceLock<Box<Compiled>>,
}

#[derive(Default)]
pub(super) struct Compiled {
    pub table: OnceLock<Option<Table>>,
    pub constraints: OnceLock<Constraints>,
    /// For each attribute, for each alternative.
    pub attributes: OnceLock<Box<[OnceLock<Box<Fragment>>]>>,
    pub output: OnceLock<Vec<Output>>,
    pub recipe: OnceLock<Recipe>,
    pub address_cost: OnceLock<Fragment>,
    /// A bit for each.
    pub used_alternatives: AtomicU64,
}

impl Pattern {
    /// How many operands `gen_<name>` takes: all up to the last that is not a scratch.
    pub fn argument_count(&self) -> usize {
        self.operands
            .iter()
            .rposition(|operand| operand.is_declared() && !operand.is_scratch)
            .map_or(0, |last| last + 1)
    }

    pub fn is_from_overlay(&self) -> bool {
        self.layer > 0
    }

    /// Whether combine gets help in finding it: variants of its template, and stand-ins for its operations.
    pub(super) fn is_sought(&self) -> bool {
        let is_written_for_combine = self.is_from_overlay() || (self.is_emulable && self.name.starts_with('*'));
        is_written_for_combine && self.is_active() && self.kind == PatternKind::Insn
    }

    pub(super) fn is_active(&self) -> bool {
        self.is_enabled && !self.is_superseded && !self.is_stand_in
    }

    /// The template and its variants.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.template).chain(&self.variants)
    }

    pub(super) fn applies_to(&self, func: &Function) -> bool {
        if func.ignores_overlays {
            !self.is_emulable
        } else {
            !(self.is_superseded || (self.is_stand_in && func.ignores_stand_ins))
        }
    }

    /// Whether an element of a peephole's template reserves a scratch register, and so matches no instruction.
    pub(super) fn is_peephole_note(&self, element: &Template) -> bool {
        self.kind == PatternKind::Peephole
            && matches!(element.kind, TemplateKind::Operand(n) | TemplateKind::Dup(n) if self.operands.get(n).is_some_and(|it| it.is_scratch))
    }

    /// The templates of the instructions that a split or a peephole replaces. Loading puts a peephole's notes after them.
    pub(super) fn replaced_templates(&self) -> &[Template] {
        let elements = &self.template.operands;
        match self.kind {
            PatternKind::Peephole => &elements[..elements.partition_point(|element| !self.is_peephole_note(element))],
            _ => std::slice::from_ref(&self.template),
        }
    }

    pub(super) fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(Box::default)
    }
}

/// The arguments of any form that defines patterns.
#[derive(Default)]
pub(super) struct Parts<'a> {
    pub kinds: &'static [PatternKind],
    pub name: Option<&'a Node>,
    pub template: &'a [Node],
    pub condition: Option<&'a Node>,
    pub output: Option<&'a Node>,
    pub split_condition: Option<&'a Node>,
    pub replacement: &'a [Node],
    pub preparation: Option<&'a Node>,
    pub attributes: &'a [Node],
    pub address_cost: Option<&'a Node>,
}

impl<'a> Parts<'a> {
    /// The patterns that a form of this name gives for each instance.
    pub fn kinds_of(head: &str) -> &'static [PatternKind] {
        use PatternKind::*;
        match head {
            "define_insn" => &[Insn],
            "define_expand" => &[Expand],
            "define_split" => &[Split],
            "define_insn_and_split" => &[Insn, Split],
            "define_peephole2" => &[Peephole],
            "define_address" => &[Address],
            "define_special_address" => &[SpecialAddress],
            _ => &[],
        }
    }

    pub fn of(node: &'a Node) -> Checked<Self> {
        use PatternKind::*;
        let mut form = Arguments::of(node)?;
        let kinds = Self::kinds_of(form.head);
        let mut parts = Self { kinds, ..Self::default() };
        let is_address = matches!(kinds, [Address | SpecialAddress]);
        parts.name = match kinds {
            [Split | Peephole] => form.optional_text(translatable!("a name"))?,
            _ => Some(form.text(translatable!("a name"))?),
        };
        parts.template = if is_address {
            std::slice::from_ref(form.node(translatable!("an address"))?)
        } else {
            form.vector(translatable!("a template in brackets"))?
        };
        parts.condition = form.optional_text(translatable!("a condition"))?;
        if is_address || kinds[0] == Insn {
            parts.output = Some(form.text(translatable!("an output template"))?);
        }
        if kinds == [Insn, Split] {
            parts.split_condition = Some(form.text(translatable!("the condition for splitting"))?);
        }
        if matches!(kinds, [.., Split | Peephole]) {
            parts.replacement = form.vector(translatable!("a replacement in brackets"))?;
        }
        match kinds {
            [Insn] => {}
            [Address | SpecialAddress] => parts.address_cost = form.optional_text(translatable!("a cost"))?,
            _ => parts.preparation = form.optional_text(translatable!("preparation statements"))?,
        }
        parts.attributes = form.optional_vector(translatable!("a vector of attributes"))?;
        form.finish().map(|()| parts)
    }
}

impl Machine {
    pub fn is_instruction(&self, code: InsnCode) -> bool {
        self.pattern(code).kind == PatternKind::Insn
    }

    pub(super) fn parts(&self, pattern: &Pattern) -> Checked<Parts<'_>> {
        Parts::of(&self.description.forms[pattern.form].node)
    }

    pub(super) fn instance<'a>(&'a self, pattern: &'a Pattern) -> Instance<'a> {
        Instance { iterators: &self.iterators, bindings: &pattern.bindings, machine: Some(self) }
    }

    /// The text of a string outside any pattern.
    pub(super) fn plain_text(&self, node: &Node) -> Checked<Text> {
        Text::of(node, self.iterators.unbound())
    }
}
