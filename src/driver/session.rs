//! Joins the front end to the pipeline: from a source's text to preprocessed text or assembly, in memory.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::installation::Installation;
use crate::c::preprocess::{self, Dependency, Environment, Preprocessed};
use crate::c::token::Interner;
use crate::diagnostics::{Diagnostic, DiagnosticOptions, Diagnostics, Log, Message, Severity, msg};
use crate::options::{ColorChoice, Language, Options, Stage};
use crate::pipeline::plugins::Plugins;
use crate::support::source::{Location, SourceMap, SourceText};
use crate::target::{self, Target};
use crate::{c, md, pipeline};

/// What outlasts one input: the files read so far, and the place where messages go.
pub struct Session<'a> {
    sources: SourceMap,
    pub log: Log<'a>,
    pub failed: bool,
    pub plugins: Plugins,
}

impl<'a> Session<'a> {
    pub fn new(messages: &'a mut dyn Write) -> Self {
        Self { sources: SourceMap::default(), log: Log::new(messages), failed: false, plugins: Plugins::default() }
    }

    /// Reads `words` and the target's description. `is_terminal` says whether messages can be coloured.
    pub fn configure(&mut self, words: &[String], is_terminal: bool) -> Option<(Options, Box<dyn Target>)> {
        self.configure_with(words, is_terminal, |_| {})
    }

    /// As `configure`, with a chance to `adjust` the options before the target sees them.
    pub fn configure_with(
        &mut self,
        words: &[String],
        is_terminal: bool,
        adjust: impl FnOnce(&mut Options),
    ) -> Option<(Options, Box<dyn Target>)> {
        let mut options =
            Options::parse(words).map_err(|errors| errors.into_iter().for_each(|error| self.error(error))).ok()?;
        adjust(&mut options);
        self.log.options = DiagnosticOptions {
            warnings: options.warnings.clone(),
            max_errors: options.max_errors,
            fatal_errors: options.fatal_errors,
            color: options.color == ColorChoice::Always || (options.color == ColorChoice::Auto && is_terminal),
            hide_caret: !options.flags.diagnostics_show_caret,
            parseable_fix_its: options.flags.diagnostics_parseable_fixits,
            format: options.diagnostic_format,
        };
        for note in &options.warnings.misspellings {
            self.phase(|phase| {
                phase.diagnostics.report(Diagnostic::new(Severity::Note, None, Location::UNKNOWN, note.clone()))
            });
        }
        let target = self.select_target(&options)?;
        target.adjust_options(&mut options);
        if !options.preprocessor.no_standard_includes
            && let Some(installation) = Installation::find(&options.driver, &*target)
        {
            let (folders, packages) = (installation.header_folders(), installation.toolchain.library_packages);
            let advice = || match installation.toolchain.dynamic_linker.is_some() || options.driver.picolibc {
                _ if packages.is_empty() => {
                    msg!("no C library is installed for {0}; name one with --sysroot", target.triple())
                }
                true => msg!("no C library is installed for {0}; on Debian, install {1}", target.triple(), packages),
                false => msg!("for a C library on Debian, install {0} and give --specs=picolibc.specs", packages),
            };
            options.preprocessor.missing_library = folders.is_empty().then(advice);
            options.preprocessor.library_folders = folders;
        }
        Some((options, target))
    }

    fn select_target(&mut self, options: &Options) -> Option<Box<dyn Target>> {
        let report = |error| match error {
            target::Error::Option(message) => self.error(message),
            target::Error::Description(error) => self.description_error(&error),
            target::Error::Listing(text) => self.failed |= std::io::stdout().write_all(text.as_bytes()).is_err(),
        };
        target::select(options).map_err(report).ok()
    }

    pub fn error(&mut self, message: Message) {
        self.phase(|phase| phase.diagnostics.error(Location::UNKNOWN, message));
    }

    pub fn warning(&mut self, message: Message) {
        self.phase(|phase| phase.diagnostics.warning(None, Location::UNKNOWN, message));
    }

    /// Runs `work` and shows what it reported, even if it panics. `None` if there were errors.
    fn phase<T>(&mut self, work: impl FnOnce(&mut Phase) -> T) -> Option<T> {
        let diagnostics = Diagnostics::new(self.log.options.clone());
        let mut phase = Phase { plugins: &self.plugins, sources: &mut self.sources, diagnostics, log: &mut self.log };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| md::Error::catch(|| work(&mut phase))));
        // This comes before the note that says which pass met it.
        if let Ok(Err(error)) = &outcome {
            phase.log.show(error.reports());
        }
        let succeeded = phase.flush() && matches!(outcome, Ok(Ok(_)));
        self.failed |= !succeeded;
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)).ok().filter(|_| succeeded)
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    pub fn description_error(&mut self, error: &md::Error) {
        self.log.show(error.reports());
        self.failed = true;
    }

    /// Takes one source as far as `stage`, or to assembly if that comes first. `None` after an error.
    pub fn translate(&mut self, unit: &Unit, stage: Stage) -> Option<Translated> {
        self.phase(|phase| phase.translate(unit, stage)).flatten()
    }
}

pub struct Translated {
    pub text: Vec<u8>,
    pub headers: Vec<Dependency>,
}

/// A piece of work with diagnostics of its own.
struct Phase<'a, 'stream> {
    plugins: &'a Plugins,
    sources: &'a mut SourceMap,
    diagnostics: Diagnostics,
    log: &'a mut Log<'stream>,
}

impl Phase<'_, '_> {
    /// Shows what has been reported, and says whether there were no errors.
    fn flush(&mut self) -> bool {
        self.log.show(&self.diagnostics.take_reports(self.sources));
        !self.diagnostics.has_errors()
    }

    fn translate(&mut self, unit: &Unit, stage: Stage) -> Option<Translated> {
        let (input, headers) = match unit.language {
            Language::Gimple | Language::Rtl => {
                let targets = target::Targets { unit: unit.target, options: unit.options };
                let input = pipeline::read_dump(unit.language, unit.name, &unit.text, targets, self.sources);
                (input.map_err(|fault| self.diagnostics.report(*fault)).ok()?, Vec::new())
            }
            Language::Cuda if unit.target.address_space("shared").is_none() => {
                let message =
                    msg!("{0} is CUDA, and {1} is no GPU; choose one with --target", unit.name, unit.target.triple());
                self.diagnostics.error(Location::UNKNOWN, message);
                return None;
            }
            _ if stage == Stage::Preprocess || unit.language == Language::AssemblyWithPreprocessor => {
                return self.run_front_end(unit, preprocess::text).map(|(text, headers)| Translated { text, headers });
            }
            _ => {
                let (module, headers) = self.run_front_end(&unit.with_emulation(), c::compile)?;
                (pipeline::Unit { module, expanded: Vec::new() }, headers)
            }
        };
        let text = match stage {
            Stage::Preprocess | Stage::CheckSyntax => Vec::new(),
            _ => pipeline::compile(
                input,
                unit.options,
                unit.target,
                self.plugins,
                self.sources,
                &mut self.diagnostics,
                self.log.stream,
            )?,
        };
        Some(Translated { text, headers })
    }

    fn run_front_end<T>(
        &mut self,
        unit: &Unit,
        front_end: fn(Environment, &str, Arc<SourceText>) -> Preprocessed<T>,
    ) -> Option<(T, Vec<Dependency>)> {
        let (sources, interner, diagnostics) = (&mut *self.sources, &mut Interner::default(), &mut self.diagnostics);
        let environment = Environment { options: unit.options, target: unit.target, sources, interner, diagnostics };
        let result = front_end(environment, unit.name, unit.text.clone());
        for (depth, path) in &result.includes {
            writeln!(self.log.stream, "{} {}", ".".repeat(*depth), path.display()).ok();
        }
        self.flush().then_some((result.output?, result.dependencies))
    }
}

/// A translation unit, and what to compile it for.
pub struct Unit<'a> {
    pub options: &'a Options,
    pub target: &'a dyn Target,
    pub name: &'a str,
    pub language: Language,
    pub text: Arc<SourceText>,
}

impl Unit<'_> {
    /// The unit with the C that `-fmd-emulate` needs in front of it.
    fn with_emulation(&self) -> Self {
        let with_prelude = || {
            let prelude = self.target.machine().emulation_prelude(self.name, self.options.flags.md_count);
            SourceText::new([prelude.as_bytes(), self.text.bytes()].concat()).ok()
        };
        Self {
            text: self.options.emulates_overlays().then(with_prelude).flatten().unwrap_or_else(|| self.text.clone()),
            ..*self
        }
    }
}
