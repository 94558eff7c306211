#!/usr/bin/env python3
"""Measures how rgcc's CPU time and peak memory grow when one dimension of its input grows tenfold.

The status is 1 if either grows more than fifteenfold. Use a release build and an idle machine. Needs GNU time.
The kernel's time is left out: it goes into clearing fresh pages, which the memory already counts.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from random_programs import BUILD, Failure

FACTOR = 10
BOUND = 15
OPERATORS = "+^-|*&"
PROLOGUE = "extern int table[], other[]; int step (int); void use (int);\n"


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(count))


def operator(i: int) -> str:
    return OPERATORS[i % len(OPERATORS)]


def function(body: str) -> str:
    return f"{PROLOGUE}int f (int a, int b, int *p, int *q)\n{{\n{body}return a + b;\n}}\n"


def functions(count: int) -> str:
    """Half are static, and each calls two earlier ones."""
    return PROLOGUE + each(
        count,
        lambda i: (
            f"{'static ' * (i % 2)}int f{i} (int a, int *p) {{ for (int k = 0; k < a; k++) p[k] += table[k] ^ {i};"
            f" return a > {i} ? f{max(i - 1, 0)} (a - 1, p) : f{i // 2} (a + {i % 7}, p + 1) * 3; }}"
        ),
    )


def statements(count: int) -> str:
    forms = ["a = (a {op} b) + {i};", "b ^= p[{i}] + (a >> 3);", "q[{i}] = a - b;", "b += table[a & 63];"]
    return function(each(count, lambda i: forms[i % len(forms)].format(i=i, op=operator(i // 4))))


def calls(count: int) -> str:
    helper = "static int mix (int x, int y) { return x > y ? x - y : step (y); }\n"
    body = each(count, lambda i: f"a = mix (a, {i});" if i % 2 else f"table[{i}] = step (b + {i});")
    return PROLOGUE + helper + function(body)


def variables(count: int) -> str:
    """Short-lived ones, some of which stay in memory."""
    body = each(count, lambda i: f"{{ int v = p[{i}], w[2] = {{ a, v }}; if (v) a += w[b & 1]; else b -= v; }}")
    return function(body)


def blocks(count: int) -> str:
    forms = [
        "if (p[{i}] > a) a += step (b); else b ^= {i};",
        "if (a == {i}) return b;",
        "if (b & {i} && q[{i}]) goto out;",
        "if (a < b) q[{i}] = a;",
    ]
    return function(each(count, lambda i: forms[i % len(forms)].format(i=i)) + "use (a);\nout:\n")


def cases(count: int) -> str:
    """An interpreter's loop, whose labels are dense in some stretches and sparse in others."""
    arms = each(
        count,
        lambda i: (
            f"case {i * 50 if i % 100 >= 80 else i // 100 * 5000 + i % 100}:"
            f" a = (a {operator(i)} b) + {i}; {'b = step (a);' * (i % 3 == 0)} {'break;' * (i % 5 != 0)}"
        ),
    )
    return function(f"while (*p) switch (*p++) {{\n{arms}}}\n")


def live_values(count: int) -> str:
    loads = each(count, lambda i: f"int v{i} = p[{i}];")
    uses = each(count, lambda i: f"q[{i}] = v{i} {operator(i)} v{(i * 7 + 1) % count};")
    return function(f"{loads}use (a);\n{uses}")


def live_in_loop(count: int) -> str:
    loads = each(count, lambda i: f"int v{i} = p[{i}];")
    updates = each(count, lambda i: f"v{i} = (v{i} {operator(i)} v{(i * 7 + 1) % count}) + a;")
    stores = each(count, lambda i: f"q[{i}] = v{i};")
    return function(f"{loads}while (a = step (a)) {{\n{updates}}}\n{stores}")


def live_across_blocks(count: int) -> str:
    loads = each(count, lambda i: f"int v{i} = p[{i}];")
    tests = each(count, lambda i: f"if (step ({i})) v{i}++;")
    return function(loads + tests + each(count, lambda i: f"q[{i}] = v{i};"))


def wrappers(count: int) -> str:
    chain = each(count, lambda i: f"static int f{i + 1} (int a) {{ return f{i} (a * 3) + {i}; }}")
    return f"static int f0 (int a) {{ return a; }}\n{chain}int f (int a) {{ return f{count} (a); }}\n"


def loops(count: int) -> str:
    return function(each(count, lambda i: f"for (int i = 0; i < b; i++) a += p[i + {i}] {operator(i)} q[i];"))


def nested_loops(count: int) -> str:
    heads = each(count, lambda i: f"for (int i{i} = 0; i{i} < b; i{i}++) {{ a += p[i{i}];")
    return function(f"{heads}use (a);\n{'}' * count}\n")


def initializers(count: int) -> str:
    """Scalars, structures with addresses, and designators that run backwards."""
    numbers = each(count, lambda i: f"{i * 7919 % 65521},")
    records = each(count // 10, lambda i: f'{{ "name{i}", {i}, &numbers[{i}] }},')
    backwards = each(count // 10, lambda i: f"[{count - 3 * i}] = {i % 100},")
    return (
        f"int numbers[] = {{\n{numbers}}};\n"
        f"struct {{ const char *name; short code; int *place; }} records[] = {{\n{records}}};\n"
        f"char backwards[] = {{\n{backwards}}};\n"
    )


def local_initializers(count: int) -> str:
    elements = each(count, lambda i: f"a + {i}," if i % 3 else f"{i},")
    return "void fill (int *);\n" + function(f"int local[] = {{\n{elements}}};\nfill (local);\n")


def macros(count: int) -> str:
    definitions = each(count, lambda i: f"#define N{i} {i}\n#define M{i}(x, y) ((x) * N{i} + y##{i // 2})")
    return definitions + "int values[] = {\n" + each(count, lambda i: f"#if N{i}\nM{i} (N{i}, N),\n#endif") + "};\n"


def patterns(count: int) -> str:
    return each(
        count,
        lambda i: (
            f"""(define_insn "mix{i}"
  [(set (match_operand:DI 0 "register_operand" "=r")
        (xor:DI (plus:DI (match_operand:DI 1 "register_operand" "r") (const_int {i + 1}))
                (match_operand:DI 2 "register_operand" "r")))]
  "TARGET_64BIT" "mix{i}\\t%0,%1,%2" [(set_attr "type" "arith")])"""
        ),
    )


def pattern_users(count: int) -> str:
    """A function for every tenth pattern, so that trying each pattern in turn would show."""
    return each(count // 10, lambda i: f"long f{i} (long a, long b) {{ return (a + {10 * i + 1}) ^ b; }}")


@dataclass(frozen=True)
class Dimension:
    size: int  # Large enough that starting rgcc is a small part of the cost.
    source: Callable[[int], str]
    overlay: Callable[[int], str] | None = None


DIMENSIONS = {
    "functions": Dimension(500, functions),
    "wrappers": Dimension(1000, wrappers),
    "statements": Dimension(4000, statements),
    "calls": Dimension(2000, calls),
    "variables": Dimension(1000, variables),
    "blocks": Dimension(2000, blocks),
    "cases": Dimension(2000, cases),
    "live-values": Dimension(2000, live_values),
    "live-in-loop": Dimension(1000, live_in_loop),
    "live-across-blocks": Dimension(300, live_across_blocks),
    "loops": Dimension(300, loops),
    "nested-loops": Dimension(100, nested_loops),
    "initializers": Dimension(50000, initializers),
    "local-initializers": Dimension(4000, local_initializers),
    "macros": Dimension(10000, macros),
    "patterns": Dimension(2000, pattern_users, patterns),
}


def write_input(name: str, size: int, folder: Path) -> list[str]:
    """Gives the arguments that name the files."""
    dimension, source = DIMENSIONS[name], folder / f"{name}-{size}.c"
    source.write_text(dimension.source(size))
    if not dimension.overlay:
        return [str(source)]
    overlay = source.with_suffix(".md")
    overlay.write_text(dimension.overlay(size))
    return [str(source), f"--md={overlay}"]


def cost_of(command: list[str], timeout: int) -> tuple[float, float]:
    """CPU seconds and MiB. A child of this process would start with Python's peak, so `time` measures the memory."""
    timed = ["timeout", str(timeout), "time", "--format=%M", *command]
    with subprocess.Popen(timed, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        messages = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise Failure(messages.strip() or f"no result in {timeout} s")
    return usage.ru_utime + usage.ru_stime, int(messages) / 1024


def mean_costs(small: list[str], large: list[str], rounds: int, timeout: int) -> list[tuple[float, float]]:
    """The machine's speed may vary, so the two take turns, and get about the same time in each round."""
    samples: tuple[list[tuple[float, float]], ...] = ([], [])
    for _ in range(rounds):
        for turn in range(FACTOR):
            if turn == FACTOR // 2:
                samples[1].append(cost_of(large, timeout))
            samples[0].append(cost_of(small, timeout))
    return [(mean(time for time, _ in costs), mean(memory for _, memory in costs)) for costs in samples]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimensions", nargs="*", metavar="DIMENSION", help=f"by default all: {', '.join(DIMENSIONS)}")
    parser.add_argument("--rgcc", default=str(BUILD / "release/rgcc"))
    parser.add_argument("--levels", default="-O0,-O2")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--runs", type=int, default=5, help="of the large input; the small one has ten times as many")
    parser.add_argument("--timeout", type=int, default=60, help="seconds for one compilation")
    parser.add_argument("--folder", type=Path, default=BUILD / "growth", help="where the inputs are left")
    options = parser.parse_args()
    if unknown := set(options.dimensions) - set(DIMENSIONS):
        parser.error(f"unknown dimension: {', '.join(sorted(unknown))}")
    options.folder.mkdir(parents=True, exist_ok=True)

    is_within_bound = True
    print(f"{'':22} {'n':>6}   {'seconds':>7} {'at 10n':>7} {'ratio':>5}   {'MiB':>5} {'at 10n':>6} {'ratio':>5}")
    for name in options.dimensions or DIMENSIONS:
        size = round(DIMENSIONS[name].size * options.scale)
        inputs = [write_input(name, count, options.folder) for count in (size, size * FACTOR)]
        for level in options.levels.split(","):
            command = [options.rgcc, level, "--threads=1", "-w", "-S", "-o", os.devnull]
            print(f"{name:18} {level:3} {size:6}   ", end="", flush=True)
            try:
                small, large = (command + files for files in inputs)
                (time, memory), (more_time, more_memory) = mean_costs(small, large, options.runs, options.timeout)
            except Failure as failure:
                is_within_bound = False
                print(failure)
                continue
            is_over = max(more_time / time, more_memory / memory) > BOUND
            is_within_bound &= not is_over
            print(f"{time:7.3f} {more_time:7.3f} {more_time / time:5.1f}   ", end="")
            print(f"{memory:5.0f} {more_memory:6.0f} {more_memory / memory:5.1f}{'  over the bound' * is_over}")
    return 0 if is_within_bound else 1


if __name__ == "__main__":
    sys.exit(main())
