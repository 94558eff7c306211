//! `define_encoding`: assembler macros over `.insn`, for mnemonics that the assembler does not know.

use std::fmt::Write;

use super::Machine;
use super::error::{Checked, fault};
use super::text::Text;
use crate::diagnostics::msg;
use crate::support::source::Location;

/// Before a register's name, the assembler symbol whose value is its number.
const REGISTER_NUMBER: &str = ".Lregno$";

pub struct Encoding {
    pub mnemonic: String,
    pub parameters: Vec<String>,
    /// The operands of `.insn`.
    pub fields: String,
    pub location: Location,
}

/// Splits `text` into runs of the characters of names, and runs of others.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    let mut offset = 0;
    text.as_bytes().chunk_by(move |a, b| is_in_name(a) == is_in_name(b)).map(move |run| {
        offset += run.len();
        &text[offset - run.len()..offset]
    })
}

impl Encoding {
    pub(super) fn read(syntax: &Text, fields: &Text) -> Checked<Self> {
        let (location, text) = (syntax.location(0), syntax.string.replace("\\t", " "));
        let (mnemonic, parameters) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let parameters: Vec<_> =
            parameters.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
        for name in std::iter::once(mnemonic).chain(parameters.iter().map(String::as_str)) {
            if words(name).count() != 1 || !name.starts_with(char::is_alphabetic) {
                return Err(fault(
                    location,
                    msg!("'{0}' is not a name; an operand such as '4(a0)' is one parameter", name),
                ));
            }
        }
        if let Some(unused) = parameters.iter().find(|name| words(&fields.string).all(|word| word != *name)) {
            return Err(fault(fields.location(0), msg!("the operand '{0}' is not encoded", unused)));
        }
        Ok(Self { mnemonic: mnemonic.into(), parameters, fields: fields.string.clone(), location })
    }

    /// Whether a field computes with the number of the register that this parameter names.
    pub(super) fn takes_number_of(&self, parameter: &str) -> bool {
        self.fields.contains(&format!("regno({parameter})"))
    }

    /// The assembler ignores a macro's case. Capitals keep the definition from being counted as a use by a search.
    fn write_macro(&self, out: &mut String) {
        _ = write!(out, "\t.macro\t{} {}\n\t.insn\t", self.mnemonic.to_uppercase(), self.parameters.join(", "));
        let fields = self.fields.replace("regno(", &format!("({REGISTER_NUMBER}"));
        for word in words(&fields) {
            out.extend([if self.parameters.iter().any(|name| name == word) { "\\" } else { "" }, word]);
        }
        out.push_str("\n\t.endm\n");
    }
}

impl Machine {
    /// The definitions of the macros for the described mnemonics that `assembly` uses.
    pub fn encoding_macros(&self, assembly: &[u8]) -> String {
        let mut macros = String::new();
        if !self.encodings.is_empty() {
            let mut is_used = vec![false; self.encodings.len()];
            words(&String::from_utf8_lossy(assembly))
                .filter_map(|word| self.encodings.get_index_of(word))
                .for_each(|index| is_used[index] = true);
            let used = || self.encodings.values().zip(&is_used).filter(|it| *it.1).map(|it| it.0);
            if let Some(encoding) = used().next().filter(|_| !self.has_encoding_formats()) {
                let message = msg!("this target's assembler cannot be taught '{0}'", encoding.mnemonic);
                self.raise(fault(encoding.location, message));
            }
            if used().any(|encoding| encoding.parameters.iter().any(|name| encoding.takes_number_of(name))) {
                for (name, number) in self.registers().general_names() {
                    _ = writeln!(macros, "\t.set\t{REGISTER_NUMBER}{name},{number}");
                }
            }
            used().for_each(|encoding| encoding.write_macro(&mut macros));
        }
        macros
    }

    /// Whether the assembler has `.insn` at all.
    fn has_encoding_formats(&self) -> bool {
        self.description.forms.iter().any(|form| matches!(form.node.form(), Some(("define_encoding_format", _))))
    }
}
