//! Turns a switch that only chooses constants into a range check and loads from tables.
//!
//! It is an IPA pass because the tables are new symbols.

use crate::gimple::*;
use crate::options::Options;
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::{Block, Edge};
use crate::support::memory::Align;
use crate::support::mode::Mode;

const FEWEST_CASES: usize = 4;
const ENTRIES_PER_CASE: u128 = 8;

pub struct SwitchConversion;

impl SimpleIpaPass for SwitchConversion {
    fn info(&self) -> PassInfo {
        PassInfo::new("switchconv")
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.tree_switch_conversion
    }

    fn execute(&self, cx: &mut IpaContext) {
        for symbol in cx.module.symbols.keys() {
            let Some(mut func) = cx.module.bodies[symbol].take() else { continue };
            let switches = func.cfg.blocks().filter(|_| !func.switches.is_empty());
            let plans: Vec<_> = switches.filter_map(|block| Plan::new(&func, block)).collect();
            let is_changed = !plans.is_empty();
            for plan in plans {
                if cx.allows("switchconv") {
                    cx.detail(format_args!("the switch in {} becomes {} look-up(s)", plan.block, plan.columns.len()));
                    plan.carry_out(cx, &mut func);
                }
            }
            if is_changed {
                cleanup::clean_cfg(FoldContext::new(cx.module, cx.options, cx.target.layout()), &mut func);
            }
            cx.module.bodies[symbol] = Some(func);
        }
    }
}

struct Plan {
    block: Block,
    /// Where the cases lead, or `None` if they return.
    join: Option<Block>,
    low: i128,
    /// For each phi or result, its value for each index from `low` up.
    columns: Vec<Vec<Value>>,
}

/// Where an edge leads and what it brings there. A block that only returns counts as leading nowhere.
fn outcome(func: &Function, edge: Edge) -> (Option<Block>, Vec<Value>) {
    let target = func.cfg.target(edge);
    match func[target].stmts[..] {
        [only] if func[only].op == Op::Return => {
            (None, func[only].args.iter().map(|&arg| func.value_along(edge, arg)).collect())
        }
        _ => (Some(target), func.edge_args(edge).into_vec()),
    }
}

impl Plan {
    fn new(func: &Function, block: Block) -> Option<Self> {
        let Op::Switch(switch) = func[func.terminator(block)].op else { return None };
        let (cases, edges) = (&func.switches[switch], func.cfg.out_edges(block));
        let (low, high) = (cases.first()?.low, cases.last()?.high);
        let is_dense = high.abs_diff(low) < ENTRIES_PER_CASE * cases.len() as u128;
        if cases.len() < FEWEST_CASES || edges.len() < FEWEST_CASES || !is_dense {
            return None;
        }
        let (join, first) = outcome(func, edges[cases[0].successor as usize]);
        let mut columns = vec![Vec::new(); first.len()];
        for index in low..=high {
            let (_, values) = Some(outcome(func, func.taken_edge(block, index))).filter(|it| it.0 == join)?;
            columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
        }
        let is_datum = |&value: &Value| {
            let ty = func.ty(value);
            func.constant(value).is_some() && !ty.mode.is_vector() && (8..=64).contains(&ty.bits())
        };
        let suits = |column: &Vec<Value>| column.iter().all(is_datum) || column.iter().all(|&it| it == column[0]);
        columns.iter().all(suits).then_some(Self { block, join, low, columns }).filter(|plan| !plan.columns.is_empty())
    }

    fn carry_out(self, cx: &mut IpaContext, func: &mut Function) {
        let tables: Vec<_> = self.columns.iter().map(|column| add_table(cx, func, column)).collect();
        let folding = FoldContext::new(cx.module, cx.options, cx.target.layout());
        let (terminator, edges) = (func.terminator(self.block), func.cfg.out_edges(self.block).to_vec());
        let (index, origin, look_up) = (func[terminator].args[0], func[terminator].origin, func.add_block());
        let mut b = Builder::before_terminator(folding, func, self.block);
        let position = b.binary_constant(BinaryOp::Sub, index, self.low as u128);
        let misses = b.compare_constant(Comparison::Gtu, position, self.columns[0].len() as u128 - 1);
        (func[terminator].op, func[terminator].args[0]) = (Op::Branch, misses);
        let hits = edges[1..].iter().map(|&edge| func.cfg.probability(edge)).sum();
        edges[1..].iter().rev().for_each(|&edge| func.remove_edge(edge));
        func.add_edge(self.block, look_up, hits, &[]);

        let mut b = Builder::at_end(folding, func, look_up, origin);
        // The index is in range, so either extension will do where the sign bit cannot be reached.
        let is_small = self.columns[0].len() as u128 <= b.func.ty(position).mode.mask() / 2;
        let position = b.resize(position, Type::of(folding.layout.pointer), is_small);
        let read = |(column, table): (&Vec<Value>, Option<(Symbol, Type)>)| {
            let Some((symbol, entry)) = table else { return column[0] };
            let (start, offset) =
                (b.symbol_address(symbol), b.binary_constant(BinaryOp::Mul, position, entry.bytes().into()));
            let address = b.pointer_add(start, offset);
            let loaded = b.load(Access::aligned(Align::of(entry.bytes().into())), address, entry);
            b.resize(loaded, b.func.ty(column[0]), true)
        };
        let values: Vec<Value> = self.columns.iter().zip(tables).map(read).collect();
        match self.join {
            Some(join) => b.goto(join, &values),
            None => _ = b.statement(Op::Return, &values, &[]),
        }
    }
}

/// Gives a table of the column's values and the type of its entries, unless they are all the same.
fn add_table(cx: &mut IpaContext, func: &Function, column: &[Value]) -> Option<(Symbol, Type)> {
    if column.iter().all(|&value| value == column[0]) {
        return None;
    }
    let (ty, numbers) = (func.ty(column[0]), column.iter().filter_map(|&value| func.signed_constant(value)));
    let holds_all = |mode: &Mode| ty.is_int() && numbers.clone().all(|number| mode.signed(number as u128) == number);
    let entry = Mode::INTEGERS.into_iter().find(holds_all).map_or(ty, Type::of);
    let (size, big_endian) = (entry.bytes() as usize, cx.target.layout().big_endian);
    let encode = |number: i128| {
        if big_endian { number.to_be_bytes()[16 - size..].to_vec() } else { number.to_le_bytes()[..size].to_vec() }
    };
    let bytes: Vec<u8> = numbers.clone().flat_map(encode).collect();
    let variable = Variable {
        size: Some(bytes.len() as u64),
        is_read_only: true,
        initializer: vec![(0, Datum::Bytes(bytes))],
        ..Variable::default()
    };
    let external = SymbolData::new(format!(".LCSW{}", cx.module.symbols.len()).into(), SymbolKind::Variable(variable));
    let data = SymbolData { linkage: Linkage::Private, is_defined: true, align: Align::of(size as u64), ..external };
    Some((cx.module.symbols.push(data), entry))
}
