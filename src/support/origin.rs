//! Where a statement or an insn came from, through any inlining.

use super::Name;
use super::source::Location;
use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::PackedOption;

/// One inlined copy of a function, numbered within the function that holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InlineSite(u32);
entity_impl!(InlineSite, "site");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub location: Location,
    pub site: PackedOption<InlineSite>,
}

#[derive(Clone, Debug)]
pub struct InlinedCall {
    pub callee: Name,
    pub call: Origin,
}

impl From<Location> for Origin {
    fn from(location: Location) -> Self {
        Self { location, site: None.into() }
    }
}
