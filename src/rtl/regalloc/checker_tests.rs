//! The checker accepts exactly the right ones among random allocations of random straight-line code.

use super::checker::check;
use crate::gimple::Symbol;
use crate::options::Options;
use crate::rtl::{Code, Function, InsnData, InsnKind, Pool, Rtx};
use crate::support::cfg::Cfg;
use crate::support::chance::Chance;
use crate::support::mode::Mode;
use crate::support::origin::Origin;

const VALUES: usize = 7;

/// Each value after the first two is the sum of two earlier ones.
type Sums = Vec<[usize; 2]>;

fn patterns(pool: &mut Pool, mode: Mode, sums: &Sums, registers: &[Rtx]) -> Vec<Rtx> {
    let mut sources = vec![pool.int(1), pool.int(2)];
    sources.extend(sums.iter().map(|operands| pool.make(Code::Plus, mode, &operands.map(|value| registers[value]))));
    sources.into_iter().zip(registers).map(|(source, &register)| pool.set(register, source)).collect()
}

/// Whether no value's register is written between its definition and a use.
fn is_right(sums: &Sums, homes: &[usize]) -> bool {
    let survives = |value: usize, reader: usize| !homes[value + 1..reader].contains(&homes[value]);
    sums.iter().zip(2..).all(|(operands, reader)| operands.iter().all(|&value| survives(value, reader)))
}

#[test]
fn wrong_allocations_are_rejected() {
    let Ok(target) = crate::target::select(&Options::parse(&["-O2"]).unwrap()) else { panic!("there is no target") };
    let (registers, mode) = (target.machine().registers(), target.machine().word_mode());
    let usable: Vec<_> = (registers.general - registers.fixed).iter().take(5).collect();
    let mut verdicts = [0; 2];
    for seed in 0..300 {
        let mut chance = Chance::new(seed);
        let sums: Sums = (2..VALUES).map(|value| [chance.below(value), chance.below(value)]).collect();
        let homes: Vec<_> = (0..VALUES).map(|_| chance.below(usable.len())).collect();

        let mut original = Function::new(Symbol::from_u32(0));
        let pseudos: Vec<_> = (0..VALUES).map(|_| original.new_pseudo(mode)).collect();
        let unallocated = patterns(&mut original.pool, mode, &sums, &pseudos).into_iter();
        let insns: Vec<_> = unallocated
            .map(|it| original.append(Cfg::ENTRY, InsnData::new(InsnKind::Plain, it, Origin::default())))
            .collect();
        let mut allocated = original.clone();
        let hard: Vec<_> = homes.iter().map(|&home| allocated.pool.reg(mode, usable[home])).collect();
        for (insn, pattern) in insns.into_iter().zip(patterns(&mut allocated.pool, mode, &sums, &hard)) {
            allocated[insn].pattern = pattern;
        }

        let verdict = check(&*target, &original, &mut allocated);
        assert_eq!(verdict.is_ok(), is_right(&sums, &homes), "seed {seed}: {sums:?} in {homes:?}: {verdict:?}");
        verdicts[usize::from(verdict.is_ok())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 10), "too few of one kind: {verdicts:?}");
}
