//! Source files and positions in them.

/// A position in some source file or macro expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(u32);

impl Location {
    pub const UNKNOWN: Self = Self(0);
}
