//! Applies the description's `define_peephole2`s, in one forward pass over each block.
//!
//! After a replacement it steps back, so that what one peephole makes can be a part of the next.

use super::emulate::emulate_replacement;
use super::split::{Split, hand_over_call};
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::live::{Liveness, RegEffects};
use crate::rtl::{Function, InsnKind, RegSet, Rtx};
use crate::support::cfg::Block;
use smallvec::SmallVec;

/// A block gets this many replacements for each of its insns, which stops peepholes that undo each other.
const REPLACEMENTS_PER_INSN: usize = 4;

pub struct Peephole2;

impl FunctionPass<Function> for Peephole2 {
    fn info(&self) -> PassInfo {
        PassInfo::new("peephole2").requires(Properties::ALLOCATED)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.peephole2
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let window = cx.target.machine().peephole_window();
        if window > 0 {
            let liveness = Liveness::new(cx.target, func);
            for &block in func.cfg.reverse_postorder().iter() {
                improve(cx, func, block, &liveness, window);
            }
            if cx.options.emulates_overlays() {
                return Split { after_allocation: true }.execute(cx, func);
            }
        }
        Todo::NONE
    }
}

fn improve(cx: &PassContext, func: &mut Function, block: Block, liveness: &Liveness, window: usize) {
    let machine = cx.target.machine();
    let usable = machine.registers().all - machine.registers().call_saved - liveness.always;
    let mut live: Vec<RegSet> = liveness.within(machine, func, block);
    let (mut position, mut budget) = (0, REPLACEMENTS_PER_INSN * func[block].insns.len());
    while position < func[block].insns.len() && budget > 0 {
        let insns = func[block].insns[position..].iter().take(window);
        let insns = insns.take_while(|&&insn| !matches!(func[insn].kind, InsnKind::Asm(_) | InsnKind::Return(_)));
        let patterns: SmallVec<[Rtx; 8]> = insns.map(|&insn| func[insn].pattern).collect();
        let origin = func[func[block].insns[position]].origin;
        let mut emitter = Emitter::new(cx.target, func, origin);
        let replaced =
            replace(&mut emitter, cx.options, &patterns, &live[position..=position + patterns.len()], usable);
        let Some(count) =
            replaced.filter(|&count| keeps_the_graph(&emitter, block, position + count) && cx.allows("peephole2"))
        else {
            position += 1;
            continue;
        };
        let old = emitter.func[block].insns[position..position + count].to_vec();
        old.iter().for_each(|&insn| hand_over_call(&mut emitter, insn));
        emitter.func[block].insns.drain(position..position + count);
        let (_, end) = emitter.insert(block, position);
        live.splice(position..position + count, std::iter::repeat_n(RegSet::EMPTY, end - position));
        for at in (position..end).rev() {
            live[at] = RegEffects::of(machine, func, func[block].insns[at]).live_before(live[at + 1]) | liveness.always;
        }
        (position, budget) = (position.saturating_sub(window - 1), budget - 1);
    }
}

/// Emits a replacement for the first insns of `window`, and says for how many. Under emulation the overlays' peepholes
/// are tried too, and what they make is emulated at once.
fn replace(emitter: &mut Emitter, options: &Options, window: &[Rtx], live: &[RegSet], usable: RegSet) -> Option<usize> {
    let machine = emitter.machine();
    if options.emulates_overlays() {
        let ignored = std::mem::replace(&mut emitter.func.ignores_overlays, false);
        let count = machine.peephole(emitter, window, live, usable);
        emitter.func.ignores_overlays = ignored;
        let count = count?;
        let free = live[..=count].iter().fold(usable, |free, &live| free - live);
        let written = emitter.sequence.iter().fold(RegSet::EMPTY, |set, emitted| match emitted {
            Emitted::Insn(insn) => set | machine.hard_registers_in(&emitter.func.pool, insn.pattern),
            _ => set,
        });
        if emulate_replacement(emitter, options, free - written).is_some() {
            return Some(count);
        }
        emitter.sequence.clear();
    }
    machine.peephole(emitter, window, live, usable)
}

/// The replacement has no labels, and ends in a jump just if the insns before `end` do.
fn keeps_the_graph(emitter: &Emitter, block: Block, end: usize) -> bool {
    let had_jump = emitter.func[emitter.func[block].insns[end - 1]].kind == InsnKind::Jump;
    let last = emitter.sequence.len().checked_sub(1).filter(|_| had_jump);
    let fits =
        |(index, it): (usize, &Emitted)| matches!(it, Emitted::Insn(new) if new.ends_block() == (Some(index) == last));
    last.is_some() == had_jump && emitter.sequence.iter().enumerate().all(fits)
}
