//! GIMPLE as text, for dumps and for testing a pass alone. `docs/gimple.md` gives the grammar.
//!
//! Invariant: reading what was printed gives the same program. Source locations are not kept, nor are the
//! options of an `optimize` attribute and what the IPA passes found out about memory.

mod check;
mod print;
mod read_body;
mod read_module;
mod reader;

pub use print::{declarations, function, statement};
pub use read_module::read;

use super::{NoWrap, Op};
use crate::support::named::Named;

const PROMISES: [(NoWrap, &str); 3] = [(NoWrap::SIGNED, "nsw"), (NoWrap::UNSIGNED, "nuw"), (NoWrap::EXACT, "exact")];

/// The operations that their name describes fully, besides those of the named enumerations.
const PLAIN_OPS: [(Op, &str); 11] = [
    (Op::Nop, "nop"),
    (Op::Phi, "phi"),
    (Op::PointerAdd, "ptradd"),
    (Op::Select, "select"),
    (Op::Fma, "fma"),
    (Op::EndLifetime, "end_lifetime"),
    (Op::Goto, "goto"),
    (Op::Branch, "if"),
    (Op::IndirectGoto, "indirect_goto"),
    (Op::Return, "return"),
    (Op::Unreachable, "unreachable"),
];

/// Reads the name of an operation that needs no further detail, such as `ptradd` or `add.nsw`.
pub fn simple_op(name: &str) -> Option<Op> {
    let mut parts = name.split('.');
    if let Some(binary) = Named::from_name(parts.next()?) {
        let promises = parts.map(|part| PROMISES.iter().find(|promise| promise.1 == part).map(|promise| promise.0));
        return Some(Op::Binary(binary, promises.collect::<Option<_>>()?));
    }
    (Named::from_name(name).map(Op::Unary))
        .or_else(|| Named::from_name(name).map(Op::Compare))
        .or_else(|| Named::from_name(name).map(Op::Convert))
        .or_else(|| Named::from_name(name).map(Op::Intrinsic))
        .or_else(|| PLAIN_OPS.iter().find(|plain| plain.1 == name).map(|plain| plain.0))
}
