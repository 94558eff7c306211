//! Mode, code, int, table and subst iterators, and their attributes.
//!
//! Expanding an iterator copies nothing: an instance of a pattern is the pattern's form plus a value for each
//! iterator that it uses, and names are replaced as the form is read.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Machine;
use super::error::{Arguments, Checked, fault, unknown_name};
use super::fragment::tree::Type;
use super::scalable::{self, ModeFunction};
use super::sexpr::{Node, NodeKind};
use crate::diagnostics::{msg, translatable};
use crate::support::mode::Mode;
use crate::support::source::Location;

/// How deeply the value of an attribute may mention other attributes.
const MAX_ATTRIBUTE_DEPTH: usize = 8;
/// How many replacements one `<attribute>` may lead to.
const MOST_REPLACEMENTS: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IteratorKind {
    Mode,
    Code,
    Int,
    /// Its values are rows, and its attributes their columns.
    Table,
    /// Has the values "no" and "yes"; with "yes" the `define_subst` of that name applies.
    Subst,
}

#[derive(Clone)]
pub struct IteratorValue {
    pub name: Box<str>,
    pub conditions: Vec<Node>,
    /// Those of a table's row.
    cells: Box<[Box<str>]>,
}

pub struct IteratorDefinition {
    pub name: Box<str>,
    pub kind: IteratorKind,
    pub values: Vec<IteratorValue>,
    columns: Box<[Box<str>]>,
    /// A scalable iterator has this in place of `values`.
    pub condition: Option<ModeFunction>,
}

impl IteratorValue {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), conditions: Vec::new(), cells: Box::default() }
    }
}

impl IteratorDefinition {
    fn new(name: &str, kind: IteratorKind, values: Vec<IteratorValue>) -> Self {
        Self { name: name.into(), kind, values, columns: Box::default(), condition: None }
    }

    pub fn count(&self) -> u16 {
        if self.condition.is_some() { scalable::MODE_COUNT } else { self.values.len() as u16 }
    }

    fn value(&self, index: u16) -> &IteratorValue {
        if self.condition.is_some() { &scalable::VALUES[usize::from(index)] } else { &self.values[usize::from(index)] }
    }

    /// What each row of a table has in a column.
    pub fn column(&self, name: &str) -> Option<impl Iterator<Item = &str>> {
        let column = self.columns.iter().position(|it| **it == *name)?;
        Some(self.values.iter().map(move |row| &*row.cells[column]))
    }
}

struct IteratorAttribute {
    kind: IteratorKind,
    /// The only iterator that a subst attribute belongs to.
    owner: Option<Box<str>>,
    values: Vec<(Box<str>, Box<str>)>,
}

/// The value that one iterator has, both by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub iterator: u16,
    pub value: u16,
}

pub type Bindings = SmallVec<[Binding; 4]>;

#[derive(Default)]
pub struct Iterators {
    pub definitions: Vec<IteratorDefinition>,
    by_name: HashMap<Box<str>, u16>,
    /// A bit for the `signature` of each name, which spares most words the look-up.
    signatures: u128,
    attributes: HashMap<Box<str>, Vec<IteratorAttribute>>,
    pub scalable_attributes: HashMap<Box<str>, ModeFunction>,
}

impl Iterators {
    /// `(define_mode_iterator NAME [value (value "condition") OTHER_ITERATOR])`
    pub fn define(&mut self, kind: IteratorKind, form: &mut Arguments) -> Checked<()> {
        let name = form.name(translatable!("the iterator's name"))?;
        let mut values = Vec::new();
        for entry in form.vector(translatable!("a vector of values"))? {
            let (value, condition) = entry_parts(entry)?;
            let conditions = Vec::from_iter(condition.filter(|text| !text.raw().is_empty()).cloned());
            match self.by_name.get(value) {
                Some(&inner) if self.definitions[usize::from(inner)].condition.is_some() => {
                    return Err(fault(entry.location, msg!("a scalable iterator cannot be a part of another")));
                }
                Some(&inner) => {
                    values.extend(self.definitions[usize::from(inner)].values.iter().map(|inner| IteratorValue {
                        name: inner.name.clone(),
                        conditions: [&inner.conditions[..], &conditions].concat(),
                        cells: Box::default(),
                    }))
                }
                None => values.push(IteratorValue { name: value.into(), conditions, cells: Box::default() }),
            }
            if values.len() > u16::MAX.into() {
                break;
            }
        }
        self.add(IteratorDefinition::new(name, kind, values), form.location)
    }

    /// `(define_scalable_iterator NAME "condition")`
    pub fn define_scalable(&mut self, form: &mut Arguments) -> Checked<()> {
        let definition =
            IteratorDefinition::new(form.name(translatable!("the iterator's name"))?, IteratorKind::Mode, Vec::new());
        let condition = Some(ModeFunction::new(Type::Bool, form.text(translatable!("a condition"))?));
        self.add(IteratorDefinition { condition, ..definition }, form.location)
    }

    pub fn any_is_scalable(&self, bindings: &[Binding]) -> bool {
        bindings.iter().any(|binding| self.definitions[usize::from(binding.iterator)].condition.is_some())
    }

    /// Whether `text` starts with an `<attribute>` that a scalable iterator may give.
    pub fn depends_on_mode(&self, text: &str) -> bool {
        reference_at(text)
            .is_some_and(|(_, name, _)| matches!(name, "mode" | "MODE") || self.scalable_attributes.contains_key(name))
    }

    /// `(define_table_iterator NAME [column …] [(cell …) …])`. The column `if` holds each row's condition.
    pub fn define_table(&mut self, form: &mut Arguments) -> Checked<()> {
        let texts = |nodes: &[Node]| -> Box<[Box<str>]> { nodes.iter().map(|node| node.raw().into()).collect() };
        let (name, columns) = (
            form.name(translatable!("the iterator's name"))?,
            texts(form.vector(translatable!("a vector of columns"))?),
        );
        let mut values = Vec::new();
        for row in form.vector(translatable!("a vector of values"))? {
            let cells = row.children();
            let is_whole = cells.len() == columns.len() && cells.iter().all(|cell| cell.children().is_empty());
            let first = cells.first().filter(|_| is_whole);
            let first =
                first.ok_or_else(|| fault(row.location, msg!("a row needs one word or string for each column")))?;
            let conditions = cells.iter().zip(&columns).filter(|(_, column)| &***column == "if");
            let conditions = conditions.map(|(cell, _)| cell.clone()).collect();
            values.push(IteratorValue { name: first.raw().into(), conditions, cells: texts(cells) });
        }
        self.add(
            IteratorDefinition { columns, ..IteratorDefinition::new(name, IteratorKind::Table, values) },
            form.location,
        )
    }

    pub fn define_subst(&mut self, name: &str, location: Location) -> Checked<()> {
        if self.names(IteratorKind::Subst).any(|earlier| earlier == name) {
            return Ok(());
        }
        let values = ["no", "yes"].map(IteratorValue::named).into();
        self.add(IteratorDefinition::new(name, IteratorKind::Subst, values), location)
    }

    fn add(&mut self, definition: IteratorDefinition, location: Location) -> Checked<()> {
        let index = u16::try_from(self.definitions.len().max(definition.values.len()))
            .map(|_| self.definitions.len() as u16)
            .map_err(|_| fault(location, msg!("more than 65535 iterators, or values of one")))?;
        if self.by_name.try_insert(definition.name.clone(), index).is_err() {
            return Err(fault(location, msg!("the iterator '{0}' is already defined", definition.name)));
        }
        self.signatures |= signature(&definition.name);
        self.definitions.push(definition);
        Ok(())
    }

    /// `(define_mode_attr NAME [(value "text") value])`
    pub fn define_attribute(&mut self, kind: IteratorKind, form: &mut Arguments) -> Checked<()> {
        let name = form.name(translatable!("the attribute's name"))?;
        let entries = form.vector(translatable!("a vector of values"))?.iter().map(entry_parts);
        let values = entries.map(|entry| entry.map(|(key, text)| (key.into(), text.map_or("", Node::raw).into())));
        let attribute = IteratorAttribute { kind, owner: None, values: values.collect::<Checked<_>>()? };
        self.attributes.entry(name.into()).or_default().push(attribute);
        Ok(())
    }

    /// `(define_subst_attr "name" "subst" "as written" "when transformed")`
    pub fn define_subst_attribute(&mut self, form: &mut Arguments) -> Checked<()> {
        let (name, owner) = (
            form.name(translatable!("the attribute's name"))?,
            form.name(translatable!("the name of a 'define_subst'"))?,
        );
        let values = vec![
            ("no".into(), form.name(translatable!("a value"))?.into()),
            ("yes".into(), form.name(translatable!("a value"))?.into()),
        ];
        let attribute = IteratorAttribute { kind: IteratorKind::Subst, owner: Some(owner.into()), values };
        self.attributes.entry(name.into()).or_default().push(attribute);
        Ok(())
    }

    pub fn unbound(&self) -> Instance<'_> {
        Instance { iterators: self, bindings: &[], machine: None }
    }

    pub fn names(&self, kind: IteratorKind) -> impl Iterator<Item = &str> {
        self.definitions.iter().filter(move |iterator| iterator.kind == kind).map(|iterator| &*iterator.name)
    }

    /// Adds the iterators that `node` mentions to `used`, each bound to its first value.
    pub fn collect_uses(&self, node: &Node, used: &mut Bindings) {
        let mut note = |name: &str| {
            if self.signatures & signature(name) != 0
                && let Some(&iterator) = self.by_name.get(name)
                && used.iter().all(|binding| binding.iterator != iterator)
            {
                used.push(Binding { iterator, value: 0 });
            }
        };
        let raw = match &node.kind {
            NodeKind::List(children) | NodeKind::Vector(children) => {
                return children.iter().for_each(|child| self.collect_uses(child, used));
            }
            NodeKind::Atom(word) => {
                let colon = word.bytes().rposition(|byte| byte == b':');
                note(&word[..colon.unwrap_or(word.len())]);
                colon.into_iter().for_each(|colon| note(&word[colon + 1..]));
                word
            }
            NodeKind::String(text) | NodeKind::Block(text) => text,
        };
        for (start, _) in raw.bytes().enumerate().filter(|&(_, byte)| byte == b'<') {
            match reference_at(&raw[start..]) {
                Some((Some(iterator), ..)) => note(iterator),
                Some((None, name, _)) => {
                    self.attributes.get(name).into_iter().flatten().flat_map(|it| &it.owner).for_each(|it| note(it));
                }
                None => {}
            }
        }
    }
}

fn signature(name: &str) -> u128 {
    1 << ((name.bytes().next().map_or(0, usize::from) + 11 * name.len()) % 128)
}

/// Splits `value` or `(value "text")`.
fn entry_parts(entry: &Node) -> Checked<(&str, Option<&Node>)> {
    if let Some(value) = entry.atom() {
        return Ok((value, None));
    }
    let mut parts = Arguments::of(entry)?;
    let text = parts.optional().map(|node| node.text().unwrap_or(node));
    parts.finish().map(|()| (parts.head, text))
}

/// The iterator, attribute and length of the `<ITERATOR:attribute>` that `text` starts with.
fn reference_at(text: &str) -> Option<(Option<&str>, &str, usize)> {
    let inside = text.strip_prefix('<')?;
    let length = inside.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_' && byte != b':')?;
    let name = inside[length..].starts_with('>').then_some(&inside[..length]).filter(|name| !name.is_empty())?;
    let colon = name.bytes().position(|byte| byte == b':');
    Some((colon.map(|colon| &name[..colon]), &name[colon.map_or(0, |colon| colon + 1)..], length + 2))
}

/// How far the replacing of one `<attribute>` has gone.
#[derive(Default)]
struct Nesting {
    depth: usize,
    replacements: usize,
}

/// A value for each iterator of one form.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub iterators: &'a Iterators,
    pub bindings: &'a [Binding],
    /// It computes the attributes of scalable iterators.
    pub machine: Option<&'a Machine>,
}

impl<'a> Instance<'a> {
    pub fn values(self) -> impl Iterator<Item = (&'a IteratorDefinition, &'a IteratorValue)> {
        self.bindings.iter().map(move |binding| {
            let iterator = &self.iterators.definitions[usize::from(binding.iterator)];
            (iterator, iterator.value(binding.value))
        })
    }

    /// What a code, mode or integer stands for: an iterator's value, an attribute's, or itself.
    pub fn resolve(self, word: &'a str, location: Location) -> Checked<Cow<'a, str>> {
        match self.values().find(|(iterator, _)| *iterator.name == *word) {
            Some((_, value)) => Ok(Cow::Borrowed(&value.name)),
            None => self.substitute(word, location),
        }
    }

    /// Replaces every `<attribute>` in a name.
    pub fn substitute(self, text: &'a str, location: Location) -> Checked<Cow<'a, str>> {
        self.substitute_nested(text, location, &mut Nesting::default())
    }

    fn substitute_nested(self, mut text: &'a str, location: Location, nesting: &mut Nesting) -> Checked<Cow<'a, str>> {
        if !text.as_bytes().contains(&b'<') {
            return Ok(Cow::Borrowed(text));
        }
        let mut result = String::with_capacity(text.len() + 8);
        while let Some(start) = text.bytes().position(|byte| byte == b'<') {
            result.push_str(&text[..start]);
            let found = self.nested_attribute_at(&text[start..], location, nesting)?;
            let (value, length) = found.unwrap_or((Cow::Borrowed("<"), 1));
            result.push_str(&value);
            text = &text[start + length..];
        }
        Ok(Cow::Owned(result + text))
    }

    /// The value and length of the `<attribute>` that `text` starts with, if it starts with one.
    pub fn attribute_at(self, text: &str, location: Location) -> Checked<Option<(Cow<'a, str>, usize)>> {
        self.nested_attribute_at(text, location, &mut Nesting::default())
    }

    fn nested_attribute_at(
        self,
        text: &str,
        at: Location,
        nesting: &mut Nesting,
    ) -> Checked<Option<(Cow<'a, str>, usize)>> {
        let Some((owner, name, length)) = reference_at(text) else { return Ok(None) };
        if nesting.depth == MAX_ATTRIBUTE_DEPTH {
            return Err(fault(
                at,
                msg!(
                    "the attribute '{0}' refers to itself, or is nested more than {1} deep",
                    name,
                    MAX_ATTRIBUTE_DEPTH
                ),
            ));
        }
        nesting.replacements = if nesting.depth == 0 { 0 } else { nesting.replacements + 1 };
        if nesting.replacements > MOST_REPLACEMENTS {
            return Err(fault(at, msg!("an attribute can stand for {0} others", MOST_REPLACEMENTS)));
        }
        let mut found: Option<Cow<str>> = None;
        for (iterator, value) in self.values().filter(|(it, _)| owner.is_none_or(|owner| *it.name == *owner)) {
            let Some(text) = self.attribute_of(iterator, value, name) else { continue };
            if found.as_ref().is_some_and(|earlier| *earlier != text) {
                return Err(fault(at, msg!("'<{0}>' is ambiguous here; write '<{1}:{0}>'", name, iterator.name)));
            }
            found = Some(text);
        }
        match found {
            Some(Cow::Borrowed(value)) => {
                nesting.depth += 1;
                let value = self.substitute_nested(value, at, nesting)?;
                nesting.depth -= 1;
                Ok(Some((value, length)))
            }
            Some(value) => Ok(Some((value, length))),
            None if self.iterators.attributes.contains_key(name)
                || ["mode", "MODE", "code", "CODE"].contains(&name) =>
            {
                let values: Vec<_> = self.values().map(|(_, value)| &*value.name).collect();
                Err(fault(
                    at,
                    msg!("'{0}' has no value for the iterator values [{1}]", &text[..length], values.join(" ")),
                ))
            }
            None if self.bindings.is_empty() => Ok(None),
            None => Err(unknown_name(at, translatable!("iterator attribute"), name, self.iterators.attributes.keys())),
        }
    }

    fn attribute_of(self, iterator: &IteratorDefinition, row: &'a IteratorValue, name: &str) -> Option<Cow<'a, str>> {
        if let Some(column) = iterator.columns.iter().position(|column| **column == *name) {
            return row.cells.get(column).map(|cell| Cow::Borrowed(&**cell));
        }
        let value = &*row.name;
        match (iterator.kind, name) {
            (IteratorKind::Mode, "mode") => return Some(Cow::Owned(value.to_ascii_lowercase())),
            (IteratorKind::Mode, "MODE") | (IteratorKind::Code, "code") => return Some(Cow::Borrowed(value)),
            (IteratorKind::Code, "CODE") => return Some(Cow::Owned(value.to_ascii_uppercase())),
            (IteratorKind::Int, "unspec") if !self.iterators.attributes.contains_key(name) => {
                return Some(Cow::Owned(value.split_once('_')?.1.to_ascii_lowercase()));
            }
            _ if iterator.condition.is_some() && self.iterators.scalable_attributes.contains_key(name) => {
                return self.machine?.scalable_attribute(name, Mode::parse(value)?).map(Cow::Owned);
            }
            _ => {}
        }
        let attributes = self.iterators.attributes.get(name)?.iter().rev();
        attributes
            .filter(|it| it.kind == iterator.kind && it.owner.as_ref().is_none_or(|owner| *owner == iterator.name))
            .find_map(|attribute| attribute.values.iter().find(|entry| *entry.0 == *value))
            .map(|entry| Cow::Borrowed(&*entry.1))
    }
}
