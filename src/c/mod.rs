//! The C front end: preprocesses, parses and checks a translation unit, and lowers it to GIMPLE.

pub mod attributes;
pub mod builtins;
mod dump;
mod gimplify;
pub mod literal;
mod parse;
pub mod preprocess;
mod sema;
pub mod token;
pub mod tree;
pub mod types;

use std::sync::Arc;

use self::preprocess::{Environment, Preprocessed};
use crate::gimple::Module;
use crate::options::Stage;
use crate::support::source::SourceText;

/// Compiles the translation unit whose main file is `text`. After an error there is no output.
pub fn compile(environment: Environment<'_>, name: &str, text: Arc<SourceText>) -> Preprocessed<Module> {
    let Environment { options, target, sources, interner, diagnostics } = environment;
    let Preprocessed { output, dependencies, includes } =
        preprocess::tokens(Environment { options, target, sources, interner, diagnostics }, name, text);
    let output = output.and_then(|tokens| {
        dump::write("tokens", options, diagnostics, || dump::tokens(&tokens, interner, sources));
        let tree = parse::parse(tokens, sema::Checker::new(options, target, sources, interner, diagnostics));
        dump::write("original", options, diagnostics, || dump::tree(&tree, interner));
        let module = match options.driver.stage {
            _ if diagnostics.has_errors() => return None,
            Stage::CheckSyntax => Module::default(),
            _ => gimplify::gimplify(&tree, interner, options, target, diagnostics),
        };
        (!diagnostics.has_errors()).then(|| Module { file_name: name.to_owned(), ..module })
    });
    Preprocessed { output, dependencies, includes }
}
