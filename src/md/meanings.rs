//! What `-fmd-emulate` adds to a program: the C function of each `define_meaning`, counters of emulated instructions,
//! and variables for emulated registers.
//!
//! All of it is C that goes before the unit's own text. Its symbols are weak, so that a program has one of each.

use std::fmt::Write;

use super::Machine;
use super::error::{Arguments, Checked, fault};
use super::iterators::Instance;
use super::template::TemplateReader;
use super::text::Text;
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Code, InsnCode, Reg, RegSet};

/// A `define_meaning`.
pub struct Meaning {
    is_volatile: bool,
    number: i64,
    /// What the description calls the function, and its definition.
    name: String,
    definition: Text,
}

impl Meaning {
    fn symbol(&self) -> String {
        format!("__rgcc_meaning_{}{}", if self.is_volatile { "v" } else { "" }, self.number)
    }
}

impl Machine {
    pub(super) fn read_meaning(&self, mut form: Arguments, instance: Instance) -> Checked<Meaning> {
        let (code, block) =
            (form.node(translatable!("the code of an unspec"))?, form.text(translatable!("a C function in braces"))?);
        let number =
            TemplateReader { machine: self, instance, operands: Vec::new(), allows_repeats: true }.integer(code)?;
        let constant = instance.resolve(code.raw(), code.location)?;
        let is_volatile = self.enums.get("unspecv").is_some_and(|names| names.iter().any(|name| **name == *constant));
        let text = Text::of(block, instance)?;
        let definition =
            text.string.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(&text.string).trim();
        let head = definition.split_once('(').map(|(head, _)| head.trim_end());
        let name = head
            .and_then(|head| head.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next())
            .filter(|it| !it.is_empty());
        let name = name
            .ok_or_else(|| fault(block.location, msg!("expected {0}", translatable!("a C function in braces"))))?
            .into();
        form.finish().map(|()| Meaning { is_volatile, number, name, definition: text.part(definition) })
    }

    /// The name of the function that does what an `unspec` or `unspec_volatile` does.
    pub fn meaning_symbol(&self, code: Code, number: u32) -> Option<String> {
        let is_volatile = code == Code::UnspecVolatile && self.enums.contains_key("unspecv");
        self.meanings
            .iter()
            .find(|it| it.is_volatile == is_volatile && it.number == i64::from(number))
            .map(Meaning::symbol)
    }

    /// The name of the 64-bit counter of an overlay's instruction.
    pub fn counter_symbol(&self, code: InsnCode) -> String {
        format!("__rgcc_count_{}", code.as_u32())
    }

    pub fn has_emulable_parts(&self) -> bool {
        self.has_emulable_parts
    }

    /// The fixed registers of the banks that overlays and emulated files define.
    fn emulated_registers(&self) -> RegSet {
        let forms = self.description.forms.iter().filter(|form| form.is_emulable);
        let banks = forms.filter_map(|form| match form.node.form()? {
            ("define_registers", [name, ..]) => self.registers().class(name.raw()),
            _ => None,
        });
        banks.fold(RegSet::EMPTY, |all, bank| all | bank) & self.registers().fixed
    }

    /// The name of the 64-bit variable that stands for a register under emulation, if one does.
    pub fn register_symbol(&self, reg: Reg) -> Option<String> {
        let is_emulated = self.registers().fixed.contains(reg) && self.emulated_registers().contains(reg);
        is_emulated.then(|| format!("__rgcc_register_{}", reg.as_u32()))
    }

    /// The C that goes before the file `name`.
    pub fn emulation_prelude(&self, name: &str, counts: bool) -> String {
        const WEAK: &str = "__attribute__ ((__weak__))";
        let mut out = String::from("# 1 \"<emulation>\" 3\n");
        for symbol in self.emulated_registers().iter().filter_map(|reg| self.register_symbol(reg)) {
            _ = writeln!(out, "{WEAK} unsigned long long {symbol};");
        }
        if counts {
            let is_new = |&code: &InsnCode| self.pattern(code).is_emulable && self.is_instruction(code);
            let mut prints = String::new();
            for code in self.codes().filter(is_new) {
                let (counter, title) = (self.counter_symbol(code), self.title(code));
                _ = writeln!(out, "{WEAK} unsigned long long {counter};");
                _ = writeln!(
                    prints,
                    "if ({counter}) __rgcc_printf (\"%12llu %s\\n\", {counter}, {title:?}); {counter} = 0;"
                );
            }
            _ = writeln!(out, "extern int __rgcc_printf (const char *, ...) __asm__ (\"printf\");");
            _ = writeln!(out, "{WEAK} __attribute__ ((__destructor__)) void __rgcc_print_counts (void) {{\n{prints}}}");
        }
        for meaning in &self.meanings {
            let Meaning { name, definition, .. } = meaning;
            let (file, line) =
                self.description.sources.position(definition.location(0)).map_or(("", 1), |it| (it.file, it.line));
            _ = writeln!(
                out,
                "#define {name} {}\n# {line} {file:?} 3\n{WEAK} {}\n#undef {name}",
                meaning.symbol(),
                definition.string
            );
        }
        out + &format!("# 1 {name:?}\n")
    }
}
