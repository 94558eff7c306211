//! Ties a function's assembly to the insns that it was printed from, for `--explore`.

use super::PassContext;
use super::body::Line;
use crate::rtl::{Function, Insn, InsnCode};
use crate::support::source::Location;
use std::ops::Range;

/// The text of one insn.
pub struct Printed {
    bytes: Range<usize>,
    location: Location,
    /// With the alternative. An `asm` has neither.
    pattern: Option<(InsnCode, usize)>,
}

impl<M> PassContext<'_, M> {
    /// Records where an insn stands in the function's assembly. Text that is written again replaces what was there.
    pub fn note_printed(&mut self, func: &mut Function, insn: Insn, bytes: Range<usize>) {
        if self.options.dumps.page.is_none() || bytes.is_empty() {
            return;
        }
        self.printed.truncate(self.printed.partition_point(|earlier| earlier.bytes.end <= bytes.start));
        let (machine, location, pattern) = (self.target.machine(), func[insn].origin.location, func[insn].pattern);
        let pattern = func[insn].code.map(|code| (code, machine.chosen_alternative(func, code, pattern)));
        self.printed.push(Printed { bytes, location, pattern });
    }
}

/// The assembly, each line with what it came from.
pub fn lines(assembly: &[u8], printed: &[Printed]) -> Vec<Line> {
    let mut offset = 0;
    let line = |bytes: &[u8]| {
        let next = printed.get(printed.partition_point(|earlier| earlier.bytes.end <= offset));
        let insn = next.filter(|it| it.bytes.contains(&offset));
        offset += bytes.len();
        Line {
            text: String::from_utf8_lossy(bytes).trim_end().to_owned(),
            location: insn.map_or(Location::UNKNOWN, |it| it.location),
            pattern: insn.and_then(|it| it.pattern).map(|(code, alternative)| (code, Some(alternative))),
        }
    };
    assembly.split_inclusive(|&byte| byte == b'\n').map(line).collect()
}
