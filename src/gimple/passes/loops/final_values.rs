//! Computes what induction variables are when their loop ends, and deletes loops that are then left with nothing to do.

use super::affine::{Reading, Term};
use super::evolution::{Evolution, Evolutions, View};
use super::shape::{Shape, Use, normalize, outside_uses};
use super::trips::Trips;
use crate::diagnostics::msg;
use crate::gimple::{Builder, Effects, Function, Op, Stmt, Type};
use crate::options::Remark;
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::BinaryOp;
use crate::support::cfg::Edge;

/// The most instructions that a final value may take, unless the whole loop goes away.
const LARGEST_FINAL_VALUE: u32 = 3;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let (uses, mut changed, mut shortcuts) = (outside_uses(func), false, Vec::new());
    // A final value may read what earlier loops leave, which is a use that their lists lack. So those go first.
    let mut shapes = Shape::all(func);
    shapes.sort_by_key(|shape| shape.loops.end(shape.id));
    for shape in shapes.iter().filter(|shape| shape.exits.len() == 1) {
        changed |= replace(cx, func, shape, &uses[shape.id], &mut shortcuts).is_some();
    }
    // Removing an edge moves the arguments of phis, which are among the uses.
    shortcuts.into_iter().for_each(|exit| func.keep_only_edge(exit));
    Todo::cleanup_if(changed)
}

/// The exit of a loop that is no longer needed is added to `shortcuts`.
fn replace(
    cx: &mut PassContext,
    func: &mut Function,
    shape: &Shape,
    uses: &[Use],
    shortcuts: &mut Vec<Edge>,
) -> Option<()> {
    let is_idle = |stmt: Stmt| {
        matches!(func[stmt].op, Op::Goto | Op::Branch | Op::EndLifetime)
            || func.effects(cx.module, stmt) != Effects::Any
    };
    let is_idle = shape.is_innermost() && shape.stmts(func).all(is_idle);
    if uses.is_empty() && !is_idle {
        return None;
    }
    let (exit, word) = (shape.exits[0], cx.target.layout().word);
    let mut evolutions = Evolutions::new(func, shape);
    // Whoever gets past the exit has seen it taken.
    let trips = Trips::of(&mut evolutions, exit, true)?;
    let uses: Vec<Use> = uses.iter().copied().filter(|it| !shape.is_invariant(func, it.value(func))).collect();
    let mut known = |it: &Use| {
        let bits = func.ty(it.value(func)).bits();
        let size = trips.size(word.bits()).filter(|_| bits <= word.bits() || trips.constant().is_some())?;
        Some((*it, evolutions.of(it.value(func), View::Bits)?, size))
    };
    let mut finals: Vec<_> = uses.iter().filter_map(&mut known).collect();
    let is_deleted = is_idle && finals.len() == uses.len();
    let is_small = |Evolution { base, step }: &Evolution, size| {
        step.terms.is_empty() && base.size() + size + u32::from(step.constant.abs() != 1) <= LARGEST_FINAL_VALUE
    };
    finals.retain(|(_, evolution, size)| is_deleted || is_small(evolution, *size));
    if (finals.is_empty() && !is_deleted) || !cx.allows("sccp") {
        return None;
    }

    let after = func.cfg.target(exit);
    let mut builder = Builder::before(cx.folding(), func, after, 0);
    let mut count = None;
    for (it, Evolution { base, step }, _) in finals {
        let count = count.get_or_insert_with(|| trips.build(&mut builder, word));
        let ty = builder.func.ty(it.value(builder.func));
        let value = match step.times(count) {
            Some(travel) => (base + &travel).build(&mut builder, ty),
            None => {
                let integer = Type::of(ty.mode);
                let (step, count) = (step.build(&mut builder, integer), count.build(&mut builder, integer));
                (base + &Term { reading: Reading::Signed, value: builder.binary(BinaryOp::Mul, step, count) }.into())
                    .build(&mut builder, ty)
            }
        };
        builder.func[it.stmt].args[it.index] = value;
    }
    shape.remark(cx, func, Remark::Optimized, || match is_deleted {
        true => msg!("deleted the loop, as what it leaves can be computed without it"),
        false => msg!("computed the final values of the loop outside it"),
    });
    shortcuts.extend(is_deleted.then_some(exit));
    Some(())
}
