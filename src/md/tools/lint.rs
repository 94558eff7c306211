//! `check`: the faults that compiling a description does not show, found by running its patterns on sample operands.

use super::decode::Decoder;
use super::samples::{Sampler, find_operand};
use crate::diagnostics::{Diagnostic, msg, translatable};
use crate::md::error::{Error, Fault, fault, unknown_name};
use crate::md::pattern::PatternKind;
use crate::md::{Machine, OperandConstraint};
use crate::rtl::emit::Emitter;
use crate::rtl::text::expression;
use crate::rtl::{Code, InsnCode, RegSet, Rtx};
use crate::support::origin::Origin;
use crate::target::Target;

/// Everything that is wrong with the description, or only with its overlays.
pub fn lint(target: &dyn Target, only_overlays: bool) -> Result<(), Error> {
    let machine = target.machine();
    machine.check()?;
    let mut faults = Decoder::new(machine).map_or_else(|fault| vec![fault], |decoder| decoder.clashes());
    faults.extend(unknown_removals(machine));
    for code in machine.codes() {
        let pattern = machine.pattern(code);
        if pattern.is_active() && (pattern.is_from_overlay() || !only_overlays) {
            faults.extend(Error::catch(|| match pattern.kind {
                PatternKind::Insn => {
                    [wider_predicates(machine, code), Vec::from_iter(shadowing(machine, code))].concat()
                }
                PatternKind::Expand | PatternKind::Split => Vec::from_iter(unrecognized_result(target, code)),
                PatternKind::Peephole | PatternKind::Address | PatternKind::SpecialAddress => Vec::new(),
            })?);
        }
    }
    faults.sort_by_key(|fault| fault.location);
    machine.report(faults)
}

fn unknown_removals(machine: &Machine) -> Vec<Fault> {
    let mut faults = Vec::new();
    for form in &machine.description.forms {
        let Some(("remove_pattern", removed)) = form.node.form() else { continue };
        let names = || machine.patterns.iter().filter(|it| it.layer < form.layer).map(|it| &*it.name);
        for node in removed {
            let prefix = node.raw().strip_suffix('*');
            if !names().any(|name| name == node.raw() || prefix.is_some_and(|prefix| name.starts_with(prefix))) {
                faults.push(unknown_name(node.location, translatable!("pattern"), node.raw(), names()));
            }
        }
    }
    faults
}

/// The operands whose predicate and condition let through something that no constraint allows.
fn wider_predicates(machine: &Machine, code: InsnCode) -> Vec<Fault> {
    let (pattern, mut sampler) = (machine.pattern(code), Sampler::new(machine));
    let instances = sampler.instances(pattern);
    let mut faults = Vec::new();
    for (number, operand) in pattern.operands.iter().enumerate() {
        let alternatives = machine.constraints(code).alternatives.iter().filter(|it| it.enabled);
        let constraints: Vec<&OperandConstraint> = alternatives.map(|it| &it.operands[number]).collect();
        let has_register = constraints.iter().any(|it| !it.registers.is_empty() || it.tied_to.is_some() || it.address);
        let mut is_allowed = |x: Rtx| match sampler.func.pool.code(x) {
            _ if constraints.iter().any(|it| it.anything) => true,
            Code::Reg => has_register,
            Code::Mem if constraints.iter().any(|it| it.memory) => true,
            _ => constraints.iter().any(|it| machine.satisfies(&mut sampler.func, it, x)),
        };
        let (Some(predicate), Some(x)) =
            (operand.predicate, instances.iter().filter_map(|it| it[number]).find(|&x| !is_allowed(x)))
        else {
            continue;
        };
        let (name, x) = (machine.predicate_name(predicate), expression(machine, &sampler.func.pool, x));
        let message = msg!(
            "the predicate '{0}' is wider than the constraints: it accepts {1}, which none of them allows",
            name,
            x
        );
        faults.push(match has_register {
            true => Box::new(
                Diagnostic::warning(None, operand.location, message)
                    .with_note(operand.location, msg!("the allocator will have to load it")),
            ),
            false => fault(operand.location, message),
        });
    }
    faults
}

/// Whether an earlier pattern of the same layer takes everything that this one was seen to match.
fn shadowing(machine: &Machine, code: InsnCode) -> Option<Fault> {
    let (pattern, mut sampler) = (machine.pattern(code), Sampler::new(machine));
    let mut winner = None;
    for operands in sampler.instances(pattern) {
        let insn = sampler.build(pattern, &pattern.template, &operands)?;
        let found = machine.recognize(&mut sampler.func, insn).map(|found| machine.pattern(found.code));
        // A condition that the samples could not vary may be false where it matters.
        winner = Some(found.filter(|it| it.layer == pattern.layer && !std::ptr::eq(*it, pattern))?);
    }
    let winner = winner?;
    let message =
        msg!("the pattern '{0}' is shadowed: '{1}' comes first and matches the same RTL", pattern.name, winner.name);
    Some(Box::new(
        Diagnostic::warning(None, pattern.location, message)
            .with_note(winner.location, msg!("this is the earlier pattern")),
    ))
}

/// Whether an expander or a split emits something that is no instruction.
fn unrecognized_result(target: &dyn Target, code: InsnCode) -> Option<Fault> {
    let machine = target.machine();
    let (pattern, mut sampler) = (machine.pattern(code), Sampler::new(machine));
    let is_unknown = |(number, operand): (usize, &crate::md::Operand)| {
        operand.predicate.is_none()
            && find_operand(&pattern.template, number).is_some_and(|(_, parent)| parent != Some(Code::LabelRef))
    };
    if pattern.operands.iter().enumerate().any(is_unknown) {
        return None;
    }
    for operands in sampler.instances(pattern) {
        let whole = (pattern.kind == PatternKind::Split)
            .then(|| sampler.build(pattern, &pattern.template, &operands))
            .flatten();
        let mut emitter = Emitter::new(target, &mut sampler.func, Origin::default());
        // A sample may be one that no caller passes, such as a memory order that does not exist.
        let emitted = Error::catch(|| match whole {
            Some(whole) => machine.apply(&mut emitter, code, &[whole], &[], RegSet::EMPTY),
            None => machine.generate(&mut emitter, code, &Vec::from_iter(operands.iter().map_while(|it| *it))),
        });
        if let (Ok(true), Some(fault)) = (emitted, machine.unrecognized(emitter.func, pattern, &emitter.sequence)) {
            return Some(fault);
        }
    }
    None
}
