//! `#if` and its family, and the include guards that they make.

use super::Preprocessor;
use crate::c::token::{Symbol, Token, TokenKind};
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::options::Standard;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Expression,
    Defined,
    NotDefined,
}

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    /// The name of the directive that opened it, and of the latest one that continued it.
    opened_by: Token,
    latest: Token,
    was_skipping: bool,
    /// No later group can be taken.
    is_decided: bool,
    has_else: bool,
    /// The macro that makes the whole file empty, provided that nothing follows the `#endif`.
    guard: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// Whether the test holds, and if all that it asks is that a macro be undefined, that macro.
    fn test(&mut self, test: Test, directive: Token) -> (bool, Option<Symbol>) {
        if test == Test::Expression {
            return self.evaluate_condition(directive);
        }
        let Some(name) = self.macro_name(directive) else { return (false, None) };
        self.expect_end_of_directive(directive);
        let wants_defined = test == Test::Defined;
        (self.test_defined(name.symbol) == wants_defined, (!wants_defined).then_some(name.symbol))
    }

    pub(super) fn if_directive(&mut self, test: Test, directive: Token, starts_file: bool) {
        let was_skipping = self.skipping;
        let (holds, guard) = if was_skipping { (false, None) } else { self.test(test, directive) };
        self.skipping = !holds;
        self.file.conditionals.push(Conditional {
            opened_by: directive,
            latest: directive,
            was_skipping,
            is_decided: was_skipping || holds,
            has_else: false,
            guard: guard.filter(|_| starts_file),
        });
    }

    /// `#elif` and its kin, or without a test, `#else`.
    pub(super) fn else_directive(&mut self, test: Option<Test>, directive: Token) {
        let Some(mut conditional) = self.file.conditionals.pop() else {
            return self.error(directive.location, msg!("#{0} without #if", self.text(directive)));
        };
        if conditional.has_else {
            let error = Diagnostic::error(directive.location, msg!("#{0} after #else", self.text(directive)));
            self.diagnostics
                .report(error.with_note(conditional.opened_by.location, msg!("the conditional began here")));
        }
        if matches!(test, Some(Test::Defined | Test::NotDefined))
            && !self.since(Standard::C23)
            && !conditional.was_skipping
        {
            self.pedantic(directive.location, msg!("#{0} before C23 is an extension", self.text(directive)));
        }
        self.skipping = conditional.is_decided;
        match test {
            Some(test) if !conditional.is_decided => self.skipping = !self.test(test, directive).0,
            None if !conditional.was_skipping => self.expect_no_label(directive),
            _ => {}
        }
        conditional.is_decided |= !self.skipping;
        conditional.has_else |= test.is_none();
        self.file.conditionals.push(Conditional { latest: directive, guard: None, ..conditional });
    }

    pub(super) fn endif_directive(&mut self, directive: Token) {
        let Some(conditional) = self.file.conditionals.pop() else {
            return self.error(directive.location, msg!("#endif without #if"));
        };
        if !conditional.was_skipping {
            self.expect_no_label(directive);
        }
        self.skipping = conditional.was_skipping;
        self.file.closed_guard = conditional.guard;
    }

    fn expect_no_label(&mut self, directive: Token) {
        let extra = self.lex();
        if extra.kind != TokenKind::Eof {
            let message = msg!("extra tokens at end of #{0} directive", self.text(directive));
            self.diagnostics.pedwarn(Warning::EndifLabels, extra.location, message);
        }
    }

    pub(super) fn report_open_conditionals(&mut self) {
        while let Some(conditional) = self.file.conditionals.pop() {
            self.error(conditional.opened_by.location, msg!("unterminated #{0}", self.text(conditional.latest)));
        }
        self.skipping = false;
    }
}
