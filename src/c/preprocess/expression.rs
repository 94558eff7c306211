//! The expressions of `#if`, which are worked out in `intmax_t` and `uintmax_t` by precedence climbing.

use super::Preprocessor;
use crate::c::literal::{Decoder, Encoding, Number};
use crate::c::token::{Punct, Symbol, Token, TokenKind};
use crate::diagnostics::{Message, Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

const MAX_NESTING: usize = 1000;

const COMMA: u8 = 1;
const CONDITIONAL: u8 = 2;
const UNARY: u8 = 13;

fn precedence(operator: Punct) -> Option<u8> {
    match operator {
        Punct::Comma => Some(COMMA),
        Punct::Question => Some(CONDITIONAL),
        _ => operator.precedence().map(|level| CONDITIONAL + level),
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn exact(self) -> i128 {
        if self.is_unsigned { self.bits.into() } else { self.bits.cast_signed().into() }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

/// Each method gives `None` once it has reported an error.
struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    tokens: &'p [Token],
    /// The directive or parameter that the expression belongs to.
    owner: Token,
    /// False in an operand whose value is not needed.
    is_evaluated: bool,
    depth: usize,
}

impl Evaluator<'_, '_> {
    fn fail<T>(&mut self, location: Location, message: Message) -> Option<T> {
        self.preprocessor.error(location, message);
        None
    }

    fn take(&mut self, punct: Punct) -> bool {
        self.tokens.first().is_some_and(|token| token.is(punct)) && self.tokens.split_off_first().is_some()
    }

    fn whole(&mut self) -> Option<Value> {
        let value = self.expression(COMMA)?;
        let Some(&extra) = self.tokens.first() else { return Some(value) };
        let message = match extra.kind {
            TokenKind::Punct(Punct::RightParen) => msg!("missing '(' in expression"),
            TokenKind::Punct(Punct::Colon) => msg!("':' without preceding '?'"),
            _ => msg!("missing binary operator before token '{0}'", self.preprocessor.text(extra)),
        };
        self.fail(extra.location, message)
    }

    fn expression(&mut self, lowest: u8) -> Option<Value> {
        if self.depth == MAX_NESTING {
            return self.fail(self.owner.location, msg!("expression nested more than {0} deep", MAX_NESTING));
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let [token, rest @ ..] = self.tokens
            && let TokenKind::Punct(operator) = token.kind
            && let Some(level) = precedence(operator).filter(|&level| level >= lowest)
        {
            self.tokens = rest;
            let is_true = left.bits != 0;
            left = match operator {
                Punct::Question => self.conditional(is_true, token.location)?,
                Punct::AmpAmp => (self.expression_if(is_true, level + 1)?.bits != 0 && is_true).into(),
                Punct::PipePipe => (self.expression_if(!is_true, level + 1)?.bits != 0 || is_true).into(),
                _ => {
                    let right = self.expression(level + 1)?;
                    self.binary(operator, left, right, token.location)?
                }
            };
        }
        self.depth -= 1;
        Some(left)
    }

    fn expression_if(&mut self, is_needed: bool, lowest: u8) -> Option<Value> {
        let outer = self.is_evaluated;
        self.is_evaluated &= is_needed;
        let value = self.expression(lowest);
        self.is_evaluated = outer;
        value
    }

    fn conditional(&mut self, is_true: bool, question: Location) -> Option<Value> {
        let if_true = self.expression_if(is_true, COMMA)?;
        if !self.take(Punct::Colon) {
            return self.fail(question, msg!("'?' without following ':'"));
        }
        let if_false = self.expression_if(!is_true, CONDITIONAL)?;
        Some(Value {
            is_unsigned: if_true.is_unsigned || if_false.is_unsigned,
            ..if is_true { if_true } else { if_false }
        })
    }

    /// Cuts an exact result down to 64 bits.
    fn wrap(&mut self, exact: i128, is_unsigned: bool, location: Location) -> Value {
        if !is_unsigned && i64::try_from(exact).is_err() && self.is_evaluated {
            self.preprocessor.diagnostics.pedwarn(None, location, msg!("integer overflow in preprocessor expression"));
        }
        Value { bits: exact as u64, is_unsigned }
    }

    fn binary(&mut self, operator: Punct, left: Value, right: Value, location: Location) -> Option<Value> {
        let is_unsigned = left.is_unsigned || right.is_unsigned;
        let [a, b] = [left, right].map(|value| Value { is_unsigned, ..value }.exact());
        let exact = match operator {
            Punct::Comma => {
                if self.is_evaluated || !self.preprocessor.since(Standard::C99) {
                    self.preprocessor.pedantic(location, msg!("comma operator in operand of #if"));
                }
                return Some(right);
            }
            Punct::ShiftLeft | Punct::ShiftRight => {
                // A negative count shifts the other way.
                let count = right.exact().unsigned_abs().min(64);
                let goes_left = (operator == Punct::ShiftLeft) == (right.exact() >= 0);
                let exact = if goes_left { left.exact() << count } else { left.exact() >> count };
                return Some(self.wrap(exact, left.is_unsigned, location));
            }
            Punct::EqualEqual => return Some((a == b).into()),
            Punct::BangEqual => return Some((a != b).into()),
            Punct::Less => return Some((a < b).into()),
            Punct::Greater => return Some((a > b).into()),
            Punct::LessEqual => return Some((a <= b).into()),
            Punct::GreaterEqual => return Some((a >= b).into()),
            Punct::Slash | Punct::Percent if b == 0 && self.is_evaluated => {
                return self.fail(location, msg!("division by zero in #if"));
            }
            Punct::Slash => a.checked_div(b).unwrap_or(0),
            Punct::Percent => a.checked_rem(b).unwrap_or(0),
            Punct::Star => a.wrapping_mul(b),
            Punct::Plus => a + b,
            Punct::Minus => a - b,
            Punct::Amp => a & b,
            Punct::Pipe => a | b,
            Punct::Caret => a ^ b,
            _ => unreachable!("'{}' has no precedence", operator.spelling()),
        };
        Some(self.wrap(exact, is_unsigned, location))
    }

    fn operand(&mut self) -> Option<Value> {
        let Some(&token) = self.tokens.split_off_first() else {
            let message = msg!("expected a value in the expression of '{0}'", self.preprocessor.text(self.owner));
            return self.fail(self.owner.location, message);
        };
        match token.kind {
            TokenKind::Number | TokenKind::Char => self.constant(token),
            TokenKind::Identifier => Some(self.identifier(token)),
            TokenKind::Punct(Punct::LeftParen) => {
                let value = self.expression(COMMA)?;
                if self.take(Punct::RightParen) {
                    Some(value)
                } else {
                    self.fail(token.location, msg!("missing ')' in expression"))
                }
            }
            TokenKind::Punct(Punct::Plus) => self.expression(UNARY),
            TokenKind::Punct(Punct::Bang) => Some((self.expression(UNARY)?.bits == 0).into()),
            TokenKind::Punct(Punct::Tilde) => self.expression(UNARY).map(|value| Value { bits: !value.bits, ..value }),
            TokenKind::Punct(Punct::Minus) => {
                self.expression(UNARY).map(|value| self.wrap(-value.exact(), value.is_unsigned, token.location))
            }
            TokenKind::Punct(operator) if precedence(operator).is_some() || operator == Punct::RightParen => {
                self.fail(token.location, msg!("expected a value before '{0}'", operator.spelling()))
            }
            _ => {
                let message =
                    msg!("token '{0}' is not valid in preprocessor expressions", self.preprocessor.text(token));
                self.fail(token.location, message)
            }
        }
    }

    fn identifier(&mut self, token: Token) -> Value {
        let preprocessor = &mut *self.preprocessor;
        let spelling = token.spelling(preprocessor.interner);
        if preprocessor.since(Standard::C23) && matches!(spelling, b"true" | b"false") {
            return (spelling == b"true").into();
        }
        if self.is_evaluated && preprocessor.diagnostics.is_enabled(Warning::Undef) {
            let message = msg!("'{0}' is not defined, evaluates to 0", preprocessor.text(token));
            preprocessor.diagnostics.warning(Warning::Undef, token.location, message);
        }
        false.into()
    }

    fn constant(&mut self, token: Token) -> Option<Value> {
        let Preprocessor { all_options: options, target, interner, diagnostics, .. } = &mut *self.preprocessor;
        let (spelling, location) = (token.spelling(interner), token.location);
        let mut decoder = Decoder { options, diagnostics, location, extension: false };
        if token.kind == TokenKind::Char {
            let char_is_signed = options.signed_char.unwrap_or(target.layout().char_is_signed);
            let value = decoder.character(spelling, char_is_signed);
            let is_unsigned = match Encoding::of(spelling) {
                Encoding::Plain => !char_is_signed && (0..=0xff).contains(&value),
                Encoding::Wide => !target.layout().wchar_is_signed,
                Encoding::Utf8 | Encoding::Utf16 | Encoding::Utf32 => true,
            };
            return Some(Value { bits: value.cast_unsigned(), is_unsigned });
        }
        let Number::Integer { value, decimal, unsigned, imaginary: false, .. } = decoder.number(spelling)? else {
            return self.fail(location, msg!("only integers may appear in a preprocessor expression"));
        };
        let is_large = value.cast_signed() < 0;
        if is_large && decimal && !unsigned {
            diagnostics.pedwarn(None, location, msg!("integer constant is so large that it is unsigned"));
        }
        Some(Value { bits: value, is_unsigned: unsigned || is_large })
    }
}

impl Preprocessor<'_> {
    fn evaluate(&mut self, tokens: &[Token], owner: Token) -> Option<Value> {
        Evaluator { preprocessor: self, tokens, owner, is_evaluated: true, depth: 0 }.whole()
    }

    pub(super) fn evaluate_count(&mut self, tokens: &[Token], owner: Token) -> Option<u64> {
        let count = u64::try_from(self.evaluate(tokens, owner)?.exact()).ok();
        if count.is_none() {
            self.error(owner.location, msg!("the operand of '{0}' is negative", self.text(owner)));
        }
        count
    }

    /// Whether the rest of the directive is true, and if it is just `!defined NAME`, that name.
    pub(super) fn evaluate_condition(&mut self, directive: Token) -> (bool, Option<Symbol>) {
        let (mut tokens, mut tested) = (Vec::new(), None);
        loop {
            let mut token = self.next_expanded();
            if token.kind == TokenKind::Eof {
                break;
            } else if token.identifier() == Some(self.words.defined) {
                let Some(name) = self.defined_operand(token) else { return (false, None) };
                let is_defined = self.test_defined(name);
                tested = (!token.location.is_in_macro()).then_some(name);
                token = self.number_token(is_defined.into(), token.location);
            } else if token.is(Punct::Hash) {
                let Some(holds) = self.test_assertion(token) else { return (false, None) };
                token = self.number_token(holds.into(), token.location);
            }
            tokens.push(token);
        }
        let is_guard = matches!(tokens[..], [not, _] if not.is(Punct::Bang) && !not.location.is_in_macro());
        (self.evaluate(&tokens, directive).is_some_and(|value| value.bits != 0), tested.filter(|_| is_guard))
    }

    fn defined_operand(&mut self, operator: Token) -> Option<Symbol> {
        if operator.location.is_in_macro() {
            let message = msg!("this use of 'defined' may not be portable");
            self.diagnostics.pedwarn(Warning::ExpansionToDefined, self.outermost, message);
        }
        let first = self.next_unexpanded();
        let is_parenthesized = first.is(Punct::LeftParen);
        let name = if is_parenthesized { self.next_unexpanded() } else { first };
        let message = match name.identifier() {
            None => msg!("operator 'defined' requires an identifier"),
            Some(_) if is_parenthesized && !self.next_unexpanded().is(Punct::RightParen) => {
                msg!("missing ')' after 'defined'")
            }
            name => return name,
        };
        self.error(self.sources.expansion_point(name.location), message);
        None
    }
}
