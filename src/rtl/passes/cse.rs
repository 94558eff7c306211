//! Common subexpressions and copies among the insns that expand made: addresses, constants, extensions.
//!
//! Expressions are hash-consed, so one walk down the dominator tree finds every repeat. Known bits then show which
//! masks and extensions change nothing. A cheap constant is shared only between calls within a block: building it again
//! costs no more than a move, and keeping it could cost a register.

use super::dce::remove_dead_code;
use crate::md::SIMPLE_COST;
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::bits::KnownBits;
use crate::rtl::select::Selector;
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, InsnKind, Reg, Rtx};
use crate::support::cfg::Block;
use crate::support::dominators::Dominators;
use crate::support::mode::Mode;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;
use std::sync::Arc;

pub struct Cse;

impl FunctionPass<Function> for Cse {
    fn info(&self) -> PassInfo {
        PassInfo::new("cse").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.forward_propagate
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let ssa = Ssa::new(func, cx.target);
        let mut walk = Walk {
            selector: Selector::new(cx),
            bits: KnownBits::new(func, &ssa),
            dominators: func.cfg.dominators(),
            ssa,
            copies: side_table(func.reg_count()),
            available: HashMap::with_capacity(func.reg_count() / 2),
            stretch: 0,
        };
        for &block in func.cfg.dominators().preorder() {
            walk.stretch += 1;
            for index in 0..func[block].insns.len() {
                walk.visit(cx, func, func[block].insns[index], block);
            }
        }
        walk.propagate_into_phis(func);
        // Only the counts of uses are out of date, and those play no part in this.
        remove_dead_code(func, &walk.ssa);
        Todo::NONE
    }
}

struct Walk<'a> {
    selector: Selector<'a>,
    ssa: Ssa,
    bits: KnownBits,
    dominators: Arc<Dominators>,
    /// The pseudo, or low part of one, that a pseudo is a copy of.
    copies: SecondaryMap<Reg, Option<Rtx>>,
    /// The pseudo that last got each value, and the stretch in which it did.
    available: HashMap<(Rtx, Mode), (Reg, u32)>,
    /// Numbers the runs of insns between block starts and calls.
    stretch: u32,
}

impl Walk<'_> {
    fn visit(&mut self, cx: &PassContext, func: &mut Function, insn: Insn, block: Block) {
        self.propagate_into(func, insn);
        self.stretch += u32::from(func[insn].call().is_some());
        let Some((reg, source)) = self.ssa.assignment(func, insn) else { return };
        let source = self.simplify(func, insn, reg, source);
        if !self.ssa.is_pure(func, source) {
            return;
        }
        let destination = func.pseudo(reg).rtx;
        let whole = func
            .pool
            .as_lowpart(source)
            .filter(|&whole| func.pool.mode(whole).is_int() && func.pool.mode(source).is_int());
        if func.pool.as_reg(whole.unwrap_or(source)).is_some_and(Reg::is_pseudo) {
            return self.record_copy(func, reg, source);
        }
        let key = (source, func.pool.mode(destination));
        if let Some(&(earlier, stretch)) = self.available.get(&key)
            && self.dominators.dominates(self.ssa[earlier].block, block)
            && (stretch == self.stretch || self.is_worth_keeping(func, insn, source))
            && cx.allows("rtl_cse")
        {
            return self.record_copy(func, reg, func.pseudo(earlier).rtx);
        }
        self.available.insert(key, (reg, self.stretch));
    }

    fn is_worth_keeping(&self, func: &mut Function, insn: Insn, source: Rtx) -> bool {
        let (base, _) = func.pool.split_offset(source);
        let is_constant = !func.pool.mentions_reg(source) || func.pool.as_reg(base).is_some_and(Reg::is_hard);
        !is_constant || self.selector.cost(func, insn) > SIMPLE_COST
    }

    fn record_copy(&mut self, func: &mut Function, reg: Reg, source: Rtx) {
        self.copies[reg] = Some(source);
        if let Some(original) = func.pool.as_reg(source) {
            let copy = *func.pseudo(reg);
            let original = func.pseudo_mut(original);
            original.is_pointer |= copy.is_pointer;
        }
    }

    /// Gives the source that the insn has afterwards.
    fn simplify(&mut self, func: &mut Function, insn: Insn, reg: Reg, source: Rtx) -> Rtx {
        let alternatives = self.bits.alternatives(func, source);
        for (index, alternative) in alternatives.into_iter().enumerate() {
            // The first alternative has fewer operations, so it wins a tie.
            if let Some(alternative) = alternative.filter(|&alternative| alternative != source)
                && let Some(choice) = self.selector.choose_set(func, func.pseudo(reg).rtx, alternative)
                && choice.cost < self.selector.cost(func, insn) + u32::from(index == 0)
            {
                choice.apply(func, insn);
                return alternative;
            }
        }
        source
    }

    fn propagate_into(&mut self, func: &mut Function, insn: Insn) {
        let pattern = func[insn].pattern;
        let is_asm = matches!(func[insn].kind, InsnKind::Asm(_));
        let mut has_copies = false;
        func.pool.visit_regs(pattern, &mut |reg, _, _| has_copies |= self.copies[reg].is_some());
        if !has_copies || is_asm {
            return;
        }
        let Some(replaced) = func.pool.substitute(pattern, &|reg| self.copies[reg]) else { return };
        // A jump whose condition folded away no longer fits its edges.
        let source_code = |x| func.pool.single_set(x).map(|[_, source]| func.pool.code(source) == Code::IfThenElse);
        if func[insn].ends_block() && source_code(pattern) != source_code(replaced) {
            return;
        }
        if let Some(choice) = self.selector.choose(func, replaced) {
            choice.apply(func, insn);
        }
    }

    fn propagate_into_phis(&self, func: &mut Function) {
        for &block in self.dominators.preorder() {
            let mut phis = std::mem::take(&mut func[block].phis);
            for arg in phis.iter_mut().flat_map(|phi| &mut phi.args) {
                let original = self.copies[*arg].and_then(|copy| func.pool.as_reg(copy));
                *arg = original.unwrap_or(*arg);
            }
            func[block].phis = phis;
        }
    }
}
