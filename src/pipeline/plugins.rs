//! What a program that uses rgcc as a library can add to the pipeline: GIMPLE passes, and a say in every gate.
//!
//! The items that `lib.rs` exports from here are promised for ever, so they show the IR only as text.

use super::{FunctionPass, PassContext, PassInfo, Todo};
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::{self, Module, Stmt, Value};
use crate::support::source::SourceMap;
use cranelift_entity::SecondaryMap;
use std::fmt;
use std::sync::Arc;

/// A pass over the GIMPLE of each function, for [`Compiler::pass_after`](crate::Compiler::pass_after).
pub trait CustomPass: Send + Sync + 'static {
    /// The word by which `-fdump-tree-NAME`, `-fdisable-tree-NAME` and a pipeline's `pass_NAME` know it.
    fn name(&self) -> &'static str;

    /// Works on one function. Several threads may call this at once, each for a function of its own.
    fn execute(&self, function: &mut Function<'_>);
}

/// The decision whether one pass runs, for [`Compiler::gate`](crate::Compiler::gate).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gate<'a> {
    /// `tree`, `ipa` or `rtl`.
    pub family: &'a str,
    /// The pass's name, such as `dce`.
    pub pass: &'a str,
    /// That name with a number if the pass has several instances, such as `dce2`.
    pub instance: &'a str,
    /// `None` for an IPA pass, which runs on the whole unit.
    pub function: Option<&'a str>,
    /// What the flags and any earlier callback decided.
    pub is_open: bool,
}

/// A function in GIMPLE. It displays as in a dump.
pub struct Function<'a> {
    module: &'a Module,
    sources: &'a SourceMap,
    body: &'a mut gimple::Function,
    uses: SecondaryMap<Value, u32>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// A statement. It means something only to the [`Function`] that gave it, during that one call of the pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Statement(Stmt);

impl Function<'_> {
    /// The function's name in the assembly.
    pub fn name(&self) -> &str {
        &self.module.symbols[self.body.symbol].name
    }

    /// The statements, a block at a time.
    pub fn statements(&self) -> Vec<Statement> {
        self.body.all_stmts().filter(|&stmt| self.body[stmt].op != gimple::Op::Nop).map(Statement).collect()
    }

    /// The statement's line in a dump.
    pub fn text(&self, statement: Statement) -> String {
        gimple::text::statement(self.module, self.body, statement.0).to_string()
    }

    /// The name of the function that the statement calls directly, if it does.
    pub fn callee(&self, statement: Statement) -> Option<&str> {
        self.body.callee(statement.0).map(|symbol| &*self.module.symbols[symbol].name)
    }

    /// The file and the line that the statement comes from, if they are known.
    pub fn position(&self, statement: Statement) -> Option<(&str, u32)> {
        self.sources.position(self.body[statement.0].origin.location).map(|it| (it.file, it.line))
    }

    /// Gives a warning that points at the statement's source.
    pub fn warn(&mut self, statement: Statement, message: &str) {
        self.diagnostics.push(Diagnostic::warning(None, self.body[statement.0].origin.location, msg!("{0}", message)));
    }

    /// Removes the statement and returns true, unless it ends a block or its result is in use.
    pub fn remove(&mut self, statement: Statement) -> bool {
        let data = &self.body[statement.0];
        if self.body.is_terminator(data.op) || data.results().any(|result| self.uses[result] > 0) {
            return false;
        }
        data.args.iter().for_each(|&arg| self.uses[arg] -= 1);
        self.body.remove(statement.0);
        true
    }
}

impl fmt::Display for Function<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", gimple::text::function(self.module, self.body))
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Statement({})", self.0.as_u32())
    }
}

type GateCallback = dyn Fn(Gate<'_>) -> bool + Send + Sync;

/// All that has been registered.
#[derive(Clone, Default)]
pub struct Plugins {
    /// Each with the name of the pass that it follows.
    pub passes: Vec<(String, Arc<dyn CustomPass>)>,
    pub gates: Vec<Arc<GateCallback>>,
}

impl fmt::Debug for Plugins {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.passes.iter().map(|(_, pass)| pass.name()).collect();
        out.debug_struct("Plugins").field("passes", &names).field("gates", &self.gates.len()).finish()
    }
}

/// A custom pass as the manager sees one.
pub struct Adapter<'a>(pub &'a dyn CustomPass);

impl FunctionPass<gimple::Function> for Adapter<'_> {
    fn info(&self) -> PassInfo {
        PassInfo::new(self.0.name())
    }

    fn execute(&self, cx: &mut PassContext, body: &mut gimple::Function) -> Todo {
        let mut uses = SecondaryMap::<Value, u32>::new();
        body.all_stmts().flat_map(|stmt| &body[stmt].args).for_each(|&arg| uses[arg] += 1);
        let (module, sources, diagnostics) = (cx.module, cx.sources, &mut cx.diagnostics);
        self.0.execute(&mut Function { module, sources, body, uses, diagnostics });
        Todo::NONE
    }
}
