//! The few things that the manager does to a function between passes, for either IR.

use super::{PassContext, Todo};
use crate::support::cfg::{Block, Cfg};
use crate::{gimple, rtl};

pub trait Body {
    fn symbol(&self) -> gimple::Symbol;

    /// Applies pending deletions and replacements.
    fn sweep(&mut self);

    fn cleanup_cfg(&mut self, cx: &mut PassContext);

    fn verify(&mut self, cx: &PassContext) -> Result<(), String>;

    fn print(&self, cx: &PassContext) -> String;

    fn cfg(&self) -> &Cfg;

    /// One line for each statement or insn.
    fn block_lines(&self, cx: &PassContext, block: Block) -> Vec<String>;

    /// Panics if the IR is found to be invalid.
    fn run_todo(&mut self, cx: &mut PassContext, todo: Todo) {
        if todo.contains(Todo::CLEANUP_CFG) {
            self.cleanup_cfg(cx);
            self.sweep();
        }
        if todo.contains(Todo::VERIFY)
            && let Err(fault) = self.verify(cx)
        {
            panic!("verification failed: {fault}");
        }
    }
}

impl Body for gimple::Function {
    fn symbol(&self) -> gimple::Symbol {
        self.symbol
    }

    fn sweep(&mut self) {
        self.sweep();
    }

    fn cleanup_cfg(&mut self, cx: &mut PassContext) {
        gimple::cleanup::clean_cfg(cx.folding(), self);
    }

    fn verify(&mut self, cx: &PassContext) -> Result<(), String> {
        gimple::verify(cx.module, self)
    }

    fn print(&self, cx: &PassContext) -> String {
        gimple::text::function(cx.module, self).to_string()
    }

    fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    fn block_lines(&self, cx: &PassContext, block: Block) -> Vec<String> {
        self.stmts_in(block).map(|stmt| gimple::text::statement(cx.module, self, stmt).to_string()).collect()
    }
}

impl Body for rtl::Function {
    fn symbol(&self) -> gimple::Symbol {
        self.symbol
    }

    fn sweep(&mut self) {
        self.sweep();
    }

    fn cleanup_cfg(&mut self, _cx: &mut PassContext) {
        self.remove_unreachable_blocks();
    }

    fn verify(&mut self, cx: &PassContext) -> Result<(), String> {
        rtl::verify(self, cx.target)
    }

    fn print(&self, cx: &PassContext) -> String {
        rtl::text::print_function(cx.target.machine(), &cx.module.symbols[self.symbol].name, self)
    }

    fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    fn block_lines(&self, cx: &PassContext, block: Block) -> Vec<String> {
        let phis = self[block].phis.iter().map(|phi| format!("{} = phi {:?}", phi.result, phi.args));
        let patterns = self[block]
            .insns
            .iter()
            .map(|&insn| rtl::text::expression(cx.target.machine(), &self.pool, self[insn].pattern));
        phis.chain(patterns.map(|pattern| pattern.to_string())).collect()
    }
}

/// What has to come before the functions of a dump for it to parse back.
pub fn print_declarations(module: &gimple::Module) -> String {
    gimple::text::declarations(module).to_string()
}
