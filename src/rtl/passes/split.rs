//! Applies the description's `define_split`s to every insn, and again to what they give.

use crate::diagnostics::msg;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Function, Insn, InsnCode, InsnKind};
use crate::support::cfg::Block;
use cranelift_entity::{EntityRef, EntitySet};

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
        let mut pending = Vec::from_iter(func.cfg.blocks().rev());
        let (mut splits, mut set_aside) = (0, Vec::new());
        // Whether an insn splits depends only on its pattern, and after allocation many are alike.
        let mut unsplit = EntitySet::with_capacity(func.pool.count());
        while let Some(block) = pending.pop() {
            let (mut position, blocks) = (0, func.cfg.block_count());
            loop {
                if position == func[block].insns.len() {
                    func[block].insns.extend(set_aside.pop());
                }
                let Some(&insn) = func[block].insns.get(position) else { break };
                splits = if insn.index() < first_new { 0 } else { splits };
                let pattern = func[insn].pattern;
                let is_new = is_instruction(&func[insn].kind) && !unsplit.contains(pattern);
                let Some(code) = is_new.then(|| split(cx, func, block, position, &mut set_aside)).flatten() else {
                    unsplit.extend(is_new.then_some(pattern));
                    position += 1;
                    continue;
                };
                splits += 1;
                if splits > MOST_SPLITS {
                    let pattern = crate::rtl::text::expression(cx.target.machine(), &func.pool, pattern);
                    cx.target.machine().blame(code, msg!("splitting {0} never ends", pattern));
                }
            }
            pending.extend((blocks..func.cfg.block_count()).map(Block::new));
        }
        Todo::NONE
    }
}

fn is_instruction(kind: &InsnKind) -> bool {
    matches!(kind, InsnKind::Plain | InsnKind::Jump | InsnKind::Call(_))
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
    if !cx.target.machine().may_split(&func.pool, pattern) {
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
