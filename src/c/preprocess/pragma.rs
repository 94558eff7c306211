//! `#pragma` and `_Pragma`. The preprocessor acts on its own pragmas, and hands the others on.

use super::Preprocessor;
use super::include::HeaderName;
use crate::c::token::{Punct, Symbol, Token, TokenKind};
use crate::diagnostics::{Diagnostic, DiagnosticPragma, Disposition, Severity, Warning, msg};
use crate::support::source::Location;

impl Preprocessor<'_> {
    pub(super) fn pragma_directive(&mut self, directive: Token) {
        let tokens = self.rest_of_directive();
        self.pragma(&tokens, directive.location);
    }

    pub(super) fn pragma_operator(&mut self, operator: Token) {
        let Some(string) = self.pragma_operand() else {
            return self.error(operator.location, msg!("_Pragma takes a parenthesized string literal"));
        };
        let spelling = string.spelling(self.interner);
        let mut inside = spelling[..spelling.len() - 1].iter().skip_while(|&&byte| byte != b'"').skip(1).peekable();
        let mut text = Vec::new();
        while let Some(&byte) = inside.next() {
            text.push(*inside.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\')).unwrap_or(&byte));
        }
        let tokens = self.tokenize(text, operator.location);
        self.pragma(&tokens, operator.location);
    }

    fn pragma_operand(&mut self) -> Option<Token> {
        self.take_expanded(TokenKind::Punct(Punct::LeftParen))?;
        let string = self.take_expanded(TokenKind::String)?;
        self.take_expanded(TokenKind::Punct(Punct::RightParen))?;
        Some(string)
    }

    fn pragma(&mut self, tokens: &[Token], location: Location) {
        let word = |index: usize| tokens.get(index).map(|&token| self.text(token)).unwrap_or_default();
        let (first, second) = (word(0), word(1));
        match (first.as_str(), second.as_str()) {
            ("once", _) => self.pragma_once(location),
            ("push_macro" | "pop_macro", _) => self.push_or_pop_macro(tokens, first == "push_macro"),
            ("GCC", "poison") => self.poison(&tokens[2..]),
            ("GCC", "system_header") => self.system_header(location),
            ("GCC", "dependency") => self.dependency(&tokens[2..], location),
            ("GCC", "warning") => self.pragma_text(Severity::Warning, &tokens[2..], location),
            ("GCC", "error") => self.pragma_text(Severity::Error, &tokens[2..], location),
            _ if self.discarding => {}
            _ if self.printer.is_some() => {
                if (first.as_str(), second.as_str()) == ("GCC", "diagnostic") {
                    self.diagnostic_pragma(&tokens[2..], location);
                }
                let text = [b"#pragma ".to_vec(), self.spell(tokens.iter().copied())].concat();
                self.print_directive(location, &text);
            }
            ("GCC", "diagnostic") => self.diagnostic_pragma(&tokens[2..], location),
            ("message", _) => {
                let mut text = self.expand_tokens(&tokens[1..], location);
                text.retain(|token| !token.is(Punct::LeftParen) && !token.is(Punct::RightParen));
                self.pragma_text(Severity::Note, &text, location);
            }
            _ => {
                self.output.push(Token::new(TokenKind::PragmaStart, Symbol::EMPTY, location));
                self.output.extend(tokens.iter().filter(|token| token.kind != TokenKind::Other));
                self.output.push(Token::new(TokenKind::PragmaEnd, Symbol::EMPTY, location));
            }
        }
    }

    fn is_in_main_file(&self) -> bool {
        self.file.start == self.main_file_start
    }

    fn pragma_once(&mut self, location: Location) {
        if self.is_in_main_file() {
            self.diagnostics.warning(None, location, msg!("'#pragma once' in main file"));
        }
        if let Some(id) = self.file.id {
            self.files.mark_once_only(id);
        }
    }

    fn system_header(&mut self, location: Location) {
        if self.is_in_main_file() {
            return self.diagnostics.warning(
                None,
                location,
                msg!("'#pragma GCC system_header' ignored outside a header"),
            );
        }
        self.file.is_system = true;
        let here = self.file.lexer.location(self.diagnostics);
        let line = self.sources.position(here).map_or(1, |position| position.line);
        self.sources.add_line_marker(here, line, None, true);
        self.print_file_change(here, None);
    }

    fn push_or_pop_macro(&mut self, tokens: &[Token], push: bool) {
        let name = match *tokens {
            [_, open, name, close, ..] if open.is(Punct::LeftParen) && close.is(Punct::RightParen) => {
                self.plain_string(name)
            }
            _ => None,
        };
        let Some(name) = name.map(|name| self.interner.intern(name)) else {
            return self.error(tokens[0].location, msg!("invalid '#pragma {0}' directive", self.text(tokens[0])));
        };
        let current = self.definition(name);
        let stack = self.pushed_macros.entry(name).or_default();
        if push {
            stack.push(current);
        } else if let Some(saved) = stack.pop() {
            self.names[name].definition = saved.into();
        }
    }

    fn poison(&mut self, names: &[Token]) {
        for &token in names {
            let Some(name) = token.identifier() else {
                return self.error(token.location, msg!("invalid '#pragma GCC poison' directive"));
            };
            if self.names[name].definition.take().is_some() {
                self.diagnostics.warning(
                    None,
                    token.location,
                    msg!("poisoning existing macro '{0}'", self.text(token)),
                );
            }
            self.names[name].is_restricted = true;
        }
    }

    /// Warns if the named file is newer than the current one.
    fn dependency(&mut self, tokens: &[Token], location: Location) {
        let Some(name) = tokens.first().and_then(|&name| self.plain_string(name)) else {
            return self.error(location, msg!("'#pragma GCC dependency' expects \"FILENAME\""));
        };
        let header = HeaderName { path: name.into(), is_quoted: true, location };
        let Some((_, other)) = self.find(&header, false) else { return self.report_missing(&header) };
        let modified = other.path.metadata().and_then(|file| file.modified()).ok();
        if self.current_file_time().is_some_and(|own| modified > Some(own)) {
            self.diagnostics.warning(None, location, msg!("current file is older than {0}", header.path.display()));
        }
    }

    fn pragma_text(&mut self, severity: Severity, strings: &[Token], location: Location) {
        let text: Option<String> = strings.iter().map(|&token| self.plain_string(token)).collect();
        self.diagnostics.report(match (text.filter(|_| !strings.is_empty()), severity) {
            (Some(text), Severity::Note) => {
                Diagnostic::new(severity, None, location, msg!("'#pragma message: {0}'", text))
            }
            (Some(text), _) => Diagnostic::new(severity, None, location, msg!("{0}", text)),
            (None, Severity::Note) => {
                Diagnostic::warning(Warning::Pragmas, location, msg!("expected a string in this pragma"))
            }
            (None, _) => Diagnostic::error(location, msg!("expected a string in this pragma")),
        });
    }

    fn diagnostic_pragma(&mut self, tokens: &[Token], location: Location) {
        let disposition = match tokens.first().map(|&token| self.text(token)).as_deref() {
            Some("push") => return self.diagnostics.add_pragma(location, DiagnosticPragma::Push),
            Some("pop") => return self.diagnostics.add_pragma(location, DiagnosticPragma::Pop),
            Some("ignored") => Disposition::Ignored,
            Some("warning") => Disposition::Warning,
            Some("error") => Disposition::Error,
            _ => {
                let message =
                    msg!("expected 'error', 'warning', 'ignored', 'push' or 'pop' after '#pragma GCC diagnostic'");
                return self.diagnostics.warning(Warning::Pragmas, location, message);
            }
        };
        let flag = tokens.get(1).and_then(|&flag| self.plain_string(flag)).unwrap_or_default();
        let Some(name) = flag.strip_prefix("-W") else {
            let message = msg!("expected a warning option after '#pragma GCC diagnostic'");
            return self.diagnostics.warning(Warning::Pragmas, location, message);
        };
        let disposition = if name.ends_with("=0") { Disposition::Ignored } else { disposition };
        match Warning::known_flag(name.split('=').next().unwrap_or(name)) {
            Some(known) => self.diagnostics.add_pragma(location, DiagnosticPragma::Set(known, disposition)),
            // GCC has many warnings that rgcc never gives, so only what looks like a slip is reported.
            None => Warning::misspelling(name)
                .into_iter()
                .for_each(|it| self.diagnostics.warning(Warning::Pragmas, location, it)),
        }
    }
}
