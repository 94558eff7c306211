//! How long the stages of a compilation take. The sources are generated, so nothing need be installed.

use std::fmt::Write;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rgcc::Compiler;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FUNCTIONS: usize = 200;

const PRELUDE: &str = "
#include <stddef.h>
#include <stdint.h>
#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define MIX(h, x) (ROTATE((h) ^ (x), 13) * 5 + 0x9e3779b9u)
#define EACH(node, list) for (struct node *node = (list); node; node = node->next)
struct node { struct node *next; uint32_t key; uint8_t kind; double weight; char name[16]; };
void report(const char *, size_t);
static inline size_t length(const char *text) { size_t n = 0; while (text[n]) n++; return n; }
";

/// Functions with the loops, branches, calls and macros of everyday C.
fn source() -> String {
    let mut text = PRELUDE.to_owned();
    for n in 0..FUNCTIONS {
        let body = format!(
            "uint32_t hash = {n}; double total = 0;
            EACH(node, list) {{
                switch (node->kind) {{
                case 0: hash = MIX(MIX(hash, node->key), {n}u); break;
                case 1: total += node->weight * {n}; break;
                case 2: report(node->name, length(node->name)); continue;
                case 3: for (size_t i = 0; i < count; i++) table[i] += table[count - i - 1] / ({n} + 3); break;
                default: if (node->key > hash && count) return hash % count;
                }}
            }}
            return hash + (uint32_t)total;"
        );
        writeln!(text, "uint32_t walk{n}(struct node *list, int *table, size_t count) {{ {body} }}").unwrap();
    }
    text
}

fn compiler(flags: &str) -> Compiler {
    Compiler::new().flags(["--threads=1"]).flags(flags.split(' '))
}

/// An empty file costs little besides loading the description.
fn descriptions(criterion: &mut Criterion) {
    for architecture in ["rv64gc", "rv64gc_xthead"] {
        let compiler = compiler(&format!("-O2 -march={architecture}"));
        criterion.bench_function(&format!("load/{architecture}"), |bench| {
            bench.iter(|| compiler.compile("empty.c", "").unwrap())
        });
    }
}

/// Each stage includes those before it.
fn stages(criterion: &mut Criterion) {
    let source = source();
    let mut group = criterion.benchmark_group("stages");
    group.throughput(Throughput::Bytes(source.len() as u64)).sample_size(20);
    for (name, flags) in
        [("preprocess", "-E"), ("parse", "-fsyntax-only"), ("O0", "-O0"), ("O2", "-O2"), ("O2-g", "-O2 -g")]
    {
        let compiler = compiler(flags);
        group.bench_function(name, |bench| bench.iter(|| compiler.compile("walk.c", &*source).unwrap()));
    }
    group.finish();
}

criterion_group!(benches, descriptions, stages);
criterion_main!(benches);
