//! Where one command's reports go. Text is written at once; JSON and SARIF are whole documents, so their reports wait.

use std::io::Write;

use super::report::Report;
use super::{DiagnosticOptions, json, sarif, text};

/// `-fdiagnostics-format=`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
    JsonFile,
    Sarif,
    SarifFile,
}

impl Format {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "text" => Self::Text,
            "json" | "json-stderr" => Self::Json,
            "json-file" => Self::JsonFile,
            "sarif-stderr" => Self::Sarif,
            "sarif-file" => Self::SarifFile,
            _ => return None,
        })
    }
}

/// A failure to write is ignored, as there is nowhere left to report it.
pub struct Log<'a> {
    pub stream: &'a mut dyn Write,
    pub options: DiagnosticOptions,
    waiting: Vec<Report>,
}

impl<'a> Log<'a> {
    pub fn new(stream: &'a mut dyn Write) -> Self {
        Self { stream, options: DiagnosticOptions::default(), waiting: Vec::new() }
    }

    pub fn show(&mut self, reports: &[Report]) {
        match self.options.format {
            Format::Text => drop(self.stream.write_all(text::render(reports, &self.options).as_bytes())),
            _ => self.waiting.extend_from_slice(reports),
        }
    }

    /// For the formats that give each source a file, its suffix and what has been reported since the last one.
    pub fn take_file(&mut self) -> Option<(&'static str, String)> {
        let (suffix, document) = match self.options.format {
            Format::JsonFile => ("gcc.json", json::document(&self.waiting)),
            Format::SarifFile => ("sarif", sarif::document(&self.waiting)),
            Format::Text | Format::Json | Format::Sarif => return None,
        };
        self.waiting.clear();
        Some((suffix, format!("{document:#}\n")))
    }
}

/// What belongs to no source's file, such as a failure to link, is shown as text.
impl Drop for Log<'_> {
    fn drop(&mut self) {
        let rest = match self.options.format {
            Format::Json => format!("{}\n", json::document(&self.waiting)),
            Format::Sarif => format!("{}\n", sarif::document(&self.waiting)),
            Format::Text | Format::JsonFile | Format::SarifFile => text::render(&self.waiting, &self.options),
        };
        self.stream.write_all(rest.as_bytes()).ok();
    }
}
