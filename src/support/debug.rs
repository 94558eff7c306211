//! What a debugger is told about the source: a tree of DWARF entries for its types, functions, scopes and variables.
//!
//! The front end builds it, and it says nothing of code. Final adds an instance for each function that it prints, and
//! finds an instruction's scope from its location and inline site, so no pass has to maintain anything else.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};
use gimli::{DwAt, DwTag};
use hashbrown::HashMap;

use super::Name;
use super::origin::InlineSite;
use super::source::{Location, SourceMap};

/// A debugging information entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Die(u32);
entity_impl!(Die, "die");

pub struct DieData {
    pub tag: DwTag,
    pub attributes: Vec<(DwAt, Attribute)>,
    pub parent: Die,
    pub children: Vec<Die>,
}

pub enum Attribute {
    Flag,
    Unsigned(u64),
    Signed(i64),
    Text(Name),
    Reference(Die),
    /// Stands for the file and the line of a declaration, whatever attribute it is listed under.
    Declared(Location),
    /// The address of this symbol, if the unit still has it.
    Symbol(Name),
}

pub struct DebugInfo {
    pub dies: PrimaryMap<Die, DieData>,
    /// By assembly name.
    pub functions: HashMap<Name, Die>,
    /// The innermost block around each location that has code. Others are in their function's outermost scope.
    pub scopes: HashMap<Location, Die>,
    /// The number of each source file in the line table, from 1.
    pub files: HashMap<Name, u32>,
}

/// A variable that stays in one place in the frame. `P` says where, in the terms of the IR at hand.
#[derive(Clone, Copy)]
pub struct FrameVariable<P> {
    pub die: Die,
    pub site: PackedOption<InlineSite>,
    pub place: P,
    /// The place holds the variable's address.
    pub is_indirect: bool,
}

impl<P> FrameVariable<P> {
    pub fn at<Q>(&self, place: Q) -> FrameVariable<Q> {
        FrameVariable { die: self.die, site: self.site, place, is_indirect: self.is_indirect }
    }
}

impl DebugInfo {
    /// The root of the tree, which is its own parent.
    pub const UNIT: Die = Die(0);

    pub fn new(attributes: Vec<(DwAt, Attribute)>) -> Self {
        let unit = DieData { tag: gimli::DW_TAG_compile_unit, attributes, parent: Self::UNIT, children: Vec::new() };
        let (functions, scopes, files) = Default::default();
        Self { dies: [unit].into_iter().collect(), functions, scopes, files }
    }

    pub fn add(&mut self, parent: Die, tag: DwTag) -> Die {
        let die = self.dies.push(DieData { tag, attributes: Vec::new(), parent, children: Vec::new() });
        self.dies[parent].children.push(die);
        die
    }

    pub fn set(&mut self, die: Die, name: DwAt, value: Attribute) {
        self.dies[die].attributes.push((name, value));
    }

    /// Numbers all files beforehand, since functions are printed in parallel.
    pub fn number_files(&mut self, sources: &SourceMap) {
        for name in sources.file_names() {
            let number = self.files.len() as u32 + 1;
            self.files.entry(name.clone()).or_insert(number);
        }
    }

    /// The file's number, the line and the column.
    pub fn position(&self, sources: &SourceMap, location: Location) -> Option<(u32, u32, u32)> {
        let position = sources.position(location)?;
        Some((*self.files.get(position.file)?, position.line, position.column))
    }
}
