//! `--explore`: one web page that shows each function's source, its IR after each pass that changed it, and its assembly.
//!
//! The page is `explore.html` with the data put in as JSON, so no text of the user's is ever read as markup.
//! Most lines outlive many passes, so each is kept and written once.

use super::body::Line;
use crate::diagnostics::msg;
use crate::gimple::{Module, Symbol, SymbolData};
use crate::md::Machine;
use crate::support::source::{Location, SourceMap};
use crate::target::Targets;
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

const TEMPLATE: &str = include_str!("explore.html");

/// What the threads have recorded.
#[derive(Default)]
pub struct Page(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    lines: HashSet<Arc<Line>>,
    functions: BTreeMap<Symbol, Vec<Column>>,
}

/// A title, and the lines under it.
type Column = (String, Vec<Arc<Line>>);

impl Page {
    /// Adds a column to a function, unless it would repeat the last.
    pub fn record(&self, symbol: Symbol, title: String, lines: Vec<Line>) {
        let contents = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lines: Vec<_> =
            lines.into_iter().map(|line| contents.lines.get_or_insert(Arc::new(line)).clone()).collect();
        let columns = contents.functions.entry(symbol).or_default();
        if columns.last().is_none_or(|(_, last)| *last != lines) {
            columns.push((title, lines));
        }
    }

    pub fn html(self, module: &Module, targets: Targets, sources: &SourceMap) -> String {
        let contents = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (files, patterns, lines, line_numbers) = Default::default();
        let mut tables = Tables { sources, files, patterns, lines, line_numbers };
        let function = |(&symbol, columns): (&Symbol, &Vec<Column>)| {
            tables.function(&module.symbols[symbol], targets.of(&module.symbols[symbol]).machine(), columns)
        };
        let functions: Vec<_> = contents.functions.iter().map(function).collect();
        let words = [
            msg!("Function"),
            msg!("Source"),
            msg!(
                "Click a line to follow it through the passes, an instruction to see its pattern, or a heading to fold a column."
            ),
            msg!("alternative"),
            msg!("Show all passes"),
        ];
        let (files, patterns) = (array(tables.files.into_values()), array(tables.patterns.into_values()));
        let data =
            json!([module.file_name, words.map(|word| word.to_string()), files, patterns, tables.lines, functions]);
        // Inside a script element, only `<` can mean anything to HTML.
        TEMPLATE.replacen("DATA", &data.to_string().replace('<', "\\u003c"), 1)
    }
}

/// What functions refer to by number. `explore.html` says what each entry holds.
struct Tables<'a> {
    sources: &'a SourceMap,
    files: IndexMap<Location, Value, DefaultHashBuilder>,
    patterns: IndexMap<(*const Machine, u32), Value, DefaultHashBuilder>,
    lines: Vec<Value>,
    line_numbers: HashMap<(*const Machine, *const Line), usize>,
}

impl Tables<'_> {
    fn function(&mut self, data: &SymbolData, machine: &Machine, columns: &[Column]) -> Value {
        let place = self.place(data.location);
        let column = |(title, lines): &Column| json!([title, array(lines.iter().map(|line| self.line(machine, line)))]);
        json!([*data.name, place, array(columns.iter().map(column))])
    }

    fn line(&mut self, machine: &Machine, line: &Line) -> usize {
        let key = (std::ptr::from_ref(machine), std::ptr::from_ref(line));
        if let Some(&known) = self.line_numbers.get(&key) {
            return known;
        }
        let pattern = line.pattern.map_or(Value::Null, |(code, alternative)| {
            let entry = self.patterns.entry((key.0, code.as_u32()));
            let index = entry.index();
            entry.or_insert_with(|| json!([machine.title(code), machine.show(code)]));
            array(std::iter::once(index).chain(alternative))
        });
        let entry = json!([line.text, self.place(line.location), pattern]);
        self.line_numbers.insert(key, self.lines.len());
        self.lines.push(entry);
        self.lines.len() - 1
    }

    fn place(&mut self, location: Location) -> Value {
        let Some((start, source, line)) = self.sources.physical_line(location) else { return Value::Null };
        let (name, entry) = (self.sources.position(start).map_or("", |it| it.file), self.files.entry(start));
        let index = entry.index();
        entry.or_insert_with(|| json!([name, String::from_utf8_lossy(source)]));
        json!([index, line])
    }
}

fn array<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    items.into_iter().collect()
}
