//! Makes up operands that a pattern accepts, so that a check can run the pattern and see what happens.

use crate::gimple::Symbol;
use crate::md::Machine;
use crate::md::fragment::Interpreter;
use crate::md::generate::Builder;
use crate::md::matcher::Captures;
use crate::md::pattern::Pattern;
use crate::md::predicates::CodeSet;
use crate::md::template::{Template, TemplateKind};
use crate::rtl::{Code, Function, MemAttrs, Pool, Rtx, SymbolFlags, SymbolInfo};
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// How many mixtures are tried besides changing one operand at a time.
const MIXTURES: u64 = 64;

pub fn empty_function() -> Function {
    Function::new(Symbol::from_u32(0))
}

/// Small numbers, the borders of every width of immediate, and a few that are neither.
pub fn interesting_integers() -> Vec<i64> {
    let borders = (3..64).flat_map(|bit| [-1, 0, 1].map(|step| (1_i64 << bit).wrapping_add(step)));
    let positive: Vec<_> =
        (1..7).chain(borders).chain([12, 24, 100, 0xff00, 0x1234_5678, 0x1234_5678_9abc_def1]).collect();
    positive.iter().copied().chain([0]).chain(positive.iter().map(|value| value.wrapping_neg())).collect()
}

/// The node that declares an operand, and the code of the operation around it.
pub fn find_operand(template: &Template, number: usize) -> Option<(&Template, Option<Code>)> {
    template.operands.iter().find_map(|child| match child.kind {
        TemplateKind::Operand(own) | TemplateKind::Operator(own) | TemplateKind::Parallel(own) if own == number => {
            Some((child, template.code()))
        }
        _ => find_operand(child, number),
    })
}

pub struct Sampler<'a> {
    pub machine: &'a Machine,
    pub func: Function,
}

impl<'a> Sampler<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self { machine, func: empty_function() }
    }

    pub fn accepts(&mut self, pattern: &Pattern, number: usize, x: Rtx) -> bool {
        Interpreter::new(self.machine, &mut self.func).accepts(&pattern.operands[number], x)
    }

    pub fn conditions_hold(&mut self, pattern: &Pattern, operands: &Captures) -> bool {
        Interpreter::new(self.machine, &mut self.func).conditions_hold(pattern, operands, Mode::VOID)
    }

    pub fn build(&mut self, pattern: &Pattern, template: &Template, operands: &Captures) -> Option<Rtx> {
        Builder { pattern, operands, is_volatile: false }.build(&mut self.func.pool, template).ok()
    }

    /// Values for one operand, the most ordinary first. A number that the template skips has only `None`.
    pub fn choices(&mut self, pattern: &Pattern, number: usize) -> Vec<Option<Rtx>> {
        let (operand, machine) = (&pattern.operands[number], self.machine);
        let Some((node, parent)) = find_operand(&pattern.template, number).filter(|_| !operand.is_scratch) else {
            return vec![None];
        };
        let codes = operand.predicate.map_or(CodeSet::ALL, |id| machine.predicate_codes(id));
        if parent == Some(Code::LabelRef) {
            return vec![Some(self.func.pool.numbered(Code::Successor, Mode::VOID, &[], 0))];
        }
        let mode = Some(operand.mode).filter(|mode| *mode != Mode::VOID).unwrap_or(machine.word_mode());
        let registers = [machine.word_mode(); 3].map(|mode| self.func.new_pseudo(mode));
        let arity = if operand.is_operator { node.operands.len() } else { 2 };
        let is_operation =
            |code: &Code| code.arity() == Some(arity) && *code >= Code::Neg && !(Code::Set..Code::Plus).contains(code);
        let operations = codes.members().filter(is_operation).filter(|_| codes != CodeSet::ALL || operand.is_operator);
        let mut values: Vec<_> =
            operations.map(|code| self.func.pool.make(code, operand.mode, &registers[..arity])).collect();
        if operand.is_operator {
            return values.into_iter().map(Some).collect();
        }
        values.extend((mode != Mode::BLK).then(|| self.func.new_pseudo(mode)));
        let (base, pointer) = (self.func.new_pseudo(machine.pointer_mode()), machine.pointer_mode());
        let pool = &mut self.func.pool;
        for offset in [0, 4, 8, 16] {
            let address = pool.plus_constant(pointer, base, offset);
            values.push(pool.mem(mode, address, MemAttrs::aligned(Align::of(mode.bytes().max(1).into()))));
        }
        if mode.is_float() {
            values.extend([0, 1 << (mode.bits() - 2)].map(|bits| pool.float(mode, bits)));
        } else if mode.is_int() {
            values.extend(interesting_integers().into_iter().map(|value| pool.int_in(mode, value as u128)));
        }
        let flags = SymbolFlags::DEFINED | SymbolFlags::BINDS_LOCALLY;
        values.push(pool.symbol(
            pointer,
            SymbolInfo { name: "symbol".into(), flags, thread_local: None, align: Align::of(16), size: None },
        ));
        let mut seen = hashbrown::HashSet::new();
        values.into_iter().filter(|&x| seen.insert(x) && self.accepts(pattern, number, x)).map(Some).collect()
    }

    /// Sets of operands that pass the predicates and the conditions.
    pub fn instances(&mut self, pattern: &Pattern) -> Vec<Captures> {
        let choices: Vec<_> = (0..pattern.operands.len()).map(|number| self.choices(pattern, number)).collect();
        let mut instances = mixtures(&choices);
        instances
            .retain_mut(|operands| self.fill_operators(pattern, operands) && self.conditions_hold(pattern, operands));
        instances
    }

    /// Gives each operator its real operands, and says whether its predicate accepts it then.
    pub fn fill_operators(&mut self, pattern: &Pattern, operands: &mut Captures) -> bool {
        (0..operands.len()).filter(|&number| pattern.operands[number].is_operator).all(|number| {
            operands[number] =
                find_operand(&pattern.template, number).and_then(|(node, _)| self.build(pattern, node, operands));
            operands[number].is_some_and(|x| makes_sense(&self.func.pool, x) && self.accepts(pattern, number, x))
        })
    }
}

/// Floats have no unsigned order, and integers are never unordered.
fn makes_sense(pool: &Pool, x: Rtx) -> bool {
    let is_float = pool.operands(x).iter().any(|&operand| pool.mode(operand).element().is_float());
    pool.code(x).comparison().is_none_or(|it| if is_float { !it.is_unsigned() } else { pool.code(x) < Code::Ordered })
}

/// The first choice of every operand; that with each other choice of one operand; and a fixed number of mixtures.
pub fn mixtures(choices: &[Vec<Option<Rtx>>]) -> Vec<Captures> {
    let Some(first) = choices.iter().map(|own| own.first().copied()).collect::<Option<Captures>>() else {
        return Vec::new();
    };
    let mut all = vec![first.clone()];
    for (number, own) in choices.iter().enumerate() {
        for &choice in &own[1..] {
            all.push(first.clone());
            all.last_mut().into_iter().for_each(|operands| operands[number] = choice);
        }
    }
    if choices.iter().filter(|own| own.len() > 1).count() > 1 {
        let scramble =
            |seed: u64, number: u64| ((seed * 31 + number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        // Half of the mixtures keep to the first few choices, where related operands are likelier to agree.
        let pick = |seed, own: &Vec<_>, number| {
            own[scramble(seed, number) % own.len().min(if seed % 2 == 0 { 8 } else { usize::MAX })]
        };
        all.extend(
            (0..MIXTURES).map(|seed| choices.iter().zip(0..).map(|(own, number)| pick(seed, own, number)).collect()),
        );
    }
    all
}
