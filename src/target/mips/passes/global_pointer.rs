//! Keeps `$gp` pointing at the global offset table wherever an insn reads that.
//!
//! Until after allocation such insns do not mention `$gp`, and only have the attribute `got`. So they are shared, hoisted and
//! computed again like any constant. `gp_restore` then reloads `$gp` after each call that one of them may follow, `split2`
//! spells their use of it out, and `gp_setup` computes it at the entry of a function that has any.

use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::Emitter;
use crate::rtl::live::RegEffects;
use crate::rtl::{Function, Insn, InsnKind};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::target::frame::FrameBase;
use crate::target::mips::GP;
use crate::target::mips::frame::GLOBAL_POINTER_DEPTH;
use cranelift_entity::EntitySet;

pub struct Restore;

impl FunctionPass<Function> for Restore {
    fn info(&self) -> PassInfo {
        PassInfo::new("gp_restore").requires(Properties::ALLOCATED)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let readers = table_readers(cx, func);
        let needy = blocks_that_need_it_on_entry(func, &readers);
        for &block in func.cfg.reverse_postorder().iter() {
            let mut is_needed = func.cfg.successors(block).any(|next| needy.contains(next));
            for position in (0..func[block].insns.len()).rev() {
                let insn = func[block].insns[position];
                if func[insn].call().is_some() && is_needed {
                    let origin = func[insn].origin;
                    let mut emitter = Emitter::new(cx.target, func, origin);
                    let place = FrameBase { reg: cx.target.frame_registers().arguments, offset: -GLOBAL_POINTER_DEPTH };
                    let (register, slot) =
                        (emitter.func.pool.reg(Mode::SI, GP), place.save_slot(&mut emitter, Mode::SI));
                    emitter.emit_set(register, slot);
                    emitter.insert(block, position + 1);
                }
                is_needed |= readers.contains(insn);
            }
        }
        Todo::NONE
    }
}

fn table_readers(cx: &PassContext, func: &mut Function) -> EntitySet<Insn> {
    let (machine, mut readers) = (cx.target.machine(), EntitySet::new());
    let Some(got) = machine.attribute_id("got") else { return readers };
    for insn in func.cfg.blocks().flat_map(|block| func[block].insns.clone()).collect::<Vec<_>>() {
        if matches!(func[insn].kind, InsnKind::Plain | InsnKind::Call(_))
            && let Some(code) = machine.recognize_insn(func, insn)
            && machine.attribute(func, got, code, func[insn].pattern) != 0
        {
            readers.insert(insn);
        }
    }
    readers
}

/// Those from which a reader can be reached. A call on the way changes nothing, since a prologue before it may save `$gp`.
fn blocks_that_need_it_on_entry(func: &Function, readers: &EntitySet<Insn>) -> EntitySet<Block> {
    let reads = |&block: &Block| func[block].insns.iter().any(|&insn| readers.contains(insn));
    let (mut pending, mut needy) = (Vec::from_iter(func.cfg.blocks().filter(reads)), EntitySet::new());
    while let Some(block) = pending.pop() {
        if needy.insert(block) {
            pending.extend(func.cfg.predecessors(block));
        }
    }
    needy
}

pub struct SetUp;

impl FunctionPass<Function> for SetUp {
    fn info(&self) -> PassInfo {
        PassInfo::new("gp_setup").requires(Properties::FRAMED)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let reads_it = |&insn: &Insn| RegEffects::of(cx.target.machine(), func, insn).reads.contains(GP);
        if func.cfg.blocks().any(|block| func[block].insns.iter().any(reads_it)) {
            let location = cx.module.symbols[func.symbol].location;
            let mut emitter = Emitter::new(cx.target, func, location.into());
            emitter.emit_named("load_global_pointer", &[]);
            emitter.insert(Cfg::ENTRY, 0);
        }
        Todo::NONE
    }
}
