//! Finds what memory each function may read and write, and so which functions are `const` or `pure`.
//!
//! Callees are settled before their callers. A call that closes a cycle is taken to do anything.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::call_graph::{call_fits, call_signature, is_transparent};
use super::pointers::{Base, Pointer, Pointers, Use};
use crate::gimple::cleanup::loop_headers;
use crate::gimple::{
    AliasTag, Effects, Footprint, Function, FunctionFlags, Intrinsic, Module, Op, Stmt, Symbol, Touch, TouchBase,
};
use crate::options::Options;
use crate::pipeline::{IpaContext, IpaPass, PassContext, PassInfo, Todo, bottom_up_waves};

/// A list is checked at every call that an alias query passes, so a longer one becomes "anything".
const MOST_TOUCHES: usize = 24;
/// Past this many pieces of one object, the whole object counts.
const MOST_TOUCHES_OF_ONE_BASE: usize = 8;

pub struct ModRef;

/// What a body does itself, and the calls that add to it.
pub struct Behaviour {
    footprint: Footprint,
    /// It might never return, or does something besides touching memory, so a call to it cannot be deleted.
    must_run: bool,
    calls: Vec<DirectCall>,
}

struct DirectCall {
    callee: Symbol,
    /// `None` if they are not what the callee's body takes.
    arguments: Option<Vec<Pointer>>,
}

impl IpaPass for ModRef {
    type Summary = Behaviour;
    type Plan = ();

    fn info(&self) -> PassInfo {
        PassInfo::new("modref")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize() && (options.flags.ipa_modref || options.flags.ipa_pure_const)
    }

    fn summarize(&self, cx: &mut PassContext, func: &Function) -> Behaviour {
        // Unnamed arguments are not followed.
        let contained_params = !u64::MAX.unbounded_shl(func.params.len() as u32);
        let footprint = Footprint { reads: Some(Vec::new()), writes: Some(Vec::new()), contained_params };
        let mut behaviour = Behaviour { footprint, must_run: !loop_headers(&func.cfg).is_empty(), calls: Vec::new() };
        let pointers = Pointers::new(func);
        func.all_stmts().for_each(|stmt| behaviour.add_statement(cx.module, func, &pointers, stmt));
        behaviour
    }

    fn execute(&self, cx: &mut IpaContext, summaries: Vec<(Symbol, Behaviour)>) {
        let mut indexes = SecondaryMap::<Symbol, usize>::new();
        summaries.iter().enumerate().for_each(|(index, &(symbol, _))| indexes[symbol] = index);
        for symbol in bottom_up_waves(cx.module).concat() {
            if is_transparent(&cx.module.symbols[symbol], cx.options) {
                let (footprint, effects) = summaries[indexes[symbol]].1.with_callees(cx.module);
                record(cx, symbol, footprint, effects);
            }
        }
    }

    fn transform(&self, _: &mut PassContext, (): &(), _: &mut Function) -> Todo {
        Todo::NONE
    }
}

fn record(cx: &mut IpaContext, symbol: Symbol, footprint: Footprint, effects: Effects) {
    if cx.wants_details() {
        let count =
            |touches: &Option<Vec<_>>| touches.as_ref().map_or("any".to_owned(), |touches| touches.len().to_string());
        let name = cx.module.symbols[symbol].name.clone();
        cx.detail(format_args!(
            "{name} reads {} and writes {} places",
            count(&footprint.reads),
            count(&footprint.writes)
        ));
    }
    let attributes = cx.module.symbols[symbol].function_mut().expect("only a function has a body");
    if cx.options.flags.ipa_modref {
        attributes.footprint = Some(Arc::new(footprint));
    }
    if cx.options.flags.ipa_pure_const {
        attributes.effects = attributes.effects.min(effects);
    }
}

impl Behaviour {
    fn add_statement(&mut self, module: &Module, func: &Function, pointers: &Pointers, stmt: Stmt) {
        let footprint = &mut self.footprint;
        let mut is_opaque = false;
        pointers.visit_uses(stmt, |pointer, usage| match usage {
            Use::Read { access, .. } | Use::Write { access, .. } if access.is_volatile => {
                is_opaque = true;
                let_escape(footprint, pointer);
            }
            Use::Read { access, bytes } => {
                add(&mut footprint.reads, pointer, bytes.map(|bytes| (0, bytes)), access.tag)
            }
            Use::Write { access, bytes } => {
                add(&mut footprint.writes, pointer, bytes.map(|bytes| (0, bytes)), access.tag)
            }
            Use::Argument { .. } | Use::Inspect => {}
            Use::Escape => let_escape(footprint, pointer),
        });
        match func[stmt].op {
            _ if let Some(callee) = func.callee(stmt) => {
                let arguments: Vec<_> = func[stmt].args[1..].iter().map(|&arg| pointers.get(arg)).collect();
                let fits = module.bodies[callee]
                    .as_ref()
                    .is_some_and(|body| call_fits(call_signature(func, stmt), &body.signature));
                arguments.iter().filter(|_| !fits).for_each(|&pointer| let_escape(footprint, pointer));
                self.calls.push(DirectCall { callee, arguments: fits.then_some(arguments) });
            }
            // These give a different answer to each caller, or reach arguments that are not parameters.
            Op::Intrinsic(Intrinsic::FrameAddress | Intrinsic::ReturnAddress | Intrinsic::VaStart) => is_opaque = true,
            Op::Intrinsic(Intrinsic::Trap | Intrinsic::Prefetch) => self.must_run = true,
            Op::Call(_) | Op::Asm(_) | Op::Atomic(..) => is_opaque = true,
            Op::TargetBuiltin { effects, .. } | Op::Pattern { effects, .. } => is_opaque |= effects != Effects::None,
            _ => {}
        }
        if is_opaque {
            (footprint.reads, footprint.writes, self.must_run) = (None, None, true);
        }
    }

    fn with_callees(&self, module: &Module) -> (Footprint, Effects) {
        let (mut footprint, mut must_run) = (self.footprint.clone(), self.must_run);
        for call in &self.calls {
            let data = &module.symbols[call.callee];
            let effects = data.function().map_or(Effects::Any, |attributes| attributes.effects);
            let known = data.function().and_then(|attributes| attributes.footprint.as_deref());
            let inner = known.filter(|_| call.arguments.is_some()).cloned().unwrap_or_default();
            let arguments = call.arguments.as_deref().unwrap_or_default();
            let never_returns = data.has(FunctionFlags::NO_RETURN);
            must_run |= effects == Effects::Any || never_returns;
            if effects > Effects::None {
                add_callee(&mut footprint.reads, inner.reads.as_deref(), arguments);
            }
            // Nothing after the call can see what a function that never returns writes.
            if effects > Effects::Reads && !never_returns {
                add_callee(&mut footprint.writes, inner.writes.as_deref(), arguments);
            }
            for (index, &pointer) in arguments.iter().enumerate() {
                if !inner.contains_param(index) || (never_returns && effects > Effects::Reads) {
                    let_escape(&mut footprint, pointer);
                }
            }
        }
        let is_empty = |touches: &Option<Vec<Touch>>| touches.as_ref().is_some_and(Vec::is_empty);
        let effects = match is_empty(&footprint.reads) {
            _ if must_run || !is_empty(&footprint.writes) => Effects::Any,
            true => Effects::None,
            false => Effects::Reads,
        };
        (footprint, effects)
    }
}

fn let_escape(footprint: &mut Footprint, pointer: Pointer) {
    if let Base::Param(index @ ..64) = pointer.base {
        footprint.contained_params &= !(1 << index);
    }
}

fn add_callee(touches: &mut Option<Vec<Touch>>, callee: Option<&[Touch]>, arguments: &[Pointer]) {
    let Some(callee) = callee else { return *touches = None };
    for touch in callee {
        let pointer = match touch.base {
            TouchBase::Param(index) => arguments[index as usize],
            TouchBase::Symbol(symbol) => Pointer { base: Base::Symbol(symbol), offset: Some(0) },
            TouchBase::Unknown => Pointer::UNKNOWN,
        };
        add(touches, pointer, touch.extent, touch.tag);
    }
}

/// Records an access to `extent`, counted from `pointer`.
fn add(touches: &mut Option<Vec<Touch>>, pointer: Pointer, extent: Option<(i64, u64)>, tag: AliasTag) {
    let Some(list) = touches else { return };
    let base = match pointer.base {
        Base::Nothing | Base::Local => return,
        Base::Param(index) => TouchBase::Param(index),
        Base::Symbol(symbol) => TouchBase::Symbol(symbol),
        Base::Unknown => TouchBase::Unknown,
    };
    let extent =
        pointer.offset.zip(extent).and_then(|(start, (offset, bytes))| Some((start.checked_add(offset)?, bytes)));
    let (mut touch, whole) = (Touch { base, extent, tag }, Touch { base, extent: None, tag: AliasTag::ANY });
    if list.contains(&touch) || list.contains(&whole) {
        return;
    }
    if base != TouchBase::Unknown && list.iter().filter(|other| other.base == base).count() == MOST_TOUCHES_OF_ONE_BASE
    {
        list.retain(|other| other.base != base);
        touch = whole;
    }
    list.push(touch);
    if list.len() > MOST_TOUCHES {
        *touches = None;
    }
}
