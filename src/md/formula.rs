//! Compiles the s-expression formulas of predicates, constraints and attributes to fragments.
//! For example, `(and (match_code "const_int") (match_test "ival > 0"))`.

use std::sync::OnceLock;

use super::attributes::AttributeScope;
use super::error::{Arguments, Checked, fault, unknown_name};
use super::fragment::tree::{Callee, Expression, Fragment, Integer, Operator, Statement, Type};
use super::fragment::{Compiler, Interface, Word};
use super::iterators::Instance;
use super::predicates::CodeSet;
use super::sexpr::Node;
use super::template::TemplateReader;
use super::text::Text;
use super::{Machine, once};
use crate::diagnostics::{msg, translatable};
use crate::rtl::Code;
use crate::support::named::Named;
use crate::support::source::Location;

const TEST_PARAMETERS: &[(&str, Type)] = &[("op", Type::Rtx), ("mode", Type::Mode), ("ival", Type::LONG)];
pub const INSN_PARAMETERS: &[(&str, Type)] = &[("operands", Type::OPERANDS)];

/// The test of a predicate or a constraint.
pub struct Test {
    pub formula: Node,
    block: Option<Node>,
    compiled: OnceLock<Fragment>,
}

impl Test {
    pub fn new(formula: &Node, block: Option<&Node>) -> Self {
        Self { formula: formula.clone(), block: block.cloned(), compiled: OnceLock::new() }
    }
}

impl Machine {
    pub(super) fn compiled_test<'a>(&self, test: &'a Test) -> Checked<&'a Fragment> {
        once(&test.compiled, || {
            let mut compiler = FormulaCompiler::new(self, self.iterators.unbound(), None);
            let formula = compiler.compile(&test.formula, Type::Bool)?;
            let Some(block) = test.block.as_ref().filter(|block| !block.raw().is_empty()) else {
                return Ok(compiler.finish(Statement::Return(formula), test.formula.location));
            };
            let block = compiler.snippet(block, Type::Bool)?;
            let body = Statement::If(formula, Box::new([block.body, Statement::Return(Expression::Constant(0))]));
            Ok(compiler.finish(body, block.location))
        })
    }

    /// Whether a test is a choice, one arm of which is a predicate that takes any register.
    pub(super) fn test_takes_registers(&self, test: &Test, depth: u32) -> bool {
        let Some(("ior", arms)) = test.formula.form().filter(|_| test.block.is_none() && depth < 8) else {
            return false;
        };
        arms.iter().any(|arm| match arm.form() {
            Some(("match_operand", [_, name, ..])) => {
                self.predicate_named(name.raw(), name.location).is_ok_and(|id| self.takes_registers(id, depth))
            }
            _ => false,
        })
    }

    /// The codes of the expressions for which a formula may hold. Faults are left for compiling to find.
    pub(super) fn formula_codes(&self, formula: &Node, depth: u32) -> CodeSet {
        let codes = |node| self.formula_codes(node, depth);
        match formula.form().filter(|_| depth < 8) {
            Some(("and", parts)) => parts.iter().map(codes).fold(CodeSet::ALL, CodeSet::and),
            Some(("ior", parts)) => parts.iter().map(codes).fold(CodeSet::NONE, CodeSet::or),
            Some(("if_then_else", [test, then, otherwise])) => codes(test).and(codes(then)).or(codes(otherwise)),
            Some(("match_code", [list])) => code_list(list).unwrap_or(CodeSet::ALL),
            Some((head, [_, name, ..])) if head.starts_with("match_operand") => {
                let id = self.predicate_named(name.raw(), name.location);
                id.map_or(CodeSet::ALL, |id| self.nested_predicate_codes(id, depth))
            }
            _ => CodeSet::ALL,
        }
    }
}

fn code_list(list: &Node) -> Checked<CodeSet> {
    // GCC's descriptions list these beside `const_int`; no RTL here has them.
    let names =
        list.raw().split(',').map(str::trim).filter(|name| !matches!(*name, "const_wide_int" | "const_poly_int"));
    let known = || Code::ALL.iter().map(|code| code.name());
    let codes = names.map(|name| {
        Code::from_name(name).ok_or_else(|| unknown_name(list.location, translatable!("RTL code"), name, known()))
    });
    Ok(CodeSet::of(&codes.collect::<Checked<Vec<_>>>()?))
}

pub struct FormulaCompiler<'a> {
    pub machine: &'a Machine,
    reader: TemplateReader<'a>,
    /// Present for an attribute, which is about a whole instruction and not about `op`.
    pub scope: Option<AttributeScope<'a>>,
    slots: u32,
    depth: u32,
    height: u32,
}

impl<'a> FormulaCompiler<'a> {
    pub fn new(machine: &'a Machine, instance: Instance<'a>, scope: Option<AttributeScope<'a>>) -> Self {
        let reader = TemplateReader { machine, instance, operands: Vec::new(), allows_repeats: true };
        Self { machine, reader, scope, slots: TEST_PARAMETERS.len() as u32, depth: 0, height: 0 }
    }

    pub fn finish(&self, body: Statement, location: Location) -> Fragment {
        Fragment { body, slots: self.slots, height: self.height, returns_value: true, location }
    }

    pub fn text(&self, node: &Node) -> Checked<Text> {
        Text::of(node, self.reader.instance)
    }

    fn snippet(&mut self, node: &Node, result: Type) -> Checked<Fragment> {
        let parameters = if self.scope.is_some() { INSN_PARAMETERS } else { TEST_PARAMETERS };
        let fragment = Compiler::new(self.machine, &self.text(node)?, Interface::pure(parameters, result))?.value()?;
        self.slots = self.slots.max(fragment.slots);
        self.height = self.height.max(self.depth + fragment.height);
        Ok(fragment)
    }

    fn native(&self, name: &str, arguments: Vec<Expression>, location: Location) -> Expression {
        let index = self.machine.natives.iter().position(|native| native.name == name).expect("the library has it");
        Expression::Call(Callee::Native(index as u32), arguments.into(), location)
    }

    /// `of` is `Bool` for a test, and otherwise an integer.
    pub fn compile(&mut self, node: &'a Node, of: Type) -> Checked<Expression> {
        let weight = node.children().len() as u32;
        self.depth += weight;
        self.height = self.height.max(self.depth);
        let mut form = Arguments::of(node)?;
        let expression = self.operation(&mut form, of)?;
        self.depth -= weight;
        form.finish().map(|()| expression)
    }

    fn operand(&mut self, form: &mut Arguments<'a>, of: Type) -> Checked<Expression> {
        self.compile(form.node(translatable!("an operand"))?, of)
    }

    fn operation(&mut self, form: &mut Arguments<'a>, of: Type) -> Checked<Expression> {
        let ((name, mode), location) = (self.reader.code_and_mode(form)?, form.location);
        Ok(match (&*name, &self.scope) {
            ("and" | "ior", _) if of == Type::Bool => {
                let combine = if name == "and" { Expression::and } else { Expression::or };
                let first = self.operand(form, of)?;
                form.remaining()
                    .iter()
                    .try_fold(first, |left, right| Checked::Ok(combine(left, self.compile(right, of)?)))?
            }
            ("not", _) => self.operand(form, Type::Bool)?.negated(),
            ("const", _) => self.operand(form, of)?,
            ("if_then_else", _) => {
                let (arm, otherwise) = (
                    [form.node(translatable!("a test"))?, form.node(translatable!("a value"))?],
                    form.node(translatable!("a value"))?,
                );
                self.choice(&mut std::iter::once(arm), otherwise, of)?
            }
            ("cond", _) => {
                let (arms, rest) = form.vector(translatable!("a vector of tests and values"))?.as_chunks();
                if let [test] = rest {
                    return Err(fault(test.location, msg!("this test has no value")));
                }
                self.depth += arms.len() as u32;
                self.choice(
                    &mut arms.iter().map(|[test, value]| [test, value]),
                    form.node(translatable!("a default value"))?,
                    of,
                )?
            }
            ("const_int", _) => Expression::Constant(self.reader.integer(form.node(translatable!("a value"))?)?),
            ("match_test" | "symbol_ref", _) => {
                match self.snippet(form.text(translatable!("a C expression"))?, of)?.body {
                    Statement::Return(expression) => expression,
                    _ => return Err(fault(location, msg!("expected {0}", translatable!("a C expression")))),
                }
            }
            ("match_operand", scope) => {
                let (number, is_attribute) = (self.reader.operand_number(form)?, scope.is_some());
                let x = if is_attribute { insn_operand(number, location) } else { Expression::Local(0) };
                let inherits_mode = !is_attribute && !form.head.contains(':');
                let mode = if inherits_mode { Expression::Local(1) } else { Expression::Constant(mode.word()) };
                let predicate = self.reader.predicate(form)?;
                form.optional_text("constraints")?;
                predicate.map_or(Expression::Constant(1), |id| {
                    Expression::Call(Callee::Predicate(id), Box::new([x, mode]), location)
                })
            }
            ("match_code", None) => self.match_code(form)?,
            ("pc", Some(_)) => Expression::Constant(0),
            ("match_dup", Some(_)) => {
                self.native("label_distance", vec![insn_operand(self.reader.operand_number(form)?, location)], location)
            }
            ("const_string" | "eq_attr" | "attr", Some(_)) => self.attribute_operation(form)?,
            ("neg", _) => Expression::binary(
                Operator::Subtract,
                Integer::LONG,
                Expression::Constant(0),
                self.operand(form, of)?,
                location,
            ),
            _ => {
                let operator =
                    arithmetic(&name).ok_or_else(|| fault(location, msg!("'{0}' has no meaning here", name)))?;
                let (left, right) = (self.operand(form, Type::LONG)?, self.operand(form, Type::LONG)?);
                Expression::binary(operator, Integer::LONG, left, right, location)
            }
        })
    }

    /// The value of the first arm whose test holds. Arms that cannot be taken are compiled only by a check.
    fn choice(
        &mut self,
        arms: &mut dyn Iterator<Item = [&'a Node; 2]>,
        otherwise: &'a Node,
        of: Type,
    ) -> Checked<Expression> {
        let mut open = Vec::new();
        for [test, value] in arms {
            let test = self.compile(test, Type::Bool)?;
            let known = test.constant().filter(|_| !self.machine.keeps_disabled);
            if known != Some(0) {
                open.push((test, self.compile(value, of)?));
            }
            if known.is_some_and(|value| value != 0) {
                break;
            }
        }
        let last = self.compile(otherwise, of)?;
        Ok(open.into_iter().rfold(last, |rest, (test, value)| Expression::conditional(test, value, rest)))
    }

    /// `(match_code "plus,minus" "0a")`: a digit selects an operand, and a letter an element of a vector.
    fn match_code(&mut self, form: &mut Arguments<'a>) -> Checked<Expression> {
        let (codes, location) = (code_list(form.text(translatable!("a list of codes"))?)?, form.location);
        let mut x = Expression::Local(0);
        for step in form.optional_text(translatable!("a path"))?.map_or("", Node::raw).chars() {
            let index = step.to_digit(36).ok_or_else(|| fault(location, msg!("a path has only digits and letters")))?;
            let index = if index < 10 { index } else { index - 10 };
            x = self.native("XEXP", vec![x, Expression::Constant(index.into())], location);
        }
        let halves = [codes.0 as i64, (codes.0 >> 64) as i64].map(Expression::Constant);
        Ok(self.native("code_in_set", [vec![x], halves.into()].concat(), location))
    }
}

fn insn_operand(number: usize, location: Location) -> Expression {
    Expression::Element(Box::new([Expression::Local(0), Expression::Constant(number as i64)]), location)
}

fn arithmetic(name: &str) -> Option<Operator> {
    Some(match name {
        "plus" => Operator::Add,
        "minus" => Operator::Subtract,
        "mult" => Operator::Multiply,
        "div" => Operator::Divide,
        "mod" => Operator::Remainder,
        "and" => Operator::And,
        "ior" => Operator::Or,
        "xor" => Operator::Xor,
        "ashift" => Operator::ShiftLeft,
        "ashiftrt" | "lshiftrt" => Operator::ShiftRight,
        "smin" => Operator::Minimum,
        "smax" => Operator::Maximum,
        "eq" => Operator::Equal,
        "ne" => Operator::NotEqual,
        "lt" => Operator::Less,
        "le" => Operator::LessOrEqual,
        "gt" => Operator::Greater,
        "ge" => Operator::GreaterOrEqual,
        _ => return None,
    })
}
