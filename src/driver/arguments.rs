//! From the words that started the process to the words that `Options` reads.

use std::ffi::OsString;
use std::path::Path;

use crate::diagnostics::{Message, msg};
use crate::support::source::SourceText;

/// Stops response files that name each other.
const MOST_RESPONSE_FILES: usize = 1000;

/// The arguments with each `@FILE` replaced by the file's words, after the `--target` that a name such as
/// `TRIPLE-rgcc` implies. The first of `command_line` is the program's name.
pub fn expand(command_line: Vec<OsString>) -> Result<Vec<String>, Message> {
    let mut command_line = command_line.into_iter();
    let program = command_line.next().unwrap_or_default();
    let triple = Path::new(&program).file_name().and_then(|name| name.to_str()?.strip_suffix("-rgcc"));
    let mut words: Vec<_> = triple.map(|triple| format!("--target={triple}")).into_iter().collect();

    let as_text =
        |word: OsString| word.into_string().map_err(|word| msg!("argument '{0}' is not valid UTF-8", word.display()));
    let mut pending = command_line.rev().map(as_text).collect::<Result<Vec<_>, _>>()?;
    let mut files_read = 0;
    while let Some(word) = pending.pop() {
        // As in GCC, a word that names no file stands for itself.
        match word.strip_prefix('@').map(Path::new).filter(|path| path.exists()) {
            Some(path) if files_read == MOST_RESPONSE_FILES => {
                return Err(msg!("{0}: more than {1} response files", path.display(), MOST_RESPONSE_FILES));
            }
            Some(path) => {
                files_read += 1;
                pending.extend(read_response_file(path)?.into_iter().rev());
            }
            None => words.push(word),
        }
    }
    Ok(words)
}

fn read_response_file(path: &Path) -> Result<Vec<String>, Message> {
    let text = SourceText::read(path).map_err(|error| super::file_error(path, &error))?;
    let text = str::from_utf8(text.bytes()).map_err(|_| msg!("{0}: the file is not valid UTF-8", path.display()))?;
    shlex::split(text).ok_or_else(|| msg!("{0}: a quotation does not end", path.display()))
}
