//! Runs the pipeline over a module.
//!
//! Functions go through their passes in parallel, each in a `Run` of its own. What they report is merged in a fixed
//! order, so nothing depends on the number of threads.

use super::body::print_declarations;
use super::counters::DebugCounters;
use super::explore::Page;
use super::pass::{Environment, IpaContext, IpaPass, Pass, PassContext, Properties, Todo};
use super::plugins::Gate;
use super::remarks::{self, Remarked};
use super::reports::{Dump, DumpPart};
use super::run::Run;
use super::tree::{Node, Pipeline};
use super::{graph, order, reports, stack_usage, workers};
use crate::diagnostics::{Diagnostic, Diagnostics, Severity, msg};
use crate::gimple::{self, Module, Symbol};
use crate::options::{DumpRequest, PassOverride};
use crate::rtl;
use crate::support::Name;
use crate::support::source::Location;
use crate::target::Targets;
use hashbrown::HashMap;
use std::collections::BTreeMap;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// What this compilation's options say about one node of the pipeline, and the time spent in it.
pub struct Instance<'a> {
    pub gate: bool,
    /// A flag has overridden the gate, so that no function's own options matter.
    pub is_forced: bool,
    /// Overrides that name functions.
    pub overrides: Vec<&'a PassOverride>,
    pub dump: Option<&'a DumpRequest>,
    pub nanoseconds: AtomicU64,
}

pub struct Manager<'a> {
    pub(super) environment: Environment<'a>,
    pub(super) pipeline: &'a Pipeline,
    pub(super) instances: Vec<Instance<'a>>,
    pub(super) counters: DebugCounters,
    pub(super) callee_clobbers: HashMap<Name, rtl::RegSet>,
    /// Passes before this position are skipped, and taken to have run.
    pub(super) start: usize,
    /// What holds for every function.
    properties: Properties,
    /// By node.
    dumps: BTreeMap<usize, Dump>,
    pub(super) page: Option<Page>,
    diagnostics: Vec<Diagnostic>,
    remarks: Vec<Remarked>,
    stack_usage: BTreeMap<Symbol, String>,
}

/// What is left of a `Run`.
struct Outcome<R> {
    symbol: Symbol,
    result: std::thread::Result<R>,
    properties: Properties,
    dumps: Vec<(usize, DumpPart)>,
    diagnostics: Vec<Diagnostic>,
    remarks: Vec<Remarked>,
    stack_usage: Option<String>,
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| matches!(diagnostic.severity, Severity::Error | Severity::Fatal))
}

impl<'a> Manager<'a> {
    pub fn new(environment: Environment<'a>, pipeline: &'a Pipeline, start: usize) -> Self {
        let options = environment.options;
        let instance = |(node, _): (&Node, usize)| {
            let overrides = options.dumps.overrides.iter().filter(|it| node.is_named(it.family, &it.pass));
            let (everywhere, overrides): (Vec<_>, _) = overrides.partition(|it| it.functions.is_empty());
            let dump = options.dumps.requests.iter().rfind(|request| {
                node.is_named(request.family, &request.pass)
                    || (request.family == node.pass.family() && request.pass == "all")
            });
            // Whoever starts at an instance wants it, thorough or not.
            let usual = if node.index == start { node.pass.gate(options) } else { node.gate(options) };
            let gate = everywhere.last().map_or(usual, |last| last.enabled);
            Instance { gate, is_forced: !everywhere.is_empty(), overrides, dump, nanoseconds: AtomicU64::new(0) }
        };
        Self {
            environment,
            pipeline,
            instances: pipeline.nodes().into_iter().map(instance).collect(),
            counters: DebugCounters::new(&options.dumps.counter_limits),
            callee_clobbers: HashMap::new(),
            start,
            properties: Properties::GIMPLE,
            dumps: BTreeMap::new(),
            page: options.dumps.page.as_ref().map(|_| Page::default()),
            diagnostics: Vec::new(),
            remarks: Vec::new(),
            stack_usage: BTreeMap::new(),
        }
    }

    /// Gives the assembly of each function in order of their symbols, or `None` after an error.
    /// `expanded` are functions that were read as RTL.
    pub fn compile(
        mut self,
        module: &mut Module,
        expanded: Vec<rtl::Function>,
        diagnostics: &mut Diagnostics,
        log: &mut dyn Write,
    ) -> Option<Vec<(Symbol, Vec<u8>)>> {
        let result = catch_unwind(AssertUnwindSafe(|| self.run_lists(module, expanded)));
        self.write_reports(module, log);
        let failed = has_errors(&self.diagnostics);
        // A fault of the pipeline is met by every function.
        self.diagnostics
            .dedup_by(|later, earlier| (later.location, &later.message) == (earlier.location, &earlier.message));
        self.diagnostics.into_iter().for_each(|diagnostic| diagnostics.report(diagnostic));
        Some(result.unwrap_or_else(|panic| resume_unwind(panic))).filter(|_| !failed)
    }

    fn run_lists(&mut self, module: &mut Module, expanded: Vec<rtl::Function>) -> Vec<(Symbol, Vec<u8>)> {
        let [lowering, small_ipa, regular_ipa, late_ipa, per_function] = &self.pipeline.lists;
        let all = module.symbols.keys().collect();
        self.update_bodies(module, all, |run, func| run.list(lowering, func));
        for node in small_ipa.iter().chain(regular_ipa).chain(late_ipa) {
            match node.pass {
                _ if has_errors(&self.diagnostics) => return Vec::new(),
                _ if !self.is_open(node, None, self.instances[node.index].gate) => continue,
                _ if node.index < self.start => self.run_nested(node, module, |_, _| {}),
                Pass::Ipa(pass) => pass.run(self, node, module),
                Pass::SimpleIpa(pass) => {
                    self.execute_ipa(node, module, |cx| pass.execute(cx));
                    self.run_nested(node, module, |_, _| {});
                }
                Pass::Gimple(_) | Pass::Custom(_) | Pass::Expand(_) | Pass::Rtl(_) => {
                    unreachable!("the lists were checked")
                }
            }
            if self.instances[node.index].dump.is_some_and(|dump| dump.graph) {
                self.dumps.entry(node.index).or_default().call_graph = Some(graph::calls(module));
            }
        }
        if has_errors(&self.diagnostics) {
            return Vec::new();
        }

        let mut texts = self.compile_bodies(per_function, module);
        let jobs = expanded.into_iter().map(|func| (func.symbol, func.insn_count(), func));
        texts.extend(self.for_each(module, jobs.collect(), |run, func| run.compile(per_function, None, Some(func))));
        texts
    }

    /// Callees go first where their callers want to know which registers they write.
    fn compile_bodies(&mut self, passes: &[Node], module: &mut Module) -> Vec<(Symbol, Vec<u8>)> {
        let waves = if self.environment.options.flags.ipa_ra {
            order::bottom_up_waves(module)
        } else {
            vec![module.symbols.keys().collect()]
        };
        let (mut bodies, before, mut texts) = (std::mem::take(&mut module.bodies), self.properties, Vec::new());
        for wave in waves {
            let emitted =
                wave.into_iter().filter(|&symbol| module.symbols[symbol].linkage != gimple::Linkage::InlineOnly);
            let jobs =
                emitted.filter_map(|symbol| bodies[symbol].take()).map(|func| (func.symbol, func.stmt_count(), func));
            let compiled = self
                .for_each(module, jobs.collect(), |run, func| (run.compile(passes, Some(func), None), run.cx.clobbers));
            for (symbol, (text, clobbers)) in compiled {
                self.callee_clobbers.extend(clobbers.map(|clobbers| (module.symbols[symbol].name.clone(), clobbers)));
                texts.push((symbol, text));
            }
            self.properties = before;
        }
        texts.sort_unstable_by_key(|&(symbol, _)| symbol);
        texts
    }

    pub(super) fn run_regular_ipa<P: IpaPass>(&mut self, pass: &P, node: &Node, module: &mut Module) {
        let jobs = module.bodies.values().flatten().map(|func| (func.symbol, func.stmt_count(), func)).collect();
        let summaries = self.for_each(module, jobs, |run, func| run.timed(node, |cx| pass.summarize(cx, func)));
        let plan = self.execute_ipa(node, module, |cx| pass.execute(cx, summaries));
        self.run_nested(node, module, |run, func| {
            _ = run.execute(node, func, |cx, func| pass.transform(cx, &plan, func))
        });
    }

    fn execute_ipa<R>(&mut self, node: &Node, module: &mut Module, execute: impl FnOnce(&mut IpaContext) -> R) -> R {
        let instance = &self.instances[node.index];
        let mut cx = PassContext::new(self, &mut *module);
        cx.details = instance.dump.map(|_| String::new());
        let started = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(|| {
            node.crash_if_asked(cx.options);
            execute(&mut cx)
        }));
        instance.nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        let PassContext { diagnostics, details, remarks, .. } = cx;
        self.remarks.extend(remarks);
        self.diagnostics.extend(diagnostics);
        let result = result.unwrap_or_else(|panic| {
            let message = msg!("during ipa pass '{0}'", node.name);
            self.diagnostics.push(Diagnostic::new(Severity::Note, None, Location::UNKNOWN, message));
            resume_unwind(panic)
        });
        if let Some(details) = details {
            self.dumps.entry(node.index).or_default().heading = details + &print_declarations(module);
        }
        if matches!(node.pass, Pass::SimpleIpa(_))
            && (instance.dump.is_some() || self.page.is_some() || self.environment.options.flags.checking)
        {
            let all = module.symbols.keys().collect();
            self.update_bodies(module, all, |run, func| _ = run.execute(node, func, |_, _| Todo::NONE));
        }
        result
    }

    /// Runs `first` and then the passes nested in `node` on each function, callees before callers.
    fn run_nested(
        &mut self,
        node: &Node,
        module: &mut Module,
        first: impl Fn(&mut Run<'_>, &mut gimple::Function) + Sync,
    ) {
        if node.children.is_empty() && !matches!(node.pass, Pass::Ipa(_)) {
            return;
        }
        let before = self.properties;
        for wave in order::bottom_up_waves(module) {
            self.properties = before;
            self.update_bodies(module, wave, |run, func| {
                first(run, func);
                run.list(&node.children, func);
            });
        }
    }

    /// Takes the bodies of `symbols` out of the module while `update` works on them.
    fn update_bodies(
        &mut self,
        module: &mut Module,
        symbols: Vec<Symbol>,
        update: impl Fn(&mut Run<'_>, &mut gimple::Function) + Sync,
    ) {
        let bodies = symbols.into_iter().filter_map(|symbol| module.bodies[symbol].take());
        let jobs = bodies.map(|func| (func.symbol, func.stmt_count(), func)).collect();
        let updated = self.for_each(module, jobs, |run, mut func| {
            update(run, &mut func);
            func
        });
        for (symbol, func) in updated {
            module.bodies[symbol] = Some(func);
        }
    }

    /// Each job is a function's symbol, its size, and what `work` needs.
    fn for_each<J: Send, R: Send>(
        &mut self,
        module: &Module,
        jobs: Vec<(Symbol, usize, J)>,
        work: impl Fn(&mut Run<'_>, J) -> R + Sync,
    ) -> Vec<(Symbol, R)> {
        let run_one = |(symbol, _, job)| {
            let mut run = Run::new(self, module, symbol, self.properties);
            let result = catch_unwind(AssertUnwindSafe(|| work(&mut run, job)));
            if result.is_err() {
                run.note_crash();
            }
            let Run { properties, dumps, cx: PassContext { diagnostics, remarks, stack_usage, .. }, .. } = run;
            Outcome { symbol, result, properties, dumps, diagnostics, remarks, stack_usage }
        };
        let outcomes = workers::map(self.environment.options, jobs, |job| job.1, run_one);
        if let Some(common) = outcomes.iter().map(|outcome| outcome.properties).reduce(Properties::intersection) {
            self.properties = common;
        }
        outcomes.into_iter().map(|outcome| self.merge(module, outcome)).collect()
    }

    fn merge<R>(&mut self, module: &Module, outcome: Outcome<R>) -> (Symbol, R) {
        self.diagnostics.extend(outcome.diagnostics);
        self.remarks.extend(outcome.remarks);
        self.stack_usage.extend(outcome.stack_usage.map(|line| (outcome.symbol, line)));
        for (node, part) in outcome.dumps {
            let start = || Dump { heading: self.pipeline.nodes()[node].0.dump_heading(module), ..Dump::default() };
            self.dumps.entry(node).or_insert_with(start).functions.insert(outcome.symbol, part);
        }
        (outcome.symbol, outcome.result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Lets the callbacks overrule a gate.
    pub(super) fn is_open(&self, node: &Node, function: Option<&str>, is_open: bool) -> bool {
        self.environment.plugins.gates.iter().fold(is_open, |is_open, callback| {
            callback(Gate {
                family: node.pass.family().name(),
                pass: node.info.name,
                instance: &node.name,
                function,
                is_open,
            })
        })
    }

    fn write_reports(&mut self, module: &Module, log: &mut dyn Write) {
        let Environment { options, target, sources, .. } = self.environment;
        // A report that cannot be shown is no reason to fail the compilation.
        if options.flags.dump_passes {
            let _ = reports::list_passes(self.pipeline, &self.instances, log);
        }
        if options.flags.time_report {
            let _ = reports::report_times(self.pipeline, &self.instances, log);
        }
        self.diagnostics.extend(remarks::write(&options.dumps.remarks, &self.remarks, log).err());
        if let Some(path) = stack_usage::file(options).filter(|_| !has_errors(&self.diagnostics)) {
            let lines: String = self.stack_usage.values().map(String::as_str).collect();
            self.diagnostics.extend(reports::write(&path, &lines, log).err());
        }
        if let Some((path, page)) = options.dumps.page.as_ref().zip(self.page.take()) {
            let html = page.html(module, Targets { unit: target, options }, sources);
            self.diagnostics.extend(reports::write(path, &html, log).err());
        }
        if let Some(path) = &options.dumps.coverage {
            self.diagnostics.extend(reports::append(path, &target.machine().coverage(), log).err());
        }
        for (index, dump) in std::mem::take(&mut self.dumps) {
            if let (Some(request), (node, _)) = (self.instances[index].dump, self.pipeline.nodes()[index]) {
                self.diagnostics.extend(reports::write_dump(options, node, request, dump, log).err());
            }
        }
    }
}
