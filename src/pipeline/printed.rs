//! Ties a function's assembly to the insns that it was printed from, for `--explore` and `-fmd-coverage`.

use super::PassContext;
use super::body::Line;
use crate::md::Machine;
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
        if self.options.dumps.page.is_none() && self.options.dumps.coverage.is_none() {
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

/// Counts the patterns as used, and puts a symbol at each instruction so that a trace can show which of them ran.
pub fn mark_for_coverage(machine: &Machine, function: u32, assembly: &[u8], printed: &[Printed]) -> Vec<u8> {
    let (mut marked, mut copied) = (Vec::new(), 0);
    for &Printed { ref bytes, pattern, .. } in printed {
        let Some((code, alternative)) = pattern else { continue };
        let key = machine.cover(code, alternative);
        marked.extend(&assembly[std::mem::replace(&mut copied, bytes.start)..bytes.start]);
        marked.extend(format!("\t.set\t__pattern_{key:016x}_{function}_{copied},.\n").bytes());
    }
    marked.extend(&assembly[copied..]);
    marked
}
