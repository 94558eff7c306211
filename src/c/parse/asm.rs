//! GNU's `asm` statement.

use super::keyword::Keyword;
use super::{Parsed, Parser};
use crate::c::sema::{AsmSyntax, OperandSyntax};
use crate::c::token::{Punct, TokenKind};
use crate::c::tree::StmtId;
use crate::c::types::Qualifiers;
use crate::diagnostics::msg;
use crate::support::source::Location;

impl Parser<'_> {
    /// `("volatile" | "inline" | "goto")* "(" string-literal sections ")"`, after `asm`.
    pub(super) fn asm_statement(&mut self, location: Location) -> Parsed<StmtId> {
        let mut asm = AsmSyntax::default();
        loop {
            let qualifier = match self.keyword() {
                Some(Keyword::Qualifier(Qualifiers::VOLATILE)) => &mut asm.volatile,
                Some(Keyword::Inline) => &mut asm.inline,
                Some(Keyword::Goto) => &mut asm.goto,
                _ => break,
            };
            let token = self.advance();
            if std::mem::replace(qualifier, true) {
                self.sema.error(token.location, msg!("duplicate 'asm' qualifier '{0}'", token.text(self.sema.names)));
            }
        }
        self.parenthesized(|parser| {
            asm.template = parser.string_text()?;
            parser.asm_sections(&mut asm)
        })?;
        Ok(self.sema.asm_statement(asm, location))
    }

    /// `(":" outputs (":" inputs (":" clobbers (":" labels)?)?)?)?`
    fn asm_sections(&mut self, asm: &mut AsmSyntax) -> Parsed<()> {
        let mut section = 0;
        loop {
            section += match self.peek().kind {
                TokenKind::Punct(Punct::Colon) => 1,
                TokenKind::Punct(Punct::ColonColon) => 2,
                _ if asm.goto && section < 4 => return Err(self.expected(msg!("':'"))),
                _ => return Ok(()),
            };
            if section > 3 + usize::from(asm.goto) {
                return Err(self.expected(msg!("')'")));
            }
            self.advance();
            asm.extended = true;
            match section {
                4 => asm.labels = self.comma_separated(Self::identifier)?,
                _ if self.at(Punct::Colon) || self.at(Punct::ColonColon) || self.at(Punct::RightParen) => {}
                1 => asm.outputs = self.comma_separated(Self::asm_operand)?,
                2 => asm.inputs = self.comma_separated(Self::asm_operand)?,
                _ => asm.clobbers = self.comma_separated(Self::string_text)?,
            }
        }
    }

    /// `("[" identifier "]")? string-literal "(" expression ")"`
    fn asm_operand(&mut self) -> Parsed<OperandSyntax> {
        let mut name = None;
        if self.eat(Punct::LeftBracket) {
            name = Some(self.identifier()?.0);
            self.expect(Punct::RightBracket)?;
        }
        Ok(OperandSyntax { name, constraint: self.string_text()?, expr: self.parenthesized(Self::expression)? })
    }
}
