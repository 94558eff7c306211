//! GNU's `asm` statement. What the letters of a constraint mean is the back end's business.

use crate::c::sema::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::{Asm, AsmOperand, DeclFlags, ExprId, StmtId, StmtKind};
use crate::diagnostics::msg;
use crate::support::source::Location;

const MAX_OPERANDS: usize = 30;

/// An `asm` statement as it was written.
#[derive(Default)]
pub struct AsmSyntax {
    pub volatile: bool,
    pub inline: bool,
    pub goto: bool,
    pub extended: bool,
    pub template: Vec<u8>,
    pub outputs: Vec<OperandSyntax>,
    pub inputs: Vec<OperandSyntax>,
    pub clobbers: Vec<Vec<u8>>,
    pub labels: Vec<Name>,
}

pub struct OperandSyntax {
    pub name: Option<Symbol>,
    pub constraint: Vec<u8>,
    pub expr: ExprId,
}

impl Checker<'_> {
    pub fn asm_statement(&mut self, syntax: AsmSyntax, location: Location) -> StmtId {
        // Labels are numbered as if each `+` output were also an input.
        let updated = syntax.outputs.iter().filter(|output| output.constraint.contains(&b'+')).map(|_| None);
        let operands = syntax.outputs.iter().chain(&syntax.inputs).map(|operand| operand.name);
        let names: Vec<_> = operands.chain(updated).chain(syntax.labels.iter().map(|label| Some(label.0))).collect();
        if names.len() > MAX_OPERANDS {
            self.error(location, msg!("more than {0} operands in 'asm'", MAX_OPERANDS));
        } else if let Some(index) =
            (0..names.len()).find(|&index| names[index].is_some() && names[..index].contains(&names[index]))
        {
            self.error(location, msg!("duplicate 'asm' operand name '{0}'", self.text(names[index])));
        }
        let asm = Asm {
            template: if syntax.extended {
                self.numbered(&syntax.template, &names, true, location)
            } else {
                syntax.template
            },
            extended: syntax.extended,
            volatile: syntax.volatile || syntax.goto || syntax.outputs.is_empty(),
            inline: syntax.inline,
            outputs: syntax.outputs.iter().map(|operand| self.asm_operand(operand, true, &names)).collect(),
            inputs: syntax.inputs.iter().map(|operand| self.asm_operand(operand, false, &names)).collect(),
            clobbers: syntax.clobbers.iter().map(|clobber| String::from_utf8_lossy(clobber).into_owned()).collect(),
            labels: syntax.labels.iter().map(|&label| self.jump_target(label, None)).collect(),
        };
        self.statement(StmtKind::Asm(Box::new(asm)), location)
    }

    fn asm_operand(&mut self, operand: &OperandSyntax, is_output: bool, names: &[Option<Symbol>]) -> AsmOperand {
        let (mut expr, location) = (operand.expr, self.location(operand.expr));
        let constraint =
            String::from_utf8_lossy(&self.numbered(&operand.constraint, names, false, location)).into_owned();
        if is_output != constraint.contains(['=', '+']) {
            self.error(
                location,
                if is_output {
                    msg!("output operand constraint lacks '='")
                } else {
                    msg!("input operand constraint contains '=' or '+'")
                },
            );
        }
        let is_array_output = is_output && self.types().is_array(self.ty(expr));
        let is_memory = (is_array_output || constraint.contains('m') && !constraint.contains(['r', 'g']))
            && self.tree.is_place(expr);
        if is_memory && self.is_bit_field(expr) {
            self.error(location, msg!("cannot take address of bit-field"));
        } else if is_memory {
            self.mark_root(expr, DeclFlags::ADDRESS_TAKEN);
        }
        if is_output && !(is_memory && (self.types().is_array(self.ty(expr)) || self.types().is_void(self.ty(expr)))) {
            self.is_modifiable(expr, "asm", location);
        }
        self.mark_read(expr);
        if !is_output {
            expr = if is_memory { self.load(expr) } else { self.operand(expr) };
        }
        AsmOperand { constraint, expr }
    }

    /// Replaces each `[name]` by the operand's number. In a `template`, only after `%` and an optional letter.
    fn numbered(&mut self, text: &[u8], names: &[Option<Symbol>], template: bool, location: Location) -> Vec<u8> {
        let (mut result, mut rest) = (Vec::new(), text);
        loop {
            let prefix = match rest {
                [] => return result,
                [b'[', ..] if !template => 0,
                [b'%', b'[', ..] => 1,
                [b'%', letter, b'[', ..] if letter.is_ascii_alphabetic() => 2,
                _ => {
                    let (plain, after) = rest.split_at(if rest.starts_with(b"%%") { 2 } else { 1 });
                    result.extend(plain);
                    rest = after;
                    continue;
                }
            };
            let close = rest.iter().position(|&byte| byte == b']').unwrap_or(rest.len());
            let name = &rest[prefix + 1..close];
            let number = self.names.lookup(name).and_then(|symbol| names.iter().position(|&own| own == Some(symbol)));
            let Some(number) = number.filter(|_| close < rest.len()) else {
                self.error(location, msg!("undefined named operand '{0}'", String::from_utf8_lossy(name)));
                return result;
            };
            result.extend(rest[..prefix].iter().chain(number.to_string().as_bytes()));
            rest = &rest[close + 1..];
        }
    }
}
