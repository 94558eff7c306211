//! Remembers what the description has said about a function's expressions.
//!
//! Expressions are immutable and equal ones share an id, so an answer never goes stale. What else it may depend on, the
//! function's stage and which patterns apply to it, is part of the key.
//!
//! Few things are asked of a whole pattern, so its answers hang from it in a chain. A hash table would miss the cache.

use std::num::NonZeroU32;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::fragment::Interpreter;
use crate::rtl::{InsnCode, Rtx};
use crate::support::mode::Mode;
use crate::support::side_table;
use crate::support::source::Location;

#[derive(Clone, Default)]
pub struct Memo {
    /// For each pattern, where its latest answer is in `answers`.
    chains: SecondaryMap<Rtx, Option<NonZeroU32>>,
    answers: Vec<Answer>,
    of_operands: HashMap<(Key, Rtx), u64>,
}

type Key = (u32, u32, u32);

#[derive(Clone)]
struct Answer {
    key: Key,
    /// Counts from one.
    earlier: Option<NonZeroU32>,
    value: u64,
}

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
    pub fn with_capacity(expressions: usize) -> Self {
        let (answers, of_operands) = (Vec::with_capacity(expressions / 2), HashMap::with_capacity(expressions / 8));
        Self { chains: side_table(expressions), answers, of_operands }
    }

    fn of_pattern(&self, key: Key, pattern: Rtx) -> Option<u64> {
        let at = |link: Option<NonZeroU32>| link.map(|number| &self.answers[number.get() as usize - 1]);
        let mut chain = std::iter::successors(at(self.chains[pattern]), |answer| at(answer.earlier));
        chain.find(|answer| answer.key == key).map(|answer| answer.value)
    }

    fn add_to_pattern(&mut self, key: Key, pattern: Rtx, value: u64) {
        self.answers.push(Answer { key, earlier: self.chains[pattern], value });
        self.chains[pattern] = NonZeroU32::new(self.answers.len() as u32);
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
        let (key, is_operand) =
            ((setting, first, second), matches!(question, Question::IsAddress(_) | Question::Test(..)));
        let known =
            if is_operand { func.memo.of_operands.get(&(key, x)).copied() } else { func.memo.of_pattern(key, x) };
        known.unwrap_or_else(|| {
            let value = answer(self);
            match is_operand {
                true => _ = self.func().memo.of_operands.insert((key, x), value),
                false => self.func().memo.add_to_pattern(key, x, value),
            }
            value
        })
    }
}
