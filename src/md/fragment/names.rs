//! What the names in a fragment mean: locals, then the description's symbols, then GCC's families of names.

use std::sync::OnceLock;

use super::compiler::{Compiler, Interface, Prototype};
use super::expressions::{Typed, assign};
use super::interpreter::Interpreter;
use super::native::{NativeKind, Word};
use super::tree::{Callee, Expression, Fragment, Integer, Operator, Type};
use crate::diagnostics::{msg, msg_plural, translatable};
use crate::md::error::{Checked, Fault, fault, unknown_name};
use crate::md::predicates::PredicateId;
use crate::md::sexpr::Node;
use crate::md::text::Text;
use crate::md::{Machine, once};
use crate::rtl::Code;
use crate::support::mode::Mode;
use crate::support::named::Named;
use crate::support::source::Location;

#[derive(Clone, Copy)]
pub enum Symbol {
    Constant(i64, Type),
    /// These are indexes into the machine's tables.
    Variable(u32),
    Native(u32),
    Function(u32),
    Predicate(PredicateId),
}

/// A `define_variable`.
pub struct Variable {
    pub of: Type,
    pub definition: Node,
    pub value: OnceLock<i64>,
}

/// A function of a `define_function`.
pub struct DefinedFunction {
    pub prototype: Prototype,
    pub text: Text,
    pub body: OnceLock<Fragment>,
}

impl Machine {
    /// `depth` is how deeply the fragment that asks is nested; it grows without end if the variable needs itself.
    pub(in crate::md) fn variable_value(&self, variable: &Variable, depth: u32) -> Checked<i64> {
        once(&variable.value, || {
            let (text, location) = (self.plain_text(&variable.definition)?, variable.definition.location);
            if depth > 100 {
                return Err(fault(location, msg!("this variable is defined in terms of itself")));
            }
            let mut compiler = Compiler::new(self, &text, Interface::pure(&[], variable.of))?;
            compiler.depth = depth + 2;
            compiler.value()?.constant().ok_or_else(|| fault(location, msg!("this is not a constant")))
        })
        .copied()
    }

    pub(in crate::md) fn function_body<'a>(&self, function: &'a DefinedFunction) -> Checked<&'a Fragment> {
        once(&function.body, || {
            let Prototype { parameters, result, .. } = &function.prototype;
            let parameters: Vec<_> = parameters.iter().map(|(name, of)| (name.as_str(), *of)).collect();
            let interface = Interface { may_emit: true, ..Interface::pure(&parameters, *result) };
            Compiler::new(self, &function.text, interface)?.statements()
        })
    }
}

fn code_named(name: &str) -> Option<Code> {
    Code::from_name(&name.to_ascii_lowercase()).filter(|_| !name.contains(char::is_lowercase))
}

impl Compiler<'_> {
    pub(super) fn name_or_call(&mut self) -> Checked<Typed> {
        let location = self.location();
        let name = self.advance()?.spelling;
        if !self.accept("(")? {
            return self.named_value(name, location).map(|(tree, of)| Typed { tree, of, location });
        }
        let mut arguments = Vec::new();
        while !self.accept(")")? {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.assignment()?);
        }
        self.call(name, arguments, location)
    }

    fn named_value(&mut self, name: &str, location: Location) -> Checked<(Expression, Type)> {
        if let Some(local) = self.locals.iter().rfind(|local| local.name == name) {
            return Ok((Expression::Local(local.slot), local.of));
        }
        let machine = self.machine;
        let (value, of) = match machine.symbols.get(name) {
            Some(&Symbol::Constant(value, of)) => (value, of),
            Some(&Symbol::Variable(index)) => {
                let variable = &machine.variables[index as usize];
                (machine.variable_value(variable, self.depth)?, variable.of)
            }
            Some(&Symbol::Native(index)) if machine.natives[index as usize].kind == NativeKind::Variable => {
                let call = Expression::Call(Callee::Native(index), Box::new([]), location);
                return Ok((call, machine.natives[index as usize].result));
            }
            Some(_) => return Err(fault(location, msg!("'{0}' is a function, and has to be called", name))),
            None if name == "reg_names" => return self.register_name(location),
            None => match name.trim_start_matches("E_").strip_suffix("mode").and_then(Mode::parse) {
                Some(mode) => (mode.word(), Type::Mode),
                None => (
                    code_named(name).ok_or_else(|| self.unknown(translatable!("name"), name, location))?.word(),
                    Type::Code,
                ),
            },
        };
        Ok((Expression::Constant(value), of))
    }

    /// `reg_names[regno]`, which is an array only in its spelling.
    fn register_name(&mut self, location: Location) -> Checked<(Expression, Type)> {
        self.expect("[")?;
        let number = self.expression()?;
        self.expect("]")?;
        self.call("register_name", vec![number], location).map(|name| (name.tree, name.of))
    }

    fn unknown(&self, kind: &'static str, name: &str, location: Location) -> Fault {
        let locals = self.locals.iter().map(|local| local.name.to_owned());
        let generators = self.machine.names.keys().map(|name| format!("gen_{name}"));
        unknown_name(
            location,
            kind,
            name,
            self.machine.symbols.keys().map(|name| name.to_string()).chain(locals).chain(generators),
        )
    }

    fn call(&mut self, name: &str, arguments: Vec<Typed>, location: Location) -> Checked<Typed> {
        if !self.machine.symbols.contains_key(name) && matches!(name, "IN_RANGE" | "MIN" | "MAX") {
            return self.macro_call(name, arguments, location);
        }
        let (callee, parameters, of) = self.callee(name, &arguments, location)?;
        let arguments = self.convert_arguments(name, arguments, &parameters, location)?;
        if let Callee::Native(index) = callee
            && let native = &self.machine.natives[index as usize]
            && native.kind == NativeKind::Constant
            && native.result != Type::String
            && let Some(words) = arguments.iter().map(Expression::constant).collect::<Option<Vec<_>>>()
            && let Ok(value) = (native.body)(&mut Interpreter::detached(self.machine), &words)
        {
            return Ok(Typed { tree: Expression::Constant(value), of, location });
        }
        Ok(Typed { tree: Expression::Call(callee, arguments.into(), location), of, location })
    }

    fn convert_arguments(
        &self,
        name: &str,
        given: Vec<Typed>,
        wanted: &[Type],
        at: Location,
    ) -> Checked<Vec<Expression>> {
        if given.len() != wanted.len() {
            return Err(fault(
                at,
                msg_plural!(
                    wanted.len(),
                    "'{0}' takes {1} argument, not {2}",
                    "'{0}' takes {1} arguments, not {2}",
                    name,
                    wanted.len(),
                    given.len()
                ),
            ));
        }
        given.into_iter().zip(wanted).map(|(argument, &of)| self.convert(argument, of)).collect()
    }

    /// The calls that work in the types of their arguments.
    fn macro_call(&mut self, name: &str, mut arguments: Vec<Typed>, location: Location) -> Checked<Typed> {
        if name != "IN_RANGE" {
            let operator = if name == "MIN" { Operator::Minimum } else { Operator::Maximum };
            self.convert_arguments(name, arguments.clone(), &[Type::LONG; 2], location)?;
            return self.arithmetic(operator, arguments.remove(0), arguments.remove(0));
        }
        let unsigned = Integer::UNSIGNED_LONG;
        let mut parts = self.convert_arguments(name, arguments, &[Type::Integer(unsigned); 3], location)?;
        let [value, low, high] = [(); 3].map(|()| parts.remove(0));
        // The lower bound is evaluated once, although it is used twice.
        let (low, low_again) = if low.constant().is_some() {
            (low.clone(), low)
        } else {
            let slot = Expression::Local(self.new_slot());
            (assign(slot.clone(), low), slot)
        };
        let minus = |left, right| Expression::binary(Operator::Subtract, unsigned, left, right, location);
        let tree =
            Expression::binary(Operator::LessOrEqual, unsigned, minus(value, low), minus(high, low_again), location);
        Ok(Typed { tree, of: Type::Bool, location })
    }

    /// What `name` calls, with the types of its parameters and result.
    fn callee(&self, name: &str, arguments: &[Typed], location: Location) -> Checked<(Callee, Vec<Type>, Type)> {
        let machine = self.machine;
        Ok(match machine.symbols.get(name) {
            Some(&Symbol::Native(index)) if machine.natives[index as usize].kind != NativeKind::Variable => {
                let native = &machine.natives[index as usize];
                if native.kind == NativeKind::Emitting && !self.interface.may_emit {
                    return Err(fault(location, msg!("only preparation statements can call '{0}'", name)));
                }
                (Callee::Native(index), native.parameters.into(), native.result)
            }
            Some(&Symbol::Function(index)) => {
                let prototype = &machine.functions[index as usize].prototype;
                (Callee::Function(index), prototype.parameters.iter().map(|it| it.1).collect(), prototype.result)
            }
            Some(&Symbol::Predicate(id)) => (Callee::Predicate(id), vec![Type::Rtx, Type::Mode], Type::Bool),
            Some(_) => return Err(fault(location, msg!("'{0}' is not a function", name))),
            None => self
                .family_member(name, arguments)
                .ok_or_else(|| self.unknown(translatable!("function"), name, location))?,
        })
    }

    fn family_member(&self, name: &str, arguments: &[Typed]) -> Option<(Callee, Vec<Type>, Type)> {
        let machine = self.machine;
        let then = |first: Type, rest: Type, count: usize| [vec![first], vec![rest; count]].concat();
        let after_first = arguments.get(1..).unwrap_or_default();
        Some(if name == "format" {
            let rest = after_first.iter().map(|it| if it.of == Type::String { it.of } else { Type::LONG });
            (Callee::Format, std::iter::once(Type::String).chain(rest).collect(), Type::String)
        } else if name == "gen_rtvec" {
            (Callee::Vector, then(Type::INT, Type::Rtx, after_first.len()), Type::RtxVector)
        } else if let Some(code) = name.strip_prefix("gen_rtx_") {
            let code = code_named(code)?;
            let count = code.arity().filter(|&count| count > 0 || code == Code::Scratch)?;
            (Callee::Operation(code), then(Type::Mode, Type::Rtx, count), Type::Rtx)
        } else if let Some(constraint) = name.strip_prefix("satisfies_constraint_") {
            (Callee::Constraint(machine.constraint_table.lookup(constraint)?), vec![Type::Rtx], Type::Bool)
        } else if let Some(attribute) = name.strip_prefix("get_attr_") {
            (Callee::Attribute(machine.attribute_id(attribute)?), vec![Type::Rtx], Type::INT)
        } else {
            let pattern = name.strip_prefix("gen_")?;
            match machine.names.get(pattern).copied().or_else(|| machine.lazy_named(pattern)) {
                Some(code) => {
                    (Callee::Generate(code), vec![Type::Rtx; machine.pattern(code).argument_count()], Type::Rtx)
                }
                // Only a check keeps the patterns that the options leave out, so only it can tell a misspelling.
                None if machine.keeps_disabled && !machine.is_lazy_name(pattern) => return None,
                None => (Callee::Unavailable(pattern.into()), vec![Type::Rtx; arguments.len()], Type::Rtx),
            }
        })
    }
}
