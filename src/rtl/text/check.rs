//! Refuses what text can say and the compiler never makes, such as a plain insn that jumps.
//!
//! The verifier runs after every pass and looks for a pass's mistakes. These further rules hold by construction in
//! whatever expand and the passes build, so they are checked only once, on reading.

use super::expression;
use crate::gimple::AsmData;
use crate::rtl::{Code, Function, Insn, InsnKind, LiteralContents, Pool, Reg, RegSet, Role, Rtx, Stage, verify};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::require;
use crate::target::Target;

type Checked = Result<(), &'static str>;

/// Describes the first fault of a function, by these rules or the verifier's.
pub fn check(func: &mut Function, target: &dyn Target) -> Result<(), String> {
    check_literals(func)?;
    for reg in (Reg::FIRST_PSEUDO..func.reg_count() as u32).map(Reg::numbered) {
        check_pseudo(func, target, reg).map_err(|fault| format!("{reg} {fault}"))?;
    }
    for &block in func.cfg.reverse_postorder().iter() {
        for insn in func[block].insns.clone() {
            check_insn(func, target, insn).map_err(|fault| {
                format!("{insn} {fault}: {}", expression(target.machine(), &func.pool, func[insn].pattern))
            })?;
        }
    }
    verify(func, target)?;
    func.cfg.blocks().try_for_each(|block| check_block(func, block).map_err(|fault| format!("{block} {fault}")))
}

/// Whether pseudos will be given hard registers, through which calls then pass their values.
fn allocates(target: &dyn Target) -> bool {
    target.operand_calls().is_none()
}

fn check_literals(func: &Function) -> Result<(), String> {
    let pool = &func.pool;
    for literal in &func.literals {
        let LiteralContents::Constant { mode, value } = literal.contents else { continue };
        let lanes = if pool.code(value) == Code::ConstVector { pool.operands(value) } else { &[value][..] };
        let is_numbers = lanes.iter().all(|&x| pool.constant_bits(x, mode.element()).is_some());
        if mode.bits() == 0 || !(is_numbers || pool.as_symbol(pool.split_offset(value).0).is_some()) {
            return Err(format!("the literal {} is no constant of its mode", literal.name));
        }
    }
    Ok(())
}

fn check_pseudo(func: &Function, target: &dyn Target, reg: Reg) -> Checked {
    let (pool, pseudo) = (&func.pool, func.pseudo(reg));
    let mode = pool.mode(pseudo.rtx);
    let is_held = mode == Mode::VOID || !allocates(target) || !target.machine().register_starts(mode).is_empty();
    require(is_held, "has a mode that no register holds")?;
    let is_constant = |x| pool.code(x).is_constant() && !pool.mentions_reg(x) && pool.successor_in(x).is_none();
    require(pseudo.equivalent.is_none_or(is_constant), "has an equivalent that is no constant")?;
    let extends = |from: Mode| from.is_int() && mode.is_int() && from.bits() <= mode.bits();
    require(pseudo.extension.is_none_or(|it| extends(it.from)), "cannot be an extension of that mode")
}

fn check_block(func: &Function, block: Block) -> Checked {
    let cfg = &func.cfg;
    require(block != Cfg::ENTRY || func[block].phis.is_empty(), "is the entry and has a phi")?;
    // Block placement may copy a computed goto.
    let computed_gotos = cfg.predecessors(block).filter(|&source| func.ends_in_computed_goto(source));
    require(func.stage == Stage::Framed || computed_gotos.count() <= 1, "is reached by several computed gotos")?;
    let Some(last) = func.terminator(block) else { return Ok(()) };
    require(suits_edges(func, last, cfg.out_edges(block).len()), "has edges that do not suit its last insn")
}

fn suits_edges(func: &Function, last: Insn, edges: usize) -> bool {
    let (pool, pattern) = (&func.pool, func[last].pattern);
    let used = pool.elements(pattern).filter_map(|x| pool.unpack(x, Code::Use)).filter_map(|[x]| pool.as_symbol(x));
    let mut tables = used.flat_map(|symbol| func.literals.iter().filter(|it| it.name == symbol.name));
    let has_all_entries = tables.all(|it| match &it.contents {
        LiteralContents::JumpTable(entries) => entries.iter().all(|&entry| (entry as usize) < edges),
        LiteralContents::Constant { .. } => true,
    });
    has_all_entries
        && match (&func[last].kind, pool.successor_in(pattern)) {
            (InsnKind::Asm(asm), _) => edges == asm.labels as usize + 1,
            (_, Some(number)) => {
                let is_conditional =
                    destination_of_jump(pool, pattern).is_some_and(|x| pool.code(x) == Code::IfThenElse);
                number == 0 && edges == 1 + usize::from(is_conditional)
            }
            (_, None) => true,
        }
}

fn destination_of_jump(pool: &Pool, pattern: Rtx) -> Option<Rtx> {
    let mut sets = pool.elements(pattern).filter_map(|x| pool.unpack(x, Code::Set));
    sets.find(|&[to, _]| pool.code(to) == Code::Pc).map(|[_, from]| from)
}

fn check_insn(func: &mut Function, target: &dyn Target, insn: Insn) -> Checked {
    let (kind, pattern) = (func[insn].kind.clone(), func[insn].pattern);
    require(suits_kind(func, target, &kind, pattern), "is not of the form that its kind of insn has")?;
    let pool = &func.pool;
    let is_mixed = |[to, from]: [Rtx; 2]| pool.mode(to).is_float() && pool.code(from) == Code::ConstInt;
    let has_mixed_set = pool.elements(pattern).filter_map(|x| pool.unpack(x, Code::Set)).any(is_mixed);
    require(!has_mixed_set, "gives a float an integer constant")?;
    let passed = match &kind {
        InsnKind::Return(uses) => uses.to_vec(),
        InsnKind::Call(call) => [&call.uses[..], &call.results].concat(),
        _ => Vec::new(),
    };
    let can_pass = |&x: &Rtx| func.pool.as_reg(x).is_some_and(Reg::is_hard) || !allocates(target);
    require(passed.iter().all(can_pass), "passes a value in something other than a hard register")?;
    if func.stage == Stage::Pseudos && allocates(target) { check_hard_registers(func, target, insn) } else { Ok(()) }
}

fn suits_kind(func: &mut Function, target: &dyn Target, kind: &InsnKind, pattern: Rtx) -> bool {
    let pool = &func.pool;
    let (code, jumps) = (pool.code(pattern), destination_of_jump(pool, pattern).is_some());
    let returns = pool.elements(pattern).any(|x| matches!(pool.code(x), Code::Return | Code::SimpleReturn));
    match kind {
        InsnKind::Jump => jumps,
        _ if jumps || pool.successor_in(pattern).is_some() => false,
        InsnKind::Plain if matches!(code, Code::Use | Code::Clobber) => {
            let x = pool.operand(pattern, 0);
            matches!(pool.code(x), Code::Scratch | Code::Unspec) || is_operand(func, target, x)
        }
        InsnKind::Plain | InsnKind::Deleted => !returns,
        InsnKind::Call(call) => pool.call_in(pattern).is_some() && (call.is_sibling || !returns),
        InsnKind::Return(_) if code == Code::Return && func.stage < Stage::Framed => true,
        InsnKind::Return(_) => returns && target.machine().recognize(func, pattern).is_some(),
        InsnKind::Asm(asm) => code == Code::Parallel && suits_asm(func, target, asm, pattern),
    }
}

fn suits_asm(func: &mut Function, target: &dyn Target, asm: &AsmData, pattern: Rtx) -> bool {
    let (elements, outputs) = (func.pool.operands(pattern).to_vec(), asm.outputs.len());
    let operands = outputs + asm.inputs.len();
    let suits = |(number, &element): (usize, &Rtx)| {
        let pool = &func.pool;
        let is_place = |x| matches!(pool.code(x), Code::Reg | Code::Subreg | Code::Mem);
        match (pool.code(element), pool.operands(element)) {
            (Code::Set, &[to, from]) if number < outputs => {
                pool.code(from) == Code::AsmOutput && is_place(to) && is_operand(func, target, to)
            }
            (Code::Use, &[x]) if (outputs..operands).contains(&number) => is_operand(func, target, x),
            (Code::Clobber, &[x]) => number >= operands && is_place(x) && is_operand(func, target, x),
            _ => false,
        }
    };
    elements.len() >= operands && elements.iter().enumerate().all(suits)
}

/// A register, a constant, a register plus a number, or memory, where no pattern is there to judge it.
fn is_operand(func: &mut Function, target: &dyn Target, x: Rtx) -> bool {
    let pool = &func.pool;
    let is_simple = |x| match pool.code(pool.split_offset(x).0) {
        Code::Reg | Code::Subreg => true,
        code => code.is_constant() && !pool.mentions_reg(x),
    };
    let Some((address, _)) = pool.as_mem(x) else { return is_simple(x) };
    let mode = pool.mode(x);
    (mode == Mode::BLK && pool.code(address) == Code::Scratch)
        || (pool.mode(address) == target.layout().pointer && is_simple(address))
        || target.machine().address_registers(func, mode, address).is_some()
}

/// The allocator takes the hard registers that it finds as they are. Afterwards, constraints judge them.
fn check_hard_registers(func: &mut Function, target: &dyn Target, insn: Insn) -> Checked {
    let (machine, frame, pattern) = (target.machine(), target.frame_registers(), func[insn].pattern);
    let virtuals: RegSet = [frame.frame, frame.arguments].into_iter().collect();
    let (mut mentions, mut mems) = (Vec::new(), Vec::new());
    func.pool.visit_regs(pattern, &mut |reg, x, role| mentions.push((reg, func.pool.mode(x), role)));
    for (reg, mode, role) in mentions.into_iter().filter(|it| it.0.is_hard()) {
        require(role == Role::Use || !virtuals.contains(reg), "changes a virtual register")?;
        // The allocator may move a value in any mode of its size.
        let alike = Mode::INTEGERS.into_iter().chain(Mode::FLOATS).filter(|it| it.bytes() == mode.bytes());
        let is_held = machine.registers().fixed.contains(reg)
            || alike.chain([mode]).any(|mode| machine.register_starts(mode).contains(reg));
        require(is_held || role == Role::Clobber, "has a register that cannot hold its mode")?;
    }
    func.pool.visit_mems(pattern, &mut |mem, _| mems.push((func.pool.mode(mem), func.pool.operand(mem, 0))));
    for (mode, address) in mems {
        for (x, class) in machine.address_registers(func, mode, address).unwrap_or_default() {
            let is_misplaced = !(machine.hard_registers_in(&func.pool, x) - class - virtuals).is_empty();
            require(!is_misplaced, "has a register that cannot be part of an address")?;
        }
    }
    Ok(())
}
