//! Turns the block copies and fills of promotable slots into loads and stores, cut where the slots' parts are.

use super::survey::{Part, Survey, Usage, chunks, type_for};
use crate::gimple::bytes::int_of_bytes;
use crate::gimple::{Access, Builder, Def, FoldContext, Function, Op, Slot, Stmt, Value};
use crate::pipeline::PassContext;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;
use std::ops::Range;

/// The most loads and stores that take the place of one copy.
const MOST_PIECES: usize = 32;
/// The most words that may pass through a slot without being accessed in it.
const MOST_PASSING_WORDS: u64 = 6;

/// What a slot needs of the transfers that touch it.
#[derive(Clone)]
struct Plan {
    parts: SmallVec<[Part; 4]>,
    /// The span of the bytes that are copied out.
    copied_out: Range<u64>,
}

/// Returns whether there was anything to do.
pub fn lower(cx: &PassContext, func: &mut Function, survey: &Survey) -> bool {
    let mut plans = SecondaryMap::<Slot, Option<Plan>>::new();
    let (mut transfers, mut blocks) = (EntitySet::new(), EntitySet::new());
    for (slot, usage) in survey.slots.iter().filter(|(_, usage)| !usage.transfers.is_empty()) {
        plans[slot] = plan(cx.folding(), usage);
        for transfer in usage.transfers.iter().filter(|_| plans[slot].is_some()) {
            transfers.insert(transfer.stmt);
            blocks.insert(func[transfer.stmt].block);
        }
    }
    for block in blocks.iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            if transfers.contains(stmt) {
                lower_transfer(&mut Builder::at_end(cx.folding(), func, block, func[stmt].origin), stmt, &plans);
            }
            func[block].stmts.push(stmt);
        }
    }
    !blocks.is_empty()
}

fn plan(cx: FoldContext, usage: &Usage) -> Option<Plan> {
    let parts = usage.parts(cx).filter(|parts| parts.len() <= MOST_PIECES)?;
    let read = usage.transfers.iter().filter(|transfer| transfer.is_read).map(|transfer| transfer.bytes.clone());
    let copied_out = read.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
    let accessed =
        parts.iter().map(|part| part.end().min(copied_out.end).saturating_sub(part.offset.max(copied_out.start)));
    let passing = copied_out.end - copied_out.start - accessed.sum::<u64>();
    let can_be_cut = parts.iter().all(|part| cx.has_bits(part.ty) || usage.accesses.iter().all(|it| it.ty == part.ty));
    let are_sized = parts.iter().all(|part| !part.ty.mode.is_scalable() && part.ty.bits() <= 128);
    (passing <= MOST_PASSING_WORDS * cx.word_bytes() && can_be_cut && are_sized).then_some(Plan { parts, copied_out })
}

fn lower_transfer(b: &mut Builder, stmt: Stmt, plans: &SecondaryMap<Slot, Option<Plan>>) {
    let (op, args) = (b.func[stmt].op, b.func[stmt].args.clone());
    let (Op::CopyMemory { access, .. } | Op::FillMemory(access)) = op else { unreachable!("it is a transfer") };
    let size = b.func.constant(args[2]).expect("the survey checked the size") as u64;
    let side = |address: Value| match b.func.def(address) {
        Def::Slot { slot, offset } => Some((plans[slot].as_ref()?, offset as u64)),
        _ => None,
    };
    let pieces = pieces(b.cx, side(args[0]), side(args[1]), size);
    let access_at = |offset: u64| Access { align: access.align.at_offset(offset as i64), ..access };
    // Everything is read before anything is written, since the two sides may overlap.
    let read = |piece: &Part| match op {
        Op::FillMemory(_) => b.repeated_byte(args[1], piece.ty).expect("the survey checked the byte"),
        _ => {
            let address = b.pointer_offset(args[1], piece.offset as i64);
            b.load(access_at(piece.offset), address, piece.ty)
        }
    };
    let values: Vec<Value> = pieces.iter().map(read).collect();
    for (piece, value) in pieces.iter().zip(values) {
        let address = b.pointer_offset(args[0], piece.offset as i64);
        b.store(access_at(piece.offset), address, value);
    }
    b.func.remove(stmt);
}

/// The scalars that a transfer of `size` bytes moves. A side that is promoted comes with the offset in its slot.
fn pieces(cx: FoldContext, to: Option<(&Plan, u64)>, from: Option<(&Plan, u64)>, size: u64) -> Vec<Part> {
    let within = |start: u64, position: u64| position.saturating_sub(start).min(size);
    let mut cuts = vec![0, size];
    let mut known = Vec::new();
    for (plan, start) in to.into_iter().chain(from) {
        let ends = plan.parts.iter().flat_map(|part| [part.offset, part.end()]);
        cuts.extend(ends.chain([plan.copied_out.start, plan.copied_out.end]).map(|position| within(start, position)));
        let inside = plan.parts.iter().filter_map(|it| Some(Part { offset: it.offset.checked_sub(start)?, ..*it }));
        known.extend(inside);
    }
    cuts.sort_unstable();
    cuts.dedup();
    known.sort_by_key(|part| part.offset);
    let is_needed = |bytes: &Range<u64>| {
        to.is_none_or(|(plan, start)| {
            let first = start + bytes.start;
            plan.copied_out.contains(&first) || plan.parts.iter().any(|part| (part.offset..part.end()).contains(&first))
        })
    };
    let mut pieces = Vec::new();
    for bytes in cuts.windows(2).map(|pair| pair[0]..pair[1]).filter(is_needed) {
        let is_known = known.iter().any(|part| (part.offset..part.end()) == bytes);
        if let Some(ty) = type_for(&known, bytes.clone()).filter(|_| is_known) {
            pieces.push(Part { offset: bytes.start, ty });
        } else {
            let part =
                |chunk: Range<u64>| Some(Part { offset: chunk.start, ty: int_of_bytes(chunk.end - chunk.start)? });
            pieces.extend(chunks(bytes, cx.word_bytes()).filter_map(part));
        }
    }
    pieces
}
