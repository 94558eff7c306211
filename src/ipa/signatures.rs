//! Removes the parameters that a local function does not use, and the results that no caller uses.
//!
//! A value that is only handed on, to a parameter or as a result that is itself unused, counts as unused.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::call_graph::{addresses_taken, call_fits, call_signature, functions_with_known_callers, is_transparent};
use crate::gimple::{CallData, Def, Function, FunctionFlags, Op, Stmt, Symbol, Value};
use crate::options::Options;
use crate::pipeline::{IpaContext, IpaPass, PassContext, PassInfo, Todo};
use crate::target::abi::Signature;

pub struct TrimSignatures;

/// A part of a function's signature.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Param(Symbol, usize),
    Results(Symbol),
}

pub struct Usage {
    signature: Arc<Signature>,
    /// Each part that the body reads, with the part that it is handed on to, if that is all that happens to it there.
    uses: Vec<(Part, Option<Part>)>,
    /// The calls to local functions.
    calls: Vec<(Symbol, Signature)>,
    addresses: Vec<Symbol>,
}

#[derive(Clone)]
pub struct Trimmed {
    signature: Arc<Signature>,
    is_param_kept: Vec<bool>,
}

impl IpaPass for TrimSignatures {
    type Summary = Usage;
    type Plan = SecondaryMap<Symbol, Option<Trimmed>>;

    fn info(&self) -> PassInfo {
        PassInfo::new("sra")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize() && options.flags.ipa_sra
    }

    fn summarize(&self, cx: &mut PassContext, func: &Function) -> Usage {
        let (mut uses, mut calls) = (Vec::new(), Vec::new());
        let is_local = |callee: &Symbol| cx.module.symbols[*callee].is_local();
        for stmt in func.all_stmts() {
            let callee = func.callee(stmt).filter(is_local);
            calls.extend(callee.map(|callee| (callee, call_signature(func, stmt).clone())));
            for (index, &arg) in func[stmt].args.iter().enumerate() {
                let part = match func.def(arg) {
                    Def::Param(param) if is_local(&func.symbol) => Part::Param(func.symbol, param as usize),
                    Def::Stmt(call) if let Some(callee) = func.callee(call).filter(is_local) => Part::Results(callee),
                    _ => continue,
                };
                let handed_to = match callee {
                    Some(callee) if index <= call_signature(func, stmt).named.unwrap_or(u32::MAX) as usize => {
                        Some(Part::Param(callee, index - 1))
                    }
                    _ => (func[stmt].op == Op::Return).then_some(Part::Results(func.symbol)),
                };
                uses.push((part, handed_to));
            }
        }
        Usage { signature: func.signature.clone(), uses, calls, addresses: addresses_taken(func) }
    }

    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, Usage)>) -> Self::Plan {
        let usages = || summaries.iter().map(|(_, usage)| usage);
        let mut changeable =
            functions_with_known_callers(cx.module, usages().flat_map(|usage| usage.addresses.iter().copied()));
        let signatures: HashMap<_, _> = summaries.iter().map(|(symbol, usage)| (*symbol, &usage.signature)).collect();
        for (callee, signature) in usages().flat_map(|usage| &usage.calls) {
            let data = &cx.module.symbols[*callee];
            let fits = signatures.get(callee).is_some_and(|own| own.named.is_none() && call_fits(signature, own));
            if !fits || !is_transparent(data, cx.options) || data.has(FunctionFlags::NO_CLONE) {
                changeable.remove(*callee);
            }
        }
        let used =
            used_parts(usages().flat_map(|usage| usage.uses.iter().copied()), |symbol| changeable.contains(symbol));

        let mut plan = Self::Plan::new();
        for &(symbol, ref usage) in summaries.iter().filter(|(symbol, _)| changeable.contains(*symbol)) {
            let old = &*usage.signature;
            let is_param_kept: Vec<_> =
                (0..old.params.len()).map(|index| used.contains(&Part::Param(symbol, index))).collect();
            let results = if used.contains(&Part::Results(symbol)) { old.results.clone() } else { Vec::new() };
            let new = Signature { params: kept(&old.params, &is_param_kept).collect(), results, ..old.clone() };
            if new != *old {
                let (name, params, results) =
                    (cx.module.symbols[symbol].name.clone(), new.params.len(), new.results.len());
                cx.detail(format_args!(
                    "{name} keeps {params} of {} parameters and {results} of {} results",
                    old.params.len(),
                    old.results.len()
                ));
                plan[symbol] = Some(Trimmed { signature: Arc::new(new), is_param_kept });
            }
        }
        plan
    }

    fn transform(&self, _: &mut PassContext, plan: &Self::Plan, func: &mut Function) -> Todo {
        let own = plan[func.symbol].as_ref();
        for block in func.cfg.blocks().collect::<Vec<_>>() {
            for index in 0..func[block].stmts.len() {
                let stmt = func[block].stmts[index];
                if let Some(trimmed) = func.callee(stmt).and_then(|callee| plan[callee].as_ref()) {
                    func[block].stmts[index] = trim_call(func, stmt, trimmed);
                } else if func[stmt].op == Op::Return && own.is_some_and(|own| own.signature.results.is_empty()) {
                    func[stmt].args.clear();
                }
            }
        }
        if let Some(own) = own {
            func.change_signature(own.signature.clone(), kept(&func.params, &own.is_param_kept).collect());
        }
        Todo::NONE
    }
}

fn kept<'a, T: Copy>(items: &'a [T], is_kept: &'a [bool]) -> impl Iterator<Item = T> + 'a {
    items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(item, _)| *item)
}

fn used_parts(
    uses: impl Iterator<Item = (Part, Option<Part>)>,
    is_changeable: impl Fn(Symbol) -> bool,
) -> HashSet<Part> {
    let (mut pending, mut sources) = (Vec::new(), HashMap::<Part, Vec<Part>>::new());
    for (part, handed_to) in uses {
        match handed_to {
            Some(to @ (Part::Param(owner, _) | Part::Results(owner))) if is_changeable(owner) => {
                sources.entry(to).or_default().push(part)
            }
            _ => pending.push(part),
        }
    }
    let mut used = HashSet::new();
    while let Some(part) = pending.pop() {
        used.insert(part);
        pending.extend(sources.remove(&part).unwrap_or_default());
    }
    used
}

/// The statement that takes the place of `call`.
fn trim_call(func: &mut Function, call: Stmt, trimmed: &Trimmed) -> Stmt {
    let old = func[call].clone();
    let args: SmallVec<[Value; 8]> =
        old.args[..1].iter().copied().chain(kept(&old.args[1..], &trimmed.is_param_kept)).collect();
    let types: SmallVec<[_; 2]> = trimmed.signature.results.iter().map(|result| result.ty).collect();
    let data = func.calls.push(CallData { signature: trimmed.signature.clone(), is_tail: false });
    let new = func.new_stmt(old.block, Op::Call(data), &args, &types, old.origin);
    for (old, new) in old.results().zip(func[new].results()) {
        func.replace_value(old, new);
    }
    func.remove(call);
    new
}
