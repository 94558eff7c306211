//! GCC's compact syntax, which gives each alternative a row of constraints, attributes and text:
//!
//! ```text
//! {@ [cons: =0, 1; attrs: type]
//!    [r, r; move] mv\t%0,%1
//!    [r, m; load] lw\t%0,%1
//! }
//! ```

use super::error::{Checked, fault};
use super::pattern::Pattern;
use super::text::Text;
use super::{Machine, once};
use crate::diagnostics::{msg, translatable};

pub struct Table {
    /// The headings of each section, `cons` or `attrs`, flattened.
    columns: Vec<Column>,
    pub rows: Vec<Row>,
}

enum Column {
    Constraint { operand: usize, modifiers: String },
    Attribute(Text),
}

pub struct Row {
    cells: Vec<Text>,
    pub output: Text,
}

impl Machine {
    pub(super) fn compact_table<'a>(&self, pattern: &'a Pattern) -> Checked<Option<&'a Table>> {
        let table = once(&pattern.compiled().table, || {
            let output = self.parts(pattern)?.output.filter(|node| node.raw().starts_with("{@"));
            output.map(|node| Table::read(&Text::of(node, self.instance(pattern))?, pattern)).transpose()
        });
        table.map(Option::as_ref)
    }
}

impl Table {
    fn read(text: &Text, pattern: &Pattern) -> Checked<Self> {
        let mut lines = text.string[2..text.string.len() - 1]
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !["//", "/*", ";"].iter().any(|comment| line.starts_with(comment)));
        let (headings, _) = bracketed(text, lines.next().unwrap_or(&text.string))?;
        let mut table = Self { columns: Vec::new(), rows: Vec::new() };
        for section in headings.split(';') {
            let at = text.part(section).location(0);
            let (kind, headings) = section.split_once(':').unwrap_or_default();
            for heading in headings.split(',').map(str::trim) {
                let number = heading.trim_start_matches(['=', '+', '&', '%']);
                let modifiers = heading[..heading.len() - number.len()].to_owned();
                table.columns.push(match (kind.trim(), number.parse()) {
                    ("cons", Ok(operand))
                        if pattern.operands.get(operand).is_some_and(|it: &super::Operand| it.constraint.is_none()) =>
                    {
                        Column::Constraint { operand, modifiers }
                    }
                    ("cons", _) => {
                        return Err(fault(at, msg!("'{0}' is not an operand without constraints of its own", heading)));
                    }
                    ("attrs", _) => Column::Attribute(text.part(heading)),
                    _ => return Err(fault(at, msg!("expected {0}", translatable!("'cons:' or 'attrs:'")))),
                });
            }
        }
        for line in lines {
            let (cells, output) = bracketed(text, line)?;
            let cells: Vec<_> = cells.split([',', ';']).map(|cell| text.part(cell.trim())).collect();
            if cells.len() != table.columns.len() {
                let message = msg!("this row has {0} entries under {1} headings", cells.len(), table.columns.len());
                return Err(fault(text.part(line).location(0), message));
            }
            let output = match table.rows.last() {
                Some(above) if output == "^" => above.output.clone(),
                _ => text.part(output),
            };
            table.rows.push(Row { cells, output });
        }
        if table.rows.is_empty() { Err(fault(text.location(0), msg!("this table has no rows"))) } else { Ok(table) }
    }

    /// An operand's column, as the string that it would otherwise be.
    pub fn constraint(&self, number: usize) -> Option<String> {
        self.columns.iter().enumerate().find_map(|(index, column)| match column {
            Column::Constraint { operand, modifiers } if *operand == number => {
                let cells: Vec<_> = self.rows.iter().map(|row| &*row.cells[index].string).collect();
                let (once, each): (String, String) = modifiers.chars().partition(|&modifier| modifier != '&');
                Some(format!("{once}{each}{}", cells.join(&format!(",{each}"))))
            }
            _ => None,
        })
    }

    pub fn attribute_names(&self) -> impl Iterator<Item = &Text> {
        self.columns.iter().filter_map(|column| if let Column::Attribute(name) = column { Some(name) } else { None })
    }

    pub fn attribute(&self, name: &str, alternative: usize) -> Option<&Text> {
        let index =
            self.columns.iter().position(|column| matches!(column, Column::Attribute(it) if it.string == name))?;
        Some(&self.rows[alternative % self.rows.len()].cells[index])
    }
}

/// Splits `[inside] rest`.
fn bracketed<'a>(text: &Text, line: &'a str) -> Checked<(&'a str, &'a str)> {
    let parts = line.strip_prefix('[').and_then(|line| line.split_once(']'));
    let parts = parts
        .ok_or_else(|| fault(text.part(line).location(0), msg!("expected {0}", translatable!("a row in brackets"))))?;
    Ok((parts.0, parts.1.trim()))
}
