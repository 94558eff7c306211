//! `dfsrm`: deletes a write of the rounding mode that repeats the one before it.
//!
//! A call, an `asm` or any other volatile operation may change the mode, so each makes the pass forget it.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::{Code, Function, InsnKind, Rtx};
use crate::support::cfg::Block;
use cranelift_entity::SecondaryMap;

pub struct DeleteRoundingWrites;

impl FunctionPass<Function> for DeleteRoundingWrites {
    fn info(&self) -> PassInfo {
        PassInfo::new("dfsrm").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        super::is_on(options, "delete-fsrm")
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let Some(write) = cx.target.machine().integer("UNSPECV_FSRM") else { return Todo::NONE };
        // The constant mode at the end of each block. It is unknown along an edge from a block that is yet to come.
        let mut at_ends = SecondaryMap::<Block, Option<Rtx>>::new();
        for &block in func.cfg.reverse_postorder().iter() {
            let arriving = func.cfg.predecessors(block).map(|previous| at_ends[previous]);
            let mut mode = arriving.reduce(|a, b| a.filter(|_| a == b)).flatten();
            for position in 0..func[block].insns.len() {
                let insn = func[block].insns[position];
                let (pool, pattern) = (&func.pool, func[insn].pattern);
                if pool.code(pattern) == Code::UnspecVolatile && i64::from(pool.number(pattern)) == write {
                    let new = Some(pool.operand(pattern, 0)).filter(|&value| pool.as_int(value).is_some());
                    if std::mem::replace(&mut mode, new) == new && new.is_some() && cx.allows("dfsrm") {
                        cx.detail(format_args!("{insn} is redundant"));
                        func.remove(insn);
                    }
                } else if pool.has_side_effects(pattern) || matches!(func[insn].kind, InsnKind::Asm(_)) {
                    mode = None;
                }
            }
            at_ends[block] = mode;
        }
        Todo::NONE
    }
}
