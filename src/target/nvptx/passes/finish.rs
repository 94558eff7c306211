//! The last steps before final: `resize`, `exit` and `local_frame`.

use super::super::{FRAME, FRAME_NAME, LOCAL_FRAME, register_bits};
use crate::pipeline::{PassContext, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Code, Function, Insn, RegSet, Rtx};
use crate::support::cfg::Cfg;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use smallvec::SmallVec;

/// A register has one width, so each `subreg` of another width becomes a register of its own, and a `cvt`.
pub fn resize_registers(cx: &mut PassContext, func: &mut Function) -> Todo {
    for &block in func.cfg.reverse_postorder().iter() {
        for insn in std::mem::take(&mut func[block].insns) {
            let mut resizer = Resizer { func: &mut *func, before: SmallVec::new(), after: SmallVec::new() };
            let (old, origin) = (resizer.func[insn].pattern, resizer.func[insn].origin);
            let pattern = resizer.pattern(old);
            let Resizer { before, after, .. } = resizer;
            for operands in before {
                let conversion = named_insn(cx, func, "resize", &operands, origin);
                func[block].insns.push(conversion);
            }
            if let Some(pattern) = pattern {
                func[insn].code = func[insn].code.filter(|_| pattern == old);
                func[insn].pattern = pattern;
                func[block].insns.push(insn);
            }
            for operands in after {
                let conversion = named_insn(cx, func, "resize", &operands, origin);
                func[block].insns.push(conversion);
            }
        }
    }
    Todo::NONE
}

/// Collects the conversions round one insn, each as a destination and a source.
struct Resizer<'a> {
    func: &'a mut Function,
    before: SmallVec<[[Rtx; 2]; 2]>,
    after: SmallVec<[[Rtx; 2]; 2]>,
}

impl Resizer<'_> {
    /// `None` if the insn is nothing but a conversion.
    fn pattern(&mut self, pattern: Rtx) -> Option<Rtx> {
        if let Some([destination, source]) = self.func.pool.unpack(pattern, Code::Set)
            && self.func.pool.code(destination) == Code::Reg
            && let Some(whole) = self.resized(source)
        {
            self.before.push([destination, whole]);
            return None;
        }
        Some(self.expression(pattern, false))
    }

    fn resized(&self, x: Rtx) -> Option<Rtx> {
        let pool = &self.func.pool;
        pool.as_lowpart(x).filter(|&whole| register_bits(pool.mode(whole)) != register_bits(pool.mode(x)))
    }

    fn expression(&mut self, x: Rtx, is_written: bool) -> Rtx {
        if let Some(whole) = self.resized(x) {
            let register = self.func.new_pseudo(self.func.pool.mode(x));
            if is_written {
                self.after.push([whole, register])
            } else {
                self.before.push([register, whole])
            }
            return register;
        }
        let is_set = self.func.pool.code(x) == Code::Set;
        let mut operands = SmallVec::<[Rtx; 4]>::from_slice(self.func.pool.operands(x));
        for (index, operand) in operands.iter_mut().enumerate() {
            *operand = self.expression(*operand, is_set && index == 0);
        }
        self.func.pool.with_operands(x, &operands)
    }
}

/// Without an `exit`, ptxas would take unreachable code to run on into the next block, and might have threads diverge there.
pub fn add_exits(cx: &mut PassContext, func: &mut Function) -> Todo {
    for &block in func.cfg.reverse_postorder().iter() {
        if func.cfg.out_edges(block).is_empty() && func.terminator(block).is_none() {
            let exit = named_insn(cx, func, "exit", &[], Origin::default());
            func[block].insns.push(exit);
        }
    }
    Todo::NONE
}

/// Sets the frame registers that the function reads.
pub fn address_frame(cx: &mut PassContext, func: &mut Function) -> Todo {
    let mut read = RegSet::EMPTY;
    for &insn in func.cfg.blocks().flat_map(|block| &func[block].insns) {
        func[insn].visit_regs(&func.pool, &mut |reg, _, _| read |= RegSet::from_iter(reg.is_hard().then_some(reg)));
    }
    if !read.is_empty() {
        let (align, size) = (func.frame.align, func.frame.size);
        let [generic, local] = [FRAME, LOCAL_FRAME].map(|reg| func.pool.reg(Mode::DI, reg));
        let mut emitter = Emitter::new(cx.target, func, Origin::default());
        let array = emitter.local_symbol(FRAME_NAME.into(), align, Some(size));
        emitter.emit_move(local, array);
        if read.contains(FRAME) {
            emitter.emit_named("cvta_local", &[generic, local]);
        }
        emitter.insert(Cfg::ENTRY, 0);
    }
    Todo::NONE
}

/// The one insn of a named pattern, in no block yet.
fn named_insn(cx: &PassContext, func: &mut Function, name: &str, operands: &[Rtx], origin: Origin) -> Insn {
    let mut emitter = Emitter::new(cx.target, func, origin);
    emitter.emit_named(name, operands);
    match &emitter.sequence[..] {
        [Emitted::Insn(data)] => emitter.func.new_insn(data.clone()),
        _ => emitter.machine().lacks(format_args!("'{name}'")),
    }
}
