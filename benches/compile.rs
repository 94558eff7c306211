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

const ONE_FUNCTION: &str = "
long mix(const long *data, long count, long seed) {
    for (long i = 0; i < count; i++) seed = ((seed ^ data[i]) + (seed << 5)) * 33 - (seed >> 7 & data[i]);
    return seed;
}";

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

/// Fifty instructions of two operations each, written out one by one with their encodings.
fn overlay() -> String {
    let register = |number, constraint| format!("(match_operand:DI {number} \"register_operand\" \"{constraint}\")");
    let [result, a, b, c] = [register(0, "=r"), register(1, "r"), register(2, "r"), register(3, "r")];
    let inner = ["plus", "minus", "mult", "and", "ior", "xor", "smin", "smax", "umin", "umax"];
    let pairs = ["plus", "minus", "and", "ior", "xor"].into_iter().flat_map(|outer| inner.map(|inner| (outer, inner)));
    let mut text = String::from("(define_extension \"xfifty\" \"1.0\" \"Fifty instructions\")\n");
    for (index, (outer, inner)) in pairs.enumerate() {
        let (name, opcode, funct3, funct2) =
            (format!("{outer}_{inner}"), 0x0b + index / 32 * 0x20, index % 8, index / 8 % 4);
        writeln!(
            text,
            "(define_insn \"*{name}\" [(set {result} ({outer}:DI ({inner}:DI {a} {b}) {c}))]
               \"TARGET_XFIFTY\" \"x.{name}\\t%0,%1,%2,%3\" [(set_attr \"type\" \"arith\")])
             (define_encoding \"x.{name} rd, rs1, rs2, rs3\" \"r4 {opcode}, {funct3}, {funct2}, rd, rs1, rs2, rs3\")"
        )
        .unwrap();
    }
    text
}

/// What an overlay adds to the compilation of one function.
fn overlays(criterion: &mut Criterion) {
    let (source, file) = (ONE_FUNCTION, tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, overlay()).unwrap();
    let with = compiler("-O2 -march=rv64gc_xfifty").flags([format!("--md={}", file.path().display())]);
    for (name, compiler) in [("overlay/without", compiler("-O2")), ("overlay/fifty-patterns", with)] {
        criterion.bench_function(name, |bench| bench.iter(|| compiler.compile("one.c", source).unwrap()));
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

criterion_group!(benches, descriptions, overlays, stages);
criterion_main!(benches);
