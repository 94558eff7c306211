//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Writes beside the file that `path` leads to, and renames. A device or a pipe is written in place.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = place.parent().unwrap_or(&place);
    let draft = tempfile::Builder::new().prefix(".rgcc").make_in(folder, |path| File::create_new(path));
    // The full error names a file that the user never asked for.
    let mut draft = draft.map_err(|error| error.kind())?;
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(&place).map(drop).map_err(|failure| failure.error)
}
