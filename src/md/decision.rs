//! The decision tree that narrows all patterns down to the few that a piece of RTL could match.
//!
//! Each level looks at the code, mode or number at one place in the first element of the pattern. A branch is built
//! when RTL first takes it, so a small file pays for a small part of the tree.
//! Where all the tests leave a crowd, as generated overlays do, an index tells its patterns apart by their literal parts.
//!
//! Invariant: a pattern that matches is among the candidates, and candidates keep their order of priority.

use std::borrow::Cow;
use std::sync::OnceLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Machine;
use super::pattern::Pattern;
use super::predicates::CodeSet;
use super::template::{Template, TemplateKind, payload};
use crate::rtl::{Code, InsnCode, Pool, Rtx};
use crate::support::mode::Mode;

#[derive(Clone, Copy)]
enum Feature {
    Code,
    Mode,
    Payload,
}

/// What each level asks, and the operand numbers that lead to the place. In a `set`, 1 is the source.
const TESTS: [(Feature, &[usize]); 14] = [
    (Feature::Code, &[1]),
    (Feature::Mode, &[0]),
    (Feature::Code, &[1, 0]),
    (Feature::Code, &[1, 1]),
    (Feature::Code, &[0]),
    (Feature::Payload, &[1]),
    (Feature::Code, &[]),
    (Feature::Payload, &[]),
    (Feature::Mode, &[1, 0]),
    (Feature::Code, &[1, 0, 0]),
    (Feature::Code, &[1, 0, 1]),
    (Feature::Mode, &[1, 0, 0]),
    (Feature::Code, &[1, 1, 0]),
    (Feature::Code, &[1, 2]),
];

/// This many candidates are tried in turn.
const LARGEST_UNINDEXED: usize = 32;

type Keys = SmallVec<[u32; 8]>;

pub struct Tree {
    candidates: Vec<InsnCode>,
    /// The first of `TESTS` that has not been asked on the way here.
    level: usize,
    /// Most RTL matches none of the patterns, so a test is worth asking even if they all want the same answer.
    expects_none: bool,
    decision: OnceLock<Option<Box<Decision>>>,
    index: OnceLock<Box<Index>>,
}

struct Decision {
    test: (Feature, &'static [usize]),
    /// The answer that leads to each branch, sorted.
    keys: Keys,
    branches: Vec<Tree>,
    otherwise: Tree,
}

impl Decision {
    fn position(&self, key: u32) -> Option<usize> {
        match self.keys.spilled() {
            true => self.keys.binary_search(&key).ok(),
            false => self.keys.iter().position(|&known| known == key),
        }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Tree {
    pub fn new(candidates: Vec<InsnCode>) -> Self {
        Self { candidates, level: 0, expects_none: false, decision: OnceLock::new(), index: OnceLock::new() }
    }

    pub fn expecting_none(candidates: Vec<InsnCode>) -> Self {
        Self { expects_none: true, ..Self::new(candidates) }
    }

    pub fn all(&self) -> &[InsnCode] {
        &self.candidates
    }

    pub fn candidates(&self, machine: &Machine, pool: &Pool, pattern: Rtx) -> Cow<'_, [InsnCode]> {
        let Some(first) = pool.elements(pattern).next() else { return Cow::Borrowed(&[]) };
        let mut tree = self;
        while let Some(decision) = tree.decision.get_or_init(|| tree.decide(machine)) {
            let (feature, path) = decision.test;
            let place = path.iter().try_fold(first, |x, &index| pool.operands(x).get(index).copied());
            let key = place.map(|x| match feature {
                Feature::Code => pool.code(x) as u32,
                Feature::Mode => pool.mode(x).to_bits(),
                Feature::Payload => payload(pool, x) as u32,
            });
            let found = key.and_then(|key| decision.position(key));
            tree = found.map_or(&decision.otherwise, |index| &decision.branches[index]);
        }
        if tree.candidates.len() <= LARGEST_UNINDEXED {
            return Cow::Borrowed(&tree.candidates);
        }
        let index = tree.index.get_or_init(|| Box::new(Index::new(machine, &tree.candidates)));
        index.positions(pool, first).into_iter().map(|position| tree.candidates[position]).collect()
    }

    fn decide(&self, machine: &Machine) -> Option<Box<Decision>> {
        if self.candidates.len() < if self.expects_none { 1 } else { 2 } {
            return None;
        }
        (self.level..TESTS.len()).find_map(|test| {
            let wanted: Vec<_> =
                self.candidates.iter().map(|&code| keys_of(machine, machine.pattern(code), test)).collect();
            if wanted.iter().all(|keys| *keys == wanted[0]) && !(self.expects_none && wanted[0].is_some()) {
                return None;
            }
            let mut keys: Keys = wanted.iter().flatten().flatten().copied().collect();
            keys.sort_unstable();
            keys.dedup();
            let subtree = || Tree { level: test + 1, expects_none: self.expects_none, ..Tree::default() };
            let (mut branches, mut otherwise) = (Vec::from_iter(keys.iter().map(|_| subtree())), subtree());
            for (&code, wanted) in self.candidates.iter().zip(&wanted) {
                match wanted {
                    Some(wanted) => wanted.iter().flat_map(|key| keys.binary_search(key)).for_each(|index| {
                        branches[index].candidates.push(code);
                    }),
                    None => branches.iter_mut().chain([&mut otherwise]).for_each(|tree| tree.candidates.push(code)),
                }
            }
            Some(Box::new(Decision { test: TESTS[test], keys, branches, otherwise }))
        })
    }
}

/// The depth, code and payload of a part of an expression. Swapping operands changes none of them.
type Part = (u32, u32, i64);

/// Files each spelling of each candidate under the rarest of its literal parts.
struct Index {
    by_part: HashMap<Part, Vec<usize>>,
    without_parts: Vec<usize>,
}

impl Index {
    fn new(machine: &Machine, candidates: &[InsnCode]) -> Self {
        let (mut spellings, mut counts) = (Vec::new(), HashMap::<Part, u32>::new());
        for (position, &code) in candidates.iter().enumerate() {
            for spelling in machine.pattern(code).spellings() {
                let mut parts = Vec::new();
                first_element(spelling).inspect(|first| add_literal_parts(first, 0, &mut parts));
                parts.iter().for_each(|&part| *counts.entry(part).or_default() += 1);
                spellings.push((position, parts));
            }
        }
        let mut index = Self { by_part: HashMap::new(), without_parts: Vec::new() };
        for (position, parts) in spellings {
            match parts.into_iter().min_by_key(|part| counts[part]) {
                Some(rarest) => index.by_part.entry(rarest).or_default().push(position),
                None => index.without_parts.push(position),
            }
        }
        index
    }

    /// The positions, in order, of the candidates that are filed under some part of `x`.
    fn positions(&self, pool: &Pool, x: Rtx) -> Vec<usize> {
        let (mut positions, mut pending) = (self.without_parts.clone(), vec![(x, 0)]);
        while let Some((x, depth)) = pending.pop() {
            positions.extend(self.by_part.get(&(depth, pool.code(x) as u32, payload(pool, x))).into_iter().flatten());
            pending.extend(pool.operands(x).iter().map(|&operand| (operand, depth + 1)));
        }
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

fn add_literal_parts(template: &Template, depth: u32, parts: &mut Vec<Part>) {
    if let TemplateKind::Literal(code, number) = template.kind {
        parts.push((depth, code as u32, number));
    }
    template.operands.iter().for_each(|operand| add_literal_parts(operand, depth + 1, parts));
}

fn first_element(mut template: &Template) -> Option<&Template> {
    while template.code() == Some(Code::Parallel) || matches!(template.kind, TemplateKind::Parallel(_)) {
        template = template.operands.first()?;
    }
    Some(template)
}

/// The answers to a test with which `pattern` may match; `None` if it may with any.
fn keys_of(machine: &Machine, pattern: &Pattern, test: usize) -> Option<Keys> {
    let mut keys = Keys::new();
    for spelling in pattern.spellings() {
        add_keys(machine, pattern, first_element(spelling)?, TESTS[test], &mut keys)?;
    }
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

fn add_keys(
    machine: &Machine,
    pattern: &Pattern,
    template: &Template,
    test: (Feature, &[usize]),
    keys: &mut Keys,
) -> Option<()> {
    let (feature, path) = test;
    if let [index, rest @ ..] = path {
        let may_swap = template.code().is_none_or(|code| code.is_commutative() || code == Code::Fma);
        let operands = if may_swap && *index < 2 { template.operands.get(..2) } else { None };
        let operands = operands.or(template.operands.get(*index..=*index))?;
        return operands.iter().try_for_each(|operand| add_keys(machine, pattern, operand, (feature, rest), keys));
    }
    match (template.kind, feature) {
        (TemplateKind::Literal(code, _), Feature::Code) => keys.push(code as u32),
        (TemplateKind::Literal(_, number), Feature::Payload) => keys.push(number as u32),
        (TemplateKind::Literal(..), Feature::Mode) if template.mode != Mode::VOID => keys.push(template.mode.to_bits()),
        (TemplateKind::Operand(number) | TemplateKind::Operator(number), Feature::Code) => {
            let codes =
                Some(machine.predicate_codes(pattern.operands[number].predicate?)).filter(|it| *it != CodeSet::ALL)?;
            keys.extend(codes.members().map(|code| code as u32));
        }
        (TemplateKind::Operand(number), Feature::Mode) if machine.checks_mode(&pattern.operands[number]) => {
            keys.extend([template.mode, Mode::VOID].map(Mode::to_bits));
        }
        _ => return None,
    }
    Some(())
}
