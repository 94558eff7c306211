//! Proves splits and peepholes, before allocation and after, in every way that their operands can share registers.

use std::io;

use super::bounds::needs_register_numbers;
use super::solver::{Modelled, Script, all};
use super::state::State;
use super::{Prover, Tally, Verdict};
use crate::diagnostics::msg;
use crate::md::Machine;
use crate::md::error::Error;
use crate::md::matcher::Captures;
use crate::md::pattern::{Pattern, PatternKind};
use crate::md::tools::samples::Sampler;
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::text::expression;
use crate::rtl::{Code, Function, InsnCode, Reg, RegSet, Role, Rtx, Stage};
use crate::support::mode::Mode;
use crate::support::origin::Origin;

const MOST_CASES: usize = 10_000;
pub const MOST_REGISTERS: u32 = 8;
/// Once there can be no proof, this many cases are enough of a search for a counter-example.
const MOST_CASES_WITHOUT_PROOF: usize = 200;
const MOST_TRIES_WITHOUT_PROOF: usize = 4000;

/// For some instructions followed by their replacement, the sets of dead registers with which that has been decided.
type Decided = hashbrown::HashMap<Vec<Rtx>, Vec<RegSet>>;

/// One way to apply a replacement.
struct Case<'a> {
    code: InsnCode,
    insns: &'a [Rtx],
    /// The registers that nothing needs afterwards.
    dead: RegSet,
}

impl Prover<'_> {
    pub fn is_replacement(&self, code: InsnCode) -> bool {
        matches!(self.target.machine().pattern(code).kind, PatternKind::Split | PatternKind::Peephole)
    }

    pub fn prove_replacement(&mut self, code: InsnCode) -> io::Result<Verdict> {
        let machine = self.target.machine();
        let (pattern, mut sampler, mut tally) = (machine.pattern(code), Sampler::new(machine), Tally::default());
        if let Some(cases) = self.prove_symbolically(code)? {
            return Ok(Verdict::Proved { cases });
        }
        if needs_register_numbers(machine, pattern) {
            tally.note_gap(msg!("it may depend on the numbers of its registers").to_string());
        }
        let registers = pattern
            .operands
            .iter()
            .filter(|it| it.predicate.is_none_or(|id| machine.predicate_codes(id).contains(Code::Reg)));
        let words: u32 = registers.map(|it| it.mode.bytes().div_ceil(machine.word_mode().bytes()).max(1)).sum();
        if words > MOST_REGISTERS {
            return Ok(Verdict::Unknown(
                msg!("its operands can share more than {0} registers in too many ways", MOST_REGISTERS).to_string(),
            ));
        }
        let mut combinations = self.combinations(&mut sampler, pattern, &mut tally)?;
        let sharings = combinations.first().map_or(0, |first| shared_operands(&mut sampler, pattern, first).len());
        if tally.gap.is_none()
            && combinations.len() > MOST_CASES_WITHOUT_PROOF
            && combinations.len() * sharings > MOST_CASES
        {
            tally.note_gap(msg!("it has too many cases to try").to_string());
            combinations = sampler.instances(pattern);
        }
        let stages = [Stage::Allocated, Stage::Framed, Stage::Pseudos];
        let (mut seen, mut tries) = (Decided::new(), 0);
        for stage in stages.into_iter().filter(|&stage| stage != Stage::Pseudos || pattern.kind == PatternKind::Split) {
            sampler.func.stage = stage;
            let is_search = tally.gap.is_some();
            // Without a proof to gain, the stages that differ least are not worth the time.
            for operands in combinations.iter().filter(|_| !(is_search && stage == Stage::Framed)) {
                for (insns, registers) in assignments(&mut sampler, pattern, operands) {
                    let subsets = match pattern.kind {
                        PatternKind::Peephole if !is_search => subsets_of(registers),
                        PatternKind::Peephole => {
                            registers.iter().map(|reg| RegSet::span(reg, 1)).chain([RegSet::EMPTY]).collect()
                        }
                        _ => vec![RegSet::EMPTY],
                    };
                    for dead in subsets {
                        self.try_case(&mut sampler.func, &Case { code, insns: &insns, dead }, &mut seen, &mut tally)?;
                        tries += 1;
                        let limit = if tally.gap.is_some() { MOST_CASES_WITHOUT_PROOF } else { MOST_CASES };
                        if tally.counter_example.is_some()
                            || seen.len() >= limit
                            || (is_search && tries >= MOST_TRIES_WITHOUT_PROOF)
                        {
                            tally.note_gap(msg!("it has too many cases to try").to_string());
                            return Ok(tally.verdict());
                        }
                    }
                }
            }
        }
        Ok(tally.verdict())
    }

    fn try_case(&mut self, func: &mut Function, case: &Case, seen: &mut Decided, tally: &mut Tally) -> io::Result<()> {
        let (machine, first_new) = (self.target.machine(), func.reg_count() as u32);
        let used =
            case.insns.iter().fold(RegSet::EMPTY, |used, &insn| used | machine.hard_registers_in(&func.pool, insn));
        // What the instructions do not mention is free for a peephole's scratches.
        let spare = machine.registers().all - machine.registers().fixed - used;
        let live = liveness(machine, func, case.insns, machine.registers().all - case.dead - spare);
        let mut emitter = Emitter::new(self.target, func, Origin::default());
        match Error::catch(|| machine.apply(&mut emitter, case.code, case.insns, &live, spare)) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => {
                tally.counter_example = Some(error.to_string());
                return Ok(());
            }
        }
        let patterns =
            emitter.sequence.iter().map(|it| if let Emitted::Insn(insn) = it { Some(insn.pattern) } else { None });
        let Some(replacement) = patterns.collect::<Option<Vec<_>>>() else {
            tally.note_gap(msg!("it emits labels").to_string());
            return Ok(());
        };
        // What is right while a register is needed is right when it is dead.
        let decided = seen.entry([case.insns, &replacement].concat()).or_default();
        if decided.iter().any(|&dead| (dead - case.dead).is_empty()) {
            return Ok(());
        }
        decided.push(case.dead);
        let scratches = match machine.pattern(case.code).kind {
            PatternKind::Peephole => spare,
            _ => machine.registers().class("SPLIT_SCRATCH_REGS").unwrap_or_default() - used,
        };
        let observed = |reg: Reg| reg.as_u32() < first_new && !(case.dead | scratches).contains(reg);
        let mut script = Script::default();
        let violation = match difference(machine, func, &mut script, [case.insns, &replacement], observed) {
            Ok(violation) => violation,
            Err(reason) => {
                tally.note_gap(reason);
                return Ok(());
            }
        };
        let lines = |insns: &[Rtx]| {
            insns.iter().map(|&insn| format!("\n  {}", expression(machine, &func.pool, insn))).collect::<String>()
        };
        self.decide(tally, &script, &violation, || {
            msg!("it replaces{0}\nby{1}", lines(case.insns), lines(&replacement)).to_string()
        })
    }
}

/// The formula that the second sequence fails to do what the first does.
pub fn difference(
    machine: &Machine,
    func: &mut Function,
    script: &mut Script,
    sequences: [&[Rtx]; 2],
    observed: impl Fn(Reg) -> bool,
) -> Modelled<String> {
    let sequences =
        sequences.map(|insns| Vec::from_iter(insns.iter().map(|&it| func.pool.scalarize(it).unwrap_or(it))));
    let func = &*func;
    let mut run = |insns: &[Rtx]| -> Modelled<State> {
        let mut state = State::new(machine, func);
        insns.iter().try_for_each(|&insn| state.execute(script, insn)).map(|()| state)
    };
    let (before, after) = (run(&sequences[0])?, run(&sequences[1])?);
    if before.reads_undefined_bits {
        script.abstraction.get_or_insert_with(|| msg!("an undefined part of a register").to_string());
    }
    Ok(format!("(and {} (not {}))", all(&before.defined), before.is_refined_by(script, &after, observed)))
}

/// The registers that are live before each instruction, and after the last.
fn liveness(machine: &Machine, func: &Function, insns: &[Rtx], at_end: RegSet) -> Vec<RegSet> {
    let mut live = vec![at_end];
    for &insn in insns.iter().rev() {
        let (mut read, mut written) = (RegSet::EMPTY, RegSet::EMPTY);
        func.pool.visit_regs(insn, &mut |_, x, role| {
            *if matches!(role, Role::Use | Role::Update) { &mut read } else { &mut written } |=
                machine.hard_registers_in(&func.pool, x);
        });
        live.insert(0, (live[0] - written) | read);
    }
    live
}

fn subsets_of(set: RegSet) -> Vec<RegSet> {
    set.iter().fold(vec![RegSet::EMPTY], |subsets, reg| {
        subsets.iter().flat_map(|&it| [it, it | RegSet::span(reg, 1)]).collect()
    })
}

/// The instructions that the template becomes with each assignment of registers, if they are valid; and the hard registers.
fn assignments(sampler: &mut Sampler, pattern: &Pattern, operands: &Captures) -> Vec<(Vec<Rtx>, RegSet)> {
    let valid = shared_operands(sampler, pattern, operands).into_iter().filter_map(|(operands, registers)| {
        let insns = pattern.replaced_templates().iter().map(|template| {
            let insn = sampler.build(pattern, template, &operands)?;
            is_valid(sampler.machine, &mut sampler.func, pattern, insn).then_some(insn)
        });
        Some((insns.collect::<Option<_>>()?, registers))
    });
    valid.collect()
}

/// The operands with each assignment of registers to their pseudos, and the hard registers among them.
pub fn shared_operands(sampler: &mut Sampler, pattern: &Pattern, operands: &Captures) -> Vec<(Captures, RegSet)> {
    let (machine, is_hard) = (sampler.machine, sampler.func.stage != Stage::Pseudos);
    let mut operands = operands.clone();
    for (number, operand) in
        pattern.operands.iter().enumerate().filter(|(_, it)| it.is_scratch && pattern.kind == PatternKind::Split)
    {
        operands[number] = is_hard.then(|| sampler.func.new_pseudo(operand.mode));
    }
    let mut pseudos = Vec::new();
    for (&x, _) in operands.iter().zip(&pattern.operands).filter(|(_, operand)| !operand.is_operator) {
        x.into_iter().for_each(|x| sampler.func.pool.visit_regs(x, &mut |_, x, _| pseudos.push(x)));
    }
    let modes: Vec<_> = pseudos.iter().map(|&x| sampler.func.pool.mode(x)).collect();
    let pools: Vec<_> = modes.iter().map(|&mode| register_pool(machine, mode)).collect();
    let spans = modes
        .iter()
        .zip(&pools)
        .map(|(&mode, pool)| pool.first().map_or(1, |&reg| machine.register_count(reg, mode) as usize));
    let width = if is_hard { spans.sum() } else { pseudos.len() };
    let valid = sharings(pseudos.len(), width).into_iter().filter_map(|sharing| {
        let pool = &mut sampler.func.pool;
        let chosen = sharing.iter().enumerate().map(|(index, &class)| match is_hard {
            true => pools[index].get(class).map(|&reg| pool.reg(modes[index], reg)),
            false => sharing
                .iter()
                .position(|&other| other == class)
                .filter(|&first| modes[first] == modes[index])
                .map(|first| pseudos[first]),
        });
        let chosen = chosen.collect::<Option<Vec<_>>>()?;
        let registers = chosen.iter().fold(RegSet::EMPTY, |set, &x| set | machine.hard_registers_in(pool, x));
        let mut assign =
            |x| pool.rewrite(x, &mut |_, x| pseudos.iter().position(|&pseudo| pseudo == x).map(|index| chosen[index]));
        Some((operands.iter().map(|x| x.map(&mut assign)).collect(), registers))
    });
    valid.collect()
}

/// Combine also splits RTL that is no instruction, but one that is has to meet its constraints.
fn is_valid(machine: &Machine, func: &mut Function, pattern: &Pattern, insn: Rtx) -> bool {
    let stage = std::mem::replace(&mut func.stage, Stage::Pseudos);
    let is_instruction = machine.recognize(func, insn).is_some();
    func.stage = stage;
    (!is_instruction && pattern.kind == PatternKind::Split) || machine.recognize(func, insn).is_some()
}

/// Neighbouring registers that can hold `mode`: those from the start of the longest run that can be allocated.
fn register_pool(machine: &Machine, mode: Mode) -> Vec<Reg> {
    let (registers, starts) = (machine.registers(), machine.register_starts(mode));
    let own_bank = Some(starts - registers.general - registers.fixed)
        .filter(|set| !set.is_empty() && (!mode.is_int() || !starts.intersects(registers.general)));
    let usable: Vec<_> = own_bank.unwrap_or((starts & registers.general) - registers.fixed).iter().collect();
    let step = usable.windows(2).map(|pair| pair[1].as_u32() - pair[0].as_u32()).min().unwrap_or(1);
    usable.chunk_by(|a, b| a.as_u32() + step == b.as_u32()).max_by_key(|run| run.len()).unwrap_or_default().into()
}

/// The ways to give `count` operands places below `width`. If each takes one place, only which are equal matters.
fn sharings(count: usize, width: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |prefixes, _| {
        let extend = |prefix: Vec<usize>| {
            let limit = if width > count { width } else { prefix.iter().max().map_or(1, |highest| highest + 2) };
            (0..limit).rev().map(move |place| [&prefix[..], &[place]].concat())
        };
        prefixes.into_iter().flat_map(extend).collect()
    })
}
