//! Whether a new order of a region leaves the allocator enough registers.
//!
//! This is an estimate, made without liveness: what a loop reads from outside, and its phis, count as live throughout,
//! and a value made in the region lives from its definition to its last use.

use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Function, Insn, Reg, Role};
use crate::support::cfg::Block;
use crate::support::loops::{Loop, Loops};
use crate::support::mode::Mode;
use crate::target::Target;
use cranelift_entity::SecondaryMap;
use hashbrown::HashSet;
use std::sync::Arc;

/// Registers left over for values that the estimate misses.
const MARGIN: i32 = 4;

/// A count for the general registers, and one for everything else.
type Counts = [i32; 2];

pub struct Pressure {
    banks: Banks,
    ssa: Ssa,
    loops: Arc<Loops>,
    /// The registers that are left for a loop's short-lived values.
    spare: SecondaryMap<Loop, Counts>,
    uses_seen: SecondaryMap<Reg, u32>,
}

#[derive(Clone, Copy)]
struct Banks {
    word_bytes: u32,
    has_float_bank: bool,
}

impl Banks {
    /// Counts the registers of a pseudo, `times` times.
    fn add(self, counts: &mut Counts, func: &Function, reg: Reg, times: i32) {
        let mode = func.pool.mode(func.pseudo(reg).rtx);
        if mode.is_int() || !(self.has_float_bank || mode.is_vector()) {
            counts[0] += times * mode.bytes().div_ceil(self.word_bytes) as i32;
        } else {
            counts[1] += times;
        }
    }
}

impl Pressure {
    pub fn new(target: &dyn Target, func: &Function) -> Self {
        let (machine, ssa, loops) = (target.machine(), Ssa::new(func, target), func.cfg.loops());
        let registers = machine.registers();
        let others = machine.register_starts(Mode::SF) - registers.general;
        let has_float_bank = !(others - registers.fixed).is_empty();
        let banks = Banks { word_bytes: machine.word_mode().bytes(), has_float_bank };
        let mut spare = SecondaryMap::<Loop, Counts>::new();
        for it in loops.iter().filter(|&it| loops.is_innermost(it)) {
            let insns = || loops.blocks(it).iter().flat_map(|&block| &func[block].insns).map(|&insn| &func[insn]);
            let mut lasting = HashSet::new();
            for &block in loops.blocks(it) {
                for &insn in &func[block].insns {
                    func[insn].visit_regs(&func.pool, &mut |reg, _, _| {
                        if reg.is_pseudo()
                            && (ssa[reg].block != block || !matches!(ssa[reg].definition, Definition::Insn(_)))
                        {
                            lasting.insert(reg);
                        }
                    });
                }
            }
            // Around a call, a loop that uses more registers has more to save.
            let has_call = insns().any(|insn| insn.call().is_some());
            spare[it] = [registers.general, others]
                .map(|bank| (bank - registers.fixed).len() as i32 / (1 + i32::from(has_call)) - MARGIN);
            lasting.into_iter().for_each(|reg| banks.add(&mut spare[it], func, reg, -1));
        }
        Self { banks, ssa, loops, spare, uses_seen: SecondaryMap::new() }
    }

    pub fn allows(&mut self, func: &Function, block: Block, old: &[Insn], new: &[Insn]) -> bool {
        let spare = self.loops.innermost(block).map_or([0; 2], |it| self.spare[it]);
        let (before, after) = (self.peak(func, block, old), self.peak(func, block, new));
        (0..2).all(|kind| after[kind] <= before[kind].max(spare[kind]))
    }

    fn peak(&mut self, func: &Function, block: Block, order: &[Insn]) -> Counts {
        let (mut live, mut peak) = ([0; 2], [0; 2]);
        for &insn in order {
            func[insn].visit_regs(&func.pool, &mut |reg, _, role| match role {
                _ if reg.is_hard() || self.ssa[reg].block != block => {}
                Role::Def => self.banks.add(&mut live, func, reg, 1),
                Role::Use => {
                    self.uses_seen[reg] += 1;
                    let is_made_here = matches!(self.ssa[reg].definition, Definition::Insn(_));
                    let dies = is_made_here && self.uses_seen[reg] == self.ssa[reg].uses;
                    self.banks.add(&mut live, func, reg, -i32::from(dies));
                }
                Role::Update | Role::Clobber => {}
            });
            peak = [0, 1].map(|kind| peak[kind].max(live[kind]));
        }
        order.iter().for_each(|&insn| func[insn].visit_regs(&func.pool, &mut |reg, _, _| self.uses_seen[reg] = 0));
        peak
    }
}
