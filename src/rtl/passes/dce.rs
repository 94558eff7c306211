//! Deletes insns and phis whose only effect is to set pseudos that nothing needs.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Function, Insn, InsnKind, Reg, Role};
use cranelift_entity::EntitySet;

pub struct Dce;

impl FunctionPass<Function> for Dce {
    fn info(&self) -> PassInfo {
        PassInfo::new("dce").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.dce
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        remove_dead_code(func, &Ssa::new(func, cx.target));
        Todo::NONE
    }
}

pub fn remove_dead_code(func: &mut Function, ssa: &Ssa) {
    let (mut live_regs, mut live_insns) =
        (EntitySet::with_capacity(func.reg_count()), EntitySet::with_capacity(func.insn_count()));
    let mut keep = |insn: Insn, pending: &mut Vec<Reg>| {
        if live_insns.insert(insn) {
            func[insn].visit_regs(&func.pool, &mut |reg, _, role| pending.extend((role == Role::Use).then_some(reg)));
        }
    };
    let mut pending = Vec::new();
    for block in func.cfg.blocks() {
        func[block].insns.iter().filter(|&&insn| must_keep(func, ssa, insn)).for_each(|&insn| keep(insn, &mut pending));
        pending.extend(func[block].phis.iter().filter(|phi| !ssa.is_value(phi.result)).flat_map(|phi| &phi.args));
    }
    while let Some(reg) = pending.pop() {
        match ssa[reg].definition {
            _ if reg.is_hard() || !live_regs.insert(reg) => {}
            Definition::Insn(insn) => keep(insn, &mut pending),
            Definition::Phi(index) => pending.extend(&func[ssa[reg].block].phis[index as usize].args),
            Definition::None | Definition::Several => {}
        }
    }
    for block in func.cfg.blocks().collect::<Vec<_>>() {
        func[block].phis.retain(|phi| live_regs.contains(phi.result) || !ssa.is_value(phi.result));
        func[block].insns.retain(|&insn| live_insns.contains(insn));
    }
}

fn must_keep(func: &Function, ssa: &Ssa, insn: Insn) -> bool {
    let (pool, pattern) = (&func.pool, func[insn].pattern);
    let sets_value = |x| {
        let destination = pool.unpack(x, Code::Set).and_then(|[destination, _]| pool.as_reg(destination));
        destination.is_some_and(|reg| reg.is_pseudo() && ssa.is_value(reg))
    };
    let is_extra = |x| matches!(pool.code(x), Code::Use | Code::Clobber) && !pool.writes_memory(x);
    !matches!(func[insn].kind, InsnKind::Plain)
        || pool.has_side_effects(pattern)
        || !pool.elements(pattern).any(sets_value)
        || !pool.elements(pattern).all(|x| sets_value(x) || is_extra(x))
}
