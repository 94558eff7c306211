#!/usr/bin/env python3
"""Checks two properties of rgcc on seeded programs of random expressions, which it runs under QEMU.

folding     An expression has the same bits whether the front end folds it, the optimizer folds it, the optimizer
            knows only some operands, or the machine computes it.
round-trip  A dump after any pass reads back as the same text, and GIMPLE that is read back still runs right.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from random_programs import BUILD, Failure, run, use_test_tools

EXPRESSIONS = 60
DEPTH = 3
OPERANDS = "abc"
FLAGS = ["-march=rv64gc_zba_zbb_zbs_zfh", "-fwrapv", "-ffp-contract=off", "-fno-trapping-math", "-fchecking", "-w"]
EMULATOR = ["qemu-riscv64", "-cpu", "max"]

WIDTHS = {"char": 8, "short": 16, "int": 32, "long": 64, "__int128": 128}
INTEGERS = {f"{sign} {name}": bits for name, bits in WIDTHS.items() for sign in ("signed", "unsigned")}
FLOATS = ["_Float16", "float", "double", "long double"]
FLOAT_VALUES = ["0.0", "-0.0", "1.0", "-2.5", "0.1L", "3.0", "1e-5", "0x1p-149", "65504.0", "1e30", "1e308"]
FLOAT_VALUES += ["__builtin_inf ()", '__builtin_nan ("")']
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]

PRELUDE = """
#define HIDE(x) ({ __typeof__ (x) volatile hidden = (x); hidden; })
#define SAME(x, y) ((x) != (x) ? (y) != (y) : !__builtin_memcmp (&(x), &(y), sizeof (x)))
int printf (const char *, ...);
"""


@dataclass
class Generator:
    """Writes expressions that are defined for all operands, given -fwrapv."""

    chance: random.Random

    def type(self) -> str:
        return self.chance.choice(FLOATS if self.chance.random() < 0.2 else list(INTEGERS))

    def constant(self, of: str) -> str:
        if of in FLOATS:
            return f"(({of}) {self.chance.choice(FLOAT_VALUES)})"
        bits = INTEGERS[of]
        border = self.chance.choice(
            [0, 0, 1 << bits - 1, 1 << self.chance.randrange(bits), self.chance.getrandbits(bits)]
        )
        high, low = divmod((border + self.chance.choice([-1, 0, 0, 1])) % (1 << bits), 1 << 64)
        return f"(({of}) ((unsigned __int128) {high:#x}u << 64 | {low:#x}u))"

    def expression(self, of: str, depth: int) -> str:
        if depth == 0:
            return self.chance.choice([*OPERANDS, *OPERANDS, self.constant(of)])
        x, y, z = (self.expression(of, self.chance.randrange(depth)) for _ in range(3))
        test, other = self.chance.choice(COMPARISONS), self.chance.choice(FLOATS if of in FLOATS else list(INTEGERS))
        if {of, other} == {"_Float16", "long double"}:  # Debian 12's libgcc cannot convert between them.
            other = "float"
        forms = [f"{x} {op} {y}" for op in ("+", "-", "*", test)]
        forms += [f"-{x}", f"{x} {test} {y} ? {z} : {x}", f"({other}) {x}"]
        forms += self.float_forms(x, y) if of in FLOATS else self.integer_forms(INTEGERS[of], x, y)
        return f"(({of}) ({self.chance.choice(forms)}))"

    def float_forms(self, x: str, y: str) -> list[str]:
        return [f"{x} / {y}", f"{x} > -100 && {x} < 100 ? (int) {x} : 7"]

    def integer_forms(self, bits: int, x: str, y: str) -> list[str]:
        forms = [f"{x} {op} {y}" for op in "&|^"] + [f"{x} {op} ({y} & {bits - 1})" for op in ("<<", ">>")]
        forms += [f"{x} {op} ({y} == 0 || {y} + 1 == 0 ? 3 : {y})" for op in "/%"]
        forms += [
            f"~{x}",
            f"!{x}",
            f"__builtin_popcountl ({x})",
            f"__builtin_clzl ({x} | 1)",
            f"__builtin_bswap32 ({x})",
        ]
        return [*forms, f"(float) {x} > (double) {y}"]

    def case(self, number: int) -> str:
        """A function that prints the case's number if its ways of computing an expression differ."""
        of = self.type()
        values = [self.constant(of) for _ in OPERANDS]
        parameters, hidden = ", ".join(f"{of} {name}" for name in OPERANDS), [f"HIDE ({it})" for it in values]
        mixed = [self.chance.choice(pair) for pair in zip(values, hidden, strict=True)]
        calls = [f"folded{number} ({', '.join(arguments)})" for arguments in (values, mixed, hidden)]
        return f"""
#define E{number}(a, b, c) {self.expression(of, DEPTH)}
static inline __attribute__ ((always_inline)) {of} folded{number} ({parameters}) {{ return E{number} (a, b, c); }}
__attribute__ ((noipa, optimize ("O0"))) {of} executed{number} ({parameters}) {{ return E{number} (a, b, c); }}
__attribute__ ((noipa)) int case{number} (void) {{
  {of} expected = executed{number} ({", ".join(values)}), found[] = {{ E{number} ({", ".join(values)}), {", ".join(calls)} }};
  for (int way = 0; way < 4; way++)
    if (!SAME (expected, found[way]))
      return printf ("case{number}, way %d\\n", way);
  return 0;
}}
"""


def program(seed: int, count: int) -> str:
    generator = Generator(random.Random(seed))
    main = f"int main (void) {{ {''.join(f'case{number} (); ' for number in range(count))}return 0; }}\n"
    return PRELUDE + "".join(map(generator.case, range(count))) + main


def require_agreement(compiler: list[str], inputs: list[str], work: Path) -> None:
    run([*compiler, *inputs, "-static", "-o", "program"], work)
    if printed := run([*EMULATOR, "program"], work):
        raise Failure(f"{' '.join(inputs)}: wrong in {printed.strip()}")


def check_folding(seed: int, compiler: list[str], work: Path) -> None:
    (work / "cases.c").write_text(program(seed, EXPRESSIONS))
    require_agreement(compiler, ["cases.c"], work)


def renumbered(function: str) -> str:
    """Reading numbers values, blocks and insns afresh, so they are named here in order of appearance."""
    names: dict[str, str] = {}
    return re.sub(
        r"(?<![\w.])(?:_|bb|slot)\d+\b|insn \d+", lambda it: names.setdefault(it[0], f"<{len(names)}>"), function
    )


def canonical(dump: Path) -> list[str]:
    text = re.sub(r"^source .*| +; .*", "", dump.read_text(), flags=re.MULTILINE)
    return [renumbered(function) for function in re.split(r"^\(?function ", text, flags=re.MULTILINE)]


def require_same_text(compiler: list[str], dump: str, family: str, idle_pass: str, work: Path) -> None:
    again = [f"--start-at={idle_pass}", f"-fdump-{family}-{idle_pass}=again"]
    run([*compiler, dump, *again, "-S", "-o", "ignored.s"], work)
    if canonical(work / dump) != canonical(work / "again"):
        raise Failure(f"{dump} reads back as another text, which is in 'again'")


def check_round_trip(seed: int, compiler: list[str], work: Path) -> None:
    (work / "cases.c").write_text(program(seed, EXPRESSIONS // 4))
    # A function that a pass skips would be missing from its dump. So no function has a level of its own, and the passes
    # that are nested twice, such as those for loops, are left out.
    compiler = [*compiler, "-Doptimize(level)="]
    listing = subprocess.run([*compiler, "-fdump-passes", "-S", "cases.c"], cwd=work, capture_output=True, check=True)
    passes = re.findall(r"^ {,6}(\S+) *: +ON", listing.stderr.decode(), re.MULTILINE)
    chance = random.Random(seed)
    late = chance.choice(passes[passes.index("tree-all_optimizations") : passes.index("tree-optimized")])
    selected = chance.choice(passes[passes.index("rtl-expand") : passes.index("rtl-split1")])
    dumps = ["-fdump-tree-gimple=early.gimple", f"-fdump-{late}=late.gimple", f"-fdump-{selected}=selected.rtl"]
    run([*compiler, "cases.c", *dumps, "-fdump-rtl-regalloc=allocated.rtl", "-S"], work)
    for dump in ("early.gimple", "late.gimple"):
        require_same_text(compiler, dump, "tree", "gimple", work)
        require_agreement(compiler, [dump], work)
    require_same_text(compiler, "selected.rtl", "rtl", "optimizations", work)
    require_same_text(compiler, "allocated.rtl", "rtl", "postreload", work)


def main() -> None:
    checks = {"folding": check_folding, "round-trip": check_round_trip}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("property", choices=checks)
    parser.add_argument("count", type=int, help="how many seeds to try")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    arguments = parser.parse_args()
    use_test_tools()
    compiler = [str(arguments.rgcc.resolve()), "-O2", *FLAGS]
    for seed in range(arguments.first, arguments.first + arguments.count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                checks[arguments.property](seed, compiler, Path(folder))
            except Failure as failure:
                kept = shutil.copytree(folder, BUILD / f"properties/{arguments.property}-{seed}", dirs_exist_ok=True)
                sys.exit(f"seed {seed}, kept in {kept}: {failure}")
    print(f"{arguments.property} holds for {arguments.count} seeds")


if __name__ == "__main__":
    main()
