//! Lets a caller keep values in the call-clobbered registers that its callee is known to leave alone.
//!
//! `note_clobbers` records what a finished function writes, and `ipa_ra` narrows the calls to such functions.
//! The manager compiles callees first, so only a call that closes a cycle finds nothing.

use crate::gimple::FunctionFlags;
use crate::options::{Options, PositionIndependence};
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::live::RegEffects;
use crate::rtl::{Function, InsnKind, RegSet};

pub struct NarrowCalls;

impl FunctionPass<Function> for NarrowCalls {
    fn info(&self) -> PassInfo {
        PassInfo::new("ipa_ra").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.ipa_ra
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        // What a function records covers only the registers of the unit's target.
        if cx.module.symbols[func.symbol].target_attribute().is_some() {
            return Todo::NONE;
        }
        let fixed = cx.target.machine().registers().fixed;
        for insn in func.cfg.blocks().flat_map(|block| func[block].insns.clone()).collect::<Vec<_>>() {
            // A sibling call may go through a scratch register, and nothing of this function lives across it anyway.
            if func[insn].call().is_none_or(|call| call.is_sibling) {
                continue;
            }
            let pool = &func.pool;
            let callee =
                pool.call_in(func[insn].pattern).and_then(|[memory, _]| pool.as_symbol(pool.as_mem(memory)?.0));
            let written = callee.and_then(|callee| cx.callee_clobbers.get(&callee.name).copied());
            if let (Some(written), InsnKind::Call(call)) = (written, &mut func[insn].kind) {
                call.clobbered = call.clobbered & (written | fixed);
            }
        }
        Todo::NONE
    }
}

pub struct NoteClobbers;

impl FunctionPass<Function> for NoteClobbers {
    fn info(&self) -> PassInfo {
        PassInfo::new("note_clobbers").requires(Properties::FRAMED)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.ipa_ra
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let symbol = &cx.module.symbols[func.symbol];
        let is_library = cx.options.position_independence.is_some_and(PositionIndependence::is_library);
        let mut insns = func.cfg.blocks().flat_map(|block| &func[block].insns);
        // A basic asm says nothing of what it writes.
        let written = insns.try_fold(RegSet::EMPTY, |written, &insn| match &func[insn].kind {
            InsnKind::Asm(asm) if asm.is_basic => None,
            _ => Some(written | RegEffects::of(cx.target.machine(), func, insn).writes),
        });
        cx.clobbers = written.filter(|_| {
            symbol.has_final_definition(is_library)
                && symbol.target_attribute().is_none()
                && !symbol.has(FunctionFlags::NO_IPA | FunctionFlags::RETURNS_TWICE)
        });
        Todo::NONE
    }
}
