//! Prints the contents of variables.

use super::put;
use crate::gimple::{Datum, Module, Variable};
use crate::rtl::emit::label_name;
use crate::target::Target;
use std::fmt::{self, Write};

/// Bytes as the inside of a string for the assembler.
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b'"' | b'\\' => write!(out, "\\{}", char::from(byte)),
            b'\n' => out.write_str("\\n"),
            b'\t' => out.write_str("\\t"),
            b' '..=b'~' => out.write_char(byte.into()),
            _ => write!(out, "\\{byte:03o}"),
        })
    }
}

/// `align` is that of the variable's type, which hints at the width of its numbers.
pub fn write_contents(out: &mut Vec<u8>, module: &Module, target: &dyn Target, variable: &Variable, align: u64) {
    let mut end = 0;
    for (offset, datum) in &variable.initializer {
        write_zeros(out, offset - end);
        end = offset + write_datum(out, module, target, datum, align);
    }
    write_zeros(out, variable.size.unwrap_or(0).saturating_sub(end));
}

/// Returns its size.
fn write_datum(out: &mut Vec<u8>, module: &Module, target: &dyn Target, datum: &Datum, align: u64) -> u64 {
    match *datum {
        Datum::Bytes(ref bytes) => {
            match bytes.split_last() {
                _ if align > 1 || bytes.len() == 1 => write_numbers(out, target, bytes, align),
                Some((0, text)) => put!(*out, "\t.string\t\"{}\"", Escaped(text)),
                _ => put!(*out, "\t.ascii\t\"{}\"", Escaped(bytes)),
            }
            bytes.len() as u64
        }
        Datum::Address { symbol, offset } => {
            write_address(out, target, &module.symbols[symbol].name, offset);
            target.layout().pointer.bytes().into()
        }
        Datum::Label { function, label, base, offset, bytes } => {
            let directive = target.assembler().integers[bytes.ilog2() as usize];
            let base = base.map_or_else(String::new, |base| format!("-{}", label_name(function, base)));
            put!(*out, "\t{directive}\t{}{base}{}", label_name(function, label), Offset(offset));
            bytes.into()
        }
    }
}

pub fn write_zeros(out: &mut Vec<u8>, count: u64) {
    if count > 0 {
        put!(*out, "\t.zero\t{count}");
    }
}

pub fn write_address(out: &mut Vec<u8>, target: &dyn Target, name: &str, offset: i64) {
    let directive = target.assembler().integers[target.layout().pointer.bytes().ilog2() as usize];
    put!(*out, "\t{directive}\t{name}{}", Offset(offset));
}

/// Writes integers of at most `widest` bytes.
pub fn write_numbers(out: &mut Vec<u8>, target: &dyn Target, mut bytes: &[u8], widest: u64) {
    let layout = target.layout();
    while !bytes.is_empty() {
        let width = bytes.len().min(widest.min(layout.word.bytes().into()) as usize).ilog2();
        let (number, rest) = bytes.split_at(1 << width);
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let value = if layout.big_endian { number.iter().fold(0, append) } else { number.iter().rfold(0, append) };
        let unused = 64 - (8 << width);
        put!(*out, "\t{}\t{}", target.assembler().integers[width as usize], (value << unused).cast_signed() >> unused);
        bytes = rest;
    }
}

struct Offset(i64);

impl fmt::Display for Offset {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == 0 { Ok(()) } else { write!(out, "{:+}", self.0) }
    }
}
