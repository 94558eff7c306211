//! The last stage of loading: makes a pattern, encoding or builtin of each instance that the options allow.
//!
//! Conditions come first and are remembered by their text, so a pattern for an absent extension costs one look-up.

use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};

use super::Machine;
use super::addresses::CONDITION_PARAMETERS;
use super::decision::Tree;
use super::description::Layer;
use super::encodings::Encoding;
use super::error::{Arguments, Checked, Fault, fault};
use super::fragment::tree::{Expression, Fragment, Type};
use super::fragment::{Compiler, Interface};
use super::iterators::{Bindings, Instance, IteratorKind};
use super::lazy::{Families, misplaced_iterator};
use super::pattern::{Parts, Pattern, PatternKind};
use super::sexpr::Node;
use super::subst::Subst;
use super::template::{Template, TemplateKind, TemplateReader};
use super::text::Text;
use super::variants::variants;
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Code, InsnCode, Pool};

const MAX_INSTANCES: usize = 100_000;

/// The conditions of an instance that are left for run time.
#[derive(Clone)]
struct Conditions {
    fragments: Vec<Fragment>,
    can_hold: bool,
}

struct Loader<'a> {
    machine: &'a Machine,
    /// The conditions that folded to a constant.
    known: HashMap<Box<str>, bool>,
    patterns: Vec<Pattern>,
    families: Families,
    /// The names that later layers have defined or removed, and the prefixes that they have removed.
    taken: HashSet<Box<str>>,
    taken_prefixes: Vec<&'a str>,
}

impl Machine {
    pub(super) fn instantiate(&mut self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut loader = Loader::new(self, HashMap::new());
        for layer in (0..=self.description.forms.last().map_or(0, |form| form.layer)).rev() {
            loader.load_layer(layer, &mut faults);
        }
        let known = loader.known;
        (self.patterns, self.families) = (loader.patterns, loader.families);
        self.index_names(0, &mut faults);
        self.load_encodings_and_builtins(known, &mut faults);

        let mut pool = Pool::default();
        for pattern in self.patterns.iter_mut().filter(|it| it.is_sought()) {
            pattern.variants = variants(pattern, &mut pool);
        }
        self.load_stand_ins(&mut faults);
        self.has_emulable_parts = self.description.forms.iter().any(|form| form.is_emulable);
        self.index_patterns();
        faults
    }

    /// The patterns that one instance of a form gives.
    pub(super) fn load_instance(&self, form: usize, instance: Instance) -> Checked<Vec<Pattern>> {
        let mut loader = Loader::new(self, HashMap::new());
        loader.load(form, &Parts::of(&self.description.forms[form].node)?, instance)?;
        Ok(loader.patterns)
    }

    /// They come last, so that any real instruction wins.
    fn load_stand_ins(&mut self, faults: &mut Vec<Fault>) {
        let (text, first) = (self.stand_ins(), self.patterns.len());
        if text.is_empty() {
            return;
        }
        let layer = self.description.forms.last().map_or(0, |form| form.layer) + 1;
        faults.extend(self.description.add_made_up("<stand-ins>", text, layer).err());
        let mut loader = Loader::new(self, HashMap::new());
        loader.load_layer(layer, faults);
        let stand_ins = loader.patterns.into_iter().map(|pattern| Pattern { is_stand_in: true, ..pattern });
        self.patterns.extend(stand_ins);
        self.index_names(first, faults);
    }

    fn index_patterns(&mut self) {
        let codes = || self.patterns.iter().zip((0..).map(InsnCode::from_u32));
        let of = |kinds: &[PatternKind]| {
            codes().filter(|(it, _)| it.is_enabled && kinds.contains(&it.kind)).map(|it| it.1).collect()
        };
        self.insns = Tree::new(of(&[PatternKind::Insn]));
        self.splits = Tree::expecting_none(of(&[PatternKind::Split]));
        self.peepholes = Tree::expecting_none(of(&[PatternKind::Peephole]));
        self.addresses = of(&[PatternKind::Address, PatternKind::SpecialAddress]);
        let cost_of = |&code: &InsnCode| self.parts(self.pattern(code)).ok().and_then(|parts| parts.address_cost);
        self.has_address_costs = self.addresses.iter().filter_map(cost_of).any(|cost| cost.raw() != "0");
    }

    /// Enters the names of the patterns from the `first` on.
    fn index_names(&mut self, first: usize, faults: &mut Vec<Fault>) {
        let is_named = |it: &Pattern| {
            matches!(it.kind, PatternKind::Insn | PatternKind::Expand)
                && !it.name.is_empty()
                && !it.name.starts_with('*')
        };
        for (pattern, code) in self
            .patterns
            .iter()
            .zip((0..).map(InsnCode::from_u32))
            .skip(first)
            .filter(|it| is_named(it.0) && !it.0.is_superseded)
        {
            let holder = self.names.entry(pattern.name.clone()).or_insert(code);
            let earlier = &self.patterns[holder.as_u32() as usize];
            if !earlier.is_enabled {
                *holder = code;
            } else if *holder != code && pattern.is_enabled {
                let error = fault(pattern.location, msg!("the pattern '{0}' is already defined", pattern.name));
                faults.push(Box::new(error.with_note(earlier.location, msg!("this is the first definition"))));
            }
        }
    }

    fn load_encodings_and_builtins(&mut self, known: HashMap<Box<str>, bool>, faults: &mut Vec<Fault>) {
        let mut loader = Loader::new(self, known);
        let (mut encodings, mut builtins, mut meanings) = (Vec::new(), Vec::new(), Vec::new());
        for node in self.description.forms.iter().map(|form| &form.node) {
            let Some((head @ ("define_encoding" | "define_builtin" | "define_meaning"), _)) = node.form() else {
                continue;
            };
            let loaded = loader.for_each_instance(node, |loader, instance| {
                let mut form = Arguments::of(node)?;
                if head == "define_meaning" {
                    return self.read_meaning(form, instance).map(|meaning| meanings.push(meaning));
                }
                let (first, second) = (form.text(translatable!("a name"))?, form.text(translatable!("a string"))?);
                let (third, fourth) =
                    (form.optional_text(translatable!("a string"))?, form.optional_text(translatable!("a string"))?);
                let text = |node: Option<&Node>| node.map_or(Ok(Text::default()), |node| Text::of(node, instance));
                let mut conditions = loader.iterator_conditions(instance)?;
                if head == "define_encoding" {
                    loader.add_condition(&mut conditions, third, instance, false)?;
                    encodings.extend(
                        conditions
                            .can_hold
                            .then(|| Encoding::read(&text(Some(first))?, &text(Some(second))?))
                            .transpose()?,
                    );
                } else if conditions.can_hold {
                    let pattern = third.ok_or_else(|| {
                        fault(node.location, msg!("'{0}' lacks {1}", head, translatable!("a pattern")))
                    })?;
                    builtins.extend(self.read_builtin(
                        text(Some(first))?,
                        text(Some(second))?,
                        &text(Some(pattern))?,
                        &text(fourth)?,
                    )?);
                }
                form.finish()
            });
            faults.extend(loaded.err());
        }
        self.meanings = meanings;
        self.encodings = encodings.into_iter().map(|encoding| (encoding.mnemonic.clone(), encoding)).collect();
        self.builtins = builtins.into_iter().map(|builtin| (builtin.name.clone(), builtin)).collect();
    }
}

impl<'a> Loader<'a> {
    fn new(machine: &'a Machine, known: HashMap<Box<str>, bool>) -> Self {
        Self {
            machine,
            known,
            patterns: Vec::new(),
            families: Families::default(),
            taken: HashSet::new(),
            taken_prefixes: Vec::new(),
        }
    }

    fn load_layer(&mut self, layer: Layer, faults: &mut Vec<Fault>) {
        let (first, mut removed) = (self.patterns.len(), Vec::new());
        for (index, form) in self.machine.description.forms.iter().enumerate().filter(|(_, form)| form.layer == layer) {
            match form.node.form() {
                Some(("remove_pattern", names)) => removed.extend(names.iter().map(Node::raw)),
                Some((head, _)) if !Parts::kinds_of(head).is_empty() => {
                    faults.extend(self.load_form(index, &form.node).err());
                }
                _ => {}
            }
        }
        if layer > 0 {
            let defined =
                self.patterns[first..].iter().filter(|it| it.is_enabled && it.kind != PatternKind::SpecialAddress);
            self.taken.extend(defined.map(|it| it.name.clone()).filter(|name| !matches!(&**name, "" | "*")));
            self.taken.extend(removed.iter().map(|&name| Box::from(name)));
            self.taken_prefixes.extend(removed.iter().filter_map(|name| name.strip_suffix('*')));
        }
    }

    fn load_form(&mut self, index: usize, node: &Node) -> Checked<()> {
        let (parts, (bindings, count)) = (Parts::of(node)?, self.iterators_in(node));
        if self.machine.iterators.any_is_scalable(&bindings) {
            return self.families.add(index, node, &bindings, count);
        }
        self.for_each_value(node, (bindings, count), |this, instance| this.load(index, &parts, instance))
    }

    /// The iterators that a form uses, and how many instances they give.
    fn iterators_in(&self, node: &Node) -> (Bindings, usize) {
        let (iterators, mut bindings) = (&self.machine.iterators, Bindings::new());
        iterators.collect_uses(node, &mut bindings);
        let counts = bindings.iter().map(|binding| iterators.definitions[usize::from(binding.iterator)].count());
        let count = counts.fold(1, |product: usize, count| product.saturating_mul(count.into()));
        (bindings, count)
    }

    fn for_each_instance(
        &mut self,
        node: &Node,
        action: impl FnMut(&mut Self, Instance) -> Checked<()>,
    ) -> Checked<()> {
        let used = self.iterators_in(node);
        if self.machine.iterators.any_is_scalable(&used.0) {
            return Err(misplaced_iterator(node));
        }
        self.for_each_value(node, used, action)
    }

    fn for_each_value(
        &mut self,
        node: &Node,
        (mut bindings, count): (Bindings, usize),
        mut action: impl FnMut(&mut Self, Instance) -> Checked<()>,
    ) -> Checked<()> {
        let iterators = &self.machine.iterators;
        let count_of = |iterator: u16| iterators.definitions[usize::from(iterator)].values.len();
        if count > MAX_INSTANCES {
            return Err(fault(node.location, msg!("the iterators here give more than {0} instances", MAX_INSTANCES)));
        }
        for mut number in 0..count {
            for binding in bindings.iter_mut().rev() {
                binding.value = (number % count_of(binding.iterator)) as u16;
                number /= count_of(binding.iterator);
            }
            action(self, Instance { iterators, bindings: &bindings, machine: None })?;
        }
        Ok(())
    }

    fn iterator_conditions(&mut self, instance: Instance) -> Checked<Conditions> {
        let mut conditions = Conditions { fragments: Vec::new(), can_hold: true };
        for condition in instance.values().flat_map(|(_, value)| &value.conditions) {
            self.add_condition(&mut conditions, Some(condition), instance, false)?;
        }
        Ok(conditions)
    }

    /// Only the condition of an address sees `mode`.
    fn add_condition(
        &mut self,
        conditions: &mut Conditions,
        node: Option<&Node>,
        instance: Instance,
        is_address: bool,
    ) -> Checked<()> {
        let is_wanted = conditions.can_hold || self.machine.keeps_disabled;
        let Some(node) = node.filter(|node| is_wanted && !node.raw().trim_ascii().is_empty()) else { return Ok(()) };
        let key = instance.substitute(node.raw(), node.location)?;
        if let Some(holds) = self.known.get(&*key) {
            conditions.can_hold &= holds;
            return Ok(());
        }
        let text = Text::of(node, instance)?;
        let rest = text.string.trim_start().strip_prefix("&&").map(|rest| text.part(rest));
        // Both kinds of condition are called alike, so the name is what is withheld.
        let parameters = if is_address { CONDITION_PARAMETERS } else { &[CONDITION_PARAMETERS[0], ("", Type::Mode)] };
        let fragment =
            Compiler::new(self.machine, rest.as_ref().unwrap_or(&text), Interface::pure(parameters, Type::Bool))?
                .value()?;
        let is_false = fragment.expression().is_some_and(Expression::is_never_true);
        if is_false || fragment.constant().is_some() {
            self.known.insert((*key).into(), !is_false);
            conditions.can_hold &= !is_false;
        } else {
            conditions.fragments.push(fragment);
        }
        Ok(())
    }

    fn load(&mut self, form: usize, parts: &Parts, instance: Instance) -> Checked<()> {
        let Self { machine, .. } = *self;
        let (node, layer) = (&machine.description.forms[form].node, machine.description.forms[form].layer);
        for &kind in parts.kinds {
            let split_condition = parts.split_condition.filter(|_| kind == PatternKind::Split);
            let is_address = matches!(kind, PatternKind::Address | PatternKind::SpecialAddress);
            let mut conditions = self.iterator_conditions(instance)?;
            self.add_condition(&mut conditions, parts.condition, instance, is_address)?;
            if split_condition.is_some_and(|it| !it.raw().trim_start().starts_with("&&")) {
                // Such a split does not repeat the instruction's test of its operands, but goes where it goes.
                conditions.fragments.clear();
            }
            self.add_condition(&mut conditions, split_condition, instance, false)?;
            if !conditions.can_hold && !machine.keeps_disabled {
                continue;
            }
            let name = parts.name.map(|name| instance.substitute(name.raw().trim_start_matches('@'), name.location));
            let name: Box<str> = name.transpose()?.unwrap_or_default().into();
            let is_taken =
                self.taken.contains(&name) || self.taken_prefixes.iter().any(|prefix| name.starts_with(prefix));

            let mut reader =
                TemplateReader { machine, instance, operands: Vec::new(), allows_repeats: kind == PatternKind::Expand };
            let template = Template::parallel(reader.read_all(parts.template)?, node.location);
            let mut pattern = Pattern {
                name,
                kind,
                operands: reader.operands,
                template,
                variants: Vec::new(),
                is_stand_in: false,
                is_emulable: machine.description.forms[form].is_emulable,
                conditions: conditions.fragments,
                is_enabled: conditions.can_hold,
                is_superseded: is_taken,
                layer,
                location: node.location,
                form,
                bindings: instance.bindings.into(),
                compiled: OnceLock::new(),
            };
            for (subst, _) in
                instance.values().filter(|(it, value)| it.kind == IteratorKind::Subst && *value.name == *"yes")
            {
                self.apply_subst(&subst.name, &mut pattern)?;
            }
            if pattern.is_enabled || machine.keeps_disabled {
                normalize(&mut pattern)?;
                self.patterns.push(pattern);
            }
        }
        Ok(())
    }

    fn apply_subst(&mut self, name: &str, pattern: &mut Pattern) -> Checked<()> {
        let (machine, mut is_applied) = (self.machine, false);
        let may_apply = matches!(pattern.kind, PatternKind::Insn | PatternKind::Expand);
        for node in machine.description.forms.iter().map(|form| &form.node) {
            if may_apply && matches!(node.form(), Some(("define_subst", [first, ..])) if first.raw() == name) {
                self.for_each_instance(node, |this, instance| {
                    let subst = Subst::read(machine, node, instance)?;
                    if !is_applied && subst.apply(pattern)? {
                        let mut conditions = this.iterator_conditions(instance)?;
                        this.add_condition(&mut conditions, subst.condition, instance, false)?;
                        pattern.conditions.extend(conditions.fragments);
                        pattern.is_enabled &= conditions.can_hold;
                        is_applied = true;
                    }
                    Ok(())
                })?;
            }
        }
        if is_applied {
            Ok(())
        } else {
            Err(fault(pattern.location, msg!("the subst '{0}' does not fit this pattern", name)))
        }
    }
}

/// Checks the operands of a template that will be matched, and gives it the shape that matching expects.
fn normalize(pattern: &mut Pattern) -> Checked<()> {
    if pattern.kind == PatternKind::Expand {
        return Ok(());
    }
    let mut elements = std::mem::take(&mut pattern.template.operands);
    elements.iter_mut().try_for_each(|element| canonicalize(element, pattern))?;
    elements.sort_by_key(|element| pattern.is_peephole_note(element));
    if elements.first().is_none_or(|first| pattern.is_peephole_note(first)) {
        return Err(fault(pattern.location, msg!("the template is empty")));
    }
    match elements.len() {
        1 if pattern.kind != PatternKind::Peephole => pattern.template = elements.remove(0),
        _ => pattern.template.operands = elements,
    }
    let may_skip = matches!(pattern.kind, PatternKind::Split | PatternKind::Peephole);
    match pattern.operands.iter().position(|operand| !operand.is_declared() && !may_skip) {
        Some(number) => Err(fault(pattern.location, msg!("the template skips operand {0}", number))),
        None => Ok(()),
    }
}

fn canonicalize(template: &mut Template, pattern: &Pattern) -> Checked<()> {
    use TemplateKind::*;
    template.operands.iter_mut().try_for_each(|operand| canonicalize(operand, pattern))?;
    match (&mut template.kind, &mut template.operands[..]) {
        (&mut (Dup(number) | OperatorDup(number) | ParallelDup(number)), _)
            if !pattern.operands.get(number).is_some_and(|it| it.is_declared()) =>
        {
            return Err(fault(template.location, msg!("there is no operand {0}", number)));
        }
        (Literal(code @ Code::Minus, _), [_, Template { kind: Literal(Code::ConstInt, value), .. }]) => {
            (*code, *value) = (Code::Plus, template.mode.signed(value.wrapping_neg() as u128) as i64);
        }
        (Literal(code @ Code::Mult, _), [_, Template { kind: Literal(Code::ConstInt, value @ 2..), .. }])
            if value.count_ones() == 1 =>
        {
            (*code, *value) = (Code::Ashift, value.ilog2().into());
        }
        _ => {}
    }
    if changes_nothing(template, pattern) {
        *template = template.operands.swap_remove(0);
    }
    Ok(())
}

/// Whether an operation gives its first operand, as it may for some values of a pattern's iterators.
fn changes_nothing(template: &Template, pattern: &Pattern) -> bool {
    use Code::*;
    let is = |it: &Template, value: u32| it.kind == TemplateKind::Literal(ConstInt, value.into());
    let has_same_mode = |it: &Template| match it.kind {
        TemplateKind::Dup(number) => pattern.operands[number].mode == template.mode,
        _ => it.mode == template.mode,
    };
    let is_identity = match (template.code(), &template.operands[..]) {
        (Some(SignExtend | ZeroExtend | Truncate | SsTruncate | UsTruncate | Subreg | VecSum), _) => true,
        (Some(Plus | Xor | Ashift | Ashiftrt | Lshiftrt | Rotate | Rotatert), [_, amount]) => is(amount, 0),
        (Some(SignExtract | ZeroExtract), [_, width, position]) => {
            is(width, template.mode.element().bits()) && is(position, 0)
        }
        _ => false,
    };
    is_identity && template.mode.bits() > 0 && has_same_mode(&template.operands[0])
}
