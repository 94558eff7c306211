//! `broadcasts`: gives an instruction the scalar itself where one of its vectors holds only copies of that.
//! For example, `vadd.vv` of a `vmv.v.x` becomes `vadd.vx`, however far away the `vmv.v.x` is and whoever else reads it.
//!
//! The length of the broadcast does not matter: its tail is unspecified, so it may as well be further copies.

use super::vector_insns::VectorInsn;
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::passes::remove_dead_code;
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, Rtx};

/// An instruction's own operands start here.
const FIRST_SOURCE: usize = 5;

pub struct FoldBroadcasts;

impl FunctionPass<Function> for FoldBroadcasts {
    fn info(&self) -> PassInfo {
        PassInfo::new("broadcasts").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if !func.pool.has_scalable() {
            return Todo::NONE;
        }
        let (ssa, mut changed) = (Ssa::new(func, cx.target), false);
        for insn in func.cfg.blocks().flat_map(|block| &func[block].insns).copied().collect::<Vec<_>>() {
            changed |= fold(cx, func, &ssa, insn).is_some();
        }
        if changed {
            let ssa = Ssa::new(func, cx.target);
            remove_dead_code(func, &ssa);
        }
        Todo::NONE
    }
}

fn fold(cx: &PassContext, func: &mut Function, ssa: &Ssa, insn: Insn) -> Option<()> {
    let (machine, operands) = (cx.target.machine(), VectorInsn::of(cx, func, insn)?.operands);
    let (code, pattern) = (func[insn].code?, func[insn].pattern);
    for number in (FIRST_SOURCE..operands.len()).rev() {
        let Some(duplicate) = broadcast_in(cx, func, ssa, operands[number]) else { continue };
        let (mut folded, scalar) = (operands.clone(), func.pool.operand(duplicate, 0));
        let constant = func.pool.as_reg(scalar).and_then(|reg| ssa.source(func, reg)).map(|(_, source)| source);
        for scalar in constant.filter(|&x| func.pool.as_int(x).is_some()).into_iter().chain([scalar]) {
            folded[number] = func.pool.with_operands(duplicate, &[scalar]);
            let pattern = machine.with_operands(&mut func.pool, code, pattern, &folded);
            if let Some(found) = machine.recognize(func, pattern).filter(|_| cx.allows("broadcasts")) {
                (func[insn].pattern, func[insn].code) = (found.pattern, Some(found.code));
                return Some(());
            }
        }
    }
    None
}

/// The `vec_duplicate` that `x` is the result of, with nothing merged in.
fn broadcast_in(cx: &PassContext, func: &Function, ssa: &Ssa, x: Rtx) -> Option<Rtx> {
    let pool = &func.pool;
    let (_, source) = ssa.source(func, pool.as_reg(x).filter(|reg| reg.is_pseudo())?)?;
    let [value, merge, ..] = pool.unpack::<5>(source, Code::Unspec)?;
    let is_plain =
        cx.target.machine().integer("UNSPEC_LANES") == Some(pool.number(source).into()) && pool.as_int(merge).is_some();
    (is_plain && pool.code(value) == Code::VecDuplicate && ssa.reads_only_values(func, value)).then_some(value)
}
