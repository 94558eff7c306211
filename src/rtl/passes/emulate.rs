//! `-fmd-emulate`: replaces each insn that needs an overlay by built-in instructions that compute its RTL.
//!
//! Selection is over by now, so the program shows what the new instructions would do and how often. A fixed register that
//! an overlay adds becomes a variable. With or without that flag, the description's stand-ins are lowered in the same way.
//!
//! Invariant: no later pass leaves an instruction of a kind that this one replaced.

use crate::diagnostics::{Message, msg};
use crate::md::Machine;
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Computer, Emitted, Emitter};
use crate::rtl::{Function, InsnCode, InsnKind, MemAttrs, Pool, Reg, RegSet, Rtx, Stage, SymbolFlags, SymbolInfo};
use crate::support::arith::BinaryOp;
use crate::support::memory::Align;
use crate::support::mode::Mode;

pub struct Emulate;

impl FunctionPass<Function> for Emulate {
    fn info(&self) -> PassInfo {
        PassInfo::new("emulate").requires(Properties::PSEUDOS)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let machine = cx.target.machine();
        if !machine.has_emulable_parts() {
            return Todo::NONE;
        }
        // From the back, so that new insns and blocks move nothing that is still to be replaced.
        let places = func
            .cfg
            .blocks()
            .flat_map(|block| func[block].insns.iter().enumerate().rev().map(move |(at, &insn)| (block, at, insn)));
        let places: Vec<_> = places.collect();
        let codes: Vec<Option<InsnCode>> = places.iter().map(|place| machine.recognize_insn(func, place.2)).collect();
        func.ignores_stand_ins = true;
        func.ignores_overlays |= cx.options.emulates_overlays();
        for ((block, position, insn), code) in places.into_iter().zip(codes) {
            let (pattern, origin) = (func[insn].pattern, func[insn].origin);
            let Some(code) = code.filter(|&code| is_unavailable(machine, func, pattern, code)) else { continue };
            let is_call = matches!(func[insn].kind, InsnKind::Call(_));
            let mut emitter = Emitter::new(cx.target, func, origin);
            let emulated =
                if is_call { Err(msg!("it is a call")) } else { emulate(&mut emitter, cx.options, code, pattern) };
            if let Err(reason) = emulated {
                machine.blame(code, msg!("cannot emulate '{0}': {1}", machine.title(code), reason));
            }
            emitter.replace(block, position);
        }
        Todo::NONE
    }
}

/// A built-in instruction may need an overlay too, for its address or its predicate.
fn is_unavailable(machine: &Machine, func: &mut Function, pattern: Rtx, code: InsnCode) -> bool {
    let definition = machine.pattern(code);
    definition.is_stand_in
        || (func.ignores_overlays && (definition.is_emulable || machine.recognize(func, pattern).is_none()))
}

fn emulate(emitter: &mut Emitter, options: &Options, code: InsnCode, pattern: Rtx) -> Result<(), Message> {
    let (machine, pointer) = (emitter.machine(), emitter.pointer_mode());
    if options.flags.md_count && machine.pattern(code).is_emulable && !machine.pattern(code).is_stand_in {
        let counter = variable(&mut emitter.func.pool, pointer, machine.counter_symbol(code), Mode::DI);
        let address = emitter.force_reg(pointer, emitter.func.pool.operand(counter, 0));
        let counter = emitter.func.pool.with_operands(counter, &[address]);
        let count = emitter.load(counter, None);
        let count = emitter.binary_constant(BinaryOp::Add, Mode::DI, count, 1);
        emitter.store(counter, count);
    }
    let pattern = emitter.func.pool.rewrite(pattern, &mut |pool, x| {
        let (name, mode) = (machine.register_symbol(pool.as_reg(x)?)?, pool.mode(x));
        Some(variable(pool, pointer, name, mode))
    });
    Computer::new(emitter).pattern(pattern)
}

/// One of the 64-bit variables that the description's prelude defines.
fn variable(pool: &mut Pool, pointer: Mode, name: String, mode: Mode) -> Rtx {
    let align = Align::of(8);
    let info = SymbolInfo { name: name.into(), flags: SymbolFlags::empty(), thread_local: None, align, size: Some(8) };
    let address = pool.symbol(pointer, info);
    pool.mem(mode, address, MemAttrs::aligned(align))
}

/// Emulates what a peephole has emitted, with the `free` registers for temporaries.
/// Gives `None` if that would take more registers, a branch, a call or stack space.
pub fn emulate_replacement(emitter: &mut Emitter, options: &Options, free: RegSet) -> Option<()> {
    let (machine, stage, frame) = (emitter.machine(), emitter.func.stage, emitter.func.frame.clone());
    let mut insns = Vec::new();
    for emitted in std::mem::take(&mut emitter.sequence) {
        let Emitted::Insn(insn) = emitted else { return None };
        emitter.func.ignores_overlays = false;
        let code = machine.recognize(emitter.func, insn.pattern).map(|found| found.code);
        emitter.func.ignores_overlays = true;
        insns.push((code.filter(|&code| is_unavailable(machine, emitter.func, insn.pattern, code)), insn));
    }
    if insns.iter().all(|(code, _)| code.is_none()) {
        emitter.sequence.extend(insns.into_iter().map(|(_, insn)| Emitted::Insn(insn)));
        return Some(());
    }
    emitter.func.stage = Stage::Pseudos;
    let emulated = insns.into_iter().try_for_each(|(code, insn)| match code {
        _ if insn.kind != InsnKind::Plain => None,
        Some(code) => emulate(emitter, options, code, insn.pattern).ok(),
        None => {
            emitter.emit(insn.kind, insn.pattern);
            Some(())
        }
    });
    emitter.func.stage = stage;
    let keeps_frame = std::mem::replace(&mut emitter.func.frame, frame).size == emitter.func.frame.size;
    emulated.filter(|()| keeps_frame).and_then(|()| assign_temporaries(emitter, free))
}

/// Gives each pseudo of a straight sequence a register, from its first mention to its last.
fn assign_temporaries(emitter: &mut Emitter, mut free: RegSet) -> Option<()> {
    let (machine, func) = (emitter.machine(), &mut *emitter.func);
    let mut insns = Vec::new();
    for emitted in &mut emitter.sequence {
        let Emitted::Insn(insn) = emitted else { return None };
        let mut pseudos = Vec::new();
        func.pool.visit_regs(insn.pattern, &mut |reg, x, _| pseudos.extend(reg.is_pseudo().then_some(x)));
        free = free - machine.hard_registers_in(&func.pool, insn.pattern);
        insns.push((insn, pseudos));
    }
    let mut homes: Vec<(Rtx, Reg)> = Vec::new();
    for index in 0..insns.len() {
        homes.retain(|(pseudo, _)| insns[index..].iter().any(|(_, pseudos)| pseudos.contains(pseudo)));
        let (insn, pseudos) = &mut insns[index];
        for &pseudo in pseudos.iter() {
            if homes.iter().all(|home| home.0 != pseudo) {
                let taken = homes.iter().map(|home| home.1).collect();
                homes.push((pseudo, pick_register(machine, free - taken, func.pool.mode(pseudo))?));
            }
        }
        let pattern = func.pool.rewrite(insn.pattern, &mut |pool, x| {
            let (whole, mode) = (pool.as_lowpart(x).unwrap_or(x), pool.mode(x));
            homes.iter().find(|home| home.0 == whole).map(|home| pool.reg(mode, home.1))
        });
        let found = machine.recognize(func, pattern).filter(|_| insn.kind == InsnKind::Plain)?;
        (insn.pattern, insn.code) = (found.pattern, Some(found.code));
    }
    Some(())
}

fn pick_register(machine: &Machine, free: RegSet, mode: Mode) -> Option<Reg> {
    let (able, general) = (free & machine.register_starts(mode), machine.registers().general);
    let own_bank = Some(able - general).filter(|set| mode.is_float() && !set.is_empty());
    own_bank.unwrap_or(able & general).iter().find(|&reg| machine.register_count(reg, mode) == 1)
}
