//! The control flow round the lanes: the checks on entry, the count, the accumulators, and the way back to the scalar loop.
//!
//! With scalable vectors each iteration takes as many lanes as are left, and the scalar loop is only for when a check
//! fails. With fixed ones it also does the iterations that fill no vector.

use super::super::shape::Shape;
use super::body::{Final, Outcome};
use super::dependences::{Check, Extent};
use super::emission::{Blocks, Carried, Emission, after};
use super::recipe::Kind;
use super::reductions::{Reduction, Term};
use crate::diagnostics::msg;
use crate::gimple::{Builder, Function, Op, Type, Value};
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::Comparison;
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::queries::compose_name;

/// How likely the checks are to pass, and a vector loop to go round.
const LIKELY: f32 = 0.9;
/// How likely a scalar loop that is only left the odd cases is to go round.
pub const SELDOM_REPEATS: f32 = 0.5;

/// A vector loop that is ready to be linked in.
pub struct Skeleton {
    blocks: Blocks,
    carried: Vec<Carried>,
    /// The conditions for entering it, for going round, and for being done without the scalar loop.
    enters: Value,
    repeats: Value,
    is_done: Value,
    /// What it brings to the phis of the scalar loop's header, and to those of the exit.
    resumed: Vec<Value>,
    results: Vec<Value>,
}

impl Emission<'_> {
    pub fn skeleton(&mut self, shape: &Shape) -> Outcome<Skeleton> {
        let (Blocks { check, body, finish, .. }, ty) = (self.blocks, self.count_type());
        let (is_fixed, trips) = (!self.vectors.is_scalable(), self.body.trips.clone());
        // Only the scalar loop can leave the values of a fixed vector's last lane.
        let leaves_one = is_fixed && self.body.results.iter().any(|it| matches!(it, Final::LastLane(_)));
        let lanes = u128::from(self.vectors.least_lanes());
        let b = &mut self.at(check);
        let count = (trips.build(b, ty.mode) + 1).build(b, ty);
        let available = b.binary_constant(Sub, count, leaves_one.into());
        let done = if is_fixed { b.binary_constant(And, available, lanes.wrapping_neg()) } else { count };
        let mut enters = if is_fixed { b.compare_constant(Comparison::Ne, done, 0) } else { b.constant(Type::BOOL, 1) };
        let first_length = self.lanes_for(check, count)?;
        for condition in &self.dependences.checks {
            let b = &mut self.at(check);
            let holds = test(b, condition, count, first_length);
            enters = b.binary(And, enters, holds);
        }

        // With fixed vectors it counts in ones, which the other loop passes can see through.
        let total = self.at(self.blocks.setup).binary_constant(UDiv, done, if is_fixed { lanes } else { 1 });
        let counter = self.carry(total);
        let remaining = self.carried[counter].current;
        self.length = self.lanes_for(body, remaining)?;
        self.stores()?;
        let mut reduced = Vec::new();
        for reduction in self.body.reductions.clone() {
            reduced.push(self.reduce(&reduction, shape.initial(self.func, reduction.phi), first_length)?);
        }
        let last = self.at(finish).binary_constant(Sub, count, 1);
        let exit = self.func.cfg.target(shape.exits[0]);
        let results =
            if leaves_one { Vec::new() } else { self.finals(self.body.results.clone(), exit, last, &reduced)? };
        let resumed = self.finals(self.body.resumed.clone(), shape.header, done, &reduced)?;
        self.step_cursors();

        let length = self.length;
        let b = &mut self.at(body);
        let rest = if is_fixed { b.binary_constant(Sub, remaining, 1) } else { b.binary(Sub, remaining, length) };
        let repeats = b.compare_constant(Comparison::Ne, rest, 0);
        self.carried[counter].next = rest;
        let b = &mut self.at(finish);
        let is_done = match is_fixed && !leaves_one {
            true => b.compare(Comparison::Eq, done, count),
            false => b.constant(Type::BOOL, (!is_fixed).into()),
        };
        let carried = if self.is_single_pass { Vec::new() } else { std::mem::take(&mut self.carried) };
        Ok(Skeleton { blocks: self.blocks, carried, enters, repeats, is_done, resumed, results })
    }

    /// How many lanes an iteration has when `remaining` are left. It never grows as they get fewer.
    fn lanes_for(&mut self, block: Block, mut remaining: Value) -> Outcome<Value> {
        if self.is_single_pass {
            return Ok(remaining);
        } else if !self.vectors.is_scalable() {
            return Ok(self.length);
        }
        if let Some(most) = self.dependences.most_lanes {
            remaining = self.at(block).binary_constant(UMin, remaining, most.into());
        }
        let name = self.require("select_vl", &[self.typical_lane()], "")?;
        Ok(self.pattern(block, &name, &[remaining], self.count_type().mode))
    }

    /// A value for each phi of `block`, with linear ones as they are in the iteration numbered `iteration`.
    fn finals(&mut self, finals: Vec<Final>, block: Block, iteration: Value, reduced: &[Value]) -> Outcome<Vec<Value>> {
        let types: Vec<_> = self.func.live_phis(block).map(|phi| self.func.ty(self.func[phi].result())).collect();
        let (finish, mut values) = (self.blocks.finish, Vec::new());
        for (source, ty) in finals.into_iter().zip(types) {
            let value = match source {
                Final::Reduction(index) => reduced[index],
                Final::Linear(evolution) => {
                    let b = &mut self.at(finish);
                    let (start, step) = (evolution.base.build(b, ty), evolution.step.build(b, Type::of(ty.mode)));
                    after(b, start, step, iteration)
                }
                Final::LastLane(node) => {
                    let name = self.require("vec_extract", &[ty.mode], &Type::of(ty.mode).to_string())?;
                    let (vector, length) = (self.vector(node)?, self.length);
                    let index = self.at(finish).binary_constant(Sub, length, 1);
                    self.pattern(finish, &name, &[vector, index], ty.mode)
                }
            };
            values.push(self.at(finish).bitcast(value, ty));
        }
        Ok(values)
    }

    /// Gives the reduction's value after the vector loop. Only the lanes of the first iteration ever gather anything.
    fn reduce(&mut self, reduction: &Reduction, initial: Value, first_length: Value) -> Outcome<Value> {
        let mut total = self.at(self.blocks.setup).bitcast(initial, Type::of(reduction.mode));
        if reduction.is_ordered || self.is_single_pass {
            let carried = self.carry(total);
            total = self.carried[carried].current;
            for term in &reduction.terms {
                let (vector, mask) = (self.vector(term.operands[0])?, self.mask_operand(term.mask)?);
                total = self.fold_lanes(self.blocks.body, reduction, &[total, vector, mask, self.length])?;
                self.serial_operations += u32::from(reduction.is_ordered);
            }
            self.carried[carried].next = total;
            return Ok(total);
        }
        let mut accumulators = Vec::new();
        for term in &reduction.terms {
            self.accumulate(reduction, term, &mut accumulators)?;
        }
        for carried in accumulators {
            let vector = self.carried[carried].next;
            total = if self.vectors.is_scalable() {
                let all = self.mask_operand(None)?;
                self.fold_lanes(self.blocks.finish, reduction, &[total, vector, all, first_length])?
            } else {
                self.fold_fixed(reduction, total, vector)?
            };
        }
        Ok(total)
    }

    /// `accumulators` are those that the reduction has so far, one for each mode.
    fn accumulate(&mut self, reduction: &Reduction, term: &Term, accumulators: &mut Vec<usize>) -> Outcome<()> {
        let mode = term.pattern.as_ref().map_or(self.vectors.of(reduction.mode), |it| it.1);
        let has_mode = |&carried: &usize| self.func.ty(self.carried[carried].current).mode == mode;
        let carried = match accumulators.iter().copied().find(has_mode) {
            Some(known) => known,
            None => {
                let neutral = self.func.new_constant(Type::of(reduction.mode), reduction.neutral());
                let initial = match term.pattern {
                    Some(_) => self.func.new_constant(Type::of(mode), 0),
                    None => self.broadcast(self.blocks.setup, neutral)?,
                };
                let carried = self.carry(initial);
                accumulators.push(carried);
                carried
            }
        };
        let before = self.carried[carried].next;
        self.carried[carried].next = if let Some((name, _)) = &term.pattern {
            let mut args = term.operands.iter().map(|&node| self.vector(node)).collect::<Outcome<Vec<_>>>()?;
            args.push(before);
            self.pattern(self.blocks.body, name, &args, mode)
        } else {
            let gathered = self.body.recipe.leaf(Kind::Carried(reduction.phi), reduction.mode, false, None);
            self.values[gathered] = Some(before);
            let args = [gathered, term.operands[0]];
            self.operation(Kind::binary(reduction.op), reduction.mode, &args, term.mask, Some(before))?
        };
        Ok(())
    }

    /// `args` are a scalar, a vector, a mask and a length.
    fn fold_lanes(&mut self, block: Block, reduction: &Reduction, args: &[Value]) -> Outcome<Value> {
        let name = match reduction.is_ordered {
            true => "mask_len_fold_left_plus_".to_owned(),
            false => format!("mask_len_reduc_{}_", reduction_name(reduction.op, reduction.mode)),
        };
        let name = self.require(&name, &[reduction.mode], "")?;
        Ok(self.pattern(block, &name, args, reduction.mode))
    }

    /// Combines `total` with each lane of a fixed vector, or with a scalar accumulator.
    fn fold_fixed(&mut self, reduction: &Reduction, mut total: Value, mut vector: Value) -> Outcome<Value> {
        let (mut mode, finish) = (self.func.ty(vector).mode, self.blocks.finish);
        let prefix = format!("reduc_{}_scal_", reduction_name(reduction.op, reduction.mode));
        let name = compose_name(&prefix, &[mode], "");
        if self.vectors.machine.named(&name).is_some() {
            mode = mode.element();
            vector = self.pattern(finish, &name, &[vector], mode);
        } else if !self.folding.has_bits(Type::of(mode)) {
            return Err(msg!("the target has no '{0}' for {1}", prefix.trim_end_matches('_'), mode));
        }
        let (b, lane) = (&mut self.at(finish), Type::of(mode.element()));
        for index in 0..mode.lanes() {
            let part = b.extract(vector, (index * lane.bytes()).into(), lane);
            let part = b.resize(part, Type::of(reduction.mode), false);
            total = b.binary(reduction.op, total, part);
        }
        Ok(total)
    }
}

fn reduction_name(op: BinaryOp, mode: Mode) -> String {
    match op {
        Add => "plus".into(),
        Or => "ior".into(),
        Min | Max => format!("{}{op}", if mode.is_float() { 'f' } else { 's' }),
        _ => op.to_string(),
    }
}

/// Whether a check passes, for `count` iterations of at most `lanes` lanes.
fn test(b: &mut Builder, check: &Check, count: Value, lanes: Value) -> Value {
    let ty = b.func.ty(count);
    match check {
        Check::Distance { distance, low, high, stride } => {
            let beyond = (distance.clone() + -(low + 1)).build(b, ty);
            let (start, stride) = (b.constant(ty, (high - low - 1) as u128), b.constant(ty, *stride as u128));
            let danger = after(b, start, stride, lanes);
            b.compare(Comparison::Geu, beyond, danger)
        }
        Check::Apart(one, other) => {
            let ([first, end], [other_first, other_end]) = (bounds(b, one, count), bounds(b, other, count));
            let (below, above) =
                (b.compare(Comparison::Leu, end, other_first), b.compare(Comparison::Leu, other_end, first));
            b.binary(Or, below, above)
        }
        Check::Stride { step, size } => {
            let raised = (step.clone() + (size - 1)).build(b, ty);
            b.compare_constant(Comparison::Gtu, raised, 2 * (size - 1) as u128)
        }
        Check::Aligned { addresses, bytes } => {
            let mut bits = b.constant(ty, 0);
            for address in addresses {
                let address = address.build(b, ty);
                bits = b.binary(Or, bits, address);
            }
            let excess = b.binary_constant(And, bits, (bytes - 1).into());
            b.compare_constant(Comparison::Eq, excess, 0)
        }
    }
}

/// The first byte that the whole loop touches of an extent, and the one after the last.
fn bounds(b: &mut Builder, extent: &Extent, count: Value) -> [Value; 2] {
    let ty = b.func.ty(count);
    let (step, trips) = (extent.step.build(b, ty), b.binary_constant(Sub, count, 1));
    let (travel, zero) = (b.binary(Mul, trips, step), b.constant(ty, 0));
    let (down, up) = match extent.step.as_constant() {
        Some(step) if step < 0 => (travel, zero),
        Some(_) => (zero, travel),
        None => (b.binary(Min, travel, zero), b.binary(Max, travel, zero)),
    };
    [(extent.low, down), (extent.high, up)].map(|(offset, moved)| {
        let start = (extent.start.clone() + offset).build(b, ty);
        b.binary(Add, start, moved)
    })
}

impl Skeleton {
    /// Puts the vector loop in front of the scalar one, which the clean-up removes if nothing leads to it any more.
    pub fn link(self, func: &mut Function, shape: &Shape) {
        let (Blocks { check, setup, body, finish }, resume) = (self.blocks, func.add_block());
        let (origin, initial) = (func[func.terminator(shape.header)].origin, func.edge_args(shape.entry));
        let mut merged = Vec::new();
        for &value in &initial {
            let phi = func.append(resume, Op::Phi, &[], &[func.ty(value)], origin);
            merged.push(func[phi].result());
        }
        func.redirect_edge(shape.entry, check, &[]);
        let exit = func.cfg.target(shape.exits[0]);
        let (first, next): (Vec<_>, Vec<_>) = self.carried.iter().map(|it| (it.initial, it.next)).unzip();
        jump(func, resume, origin, (shape.header, &merged));
        fork(func, check, origin, (self.enters, LIKELY), [(setup, &[]), (resume, &initial)]);
        jump(func, setup, origin, (body, &first));
        fork(func, body, origin, (self.repeats, LIKELY), [(body, &next), (finish, &[])]);
        fork(func, finish, origin, (self.is_done, 0.5), [(exit, &self.results), (resume, &self.resumed)]);
    }
}

/// A block, and what an edge brings to its phis.
type Way<'a> = (Block, &'a [Value]);

fn jump(func: &mut Function, block: Block, origin: Origin, (target, args): Way) {
    func.append(block, Op::Goto, &[], &[], origin);
    func.add_edge(block, target, 1.0, args);
}

fn fork(func: &mut Function, block: Block, origin: Origin, (condition, odds): (Value, f32), ways: [Way; 2]) {
    if let Some(holds) = func.constant(condition) {
        return jump(func, block, origin, ways[usize::from(holds == 0)]);
    }
    func.append(block, Op::Branch, &[condition], &[], origin);
    for ((target, args), odds) in ways.into_iter().zip([odds, 1.0 - odds]) {
        func.add_edge(block, target, odds, args);
    }
}
