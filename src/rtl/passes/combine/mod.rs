//! Combine: replaces an insn, and the insns that feed it, by something cheaper that the description has.
//!
//! For each insn it substitutes the definitions of its operands, one more at a time, folds, and asks the recognizer
//! about every spelling of the result, whole or cut in two. The search goes on past shapes that are no instruction as long
//! as some pattern nests their operations that way, so a pattern of eight operations is found without stepping stones.
//! A replacement has to cost less than the insn together with the definitions that die with it.
//!
//! Expressions are immutable, so a failed try needs no undoing.
//! Not here: patterns with several sets, which `define_peephole2` and the auto-increment pass make.

mod shapes;

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::select::{Choice, Selector};
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Function, Insn, InsnKind, Pool, Reg, Role, Rtx};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::loops::Loops;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::support::side_table;
use crate::target::Target;
use cranelift_entity::SecondaryMap;
use shapes::{Shapes, contains, count_side_effects, is_field_code, spellings};
use smallvec::SmallVec;
use std::sync::Arc;

/// The most substitutions tried for one insn.
const MOST_TRIES: usize = 48;

pub struct Combine;

impl FunctionPass<Function> for Combine {
    fn info(&self) -> PassInfo {
        PassInfo::new("combine").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let mut combiner = Combiner::new(cx, func);
        for &block in func.cfg.reverse_postorder().iter() {
            combiner.block = block;
            let mut insns = Vec::with_capacity(func[block].insns.len());
            for insn in std::mem::take(&mut func[block].insns) {
                if let Some(replacement) = combiner.best_replacement(func, insn).filter(|_| cx.allows("combine")) {
                    let name = &combiner.selector.machine.pattern(replacement.last.code).name;
                    cx.detail(format_args!("{insn} becomes {name}, saving {}", replacement.gain));
                    insns.extend(combiner.commit(func, insn, replacement));
                }
                insns.push(insn);
            }
            func[block].insns = insns;
        }
        Todo::NONE
    }
}

#[derive(Clone, Copy)]
struct Replacement {
    /// Sets a spare pseudo that `last` reads.
    first: Option<Choice>,
    last: Choice,
    gain: u32,
}

struct Combiner<'a> {
    selector: Selector<'a>,
    target: &'a dyn Target,
    shapes: Shapes<'a>,
    ssa: Ssa,
    costs: SecondaryMap<Insn, Option<u32>>,
    loops: Arc<Loops>,
    hoists_constants: bool,
    block: Block,
    /// Two insns with the same epoch have no store, call or block boundary between them.
    epochs: SecondaryMap<Insn, u32>,
    /// How many uses of each pseudo are in an address.
    address_uses: SecondaryMap<Reg, u32>,
    /// Pseudos that nothing uses yet, for cutting an expression in two.
    spares: SmallVec<[Rtx; 4]>,
    tried: Vec<Rtx>,
    best: Option<Replacement>,
}

type Regs = SmallVec<[Reg; 8]>;

fn reads(pool: &Pool, pattern: Rtx) -> Regs {
    let mut regs = Regs::new();
    pool.visit_regs(pattern, &mut |reg, _, role| {
        if role == Role::Use && reg.is_pseudo() {
            regs.push(reg);
        }
    });
    regs
}

impl<'a> Combiner<'a> {
    fn new(cx: &PassContext<'a>, func: &Function) -> Self {
        let (mut epochs, mut address_uses) = (side_table(func.insn_count()), side_table(func.reg_count()));
        let (pool, loops, mut epoch) = (&func.pool, func.cfg.loops(), 0);
        for block in func.cfg.blocks() {
            epoch += 2;
            // What only a loop's exit wants can be computed there, so such a use does not count against folding.
            let leaves = |&&edge: &&Edge| loops.depth(func.cfg.target(edge)) < loops.depth(block);
            for &edge in func.cfg.out_edges(block).iter().filter(leaves) {
                func.edge_args(edge).into_iter().for_each(|arg| address_uses[arg] += 1);
            }
            for &insn in &func[block].insns {
                epochs[insn] = epoch;
                let mut is_barrier =
                    pool.has_side_effects(func[insn].pattern) || !matches!(func[insn].kind, InsnKind::Plain);
                pool.visit_mems(func[insn].pattern, &mut |mem, is_written| {
                    is_barrier |= is_written;
                    pool.visit_regs(mem, &mut |reg, _, _| address_uses[reg] += 1);
                });
                epoch += u32::from(is_barrier);
            }
        }
        Self {
            selector: Selector::new(cx),
            target: cx.target,
            shapes: Shapes(cx.target.machine()),
            ssa: Ssa::new(func, cx.target),
            costs: side_table(func.insn_count()),
            loops,
            hoists_constants: cx.options.flags.move_loop_invariants && !cx.options.optimize_size(),
            block: Cfg::ENTRY,
            epochs,
            address_uses,
            spares: SmallVec::new(),
            tried: Vec::new(),
            best: None,
        }
    }

    fn best_replacement(&mut self, func: &mut Function, insn: Insn) -> Option<Replacement> {
        if !matches!(func[insn].kind, InsnKind::Plain | InsnKind::Jump) {
            return None;
        }
        let pool = &func.pool;
        let is_scratch = |x| pool.code(x) == Code::Clobber && !pool.mentions_reg(x) && !pool.mentions_mem(x);
        let mut elements = pool.elements(func[insn].pattern);
        let set = elements.next().filter(|&set| pool.code(set) == Code::Set && elements.all(is_scratch))?;
        drop(elements);
        self.tried.clear();
        self.search(func, insn, set, 0, false);
        self.best.take()
    }

    /// Tries `set` with each of its pseudos replaced by its definition. `depth` definitions are in it already,
    /// and `is_reshaped` says whether folding has changed any of them.
    fn search(&mut self, func: &mut Function, insn: Insn, set: Rtx, depth: u32, is_reshaped: bool) {
        let regs = reads(&func.pool, set);
        for (index, &reg) in regs.iter().enumerate() {
            if regs[..index].contains(&reg) || self.tried.len() >= MOST_TRIES {
                continue;
            }
            let Some(source) = self.movable_source(func, reg, insn) else { continue };
            let Some(merged) = func.pool.substitute(set, &|other| (other == reg).then_some(source)) else { continue };
            if self.tried.contains(&merged) {
                continue;
            }
            self.tried.push(merged);
            let is_constant = !func.pool.mentions_reg(source) && !func.pool.mentions_mem(source);
            let is_reshaped = is_reshaped || !contains(&func.pool, merged, source);
            let is_promising = self.shapes.could_grow(&func.pool, merged);
            if !is_promising
                && !is_reshaped
                && !is_constant
                && !self.selector.machine.has_overlay_splits()
                && self.selector.machine.recorder().is_none()
            {
                continue;
            }
            let Some((budget, dead)) = self.budget(func, insn, merged) else { continue };
            // At equal cost, an immediate frees a register, and an address that every user folds will die with the last.
            let wins_ties = (is_constant || self.address_uses[reg] >= self.ssa[reg].uses) && depth == 0;
            if let Some(recorder) = self.selector.machine.recorder() {
                let [destination, source] = [0, 1].map(|index| func.pool.operand(merged, index));
                for spelling in spellings(&mut func.pool, source) {
                    let set = func.pool.set(destination, spelling);
                    recorder.attempt(func, func[insn].origin.location, set, budget);
                }
            }
            self.evaluate(func, insn, merged, budget + u32::from(wins_ties), is_reshaped);
            let depth = depth + u32::from(!is_constant);
            let may_die = is_constant || dead.contains(&reg) || wins_ties || self.ssa[reg].uses <= 2;
            if may_die && (is_promising || depth < 2) {
                self.search(func, insn, merged, depth, is_reshaped);
            }
        }
    }

    /// The source of `reg`'s definition, if it would have the same value and effect in `insn`.
    fn movable_source(&self, func: &Function, reg: Reg, insn: Insn) -> Option<Rtx> {
        let (definition, source) = self.ssa.source(func, reg)?;
        let pool = &func.pool;
        // An integer that is loaded from memory may still be part of a pattern.
        if let Some(integer) = func.pseudo(reg).equivalent.filter(|&x| pool.code(x) == Code::ConstInt) {
            return Some(integer);
        }
        let is_offset = pool.code(pool.split_offset(source).0) == Code::Reg;
        let same_loop = self.loops.innermost(self.ssa[reg].block) == self.loops.innermost(self.block);
        let in_order = if pool.has_side_effects(source) {
            self.ssa[reg].uses == 1
                && self.epochs[definition] + 1 == self.epochs[insn]
                && !pool.has_side_effects(func[insn].pattern)
        } else {
            !pool.mentions_mem(source) || self.epochs[definition] == self.epochs[insn]
        };
        // A hard register is set from a pseudo, so that it is taken for as short a time as can be.
        let sets_hard_reg =
            pool.single_set(func[insn].pattern).and_then(|[to, _]| pool.as_reg(to)).is_some_and(Reg::is_hard);
        let is_plain_constant = pool.code(source).is_constant();
        (in_order
            && (same_loop || is_plain_constant || (is_offset && self.address_uses[reg] >= self.ssa[reg].uses))
            && (!sets_hard_reg || is_plain_constant)
            && self.ssa.reads_only_values(func, source))
        .then_some(source)
    }

    /// What `insn` and the definitions that would die cost now, and the pseudos that they define.
    /// `None` if `merged` would repeat or lose a side effect.
    fn budget(&mut self, func: &mut Function, insn: Insn, merged: Rtx) -> Option<(u32, Regs)> {
        let (kept, mut released) = (reads(&func.pool, merged), reads(&func.pool, func[insn].pattern));
        let (mut budget, mut dead) = (self.cost(func, insn), Regs::new());
        let mut effects = count_side_effects(&func.pool, func[insn].pattern);
        let mut next = 0;
        while let Some(&reg) = released.get(next) {
            next += 1;
            let is_last_use =
                released[..next].iter().filter(|&&other| other == reg).count() as u32 == self.ssa[reg].uses;
            let Some((definition, source)) = self.ssa.source(func, reg).filter(|_| is_last_use && !kept.contains(&reg))
            else {
                continue;
            };
            effects += count_side_effects(&func.pool, source);
            released.extend(reads(&func.pool, source));
            dead.push(reg);
            let in_same_loop = self.loops.innermost(self.ssa[reg].block) == self.loops.innermost(self.block);
            let leaves_loop =
                self.hoists_constants && self.loops.depth(self.block) > 0 && func.pool.code(source).is_constant();
            budget += if leaves_loop || !in_same_loop { 1 } else { self.cost(func, definition) };
        }
        (effects == count_side_effects(&func.pool, merged)).then_some((budget, dead))
    }

    fn cost(&mut self, func: &mut Function, insn: Insn) -> u32 {
        *self.costs[insn].get_or_insert_with(|| self.selector.cost(func, insn))
    }

    /// Records the cheapest way to do `set` for less than `budget`, if it beats the best so far.
    fn evaluate(&mut self, func: &mut Function, insn: Insn, set: Rtx, budget: u32, is_reshaped: bool) {
        let [destination, source] = [0, 1].map(|index| func.pool.operand(set, index));
        let is_leaf = |pool: &Pool, x| matches!(pool.code(x), Code::Reg | Code::Subreg);
        let floor = if is_leaf(&func.pool, source) { 0 } else { self.selector.simple_cost() };
        let limit = |this: &Self| budget.saturating_sub(this.best.map_or(0, |best| best.gain));
        // A jump whose condition folded away no longer fits its edges.
        let lost_condition = func[insn].ends_block() && func.pool.code(source) != Code::IfThenElse;
        if lost_condition || (limit(self) <= floor && !is_field_code(func.pool.code(source))) {
            return;
        }
        let spellings = spellings(&mut func.pool, source);
        let shapes = self.shapes;
        for &spelling in &spellings {
            if !shapes.has_misfits(&func.pool, spelling)
                && let Some(last) =
                    self.selector.choose_set(func, destination, spelling).filter(|choice| choice.cost < limit(self))
            {
                self.best = Some(Replacement { first: None, last, gain: budget - last.cost });
            }
        }
        for &spelling in &spellings {
            let free_steps = u32::from(is_leaf(&func.pool, spelling));
            if limit(self) > (2 - free_steps) * self.selector.simple_cost() && !func.pool.has_side_effects(set) {
                let set = func.pool.set(destination, spelling);
                // Cutting what is still the definitions as they were would only give them back.
                let parts =
                    if is_reshaped || spelling != source { shapes.cuts(&func.pool, set) } else { SmallVec::new() };
                for part in parts.into_iter().map(Some).chain([None]) {
                    let halves = match part {
                        Some(part) => self.cut(func, set, part),
                        None => self.split(func, set),
                    };
                    if let Some((first, last)) = halves.filter(|(first, last)| first.cost + last.cost < limit(self)) {
                        self.best =
                            Some(Replacement { first: Some(first), last, gain: budget - first.cost - last.cost });
                    }
                }
            }
        }
    }

    /// `set` as two insns, the first of which computes `part`.
    fn cut(&mut self, func: &mut Function, set: Rtx, part: Rtx) -> Option<(Choice, Choice)> {
        let spare = self.spare(func, func.pool.mode(part));
        let first = self.selector.choose_set(func, spare, part)?;
        let rest = func.pool.rewrite(set, &mut |_, x| (x == part).then_some(spare));
        Some((first, self.selector.choose(func, rest)?))
    }

    /// `set` as the two insns that a `define_split` makes of it, the first with a result of its own.
    fn split(&mut self, func: &mut Function, set: Rtx) -> Option<(Choice, Choice)> {
        let machine = Some(self.selector.machine).filter(|machine| machine.has_overlay_splits())?;
        let mut emitter = Emitter::new(self.target, func, Origin::default());
        machine.split(&mut emitter, set)?;
        let [Emitted::Insn(first), Emitted::Insn(last)] = &emitter.sequence[..] else { return None };
        let [first, last] = [first, last].map(|insn| emitter.func.pool.unpack(insn.pattern, Code::Set));
        let ([temporary, part], [destination, rest]) = (first?, last?);
        let is_temporary =
            func.pool.as_reg(temporary).is_some_and(Reg::is_pseudo) && destination == func.pool.operand(set, 0);
        let spare = is_temporary.then(|| self.spare(func, func.pool.mode(temporary)))?;
        let mut rename = |x| func.pool.rewrite(x, &mut |_, x| (x == temporary).then_some(spare));
        let (destination, rest) =
            (if destination == temporary { destination } else { rename(destination) }, rename(rest));
        Some((self.selector.choose_set(func, spare, part)?, self.selector.choose_set(func, destination, rest)?))
    }

    fn spare(&mut self, func: &mut Function, mode: Mode) -> Rtx {
        self.spares.iter().copied().find(|&spare| func.pool.mode(spare) == mode).unwrap_or_else(|| {
            self.spares.push(func.new_pseudo(mode));
            self.spares[self.spares.len() - 1]
        })
    }

    /// Gives the insn that has to go before `insn`, if there is one.
    fn commit(&mut self, func: &mut Function, insn: Insn, replacement: Replacement) -> Option<Insn> {
        let mut released = reads(&func.pool, func[insn].pattern);
        replacement.last.apply(func, insn);
        self.costs[insn] = Some(replacement.last.cost);
        reads(&func.pool, replacement.last.pattern).into_iter().for_each(|reg| self.ssa[reg].uses += 1);
        let first = replacement.first.map(|first| {
            let added = first.new_insn(func, func[insn].origin);
            self.ssa.add_insn(func, added, self.block);
            self.epochs[added] = self.epochs[insn];
            self.spares.retain(|spare| {
                func.pool.as_reg(*spare).is_some_and(|reg| self.ssa[reg].definition == Definition::None)
            });
            added
        });
        while let Some(reg) = released.pop() {
            self.ssa[reg].uses -= 1;
            if let Some((definition, source)) = self.ssa.source(func, reg).filter(|_| self.ssa[reg].uses == 0) {
                released.extend(reads(&func.pool, source));
                func.remove(definition);
            }
        }
        first
    }
}
