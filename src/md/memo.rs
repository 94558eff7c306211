//! Remembers what the description has said about a function's expressions.
//!
//! Expressions are immutable and equal ones share an id, so an answer never goes stale. What else it may depend on, the
//! function's stage and which patterns apply to it, is part of the key.
//!
//! Few things are asked of most expressions, so the answers hang from each in a chain. A hash table would miss the cache.

use std::num::NonZeroU32;

use cranelift_entity::SecondaryMap;

use super::fragment::Interpreter;
use crate::rtl::{InsnCode, Rtx};
use crate::support::mode::Mode;
use crate::support::side_table;
use crate::support::source::Location;

/// An older answer is worked out again.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Default)]
pub struct Memo {
    /// For each expression, where its latest answer is in `answers`.
    chains: SecondaryMap<Rtx, Option<NonZeroU32>>,
    answers: Vec<Answer>,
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
        Self { chains: side_table(expressions), answers: Vec::with_capacity(expressions / 2) }
    }

    fn find(&self, key: Key, x: Rtx) -> Option<u64> {
        let at = |link: Option<NonZeroU32>| link.map(|number| &self.answers[number.get() as usize - 1]);
        let chain = std::iter::successors(at(self.chains[x]), |answer| at(answer.earlier));
        chain.take(LONGEST_CHAIN).find(|answer| answer.key == key).map(|answer| answer.value)
    }

    fn add(&mut self, key: Key, x: Rtx, value: u64) {
        self.answers.push(Answer { key, earlier: self.chains[x], value });
        self.chains[x] = NonZeroU32::new(self.answers.len() as u32);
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
        let key = (setting, first, second);
        func.memo.find(key, x).unwrap_or_else(|| {
            let value = answer(self);
            self.func().memo.add(key, x, value);
            value
        })
    }
}
