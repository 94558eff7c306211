//! Files appear whole or not at all: each is made beside its place and then renamed into it.
//!
//! Invariant: temporary files exist only while an `Interruptions` is held, so that Ctrl-C cannot leave one behind.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

/// How the names of temporary files and folders start.
const PREFIX: &str = ".rgcc";

/// Needs no folder of its own, unlike `Scratch`, which saves a small file a twentieth of its time.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some(place) = place_of(path) else { return std::fs::write(path, bytes) };
    let interruptions = Interruptions::defer();
    let folder = place.parent().unwrap_or(&place);
    let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path));
    let mut draft = draft.map_err(without_path)?;
    draft.as_file_mut().write_all(bytes)?;
    interruptions.check()?;
    draft.persist(place).map(drop).map_err(|failure| failure.error)
}

/// The file to replace, which a symbolic link leads to. `None` for a device or a pipe, which is written in place.
pub fn place_of(path: &Path) -> Option<PathBuf> {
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

    /// Moves a finished file to its place, unless a signal came while it was made.
    pub fn publish(&self, draft: &Path, place: &Path) -> io::Result<()> {
        self.interruptions.check().and_then(|()| std::fs::rename(draft, place))
    }
}

static OWNS_SIGNALS: AtomicBool = AtomicBool::new(false);

/// For a program's `main`. Without this, signals stay the business of whoever uses the library.
pub fn take_over_signals() {
    OWNS_SIGNALS.store(true, Ordering::SeqCst);
}

struct Signals {
    /// Whether a signal ends the process at once.
    immediate: Arc<AtomicBool>,
    /// The signal that came while it could not, or 0.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { immediate: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|_| OWNS_SIGNALS.load(Ordering::SeqCst)) {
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
