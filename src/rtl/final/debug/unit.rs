//! The compilation unit: its files, the front end's entries, and the tables that they need.

use gimli::constants::*;
use hashbrown::{HashMap, HashSet};

use super::{
    Abbreviation, Mark, enter_section, instance_abbreviations, put, write_ranges, write_reference, write_unsigned,
};
use crate::gimple::{Module, Symbol, SymbolData};
use crate::options::Options;
use crate::rtl::r#final::data::Escaped;
use crate::support::debug::{Attribute, DebugInfo, Die};
use crate::support::source::SourceMap;

const VERSION: u8 = 5;

/// Goes before the functions. It leaves the unit's entry open for their instances.
pub fn write_head(
    out: &mut Vec<u8>,
    module: &Module,
    info: &DebugInfo,
    options: &Options,
    sources: &SourceMap,
    address_bytes: u32,
) {
    let folder = options.debug_path(&std::env::current_dir().unwrap_or_default().to_string_lossy());
    let name = options.debug_path(&module.file_name);
    put!(*out, "\t.file\t0 \"{}\" \"{}\"", Escaped(folder.as_bytes()), Escaped(name.as_bytes()));
    let mut files: Vec<_> = info.files.iter().map(|(file, number)| (number, options.debug_path(file))).collect();
    files.sort();
    files.iter().for_each(|(number, file)| put!(*out, "\t.file\t{number} \"{}\"", Escaped(file.as_bytes())));
    enter_section(out, "line");
    put!(*out, ".Ldebug_line:");
    enter_section(out, "rnglists");
    put!(*out, "\t.4byte\t.Ldebug_rnglists_end-.-4\n\t.2byte\t{VERSION}\n\t.byte\t{address_bytes},0\n\t.4byte\t0");
    enter_section(out, "info");
    put!(*out, ".Ldebug_info:\n\t.4byte\t.Ldebug_info_end-.-4\n\t.2byte\t{VERSION}");
    put!(*out, "\t.byte\t{},{address_bytes}\n\t.4byte\t.Ldebug_abbrev", DW_UT_compile.0);

    let has_address =
        |data: &&SymbolData| data.is_defined && data.variable().is_some_and(|it| it.thread_local.is_none());
    let addressable = module.symbols.values().filter(has_address).map(|data| &*data.name).collect();
    let abbreviations = instance_abbreviations().into_iter().zip(1..).collect();
    let mut writer = Writer {
        out,
        info,
        sources,
        address_bytes,
        addressable,
        abbreviations,
        strings: HashMap::new(),
        fields: Fields::default(),
    };
    writer.root(&name, &folder);
    writer.write_tables();
    put!(*out, "\t.text");
}

/// Goes after the functions, which are `printed`.
pub fn write_tail(
    out: &mut Vec<u8>,
    info: &DebugInfo,
    module: &Module,
    printed: impl Iterator<Item = Symbol>,
    address_bytes: u32,
) {
    enter_section(out, "info");
    put!(*out, "\t.byte\t0\n.Ldebug_info_end:");
    enter_section(out, "rnglists");
    put!(*out, ".Ldebug_ranges:");
    let described = printed.filter(|&symbol| info.functions.contains_key(&module.symbols[symbol].name));
    write_ranges(out, address_bytes, described.map(|symbol| (Mark(symbol, Some(0)), Mark(symbol, None))));
    put!(*out, ".Ldebug_rnglists_end:");
}

/// The attributes of the entry being written, whose abbreviation is known only after the last.
#[derive(Default)]
struct Fields {
    forms: Vec<(DwAt, DwForm)>,
    text: Vec<u8>,
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    info: &'a DebugInfo,
    sources: &'a SourceMap,
    address_bytes: u32,
    /// The variables that have an address of their own.
    addressable: HashSet<&'a str>,
    abbreviations: HashMap<Abbreviation, usize>,
    strings: HashMap<&'a str, usize>,
    fields: Fields,
}

impl<'a> Writer<'a> {
    fn root(&mut self, name: &'a str, folder: &'a str) {
        let unit = &self.info.dies[DebugInfo::UNIT];
        unit.attributes.iter().for_each(|(name, value)| self.attribute(*name, value));
        self.text(DW_AT_name, name);
        self.text(DW_AT_comp_dir, folder);
        self.fields.forms.extend([
            (DW_AT_low_pc, DW_FORM_addr),
            (DW_AT_ranges, DW_FORM_sec_offset),
            (DW_AT_stmt_list, DW_FORM_sec_offset),
        ]);
        put!(self.fields.text, "\t.{}byte\t0\n\t.4byte\t.Ldebug_ranges,.Ldebug_line", self.address_bytes);
        self.finish_entry(unit.tag, true);
        unit.children.iter().for_each(|&child| self.entry(child));
    }

    fn entry(&mut self, die: Die) {
        let data = &self.info.dies[die];
        put!(*self.out, ".L{die}:");
        data.attributes.iter().for_each(|(name, value)| self.attribute(*name, value));
        self.finish_entry(data.tag, !data.children.is_empty());
        if !data.children.is_empty() {
            data.children.iter().for_each(|&child| self.entry(child));
            put!(*self.out, "\t.byte\t0");
        }
    }

    fn finish_entry(&mut self, tag: DwTag, has_children: bool) {
        let (Fields { forms, text }, next) = (std::mem::take(&mut self.fields), self.abbreviations.len() + 1);
        put!(*self.out, "\t.uleb128 {}", self.abbreviations.entry((tag, has_children, forms)).or_insert(next));
        self.out.extend(text);
    }

    fn attribute(&mut self, name: DwAt, value: &'a Attribute) {
        let Fields { forms, text } = &mut self.fields;
        match value {
            Attribute::Flag => forms.push((name, DW_FORM_flag_present)),
            Attribute::Unsigned(number) => self.number(name, *number),
            Attribute::Signed(number) => {
                forms.push((name, DW_FORM_sdata));
                put!(*text, "\t.sleb128 {number}");
            }
            Attribute::Text(string) => self.text(name, string),
            Attribute::Reference(die) => {
                forms.push((name, DW_FORM_ref4));
                write_reference(text, *die);
            }
            Attribute::Declared(location) => {
                if let Some((file, line, _)) = self.info.position(self.sources, *location) {
                    self.number(DW_AT_decl_file, file.into());
                    self.number(DW_AT_decl_line, line.into());
                }
            }
            Attribute::Symbol(symbol) if self.addressable.contains(&**symbol) => {
                forms.push((name, DW_FORM_exprloc));
                put!(
                    *text,
                    "\t.byte\t{},{}\n\t.{}byte\t{symbol}",
                    self.address_bytes + 1,
                    DW_OP_addr.0,
                    self.address_bytes
                );
            }
            Attribute::Symbol(_) => {}
        }
    }

    fn number(&mut self, name: DwAt, number: u64) {
        self.fields.forms.push((name, DW_FORM_udata));
        put!(self.fields.text, "\t.uleb128 {number}");
    }

    fn text(&mut self, name: DwAt, string: &'a str) {
        let next = self.strings.len();
        self.fields.forms.push((name, DW_FORM_strp));
        put!(self.fields.text, "\t.4byte\t.Lstring{}", self.strings.entry(string).or_insert(next));
    }

    fn write_tables(self) {
        let out = self.out;
        enter_section(out, "abbrev");
        put!(*out, ".Ldebug_abbrev:");
        for ((tag, has_children, forms), number) in in_order(self.abbreviations) {
            write_unsigned(out, [number as u32, tag.0.into(), has_children.into()]);
            write_unsigned(out, forms.iter().flat_map(|(name, form)| [name.0, form.0]).chain([0, 0]).map(u32::from));
        }
        put!(*out, "\t.byte\t0\n\t.section\t.debug_str,\"MS\",@progbits,1");
        for (string, number) in in_order(self.strings) {
            put!(*out, ".Lstring{number}:\n\t.string\t\"{}\"", Escaped(string.as_bytes()));
        }
    }
}

fn in_order<T>(numbered: HashMap<T, usize>) -> Vec<(T, usize)> {
    let mut list = Vec::from_iter(numbered);
    list.sort_by_key(|&(_, number)| number);
    list
}
