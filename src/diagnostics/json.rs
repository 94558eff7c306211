//! Reports in GCC's JSON format: an array of diagnostics, each with its notes as children.

use serde_json::{Value, json};

use super::report::{Column, Edit, Kind, Place, Report, Span};

pub fn document(reports: &[Report]) -> Value {
    reports.iter().map(diagnostic).collect()
}

fn diagnostic(report: &Report) -> Value {
    let kind = match report.kind {
        Kind::Note => "note",
        Kind::Warning => "warning",
        Kind::Error => "error",
        Kind::Fatal => "fatal error",
    };
    let mut object = json!({
        "kind": kind,
        "message": report.text,
        "locations": Value::from_iter(report.place.iter().map(location)),
        "children": document(&report.notes),
        "column-origin": 1,
        "escape-source": false,
    });
    if let Some(flag) = &report.flag {
        object["option"] = json!(flag);
    }
    if let Some(Edit { span, text }) = &report.edit {
        object["fixits"] = json!([{"start": point(span, span.start), "next": point(span, span.end), "string": text}]);
    }
    object
}

/// `start` and `finish` are left out where they are the caret. `finish` is the last column within the range.
fn location(Place { span, caret, .. }: &Place) -> Value {
    let mut object = json!({"caret": point(span, *caret)});
    if span.start != *caret {
        object["start"] = point(span, span.start);
    }
    if span.end.cells > caret.cells + 1 {
        object["finish"] = point(span, Column { bytes: span.end.bytes - 1, cells: span.end.cells - 1, ..span.end });
    }
    object
}

fn point(span: &Span, column: Column) -> Value {
    let (bytes, cells) = (column.bytes + 1, column.cells + 1);
    json!({"file": span.file, "line": span.line, "column": cells, "display-column": cells, "byte-column": bytes})
}
