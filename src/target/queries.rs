//! Which operations the machine description has patterns for, asked in GIMPLE's terms.
//!
//! This and `costs` are all that the front end and the GIMPLE passes know of instructions.

use crate::gimple::Op;
use crate::md::Machine;
use crate::rtl::Code;
use crate::rtl::emit::{operation_name, operation_pattern};
use crate::support::arith::Conversion;
use crate::support::mode::Mode;
use crate::support::named::Named;

/// The most lanes that a scalable mode has at factor one, as a power of two.
pub const MOST_LANES_LOG2: u32 = 6;

/// A name such as `extendv4qiv4hi2`.
pub fn compose_name(prefix: &str, modes: &[Mode], suffix: &str) -> String {
    let modes: String = modes.iter().map(Mode::to_string).collect();
    [prefix, &modes.to_ascii_lowercase(), suffix].concat()
}

/// The name for an operation. On scalable vectors it is the form that takes a mask and a length.
pub fn vector_name(prefix: &str, modes: &[Mode], suffix: &str) -> String {
    match modes[0].is_scalable() {
        true => compose_name(&format!("cond_len_{prefix}"), modes, suffix.trim_start_matches(char::is_numeric)),
        false => compose_name(prefix, modes, suffix),
    }
}

/// The name of the pattern for an operation on vectors whose first argument has mode `from`, if the description has it.
/// The pattern that shifts a fixed vector takes one count for all lanes.
pub fn vector_pattern(machine: &Machine, op: Op, from: Mode, to: Mode) -> Option<String> {
    let name = match op {
        Op::Convert(conversion) => vector_name(conversion_name(conversion)?, &[from, to], "2"),
        Op::Compare(test) if from.is_scalable() => vector_name(test.name(), &[from], ""),
        Op::Compare(test) => {
            let ones = from.with_element(Mode::int(from.element().bits())?);
            compose_name(if test.is_unsigned() { "vec_cmpu" } else { "vec_cmp" }, &[from, ones], "")
        }
        _ => operation_name(code_of(op)?, from).map(|(prefix, suffix)| vector_name(prefix, &[from], suffix))?,
    };
    machine.named(&name).map(|_| name)
}

/// The name of the pattern that shifts each lane of a fixed vector by its own count, if the description has it.
pub fn lanewise_shift(machine: &Machine, op: Op, mode: Mode) -> Option<String> {
    let (prefix, suffix) = operation_name(code_of(op)?, mode)?;
    Some(compose_name(&format!("v{prefix}"), &[mode], suffix)).filter(|name| machine.named(name).is_some())
}

fn code_of(op: Op) -> Option<Code> {
    match op {
        Op::Unary(unary) => Some(unary.into()),
        Op::Binary(binary, _) => Some(binary.into()),
        Op::Fma => Some(Code::Fma),
        _ => None,
    }
}

fn conversion_name(conversion: Conversion) -> Option<&'static str> {
    Some(match conversion {
        Conversion::Truncate | Conversion::FloatTruncate => "trunc",
        Conversion::SignExtend | Conversion::FloatExtend => "extend",
        Conversion::ZeroExtend => "zero_extend",
        Conversion::SignedToFloat => "float",
        Conversion::UnsignedToFloat => "floatuns",
        Conversion::FloatToSigned => "fix_trunc",
        Conversion::FloatToUnsigned => "fixuns_trunc",
        Conversion::Bitcast => return None,
    })
}

/// Whether an arithmetic operation has a pattern in exactly this mode.
pub fn has_operation(machine: &Machine, op: Op, mode: Mode) -> bool {
    code_of(op).is_some_and(|code| operation_pattern(machine, code, mode).is_some())
}

/// Whether the conditional move of this mode stands in for an overlay's instruction that has a choice inside it.
pub fn fuses_selects(machine: &Machine, mode: Mode) -> bool {
    operation_pattern(machine, Code::IfThenElse, mode).is_some_and(|code| machine.pattern(code).is_stand_in)
}

/// How many lanes a mode has on every machine that runs the code. A factor of zero stands for a half.
pub fn least_lanes(machine: &Machine, mode: Mode) -> u32 {
    match mode.is_scalable().then(|| machine.integer("VECTOR_MIN_FACTOR")).flatten() {
        Some(0) => (mode.lanes() / 2).max(1),
        factor => mode.lanes() * factor.map_or(1, |factor| factor.clamp(1, 1 << 10) as u32),
    }
}

/// The scalable mode whose first lanes hold a fixed vector that is wider than a word and has no registers of its own.
pub fn container(machine: &Machine, mode: Mode) -> Option<Mode> {
    let exists = |prefix, mode| machine.named(&compose_name(prefix, &[mode], "")).is_some();
    let is_mask = mode.element() == Mode::BI;
    if mode.is_scalable() || (mode.bits() <= machine.word_mode().bits() && !is_mask) || exists("mov", mode) {
        return None;
    }
    let mut bytes = (0..=MOST_LANES_LOG2).filter_map(|log2| Mode::QI.scalable(1 << log2, 1));
    let holder = bytes
        .find(|&it| least_lanes(machine, it) >= mode.lanes() && exists("mask_len_load", it))?
        .with_element(mode.element());
    (is_mask || exists("mask_len_load", holder)).then_some(holder)
}

/// Whether a fixed vector is kept in one piece.
pub fn holds_whole_vectors(machine: &Machine, mode: Mode) -> bool {
    machine.named(&compose_name("mov", &[mode], "")).is_some() || container(machine, mode).is_some()
}

/// Whether an operation on fixed vectors is done on all lanes at once.
pub fn does_whole_vectors(machine: &Machine, op: Op, from: Mode, to: Mode) -> bool {
    let (from, to) = container(machine, from).zip(container(machine, to)).unwrap_or((from, to));
    vector_pattern(machine, op, from, to).is_some()
}
