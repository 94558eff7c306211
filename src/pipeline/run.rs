//! One function on its way through a list of passes.
//!
//! For each pass: check the gate and any override of it, run the start TODOs, check the required properties, execute,
//! run the finish TODOs, verify and dump.

use super::body::Body;
use super::manager::{Manager, has_errors};
use super::pass::{FunctionPass, Pass, PassContext, Properties, Todo};
use super::plugins::{Adapter, Plugins};
use super::reports::DumpPart;
use super::tree::Node;
use super::{graph, printed};
use crate::diagnostics::{Diagnostic, Severity, msg};
use crate::gimple::{self, Module, Symbol};
use crate::rtl;
use similar::TextDiff;
use std::sync::atomic::Ordering;
use std::time::Instant;

pub struct Run<'a> {
    pub manager: &'a Manager<'a>,
    pub cx: PassContext<'a>,
    pub symbol: Symbol,
    pub properties: Properties,
    /// Text for the dump of the node with this index.
    pub dumps: Vec<(usize, DumpPart)>,
    /// The index of the node that ran last.
    pub current: Option<usize>,
}

/// An IR that has passes of its own.
pub trait Passes: Body + Sized + 'static {
    /// Whether `pass` is one of them.
    fn owns(pass: Pass) -> bool;

    fn undergo(&mut self, pass: Pass, plugins: &Plugins, cx: &mut PassContext) -> Todo;
}

impl Passes for gimple::Function {
    fn owns(pass: Pass) -> bool {
        matches!(pass, Pass::Gimple(_) | Pass::Custom(_))
    }

    fn undergo(&mut self, pass: Pass, plugins: &Plugins, cx: &mut PassContext) -> Todo {
        if let Pass::Gimple(pass) = pass {
            return pass.execute(cx, self);
        }
        let custom = plugins.passes.iter().find(|(_, custom)| custom.name() == pass.info().name);
        Adapter(&*custom.expect("the pass has been registered").1).execute(cx, self)
    }
}

impl Passes for rtl::Function {
    fn owns(pass: Pass) -> bool {
        matches!(pass, Pass::Rtl(_))
    }

    fn undergo(&mut self, pass: Pass, _: &Plugins, cx: &mut PassContext) -> Todo {
        let Pass::Rtl(pass) = pass else { unreachable!("the pass is an RTL pass") };
        pass.execute(cx, self)
    }
}

impl<'a> Run<'a> {
    pub fn new(manager: &'a Manager<'a>, module: &'a Module, symbol: Symbol, properties: Properties) -> Self {
        let mut cx = PassContext::new(manager, module);
        cx.options = module.options_of(symbol, cx.unit_options);
        cx.target = cx.targets.of(&module.symbols[symbol]);
        Self { manager, cx, symbol, properties, dumps: Vec::new(), current: None }
    }

    /// Takes a function, given in one of the two IRs, through `all_passes`, and returns its assembly.
    pub fn compile(
        &mut self,
        nodes: &[Node],
        mut tree: Option<Box<gimple::Function>>,
        mut insns: Option<rtl::Function>,
    ) -> Vec<u8> {
        let recorder = self.cx.target.machine().recorder();
        for node in nodes {
            match (node.pass, &mut tree, &mut insns) {
                (Pass::Expand(expand), Some(func), _) if self.admits(node) => {
                    if let Some(recorder) = recorder {
                        recorder.optimized(&self.cx.module.symbols[self.symbol].name, func);
                    }
                    let mut expanded = self.timed(node, |cx| expand(cx, func));
                    self.execute(node, &mut expanded, |_, _| Todo::NONE);
                    (tree, insns) = (None, Some(expanded));
                }
                (_, Some(func), _) => self.list(std::slice::from_ref(node), &mut **func),
                (_, _, Some(func)) => self.list(std::slice::from_ref(node), func),
                (_, None, None) => unreachable!("a function is in one of the IRs"),
            }
            if let (Some(recorder), Some(func)) = (recorder, &insns) {
                recorder.snapshot(func);
            }
        }
        if !self.properties.contains(Properties::EMITTED) && !has_errors(&self.cx.diagnostics) {
            let function = &self.cx.module.symbols[self.symbol];
            self.cx.report(Diagnostic::error(
                function.location,
                msg!("no pass wrote the assembly for '{0}'", function.name),
            ));
        }
        self.take_assembly()
    }

    fn take_assembly(&mut self) -> Vec<u8> {
        let (assembly, insns) = (std::mem::take(&mut self.cx.assembly), &self.cx.printed);
        if let Some(page) = &self.manager.page {
            page.record(self.symbol, msg!("Assembly").to_string(), printed::lines(&assembly, insns));
        }
        match self.cx.options.dumps.coverage {
            Some(_) => printed::mark_for_coverage(self.cx.target.machine(), self.symbol.as_u32(), &assembly, insns),
            None => assembly,
        }
    }

    pub fn list<F: Passes>(&mut self, nodes: &[Node], func: &mut F) {
        for node in nodes {
            if node.index < self.manager.start {
                self.assume(node);
                self.list(&node.children, func);
            } else if self.admits(node) && F::owns(node.pass) {
                let plugins = self.manager.environment.plugins;
                func.run_todo(&mut self.cx, node.info.todo_start);
                let todo = self.execute(node, func, |cx, func| func.undergo(node.pass, plugins, cx));
                if !todo.contains(Todo::SKIP_NESTED) {
                    self.list(&node.children, func);
                }
            }
        }
    }

    /// Whether the pass is to run. It is an error if it is, and the function lacks a property that it requires.
    fn admits(&mut self, node: &Node) -> bool {
        let instance = &self.manager.instances[node.index];
        let name = &self.cx.module.symbols[self.symbol].name;
        let chosen = instance.overrides.iter().rfind(|it| it.functions.iter().any(|function| **function == **name));
        let is_settled = instance.is_forced || std::ptr::eq(self.cx.options, self.cx.unit_options);
        let gate = if is_settled { instance.gate } else { node.gate(self.cx.options) };
        if has_errors(&self.cx.diagnostics)
            || !self.manager.is_open(node, Some(name), chosen.map_or(gate, |chosen| chosen.enabled))
        {
            return false;
        }
        let Some((property, missing)) = node.info.requires.difference(self.properties).iter_names().next() else {
            return true;
        };
        let nodes = self.manager.pipeline.nodes();
        let destroyer = nodes[..node.index].iter().rfind(|(other, _)| other.info.destroys.contains(missing));
        let provider = nodes.iter().find(|(other, _)| other.info.provides.contains(missing));
        let message = match (destroyer, provider) {
            (Some((other, _)), _) => {
                msg!("pass '{0}' requires {1}, which '{2}' has destroyed", node.name, property, other.name)
            }
            (_, Some((other, _))) => {
                msg!("pass '{0}' requires {1}, so '{2}' must run before it", node.name, property, other.name)
            }
            (None, None) => msg!("pass '{0}' requires {1}, which no pass provides", node.name, property),
        };
        self.cx.report(Diagnostic::error(node.location, message));
        false
    }

    fn assume(&mut self, node: &Node) {
        self.properties = self.properties.difference(node.info.destroys) | node.info.provides;
    }

    pub fn execute<F: Body>(
        &mut self,
        node: &Node,
        func: &mut F,
        pass: impl FnOnce(&mut PassContext, &mut F) -> Todo,
    ) -> Todo {
        let dump = self.manager.instances[node.index].dump;
        let before = dump.filter(|dump| dump.diff).map(|_| func.print(&self.cx));
        let todo = self.timed(node, |cx| {
            let todo = pass(cx, func);
            func.sweep();
            func.run_todo(cx, todo.difference(Todo::VERIFY));
            todo
        });
        self.assume(node);
        // The dump comes first, since an invalid function is the one that somebody wants to see.
        if let Some(dump) = dump {
            let after = func.print(&self.cx);
            let text = before.map(|before| TextDiff::from_lines(&before, &after).unified_diff().to_string());
            let text = self.cx.details.take().unwrap_or_default() + &text.unwrap_or(after);
            let graph = if dump.graph { graph::cluster(&self.cx, func) } else { String::new() };
            self.dumps.push((node.index, DumpPart { text, graph }));
        }
        if let Some(page) = self.manager.page.as_ref().filter(|_| !node.info.provides.contains(Properties::EMITTED)) {
            page.record(self.symbol, node.title(), func.lines(&self.cx));
        }
        if (todo.contains(Todo::VERIFY) || self.cx.options.flags.checking) && !has_errors(&self.cx.diagnostics) {
            func.run_todo(&mut self.cx, Todo::VERIFY);
        }
        todo
    }

    pub fn timed<R>(&mut self, node: &Node, work: impl FnOnce(&mut PassContext) -> R) -> R {
        let instance = &self.manager.instances[node.index];
        self.current = Some(node.index);
        node.crash_if_asked(self.cx.options);
        if instance.dump.is_some_and(|dump| dump.details) {
            self.cx.details.get_or_insert_default();
        }
        let started = self.cx.options.flags.time_report.then(Instant::now);
        let result = work(&mut self.cx);
        if let Some(started) = started {
            instance.nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        }
        result
    }

    /// Says where a panic happened.
    pub fn note_crash(&mut self) {
        let Some(index) = self.current else { return };
        let (node, _) = self.manager.pipeline.nodes()[index];
        let function = &self.cx.module.symbols[self.symbol];
        let message =
            msg!("during {0} pass '{1}', in function '{2}'", node.pass.family().name(), node.name, function.name);
        self.cx.report(Diagnostic::new(Severity::Note, None, function.location, message));
    }
}
