//! Ties the step of a pointer to the accesses through it.
//!
//! With `next = pointer + step` in the same block as an access near `pointer`, there are two things to gain. An access
//! after the step can go through `next`, so that the two values never overlap and share a register. And where the
//! description has an auto-increment address, the access can do the step.
//!
//! An auto-increment sets its register twice, which ends SSA form for it, so this runs last before allocation.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::select::{Choice, Selector};
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Reg, Role, Rtx};
use crate::support::cfg::Block;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// A pointer with more uses than this is left alone.
const MOST_USES: u32 = 24;

pub struct Increments;

impl FunctionPass<Function> for Increments {
    fn info(&self) -> PassInfo {
        PassInfo::new("auto_inc_dec").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.forward_propagate
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let (selector, ssa) = (Selector::new(cx), Ssa::new(func, cx.target));
        let forms = [Code::PostModify, Code::PreModify, Code::PostInc, Code::PostDec, Code::PreInc, Code::PreDec];
        let has_auto_increments = forms.into_iter().any(|code| selector.machine.nests(Code::Mem, code));
        let mut uses = Uses::new(func, &ssa);
        for &block in func.cfg.reverse_postorder().iter() {
            for position in 0..func[block].insns.len() {
                let Some(step) = Step::at(func, &ssa, &uses, block, position) else { continue };
                if !step.retire_pointer(selector, func, &mut uses) {
                    step.postpone(func, &mut uses);
                } else if has_auto_increments && cx.allows("auto_inc_dec") {
                    step.merge(selector, func, &mut uses);
                }
            }
        }
        uses.insertions.sort_unstable();
        for (block, position, insn) in uses.insertions.into_iter().rev() {
            func[block].insns.insert(position, insn);
        }
        Todo::NONE
    }
}

/// A block, and a position in it. A phi's argument is used after the last insn of the predecessor.
type Place = (Block, usize);

struct Uses {
    places: SecondaryMap<Reg, SmallVec<[Place; 2]>>,
    /// Postponed steps, and the copies that go before auto-increments. They are put in last, so that positions stay as they are.
    insertions: Vec<(Block, usize, Insn)>,
}

impl Uses {
    fn new(func: &Function, ssa: &Ssa) -> Self {
        let mut places = crate::support::side_table::<Reg, SmallVec<[Place; 2]>>(func.reg_count());
        let mut note = |reg: Reg, place| {
            if reg.is_pseudo() && ssa[reg].uses <= MOST_USES {
                places[reg].push(place);
            }
        };
        for block in func.cfg.blocks() {
            for (position, &insn) in func[block].insns.iter().enumerate() {
                func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
                    if role == Role::Use {
                        note(reg, (block, position));
                    }
                });
            }
            for phi in &func[block].phis {
                phi.args
                    .iter()
                    .zip(func.cfg.predecessors(block))
                    .for_each(|(&arg, from)| note(arg, (from, usize::MAX)));
            }
        }
        Self { places, insertions: Vec::new() }
    }

    fn in_block(&self, reg: Reg, block: Block) -> impl Iterator<Item = usize> + '_ {
        self.places[reg].iter().filter(move |place| place.0 == block).map(|place| place.1)
    }
}

/// `next = pointer + amount`
#[derive(Clone, Copy)]
struct Step {
    block: Block,
    position: usize,
    pointer: Reg,
    next: Reg,
    amount: i64,
}

impl Step {
    /// The step at this place, if its pointer is not needed after the block.
    fn at(func: &Function, ssa: &Ssa, uses: &Uses, block: Block, position: usize) -> Option<Self> {
        let (next, source) = ssa.assignment(func, func[block].insns[position])?;
        let (base, amount) = func.pool.split_offset(source);
        let pointer = func.pool.as_reg(base).filter(|&reg| reg.is_pseudo() && ssa.is_value(reg) && amount != 0)?;
        let (dominators, loops) = (func.cfg.dominators(), func.cfg.loops());
        let ends_here = |&(at, position): &Place| dominators.dominates(at, block) && position != usize::MAX;
        (ssa[pointer].uses.max(ssa[next].uses) <= MOST_USES
            && loops.innermost(ssa[pointer].block) == loops.innermost(block)
            && uses.places[pointer].iter().all(ends_here))
        .then_some(Self { block, position, pointer, next, amount })
    }

    fn insn(self, func: &Function, position: usize) -> Insn {
        func[self.block].insns[position]
    }

    /// Makes the step the last use of the pointer, if every later use can take `next` at the same cost.
    fn retire_pointer(self, selector: Selector, func: &mut Function, uses: &mut Uses) -> bool {
        let next = func.pseudo(self.next).rtx;
        let previous = func.pool.plus_constant(func.pool.mode(next), next, self.amount.wrapping_neg());
        let rebase = |position| {
            let insn = self.insn(func, position);
            let is_movable = matches!(func[insn].kind, InsnKind::Plain);
            let pattern = func
                .pool
                .substitute(func[insn].pattern, &|reg| (reg == self.pointer).then_some(previous))
                .filter(|_| is_movable)?;
            let choice = selector.choose(func, pattern).filter(|choice| choice.cost <= selector.cost(func, insn))?;
            Some((position, choice))
        };
        let later = uses.in_block(self.pointer, self.block).filter(|&position| position > self.position);
        let Some(changes) = later.map(rebase).collect::<Option<Vec<(usize, Choice)>>>() else { return false };
        for (position, choice) in changes {
            choice.apply(func, self.insn(func, position));
            uses.places[self.pointer].retain(|place| *place != (self.block, position));
            uses.places[self.next].push((self.block, position));
        }
        true
    }

    /// Moves the step behind the last use of the pointer, if nothing needs `next` sooner.
    fn postpone(self, func: &mut Function, uses: &mut Uses) {
        let last = uses.in_block(self.pointer, self.block).max().unwrap_or(self.position);
        if last < func.end_of_body(self.block) && uses.in_block(self.next, self.block).all(|position| position > last) {
            let step = self.insn(func, self.position);
            uses.insertions.push((self.block, last + 1, func.new_insn(func[step].clone())));
            func.remove(step);
        }
    }

    /// Lets the last access before the step, or the first after it, do the step.
    fn merge(self, selector: Selector, func: &mut Function, uses: &mut Uses) {
        let before = uses.in_block(self.pointer, self.block).filter(|&position| position < self.position).max();
        let after = uses.in_block(self.next, self.block).min().filter(|&position| position != usize::MAX);
        let candidates = [(before, self.pointer, 0), (after, self.next, self.amount)];
        let step = self.insn(func, self.position);
        for (position, base, bias) in candidates {
            let Some(position) =
                position.filter(|&at| uses.in_block(base, self.block).filter(|&other| other == at).count() == 1)
            else {
                continue;
            };
            let access = self.insn(func, position);
            let budget = selector.cost(func, access) + selector.cost(func, step);
            let [pointer, next] = [self.pointer, self.next].map(|reg| func.pseudo(reg).rtx);
            let stepped = func.new_pseudo(func.pool.mode(next));
            let choice = self.with_auto_increment(selector, func, access, (base, bias), stepped);
            let Some(choice) = choice.filter(|choice| choice.cost < budget) else { continue };
            func.remove(step);
            // Only `stepped` is set twice. `next` stays an SSA value, which the allocator joins more easily.
            for (at, to, from) in [(position, stepped, pointer), (position + 1, next, stepped)] {
                let copy = InsnData::new(InsnKind::Plain, func.pool.set(to, from), func[step].origin);
                uses.insertions.push((self.block, at, func.new_insn(copy)));
            }
            choice.apply(func, access);
            uses.places[self.next].push((self.block, position));
            return;
        }
    }

    /// `access` with its address through `base`, which is `bias` past the pointer, replaced by one that steps `next`.
    fn with_auto_increment(
        self,
        selector: Selector,
        func: &mut Function,
        access: Insn,
        (base, bias): (Reg, i64),
        next: Rtx,
    ) -> Option<Choice> {
        let (pool, mut found) = (&func.pool, None);
        pool.visit_mems(func[access].pattern, &mut |mem, _| {
            let (register, offset) = pool.split_offset(pool.operand(mem, 0));
            found = found.or((pool.as_reg(register) == Some(base)).then_some((mem, offset.wrapping_add(bias))));
        });
        let (mem, offset) = found.filter(|_| matches!(func[access].kind, InsnKind::Plain))?;
        let (modify, increment, decrement) = match offset {
            0 => (Code::PostModify, Code::PostInc, Code::PostDec),
            _ if offset == self.amount => (Code::PreModify, Code::PreInc, Code::PreDec),
            _ => return None,
        };
        let (mode, size) = (pool.mode(next), i64::from(pool.mode(mem).bytes()));
        let sum = func.pool.plus_constant(mode, next, self.amount);
        let mut addresses: SmallVec<[Rtx; 2]> = smallvec::smallvec![func.pool.make(modify, mode, &[next, sum])];
        if self.amount.abs() == size {
            addresses.push(func.pool.make(if self.amount > 0 { increment } else { decrement }, mode, &[next]));
        }
        addresses.into_iter().find_map(|address| {
            let stepping = func.pool.with_operands(mem, &[address]);
            let pattern = func.pool.rewrite(func[access].pattern, &mut |_, x| (x == mem).then_some(stepping));
            selector.choose(func, pattern)
        })
    }
}
