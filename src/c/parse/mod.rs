//! The parser: recursive descent over the preprocessor's tokens, one function per production.
//!
//! It builds nothing itself. Each production hands its parts to the checker (`sema`), which returns typed nodes and
//! answers the one question that the grammar cannot: whether an identifier names a type.
//!
//! A syntax error is reported where it is found and then unwinds, as `Err`, to the nearest statement, member or
//! declaration, which skips to its end and carries on.
//!
//! Invariant: every cycle of productions passes through `nested`, which bounds the depth of recursion.

mod asm;
mod attribute;
mod declaration;
mod declarator;
mod expression;
mod initializer;
mod keyword;
mod pragma;
mod primary;
mod specifiers;
mod statement;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use cranelift_entity::SecondaryMap;

use self::keyword::{Keyword, KeywordEntry};
use super::sema::{Checker, Name};
use super::token::{Punct, Symbol, Token, TokenKind};
use super::tree::Tree;
use crate::diagnostics::{Diagnostic, FixIt, Message, Severity, msg};
use crate::support::source::Location;

/// How deep statements, expressions, declarators and initializers may nest, all counted together.
const NESTING_LIMIT: u32 = 10_000;

/// A syntax error that has been reported.
struct SyntaxError;

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'a> {
    /// Without pragmas. The last is `Eof`.
    tokens: Vec<Token>,
    position: usize,
    /// Each pragma not yet obeyed, with the position of the token after it.
    pragmas: VecDeque<(usize, Vec<Token>)>,

    keywords: SecondaryMap<Symbol, Option<KeywordEntry>>,
    depth: u32,
    /// A limit was passed, and the rest of the input is being dropped.
    abandoned: bool,
    sema: Checker<'a>,
}

/// Parses and checks a translation unit.
pub fn parse(mut tokens: Vec<Token>, mut sema: Checker<'_>) -> Tree {
    let pragmas = pragma::extract(&mut tokens);
    let keywords = keyword::table(sema.names, sema.options);
    sema.begin_unit();
    let mut parser = Parser { tokens, position: 0, pragmas, keywords, depth: 0, abandoned: false, sema };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| parser.translation_unit())) {
        let note = Diagnostic::new(Severity::Note, None, parser.location(), msg!("while parsing this"));
        parser.sema.diagnostics.report(note);
        resume_unwind(panic);
    }
    parser.sema.finish_unit()
}

impl Parser<'_> {
    fn peek(&self) -> Token {
        self.tokens[self.position]
    }

    fn peek_ahead(&self, distance: usize) -> Token {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn location(&self) -> Location {
        self.peek().location
    }

    fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::Eof
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.position += usize::from(token.kind != TokenKind::Eof);
        token
    }

    fn at(&self, punct: Punct) -> bool {
        self.peek().is(punct)
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.at(punct);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, punct: Punct) -> Parsed<Location> {
        if self.at(punct) {
            return Ok(self.advance().location);
        }
        // A missing closer belongs at the end of what it should have followed.
        let closes = matches!(punct, Punct::Semicolon | Punct::RightParen | Punct::RightBracket | Punct::Colon);
        let location = match self.tokens[..self.position].last() {
            Some(last) if closes => self.sema.end_of(*last),
            _ => self.location(),
        };
        let insertion = (closes && !self.at_end()).then(|| FixIt::Insert(punct.spelling().to_owned()));
        let error = self.unexpected(location, msg!("'{0}'", punct.spelling()));
        Err(self.report(Diagnostic { fix_it: insertion.map(Box::new), ..error }))
    }

    fn keyword_of(&self, token: Token) -> Option<Keyword> {
        self.keywords[token.identifier()?].map(|entry| entry.keyword)
    }

    fn keyword(&self) -> Option<Keyword> {
        self.keyword_of(self.peek())
    }

    /// Consumes a keyword, and complains under `-pedantic` if the chosen standard lacks it.
    fn take_keyword(&mut self) -> Location {
        let token = self.advance();
        if let Some(entry) = self.keywords[token.symbol] {
            self.sema.require_keyword(entry.since, token);
        }
        token.location
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        if found {
            self.take_keyword();
        }
        found
    }

    /// The token's symbol, if it is an identifier and no keyword.
    fn name_of(&self, token: Token) -> Option<Symbol> {
        token.identifier().filter(|&symbol| self.keywords[symbol].is_none())
    }

    fn optional_identifier(&mut self) -> Option<Name> {
        self.name_of(self.peek()).map(|symbol| (symbol, self.advance().location))
    }

    fn identifier(&mut self) -> Parsed<Name> {
        self.optional_identifier().ok_or_else(|| self.expected(msg!("identifier")))
    }

    fn expected(&mut self, what: Message) -> SyntaxError {
        self.report(self.unexpected(self.location(), what))
    }

    fn unexpected(&self, location: Location, what: Message) -> Diagnostic {
        let token = self.peek();
        let text = token.text(self.sema.names);
        let message = match token.kind {
            TokenKind::Eof => {
                let location = self.tokens[..self.position].last().map_or(location, |last| last.location);
                return Diagnostic::error(location, msg!("expected {0} at end of input", what));
            }
            TokenKind::Number => msg!("expected {0} before numeric constant", what),
            TokenKind::String => msg!("expected {0} before string constant", what),
            TokenKind::Char => msg!("expected {0} before {1}", what, text),
            TokenKind::Punct(_) => msg!("expected {0} before '{1}' token", what, text),
            _ => msg!("expected {0} before '{1}'", what, text),
        };
        Diagnostic::error(location, message)
    }

    fn syntax_error(&mut self, location: Location, message: Message) -> SyntaxError {
        self.report(Diagnostic::error(location, message))
    }

    fn report(&mut self, error: Diagnostic) -> SyntaxError {
        if !self.abandoned {
            self.sema.diagnostics.report(error);
        }
        // Every open construct would otherwise report the end of the input once more.
        self.abandoned |= self.at_end();
        SyntaxError
    }

    /// Runs a production one level deeper.
    fn nested<T>(&mut self, production: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING_LIMIT {
            let message = msg!("the code is nested more than {0} levels deep", NESTING_LIMIT);
            self.sema.diagnostics.report(Diagnostic::fatal(self.location(), message));
            (self.position, self.abandoned) = (self.tokens.len() - 1, true);
            return Err(SyntaxError);
        }
        self.depth += 1;
        let result = production(self);
        self.depth -= 1;
        result
    }

    fn parenthesized<T>(&mut self, production: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Punct::LeftParen)?;
        let inner = self.nested(production)?;
        self.expect(Punct::RightParen)?;
        Ok(inner)
    }

    /// One or more of `item`, separated by commas.
    fn comma_separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Punct::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a production under `__extension__`.
    fn as_extension<T>(&mut self, production: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.sema.extension, true);
        let result = self.nested(production);
        self.sema.extension = outer;
        result
    }

    /// Runs the production of a statement or declaration, and after a syntax error skips to its end.
    fn recovering(&mut self, production: impl FnOnce(&mut Self) -> Parsed<()>) {
        let start = self.position;
        if production(self).is_ok() {
            return;
        }
        let brace_depth =
            |token: &Token| i32::from(token.is(Punct::LeftBrace)) - i32::from(token.is(Punct::RightBrace));
        let mut depth = if self.at_end() { 0 } else { self.tokens[start..self.position].iter().map(brace_depth).sum() };
        while !(self.at_end() || depth <= 0 && self.at(Punct::RightBrace) && self.position > start) {
            let token = self.advance();
            depth += brace_depth(&token);
            if depth <= 0 && (token.is(Punct::Semicolon) || token.is(Punct::RightBrace) && !self.at(Punct::Semicolon)) {
                break;
            }
        }
    }
}
