//! Finds the access that last gave a place its contents, by walking up the dominator tree.
//!
//! Each block keeps a list of its loads and writers with their places worked out, so a step costs a few comparisons.
//! At a join, the blocks between it and its dominator must leave the place alone. Every walk has a budget.

use super::alias::{AliasOracle, Place, Reach};
use crate::gimple::{Function, Op, Stmt};
use crate::support::cfg::Block;
use crate::support::dominators::Dominators;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use std::sync::Arc;

/// The blocks and accesses that one walk may look at.
const BUDGET: usize = 200;

#[derive(Clone)]
struct Event {
    stmt: Stmt,
    is_load: bool,
    reach: Reach,
}

pub enum Source {
    /// A load or writer of this place, which covers the one asked for and is executed on every path.
    Access(Stmt, Place),
    /// Paths that meet at this block treat the place differently, or its base is a phi there.
    Join(Block),
    Unknown,
}

pub struct MemoryWalker<'a> {
    pub oracle: AliasOracle<'a>,
    dominators: Arc<Dominators>,
    events: SecondaryMap<Block, Vec<Event>>,
    /// The new list of the block that a pass is in. A way round a loop meets all of that block, so it uses the old one.
    current: Option<(Block, Vec<Event>)>,
    /// The number of the last search of a region that reached each block.
    visits: SecondaryMap<Block, u32>,
    searches: u32,
    pending: Vec<Block>,
}

impl<'a> MemoryWalker<'a> {
    pub fn new(oracle: AliasOracle<'a>, func: &Function) -> Self {
        let mut walker = Self {
            oracle,
            dominators: func.cfg.dominators(),
            events: side_table(func.cfg.block_count()),
            current: None,
            visits: side_table(func.cfg.block_count()),
            searches: 0,
            pending: Vec::new(),
        };
        func.all_stmts().for_each(|stmt| walker.record(func, stmt));
        walker
    }

    /// Starts a block's list again, so that a pass can record the statements as it goes through them.
    pub fn restart(&mut self, block: Block) {
        if let Some((finished, events)) = self.current.replace((block, Vec::new())) {
            self.events[finished] = events;
        }
    }

    fn recorded(&self, block: Block) -> &[Event] {
        self.current.as_ref().filter(|current| current.0 == block).map_or(&self.events[block], |current| &current.1)
    }

    /// Adds a statement at the end of its block's list, if it belongs there.
    pub fn record(&mut self, func: &Function, stmt: Stmt) {
        let (is_load, reach) = match func[stmt].op {
            op if op.is_arithmetic() => return,
            Op::Load(access) if !access.is_volatile => (true, self.oracle.reads(func, stmt)),
            _ => (false, self.oracle.writes(func, stmt)),
        };
        if reach != Reach::Nothing {
            let events = self.current.as_mut().map_or(&mut self.events[func[stmt].block], |current| &mut current.1);
            events.push(Event { stmt, is_load, reach });
        }
    }

    /// Where the contents of `place` come from, after the statements that are recorded for `block`.
    pub fn source(&mut self, func: &Function, place: &Place, block: Block) -> Source {
        self.source_before(func, place, block, None)
    }

    /// The same, just before a recorded statement of the block.
    pub fn source_before(&mut self, func: &Function, place: &Place, mut block: Block, stmt: Option<Stmt>) -> Source {
        let base = place.base_stmt(func);
        let mut budget = BUDGET;
        // The search for the statement counts too, or a long block would cost its length for each of its loads.
        let position = |stmt| self.recorded(block).iter().take(BUDGET).position(|event| event.stmt == stmt);
        let Some(mut end) = stmt.map_or(Some(self.recorded(block).len()), position) else { return Source::Unknown };
        loop {
            for event in self.recorded(block)[..end].iter().rev() {
                match event.reach {
                    Reach::Place(ref other) if other.covers(place) && func[event.stmt].op != Op::Nop => {
                        return Source::Access(event.stmt, *other);
                    }
                    _ if budget == 0 || self.clobbers(func, event, place) => return Source::Unknown,
                    _ => budget -= 1,
                }
            }
            let Some(parent) = self.dominators.parent(block).filter(|_| budget > 0) else { return Source::Unknown };
            let is_join = func.cfg.in_edges(block).len() > 1;
            if base.is_some_and(|base| func[base].block == block) {
                return if is_join { Source::Join(block) } else { Source::Unknown };
            }
            budget -= 1;
            if is_join && !self.is_untouched_between(func, place, (parent, block), &mut budget) {
                return Source::Join(block);
            }
            (block, end) = (parent, self.events[parent].len());
        }
    }

    fn clobbers(&self, func: &Function, event: &Event, place: &Place) -> bool {
        !event.is_load && self.oracle.may_write(func, &event.reach, place)
    }

    /// Whether nothing writes the place on the paths from the end of `top` to the start of `bottom`.
    fn is_untouched_between(
        &mut self,
        func: &Function,
        place: &Place,
        ends: (Block, Block),
        budget: &mut usize,
    ) -> bool {
        let (top, bottom) = ends;
        self.searches += 1;
        self.visits[top] = self.searches;
        self.pending.clear();
        self.pending.push(bottom);
        while let Some(later) = self.pending.pop() {
            for block in func.cfg.predecessors(later) {
                let is_new = std::mem::replace(&mut self.visits[block], self.searches) != self.searches;
                let events = if is_new { &self.events[block][..] } else { &[] };
                let Some(left) = budget.checked_sub(events.len() + 1) else { return false };
                *budget = left;
                if events.iter().any(|event| self.clobbers(func, event, place)) {
                    return false;
                }
                self.pending.extend(is_new.then_some(block));
            }
        }
        true
    }

    /// Whether `place` holds, after what is recorded for `block`, what it held just before the dominating `earlier`.
    pub fn is_unchanged_since(&mut self, func: &Function, place: &Place, earlier: Stmt, mut block: Block) -> bool {
        let mut budget = BUDGET;
        loop {
            for event in self.recorded(block).iter().rev() {
                if budget == 0 || self.clobbers(func, event, place) {
                    return false;
                }
                if event.stmt == earlier {
                    return true;
                }
                budget -= 1;
            }
            let Some(parent) = self.dominators.parent(block) else { return false };
            if !self.is_untouched_between(func, place, (parent, block), &mut budget) {
                return false;
            }
            block = parent;
        }
    }
}
