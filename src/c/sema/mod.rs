//! The checker: applies C's rules to what the parser recognizes, and builds the typed tree.
//!
//! The parser calls one method per construct, with operands that are already checked. A method that finds a fault
//! reports it and returns a node or type that stands for an error, about which nothing more is said.
//!
//! `expr`, `decl`, `init` and `stmt` hold the rules for expressions, declarations, initializers and statements,
//! `builtins` rewrites calls of builtins, and `warn` has the checks that only ever warn.
//! Not here: the grammar, and anything about how the tree is lowered.

mod builtins;
mod decl;
mod expr;
mod init;
mod scope;
mod stmt;
mod unit;
mod warn;

use std::borrow::Cow;
use std::cell::Cell;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

pub use decl::*;
pub use expr::{Association, Operand};
pub use init::InitializerBuilder;
pub use stmt::{AsmSyntax, OperandSyntax};

use super::builtins::Action;
use super::token::{Interner, Symbol, Token};
use super::tree::{DeclId, ExprId, InitializerEntry, Tree};
use super::types::{FieldId, RecordId, Type, Types};
use crate::diagnostics::{Diagnostic, Diagnostics, Message, Warning, msg};
use crate::options::{Options, Standard};
use crate::support::source::{Location, SourceMap};
use crate::target::Target;

/// An identifier and where it stands.
pub type Name = (Symbol, Location);

pub struct Checker<'a> {
    pub tree: Tree,
    pub names: &'a mut Interner,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    sources: &'a SourceMap,
    unit_target: &'a dyn Target,
    /// That of the function being defined.
    pub target: &'a dyn Target,

    /// Under `__extension__`.
    pub extension: bool,
    /// In code that can never run.
    pub skipped: bool,
    /// In the operand of `sizeof` or the like.
    pub unevaluated: bool,
    /// A constant is needed now, so floating operations fold even if they would raise an exception.
    must_fold: bool,
    /// Computes the sizes of the variable-length types in the declaration or type name being read.
    pub pending_sizes: Vec<ExprId>,
    pub pragmas: unit::Pragmas,

    scopes: scope::Scopes,
    /// The function or variable with linkage that has each name, visible or not.
    linked: SecondaryMap<Symbol, Option<DeclId>>,
    /// The functions being defined, the innermost last.
    functions: Vec<stmt::FunctionState>,
    /// The tagged types whose bodies are being read.
    open_tags: Vec<Type>,
    /// For each member name, the field that has it, or the anonymous one that holds it.
    members: HashMap<(RecordId, Symbol), FieldId>,
    /// The attributes of the types and members that have any.
    notes: decl::Notes,
    /// The builtins that have been used without a declaration.
    builtin_decls: HashMap<Symbol, DeclId>,
    /// The functions whose calls are not plain calls.
    builtins: HashMap<DeclId, Action>,
    /// The initializers of variables that constant expressions may read.
    known_values: HashMap<DeclId, Vec<InitializerEntry>>,
    /// What each inline function does that it must not if its definition turns out to be an inline definition.
    inline_faults: Vec<(DeclId, Location, Message)>,
    /// How many more names may be compared with misspelled ones.
    comparisons_left: Cell<usize>,
}

impl<'a> Checker<'a> {
    pub fn new(
        options: &'a Options,
        target: &'a dyn Target,
        sources: &'a SourceMap,
        names: &'a mut Interner,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut layout = target.layout().clone();
        layout.char_is_signed = options.signed_char.unwrap_or(layout.char_is_signed);
        Self {
            tree: Tree::new(Types::new(layout)),
            names,
            options,
            diagnostics,
            sources,
            unit_target: target,
            target,
            extension: false,
            skipped: false,
            unevaluated: false,
            must_fold: false,
            pending_sizes: Vec::new(),
            pragmas: Default::default(),
            scopes: Default::default(),
            linked: SecondaryMap::new(),
            functions: Vec::new(),
            open_tags: Vec::new(),
            members: HashMap::new(),
            notes: Default::default(),
            builtin_decls: HashMap::new(),
            builtins: HashMap::new(),
            known_values: HashMap::new(),
            inline_faults: Vec::new(),
            comparisons_left: Cell::new(warn::MAX_COMPARISONS),
        }
    }

    fn types(&self) -> &Types {
        &self.tree.types
    }

    pub fn ty(&self, expr: ExprId) -> Type {
        self.tree[expr].ty
    }

    fn location(&self, expr: ExprId) -> Location {
        self.tree[expr].location
    }

    fn at_least(&self, standard: Standard) -> bool {
        self.options.standard >= standard
    }

    pub fn compatible(&self, left: Type, right: Type) -> bool {
        self.types().compatible(left, right, self.at_least(Standard::C23))
    }

    fn spell(&self, ty: Type) -> String {
        self.types().spell(ty, self.names)
    }

    fn text(&self, name: impl Into<Option<Symbol>>) -> Cow<'_, str> {
        name.into().map_or("<anonymous>".into(), |name| self.names.text(name))
    }

    fn name_of(&self, decl: DeclId) -> Cow<'_, str> {
        self.text(self.tree[decl].name)
    }

    /// Just past `token`, or its start if it was not spelled there.
    pub fn end_of(&self, token: Token) -> Location {
        let spelling = token.spelling(self.names);
        let is_there = self.sources.line_around(token.location).is_some_and(|(_, rest)| rest.starts_with(spelling));
        if is_there && !token.location.is_in_macro() { token.location.plus(spelling.len()) } else { token.location }
    }

    pub fn error(&mut self, location: Location, message: Message) {
        self.diagnostics.error(location, message);
    }

    pub fn warning(&mut self, flag: impl Into<Option<Warning>>, location: Location, message: Message) {
        self.diagnostics.warning(flag, location, message);
    }

    /// Reports a broken constraint that GNU C tolerates.
    pub fn pedwarn(&mut self, flag: impl Into<Option<Warning>>, location: Location, message: Message) {
        let flag = flag.into();
        if !(self.extension && matches!(flag, Some(Warning::Pedantic | Warning::PointerArith | Warning::LongLong))) {
            self.diagnostics.pedwarn(flag, location, message);
        }
    }

    /// Reports a GNU extension.
    pub fn pedantic(&mut self, location: Location, message: Message) {
        self.pedwarn(Warning::Pedantic, location, message);
    }

    /// Reports a fault that C90 code commonly has, and that is an error in later dialects.
    fn obsolete(&mut self, flag: Warning, location: Location, message: Message) {
        match self.at_least(Standard::C99) {
            true => self.diagnostics.report(Diagnostic::permerror(flag, location, message)),
            false => self.pedwarn(flag, location, message),
        }
    }

    /// Reports a feature under `-pedantic` if it is newer than the chosen standard.
    pub fn require(&mut self, standard: Standard, location: Location, feature: impl FnOnce() -> Message) {
        let flag = match standard {
            Standard::C23 => Warning::C11C23Compat,
            Standard::C11 => Warning::C99C11Compat,
            _ => Warning::C90C99Compat,
        };
        if !self.at_least(standard) && self.diagnostics.is_enabled(flag) {
            self.pedantic(location, msg!("ISO C does not support {0} before {1}", feature(), format!("{standard:?}")));
        }
    }

    pub fn require_keyword(&mut self, since: Option<Standard>, keyword: Token) {
        if since.is_some_and(|standard| self.at_least(standard)) {
            return;
        }
        let spelling = msg!("'{0}'", self.text(keyword.symbol));
        match since {
            Some(standard) => self.require(standard, keyword.location, || spelling),
            None => self.pedantic(keyword.location, msg!("ISO C does not support {0}", spelling)),
        }
    }
}
