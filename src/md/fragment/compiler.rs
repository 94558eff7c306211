//! Compiles the statements and declarations of a fragment. Parsing, type checking and folding are one pass.
//!
//! Not here: expressions (`expressions`) and what names mean (`names`).

use super::lexer::{Token, TokenKind, token_at};
use super::tree::{Expression, Fragment, Integer, Slot, Statement, Type};
use crate::diagnostics::{Message, msg, translatable};
use crate::md::Machine;
use crate::md::error::{Checked, Fault, fault};
use crate::md::text::Text;
use crate::support::source::Location;

const MAX_HEIGHT: u32 = 250;
const MAX_ARRAY_LENGTH: i64 = 4096;

/// What a kind of fragment is given, and what it must and may do.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub parameters: &'a [(&'a str, Type)],
    pub result: Type,
    pub may_emit: bool,
    /// Whether it may say `DONE` and `FAIL`.
    pub is_preparation: bool,
}

impl<'a> Interface<'a> {
    pub const fn pure(parameters: &'a [(&'a str, Type)], result: Type) -> Self {
        Self { parameters, result, may_emit: false, is_preparation: false }
    }
}

pub(super) struct Local<'a> {
    pub name: &'a str,
    pub slot: Slot,
    pub of: Type,
}

/// The head of a C function.
pub struct Prototype {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
}

pub struct Compiler<'a> {
    pub(super) machine: &'a Machine,
    pub(super) interface: Interface<'a>,
    text: &'a Text,
    pub(super) token: Token<'a>,
    pub(super) locals: Vec<Local<'a>>,
    slots: Slot,
    /// The nesting of the tree at this point, and the most that it has been.
    pub(super) depth: u32,
    height: u32,
    may_break: bool,
    may_continue: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(machine: &'a Machine, text: &'a Text, interface: Interface<'a>) -> Checked<Self> {
        let locals = interface.parameters.iter().zip(0..).map(|(&(name, of), slot)| Local { name, slot, of }).collect();
        let (token, slots) = (token_at(text, 0)?, interface.parameters.len() as Slot);
        let (may_break, may_continue) = (false, false);
        Ok(Self { machine, interface, text, token, locals, slots, depth: 0, height: 0, may_break, may_continue })
    }

    /// Compiles text that is one expression or, in braces, statements that return the value.
    pub fn value(mut self) -> Checked<Fragment> {
        if self.token.spelling == "{" {
            return self.statements();
        }
        let value = self.expression()?;
        let body = Statement::Return(self.convert(value, self.interface.result)?);
        self.finish(body)
    }

    pub fn statements(mut self) -> Checked<Fragment> {
        let mut statements = Vec::new();
        while self.token.kind != TokenKind::End {
            statements.push(self.statement()?);
        }
        self.finish(block(statements))
    }

    /// Splits the block of a `define_function` into heads and bodies, leaving the bodies for later.
    pub fn functions(mut self) -> Checked<Vec<(Prototype, Text)>> {
        let braced = self.accept("{")?;
        let mut functions = Vec::new();
        while self.token.kind != TokenKind::End && !(braced && self.token.spelling == "}") {
            let prototype = self.prototype()?;
            let (start, mut open) = (self.token.offset, 1);
            let mut last = self.token;
            self.expect("{")?;
            while open > 0 {
                last = self.advance()?;
                match last.spelling {
                    "{" => open += 1,
                    "}" => open -= 1,
                    "" => return Err(self.expected("'}'")),
                    _ => {}
                }
            }
            functions.push((prototype, self.text.slice(start..last.end())));
        }
        Ok(functions)
    }

    /// Reads text that is only the name of a type.
    pub fn only_type(mut self) -> Checked<Type> {
        self.type_name()?
            .filter(|_| self.token.kind == TokenKind::End)
            .ok_or_else(|| self.expected(translatable!("a type")))
    }

    fn finish(self, body: Statement) -> Checked<Fragment> {
        if self.token.kind != TokenKind::End {
            return Err(self.expected(translatable!("the end of the fragment")));
        }
        let returns_value = self.interface.result != Type::Void;
        Ok(Fragment { body, slots: self.slots, height: self.height, returns_value, location: self.text.location(0) })
    }

    pub(super) fn location(&self) -> Location {
        self.text.location(self.token.offset)
    }

    pub(super) fn fault(&self, message: Message) -> Fault {
        fault(self.location(), message)
    }

    pub(super) fn expected(&self, what: impl Into<Message>) -> Fault {
        let what = what.into();
        self.fault(match self.token.spelling {
            "" => msg!("expected {0} at the end of the fragment", what),
            "." | "->" => msg!("fragments have no members or floating point, so no '{0}'", self.token.spelling),
            "#" => msg!("fragments have no preprocessor; use 'if', which is folded"),
            "::" => msg!("fragments are C, and have no '::'"),
            other => msg!("expected {0} before '{1}'", what, other),
        })
    }

    pub(super) fn peek(&self) -> Checked<Token<'a>> {
        token_at(self.text, self.token.end())
    }

    pub(super) fn advance(&mut self) -> Checked<Token<'a>> {
        let next = self.peek()?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    pub(super) fn accept(&mut self, spelling: &str) -> Checked<bool> {
        if self.token.spelling == spelling { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub(super) fn expect(&mut self, spelling: &str) -> Checked<()> {
        if self.accept(spelling)? { Ok(()) } else { Err(self.expected(msg!("'{0}'", spelling))) }
    }

    fn name(&mut self) -> Checked<&'a str> {
        if self.token.kind == TokenKind::Name {
            Ok(self.advance()?.spelling)
        } else {
            Err(self.expected(translatable!("a name")))
        }
    }

    pub(super) fn deepen(&mut self) -> Checked<()> {
        self.depth += 1;
        self.height = self.height.max(self.depth);
        if self.depth > MAX_HEIGHT {
            Err(self.fault(msg!("this nests more than {0} deep", MAX_HEIGHT)))
        } else {
            Ok(())
        }
    }

    pub(super) fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    /// type-name = specifier+ "*"?
    pub(super) fn type_name(&mut self) -> Checked<Option<Type>> {
        let (start, mut named, mut bits, mut unsigned) = (self.token.offset, None, None, false);
        let mut is_pointer_to_rtx = false;
        while self.locals.iter().all(|local| local.name != self.token.spelling) {
            match self.token.spelling {
                "const" | "static" | "inline" | "signed" | "int" => {}
                "unsigned" => unsigned = true,
                "char" | "int8_t" => bits = Some(8),
                "short" | "int16_t" => bits = Some(16),
                "int32_t" => bits = Some(32),
                "long" | "int64_t" | "HOST_WIDE_INT" | "poly_int64" => bits = Some(64),
                "uint8_t" => (bits, unsigned) = (Some(8), true),
                "uint16_t" => (bits, unsigned) = (Some(16), true),
                "uint32_t" => (bits, unsigned) = (Some(32), true),
                "uint64_t" | "size_t" => (bits, unsigned) = (Some(64), true),
                "void" => named = Some(Type::Void),
                "bool" => named = Some(Type::Bool),
                "rtx" | "const_rtx" => named = Some(Type::Rtx),
                "rtx_insn" | "rtx_code_label" => (named, is_pointer_to_rtx) = (Some(Type::Rtx), true),
                "rtvec" => named = Some(Type::RtxVector),
                "machine_mode" | "scalar_mode" | "scalar_int_mode" => named = Some(Type::Mode),
                "rtx_code" | "RTX_CODE" => named = Some(Type::Code),
                "enum" if matches!(self.peek()?.spelling, "rtx_code" | "machine_mode") => {}
                "enum" => drop(self.advance()?),
                word @ ("float" | "double" | "struct" | "union" | "class" | "typedef") => {
                    return Err(self.fault(msg!("fragments have no '{0}'", word)));
                }
                _ => break,
            }
            self.advance()?;
        }
        if self.token.offset == start {
            return Ok(None);
        }
        let base = named.unwrap_or(Type::Integer(Integer { bits: bits.unwrap_or(32), unsigned }));
        let pointed = match self.token.spelling {
            "*" if is_pointer_to_rtx => base,
            "*" if bits == Some(8) => Type::String,
            "*" => self.array_of(base)?,
            _ => return Ok(Some(base)),
        };
        self.advance()?;
        self.accept("const").map(|_| Some(pointed))
    }

    fn array_of(&self, element: Type) -> Checked<Type> {
        element.array().ok_or_else(|| self.fault(msg!("fragments have no arrays of or pointers to '{0}'", element)))
    }

    /// prototype = type-name name "(" (type-name name "[]"?),* ")"
    fn prototype(&mut self) -> Checked<Prototype> {
        let result = self.type_name()?.filter(|of| !matches!(of, Type::Array(_)));
        let result = result.ok_or_else(|| self.expected(translatable!("the type of a function's result")))?;
        let mut prototype = Prototype { name: self.name()?.into(), parameters: Vec::new(), result };
        self.expect("(")?;
        while let Some(mut of) = self.type_name()?.filter(|of| *of != Type::Void) {
            let name = self.name()?;
            if self.accept("[")? {
                self.expect("]")?;
                of = self.array_of(of)?;
            }
            prototype.parameters.push((name.into(), of));
            if !self.accept(",")? {
                break;
            }
        }
        self.expect(")").map(|()| prototype)
    }

    fn statement(&mut self) -> Checked<Statement> {
        let depth = self.depth;
        self.deepen()?;
        let statement = match self.token.spelling {
            "{" => self.scoped(Self::compound),
            "if" => self.scoped(Self::if_statement),
            "while" | "for" | "do" => self.scoped(Self::loop_statement),
            "switch" => self.scoped(Self::switch_statement),
            _ => self.simple_statement().and_then(|statement| self.expect(";").map(|()| statement)),
        };
        self.depth = depth;
        statement
    }

    fn scoped(&mut self, parse: fn(&mut Self) -> Checked<Statement>) -> Checked<Statement> {
        let outer = (self.locals.len(), self.may_break, self.may_continue);
        let statement = parse(self);
        self.locals.truncate(outer.0);
        (self.may_break, self.may_continue) = (outer.1, outer.2);
        statement
    }

    fn compound(&mut self) -> Checked<Statement> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}")? {
            statements.push(self.statement()?);
        }
        Ok(block(statements))
    }

    fn parenthesized_test(&mut self) -> Checked<Expression> {
        self.expect("(")?;
        let test = self.expression()?;
        self.expect(")")?;
        self.convert(test, Type::Bool)
    }

    fn if_statement(&mut self) -> Checked<Statement> {
        self.advance()?;
        let (test, then) = (self.parenthesized_test()?, self.statement()?);
        let otherwise = if self.accept("else")? { self.statement()? } else { block(Vec::new()) };
        Ok(match test.constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Statement::If(test, Box::new([then, otherwise])),
        })
    }

    fn loop_statement(&mut self) -> Checked<Statement> {
        let keyword = self.advance()?.spelling;
        let (mut first, mut test, mut step) = (block(Vec::new()), Expression::Constant(1), Expression::Constant(0));
        if keyword == "while" {
            test = self.parenthesized_test()?;
        } else if keyword == "for" {
            self.expect("(")?;
            first = self.simple_statement()?;
            self.expect(";")?;
            if self.token.spelling != ";" {
                test = self.expression().and_then(|test| self.convert(test, Type::Bool))?;
            }
            self.expect(";")?;
            if self.token.spelling != ")" {
                step = self.expression()?.tree;
            }
            self.expect(")")?;
        }
        (self.may_break, self.may_continue) = (true, true);
        let body = Box::new(self.statement()?);
        if keyword == "do" {
            self.expect("while")?;
            test = self.parenthesized_test()?;
            self.expect(";")?;
        }
        Ok(block(vec![first, Statement::Loop { test, tests_first: keyword != "do", step, body }]))
    }

    fn switch_statement(&mut self) -> Checked<Statement> {
        self.advance()?;
        self.expect("(")?;
        let value = self.expression()?;
        self.expect(")")?;
        self.expect("{")?;
        self.may_break = true;
        let (mut cases, mut body) = (Vec::new(), Vec::new());
        while !self.accept("}")? {
            if self.accept("default")? {
                cases.push((None, body.len()));
            } else if self.accept("case")? {
                cases.push((Some(self.constant(value.of)?), body.len()));
            } else {
                body.push(self.statement()?);
                continue;
            }
            self.expect(":")?;
        }
        Ok(Statement::Switch { value: value.tree, cases, body })
    }

    fn constant(&mut self, of: Type) -> Checked<i64> {
        let value = self.conditional()?;
        let location = value.location;
        self.convert(value, of)?.constant().ok_or_else(|| fault(location, msg!("this is not a constant")))
    }

    /// A statement that ends in a semicolon, without it.
    fn simple_statement(&mut self) -> Checked<Statement> {
        let jump = match self.token.spelling {
            ";" => return Ok(block(Vec::new())),
            "return" => return self.return_statement(),
            "break" if self.may_break => Statement::Break,
            "continue" if self.may_continue => Statement::Continue,
            "DONE" if self.interface.is_preparation => Statement::Done,
            "FAIL" if self.interface.is_preparation => Statement::Fail,
            word @ ("break" | "continue" | "DONE" | "FAIL" | "case" | "default" | "else") => {
                return Err(self.fault(msg!("'{0}' has no meaning here", word)));
            }
            "goto" => return Err(self.fault(msg!("fragments have no '{0}'", "goto"))),
            "static" if self.peek()?.spelling != "const" => {
                return Err(self.fault(msg!("no variable of a fragment outlives a call, so 'static' needs 'const'")));
            }
            "auto" => return self.advance().and_then(|_| self.declaration(None)),
            _ => {
                return match self.type_name()? {
                    Some(of) => self.declaration(Some(of)),
                    None => Ok(Statement::Evaluate(self.expression()?.tree)),
                };
            }
        };
        self.advance().map(|_| jump)
    }

    fn return_statement(&mut self) -> Checked<Statement> {
        if self.interface.is_preparation {
            return Err(self.fault(msg!("preparation statements end with 'DONE' or 'FAIL', not 'return'")));
        }
        self.advance()?;
        if self.interface.result == Type::Void {
            return Ok(Statement::Return(Expression::Constant(0)));
        }
        let value = self.expression()?;
        self.convert(value, self.interface.result).map(Statement::Return)
    }

    /// declaration = declarator ("," declarator)*. Variables without an initializer start as zero.
    fn declaration(&mut self, declared: Option<Type>) -> Checked<Statement> {
        let mut stores = Vec::new();
        loop {
            let (name, slot) = (self.name()?, self.new_slot());
            let (value, of) = match declared {
                Some(element) if self.accept("[")? => (self.array(element, &mut stores)?, self.array_of(element)?),
                Some(of) if self.token.spelling != "=" => (Expression::Constant(0), of),
                _ => {
                    self.expect("=")?;
                    let value = self.assignment()?;
                    let of = declared.unwrap_or(value.of);
                    (self.convert(value, of)?, of)
                }
            };
            stores.push(store(slot, value));
            self.locals.push(Local { name, slot, of });
            if !self.accept(",")? {
                return Ok(block(stores));
            }
        }
    }

    /// What follows the `[` of an array's declarator. Its elements are initialized by `stores`.
    fn array(&mut self, element: Type, stores: &mut Vec<Statement>) -> Checked<Expression> {
        let declared = if self.token.spelling == "]" { None } else { Some(self.constant(Type::LONG)?) };
        self.expect("]")?;
        let mut values = Vec::new();
        if self.accept("=")? {
            self.expect("{")?;
            while !self.accept("}")? {
                values.push(self.assignment().and_then(|value| self.convert(value, element))?);
                if self.token.spelling != "}" {
                    self.expect(",")?;
                }
            }
        }
        let length = declared.unwrap_or(values.len() as i64);
        if !(values.len().max(1) as i64..=MAX_ARRAY_LENGTH).contains(&length) {
            return Err(
                self.fault(msg!("an array has room for its initializers, and 1 to {0} elements", MAX_ARRAY_LENGTH))
            );
        }
        let first = self.slots;
        values.resize(length as usize, Expression::Constant(0));
        stores.extend(values.into_iter().map(|value| store(self.new_slot(), value)));
        Ok(Expression::Array { first, length: length as u32 })
    }
}

fn store(slot: Slot, value: Expression) -> Statement {
    Statement::Evaluate(Expression::Assign(Box::new([Expression::Local(slot), value])))
}

fn block(statements: Vec<Statement>) -> Statement {
    <[Statement; 1]>::try_from(statements).map_or_else(Statement::Block, |[only]| only)
}
