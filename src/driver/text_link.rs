//! Links for a target whose programs are one file of assembly: gathers the units, and compiles the runtime.

use std::ffi::OsStr;
use std::path::Path;

use super::programs::Assembly;
use super::{Compiler, file_error};
use crate::diagnostics::{Message, msg};
use crate::support::source::SourceText;
use crate::target::toolchain::TextLinker;

pub fn text_of(assembly: Assembly) -> Result<Vec<u8>, Message> {
    match assembly {
        Assembly::Text(text) => Ok(text),
        Assembly::File(path) => {
            SourceText::read(&path).map(|text| text.bytes().to_vec()).map_err(|error| file_error(&path, &error))
        }
    }
}

/// The object that a word for the linker names. The runtime stands for the standard libraries.
pub fn object(word: &OsStr) -> Result<Option<Assembly>, Message> {
    match word.to_str() {
        Some("-lm" | "-lc" | "-lgcc") => Ok(None),
        Some(flag) if flag.starts_with('-') => Err(msg!("this target has no linker to take '{0}'", flag)),
        _ => Ok(Some(Assembly::File(Path::new(word).into()))),
    }
}

pub fn link(linker: &TextLinker, triple: &str, units: Vec<Vec<u8>>, is_whole: bool) -> Result<Vec<u8>, Message> {
    let units: Result<Vec<_>, _> = units.into_iter().map(String::from_utf8).collect();
    let units = units.map_err(|_| msg!("an input to the link is not assembly in UTF-8"))?;
    match &units[..] {
        [only] if only.starts_with(linker.heading) => Ok(only.clone().into_bytes()),
        _ if units.iter().any(|unit| unit.starts_with(linker.heading)) => {
            Err(msg!("on this target '-S' writes a whole program; compile with '-c' to link several files"))
        }
        _ => {
            let compiler =
                Compiler::new().flags([format!("--target={triple}")]).flags(linker.runtime_flags.iter().copied());
            let runtime = compiler.compile("runtime.c", linker.runtime);
            let runtime = runtime.map_err(|error| msg!("the runtime does not compile: {0}", error))?;
            (linker.link)(&units, &String::from_utf8_lossy(&runtime.output), is_whole).map(String::into_bytes)
        }
    }
}
