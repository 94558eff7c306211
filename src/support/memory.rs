//! Facts about memory and symbols that the options, the front end and both IRs share.

use super::named::named_enum;

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const BYTE: Self = Self(0);

    /// The largest alignment that a multiple of `bytes` is sure to have.
    pub fn of(bytes: u64) -> Self {
        Self(bytes.trailing_zeros().min(31) as u8)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    pub fn log2(self) -> u32 {
        self.0.into()
    }

    /// The alignment of an address `offset` bytes from one that has this alignment.
    pub fn at_offset(self, offset: i64) -> Self {
        self.min(Self::of(offset as u64))
    }
}

/// Targets number their own spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AddressSpace(pub u8);

impl AddressSpace {
    pub const GENERIC: Self = Self(0);
}

named_enum! {
    /// From the most general to the fastest.
    pub enum TlsModel {
        GlobalDynamic = "global-dynamic",
        LocalDynamic = "local-dynamic",
        InitialExec = "initial-exec",
        LocalExec = "local-exec",
    }
}

named_enum! {
    /// How far outside its executable or library a symbol is seen.
    #[derive(Default)]
    pub enum Visibility {
        #[default]
        Default = "default",
        Protected = "protected",
        Hidden = "hidden",
        Internal = "internal",
    }
}
