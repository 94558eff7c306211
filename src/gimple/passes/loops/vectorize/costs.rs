//! Whether a vector loop pays, judged from the statements that were written for it.
//!
//! An operation takes a unit of time for each register of its widest operand, and one that cannot work on a whole
//! register at once takes a unit for each lane.

use super::body::Body;
use super::emission::Emission;
use super::recipe::Kind;
use crate::gimple::{Access, Op, Stmt, Value};
use crate::support::arith::Conversion;
use crate::support::cfg::Block;
use hashbrown::HashSet;

/// How many vectors' worth of iterations a loop of unknown length is taken to have.
const TYPICAL_PASSES: u128 = 8;
/// A value in more registers than this wastes time on a short loop, so the loop must be known to be long.
const MOST_REGISTERS_IF_UNSURE: u32 = 4;

impl Body {
    /// The instructions of one scalar iteration, once `ivopts` has seen to its addresses.
    pub fn scalar_cost(&mut self) -> u32 {
        let uses = self.count_uses();
        let cost = |node| {
            let data = &self.recipe[node];
            let extends_load = |(inner, _)| matches!(self.recipe[inner].expression.kind, Kind::Load(_));
            match data.expression.kind {
                _ if data.is_uniform || self.recipe.as_extension(node).is_some_and(extends_load) => 0,
                Kind::Plain(Op::Convert(Conversion::Truncate)) => 0,
                Kind::Plain(Op::Binary(op, _)) if op.is_division() => 4,
                Kind::Distance { .. } => 3,
                _ => 1,
            }
        };
        let computation: u32 = uses.iter().filter(|(_, count)| **count > 0).map(|(node, _)| cost(node)).sum();
        let accesses = self.references.iter().map(|it| u32::from(it.stored.is_some()) + u32::from(!it.is_uniform()));
        let terms = self.reductions.iter().map(|it| it.terms.len() as u32);
        computation + accesses.chain(terms).sum::<u32>() + 1
    }
}

impl Emission<'_> {
    fn registers_of(&self, value: Value) -> u32 {
        let mode = self.func.ty(value).mode;
        if mode.is_vector() { self.vectors.registers(mode).0 } else { 0 }
    }

    fn operands(&self, stmt: Stmt) -> impl Iterator<Item = Value> + '_ {
        self.func[stmt].results().chain(self.func[stmt].args.iter().copied())
    }

    fn time(&self, block: Block) -> u128 {
        let time = |&stmt: &Stmt| match self.func[stmt].op {
            Op::Compare(_) | Op::Convert(Conversion::Bitcast | Conversion::Truncate) => 0,
            Op::Load(access) if self.is_joined(stmt, access) => 3,
            _ => self.operands(stmt).map(|value| self.registers_of(value)).fold(1, u32::max),
        };
        self.func[block].stmts.iter().map(time).sum::<u32>().into()
    }

    /// Whether a load is two loads and a `vec_concat`.
    fn is_joined(&self, load: Stmt, access: Access) -> bool {
        let mode = self.func.ty(self.func[load].result()).mode;
        let can_join = mode.is_vector() && self.vectors.find("vec_concat", &[mode.element()], "").is_some();
        can_join && access.align.bytes() < mode.bytes().into()
    }

    /// The number of iterations, if it is known.
    fn count(&self) -> Option<u128> {
        self.body.trips.constant().map(|trips| trips + 1)
    }

    pub fn pays(&self, scalar_cost: u32) -> bool {
        let (scalar_cost, least) = (u128::from(scalar_cost), self.vectors.least_lanes());
        let lanes = u128::from(self.dependences.most_lanes.map_or(least, |most| most.min(least)));
        let count = self.count().unwrap_or(TYPICAL_PASSES * lanes);
        let left_over = if self.vectors.is_scalable() { 0 } else { count % lanes };
        let (passes, blocks) = ((count - left_over).div_ceil(lanes), self.blocks);
        let looping = if self.is_single_pass { 0 } else { 1 };
        let once = self.time(blocks.check) + self.time(blocks.setup) + self.time(blocks.finish);
        let serial = u128::from(self.serial_operations) * count;
        once + passes * (self.time(blocks.body) + looping) + serial + left_over * scalar_cost < count * scalar_cost
    }

    /// Whether groups of registers are small enough for the loop's length, and all that is live fits in them.
    pub fn fits_registers(&self) -> bool {
        let (func, body) = (&*self.func, self.blocks.body);
        let values = func[body].stmts.iter().flat_map(|&stmt| self.operands(stmt));
        let Some(widest) = values.max_by_key(|&value| self.registers_of(value)) else { return true };
        let (each, all) = self.vectors.registers(func.ty(widest).mode);
        if self.registers_of(widest) <= 1 {
            return true;
        } else if each > MOST_REGISTERS_IF_UNSURE && self.count().is_none() {
            return false;
        }
        // An invariant that is only ever the second input of an operation is taken to stay a scalar.
        const SECOND_INPUT: usize = 2;
        let args = func[body].stmts.iter().flat_map(|&stmt| func[stmt].args.iter().copied().enumerate());
        let is_invariant = |value| func.defining_block(value) == Some(self.blocks.setup);
        let held = args.filter(|&(index, arg)| index != SECOND_INPUT && is_invariant(arg)).map(|it| it.1);
        let later = func[self.blocks.finish].stmts.iter().flat_map(|&stmt| func[stmt].args.iter().copied());
        let mut live: HashSet<Value> = held.chain(later).collect();
        let mut most = 0;
        for &stmt in func[body].stmts.iter().rev() {
            live.extend(self.operands(stmt).filter(|&value| func.defining_block(value) == Some(body)));
            most = most.max(live.iter().map(|&value| self.registers_of(value)).sum());
            func[stmt].results().for_each(|result| _ = live.remove(&result));
        }
        // One group is lost to the mask and to alignment.
        most + each <= all
    }
}
