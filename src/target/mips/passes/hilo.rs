//! `hilo`: deletes a multiplication or division whose results are still in HI and LO.
//!
//! Until after allocation a quotient and a remainder, or the halves of a product, are separate insns. Each is then split
//! into the operation and a move from HI or LO, so that `a / b` and `a % b` repeat the same `div`.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::live::RegEffects;
use crate::rtl::{Function, InsnKind, RegSet, Rtx};
use crate::target::mips::HI_AND_LO;

pub struct ShareResults;

impl FunctionPass<Function> for ShareResults {
    fn info(&self) -> PassInfo {
        PassInfo::new("hilo").requires(Properties::ALLOCATED)
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        for &block in func.cfg.reverse_postorder().iter() {
            // The last operation, and the registers that have to stay as they are for it to count.
            let mut latest = None::<(Rtx, RegSet)>;
            for position in 0..func[block].insns.len() {
                let insn = func[block].insns[position];
                let (pattern, effects) = (func[insn].pattern, RegEffects::of(cx.target.machine(), func, insn));
                if func[insn].kind != InsnKind::Plain {
                    latest = None;
                } else if latest.is_some_and(|(earlier, _)| earlier == pattern) && cx.allows("hilo") {
                    cx.detail(format_args!("{insn} is redundant"));
                    func.remove(insn);
                } else if effects.writes == HI_AND_LO && !effects.reads.intersects(HI_AND_LO) {
                    latest = Some((pattern, effects.reads | HI_AND_LO));
                } else {
                    latest = latest.filter(|(_, watched)| !watched.intersects(effects.writes));
                }
            }
        }
        Todo::NONE
    }
}
