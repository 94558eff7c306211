//! `narrow`: computes in 32 bits each 64-bit value of which no more is ever read.
//!
//! Expand extends narrow integers to a word before it works on them, and on a GPU a word takes two registers.
//! Uses come before definitions in a backward walk, so narrowing one insn can narrow those that feed it.

use crate::pipeline::{PassContext, Todo};
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, Pool, Reg, Rtx};
use crate::support::mode::Mode;
use cranelift_entity::{EntitySet, SecondaryMap};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let (ssa, order) = (Ssa::new(func, cx.target), func.cfg.reverse_postorder());
    let insns: Vec<Insn> = order.iter().flat_map(|&block| func[block].insns.iter().copied()).collect();
    let mut wholly_read = EntitySet::<Reg>::new();
    wholly_read.extend(order.iter().flat_map(|&block| &func[block].phis).flat_map(|phi| phi.args.iter().copied()));
    let mut narrowed = SecondaryMap::<Reg, Option<Rtx>>::new();
    for &insn in insns.iter().rev() {
        if let Some((reg, source)) = ssa.assignment(func, insn).filter(|it| !wholly_read.contains(it.0))
            && func.pool.mode(func.pseudo(reg).rtx) == Mode::DI
        {
            narrowed[reg] = narrow(cx, func, insn, source);
        }
        note_whole_reads(&func.pool, func[insn].pattern, &mut wholly_read);
    }
    for insn in insns {
        let pattern = func[insn].pattern;
        let renamed = func.pool.rewrite(pattern, &mut |pool, x| {
            let narrow = narrowed[pool.as_reg(pool.as_subreg(x)?.0)?]?;
            pool.lowpart(pool.mode(x), narrow, Mode::SI)
        });
        if renamed != pattern {
            (func[insn].pattern, func[insn].code) = (renamed, None);
        }
    }
    Todo::NONE
}

/// Makes the insn set a new pseudo to the low half of `source`, if that is an instruction.
fn narrow(cx: &PassContext, func: &mut Function, insn: Insn, source: Rtx) -> Option<Rtx> {
    let low = match (func.pool.code(source), func.pool.operands(source).to_vec().as_slice()) {
        (Code::IfThenElse, &[condition, a, b]) => {
            let [a, b] = [a, b].map(|x| func.pool.lowpart(Mode::SI, x, Mode::DI));
            func.pool.make(Code::IfThenElse, Mode::SI, &[condition, a?, b?])
        }
        _ => func.pool.lowpart(Mode::SI, source, Mode::DI)?,
    };
    let register = func.new_pseudo(Mode::SI);
    let pattern = func.pool.set(register, low);
    let found = cx.target.machine().recognize(func, pattern).filter(|_| cx.allows("narrow"))?;
    (func[insn].pattern, func[insn].code) = (found.pattern, Some(found.code));
    Some(register)
}

fn note_whole_reads(pool: &Pool, x: Rtx, wholly_read: &mut EntitySet<Reg>) {
    let is_low_half = pool.as_lowpart(x).is_some() && pool.mode(x).is_int() && pool.mode(x).bits() <= 32;
    if let Some(reg) = pool.as_reg(x) {
        wholly_read.insert(reg);
    } else if !is_low_half {
        pool.operands(x).iter().for_each(|&operand| note_whole_reads(pool, operand, wholly_read));
    }
}
