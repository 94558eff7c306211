//! The few things that the manager does to a function between passes, for either IR.

use super::{PassContext, Todo};
use crate::support::cfg::{Block, Cfg};
use crate::support::source::Location;
use crate::{gimple, rtl};

/// A line of IR or of assembly, and what it came from.
#[derive(PartialEq, Eq, Hash)]
pub struct Line {
    pub text: String,
    pub location: Location,
    /// With the alternative, once one has been chosen.
    pub pattern: Option<(rtl::InsnCode, Option<usize>)>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, location: Location::UNKNOWN, pattern: None }
    }
}

pub trait Body {
    fn symbol(&self) -> gimple::Symbol;

    /// Applies pending deletions and replacements.
    fn sweep(&mut self);

    fn cleanup_cfg(&mut self, cx: &mut PassContext);

    /// Abandons the compilation if the IR is invalid.
    fn verify(&mut self, cx: &PassContext);

    fn print(&self, cx: &PassContext) -> String;

    fn cfg(&self) -> &Cfg;

    /// Each block, with a line for each of its statements or insns.
    fn blocks(&self, cx: &PassContext) -> Vec<(Block, Vec<Line>)>;

    /// The blocks one after another, each under a line that names it and its successors.
    fn lines(&self, cx: &PassContext) -> Vec<Line> {
        let under_heading = |(block, lines): (Block, Vec<Line>)| {
            let successors: String = self.cfg().successors(block).map(|next| format!(" → {next}")).collect();
            let indented = lines.into_iter().map(|line| Line { text: format!("  {}", line.text), ..line });
            std::iter::once(Line::from(format!("{block}:{successors}"))).chain(indented)
        };
        self.blocks(cx).into_iter().flat_map(under_heading).collect()
    }

    fn run_todo(&mut self, cx: &mut PassContext, todo: Todo) {
        if todo.contains(Todo::CLEANUP_CFG) {
            self.cleanup_cfg(cx);
            self.sweep();
        }
        if todo.contains(Todo::VERIFY) {
            self.verify(cx);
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

    fn verify(&mut self, cx: &PassContext) {
        if let Err(fault) = gimple::verify(cx.module, self) {
            panic!("verification failed: {fault}");
        }
    }

    fn print(&self, cx: &PassContext) -> String {
        gimple::text::function(cx.module, self).to_string()
    }

    fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    fn blocks(&self, cx: &PassContext) -> Vec<(Block, Vec<Line>)> {
        let line = |stmt: gimple::Stmt| Line {
            text: gimple::text::statement(cx.module, self, stmt).to_string(),
            location: self[stmt].origin.location,
            pattern: None,
        };
        self.cfg.blocks().map(|block| (block, self.stmts_in(block).map(line).collect())).collect()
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

    fn verify(&mut self, cx: &PassContext) {
        if let Err(fault) = rtl::verify(self, cx.target) {
            cx.target.machine().reject_rtl(format_args!("verification failed: {fault}"));
        }
    }

    fn print(&self, cx: &PassContext) -> String {
        rtl::text::print_function(cx.target.machine(), &cx.module.symbols[self.symbol].name, self)
    }

    fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    fn blocks(&self, cx: &PassContext) -> Vec<(Block, Vec<Line>)> {
        // Recognizing leaves its answer in the insn, and looking must change nothing.
        let (machine, mut copy) = (cx.target.machine(), self.clone());
        let mut line = |&insn: &rtl::Insn| Line {
            text: rtl::text::expression(machine, &self.pool, self[insn].pattern).to_string(),
            location: self[insn].origin.location,
            pattern: machine.recognize_insn(&mut copy, insn).map(|code| (code, None)),
        };
        let lines = |block: Block| {
            let phis = self[block].phis.iter().map(|phi| Line::from(format!("{} = phi {:?}", phi.result, phi.args)));
            (block, phis.chain(self[block].insns.iter().map(&mut line)).collect())
        };
        self.cfg.blocks().map(lines).collect()
    }
}

/// What has to come before the functions of a dump for it to parse back.
pub fn print_declarations(module: &gimple::Module) -> String {
    gimple::text::declarations(module).to_string()
}
