//! `vector_calls`: prepares a function for the vector calling convention, and for saving vector registers.
//!
//! It marks the symbols of that convention with `.variant_cc`, so that the dynamic linker binds them at once. And a function
//! that will have to save the vector registers that its calls change gets the frame pointer through which it reaches them.

use super::vector_insns::is_opaque;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, Function, Insn, Rtx};
use crate::support::cfg::Cfg;
use crate::support::memory::Align;
use crate::target::riscv::frame::Kind;
use crate::target::riscv::vector::{self, PRESERVED};

pub struct MarkVectorCalls;

impl FunctionPass<Function> for MarkVectorCalls {
    fn info(&self) -> PassInfo {
        PassInfo::new("vector_calls").requires(Properties::PSEUDOS)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let symbol = &cx.module.symbols[func.symbol];
        let has_vectors = cx.target.machine().registers().all.contains(vector::V0);
        let Some(attributes) = symbol.function().filter(|_| has_vectors) else { return Todo::NONE };
        let insns = || func.cfg.blocks().flat_map(|block| &func[block].insns);
        let mut marked: Vec<Rtx> = insns().filter_map(|&insn| vector_callee(func, insn)).collect();
        let has_calls = insns().any(|&insn| is_opaque(func, insn));
        if vector::has_convention_attribute(attributes) {
            func.frame.preserved |= PRESERVED;
        }
        let has_convention = func.frame.preserved.intersects(PRESERVED);
        func.frame.needs_frame_pointer |=
            has_calls && (has_convention || matches!(Kind::of(attributes), Ok(Kind::Interrupt(_))));
        let mut emitter = Emitter::new(cx.target, func, symbol.location.into());
        marked.extend(has_convention.then(|| emitter.local_symbol(symbol.name.clone(), Align::BYTE, None)));
        marked.sort_unstable();
        marked.dedup();
        marked.into_iter().for_each(|name| emitter.emit_named("riscv_variant_cc", &[name]));
        emitter.insert(Cfg::ENTRY, 0);
        Todo::NONE
    }
}

/// The symbol that the insn calls, if it does so by the vector convention.
fn vector_callee(func: &Function, insn: Insn) -> Option<Rtx> {
    let pool = &func.pool;
    func[insn].call().filter(|call| !call.clobbered.intersects(PRESERVED))?;
    let [memory, _] = pool.call_in(func[insn].pattern)?;
    Some(pool.operand(memory, 0)).filter(|&x| pool.code(x) == Code::SymbolRef)
}
