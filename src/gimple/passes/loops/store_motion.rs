//! Keeps a place that a loop stores to in a register: it is loaded before the loop, and stored at each exit.
//!
//! Invariant: no store happens that would not have, unless nothing outside the function can see the place.

use super::invariants::LoopMemory;
use crate::gimple::analysis::alias::{Object, Place, Reach};
use crate::gimple::ssa_update::SsaUpdater;
use crate::gimple::{Access, AliasTag, Builder, Function, Op, Stmt, Type, Value};
use crate::pipeline::PassContext;
use crate::support::cfg::Block;

const MOST_PLACES: usize = 12;
/// Each exit gets a store of its own.
const MOST_EXITS: usize = 6;

pub fn promote(cx: &mut PassContext, func: &mut Function, memory: &LoopMemory, updater: &mut Option<SsaUpdater>) {
    let shape = memory.shape;
    let Some(writes) = memory.writes.as_ref().filter(|_| (1..=MOST_EXITS).contains(&shape.exits.len())) else { return };
    let mut tried = Vec::new();
    for &(store, footprint) in writes {
        let (Op::Store(access), Reach::Place(place)) = (func[store].op, footprint) else { continue };
        let (address, ty) = (func.resolve(func[store].args[0]), func.ty(func[store].args[1]));
        let is_private = matches!(place.object, Object::Slot(_)) && !memory.oracle.is_exposed(place.object);
        let is_safe = memory.is_certain(store) || (is_private && memory.is_always_readable(func, &place));
        if !is_safe
            || !shape.is_invariant(func, address)
            || tried.contains(&(place.base, place.offset))
            || tried.len() == MOST_PLACES
        {
            continue;
        }
        tried.push((place.base, place.offset));
        if let Some((accesses, access)) =
            accesses_of(func, memory, &place, ty, access).filter(|_| cx.allows("store_motion"))
        {
            cx.detail(format_args!("{address} is kept in a register in the loop at {}", shape.header));
            let updater = updater.get_or_insert_with(|| SsaUpdater::new(func));
            let initial = Builder::before_terminator(cx.folding(), func, shape.preheader).load(access, address, ty);
            replace_accesses(func, &accesses, updater, (shape.preheader, initial));
            for &exit in &shape.exits {
                let (value, after) = (updater.value_at_exit(func, func.cfg.source(exit)), func.cfg.target(exit));
                Builder::before(cx.folding(), func, after, 0).store(access, address, value);
            }
        }
    }
}

/// The loop's accesses of a place in order, if each is a plain load or store of all of it, and what they have in common.
fn accesses_of(
    func: &Function,
    memory: &LoopMemory,
    place: &Place,
    ty: Type,
    mut common: Access,
) -> Option<(Vec<Stmt>, Access)> {
    let (oracle, mut accesses) = (memory.oracle, Vec::new());
    for stmt in memory.shape.stmts(func) {
        let (read, written) = (oracle.reads(func, stmt), oracle.writes(func, stmt));
        if !oracle.may_read(func, &read, place) && !oracle.may_write(func, &written, place) {
            continue;
        }
        let (access, value, other) = match (func[stmt].op, read, written) {
            (Op::Load(access), Reach::Place(other), _) => (access, func[stmt].result(), other),
            (Op::Store(access), _, Reach::Place(other)) => (access, func[stmt].args[1], other),
            _ => return None,
        };
        // Under another tag, the place might meet accesses that were ruled out for this one.
        if access.is_volatile
            || func.ty(value) != ty
            || (other.base, other.offset) != (place.base, place.offset)
            || (access.tag != common.tag && common.tag != AliasTag::ANY)
        {
            return None;
        }
        common.align = common.align.min(access.align);
        accesses.push(stmt);
    }
    Some((accesses, common))
}

fn replace_accesses(func: &mut Function, accesses: &[Stmt], updater: &mut SsaUpdater, initial: (Block, Value)) {
    let stored = |func: &Function, stmt: Stmt| {
        matches!(func[stmt].op, Op::Store(_)).then(|| (func[stmt].block, func[stmt].args[1]))
    };
    let stores = accesses.iter().filter_map(|&stmt| stored(func, stmt));
    updater.define(func.ty(initial.1), std::iter::once(initial).chain(stores));
    let mut latest = None;
    for &stmt in accesses {
        let block = func[stmt].block;
        if let Some(store) = stored(func, stmt) {
            latest = Some(store);
            func.remove(stmt);
        } else {
            let value =
                latest.filter(|it| it.0 == block).map_or_else(|| updater.value_at_entry(func, block), |it| it.1);
            func.replace_stmt(stmt, value);
        }
    }
}
