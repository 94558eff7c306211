//! Assertions, an old GNU extension: `#assert cpu(risc)` makes `#if #cpu(risc)` true until `#unassert`.

use super::Preprocessor;
use crate::c::token::{Punct, Symbol, Token, TokenKind};
use crate::diagnostics::{Warning, msg};

impl Preprocessor<'_> {
    /// A predicate and, if it has one, the text of its answer. `None` after an error.
    fn assertion(&mut self, introducer: Token) -> Option<(Symbol, Option<Vec<u8>>)> {
        if self.diagnostics.is_enabled(Warning::Pedantic) {
            self.pedantic(introducer.location, msg!("assertions are an extension"));
        } else {
            self.diagnostics.warning(Warning::Deprecated, introducer.location, msg!("assertions are deprecated"));
        }
        let Some(predicate) = self.next_unexpanded().identifier() else {
            self.error(introducer.location, msg!("an assertion's predicate must be an identifier"));
            return None;
        };
        if !self.take_left_paren() {
            return Some((predicate, None));
        }
        let mut answer = Vec::new();
        loop {
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::Punct(Punct::RightParen) if !answer.is_empty() => {
                    return Some((predicate, Some(self.spell(answer))));
                }
                TokenKind::Punct(Punct::RightParen) | TokenKind::Eof => {
                    self.error(token.location, msg!("an assertion's answer is empty or lacks its ')'"));
                    return None;
                }
                _ => answer.push(token),
            }
        }
    }

    /// `#assert`, or if not `holds`, `#unassert`.
    pub(super) fn set_assertion(&mut self, directive: Token, holds: bool) {
        let Some((predicate, answer)) = self.assertion(directive) else { return };
        let answers = self.assertions.entry(predicate).or_default();
        match (answer, holds) {
            (Some(answer), true) => _ = answers.insert(answer),
            (Some(answer), false) => _ = answers.remove(&answer),
            (None, false) => answers.clear(),
            (None, true) => return self.error(directive.location, msg!("missing '(' after predicate")),
        }
        self.expect_end_of_directive(directive);
    }

    /// The value of what follows `hash` in an `#if`.
    pub(super) fn test_assertion(&mut self, hash: Token) -> Option<bool> {
        let (predicate, answer) = self.assertion(hash)?;
        let holds =
            |answers: &hashbrown::HashSet<_>| answer.map_or(!answers.is_empty(), |answer| answers.contains(&answer));
        Some(self.assertions.get(&predicate).is_some_and(holds))
    }
}
