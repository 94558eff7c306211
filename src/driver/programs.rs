//! Runs the assembler and the linker.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::installation::Installation;
use super::{file_error, output};
use crate::c::preprocess::quoted;
use crate::diagnostics::{Message, msg};
use crate::options::Options;
use crate::support::source::SourceText;

/// What the assembler is given.
pub enum Assembly {
    File(PathBuf),
    Text(Vec<u8>),
}

pub struct Programs<'a> {
    pub options: &'a Options,
    pub installation: &'a Installation<'a>,
}

impl Programs<'_> {
    pub fn assemble(&self, assembly: &Assembly, object: &Path) -> Result<(), Message> {
        let mut command = Command::new(self.installation.program("as")?);
        command.args(&self.installation.toolchain.assembler_flags).args(&self.options.driver.assembler_flags);
        for folder in &self.options.preprocessor.include_folders {
            command.arg("-I").arg(folder);
        }
        match assembly {
            Assembly::File(path) => {
                // The assembler knows no byte-order mark. The line marker keeps the file's name in its messages.
                let text = SourceText::read(path).map_err(|error| file_error(path, &error))?;
                let marker = format!("# 1 {}\n", quoted(&path.to_string_lossy()));
                command.args((self.options.debug_level > 0).then_some("-g"));
                self.run(&mut command, Some(&[marker.as_bytes(), text.bytes()].concat()), object)
            }
            Assembly::Text(text) => self.run(&mut command, Some(text), object),
        }
    }

    pub fn link(&self, arguments: &[OsString], product: &Path) -> Result<(), Message> {
        self.run(
            Command::new(self.installation.program(self.options.driver.linker.as_deref().unwrap_or("ld"))?)
                .args(arguments),
            None,
            product,
        )
    }

    fn run(&self, command: &mut Command, input: Option<&[u8]>, product: &Path) -> Result<(), Message> {
        let program = PathBuf::from(command.get_program());
        if self.options.driver.verbose || self.options.driver.dry_run {
            let words =
                [program.as_os_str()].into_iter().chain(command.get_args()).chain(["-o".as_ref(), product.as_os_str()]);
            let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
            super::print_message(&format!(" {}", super::shell_line(&words)));
        }
        if self.options.driver.dry_run {
            return Ok(());
        }
        output::produce(product, |draft| {
            command.arg("-o").arg(draft).stdin(if input.is_some() { Stdio::piped() } else { Stdio::inherit() });
            let mut child = command.spawn().map_err(|error| file_error(&program, &error))?;
            let written = child.stdin.take().zip(input).map_or(Ok(()), |(mut pipe, text)| pipe.write_all(text));
            let status = child.wait().map_err(|error| file_error(&program, &error))?;
            if !status.success() {
                return Err(msg!("{0} failed ({1})", program.display(), status));
            }
            written.map_err(|error| file_error(&program, &error))
        })
    }
}
