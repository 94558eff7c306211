//! Replaces loops that only fill or copy memory by block operations.
//!
//! That pays for bytes, which a block operation moves a word at a time, and for a known length, which may need no loop at all.
//! A loop over wider elements of unknown number stays, since it beats a call when they are few.

use super::affine::Affine;
use super::evolution::Evolutions;
use super::shape::{Shape, normalize};
use super::trips::Trips;
use crate::diagnostics::msg;
use crate::gimple::analysis::alias::AliasOracle;
use crate::gimple::{Access, AliasTag, Builder, Effects, Function, Op, Stmt, Type, Value};
use crate::options::Remark;
use crate::pipeline::{PassContext, Todo};

enum Source {
    Byte(Value),
    /// The address in the first iteration.
    Memory {
        start: Affine,
        access: Access,
        may_overlap: bool,
    },
}

struct Idiom {
    store: Stmt,
    access: Access,
    start: Affine,
    step: i128,
    source: Source,
    trips: Trips,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    // The library's own routines must not be made to call themselves.
    let name = &*cx.module.symbols[func.symbol].name;
    let routines = ["memset", "memcpy", "memmove"];
    if routines.iter().any(|&it| name.contains(it) || !cx.options.is_builtin_enabled(it)) || !normalize(func) {
        return Todo::NONE;
    }
    let (mut oracle, mut changed) = (None, false);
    for shape in Shape::all(func).iter().filter(|it| it.blocks().len() == 1 && it.exits.len() == 1) {
        if let Some(idiom) = recognize(cx, func, shape, &mut oracle).filter(|_| cx.allows("ldist")) {
            shape.remark(cx, func, Remark::Optimized, || msg!("replaced the loop by a block operation"));
            replace(cx, func, shape, idiom);
            changed = true;
        }
    }
    Todo::cleanup_if(changed)
}

fn recognize<'a>(
    cx: &PassContext<'a>,
    func: &mut Function,
    shape: &Shape,
    oracle: &mut Option<AliasOracle<'a>>,
) -> Option<Idiom> {
    let has_effect = |&stmt: &Stmt| func[stmt].op != Op::Branch && func.effects(cx.module, stmt) != Effects::None;
    let (load, store) = match shape.stmts(func).filter(has_effect).take(3).collect::<Vec<_>>()[..] {
        [store] => (None, store),
        [load, store] => (Some(load), store),
        _ => return None,
    };
    let Op::Store(access @ Access { is_volatile: false, .. }) = func[store].op else { return None };
    let (value, pointer) = (func[store].args[1], cx.target.layout().pointer);
    let (size, byte) = (func.ty(value).bytes(), repeated_byte(func, shape, value));
    let mut evolutions = Evolutions::new(func, shape);
    let to = evolutions.varying(func[store].args[0])?;
    let step = to.step.as_constant().filter(|step| step.unsigned_abs() == size.into())?;
    let trips = Trips::of(&mut evolutions, shape.exits[0], true).filter(|it| it.size(pointer.bits()).is_some())?;
    if size > 1 && trips.constant().is_none() {
        return None;
    }
    let source = match load.map(|load| (load, func[load].op)) {
        None => Source::Byte(byte?),
        Some((load, Op::Load(access))) if !access.is_volatile && func[load].result() == value => {
            let from = evolutions.varying(func[load].args[0]).filter(|from| from.step == to.step)?;
            let oracle = oracle.get_or_insert_with(|| AliasOracle::new(cx.folding(), func));
            let may_overlap = oracle.may_share_bytes(func, load, store);
            // Within one object, the loop has to read each element before it overwrites it.
            let lead = (from.base.clone() - &to.base).as_constant();
            if may_overlap && lead.is_none_or(|lead| lead * step <= 0) {
                return None;
            }
            Source::Memory { start: from.base, access, may_overlap }
        }
        _ => return None,
    };
    Some(Idiom { store, access, start: to.base, step, source, trips })
}

/// The byte that an invariant consists of.
fn repeated_byte(func: &mut Function, shape: &Shape, value: Value) -> Option<Value> {
    let (ty, bits) = (func.ty(value), func.constant(value));
    match bits {
        Some(bits) => (bits == ty.mode.mask() / 0xff * (bits & 0xff)).then(|| func.new_constant(Type::I8, bits)),
        None => Some(value).filter(|_| ty == Type::I8 && shape.is_invariant(func, value)),
    }
}

/// Adds the block operation and takes out the store. If nothing else needs the loop, a later pass deletes it.
fn replace(
    cx: &PassContext,
    func: &mut Function,
    shape: &Shape,
    Idiom { store, access, start, step, source, trips }: Idiom,
) {
    // The loop's load would see what the block operation wrote, so that comes last.
    let after = func.cfg.target(shape.exits[0]);
    let mut builder = Builder::before(cx.folding(), func, after, 0);
    let pointer = builder.cx.pointer_type();
    let count = trips.build(&mut builder, pointer.mode);
    let lowest = |start: Affine| if step < 0 { start + &(&count * step) } else { start };
    let (to, bytes) = (
        lowest(start).build(&mut builder, pointer),
        (&(count.clone() + 1) * step.abs()).build(&mut builder, Type::of(pointer.mode)),
    );
    let access = Access { tag: AliasTag::ANY, ..access };
    match source {
        Source::Byte(byte) => builder.statement(Op::FillMemory(access), &[to, byte, bytes], &[]),
        Source::Memory { start, access: read, may_overlap } => {
            let (from, access) =
                (lowest(start).build(&mut builder, pointer), Access { align: access.align.min(read.align), ..access });
            builder.statement(Op::CopyMemory { access, may_overlap }, &[to, from, bytes], &[])
        }
    };
    func.remove(store);
}
