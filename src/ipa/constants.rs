//! Interprocedural constant propagation.
//!
//! A parameter that gets the same constant or address from every caller is replaced by it. With `-fipa-cp-clone`, a
//! function is also copied for a group of calls whose constants would make it much faster. The parameters that this
//! leaves unused are removed by `signatures`.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;

use super::call_graph::{call_fits, functions_with_known_callers, is_transparent};
use super::cost::HiddenSize;
use super::summary::{Known, Summary};
use crate::diagnostics::msg;
use crate::gimple::{Def, FoldContext, Function, FunctionFlags, Linkage, Stmt, Symbol, SymbolData, Visibility};
use crate::options::{Options, Remark, Topic};
use crate::pipeline::{IpaContext, IpaPass, PassContext, PassInfo, Todo, bottom_up_waves};

/// A copy must save this share of the function's time...
const LEAST_SHARE_SAVED: f32 = 0.1;
/// ...and, over one run of each of its callers, this much time for each instruction that it adds.
const LEAST_TIME_SAVED_PER_SIZE: f32 = 0.5;
const MOST_COPIES_OF_A_FUNCTION: usize = 8;
/// All copies together may add this share to the unit, or this many instructions if that is more.
const UNIT_GROWTH: f32 = 0.1;
const SMALL_UNIT_GROWTH: f32 = 2000.0;

pub struct PropagateConstants;

/// What changes in one function.
#[derive(Clone, Default)]
pub struct Changes {
    params: Vec<Known>,
    /// The calls that go to a copy instead.
    redirected: Vec<(Stmt, Symbol)>,
}

type Summaries<'a> = SecondaryMap<Symbol, Option<&'a Summary>>;

impl IpaPass for PropagateConstants {
    type Summary = Summary;
    type Plan = SecondaryMap<Symbol, Changes>;

    fn info(&self) -> PassInfo {
        PassInfo::new("cp")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize() && options.flags.ipa_cp
    }

    fn summarize(&self, cx: &mut PassContext, func: &Function) -> Summary {
        Summary::new(func, HiddenSize::new(cx))
    }

    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, Summary)>) -> Self::Plan {
        let mut by_symbol = Summaries::new();
        summaries.iter().for_each(|(symbol, summary)| by_symbol[*symbol] = Some(summary));
        let mut plan = propagate(cx, &by_symbol);
        if cx.options.flags.ipa_cp_clone {
            Cloner { cx, summaries: &by_symbol, plan: &mut plan, groups: SecondaryMap::new(), budget: 0.0 }.run();
        }
        plan
    }

    fn transform(&self, cx: &mut PassContext, plan: &Self::Plan, func: &mut Function) -> Todo {
        let changes = &plan[func.symbol];
        for &(call, symbol) in &changes.redirected {
            func[call].args[0] = func.invariant(Def::Symbol { symbol, offset: 0 }, func.ty(func[call].args[0]));
        }
        for (index, (param, &known)) in func.params.clone().into_iter().zip(&changes.params).enumerate() {
            let value = match known {
                Known::Constant(bits) => func.new_constant(func.ty(param), bits),
                Known::Address(symbol, offset) => func.invariant(Def::Symbol { symbol, offset }, func.ty(param)),
                Known::Nothing | Known::Local => continue,
            };
            let name = &cx.module.symbols[func.symbol].name;
            cx.detail(format_args!("parameter {index} of {name} is constant"));
            func.replace_value(param, value);
        }
        Todo::NONE
    }
}

fn fold_context<'a>(cx: &'a IpaContext) -> FoldContext<'a> {
    FoldContext::new(cx.module, cx.options, cx.target.layout())
}

/// An address in a caller's frame means nothing in another function.
fn portable(arguments: Vec<Known>) -> Vec<Known> {
    arguments.into_iter().map(|known| if known == Known::Local { Known::Nothing } else { known }).collect()
}

/// Optimistic: a parameter is what the first call seen passes, until another disagrees.
fn propagate(cx: &IpaContext, summaries: &Summaries) -> SecondaryMap<Symbol, Changes> {
    let taken = summaries.values().flatten().flat_map(|summary| summary.addresses.iter().copied());
    let known_callers = functions_with_known_callers(cx.module, taken);
    let is_root =
        |&symbol: &Symbol| !known_callers.contains(symbol) || cx.module.symbols[symbol].has(FunctionFlags::NO_CLONE);
    let mut pending: Vec<_> = summaries.keys().filter(|&symbol| summaries[symbol].is_some()).filter(is_root).collect();
    let mut params = SecondaryMap::<Symbol, Option<Vec<Known>>>::new();
    pending.iter().for_each(|&symbol| params[symbol] = Some(Vec::new()));

    while let Some(caller) = pending.pop() {
        let Some((summary, arguments)) = summaries[caller].zip(params[caller].as_ref()) else { continue };
        let context = summary.specialize(fold_context(cx), arguments);
        for call in &summary.calls {
            let Some(callee) = summaries[call.callee] else { continue };
            let fits = call_fits(&call.signature, &callee.signature);
            let passed = if fits { portable(context.arguments(call)) } else { Vec::new() };
            let agreed = match &params[call.callee] {
                Some(before) => {
                    before.iter().zip(passed).map(|(&old, new)| if old == new { old } else { Known::Nothing }).collect()
                }
                None => passed,
            };
            if params[call.callee].as_ref() != Some(&agreed) {
                params[call.callee] = Some(agreed);
                pending.push(call.callee);
            }
        }
    }
    let mut plan = SecondaryMap::<Symbol, Changes>::new();
    params.iter_mut().for_each(|(symbol, known)| plan[symbol].params = known.take().unwrap_or_default());
    plan
}

/// The calls that pass a function the same useful constants.
#[derive(Clone, Default)]
struct Group {
    calls: Vec<(Symbol, Stmt)>,
    frequency: f32,
}

struct Cloner<'a, 'c> {
    cx: &'a mut IpaContext<'c>,
    summaries: &'a Summaries<'a>,
    plan: &'a mut SecondaryMap<Symbol, Changes>,
    groups: SecondaryMap<Symbol, BTreeMap<Vec<Known>, Group>>,
    budget: f32,
}

impl Cloner<'_, '_> {
    /// Goes down the call graph, so that the constants of a copy reach its callees.
    fn run(&mut self) {
        let sizes =
            self.summaries.values().flatten().map(|summary| summary.total_cost(fold_context(self.cx), &[]).size);
        self.budget = (sizes.sum::<f32>() * UNIT_GROWTH).max(SMALL_UNIT_GROWTH);
        for symbol in bottom_up_waves(self.cx.module).concat().into_iter().rev() {
            let Some(summary) = self.summaries[symbol] else { continue };
            let groups = std::mem::take(&mut self.groups[symbol]);
            let mut copies = 0;
            for (arguments, group) in groups {
                if copies < MOST_COPIES_OF_A_FUNCTION
                    && self.is_worth_copying(symbol, summary, &arguments, &group)
                    && self.cx.allows("clone")
                {
                    let copy = self.copy(symbol, copies, arguments);
                    group.calls.iter().for_each(|&(caller, call)| self.plan[caller].redirected.push((call, copy)));
                    self.record_calls(copy, symbol, summary);
                    copies += 1;
                }
            }
            self.record_calls(symbol, symbol, summary);
        }
    }

    /// Adds the calls of `instance`, which is `original` or a copy of it, to their callees' groups.
    fn record_calls(&mut self, instance: Symbol, original: Symbol, summary: &Summary) {
        let context = summary.specialize(fold_context(self.cx), &self.plan[instance].params);
        for call in summary.calls.iter().filter(|call| context.reaches(call)) {
            let Some(callee) =
                self.summaries[call.callee].filter(|callee| call_fits(&call.signature, &callee.signature))
            else {
                continue;
            };
            let mut arguments = portable(context.arguments(call));
            let agreed = &self.plan[call.callee].params;
            for (index, known) in arguments.iter_mut().enumerate() {
                if !callee.depends_on_param(index) {
                    *known = agreed.get(index).copied().unwrap_or_default();
                }
            }
            let own = &self.plan[instance].params;
            if call.callee == original
                && instance != original
                && own.iter().zip(&arguments).all(|(&own, &passed)| own == passed || own == Known::Nothing)
            {
                self.plan[instance].redirected.push((call.stmt, instance));
            } else {
                let group = self.groups[call.callee].entry(arguments).or_default();
                group.calls.push((instance, call.stmt));
                group.frequency += call.frequency;
            }
        }
    }

    fn is_worth_copying(&mut self, symbol: Symbol, summary: &Summary, arguments: &[Known], group: &Group) -> bool {
        let data = &self.cx.module.symbols[symbol];
        let before = summary.total_cost(fold_context(self.cx), &self.plan[symbol].params);
        let after = summary.total_cost(fold_context(self.cx), arguments);
        let saved = before.time - after.time;
        let is_worth = is_transparent(data, self.cx.options)
            && !data.has(FunctionFlags::NO_CLONE | FunctionFlags::COLD | FunctionFlags::ALWAYS_INLINE)
            && !summary.has_labels
            && saved > before.time * LEAST_SHARE_SAVED
            && saved * group.frequency > after.size * LEAST_TIME_SAVED_PER_SIZE
            && after.size <= self.budget;
        self.budget -= if is_worth { after.size } else { 0.0 };
        is_worth
    }

    fn copy(&mut self, original: Symbol, number: usize, params: Vec<Known>) -> Symbol {
        let module = &mut *self.cx.module;
        let data = &module.symbols[original];
        let name = format!("{}.constprop.{number}", data.name).into();
        let mut data = SymbolData {
            name,
            linkage: Linkage::Internal,
            visibility: Visibility::Default,
            is_kept: false,
            ..data.clone()
        };
        if let Some(attributes) = data.function_mut() {
            (attributes.constructor, attributes.destructor) = (None, None);
            attributes.flags.remove(FunctionFlags::STANDARD);
        }
        let (name, symbol) = (data.name.clone(), module.symbols.push(data));
        if let Some(info) = &mut module.debug_info {
            let description = info.functions.get(&module.symbols[original].name).copied();
            info.functions.extend(description.map(|die| (name.clone(), die)));
        }
        module.bodies[symbol] = module.bodies[original].clone();
        module.bodies[symbol].iter_mut().for_each(|func| func.symbol = symbol);
        self.plan[symbol].params = params;
        let location = self.cx.module.symbols[original].location;
        self.cx.remark(Remark::Optimized, Topic::Ipa, location, || msg!("made {0} for constant arguments", name));
        symbol
    }
}
