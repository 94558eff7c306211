//! Compiles the expressions of a fragment, by C's grammar and conversion rules.

use super::compiler::Compiler;
use super::lexer::TokenKind;
use super::tree::{Expression, Integer, Operator, Type};
use crate::diagnostics::{msg, translatable};
use crate::md::error::{Checked, fault};
use crate::support::source::Location;

#[derive(Clone)]
pub struct Typed {
    pub tree: Expression,
    pub of: Type,
    pub location: Location,
}

/// The precedence of a binary operator, and its meaning unless it is `&&` or `||`.
fn binary_operator(spelling: &str) -> Option<(u8, Option<Operator>)> {
    let (precedence, operator) = match spelling {
        "||" => return Some((1, None)),
        "&&" => return Some((2, None)),
        "|" => (3, Operator::Or),
        "^" => (4, Operator::Xor),
        "&" => (5, Operator::And),
        "==" => (6, Operator::Equal),
        "!=" => (6, Operator::NotEqual),
        "<" => (7, Operator::Less),
        "<=" => (7, Operator::LessOrEqual),
        ">" => (7, Operator::Greater),
        ">=" => (7, Operator::GreaterOrEqual),
        "<<" => (8, Operator::ShiftLeft),
        ">>" => (8, Operator::ShiftRight),
        "+" => (9, Operator::Add),
        "-" => (9, Operator::Subtract),
        "*" => (10, Operator::Multiply),
        "/" => (10, Operator::Divide),
        "%" => (10, Operator::Remainder),
        _ => return None,
    };
    Some((precedence, Some(operator)))
}

fn integer_of(value: &Typed) -> Checked<Integer> {
    value.of.integer().ok_or_else(|| fault(value.location, msg!("expected an integer, but this is '{0}'", value.of)))
}

fn sequence(first: Expression, second: Expression) -> Expression {
    Expression::Sequence(Box::new([first, second]))
}

pub(super) fn assign(place: Expression, value: Expression) -> Expression {
    Expression::Assign(Box::new([place, value]))
}

impl Compiler<'_> {
    /// The implicit conversion of `value` to the type `to`.
    pub(super) fn convert(&self, value: Typed, to: Type) -> Checked<Expression> {
        Ok(match (value.of, to) {
            (from, to) if from == to => value.tree,
            (Type::Bool, Type::Integer(_)) => value.tree,
            (Type::Integer(_) | Type::Rtx, Type::Bool) => Expression::compare(Operator::NotEqual, value.tree, 0),
            (Type::Integer(from), Type::Integer(to)) => match value.tree {
                Expression::Constant(value) => Expression::Constant(to.wrap(value)),
                tree if to.bits == 64 || (from.bits < to.bits && (from.unsigned || !to.unsigned)) => tree,
                tree => Expression::Convert(to, Box::new(tree)),
            },
            (Type::Integer(_), Type::Rtx | Type::String) if value.tree.constant() == Some(0) => value.tree,
            (from, to) => return Err(fault(value.location, msg!("expected '{0}', but this is '{1}'", to, from))),
        })
    }

    /// expression = assignment ("," assignment)*
    pub(super) fn expression(&mut self) -> Checked<Typed> {
        let (depth, mut value) = (self.depth, self.assignment()?);
        while self.accept(",")? {
            self.deepen()?;
            let next = self.assignment()?;
            value = Typed { tree: sequence(value.tree, next.tree), ..next };
        }
        self.depth = depth;
        Ok(value)
    }

    /// assignment = conditional (("=" | "+=" | …) assignment)?
    pub(super) fn assignment(&mut self) -> Checked<Typed> {
        let depth = self.depth;
        self.deepen()?;
        let mut value = self.conditional()?;
        if let Some(spelling) = self.token.spelling.strip_suffix('=') {
            self.advance()?;
            let right = self.assignment()?;
            value = match binary_operator(spelling) {
                Some((_, Some(operator))) => self.update(value, operator, right, false)?,
                _ => Typed { tree: assign(place(value.clone())?, self.convert(right, value.of)?), ..value },
            };
        }
        self.depth = depth;
        Ok(value)
    }

    /// `target op= right`, which yields the old value for `target++`.
    fn update(&mut self, target: Typed, operator: Operator, right: Typed, yields_old: bool) -> Checked<Typed> {
        let mut location = place(target.clone())?;
        let mut setup = Expression::Constant(0);
        // The index is evaluated once, although the element is named twice.
        if let Expression::Element(parts, _) = &mut location {
            let index = Expression::Local(self.new_slot());
            setup = assign(index.clone(), std::mem::replace(&mut parts[1], index));
        }
        let old = Expression::Local(self.new_slot());
        let setup = sequence(setup, assign(old.clone(), location.clone()));
        let new = self.arithmetic(operator, Typed { tree: old.clone(), ..target }, right)?;
        let store = assign(location, self.convert(new, target.of)?);
        Ok(Typed { tree: sequence(setup, if yields_old { sequence(store, old) } else { store }), ..target })
    }

    /// conditional = binary ("?" expression ":" assignment)?
    pub(super) fn conditional(&mut self) -> Checked<Typed> {
        let test = self.binary(1)?;
        if !self.accept("?")? {
            return Ok(test);
        }
        let then = self.expression()?;
        self.expect(":")?;
        let otherwise = self.assignment()?;
        let (of, location) = (common_type(&then, &otherwise), test.location);
        let (test, then) = (self.convert(test, Type::Bool)?, self.convert(then, of)?);
        Ok(Typed { tree: Expression::conditional(test, then, self.convert(otherwise, of)?), of, location })
    }

    /// binary = unary (operator unary)*, by precedence
    fn binary(&mut self, lowest: u8) -> Checked<Typed> {
        let (depth, mut left) = (self.depth, self.unary()?);
        while let Some((precedence, operator)) = binary_operator(self.token.spelling).filter(|it| it.0 >= lowest) {
            let (spelling, location) = (self.advance()?.spelling, left.location);
            self.deepen()?;
            let right = self.binary(precedence + 1)?;
            left = match operator {
                Some(operator) => self.arithmetic(operator, left, right)?,
                None => {
                    let (left, right) = (self.convert(left, Type::Bool)?, self.convert(right, Type::Bool)?);
                    Typed {
                        tree: if spelling == "&&" { left.and(right) } else { left.or(right) },
                        of: Type::Bool,
                        location,
                    }
                }
            };
        }
        self.depth = depth;
        Ok(left)
    }

    pub(super) fn arithmetic(&self, operator: Operator, left: Typed, right: Typed) -> Checked<Typed> {
        let location = left.location;
        let (integer, left_type, right_type) = match (operator, common_type(&left, &right)) {
            (Operator::Equal | Operator::NotEqual, of @ (Type::Rtx | Type::Mode | Type::Code)) => {
                (Integer::LONG, of, of)
            }
            (Operator::ShiftLeft | Operator::ShiftRight, _) => {
                let integer = integer_of(&left)?.promoted();
                (integer, Type::Integer(integer), Type::LONG)
            }
            _ => {
                let integer = integer_of(&left)?.common(integer_of(&right)?);
                (integer, Type::Integer(integer), Type::Integer(integer))
            }
        };
        let (left, right) = (self.convert(left, left_type)?, self.convert(right, right_type)?);
        let of = if operator.is_comparison() { Type::Bool } else { Type::Integer(integer) };
        Ok(Typed { tree: Expression::binary(operator, integer, left, right, location), of, location })
    }

    /// unary = ("-" | "+" | "~" | "!" | "++" | "--") unary | postfix
    fn unary(&mut self) -> Checked<Typed> {
        let (spelling, location) = (self.token.spelling, self.location());
        match spelling {
            "-" | "+" | "~" | "!" | "++" | "--" => {}
            "&" | "*" | "sizeof" => return Err(self.fault(msg!("fragments have no unary '{0}'", spelling))),
            _ => return self.postfix(),
        }
        self.advance()?;
        self.deepen()?;
        let operand = self.unary()?;
        let constant = |value| Typed { tree: Expression::Constant(value), of: Type::INT, location };
        match spelling {
            "-" => self.arithmetic(Operator::Subtract, constant(0), operand),
            "+" => self.arithmetic(Operator::Add, constant(0), operand),
            "~" => self.arithmetic(Operator::Xor, constant(-1), operand),
            "++" => self.update(operand, Operator::Add, constant(1), false),
            "--" => self.update(operand, Operator::Subtract, constant(1), false),
            _ => Ok(Typed { tree: self.convert(operand, Type::Bool)?.negated(), of: Type::Bool, location }),
        }
    }

    /// postfix = primary ("[" expression "]")? ("++" | "--")?
    fn postfix(&mut self) -> Checked<Typed> {
        let mut value = self.primary()?;
        let location = value.location;
        if self.accept("[")? {
            let Type::Array(&of) = value.of else {
                return Err(fault(location, msg!("expected an array, but this is '{0}'", value.of)));
            };
            let index = self.expression().and_then(|index| self.convert(index, Type::LONG))?;
            self.expect("]")?;
            value = Typed { tree: Expression::Element(Box::new([value.tree, index]), location), of, location };
        }
        let operator = match self.token.spelling {
            "++" => Operator::Add,
            "--" => Operator::Subtract,
            "." | "->" => return Err(self.expected(translatable!("an operator"))),
            _ => return Ok(value),
        };
        self.advance()?;
        self.update(value, operator, Typed { tree: Expression::Constant(1), of: Type::INT, location }, true)
    }

    /// primary = number | character | string+ | name | call | "(" expression ")" | "(" type-name ")" unary
    fn primary(&mut self) -> Checked<Typed> {
        let (token, location) = (self.token, self.location());
        let (tree, of) = match token.kind {
            TokenKind::Name => return self.name_or_call(),
            TokenKind::Number => {
                let number =
                    token.number().ok_or_else(|| self.fault(msg!("'{0}' is not an integer", token.spelling)))?;
                (Expression::Constant(number.0), Type::Integer(number.1))
            }
            TokenKind::Character => {
                (Expression::Constant(token.contents().bytes().next().map_or(0, i64::from)), Type::INT)
            }
            TokenKind::String => {
                let mut text = token.contents();
                while self.peek()?.kind == TokenKind::String {
                    self.advance()?;
                    text += &self.token.contents();
                }
                (Expression::String(text.into()), Type::String)
            }
            TokenKind::Punctuator if token.spelling == "(" => return self.parenthesized(),
            TokenKind::Punctuator | TokenKind::End => return Err(self.expected(translatable!("an expression"))),
        };
        self.advance().map(|_| Typed { tree, of, location })
    }

    fn parenthesized(&mut self) -> Checked<Typed> {
        self.advance()?;
        let Some(of) = self.type_name()? else {
            let value = self.expression()?;
            return self.expect(")").map(|()| value);
        };
        self.expect(")")?;
        self.deepen()?;
        let value = self.unary()?;
        let location = value.location;
        Ok(Typed { tree: if of == Type::Void { value.tree } else { self.convert(value, of)? }, of, location })
    }
}

fn place(value: Typed) -> Checked<Expression> {
    match value.tree {
        Expression::Local(_) | Expression::Element(..) if !matches!(value.of, Type::Array(_)) => Ok(value.tree),
        _ => Err(fault(value.location, msg!("only a variable or an element of an array can be assigned"))),
    }
}

/// The type in which two values are compared or merged. A literal 0 takes the type of the other.
fn common_type(left: &Typed, right: &Typed) -> Type {
    match (left.of.integer(), right.of.integer()) {
        (Some(first), Some(second)) if left.of != right.of => Type::Integer(first.common(second)),
        (Some(_), None) => right.of,
        _ => left.of,
    }
}
