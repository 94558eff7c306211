//! Flow graphs and call graphs in Graphviz's language, for `-fdump-…-graph`.

use super::PassContext;
use super::body::Body;
use crate::gimple::{Module, Symbol};
use std::collections::{BTreeMap, BTreeSet};

/// The function as one cluster of a `digraph`.
pub fn cluster(cx: &PassContext, func: &impl Body) -> String {
    let (cfg, symbol) = (func.cfg(), func.symbol());
    let mut text = format!("subgraph cluster_{symbol} {{\n  label=\"{}\";\n", escaped(&cx.module.symbols[symbol].name));
    for (block, lines) in func.blocks(cx) {
        let lines: String = lines.iter().map(|line| escaped(&line.text) + "\\l").collect();
        text += &format!("  {symbol}_{block} [shape=box, fontname=monospace, label=\"{block}:\\l{lines}\"];\n");
        for &edge in cfg.out_edges(block) {
            text += &format!(
                "  {symbol}_{block} -> {symbol}_{} [label=\"{:.2}\"];\n",
                cfg.target(edge),
                cfg.probability(edge)
            );
        }
    }
    text + "}\n"
}

/// A `digraph` of the direct calls. An edge says how many there are, and a function without a body is dashed.
pub fn calls(module: &Module) -> String {
    let mut edges = BTreeMap::<(Symbol, Symbol), u32>::new();
    let mut functions = BTreeSet::new();
    for func in module.bodies.values().flatten() {
        functions.insert(func.symbol);
        for callee in func.all_stmts().filter_map(|stmt| func.callee(stmt)) {
            functions.insert(callee);
            *edges.entry((func.symbol, callee)).or_default() += 1;
        }
    }
    let nodes = functions.into_iter().map(|symbol| {
        let style = if module.bodies[symbol].is_some() { "solid" } else { "dashed" };
        format!("  {symbol} [label=\"{}\", style={style}];\n", escaped(&module.symbols[symbol].name))
    });
    let edges = edges.into_iter().map(|((caller, callee), count)| format!("  {caller} -> {callee} [label={count}];\n"));
    format!("digraph {{\n{}}}\n", nodes.chain(edges).collect::<String>())
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
