//! Applies the description's `define_split`s to every insn, and again to what they give.

use crate::diagnostics::msg;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Function, Insn, InsnCode, InsnKind};
use crate::support::cfg::Block;
use cranelift_entity::EntityRef;

/// One insn becomes no more than this many, so that a split that undoes itself is an error and not a hang.
const MOST_SPLITS: u32 = 1000;

pub struct Split {
    pub after_allocation: bool,
}

impl FunctionPass<Function> for Split {
    fn info(&self) -> PassInfo {
        if self.after_allocation {
            PassInfo::new("split2").requires(Properties::ALLOCATED)
        } else {
            PassInfo::new("split1").requires(Properties::PSEUDOS)
        }
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let first_new = func.insn_count();
        let mut pending = Vec::from_iter(func.cfg.blocks());
        let (mut splits, mut set_aside) = (0, Vec::new());
        while let Some(block) = pending.pop() {
            let (mut position, blocks) = (0, func.cfg.block_count());
            loop {
                if position == func[block].insns.len() {
                    func[block].insns.extend(set_aside.pop());
                }
                let Some(&insn) = func[block].insns.get(position) else { break };
                splits = if insn.index() < first_new { 0 } else { splits };
                let Some(code) = split(cx, func, block, position, &mut set_aside) else {
                    position += 1;
                    continue;
                };
                splits += 1;
                if splits > MOST_SPLITS {
                    let pattern = crate::rtl::text::expression(cx.target.machine(), &func.pool, func[insn].pattern);
                    cx.target.machine().blame(code, msg!("splitting {0} never ends", pattern));
                }
            }
            pending.extend((blocks..func.cfg.block_count()).map(Block::new));
        }
        Todo::NONE
    }
}

/// The rest of the block goes to `set_aside`, last first, so that the next split need not move it again.
fn split(
    cx: &PassContext,
    func: &mut Function,
    block: Block,
    position: usize,
    set_aside: &mut Vec<Insn>,
) -> Option<InsnCode> {
    let insn = func[block].insns[position];
    let (pattern, origin) = (func[insn].pattern, func[insn].origin);
    let is_instruction = matches!(func[insn].kind, InsnKind::Plain | InsnKind::Jump | InsnKind::Call(_));
    if !is_instruction || !cx.target.machine().may_split(&func.pool, pattern) {
        return None;
    }
    let mut emitter = Emitter::new(cx.target, func, origin);
    let code = cx.target.machine().split(&mut emitter, pattern)?;
    if matches!(&emitter.sequence[..], [Emitted::Insn(only)] if only.pattern == pattern) {
        return None;
    }
    hand_over_call(&mut emitter, insn);
    set_aside.extend(emitter.func[block].insns.drain(position + 1..).rev());
    let (tail, _) = emitter.replace(block, position);
    if tail != block {
        emitter.func[tail].insns.extend(set_aside.drain(..).rev());
    }
    Some(code)
}

/// If `old` is a call, gives what it passes and clobbers to the call among the emitted insns.
pub fn hand_over_call(emitter: &mut Emitter, old: Insn) {
    let (pool, kind @ InsnKind::Call(_)) = (&emitter.func.pool, &emitter.func[old].kind) else { return };
    for emitted in &mut emitter.sequence {
        if let Emitted::Insn(new) = emitted
            && pool.call_in(new.pattern).is_some()
        {
            new.kind = kind.clone();
        }
    }
}
