//! Keeps what a compilation did, for the tools to look at afterwards.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::gimple;
use crate::md::Machine;
use crate::rtl::{Function, Rtx, Stage};
use crate::support::Name;
use crate::support::source::Location;

/// A replacement that combine considered.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub location: Location,
    pub set: Rtx,
    /// It had to cost less than this.
    pub budget: u32,
}

/// What became of one function. Expressions stay valid from one snapshot to the next.
#[derive(Default)]
pub struct History {
    pub name: Name,
    pub optimized: Option<gimple::Function>,
    pub attempts: Vec<Attempt>,
    /// Just before register allocation.
    pub selected: Option<Function>,
    pub finished: Option<Function>,
}

pub type Recording = Vec<History>;

#[derive(Default)]
pub struct Recorder {
    functions: Mutex<BTreeMap<gimple::Symbol, History>>,
}

impl Recorder {
    fn functions(&self) -> MutexGuard<'_, BTreeMap<gimple::Symbol, History>> {
        self.functions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn optimized(&self, name: &Name, func: &gimple::Function) {
        let history = History { name: name.clone(), optimized: Some(func.clone()), ..History::default() };
        self.functions().insert(func.symbol, history);
    }

    pub fn attempt(&self, func: &Function, location: Location, set: Rtx, budget: u32) {
        self.functions().entry(func.symbol).or_default().attempts.push(Attempt { location, set, budget });
    }

    /// Called after each RTL pass.
    pub fn snapshot(&self, func: &Function) {
        let mut functions = self.functions();
        let history = functions.entry(func.symbol).or_default();
        *if func.stage == Stage::Pseudos { &mut history.selected } else { &mut history.finished } = Some(func.clone());
    }

    pub fn take(&self) -> Recording {
        std::mem::take(&mut *self.functions()).into_values().collect()
    }
}

impl Machine {
    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.get()
    }

    pub fn start_recording(&self) -> &Recorder {
        self.recorder.get_or_init(Recorder::default)
    }
}
