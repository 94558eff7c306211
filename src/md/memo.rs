//! Remembers what the description has said about a function's expressions.
//!
//! Expressions are immutable and equal ones share an id, so an answer never goes stale. What else it may depend on, the
//! function's stage and which patterns apply to it, is part of the key.

use hashbrown::HashMap;

use super::fragment::Interpreter;
use crate::rtl::{InsnCode, Rtx};
use crate::support::mode::Mode;
use crate::support::source::Location;

#[derive(Clone, Default)]
pub struct Memo(HashMap<u128, u64>);

#[derive(Clone, Copy)]
pub enum Question {
    Recognize {
        adds_clobbers: bool,
    },
    Alternative(InsnCode),
    Cost {
        code: InsnCode,
        for_size: bool,
    },
    IsAddress(Mode),
    /// The test of a predicate or a constraint, by where it is written.
    Test(Location, Mode),
}

impl Memo {
    pub fn with_capacity(answers: usize) -> Self {
        Self(HashMap::with_capacity(answers))
    }
}

impl Interpreter<'_, '_> {
    #[inline]
    pub(super) fn remember(&mut self, question: Question, x: Rtx, answer: impl FnOnce(&mut Self) -> u64) -> u64 {
        // In a peephole, a test may ask what is live.
        if !self.live.is_empty() {
            return answer(self);
        }
        let (kind, first, second) = match question {
            Question::Recognize { adds_clobbers } => (0, 0, adds_clobbers.into()),
            Question::Alternative(code) => (1, code.as_u32(), 0),
            Question::Cost { code, for_size } => (2, code.as_u32(), for_size.into()),
            Question::IsAddress(mode) => (3, 0, mode.to_bits()),
            Question::Test(location, mode) => (4, location.offset_from(Location::UNKNOWN) as u32, mode.to_bits()),
        };
        let func = self.func();
        let setting =
            u32::from_le_bytes([kind, func.stage as u8, func.ignores_overlays.into(), func.ignores_stand_ins.into()]);
        let key =
            u128::from(setting) << 96 | u128::from(first) << 64 | u128::from(second) << 32 | u128::from(x.as_u32());
        if let Some(&known) = func.memo.0.get(&key) {
            return known;
        }
        let value = answer(self);
        self.func().memo.0.insert(key, value);
        value
    }
}
