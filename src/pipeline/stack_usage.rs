//! `-fstack-usage`: a line for each function, such as `f.c:3:5:main  32  static`, with tabs between its parts.

use super::PassContext;
use crate::gimple::Symbol;
use crate::options::Options;
use std::path::PathBuf;

impl PassContext<'_> {
    /// A frame that `is_dynamic` grows beyond `bytes` while the function runs.
    pub fn record_stack_usage(&mut self, function: Symbol, bytes: u64, is_dynamic: bool) {
        if self.options.flags.stack_usage {
            let function = &self.module.symbols[function];
            let place =
                self.sources.position(function.location).map(|at| format!("{}:{}:{}:", at.file, at.line, at.column));
            let kind = if is_dynamic { "dynamic" } else { "static" };
            self.stack_usage = Some(format!("{}{}\t{bytes}\t{kind}\n", place.unwrap_or_default(), function.name));
        }
    }
}

/// The file for the unit's lines, if they are wanted.
pub fn file(options: &Options) -> Option<PathBuf> {
    options.flags.stack_usage.then(|| options.dumps.base.with_extension("su"))
}
