//! The core's pipeline: how long each instruction takes, and which units it occupies in which cycle.
//!
//! The tests of all `define_insn_reservation`s become one hidden attribute, so finding an instruction's reservation is
//! as cheap as any attribute. There is no automaton: a reservation is expanded to a list of ways, each a mask per cycle.

use hashbrown::HashMap;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, multispace0, u32 as count};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use wildmatch::WildMatch;

use super::description::Form;
use super::error::{Arguments, Checked, fault, unknown_name};
use super::sexpr::{Node, NodeKind, parse_integer};
use super::{AttributeId, Machine, once};
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Function, InsnCode, Rtx};
use crate::support::source::Location;

pub const FORMS: [&str; 5] =
    ["define_automaton", "define_cpu_unit", "define_reservation", "define_insn_reservation", "define_bypass"];

const ATTRIBUTE: &str = translatable!("insn reservation");
const MOST_UNITS: usize = 64;
const MOST_WAYS: usize = 256;
const MOST_CYCLES: usize = 256;
const DEEPEST: u32 = 32;

/// The units that are busy in each cycle from the issue on.
pub type Way = Vec<u64>;

pub struct Reservation {
    pub name: String,
    pub latency: u32,
    /// In order of preference.
    pub ways: Vec<Way>,
    /// Other latencies, each toward the reservation of this index.
    bypasses: Vec<(usize, u32)>,
}

pub struct PipelineModel {
    pub issue_rate: u32,
    pub reservations: Vec<Reservation>,
    attribute: Option<AttributeId>,
}

impl PipelineModel {
    /// Cycles from the issue of one instruction until another can use its result.
    pub fn latency(&self, producer: Option<usize>, consumer: Option<usize>) -> u32 {
        producer.map(|index| &self.reservations[index]).map_or(1, |producer| {
            producer
                .bypasses
                .iter()
                .find(|bypass| Some(bypass.0) == consumer)
                .map_or(producer.latency, |bypass| bypass.1)
        })
    }
}

/// The forms with this head, those of later overlays first.
pub fn forms_named<'a>(forms: &'a [Form], head: &'a str) -> impl Iterator<Item = Checked<Arguments<'a>>> {
    let mut found: Vec<_> = forms.iter().filter(|form| form.node.form().is_some_and(|form| form.0 == head)).collect();
    found.sort_by_key(|form| std::cmp::Reverse(form.layer));
    found.into_iter().map(|form| Arguments::of(&form.node))
}

fn latency(form: &mut Arguments) -> Checked<u32> {
    let node = form.node(translatable!("a latency"))?;
    let cycles = node.atom().and_then(parse_integer).filter(|cycles| (0..=MOST_CYCLES as i64).contains(cycles));
    cycles
        .map(|cycles| cycles as u32)
        .ok_or_else(|| fault(node.location, msg!("a latency is from 0 to {0}", MOST_CYCLES)))
}

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ', '\t', '\n', '\\']).filter(|name| !name.is_empty())
}

impl Machine {
    pub(super) fn define_reservation_attribute(&mut self, forms: &[Form]) -> Checked<()> {
        let mut tests = Vec::new();
        for reservation in forms_named(forms, "define_insn_reservation") {
            let mut reservation = reservation?;
            reservation.name(translatable!("a name"))?;
            latency(&mut reservation)?;
            tests.push(reservation.node(translatable!("a test"))?);
        }
        self.define_choice(ATTRIBUTE, &tests);
        Ok(())
    }

    /// A hidden attribute that gives the index of the first of `tests` that an instruction passes, or -1.
    pub(super) fn define_choice(&mut self, name: &str, tests: &[&Node]) -> Option<AttributeId> {
        let location = tests.first()?.location;
        let node = |kind, location| Node { kind, location };
        let form = |head: &str, mut items: Vec<Node>, location| {
            items.insert(0, node(NodeKind::Atom(head.into()), location));
            node(NodeKind::List(items), location)
        };
        let number = |value: i64, location| {
            form("const_int", vec![node(NodeKind::Atom(value.to_string().into()), location)], location)
        };
        let arms = (0..).zip(tests).flat_map(|(index, &test)| [test.clone(), number(index, test.location)]).collect();
        let choice = form("cond", vec![node(NodeKind::Vector(arms), location), number(-1, location)], location);
        self.define_attribute(name, Vec::new(), &choice);
        self.attribute_id(name)
    }

    pub fn pipeline_model(&self) -> &PipelineModel {
        self.or_raise(self.checked_pipeline_model())
    }

    pub(super) fn checked_pipeline_model(&self) -> Checked<&PipelineModel> {
        once(&self.pipeline_model, || {
            let issue_rate = self.named_value("ISSUE_RATE")?.unwrap_or(1).clamp(1, 64) as u32;
            let reservations = read_reservations(&self.description.forms)?;
            Ok(PipelineModel { issue_rate, reservations, attribute: self.attribute_id(ATTRIBUTE) })
        })
    }

    /// The index of the first reservation whose test an instruction passes.
    pub fn reservation(&self, func: &mut Function, code: InsnCode, pattern: Rtx) -> Option<usize> {
        usize::try_from(self.attribute(func, self.pipeline_model().attribute?, code, pattern)).ok()
    }
}

fn read_reservations(forms: &[Form]) -> Checked<Vec<Reservation>> {
    let mut reader = Reader { units: Vec::new(), abbreviations: Vec::new(), expanded: HashMap::new() };
    for form in forms_named(forms, "define_cpu_unit") {
        let mut form = form?;
        reader.units.extend(names(form.name(translatable!("a list of units"))?));
        if reader.units.len() > MOST_UNITS {
            return Err(fault(form.location, msg!("a description can have {0} units", MOST_UNITS)));
        }
    }
    for form in forms_named(forms, "define_reservation") {
        let mut form = form?;
        reader.abbreviations.push((form.name(translatable!("a name"))?, form.text(translatable!("the units"))?));
    }
    let mut reservations = Vec::new();
    for form in forms_named(forms, "define_insn_reservation") {
        let mut form = form?;
        let (name, latency, _) =
            (form.name(translatable!("a name"))?.to_owned(), latency(&mut form)?, form.node(translatable!("a test"))?);
        reservations.push(Reservation {
            name,
            latency,
            ways: reader.read(form.text(translatable!("the units"))?, 0)?,
            bypasses: Vec::new(),
        });
        form.finish()?;
    }
    for form in forms_named(forms, "define_bypass") {
        let mut form = form?;
        let cycles = latency(&mut form)?;
        let [producers, consumers] =
            [(); 2].map(|()| matching(&reservations, form.text(translatable!("a list of reservations"))?));
        let consumers = consumers?;
        for producer in producers? {
            reservations[producer].bypasses.extend(consumers.iter().map(|&consumer| (consumer, cycles)));
        }
        if let Some(guard) = form.optional() {
            return Err(fault(guard.location, msg!("a bypass cannot have a guard")));
        }
    }
    Ok(reservations)
}

/// The reservations that a list of names means, in which `*` stands for any characters.
fn matching(reservations: &[Reservation], list: &Node) -> Checked<Vec<usize>> {
    let mut found = Vec::new();
    for name in names(list.raw()) {
        let (glob, before) = (WildMatch::new(name), found.len());
        found.extend((0..reservations.len()).filter(|&index| glob.matches(&reservations[index].name)));
        if found.len() == before {
            return Err(unknown_name(
                list.location,
                translatable!("reservation"),
                name,
                reservations.iter().map(|it| &it.name),
            ));
        }
    }
    Ok(found)
}

/// From the loosest binding: `a, b` is one after the other, `a | b` is either, `a + b` is both, and `a * 3` is `a, a, a`.
const OPERATORS: [char; 3] = [',', '|', '+'];

struct Reader<'a> {
    units: Vec<&'a str>,
    abbreviations: Vec<(&'a str, &'a Node)>,
    /// Each abbreviation is read once, however many others use it.
    expanded: HashMap<&'a str, Vec<Way>>,
}

/// The text that is left, and where errors point.
struct Cursor<'a> {
    rest: &'a str,
    location: Location,
    depth: u32,
}

impl<'a> Cursor<'a> {
    fn take<T>(&mut self, parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>) -> Option<T> {
        let parsed: IResult<_, _> =
            delimited(multispace0, parser, (multispace0, opt(char('\\')), multispace0)).parse(self.rest);
        parsed.ok().map(|(rest, value)| (self.rest = rest, value).1)
    }

    fn malformed<T>(&self) -> Checked<T> {
        Err(fault(self.location, msg!("this reservation makes no sense at '{0}'", self.rest)))
    }
}

impl Reader<'_> {
    fn read(&mut self, text: &Node, depth: u32) -> Checked<Vec<Way>> {
        let mut cursor = Cursor { rest: text.raw(), location: text.location, depth };
        let ways = self.operation(&mut cursor, 0)?;
        if cursor.rest.is_empty() { Ok(ways) } else { cursor.malformed() }
    }

    fn operation(&mut self, cursor: &mut Cursor, level: usize) -> Checked<Vec<Way>> {
        let Some(&operator) = OPERATORS.get(level) else {
            let once = self.element(cursor)?;
            let times = cursor.take(preceded((char('*'), multispace0), count)).unwrap_or(1);
            return (1..times).try_fold(once.clone(), |ways, _| join(',', ways, once.clone(), cursor.location));
        };
        let mut ways = self.operation(cursor, level + 1)?;
        while cursor.take(char(operator)).is_some() {
            ways = join(operator, ways, self.operation(cursor, level + 1)?, cursor.location)?;
        }
        Ok(ways)
    }

    fn element(&mut self, cursor: &mut Cursor) -> Checked<Vec<Way>> {
        if cursor.depth > DEEPEST {
            return Err(fault(cursor.location, msg!("this reservation is nested too deeply, or contains itself")));
        }
        if cursor.take(char('(')).is_some() {
            cursor.depth += 1;
            let ways = self.operation(cursor, 0)?;
            cursor.depth -= 1;
            return cursor.take(char(')')).map_or_else(|| cursor.malformed(), |_| Ok(ways));
        }
        let Some(name) = cursor.take(take_while1(|c: char| c.is_alphanumeric() || "_-.".contains(c))) else {
            return cursor.malformed();
        };
        match self.units.iter().position(|&unit| unit == name) {
            Some(unit) => Ok(vec![vec![1 << unit]]),
            None if name == "nothing" => Ok(vec![vec![0]]),
            None if let Some(ways) = self.expanded.get(name) => Ok(ways.clone()),
            None if let Some(&(name, text)) = self.abbreviations.iter().find(|it| it.0 == name) => {
                let ways = self.read(text, cursor.depth + 1)?;
                Ok(self.expanded.entry(name).or_insert(ways).clone())
            }
            None => Err(unknown_name(cursor.location, translatable!("unit"), name, &self.units)),
        }
    }
}

fn join(operator: char, left: Vec<Way>, right: Vec<Way>, location: Location) -> Checked<Vec<Way>> {
    let both = |a: &Way, b: &Way| match operator {
        ',' => [&a[..], b].concat(),
        _ => (0..a.len().max(b.len())).map(|cycle| a.get(cycle).unwrap_or(&0) | b.get(cycle).unwrap_or(&0)).collect(),
    };
    let ways: Vec<_> = match operator {
        '|' => [left, right].concat(),
        _ => left.iter().flat_map(|a| right.iter().map(move |b| both(a, b))).take(MOST_WAYS + 1).collect(),
    };
    if ways.len() > MOST_WAYS || ways.iter().any(|way| way.len() > MOST_CYCLES) {
        return Err(fault(
            location,
            msg!("a reservation can have {0} alternatives of {1} cycles", MOST_WAYS, MOST_CYCLES),
        ));
    }
    Ok(ways)
}
