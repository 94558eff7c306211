//! Debug counters, which let `-fdbg-cnt` bisect a fault to one transformation.

use crate::options::DebugCounterLimit;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct DebugCounters(Vec<(DebugCounterLimit, AtomicU64)>);

impl DebugCounters {
    pub fn new(limits: &[DebugCounterLimit]) -> Self {
        Self(limits.iter().map(|limit| (limit.clone(), AtomicU64::new(0))).collect())
    }

    pub fn allows(&self, name: &str) -> bool {
        self.0.iter().find(|(limit, _)| limit.name == name).is_none_or(|(limit, count)| {
            let number = count.fetch_add(1, Ordering::Relaxed) + 1;
            limit.allowed.iter().any(|range| range.contains(&number))
        })
    }
}
