//! How each slot is accessed, and the parts into which that cuts it.

use crate::gimple::bytes::int_of_bytes;
use crate::gimple::{Def, FoldContext, Function, Op, Slot, Stmt, Type};
use crate::pipeline::PassContext;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub offset: u64,
    pub ty: Type,
}

impl Part {
    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.ty.bytes())
    }
}

/// A block copy or a fill.
#[derive(Clone)]
pub struct Transfer {
    pub stmt: Stmt,
    pub bytes: Range<u64>,
    pub is_read: bool,
}

#[derive(Clone, Default)]
pub struct Usage {
    pub is_used: bool,
    is_refused: bool,
    /// Loads and stores, by offset and widest first.
    pub accesses: Vec<Part>,
    pub transfers: Vec<Transfer>,
}

pub struct Survey {
    pub slots: SecondaryMap<Slot, Usage>,
}

impl Survey {
    pub fn new(cx: &PassContext, func: &Function) -> Self {
        let mut slots = SecondaryMap::<Slot, Usage>::new();
        for (slot, data) in func.slots.iter() {
            slots[slot].is_refused = data.name.is_some() && !cx.options.optimize();
        }
        for stmt in func.all_stmts() {
            for (index, &arg) in func[stmt].args.iter().enumerate() {
                if let Def::Slot { slot, offset } = func.def(arg)
                    && let usage = &mut slots[slot]
                    && !usage.is_refused
                {
                    usage.is_used = true;
                    let end = u64::try_from(offset).ok().and_then(|offset| usage.note(func, stmt, index, offset));
                    usage.is_refused = end.is_none_or(|end| end > func.slots[slot].size);
                }
            }
        }
        for (slot, usage) in slots.iter_mut() {
            // Where a scalable vector ends is not known, so it has to be the slot's only part.
            if let Some(&vector) = usage.accesses.iter().find(|part| part.ty.mode.is_scalable()) {
                let is_alone = usage.transfers.is_empty() && usage.accesses.iter().all(|&part| part == vector);
                usage.is_refused |= !is_alone || !func.slots[slot].is_scalable;
            }
            usage.accesses.sort_by_key(|part| (part.offset, std::cmp::Reverse(part.end())));
            usage.is_refused |= !cx.options.flags.tree_sra && !usage.transfers.is_empty();
        }
        Self { slots }
    }
}

impl Usage {
    /// Notes that argument `index` is the slot's address plus `offset`. Gives the end of the access, if it is one.
    fn note(&mut self, func: &Function, stmt: Stmt, index: usize, offset: u64) -> Option<u64> {
        let data = &func[stmt];
        let ty = match data.op {
            Op::EndLifetime => return Some(0),
            Op::Load(access) if !access.is_volatile => func.ty(data.result()),
            Op::Store(access) if !access.is_volatile && index == 0 => func.ty(data.args[1]),
            Op::FillMemory(_) if func.constant(data.args[1]).is_none() => return None,
            Op::CopyMemory { access, .. } | Op::FillMemory(access) if !access.is_volatile => {
                let end = offset.checked_add(func.constant(data.args[2])? as u64)?;
                self.transfers.push(Transfer { stmt, bytes: offset..end, is_read: index == 1 });
                return Some(end);
            }
            _ => return None,
        };
        self.accesses.push(Part { offset, ty });
        Some(Part { offset, ty }.end())
    }

    /// Disjoint parts that cover the loads and stores, or `None` if the slot has to stay in memory.
    pub fn parts(&self, cx: FoldContext) -> Option<SmallVec<[Part; 4]>> {
        let mut parts = SmallVec::new();
        let mut rest = (!self.is_refused).then_some(&self.accesses[..])?;
        while let Some(first) = rest.first() {
            let mut end = first.end();
            let overlaps = |part: &&Part| (part.offset < end).then(|| end = end.max(part.end())).is_some();
            let (cluster, later) = rest.split_at(rest.iter().take_while(overlaps).count());
            cut_cluster(cx, cluster, end, &mut parts)?;
            rest = later;
        }
        Some(parts)
    }
}

/// Cuts up a run of overlapping accesses that ends at `end`.
fn cut_cluster(cx: FoldContext, cluster: &[Part], end: u64, parts: &mut SmallVec<[Part; 4]>) -> Option<()> {
    let start = cluster[0].offset;
    if cluster.iter().all(|&part| part == cluster[0]) {
        parts.push(cluster[0]);
        return Some(());
    }
    if !cluster.iter().all(|part| cx.has_bits(part.ty)) {
        return None;
    }
    // Taking a vector apart would cost more at each operation on it than it saves at the lanes.
    if let Some(&vector) = cluster.iter().find(|it| it.ty.mode.is_vector() && it.offset == start && it.end() == end) {
        parts.push(vector);
        return Some(());
    }
    let whole = cluster.iter().filter(|part| part.offset == start && part.end() == end).count();
    if whole == cluster.len() || (2 * whole > cluster.len() && end - start <= cx.word_bytes()) {
        parts.push(Part { offset: start, ty: type_for(cluster, start..end)? });
        return Some(());
    }
    let mut cuts: Vec<u64> = cluster.iter().flat_map(|part| [part.offset, part.end()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    for bytes in cuts.windows(2).flat_map(|pair| chunks(pair[0]..pair[1], cx.word_bytes().max(8))) {
        parts.push(Part { offset: bytes.start, ty: type_for(cluster, bytes)? });
    }
    Some(())
}

/// The type with which the bytes are accessed. Among several, a float or a pointer says more than an integer does.
pub fn type_for(accesses: &[Part], bytes: Range<u64>) -> Option<Type> {
    let here = accesses[accesses.partition_point(|part| part.offset < bytes.start)..].iter();
    let exact = here.take_while(|part| part.offset == bytes.start).filter(|part| part.end() == bytes.end);
    exact.map(|part| part.ty).min_by_key(|ty| ty.is_int()).or_else(|| int_of_bytes(bytes.end - bytes.start))
}

/// Cuts a range into powers of two, none wider than `widest`, and aligned unless the whole is such a one.
pub fn chunks(mut bytes: Range<u64>, widest: u64) -> impl Iterator<Item = Range<u64>> {
    std::iter::from_fn(move || {
        let length = Some(bytes.end - bytes.start).filter(|&length| length > 0)?;
        let alignment = if length.is_power_of_two() { widest } else { 1 << (bytes.start | widest).trailing_zeros() };
        let start = bytes.start;
        bytes.start += alignment.min(1 << length.ilog2());
        Some(start..bytes.start)
    })
}
