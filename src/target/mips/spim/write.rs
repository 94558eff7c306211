//! Prints a linked program in SPIM's dialect.
//!
//! SPIM's data can hold an address only whole and aligned, so the start-up code computes any other value with a name in it.

use super::HEADING;
use super::read::{Atom, Item, Section, integer};
use super::symbols::{Program, pieces};
use std::fmt::Write;

/// `put!(out, "\tjal\t{name}")` appends a line to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)*) => {{
        let _ = writeln!($out, $($text)*);
    }};
}

struct Writer<'a> {
    program: &'a Program<'a>,
    code: String,
    data: String,
    /// The bytes of data so far.
    size: u64,
    /// The code that computes values in the data.
    patches: String,
    /// Each with its priority.
    constructors: Vec<(u16, &'a str)>,
    destructors: Vec<(u16, &'a str)>,
}

pub fn program<'a>(program: &'a Program<'a>) -> String {
    let (code, data, patches, constructors, destructors) = Default::default();
    let mut writer = Writer { program, code, data, size: 0, patches, constructors, destructors };
    for atoms in program.atoms.chunk_by(|a, b| a.0 == b.0) {
        let unit = atoms[0].0;
        if unit == program.runtime() {
            writer.code.push_str("\n# What the program uses of rgcc's runtime.\n");
        }
        atoms.iter().for_each(|&(_, atom)| writer.atom(unit, &program.units[unit].atoms[atom]));
    }
    let start = if program.has_main() { writer.start() } else { String::new() };
    let Writer { code, data, .. } = writer;
    format!("{HEADING}\n# Run it with: spim -file FILE\n\n\t.text\n{start}{code}\n\t.data\n{data}")
}

impl<'a> Writer<'a> {
    /// SPIM calls `main` with the stack aligned only to a word, and ignores what it returns.
    fn start(&mut self) -> String {
        let mut out = String::from("\t.globl\tmain\nmain:\n\tli\t$t0,-8\n\tand\t$sp,$sp,$t0\n\taddiu\t$sp,$sp,-16\n");
        let (program, runtime) = (self.program, self.program.runtime());
        let mut calls = String::new();
        self.destructors.sort_by_key(|it| it.0);
        self.constructors.sort_by_key(|it| it.0);
        for (_, name) in &self.destructors {
            put!(calls, "\tla\t$a0,{name}\n\tjal\t{}\n\tnop", program.spelling(runtime, "atexit"));
        }
        self.constructors.iter().for_each(|(_, name)| put!(calls, "\tjal\t{name}\n\tnop"));
        out.push_str(&self.patches);
        if !calls.is_empty() {
            put!(out, "\tmove\t$s0,$a0\n\tmove\t$s1,$a1\n{calls}\tmove\t$a0,$s0\n\tmove\t$a1,$s1");
        }
        let [main, exit] = ["main", "exit"].map(|name| program.spelling(runtime, name));
        put!(out, "\tjal\t{main}\n\tnop\n\tmove\t$a0,$v0\n\tj\t{exit}\n\tnop");
        out
    }

    fn atom(&mut self, unit: usize, atom: &Atom<'a>) {
        let program = self.program;
        if atom.section == Section::Code && atom.items.iter().any(|item| matches!(item, Item::Label(_))) {
            self.code.push('\n');
        }
        for item in &atom.items {
            match (atom.section, item) {
                (Section::Constructors(priority), &Item::Value(_, name)) => {
                    self.constructors.push((priority, program.spelling(unit, name)));
                }
                (Section::Destructors(priority), &Item::Value(_, name)) => {
                    self.destructors.push((priority, program.spelling(unit, name)));
                }
                (Section::Code, &Item::Label(name)) => put!(self.code, "{}:", program.label(unit, name)),
                (Section::Code, &Item::Value(_, word)) => put!(self.code, "\t.word\t{}", operands(program, unit, word)),
                (_, &Item::Instruction { mnemonic, operands: "" }) => put!(self.code, "\t{mnemonic}"),
                (_, &Item::Instruction { mnemonic, operands: text }) => {
                    put!(self.code, "\t{mnemonic}\t{}", operands(program, unit, text));
                }
                (Section::Data, item) => self.datum(unit, item),
                _ => {}
            }
        }
    }

    fn datum(&mut self, unit: usize, item: &Item<'a>) {
        match *item {
            Item::Label(name) => put!(self.data, "{}:", self.program.label(unit, name)),
            // SPIM's `.align` would also move the labels just before it.
            Item::Align(log) => self.zeros(self.size.next_multiple_of(1 << log) - self.size),
            Item::Zeros(count) => self.zeros(count),
            Item::Bytes(ref bytes) => self.bytes(bytes),
            Item::Value(size, text) => self.value(unit, size, text),
            Item::Instruction { .. } => {}
        }
    }

    fn zeros(&mut self, count: u64) {
        if count > 0 {
            put!(self.data, "\t.space\t{count}");
            self.size += count;
        }
    }

    /// SPIM reads few escapes rightly.
    fn bytes(&mut self, bytes: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t') && *byte != b'\\';
        let (directive, text) = bytes.strip_suffix(&[0]).map_or((".ascii", bytes), |text| (".asciiz", text));
        if text.iter().all(is_plain) {
            let text = String::from_utf8_lossy(text).replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t");
            put!(self.data, "\t{directive}\t\"{text}\"");
        } else {
            for row in bytes.chunks(16) {
                put!(self.data, "\t.byte\t{}", Vec::from_iter(row.iter().map(u8::to_string)).join(", "));
            }
        }
        self.size += bytes.len() as u64;
    }

    fn value(&mut self, unit: usize, size: u64, text: &'a str) {
        let is_aligned = self.size.is_multiple_of(size);
        let directive = [".byte", ".half", ".word"][size.ilog2() as usize];
        match (integer(text), &Vec::from_iter(pieces(text))[..]) {
            (Some(number), _) if !is_aligned => return self.bytes(&number.to_le_bytes()[..size as usize]),
            (Some(number), _) => put!(self.data, "\t{directive}\t{number}"),
            (None, [_]) if is_aligned && size == 4 => put!(self.data, "\t.word\t{}", self.program.spelling(unit, text)),
            (None, pieces) => {
                let (place, mut operation) = (format!(".Lpatch{}", self.size), "addu");
                put!(self.patches, "\tli\t$t0,0");
                for &(piece, is_name) in pieces {
                    match integer(piece) {
                        _ if is_name => put!(self.patches, "\tla\t$t1,{}", self.program.spelling(unit, piece)),
                        Some(number) => put!(self.patches, "\tli\t$t1,{}", number as i32),
                        None => {
                            operation = if piece.contains('-') { "subu" } else { "addu" };
                            continue;
                        }
                    }
                    put!(self.patches, "\t{operation}\t$t0,$t0,$t1");
                }
                put!(self.patches, "\t{}\t$t0,{place}", ["sb", "ush", "usw"][size.ilog2() as usize]);
                put!(self.data, "{place}:\n\t.space\t{size}\t# {text}");
            }
        }
        self.size += size;
    }
}

/// SPIM spells `name-4` as `name+-4`.
fn operands<'a>(program: &Program<'a>, unit: usize, text: &'a str) -> String {
    let (mut out, mut follows_name) = (String::new(), false);
    for (piece, is_name) in pieces(text) {
        out.push_str(if follows_name && piece == "-" { "+" } else { "" });
        out.push_str(if is_name { program.spelling(unit, piece) } else { piece });
        follows_name = is_name;
    }
    out
}
