//! Writes the `.cfi` directives, by following what the finished insns do to the stack pointer and the saved registers.
//!
//! Nothing is marked when the prologue is made, so later passes may move, merge and copy its insns freely.
//! The *CFA* is the caller's stack pointer, and a *depth* is a distance below it.

use super::put;
use crate::md::Registers;
use crate::pipeline::PassContext;
use crate::rtl::{Code, Function, Insn, MemBase, Pool, Reg, RegSet, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Depth(i64),
    Number(i64),
}

#[derive(Clone, PartialEq)]
struct State {
    /// A register and its depth.
    cfa: (Reg, i64),
    /// What is known of the registers in `Rules::tracked`.
    values: SmallVec<[(Reg, Value); 3]>,
    /// The depths at which the caller's registers are kept.
    saved: SmallVec<[(Reg, i64); 4]>,
}

struct Rules {
    stack: Reg,
    frame_pointer: Option<Reg>,
    tracked: RegSet,
    /// The registers that the caller wants back.
    preserved: RegSet,
}

pub struct Unwinder<'a> {
    registers: &'a Registers,
    rules: Rules,
    at_starts: SecondaryMap<Block, Option<Box<State>>>,
    /// What the directives so far say.
    state: State,
}

impl<'a> Unwinder<'a> {
    /// `None` if no directives are wanted.
    pub fn start(cx: &PassContext<'a>, func: &mut Function, out: &mut Vec<u8>) -> Option<Self> {
        let (assembler, registers) = (cx.target.assembler(), cx.target.machine().registers());
        let is_wanted =
            (assembler.is_hosted && cx.options.flags.asynchronous_unwind_tables) || cx.options.debug_level > 0;
        if !is_wanted || func.frame_base.is_some() {
            return None;
        }
        put!(*out, "\t.cfi_startproc");
        let frame = cx.target.frame_registers();
        let frame_pointer = func.frame.needs_frame_pointer.then_some(frame.hard_frame);
        let rules = Rules {
            stack: frame.stack,
            frame_pointer,
            tracked: registers.fixed | frame_pointer.into_iter().collect(),
            preserved: registers.call_saved | RegSet::span(frame.return_address, 1),
        };
        let values = [(frame.stack, Value::Depth(0))].into_iter().collect();
        let state = State { cfa: (frame.stack, 0), values, saved: SmallVec::new() };
        let mut at_starts = side_table::<Block, Option<Box<State>>>(func.cfg.block_count());
        at_starts[Cfg::ENTRY] = Some(Box::new(state.clone()));
        for &block in func.cfg.reverse_postorder().iter() {
            let mut state = at_starts[block].clone().expect("a predecessor came first");
            for position in 0..func[block].insns.len() {
                let pattern = func[func[block].insns[position]].pattern;
                rules.apply(&mut state, &mut func.pool, pattern);
            }
            for next in func.cfg.successors(block) {
                at_starts[next].get_or_insert_with(|| state.clone());
            }
        }
        Some(Self { registers, rules, at_starts, state })
    }

    pub fn enter(&mut self, block: Block, out: &mut Vec<u8>) {
        if let Some(state) = self.at_starts[block].take() {
            self.change_to(*state, out);
        }
    }

    /// Follows an insn that has just been printed.
    pub fn step(&mut self, func: &mut Function, insn: Insn, out: &mut Vec<u8>) {
        let pattern = func[insn].pattern;
        if self.rules.may_matter(&func.pool, pattern) {
            let mut state = self.state.clone();
            self.rules.apply(&mut state, &mut func.pool, pattern);
            self.change_to(state, out);
        }
    }

    fn change_to(&mut self, new: State, out: &mut Vec<u8>) {
        let (old, number) = (&self.state, |reg| self.registers.dwarf(reg).unwrap_or(reg.as_u32()));
        if new.cfa.0 != old.cfa.0 {
            put!(*out, "\t.cfi_def_cfa {}, {}", number(new.cfa.0), new.cfa.1);
        } else if new.cfa.1 != old.cfa.1 {
            put!(*out, "\t.cfi_def_cfa_offset {}", new.cfa.1);
        }
        for (reg, _) in old.saved.iter().filter(|(reg, _)| new.saved.iter().all(|(other, _)| other != reg)) {
            put!(*out, "\t.cfi_restore {}", number(*reg));
        }
        for (reg, depth) in new.saved.iter().filter(|save| !old.saved.contains(save)) {
            put!(*out, "\t.cfi_offset {}, {}", number(*reg), -depth);
        }
        self.state = new;
    }
}

impl Rules {
    fn may_matter(&self, pool: &Pool, pattern: Rtx) -> bool {
        let is_among = |x, set: RegSet| pool.as_reg(x).is_some_and(|reg| set.contains(reg));
        let is_spill = |x| pool.as_mem(x).is_some_and(|(_, attrs)| attrs.base == MemBase::Spill);
        let mut sets = pool.elements(pattern).filter_map(|element| pool.unpack(element, Code::Set));
        sets.any(|[to, from]| is_among(to, self.tracked) || is_spill(to) || is_spill(from))
    }

    fn apply(&self, state: &mut State, pool: &mut Pool, pattern: Rtx) {
        if !self.may_matter(pool, pattern) {
            return;
        }
        // The sets of a `parallel` all read before any writes.
        let before = state.clone();
        let sets: SmallVec<[[Rtx; 2]; 2]> =
            pool.elements(pattern).filter_map(|it| pool.unpack(it, Code::Set)).collect();
        for [to, from] in sets {
            let preserved = |x| pool.as_reg(x).filter(|&reg| self.preserved.contains(reg));
            if let Some((reg, depth)) = preserved(from).zip(before.depth_of_slot(pool, to)) {
                state.saved.extend(before.saved.iter().all(|save| save.0 != reg).then_some((reg, depth)));
            } else if let Some(save) = preserved(to).zip(before.depth_of_slot(pool, from)) {
                state.saved.retain(|other| *other != save);
            }
            if let Some(reg) = pool.as_reg(to).filter(|&reg| self.tracked.contains(reg)) {
                let value = before.evaluate(pool, from).or_else(|| before.fold(pool, from));
                state.values.retain(|known| known.0 != reg);
                state.values.extend(value.map(|value| (reg, value)));
            }
        }
        let depth_of =
            |reg| if let Some(Value::Depth(depth)) = state.value_of(reg) { Some((reg, depth)) } else { None };
        state.cfa = self.frame_pointer.and_then(depth_of).or(depth_of(self.stack)).unwrap_or(state.cfa);
    }
}

impl State {
    fn value_of(&self, reg: Reg) -> Option<Value> {
        self.values.iter().find(|known| known.0 == reg).map(|known| known.1)
    }

    fn evaluate(&self, pool: &Pool, x: Rtx) -> Option<Value> {
        let Some([left, right]) = pool.unpack(x, Code::Plus) else {
            return pool.as_int(x).map(Value::Number).or_else(|| self.value_of(pool.as_reg(x)?));
        };
        match (self.evaluate(pool, left)?, self.evaluate(pool, right)?) {
            (Value::Depth(depth), Value::Number(number)) | (Value::Number(number), Value::Depth(depth)) => {
                Some(Value::Depth(depth - number))
            }
            _ => None,
        }
    }

    /// A step in building a large constant.
    fn fold(&self, pool: &mut Pool, x: Rtx) -> Option<Value> {
        let numbers = self.values.iter().filter_map(|&(reg, value)| match value {
            Value::Number(number) => Some((reg, pool.int(number))),
            Value::Depth(_) => None,
        });
        let numbers: SmallVec<[(Reg, Rtx); 2]> = numbers.collect();
        let folded = pool.substitute(x, &|reg| numbers.iter().find(|known| known.0 == reg).map(|known| known.1))?;
        pool.as_int(folded).map(Value::Number)
    }

    fn depth_of_slot(&self, pool: &Pool, x: Rtx) -> Option<i64> {
        let (address, _) = pool.as_mem(x).filter(|(_, attrs)| attrs.base == MemBase::Spill)?;
        if let Value::Depth(depth) = self.evaluate(pool, address)? { Some(depth) } else { None }
    }
}
