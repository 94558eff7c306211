//! What the driver must know of a target to find and run its GNU assembler, linker and libraries.

use crate::diagnostics::Message;

/// A target's GNU toolchain, as the options in force need it.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The triples that it may be installed under, best first. `TRIPLE-as` is the assembler.
    pub triples: Vec<String>,
    /// The one that is assumed, and named in messages, when none is on `PATH`.
    pub usual_triple: String,
    /// The program interpreter on a hosted system; `None` on bare metal.
    pub dynamic_linker: Option<String>,
    /// Whether executables are position-independent unless `-no-pie` or `-static` is given.
    pub default_pie: bool,
    /// These hold only what a stock assembler knows.
    pub assembler_flags: Vec<String>,
    pub linker_flags: Vec<String>,
    /// The flags that decide which libraries fit, for messages.
    pub library_flags: String,
    /// The Debian package with the assembler and linker. This and the next are empty where Debian has none.
    pub binutils_package: String,
    /// The Debian packages with the C library and libgcc, separated by spaces.
    pub library_packages: String,
}

/// How rgcc itself links for a target whose programs are one file of assembly. Objects are assembly too.
pub struct TextLinker {
    /// The source of the C library, and the flags for compiling it.
    pub runtime: &'static str,
    pub runtime_flags: &'static [&'static str],
    /// How a linked program starts.
    pub heading: &'static str,
    /// Joins the assembly of a program's units and what they need of the runtime's. Unless the last argument says that
    /// these are all the units, a name may stay undefined.
    pub link: fn(&[String], &str, bool) -> Result<String, Message>,
}
