//! Merges stores of constants to neighbouring bytes into fewer, wider stores.
//!
//! A run holds stores through one base within a block, and ends at whatever else may touch their bytes.
//! The wide store takes the place of the last narrow one, and is made only where it is known to be aligned.

use crate::gimple::analysis::alias::{AliasOracle, Base, Place, Reach};
use crate::gimple::bytes::int_of_bytes;
use crate::gimple::{Access, Builder, Function, Op, Stmt};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use crate::support::memory::Align;

const LONGEST_RUN: usize = 64;

#[derive(Clone, Copy)]
struct Narrow {
    stmt: Stmt,
    place: Place,
    access: Access,
    bits: u128,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let is_candidate =
        |stmt: Stmt| matches!(func[stmt].op, Op::Store(_)) && func.constant(func[stmt].args[1]).is_some();
    let has_two = |&block: &Block| func[block].stmts.iter().filter(|&&stmt| is_candidate(stmt)).nth(1).is_some();
    let blocks: Vec<Block> = func.cfg.blocks().filter(has_two).collect();
    if blocks.is_empty() {
        return Todo::NONE;
    }
    let oracle = AliasOracle::new(cx.folding(), func);
    for block in blocks {
        let mut run = Vec::<Narrow>::new();
        for stmt in std::mem::take(&mut func[block].stmts) {
            let (reads, writes) = (oracle.reads(func, stmt), oracle.writes(func, stmt));
            let narrow = narrow_store(func, stmt, writes);
            let disturbs =
                |it: &Narrow| oracle.may_read(func, &reads, &it.place) || oracle.may_write(func, &writes, &it.place);
            let is_apart = narrow.zip(run.first()).is_some_and(|(new, first)| new.place.base != first.place.base);
            let is_last = func.is_terminator(func[stmt].op) || matches!(func[stmt].op, Op::Call(_));
            if is_last || is_apart || run.len() == LONGEST_RUN || run.iter().any(disturbs) {
                merge(cx, func, block, std::mem::take(&mut run));
            }
            run.extend(narrow);
            func[block].stmts.push(stmt);
        }
    }
    Todo::NONE
}

fn narrow_store(func: &Function, stmt: Stmt, writes: Reach) -> Option<Narrow> {
    let (Op::Store(access), Reach::Place(place)) = (func[stmt].op, writes) else { return None };
    let is_plain = !access.is_volatile && !func.ty(func[stmt].args[1]).mode.is_vector();
    Some(Narrow { stmt, place, access, bits: func.constant(func[stmt].args[1]).filter(|_| is_plain)? })
}

/// Appends the wide stores for a run of disjoint stores, and deletes those that they replace.
fn merge(cx: &mut PassContext, func: &mut Function, block: Block, mut run: Vec<Narrow>) {
    let folding = cx.folding();
    run.sort_by_key(|it| it.place.offset);
    let align_at = |func: &Function, offset: i64| {
        let of_base = match run[0].place.base {
            Base::Slot(slot) => func.slots[slot].align,
            Base::Symbol(symbol) => folding.module.symbols[symbol].align,
            Base::Pointer(_) => Align::BYTE,
        };
        let from_stores = run.iter().map(|it| it.access.align.at_offset(offset.wrapping_sub(it.place.offset)));
        from_stores.fold(of_base.at_offset(offset), Align::max)
    };
    let mut rest = &run[..];
    while let [first, ..] = rest {
        let (start, align) = (first.place.offset, align_at(func, first.place.offset));
        let adjoining = 1 + rest.windows(2).take_while(|pair| pair[0].place.end() == pair[1].place.offset).count();
        let widest = (2..=adjoining).rev().find_map(|count| {
            let size = Some(rest[count - 1].place.end().abs_diff(start))
                .filter(|&it| it <= align.bytes().min(folding.word_bytes()))?;
            let position = |it: &Narrow| {
                folding.bit_position(size, it.place.offset.abs_diff(start), it.place.size.unwrap_or(size))
            };
            let (ty, bits) =
                (int_of_bytes(size)?, rest[..count].iter().fold(0, |bits, it| bits | it.bits << position(it)));
            // A constant of over 32 bits takes more instructions to make than the stores that it saves.
            (count > 4 || i32::try_from(ty.mode.signed(bits)).is_ok()).then_some((count, ty, bits))
        });
        let Some((count, ty, bits)) = widest.filter(|_| cx.allows("store_merging")) else {
            rest = &rest[1..];
            continue;
        };
        cx.detail(format_args!("{count} stores in {block} become one of {ty}"));
        let (address, origin) = (func[first.stmt].args[0], func[first.stmt].origin);
        let value = func.new_constant(ty, bits);
        let access = Access { space: first.access.space, ..Access::aligned(align) };
        Builder::at_end(folding, func, block, origin).store(access, address, value);
        rest[..count].iter().for_each(|it| func.remove(it.stmt));
        rest = &rest[count..];
    }
}
