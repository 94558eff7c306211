//! Which patterns and alternatives a compilation used, for `-fmd-coverage`.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering;

use super::Machine;
use super::output::Output;
use super::pattern::{Pattern, PatternKind};
use crate::rtl::InsnCode;

impl Pattern {
    pub(super) fn note_use(&self, alternative: usize) {
        let (used, bit) = (&self.compiled().used_alternatives, 1u64.wrapping_shl(alternative as u32));
        // Threads that only read share the cache line.
        if used.load(Ordering::Relaxed) & bit == 0 {
            used.fetch_or(bit, Ordering::Relaxed);
        }
    }
}

impl Machine {
    /// Counts an alternative as printed, and gives its key in the [`Self::coverage`].
    pub fn cover(&self, code: InsnCode, alternative: usize) -> u64 {
        self.pattern(code).note_use(alternative);
        key(&self.coverage_entry(code, alternative))
    }

    /// A line for each alternative of each pattern that the options allow: its key, whether it was used, and what it is.
    pub fn coverage(&self) -> String {
        let mut text = String::new();
        for code in self.codes().filter(|&code| self.pattern(code).is_active()) {
            let used = self.pattern(code).compiled().used_alternatives.load(Ordering::Relaxed);
            for alternative in self.usable_alternatives(self.pattern(code)) {
                let (entry, is_used) =
                    (self.coverage_entry(code, alternative), used.wrapping_shr(alternative as u32) & 1);
                _ = writeln!(text, "{:016x}\t{is_used}\t{entry}", key(&entry));
            }
        }
        text
    }

    fn coverage_entry(&self, code: InsnCode, alternative: usize) -> String {
        let pattern = self.pattern(code);
        format!("{}\t{}\t{alternative}\t{}", self.place_of(pattern.location), pattern.kind.name(), pattern.name)
    }

    /// An alternative whose template is `#` is never printed; the split stands for it.
    fn usable_alternatives(&self, pattern: &Pattern) -> Vec<usize> {
        if pattern.kind != PatternKind::Insn {
            return vec![0];
        }
        let outputs = self.or_raise(self.outputs(pattern));
        let is_printed =
            |&number: &usize| !matches!(&outputs[number % outputs.len()], Output::Text(text, _) if text == "#");
        (0..self.or_raise(self.written_alternative_count(pattern))).filter(is_printed).collect()
    }
}

/// The same for one alternative whatever the options, unlike the pattern's id.
fn key(entry: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    entry.hash(&mut hasher);
    hasher.finish()
}
