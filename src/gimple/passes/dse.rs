//! Dead store elimination: a write goes if its object is never read, or if on every path it is overwritten, or its
//! slot dies, before anything can read it. Each search forward has a budget.

use crate::gimple::analysis::alias::{AliasOracle, Base, Object, Place, Reach};
use crate::gimple::{Function, Op, Stmt, cleanup, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use cranelift_entity::{EntitySet, SecondaryMap};
use hashbrown::HashSet;
use smallvec::SmallVec;

const BUDGET: usize = 200;

#[derive(Clone)]
struct Event {
    stmt: Stmt,
    reads: Reach,
    writes: Reach,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let module = cx.module;
    let search = Search::new(AliasOracle::new(cx.folding(), func), func);
    let mut changed = false;
    for &block in func.cfg.reverse_postorder().iter() {
        for (index, event) in search.events[block].iter().enumerate() {
            if let Reach::Place(place) = event.writes
                && let Op::Store(access) | Op::FillMemory(access) | Op::CopyMemory { access, .. } = func[event.stmt].op
                && !access.is_volatile
                && search.is_dead(func, &place, block, index)
                && cx.allows("dse")
            {
                cx.detail(format_args!("deleted {}", text::statement(module, func, event.stmt)));
                func.remove(event.stmt);
                changed = true;
            }
        }
    }
    Todo::cleanup_if(changed)
}

struct Search<'a> {
    oracle: AliasOracle<'a>,
    events: SecondaryMap<Block, Vec<Event>>,
    read_objects: HashSet<Object>,
    headers: EntitySet<Block>,
}

impl<'a> Search<'a> {
    fn new(oracle: AliasOracle<'a>, func: &Function) -> Self {
        let (mut events, mut read_objects) = (SecondaryMap::<Block, Vec<Event>>::new(), HashSet::new());
        for stmt in func.all_stmts() {
            let (reads, writes) = (oracle.reads(func, stmt), oracle.writes(func, stmt));
            match reads {
                Reach::Nothing if writes == Reach::Nothing => continue,
                Reach::Nothing => {}
                Reach::Place(place) => _ = read_objects.insert(place.object),
                _ => read_objects.extend(func[stmt].args.iter().map(|&arg| oracle.object(func, arg))),
            }
            events[func[stmt].block].push(Event { stmt, reads, writes });
        }
        Self { oracle, events, read_objects, headers: cleanup::loop_headers(&func.cfg) }
    }

    /// Whether nothing reads what event `index` of the block writes to `place`.
    fn is_dead(&self, func: &Function, place: &Place, block: Block, index: usize) -> bool {
        let is_slot = matches!(place.object, Object::Slot(_));
        if is_slot && !self.oracle.is_exposed(place.object) && !self.read_objects.contains(&place.object) {
            return true;
        }
        let mut budget = BUDGET;
        let mut seen = SmallVec::<[Block; 16]>::new();
        let mut pending: SmallVec<[_; 8]> = smallvec::smallvec![(block, index + 1)];
        while let Some((block, start)) = pending.pop() {
            match self.scan(func, place, &self.events[block][start..], &mut budget) {
                Some(true) => continue,
                Some(false) => return false,
                None if !is_slot && func.cfg.out_edges(block).is_empty() => return false,
                None => {}
            }
            for next in func.cfg.successors(block) {
                // Round a loop, a pointer may change, and others may be watching.
                if budget < 4 || (self.headers.contains(next) && !matches!(place.base, Base::Slot(_))) {
                    return false;
                }
                budget -= 4;
                if !seen.contains(&next) {
                    seen.push(next);
                    pending.push((next, 0));
                }
            }
        }
        true
    }

    /// Whether the events overwrite the place before they read it, if they do either.
    fn scan(&self, func: &Function, place: &Place, events: &[Event], budget: &mut usize) -> Option<bool> {
        // A bit for each byte of a small place that has yet to be overwritten.
        let mut remaining = place.size.filter(|&size| size < 128).map(|size| (1u128 << size) - 1);
        for event in events.iter().filter(|event| func[event.stmt].op != Op::Nop) {
            if *budget == 0 || self.oracle.may_read(func, &event.reads, place) {
                return Some(false);
            }
            *budget -= 1;
            let Reach::Place(written) = event.writes else { continue };
            if let Some(remaining) = remaining.as_mut().filter(|_| written.base == place.base && written.size.is_some())
            {
                let below = |offset: i64| (1u128 << offset.saturating_sub(place.offset).clamp(0, 127)) - 1;
                *remaining &= below(written.offset) | !below(written.end());
            }
            let ends_object = func[event.stmt].op == Op::EndLifetime && written.object == place.object;
            if ends_object || remaining == Some(0) || written.covers(place) {
                return Some(true);
            }
        }
        None
    }
}
