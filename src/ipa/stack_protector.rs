//! `-fstack-protector`: puts a guard word between a function's objects and its return address.
//!
//! The function copies `__stack_chk_guard` to the top of its locals, and before each return calls `__stack_chk_fail`
//! unless the copy is intact. This runs after inlining, so that what is protected is the frame that will exist.

use crate::gimple::{
    Access, Builder, Def, FoldContext, Function, FunctionAttributes, FunctionFlags, Intrinsic, Module, Op, Slot,
    SlotData, Stmt, Symbol, SymbolData, SymbolKind, Value, Variable,
};
use crate::options::{Flags, Options};
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass};
use crate::support::arith::Comparison;
use crate::support::cfg::Cfg;
use crate::support::memory::Align;
use crate::target::abi::Signature;
use std::sync::Arc;

/// Plain `-fstack-protector` takes no smaller object for a buffer.
const SMALLEST_BUFFER: u64 = 8;

pub struct StackProtector;

/// The symbols that the C library provides.
#[derive(Clone, Copy)]
struct Runtime {
    guard: Symbol,
    fail: Symbol,
}

impl SimpleIpaPass for StackProtector {
    fn info(&self) -> PassInfo {
        PassInfo::new("stack_protector")
    }

    fn gate(&self, options: &Options) -> bool {
        let flags = &options.flags;
        flags.stack_protector
            || flags.stack_protector_strong
            || flags.stack_protector_all
            || flags.stack_protector_explicit
    }

    fn execute(&self, cx: &mut IpaContext) {
        let fatal = FunctionAttributes { flags: FunctionFlags::NO_RETURN | FunctionFlags::COLD, ..Default::default() };
        let runtime = Runtime {
            guard: declare(cx.module, "__stack_chk_guard", SymbolKind::Variable(Variable::default())),
            fail: declare(cx.module, "__stack_chk_fail", SymbolKind::Function(fatal)),
        };
        for symbol in cx.module.symbols.keys() {
            let Some(mut func) = cx.module.bodies[symbol].take() else { continue };
            if needs_guard(&func, &cx.module.symbols[symbol], &cx.options.flags) {
                protect(FoldContext::new(cx.module, cx.options, cx.target.layout()), &mut func, runtime);
            }
            cx.module.bodies[symbol] = Some(func);
        }
    }
}

fn declare(module: &mut Module, name: &str, kind: SymbolKind) -> Symbol {
    let known = module.symbols.iter().find(|(_, data)| &*data.name == name).map(|(symbol, _)| symbol);
    known.unwrap_or_else(|| module.symbols.push(SymbolData::new(name.into(), kind)))
}

fn needs_guard(func: &Function, data: &SymbolData, flags: &Flags) -> bool {
    if data.has(FunctionFlags::NO_STACK_PROTECTOR) {
        return false;
    }
    let smallest = if flags.stack_protector_strong { 0 } else { SMALLEST_BUFFER };
    let is_buffer = |&arg: &Value| matches!(func.def(arg), Def::Slot { slot, .. } if func.slots[slot].size >= smallest);
    // A slot that is only ever accessed at fixed offsets cannot be overrun.
    let may_overrun = |stmt: Stmt| match func[stmt].op {
        Op::Intrinsic(Intrinsic::Alloca) => true,
        Op::Load(_) | Op::Store(_) | Op::EndLifetime => func[stmt].args[1..].iter().any(is_buffer),
        _ => func[stmt].args.iter().any(is_buffer),
    };
    flags.stack_protector_all
        || data.has(FunctionFlags::STACK_PROTECT)
        || ((flags.stack_protector || flags.stack_protector_strong) && func.all_stmts().any(may_overrun))
}

/// The guard's accesses are volatile, so that it is neither promoted nor kept in a register that may be saved.
fn guard_access(builder: &Builder) -> Access {
    Access { is_volatile: true, ..Access::aligned(Align::of(builder.cx.pointer_type().bytes().into())) }
}

fn load_guard(builder: &mut Builder, address: Value) -> Value {
    builder.load(guard_access(builder), address, builder.cx.pointer_type())
}

fn protect(cx: FoldContext, func: &mut Function, runtime: Runtime) {
    let size = cx.pointer_type().bytes().into();
    let slot = func.slots.push(SlotData {
        size,
        align: Align::of(size),
        name: Some(SlotData::GUARD_NAME.into()),
        is_scalable: false,
    });
    let mut entry = Builder::before(cx, func, Cfg::ENTRY, 0);
    let (original, copy) = (entry.symbol_address(runtime.guard), entry.slot_address(slot));
    let guard = load_guard(&mut entry, original);
    entry.store(guard_access(&entry), copy, guard);
    check_returns(cx, func, slot, runtime);
}

fn check_returns(cx: FoldContext, func: &mut Function, slot: Slot, runtime: Runtime) {
    let returns: Vec<_> = func.cfg.blocks().filter(|&block| func[func.terminator(block)].op == Op::Return).collect();
    let smashed = func.add_block();
    let mut failure = Builder::at_end(cx, func, smashed, Default::default());
    let fail = failure.symbol_address(runtime.fail);
    failure.call(Arc::new(Signature::default()), fail, &[]);
    failure.statement(Op::Unreachable, &[], &[]);
    for block in returns {
        let origin = func[func.terminator(block)].origin;
        let intact = func.split_block(block, func[block].stmts.len() - 1);
        let mut check = Builder::at_end(cx, func, block, origin);
        let addresses = [check.symbol_address(runtime.guard), check.slot_address(slot)];
        let [original, copy] = addresses.map(|address| load_guard(&mut check, address));
        let differs = check.compare(Comparison::Ne, original, copy);
        check.statement(Op::Branch, &[differs], &[]);
        func.add_edge(block, smashed, 0.001, &[]);
        func.add_edge(block, intact, 0.999, &[]);
    }
    func.remove_unreachable_blocks();
    func.sweep();
}
