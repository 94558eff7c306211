//! Reports as a log in SARIF 2.1.0, the format that code-scanning services and editors import.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::report::{Edit, Kind, Report, Span};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// What relative paths are relative to.
const BASE: &str = "PWD";

pub fn document(reports: &[Report]) -> Value {
    let rules = BTreeSet::from_iter(reports.iter().map(rule)).into_iter().map(|id| json!({"id": id}));
    let mut run = json!({
        "tool": {"driver": {"name": "rgcc", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)}},
        "invocations": [{"executionSuccessful": !reports.iter().any(Report::is_error)}],
        "columnKind": "unicodeCodePoints",
        "results": Value::from_iter(reports.iter().map(result)),
    });
    if let Ok(folder) = std::env::current_dir() {
        run["originalUriBaseIds"] = json!({BASE: artifact(&folder.join("").to_string_lossy())});
    }
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})
}

fn level(report: &Report) -> &'static str {
    match report.kind {
        Kind::Note => "note",
        Kind::Warning => "warning",
        Kind::Error | Kind::Fatal => "error",
    }
}

fn rule(report: &Report) -> &str {
    report.flag.as_deref().unwrap_or(level(report))
}

fn result(report: &Report) -> Value {
    let related = report.notes.iter().enumerate().map(|(id, note)| {
        let mut object = location(note);
        object["id"] = json!(id);
        object["message"] = json!({"text": note.text});
        object
    });
    let fix = |Edit { span, text }: &Edit| {
        let replacement = json!({"deletedRegion": region(span), "insertedContent": {"text": text}});
        json!({"artifactChanges": [{"artifactLocation": artifact(&span.file), "replacements": [replacement]}]})
    };
    json!({
        "ruleId": rule(report),
        "level": level(report),
        "message": {"text": report.text},
        "locations": Value::from_iter(report.place.is_some().then(|| location(report))),
        "relatedLocations": Value::from_iter(related),
        "fixes": Value::from_iter(report.edit.iter().map(fix)),
    })
}

fn location(report: &Report) -> Value {
    let mut object = json!({});
    if let Some(span) = report.place.as_ref().map(|place| &place.span) {
        object["physicalLocation"] = json!({"artifactLocation": artifact(&span.file), "region": region(span)});
    }
    if let Some(name) = report.function.as_deref() {
        object["logicalLocations"] = json!([{"name": name, "kind": "function"}]);
    }
    object
}

fn region(span: &Span) -> Value {
    let (start, end) = (span.start.characters + 1, span.end.characters + 1);
    json!({"startLine": span.line.max(1), "startColumn": start, "endColumn": end})
}

fn artifact(path: &str) -> Value {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let uri: String = path.bytes().map(escape).collect();
    if Path::new(path).is_absolute() {
        json!({"uri": format!("file://{uri}")})
    } else {
        json!({"uri": uri, "uriBaseId": BASE})
    }
}
