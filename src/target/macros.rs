//! The predefined macros that follow from the system and not from the processor.

use crate::options::PositionIndependence;

/// Names and bodies.
pub type Macros = Vec<(String, String)>;

pub fn for_elf(is_linux: bool, position_independence: PositionIndependence) -> Macros {
    let linux = ["__linux__", "__linux", "linux", "__gnu_linux__", "__unix__", "__unix", "unix"];
    let (names, level): (&[&str], u8) = match position_independence {
        PositionIndependence::Fixed => (&[], 0),
        PositionIndependence::Executable { level } => (&["__pic__", "__PIC__", "__pie__", "__PIE__"], level),
        PositionIndependence::Library { level } => (&["__pic__", "__PIC__"], level),
    };
    let system = linux.into_iter().filter(|_| is_linux).chain(["__ELF__"]).map(|name| (name, 1));
    let all = system.chain(names.iter().map(|&name| (name, level)));
    all.map(|(name, value)| (name.to_owned(), value.to_string())).collect()
}
