//! What the passes for vector state share: reading an insn's attributes, and putting switches into a function.

use crate::md::Operands;
use crate::pipeline::PassContext;
use crate::rtl::emit::Emitter;
use crate::rtl::mode_switching::{self, BlockSteps, Setting, Step, Switch};
use crate::rtl::{Function, Insn, InsnCode, InsnKind, Rtx};
use crate::support::cfg::Block;
use crate::target::riscv::vector::ROUNDING_SHIFT;
use cranelift_entity::SecondaryMap;

/// The operands that every instruction with a length has in these places.
pub const LENGTH: usize = 3;
pub const CONTROL: usize = 4;

/// An instruction that mentions a vector mode.
pub struct VectorInsn<'a> {
    cx: &'a PassContext<'a>,
    code: InsnCode,
    pub pattern: Rtx,
    pub operands: Operands,
}

impl<'a> VectorInsn<'a> {
    pub fn of(cx: &'a PassContext<'a>, func: &mut Function, insn: Insn) -> Option<Self> {
        let machine = cx.target.machine();
        if func[insn].kind != InsnKind::Plain || !func.pool.mentions_scalable(func[insn].pattern) {
            return None;
        }
        let code = machine.recognize_insn(func, insn)?;
        let pattern = func[insn].pattern;
        Some(Self { cx, code, pattern, operands: machine.operands(&func.pool, code, pattern) })
    }

    pub fn number(&self, func: &mut Function, attribute: &str) -> i64 {
        let machine = self.cx.target.machine();
        machine.attribute_id(attribute).map_or(0, |id| machine.attribute(func, id, self.code, self.pattern))
    }

    /// The one of `values` that an attribute has, if any.
    pub fn which(&self, func: &mut Function, attribute: &str, values: &[&'static str]) -> Option<&'static str> {
        let (machine, number) = (self.cx.target.machine(), self.number(func, attribute));
        let id = machine.attribute_id(attribute)?;
        values.iter().copied().find(|value| machine.attribute_value(id, value) == Some(number))
    }

    pub fn control(&self, func: &Function) -> i64 {
        self.operands.get(CONTROL).and_then(|&x| func.pool.as_int(x)).unwrap_or(0)
    }

    /// The static rounding mode, if the instruction has one.
    pub fn rounding_mode(&self, func: &Function) -> Option<u8> {
        ((self.control(func) >> ROUNDING_SHIFT) as u8).checked_sub(1)
    }
}

/// A call or an `asm` may do anything to the vector state.
pub fn is_opaque(func: &Function, insn: Insn) -> bool {
    matches!(func[insn].kind, InsnKind::Call(_) | InsnKind::Asm(_))
}

/// Switches one piece of state throughout a function. `describe` gives the step of the insn at a position.
pub fn switch_modes<S: Setting>(
    cx: &PassContext,
    func: &mut Function,
    entry: S,
    mut describe: impl FnMut(&mut Function, Insn, usize) -> Step<S>,
    mut emit: impl FnMut(&mut Emitter, &Switch<S>, Option<Insn>),
) {
    let mut blocks = SecondaryMap::<Block, Option<BlockSteps<S>>>::new();
    for &block in func.cfg.reverse_postorder().iter() {
        let all = (0..).zip(func[block].insns.clone()).map(|(position, insn)| describe(func, insn, position));
        let steps = all.filter(|step| step.need.is_some() || step.effect.is_some()).collect();
        blocks[block] = Some(BlockSteps { steps, end: func.end_of_body(block) });
    }
    let describe = |block| blocks[block].take().expect("each block is described once");
    for (block, switches) in mode_switching::plan(&func.cfg, entry, cx.options.optimize(), describe) {
        let (insns, mut switches) = (std::mem::take(&mut func[block].insns), switches.iter().peekable());
        let mut origin = Default::default();
        for (position, insn) in insns.into_iter().map(Some).chain([None]).enumerate() {
            origin = insn.map_or(origin, |insn| func[insn].origin);
            let mut kept = insn;
            while let Some(switch) = switches.next_if(|switch| switch.position == position) {
                let mut emitter = Emitter::new(cx.target, func, origin);
                emit(&mut emitter, switch, kept.take_if(|_| switch.replaces));
                let end = emitter.func[block].insns.len();
                emitter.insert(block, end);
            }
            func[block].insns.extend(kept);
        }
    }
}
