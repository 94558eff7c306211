//! Primary expressions, among them the builtins whose arguments are not all expressions.

use super::keyword::Keyword;
use super::{Parsed, Parser};
use crate::c::sema::{Association, TypeName};
use crate::c::token::{Punct, Token, TokenKind};
use crate::c::tree::ExprId;
use crate::diagnostics::msg;
use crate::support::source::Location;

impl Parser<'_> {
    pub(super) fn primary_expression(&mut self) -> Parsed<ExprId> {
        let token = self.peek();
        match token.kind {
            TokenKind::Number => {
                self.advance();
                Ok(self.sema.number(token))
            }
            TokenKind::Char => {
                self.advance();
                Ok(self.sema.character(token))
            }
            TokenKind::String => {
                let pieces = self.string_pieces()?;
                Ok(self.sema.string(&pieces))
            }
            TokenKind::Punct(Punct::LeftParen) if self.peek_ahead(1).is(Punct::LeftBrace) => {
                self.parenthesized(|parser| parser.statement_expression(token.location))
            }
            TokenKind::Punct(Punct::LeftParen) => {
                let inner = self.parenthesized(Self::expression)?;
                Ok(self.sema.parenthesized(inner))
            }
            TokenKind::Identifier if let Some(keyword) = self.keyword() => self.keyword_expression(keyword),
            TokenKind::Identifier if !self.sema.is_typedef(token.symbol) => {
                self.advance();
                Ok(self.sema.identifier((token.symbol, token.location), self.at(Punct::LeftParen)))
            }
            _ => Err(self.expected(msg!("expression"))),
        }
    }

    /// `string-literal+`
    pub(super) fn string_pieces(&mut self) -> Parsed<Vec<Token>> {
        let rest = &self.tokens[self.position..];
        let pieces: Vec<_> = rest.iter().copied().take_while(|token| token.kind == TokenKind::String).collect();
        self.position += pieces.len();
        if pieces.is_empty() { Err(self.expected(msg!("string literal"))) } else { Ok(pieces) }
    }

    /// A string literal that is a message or a name, and no expression.
    pub(super) fn string_text(&mut self) -> Parsed<Vec<u8>> {
        let pieces = self.string_pieces()?;
        Ok(self.sema.string_text(&pieces))
    }

    fn keyword_expression(&mut self, keyword: Keyword) -> Parsed<ExprId> {
        let arguments: fn(&mut Self, Location) -> Parsed<ExprId> = match keyword {
            Keyword::Truth(_) | Keyword::Nullptr | Keyword::FunctionName => {
                let (symbol, location) = (self.peek().symbol, self.take_keyword());
                return Ok(match keyword {
                    Keyword::Truth(value) => self.sema.truth_literal(value, location),
                    Keyword::Nullptr => self.sema.nullptr(location),
                    _ => self.sema.function_name((symbol, location)),
                });
            }
            Keyword::Generic => Self::generic_selection,
            Keyword::ChooseExpr => Self::choose_expression,
            Keyword::Offsetof => Self::offsetof,
            Keyword::ConvertVector => |parser, location| {
                let (vector, name) = parser.expression_and_type()?;
                Ok(parser.sema.convert_vector(vector, name.ty, location))
            },
            Keyword::VaArg => |parser, location| {
                let (list, name) = parser.expression_and_type()?;
                Ok(parser.sema.va_arg(list, name, location))
            },
            Keyword::TypesCompatible => |parser, location| {
                let left = parser.type_name()?.ty;
                parser.expect(Punct::Comma)?;
                let right = parser.type_name()?.ty;
                Ok(parser.sema.types_compatible(left, right, location))
            },
            _ => return Err(self.expected(msg!("expression"))),
        };
        let location = self.take_keyword();
        self.parenthesized(|parser| arguments(parser, location))
    }

    /// `assignment-expression "," type-name`
    fn expression_and_type(&mut self) -> Parsed<(ExprId, TypeName)> {
        let expr = self.assignment_expression()?;
        self.expect(Punct::Comma)?;
        Ok((expr, self.type_name()?))
    }

    /// `assignment-expression ("," (type-name | "default") ":" assignment-expression)+`
    fn generic_selection(&mut self, _: Location) -> Parsed<ExprId> {
        let selector = self.unevaluated(Self::assignment_expression)?;
        let selector = self.sema.value(selector);
        self.expect(Punct::Comma)?;
        let associations = self.comma_separated(|parser| {
            let location = parser.location();
            let ty = if parser.eat_keyword(Keyword::Default) { None } else { Some(parser.type_name()?.ty) };
            parser.expect(Punct::Colon)?;
            let skipped = ty.is_some_and(|ty| !parser.sema.compatible(ty, parser.sema.ty(selector)));
            Ok(Association { ty, expr: parser.skipped_if(skipped, Self::assignment_expression)?, location })
        })?;
        Ok(self.sema.generic_selection(selector, &associations))
    }

    /// `constant-expression "," assignment-expression "," assignment-expression`
    fn choose_expression(&mut self, _: Location) -> Parsed<ExprId> {
        let test = self.assignment_expression()?;
        let first = self.sema.integer_constant(test, msg!("first argument to '__builtin_choose_expr'")) != Some(0);
        self.expect(Punct::Comma)?;
        let then = self.skipped_if(!first, Self::assignment_expression)?;
        self.expect(Punct::Comma)?;
        let otherwise = self.skipped_if(first, Self::assignment_expression)?;
        self.sema.mark_read(if first { otherwise } else { then });
        Ok(if first { then } else { otherwise })
    }

    /// `type-name "," identifier ("." identifier | "->" identifier | "[" expression "]")*`
    fn offsetof(&mut self, location: Location) -> Parsed<ExprId> {
        let name = self.type_name()?;
        self.expect(Punct::Comma)?;
        let (object, member) = (self.sema.object_at_zero(name.ty, location), self.identifier()?);
        let mut place = self.sema.member_access(object, false, member, location);
        loop {
            if self.at(Punct::Dot) || self.at(Punct::Arrow) {
                let (arrow, member) = (self.advance().is(Punct::Arrow), self.identifier()?);
                place = self.sema.member_access(place, arrow, member, location);
            } else if self.eat(Punct::LeftBracket) {
                let index = self.expression()?;
                self.expect(Punct::RightBracket)?;
                place = self.sema.subscript(place, index, location);
            } else {
                return Ok(self.sema.offsetof(name, place, location));
            }
        }
    }
}
