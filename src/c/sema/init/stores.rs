//! The stores of an initializer in the order they were written, and which of them no later one overrides.
//!
//! Most initializers only move forward, and then nothing is searched or sorted.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::c::sema::Checker;
use crate::c::tree::{ExprId, ExprKind, InitializerEntry, Tree};
use crate::c::types::FieldId;
use crate::diagnostics::{Warning, msg};

#[derive(Clone, Copy)]
pub struct Store {
    offset: u64,
    bit_field: Option<FieldId>,
    reversed: bool,
    /// `None` only overrides: it is the opening brace of a part, which starts that part afresh.
    value: Option<ExprId>,
    /// The first bit, counted from `offset`, and the number of bits.
    start: u64,
    bits: u64,
}

impl Store {
    fn span(&self) -> Range<u128> {
        let first = u128::from(self.offset) * 8 + u128::from(self.start);
        first..first + u128::from(self.bits)
    }

    fn entry(&self) -> Option<InitializerEntry> {
        Some(InitializerEntry {
            offset: self.offset,
            bit_field: self.bit_field,
            reversed: self.reversed,
            value: self.value?,
        })
    }
}

/// A point in the list of stores.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    length: usize,
    /// The end of the furthest value, in bits.
    reached: u128,
    went_back: bool,
}

#[derive(Default)]
pub struct Stores {
    list: Vec<Store>,
    state: Mark,
}

impl Stores {
    fn add(&mut self, store: Store) {
        let span = store.span();
        self.state.went_back |= span.start < self.state.reached && !span.is_empty();
        if store.value.is_some() {
            self.state.reached = self.state.reached.max(span.end);
        }
        self.list.push(store);
    }

    pub fn push(&mut self, tree: &Tree, InitializerEntry { offset, bit_field, reversed, value }: InitializerEntry) {
        let (start, bits) =
            match bit_field.map(|field| &tree.types[field]).and_then(|field| Some((field.offset, field.bits?))) {
                Some((byte, bits)) => (byte * 8 + u64::from(bits.start), bits.width.into()),
                None => (0, tree.types.fixed_size(tree[value].ty).unwrap_or(0).saturating_mul(8)),
            };
        self.add(Store { offset, bit_field, reversed, value: Some(value), start, bits });
    }

    pub fn erase(&mut self, offset: u64, bytes: u64) {
        self.add(Store {
            offset,
            bit_field: None,
            reversed: false,
            value: None,
            start: 0,
            bits: bytes.saturating_mul(8),
        });
    }

    pub fn mark(&self) -> Mark {
        Mark { length: self.list.len(), ..self.state }
    }

    pub fn values_since(&mut self, mark: Mark) -> impl Iterator<Item = &mut ExprId> {
        self.list[mark.length..].iter_mut().filter_map(|store| store.value.as_mut())
    }

    pub fn count(&self) -> u64 {
        self.list.len() as u64
    }

    pub fn take_since(&mut self, mark: Mark) -> Vec<Store> {
        self.state = mark;
        self.list.split_off(mark.length)
    }

    /// Adds copies of `stores` that lie `back` bytes earlier.
    pub fn add_moved(&mut self, stores: &[Store], back: u64) {
        stores.iter().for_each(|store| self.add(Store { offset: store.offset - back, ..*store }));
    }
}

/// A set of bits, as disjoint ranges keyed by their start.
#[derive(Default)]
struct Covered(BTreeMap<u128, u128>);

impl Covered {
    fn overlapping(&self, span: &Range<u128>) -> Option<Range<u128>> {
        self.0
            .range(..span.end)
            .next_back()
            .map(|(&start, &end)| start..end)
            .filter(|found| found.end > span.start && !span.is_empty())
    }

    fn insert(&mut self, mut span: Range<u128>) {
        while let Some(found) = self.overlapping(&span) {
            self.0.remove(&found.start);
            span = span.start.min(found.start)..span.end.max(found.end);
        }
        if !span.is_empty() {
            self.0.insert(span.start, span.end);
        }
    }
}

impl Checker<'_> {
    /// The stores that are not overridden, disjoint and ascending.
    pub(super) fn surviving_entries(&mut self, stores: Stores) -> Vec<InitializerEntry> {
        let (mut pending, mut kept, mut covered) = (stores.list, Vec::new(), Covered::default());
        if !stores.state.went_back {
            return pending.iter().filter_map(Store::entry).collect();
        }
        while let Some(store) = pending.pop() {
            match (store.value, covered.overlapping(&store.span())) {
                (Some(_), None) => kept.push(store),
                (Some(value), Some(later))
                    if later != store.span()
                        && let Some(units) = self.string_stores(store, value) =>
                {
                    pending.extend(units);
                    continue;
                }
                (Some(value), Some(_)) => {
                    self.warning(Warning::OverrideInit, self.location(value), msg!("initialized field overwritten"))
                }
                (None, _) => {}
            }
            covered.insert(store.span());
        }
        kept.sort_by_key(|store| store.span().start);
        kept.iter().filter_map(Store::entry).collect()
    }

    /// The store of a string, as one store for each of its characters.
    fn string_stores(&mut self, store: Store, value: ExprId) -> Option<Vec<Store>> {
        let (bytes, unit) = (self.string_bytes(value)?.to_vec(), self.types().element(self.ty(value))?);
        let (size, big_endian) = (self.types().fixed_size(unit)?, self.types().layout.big_endian);
        let stores = bytes.chunks(size as usize).zip(0..).map(|(chunk, index)| {
            let digit =
                |position: usize| i128::from(chunk[if big_endian { position } else { chunk.len() - 1 - position }]);
            let code = (0..chunk.len()).fold(0, |high, position| high << 8 | digit(position));
            let value = Some(self.int(code, unit, self.location(value)));
            Store { offset: store.offset + index * size, value, bits: size * 8, ..store }
        });
        Some(stores.collect())
    }

    /// The bytes that an entry copies from a string literal.
    pub(super) fn string_bytes(&self, value: ExprId) -> Option<&[u8]> {
        let ExprKind::Load(place) = self.tree[value].kind else { return None };
        let ExprKind::String(string) = self.tree[place].kind else { return None };
        self.tree.strings[string].get(..self.types().fixed_size(self.ty(value))? as usize)
    }
}
