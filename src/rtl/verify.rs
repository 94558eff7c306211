//! Checks what every RTL pass may rely on: the shape of blocks, that each insn is an instruction, and SSA form.

use super::ssa::{Definition, Ssa};
use super::text::expression;
use super::{Code, Function, Insn, InsnKind, Reg, Role, Stage};
use crate::md::Machine;
use crate::support::cfg::{Block, Cfg};
use crate::target::Target;
use cranelift_entity::EntitySet;

/// Abandons the compilation over an insn that has to be an instruction by now.
#[track_caller]
pub fn reject_insn(machine: &Machine, func: &Function, insn: Insn) -> ! {
    machine
        .reject_rtl(format_args!("{insn} matches no pattern: {}", expression(machine, &func.pool, func[insn].pattern)))
}

/// The function is mutable only because recognizing may add to its pool.
pub fn verify(func: &mut Function, target: &dyn Target) -> Result<(), String> {
    if !func.cfg.in_edges(Cfg::ENTRY).is_empty() {
        return Err("the entry has a predecessor".to_owned());
    }
    let mut placed = EntitySet::<Insn>::new();
    for &block in func.cfg.reverse_postorder().iter() {
        check_shape(func, block).map_err(|fault| format!("{block} {fault}"))?;
        for insn in func[block].insns.clone() {
            let checked =
                if placed.insert(insn) { check_insn(func, target, insn, block) } else { Err("is in two places") };
            checked.map_err(|fault| {
                format!("{insn} {fault}: {}", expression(target.machine(), &func.pool, func[insn].pattern))
            })?;
        }
    }
    if func.stage == Stage::Pseudos { check_dominance(func, &Ssa::new(func, target)) } else { Ok(()) }
}

fn check_shape(func: &Function, block: Block) -> Result<(), &'static str> {
    let (data, successors) = (&func[block], func.cfg.out_edges(block).len());
    if data.phis.iter().any(|phi| phi.args.len() != func.cfg.in_edges(block).len() || func.stage != Stage::Pseudos) {
        return Err("has a phi that does not fit its edges");
    }
    let mode = |reg| func.pool.mode(func.pseudo(reg).rtx);
    if data.phis.iter().any(|phi| phi.args.iter().any(|&arg| mode(arg) != mode(phi.result))) {
        return Err("has a phi of mixed modes");
    }
    if data.insns[..func.end_of_body(block)].iter().any(|&insn| func[insn].ends_block()) {
        return Err("goes on after a jump");
    }
    match func.terminator(block).map(|insn| &func[insn].kind) {
        None if successors > 1 => Err("has several successors and no jump"),
        Some(InsnKind::Return(_) | InsnKind::Call(_)) if successors > 0 => {
            Err("leaves the function and has a successor")
        }
        _ => Ok(()),
    }
}

fn check_insn(func: &mut Function, target: &dyn Target, insn: Insn, block: Block) -> Result<(), &'static str> {
    let (pool, pattern) = (&func.pool, func[insn].pattern);
    let mut fault = None;
    func[insn].visit_regs(pool, &mut |reg, x, _| match func.stage {
        _ if reg.is_hard() => {}
        Stage::Pseudos => fault = fault.or((func.pseudo(reg).rtx != x).then_some("has a pseudo in another mode")),
        Stage::Allocated | Stage::Framed => fault = Some("has a pseudo after allocation"),
    });
    let mut pending = vec![pattern];
    while let Some(x) = pending.pop() {
        if pool.code(x) == Code::CodeLabel
            || (pool.code(x) == Code::Successor && pool.number(x) as usize >= func.cfg.out_edges(block).len())
        {
            fault = Some("jumps to no successor");
        }
        pending.extend(pool.operands(x));
    }
    let needs_pattern = match func[insn].kind {
        InsnKind::Plain => !matches!(pool.code(pattern), Code::Use | Code::Clobber),
        InsnKind::Jump | InsnKind::Call(_) => true,
        InsnKind::Return(_) | InsnKind::Asm(_) | InsnKind::Deleted => false,
    };
    if needs_pattern && fault.is_none() && target.machine().recognize(func, pattern).is_none() {
        fault = Some("matches no pattern");
    }
    fault.map_or(Ok(()), Err)
}

fn check_dominance(func: &Function, ssa: &Ssa) -> Result<(), String> {
    let dominators = func.cfg.dominators();
    let mut defined = EntitySet::<Reg>::new();
    let is_single =
        |reg: Reg| reg.is_pseudo() && matches!(ssa[reg].definition, Definition::Insn(_) | Definition::Phi(_));
    for &block in dominators.preorder() {
        func[block].phis.iter().for_each(|phi| _ = defined.insert(phi.result));
        let mut early = None;
        let mut check = |reg, defined: &EntitySet<Reg>| {
            if is_single(reg) && !(defined.contains(reg) && dominators.dominates(ssa[reg].block, block)) {
                early = Some(reg);
            }
        };
        for &insn in &func[block].insns {
            func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
                if role == Role::Use {
                    check(reg, &defined)
                }
            });
            func[insn].visit_regs(&func.pool, &mut |reg, _, role| _ = role == Role::Def && defined.insert(reg));
        }
        func.cfg.out_edges(block).iter().flat_map(|&edge| func.edge_args(edge)).for_each(|arg| check(arg, &defined));
        if let Some(reg) = early {
            return Err(format!("{block} uses {reg}, whose definition does not dominate it"));
        }
    }
    Ok(())
}
