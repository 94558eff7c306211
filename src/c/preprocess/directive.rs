//! Tells one directive from another, and carries out the small ones: `#line`, `#error`, `#warning` and `#ident`.

use super::Preprocessor;
use super::conditional::Test;
use super::include::Inclusion;
use super::print::FileChange;
use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Diagnostic, FixIt, Warning, msg};
use crate::options::Standard;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    If(Test),
    Else(Option<Test>),
    Endif,
    Define,
    Undef,
    Include(Inclusion),
    Embed,
    Line,
    Error,
    Warning,
    Pragma,
    Ident,
    Assert { holds: bool },
}

const DIRECTIVES: &[(&str, Directive)] = &[
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If(Test::Expression)),
    ("ifdef", Directive::If(Test::Defined)),
    ("ifndef", Directive::If(Test::NotDefined)),
    ("else", Directive::Else(None)),
    ("include", Directive::Include(Inclusion::Plain)),
    ("undef", Directive::Undef),
    ("elif", Directive::Else(Some(Test::Expression))),
    ("elifdef", Directive::Else(Some(Test::Defined))),
    ("elifndef", Directive::Else(Some(Test::NotDefined))),
    ("include_next", Directive::Include(Inclusion::Next)),
    ("import", Directive::Include(Inclusion::Once)),
    ("embed", Directive::Embed),
    ("line", Directive::Line),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
    ("pragma", Directive::Pragma),
    ("ident", Directive::Ident),
    ("assert", Directive::Assert { holds: true }),
    ("unassert", Directive::Assert { holds: false }),
    ("sccs", Directive::Ident),
];

impl Preprocessor<'_> {
    /// Carries out the directive that `hash` starts, and passes over any text that it says to skip.
    pub(super) fn directives(&mut self, hash: Token) {
        let outer = (self.outermost, self.expansion_work, std::mem::take(&mut self.carried_flags));
        self.last_directive = hash.location;
        self.directive(hash);
        while self.skipping && !self.stopped && self.file.lexer.skip_to_directive(self.diagnostics) {
            let hash = self.lex();
            self.directive(hash);
        }
        (self.outermost, self.expansion_work, self.carried_flags) = outer;
    }

    fn recognize(&self, name: Token) -> Option<Directive> {
        let spelling = self.interner.bytes(name.identifier()?);
        match DIRECTIVES.iter().find(|entry| entry.0.as_bytes() == spelling)?.1 {
            Directive::Else(Some(Test::Defined | Test::NotDefined)) if !self.since(Standard::C23) && !self.is_gnu() => {
                None
            }
            directive => Some(directive),
        }
    }

    fn directive(&mut self, hash: Token) {
        self.file.lexer.in_directive = true;
        let name = self.lex();
        match self.recognize(name) {
            Some(Directive::If(test)) => self.if_directive(test, name, hash.location == self.file.first_token),
            Some(Directive::Else(test)) => self.else_directive(test, name),
            Some(Directive::Endif) => self.endif_directive(name),
            _ if self.skipping => {}
            Some(Directive::Define | Directive::Undef) if self.is_preprocessed => {}
            Some(Directive::Define) => self.define(name),
            Some(Directive::Undef) => self.undefine(name),
            Some(Directive::Include(inclusion)) => return self.include(inclusion, name),
            Some(Directive::Embed) => return self.embed(name),
            Some(Directive::Line) => self.line(name),
            Some(directive @ (Directive::Error | Directive::Warning)) => self.user_message(directive, name),
            Some(Directive::Pragma) => self.pragma_directive(name),
            Some(Directive::Assert { holds }) => self.set_assertion(name, holds),
            Some(Directive::Ident) => self.ident(name),
            None if name.kind == TokenKind::Eof => {}
            None if self.syntax.assembler => {
                self.pending.extend([name, hash]);
                self.file.lexer.in_directive = false;
                return;
            }
            None if name.kind == TokenKind::Number => self.line_marker(name),
            None => self.unknown_directive(name),
        }
        self.finish_directive();
    }

    /// Drops what is left of the current directive.
    pub(super) fn finish_directive(&mut self) {
        self.pending.clear();
        self.active.drain(..).for_each(|active| self.macros[active.id].is_being_expanded = false);
        self.file.lexer.skip_line(self.diagnostics);
        self.file.lexer.in_directive = false;
        if let Some((guard, id)) = self.file.closed_guard.take().zip(self.file.id)
            && !self.syntax.keep_comments
            && self.file.lexer.peek(self.diagnostics).is_none()
        {
            self.files[id].guard = Some(guard);
        }
    }

    pub(super) fn expect_end_of_directive(&mut self, directive: Token) {
        let extra = self.next_unexpanded();
        self.report_extra_token(extra, directive);
    }

    pub(super) fn report_extra_token(&mut self, extra: Token, directive: Token) {
        if extra.kind != TokenKind::Eof {
            let message = msg!("extra tokens at end of #{0} directive", self.text(directive));
            self.diagnostics.pedwarn(None, extra.location, message);
        }
    }

    /// The remaining tokens of the current directive, as written.
    pub(super) fn rest_of_directive(&mut self) -> Vec<Token> {
        let tokens = std::iter::repeat_with(|| self.file.lexer.next(self.interner, self.diagnostics));
        tokens.take_while(|token| token.kind != TokenKind::Eof).collect()
    }

    fn unknown_directive(&mut self, name: Token) {
        let written = self.text(name);
        let distances = DIRECTIVES.iter().map(|entry| (strsim::osa_distance(&written, entry.0), entry.0));
        let nearest = distances.filter(|&(distance, _)| (1..=written.len().div_ceil(3)).contains(&distance)).min();
        self.diagnostics.report(match nearest {
            Some((_, meant)) => {
                let message = msg!("invalid preprocessing directive #{0}; did you mean #{1}?", written, meant);
                Diagnostic::error(name.location, message).with_fix_it(FixIt::Replace(meant.to_owned()))
            }
            None => Diagnostic::error(name.location, msg!("invalid preprocessing directive #{0}", written)),
        });
    }

    fn user_message(&mut self, directive: Directive, name: Token) {
        let tokens = self.rest_of_directive();
        let text = String::from_utf8_lossy(&self.spell(tokens)).into_owned();
        if directive == Directive::Error {
            return self.error(name.location, msg!("#error {0}", text));
        }
        if !self.since(Standard::C23) {
            self.pedantic(name.location, msg!("#warning before C23 is an extension"));
        }
        self.diagnostics.warning(Warning::Cpp, name.location, msg!("#warning {0}", text));
    }

    fn ident(&mut self, name: Token) {
        self.pedantic(name.location, msg!("#{0} is an extension", self.text(name)));
        let string = self.next_expanded();
        if string.kind != TokenKind::String {
            return self.error(string.location, msg!("invalid #{0} directive", self.text(name)));
        }
        self.expect_end_of_directive(name);
        self.print_directive(name.location, &[b"#ident ", string.spelling(self.interner)].concat());
    }

    /// The line number that `number` gives, and the file name that may follow it. `None` after an error.
    fn line_and_file(&mut self, number: Token) -> Option<(u32, Option<String>)> {
        let digits = self.text(number).replace('\'', "");
        if number.kind != TokenKind::Number || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            self.error(number.location, msg!("'{0}' after #line is not a positive integer", digits));
            return None;
        }
        let name = self.next_expanded();
        let line = digits.parse().unwrap_or(u32::MAX);
        match self.plain_string(name) {
            Some(file) => Some((line, Some(file))),
            None if name.kind == TokenKind::Eof => Some((line, None)),
            None => {
                self.error(name.location, msg!("'{0}' is not a valid filename", self.text(name)));
                None
            }
        }
    }

    fn line(&mut self, directive: Token) {
        let number = self.next_expanded();
        let Some((line, file)) = self.line_and_file(number) else { return };
        let highest = if self.since(Standard::C99) { i32::MAX as u32 } else { i16::MAX as u32 };
        if !(1..=highest).contains(&line) {
            self.pedantic(number.location, msg!("line number out of range"));
        }
        let extra = self.next_expanded();
        self.report_extra_token(extra, directive);
        self.renumber(line, file.as_deref(), None);
    }

    /// `# 12 "a.h" 1 3`, as `-E` writes it.
    fn line_marker(&mut self, number: Token) {
        if !self.is_preprocessed {
            self.pedantic(number.location, msg!("style of line directive is an extension"));
        }
        let Some((line, file)) = self.line_and_file(number) else { return };
        let mut change = None;
        self.file.is_system &= file.is_none();
        for flag in self.rest_of_directive() {
            match flag.spelling(self.interner) {
                b"1" => change = Some(FileChange::Enter),
                b"2" => change = Some(FileChange::Return),
                b"3" => self.file.is_system = true,
                b"4" => {}
                _ => return self.error(flag.location, msg!("invalid flag '{0}' in line directive", self.text(flag))),
            }
        }
        self.renumber(line, file.as_deref(), change);
    }

    /// Gives the line after the current directive a new number.
    pub(super) fn renumber(&mut self, line: u32, file: Option<&str>, change: Option<FileChange>) {
        self.file.lexer.skip_line(self.diagnostics);
        let next_line = self.file.lexer.next_line(self.diagnostics);
        self.sources.add_line_marker(next_line, line, file, self.file.is_system);
        self.print_file_change(next_line, change);
    }
}
