//! Reads `match.pd`, the table of algebraic identities, whose head explains the notation.
//!
//! Each rule is stored once for each order of its commutative operands, under the opcode at its root, and with the
//! opcodes that it needs directly below. Comparing those few bytes turns nearly all rules away.
//! A rule is read when an operation first has those opcodes below it, since reading all costs more than a small file.

use crate::gimple::{Def, Function, NoWrap, Op, Value, text};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::named::{Named, named_enum};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use std::sync::{Arc, LazyLock, OnceLock};

pub const MOST_VARIABLES: usize = 8;

pub static TABLE: &str = include_str!("match.pd");
/// For each key, the rules with that operation at the root.
static SHELVES: LazyLock<Vec<Shelf>> = LazyLock::new(|| {
    let (_, items) = all_consuming(preceded(blank, many0(item))).parse(TABLE).expect("match.pd is well formed");
    let mut shelves = Vec::new();
    shelves.resize_with(usize::from(OTHER) + 1, Shelf::default);
    shelve(&items, &mut Choices::new(), &mut shelves);
    shelves
});

/// What the names of the enclosing `for`s stand for.
type Choices = Vec<(&'static str, &'static str)>;

#[derive(Default)]
struct Shelf {
    texts: Vec<(&'static str, Arc<Choices>)>,
    entries: OnceLock<Vec<Entry>>,
}

/// One rule of the text, on one shelf.
pub struct Entry {
    /// The keys that have to be directly below the root, in any order.
    needs: KeySet,
    root: Key,
    text: &'static str,
    choices: &'static Choices,
    rules: OnceLock<Vec<Rule>>,
}

impl Entry {
    /// The table is part of the compiler, so a fault in it is a panic.
    fn rules(&self) -> &[Rule] {
        self.rules.get_or_init(|| {
            let mut rules = Scope { choices: self.choices, variables: Vec::new() }.rules(self.text);
            rules.retain(|rule| rule.pattern.key() == self.root);
            debug_assert!(rules.iter().all(|rule| self.needs & !set_of(rule.below) == 0), "{}", self.text);
            rules
        })
    }
}

pub fn with_root(root: Key) -> &'static [Entry] {
    let shelf = &SHELVES[usize::from(root)];
    let entry = |(text, choices): &'static (&str, Arc<Choices>)| Entry {
        needs: needs_of(text, choices),
        root,
        text,
        choices,
        rules: OnceLock::new(),
    };
    shelf.entries.get_or_init(|| shelf.texts.iter().map(entry).collect())
}

/// Those rules of `entries` that may match an operation whose operands have these keys.
pub fn admitting(entries: &[Entry], below: [Key; 3]) -> impl Iterator<Item = &Rule> {
    let absent = !set_of(below);
    let possible = entries.iter().filter(move |entry| entry.needs & absent == 0);
    possible.flat_map(Entry::rules).filter(move |rule| rule.admits(below))
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    (0..OTHER).flat_map(with_root).flat_map(Entry::rules)
}

/// What the operands of a rule's root have to be, from a glance at its text.
fn needs_of(text: &'static str, choices: &Choices) -> KeySet {
    let (mut depth, mut needs) = (0, 0);
    for word in text.split_ascii_whitespace().take_while(|&word| word != "=>") {
        let (inside, bare) = (word.strip_prefix('('), word.trim_end_matches(')'));
        if depth == 1 {
            let name = inside.unwrap_or(bare);
            let name = chosen(choices, &name[..name.bytes().take_while(|byte| !b":@".contains(byte)).count()]);
            let is_constant = name.starts_with(|first: char| !first.is_ascii_lowercase());
            let key = match inside {
                Some(_) => find_operation(name).map(|(op, on_floats)| key(op, on_floats)),
                None => is_constant.then_some(CONSTANT),
            };
            needs |= key.map_or(0, bit_of);
        }
        depth = depth + usize::from(inside.is_some()) - (word.len() - bare.len());
    }
    needs
}

/// An operation and whether it works on floats, or one of the classes below.
pub type Key = u8;
const CONSTANT: Key = 253;
const OTHER: Key = 254;
const ANYTHING: Key = 255;

const FIRST_BINARY: usize = UnaryOp::ALL.len();
const FIRST_COMPARISON: usize = FIRST_BINARY + BinaryOp::ALL.len();
const FIRST_FLOAT: usize = FIRST_COMPARISON + Comparison::ALL.len();
const FIRST_CONVERSION: usize = 2 * FIRST_FLOAT;

/// Keys may share a bit, and all comparisons do, as a comparison matches its mirror image too.
type KeySet = u64;

fn bit_of(key: Key) -> KeySet {
    let key = usize::from(key);
    let place = if key < FIRST_CONVERSION { (key % FIRST_FLOAT).min(FIRST_COMPARISON) } else { key - FIRST_FLOAT };
    1 << if key == usize::from(CONSTANT) { KeySet::BITS - 1 } else { place as u32 % (KeySet::BITS - 1) }
}

fn set_of(keys: [Key; 3]) -> KeySet {
    bit_of(keys[0]) | bit_of(keys[1]) | bit_of(keys[2])
}

pub struct Rule {
    below: [Key; 3],
    pub pattern: Term,
    pub outcome: Arc<Outcome>,
}

pub struct Outcome {
    /// Where the rule is in `TABLE`.
    pub offset: usize,
    pub guards: Vec<Term>,
    pub result: Term,
}

#[derive(Clone)]
pub enum Term {
    Variable {
        index: usize,
        is_constant: bool,
    },
    Number(i64),
    /// `SMIN`. As a float it is minus zero.
    SignBit,
    Operation(Operation),
    /// Converts to the type of a variable, or else to the type that the context needs.
    Cast {
        signed: bool,
        like: Option<usize>,
        operand: Box<Term>,
    },
    Query(Query, Vec<usize>),
}

#[derive(Clone)]
pub struct Operation {
    pub op: Op,
    pub on_floats: bool,
    pub is_single_use: bool,
    pub name: Option<usize>,
    pub operands: Vec<Term>,
}

named_enum! {
    pub enum Query {
        Width = "width",
        Zeros = "zeros",
        Ones = "ones",
        Highest = "highest",
        Nonnegative = "nonnegative",
        PowerOfTwo = "power_of_two",
        Small = "small",
        Pointer = "pointer",
        FitsSigned = "fits_signed",
        FitsUnsigned = "fits_unsigned",
        Opposes = "opposes",
        Invertible = "invertible",
        HasAbs = "has_abs",
        Saturates = "saturates",
    }
}

pub fn key(op: Op, on_floats: bool) -> Key {
    const REST: usize = FIRST_CONVERSION + Conversion::ALL.len();
    let class = if on_floats { FIRST_FLOAT } else { 0 };
    (match op {
        Op::Unary(unary) => class + unary as usize,
        Op::Binary(binary, _) => class + FIRST_BINARY + binary as usize,
        Op::Compare(comparison) => class + FIRST_COMPARISON + comparison as usize,
        Op::Convert(conversion) => FIRST_CONVERSION + conversion as usize,
        Op::PointerAdd => REST,
        Op::Select => REST + 1,
        _ => OTHER.into(),
    }) as Key
}

/// Rules are for scalars only.
pub fn key_of_operation(func: &Function, op: Op, args: &[Value]) -> Key {
    match args.first().map(|&first| func.ty(first)) {
        Some(ty) if !ty.mode.is_vector() => key(op, ty.is_float()),
        _ => OTHER,
    }
}

pub fn key_of_value(func: &Function, value: Value) -> Key {
    match func.def(value) {
        _ if func.ty(value).mode.is_vector() => OTHER,
        Def::Constant(..) => CONSTANT,
        Def::Stmt(stmt) => key_of_operation(func, func[stmt].op, &func[stmt].args),
        _ => OTHER,
    }
}

impl Rule {
    fn admits(&self, below: [Key; 3]) -> bool {
        (0..3).all(|index| self.below[index] == below[index] || self.below[index] == ANYTHING)
    }
}

impl Term {
    /// Whether the term's value is known as soon as the pattern has matched.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Variable { is_constant, .. } => *is_constant,
            Self::Number(_) | Self::SignBit | Self::Query(..) => true,
            Self::Operation(operation) => operation.operands.iter().all(Self::is_constant),
            Self::Cast { operand, .. } => operand.is_constant(),
        }
    }

    fn key(&self) -> Key {
        match self {
            Self::Operation(operation) => key(operation.op, operation.on_floats),
            _ if self.is_constant() => CONSTANT,
            _ => ANYTHING,
        }
    }

    /// The pattern in each order of its operands. Constants stay on the right, where the IR keeps them.
    fn orders(&self) -> Vec<Self> {
        let Self::Operation(operation) = self else { return vec![self.clone()] };
        let mut lists = vec![Vec::new()];
        for orders in operation.operands.iter().map(Self::orders) {
            let extended = |list: &Vec<Self>, last: &Self| list.iter().chain([last]).cloned().collect();
            lists = lists.iter().flat_map(|list| orders.iter().map(|last| extended(list, last))).collect();
        }
        let swapped = operation.op.swapped().filter(|_| !operation.operands[1].is_constant());
        let with = |op, operands| Self::Operation(Operation { op, operands, ..*operation });
        let mirrored: Vec<_> =
            lists.iter().filter_map(|list| Some(with(swapped?, list.iter().rev().cloned().collect()))).collect();
        lists.into_iter().map(|list| with(operation.op, list)).chain(mirrored).collect()
    }
}

/// A word, or a word and its operands in parentheses.
struct Tree<'t>(&'t str, Vec<Tree<'t>>);

enum Item<'t> {
    Rule(&'t str),
    For(Vec<(&'t str, Vec<&'t str>)>, Vec<Item<'t>>),
}

fn blank(text: &str) -> IResult<&str, ()> {
    let mut rest = text.trim_ascii_start();
    while let Some(comment) = rest.strip_prefix("//") {
        rest = comment.split_once('\n').map_or("", |(_, below)| below.trim_ascii_start());
    }
    Ok((rest, ()))
}

fn token<'t>(token: &'static str) -> impl Parser<&'t str, Output = &'t str, Error = nom::error::Error<&'t str>> {
    terminated(tag(token), blank)
}

fn word(text: &str) -> IResult<&str, &str> {
    terminated(take_while1(|c: char| c.is_ascii_alphanumeric() || "_-.:@".contains(c)), blank).parse(text)
}

fn tree(text: &str) -> IResult<&str, Tree<'_>> {
    let node = delimited(token("("), (word, many1(tree)), token(")")).map(|(head, operands)| Tree(head, operands));
    alt((node, word.map(|word| Tree(word, Vec::new())))).parse(text)
}

fn item(text: &str) -> IResult<&str, Item<'_>> {
    let choices = separated_list1(token(","), (terminated(word, token("in")), many1(word)));
    let repetition = (preceded(token("for"), choices), delimited(token("{"), many0(item), token("}")));
    let rule = terminated(recognize((tag("("), take_until(";"))), token(";"));
    alt((rule.map(Item::Rule), repetition.map(|(choices, items)| Item::For(choices, items)))).parse(text)
}

fn shelve(items: &[Item<'static>], choices: &mut Choices, shelves: &mut [Shelf]) {
    let shared = Arc::new(choices.clone());
    for item in items {
        match item {
            Item::For(lists, items) => {
                for round in 0..lists[0].1.len() {
                    choices.extend(lists.iter().map(|(name, words)| (*name, words[round])));
                    shelve(items, choices, shelves);
                    choices.truncate(shared.len());
                }
            }
            Item::Rule(text) => {
                let root = text[1..].split([' ', '@']).next().unwrap_or_default();
                let (op, on_floats) = operation_named(chosen(choices, root));
                // With its operands exchanged, a comparison has another operation at the root.
                for root in [Some(op), op.swapped().filter(|&swapped| swapped != op)].into_iter().flatten() {
                    shelves[usize::from(key(root, on_floats))].texts.push((text, shared.clone()));
                }
            }
        }
    }
}

fn chosen(choices: &Choices, word: &'static str) -> &'static str {
    choices.iter().find(|choice| choice.0 == word).map_or(word, |choice| choice.1)
}

/// The operation, and whether it is on floats.
fn find_operation(word: &str) -> Option<(Op, bool)> {
    let on_floats = || Some((text::simple_op(word.strip_prefix('f')?)?, true));
    text::simple_op(word).map(|op| (op, false)).or_else(on_floats)
}

fn operation_named(word: &str) -> (Op, bool) {
    find_operation(word).unwrap_or_else(|| panic!("match.pd has no operation '{word}'"))
}

struct Scope<'c> {
    choices: &'c Choices,
    variables: Vec<&'static str>,
}

impl Scope<'_> {
    /// One rule of the text, in each order of its operands.
    fn rules(mut self, text: &'static str) -> Vec<Rule> {
        let guards = opt(preceded(token("if"), separated_list1(token(","), tree))).map(Option::unwrap_or_default);
        let parsed = all_consuming((tree, preceded(token("=>"), tree), guards)).parse(text);
        let (_, (pattern, result, guards)) = &parsed.expect("match.pd is well formed");
        let offset = pattern.0.as_ptr().addr() - TABLE.as_ptr().addr();
        let pattern = self.term(pattern);
        let bound = self.variables.len();
        let guards = guards.iter().map(|guard| self.term(guard)).collect();
        let outcome = Arc::new(Outcome { offset, guards, result: self.term(result) });
        assert!(self.variables.len() == bound && bound <= MOST_VARIABLES, "unbound among {:?}", self.variables);
        assert!(outcome.guards.iter().all(Term::is_constant), "a guard needs a value among {:?}", self.variables);
        let rule = |pattern: Term| {
            let Term::Operation(root) = &pattern else { unreachable!("a pattern is an operation") };
            let below = [0, 1, 2].map(|index| root.operands.get(index).map_or(ANYTHING, Term::key));
            Rule { below, pattern, outcome: outcome.clone() }
        };
        pattern.orders().into_iter().map(rule).collect()
    }

    fn variable(&mut self, name: &'static str) -> usize {
        self.variables.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.variables.push(name);
            self.variables.len() - 1
        })
    }

    fn term(&mut self, Tree(word, operands): &Tree<'static>) -> Term {
        let (word, name) = word.split_once('@').map_or((*word, None), |(word, name)| (word, Some(name)));
        let (word, suffix) = word.split_once(':').map_or((word, None), |(word, suffix)| (word, Some(suffix)));
        let word = chosen(self.choices, word);
        if operands.is_empty() {
            return match word.parse() {
                Ok(number) => Term::Number(number),
                Err(_) if word == "SMIN" => Term::SignBit,
                Err(_) => {
                    Term::Variable { index: self.variable(word), is_constant: word.starts_with(char::is_uppercase) }
                }
            };
        }
        if let Some(query) = Query::from_name(word) {
            return Term::Query(query, operands.iter().map(|operand| self.variable(operand.0)).collect());
        }
        if word == "scast" || word == "zcast" {
            let like = suffix.map(|name| self.variable(name));
            return Term::Cast { signed: word == "scast", like, operand: Box::new(self.term(&operands[0])) };
        }
        let (op, on_floats) = operation_named(word);
        Term::Operation(Operation {
            op,
            on_floats,
            is_single_use: suffix == Some("s"),
            name: name.map(|name| self.variable(name)),
            operands: operands.iter().map(|operand| self.term(operand)).collect(),
        })
    }
}

/// Whether an operation keeps every promise that a pattern asks of it.
pub fn keeps_promises(actual: Op, asked: Op) -> bool {
    let promises = |op| if let Op::Binary(_, promises) = op { promises } else { NoWrap::empty() };
    promises(actual).contains(promises(asked))
}
