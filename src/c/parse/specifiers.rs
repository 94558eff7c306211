//! Declaration specifiers, with the structure, union and enumeration specifiers among them.

use super::keyword::Keyword;
use super::{Name, Parsed, Parser};
use crate::c::sema::{Attribute, Context, RecordBuilder, SpecifierList, Specifiers, TagKind, TagUse};
use crate::c::token::{Punct, Token};
use crate::c::types::{Qualifiers, Type};
use crate::diagnostics::msg;
use crate::options::Standard;
use crate::support::source::Location;

impl Parser<'_> {
    pub(super) fn starts_type_name(&self, token: Token) -> bool {
        match self.keyword_of(token) {
            Some(keyword) => keyword.starts_type(),
            None => token.identifier().is_some_and(|name| self.sema.is_typedef(name)),
        }
    }

    pub(super) fn at_specifiers(&self) -> bool {
        self.keyword().is_some_and(Keyword::starts_specifiers)
            || self.starts_type_name(self.peek())
            || self.at_unknown_type()
    }

    /// Whether an undeclared identifier is used as if it named a type.
    pub(super) fn at_unknown_type(&self) -> bool {
        let next = self.peek_ahead(1);
        (next.is(Punct::Star) || self.name_of(next).is_some())
            && self.name_of(self.peek()).is_some_and(|name| !self.sema.is_declared(name))
    }

    /// `declaration-specifier* attribute-specifier*`, after the attributes `leading`.
    pub(super) fn specifiers(&mut self, context: Context, leading: Vec<Attribute>) -> Parsed<Specifiers> {
        let mut list = self.sema.begin_specifiers(self.location(), leading);
        loop {
            let token = self.peek();
            match self.keyword() {
                Some(keyword) if keyword.starts_specifiers() => self.specifier(keyword, &mut list)?,
                None if !list.has_type() && self.starts_type_name(token) => {
                    self.advance();
                    let ty = self.sema.typedef_type((token.symbol, token.location));
                    self.sema.add_type(&mut list, ty, token.location);
                }
                None if !list.has_type() && self.at_misspelled_type(context) => {
                    self.advance();
                    self.sema.unknown_type_name((token.symbol, token.location));
                    self.sema.add_type(&mut list, Type::ERROR, token.location);
                }
                _ => break,
            }
        }
        let trailing = self.standard_attributes()?;
        Ok(self.sema.finish_specifiers(list, &trailing, context))
    }

    /// Where a type is required, any undeclared identifier that is no declarator must have been meant as one.
    fn at_misspelled_type(&self, context: Context) -> bool {
        let required = context == Context::TypeName;
        self.at_unknown_type() || required && self.name_of(self.peek()).is_some_and(|name| !self.sema.is_declared(name))
    }

    fn specifier(&mut self, keyword: Keyword, list: &mut SpecifierList) -> Parsed<()> {
        if keyword == Keyword::Attribute {
            return self.gnu_attributes(&mut list.specifiers.attributes);
        }
        let (token, location) = (self.peek(), self.take_keyword());
        let first = !std::mem::replace(&mut list.specifiers.any, true);
        match keyword {
            Keyword::Storage(class) => self.sema.add_storage_class(list, class, location),
            Keyword::Qualifier(Qualifiers::ATOMIC) if self.at(Punct::LeftParen) => {
                let name = self.parenthesized(Self::type_name)?;
                let ty = self.sema.atomic_specifier(name, location);
                self.sema.add_type(list, ty, location);
            }
            Keyword::Qualifier(qualifier) => self.sema.add_qualifier(&mut list.qualifiers, qualifier, location),
            Keyword::Word(word) => self.sema.add_type_word(list, word, token),
            Keyword::FloatN(kind) => self.sema.add_float_n(list, kind, token),
            Keyword::Tag(kind) => {
                let (ty, usage) = self.nested(|parser| parser.tag_specifier(kind, first, location))?;
                list.specifiers.tag = Some(usage);
                self.sema.add_type(list, ty, location);
            }
            Keyword::Typeof { unqualified } => {
                let ty = self.parenthesized(Self::typeof_operand)?;
                let ty = if unqualified { self.sema.tree.types.unqualified(ty) } else { ty };
                self.sema.add_type(list, ty, location);
            }
            Keyword::AutoType => {
                self.sema.add_type(list, Type::INT, location);
                list.specifiers.inferred = true;
            }
            Keyword::Inline => list.specifiers.inline = true,
            Keyword::Noreturn => list.specifiers.noreturn = true,
            Keyword::Alignas => {
                let align = self.parenthesized(|parser| parser.alignas_operand(location))?;
                list.specifiers.align = list.specifiers.align.max(Some(align));
            }
            _ => return Err(self.syntax_error(location, msg!("'{0}' is not supported", token.text(self.sema.names)))),
        }
        Ok(())
    }

    /// `type-name | expression`
    fn typeof_operand(&mut self) -> Parsed<Type> {
        if self.starts_type_name(self.peek()) {
            let name = self.type_name()?;
            return Ok(self.sema.adopt_type_name(name));
        }
        let operand = self.unevaluated(Self::expression)?;
        Ok(self.sema.typeof_expression(operand))
    }

    /// `type-name | constant-expression`. Zero asks for nothing.
    fn alignas_operand(&mut self, location: Location) -> Parsed<u32> {
        let operand = if self.starts_type_name(self.peek()) {
            let ty = self.type_name()?.ty;
            self.sema.alignof_type(ty, location)
        } else {
            self.conditional_expression()?
        };
        Ok(self.sema.requested_alignment(operand).unwrap_or(0))
    }

    /// `attribute* identifier? (":" specifiers)? ("{" ... "}" attribute*)?`, after `struct`, `union` or `enum`.
    /// `first` tells that no specifier came before.
    fn tag_specifier(&mut self, kind: TagKind, first: bool, keyword: Location) -> Parsed<(Type, TagUse)> {
        let has_standard_attributes = self.at_standard_attributes();
        let mut attributes = self.any_attributes()?;
        let tag = self.optional_identifier();
        let mut underlying = None;
        if kind == TagKind::Enum && self.at(Punct::Colon) && self.starts_type_name(self.peek_ahead(1)) {
            let colon = self.advance().location;
            let specifiers = self.specifiers(Context::TypeName, Vec::new())?;
            underlying = Some(self.sema.underlying_type(&specifiers, colon));
        }
        if !self.at(Punct::LeftBrace) {
            let tag = tag.ok_or_else(|| self.expected(msg!("'{'")))?;
            let ends = self.at(Punct::Semicolon);
            if has_standard_attributes && (!ends || kind == TagKind::Enum && underlying.is_none()) {
                return Err(self.expected(if kind == TagKind::Enum { msg!("'{'") } else { msg!("';'") }));
            }
            if underlying.is_some() && !(ends && first) {
                self.sema.error(tag.1, msg!("'enum' underlying type may not be specified here"));
            }
            let (ty, usage) = self.sema.refer_to_tag(kind, tag, underlying, first && ends);
            self.sema.attribute_bodiless_tag(ty, &attributes);
            return Ok((ty, usage));
        }
        let location = tag.map_or(keyword, |tag| tag.1);
        self.advance();
        let ty = match kind {
            TagKind::Enum => self.enumerators(tag, underlying, &mut attributes, location)?,
            _ => self.members(kind, tag, &mut attributes, location)?,
        };
        Ok((ty, TagUse::Definition))
    }

    /// `enumerator ("," enumerator)* ","? "}" attribute*`
    fn enumerators(
        &mut self,
        tag: Option<Name>,
        underlying: Option<Type>,
        attributes: &mut Vec<Attribute>,
        location: Location,
    ) -> Parsed<Type> {
        let mut builder = self.sema.begin_enum(tag, underlying, location);
        if self.at(Punct::RightBrace) {
            return Err(self.syntax_error(self.location(), msg!("empty enum is invalid")));
        }
        loop {
            let name = self.identifier()?;
            let own_attributes = self.any_attributes()?;
            let value = if self.eat(Punct::Equal) { Some(self.conditional_expression()?) } else { None };
            self.sema.add_enumerator(&mut builder, name, value, &own_attributes);
            let comma = self.location();
            if !self.eat(Punct::Comma) {
                break;
            }
            if self.at(Punct::RightBrace) {
                self.sema.require(Standard::C99, comma, || msg!("a comma at the end of an enumerator list"));
                break;
            }
        }
        self.expect(Punct::RightBrace)?;
        self.gnu_attributes(attributes)?;
        Ok(self.sema.finish_enum(builder, attributes))
    }

    /// `member-declaration* "}" attribute*`
    fn members(
        &mut self,
        kind: TagKind,
        tag: Option<Name>,
        attributes: &mut Vec<Attribute>,
        location: Location,
    ) -> Parsed<Type> {
        let mut builder = self.sema.begin_record(kind, tag, location);
        loop {
            self.obey_pragmas();
            if self.at(Punct::RightBrace) || self.at_end() {
                break;
            }
            self.recovering(|parser| parser.member_declaration(&mut builder));
        }
        self.expect(Punct::RightBrace)?;
        self.gnu_attributes(attributes)?;
        Ok(self.sema.finish_record(builder, attributes))
    }

    /// `specifiers (member-declarator ("," member-declarator)*)? ";" | static-assertion`
    fn member_declaration(&mut self, builder: &mut RecordBuilder) -> Parsed<()> {
        let location = self.location();
        if self.eat(Punct::Semicolon) {
            self.sema.pedantic(location, msg!("extra semicolon in struct or union specified"));
            return Ok(());
        }
        if self.eat_keyword(Keyword::Extension) {
            return self.as_extension(|parser| parser.member_declaration(builder));
        }
        if self.keyword() == Some(Keyword::StaticAssert) {
            return self.static_assertion();
        }
        let leading = self.standard_attributes()?;
        if !self.at_specifiers() {
            return Err(self.expected(msg!("specifier-qualifier-list")));
        }
        let specifiers = self.specifiers(Context::Member, leading)?;
        if self.at(Punct::Semicolon) || self.at(Punct::RightBrace) {
            self.sema.add_anonymous_member(builder, &specifiers, self.location());
        } else {
            self.comma_separated(|parser| parser.member_declarator(builder, &specifiers))?;
        }
        if self.at(Punct::RightBrace) {
            self.sema.pedwarn(None, self.location(), msg!("no semicolon at end of struct or union"));
            return Ok(());
        }
        self.expect(Punct::Semicolon).map(drop)
    }

    /// `declarator attribute* | declarator? ":" constant-expression attribute*`
    fn member_declarator(&mut self, builder: &mut RecordBuilder, specifiers: &Specifiers) -> Parsed<()> {
        let mut declarator =
            self.declarator(if self.at(Punct::Colon) { Context::TypeName } else { Context::Member })?;
        let width = if self.eat(Punct::Colon) { Some(self.conditional_expression()?) } else { None };
        self.gnu_attributes(&mut declarator.attributes)?;
        self.sema.add_member(builder, specifiers, declarator, width);
        Ok(())
    }
}
