//! Improves the choice of banks where addresses have registers of their own.
//!
//! There an integer can live in either bank, and an insn's alternatives tie the banks of its operands together: an
//! addition wants all three in the one or all in the other. So no pseudo can choose alone. Starting with the pointers in
//! the address bank, each family in turn takes the bank that needs the fewest moves, given where the others are.

use super::{Access, RegisterFile};
use crate::md::{Bank, Constraints, OperandConstraint};
use crate::rtl::{Code, Function, Reg, RegSet, Rtx};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

const ROUNDS: usize = 3;
/// What a `?` counts as, in moves.
const PENALTY: f32 = 0.05;
/// What it costs to put a pointer in the data bank or anything else in the address bank. It only breaks ties.
const OUT_OF_PLACE: f32 = 1e-3;

/// An alternative's moves for operands that are no pseudos, and the class that it wants for each pseudo.
type Demand = (f32, SmallVec<[RegSet; 3]>);

struct Coupling {
    weight: f32,
    pseudos: SmallVec<[Reg; 3]>,
    alternatives: Vec<Demand>,
}

#[derive(Default)]
pub struct Couplings(Vec<Coupling>);

impl Couplings {
    pub fn add(&mut self, file: &RegisterFile, func: &mut Function, all: &Constraints, operands: &[Rtx], weight: f32) {
        let pseudo = |&x: &Rtx| Access::of(&func.pool, x).map(|it| it.reg).filter(|reg| reg.is_pseudo());
        let pseudos: SmallVec<[Option<Reg>; 4]> = operands.iter().map(pseudo).collect();
        let alternatives = all.alternatives.iter().filter(|it| it.enabled).filter_map(|alternative| {
            let mut demand: Demand = (PENALTY * alternative.penalty as f32, SmallVec::new());
            for ((own, &x), pseudo) in alternative.operands.iter().zip(operands).zip(&pseudos) {
                let constraint = own.tied_to.map_or(own, |other| &alternative.operands[other]);
                match pseudo {
                    Some(_) if constraint.anything => demand.1.push(file.usable),
                    Some(_) => demand.1.push(Some(constraint.registers).filter(|it| !it.is_empty())?),
                    None => demand.0 += moves_to_fit(file, func, constraint, x)?,
                }
            }
            Some(demand)
        });
        let alternatives: Vec<_> = alternatives.collect();
        if !alternatives.is_empty() {
            self.0.push(Coupling { weight, pseudos: pseudos.into_iter().flatten().collect(), alternatives });
        }
    }

    /// Adds to `costs`, which has a row for each register and a column for each bank, what the insns cost each family.
    /// `leaders` gives each register's family.
    pub fn settle(mut self, file: &RegisterFile, func: &Function, banks: &[&Bank], leaders: &[Reg], costs: &mut [f32]) {
        let mut members = SecondaryMap::<Reg, SmallVec<[u32; 4]>>::new();
        for (index, coupling) in (0..).zip(&mut self.0) {
            for reg in &mut coupling.pseudos {
                *reg = leaders[reg.as_u32() as usize];
                if members[*reg].last() != Some(&index) {
                    members[*reg].push(index);
                }
            }
        }
        let mut is_pointer = SecondaryMap::<Reg, bool>::new();
        for reg in (Reg::FIRST_PSEUDO..func.reg_count() as u32).map(Reg::numbered) {
            is_pointer[leaders[reg.as_u32() as usize]] |= func.pseudo(reg).is_pointer;
        }
        // A family that has not chosen yet suits everyone.
        let mut chosen = SecondaryMap::<Reg, RegSet>::with_default(file.usable);
        is_pointer.iter().filter(|it| *it.1).for_each(|(reg, _)| chosen[reg] = file.base);
        for round in 1..=ROUNDS {
            for (leader, couplings) in members.iter().filter(|it| !it.1.is_empty()) {
                let row = &mut costs[leader.as_u32() as usize * banks.len()..][..banks.len()];
                let total = |(bank, own): (&&Bank, &f32)| {
                    chosen[leader] = bank.set;
                    let moves: f32 = couplings.iter().map(|&index| self.0[index as usize].cost(&chosen)).sum();
                    own + moves + OUT_OF_PLACE * f32::from(bank.set.intersects(file.base) != is_pointer[leader])
                };
                let totals: SmallVec<[f32; 4]> = banks.iter().zip(&*row).map(total).collect();
                let best = banks.iter().zip(&totals).min_by(|a, b| a.1.total_cmp(b.1));
                chosen[leader] = best.map_or(file.usable, |(bank, _)| bank.set);
                if round == ROUNDS {
                    row.copy_from_slice(&totals);
                }
            }
        }
    }
}

impl Coupling {
    fn cost(&self, chosen: &SecondaryMap<Reg, RegSet>) -> f32 {
        let cost = |(others, classes): &Demand| {
            others
                + self.pseudos.iter().zip(classes).filter(|(reg, class)| !chosen[**reg].intersects(**class)).count()
                    as f32
        };
        self.weight * self.alternatives.iter().map(cost).fold(f32::INFINITY, f32::min)
    }
}

/// For an operand that is no pseudo. `None` if it cannot be made to fit.
fn moves_to_fit(file: &RegisterFile, func: &mut Function, constraint: &OperandConstraint, x: Rtx) -> Option<f32> {
    let fits = match Access::of(&func.pool, x) {
        _ if constraint.anything || func.pool.code(x) == Code::Scratch => true,
        Some(access) => constraint.registers.contains(access.reg),
        None => file.machine.satisfies(func, constraint, x),
    };
    let can_be_reloaded = !constraint.registers.is_empty() || (constraint.memory && func.pool.code(x) == Code::Mem);
    (fits || can_be_reloaded).then_some(f32::from(!fits))
}
