//! Patterns that are made when they are first wanted: those of the forms that use a scalable iterator.
//!
//! A vector extension has tens of thousands of instances, and a file uses a few. So loading only notes each such form
//! as a *family*. An instance is made when its name is asked for, or when some RTL passes the family's `probe`.
//!
//! Invariant: the code of an instance follows from its family and its iterators' values, whichever thread asks first.
//! In recognition, families come after all other patterns.

use std::sync::OnceLock;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::error::{Checked, Fault, fault};
use super::iterators::{Binding, Bindings, Instance, IteratorDefinition};
use super::pattern::{Parts, Pattern, PatternKind};
use super::predicates::CodeSet;
use super::probe::{Findings, Probe};
use super::sexpr::Node;
use super::{Machine, once, scalable};
use crate::diagnostics::msg;
use crate::rtl::{InsnCode, Pool, Rtx};
use crate::support::mode::Mode;

/// A code from here on holds the number of a family, and in its low bits the number of an instance.
const FIRST_CODE: u32 = 1 << 31;
const INSTANCE_BITS: u32 = 21;
const MOST_FAMILIES: usize = (FIRST_CODE >> INSTANCE_BITS) as usize - 1;
const PAGE: u32 = 128;
/// How the name of a scalable mode starts within that of a pattern.
const MODE_PREFIX: &str = "vnx";

/// `None` for an instance that a condition rules out.
type Slot = OnceLock<Option<Box<Pattern>>>;
type Page = OnceLock<Box<[Slot]>>;

struct Family {
    /// An index into the description's forms.
    form: usize,
    kind: PatternKind,
    iterators: Bindings,
    count: u32,
    probes: OnceLock<Vec<Probe>>,
    pages: OnceLock<Box<[Page]>>,
}

/// Some instances of a family, by what is known of their iterators.
type Selection = (usize, Findings);

#[derive(Default)]
pub struct Families {
    /// In order of priority.
    all: Vec<Family>,
    /// By the part of their names that comes before the first thing that depends on a scalable mode.
    by_stem: OnceLock<HashMap<String, Vec<Selection>>>,
}

impl Families {
    /// Adds a family for each kind of pattern that a form defines. `count` is the number of its instances.
    pub fn add(&mut self, form: usize, node: &Node, iterators: &Bindings, count: usize) -> Checked<()> {
        for &kind in Parts::of(node)?.kinds {
            if !matches!(kind, PatternKind::Insn | PatternKind::Expand | PatternKind::Split) {
                return Err(misplaced_iterator(node));
            }
            if count >> INSTANCE_BITS != 0 || self.all.len() == MOST_FAMILIES {
                return Err(fault(node.location, msg!("the scalable iterators give too many instances")));
            }
            let (iterators, probes, pages) = (iterators.clone(), OnceLock::new(), OnceLock::new());
            self.all.push(Family { form, kind, iterators, count: count as u32, probes, pages });
        }
        Ok(())
    }
}

pub fn misplaced_iterator(form: &Node) -> Fault {
    fault(form.location, msg!("only instructions, expanders and splits can use a scalable iterator"))
}

fn code_of(family: usize, number: u32) -> InsnCode {
    InsnCode::from_u32(FIRST_CODE | (family as u32) << INSTANCE_BITS | number)
}

/// The values of scalable iterators that a pattern's name spells, as `vnx2si` does.
fn modes_in(name: &str) -> SmallVec<[u16; 2]> {
    let read = |(start, _): (usize, &str)| {
        let rest = &name[start + MODE_PREFIX.len()..];
        let (lanes, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (element, rest) = rest.split_at_checked(2)?;
        let fields = if let [b'x', digit @ b'2'..=b'9', ..] = rest.as_bytes() { digit - b'0' } else { 1 };
        scalable::index_of(Mode::parse(&element.to_ascii_uppercase())?.scalable(lanes.parse().ok()?, fields.into())?)
    };
    name.match_indices(MODE_PREFIX).filter_map(read).collect()
}

impl Machine {
    pub fn has_scalable_patterns(&self) -> bool {
        !self.families.all.is_empty()
    }

    pub fn has_vector_patterns(&self) -> bool {
        let mut operands = self.patterns.iter().flat_map(|pattern| &pattern.operands);
        self.has_scalable_patterns() || *self.has_vector_operands.get_or_init(|| operands.any(|it| it.mode.is_vector()))
    }

    /// The number of a builtin that has no name, and stands for an instance of a family.
    pub fn builtin_for_pattern(&self, code: InsnCode) -> Option<u32> {
        Some(code.as_u32()).filter(|&it| it >= FIRST_CODE)
    }

    pub fn is_pattern_builtin(&self, id: u32) -> bool {
        id >= FIRST_CODE
    }

    /// The pattern of such a builtin. A function with other options may have made it, so it may not exist.
    pub fn pattern_of_builtin(&self, id: u32) -> Option<InsnCode> {
        let (family, number) = ((id.checked_sub(FIRST_CODE)? >> INSTANCE_BITS) as usize, id % (1 << INSTANCE_BITS));
        self.families.all.get(family).filter(|it| number < it.count).and_then(|_| self.enabled_code(family, number))
    }

    /// The pattern of a code that an earlier question gave.
    #[cold]
    pub(super) fn lazy_pattern(&self, code: InsnCode) -> &Pattern {
        let code = code.as_u32() - FIRST_CODE;
        let pattern = self.lazy_instance((code >> INSTANCE_BITS) as usize, code % (1 << INSTANCE_BITS));
        self.or_raise(pattern).expect("only an instance that exists has a code")
    }

    /// The instances of this kind that `pattern` may match.
    pub(super) fn lazy_candidates(&self, kind: PatternKind, pool: &Pool, pattern: Rtx) -> SmallVec<[InsnCode; 4]> {
        let mut codes = SmallVec::new();
        if !pool.mentions_scalable(pattern) {
            return codes;
        }
        for (index, family) in self.families.all.iter().enumerate().filter(|(_, family)| family.kind == kind) {
            let mut findings: Findings = smallvec![None; family.iterators.len()];
            let mut elements = self.probes(family).iter().zip(pool.elements(pattern));
            if elements.all(|(probe, x)| probe.passes(pool, x, &mut findings)) {
                let numbers = self.numbers(family, &findings, |iterator| (0..iterator.count()).collect());
                codes.extend(numbers.into_iter().filter_map(|number| self.enabled_code(index, number)));
            }
        }
        codes
    }

    pub(super) fn lazy_named(&self, name: &str) -> Option<InsnCode> {
        if !self.has_scalable_patterns() {
            return None;
        }
        let (longest, modes, by_stem) = (name.find(MODE_PREFIX)?, modes_in(name), self.stems());
        let mut selections = (0..=longest).rev().filter_map(|length| by_stem.get(name.get(..length)?)).flatten();
        selections.find_map(|(index, findings)| {
            let mut numbers = self.numbers(&self.families.all[*index], findings, |_| modes.to_vec()).into_iter();
            numbers.find_map(|number| self.enabled_code(*index, number).filter(|&it| *self.pattern(it).name == *name))
        })
    }

    /// Whether `name` has the shape of an instance's, which the options or the conditions may yet rule out.
    pub(super) fn is_lazy_name(&self, name: &str) -> bool {
        name.find(MODE_PREFIX).is_some_and(|length| self.stems().contains_key(&name[..length]))
    }

    pub(super) fn add_lazy_nestings(&self, table: &mut [CodeSet]) {
        for family in self.families.all.iter().filter(|family| family.kind == PatternKind::Insn) {
            self.probes(family).iter().for_each(|probe| probe.add_nestings(CodeSet::NONE, table));
        }
    }

    /// One instance for each value of the ordinary iterators of each family, from this layer on.
    pub(super) fn lazy_samples(&self, layer: usize) -> Vec<Checked<InsnCode>> {
        let mut samples = Vec::new();
        for (index, family) in self.families.all.iter().enumerate() {
            if self.description.forms[family.form].layer < layer {
                continue;
            }
            for findings in self.ordinary_values(family) {
                let numbers = self.numbers(family, &findings, |iterator| self.scalable_values(iterator));
                samples.extend(numbers.into_iter().find_map(|number| {
                    let pattern = self.lazy_instance(index, number).transpose()?;
                    Some(pattern.map(|_| code_of(index, number)))
                }));
            }
        }
        samples
    }

    fn scalable_values(&self, iterator: &IteratorDefinition) -> Vec<u16> {
        let holds = |&value: &u16| self.or_raise(self.iterator_allows(iterator, value));
        (0..iterator.count()).filter(holds).collect()
    }

    fn iterator_allows(&self, iterator: &IteratorDefinition, value: u16) -> Checked<bool> {
        iterator.condition.as_ref().map_or(Ok(true), |it| self.holds_for_mode(it, scalable::mode_at(value)))
    }

    fn iterators_of<'a>(&'a self, family: &'a Family) -> impl Iterator<Item = &'a IteratorDefinition> {
        family.iterators.iter().map(|binding| &self.iterators.definitions[usize::from(binding.iterator)])
    }

    fn probes<'a>(&self, family: &'a Family) -> &'a [Probe] {
        family.probes.get_or_init(|| {
            let template = self.or_raise(Parts::of(&self.description.forms[family.form].node)).template;
            template.iter().map(|element| Probe::read(self, &family.iterators, element)).collect()
        })
    }

    /// The numbers of the instances that agree with `findings`. `guesses` gives the values to try for the other iterators.
    fn numbers(
        &self,
        family: &Family,
        findings: &Findings,
        guesses: impl Fn(&IteratorDefinition) -> Vec<u16>,
    ) -> SmallVec<[u32; 4]> {
        let mut numbers: SmallVec<[u32; 4]> = smallvec![0];
        for (iterator, found) in self.iterators_of(family).zip(findings) {
            let (values, count) = (found.map_or_else(|| guesses(iterator), |it| vec![it]), u32::from(iterator.count()));
            numbers =
                numbers.iter().flat_map(|high| values.iter().map(move |&it| high * count + u32::from(it))).collect();
        }
        numbers
    }

    /// Each combination of values of the iterators that are not scalable.
    fn ordinary_values(&self, family: &Family) -> Vec<Findings> {
        let mut all = vec![Findings::new()];
        for iterator in self.iterators_of(family) {
            let values: Vec<_> =
                if iterator.condition.is_some() { vec![None] } else { (0..iterator.count()).map(Some).collect() };
            let extended =
                |known: &Findings, value: Option<u16>| -> Findings { known.iter().copied().chain([value]).collect() };
            all = all.iter().flat_map(|known| values.iter().map(move |&value| extended(known, value))).collect();
        }
        all
    }

    fn stems(&self) -> &HashMap<String, Vec<Selection>> {
        self.families.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<String, Vec<Selection>>::new();
            for (index, family) in self.families.all.iter().enumerate().filter(|(_, it)| it.kind != PatternKind::Split)
            {
                let name = self.or_raise(Parts::of(&self.description.forms[family.form].node)).name;
                let Some(name) = name.filter(|name| !name.raw().starts_with('*')) else { continue };
                for findings in self.ordinary_values(family) {
                    by_stem.entry(self.stem(name, family, &findings)).or_default().push((index, findings));
                }
            }
            by_stem
        })
    }

    fn stem(&self, name: &Node, family: &Family, findings: &Findings) -> String {
        let known = family.iterators.iter().zip(findings);
        let bindings: Bindings = known.filter_map(|(&it, &value)| Some(Binding { value: value?, ..it })).collect();
        let instance = Instance { iterators: &self.iterators, bindings: &bindings, machine: None };
        let mut stem = String::new();
        for piece in name.raw().trim_start_matches('@').split_inclusive('>') {
            let (text, reference) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
            stem.push_str(text);
            match (!self.iterators.depends_on_mode(reference)).then(|| instance.substitute(reference, name.location)) {
                Some(Ok(value)) => stem.push_str(&value),
                _ => break,
            }
        }
        stem
    }

    fn enabled_code(&self, family: usize, number: u32) -> Option<InsnCode> {
        let pattern = self.or_raise(self.lazy_instance(family, number));
        pattern.filter(|it| it.is_enabled).map(|_| code_of(family, number))
    }

    fn lazy_instance(&self, family: usize, number: u32) -> Checked<Option<&Pattern>> {
        let family = &self.families.all[family];
        let pages = family.pages.get_or_init(|| (0..family.count.div_ceil(PAGE)).map(|_| Page::new()).collect());
        let page = pages[(number / PAGE) as usize].get_or_init(|| (0..PAGE).map(|_| Slot::new()).collect());
        once(&page[(number % PAGE) as usize], || self.make_instance(family, number)).map(Option::as_deref)
    }

    fn make_instance(&self, family: &Family, mut number: u32) -> Checked<Option<Box<Pattern>>> {
        let mut bindings = family.iterators.clone();
        for binding in bindings.iter_mut().rev() {
            let iterator = &self.iterators.definitions[usize::from(binding.iterator)];
            binding.value = (number % u32::from(iterator.count())) as u16;
            number /= u32::from(iterator.count());
            if !self.iterator_allows(iterator, binding.value)? {
                return Ok(None);
            }
        }
        let instance = Instance { iterators: &self.iterators, bindings: &bindings, machine: Some(self) };
        let patterns = self.load_instance(family.form, instance)?;
        Ok(patterns.into_iter().find(|it| it.kind == family.kind && !self.is_removed(it)).map(Box::new))
    }

    fn is_removed(&self, pattern: &Pattern) -> bool {
        let later = self.description.forms.iter().rev().take_while(|form| form.layer > pattern.layer);
        let removals = later.filter_map(|form| form.node.form()).filter(|form| form.0 == "remove_pattern");
        removals.flat_map(|form| form.1).map(Node::raw).any(|name| match name.strip_suffix('*') {
            Some(start) => pattern.name.starts_with(start),
            None => *pattern.name == *name,
        })
    }
}
