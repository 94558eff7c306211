//! Makes the chosen variables, and computes each need from its own. What is left of the old ones is dead code.

use super::costs::{Choice, Recipe};
use super::uses::{Candidate, Need, Problem, Purpose, Site};
use crate::gimple::fold::FoldContext;
use crate::gimple::passes::loops::affine::Affine;
use crate::gimple::passes::loops::shape::Shape;
use crate::gimple::passes::loops::trips::Trips;
use crate::gimple::{Builder, Function, NoWrap, Op, Type, Value};
use crate::pipeline::PassContext;
use crate::support::arith::{BinaryOp, Comparison};

/// An induction variable before and after its step.
#[derive(Clone, Copy)]
struct Variable {
    current: Value,
    next: Value,
}

struct Rewriter<'a> {
    cx: FoldContext<'a>,
    func: &'a mut Function,
    shape: &'a Shape,
    /// What has been computed in the preheader.
    invariants: Vec<(Affine, Type, Value)>,
}

pub fn apply(cx: &mut PassContext, func: &mut Function, shape: &Shape, problem: &Problem, choices: &[Choice]) {
    let mut rewriter = Rewriter { cx: cx.folding(), func, shape, invariants: Vec::new() };
    let mut variables = vec![None; problem.candidates.len()];
    for choice in choices {
        variables[choice.candidate].get_or_insert_with(|| rewriter.variable(&problem.candidates[choice.candidate]));
    }
    for (need, choice) in problem.needs.iter().zip(choices) {
        let (candidate, variable) =
            (&problem.candidates[choice.candidate], variables[choice.candidate].expect("made above"));
        match (&choice.recipe, &need.purpose) {
            (Recipe::Linear { extension, factor, rest }, _) => {
                rewriter.linear(need, variable, *extension, factor, rest)
            }
            (Recipe::Countdown, Purpose::ExitTest(trips)) => rewriter.countdown(trips, candidate, variable),
            _ => {}
        }
    }
    let count = |is_new| {
        problem.candidates.iter().zip(&variables).filter(|it| it.1.is_some() && it.0.phi.is_none() == is_new).count()
    };
    cx.detail(format_args!("loop at {}: {} kept, {} new", shape.header, count(false), count(true)));
}

impl Rewriter<'_> {
    fn at(&mut self, Site { block, before }: Site) -> Builder<'_> {
        let index = self.index(Site { block, before });
        Builder::before(self.cx, self.func, block, index)
    }

    fn index(&self, Site { block, before }: Site) -> usize {
        let stmts = &self.func[block].stmts;
        stmts.iter().position(|&stmt| Some(stmt) == before).unwrap_or(stmts.len() - 1)
    }

    fn before_loop(&mut self) -> Builder<'_> {
        Builder::before_terminator(self.cx, self.func, self.shape.preheader)
    }

    fn invariant(&mut self, sum: Affine, ty: Type) -> Value {
        self.invariants.iter().find(|it| it.0 == sum && it.1 == ty).map(|it| it.2).unwrap_or_else(|| {
            let value = sum.build(&mut self.before_loop(), ty);
            self.invariants.push((sum, ty, value));
            value
        })
    }

    fn variable(&mut self, Candidate { ty, evolution, phi, .. }: &Candidate) -> Variable {
        let (shape, back) = (self.shape, self.shape.back.expect("the loop has one latch"));
        if let Some(phi) = *phi {
            return Variable {
                current: self.func[phi].result(),
                next: shape.next(self.func, phi).expect("the loop has one latch"),
            };
        }
        let (initial, step) =
            (self.invariant(evolution.base.clone(), *ty), self.invariant(evolution.step.clone(), Type::of(ty.mode)));
        let latch = self.func.cfg.source(back);
        let origin = self.func[self.func.terminator(latch)].origin;
        let phi = self.func.append(shape.header, Op::Phi, &[initial, initial], &[*ty], origin);
        let current = self.func[phi].result();
        let op = if ty.is_pointer { Op::PointerAdd } else { Op::Binary(BinaryOp::Add, NoWrap::empty()) };
        let increment = self.at(Site { block: latch, before: None }).statement(op, &[current, step], &[*ty]);
        let (next, position) = (self.func[increment].result(), self.func.cfg.predecessor_index(back));
        self.func[phi].args[position] = next;
        Variable { current, next }
    }

    /// Whether the variable has been stepped by the time that control gets to a site. Using its next value there
    /// lets both live in one register.
    fn is_stepped(&self, variable: Variable, site: Site) -> bool {
        let Some(stmt) = self.func.defining_stmt(variable.next) else { return false };
        let block = self.func[stmt].block;
        if block != site.block {
            return self.shape.dominators.dominates(block, site.block);
        }
        self.func[stmt].op == Op::Phi || self.index(Site { block, before: Some(stmt) }) < self.index(site)
    }

    fn linear(&mut self, need: &Need, variable: Variable, extension: Option<bool>, factor: &Affine, rest: &Affine) {
        let is_address = matches!(need.purpose, Purpose::Addresses(_));
        let (ty, mut shared) = (self.func.ty(need.value), None);
        for &(it, offset) in &need.uses {
            let site =
                if is_address { Site { block: self.func[it.stmt].block, before: Some(it.stmt) } } else { need.site };
            // The step of a narrow variable may wrap in the last iteration.
            let takes_next = extension.is_none()
                && need.evolution.step.terms.is_empty()
                && (is_address || !rest.is_zero())
                && self.is_stepped(variable, site);
            let (value, mut rest) = match takes_next {
                true => (variable.next, rest.clone() - &need.evolution.step),
                false => (variable.current, rest.clone()),
            };
            // An address has room for a constant, unless an index takes its place.
            let keeps_constant = is_address && (rest.terms.is_empty() || need.uses.iter().any(|it| it.1 != 0));
            let offset = offset + if keeps_constant { std::mem::take(&mut rest.constant) } else { 0 };
            let result = shared.unwrap_or_else(|| self.compute(site, ty, (value, extension), factor, rest));
            shared = (!is_address).then_some(result);
            self.func[it.stmt].args[it.index] = if offset == 0 { result } else { self.offset(site, result, offset) };
        }
    }

    /// Folding would look through a stepped pointer to the one before, and so keep both alive.
    fn offset(&mut self, site: Site, pointer: Value, bytes: i128) -> Value {
        let ty = self.func.ty(pointer);
        let bytes = self.func.new_constant(Type::of(ty.mode), bytes as u128);
        let stmt = self.at(site).statement(Op::PointerAdd, &[pointer, bytes], &[ty]);
        self.func[stmt].result()
    }

    /// `rest + factor * variable`
    fn compute(
        &mut self,
        site: Site,
        ty: Type,
        (variable, extension): (Value, Option<bool>),
        factor: &Affine,
        rest: Affine,
    ) -> Value {
        let integer = Type::of(ty.mode);
        if self.func.ty(variable).is_pointer {
            let bytes = self.invariant(rest, integer);
            return match self.func.signed_constant(bytes) {
                Some(0) => variable,
                Some(bytes) => self.offset(site, variable, bytes),
                None => self.at(site).pointer_add(variable, bytes),
            };
        }
        let (factor, rest) = (self.invariant(factor.clone(), integer), self.invariant(rest, ty));
        let mut builder = self.at(site);
        let resized = builder.resize(variable, integer, extension == Some(true));
        let scaled = builder.binary(BinaryOp::Mul, resized, factor);
        if ty.is_pointer { builder.pointer_add(rest, scaled) } else { builder.binary(BinaryOp::Add, scaled, rest) }
    }

    fn countdown(&mut self, trips: &Trips, Candidate { ty, evolution, .. }: &Candidate, variable: Variable) {
        let block = self.func.cfg.source(trips.exit);
        let (site, word) = (Site { block, before: None }, self.cx.layout.word);
        let is_stepped = self.is_stepped(variable, site);
        let steps = trips.build(&mut self.before_loop(), word) + i128::from(is_stepped);
        let bound = self.invariant(evolution.base.clone() + &(&steps * evolution.step.constant), *ty);
        let comparison = if self.func.cfg.out_edges(block)[0] == trips.exit { Comparison::Eq } else { Comparison::Ne };
        let operands = [if is_stepped { variable.next } else { variable.current }, bound];
        let test = self.at(site).statement(Op::Compare(comparison), &operands, &[Type::BOOL]);
        let (branch, condition) = (self.func.terminator(block), self.func[test].result());
        self.func[branch].args[0] = condition;
    }
}
