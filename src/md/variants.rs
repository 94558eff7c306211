//! Other ways to write the template of an overlay's instruction, so that nobody has to guess the canonical form.
//!
//! Sums and chains of one logical operation are regrouped, comparisons are mirrored, selections are inverted, and the
//! simplifier has its say. RTL that matches a variant is rebuilt as the template spells it.
//!
//! Not here: the order of commutative operands (`matcher`) and bit-fields, which combine spells in every way.

use super::fragment::MAX_OPERANDS;
use super::pattern::Pattern;
use super::template::{Template, TemplateKind, payload};
use crate::rtl::{Code, Pool, Reg, Rtx};
use crate::support::mode::Mode;

const MOST_VARIANTS: usize = 128;
/// A chain of five terms can be grouped in 105 ways.
const LONGEST_CHAIN: usize = 5;

/// Only the source of a first `set` varies. Spelled-out memory rules that out, as rebuilding would forget what is known of it.
pub fn variants(pattern: &Pattern, pool: &mut Pool) -> Vec<Template> {
    let first = &pattern.template.elements()[0];
    if first.code() != Some(Code::Set) || pattern.template.any(&mut |it| it.code() == Some(Code::Mem)) {
        return Vec::new();
    }
    let written = &first.operands[1];
    let mut sources = spellings(written);
    sources.extend(
        simplified(pattern, pool, written)
            .filter(|it| sources.iter().all(|known| !is_same(known, it)))
            .iter()
            .flat_map(spellings),
    );
    let with_source = |source| {
        let mut template = pattern.template.clone();
        let first = if template.code() == Some(Code::Parallel) { &mut template.operands[0] } else { &mut template };
        first.operands[1] = source;
        template
    };
    sources.into_iter().filter(|source| !is_same(source, written)).take(MOST_VARIANTS).map(with_source).collect()
}

/// Whether `spellings` may give more than `template` itself.
fn may_vary(template: &Template) -> bool {
    let family = |it: &Template| match it.code() {
        Some(Code::Minus) => Some(Code::Plus),
        Some(Code::Smin | Code::Smax | Code::Umin | Code::Umax) => None,
        code => code,
    };
    template.any(&mut |node| {
        let is_chain = node
            .operands
            .iter()
            .any(|operand| !operand.operands.is_empty() && [family(node), None].contains(&family(operand)));
        is_chain || node.code().is_some_and(|code| code.comparison().is_some())
    })
}

/// Equality, but for the order of commutative operands.
fn is_same(a: &Template, b: &Template) -> bool {
    let agree = |swap: usize| a.operands.iter().enumerate().all(|(index, own)| is_same(own, &b.operands[index ^ swap]));
    (a.kind, a.mode, a.operands.len()) == (b.kind, b.mode, b.operands.len())
        && (agree(0) || (a.code().is_some_and(Code::is_commutative) && agree(1)))
}

fn operation(model: &Template, code: Code, operands: Vec<Template>) -> Template {
    Template { kind: TemplateKind::Literal(code, 0), operands, ..*model }
}

/// Every way to pick one spelling of each part.
fn combinations<'a>(parts: impl Iterator<Item = &'a Template>) -> Vec<Vec<Template>> {
    parts.map(spellings).fold(vec![Vec::new()], |lists, choices| {
        let longer = |list: &Vec<Template>, last: &Template| list.iter().chain([last]).cloned().collect();
        lists.iter().flat_map(|list| choices.iter().map(|last| longer(list, last))).take(MOST_VARIANTS).collect()
    })
}

/// `template` itself is among them.
fn spellings(template: &Template) -> Vec<Template> {
    use Code::*;
    if !may_vary(template) {
        return vec![template.clone()];
    }
    let chain = template.code().map(|code| if code == Minus { Plus } else { code });
    if let Some(code @ (Plus | Mult | And | Ior | Xor | Smin | Smax | Umin | Umax)) =
        chain.filter(|_| template.mode.element().is_int())
    {
        let mut terms = Vec::new();
        add_terms(template, (code, template.mode), false, &mut terms);
        if (3..=LONGEST_CHAIN).contains(&terms.len()) {
            let signed = |parts: Vec<Template>| Vec::from_iter(parts.into_iter().zip(terms.iter().map(|term| term.1)));
            let all = combinations(terms.iter().map(|term| term.0))
                .into_iter()
                .flat_map(|parts| groupings(template, code, &signed(parts)));
            return all.take(MOST_VARIANTS).collect();
        }
    }
    let same_operation =
        combinations(template.operands.iter()).into_iter().map(|operands| Template { operands, ..*template });
    let choices = as_choice(template).into_iter().flat_map(|choice| spellings(&choice));
    same_operation.flat_map(|own| [restated(&own), Some(own)]).flatten().chain(choices).collect()
}

/// The terms of a chain of `code`, each with whether it is subtracted.
fn add_terms<'a>(
    template: &'a Template,
    chain: (Code, Mode),
    is_negative: bool,
    terms: &mut Vec<(&'a Template, bool)>,
) {
    let subtracts = template.code() == Some(Code::Minus) && chain.0 == Code::Plus;
    if template.mode == chain.1 && (subtracts || template.code() == Some(chain.0)) {
        add_terms(&template.operands[0], chain, is_negative, terms);
        add_terms(&template.operands[1], chain, is_negative != subtracts, terms);
    } else {
        terms.push((template, is_negative));
    }
}

/// The trees that join `terms` without a negation. There are none if all are subtracted.
fn groupings(model: &Template, code: Code, terms: &[(Template, bool)]) -> Vec<Template> {
    if let [(only, is_negative)] = terms {
        return Vec::from_iter((!is_negative).then(|| only.clone()));
    }
    let mut trees = Vec::new();
    for on_left in 1..(1_u32 << terms.len()) - 1 {
        let side = |is_left: bool, negates: bool| {
            let own = terms.iter().enumerate().filter(|(index, _)| (on_left >> index & 1 != 0) == is_left);
            groupings(
                model,
                code,
                &Vec::from_iter(own.map(|(_, (term, is_negative))| (term.clone(), *is_negative != negates))),
            )
        };
        // Adding commutes, so the first term may as well be on the left.
        for (joint, negates) in [(code, false), (Code::Minus, true)]
            .into_iter()
            .filter(|it| if it.1 { code == Code::Plus } else { on_left & 1 != 0 })
        {
            let rights = side(false, negates);
            for left in side(true, false).into_iter().filter(|_| !rights.is_empty()) {
                trees.extend(rights.iter().map(|right| operation(model, joint, vec![left.clone(), right.clone()])));
            }
        }
    }
    trees
}

/// `max (a, b) - min (a, b)` as the choice between two differences that C gives.
fn as_choice(template: &Template) -> Option<Template> {
    let [larger, smaller] = &template.operands[..] else { return None };
    let test = match (template.code()?, larger.code()?, smaller.code()?) {
        (Code::Minus, Code::Smax, Code::Smin) => Code::Gt,
        (Code::Minus, Code::Umax, Code::Umin) => Code::Gtu,
        _ => return None,
    };
    let number =
        |it: &Template| if let TemplateKind::Operand(n) | TemplateKind::Dup(n) = it.kind { Some(n) } else { None };
    let [a, b] = [0, 1].map(|index| number(&larger.operands[index]));
    let others = [0, 1].map(|index| number(&smaller.operands[index]));
    let is_declared_first = smaller.operands.iter().all(|it| matches!(it.kind, TemplateKind::Dup(_)));
    let dup = |number| Some(Template { kind: TemplateKind::Dup(number?), operands: Vec::new(), ..*template });
    let difference = |first, second| Some(operation(template, Code::Minus, vec![dup(first)?, dup(second)?]));
    let test = Template { mode: Mode::VOID, ..operation(template, test, larger.operands.clone()) };
    let operands = vec![test, difference(a, b)?, difference(b, a)?];
    (is_declared_first && (others == [a, b] || others == [b, a]))
        .then(|| operation(template, Code::IfThenElse, operands))
}

/// `a < b` as `b > a`, `c ? x : y` as `!c ? y : x`, or a clamp to constants with its bounds the other way round.
fn restated(template: &Template) -> Option<Template> {
    match (template.code()?, &template.operands[..]) {
        (Code::IfThenElse, [test, then, otherwise])
            if template.mode != Mode::VOID && test.operands.first()?.mode.is_int() =>
        {
            let inverse = operation(test, test.code()?.comparison()?.inverted(Mode::DI).into(), test.operands.clone());
            Some(Template { operands: vec![inverse, otherwise.clone(), then.clone()], ..*template })
        }
        (outer @ (Code::Smin | Code::Smax), [inner, outer_bound]) => {
            let (dual, [x, inner_bound]) =
                (if outer == Code::Smin { Code::Smax } else { Code::Smin }, &inner.operands[..])
            else {
                return None;
            };
            let value = |it: &Template| {
                if let TemplateKind::Literal(Code::ConstInt, value) = it.kind { Some(value) } else { None }
            };
            let is_ordered = (value(inner_bound)? <= value(outer_bound)?) == (outer == Code::Smin);
            let first = operation(template, outer, vec![x.clone(), outer_bound.clone()]);
            (inner.code() == Some(dual) && is_ordered)
                .then(|| operation(template, dual, vec![first, inner_bound.clone()]))
        }
        (code, [left, right]) if !code.is_commutative() && right.code() != Some(Code::ConstInt) => {
            Some(operation(template, code.comparison()?.swapped().into(), vec![right.clone(), left.clone()]))
        }
        _ => None,
    }
}

/// What the simplifier makes of `source` when each operand is a register, if all are still in it.
fn simplified(pattern: &Pattern, pool: &mut Pool, source: &Template) -> Option<Template> {
    let mut undeclared = [false; MAX_OPERANDS];
    let folded = fold(pattern, pool, source, &mut undeclared)?;
    unfold(pool, folded, source, &mut undeclared).filter(|_| !undeclared.contains(&true))
}

/// Notes the operands that `template` declares.
fn fold(pattern: &Pattern, pool: &mut Pool, template: &Template, declared: &mut [bool]) -> Option<Rtx> {
    let parts = template.operands.iter().map(|part| fold(pattern, pool, part, declared)).collect::<Option<Vec<_>>>()?;
    match template.kind {
        TemplateKind::Operand(number) | TemplateKind::Dup(number) => {
            declared[number] |= template.kind == TemplateKind::Operand(number);
            let mode = Some(pattern.operands[number].mode).filter(|mode| *mode != Mode::VOID)?;
            Some(pool.reg(mode, Reg::numbered(Reg::FIRST_PSEUDO + number as u32)))
        }
        TemplateKind::Literal(Code::ConstInt, value) => Some(pool.int(value)),
        TemplateKind::Literal(code, 0) if (Code::Neg..Code::Parallel).contains(&code) && template.mode.is_int() => {
            // A template with a wrong mode matches nothing, and must not trouble the simplifier.
            let is_typed = code.binary_op().is_none() || [template.mode, Mode::VOID].contains(&pool.mode(parts[0]));
            is_typed.then(|| pool.fold(code, template.mode, &parts))
        }
        _ => None,
    }
}

fn unfold(pool: &Pool, x: Rtx, model: &Template, undeclared: &mut [bool]) -> Option<Template> {
    let kind = match pool.as_reg(x).map(|reg| (reg.as_u32() - Reg::FIRST_PSEUDO) as usize) {
        Some(number) if std::mem::take(&mut undeclared[number]) => TemplateKind::Operand(number),
        Some(number) => TemplateKind::Dup(number),
        None => TemplateKind::Literal(pool.code(x), payload(pool, x)),
    };
    let operands = pool.operands(x).iter().map(|&part| unfold(pool, part, model, undeclared)).collect::<Option<_>>()?;
    Some(Template { kind, mode: pool.mode(x), operands, location: model.location })
}
