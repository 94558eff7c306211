//! Stand-ins: patterns for operations that an overlay's instruction contains, but that the target lacks by themselves.
//!
//! Without a pattern for `abs`, expand would turn it into shifts or a branch, and `(abs (minus a b))` could never match.
//! A stand-in keeps the operation in one piece until combine has run. What is then left is lowered as under emulation.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::Machine;
use crate::rtl::Code;
use crate::rtl::emit::{operation_name, operation_pattern};
use crate::support::mode::Mode;

/// What `rgcc-md suggest` keeps in one piece.
const COMMON: [Code; 7] = [Code::Abs, Code::Smin, Code::Smax, Code::Umin, Code::Umax, Code::Rotatert, Code::IfThenElse];

impl Machine {
    /// The description of the stand-ins that the overlays need.
    pub(super) fn stand_ins(&self) -> String {
        let (word, mut wanted) = (self.word_mode(), BTreeSet::new());
        let modes = Mode::INTEGERS.into_iter().filter(|mode| (32..=word.bits()).contains(&mode.bits()));
        wanted.extend(modes.flat_map(|mode| COMMON.map(|code| (code, mode))).filter(|_| self.explores));
        for pattern in self.patterns.iter().filter(|it| it.is_sought()) {
            for template in pattern.spellings() {
                template.any(&mut |node| {
                    wanted.extend(
                        node.code()
                            .filter(|_| node.mode.is_int() && (8..=word.bits()).contains(&node.mode.bits()))
                            .map(|code| (code, node.mode)),
                    );
                    false
                });
            }
        }
        // C saturates by clamping a wider sum.
        if wanted.iter().any(|(code, _)| matches!(code, Code::SsPlus | Code::SsMinus)) {
            wanted.extend([(Code::Smin, word), (Code::Smax, word)]);
        }
        // Expand does any other narrow operation in a wider mode.
        let is_missing = |&(code, mode): &(Code, Mode)| {
            let saturates = matches!(code, Code::SsPlus | Code::SsMinus | Code::UsPlus | Code::UsMinus);
            (mode.bits() >= 32 || saturates) && operation_pattern(self, code, mode).is_none()
        };
        let mut text = String::new();
        for (code, mode) in wanted.into_iter().filter(is_missing) {
            let Some((prefix, suffix)) = operation_name(code, mode) else { continue };
            let (name, cost) = (format!("{prefix}{mode}{suffix}").to_lowercase(), estimated_cost(code));
            let operand = |number: usize| format!("(match_operand:{mode} {number} \"register_operand\")");
            let mut define = |name: &str, operands: &str| {
                let set = format!("(set {} ({code}:{mode} {operands}))", operand(0));
                _ = writeln!(text, "(define_insn \"{name}\" [{set}] \"\" \"#\" [(set_attr \"cost\" \"{cost}\")])");
            };
            match code.arity() {
                Some(1) => define(&name, &operand(1)),
                Some(2) if code.binary_op().is_some_and(|op| op.is_shift()) => {
                    define(&name, &format!("{} (match_operand:QI 2 \"nonmemory_operand\")", operand(1)))
                }
                Some(2) => define(&name, &format!("{} (match_operand:{mode} 2 \"nonmemory_operand\")", operand(1))),
                _ if code == Code::IfThenElse => {
                    let compared = "[(match_operand 4 \"register_operand\") (match_operand 5 \"nonmemory_operand\")]";
                    let values = format!(
                        "(match_operand:{mode} 2 \"nonmemory_operand\") (match_operand:{mode} 3 \"nonmemory_operand\")"
                    );
                    define("*select", &format!("(match_operator 1 \"comparison_operator\" {compared}) {values}"));
                    let set = format!(
                        "(set {} (if_then_else:{mode} (match_operand 1 \"comparison_operator\") {values}))",
                        operand(0)
                    );
                    _ = writeln!(text, "(define_expand \"{name}\" [{set}] \"\")");
                }
                _ => {}
            }
        }
        text
    }
}

/// Roughly what lowering gives, so that the optimizers do not mistake a stand-in for a cheap instruction.
fn estimated_cost(code: Code) -> u32 {
    use Code::*;
    match code {
        Abs | Smin | Smax | Umin | Umax | Rotate | Rotatert | IfThenElse => 12,
        SsPlus | UsPlus | SsMinus | UsMinus => 28,
        _ => 120,
    }
}
