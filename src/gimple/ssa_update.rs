//! Builds SSA form for one variable at a time: given its value at the end of some blocks, finds its value elsewhere.
//!
//! The iterated dominance frontier says where phis could be needed, and one is made only when a query reaches it.
//! A query is a binary search among the variable's own definitions, so the cost does not grow with the function.

use super::{Def, Function, Op, Stmt, Type, Value};
use crate::support::cfg::Block;
use crate::support::dominators::Dominators;
use crate::support::origin::Origin;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// A block that defines the variable, or where definitions meet.
struct Site {
    block: Block,
    is_join: bool,
    phi: Option<Value>,
    at_exit: Option<Value>,
    /// The nearest site that dominates this one.
    parent: Option<usize>,
}

/// It serves a function whose blocks are all reachable, for as long as its edges stay as they are.
pub struct SsaUpdater {
    dominators: Arc<Dominators>,
    preorder: SecondaryMap<Block, u32>,
    frontiers: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    /// Where each block is in `sites`, if the site there agrees.
    positions: SecondaryMap<Block, usize>,
    /// In preorder.
    sites: Vec<Site>,
    unfilled: Vec<Stmt>,
    ty: Type,
}

impl SsaUpdater {
    pub fn new(func: &Function) -> Self {
        let dominators = func.cfg.dominators();
        let mut preorder = side_table(func.cfg.block_count());
        let mut frontiers = side_table::<Block, SmallVec<[Block; 2]>>(func.cfg.block_count());
        for (number, &block) in (0..).zip(dominators.preorder()) {
            preorder[block] = number;
            for mut runner in func.cfg.predecessors(block) {
                while Some(runner) != dominators.parent(block) && frontiers[runner].last() != Some(&block) {
                    frontiers[runner].push(block);
                    runner = dominators.parent(runner).expect("every block is reachable");
                }
            }
        }
        let positions = SecondaryMap::new();
        Self { dominators, preorder, frontiers, positions, sites: Vec::new(), unfilled: Vec::new(), ty: Type::BOOL }
    }

    /// Turns to a new variable. Of several values for one block, the last counts.
    pub fn define(&mut self, ty: Type, at_exits: impl IntoIterator<Item = (Block, Value)>) {
        self.ty = ty;
        self.sites.clear();
        for (block, value) in at_exits {
            self.site(block).at_exit = Some(value);
        }
        let mut next = 0;
        while let Some(block) = self.sites.get(next).map(|site| site.block) {
            for index in 0..self.frontiers[block].len() {
                self.site(self.frontiers[block][index]).is_join = true;
            }
            next += 1;
        }
        self.sites.sort_unstable_by_key(|site| self.preorder[site.block]);
        for index in 1..self.sites.len() {
            self.sites[index].parent = self.climb(index - 1, self.sites[index].block);
        }
    }

    fn site(&mut self, block: Block) -> &mut Site {
        if self.sites.get(self.positions[block]).is_none_or(|site| site.block != block) {
            self.positions[block] = self.sites.len();
            self.sites.push(Site { block, is_join: false, phi: None, at_exit: None, parent: None });
        }
        &mut self.sites[self.positions[block]]
    }

    fn climb(&self, from: usize, block: Block) -> Option<usize> {
        let mut upward = std::iter::successors(Some(from), |&index| self.sites[index].parent);
        upward.find(|&index| self.dominators.dominates(self.sites[index].block, block))
    }

    pub fn value_at_entry(&mut self, func: &mut Function, block: Block) -> Value {
        let value = self.look_up(func, block, false);
        self.fill_phis(func);
        value
    }

    pub fn value_at_exit(&mut self, func: &mut Function, block: Block) -> Value {
        let value = self.look_up(func, block, true);
        self.fill_phis(func);
        value
    }

    fn look_up(&mut self, func: &mut Function, block: Block, at_exit: bool) -> Value {
        let before = self.sites.partition_point(|site| self.preorder[site.block] <= self.preorder[block]);
        let mut nearest = before.checked_sub(1).and_then(|last| self.climb(last, block));
        while let Some(index) = nearest {
            let site = &mut self.sites[index];
            match site.at_exit {
                Some(value) if at_exit || site.block != block => return value,
                _ if site.is_join => {
                    return *site.phi.get_or_insert_with(|| {
                        let phi = func.append(site.block, Op::Phi, &[], &[self.ty], Origin::default());
                        self.unfilled.push(phi);
                        func[phi].result()
                    });
                }
                _ => nearest = site.parent,
            }
        }
        func.invariant(Def::Undefined, self.ty)
    }

    fn fill_phis(&mut self, func: &mut Function) {
        while let Some(phi) = self.unfilled.pop() {
            let block = func[phi].block;
            for index in 0..func.cfg.in_edges(block).len() {
                let arg = self.look_up(func, func.cfg.source(func.cfg.in_edges(block)[index]), true);
                let arg = func.resolve(arg);
                func[phi].args.push(arg);
            }
        }
    }
}
