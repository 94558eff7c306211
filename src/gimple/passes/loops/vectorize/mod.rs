//! The loop vectorizer: does several iterations of an innermost counted loop at once. `docs/vectorizer.md` is its manual.
//!
//! `body` reads the loop into a `recipe` of what one lane computes, and `dependences` finds what memory allows. Then, for
//! each lane count that the target has, `narrow` fits the recipe to its patterns and `emission` writes the loop on trial.
//! The first that can be written and that `costs` finds worthwhile is linked in.
//!
//! Invariant: every vector statement is a pattern that the description has, so a target or an overlay is served by
//! defining standard names.
//! Checked by: `tools/random_loops.py`, which compares random loops with their scalar selves.

mod body;
mod choices;
mod compose;
mod costs;
mod dependences;
mod emission;
mod lanes;
mod memory;
mod narrow;
mod recipe;
mod reductions;
mod skeleton;
mod vectors;

use super::affine::Affine;
use super::evolution::Evolutions;
use super::shape::{Shape, normalize, outside_uses};
use super::trips::Trips;
use super::unrolling::MOST_ITERATIONS;
use crate::diagnostics::msg;
use crate::gimple::analysis::alias::AliasOracle;
use crate::gimple::{Function, Op, Type, Value};
use crate::options::{Remark, Topic, VectorCostModel};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;
use body::{Address, Body, Outcome};
use dependences::{Check, Dependences};
use emission::{Blocks, Emission};
use narrow::Narrower;
use skeleton::Skeleton;
use vectors::Vectors;

pub use skeleton::SELDOM_REPEATS;

/// A shorter loop is better unrolled, so that the loop around it may be vectorized.
const SHORTEST_EARLY_LOOP: u128 = 8;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if cx.target.machine().has_vector_patterns() { vectorize_loops(cx, func, false) } else { Todo::NONE }
}

/// Takes the loops that would otherwise be unrolled completely, if scalable vectors can do them.
pub fn run_early(cx: &mut PassContext, func: &mut Function) -> Todo {
    if cx.target.machine().has_scalable_patterns() { vectorize_loops(cx, func, true) } else { Todo::NONE }
}

fn is_short(func: &Function, shape: &Shape) -> bool {
    let trips =
        shape.exits.first().and_then(|&exit| Trips::of(&mut Evolutions::new(func, shape), exit, false)?.constant());
    trips.is_some_and(|trips| (SHORTEST_EARLY_LOOP..=MOST_ITERATIONS).contains(&(trips + 1)))
}

fn vectorize_loops(cx: &mut PassContext, func: &mut Function, is_early: bool) -> Todo {
    let is_exempt = func.cfg.loops().is_empty() || cx.module.symbols[func.symbol].ignores_overlays();
    let mut choices = if is_exempt { Vec::new() } else { Vectors::all(cx.target.machine()) };
    choices.retain(|vectors| vectors.is_scalable() || !is_early);
    if choices.is_empty() || !normalize(func) {
        return Todo::NONE;
    }
    let mut shapes = Shape::all(func);
    shapes.retain(|shape| shape.is_innermost() && (!is_early || is_short(func, shape)));
    if shapes.is_empty() {
        return Todo::CLEANUP_CFG;
    }
    close_loops(func, &shapes);
    let oracle = AliasOracle::new(cx.folding(), func);
    for shape in &shapes {
        let location = shape.location(func);
        match vectorize(cx, func, shape, &oracle, &choices) {
            Ok(vectors) => cx.remark(Remark::Optimized, Topic::Vector, location, || match vectors.is_scalable() {
                true => {
                    msg!("loop vectorized using variable length vectors of at least {0} lanes", vectors.least_lanes())
                }
                false => msg!("loop vectorized using vectors of {0} lanes", vectors.least_lanes()),
            }),
            Err(_) if is_early => {}
            Err(reason) => {
                cx.remark(Remark::Missed, Topic::Vector, location, || msg!("loop not vectorized: {0}", reason))
            }
        }
    }
    Todo::CLEANUP_CFG
}

/// Leads each value that is used after its loop through a phi at the exit, where the vector loop can join in.
fn close_loops(func: &mut Function, shapes: &[Shape]) {
    let outside = outside_uses(func);
    for shape in shapes.iter().filter(|shape| shape.exits.len() == 1) {
        let (exit, mut closed) = (func.cfg.target(shape.exits[0]), hashbrown::HashMap::<Value, Value>::new());
        for &it in &outside[shape.id] {
            let value = it.value(func);
            func[it.stmt].args[it.index] = *closed.entry(value).or_insert_with(|| {
                let phi = func.append(exit, Op::Phi, &[value], &[func.ty(value)], Default::default());
                func[phi].result()
            });
        }
    }
}

fn vectorize<'a>(
    cx: &PassContext,
    func: &mut Function,
    shape: &Shape,
    oracle: &AliasOracle,
    choices: &[Vectors<'a>],
) -> Outcome<Vectors<'a>> {
    let mut body = Body::read(cx, func, shape)?;
    if body.roots().next().is_none() {
        return Err(msg!("it computes nothing that vectors could"));
    }
    let dependences = Dependences::find(func, oracle, &body.references, Type::of(cx.target.layout().pointer))?;
    let [check, setup, looping, finish] = [(); 4].map(|()| func.add_block());
    let trial = Trial {
        cx,
        shape,
        blocks: Blocks { check, setup, body: looping, finish },
        scalar_cost: body.scalar_cost(),
        body: &body,
    };
    let mut reason = None;
    for &vectors in choices.iter().filter(|&&it| trial.suits(it, &dependences, choices)) {
        let dependences = trial.with_alignment(func, &dependences, vectors);
        match trial.write(func, vectors, &dependences) {
            Ok(skeleton) if cx.allows("vect") => {
                skeleton.link(func, shape);
                // Misaligned data are no rare case, and are left to the scalar loop as it is.
                if !dependences.checks.iter().any(|check| matches!(check, Check::Aligned { .. })) {
                    let exit = shape.exits[0];
                    for edge in func.cfg.out_edges(func.cfg.source(exit)).to_vec() {
                        func.cfg
                            .set_probability(edge, if edge == exit { 1.0 - SELDOM_REPEATS } else { SELDOM_REPEATS });
                    }
                }
                return Ok(vectors);
            }
            outcome => reason = outcome.err().or(reason),
        }
        for block in [check, setup, looping, finish] {
            func[block] = Default::default();
        }
    }
    Err(reason.unwrap_or_else(|| msg!("the target has no vectors that suit its data")))
}

struct Trial<'a> {
    cx: &'a PassContext<'a>,
    shape: &'a Shape,
    blocks: Blocks,
    body: &'a Body,
    scalar_cost: u32,
}

impl Trial<'_> {
    /// Whether the lane count is worth trying: the data have such vectors, and fewer lanes would not do as well.
    fn suits(&self, vectors: Vectors, dependences: &Dependences, choices: &[Vectors]) -> bool {
        let holds_data = |it: Vectors| self.body.references.iter().all(|data| data.is_uniform() || it.holds(data.mode));
        let count = self.body.trips.constant().and_then(|trips| u32::try_from(trips + 1).ok());
        let useful = count.into_iter().chain(dependences.most_lanes).min().unwrap_or(u32::MAX);
        let is_enough = |&fewer: &Vectors| {
            let is_one_step = fewer.is_scalable() && 2 * fewer.least_lanes() == vectors.least_lanes();
            is_one_step && fewer.least_lanes() >= useful && holds_data(fewer) && {
                // A fraction of a register is no faster than all of it, and may be lacking for wider lanes.
                self.body.references.iter().any(|it| vectors.registers(vectors.of(it.mode)).0 > 1)
            }
        };
        holds_data(vectors)
            && if vectors.is_scalable() { !choices.iter().any(is_enough) } else { vectors.least_lanes() <= useful }
    }

    /// Adds a check for each access of a fixed vector that the target can only do if it is aligned.
    fn with_alignment(&self, func: &Function, dependences: &Dependences, vectors: Vectors) -> Dependences {
        let mut dependences = dependences.clone();
        let is_strict = !vectors.is_scalable() && !self.cx.target.allows_misaligned();
        for reference in self.body.references.iter().filter(|it| is_strict && !it.is_uniform()) {
            let Some(evolution) = reference.evolution() else { continue };
            let (bytes, has) = (vectors.of(reference.mode).bytes(), |name| vectors.find(name, &[reference.mode], ""));
            let is_covered = dependences.checks.iter().any(|check| check.aligns(reference, bytes));
            let is_joined =
                reference.stored.is_none() && has("vec_concat").is_some() && self.slides(func, &evolution.base, bytes);
            if !is_covered && !is_joined && has("movmisalign").is_none() {
                dependences.add(Check::Aligned { addresses: vec![evolution.base.clone()], bytes });
            }
        }
        dependences
    }

    /// Whether the enclosing loop moves an address by less than a vector, as a filter does, so that a check would often fail.
    fn slides(&self, func: &Function, address: &Affine, bytes: u32) -> bool {
        let loops = &self.shape.loops;
        let Some(outer) = loops.parent(self.shape.id) else { return false };
        let varies = |value| func.defining_block(value).is_some_and(|block| loops.contains(outer, block));
        address.terms.iter().any(|&(term, factor)| factor % i128::from(bytes) != 0 && varies(term.value))
    }

    fn write(&self, func: &mut Function, vectors: Vectors, dependences: &Dependences) -> Outcome<Skeleton> {
        let model = self.cx.options.vector_cost_model();
        let lanes = u128::from(vectors.least_lanes());
        let is_whole =
            vectors.is_scalable() || self.body.trips.constant().is_some_and(|trips| (trips + 1) % lanes == 0);
        if model == VectorCostModel::VeryCheap && !(is_whole && dependences.checks.is_empty()) {
            return Err(msg!("it would need a scalar copy beside it, which takes -O3"));
        }
        let origin = self.shape.location(func).into();
        let body = fitted(self.body.clone(), vectors);
        let mut emission = Emission::new(self.cx.folding(), func, vectors, body, dependences, self.blocks, origin);
        let skeleton = emission.skeleton(self.shape)?;
        if !emission.fits_registers() {
            Err(msg!("it needs too many registers"))
        } else if model != VectorCostModel::Unlimited && !emission.pays(self.scalar_cost) {
            Err(msg!("it would not be faster"))
        } else {
            Ok(skeleton)
        }
    }
}

/// The body with its recipe rewritten for these vectors.
fn fitted(mut body: Body, vectors: Vectors) -> Body {
    let mut recipe = std::mem::take(&mut body.recipe);
    let mut narrower = Narrower::new(&mut recipe, Some(vectors));
    for reduction in &mut body.reductions {
        let (mode, neutral) = (reduction.mode, reduction.neutral());
        let is_integer_sum = reduction.op == BinaryOp::Add && mode.is_int();
        for term in reduction.terms.iter_mut().filter(|_| !vectors.is_scalable()) {
            if let Some(widening) = is_integer_sum.then(|| narrower.widening_term(vectors, term, mode)).flatten() {
                *term = widening;
            } else if let Some(mask) = term.mask.take() {
                let neutral = narrower.recipe.constant(mode, neutral as i128);
                term.operands[0] = narrower.recipe.select(mask, term.operands[0], neutral);
            }
        }
    }
    for reference in &mut body.references {
        if let Address::Indexed(_, offsets) = &mut reference.address {
            let source = narrower.recipe[*offsets].source_bits;
            let holds = |mode: &Mode| mode.bits() >= source && narrower.recipe.fits(*offsets, *mode, false);
            let narrow = Mode::INTEGERS.into_iter().find(holds).unwrap_or(Mode::TI).min(narrower.recipe.mode(*offsets));
            *offsets = narrower.recipe.resize(*offsets, narrow, false);
        }
    }
    body.roots().for_each(|root| *root = narrower.whole(*root));
    Body { recipe, ..body }
}
