//! `suggest`: writes overlays for the largest expressions that combine saw in a function.
//!
//! The caller keeps the first one that the function then really uses.

use std::fmt::Write;

use super::recorder::History;
use super::show::{layout, with_mode};
use crate::md::Machine;
use crate::md::constraints::ConstraintKind;
use crate::md::template::payload;
use crate::rtl::{Code, Pool, Rtx};
use crate::support::mode::Mode;

const MOST_SUGGESTIONS: usize = 12;

/// The name of the pattern that each defines, and overlays, the most profitable first.
pub fn suggestions(machine: &Machine, history: &mut History) -> (String, Vec<String>) {
    let name = format!("custom_{}", history.name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
    let Some(func) = &mut history.selected else { return (name, Vec::new()) };
    let mut attempts = Vec::from_iter(&history.attempts);
    attempts.retain(|it| !func.pool.mentions_mem(it.set) && !func.pool.has_side_effects(it.set));
    attempts.retain(|it| machine.recognize(func, it.set).is_none_or(|found| machine.pattern(found.code).is_stand_in));
    let pool = &func.pool;
    attempts.sort_by_key(|it| std::cmp::Reverse(it.budget));
    let overlays =
        attempts.iter().filter_map(|it| Writer { machine, pool, operands: Vec::new() }.overlay(&name, it.set));
    let overlays = overlays.take(MOST_SUGGESTIONS).collect();
    (name, overlays)
}

struct Writer<'a> {
    machine: &'a Machine,
    pool: &'a Pool,
    /// The result, and then the registers that are read.
    operands: Vec<Rtx>,
}

impl Writer<'_> {
    fn overlay(mut self, name: &str, set: Rtx) -> Option<String> {
        let [destination, source] = self.pool.unpack(set, Code::Set).filter(|[to, _]| self.is_register(*to))?;
        self.operands.push(destination);
        self.collect_operands(source).filter(|()| !self.is_register(source))?;
        // Pseudos for parameters are made in order, so this gives the operands the order of the C function.
        let pool = self.pool;
        self.operands[1..].sort_by_key(|&x| pool.as_reg(pool.as_subreg(x).map_or(x, |(inner, _)| inner)));
        let (parameters, fields) =
            self.machine.description.forms.iter().find_map(|form| match form.node.form()? {
                ("define_spare_encoding", [parameters, fields])
                    if parameters.raw().split(',').count() == self.operands.len() =>
                {
                    Some((parameters.raw(), fields.raw()))
                }
                _ => None,
            })?;
        let (mnemonic, numbers) =
            (name.replacen('_', ".", 1), (0..self.operands.len()).map(|number| format!("%{number}")));
        let mut out = String::from(";; The empty condition always holds. To select the instruction with -march, add\n");
        _ = writeln!(
            out,
            ";; (define_extension \"xcustom\" \"1.0\" \"…\") and make the condition \"TARGET_XCUSTOM\".\n"
        );
        _ = writeln!(
            out,
            "(define_insn \"{name}\"\n  [(set {}\n        {})]",
            self.operand(0),
            self.template(source, 8, &mut vec![destination])
        );
        _ = writeln!(out, "  \"\"\n  \"{mnemonic}\\t{}\")\n", numbers.collect::<Vec<_>>().join(","));
        _ = writeln!(out, "(define_encoding \"{mnemonic} {parameters}\" \"{fields}\")");
        Some(out)
    }

    fn is_register(&self, x: Rtx) -> bool {
        self.pool.code(self.pool.as_subreg(x).map_or(x, |(inner, _)| inner)) == Code::Reg
    }

    /// `None` if `x` holds something that a template cannot spell.
    fn collect_operands(&mut self, x: Rtx) -> Option<()> {
        if self.is_register(x) && !self.operands.contains(&x) {
            self.operands.push(x);
        }
        match self.pool.code(x) {
            Code::Reg | Code::ConstInt => Some(()),
            _ if self.is_register(x) => Some(()),
            code if code.is_constant() || matches!(code.arity(), None | Some(0)) => None,
            _ => self.pool.operands(x).iter().try_for_each(|&operand| self.collect_operands(operand)),
        }
    }

    fn operand(&self, number: usize) -> String {
        let mode = self.pool.mode(self.operands[number]);
        format!(
            "(match_operand:{mode} {number} \"register_operand\" \"{}{}\")",
            if number == 0 { "=" } else { "" },
            self.constraint(mode)
        )
    }

    /// The first constraint for the registers that a floating-point or vector value belongs in, and else `r`.
    fn constraint(&self, mode: Mode) -> &str {
        let machine = self.machine;
        let is_own_bank = |kind: &ConstraintKind| {
            let (registers, _) = machine.constraint_registers(kind).unwrap_or_default();
            !mode.is_int()
                && registers.intersects(machine.register_starts(mode))
                && !registers.intersects(machine.registers().general)
        };
        machine.constraint_table.definitions.iter().find(|(_, kind)| is_own_bank(kind)).map_or("r", |(name, _)| name)
    }

    fn template(&self, x: Rtx, indent: usize, declared: &mut Vec<Rtx>) -> String {
        if let Some(number) = self.operands.iter().position(|&operand| operand == x) {
            let is_repeat = declared.contains(&x);
            declared.push(x);
            return if is_repeat { format!("(match_dup {number})") } else { self.operand(number) };
        }
        let code = self.pool.code(x);
        let head = with_mode(code, self.pool.mode(x));
        let tail = if matches!(code, Code::ConstInt | Code::Subreg) {
            format!(" {})", payload(self.pool, x))
        } else {
            ")".to_owned()
        };
        let parts: Vec<_> =
            self.pool.operands(x).iter().map(|&it| self.template(it, indent + head.len() + 1, declared)).collect();
        layout(&head, indent, &tail, &parts)
    }
}
