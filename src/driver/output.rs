//! Output files appear whole or not at all: each is made beside its place and then renamed into it.
//!
//! Invariant: temporary files exist only while an `Interruptions` is held, so that Ctrl-C cannot leave one behind.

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

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Message> {
    if path == STANDARD_STREAM {
        let mut out = io::stdout().lock();
        return out
            .write_all(bytes)
            .and_then(|()| out.flush())
            .map_err(|error| file_error(Path::new("<stdout>"), &error));
    }
    produce(path, |draft| std::fs::write(draft, bytes).map_err(|error| file_error(path, &error)))
}

/// Has `make` write a draft, which replaces the file at `path` if `make` succeeds.
pub fn produce(path: &Path, make: impl FnOnce(&Path) -> Result<(), Message>) -> Result<(), Message> {
    // Devices and pipes are written in place, and a symbolic link is written through.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return make(path);
    }
    let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let scratch = Scratch::new_in(place.parent().unwrap_or(&place)).map_err(|error| file_error(path, &error))?;
    // The draft has the final name, which a linker may record in it.
    let draft = scratch.path(path.file_name().unwrap_or_default());
    make(&draft)?;
    if scratch.interruptions.is_pending() {
        return Err(file_error(path, &io::ErrorKind::Interrupted.into()));
    }
    std::fs::rename(draft, place).map_err(|error| file_error(path, &error))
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
        // Only the kind is kept, as the full error names a folder that the user never asked for.
        let folder = TempDir::with_prefix_in(".rgcc", parent).map_err(|error| error.kind())?;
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

    fn is_pending(&self) -> bool {
        SIGNALS.pending.load(Ordering::SeqCst) != 0
    }
}

impl Drop for Interruptions {
    fn drop(&mut self) {
        SIGNALS.immediate.store(self.is_outermost, Ordering::SeqCst);
        if self.is_outermost && self.is_pending() {
            let signal = SIGNALS.pending.load(Ordering::SeqCst) as i32;
            signal_hook::low_level::emulate_default_handler(signal).expect("the signal is a known one");
        }
    }
}
