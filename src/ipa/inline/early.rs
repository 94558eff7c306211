//! Early inlining: `always_inline` functions, and those so small that nothing need be weighed.
//!
//! It runs on callees first, between the first clean-ups, so the main inliner sees through wrappers and accessors.

use super::legality::{is_permitted, obstacle, options_agree};
use super::splice::inline_calls;
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::fold::FoldContext;
use crate::gimple::{Function, FunctionFlags, Op, Stmt};
use crate::ipa::call_graph::{call_fits, call_signature};
use crate::ipa::cost::{HiddenSize, statement_cost};
use crate::options::{Remark, Topic};
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Todo};

/// How much larger than the call a callee may be, if it makes no calls itself.
const LEAF_GROWTH: f32 = 6.0;
const WRAPPER_GROWTH: f32 = 1.0;
/// No callee with more statements than this can be small enough.
const MOST_STATEMENTS_COUNTED: usize = 80;
/// Inlining copies the callee's record of the calls that were inlined into it, which grows along a chain of wrappers.
const MOST_SITES_COPIED: usize = 256;
/// Each round inlines the calls that the round before copied or made direct.
const MOST_ROUNDS: usize = 8;
/// Even `always_inline` stops here, since nesting can double the code at each level.
const MOST_CALLER_STATEMENTS: usize = 1 << 20;

pub struct EarlyInline;

impl FunctionPass<Function> for EarlyInline {
    fn info(&self) -> PassInfo {
        PassInfo::new("einline")
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let fold = FoldContext::new(cx.module, cx.options, cx.target.layout());
        let (targets, mut first_new, mut todo) = (cx.targets, 0, Todo::NONE);
        for _ in 0..MOST_ROUNDS {
            let first_offered = std::mem::replace(&mut first_new, func.stmt_count());
            let mut room = MOST_CALLER_STATEMENTS.saturating_sub(func.stmt_count());
            let offer = |func: &Function, call: Stmt| {
                let callee = (call.as_u32() as usize >= first_offered).then(|| choose(cx, func, call))??;
                room = room.checked_sub(callee.stmt_count())?;
                Some(callee)
            };
            if !inline_calls(fold, targets, func, offer) {
                break;
            }
            todo = Todo::CLEANUP_CFG;
        }
        todo
    }
}

fn choose<'a>(cx: &mut PassContext<'a>, func: &Function, call: Stmt) -> Option<&'a Function> {
    let (module, symbol) = (cx.module, func.callee(call)?);
    let (data, callee) = (&module.symbols[symbol], module.bodies[symbol].as_deref()?);
    let is_forced = data.has(FunctionFlags::ALWAYS_INLINE);
    let is_wanted = is_forced || (cx.options.flags.early_inlining && is_tiny(cx, func, call, callee));
    let mut enclosing =
        std::iter::successors(func[call].origin.site.expand(), |&site| func.inline_sites[site].call.site.expand());
    if !is_wanted
        || !is_permitted(data, cx.options)
        || !options_agree(module, cx.unit_options, func.symbol, symbol)
        || !call_fits(call_signature(func, call), &callee.signature)
        || enclosing.any(|site| func.inline_sites[site].callee == data.name)
    {
        return None;
    }
    let is_foreign = !cx.targets.can_host(&module.symbols[func.symbol], data);
    if let Some(reason) = if is_foreign {
        Some(msg!("its target has extensions that the caller's lacks"))
    } else {
        obstacle(module, callee)
    } {
        if is_forced {
            let message = msg!("inlining failed in call to 'always_inline' '{0}': {1}", data.name, reason);
            cx.report(Diagnostic::error(func[call].origin.location, message));
        }
        return None;
    }
    if !is_forced && !cx.allows("inline") {
        return None;
    }
    cx.remark(Remark::Optimized, Topic::Inline, func[call].origin.location, || {
        let reason = if is_forced { msg!("it is 'always_inline'") } else { msg!("it is tiny") };
        msg!("inlining {0} into {1}: {2}", data.name, module.symbols[func.symbol].name, reason)
    });
    Some(callee)
}

fn is_tiny(cx: &PassContext, func: &Function, call: Stmt, callee: &Function) -> bool {
    if callee.inline_sites.len() > MOST_SITES_COPIED {
        return false;
    }
    let (hidden, mut size, mut is_leaf) = (HiddenSize::new(cx), 0.0, true);
    for (count, stmt) in callee.all_stmts().enumerate() {
        if count == MOST_STATEMENTS_COUNTED {
            return false;
        }
        size += statement_cost(callee, stmt).size + hidden.of(callee, stmt);
        is_leaf &= !matches!(callee[stmt].op, Op::Call(_));
    }
    let data = &cx.module.symbols[callee.symbol];
    let is_invited = cx.options.flags.inline_small_functions || data.has(FunctionFlags::DECLARED_INLINE);
    let allowed = match is_leaf {
        _ if cx.options.optimize_size() || !is_invited || data.has(FunctionFlags::COLD | FunctionFlags::NO_RETURN) => {
            0.0
        }
        true => LEAF_GROWTH,
        false => WRAPPER_GROWTH,
    };
    size <= statement_cost(func, call).size + allowed
}
