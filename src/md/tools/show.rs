//! `list` and `show`: finds patterns by name, mnemonic or extension, and prints them with their iterators expanded.

use std::fmt::Write;

use wildmatch::WildMatch;

use crate::diagnostics::{msg, translatable};
use crate::md::Machine;
use crate::md::error::{Error, unknown_name};
use crate::md::output::Output;
use crate::md::pattern::{Pattern, PatternKind};
use crate::md::sexpr::{Node, NodeKind};
use crate::md::template::{Template, TemplateKind};
use crate::md::text::Text;
use crate::rtl::{Code, InsnCode};
use crate::support::mode::Mode;
use crate::support::source::Location;

/// Templates up to this many characters stay on one line.
const LINE_WIDTH: usize = 72;

/// Which patterns a command is about. Each word may use `*` for any text.
#[derive(Default)]
pub struct Selection<'a> {
    /// A pattern's name, a mnemonic or an extension; any of them if there are several, and all patterns if there are none.
    pub words: &'a [String],
    pub only_overlays: bool,
    pub includes_disabled: bool,
}

impl Machine {
    /// It is an error if a word selects nothing.
    pub fn select(&self, selection: &Selection) -> Result<Vec<InsnCode>, Error> {
        let in_scope = |it: &Pattern| {
            (selection.includes_disabled || it.is_active()) && (it.is_from_overlay() || !selection.only_overlays)
        };
        let mut codes: Vec<_> = self.codes().filter(|&code| in_scope(self.pattern(code))).collect();
        let mut chosen = Vec::new();
        for word in selection.words {
            let by = |test: &dyn Fn(&Pattern) -> bool| {
                Vec::from_iter(codes.iter().copied().filter(|&code| test(self.pattern(code))))
            };
            let mut found = by(&|it| {
                *it.name == **word || it.name.strip_prefix('*') == Some(word) || self.place_of(it.location) == *word
            });
            if found.is_empty() {
                let glob = WildMatch::new(word);
                found = by(&|it| {
                    glob.matches(&it.name)
                        || self.mnemonics(it).iter().chain(&self.extensions_of(it)).any(|name| glob.matches(name))
                });
            }
            if found.is_empty() {
                let names = codes.iter().map(|&code| &self.pattern(code).name);
                self.report(vec![unknown_name(
                    Location::UNKNOWN,
                    translatable!("pattern, mnemonic or extension"),
                    word,
                    names,
                )])?;
            }
            chosen.extend(found);
        }
        codes.retain(|code| selection.words.is_empty() || chosen.contains(code));
        Ok(codes)
    }

    /// A line for `list`.
    pub fn summary(&self, code: InsnCode) -> String {
        let pattern = self.pattern(code);
        let (name, kind, mnemonics) = (self.title(code), pattern.kind.name(), self.mnemonics(pattern).join(" "));
        let absence =
            if pattern.is_active() { String::new() } else { format!(" ({})", msg!("not with these options")) };
        format!("{name:<36} {kind:<9} {mnemonics:<24} {}{absence}", self.place_of(pattern.location))
    }

    /// The pattern's name, or its place if it has none.
    pub fn title(&self, code: InsnCode) -> String {
        let pattern = self.pattern(code);
        if matches!(&*pattern.name, "" | "*") { self.place_of(pattern.location) } else { pattern.name.to_string() }
    }

    /// The first word of each instruction in the output, as far as that shows without running any C.
    pub(super) fn mnemonics(&self, pattern: &Pattern) -> Vec<String> {
        let mut mnemonics = Vec::new();
        for line in self.output_lines(pattern) {
            let word = line.split_whitespace().next().unwrap_or_default().trim_end_matches("%~");
            if word.starts_with(char::is_alphabetic) && mnemonics.iter().all(|known| known != word) {
                mnemonics.push(word.to_owned());
            }
        }
        mnemonics
    }

    pub(super) fn output_lines(&self, pattern: &Pattern) -> Vec<String> {
        let outputs = (pattern.kind == PatternKind::Insn).then(|| self.outputs(pattern).ok()).flatten();
        let mut texts = Vec::new();
        for output in outputs.into_iter().flatten() {
            match output {
                Output::Text(text, _) => texts.push(text.clone()),
                Output::Code(_) => {
                    let code = self.expanded(pattern, self.parts(pattern).ok().and_then(|parts| parts.output));
                    let literals = code.split('"').skip(1).step_by(2).filter(|literal| literal.contains("\\t"));
                    texts.extend(literals.map(crate::md::text::unescape));
                }
            }
        }
        texts.iter().flat_map(|text| text.lines()).map(|line| line.trim().to_owned()).collect()
    }

    /// The extensions that the pattern's conditions name, or that of the file it is in.
    fn extensions_of(&self, pattern: &Pattern) -> Vec<String> {
        let named_in = |text: &str| -> Vec<String> {
            let words = text.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '!'));
            let names = words.filter_map(|word| word.strip_prefix("TARGET_")).map(str::to_lowercase);
            names.filter(|name| self.description.extension(name).is_some()).collect()
        };
        let own = named_in(&self.condition_text(pattern));
        if own.is_empty() { named_in(self.description.include_condition(pattern.form)) } else { own }
    }

    fn expanded(&self, pattern: &Pattern, node: Option<&Node>) -> String {
        node.and_then(|node| Text::of(node, self.instance(pattern)).ok()).unwrap_or_default().string
    }

    /// The pattern's own condition and those of its iterators.
    pub(super) fn condition_text(&self, pattern: &Pattern) -> String {
        let parts = self.parts(pattern).unwrap_or_default();
        let of_iterators = self.instance(pattern).values().flat_map(|(_, value)| &value.conditions);
        let of_split = parts.split_condition.filter(|_| pattern.kind == PatternKind::Split);
        let texts = parts
            .condition
            .into_iter()
            .chain(of_split)
            .chain(of_iterators)
            .map(|node| self.expanded(pattern, Some(node)));
        let mut texts: Vec<_> = texts
            .map(|text| text.trim().trim_start_matches("&&").trim().to_owned())
            .filter(|it| !it.is_empty())
            .collect();
        if texts.len() > 1 {
            texts.iter_mut().filter(|text| text.contains("||")).for_each(|text| *text = format!("({text})"));
        }
        texts.join(" && ")
    }

    /// The pattern as it would be written without iterators.
    pub fn show(&self, code: InsnCode) -> String {
        let pattern = self.pattern(code);
        let (parts, printer) = (self.parts(pattern).unwrap_or_default(), TemplatePrinter::new(self, pattern));
        let mut out = format!(";; {}\n(define_{}", self.place_of(pattern.location), pattern.kind.name());
        if !matches!(pattern.kind, PatternKind::Split | PatternKind::Peephole) {
            _ = write!(out, " \"{}\"", pattern.name);
        }
        let mut items = vec![match pattern.kind {
            PatternKind::Address | PatternKind::SpecialAddress => printer.print(&pattern.template, 2),
            _ => printer.vector(pattern.template.elements(), 2),
        }];
        items.push(format!("\"{}\"", self.condition_text(pattern)));
        let text = |node: Option<&Node>| node.map(|node| self.node_text(pattern, node));
        match pattern.kind {
            PatternKind::Insn => {
                items.extend(text(parts.output));
                let attributes: Vec<_> = parts.attributes.iter().map(|node| self.node_text(pattern, node)).collect();
                items.extend((!attributes.is_empty()).then(|| format!("[{}]", attributes.join("\n   "))));
            }
            PatternKind::Address | PatternKind::SpecialAddress => {
                items.extend(text(parts.output).into_iter().chain(text(parts.address_cost)))
            }
            PatternKind::Expand => items.extend(text(parts.preparation)),
            PatternKind::Split | PatternKind::Peephole => {
                items.extend(self.recipe(pattern).ok().map(|recipe| printer.vector(&recipe.replacement, 2)));
                items.extend(text(parts.preparation));
            }
        }
        format!("{out}\n  {})\n", items.join("\n  "))
    }

    fn node_text(&self, pattern: &Pattern, node: &Node) -> String {
        let children =
            || node.children().iter().map(|child| self.node_text(pattern, child)).collect::<Vec<_>>().join(" ");
        let text = || self.instance(pattern).substitute(node.raw(), node.location).unwrap_or_default();
        match node.kind {
            NodeKind::Atom(_) => self.instance(pattern).resolve(node.raw(), node.location).unwrap_or_default().into(),
            NodeKind::String(_) => format!("\"{}\"", text()),
            NodeKind::Block(_) => text().into(),
            NodeKind::List(_) => format!("({})", children()),
            NodeKind::Vector(_) => format!("[{}]", children()),
        }
    }
}

fn parts_column(head: &str, indent: usize) -> usize {
    indent + head.len() + usize::from(!head.ends_with('['))
}

/// Lays out `(head parts… tail)` that starts at column `indent`, with a part on each line if one line would be long.
pub(super) fn layout(head: &str, indent: usize, tail: &str, parts: &[String]) -> String {
    let column = parts_column(head, indent);
    let fits =
        parts.iter().all(|part| !part.contains('\n')) && parts.iter().map(String::len).sum::<usize>() < LINE_WIDTH;
    let separator = if fits { " ".to_owned() } else { format!("\n{:column$}", "") };
    let gap = if parts.is_empty() || head.ends_with('[') { "" } else { " " };
    format!("{head}{gap}{}{tail}", parts.join(&separator))
}

pub(super) fn with_mode(name: impl std::fmt::Display, mode: Mode) -> String {
    if mode == Mode::VOID { format!("({name}") } else { format!("({name}:{mode}") }
}

pub(super) struct TemplatePrinter<'a> {
    machine: &'a Machine,
    pattern: &'a Pattern,
}

impl<'a> TemplatePrinter<'a> {
    pub fn new(machine: &'a Machine, pattern: &'a Pattern) -> Self {
        Self { machine, pattern }
    }

    fn vector(&self, templates: &[Template], indent: usize) -> String {
        let elements: Vec<_> = templates.iter().map(|template| self.print(template, indent + 1)).collect();
        format!("[{}]", elements.join(&format!("\n{:1$}", "", indent + 1)))
    }

    pub fn print(&self, template: &Template, indent: usize) -> String {
        let (head, tail) = self.head_and_tail(template);
        let parts: Vec<_> = template.operands.iter().map(|it| self.print(it, parts_column(&head, indent))).collect();
        layout(&head, indent, &tail, &parts)
    }

    /// Only the outermost node of `template`.
    pub fn outline(&self, template: &Template) -> String {
        let (head, tail) = self.head_and_tail(template);
        format!("{head}{}{tail}", if template.operands.is_empty() { "" } else { " …" })
    }

    fn head_and_tail(&self, template: &Template) -> (String, String) {
        let open = |name: &str| with_mode(name, template.mode);
        let operand = |number: usize| self.pattern.operands.get(number);
        let predicate =
            |number| operand(number).and_then(|it| it.predicate).map_or("", |id| self.machine.predicate_name(id));
        let constraint = |number| {
            let node = operand(number).and_then(|it| it.constraint.as_ref());
            node.map_or_else(String::new, |node| format!(" {}", self.machine.node_text(self.pattern, node)))
        };
        let (head, tail) = match template.kind {
            TemplateKind::Operand(n) if operand(n).is_none_or(|it| it.is_scratch) => {
                (format!("{} {n}{}", open("match_scratch"), constraint(n)), ")")
            }
            TemplateKind::Operand(n) => {
                (format!("{} {n} \"{}\"{}", open("match_operand"), predicate(n), constraint(n)), ")")
            }
            TemplateKind::Dup(n) => (format!("(match_dup {n}"), ")"),
            TemplateKind::Operator(n) => (format!("{} {n} \"{}\" [", open("match_operator"), predicate(n)), "])"),
            TemplateKind::OperatorDup(n) => (format!("{} {n} [", open("match_op_dup")), "])"),
            TemplateKind::Parallel(n) => (format!("(match_parallel {n} \"{}\" [", predicate(n)), "])"),
            TemplateKind::ParallelDup(n) => (format!("(match_par_dup {n} ["), "])"),
            TemplateKind::Literal(Code::ConstDouble, _) => (open("const_double_zero"), ")"),
            TemplateKind::Literal(code, number) => {
                let head = with_mode(code, template.mode) + if code.arity().is_none() { " [" } else { "" };
                let name =
                    self.machine.unspec_name(code, number as u32).map_or_else(|| number.to_string(), String::from);
                return match code {
                    Code::ConstInt | Code::Reg | Code::Subreg => (head, format!(" {number})")),
                    Code::Unspec | Code::UnspecVolatile => (head, format!("] {name})")),
                    _ => (head, if code.arity().is_none() { "])" } else { ")" }.into()),
                };
            }
        };
        (head, tail.into())
    }
}
