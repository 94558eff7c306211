//! Works out the bits of each `define_encoding`, to find clashes and to name instructions in a disassembly.
//!
//! A `define_encoding_format` says where each operand of `.insn` goes. An operand may be an expression, such as
//! `(1 << 5) | shift`; it is probed one bit of one parameter at a time.

use crate::diagnostics::msg;
use crate::md::Machine;
use crate::md::encodings::Encoding;
use crate::md::error::{Checked, Error, Fault, fault};
use crate::md::fragment::tree::Type;
use crate::md::fragment::{Compiler, Interface, Interpreter};
use crate::md::output::{Piece, next_piece};
use crate::md::text::Text;
use crate::rtl::{Reg, RegSet};
use crate::support::source::Location;

/// One operand of a format, such as `signed[31:25 11:7]`.
#[derive(Clone)]
struct Field {
    kind: String,
    /// Where each bit of the value goes, lowest first; `None` for a bit that is always zero.
    positions: Vec<Option<u32>>,
}

impl Field {
    fn parse(text: &str) -> Option<Self> {
        let (kind, ranges) = text.trim().strip_suffix(']')?.split_once('[')?;
        let mut positions = Vec::new();
        for range in ranges.split_whitespace().rev() {
            let (high, low) = range.split_once(':').unwrap_or((range, range));
            match range {
                "-" => positions.push(None),
                _ => positions.extend((low.parse().ok()?..=high.parse().ok().filter(|high| *high < 64)?).map(Some)),
            }
        }
        (matches!(kind, "" | "register" | "signed" | "label") && (1..64).contains(&positions.len()))
            .then(|| Self { kind: kind.into(), positions })
    }

    fn place(&self, value: i64) -> u64 {
        self.positions
            .iter()
            .enumerate()
            .filter_map(|(bit, position)| Some(((value >> bit & 1) as u64) << (*position)?))
            .sum()
    }

    fn extract(&self, word: u64) -> i64 {
        let value: u64 = self
            .positions
            .iter()
            .enumerate()
            .filter_map(|(bit, position)| Some((word >> (*position)? & 1) << bit))
            .sum();
        let spare = if matches!(&*self.kind, "signed" | "label") { 64 - self.positions.len() } else { 0 };
        (value << spare) as i64 >> spare
    }
}

/// Splits `offset(base)`.
fn split_address(text: &str) -> Option<(&str, &str)> {
    text.trim().strip_suffix(')')?.rsplit_once('(')
}

struct Layout<'a> {
    encoding: &'a Encoding,
    mask: u64,
    bits: u64,
    /// For each parameter, its field, or the two of an address.
    parameters: Vec<Vec<Field>>,
}

pub struct Decoder<'a> {
    machine: &'a Machine,
    layouts: Vec<Layout<'a>>,
}

impl<'a> Decoder<'a> {
    pub fn of(machine: &'a Machine) -> Result<Self, Error> {
        Self::new(machine).map_err(|fault| Error::new([fault], &machine.description.sources))
    }

    pub(super) fn new(machine: &'a Machine) -> Checked<Self> {
        let all = machine.encodings.values().map(|encoding| Self::layout(machine, encoding));
        Ok(Self { machine, layouts: all.collect::<Checked<_>>()? })
    }

    fn layout(machine: &Machine, encoding: &'a Encoding) -> Checked<Layout<'a>> {
        let (name, operands) = encoding.fields.trim().split_once(' ').unwrap_or_default();
        let operands: Vec<_> = operands.split(',').map(str::trim).collect();
        let format = machine.description.forms.iter().rev().find_map(|form| match form.node.form()? {
            ("define_encoding_format", [own, fields])
                if own.raw() == name && fields.raw().split(',').count() == operands.len() =>
            {
                Some(fields)
            }
            _ => None,
        });
        let format = format.ok_or_else(|| {
            fault(encoding.location, msg!("there is no format '{0}' with {1} operands", name, operands.len()))
        })?;
        let field = |text| {
            Field::parse(text)
                .ok_or_else(|| fault(format.location, msg!("'{0}' is not a field such as 'signed[31:20]'", text)))
        };
        let mut layout = Layout { encoding, mask: 0, bits: 0, parameters: vec![Vec::new(); encoding.parameters.len()] };
        for (operand, text) in operands.into_iter().zip(format.raw().split(',')) {
            match (split_address(text), split_address(operand).unwrap_or((operand, operand))) {
                (Some((offset, base)), parts) => {
                    layout.add(machine, parts.0, field(offset)?)?;
                    layout.add(machine, parts.1, field(base)?)?;
                }
                (None, _) => layout.add(machine, operand, field(text)?)?,
            }
        }
        Ok(layout)
    }

    /// Pairs of encodings that some word would be both of.
    pub(super) fn clashes(&self) -> Vec<Fault> {
        let pairs = self
            .layouts
            .iter()
            .enumerate()
            .flat_map(|(index, later)| self.layouts[..index].iter().map(move |earlier| (earlier, later)));
        let clashing = pairs.filter(|(earlier, later)| (earlier.bits ^ later.bits) & earlier.mask & later.mask == 0);
        let report = |(earlier, later): (&Layout, &Layout)| {
            let (word, names) =
                (format!("{:#010x}", earlier.bits | later.bits), [later, earlier].map(|it| &it.encoding.mnemonic));
            let error = fault(
                later.encoding.location,
                msg!("the encoding of '{0}' clashes with that of '{1}': both can be {2}", names[0], names[1], word),
            );
            Box::new(error.with_note(earlier.encoding.location, msg!("this is the other encoding")))
        };
        clashing.map(report).collect()
    }

    /// A line of `objdump -d`, with the instruction named if the description has its encoding.
    pub fn filter(&self, line: &str) -> Option<String> {
        let (address, rest) = line.split_once(":\t")?;
        let (raw, text) = rest.split_once('\t').filter(|(raw, _)| !raw.starts_with('.')).unwrap_or(("", rest));
        let digits = if raw.is_empty() { text.strip_prefix('.')?.rsplit_once("0x")?.1 } else { raw };
        let hexadecimal = |text: &str| u64::from_str_radix(text.trim(), 16).ok();
        let instruction = self.disassemble(hexadecimal(digits)?, hexadecimal(address)?)?;
        Some(format!("{}{instruction}", &line[..line.len() - text.len()]))
    }

    fn disassemble(&self, word: u64, address: u64) -> Option<String> {
        let layout = self.layouts.iter().find(|layout| word & layout.mask == layout.bits)?;
        let operands = layout.parameters.iter().enumerate().map(|(index, fields)| {
            let text = |field: &Field, bank: RegSet| match (&*field.kind, field.extract(word)) {
                ("register", number) => {
                    bank.iter().nth(number as usize).map_or("?", |reg| self.machine.registers().name(reg)).to_owned()
                }
                ("label", offset) => format!("{:x}", address.wrapping_add_signed(offset)),
                (_, value) => value.to_string(),
            };
            match &fields[..] {
                [offset, base] if offset.kind != base.kind => {
                    format!("{}({})", text(offset, RegSet::EMPTY), text(base, self.machine.base_registers()))
                }
                _ => fields
                    .first()
                    .map_or_else(String::new, |field| text(field, self.bank_of(&layout.encoding.mnemonic, index))),
            }
        });
        Some(format!("{}\t{}", layout.encoding.mnemonic, operands.collect::<Vec<_>>().join(",")))
    }

    /// The bank of the register that some pattern prints as this parameter.
    fn bank_of(&self, mnemonic: &str, parameter: usize) -> RegSet {
        let machine = self.machine;
        let found = machine.codes().filter(|&code| machine.pattern(code).is_active()).find_map(|code| {
            let lines = machine.output_lines(machine.pattern(code));
            let operands =
                lines.iter().find_map(|line| line.strip_prefix(mnemonic)?.strip_prefix(char::is_whitespace))?;
            let Piece::Operand(_, number) = next_piece(&mut operands.split(',').nth(parameter)?.trim_start()).ok()?
            else {
                return None;
            };
            machine
                .constraints(code)
                .alternatives
                .iter()
                .find_map(|it| it.operands.get(number)?.registers.iter().next())
        });
        found.map_or(machine.registers().general, |reg| machine.registers().bank(reg).set)
    }
}

impl Layout<'_> {
    /// Adds one operand of `.insn`.
    fn add(&mut self, machine: &Machine, operand: &str, field: Field) -> Checked<()> {
        let (names, location) = (&self.encoding.parameters, self.encoding.location);
        if let Some(index) = names.iter().position(|name| name == operand) {
            self.parameters[index].push(field);
            return Ok(());
        }
        let in_bank =
            |reg: Reg| machine.registers().bank(reg).set.iter().take_while(|other| *other != reg).count().to_string();
        let operand = machine
            .registers()
            .lookup(operand)
            .filter(|_| field.kind == "register")
            .map_or_else(|| operand.to_owned(), in_bank);
        let value_with = evaluator(machine, &operand.replace("regno(", "("), names, location)?;
        let base = value_with(0, 0);
        if field.kind.is_empty() && base >> field.positions.len() != 0 {
            return Err(fault(location, msg!("'{0}' does not fit in {1} bits", operand, field.positions.len())));
        }
        let mut varying = 0;
        for (index, fields) in self.parameters.iter_mut().enumerate() {
            let changes = (0..32).map(|bit| field.place(value_with(index, 1 << bit)) ^ field.place(base));
            let positions: Vec<_> =
                changes.take_while(|change| *change != 0).map(|change| Some(change.trailing_zeros())).collect();
            varying |= positions.iter().flatten().map(|position| 1 << position).sum::<u64>();
            let kind = if self.encoding.takes_number_of(&names[index]) { "register" } else { "" };
            fields.extend((!positions.is_empty()).then(|| Field { kind: kind.into(), positions }));
        }
        self.mask |= field.place(-1) & !varying;
        self.bits |= field.place(base) & !varying;
        Ok(())
    }
}

/// The value of `expression` when one of `names` has a value and the others are zero.
fn evaluator<'a>(
    machine: &'a Machine,
    expression: &str,
    names: &[String],
    at: Location,
) -> Checked<impl Fn(usize, i64) -> i64 + use<'a>> {
    let parameters: Vec<_> = names.iter().map(|name| (name.as_str(), Type::LONG)).collect();
    let compiled = Compiler::new(machine, &Text::made_up(expression), Interface::pure(&parameters, Type::LONG))
        .and_then(Compiler::value);
    let fragment = compiled.map_err(|inner| fault(at, msg!("in '{0}': {1}", expression, inner.message)))?;
    let count = names.len();
    Ok(move |index, value| {
        let arguments: Vec<_> = (0..count).map(|other| if other == index { value } else { 0 }).collect();
        Interpreter::detached(machine).call(&fragment, &arguments)
    })
}
