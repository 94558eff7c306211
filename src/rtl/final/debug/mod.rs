//! Writes DWARF 5 for `-g`. The assembler makes the line table from `.loc`, and the call frames from `.cfi`.
//!
//! `unit` writes the front end's entries, which describe each function once and without code. Each function that is
//! printed then appends an *instance*: its code ranges, inlined calls and variables, which refer to those entries.
//! Instances have a fixed set of abbreviations, so that functions can be printed in any order.
//!
//! The linker may shorten code, so addresses are always whole relocations, never LEB128 differences.
//! Checked by: `tests/programs/debugging.rs`, under GDB.

mod instance;
mod unit;

use std::fmt;

use gimli::constants::*;

pub use instance::Tracker;
pub use unit::{write_head, write_tail};

use super::put;
use crate::gimple::Symbol;
use crate::support::debug::Die;

/// The kinds of entry in an instance. Their abbreviations are numbered from 1 in this order.
#[derive(Clone, Copy)]
enum Shape {
    Function = 1,
    InlinedCall,
    Block,
    Parameter,
    Variable,
}

/// A tag, whether it has children, and its attributes.
type Abbreviation = (DwTag, bool, Vec<(DwAt, DwForm)>);

fn instance_abbreviations() -> [Abbreviation; 5] {
    let (origin, ranges) = ((DW_AT_abstract_origin, DW_FORM_ref4), (DW_AT_ranges, DW_FORM_sec_offset));
    let bounds = [(DW_AT_low_pc, DW_FORM_addr), (DW_AT_high_pc, DW_FORM_addr)];
    let call = [DW_AT_call_file, DW_AT_call_line, DW_AT_call_column].map(|name| (name, DW_FORM_udata));
    let placed = vec![origin, (DW_AT_location, DW_FORM_exprloc)];
    [
        (DW_TAG_subprogram, true, [&[origin][..], &bounds, &[(DW_AT_frame_base, DW_FORM_exprloc)]].concat()),
        (DW_TAG_inlined_subroutine, true, [&[origin, ranges][..], &call].concat()),
        (DW_TAG_lexical_block, true, vec![origin, ranges]),
        (DW_TAG_formal_parameter, false, placed.clone()),
        (DW_TAG_variable, false, placed),
    ]
}

/// A place in a function's code. Mark 0 is its start, and `None` is its end.
#[derive(Clone, Copy)]
struct Mark(Symbol, Option<u32>);

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.1 {
            Some(number) => write!(out, ".Lmark{}_{number}", self.0.as_u32()),
            None => write!(out, ".Lend{}", self.0.as_u32()),
        }
    }
}

fn enter_section(out: &mut Vec<u8>, name: &str) {
    put!(*out, "\t.section\t.debug_{name},\"\",@progbits");
}

/// Some assemblers take only one to a directive.
fn write_unsigned(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = u32>) {
    numbers.into_iter().for_each(|number| put!(*out, "\t.uleb128 {number}"));
}

fn write_reference(out: &mut Vec<u8>, die: Die) {
    put!(*out, "\t.4byte\t.L{die}-.Ldebug_info");
}

fn write_ranges(out: &mut Vec<u8>, address_bytes: u32, ranges: impl Iterator<Item = (Mark, Mark)>) {
    for (start, end) in ranges {
        put!(*out, "\t.byte\t{}\n\t.{address_bytes}byte\t{start},{end}", DW_RLE_start_end.0);
    }
    put!(*out, "\t.byte\t{}", DW_RLE_end_of_list.0);
}
