//! What a pass is: the four kinds, what they declare, and what they are given.

use super::counters::DebugCounters;
use super::manager::Manager;
use super::plugins::Plugins;
use super::printed::Printed;
use super::remarks::Remarked;
use super::tree::Node;
use crate::diagnostics::Diagnostic;
use crate::gimple::{self, Module, Symbol};
use crate::options::{Options, PassFamily};
use crate::rtl;
use crate::support::Name;
use crate::support::source::SourceMap;
use crate::target::{Target, Targets};
use hashbrown::HashMap;
use std::fmt::{Arguments, Write};

bitflags::bitflags! {
    /// Facts about a function that passes establish, need and end.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Properties: u16 {
        const GIMPLE = 1 << 0;
        /// The variables that can be SSA values are.
        const SSA = 1 << 1;
        const RTL = 1 << 2;
        /// RTL that still has phis and may get new pseudos.
        const PSEUDOS = 1 << 3;
        const ALLOCATED = 1 << 4;
        const FRAMED = 1 << 5;
        const LAID_OUT = 1 << 6;
        const EMITTED = 1 << 7;
        /// The target's own passes have done what its output would be wrong without.
        const TARGET_LOWERED = 1 << 15;
    }

    /// Work that a pass leaves to the manager.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Todo: u8 {
        const CLEANUP_CFG = 1 << 0;
        /// Verify the IR even without `-fchecking`.
        const VERIFY = 1 << 1;
        /// The passes nested in this one have nothing to do in this function.
        const SKIP_NESTED = 1 << 2;
    }
}

impl Todo {
    pub const NONE: Self = Self::empty();

    pub fn cleanup_if(changed: bool) -> Self {
        if changed { Self::CLEANUP_CFG } else { Self::NONE }
    }
}

#[derive(Clone, Copy)]
pub struct PassInfo {
    /// `passes.def` calls it `pass_NAME`, or `pass_rtl_NAME` and `pass_ipa_NAME` for those families.
    pub name: &'static str,
    pub requires: Properties,
    pub provides: Properties,
    pub destroys: Properties,
    pub todo_start: Todo,
}

impl PassInfo {
    pub const fn new(name: &'static str) -> Self {
        let none = Properties::empty();
        Self { name, requires: none, provides: none, destroys: none, todo_start: Todo::NONE }
    }

    pub const fn requires(self, requires: Properties) -> Self {
        Self { requires, ..self }
    }

    pub const fn provides(self, provides: Properties) -> Self {
        Self { provides, ..self }
    }

    pub const fn destroys(self, destroys: Properties) -> Self {
        Self { destroys, ..self }
    }

    pub const fn todo_start(self, todo_start: Todo) -> Self {
        Self { todo_start, ..self }
    }
}

/// What every pass of one compilation shares.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub options: &'a Options,
    pub target: &'a dyn Target,
    pub sources: &'a SourceMap,
    pub plugins: &'a Plugins,
}

/// What a pass sees besides its function. The bodies in `module` are those that no pass is working on:
/// under an IPA pass the function's callees, which are finished first, and in `all_passes` none.
pub struct PassContext<'a, M = &'a Module> {
    /// For a pass over one function, that function's. The command line's are `unit_options`.
    pub options: &'a Options,
    pub unit_options: &'a Options,
    /// For a pass over one function, that function's.
    pub target: &'a dyn Target,
    pub targets: Targets<'a>,
    pub sources: &'a SourceMap,
    pub module: M,
    /// The function's text, which `final` writes.
    pub assembly: Vec<u8>,
    /// The registers that the finished function writes, if its callers may rely on that.
    pub clobbers: Option<rtl::RegSet>,
    /// The `clobbers` of functions that have been compiled, by name.
    pub callee_clobbers: &'a HashMap<Name, rtl::RegSet>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) details: Option<String>,
    pub(super) remarks: Vec<Remarked>,
    pub(super) stack_usage: Option<String>,
    pub(super) printed: Vec<Printed>,
    counters: &'a DebugCounters,
}

pub type IpaContext<'a> = PassContext<'a, &'a mut Module>;

impl<'a, M> PassContext<'a, M> {
    pub(super) fn new(manager: &'a Manager, module: M) -> Self {
        let Manager {
            environment: Environment { options, target, sources, .. },
            ref counters,
            ref callee_clobbers,
            ..
        } = *manager;
        let (assembly, diagnostics) = (Vec::new(), Vec::new());
        Self {
            options,
            unit_options: options,
            targets: Targets { unit: target, options },
            printed: Vec::new(),
            target,
            sources,
            module,
            assembly,
            clobbers: None,
            callee_clobbers,
            diagnostics,
            details: None,
            remarks: Vec::new(),
            stack_usage: None,
            counters,
        }
    }

    /// After an error, no further pass runs on the function.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Whether `detail` goes anywhere, for text that is costly to make.
    pub fn wants_details(&self) -> bool {
        self.details.is_some()
    }

    /// Adds a comment to the pass's `-details` dump.
    pub fn detail(&mut self, text: Arguments) {
        if let Some(details) = &mut self.details {
            for line in text.to_string().lines() {
                let _ = writeln!(details, ";; {line}");
            }
        }
    }

    /// Counts one transformation, and says whether `-fdbg-cnt` lets it happen.
    pub fn allows(&self, counter: &str) -> bool {
        self.counters.allows(counter)
    }
}

/// A pass over one function, of type `F`.
pub trait FunctionPass<F>: Sync {
    fn info(&self) -> PassInfo;

    /// If this is false, the passes nested in this one are skipped too.
    fn gate(&self, _options: &Options) -> bool {
        true
    }

    fn execute(&self, cx: &mut PassContext, func: &mut F) -> Todo;
}

/// A pass that is a gate and a function.
pub struct PlainPass<F>(pub PassInfo, pub fn(&Options) -> bool, pub fn(&mut PassContext, &mut F) -> Todo);

/// A GIMPLE pass that needs SSA form.
pub const fn on_ssa(
    name: &'static str,
    gate: fn(&Options) -> bool,
    run: fn(&mut PassContext, &mut gimple::Function) -> Todo,
) -> PlainPass<gimple::Function> {
    PlainPass(PassInfo::new(name).requires(Properties::SSA), gate, run)
}

impl<F> FunctionPass<F> for PlainPass<F> {
    fn info(&self) -> PassInfo {
        self.0
    }

    fn gate(&self, options: &Options) -> bool {
        self.1(options)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut F) -> Todo {
        self.2(cx, func)
    }
}

pub type GimplePass = dyn FunctionPass<gimple::Function>;
pub type RtlPass = dyn FunctionPass<rtl::Function>;

/// A pass that may change anything in the module. GIMPLE passes nested in it then run on each function, callees first.
pub trait SimpleIpaPass: Sync {
    fn info(&self) -> PassInfo;

    fn gate(&self, _options: &Options) -> bool {
        true
    }

    fn execute(&self, cx: &mut IpaContext);
}

/// A pass that summarizes each function, decides from the summaries, and then transforms each function, callees first.
/// GIMPLE passes nested in it run on a function straight after its transform.
pub trait IpaPass: Sync {
    type Summary: Send;
    type Plan: Sync;

    fn info(&self) -> PassInfo;

    fn gate(&self, _options: &Options) -> bool {
        true
    }

    fn summarize(&self, cx: &mut PassContext, func: &gimple::Function) -> Self::Summary;

    /// The summaries are in order of their symbols.
    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, Self::Summary)>) -> Self::Plan;

    fn transform(&self, cx: &mut PassContext, plan: &Self::Plan, func: &mut gimple::Function) -> Todo;
}

/// An `IpaPass` with its types of summary and plan hidden.
pub trait AnyIpaPass: Sync {
    fn pass_info(&self) -> PassInfo;

    fn pass_gate(&self, options: &Options) -> bool;

    fn run(&self, manager: &mut Manager, node: &Node, module: &mut Module);
}

impl<P: IpaPass> AnyIpaPass for P {
    fn pass_info(&self) -> PassInfo {
        self.info()
    }

    fn pass_gate(&self, options: &Options) -> bool {
        self.gate(options)
    }

    fn run(&self, manager: &mut Manager, node: &Node, module: &mut Module) {
        manager.run_regular_ipa(self, node, module);
    }
}

#[derive(Clone, Copy)]
pub enum Pass {
    Gimple(&'static GimplePass),
    /// The GIMPLE pass of this name among the `Plugins`.
    Custom(&'static str),
    /// The one RTL pass whose input is GIMPLE.
    Expand(fn(&mut PassContext, &gimple::Function) -> rtl::Function),
    Rtl(&'static RtlPass),
    SimpleIpa(&'static dyn SimpleIpaPass),
    Ipa(&'static dyn AnyIpaPass),
}

impl Pass {
    pub fn info(self) -> PassInfo {
        let needing = |info: PassInfo, ir| info.requires(info.requires | ir);
        match self {
            Self::Gimple(pass) => needing(pass.info(), Properties::GIMPLE),
            Self::Custom(name) => PassInfo::new(name).requires(Properties::GIMPLE),
            Self::Expand(_) => PassInfo::new("expand")
                .requires(Properties::GIMPLE)
                .provides(Properties::RTL | Properties::PSEUDOS)
                .destroys(Properties::GIMPLE | Properties::SSA),
            Self::Rtl(pass) => needing(pass.info(), Properties::RTL),
            Self::SimpleIpa(pass) => pass.info(),
            Self::Ipa(pass) => pass.pass_info(),
        }
    }

    pub fn gate(self, options: &Options) -> bool {
        match self {
            Self::Gimple(pass) => pass.gate(options),
            Self::Custom(_) | Self::Expand(_) => true,
            Self::Rtl(pass) => pass.gate(options),
            Self::SimpleIpa(pass) => pass.gate(options),
            Self::Ipa(pass) => pass.pass_gate(options),
        }
    }

    pub fn family(self) -> PassFamily {
        match self {
            Self::Gimple(_) | Self::Custom(_) => PassFamily::Tree,
            Self::Expand(_) | Self::Rtl(_) => PassFamily::Rtl,
            Self::SimpleIpa(_) | Self::Ipa(_) => PassFamily::Ipa,
        }
    }
}
