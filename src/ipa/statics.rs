//! Finds the static variables that are never written, which become constants; those that are never read, whose
//! stores go; and those whose address goes nowhere, which no pointer can alias.

use cranelift_entity::SecondaryMap;

use super::call_graph::{data_references, is_entry_point};
use super::pointers::{Base, Pointers, Use, is_derivation};
use crate::gimple::{Function, Module, Op, Stmt, Symbol, Touch, TouchBase};
use crate::options::Options;
use crate::pipeline::{IpaContext, IpaPass, PassContext, PassInfo, Todo};

pub struct Statics;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        const READ = 1;
        const WRITTEN = 2;
        const ADDRESSED = 4;
    }
}

impl IpaPass for Statics {
    type Summary = Vec<(Symbol, Uses)>;
    /// The variables that are written and never read, by the functions that write them.
    type Plan = SecondaryMap<Symbol, Vec<Symbol>>;

    fn info(&self) -> PassInfo {
        PassInfo::new("reference")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize() && options.flags.ipa_reference
    }

    fn summarize(&self, cx: &mut PassContext, func: &Function) -> Self::Summary {
        let (pointers, mut found) = (Pointers::new(func), Vec::new());
        for stmt in func.all_stmts() {
            pointers.visit_uses(stmt, |pointer, usage| {
                if let Base::Symbol(symbol) = pointer.base {
                    found.push((symbol, classify(cx.module, usage)));
                }
            });
        }
        found
    }

    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, Self::Summary)>) -> Self::Plan {
        let mut uses = SecondaryMap::<Symbol, Uses>::new();
        summaries.iter().flat_map(|(_, found)| found).for_each(|&(symbol, usage)| uses[symbol] |= usage);
        for (symbol, data) in &cx.module.symbols {
            data_references(data).for_each(|other| uses[other] = Uses::all());
            // A section of its own is there for the linker or for other code to find.
            if is_entry_point(data) || data.section.is_some() || data.alias_of.is_some() {
                uses[symbol] = Uses::all();
            }
        }
        for symbol in cx.module.symbols.keys().filter(|&symbol| !uses[symbol].is_empty()) {
            let Some(variable) = cx.module.symbols[symbol].variable_mut() else { continue };
            variable.is_unaddressed = !uses[symbol].contains(Uses::ADDRESSED);
            if !uses[symbol].contains(Uses::WRITTEN) && !variable.is_read_only && variable.thread_local.is_none() {
                variable.is_read_only = true;
                let name = cx.module.symbols[symbol].name.clone();
                cx.detail(format_args!("{name} is never written"));
            }
        }
        let mut plan = Self::Plan::new();
        for (function, found) in summaries {
            plan[function] =
                found.iter().map(|&(symbol, _)| symbol).filter(|&symbol| uses[symbol] == Uses::WRITTEN).collect();
            plan[function].sort_unstable();
        }
        plan
    }

    fn transform(&self, _: &mut PassContext, plan: &Self::Plan, func: &mut Function) -> Todo {
        if !plan[func.symbol].is_empty() {
            remove_mentions(func, &plan[func.symbol]);
        }
        Todo::NONE
    }
}

/// Removes the writes to `unread` variables, and the pointers that lead to nothing else.
fn remove_mentions(func: &mut Function, unread: &[Symbol]) {
    let pointers = Pointers::new(func);
    let is_unread =
        |value| matches!(pointers.get(value).base, Base::Symbol(symbol) if unread.binary_search(&symbol).is_ok());
    let is_dead = |&stmt: &Stmt| match func[stmt].op {
        Op::Store(_) | Op::CopyMemory { .. } | Op::FillMemory(_) => is_unread(func[stmt].args[0]),
        _ => is_derivation(func, stmt) && is_unread(func[stmt].result()),
    };
    for stmt in func.all_stmts().filter(is_dead).collect::<Vec<_>>() {
        func.remove(stmt);
    }
}

fn classify(module: &Module, usage: Use) -> Uses {
    match usage {
        Use::Read { access, .. } | Use::Write { access, .. } if access.is_volatile => Uses::all(),
        Use::Read { .. } | Use::Inspect => Uses::READ,
        Use::Write { .. } => Uses::WRITTEN,
        Use::Argument { callee, index } if only_reads_argument(module, callee, index) => Uses::READ | Uses::ADDRESSED,
        Use::Argument { .. } | Use::Escape => Uses::all(),
    }
}

fn only_reads_argument(module: &Module, callee: Symbol, index: usize) -> bool {
    let footprint = module.symbols[callee].function().and_then(|attributes| attributes.footprint.as_deref());
    let is_through_argument = |touch: &Touch| touch.base == TouchBase::Param(index as u32);
    footprint.is_some_and(|it| {
        it.contains_param(index) && it.writes.as_ref().is_some_and(|writes| !writes.iter().any(is_through_argument))
    })
}
