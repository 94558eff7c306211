//! The decision tree finds what trying each pattern in turn finds, on instances of the patterns and on mixtures of them.

use super::samples::Sampler;
use crate::md::fragment::Interpreter;
use crate::md::matcher::Matcher;
use crate::options::Options;
use crate::rtl::{Pool, Rtx};
use crate::support::chance::Chance;

const INSTANCES_OF_A_PATTERN: usize = 3;

/// `x` with some part of it, at any depth, replaced by some part of `donor`.
fn graft(pool: &mut Pool, x: Rtx, donor: Rtx, chance: &mut Chance) -> Rtx {
    let mut operands = pool.operands(x).to_vec();
    let (index, donated) = (chance.below(operands.len().max(1)), pool.operands(donor).get(chance.below(2)).copied());
    let (Some(&own), Some(donated)) = (operands.get(index), donated) else { return x };
    // Only like replaces like, since the matcher may assume that RTL is well typed.
    let fits = pool.mode(own) == pool.mode(donated) && pool.operands(own).len() == pool.operands(donated).len();
    operands[index] = if fits && chance.below(2) == 0 { donated } else { graft(pool, own, donated, chance) };
    pool.with_operands(x, &operands)
}

fn check(flags: &[&str]) {
    let options = Options::parse(flags).unwrap();
    let Ok(target) = crate::target::select(&options) else { panic!("{flags:?} give no target") };
    let (machine, mut chance) = (target.machine(), Chance::new(1));
    let (mut sampler, mut subjects) = (Sampler::new(machine), Vec::new());
    for pattern in machine.insns.all().iter().map(|&code| machine.pattern(code)) {
        let instances = sampler.instances(pattern);
        for _ in 0..INSTANCES_OF_A_PATTERN.min(instances.len()) {
            subjects.extend(sampler.build(pattern, &pattern.template, &instances[chance.below(instances.len())]));
        }
    }
    for index in 0..subjects.len() {
        let donor = subjects[chance.below(subjects.len())];
        subjects.push(graft(&mut sampler.func.pool, subjects[index], donor, &mut chance));
    }
    let mut matched = 0;
    for &subject in &subjects {
        let mut interpreter = Interpreter::new(machine, &mut sampler.func);
        let mut codes = machine.insns.all().iter();
        let first =
            codes.find_map(|&code| interpreter.match_insn(&mut Matcher::new(machine.pattern(code)), code, subject));
        let found = interpreter.recognize(subject, false);
        assert!(found == first, "{}", crate::rtl::text::expression(machine, interpreter.pool(), subject));
        matched += usize::from(found.is_some());
    }
    assert!(subjects.len() / 4 < matched && matched < subjects.len(), "{matched} of {} match", subjects.len());
}

#[test]
fn the_tree_agrees_with_a_search() {
    check(&["-O2", "-march=rv64gc_zba_zbb_zbs_zicond_xtheadc_zfh"]);
    check(&["-O2", "--target=mips-linux-gnu"]);
}
