//! Probes: find which instance of a form some RTL could be, without making any.
//! For example, the probe of `(any_shift:VI …)` reads the values of both iterators off an `(ashift:VNx2SI …)`.
//!
//! Invariant: a probe passes all that an instance matches. Only matching the instance tells whether it does.

use smallvec::SmallVec;

use super::iterators::Binding;
use super::predicates::CodeSet;
use super::sexpr::{Node, parse_integer};
use super::{Machine, scalable};
use crate::rtl::{Code, Pool, Rtx};
use crate::support::mode::Mode;
use crate::support::named::Named;

/// For each iterator of a form, its value if that is known.
pub type Findings = SmallVec<[Option<u16>; 4]>;

/// What a code, a mode or the number of an `unspec` has to be.
enum Expected {
    Anything,
    Exactly(i64),
    /// One of the values of the form's iterator at this position.
    OneOf(usize, Vec<Option<i64>>),
    /// A value of the scalable iterator at this position.
    Scalable(usize),
}

pub struct Probe {
    code: Expected,
    mode: Expected,
    number: Expected,
    operands: Vec<Probe>,
}

impl Expected {
    /// `meaning` gives the number that a name stands for.
    fn read(machine: &Machine, iterators: &[Binding], word: &str, meaning: &dyn Fn(&str) -> Option<i64>) -> Self {
        let reference = word.strip_prefix('<').and_then(|it| it.strip_suffix('>')?.split_once(':'));
        let (name, column) = reference.map_or((word, None), |(name, column)| (name, Some(column)));
        let definitions = iterators.iter().map(|it| &machine.iterators.definitions[usize::from(it.iterator)]);
        let Some((position, iterator)) = definitions.enumerate().find(|(_, it)| *it.name == *name) else {
            return meaning(word).map_or(Self::Anything, Self::Exactly);
        };
        let values: Vec<_> = match column.map(|column| iterator.column(column)) {
            None if iterator.condition.is_some() => return Self::Scalable(position),
            None => iterator.values.iter().map(|it| meaning(&it.name)).collect(),
            Some(cells) => cells.into_iter().flatten().map(meaning).collect(),
        };
        let tells_which = |(index, value): (usize, &Option<i64>)| value.is_some() && !values[..index].contains(value);
        if !values.is_empty() && values.iter().enumerate().all(tells_which) {
            Self::OneOf(position, values)
        } else {
            Self::Anything
        }
    }

    fn admits(&self, actual: i64, findings: &mut Findings) -> bool {
        let (position, value) = match self {
            Self::Anything => return true,
            Self::Exactly(wanted) => return *wanted == actual,
            Self::OneOf(position, values) => {
                (*position, values.iter().position(|&it| it == Some(actual)).map(|index| index as u16))
            }
            Self::Scalable(position) => (*position, scalable::index_of(Mode::from_bits(actual as u32))),
        };
        value.is_some_and(|value| *findings[position].get_or_insert(value) == value)
    }
}

impl Probe {
    /// `iterators` are those of the form.
    pub fn read(machine: &Machine, iterators: &[Binding], node: &Node) -> Self {
        let expected =
            |word: &str, meaning: &dyn Fn(&str) -> Option<i64>| Expected::read(machine, iterators, word, meaning);
        let (head, arguments) = node.form().unwrap_or_default();
        let after_attribute = if head.starts_with('<') { head.find('>').unwrap_or(0) } else { 0 };
        let (name, mode) =
            head.split_at(head[after_attribute..].find(':').map_or(head.len(), |it| it + after_attribute));
        let mode = mode.trim_start_matches(':');
        let number = arguments.last().and_then(Node::atom).filter(|_| name.starts_with("unspec")).unwrap_or_default();
        let parts = arguments.iter().flat_map(|it| it.vector().unwrap_or(std::slice::from_ref(it)));
        Self {
            code: expected(name, &|name| Code::from_name(name).map(|code| code as i64)),
            mode: expected(mode, &|name| {
                Mode::parse(name).filter(|&it| it != Mode::VOID).map(|it| it.to_bits().into())
            }),
            number: expected(number, &|name| parse_integer(name).or_else(|| machine.integer(name))),
            operands: parts.filter(|it| it.form().is_some()).map(|it| Self::read(machine, iterators, it)).collect(),
        }
    }

    pub fn passes(&self, pool: &Pool, x: Rtx, findings: &mut Findings) -> bool {
        let (code, mode) = (pool.code(x), pool.mode(x));
        let is_alike = self.code.admits(code as i64, findings)
            && self.number.admits(pool.number(x).into(), findings)
            && (mode == Mode::VOID || self.mode.admits(mode.to_bits().into(), findings));
        let all_pass = |operands: &[Rtx], findings: &mut Findings| {
            self.operands.iter().zip(operands).all(|(probe, &x)| probe.passes(pool, x, findings))
        };
        if !is_alike || self.operands.is_empty() || !(code.is_commutative() || code == Code::Fma) {
            return is_alike && all_pass(pool.operands(x), findings);
        }
        let (before, mut swapped) = (findings.clone(), SmallVec::<[Rtx; 3]>::from_slice(pool.operands(x)));
        swapped.swap(0, 1);
        all_pass(pool.operands(x), findings) || {
            *findings = before;
            all_pass(&swapped, findings)
        }
    }

    /// Adds to `table`, for each code, the codes that this template has directly inside it.
    pub fn add_nestings(&self, parents: CodeSet, table: &mut [CodeSet]) {
        let one = |number: i64| CodeSet::of(&[Code::ALL[number as usize]]);
        let codes = match &self.code {
            Expected::Exactly(number) => one(*number),
            Expected::OneOf(_, numbers) => numbers.iter().flatten().map(|&it| one(it)).fold(CodeSet::NONE, CodeSet::or),
            Expected::Anything | Expected::Scalable(_) => CodeSet::NONE,
        };
        for parent in parents.members() {
            table[parent as usize] = table[parent as usize].or(codes);
        }
        self.operands.iter().for_each(|operand| operand.add_nestings(codes, table));
    }
}
