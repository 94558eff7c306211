//! `explain`: where a pattern matched in a compilation, and where it nearly did and why not.
//!
//! The candidates are every insn before allocation, and every replacement that combine considered.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::recorder::{Attempt, Recording};
use super::show::TemplatePrinter;
use crate::diagnostics::msg;
use crate::md::Machine;
use crate::md::fragment::Interpreter;
use crate::md::matcher::{Matcher, Refusal};
use crate::md::pattern::{Pattern, PatternKind};
use crate::md::recognize::add_clobbers;
use crate::md::template::{Template, TemplateKind, payload};
use crate::rtl::text::expression;
use crate::rtl::{Code, Function, Insn, InsnCode, Pool, Rtx};
use crate::support::mode::Mode;
use crate::support::source::{Location, SourceMap};

const MOST_MISSES: usize = 10;

struct Miss {
    location: Location,
    /// From 0 to 100; more if only the cost was wrong.
    likeness: u32,
    text: String,
}

/// Returns the text, and whether the pattern was used.
pub fn explain(machine: &Machine, code: InsnCode, recording: &mut Recording, sources: &SourceMap) -> (String, bool) {
    let pattern = machine.pattern(code);
    let mut out = format!("{} ({}):\n", machine.title(code), machine.place_of(pattern.location));
    if !pattern.is_active() {
        let reason = match pattern.is_enabled {
            true => msg!("an overlay has replaced or removed it").to_string(),
            false => {
                msg!("its condition \"{0}\" is false with these options", machine.condition_text(pattern)).to_string()
            }
        };
        return (format!("{out}  {}\n", msg!("never tried: {0}", reason)), false);
    }
    let line_of = |location| sources.position(location).map(|it| (it.file.to_owned(), it.line));
    let (mut matched, mut misses) = (Vec::new(), BTreeMap::new());
    for history in recording {
        // A pattern that is split later is seen only before allocation, and one that a peephole makes only after.
        let uses = [&mut history.finished, &mut history.selected]
            .into_iter()
            .flatten()
            .map(|func| uses_of(machine, func, code));
        for (location, text) in uses.into_iter().find(|uses| !uses.is_empty()).unwrap_or_default() {
            matched.push(line_of(location));
            write_site(&mut out, sources, location, &msg!("matched in '{0}'", history.name).to_string(), &text);
        }
        let Some(func) = &mut history.selected else { continue };
        let insns = func.cfg.blocks().flat_map(|block| &func[block].insns);
        let existing: Vec<_> = insns
            .map(|&insn| Attempt { location: func[insn].origin.location, set: func[insn].pattern, budget: u32::MAX })
            .collect();
        for miss in history.attempts.iter().chain(&existing).filter_map(|attempt| miss(machine, func, code, *attempt)) {
            let key = (line_of(miss.location), history.name.clone());
            if misses.get(&key).is_none_or(|best: &Miss| miss.likeness > best.likeness) {
                misses.insert(key, miss);
            }
        }
    }
    let mut misses: Vec<_> = misses.into_iter().filter(|((line, _), _)| !matched.contains(line)).collect();
    let threshold =
        misses.iter().map(|it| it.1.likeness).max().filter(|_| matched.is_empty()).unwrap_or(100).clamp(30, 65);
    misses.sort_by_key(|(_, miss)| std::cmp::Reverse(miss.likeness));
    misses.retain(|(_, miss)| miss.likeness >= threshold);
    for ((_, function), miss) in misses.iter().take(MOST_MISSES) {
        write_site(
            &mut out,
            sources,
            miss.location,
            &msg!("nearly matched in '{0}'", function).to_string(),
            &miss.text,
        );
    }
    if matched.is_empty() && misses.is_empty() {
        _ = writeln!(
            out,
            "  {}",
            msg!("no match, and no RTL resembles it; 'rgcc-md suggest' shows what a function's RTL looks like")
        );
    }
    (out, !matched.is_empty())
}

fn uses_of(machine: &Machine, func: &mut Function, code: InsnCode) -> Vec<(Location, String)> {
    let mut insns: Vec<_> = func.cfg.blocks().flat_map(|block| func[block].insns.iter().copied()).collect();
    insns.retain(|&insn| machine.recognize_insn(func, insn) == Some(code));
    let text = |insn: Insn| format!("RTL: {}", expression(machine, &func.pool, func[insn].pattern));
    insns.into_iter().map(|insn| (func[insn].origin.location, text(insn))).collect()
}

fn write_site(out: &mut String, sources: &SourceMap, location: Location, heading: &str, details: &str) {
    let place =
        sources.position(location).map_or_else(String::new, |it| format!("{}:{}:{}: ", it.file, it.line, it.column));
    _ = writeln!(out, "  {place}{heading}");
    if let Some((before, after)) = sources.line_around(location) {
        _ = writeln!(out, "    | {}", String::from_utf8_lossy(&[before, after].concat()).trim());
    }
    details.lines().for_each(|line| _ = writeln!(out, "    {line}"));
}

fn miss(machine: &Machine, func: &mut Function, code: InsnCode, attempt: Attempt) -> Option<Miss> {
    let pattern = machine.pattern(code);
    let template = if pattern.kind == PatternKind::Insn { &pattern.template } else { return None };
    let first = func.pool.elements(attempt.set).next()?;
    let (score, full) = likeness(&func.pool, &template.elements()[0], Some(first));
    let (subject, mut matcher) = (add_clobbers(machine, &mut func.pool, code, attempt.set), Matcher::new(pattern));
    let (likeness, reason) = match Interpreter::new(machine, func).match_insn(&mut matcher, code, subject) {
        None => (100 * score / full.max(1), refusal(machine, &func.pool, pattern, &matcher)),
        Some(found) => {
            let (cost, winner) =
                (machine.cost(func, code, found.pattern, false), machine.recognize(func, subject)?.code);
            let reason = if winner != code {
                msg!("priority: '{0}' matches too, and comes first", machine.title(winner)).to_string()
            } else if cost >= attempt.budget {
                msg!("cost: it costs {0}, and would save instructions that cost {1} (those whose results have other uses stay)", cost, attempt.budget).to_string()
            } else if attempt.budget == u32::MAX {
                return None;
            } else {
                msg!("cost: it costs {0} and would save {1}, but another replacement saved more", cost, attempt.budget)
                    .to_string()
            };
            (101, reason)
        }
    };
    let text = format!("RTL: {}\n{}", expression(machine, &func.pool, attempt.set), msg!("refused by the {0}", reason));
    Some(Miss { location: attempt.location, likeness, text })
}

/// How many points `x` earns for what it shares with `template`, and how many there were to earn.
fn likeness(pool: &Pool, template: &Template, x: Option<Rtx>) -> (u32, u32) {
    let (is_same, weight) = match template.kind {
        TemplateKind::Literal(Code::Set, _) => (x.is_some_and(|x| pool.code(x) == Code::Set), 0),
        TemplateKind::Literal(code, _) => (x.is_some_and(|x| pool.code(x) == code), 6),
        _ if template.operands.is_empty() => return (x.is_some_and(|x| pool.operands(x).len() < 2).into(), 1),
        _ => (x.is_some_and(|x| pool.operands(x).len() == template.operands.len()), 3),
    };
    // A wrong operation around the right operands is still near.
    let operands = x.map_or(&[][..], |x| pool.operands(x));
    let in_order = |swap: usize| {
        let each = template
            .operands
            .iter()
            .enumerate()
            .map(|(index, it)| likeness(pool, it, operands.get(index ^ swap).copied()));
        each.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1))
    };
    let inner =
        if template.code().is_some_and(Code::is_commutative) { in_order(0).max(in_order(1)) } else { in_order(0) };
    let is_exact = x.is_some_and(|x| {
        [pool.mode(x), Mode::VOID].contains(&template.mode)
            && !matches!(template.kind, TemplateKind::Literal(_, number) if number != payload(pool, x))
    });
    let own = if is_same { weight - u32::from(!is_exact).min(weight) } else { 0 };
    let through_extension =
        x.filter(|&x| !is_same && matches!(pool.code(x), Code::SignExtend | Code::ZeroExtend | Code::Subreg));
    let inside =
        through_extension.map_or(0, |x| likeness(pool, template, Some(pool.operand(x, 0))).0.saturating_sub(1));
    ((own + inner.0).max(inside), weight + inner.1)
}

fn refusal(machine: &Machine, pool: &Pool, pattern: &Pattern, matcher: &Matcher) -> String {
    let (printer, text) = (TemplatePrinter::new(machine, pattern), |x| expression(machine, pool, x));
    let place = |template: &Template| machine.place_of(template.location);
    match matcher.nearest.1 {
        Refusal::Shape(template, x) => msg!(
            "node at {0}: the pattern has {1} where the RTL has {2}",
            place(template),
            printer.outline(template),
            text(x)
        )
        .to_string(),
        Refusal::Predicate(template, x) => {
            msg!("predicate at {0}: {1} does not accept {2}", place(template), printer.outline(template), text(x))
                .to_string()
        }
        Refusal::Dup(template, x) => {
            msg!("node at {0}: {1} is not the same as {2}", place(template), printer.outline(template), text(x))
                .to_string()
        }
        Refusal::Condition => msg!("condition: \"{0}\" is false", machine.condition_text(pattern)).to_string(),
    }
}
