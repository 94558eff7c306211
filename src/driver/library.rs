//! The compiler as a library: source text in, assembly out, with nothing printed.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::session::{Session, Unit};
use super::{file_error, on_large_stack, source};
use crate::options::Language;
use crate::pipeline::plugins::{CustomPass, Gate, Plugins};
use crate::support::source::SourceText;

/// Compiles sources with one set of flags.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    flags: Vec<String>,
    plugins: Plugins,
}

/// A compilation that succeeded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The assembly or, with `-E`, the preprocessed text. The source's `asm` statements may hold any bytes.
    pub output: Vec<u8>,
    /// The warnings, as `rgcc` prints them.
    pub messages: String,
}

/// A compilation that failed. It displays as its messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompileError {
    /// The errors and warnings, as `rgcc` prints them.
    pub messages: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.messages.trim_end())
    }
}

impl std::error::Error for CompileError {}

impl Compiler {
    /// A compiler with the defaults of the `rgcc` program.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds flags, spelled as on the command line. Those about output files and linking have no effect.
    #[must_use]
    pub fn flags(mut self, flags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Runs `pass` straight after the GIMPLE pass that `-fdump-passes` shows as `tree-ANCHOR`, if the passes that
    /// this one is nested in run. Without a number, `anchor` means the first instance. A pipeline given with
    /// `--passes` can place the pass itself, as `pass_NAME`.
    ///
    /// An unknown anchor, or a name that is taken, is an error of [`Self::compile`].
    #[must_use]
    pub fn pass_after(mut self, anchor: &str, pass: impl CustomPass) -> Self {
        self.plugins.passes.push((anchor.to_owned(), Arc::new(pass)));
        self
    }

    /// Asks `callback` before each pass whether it is to run, from any thread. Callbacks are asked in order.
    ///
    /// Skipping a pass that a later one needs is an error of [`Self::compile`].
    #[must_use]
    pub fn gate(mut self, callback: impl Fn(Gate<'_>) -> bool + Send + Sync + 'static) -> Self {
        self.plugins.gates.push(Arc::new(callback));
        self
    }

    /// Compiles `source` as if it were the file `name`, whose suffix gives the language (by default, C).
    ///
    /// # Errors
    /// When the flags or the source are faulty.
    ///
    /// # Panics
    /// On an internal error, or if a custom pass or a callback does.
    pub fn compile(&self, name: &str, source: impl Into<Vec<u8>>) -> Result<Compiled, CompileError> {
        let (source, mut messages) = (source.into(), Vec::new());
        let output = on_large_stack(|| self.translate(&mut Session::new(&mut messages), name, source));
        let messages = String::from_utf8_lossy(&messages).into_owned();
        match output {
            Some(output) => Ok(Compiled { output, messages }),
            None => Err(CompileError { messages }),
        }
    }

    fn translate(&self, session: &mut Session, name: &str, source: Vec<u8>) -> Option<Vec<u8>> {
        session.plugins = self.plugins.clone();
        let (mut options, target) = session.configure(&self.flags, false)?;
        let text = SourceText::new(source).map_err(|error| session.error(file_error(Path::new(name), &error))).ok()?;
        let language = source::language_of(Path::new(name)).unwrap_or(Language::C);
        source::adapt_options(&mut options, language, name.into());
        session
            .translate(&Unit { options: &options, target: &*target, name, language, text }, options.driver.stage)
            .map(|translated| translated.text)
    }
}
