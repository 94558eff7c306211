//! RTL templates: the trees that patterns match and build, read from their forms.
//!
//! Not here: matching (`matcher`) and building (`generate`).

use super::Machine;
use super::error::{Arguments, Checked, fault, unknown_name};
use super::fragment::{MAX_OPERANDS, Symbol};
use super::iterators::{Instance, IteratorKind};
use super::predicates::{PredicateId, Standard};
use super::sexpr::{Node, parse_integer};
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Code, Pool, Reg, Rtx};
use crate::support::mode::Mode;
use crate::support::named::Named;
use crate::support::source::Location;

#[derive(Clone, Debug)]
pub struct Template {
    pub kind: TemplateKind,
    /// `VOID` matches any mode.
    pub mode: Mode,
    pub operands: Vec<Template>,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateKind {
    /// An expression with this code and this `payload`.
    Literal(Code, i64),
    /// `match_operand` or `match_scratch`
    Operand(usize),
    Dup(usize),
    Operator(usize),
    OperatorDup(usize),
    Parallel(usize),
    ParallelDup(usize),
}

/// The number that an expression holds besides its operands: a value, a register, a byte offset or the code of an `unspec`.
pub fn payload(pool: &Pool, x: Rtx) -> i64 {
    match pool.code(x) {
        Code::ConstInt => pool.as_int(x),
        Code::ConstDouble => pool.as_float(x).map(|bits| (bits != 0).into()),
        Code::Reg => pool.as_reg(x).map(|reg| reg.as_u32().into()),
        Code::Subreg => pool.as_subreg(x).map(|(_, byte)| byte.into()),
        Code::Unspec | Code::UnspecVolatile => Some(pool.number(x).into()),
        _ => None,
    }
    .unwrap_or(0)
}

impl Template {
    pub fn parallel(operands: Vec<Self>, location: Location) -> Self {
        Self { kind: TemplateKind::Literal(Code::Parallel, 0), mode: Mode::VOID, operands, location }
    }

    pub fn code(&self) -> Option<Code> {
        if let TemplateKind::Literal(code, _) = self.kind { Some(code) } else { None }
    }

    /// The elements of a `parallel`, or else the template itself.
    pub fn elements(&self) -> &[Self] {
        if self.code() == Some(Code::Parallel) { &self.operands } else { std::slice::from_ref(self) }
    }

    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub mode: Mode,
    pub is_scratch: bool,
    /// A `match_operator` or `match_parallel`, which holds other operands.
    pub is_operator: bool,
    /// By a `define_subst`.
    pub(super) is_added: bool,
    pub(super) predicate: Option<PredicateId>,
    pub(super) constraint: Option<Node>,
    /// `UNKNOWN` for a number that the template skips.
    pub(super) location: Location,
}

impl Operand {
    const SKIPPED: Self = Self {
        mode: Mode::VOID,
        is_scratch: false,
        is_operator: false,
        is_added: false,
        predicate: None,
        constraint: None,
        location: Location::UNKNOWN,
    };

    pub(super) fn is_declared(&self) -> bool {
        self.location != Location::UNKNOWN
    }
}

pub struct TemplateReader<'a> {
    pub machine: &'a Machine,
    pub instance: Instance<'a>,
    pub operands: Vec<Operand>,
    /// A template that is only built may declare an operand more than once.
    pub allows_repeats: bool,
}

impl<'a> TemplateReader<'a> {
    pub fn read_all(&mut self, nodes: &'a [Node]) -> Checked<Vec<Template>> {
        nodes.iter().map(|node| self.read(node)).collect()
    }

    pub fn read(&mut self, node: &'a Node) -> Checked<Template> {
        let (mut form, location) = (Arguments::of(node)?, node.location);
        let (name, mode) = self.code_and_mode(&form)?;
        let mut operands = Vec::new();
        let kind = match name.strip_prefix("match_") {
            Some("dup") => TemplateKind::Dup(self.operand_number(&mut form)?),
            Some("operand" | "scratch") => TemplateKind::Operand(self.declare(&mut form, &name, mode)?),
            Some(which @ ("operator" | "parallel" | "op_dup" | "par_dup")) => {
                let kind = match which {
                    "operator" => TemplateKind::Operator(self.declare(&mut form, &name, mode)?),
                    "parallel" => TemplateKind::Parallel(self.declare(&mut form, &name, mode)?),
                    "op_dup" => TemplateKind::OperatorDup(self.operand_number(&mut form)?),
                    _ => TemplateKind::ParallelDup(self.operand_number(&mut form)?),
                };
                operands = self.read_all(form.vector(translatable!("a vector of operands"))?)?;
                kind
            }
            _ if name == "const_double_zero" => TemplateKind::Literal(Code::ConstDouble, 0),
            _ => {
                let code = self.code(&name, location)?;
                operands = match code.arity() {
                    Some(count) => (0..count)
                        .map(|_| self.read(form.node(translatable!("an operand"))?))
                        .collect::<Checked<_>>()?,
                    None => self.read_all(form.vector(translatable!("a vector of operands"))?)?,
                };
                TemplateKind::Literal(code, self.payload(code, &mut form)?)
            }
        };
        form.finish().map(|()| Template { kind, mode, operands, location })
    }

    /// Splits `plus:SI`, either part of which may be an iterator or an attribute.
    pub fn code_and_mode(&self, form: &Arguments<'a>) -> Checked<(std::borrow::Cow<'a, str>, Mode)> {
        let (head, location) = (form.head, form.location.plus(1));
        let after_attribute = if head.starts_with('<') { head.find('>').unwrap_or(0) } else { 0 };
        let Some(colon) =
            head[after_attribute..].bytes().position(|byte| byte == b':').map(|index| index + after_attribute)
        else {
            return Ok((self.instance.resolve(head, location)?, Mode::VOID));
        };
        let (name, at) = (self.instance.resolve(&head[colon + 1..], location)?, location.plus(colon + 1));
        let mode = Mode::parse(&name).ok_or_else(|| {
            let scalars = Mode::INTEGERS.iter().chain(&Mode::FLOATS).map(Mode::to_string);
            unknown_name(
                at,
                translatable!("mode"),
                &name,
                scalars.chain(self.instance.iterators.names(IteratorKind::Mode).map(String::from)),
            )
        })?;
        Ok((self.instance.resolve(&head[..colon], location)?, mode))
    }

    fn code(&self, name: &str, location: Location) -> Checked<Code> {
        match Code::from_name(name) {
            Some(Code::SymbolRef | Code::ConstDouble | Code::CodeLabel | Code::Successor | Code::AsmOutput) => {
                Err(fault(location, msg!("a template cannot spell out '{0}'; use an operand", name)))
            }
            Some(code) => Ok(code),
            None => {
                let matches = ["match_operand", "match_scratch", "match_dup", "match_operator", "match_op_dup"];
                let known = Code::ALL.iter().map(|code| code.name()).chain(matches);
                Err(unknown_name(
                    location.plus(1),
                    translatable!("RTL code"),
                    name,
                    known.chain(self.instance.iterators.names(IteratorKind::Code)),
                ))
            }
        }
    }

    fn payload(&self, code: Code, form: &mut Arguments<'a>) -> Checked<i64> {
        let limit = match code {
            Code::ConstInt => return self.integer(form.node(translatable!("a value"))?),
            Code::Reg => Reg::FIRST_PSEUDO,
            Code::Subreg | Code::Unspec | Code::UnspecVolatile => u32::MAX,
            _ => return Ok(0),
        };
        self.integer_below(form.node(translatable!("a number"))?, limit.into())
    }

    fn integer_below(&self, node: &'a Node, limit: i64) -> Checked<i64> {
        let value = Some(self.integer(node)?).filter(|value| (0..limit).contains(value));
        value.ok_or_else(|| fault(node.location, msg!("this must be from 0 to {0}", limit - 1)))
    }

    pub fn integer(&self, node: &'a Node) -> Checked<i64> {
        let word =
            node.atom().ok_or_else(|| fault(node.location, msg!("expected {0}", translatable!("an integer"))))?;
        let word = self.instance.resolve(word, node.location)?;
        if let Some(value) = parse_integer(&word) {
            return Ok(value);
        }
        let machine = self.machine;
        match machine.symbols.get(&*word) {
            Some(&Symbol::Constant(value, _)) => Ok(value),
            Some(&Symbol::Variable(index)) => machine.variable_value(&machine.variables[index as usize], 0),
            _ => Err(unknown_name(node.location, translatable!("constant"), &word, machine.symbols.keys())),
        }
    }

    pub fn operand_number(&self, form: &mut Arguments<'a>) -> Checked<usize> {
        self.integer_below(form.node(translatable!("an operand number"))?, MAX_OPERANDS as i64)
            .map(|number| number as usize)
    }

    pub fn predicate(&self, form: &mut Arguments<'a>) -> Checked<Option<PredicateId>> {
        let Some(node) =
            form.optional_text(translatable!("the name of a predicate"))?.filter(|node| !node.raw().is_empty())
        else {
            return Ok(None);
        };
        self.machine.predicate_named(&self.instance.substitute(node.raw(), node.location)?, node.location).map(Some)
    }

    fn declare(&mut self, form: &mut Arguments<'a>, name: &str, mode: Mode) -> Checked<usize> {
        let (number, location) = (self.operand_number(form)?, form.location);
        let (is_scratch, is_operator) = (name == "match_scratch", matches!(name, "match_operator" | "match_parallel"));
        let predicate = if is_scratch { Some(Standard::Scratch.id()) } else { self.predicate(form)? };
        let constraint = form.optional_text("constraints")?.filter(|node| !node.raw().is_empty()).cloned();
        self.operands.resize(self.operands.len().max(number + 1), Operand::SKIPPED);
        if !self.operands[number].is_declared() {
            self.operands[number] =
                Operand { mode, is_scratch, is_operator, is_added: false, predicate, constraint, location };
        } else if !self.allows_repeats {
            return Err(fault(location, msg!("operand {0} is declared twice; use 'match_dup'", number)));
        }
        Ok(number)
    }
}
