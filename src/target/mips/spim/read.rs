//! Reads the GNU assembly of one unit: rgcc's own, and what a program's `asm` statements add to it.

use crate::diagnostics::{Message, msg};
use hashbrown::HashMap;

/// Directives that mean nothing to SPIM. Those for unwinding are known by their prefix.
const IGNORED: [&str; 22] = [
    ".abicalls",
    ".end",
    ".ent",
    ".file",
    ".fmask",
    ".frame",
    ".hidden",
    ".ident",
    ".internal",
    ".loc",
    ".local",
    ".mask",
    ".module",
    ".nan",
    ".option",
    ".protected",
    ".set",
    ".size",
    ".symver",
    ".type",
    ".gnu_attribute",
    ".insn",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Code,
    Data,
    /// With their priority.
    Constructors(u16),
    Destructors(u16),
    /// Debug information and notes.
    Discarded,
}

pub enum Item<'a> {
    Label(&'a str),
    Instruction {
        mnemonic: &'a str,
        operands: &'a str,
    },
    /// The base-two logarithm.
    Align(u32),
    Bytes(Vec<u8>),
    Zeros(u64),
    /// A sum of numbers and names, in this many bytes.
    Value(u64, &'a str),
}

/// What is kept or left out as a whole.
pub struct Atom<'a> {
    pub section: Section,
    pub items: Vec<Item<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Weak,
    Common,
    Global,
}

#[derive(Default)]
pub struct Unit<'a> {
    pub atoms: Vec<Atom<'a>>,
    pub bindings: HashMap<&'a str, Binding>,
    /// Each name, and the one that it stands for.
    pub aliases: Vec<(&'a str, &'a str)>,
    section: Section,
    /// The sections that `.previous` and `.popsection` return to.
    previous: Section,
    pushed: Vec<Section>,
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.$".contains(letter) || !letter.is_ascii()
}

pub fn integer(text: &str) -> Option<i64> {
    let (is_negative, digits) = text.trim().strip_prefix('-').map_or((false, text.trim()), |digits| (true, digits));
    let radix = if digits.starts_with("0x") {
        16
    } else if digits.starts_with('0') {
        8
    } else {
        10
    };
    let magnitude = u64::from_str_radix(digits.trim_start_matches("0x"), radix).ok()?.cast_signed();
    Some(if is_negative { magnitude.wrapping_neg() } else { magnitude })
}

pub fn unit(text: &str) -> Result<Unit<'_>, Message> {
    let mut unit = Unit::default();
    unit.enter(Section::Code);
    for mut statement in text.lines().flat_map(statements) {
        while let Some((label, rest)) = statement.split_once(':').filter(|(label, _)| label.chars().all(is_in_name)) {
            if label.starts_with(|first: char| first.is_ascii_digit()) {
                return Err(msg!("SPIM has no numbered labels such as '{0}:'", label));
            }
            unit.add(Item::Label(label));
            statement = rest.trim_start();
        }
        let (word, operands) = statement.split_once([' ', '\t']).unwrap_or((statement, ""));
        if word.starts_with('.') {
            unit.directive(word, operands.trim()).ok_or_else(|| msg!("SPIM has no way to do '{0}'", statement))?;
        } else if !word.is_empty() {
            unit.add(Item::Instruction { mnemonic: word, operands: operands.trim() });
        }
    }
    Ok(unit)
}

/// The parts of a line between semicolons, without its comment.
fn statements(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut in_string, mut is_escaped) = (Vec::new(), 0, false, false);
    for (position, byte) in line.bytes().chain([b'#']).enumerate() {
        if (!in_string && matches!(byte, b';' | b'#')) || position == line.len() {
            found.push(line[start..position].trim());
            start = position + 1;
            if byte == b'#' {
                break;
            }
        }
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
    found
}

fn section_named(operands: &str) -> Section {
    let (name, flags) = operands.split_once(',').unwrap_or((operands, ""));
    let priority = || name.rsplit('.').next().and_then(|number| number.parse().ok()).unwrap_or(u16::MAX);
    match name.split('.').nth(1).unwrap_or_default() {
        "init_array" => Section::Constructors(priority()),
        "fini_array" => Section::Destructors(priority()),
        "note" | "mdebug" | "comment" => Section::Discarded,
        family if family.starts_with("debug_") => Section::Discarded,
        family if family == "text" || flags.contains('x') => Section::Code,
        _ => Section::Data,
    }
}

fn string(operand: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (operand.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    while let Some(&byte) = rest.split_off_first() {
        let digits = rest.iter().take(3).take_while(|digit| (b'0'..=b'7').contains(*digit)).count();
        bytes.push(match byte {
            b'\\' if digits > 0 => {
                rest.split_off(..digits)?.iter().fold(0, |value, digit| (value << 3) | (digit - b'0'))
            }
            b'\\' => match *rest.split_off_first()? {
                b'n' => b'\n',
                b't' => b'\t',
                b'r' => b'\r',
                other @ (b'"' | b'\\') => other,
                _ => return None,
            },
            _ => byte,
        });
    }
    Some(bytes)
}

impl<'a> Unit<'a> {
    fn enter(&mut self, section: Section) {
        self.previous = std::mem::replace(&mut self.section, section);
        self.atoms.push(Atom { section, items: Vec::new() });
    }

    /// A variable starts with its alignment or its label.
    fn add(&mut self, item: Item<'a>) {
        let last = self.atoms.last().and_then(|atom| atom.items.last());
        let follows_contents = last.is_some_and(|last| !matches!(last, Item::Label(_) | Item::Align(_)));
        if self.section == Section::Data && follows_contents && matches!(item, Item::Label(_) | Item::Align(_)) {
            self.atoms.push(Atom { section: Section::Data, items: Vec::new() });
        }
        if let Some(atom) = self.atoms.last_mut().filter(|atom| atom.section != Section::Discarded) {
            atom.items.push(item);
        }
    }

    /// `None` if it is unknown or malformed.
    fn directive(&mut self, name: &str, operands: &'a str) -> Option<()> {
        let mut list = operands.split(',').map(str::trim);
        match name {
            ".text" => self.enter(Section::Code),
            ".data" | ".bss" | ".rdata" => self.enter(Section::Data),
            ".section" | ".pushsection" => {
                self.pushed.extend((name == ".pushsection").then_some(self.section));
                self.enter(section_named(operands));
            }
            ".popsection" => self.pushed.pop().map(|section| self.enter(section))?,
            ".previous" => self.enter(self.previous),
            ".globl" | ".global" => self.bindings.extend(list.map(|name| (name, Binding::Global))),
            ".weak" => self.bindings.extend(list.map(|name| (name, Binding::Weak))),
            ".set" if operands.contains(',') => self.aliases.push((list.next()?, list.next()?)),
            ".comm" => {
                let (name, size, align) = (list.next()?, integer(list.next()?)?, integer(list.next()?)?);
                let items =
                    vec![Item::Align(align.checked_ilog2()?), Item::Label(name), Item::Zeros(size.try_into().ok()?)];
                self.bindings.insert(name, Binding::Common);
                self.atoms.extend([
                    Atom { section: Section::Data, items },
                    Atom { section: self.section, items: Vec::new() },
                ]);
            }
            _ if self.section == Section::Discarded || IGNORED.contains(&name) || name.starts_with(".cfi_") => {}
            _ => self.data(name, operands)?,
        }
        Some(())
    }

    fn data(&mut self, name: &str, operands: &'a str) -> Option<()> {
        let bytes = match name {
            ".byte" => 1,
            ".2byte" | ".half" | ".short" => 2,
            ".4byte" | ".word" | ".long" => 4,
            _ => {
                let item = match name {
                    ".align" | ".p2align" => Item::Align(integer(operands)?.try_into().ok().filter(|&log| log < 32)?),
                    ".zero" | ".space" => Item::Zeros(u32::try_from(integer(operands)?).ok()?.into()),
                    ".ascii" => Item::Bytes(string(operands)?),
                    ".string" | ".asciz" | ".asciiz" => Item::Bytes([string(operands)?, vec![0]].concat()),
                    _ => return None,
                };
                self.add(item);
                return Some(());
            }
        };
        operands.split(',').for_each(|value| self.add(Item::Value(bytes, value.trim())));
        Some(())
    }
}
