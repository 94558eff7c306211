//! Switches: neighbouring cases are gathered into jump tables and bit tests, and a binary search picks among what is left.

use super::Expander;
use super::control::Way;
use crate::gimple::{Case, Op, Value};
use crate::rtl::emit::{Condition, Emitter};
use crate::rtl::{LiteralContents, MemAttrs, Rtx};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::Block;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use indexmap::IndexMap;

/// A table pays off from this many cases.
const FEWEST_TABLE_CASES: usize = 5;
/// How many entries a table may have for each comparison that it saves, when optimizing for speed and for size.
const ENTRIES_PER_COMPARISON: u128 = 8;
const ENTRIES_PER_COMPARISON_FOR_SIZE: u128 = 3;
/// How many cases past the last dense run are tried, in the hope that it becomes dense again.
const LOOKAHEAD: usize = 64;
/// Bit tests for one, two and three destinations pay off from this many comparisons.
const FEWEST_BIT_TEST_COMPARISONS: [u128; 3] = [3, 5, 6];
/// Up to this many clusters are tried one after the other.
const LONGEST_CHAIN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Compare,
    BitTest,
    Table,
}

/// Neighbouring cases that are told apart in one step.
#[derive(Clone, Copy)]
struct Cluster<'c> {
    method: Method,
    cases: &'c [Case],
    /// No case lies between zero and this cluster.
    is_first_above_zero: bool,
    probability: f32,
}

/// The least and the greatest value that the index can still have.
type Bounds = (i128, i128);

fn bounds(cases: &[Case]) -> Bounds {
    (cases[0].low, cases[cases.len() - 1].high)
}

fn comparisons(case: &Case) -> u128 {
    1 + u128::from(case.low != case.high)
}

/// How many of the first cases are dense enough for a table.
fn table_length(cases: &[Case], entries_per_comparison: u128) -> usize {
    let (mut length, mut saved) = (0, 0);
    for (index, case) in cases.iter().enumerate() {
        saved += comparisons(case);
        if case.high.abs_diff(cases[0].low) < saved * entries_per_comparison {
            length = index + 1;
        } else if index > length + LOOKAHEAD {
            break;
        }
    }
    if length >= FEWEST_TABLE_CASES { length } else { 0 }
}

/// How many of the first cases are worth testing as bits of a word.
fn bit_test_length(cases: &[Case], bits: u32) -> usize {
    let (mut length, mut saved, mut destinations) = (0, 0, Vec::new());
    for (index, case) in cases.iter().take_while(|case| case.high.abs_diff(cases[0].low) < bits.into()).enumerate() {
        saved += comparisons(case);
        if !destinations.contains(&case.successor) {
            destinations.push(case.successor);
        }
        match FEWEST_BIT_TEST_COMPARISONS.get(destinations.len() - 1) {
            Some(&fewest) if saved >= fewest => length = index + 1,
            Some(_) => {}
            None => break,
        }
    }
    length
}

/// The cases of a signed index, as they are for the same bits read without sign.
fn without_sign(cases: &[Case], mode: Mode) -> Vec<Case> {
    let wrap = 1 << mode.bits();
    let positive = cases.iter().filter(|case| case.high >= 0).map(|&case| Case { low: case.low.max(0), ..case });
    let negative = cases.iter().filter(|case| case.low < 0);
    positive
        .chain(negative.map(|&case| Case { low: case.low + wrap, high: case.high.min(-1) + wrap, ..case }))
        .collect()
}

impl Expander<'_> {
    pub(super) fn switch(&mut self, block: Block, index: Value, cases: &[Case]) {
        let (narrow, word) = (self.mode(index), self.emitter.word_mode());
        let mode = if narrow.bits() < word.bits() { word } else { narrow };
        let x = self.value(index);
        let is_extended = |signed| self.emitter.extended_word(narrow, x, signed).is_some();
        let signed =
            mode == narrow || is_extended(true) || (!is_extended(false) && self.emitter.prefers_sign_extension(narrow));
        let largest = (narrow.mask() >> u32::from(signed)) as i128;
        let mut cases = if signed { cases.to_vec() } else { without_sign(cases, narrow) };
        cases.retain(|case| case.successor != 0);

        let default = self.source.cfg.target(self.source.cfg.out_edges(block)[0]);
        let is_exhaustive = matches!(self.source[default].stmts[..], [only] if self.source[only].op == Op::Unreachable);
        let range = if is_exhaustive && !cases.is_empty() {
            bounds(&cases)
        } else {
            (if signed { !largest } else { 0 }, largest)
        };
        let index = self.emitter.convert(mode, narrow, x, signed);
        let allows_tables = self.options.flags.jump_tables;
        self.with_ways(block, |this, ways| {
            let mut search = Search { emitter: &mut this.emitter, mode, index, ways };
            let clusters = search.clusters(&cases, allows_tables);
            search.search(&clusters, range, ways[0].probability);
        });
    }
}

struct Search<'s, 'a> {
    emitter: &'s mut Emitter<'a>,
    mode: Mode,
    index: Rtx,
    /// The first is the default.
    ways: &'s [Way],
}

impl Search<'_, '_> {
    fn clusters<'c>(&self, mut cases: &'c [Case], allows_tables: bool) -> Vec<Cluster<'c>> {
        let mut sharing = vec![0.0; self.ways.len()];
        cases.iter().for_each(|case| sharing[case.successor as usize] += 1.0);
        let probability =
            |case: &Case| self.ways[case.successor as usize].probability / sharing[case.successor as usize];
        let is_word = self.mode == self.emitter.word_mode();
        let has_tables = is_word && allows_tables && self.emitter.machine().named("tablejump").is_some();
        let density = if self.emitter.for_size { ENTRIES_PER_COMPARISON_FOR_SIZE } else { ENTRIES_PER_COMPARISON };
        let mut clusters = Vec::new();
        while !cases.is_empty() {
            let as_table = if has_tables { table_length(cases, density) } else { 0 };
            let as_bits = if is_word { bit_test_length(cases, self.mode.bits()) } else { 0 };
            let (method, length) = match (as_table, as_bits) {
                (0, 0) => (Method::Compare, 1),
                _ if as_bits >= as_table => (Method::BitTest, as_bits),
                _ => (Method::Table, as_table),
            };
            let (taken, rest) = cases.split_at(length);
            let is_first_above_zero =
                taken[0].low > 0 && clusters.last().is_none_or(|it: &Cluster| bounds(it.cases).1 < 0);
            clusters.push(Cluster {
                method,
                cases: taken,
                is_first_above_zero,
                probability: taken.iter().map(probability).sum(),
            });
            cases = rest;
        }
        clusters
    }

    /// Always ends in a jump. `missing` is the probability of getting here and finding no case.
    fn search(&mut self, clusters: &[Cluster], (low, high): Bounds, missing: f32) {
        let sum = |clusters: &[Cluster]| clusters.iter().map(|it| it.probability).sum::<f32>() + f32::MIN_POSITIVE;
        let total = sum(clusters) + missing;
        let likeliest =
            (0..clusters.len()).max_by(|&a, &b| clusters[a].probability.total_cmp(&clusters[b].probability));
        if clusters.len() <= LONGEST_CHAIN {
            let mut order: Vec<_> = clusters.iter().collect();
            order.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            let mut remaining = total;
            for cluster in order {
                self.try_cluster(cluster, (low, high), (cluster.probability / remaining).min(1.0));
                remaining = (remaining - cluster.probability).max(f32::MIN_POSITIVE);
            }
            return self.emitter.jump(self.ways[0].label);
        }
        // A table that takes most of the traffic is tried before any search.
        if let Some(at) =
            likeliest.filter(|&at| clusters[at].method == Method::Table && clusters[at].probability > total / 2.0)
        {
            self.try_cluster(&clusters[at], (low, high), clusters[at].probability / total);
            let others = clusters.iter().enumerate().filter(|it| it.0 != at).map(|(_, it)| *it);
            return self.search(&others.collect::<Vec<_>>(), (low, high), missing);
        }
        let (below, above) = clusters.split_at(clusters.len() / 2);
        let (pivot, upper) = (above[0].cases[0].low, self.emitter.new_label());
        self.branch(Comparison::Ge, self.index, pivot, upper, (sum(above) + missing / 2.0) / total);
        self.search(below, (low, pivot - 1), missing / 2.0);
        self.emitter.place_label(upper);
        self.search(above, (pivot, high), missing / 2.0);
    }

    fn branch(&mut self, comparison: Comparison, left: Rtx, right: i128, label: Rtx, odds: f32) {
        let right = self.emitter.constant(self.mode, right as u128);
        self.emitter.branch(Condition { comparison, mode: self.mode, left, right }, label, odds);
    }

    /// Falls through if the index is outside the cluster.
    fn try_cluster(&mut self, cluster: &Cluster, known: Bounds, odds: f32) {
        let (mut low, high) = bounds(cluster.cases);
        if cluster.method == Method::Compare {
            return self.compare(cluster.cases[0], known, odds);
        }
        // Starting from zero saves the subtraction.
        let near_zero = if cluster.method == Method::Table {
            low < 3 && !self.emitter.for_size
        } else {
            high < self.mode.bits().into()
        };
        if near_zero && cluster.is_first_above_zero {
            low = 0;
        }
        let (outside, offset) =
            (self.emitter.new_label(), self.emitter.binary_constant(BinaryOp::Sub, self.mode, self.index, low));
        if known.0 < low || known.1 > high {
            self.branch(Comparison::Gtu, offset, high - low, outside, 1.0 - odds);
        }
        if cluster.method == Method::Table {
            self.jump_by_table(cluster.cases, low, offset);
        } else {
            self.test_bits(cluster.cases, low, offset);
        }
        self.emitter.place_label(outside);
    }

    fn compare(&mut self, Case { low, high, successor }: Case, known: Bounds, odds: f32) {
        let label = self.ways[successor as usize].label;
        match (known.0 < low, known.1 > high) {
            (false, false) => self.emitter.jump(label),
            _ if low == high => self.branch(Comparison::Eq, self.index, low, label, odds),
            (true, false) => self.branch(Comparison::Ge, self.index, low, label, odds),
            (false, true) => self.branch(Comparison::Le, self.index, high, label, odds),
            (true, true) => {
                let offset = self.emitter.binary_constant(BinaryOp::Sub, self.mode, self.index, low);
                self.branch(Comparison::Leu, offset, high.wrapping_sub(low), label, odds);
            }
        }
    }

    fn test_bits(&mut self, cases: &[Case], low: i128, offset: Rtx) {
        let mut masks = IndexMap::<u32, u128>::new();
        for case in cases {
            *masks.entry(case.successor).or_default() |= (2 << (case.high - low)) - (1 << (case.low - low));
        }
        masks.sort_by(|_, a, _, b| b.count_ones().cmp(&a.count_ones()));
        for (successor, mask) in masks {
            let mask = self.emitter.constant(self.mode, mask);
            let lowered = self.emitter.binary(BinaryOp::LShr, self.mode, mask, offset);
            let bit = self.emitter.binary_constant(BinaryOp::And, self.mode, lowered, 1);
            self.branch(Comparison::Ne, bit, 0, self.ways[successor as usize].label, 0.5);
        }
        self.emitter.jump(self.ways[0].label);
    }

    fn jump_by_table(&mut self, cases: &[Case], low: i128, offset: Rtx) {
        let (mut reached, mut entries) = (IndexMap::<u32, Way>::new(), Vec::new());
        let mut fill = |end: i128, successor: u32| {
            if (end - low) as usize > entries.len() {
                let (number, _) = reached.insert_full(successor, self.ways[successor as usize]);
                entries.resize((end - low) as usize, number as u32);
            }
        };
        for case in cases {
            fill(case.low, 0);
            fill(case.high + 1, case.successor);
        }
        let emitter = &mut *self.emitter;
        let (machine, pointer) = (emitter.machine(), emitter.pointer_mode());
        let entry_mode = machine.mode("CASE_VECTOR_MODE").unwrap_or(pointer);
        let align = Align::of(entry_mode.bytes().into());
        let size = entries.len() as u64 * align.bytes();
        let name = emitter.add_literal(LiteralContents::JumpTable(entries));
        let symbol = emitter.local_symbol(name, align, Some(size));
        let table = emitter.force_reg(pointer, symbol);
        let scaled = emitter.binary_constant(BinaryOp::Shl, pointer, offset, align.log2().into());
        let address = emitter.binary(BinaryOp::Add, pointer, table, scaled);
        let entry =
            emitter.func.pool.mem(entry_mode, address, MemAttrs { is_read_only: true, ..MemAttrs::aligned(align) });
        let entry = emitter.load(entry, Some(true));
        let mut target = emitter.convert(pointer, entry_mode, entry, true);
        if machine.is_set("CASE_VECTOR_PC_RELATIVE") {
            target = emitter.binary(BinaryOp::Add, pointer, target, table);
        }
        let jump = machine
            .named("tablejump")
            .and_then(|code| emitter.try_effect(code, &[], &[(pointer, target), (Mode::VOID, symbol)]));
        jump.unwrap_or_else(|| machine.lacks("'tablejump'"));
        Way::reach_all(emitter, reached.into_values());
    }
}
