//! Prints one function: its directives, labels, insns and literals.

use super::debug::Tracker;
use super::jumps::Addresses;
use super::sections::{self, Section};
use super::unwind::Unwinder;
use super::{data, put, unit};
use crate::diagnostics::{Diagnostic, Message};
use crate::gimple::{AsmData, Symbol};
use crate::md::Placement;
use crate::pipeline::PassContext;
use crate::rtl::{Code, Function, Insn, InsnCode, InsnKind, LiteralContents, Pool, Rtx, reject_insn};
use crate::support::cfg::Block;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::support::side_table;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;
use std::cell::Cell;
use std::fmt;

/// The label of a block: its prefix, its function and the block.
#[derive(Clone, Copy)]
struct Label(&'static str, Symbol, Block);

fn label_prefix(cx: &PassContext) -> &'static str {
    cx.target.dialect().map_or(".L", |dialect| dialect.label_prefix())
}

impl fmt::Display for Label {
    /// Tests that were written for GCC expect digits alone, which three for the block keep unique.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (function, block) = (self.1.as_u32(), self.2.as_u32());
        write!(out, "{}{function}{}{block:03}", self.0, if block < 1000 { "" } else { "_" })
    }
}

/// The insn being printed.
struct Spot<'a> {
    prefix: &'static str,
    function: Symbol,
    insn: Insn,
    successors: &'a [Block],
    addresses: Option<&'a Addresses>,
    lacked_addresses: &'a Cell<bool>,
    /// Whether the text depends on where the insn stands, and not only on its pattern.
    is_particular: Cell<bool>,
}

impl Placement for Spot<'_> {
    fn write_name(&self, pool: &Pool, x: Rtx, out: &mut String) {
        match pool.as_symbol(x) {
            Some(symbol) => out.push_str(&symbol.name),
            None => {
                self.is_particular.set(true);
                _ = fmt::write(
                    out,
                    format_args!("{}", Label(self.prefix, self.function, self.successors[pool.number(x) as usize])),
                )
            }
        }
    }

    fn distance_to(&self, pool: &Pool, label: Rtx) -> i64 {
        self.lacked_addresses.set(self.addresses.is_none());
        let known = self.addresses.zip(pool.successor_in(label));
        known.map_or(0, |(addresses, number)| addresses.distance(self.insn, self.successors[number]))
    }

    fn unique_number(&self) -> u64 {
        self.is_particular.set(true);
        // Cantor's pairing.
        let (function, insn) = (u64::from(self.function.as_u32()), u64::from(self.insn.as_u32()));
        (function + insn) * (function + insn + 1) / 2 + insn
    }
}

/// Sets the context's assembly. Returns false if that needed addresses, and there were none.
pub fn write(
    cx: &mut PassContext,
    func: &mut Function,
    delayed: &EntitySet<Insn>,
    addresses: Option<&Addresses>,
) -> bool {
    let (symbol, assembler) = (&cx.module.symbols[func.symbol], cx.target.assembler());
    let mut out = Vec::with_capacity(32 * func.insn_count());
    if let Some(dialect) = cx.target.dialect() {
        let is_complete = write_body(cx, func, delayed, addresses, &mut None, &mut out);
        cx.assembly = dialect.write_function(cx, func, &out);
        return is_complete;
    }
    put!(out, "{}", Section::of_function(symbol, cx.options));
    put!(out, "\t.align\t{}", symbol.align.max(assembler.function_align).log2());
    unit::write_binding(&mut out, symbol);
    put!(out, "\t.type\t{0}, @function\n{0}:", symbol.name);
    let mut tracker = Tracker::start(cx, func.symbol, &mut out);
    let is_complete = write_body(cx, func, delayed, addresses, &mut tracker, &mut out);
    tracker.iter_mut().for_each(|tracker| tracker.end(&mut out));
    put!(out, "\t.size\t{0}, .-{0}", symbol.name);
    write_literals(cx, func, &mut out);
    tracker.into_iter().for_each(|tracker| tracker.describe(func, &mut out));
    cx.assembly = out;
    is_complete
}

fn write_body(
    cx: &mut PassContext,
    func: &mut Function,
    delayed: &EntitySet<Insn>,
    addresses: Option<&Addresses>,
    tracker: &mut Option<Tracker>,
    out: &mut Vec<u8>,
) -> bool {
    let mut unwinder = Unwinder::start(cx, func, out);
    let [verbatim, not_verbatim] = cx.target.assembler().verbatim_code.unwrap_or_default();
    out.extend(verbatim.as_bytes());
    write_orphan_labels(func, out);
    let (is_named, lacked_addresses) = (named_blocks(func), &Cell::new(false));
    let mut text = String::new();
    // Where each pattern's text already stands. After allocation, many insns are alike.
    let mut printed = side_table::<Rtx, Option<(InsnCode, u32, u32)>>(func.pool.count());
    for block in func.layout.clone() {
        if is_named[block] {
            put!(*out, "{}:", Label(label_prefix(cx), func.symbol, block));
        }
        if let Some(name) = &func[block].label {
            put!(*out, "{name}:");
        }
        if let Some(unwinder) = &mut unwinder {
            unwinder.enter(block, out);
        }
        let successors: SmallVec<[Block; 2]> = func.cfg.successors(block).collect();
        for position in 0..func[block].insns.len() {
            let insn = printed_at(&func[block].insns, position, delayed);
            let is_particular = Cell::new(func[insn].kind != InsnKind::Plain);
            let spot = Spot {
                prefix: label_prefix(cx),
                function: func.symbol,
                insn,
                successors: &successors,
                addresses,
                lacked_addresses,
                is_particular,
            };
            if let Some(tracker) = tracker.as_mut().filter(|_| !is_marker(func, insn)) {
                tracker.advance(func, func[insn].origin, out);
            }
            let start = out.len();
            if let InsnKind::Asm(asm) = &func[insn].kind {
                let asm = asm.clone();
                if let Err(message) = write_asm(cx, func, &asm, &spot, out) {
                    cx.report(Diagnostic::error(func[insn].origin.location, message));
                }
                cx.note_printed(func, insn, start..out.len());
                continue;
            }
            let code = cx.target.machine().recognize_insn(func, insn);
            let pattern = func[insn].pattern;
            if let Some((_, start, end)) = printed[pattern].filter(|it| Some(it.0) == code) {
                out.extend_from_within(start as usize..end as usize);
            } else {
                text.clear();
                write_insn(cx, func, &spot, &mut text);
                let (start, end) = (out.len() as u32, u32::try_from(out.len() + text.len()).ok());
                printed[pattern] = code.zip(end).filter(|_| !spot.is_particular.get()).map(|it| (it.0, start, it.1));
                out.extend_from_slice(text.as_bytes());
            }
            cx.note_printed(func, insn, start..out.len());
            if let Some(unwinder) = &mut unwinder {
                unwinder.step(func, insn, out);
            }
        }
    }
    out.extend(not_verbatim.as_bytes());
    if unwinder.is_some() {
        put!(*out, "\t.cfi_endproc");
    }
    !lacked_addresses.get()
}

/// An insn in a delay slot changes places with its owner.
fn printed_at(insns: &[Insn], position: usize, delayed: &EntitySet<Insn>) -> Insn {
    match position.checked_sub(1).map(|before| insns[before]) {
        Some(before) if delayed.contains(before) => before,
        _ => insns[position + usize::from(delayed.contains(insns[position]))],
    }
}

/// Data may still refer to a label whose block is gone.
fn write_orphan_labels(func: &Function, out: &mut Vec<u8>) {
    if !func.labels.is_empty() {
        let placed: hashbrown::HashSet<_> =
            func.layout.iter().filter_map(|&block| func[block].label.as_ref()).collect();
        func.labels.iter().filter(|name| !placed.contains(name)).for_each(|name| put!(*out, "{name}:"));
    }
}

/// The blocks that something jumps to.
fn named_blocks(func: &Function) -> SecondaryMap<Block, bool> {
    let mut is_named = side_table(func.cfg.block_count());
    for &block in &func.layout {
        let Some(jump) = func.terminator(block) else { continue };
        let is_branch = func[jump].kind == InsnKind::Jump && func.pool.successor_in(func[jump].pattern).is_some();
        func.cfg.successors(block).take(if is_branch { 1 } else { usize::MAX }).for_each(|next| is_named[next] = true);
    }
    is_named
}

/// Whether the insn only tells passes something, and prints nothing.
fn is_marker(func: &Function, insn: Insn) -> bool {
    matches!(func.pool.code(func[insn].pattern), Code::Use | Code::Clobber)
}

fn write_insn(cx: &PassContext, func: &mut Function, spot: &Spot, out: &mut String) {
    let machine = cx.target.machine();
    let Some(code) = machine.recognize_insn(func, spot.insn) else {
        if !is_marker(func, spot.insn) {
            reject_insn(machine, func, spot.insn);
        }
        return;
    };
    let pattern = func[spot.insn].pattern;
    machine.write_insn(func, code, pattern, spot, out);
    if let Some(prefix) = cx.target.assembler().omitted_prefix {
        let lines = out.lines().map(|line| line.trim_start_matches('\t'));
        *out = lines.flat_map(|line| ["\t", line.strip_prefix(prefix).unwrap_or(line), "\n"]).collect();
    }
    if cx.options.dumps.annotate_assembly
        && let Some(end) = out.find('\n')
    {
        out.insert_str(
            end,
            &format!("\t{} {}", cx.target.assembler().comment, machine.annotation(func, code, pattern)),
        );
    }
}

fn write_asm(
    cx: &PassContext,
    func: &mut Function,
    asm: &AsmData,
    spot: &Spot,
    out: &mut Vec<u8>,
) -> Result<(), Message> {
    if asm.template.is_empty() {
        return Ok(());
    }
    let (pattern, pool) = (func[spot.insn].pattern, &mut func.pool);
    let values = pool.elements(pattern).filter(|&element| pool.code(element) != Code::Clobber);
    let mut operands: Vec<Rtx> = values.map(|element| pool.operand(element, 0)).collect();
    operands.extend((1..=asm.labels).map(|number| pool.numbered(Code::Successor, Mode::VOID, &[], number)));
    let [verbatim, not_verbatim] = cx.target.assembler().verbatim_code.unwrap_or_default();
    out.extend(not_verbatim.as_bytes());
    // With a line marker, the assembler's messages point into the source.
    let position = cx.sources.position(func[spot.insn].origin.location);
    if let Some(position) = &position {
        put!(*out, "# {} \"{}\" 1", position.line, data::Escaped(position.file.as_bytes()));
    }
    out.push(b'\t');
    for chunk in asm.template.utf8_chunks() {
        let mut text = String::new();
        if !asm.is_basic {
            cx.target.machine().write_template(func, chunk.valid(), &operands, spot, &mut text)?;
        }
        out.extend([if asm.is_basic { chunk.valid() } else { &text }.as_bytes(), chunk.invalid()].concat());
    }
    out.extend(if position.is_some() { &b"\n# 0 \"\" 2\n"[..] } else { b"\n" });
    out.extend(verbatim.as_bytes());
    Ok(())
}

fn write_literals(cx: &PassContext, func: &Function, out: &mut Vec<u8>) {
    if func.literals.is_empty() {
        return;
    }
    let mut owners = hashbrown::HashMap::new();
    for &block in &func.layout {
        let elements = func.terminator(block).into_iter().flat_map(|jump| func.pool.elements(func[jump].pattern));
        let used = elements.filter_map(|element| func.pool.unpack(element, Code::Use));
        owners.extend(used.filter_map(|[table]| func.pool.as_symbol(table)).map(|table| (&table.name, block)));
    }
    for literal in &func.literals {
        let name = &literal.name;
        match &literal.contents {
            &LiteralContents::Constant { mode, value } => write_constant(cx, &func.pool, name, mode, value, out),
            LiteralContents::JumpTable(entries) => {
                // A table's address may outlive its jump.
                let successors = owners.get(name).map(|&block| Vec::from_iter(func.cfg.successors(block)));
                let labels = successors.iter().flat_map(|blocks| entries.iter().map(|&number| blocks[number as usize]));
                write_jump_table(cx, func.symbol, name, labels, out);
            }
        }
    }
}

fn write_constant(cx: &PassContext, pool: &Pool, name: &str, mode: Mode, value: Rtx, out: &mut Vec<u8>) {
    let elements = if pool.code(value) == Code::ConstVector { pool.operands(value) } else { &[value][..] };
    let (size, element) = (u64::from(mode.bytes()), mode.element());
    let (base, offset) = pool.split_offset(value);
    let section = if pool.as_symbol(base).is_some() {
        sections::with_addresses(cx.target)
    } else {
        Section::of_constant(size, cx.target)
    };
    put!(*out, "{section}\n\t.align\t{}\n{name}:", Align::of(size).log2());
    if let Some(symbol) = pool.as_symbol(base) {
        return data::write_address(out, cx.target, &symbol.name, offset);
    }
    let mut bytes = Vec::new();
    for &x in elements {
        let bits = pool.constant_bits(x, element);
        let bits = bits.unwrap_or_else(|| cx.target.machine().reject_rtl("a literal is no constant of its mode"));
        let own = bits.to_le_bytes().into_iter().take(element.bytes() as usize);
        if pool.big_endian { bytes.extend(own.rev()) } else { bytes.extend(own) }
    }
    data::write_numbers(out, cx.target, &bytes, size);
}

fn write_jump_table(
    cx: &PassContext,
    function: Symbol,
    name: &str,
    blocks: impl Iterator<Item = Block>,
    out: &mut Vec<u8>,
) {
    let machine = cx.target.machine();
    let size = machine.mode("CASE_VECTOR_MODE").unwrap_or(machine.pointer_mode()).bytes();
    let is_relative = machine.is_set("CASE_VECTOR_PC_RELATIVE");
    let (directive, minus) = (cx.target.assembler().integers[size.ilog2() as usize], format!("-{name}"));
    put!(*out, "{}", Section::of_table(&cx.module.symbols[function], is_relative, cx.options, cx.target));
    put!(*out, "\t.align\t{}\n{name}:", size.ilog2());
    for block in blocks {
        put!(
            *out,
            "\t{directive}\t{}{}",
            Label(label_prefix(cx), function, block),
            if is_relative { &minus } else { "" }
        );
    }
}
