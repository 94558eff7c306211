//! Reads the description's `define_intrinsic` forms, each of which stands for up to thousands of intrinsics.
//! `docs/vector.md` has their syntax.
//!
//! A form is read when a name that starts like one of its own is looked up.

use super::types::{self, Derivation, Relation};
use crate::diagnostics::msg;
use crate::md::Machine;
use crate::md::sexpr::Node;
use crate::target::intrinsics::{IntrinsicType, SizelessType, ValueType};
use std::sync::OnceLock;

#[derive(Default)]
pub struct Table(OnceLock<Vec<Entry>>);

struct Entry {
    arguments: Vec<Node>,
    row: OnceLock<Row>,
}

bitflags::bitflags! {
    /// Which variants the intrinsics of a row have, and how their operands are laid out.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Variants: u8 {
        const M = 1;
        const TU = 2;
        const MU = 4;
        const FRM = 8;
        const VXRM = 16;
        /// The first parameter is what the tail and the inactive lanes are kept of.
        const ACCUMULATES = 32;
        /// There is no length, and the pattern has just the intrinsic's own operands.
        const BARE = 64;
    }
}

pub struct Row {
    pub names: Vec<Names>,
    suffix: String,
    /// The letters of the types that `T` may be. With `t`, it may be a tuple too.
    letters: String,
    pub relation: Option<Relation>,
    pub result: TypeTerm,
    pub parameters: Vec<TypeTerm>,
    pub variants: Variants,
}

pub struct Names {
    explicit: String,
    overloaded: String,
    pub pattern: String,
}

/// The types that `T` and `U` stand for. They are the same in a row that has no `U`.
pub type Binding = [SizelessType; 2];

#[derive(Clone)]
pub enum TypeTerm {
    Fixed(IntrinsicType),
    /// A constant that selects a `T` in a `U`.
    Index,
    Derived {
        variable: usize,
        steps: Vec<Derivation>,
        role: Role,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Vector,
    /// As many vectors as make a `U`.
    Parts,
    Element,
    Pointer {
        is_const: bool,
    },
}

impl Table {
    /// The rows that may have an intrinsic of this name. An overlay's come first.
    pub fn rows<'a>(&'a self, machine: &'a Machine, name: &'a str) -> impl Iterator<Item = &'a Row> {
        let entry = |arguments: &[Node]| Entry { arguments: arguments.to_vec(), row: OnceLock::new() };
        let entries = self.0.get_or_init(|| machine.forms("define_intrinsic").map(entry).collect());
        let may_match = move |entry: &&Entry| {
            let words = entry.arguments.first().map_or("", Node::raw);
            words
                .split_whitespace()
                .any(|word| word.split(['{', '_', '=', '/']).next().is_some_and(|it| name.starts_with(it)))
        };
        entries
            .iter()
            .rev()
            .filter(may_match)
            .map(|entry| entry.row.get_or_init(|| Row::read(machine, &entry.arguments)))
    }
}

impl Row {
    /// `(define_intrinsic "names" "types" "signature" "variants" "suffix")`, of which the last is optional.
    fn read(machine: &Machine, arguments: &[Node]) -> Self {
        let [names, types, signature, variants, suffix @ ..] = arguments else {
            machine.reject(&arguments[0], msg!("an intrinsic needs names, types, a signature and variants"));
        };
        let unknown =
            |node: &Node, word: &str| -> ! { machine.reject(node, msg!("'{0}' is not understood here", word)) };
        let term = |text: &str| TypeTerm::read(text.trim()).unwrap_or_else(|| unknown(signature, text.trim()));
        let parts = signature.raw().trim_end().strip_suffix(')').and_then(|it| it.split_once('('));
        let (result, parameters) = parts.unwrap_or_else(|| unknown(signature, signature.raw()));
        let (letters, relation) = types.raw().split_once(' ').map_or((types.raw(), None), |it| (it.0, Some(it.1)));
        let variant = |word: &str| Variants::from_name(&word.to_uppercase()).unwrap_or_else(|| unknown(variants, word));
        Self {
            names: names.raw().split_whitespace().map(Names::read).collect(),
            suffix: suffix.first().map_or("{T}", Node::raw).into(),
            letters: letters.into(),
            relation: relation.map(|word| Relation::named(word).unwrap_or_else(|| unknown(types, word))),
            result: term(result),
            parameters: parameters.split(',').filter(|it| !it.trim().is_empty()).map(term).collect(),
            variants: variants.raw().split_whitespace().map(variant).collect(),
        }
    }

    pub fn admits(&self, ty: SizelessType) -> bool {
        self.letters.contains(types::letter(ty)) && (ty.mode.fields() == 1 || self.letters.contains('t'))
    }

    /// Whether `name`, which has lost its prefix and the suffixes of its variant, is one of the two that `names` gives.
    pub fn is_called(&self, names: &Names, binding: Binding, name: &str, is_overloaded: bool) -> bool {
        let rest = match is_overloaded {
            true => after_template(name, &names.overloaded, binding),
            false => after_template(name, &names.explicit, binding)
                .and_then(|rest| after_template(rest.strip_prefix('_')?, &self.suffix, binding)),
        };
        rest == Some("")
    }
}

impl Names {
    /// `name`, `name=pattern` or either with `/overloaded`.
    fn read(word: &str) -> Self {
        let (word, overloaded) = word.split_once('/').map_or((word, None), |it| (it.0, Some(it.1)));
        let (explicit, pattern) = word.split_once('=').unwrap_or((word, word));
        let overloaded = overloaded.or(explicit.split('_').next()).unwrap_or_default();
        Self { explicit: explicit.into(), overloaded: overloaded.into(), pattern: pattern.into() }
    }

    /// Whether `name` starts as these names do.
    pub fn may_be(&self, name: &str, is_overloaded: bool) -> bool {
        let template = if is_overloaded { &self.overloaded } else { &self.explicit };
        match template.split_once('{') {
            Some((start, _)) => name.starts_with(start),
            None if is_overloaded => name == template,
            None => name.starts_with(template.as_str()),
        }
    }
}

/// What is left of `name` if it starts with `template`, whose holes in braces are filled.
fn after_template<'a>(mut name: &'a str, template: &str, binding: Binding) -> Option<&'a str> {
    for piece in template.split_inclusive('}') {
        let (text, hole) = piece.split_once('{').unwrap_or((piece, ""));
        name = name.strip_prefix(text)?;
        if let Some(hole) = hole.strip_suffix('}') {
            name = name.strip_prefix(fill(hole, binding)?.as_str())?;
        }
    }
    Some(name)
}

fn fill(hole: &str, binding: Binding) -> Option<String> {
    let [first, second] = binding.map(|ty| ty.mode);
    Some(match hole {
        "sew" => first.element().bits().to_string(),
        "eew" => second.element().bits().to_string(),
        "seg" if first.fields() == 1 => String::new(),
        "seg" => format!("seg{}", first.fields()),
        "vtype" => format!("e{}", types::shape(binding[0])),
        _ => {
            let term = TypeTerm::read(hole)?;
            let ty = term.vector(binding)?;
            let is_element = matches!(term, TypeTerm::Derived { role: Role::Element, .. });
            let shape = if is_element { ty.mode.element().bits().to_string() } else { types::shape(ty) };
            format!("{}{shape}", types::letter(ty))
        }
    })
}

impl TypeTerm {
    fn read(text: &str) -> Option<Self> {
        let value = |ty| Some(Self::Fixed(IntrinsicType::Value(ty)));
        let byte = ValueType::Integer { bits: 8, is_signed: false };
        match text {
            "void" => value(ValueType::Void),
            "size_t" | "ptrdiff_t" => value(ValueType::Size { is_signed: text != "size_t" }),
            "long" | "unsigned long" => value(ValueType::Long { is_signed: text == "long" }),
            "size_t *" => {
                Some(Self::Fixed(IntrinsicType::Pointer { to: ValueType::Size { is_signed: false }, is_const: false }))
            }
            "uint8_t *" | "const uint8_t *" => {
                Some(Self::Fixed(IntrinsicType::Pointer { to: byte, is_const: text != "uint8_t *" }))
            }
            "index" => Some(Self::Index),
            _ if let Some(text) = text.strip_suffix(".element *") => match text.strip_prefix("const ") {
                Some(text) => Self::derived(text, Role::Pointer { is_const: true }),
                None => Self::derived(text, Role::Pointer { is_const: false }),
            },
            _ if let Some(text) = text.strip_suffix(".element") => Self::derived(text, Role::Element),
            _ if let Some(text) = text.strip_suffix("...") => Self::derived(text, Role::Parts),
            _ => Self::derived(text, Role::Vector),
        }
    }

    fn derived(text: &str, role: Role) -> Option<Self> {
        let mut words = text.split('.');
        let first = words.next()?;
        let variable = ["T", "U"].iter().position(|&name| name == first)?;
        Some(Self::Derived { variable, steps: words.map(Derivation::named).collect::<Option<_>>()?, role })
    }

    /// The vector type that it is made from.
    pub fn vector(&self, binding: Binding) -> Option<SizelessType> {
        let Self::Derived { variable, steps, .. } = self else { return None };
        steps.iter().try_fold(binding[*variable], |ty, step| step.apply(ty))
    }

    pub fn role(&self) -> Option<Role> {
        if let Self::Derived { role, .. } = self { Some(*role) } else { None }
    }

    /// `None` if there is no such type.
    pub fn evaluate(&self, binding: Binding) -> Option<IntrinsicType> {
        let role = match self {
            Self::Fixed(ty) => return Some(*ty),
            Self::Index => return Some(IntrinsicType::Value(ValueType::Size { is_signed: false })),
            Self::Derived { role, .. } => *role,
        };
        let ty = self.vector(binding)?;
        let element = match ty.mode.element() {
            element if element.is_float() => ValueType::Float(element),
            element => ValueType::Integer { bits: element.bits(), is_signed: ty.is_signed },
        };
        Some(match role {
            Role::Vector | Role::Parts => IntrinsicType::Value(ValueType::Sizeless(ty)),
            Role::Element => IntrinsicType::Value(element),
            Role::Pointer { is_const } => IntrinsicType::Pointer { to: element, is_const },
        })
    }
}
