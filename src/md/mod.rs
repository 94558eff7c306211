//! Machine descriptions: everything that rgcc knows about a target's instructions, read from text when it runs.
//! `docs/machine-descriptions.md` is the reference of the language.
//!
//! `Description` reads files into forms. `Machine::new` specializes them to the options (`load`, `instantiate`), and the
//! rest of this module answers questions about the result: what some RTL matches, what it costs, how it is printed.
//!
//! Start-up is paid by every compilation, so loading does only what recognition needs, and all else is compiled on
//! first use. A `Machine` is shared by all threads, and no answer depends on what was asked before.
//!
//! Not here: anything about one target.

mod abbreviations;
mod addresses;
mod attributes;
mod builtins;
mod check;
mod compact;
mod constraints;
mod coverage;
mod decision;
mod delays;
mod description;
mod encodings;
mod error;
mod formula;
mod fragment;
mod generate;
mod instantiate;
mod iterators;
mod lazy;
mod load;
mod matcher;
mod meanings;
mod memo;
mod output;
mod pattern;
mod predicates;
mod probe;
mod recognize;
mod registers;
mod reservations;
mod scalable;
pub mod sexpr;
mod stand_ins;
mod subst;
mod template;
mod text;
pub mod tools;
mod variants;

use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;

pub use attributes::{AttributeId, SIMPLE_COST};
pub use builtins::Builtin;
pub use constraints::{Access, Alternative, Constraints, OperandConstraint};
pub use delays::DelaySlot;
pub use description::{Core, Description, Extension};
pub use error::Error;

pub use generate::emit_pattern;
pub use load::Configuration;
pub use matcher::Operands;
pub use memo::Memo;
pub use output::Placement;
pub use pattern::Pattern;

pub use registers::{Bank, Registers};
pub use reservations::PipelineModel;
pub use template::Operand;

use crate::diagnostics::{Message, msg};
use crate::rtl::{Code, InsnCode};
use crate::support::mode::Mode;
use crate::support::source::Location;
use error::{Checked, Fault};
use fragment::tree::{Fragment, Type};
use fragment::{Compiler, Interface, Symbol};
use sexpr::Node;

/// A description, specialized to one set of options.
#[derive(Default)]
pub struct Machine {
    description: Description,
    enabled_extensions: Vec<String>,
    keeps_disabled: bool,
    /// Lets combine build expressions that no pattern resembles, for `rgcc-md suggest`.
    explores: bool,

    symbols: HashMap<Box<str>, Symbol>,
    natives: Vec<fragment::Native>,
    variables: Vec<fragment::Variable>,
    functions: Vec<fragment::DefinedFunction>,
    enums: HashMap<Box<str>, Vec<Box<str>>>,
    iterators: iterators::Iterators,
    abbreviations: abbreviations::Abbreviations,
    predicates: Vec<predicates::Predicate>,
    constraint_table: constraints::ConstraintTable,
    attributes: Vec<attributes::Attribute>,
    modifiers: Vec<output::Modifier>,
    register_file: Registers,
    /// `-ffixed-REGISTER`.
    fixed_by_flags: Vec<String>,

    /// In order of priority.
    patterns: Vec<Pattern>,
    names: HashMap<Box<str>, InsnCode>,
    families: lazy::Families,
    insns: decision::Tree,
    splits: decision::Tree,
    peepholes: decision::Tree,
    addresses: Vec<InsnCode>,
    /// For each code, the codes that some template has directly inside it.
    has_vector_operands: OnceLock<bool>,
    nestings: OnceLock<Vec<predicates::CodeSet>>,
    encodings: IndexMap<String, encodings::Encoding, DefaultHashBuilder>,
    builtins: IndexMap<String, Builtin, DefaultHashBuilder>,

    meanings: Vec<meanings::Meaning>,
    recorder: OnceLock<tools::Recorder>,

    /// `Pmode` and `word_mode`, as `Mode::to_bits` gives them.
    pointer_and_word_modes: [u32; 2],
    length_attribute: Option<AttributeId>,
    cost_attribute: Option<AttributeId>,
    has_address_costs: bool,
    has_emulable_parts: bool,
    pipeline_model: OnceLock<PipelineModel>,
    delays: delays::Delays,
}

impl Machine {
    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn pattern(&self, code: InsnCode) -> &Pattern {
        self.patterns.get(code.as_u32() as usize).unwrap_or_else(|| self.lazy_pattern(code))
    }

    /// The arguments of each form with this name, for those forms that only a target's Rust code understands.
    pub fn forms<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a [Node]> {
        self.description.forms.iter().filter_map(move |form| form.node.form().filter(|it| it.0 == name).map(|it| it.1))
    }

    /// Abandons the compilation with an error that points at a part of such a form.
    pub fn reject(&self, node: &Node, message: Message) -> ! {
        self.raise(error::fault(node.location, message))
    }

    pub fn has_extensions_of(&self, other: &Self) -> bool {
        other.enabled_extensions.iter().all(|name| self.enabled_extensions.contains(name))
    }

    pub fn pointer_mode(&self) -> Mode {
        Mode::from_bits(self.pointer_and_word_modes[0])
    }

    pub fn word_mode(&self) -> Mode {
        Mode::from_bits(self.pointer_and_word_modes[1])
    }

    /// The value of a constant or a variable.
    pub fn integer(&self, name: &str) -> Option<i64> {
        self.or_raise(self.named_value(name))
    }

    /// Whether a variable is defined and true.
    pub fn is_set(&self, name: &str) -> bool {
        self.integer(name).is_some_and(|value| value != 0)
    }

    /// The value of a variable of type `machine_mode`.
    pub fn mode(&self, name: &str) -> Option<Mode> {
        self.integer(name).map(|bits| Mode::from_bits(bits as u32))
    }

    /// Whether the description would rather compute `a && b` than branch twice.
    pub fn joins_conditions(&self) -> bool {
        self.is_set("LOGICAL_OP_NON_SHORT_CIRCUIT")
    }

    /// The name of the number in an `unspec` or `unspec_volatile`.
    pub fn unspec_name(&self, code: Code, number: u32) -> Option<&str> {
        let volatile = self.enums.get("unspecv").filter(|_| code == Code::UnspecVolatile);
        volatile.or(self.enums.get("unspec"))?.get(number as usize).map(|name| &**name)
    }

    /// Abandons the compilation with an error that points at a pattern.
    pub fn blame(&self, code: InsnCode, message: Message) -> ! {
        self.raise(error::fault(self.pattern(code).location, message))
    }

    /// Abandons the compilation because a pattern that shared code relies on is missing, as after a `remove_pattern`.
    pub fn lacks(&self, what: impl std::fmt::Display) -> ! {
        let removal =
            self.description.forms.iter().find(|form| matches!(form.node.form(), Some(("remove_pattern", _))));
        let location = removal.map_or(Location::UNKNOWN, |form| form.node.location);
        self.raise(error::fault(location, msg!("the machine description has no pattern {0}", what)))
    }

    fn named_value(&self, name: &str) -> Checked<Option<i64>> {
        match self.symbols.get(name) {
            Some(&Symbol::Constant(value, _)) => Ok(Some(value)),
            Some(&Symbol::Variable(index)) => self.variable_value(&self.variables[index as usize], 0).map(Some),
            _ => Ok(None),
        }
    }

    /// Compiles a pure fragment that is outside any pattern.
    fn compile(&self, node: &Node, parameters: &[(&str, Type)], result: Type) -> Checked<Fragment> {
        Compiler::new(self, &self.plain_text(node)?, Interface::pure(parameters, result))?.value()
    }

    fn constant(&self, node: &Node, of: Type) -> Checked<i64> {
        let value = self.compile(node, &[], of)?.constant();
        value.ok_or_else(|| error::fault(node.location, msg!("this is not a constant")))
    }

    /// `file:line`
    fn place_of(&self, location: Location) -> String {
        self.description.sources.position(location).map_or_else(String::new, |it| format!("{}:{}", it.file, it.line))
    }

    fn report(&self, faults: Vec<Fault>) -> Result<(), Error> {
        if faults.is_empty() { Ok(()) } else { Err(Error::new(faults, &self.description.sources)) }
    }

    fn raise(&self, fault: Fault) -> ! {
        Error::new([fault], &self.description.sources).raise()
    }

    fn or_raise<T>(&self, result: Checked<T>) -> T {
        result.unwrap_or_else(|fault| self.raise(fault))
    }
}

/// Fills `cell` on first use. No lock is held meanwhile, so `compute` may need other cells, or this one.
fn once<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Checked<T>) -> Checked<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
