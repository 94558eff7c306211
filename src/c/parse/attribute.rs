//! Attributes, in GNU's syntax and in C23's.

use super::keyword::Keyword;
use super::{Name, Parsed, Parser};
use crate::c::attributes::{self, AttributeKind};
use crate::c::sema::Attribute;
use crate::c::token::{Punct, TokenFlags, TokenKind};
use crate::c::tree::AttributeFlags;
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;

impl Parser<'_> {
    /// `("__attribute__" "(" "(" attribute-list ")" ")")*`
    pub(super) fn gnu_attributes(&mut self, found: &mut Vec<Attribute>) -> Parsed<()> {
        while self.eat_keyword(Keyword::Attribute) {
            self.parenthesized(|parser| parser.parenthesized(|parser| parser.attribute_list(false, found)))?;
        }
        Ok(())
    }

    pub(super) fn at_standard_attributes(&self) -> bool {
        self.at(Punct::LeftBracket) && self.peek_ahead(1).is(Punct::LeftBracket)
    }

    /// `("[" "[" attribute-list "]" "]")*`
    pub(super) fn standard_attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut found = Vec::new();
        while self.at_standard_attributes() {
            let location = self.location();
            self.position += 2;
            if !self.eat_keyword(Keyword::Extension) {
                self.sema.require(Standard::C23, location, || msg!("'[[]]' attributes"));
            }
            self.attribute_list(true, &mut found)?;
            self.expect(Punct::RightBracket)?;
            self.expect(Punct::RightBracket)?;
        }
        Ok(found)
    }

    /// C23's attributes, then GNU's.
    pub(super) fn any_attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut found = self.standard_attributes()?;
        self.gnu_attributes(&mut found)?;
        Ok(found)
    }

    /// `attribute? ("," attribute?)*`
    fn attribute_list(&mut self, standard: bool, found: &mut Vec<Attribute>) -> Parsed<()> {
        loop {
            if self.peek().kind == TokenKind::Identifier {
                found.extend(self.attribute(standard)?);
            }
            if !self.eat(Punct::Comma) {
                return Ok(());
            }
        }
    }

    /// An attribute's name, which may be a keyword.
    fn attribute_word(&mut self) -> Parsed<Name> {
        match self.peek().identifier() {
            Some(symbol) => Ok((symbol, self.advance().location)),
            None => Err(self.expected(msg!("identifier"))),
        }
    }

    /// Before C23, the strict dialects read `::` as two tokens.
    fn eat_scope_operator(&mut self) -> bool {
        let second = self.peek_ahead(1);
        let split =
            self.at(Punct::Colon) && second.is(Punct::Colon) && !second.flags.contains(TokenFlags::SPACE_BEFORE);
        self.position += 2 * usize::from(split);
        split || self.eat(Punct::ColonColon)
    }

    /// `(identifier "::")? identifier ("(" arguments ")")?`. `None` for an attribute that is unknown.
    fn attribute(&mut self, standard: bool) -> Parsed<Option<Attribute>> {
        let ((mut name, location), mut namespace) = (self.attribute_word()?, None);
        if standard && self.eat_scope_operator() {
            namespace = Some(std::mem::replace(&mut name, self.attribute_word()?.0));
        }
        let names = &*self.sema.names;
        let known = attributes::find(namespace.map(|space| names.text(space)).as_deref(), &names.text(name), standard);
        let of_target = || attributes::of_target(self.sema.target, &names.text(name)).filter(|_| !standard);
        let Some(info) = known.or_else(of_target) else {
            let message = msg!("'{0}' attribute directive ignored", attributes::without_underscores(&names.text(name)));
            match standard && namespace.is_none() {
                true => self.sema.pedwarn(Warning::Attributes, location, message),
                false => self.sema.warning(Warning::Attributes, location, message),
            }
            return self.skip_attribute_arguments().map(|()| None);
        };
        let iso = standard && namespace.is_none();
        let mut attribute = Attribute { info, name, location, standard, iso, word: None, arguments: Vec::new() };
        match info.kind {
            _ if !self.at(Punct::LeftParen) => {}
            _ if standard && self.peek_ahead(1).is(Punct::RightParen) => {
                self.sema.error(location, msg!("parentheses must be omitted if attribute argument list is empty"));
                self.position += 2;
            }
            AttributeKind::Hint | AttributeKind::Refused => self.skip_attribute_arguments()?,
            // With arguments, `malloc` only names the deallocator.
            AttributeKind::Flag(AttributeFlags::MALLOC) => return self.skip_attribute_arguments().map(|()| None),
            _ => self.parenthesized(|parser| parser.attribute_arguments(&mut attribute))?,
        }
        Ok(Some(attribute))
    }

    /// `(identifier | assignment-expression) ("," assignment-expression)*`, or nothing.
    fn attribute_arguments(&mut self, attribute: &mut Attribute) -> Parsed<()> {
        if matches!(attribute.info.kind, AttributeKind::Mode | AttributeKind::Format) {
            attribute.word = Some(self.attribute_word()?.0);
            if !self.eat(Punct::Comma) {
                return Ok(());
            }
        }
        if !self.at(Punct::RightParen) {
            attribute.arguments = self.comma_separated(Self::assignment_expression)?;
        }
        Ok(())
    }

    /// `("(" balanced-tokens ")")?`
    fn skip_attribute_arguments(&mut self) -> Parsed<()> {
        let mut closers = Vec::new();
        while !closers.is_empty() || self.at(Punct::LeftParen) {
            match self.peek().kind {
                TokenKind::Punct(Punct::LeftParen) => closers.push(Punct::RightParen),
                TokenKind::Punct(Punct::LeftBracket) => closers.push(Punct::RightBracket),
                TokenKind::Punct(Punct::LeftBrace) => closers.push(Punct::RightBrace),
                TokenKind::Punct(Punct::RightParen | Punct::RightBracket | Punct::RightBrace) | TokenKind::Eof => {
                    self.expect(closers.pop().unwrap_or(Punct::RightParen))?;
                    if closers.is_empty() {
                        break;
                    }
                    continue;
                }
                _ => {}
            }
            self.advance();
        }
        Ok(())
    }
}
