//! Hardware loops: makes one `doloop_end` of a counter's step and the branch that tests it.
//!
//! `ivopts` has left such a loop as `n = phi (count, next) ... next = n - 1; if (n != 0) goto header`. The new jump steps
//! `n` in place, which ends SSA form for it, so this runs late.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Function, Insn, InsnCode, InsnKind, Reg};
use crate::support::cfg::{Block, Edge};
use crate::support::mode::Mode;

pub struct Doloop;

impl FunctionPass<Function> for Doloop {
    fn info(&self) -> PassInfo {
        PassInfo::new("doloop").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.branch_count_reg
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let Some(code) = cx.target.machine().named("doloop_end") else { return Todo::NONE };
        let ssa = Ssa::new(func, cx.target);
        for &block in func.cfg.reverse_postorder().iter() {
            if let Some(countdown) = Countdown::ending(func, &ssa, block).filter(|_| cx.allows("doloop")) {
                countdown.fuse(cx, func, code);
            }
        }
        Todo::NONE
    }
}

/// A counter that nothing reads but its step and its test.
struct Countdown {
    counter: Reg,
    /// Its position among the header's phis.
    phi: usize,
    step: Insn,
    branch: Insn,
    back: Edge,
}

impl Countdown {
    fn ending(func: &Function, ssa: &Ssa, latch: Block) -> Option<Self> {
        let (pool, branch) = (&func.pool, func.terminator(latch).filter(|&it| func[it].kind == InsnKind::Jump)?);
        let [_, choice] = pool.unpack(func[branch].pattern, Code::Set)?;
        let [test, _, otherwise] = pool.unpack(choice, Code::IfThenElse)?;
        let [tested, zero] = pool.unpack(test, Code::Ne).or_else(|| pool.unpack(test, Code::Eq))?;
        let counter = pool.as_reg(tested).filter(|reg| reg.is_pseudo() && pool.as_int(zero) == Some(0))?;
        let jumps_if_zero = (pool.code(test) == Code::Eq) == (pool.code(otherwise) == Code::Pc);
        let back = *func.cfg.out_edges(latch).get(usize::from(jumps_if_zero))?;
        let Definition::Phi(phi) = ssa[counter].definition else { return None };
        let header = Some(func.cfg.target(back)).filter(|&it| it == ssa[counter].block)?;
        let next = func[header].phis[phi as usize].args[func.cfg.predecessor_index(back)];
        let (step, source) = ssa.source(func, next)?;
        (pool.split_offset(source) == (tested, -1) && ssa[counter].uses == 2 && ssa[next].uses == 1).then_some(Self {
            counter,
            phi: phi as usize,
            step,
            branch,
            back,
        })
    }

    fn fuse(self, cx: &PassContext, func: &mut Function, code: InsnCode) {
        let operands = [func.pseudo(self.counter).rtx, func.pool.numbered(Code::Successor, Mode::VOID, &[], 0)];
        let (machine, origin) = (cx.target.machine(), func[self.branch].origin);
        let mut emitter = Emitter::new(cx.target, func, origin);
        let is_generated =
            machine.accepts(emitter.func, code, 0, operands[0]) && machine.generate(&mut emitter, code, &operands);
        let (true, [Emitted::Insn(jump)]) = (is_generated, &emitter.sequence[..]) else { return };
        let pattern = jump.pattern;
        (func[self.branch].pattern, func[self.branch].code) = (pattern, None);
        func.remove(self.step);
        let (latch, header) = (func.cfg.source(self.back), func.cfg.target(self.back));
        let position = func.cfg.predecessor_index(self.back);
        func[header].phis[self.phi].args[position] = self.counter;
        if func.cfg.out_edges(latch)[0] != self.back {
            func.cfg.swap_successors(latch);
        }
    }
}
