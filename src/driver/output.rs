//! Writes the outputs of a command, each whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use super::file_error;
use crate::diagnostics::Message;
use crate::support::files::{Scratch, place_of, replace};

/// The name that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Message> {
    if path == STANDARD_STREAM {
        let mut out = io::stdout().lock();
        return out
            .write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|error| file_error(Path::new("<stdout>"), &error));
    }
    replace(path, bytes).map_err(|error| file_error(path, &error))
}

/// Has `make` write a draft, which replaces the file at `path` if `make` succeeds.
pub fn produce(path: &Path, make: impl FnOnce(&Path) -> Result<(), Message>) -> Result<(), Message> {
    let Some(place) = place_of(path) else { return make(path) };
    let scratch = Scratch::new_in(place.parent().unwrap_or(&place)).map_err(|error| file_error(path, &error))?;
    // The draft has the final name, which a linker may record in it.
    let draft = scratch.path(path.file_name().unwrap_or_default());
    make(&draft)?;
    scratch.publish(&draft, &place).map_err(|error| file_error(path, &error))
}
