//! `define_builtin`: C functions that stand for named patterns.
//!
//! Not here: the meaning of the signature, which is C and the front end's to parse.

use super::Machine;
use super::error::{Checked, fault, unknown_name};
use super::fragment::Interpreter;
use super::predicates::CodeSet;
use super::template::Operand;
use super::text::Text;
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Code, InsnCode};
use crate::support::mode::Mode;

pub struct Builtin {
    pub name: String,
    /// A C function type, such as `long (long, long)`.
    pub signature: String,
    pub pattern: InsnCode,
    /// Whether operand 0 is the result. The arguments are the operands after it.
    pub has_result: bool,
    pub reads_memory: bool,
    pub writes_memory: bool,
    pub is_volatile: bool,
}

impl Machine {
    pub fn builtin_id(&self, name: &str) -> Option<u32> {
        self.builtins.get_index_of(name).map(|index| index as u32)
    }

    pub fn builtin_count(&self) -> usize {
        self.builtins.len()
    }

    pub fn builtin(&self, id: u32) -> &Builtin {
        &self.builtins[id as usize]
    }

    fn builtin_operand(&self, id: u32, argument: usize) -> &Operand {
        let builtin = self.builtin(id);
        &self.pattern(builtin.pattern).operands[argument + usize::from(builtin.has_result)]
    }

    pub fn builtin_needs_constant(&self, id: u32, argument: usize) -> bool {
        let codes = self.builtin_operand(id, argument).predicate.map(|predicate| self.predicate_codes(predicate));
        codes.is_some_and(|codes| codes.or(CodeSet::CONSTANTS) == CodeSet::CONSTANTS)
    }

    /// Whether the predicate of an argument, and one of its constraints, accept `value`.
    pub fn builtin_accepts_constant(&self, id: u32, argument: usize, value: i64) -> bool {
        let (builtin, operand) = (self.builtin(id), self.builtin_operand(id, argument));
        let mut interpreter = Interpreter::detached(self);
        let is_bit_pattern = operand.mode.is_int() && operand.mode.bits() < 64 && value >> operand.mode.bits() == 0;
        let x = if is_bit_pattern {
            interpreter.pool().int_in(operand.mode, value as u128)
        } else {
            interpreter.pool().int(value)
        };
        let number = argument + usize::from(builtin.has_result);
        let mut constraints = self.constraints(builtin.pattern).alternatives.iter().map(|it| &it.operands[number]);
        interpreter.accepts(operand, x)
            && constraints
                .any(|it| it.anything || !it.registers.is_empty() || self.satisfies(interpreter.func(), it, x))
    }

    /// `None` if the options leave the pattern out.
    pub(super) fn read_builtin(
        &self,
        name: Text,
        signature: Text,
        pattern: &Text,
        properties: &Text,
    ) -> Checked<Option<Builtin>> {
        let code = match self.names.get(&*pattern.string) {
            Some(&code) => code,
            None if !self.keeps_disabled => return Ok(None),
            None => {
                return Err(unknown_name(
                    pattern.location(0),
                    translatable!("pattern"),
                    &pattern.string,
                    self.names.keys(),
                ));
            }
        };
        let (definition, at) = (self.pattern(code), signature.location(0));
        let parts = signature
            .string
            .split_once('(')
            .and_then(|(result, rest)| Some((result.trim(), rest.trim_end().strip_suffix(')')?)));
        let (result, parameters) = parts
            .ok_or_else(|| fault(at, msg!("expected {0}", translatable!("a signature such as 'int (int, int)'"))))?;
        let count = usize::from(result != "void")
            + parameters.split(',').filter(|it| !matches!(it.trim(), "" | "void")).count();
        if count != definition.argument_count() {
            let message =
                msg!("this gives {0} operands, but '{1}' has {2}", count, definition.name, definition.argument_count());
            return Err(fault(at, message));
        }
        let has = |code| definition.template.any(&mut |template| template.code() == Some(code));
        let may_be_memory = |it: &Operand| {
            it.predicate.is_some_and(|id| self.predicate_codes(id) == CodeSet::MEMORY) || it.mode == Mode::BLK
        };
        let touches_memory = has(Code::Mem) || definition.operands.iter().any(may_be_memory);
        let sets_hard_register =
            definition.template.any(&mut |it| it.code() == Some(Code::Set) && it.operands[0].code() == Some(Code::Reg));
        let (reads_memory, writes_memory, is_volatile) = match properties.string.trim() {
            "const" => (false, false, false),
            "pure" => (true, false, false),
            "" if has(Code::UnspecVolatile) || result == "void" || sets_hard_register => (true, true, true),
            "volatile" => (true, true, true),
            "" => (touches_memory, touches_memory, false),
            other => {
                return Err(unknown_name(
                    properties.location(0),
                    translatable!("property"),
                    other,
                    ["const", "pure", "volatile"],
                ));
            }
        };
        let has_result = result != "void";
        let builtin = Builtin {
            name: name.string,
            signature: signature.string,
            pattern: code,
            has_result,
            reads_memory,
            writes_memory,
            is_volatile,
        };
        Ok(definition.is_enabled.then_some(builtin))
    }
}
