//! Expressions, from the comma operator down to postfix operators.

use super::keyword::Keyword;
use super::{Parsed, Parser};
use crate::c::sema::{Operand, TypeName};
use crate::c::token::{Punct, TokenKind};
use crate::c::tree::{ExprId, UnaryOp};
use crate::diagnostics::msg;
use crate::support::source::Location;

/// The binary operator inside a compound assignment operator.
fn compound_operator(assignment: Punct) -> Option<Punct> {
    use Punct::*;
    Some(match assignment {
        PlusEqual => Plus,
        MinusEqual => Minus,
        StarEqual => Star,
        SlashEqual => Slash,
        PercentEqual => Percent,
        AmpEqual => Amp,
        PipeEqual => Pipe,
        CaretEqual => Caret,
        ShiftLeftEqual => ShiftLeft,
        ShiftRightEqual => ShiftRight,
        _ => return None,
    })
}

impl Parser<'_> {
    /// `assignment-expression ("," assignment-expression)*`
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment_expression()?;
        while self.at(Punct::Comma) {
            let location = self.advance().location;
            let right = self.assignment_expression()?;
            left = self.sema.comma(left, right, location);
        }
        Ok(left)
    }

    /// `conditional-expression (assignment-operator assignment-expression)?`
    pub(super) fn assignment_expression(&mut self) -> Parsed<ExprId> {
        let left = self.conditional_expression()?;
        let TokenKind::Punct(punct) = self.peek().kind else { return Ok(left) };
        let operator = compound_operator(punct);
        if operator.is_none() && punct != Punct::Equal {
            return Ok(left);
        }
        let location = self.advance().location;
        let right = self.nested(Self::assignment_expression)?;
        Ok(match operator {
            Some(operator) => self.sema.compound_assignment(operator, left, right, location),
            None => self.sema.assignment(left, right, location),
        })
    }

    /// `binary-expression ("?" expression? ":" conditional-expression)?`
    pub(super) fn conditional_expression(&mut self) -> Parsed<ExprId> {
        let test = self.binary_expression(0)?.expr;
        if !self.at(Punct::Question) {
            return Ok(test);
        }
        let location = self.advance().location;
        let known = self.sema.known_truth(test);
        let then = match self.at(Punct::Colon) {
            true => None,
            false => Some(self.skipped_if(known == Some(false), Self::expression)?),
        };
        let colon = self.expect(Punct::Colon)?;
        let otherwise = self.skipped_if(known == Some(true), Self::conditional_expression)?;
        Ok(self.sema.conditional(test, then, otherwise, [location, colon]))
    }

    /// Parses an operand. If it is `skipped` at run time, what it would do deserves no warning.
    pub(super) fn skipped_if<T>(&mut self, skipped: bool, operand: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(|parser| parser.dead_if(skipped, operand))
    }

    /// The same, for a production that counts its own nesting.
    pub(super) fn dead_if<T>(&mut self, skipped: bool, production: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.sema.skipped;
        self.sema.skipped |= skipped;
        let result = production(self);
        self.sema.skipped = outer;
        result
    }

    /// Parses the operand of `sizeof` or the like, which does not need what it names to be defined.
    pub(super) fn unevaluated<T>(&mut self, operand: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.sema.unevaluated, true);
        let result = self.skipped_if(true, operand);
        self.sema.unevaluated = outer;
        result
    }

    /// `cast-expression (binary-operator cast-expression)*`, as long as the operators bind tighter than `floor`.
    fn binary_expression(&mut self, floor: u8) -> Parsed<Operand> {
        let mut left = Operand { expr: self.cast_expression()?, operator: None };
        while let TokenKind::Punct(operator) = self.peek().kind
            && let Some(level) = operator.precedence().filter(|&level| level > floor)
        {
            let location = self.advance().location;
            let is_logical = matches!(operator, Punct::AmpAmp | Punct::PipePipe);
            let skipped = is_logical && self.sema.known_truth(left.expr) == Some(operator == Punct::PipePipe);
            let right = self.skipped_if(skipped, |parser| parser.binary_expression(level))?;
            left =
                Operand { expr: self.sema.binary_operator(operator, left, right, location), operator: Some(operator) };
        }
        Ok(left)
    }

    /// Whether the next tokens open a parenthesized type name, or a compound literal with a storage class.
    pub(super) fn at_parenthesized_type(&self) -> bool {
        let next = self.peek_ahead(1);
        self.at(Punct::LeftParen)
            && (self.starts_type_name(next) || matches!(self.keyword_of(next), Some(Keyword::Storage(_))))
    }

    /// `"(" type-name ")" cast-expression | unary-expression`
    fn cast_expression(&mut self) -> Parsed<ExprId> {
        if !self.at_parenthesized_type() {
            return self.unary_expression();
        }
        let location = self.location();
        let name = self.parenthesized(Self::literal_type_name)?;
        if self.at(Punct::LeftBrace) {
            return self.compound_literal(name, location);
        }
        let name = self.sema.plain_type_name(name);
        let operand = self.nested(Self::cast_expression)?;
        Ok(self.sema.cast(name, operand, location))
    }

    /// `"(" type-name ")" braced-initializer postfix-operator*`, after the `)`.
    fn compound_literal(&mut self, name: TypeName, location: Location) -> Parsed<ExprId> {
        let literal = self.sema.begin_compound_literal(name, location);
        let initializer = self.initializer(literal)?;
        let literal = self.sema.finish_compound_literal(literal, name, initializer);
        self.postfix_operators(literal)
    }

    fn unary_expression(&mut self) -> Parsed<ExprId> {
        use Punct::*;
        let location = self.location();
        if let TokenKind::Punct(operator @ (Amp | Star | Plus | Minus | Tilde | Bang | PlusPlus | MinusMinus)) =
            self.peek().kind
        {
            self.advance();
            let operand = self.nested(Self::cast_expression)?;
            return Ok(self.sema.unary_operator(operator, operand, location));
        }
        if self.eat(AmpAmp) {
            let label = self.identifier()?;
            return Ok(self.sema.label_address(label));
        }
        match self.keyword() {
            Some(Keyword::Sizeof) => self.size_query(None),
            Some(Keyword::Alignof { gnu }) => self.size_query(Some(gnu)),
            Some(Keyword::Extension) => {
                self.advance();
                self.as_extension(Self::cast_expression)
            }
            Some(keyword @ (Keyword::Real | Keyword::Imag)) => {
                self.advance();
                let operand = self.nested(Self::cast_expression)?;
                let part = if keyword == Keyword::Real { UnaryOp::RealPart } else { UnaryOp::ImaginaryPart };
                Ok(self.sema.complex_part(part, operand, location))
            }
            _ => {
                let primary = self.primary_expression()?;
                self.postfix_operators(primary)
            }
        }
    }

    /// `("sizeof" | "_Alignof") (unary-expression | "(" type-name ")")`. `alignof` tells if it is GNU's spelling.
    fn size_query(&mut self, alignof: Option<bool>) -> Parsed<ExprId> {
        let location = self.take_keyword();
        let operand = if self.at_parenthesized_type() {
            let open = self.location();
            let name = self.unevaluated(|parser| parser.parenthesized(Self::literal_type_name))?;
            if !self.at(Punct::LeftBrace) {
                let name = self.sema.plain_type_name(name);
                return Ok(match alignof {
                    Some(_) => self.sema.alignof_type(name.ty, location),
                    None => self.sema.sizeof_type(name, location),
                });
            }
            self.unevaluated(|parser| parser.compound_literal(name, open))?
        } else {
            self.unevaluated(Self::unary_expression)?
        };
        if alignof == Some(false) {
            self.sema.pedantic(location, msg!("ISO C does not allow '_Alignof (expression)'"));
        }
        Ok(match alignof {
            Some(_) => self.sema.alignof_expression(operand, location),
            None => self.sema.sizeof_expression(operand, location),
        })
    }

    /// `("[" expression "]" | "(" arguments? ")" | "." identifier | "->" identifier | "++" | "--")*`
    fn postfix_operators(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        use Punct::*;
        while let TokenKind::Punct(operator @ (LeftBracket | LeftParen | Dot | Arrow | PlusPlus | MinusMinus)) =
            self.peek().kind
        {
            let location = self.advance().location;
            operand = match operator {
                LeftBracket => {
                    let index = self.nested(Self::expression)?;
                    self.expect(RightBracket)?;
                    self.sema.subscript(operand, index, location)
                }
                LeftParen => {
                    let arguments = match self.at(RightParen) {
                        true => Vec::new(),
                        false => self.nested(|parser| parser.comma_separated(Self::assignment_expression))?,
                    };
                    self.expect(RightParen)?;
                    self.sema.call(operand, arguments)
                }
                Dot | Arrow => {
                    let member = self.identifier()?;
                    self.sema.member_access(operand, operator == Arrow, member, location)
                }
                _ => self.sema.increment(operator, operand, true, location),
            };
        }
        Ok(operand)
    }
}
