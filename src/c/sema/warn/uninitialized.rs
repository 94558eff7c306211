//! `-Wuninitialized` and `-Wmaybe-uninitialized`, from two bit-vector problems over the graph of `accesses`.
//!
//! A variable *is* used uninitialized where no store can reach a read. It *may be* where some edge is passed with no
//! store behind it, and every path from that edge reads before it stores. Such a warning is wrong only if the edge is
//! never taken, so two `if`s on one condition, the first with the store and the second with the read, get none.

use cranelift_entity::{EntityRef, EntitySet};
use fixedbitset::FixedBitSet;

use super::accesses::{self, Access, Accesses};
use crate::c::sema::Checker;
use crate::c::tree::StmtId;
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::cfg::Block;
use crate::support::source::Location;

/// A function is not checked if its blocks times its variables are more, or its sets have not settled in so many sweeps.
const MOST_BITS: usize = 1 << 24;
const MOST_SWEEPS: usize = 32;

/// A set of variables for each block.
type Sets = Vec<FixedBitSet>;

impl Checker<'_> {
    pub fn warn_uninitialized(&mut self, body: StmtId) -> Option<()> {
        let flags = [Warning::Uninitialized, Warning::MaybeUninitialized];
        let is_wanted = flags.iter().any(|&flag| self.diagnostics.is_enabled(flag)) && !self.diagnostics.has_errors();
        let graph = is_wanted.then(|| accesses::collect(self, body))??;
        let bits = Some(graph.cfg.block_count() * graph.variables.len());
        bits.filter(|bits| (1..=MOST_BITS).contains(bits))?;
        let (stored, awaited) = (graph.stored_at_ends()?, graph.awaited_at_starts()?);
        let (certain, possible) = (graph.certain_reads(&stored), graph.possible_reads(&stored, &awaited));
        for (index, &decl) in graph.variables.iter().enumerate() {
            let name = self.name_of(decl).into_owned();
            let possible = possible[index].filter(|_| self.types().is_scalar(self.tree[decl].ty));
            let warning = if let Some(location) = certain[index] {
                Diagnostic::warning(Warning::Uninitialized, location, msg!("'{0}' is used uninitialized", name))
            } else if let Some(location) = possible.and_then(|block| graph.first_read(block, index)) {
                Diagnostic::warning(
                    Warning::MaybeUninitialized,
                    location,
                    msg!("'{0}' may be used uninitialized", name),
                )
            } else {
                continue;
            };
            self.diagnostics.report(warning.with_note(self.tree[decl].location, msg!("'{0}' was declared here", name)));
        }
        Some(())
    }
}

impl Accesses {
    fn no_variables(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.variables.len())
    }

    fn solve(&self, start: FixedBitSet, order: &[Block], set_of: impl Fn(&Sets, Block) -> FixedBitSet) -> Option<Sets> {
        let mut sets = vec![start; self.cfg.block_count()];
        for _ in 0..MOST_SWEEPS {
            let mut changed = false;
            for &block in order {
                let set = set_of(&sets, block);
                changed |= set != sets[block.index()];
                sets[block.index()] = set;
            }
            if !changed {
                return Some(sets);
            }
        }
        None
    }

    /// The variables that some path to the end of each block has stored in.
    fn stored_at_ends(&self) -> Option<Sets> {
        self.solve(self.no_variables(), &self.cfg.reverse_postorder(), |sets, block| {
            self.run_block(sets, block, |_, _| {})
        })
    }

    /// Gives what may be stored at the end of `block`, and tells `found` of each read that no store reaches.
    fn run_block(&self, stored_at_ends: &Sets, block: Block, mut found: impl FnMut(usize, Location)) -> FixedBitSet {
        let (mut stored, mut lacking) = (self.no_variables(), self.no_variables());
        self.cfg.predecessors(block).for_each(|earlier| stored.union_with(&stored_at_ends[earlier.index()]));
        for &(variable, access) in &self.in_block[block] {
            match access {
                Access::Forget => stored.remove(variable),
                // The store of `sum = sum + i` does not excuse its read, even round a loop.
                Access::Store => stored.set(variable, stored[variable] || !lacking[variable]),
                Access::Read(_) if stored[variable] => {}
                Access::Read(location) => {
                    lacking.insert(variable);
                    found(variable, location);
                }
            }
        }
        stored
    }

    /// The variables that every path from the start of each block reads before it stores in them.
    fn awaited_at_starts(&self) -> Option<Sets> {
        let mut all = self.no_variables();
        all.insert_range(..);
        let order: Vec<_> = self.cfg.reverse_postorder().iter().rev().copied().collect();
        self.solve(all, &order, |sets, block| {
            let mut successors = self.cfg.successors(block).map(|next| &sets[next.index()]);
            let mut awaited = successors.next().cloned().unwrap_or_else(|| self.no_variables());
            successors.for_each(|set| awaited.intersect_with(set));
            for &(variable, access) in self.in_block[block].iter().rev() {
                awaited.set(variable, matches!(access, Access::Read(_)));
            }
            awaited
        })
    }

    fn certain_reads(&self, stored: &Sets) -> Vec<Option<Location>> {
        let mut reads = vec![None; self.variables.len()];
        for &block in self.cfg.reverse_postorder().iter() {
            self.run_block(stored, block, |variable, location| reads[variable] = reads[variable].or(Some(location)));
        }
        reads
    }

    /// For each variable, a block that awaits it and can be entered with nothing stored.
    fn possible_reads(&self, stored: &Sets, awaited: &Sets) -> Vec<Option<Block>> {
        let (mut blocks, order) = (vec![None; self.variables.len()], self.cfg.reverse_postorder());
        for &edge in
            order.iter().flat_map(|&block| self.cfg.out_edges(block)).filter(|edge| !self.doubtful.contains(*edge))
        {
            let (source, target) = (self.cfg.source(edge), self.cfg.target(edge));
            for variable in awaited[target.index()].difference(&stored[source.index()]) {
                blocks[variable].get_or_insert(target);
            }
        }
        blocks
    }

    fn first_read(&self, start: Block, variable: usize) -> Option<Location> {
        let (mut pending, mut seen) = (vec![start], EntitySet::new());
        while let Some(block) = pending.pop() {
            if let Some(&(_, Access::Read(location))) = self.in_block[block].iter().find(|access| access.0 == variable)
            {
                return Some(location);
            }
            pending.extend(self.cfg.successors(block).filter(|&next| seen.insert(next)));
        }
        None
    }
}
