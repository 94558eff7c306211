//! Scalar evolutions: which values of a loop are `base + step * k` in iteration `k`.
//!
//! A value is first written as a sum of invariants, products and the header's phis. A phi whose next value is itself
//! plus an invariant is an induction variable. Extending a narrow value keeps its form only if nothing wrapped, which
//! either the operations promise or the loop's exit test proves.

use super::affine::{Affine, Reading, Term};
use super::shape::{ExitTest, Shape};
use crate::gimple::analysis::conditions::Conditions;
use crate::gimple::analysis::facts::{self, Facts};
use crate::gimple::{Def, Function, NoWrap, Op, Stmt, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;
use hashbrown::HashMap;

const DEEPEST_EXPRESSION: u32 = 24;
const MOST_TERMS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// Only the bits of the value's own mode count.
    Bits,
    /// The number that the value is, read with or without sign.
    Number { signed: bool },
}

impl View {
    /// Whether an operation with these promises does to the view what it does to numbers.
    fn is_kept_by(self, promises: NoWrap) -> bool {
        match self {
            Self::Bits => true,
            Self::Number { signed } => promises.contains(if signed { NoWrap::SIGNED } else { NoWrap::UNSIGNED }),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Evolution {
    pub base: Affine,
    pub step: Affine,
}

pub struct Evolutions<'a> {
    pub func: &'a Function,
    pub shape: &'a Shape,
    /// What holds when the loop is entered.
    guards: Conditions,
    sums: HashMap<(Value, View), Option<Affine>>,
    /// The evolutions of phis and products.
    atoms: HashMap<(Value, View), Option<Evolution>>,
    /// The first address seen in each object, with its offset. It is the root of all the others.
    objects: HashMap<Def, (Value, i64)>,
    depth: u32,
}

impl<'a> Evolutions<'a> {
    pub fn new(func: &'a Function, shape: &'a Shape) -> Self {
        let (sums, atoms, objects) = Default::default();
        let mut this = Self {
            func,
            shape,
            guards: Conditions::at(func, &shape.dominators, shape.preheader),
            sums,
            atoms,
            objects,
            depth: 0,
        };
        for test in shape.exits.iter().filter_map(|&exit| shape.exit_test(func, exit)) {
            for signed in [true, false] {
                this.prove_no_wrap(test, signed);
            }
        }
        // A sum may have been given up for want of what was proved later.
        this.sums.retain(|_, sum| sum.is_some());
        this.atoms.retain(|_, evolution| evolution.is_some());
        this
    }

    /// An invariant has a step of zero.
    pub fn of(&mut self, value: Value, view: View) -> Option<Evolution> {
        let sum = self.sum(value, view)?;
        let mut evolution = Evolution { base: sum.constant.into(), step: 0.into() };
        let (func, ty) = (self.func, self.func.ty(value));
        for &(term, factor) in &sum.terms {
            let keeps_bits = view == View::Bits && func.ty(term.value).bits() >= ty.bits();
            let own_view = if keeps_bits { view } else { View::Number { signed: term.reading == Reading::Signed } };
            let part = match func.defining_stmt(term.value).filter(|&stmt| self.shape.contains(func[stmt].block)) {
                Some(stmt) => self.of_atom(stmt, own_view)?,
                None => Evolution { base: term.into(), step: 0.into() },
            };
            // A pointer that was read as an integer is no root.
            let base = if term.reading == Reading::Root { part.base } else { without_root(&part.base) };
            evolution =
                Evolution { base: evolution.base + &(&base * factor), step: evolution.step + &(&part.step * factor) };
        }
        Some(match view {
            View::Bits => Evolution { base: evolution.base.wrapped(func, ty), step: evolution.step.wrapped(func, ty) },
            View::Number { .. } => evolution,
        })
    }

    /// The evolution of a value that changes from one iteration to the next.
    pub fn varying(&mut self, value: Value) -> Option<Evolution> {
        if self.shape.is_invariant(self.func, value) {
            None
        } else {
            self.of(value, View::Bits).filter(|it| !it.step.is_zero())
        }
    }

    /// The phi that a value is computed from, if there is just one.
    pub fn source(&mut self, value: Value) -> Option<Stmt> {
        let sum = self.sum(value, View::Bits)?;
        let mut varying = sum.terms.iter().filter(|it| !self.shape.is_invariant(self.func, it.0.value));
        self.shape.header_phi(self.func, varying.next().filter(|_| varying.next().is_none())?.0.value)
    }

    fn of_atom(&mut self, stmt: Stmt, view: View) -> Option<Evolution> {
        let key = (self.func[stmt].result(), view);
        if let Some(known) = self.atoms.get(&key) {
            return known.clone();
        }
        self.atoms.insert(key, None);
        let evolution =
            if self.func[stmt].op == Op::Phi { self.of_phi(stmt, view) } else { self.of_product(stmt, view) };
        self.atoms.insert(key, evolution.clone());
        evolution
    }

    /// A variable with a constant start and step, times an invariant.
    fn of_product(&mut self, stmt: Stmt, view: View) -> Option<Evolution> {
        let (Op::Binary(_, promises), &[left, right]) = (self.func[stmt].op, &self.func[stmt].args[..]) else {
            return None;
        };
        let (variable, factor) = if self.shape.is_invariant(self.func, left) { (right, left) } else { (left, right) };
        if !view.is_kept_by(promises) || !self.shape.is_invariant(self.func, factor) {
            return None;
        }
        let (variable, factor) = (self.of(variable, view)?, self.sum(factor, view)?);
        Some(Evolution { base: variable.base.times(&factor)?, step: variable.step.times(&factor)? })
    }

    fn of_phi(&mut self, phi: Stmt, view: View) -> Option<Evolution> {
        let (func, result) = (self.func, self.func[phi].result());
        let (next, base) = (self.shape.next(func, phi)?, self.sum(self.shape.initial(func, phi), view)?);
        let mut step = self.sum(next, view)? - &self.term(result, view).into();
        if !step.terms.iter().all(|it| self.shape.is_invariant(func, it.0.value) && it.0.reading != Reading::Root) {
            // The phi may follow another variable, one iteration behind.
            let ahead = self.of(next, view)?;
            let lag = ahead.base - &ahead.step - &base;
            let lag = if view == View::Bits { lag.wrapped(func, func.ty(result)) } else { lag };
            step = lag.is_zero().then_some(ahead.step)?;
        }
        Some(Evolution { base, step })
    }

    fn term(&self, value: Value, view: View) -> Term {
        let unsigned = view == View::Number { signed: false };
        let reading = if self.func.ty(value).is_pointer {
            Reading::Root
        } else if unsigned {
            Reading::Unsigned
        } else {
            Reading::Signed
        };
        Term { reading, value }
    }

    /// The value in terms of invariants, products and the header's phis.
    pub fn sum(&mut self, value: Value, view: View) -> Option<Affine> {
        let (func, value) = (self.func, self.func.resolve(value));
        let ty = func.ty(value);
        if !ty.mode.is_int()
            || ty.mode == Mode::BI
            || ty.bits() > 64
            || (ty.is_pointer && view == View::Number { signed: true })
        {
            return None;
        }
        if let Some(bits) = func.constant(value).filter(|_| !ty.is_pointer) {
            return Some(
                if view == (View::Number { signed: false }) { bits as i128 } else { ty.mode.signed(bits) }.into(),
            );
        }
        if let Some(known) = self.sums.get(&(value, view)) {
            return known.clone();
        }
        self.sums.insert((value, view), None);
        self.depth += 1;
        let is_atom = self.shape.is_invariant(func, value) || self.shape.header_phi(func, value).is_some();
        let sum = if self.depth > DEEPEST_EXPRESSION { None } else { self.expand(value, view) };
        self.depth -= 1;
        let sum = sum
            .filter(|it| it.terms.len() <= MOST_TERMS)
            .map(|it| if view == View::Bits { it.wrapped(func, ty) } else { it });
        let sum = sum.or_else(|| is_atom.then(|| self.term(value, view).into()));
        self.sums.insert((value, view), sum.clone());
        sum
    }

    fn expand(&mut self, value: Value, view: View) -> Option<Affine> {
        let func = self.func;
        let (object, offset) = match func.def(value) {
            Def::Stmt(stmt) => return self.expand_stmt(stmt, view),
            Def::Symbol { symbol, offset } => (Def::Symbol { symbol, offset: 0 }, offset),
            Def::Slot { slot, offset } => (Def::Slot { slot, offset: 0 }, offset),
            _ => return None,
        };
        let (root, root_offset) = *self.objects.entry(object).or_insert((value, offset));
        Some(Affine::from(self.term(root, view)) + (i128::from(offset) - i128::from(root_offset)))
    }

    fn expand_stmt(&mut self, stmt: Stmt, view: View) -> Option<Affine> {
        use BinaryOp::*;
        let (func, data) = (self.func, &self.func[stmt]);
        let args = &data.args[..];
        // Taking an invariant further apart would only mean computing it again.
        let adds_constant = matches!(data.op, Op::Binary(Add, _) | Op::PointerAdd) && func.constant(args[1]).is_some();
        if !self.shape.contains(data.block) && !adds_constant && !matches!(data.op, Op::Convert(_)) {
            return None;
        }
        let keeps = |promises| view.is_kept_by(promises);
        match data.op {
            Op::Binary(Add, promises) if keeps(promises) => Some(self.sum(args[0], view)? + &self.sum(args[1], view)?),
            Op::Binary(Sub, promises) if keeps(promises) => Some(self.sum(args[0], view)? - &self.sum(args[1], view)?),
            Op::Binary(Shl, promises) if keeps(promises) => {
                Some(&self.sum(args[0], view)? * (1 << func.constant(args[1]).filter(|&it| it < 64)?))
            }
            Op::Binary(Mul, promises) if keeps(promises) => {
                let product = self.sum(args[0], view)?.times(&self.sum(args[1], view)?);
                product.or_else(|| Some(self.term(data.result(), view).into()))
            }
            Op::Unary(UnaryOp::Neg) if view == View::Bits => Some(&self.sum(args[0], view)? * -1),
            Op::Unary(UnaryOp::Not) if view != View::Number { signed: false } => {
                Some(&self.sum(args[0], view)? * -1 + -1)
            }
            Op::PointerAdd => {
                let offset_view = if view == View::Bits { view } else { View::Number { signed: true } };
                Some(self.sum(args[0], view)? + &self.sum(args[1], offset_view)?)
            }
            Op::Convert(Conversion::Truncate) if view == View::Bits => self.sum(args[0], view),
            Op::Convert(Conversion::Bitcast) if view == View::Bits && func.ty(args[0]).is_pointer => {
                self.sum(args[0], view)
            }
            Op::Convert(Conversion::SignExtend) if view != View::Number { signed: false } => {
                self.extended(args[0], true)
            }
            Op::Convert(Conversion::ZeroExtend) => self.extended(args[0], false),
            Op::Phi if data.block != self.shape.header => {
                let first = self.sum(args[0], view)?;
                args[1..].iter().all(|&arg| self.sum(arg, view).as_ref() == Some(&first)).then_some(first)
            }
            _ => None,
        }
    }

    /// A number that is never negative can be read either way.
    fn extended(&mut self, value: Value, signed: bool) -> Option<Affine> {
        let (wanted, other) = (View::Number { signed }, View::Number { signed: !signed });
        let usable = self.of(value, wanted).is_some()
            || !(facts::of(self.func, value).is_some_and(Facts::is_nonnegative)
                || (!signed
                    && self
                        .of(value, other)
                        .is_some_and(|it| self.is_nonnegative(&it.base) && self.is_nonnegative(&it.step))));
        self.sum(value, if usable { wanted } else { other })
    }

    /// Records that a phi never wraps, if the loop ends before it can.
    fn prove_no_wrap(&mut self, ExitTest { comparison, left, right }: ExitTest, signed: bool) -> Option<()> {
        use Comparison::*;
        let (func, view) = (self.func, View::Number { signed });
        let phi = self.source(left).filter(|_| func.ty(left).is_int() && self.shape.is_invariant(func, right))?;
        let (result, initial, next) = (func[phi].result(), self.shape.initial(func, phi), self.shape.next(func, phi)?);
        if (left != result && left != next)
            || self.of_atom(phi, view).is_some()
            || (comparison != Ne && comparison.is_unsigned() == signed)
        {
            return None;
        }
        let step = self.of_atom(phi, View::Bits)?.step.as_constant()?;
        let (lowest, highest) = func.ty(left).mode.limits(signed);
        let fits = |(low, high): (i128, i128)| if step > 0 { high + step <= highest } else { low + step >= lowest };
        let (base, (low, high)) = (self.sum(initial, view)?, self.range(right, signed));
        let stays_within = match comparison.with_sign(false) {
            Lt if step > 0 => fits((low, high - 1)),
            Le if step > 0 => fits((low, high)),
            Gt if step < 0 => fits((low + 1, high)),
            Ge if step < 0 => fits((low, high)),
            Ne if step.abs() == 1 => {
                let distance = &(self.sum(right, view)? - &base) * step + -i128::from(left == next);
                self.is_nonnegative(&distance)
            }
            _ => false,
        };
        if !stays_within || (left == next && comparison != Ne && !fits(self.range(initial, signed))) {
            return None;
        }
        self.atoms.insert((result, view), Some(Evolution { base, step: step.into() }));
        if left == next {
            self.sums.insert((next, view), Some(Affine::from(self.term(result, view)) + step));
        }
        Some(())
    }

    /// The least and the greatest number that an invariant can be.
    fn range(&self, value: Value, signed: bool) -> (i128, i128) {
        let func = self.func;
        let facts = facts::of(func, value).and_then(|facts| self.guards.refine(func, value, facts));
        let Some(facts) = facts else { return func.ty(value).mode.limits(signed) };
        if signed { (facts.smin.into(), facts.smax.into()) } else { (facts.umin.into(), facts.umax.into()) }
    }

    /// The least number that a sum of invariants can be.
    pub fn minimum(&self, sum: &Affine) -> i128 {
        sum.terms.iter().fold(sum.constant, |total, &(term, factor)| {
            let (low, high) = self.range(term.value, term.reading == Reading::Signed);
            total.saturating_add(factor.saturating_mul(if factor > 0 { low } else { high }))
        })
    }

    /// Whether a sum of invariants is known not to be negative when the loop is entered.
    pub fn is_nonnegative(&mut self, sum: &Affine) -> bool {
        self.minimum(sum) >= 0
            || (0..self.guards.relations.len())
                .any(|at| self.margin(at).is_some_and(|it| self.minimum(&(sum.clone() - &it)) >= 0))
    }

    /// A sum that a guard shows not to be negative.
    fn margin(&mut self, guard: usize) -> Option<Affine> {
        let (comparison, left, right) = self.guards.relations[guard];
        let view = View::Number { signed: !comparison.is_unsigned() };
        let difference = self.sum(right, view)? - &self.sum(left, view)?;
        match comparison.with_sign(false) {
            Comparison::Lt => Some(difference + -1),
            Comparison::Le => Some(difference),
            Comparison::Gt => Some(&difference * -1 + -1),
            Comparison::Ge => Some(&difference * -1),
            _ => None,
        }
    }
}

fn without_root(sum: &Affine) -> Affine {
    let as_integer =
        |term: Term| if term.reading == Reading::Root { Term { reading: Reading::Unsigned, ..term } } else { term };
    sum.terms
        .iter()
        .fold(sum.constant.into(), |total: Affine, &(term, factor)| total + &(&Affine::from(as_integer(term)) * factor))
}
