//! Prints instructions from their output templates.
//! For example, `add\t%0,%1,%z2` with three operands gives `add a0,a0,zero`.
//!
//! Not here: the names of symbols and labels, which a `Placement` supplies, and everything between instructions.

use std::fmt::Write;
use std::sync::OnceLock;

use super::error::{Checked, fault};
use super::formula::INSN_PARAMETERS;
use super::fragment::tree::{Fragment, Type};
use super::fragment::{Compiler, CurrentInsn, Interface, Interpreter, MAX_OPERANDS, Value, Word};
use super::matcher::Captures;
use super::pattern::Pattern;
use super::sexpr::{Node, NodeKind};
use super::text::{Text, unescape};
use super::{Machine, once};
use crate::diagnostics::{Message, msg};
use crate::rtl::{Code, Function, InsnCode, Pool, Rtx};
use crate::support::mode::Mode;
use crate::support::source::Location;

/// What only the pass that lays out a function knows about the instruction at hand.
pub trait Placement {
    /// Writes a `symbol_ref`, a `successor` or a `code_label`.
    fn write_name(&self, pool: &Pool, x: Rtx, out: &mut String);

    /// How many bytes a label lies after the instruction.
    fn distance_to(&self, pool: &Pool, label: Rtx) -> i64;

    /// What `%=` prints.
    fn unique_number(&self) -> u64;
}

/// The output of one alternative, or of all.
pub enum Output {
    Text(String, Location),
    Code(Fragment),
}

/// A `define_operand_modifier`.
pub struct Modifier {
    pub letter: Option<char>,
    pub body: Node,
    pub compiled: OnceLock<Fragment>,
}

/// A piece of a template.
pub enum Piece<'a> {
    Text(&'a str),
    /// `%0` or `%z0`
    Operand(Option<char>, usize),
    /// `%=`, `%~`
    Mark(char),
}

/// Takes the first piece off `template`, which is not empty.
#[inline]
pub fn next_piece<'a>(template: &mut &'a str) -> Result<Piece<'a>, Message> {
    let length = template.bytes().position(|byte| byte == b'%').unwrap_or(template.len());
    let (piece, length) = match template.as_bytes() {
        _ if length > 0 => (Piece::Text(&template[..length]), length),
        &[_, digit @ b'0'..=b'9', ref rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => {
            (Piece::Operand(None, usize::from(digit - b'0')), 2)
        }
        [_, b'%' | b'{' | b'}' | b'|', ..] => (Piece::Text(&template[1..2]), 2),
        &[_, mark, ..] if mark.is_ascii_punctuation() => (Piece::Mark(mark.into()), 2),
        bytes => {
            let letter = bytes.get(1).filter(|byte| byte.is_ascii_alphabetic()).map(|&byte| char::from(byte));
            let start = 1 + usize::from(letter.is_some());
            let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let number = template[start..end]
                .parse()
                .map_err(|_| msg!("an operand number is missing after '{0}'", &template[..start]))?;
            (Piece::Operand(letter, number), end)
        }
    };
    *template = &template[length..];
    Ok(piece)
}

impl Machine {
    /// Appends the instruction's lines, each between a tab and a newline.
    pub fn write_insn(
        &self,
        func: &mut Function,
        code: InsnCode,
        pattern: Rtx,
        placement: &dyn Placement,
        out: &mut String,
    ) {
        let mut interpreter = Interpreter::new(self, func);
        interpreter.placement = Some(placement);
        interpreter.printed = std::mem::take(out);
        if !interpreter.with_insn(code, pattern, Interpreter::print) {
            let pattern = self.pattern(code);
            self.raise(fault(
                pattern.location,
                msg!("the template of '{0}' is '#', but no split applied", pattern.name),
            ));
        }
        *out = interpreter.printed;
    }

    /// Appends the text of an `asm` with its operands filled in.
    pub fn write_template(
        &self,
        func: &mut Function,
        template: &str,
        operands: &[Rtx],
        placement: &dyn Placement,
        out: &mut String,
    ) -> Result<(), Message> {
        let mut interpreter = Interpreter::new(self, func);
        interpreter.placement = Some(placement);
        interpreter.fill_in(template, &operands.iter().copied().map(Some).collect::<Captures>(), out)
    }

    /// The alternative that an allocated instruction is printed by, numbered as the description writes them.
    pub fn chosen_alternative(&self, func: &mut Function, code: InsnCode, pattern: Rtx) -> usize {
        let alternative = Interpreter::new(self, func).with_insn(code, pattern, |_, insn| insn.alternative);
        alternative % self.or_raise(self.written_alternative_count(self.pattern(code)))
    }

    /// What `-dp` says of an instruction.
    pub fn annotation(&self, func: &mut Function, code: InsnCode, pattern: Rtx) -> String {
        let mut interpreter = Interpreter::new(self, func);
        let cost = interpreter.cost(code, pattern, false);
        let (length, alternative) =
            interpreter.with_insn(code, pattern, |this, insn| (this.length(insn), insn.alternative));
        format!(
            "[c={cost} l={length}] {}/{alternative} {}",
            self.pattern(code).name,
            self.place_of(self.pattern(code).location)
        )
    }

    /// One for each alternative, or one for all.
    pub(super) fn outputs<'a>(&self, pattern: &'a Pattern) -> Checked<&'a Vec<Output>> {
        once(&pattern.compiled().output, || {
            if let Some(table) = self.compact_table(pattern)? {
                return table.rows.iter().map(|row| self.read_output(&row.output, "<<")).collect();
            }
            let node = self.parts(pattern)?.output.expect("instructions and addresses have an output");
            let text = Text::of(node, self.instance(pattern))?;
            let Some(lines) = text.string.strip_prefix('@') else {
                return Ok(vec![
                    self.read_output(&text, if matches!(node.kind, NodeKind::Block(_)) { "" } else { "*" })?,
                ]);
            };
            let lines: Vec<_> =
                lines.trim_start_matches([' ', '\t']).trim_start_matches('\n').lines().map(str::trim).collect();
            let count = self.written_alternative_count(pattern)?;
            if lines.len() < count || lines[count..].iter().any(|line| !line.is_empty()) {
                return Err(fault(node.location, msg!("this has {0} lines for {1} alternatives", lines.len(), count)));
            }
            lines[..count].iter().map(|line| self.read_output(&text.part(line), "*")).collect()
        })
    }

    /// `text` is C if it starts with `marker`.
    fn read_output(&self, text: &Text, marker: &str) -> Checked<Output> {
        let Some(code) = text.string.strip_prefix(marker) else {
            return Ok(Output::Text(unescape(&text.string), text.location(0)));
        };
        let interface = Interface::pure(INSN_PARAMETERS, Type::String);
        if marker != "<<" {
            return Compiler::new(self, &text.part(code), interface)?.statements().map(Output::Code);
        }
        Compiler::new(self, &text.part(code.trim_end_matches(';')), interface)?.value().map(Output::Code)
    }

    pub(super) fn modifier(&self, letter: Option<char>) -> Option<&Modifier> {
        self.modifiers.iter().rfind(|modifier| modifier.letter == letter)
    }

    pub(super) fn compiled_modifier<'a>(&self, modifier: &'a Modifier) -> Checked<&'a Fragment> {
        once(&modifier.compiled, || self.compile(&modifier.body, &[("op", Type::Rtx)], Type::String))
    }
}

impl Interpreter<'_, '_> {
    /// Appends to `printed`. Returns false if the template is `#`.
    fn print(&mut self, insn: CurrentInsn) -> bool {
        let machine = self.machine;
        let outputs = machine.or_raise(machine.outputs(machine.pattern(insn.code)));
        let operands = self.read_array(insn.operands).unwrap_or_default();
        let returned;
        let (template, operands, location) = match &outputs[insn.alternative % outputs.len()] {
            Output::Text(template, location) => (template, operands, *location),
            Output::Code(code) => {
                let (template, operands) = self.with_array(operands, MAX_OPERANDS, |this, array| {
                    (this.call(code, &[array]), this.read_array(array))
                });
                returned = String::decode(template, &self.strings).unwrap_or_default();
                (&returned, operands.unwrap_or_else(|message| self.raise(code.location, message)), code.location)
            }
        };
        template != "#"
            && self.print_lines(template, &operands).map_or_else(|message| self.raise(location, message), |()| true)
    }

    pub(super) fn print_lines(&mut self, template: &str, operands: &[Option<Rtx>]) -> Result<(), Message> {
        if !template.is_empty() {
            let mut printed = std::mem::take(&mut self.printed);
            printed.push('\t');
            self.fill_in(template, operands, &mut printed)?;
            printed.push('\n');
            self.printed = printed;
        }
        Ok(())
    }

    fn fill_in(&mut self, mut template: &str, operands: &[Option<Rtx>], out: &mut String) -> Result<(), Message> {
        while !template.is_empty() {
            match next_piece(&mut template)? {
                Piece::Text(text) => out.push_str(text),
                Piece::Mark('=') => write_number(self.placement.map_or(0, Placement::unique_number).cast_signed(), out),
                Piece::Mark(mark) => self.write_modified(Some(mark), None, out)?,
                Piece::Operand(letter, number) => {
                    let x = operands
                        .get(number)
                        .copied()
                        .flatten()
                        .ok_or_else(|| msg!("there is no operand {0}", number))?;
                    self.write_modified(letter, Some(x), out)?;
                }
            }
        }
        Ok(())
    }

    fn write_modified(&mut self, letter: Option<char>, x: Option<Rtx>, out: &mut String) -> Result<(), Message> {
        let machine = self.machine;
        if let Some(modifier) = machine.modifier(letter) {
            let text = self.call(machine.or_raise(machine.compiled_modifier(modifier)), &[x.word()]);
            return String::decode(text, &self.strings).map(|text| out.push_str(&text));
        }
        match (letter, x) {
            (None | Some('c' | 'l'), Some(x)) => self.write_operand(x, out),
            (Some('a'), Some(x)) => self.write_address(x, Mode::VOID, out),
            (Some('n'), Some(x)) => {
                let value = self.pool().as_int(x).ok_or_else(|| msg!("'%n' needs an integer constant"))?;
                write_number(value.wrapping_neg(), out);
                Ok(())
            }
            _ => Err(msg!("unknown operand modifier '%{0}'", letter.unwrap_or_default())),
        }
    }

    pub(super) fn write_operand(&mut self, x: Rtx, out: &mut String) -> Result<(), Message> {
        let (machine, placement, pool) = (self.machine, self.placement, &*self.pool());
        match (pool.code(x), pool.operands(x)) {
            (Code::Reg | Code::Subreg, _) => match machine.register_of(pool, x) {
                Some(reg) if reg.is_hard() => out.push_str(machine.registers().name(reg)),
                Some(reg) => _ = write!(out, "%r{}", reg.as_u32()),
                None => return Err(msg!("cannot print a '{0}'", Code::Subreg)),
            },
            (Code::ConstInt, _) => write_number(pool.as_int(x).unwrap_or(0), out),
            (Code::ConstDouble, _) => _ = write!(out, "{:#x}", pool.as_float(x).unwrap_or(0)),
            (Code::SymbolRef | Code::Successor | Code::CodeLabel, _) => {
                placement.into_iter().for_each(|it| it.write_name(pool, x, out))
            }
            (Code::Const | Code::LabelRef, &[inner]) => self.write_operand(inner, out)?,
            (Code::Mem, &[address]) => {
                let mode = pool.mode(x);
                self.write_address(address, mode, out)?;
            }
            (code @ (Code::Plus | Code::Minus), &[left, right]) => {
                let has_sign = code == Code::Plus && pool.as_int(right).is_some_and(i64::is_negative);
                self.write_operand(left, out)?;
                out.push_str(if has_sign {
                    ""
                } else if code == Code::Plus {
                    "+"
                } else {
                    "-"
                });
                self.write_operand(right, out)?;
            }
            (code, _) => return Err(msg!("cannot print a '{0}'", code)),
        }
        Ok(())
    }

    pub(super) fn write_address(&mut self, address: Rtx, mode: Mode, out: &mut String) -> Result<(), Message> {
        let machine = self.machine;
        let Some((code, operands)) = self.match_address(mode, address, |_| true) else {
            let is_constant = self.pool().code(address).is_constant();
            return if is_constant {
                self.write_operand(address, out)
            } else {
                Err(msg!("no 'define_address' matches this address"))
            };
        };
        let pattern = machine.pattern(code);
        pattern.note_use(0);
        self.nested(8, pattern.location, |this| match &machine.or_raise(machine.outputs(pattern))[0] {
            Output::Text(template, _) => this.fill_in(template, &operands, out),
            Output::Code(code) => this.with_array(operands, MAX_OPERANDS, |this, array| {
                let template = this.call(code, &[array]);
                this.fill_in(&String::decode(template, &this.strings)?, &this.read_array(array)?, out)
            }),
        })
    }
}

fn write_number(value: i64, out: &mut String) {
    out.push_str(itoa::Buffer::new().format(value));
}
