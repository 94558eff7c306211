//! Attributes of instructions, and the length and cost that follow from them.
//!
//! An attribute is compiled for one alternative of one pattern at a time, so nearly every one folds to a constant.

use std::sync::OnceLock;

use super::error::{Arguments, Checked, fault, unknown_name};
use super::formula::FormulaCompiler;
use super::fragment::tree::{Callee, Expression, Fragment, Operator, Statement, Type};
use super::fragment::{CurrentInsn, Interpreter, Symbol};
use super::memo::Question;
use super::sexpr::{Node, parse_integer};
use super::{Machine, Placement, once};
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Code, Function, InsnCode, Rtx};
use crate::support::source::Location;

/// The cost of one simple instruction, as GCC's `COSTS_N_INSNS (1)`.
pub const SIMPLE_COST: u32 = 4;
const DEFAULT_LENGTH: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeId(pub(super) usize);

pub struct Attribute {
    pub name: Box<str>,
    /// Empty for a numeric attribute.
    pub values: Vec<Box<str>>,
    pub default: Node,
}

/// The attribute that a formula gives the value of.
#[derive(Clone, Copy)]
pub struct AttributeScope<'a> {
    attribute: &'a Attribute,
    id: AttributeId,
    code: InsnCode,
    alternative: usize,
    /// How many attributes are waiting for this one.
    depth: u32,
}

/// How a pattern gives an attribute for one alternative.
enum Setting<'a> {
    Default,
    Word(String, Location),
    Formula(&'a Node),
}

impl Attribute {
    fn value(&self, word: &str, location: Location) -> Checked<i64> {
        if self.values.is_empty() {
            return parse_integer(word).ok_or_else(|| fault(location, msg!("'{0}' is not an integer", word)));
        }
        let index = self.values.iter().position(|value| **value == *word).map(|index| index as i64);
        index.ok_or_else(|| unknown_name(location, msg!("'{0}' value", self.name), word, &self.values))
    }
}

impl Machine {
    /// Defining an attribute again adds values to it and replaces its default.
    pub(super) fn define_attribute(&mut self, name: &str, values: Vec<Box<str>>, default: &Node) {
        let id = self.attribute_id(name).unwrap_or_else(|| {
            self.attributes.push(Attribute { name: name.into(), values: Vec::new(), default: default.clone() });
            AttributeId(self.attributes.len() - 1)
        });
        let attribute = &mut self.attributes[id.0];
        attribute.default = default.clone();
        for value in values {
            if !attribute.values.contains(&value) {
                let constant = Symbol::Constant(attribute.values.len() as i64, Type::INT);
                self.symbols.entry(format!("{name}_{value}").to_ascii_uppercase().into()).or_insert(constant);
                attribute.values.push(value);
            }
        }
    }

    pub fn attribute_id(&self, name: &str) -> Option<AttributeId> {
        self.attributes.iter().position(|attribute| *attribute.name == *name).map(AttributeId)
    }

    pub(super) fn attribute_named(&self, name: &str, location: Location) -> Checked<AttributeId> {
        let known = self.attributes.iter().map(|attribute| &attribute.name);
        self.attribute_id(name).ok_or_else(|| unknown_name(location, translatable!("attribute"), name, known))
    }

    /// The number that stands for one of an attribute's named values.
    pub fn attribute_value(&self, id: AttributeId, value: &str) -> Option<i64> {
        self.attributes[id.0].value(value, Location::UNKNOWN).ok()
    }

    pub fn attribute(&self, func: &mut Function, id: AttributeId, code: InsnCode, pattern: Rtx) -> i64 {
        let mut interpreter = Interpreter::new(self, func);
        let constant = interpreter.constant_attribute(id, code, pattern);
        constant.unwrap_or_else(|| interpreter.with_insn(code, pattern, |this, insn| this.attribute(id, insn)))
    }

    /// In bytes.
    pub fn length(&self, func: &mut Function, code: InsnCode, pattern: Rtx, placement: &dyn Placement) -> u32 {
        let mut interpreter = Interpreter::new(self, func);
        interpreter.placement = Some(placement);
        interpreter.with_insn(code, pattern, Interpreter::length)
    }

    /// The length, if every instruction of this pattern has the same.
    pub fn fixed_length(&self, code: InsnCode) -> Option<u32> {
        let Some(id) = self.length_attribute else { return Some(DEFAULT_LENGTH) };
        let of = |alternative| self.compiled_attribute(id, code, alternative, 0).ok()?.constant();
        let (first, count) = (of(0)?, self.constraints(code).alternatives.len());
        (1..count).all(|alternative| of(alternative) == Some(first)).then(|| as_measure(first))
    }

    /// In units of which a simple instruction is `SIMPLE_COST`; in bytes if `for_size`.
    pub fn cost(&self, func: &mut Function, code: InsnCode, pattern: Rtx, for_size: bool) -> u32 {
        Interpreter::new(self, func).cost(code, pattern, for_size)
    }

    /// The cost of the instruction that `pattern` matches, if there is one.
    pub fn pattern_cost(&self, func: &mut Function, pattern: Rtx, for_size: bool) -> Option<u32> {
        let mut interpreter = Interpreter::new(self, func);
        interpreter.recognize(pattern, true).map(|found| interpreter.cost(found.code, found.pattern, for_size))
    }

    pub(super) fn compiled_attribute(
        &self,
        id: AttributeId,
        code: InsnCode,
        alternative: usize,
        depth: u32,
    ) -> Checked<&Fragment> {
        let (pattern, attribute) = (self.pattern(code), &self.attributes[id.0]);
        let table = once(&pattern.compiled().attributes, || {
            Ok((0..self.attributes.len() * self.alternative_count(pattern)?).map(|_| OnceLock::new()).collect())
        })?;
        let compiled = once(&table[alternative * self.attributes.len() + id.0], || {
            if depth > 30 {
                return Err(fault(
                    attribute.default.location,
                    msg!("the attribute '{0}' depends on itself", attribute.name),
                ));
            }
            let scope = AttributeScope { attribute, id, code, alternative, depth };
            let (node, instance) = match self.setting(scope)? {
                Setting::Word(word, location) => {
                    let body = Statement::Return(Expression::Constant(attribute.value(&word, location)?));
                    return Ok(Box::new(Fragment { body, slots: 1, height: 0, returns_value: true, location }));
                }
                Setting::Formula(node) => (node, self.instance(pattern)),
                Setting::Default => (&attribute.default, self.iterators.unbound()),
            };
            let mut compiler = FormulaCompiler::new(self, instance, Some(scope));
            let value = compiler.compile(node, Type::LONG)?;
            Ok(Box::new(compiler.finish(Statement::Return(value), node.location)))
        });
        compiled.map(|fragment| &**fragment)
    }

    fn setting(&self, scope: AttributeScope) -> Checked<Setting<'_>> {
        let pattern = self.pattern(scope.code);
        let word = |word: &str, at| if word == "*" { Setting::Default } else { Setting::Word(word.into(), at) };
        if let Some(cell) =
            self.compact_table(pattern)?.and_then(|it| it.attribute(&scope.attribute.name, scope.alternative))
        {
            return Ok(word(&cell.string, cell.location(0)));
        }
        for node in self.parts(pattern)?.attributes {
            let (name, mut form) = setting_name(node)?;
            if name.raw() != &*scope.attribute.name {
                continue;
            }
            let (count, location) = (self.written_alternative_count(pattern)?, form.location);
            let index = |given: usize| match given {
                1 => Ok(0),
                _ if given == count => Ok(scope.alternative % count),
                _ => Err(fault(location, msg!("this gives {0} values for {1} alternatives", given, count))),
            };
            return Ok(match form.head {
                "set_attr" => {
                    let node = form.text(translatable!("a list of values"))?;
                    let list = self.instance(pattern).substitute(node.raw(), node.location)?;
                    let words: Vec<_> =
                        list.split(',').map(|word| word.trim_matches([' ', '\t', '\n', '\\'])).collect();
                    word(words[index(words.len())?], node.location)
                }
                "set_attr_alternative" => {
                    let values = form.vector(translatable!("a vector of values"))?;
                    Setting::Formula(&values[index(values.len())?])
                }
                _ => Setting::Formula(form.node(translatable!("a value"))?),
            });
        }
        Ok(Setting::Default)
    }
}

/// A length or a cost, which sums must not overflow.
fn as_measure(value: i64) -> u32 {
    value.clamp(0, 1 << 20) as u32
}

/// The attribute that an element of a pattern's attribute vector sets, and the rest of the element.
pub fn setting_name(node: &Node) -> Checked<(&Node, Arguments<'_>)> {
    let mut form = Arguments::of(node)?;
    let name = match form.head {
        "set_attr" | "set_attr_alternative" => form.text(translatable!("the name of an attribute"))?,
        "set" => Arguments::of(form.node("'(attr …)'")?)?.text(translatable!("the name of an attribute"))?,
        other => {
            return Err(unknown_name(
                node.location,
                translatable!("form"),
                other,
                ["set_attr", "set_attr_alternative", "set"],
            ));
        }
    };
    Ok((name, form))
}

impl<'a> FormulaCompiler<'a> {
    /// `const_string`, `attr` or `eq_attr`.
    pub(super) fn attribute_operation(&mut self, form: &mut Arguments<'a>) -> Checked<Expression> {
        let (machine, scope) = (self.machine, self.scope.expect("the caller has a scope"));
        let first = form.text(translatable!("a name"))?;
        let (word, location) = (self.text(first)?.string, first.location);
        let value_of = |id| {
            let fragment = machine.compiled_attribute(id, scope.code, scope.alternative, scope.depth + 1)?;
            let call = || Expression::Call(Callee::Attribute(id), Box::new([]), location);
            Checked::Ok(fragment.constant().map_or_else(call, Expression::Constant))
        };
        match form.head {
            "const_string" if word == "*" => {
                let scope = AttributeScope { depth: scope.depth + 1, ..scope };
                if scope.depth > 30 {
                    return Err(fault(location, msg!("the attribute '{0}' depends on itself", scope.attribute.name)));
                }
                self.scope = Some(scope);
                self.compile(&machine.attributes[scope.id.0].default, Type::LONG)
            }
            "const_string" => scope.attribute.value(&word, location).map(Expression::Constant),
            "attr" => value_of(machine.attribute_named(&word, location)?),
            _ => {
                let id = (word != "alternative").then(|| machine.attribute_named(&word, location)).transpose()?;
                let actual = id.map_or(Ok(Expression::Constant(scope.alternative as i64)), value_of)?;
                let list = self.text(form.text(translatable!("a list of values"))?)?;
                let mut test = Expression::Constant(0);
                for word in list.string.trim_start_matches('!').split(',').map(str::trim) {
                    let wanted = match id {
                        Some(id) => machine.attributes[id.0].value(word, list.location(0))?,
                        None => {
                            parse_integer(word).ok_or_else(|| fault(location, msg!("'{0}' is not an integer", word)))?
                        }
                    };
                    test = test.or(Expression::compare(Operator::Equal, actual.clone(), wanted));
                }
                Ok(if list.string.starts_with('!') { test.negated() } else { test })
            }
        }
    }
}

impl Interpreter<'_, '_> {
    /// Runs `action` with the operands and the alternative of an instruction at hand.
    pub(super) fn with_insn<T>(
        &mut self,
        code: InsnCode,
        pattern: Rtx,
        action: impl FnOnce(&mut Self, CurrentInsn) -> T,
    ) -> T {
        let operands = self.machine.operands(self.pool(), code, pattern);
        let alternative = self.alternative_of(code, pattern);
        self.with_array(operands.iter().copied().map(Some), 0, |this, operands| {
            let insn = CurrentInsn { code, pattern, alternative, operands };
            let outer = this.insn.replace(insn);
            let result = action(this, insn);
            this.insn = outer;
            result
        })
    }

    fn alternative_of(&mut self, code: InsnCode, pattern: Rtx) -> usize {
        if self.machine.constraints(code).alternatives.len() < 2 {
            return 0;
        }
        self.remember(Question::Alternative(code), pattern, |this| {
            let operands = this.machine.operands(this.pool(), code, pattern);
            this.alternative(code, &operands).unwrap_or(0) as u64
        }) as usize
    }

    /// The attribute's value, if the alternative alone decides it.
    fn constant_attribute(&mut self, id: AttributeId, code: InsnCode, pattern: Rtx) -> Option<i64> {
        let alternative = self.alternative_of(code, pattern);
        self.machine.or_raise(self.machine.compiled_attribute(id, code, alternative, 0)).constant()
    }

    pub(super) fn attribute(&mut self, id: AttributeId, insn: CurrentInsn) -> i64 {
        let machine = self.machine;
        self.call(machine.or_raise(machine.compiled_attribute(id, insn.code, insn.alternative, 0)), &[insn.operands])
    }

    fn measure(&mut self, id: Option<AttributeId>, insn: CurrentInsn, default: u32) -> u32 {
        id.map_or(default, |id| as_measure(self.attribute(id, insn)))
    }

    pub(super) fn length(&mut self, insn: CurrentInsn) -> u32 {
        self.measure(self.machine.length_attribute, insn, DEFAULT_LENGTH)
    }

    pub(super) fn cost(&mut self, code: InsnCode, pattern: Rtx, for_size: bool) -> u32 {
        let counts_addresses = self.machine.has_address_costs && self.pool().mentions_mem(pattern);
        if let Some(id) = self.machine.cost_attribute.filter(|_| !for_size && !counts_addresses)
            && let Some(cost) = self.constant_attribute(id, code, pattern)
        {
            return as_measure(cost);
        }
        self.remember(Question::Cost { code, for_size }, pattern, |this| {
            this.add_up_cost(code, pattern, for_size).into()
        }) as u32
    }

    fn add_up_cost(&mut self, code: InsnCode, pattern: Rtx, for_size: bool) -> u32 {
        self.with_insn(code, pattern, |this, insn| {
            if for_size {
                return this.length(insn);
            }
            let mut cost = this.measure(this.machine.cost_attribute, insn, SIMPLE_COST);
            if this.machine.has_address_costs && this.pool().mentions_mem(pattern) {
                for x in this.machine.operands(this.pool(), code, pattern) {
                    if let Some([address]) = this.pool().unpack(x, Code::Mem) {
                        let mode = this.pool().mode(x);
                        cost += this.described_address_cost(mode, address).unwrap_or(0);
                    }
                }
            }
            cost
        })
    }
}
