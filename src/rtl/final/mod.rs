//! Final: writes the assembly of each function, and around them that of the unit.
//!
//! Blocks come in the order of the function's layout. `jumps` makes that order explicit and keeps every label within
//! reach, `delay` fills delay slots, `function` prints, `unwind` describes the frame to unwinders, and
//! `unit` and `data` add all that is not code.
//!
//! Invariant: every instruction comes from the output template of a pattern, or from an `asm`.

mod anchors;
mod data;
mod debug;
mod delay;
mod function;
mod jumps;
mod sections;
mod unit;
mod unwind;

pub use anchors::Anchors;
pub use jumps::may_need_far_jumps;
pub use unit::write_unit;

use super::Function;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};

/// `put!(out, "\t.size\t{name}")` appends a line to a `Vec<u8>`, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut $out, format_args!("{}\n", format_args!($($text)*)));
    }};
}
use put;

pub struct Final;

impl FunctionPass<Function> for Final {
    fn info(&self) -> PassInfo {
        PassInfo::new("final").requires(Properties::FRAMED).provides(Properties::LAID_OUT | Properties::EMITTED)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        jumps::follow_layout(cx.target, func);
        // Measuring is put off until a jump may be out of reach or a template asks.
        let mut addresses = jumps::relax(cx.target, func);
        let delayed = delay::fill_slots(cx, func);
        while !function::write(cx, func, &delayed, addresses.as_ref()) {
            addresses = Some(jumps::measure(cx.target, func));
        }
        Todo::NONE
    }
}
