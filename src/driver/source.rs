//! One input file: its language, and the names of the files made from it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_error;
use super::output::STANDARD_STREAM;
use crate::diagnostics::{Message, msg};
use crate::options::{DriverOptions, Language, Options, Stage};
use crate::support::source::SourceText;

pub struct Source<'a> {
    pub path: &'a Path,
    pub language: Language,
    options: &'a DriverOptions,
}

impl<'a> Source<'a> {
    /// `None` for a file that goes straight to the linker. `language` is that of the `-x` in force.
    pub fn new(
        path: &'a Path,
        language: Option<Language>,
        options: &'a DriverOptions,
    ) -> Result<Option<Self>, Message> {
        let language = match language.or_else(|| language_of(path)) {
            Some(language) => language,
            None if path == STANDARD_STREAM && options.stage == Stage::Preprocess => Language::C,
            None if path == STANDARD_STREAM => {
                return Err(msg!("'-E' or '-x' is required when input is from standard input"));
            }
            None if is_foreign_source(path) => return Err(msg!("{0}: rgcc compiles only C", path.display())),
            None => return path.metadata().map(|_| None).map_err(|error| file_error(path, &error)),
        };
        if language == Language::Header && options.stage >= Stage::Assemble {
            return Err(msg!("{0}: precompiled headers are not supported", path.display()));
        }
        Ok(Some(Self { path, language, options }))
    }

    pub fn is_standard_input(&self) -> bool {
        self.path == STANDARD_STREAM
    }

    /// The name that messages and `__FILE__` use.
    pub fn name(&self) -> String {
        if self.is_standard_input() { "<stdin>".to_owned() } else { self.path.display().to_string() }
    }

    pub fn read(&self) -> Result<Arc<SourceText>, Message> {
        let mut bytes = Vec::new();
        let text = match self.is_standard_input() {
            true => std::io::stdin().read_to_end(&mut bytes).and_then(|_| SourceText::new(bytes)),
            false => SourceText::read(self.path),
        };
        text.map_err(|error| file_error(Path::new(&self.name()), &error))
    }

    /// The source's own name with another suffix, in the current folder.
    pub fn with_suffix(&self, suffix: &str) -> PathBuf {
        Path::new(self.path.file_name().unwrap_or_default()).with_extension(suffix)
    }

    /// Where the product of the last stage goes, unless that stage is linking.
    pub fn output(&self) -> PathBuf {
        self.options.output.clone().unwrap_or_else(|| match self.options.stage {
            Stage::Preprocess | Stage::CheckSyntax => STANDARD_STREAM.into(),
            Stage::Compile => self.with_suffix("s"),
            Stage::Assemble | Stage::Link => self.with_suffix("o"),
        })
    }

    /// The name of a dump or a saved intermediate file. As in GCC, it is beside the output and named after it.
    pub fn auxiliary(&self, suffix: &str) -> PathBuf {
        let own = self.with_suffix(suffix);
        let is_file =
            |path: &&Path| *path != STANDARD_STREAM && path.metadata().ok().is_none_or(|metadata| metadata.is_file());
        let output = self.options.output.as_deref().filter(is_file);
        match (self.options.stage, output) {
            (Stage::Link, Some(output)) if output.file_stem() == own.file_stem() => output.with_file_name(own),
            (Stage::Link, _) => format!("{}-{}", output.unwrap_or(Path::new("a")).display(), own.display()).into(),
            (_, Some(output)) => output.with_extension(suffix),
            (_, None) => own,
        }
    }

    /// How the names of dump files start.
    pub fn dump_base(&self) -> PathBuf {
        self.auxiliary(&self.path.extension().unwrap_or_default().to_string_lossy())
    }
}

pub fn language_of(path: &Path) -> Option<Language> {
    Some(match path.extension()?.to_str()? {
        "c" => Language::C,
        "cu" => Language::Cuda,
        "h" => Language::Header,
        "i" => Language::PreprocessedC,
        "s" => Language::Assembly,
        "S" | "sx" => Language::AssemblyWithPreprocessor,
        "gimple" => Language::Gimple,
        "rtl" => Language::Rtl,
        _ => return None,
    })
}

/// Whether GCC would take the file for another language, where the linker would take it for a script.
fn is_foreign_source(path: &Path) -> bool {
    let suffixes = ["C", "c++", "cc", "cpp", "cxx", "hpp", "ii", "m", "mm", "f", "f90"];
    path.extension().is_some_and(|own| suffixes.iter().any(|&suffix| own == suffix))
}

/// Fills in the options that differ from one source to the next.
pub fn adapt_options(options: &mut Options, language: Language, dump_base: PathBuf) {
    options.dumps.base = dump_base;
    options.flags.preprocessed |= language == Language::PreprocessedC;
    options.cuda = language == Language::Cuda;
    if options.cuda && !options.flags.preprocessed {
        options.preprocessor.forced_includes.insert(0, "cuda_runtime.h".into());
    }
    options.preprocessor.assembly = language == Language::AssemblyWithPreprocessor;
}
