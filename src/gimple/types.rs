//! The types of GIMPLE values.

use crate::support::mode::Mode;
use std::fmt;

/// A machine mode, and whether the value points to an object. Some targets keep pointers in registers of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub mode: Mode,
    pub is_pointer: bool,
}

impl Type {
    /// The result of a comparison. It is never in memory: C's `_Bool` is stored as an `I8`.
    pub const BOOL: Self = Self::of(Mode::BI);
    pub const I8: Self = Self::of(Mode::QI);
    pub const I32: Self = Self::of(Mode::SI);

    pub const fn of(mode: Mode) -> Self {
        Self { mode, is_pointer: false }
    }

    pub const fn pointer(mode: Mode) -> Self {
        Self { mode, is_pointer: true }
    }

    /// A scalar integer or `BOOL`, and no pointer.
    pub fn is_int(self) -> bool {
        self.mode.is_int() && !self.is_pointer
    }

    pub fn is_float(self) -> bool {
        self.mode.is_float()
    }

    pub fn bits(self) -> u32 {
        self.mode.bits()
    }

    pub fn bytes(self) -> u32 {
        self.mode.bytes()
    }
}

/// Types are spelled as modes in lower case, such as `si` and `v4qi`; a pointer is `*di`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_pointer { "*" } else { "" }, self.mode.to_string().to_lowercase())
    }
}
