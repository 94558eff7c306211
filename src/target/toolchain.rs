//! What the driver must know of a target to find and run its GNU assembler, linker and libraries.

/// A target's GNU toolchain, as the options in force need it.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The triples that it may be installed under, best first. `TRIPLE-as` is the assembler.
    pub triples: Vec<String>,
    /// The program interpreter on a hosted system; `None` on bare metal.
    pub dynamic_linker: Option<String>,
    /// Whether executables are position-independent unless `-no-pie` or `-static` is given.
    pub default_pie: bool,
    /// These hold only what a stock assembler knows.
    pub assembler_flags: Vec<String>,
    pub linker_flags: Vec<String>,
    /// The flags that decide which libraries fit, for messages.
    pub library_flags: String,
    /// The Debian package with the assembler and linker.
    pub binutils_package: String,
    /// The Debian packages with the C library and libgcc, separated by spaces.
    pub library_packages: String,
}
