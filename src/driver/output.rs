//! Output files appear whole or not at all: each is made beside its place and then renamed into it.
//!
//! Invariant: temporary files exist only while an `Interruptions` is held, so that Ctrl-C cannot leave one behind.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

use super::file_error;
use crate::diagnostics::Message;

/// The name that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";
/// How the names of temporary files and folders start.
const PREFIX: &str = ".rgcc";

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Message> {
    if path == STANDARD_STREAM {
        let mut out = io::stdout().lock();
        return out
            .write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|error| file_error(Path::new("<stdout>"), &error));
    }
    let written = match place_of(path) {
        Some(place) => replace(&place, bytes),
        None => std::fs::write(path, bytes),
    };
    written.map_err(|error| file_error(path, &error))
}

/// Needs no folder of its own, unlike `produce`, which saves a small file a twentieth of its time.
fn replace(place: &Path, bytes: &[u8]) -> io::Result<()> {
    let interruptions = Interruptions::defer();
    let folder = place.parent().unwrap_or(place);
    let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path));
    let mut draft = draft.map_err(without_path)?;
    draft.as_file_mut().write_all(bytes)?;
    interruptions.check()?;
    draft.persist(place).map(drop).map_err(|failure| failure.error)
}

/// Has `make` write a draft, which replaces the file at `path` if `make` succeeds.
pub fn produce(path: &Path, make: impl FnOnce(&Path) -> Result<(), Message>) -> Result<(), Message> {
    let Some(place) = place_of(path) else { return make(path) };
    let scratch = Scratch::new_in(place.parent().unwrap_or(&place)).map_err(|error| file_error(path, &error))?;
    // The draft has the final name, which a linker may record in it.
    let draft = scratch.path(path.file_name().unwrap_or_default());
    make(&draft)?;
    scratch.interruptions.check().and_then(|()| std::fs::rename(draft, place)).map_err(|error| file_error(path, &error))
}

/// The file to replace, which a symbolic link leads to. `None` for a device or a pipe, which is written in place.
fn place_of(path: &Path) -> Option<PathBuf> {
    match path.metadata() {
        Ok(metadata) => metadata.is_file().then(|| path.canonicalize().unwrap_or_else(|_| path.to_owned())),
        Err(_) => Some(path.to_owned()),
    }
}

/// The full error names a temporary file that the user never asked for.
fn without_path(error: io::Error) -> io::Error {
    error.kind().into()
}

/// A temporary folder.
pub struct Scratch {
    // Fields drop in order: the folder is gone before a pending signal ends the process.
    folder: TempDir,
    interruptions: Interruptions,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let interruptions = Interruptions::defer();
        let folder = TempDir::with_prefix_in(PREFIX, parent).map_err(without_path)?;
        Ok(Self { folder, interruptions })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }
}

struct Signals {
    /// Whether a signal ends the process at once.
    immediate: Arc<AtomicBool>,
    /// The signal that came while it could not, or 0.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { immediate: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, signals.immediate.clone())
            .and_then(|_| signal_hook::flag::register_usize(signal, signals.pending.clone(), signal as usize))
            .expect("these signals can be handled");
    }
    signals
});

/// While one is held, a signal that would end the process waits.
struct Interruptions {
    is_outermost: bool,
}

impl Interruptions {
    fn defer() -> Self {
        Self { is_outermost: SIGNALS.immediate.swap(false, Ordering::SeqCst) }
    }

    /// Fails if a signal is waiting.
    fn check(&self) -> io::Result<()> {
        if SIGNALS.pending.load(Ordering::SeqCst) == 0 { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    }
}

impl Drop for Interruptions {
    fn drop(&mut self) {
        SIGNALS.immediate.store(self.is_outermost, Ordering::SeqCst);
        if self.is_outermost && self.check().is_err() {
            let signal = SIGNALS.pending.load(Ordering::SeqCst) as i32;
            signal_hook::low_level::emulate_default_handler(signal).expect("the signal is a known one");
        }
    }
}
