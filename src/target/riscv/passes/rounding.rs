//! Switches the rounding modes that vector instructions take from registers: `frm` in the pass of that name, and `vxrm`.
//!
//! Nothing is promised of `vxrm` across a call. `frm`, though, is the program's dynamic mode, which scalar arithmetic,
//! callees and the caller all expect. It is read into a pseudo wherever it may have changed, so that pass runs before allocation.

use super::vector_insns::{VectorInsn, is_opaque, switch_modes};
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::Emitter;
use crate::rtl::mode_switching::{Setting, Step};
use crate::rtl::{Code, Function, Insn, InsnKind, Pool, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use cranelift_entity::SecondaryMap;

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Unknown,
    /// What the program has set.
    Dynamic,
    Static(u8),
}

impl Setting for Rounding {
    /// The mode afterwards.
    type Effect = Self;

    fn meet(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }

    fn satisfies(self, need: Self) -> bool {
        self == need
    }

    fn combine(self, later: Self) -> Option<Self> {
        (self == later).then_some(self)
    }

    fn switched(self, wish: Self) -> Self {
        wish
    }

    fn after(self, effect: Self) -> Self {
        effect
    }

    fn before(self, _: Self) -> Option<Self> {
        None
    }
}

/// The mode that a vector instruction takes from this register, if it takes one.
fn vector_need(cx: &PassContext, func: &mut Function, insn: Insn, register: &'static str) -> Option<Rounding> {
    let insn = VectorInsn::of(cx, func, insn)?;
    insn.which(func, "rounding", &[register])?;
    Some(insn.rounding_mode(func).map_or(Rounding::Dynamic, Rounding::Static))
}

pub fn switch_fixed_point(cx: &PassContext, func: &mut Function) {
    let describe = |func: &mut Function, insn: Insn, position: usize| Step {
        position,
        need: vector_need(cx, func, insn, "vxrm").filter(|&it| it != Rounding::Dynamic),
        is_switch: false,
        effect: is_opaque(func, insn).then_some(Rounding::Unknown),
    };
    switch_modes(cx, func, Rounding::Unknown, describe, |emitter, switch, _| {
        if let Rounding::Static(mode) = switch.to {
            let mode = emitter.int(mode.into());
            emitter.emit_named("riscv_set_vxrm", &[mode]);
        }
    });
}

pub struct SwitchFloatRounding;

impl FunctionPass<Function> for SwitchFloatRounding {
    fn info(&self) -> PassInfo {
        PassInfo::new("frm").requires(Properties::PSEUDOS)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if !func.pool.has_scalable() {
            return Todo::NONE;
        }
        let insns: Vec<Insn> = func.cfg.blocks().flat_map(|block| &func[block].insns).copied().collect();
        if !insns.into_iter().any(|insn| matches!(vector_need(cx, func, insn, "frm"), Some(Rounding::Static(_)))) {
            return Todo::NONE;
        }
        let saved = func.new_pseudo(Mode::SI);
        let describe = |func: &mut Function, insn: Insn, position: usize| Step {
            position,
            need: vector_need(cx, func, insn, "frm").or(needs_dynamic_mode(func, insn).then_some(Rounding::Dynamic)),
            is_switch: false,
            effect: may_change_mode(func, insn).then_some(Rounding::Dynamic),
        };
        let first_switch = func.insn_count();
        switch_modes(cx, func, Rounding::Dynamic, describe, |emitter, switch, _| {
            let mode = if let Rounding::Static(mode) = switch.to { emitter.int(mode.into()) } else { saved };
            emitter.emit_named("riscv_switch_frm", &[mode]);
        });
        save_dynamic_mode(cx, func, saved, first_switch);
        Todo::NONE
    }
}

fn may_change_mode(func: &Function, insn: Insn) -> bool {
    let pool = &func.pool;
    let is_volatile = |x| pool.code(pool.unpack(x, Code::Set).map_or(x, |[_, source]| source)) == Code::UnspecVolatile;
    is_opaque(func, insn) || pool.elements(func[insn].pattern).any(is_volatile)
}

fn needs_dynamic_mode(func: &Function, insn: Insn) -> bool {
    let pattern = func[insn].pattern;
    may_change_mode(func, insn)
        || matches!(func[insn].kind, InsnKind::Return(_))
        || (!func.pool.mentions_scalable(pattern) && may_round(&func.pool, pattern))
}

/// Whether `x` does more with a scalar float than move it.
fn may_round(pool: &Pool, x: Rtx) -> bool {
    let is_float = |&x: &Rtx| pool.mode(x).is_float();
    let is_move = matches!(pool.code(x), Code::Set | Code::Reg | Code::Subreg | Code::Mem | Code::ConstDouble);
    (!is_move && (is_float(&x) || pool.operands(x).iter().any(is_float)))
        || pool.operands(x).iter().any(|&it| may_round(pool, it))
}

/// Reads `frm` into `saved` at the entry and after whatever may change it, where that value is later restored.
/// The switches are the insns from `first_switch` on.
fn save_dynamic_mode(cx: &PassContext, func: &mut Function, saved: Rtx, first_switch: usize) {
    let is_switch = |insn: Insn| insn.as_u32() as usize >= first_switch;
    let changes = |func: &Function, insn: Insn| !is_switch(insn) && may_change_mode(func, insn);
    let restores = |func: &Function, insn: Insn| is_switch(insn) && func.pool.operands(func[insn].pattern) == [saved];
    let (order, mut is_wanted) = (func.cfg.reverse_postorder(), SecondaryMap::<Block, bool>::new());
    let (mut places, mut changed) = (Vec::new(), true);
    while std::mem::take(&mut changed) {
        places.clear();
        for &block in order.iter().rev() {
            let mut wanted = func.cfg.successors(block).any(|next| is_wanted[next]);
            for (position, &insn) in func[block].insns.iter().enumerate().rev() {
                if changes(func, insn) && std::mem::take(&mut wanted) {
                    places.push((block, position + 1));
                }
                wanted |= restores(func, insn);
            }
            changed |= std::mem::replace(&mut is_wanted[block], wanted) != wanted;
        }
    }
    places.extend(is_wanted[Cfg::ENTRY].then_some((Cfg::ENTRY, 0)));
    let mut after_jumps = Vec::new();
    for (block, position) in places {
        if position > func.end_of_body(block) {
            after_jumps.extend_from_slice(func.cfg.out_edges(block));
        } else {
            read_mode(cx, func, saved, block, position);
        }
    }
    for edge in after_jumps {
        let block = func.split_any_edge(edge);
        read_mode(cx, func, saved, block, 0);
    }
}

fn read_mode(cx: &PassContext, func: &mut Function, saved: Rtx, block: Block, position: usize) {
    let origin = cx.module.symbols[func.symbol].location.into();
    let mut emitter = Emitter::new(cx.target, func, origin);
    emitter.emit_named("riscv_frrm", &[saved]);
    emitter.insert(block, position);
}
