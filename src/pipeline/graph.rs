//! A function's flow graph in Graphviz's language, for `-fdump-…-graph`.

use super::PassContext;
use super::body::Body;

/// The function as one cluster of a `digraph`.
pub fn cluster(cx: &PassContext, func: &impl Body) -> String {
    let (cfg, symbol) = (func.cfg(), func.symbol());
    let mut text = format!("subgraph cluster_{symbol} {{\n  label=\"{}\";\n", escaped(&cx.module.symbols[symbol].name));
    for block in cfg.blocks() {
        let lines: String = func.block_lines(cx, block).iter().map(|line| escaped(line) + "\\l").collect();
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

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
