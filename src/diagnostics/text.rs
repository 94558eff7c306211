//! Reports as text:
//!
//! ```text
//! a.c: In function 'f':
//! a.c:3:12: error: 'cuont' undeclared; did you mean 'count'?
//!     3 |     return cuont;
//!       |            ^~~~~
//!       |            count
//! ```

use std::fmt::{Display, Write};

use super::report::{Edit, Kind, Place, Report};
use super::{DiagnosticOptions, msg};

/// Parameters of the terminal's "select graphic rendition" sequence.
const BOLD: &str = "01";
const ERROR_COLOR: &str = "01;31";
const WARNING_COLOR: &str = "01;35";
const NOTE_COLOR: &str = "01;36";
const FIX_IT_COLOR: &str = "32";

pub fn render(reports: &[Report], options: &DiagnosticOptions) -> String {
    let mut renderer = Renderer { options, includers: &[], function: None, text: String::new() };
    for report in reports {
        renderer.context(report);
        renderer.report(report);
    }
    renderer.text
}

struct Renderer<'a> {
    options: &'a DiagnosticOptions,
    /// Those of the last message, which need not be shown again.
    includers: &'a [(String, u32)],
    function: Option<&'a str>,
    text: String,
}

impl<'a> Renderer<'a> {
    fn line(&mut self, text: &dyn Display) {
        writeln!(self.text, "{text}").expect("writing to a string succeeds");
    }

    fn paint(&self, color: &str, text: &str) -> String {
        if self.options.color { format!("\x1b[{color}m\x1b[K{text}\x1b[m\x1b[K") } else { text.to_owned() }
    }

    /// Says which function the report is about, when that changes.
    fn context(&mut self, report: &'a Report) {
        let Some(place) = &report.place else { return };
        self.include_chain(place);
        let function = report.function.as_deref();
        if std::mem::replace(&mut self.function, function) != function {
            let context = function.map_or(msg!("At top level:"), |name| msg!("In function '{0}':", name));
            self.line(&format!("{} {context}", self.paint(BOLD, &format!("{}:", place.span.file))));
        }
    }

    fn report(&mut self, report: &'a Report) {
        let (label, color) = match report.kind {
            Kind::Note => (msg!("note"), NOTE_COLOR),
            Kind::Warning => (msg!("warning"), WARNING_COLOR),
            Kind::Error => (msg!("error"), ERROR_COLOR),
            Kind::Fatal => (msg!("fatal error"), ERROR_COLOR),
        };
        let origin = report.place.as_ref().map_or("rgcc:".to_owned(), |place| {
            self.include_chain(place);
            format!("{}:{}:{}:", place.span.file, place.span.line, place.caret.cells + 1)
        });
        let flag = report.flag.as_ref().map(|flag| format!(" [{}]", self.paint(color, flag))).unwrap_or_default();
        let (origin, label) = (self.paint(BOLD, &origin), self.paint(color, &format!("{label}: ")));
        self.line(&format!("{origin} {label}{}{flag}", report.text));
        if let Some(place) = report.place.as_ref().filter(|_| !self.options.hide_caret) {
            self.quote(place, color, report.edit.as_ref());
        }
        if let Some(Edit { span, text }) = report.edit.as_ref().filter(|_| self.options.parseable_fix_its) {
            let (file, line, start, end) = (&span.file, span.line, span.start.bytes + 1, span.end.bytes + 1);
            self.line(&format!("fix-it:{file:?}:{{{line}:{start}-{line}:{end}}}:{text:?}"));
        }
        report.notes.iter().for_each(|note| self.report(note));
        report.ending.iter().for_each(|ending| self.line(ending));
    }

    fn include_chain(&mut self, place: &'a Place) {
        if std::mem::replace(&mut self.includers, &place.includers) == place.includers {
            return;
        }
        for (depth, (file, line)) in place.includers.iter().enumerate() {
            let end = if depth + 1 == place.includers.len() { ':' } else { ',' };
            let origin = format!("{file}:{line}{end}");
            self.line(&match depth {
                0 => msg!("In file included from {0}", origin),
                _ => msg!("                 from {0}", origin),
            });
        }
    }

    fn quote(&mut self, Place { span, caret, quotation, .. }: &Place, color: &str, edit: Option<&Edit>) {
        let Some(quotation) = quotation else { return };
        let (before, after) = (caret.cells - span.start.cells, span.end.cells.saturating_sub(caret.cells + 1));
        let marks = format!("{}^{}", "~".repeat(before), "~".repeat(after));
        let number = format!("{:>5}", span.line);
        let margin = " ".repeat(number.len());
        let added_line = edit.and_then(|edit| edit.text.strip_suffix('\n'));
        if let Some(added) = added_line {
            self.line(&format!("{:>1$} |{2}", "+++", number.len(), self.paint(FIX_IT_COLOR, &format!("+{added}"))));
        }
        self.line(&format!("{number} | {quotation}"));
        self.line(&format!("{margin} | {}{}", " ".repeat(span.start.cells), self.paint(color, &marks)));
        if let Some(Edit { span, text }) = edit.filter(|_| added_line.is_none()) {
            self.line(&format!("{margin} | {}{}", " ".repeat(span.start.cells), self.paint(FIX_IT_COLOR, text)));
        }
    }
}
