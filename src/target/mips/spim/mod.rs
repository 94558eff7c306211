//! Links a program for SPIM, which loads one file of assembly and knows no sections, local names or relocations.
//!
//! `read` cuts the GNU assembly of each unit into *atoms*: a function, or a variable. `symbols` finds what each name means
//! and gives it one that SPIM accepts. `write` prints the program's atoms, those of the runtime that they reach, and the
//! code that starts the program.

mod read;
mod symbols;
mod write;

use crate::diagnostics::Message;
use crate::target::toolchain::TextLinker;
use symbols::Program;

/// The first line of a linked program.
const HEADING: &str = "# MIPS assembly for SPIM, written by rgcc.";

pub static LINKER: TextLinker = TextLinker {
    runtime: "#include <runtime/all.c>\n",
    runtime_flags: &["-Os", "-std=gnu17", "-fno-builtin", "-fno-math-errno"],
    heading: HEADING,
    link,
};

fn link(units: &[String], runtime: &str, is_whole: bool) -> Result<String, Message> {
    let texts = units.iter().map(String::as_str).chain([runtime]);
    let program = Program::new(texts.map(read::unit).collect::<Result<_, _>>()?, is_whole)?;
    Ok(write::program(&program))
}
