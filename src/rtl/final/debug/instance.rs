//! Follows a function as it is printed: marks each change of line and of scope, then describes the scopes found.

use cranelift_entity::packed_option::PackedOption;
use gimli::constants::*;
use hashbrown::HashMap;

use super::{Mark, Shape, enter_section, put, write_ranges, write_reference, write_unsigned};
use crate::gimple::Symbol;
use crate::pipeline::PassContext;
use crate::rtl::Function;
use crate::support::debug::{DebugInfo, Die, FrameVariable};
use crate::support::origin::{InlineSite, Origin};
use crate::support::source::{Location, SourceMap};

/// One copy of a function or of a block in it.
type Key = (PackedOption<InlineSite>, Die);

/// Scopes are numbered as they are found, so the function's own is 0 and a parent comes before its children.
struct Scope {
    key: Key,
    parent: usize,
    children: Vec<usize>,
    /// From one mark to another.
    ranges: Vec<(u32, Option<u32>)>,
    variables: Vec<FrameVariable<i64>>,
}

pub struct Tracker<'a> {
    info: &'a DebugInfo,
    sources: &'a SourceMap,
    symbol: Symbol,
    address_bytes: u32,
    scopes: Vec<Scope>,
    numbers: HashMap<Key, usize>,
    current: usize,
    marks: u32,
    last: Origin,
    last_position: Option<(u32, u32, u32)>,
    /// The location that the prologue has, until other code is reached.
    prologue: Option<Location>,
}

impl<'a> Tracker<'a> {
    /// `None` for a function that has no description.
    pub fn start(cx: &PassContext<'a>, symbol: Symbol, out: &mut Vec<u8>) -> Option<Self> {
        let (info, data) = (cx.module.debug_info.as_deref()?, &cx.module.symbols[symbol]);
        let key = (None.into(), *info.functions.get(&data.name)?);
        let mut tracker = Self {
            info,
            sources: cx.sources,
            symbol,
            address_bytes: cx.target.layout().pointer.bytes(),
            scopes: vec![Scope { key, parent: 0, children: Vec::new(), ranges: Vec::new(), variables: Vec::new() }],
            numbers: [(key, 0)].into_iter().collect(),
            current: 0,
            marks: 0,
            last: data.location.into(),
            last_position: None,
            prologue: Some(data.location),
        };
        put!(*out, "{}:", Mark(symbol, Some(0)));
        tracker.write_line(data.location, false, out);
        Some(tracker)
    }

    /// Goes before each instruction. One without a location belongs with the one before.
    pub fn advance(&mut self, func: &Function, origin: Origin, out: &mut Vec<u8>) {
        if origin.location == Location::UNKNOWN || std::mem::replace(&mut self.last, origin) == origin {
            return;
        }
        let scope = self.scope_of(func, origin);
        if scope != self.current {
            self.marks += 1;
            put!(*out, "{}:", Mark(self.symbol, Some(self.marks)));
            self.move_to(scope, Some(self.marks));
            self.last_position = None;
        }
        let ends_prologue = self.prologue.take_if(|location| *location != origin.location).is_some();
        self.write_line(origin.location, ends_prologue, out);
    }

    fn write_line(&mut self, location: Location, ends_prologue: bool, out: &mut Vec<u8>) {
        let position = self.info.position(self.sources, location);
        let previous = std::mem::replace(&mut self.last_position, position);
        if let Some((file, line, column)) = position.filter(|_| position != previous || ends_prologue) {
            put!(*out, "\t.loc\t{file} {line} {column}{}", if ends_prologue { " prologue_end" } else { "" });
        }
    }

    /// Ends the ranges of the scopes that are left, and starts those of the scopes that are entered.
    fn move_to(&mut self, scope: usize, mark: Option<u32>) {
        let (mut left, mut entered) = (std::mem::replace(&mut self.current, scope), scope);
        while left != entered {
            if left > entered {
                self.scopes[left].ranges.last_mut().expect("an open scope has a range").1 = mark;
                left = self.scopes[left].parent;
            } else {
                self.scopes[entered].ranges.extend(mark.map(|start| (start, None)));
                entered = self.scopes[entered].parent;
            }
        }
    }

    fn scope_of(&mut self, func: &Function, origin: Origin) -> usize {
        let function = match origin.site.expand().map(|site| &func.inline_sites[site]) {
            None => self.scopes[0].key.1,
            Some(site) if let Some(&die) = self.info.functions.get(&site.callee) => die,
            Some(site) => return self.scope_of(func, site.call),
        };
        // A macro's argument has one location, wherever it is used.
        let is_inside = |&block: &Die| {
            let enclosing = |&die: &Die| Some(self.info.dies[die].parent).filter(|_| die != DebugInfo::UNIT);
            std::iter::successors(Some(block), enclosing).any(|die| die == function)
        };
        let block = self.info.scopes.get(&origin.location).copied().filter(is_inside);
        self.number(func, (origin.site, block.unwrap_or(function)))
    }

    fn number(&mut self, func: &Function, key: Key) -> usize {
        if let Some(&number) = self.numbers.get(&key) {
            return number;
        }
        let (site, data) = (key.0, &self.info.dies[key.1]);
        let parent = match site.expand() {
            Some(site) if data.tag == DW_TAG_subprogram => self.scope_of(func, func.inline_sites[site].call),
            _ => self.number(func, (site, data.parent)),
        };
        let number = self.scopes.len();
        self.scopes.push(Scope { key, parent, children: Vec::new(), ranges: Vec::new(), variables: Vec::new() });
        self.scopes[parent].children.push(number);
        self.numbers.insert(key, number);
        number
    }

    /// Goes after the last instruction.
    pub fn end(&mut self, out: &mut Vec<u8>) {
        put!(*out, "{}:", Mark(self.symbol, None));
        self.move_to(0, None);
    }

    /// Appends the instance to the unit's entries. This leaves the function's section.
    pub fn describe(mut self, func: &Function, out: &mut Vec<u8>) {
        for variable in &func.variables {
            if let Some(&scope) = self.numbers.get(&(variable.site, self.info.dies[variable.die].parent)) {
                self.scopes[scope].variables.push(*variable);
            }
        }
        let mark = |number| Mark(self.symbol, number);
        enter_section(out, "rnglists");
        for (number, scope) in self.scopes.iter().enumerate().skip(1) {
            put!(*out, ".Lranges{}_{number}:", self.symbol.as_u32());
            write_ranges(
                out,
                self.address_bytes,
                scope.ranges.iter().map(|&(start, end)| (mark(Some(start)), mark(end))),
            );
        }
        enter_section(out, "info");
        self.write_scope(func, 0, out);
    }

    fn write_scope(&self, func: &Function, number: usize, out: &mut Vec<u8>) {
        let scope = &self.scopes[number];
        let (site, die) = scope.key;
        let call = site
            .expand()
            .filter(|_| self.info.dies[die].tag == DW_TAG_subprogram)
            .map(|site| func.inline_sites[site].call);
        if number == 0 {
            write_start(out, Shape::Function, die);
            put!(*out, "\t.{}byte\t{},{}", self.address_bytes, Mark(self.symbol, Some(0)), Mark(self.symbol, None));
            match func.frame_base {
                None => put!(*out, "\t.byte\t1,{}", DW_OP_call_frame_cfa.0),
                // An offset of fixed size keeps the expression's length known.
                Some((reg, offset)) => {
                    put!(*out, "\t.byte\t9,{},{reg},0,{}", DW_OP_bregx.0, DW_OP_const4s.0);
                    put!(*out, "\t.4byte\t{offset}\n\t.byte\t{}", DW_OP_plus.0);
                }
            }
        } else {
            write_start(out, if call.is_some() { Shape::InlinedCall } else { Shape::Block }, die);
            put!(*out, "\t.4byte\t.Lranges{}_{number}", self.symbol.as_u32());
        }
        if let Some(call) = call {
            let (file, line, column) = self.info.position(self.sources, call.location).unwrap_or_default();
            write_unsigned(out, [file, line, column]);
        }
        scope.variables.iter().for_each(|variable| self.write_variable(variable, out));
        scope.children.iter().for_each(|&child| self.write_scope(func, child, out));
        put!(*out, "\t.byte\t0");
    }

    fn write_variable(&self, variable: &FrameVariable<i64>, out: &mut Vec<u8>) {
        let is_parameter = self.info.dies[variable.die].tag == DW_TAG_formal_parameter;
        write_start(out, if is_parameter { Shape::Parameter } else { Shape::Variable }, variable.die);
        // Seven bits a byte, and one for the sign.
        let offset_bytes = (i64::BITS + 1 - (variable.place ^ (variable.place >> 63)).leading_zeros()).div_ceil(7);
        put!(
            *out,
            "\t.byte\t{},{}\n\t.sleb128 {}",
            1 + offset_bytes + u32::from(variable.is_indirect),
            DW_OP_fbreg.0,
            variable.place
        );
        if variable.is_indirect {
            put!(*out, "\t.byte\t{}", DW_OP_deref.0);
        }
    }
}

fn write_start(out: &mut Vec<u8>, shape: Shape, origin: Die) {
    put!(*out, "\t.byte\t{}", shape as u8);
    write_reference(out, origin);
}
