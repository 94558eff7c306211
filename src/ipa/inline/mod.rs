//! The inliner, a regular IPA pass: `summary` describes each function, `decide` chooses calls from the summaries,
//! and `splice` copies the bodies. Functions are transformed callees first, so a copy holds its own inlined calls.
//!
//! `-fdump-ipa-inline` gives the reason for each choice, and `-fdbg-cnt=inline:N` stops after N.

mod decide;
mod early;
mod legality;
mod splice;

use cranelift_entity::SecondaryMap;

pub use early::EarlyInline;

use super::cost::HiddenSize;
use super::summary::Summary;
use crate::gimple::fold::FoldContext;
use crate::gimple::{Function, Stmt, Symbol};
use crate::options::Options;
use crate::pipeline::{IpaContext, IpaPass, PassContext, PassInfo, Todo};

pub struct Inline;

pub struct InlineSummary {
    body: Summary,
    can_be_inlined: bool,
}

impl IpaPass for Inline {
    type Summary = InlineSummary;
    /// The calls to inline in each function, in order of their ids.
    type Plan = SecondaryMap<Symbol, Vec<Stmt>>;

    fn info(&self) -> PassInfo {
        PassInfo::new("inline")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn summarize(&self, cx: &mut PassContext, func: &Function) -> InlineSummary {
        let is_permitted = legality::is_permitted(&cx.module.symbols[func.symbol], cx.options);
        InlineSummary {
            body: Summary::new(func, HiddenSize::new(cx)),
            can_be_inlined: is_permitted && legality::obstacle(cx.module, func).is_none(),
        }
    }

    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, InlineSummary)>) -> Self::Plan {
        decide::decide(cx, &summaries)
    }

    fn transform(&self, cx: &mut PassContext, plan: &Self::Plan, func: &mut Function) -> Todo {
        let (calls, module) = (&plan[func.symbol], cx.module);
        let chosen = |func: &Function, call| {
            module.bodies[func.callee(call).filter(|_| calls.binary_search(&call).is_ok())?].as_deref()
        };
        let fold = FoldContext::new(module, cx.options, cx.target.layout());
        Todo::cleanup_if(!calls.is_empty() && splice::inline_calls(fold, cx.targets, func, chosen))
    }
}
