#!/usr/bin/env python3
"""Writes random loops of the kinds that vectorize, and checks each against an unoptimized copy of itself under QEMU.

Every loop runs with many counts, with aligned and misaligned data, and with arrays that overlap. The two copies must
give the same result and leave the same memory, around the arrays too.
"""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from random_programs import BUILD, LINUX_FLAGS, MACHINES, RUNTIME_BUILD, Failure, run, use_test_tools

AGNOSTIC = "v=true,rvv_ta_all_1s=true,rvv_ma_all_1s=true"


@dataclass(frozen=True)
class Variant:
    """A way to build and run the loops."""

    machine: str
    flags: str
    cpus: tuple[str, ...]
    is_packed: bool = False


VARIANTS = {
    "v": Variant("rv64", "-march=rv64gcv", (f"rv64,{AGNOSTIC},vlen=128", f"rv64,{AGNOSTIC},vlen=512")),
    "v32": Variant("rv32", "-march=rv32gcv", (f"rv32,{AGNOSTIC},vlen=128",)),
    "zve32x": Variant("rv32", "-march=rv32gc_zve32x", (f"rv32,{AGNOSTIC},vlen=128",)),
    "p": Variant("rv32", "-march=rv32gcp -fmd-emulate", ("rv32",), is_packed=True),
    "p64": Variant("rv64", "-march=rv64gcp -fmd-emulate", ("rv64",), is_packed=True),
}


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_float: bool = False

    @property
    def limits(self) -> tuple[int, int]:
        return (-(1 << self.bits - 1), (1 << self.bits - 1) - 1) if self.is_signed else (0, (1 << self.bits) - 1)


INTEGERS = [Type(f"{'' if sign else 'u'}int{bits}_t", bits, sign) for bits in (8, 16, 32, 64) for sign in (True, False)]
FLOATS = [Type("float", 32, is_float=True), Type("double", 64, is_float=True)]

PRELUDE = """
#include <stdint-gcc.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PLAIN __attribute__((optimize("O0")))
#define SCALAR __attribute__((optimize("no-tree-vectorize"), noipa))
int putchar(int);
typedef uint64_t kernel(void *, void *, void *, int, int, int);
/* Each array has a region of so many words, and starts about so many bytes into it. */
enum { REGION = 1056, START = 3456 };
static union { uint64_t words[3][REGION]; char bytes[3][8 * REGION]; } original, memory[2];
static uint32_t state = 1;
static uint16_t table[256];

static uint32_t next(void) { return state ^= state << 13, state ^= state >> 17, state ^= state << 5; }

/* A negative size stands for a float. Bytes are often extreme, so that whole numbers are too. */
SCALAR static void fill(char *region, int size) {
  for (int at = 0; at < 8 * REGION; at += size < 0 ? -size : 1) {
    uint32_t bits = next();
    if (size == -4) *(float *)(region + at) = (int)(bits % 801) * 0.25f - 100;
    else if (size == -8) *(double *)(region + at) = (int)(bits % 2001) * 0.1 - 100;
    else region[at] = bits >> 8 & 1 ? bits : "\\0\\0\\1\\177\\200\\377\\377\\377"[bits & 7];
  }
}

SCALAR static int agree(kernel *const copies[2], const int sizes[3], int may_overlap) {
  static const int counts[] = {0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 33, 64, 65, 100, 129};
  for (int array = 0; array < 3; array++) fill(original.bytes[array], sizes[array]);
  for (int round = 0; round < 24; round++) {
    int count = counts[next() % 16], stride = (int)(next() % 7) - 3, invariant = next(), starts[3];
    for (int array = 0; array < 3; array++) {
      int shared = may_overlap && sizes[array] == sizes[0] && round % 3 == 2;
      int shift = round % 2 ? 0 : (int)(next() % (round % 4 ? 9 : 81)) - 4;
      starts[array] = (shared ? 0 : array) * 8 * REGION + START + shift * __builtin_abs(sizes[array]);
    }
    uint64_t results[2];
    for (int copy = 0; copy < 2; copy++) {
      char *base = (char *)&memory[copy];
      for (int at = 0; at < 3 * REGION; at++) ((uint64_t *)base)[at] = ((uint64_t *)&original)[at];
      results[copy] = copies[copy](base + starts[0], base + starts[1], base + starts[2], count, stride, invariant);
    }
    if (results[0] != results[1]) return 0;
    for (int at = 0; at < 3 * REGION; at++)
      if (((uint64_t *)&memory[0])[at] != ((uint64_t *)&memory[1])[at]) return 0;
  }
  return 1;
}

SCALAR static void check(const char *name, kernel *const copies[2], const int sizes[3], int may_overlap) {
  for (int at = 0; at < 256; at++) table[at] = at * 40503;
  if (!agree(copies, sizes, may_overlap))
    while (*name) putchar(*name++);
}
"""


@dataclass(frozen=True)
class Number:
    """An integer expression whose magnitude is at most 2 ** bits."""

    text: str
    bits: int


class Loop:
    """One random kernel. Nothing in it is undefined: what might overflow is done without sign."""

    def __init__(self, seed: str, variant: Variant) -> None:
        self.random = random.Random(seed)
        self.is_packed = variant.is_packed and self.chance(0.9)
        # On RV32, conversions of 64 bits would need libgcc.
        self.convertible = INTEGERS[: 8 if variant.machine == "rv64" else 6 : 2]
        choices = INTEGERS[:4] if self.is_packed else INTEGERS + INTEGERS[:6] + FLOATS
        first = self.random.choice(choices)
        is_uniform = self.chance(0.85 if self.is_packed else 0.5)
        self.types = [first if is_uniform else self.random.choice(choices) for _ in range(3)]
        self.is_restrict = self.chance(0.4)
        self.fields = [1 if self.is_packed else self.random.choice([1, 1, 1, 1, 1, 2, 3, 4]) for _ in range(3)]

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def element(self, array: int) -> str:
        fields = self.fields[array]
        indices = ["i"] * 12 + ["i + 1", "i - 1", "i + 4", "i - 8"]
        if fields > 1:
            indices = [f"{fields} * i + {field}" for field in range(fields)]
        elif not self.is_packed:
            indices += ["n - i", "i * s", "5"]
        return f"{'abc'[array]}[{self.random.choice(indices)}]"

    def arrays(self, is_float: bool) -> list[int]:
        return [array for array, kind in enumerate(self.types) if kind.is_float == is_float]

    def leaf(self) -> Number:
        arrays = self.arrays(is_float=False)
        if arrays and self.chance(0.8):
            array = self.random.choice(arrays[1:] or arrays) if self.chance(0.7) else self.random.choice(arrays)
            return Number(self.element(array), self.types[array].bits)
        constant = self.random.choice([1, 2, 3, 15, 16, 100, 127, 128, 255, -1, -17, 32767])
        others = [Number(f"({constant})", 15), Number("(uint8_t)x", 8), Number("(int16_t)x", 16), Number("x", 32)]
        return self.random.choice([*others, Number("i", 8), Number("(uint8_t)(3 * i)", 8)])

    @staticmethod
    def combine(a: Number, operator: str, b: Number) -> Number:
        bits = a.bits + b.bits if operator == "*" else max(a.bits, b.bits) + 1
        if bits < 31:
            return Number(f"({a.text} {operator} {b.text})", bits)
        width = 32 if max(a.bits, b.bits) <= 32 else 64
        return Number(f"(int{width}_t)((uint{width}_t){a.text} {operator} (uint{width}_t){b.text})", width)

    def clamp(self, value: Number) -> Number:
        natural = [kind for kind in self.types if kind.bits < 32] or INTEGERS[:4]
        low, high = self.random.choice(natural if self.chance(0.8) else INTEGERS[:4]).limits
        low, high, text = low + self.chance(0.1), high - self.chance(0.1), value.text
        forms = [
            f"({text} > {high} ? {high} : {text} < {low} ? {low} : {text})",
            f"({text} <= {low} ? {low} : {text} >= {high} ? {high} : {text})",
            f"MIN(MAX({text}, {low}), {high})",
            f"MIN({text}, {high})",
            f"MAX({text}, {low})",
        ]
        return Number(self.random.choice(forms), max(value.bits, 16))

    def integer(self, depth: int) -> Number:
        if depth == 0 or self.chance(0.15):
            return self.leaf()
        a, b, pick = self.integer(depth - 1), self.integer(depth - 1), self.random.choice
        widest, one = max(a.bits, b.bits), Number("1", 1)
        total, difference, cast = self.combine(a, "+", b), self.combine(a, "-", b), pick(INTEGERS)
        rounded, product, negated = self.combine(total, "+", one), self.combine(a, "*", b), self.combine(b, "-", a)
        forms = [
            total,
            difference,
            product,
            self.combine(a, pick("&|^"), b),
            self.clamp(pick([total, difference])),
            Number(f"({pick([total, rounded]).text} >> 1)", rounded.bits),
            Number(f"({product.text} >> {pick([7, 8, 15, 16])})", product.bits),
            Number(f"({a.text} >> {pick(['1', '3', '4', '9', '(x & 7)', f'({b.text} & 7)'])})", a.bits),
            Number(f"((uint32_t){a.text} << {pick(['1', '3', '8', '(x & 7)'])})", 32),
            Number(f"{pick(['MIN', 'MAX'])}({a.text}, {b.text})", widest),
            Number(f"({a.text} > {b.text} ? {difference.text} : {negated.text})", difference.bits),
            Number(f"({difference.text} < 0 ? {negated.text} : {difference.text})", difference.bits),
            Number(f"({self.condition(depth - 1)} ? {a.text} : {b.text})", widest),
            Number(f"({cast.name}){a.text}", cast.bits),
            Number(f"~{a.text}", a.bits + (a.bits < 31)),
            Number(self.condition(depth - 1), 1),
        ]
        if not self.is_packed:
            forms += [
                Number(f"({a.text} {pick('/%')} {pick(['2', '3', '7', '8', '10', '255', '641'])})", a.bits),
                Number(f"({a.text} {pick('/%')} (({b.text} & 63) + 1))", widest),
                Number(f"table[(uint8_t){a.text}]", 16),
                Number(f"((uint32_t){a.text} << 5 | (uint32_t){a.text} >> 27)", 32),
            ]
        if self.arrays(is_float=True):
            real, kind = self.real(depth - 1), pick(self.convertible)
            forms += [Number(f"({real} > -99 && {real} < 99 ? ({kind.name}){real} : 0)", kind.bits)] * 6
        return pick(forms)

    def real(self, depth: int) -> str:
        pick, arrays = self.random.choice, self.arrays(is_float=True)
        if depth == 0 or self.chance(0.2):
            leaves = [self.element(array) for array in arrays] * 3
            converted = f"({pick(FLOATS).name})({pick(['', 'u'])}{pick(self.convertible).name}){self.leaf().text}"
            return pick([*leaves, "1.5f", "(float)(int8_t)x", converted])
        a, b = self.real(depth - 1), self.real(depth - 1)
        forms = [f"({a} {operator} {b})" for operator in "++-**"]
        return pick([*forms, f"({a} / 3)", f"(-{a})", f"__builtin_fabs({a})", f"({self.condition(0)} ? {a} : {b})"])

    def condition(self, depth: int) -> str:
        test = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        if depth > 0 and self.chance(0.3):
            return f"({self.condition(depth - 1)} {self.random.choice(['&&', '||', '&'])} {self.condition(depth - 1)})"
        if self.arrays(is_float=True) and self.chance(0.6):
            return f"({self.real(depth)} {test} {self.real(0)})"
        return f"({self.integer(depth).text} {test} {self.leaf().text})"

    def value(self, kind: Type) -> str:
        depth = self.random.choice([0, 1, 1, 1, 2] if self.is_packed else [0, 1, 1, 2, 2, 3])
        return self.real(depth) if kind.is_float else self.integer(depth).text

    def store(self) -> str:
        array = 0 if self.chance(0.85) else 1
        fields, kind = self.fields[array], self.types[array]
        if fields > 1 and self.chance(0.7):
            return " ".join(f"{'ab'[array]}[{fields} * i + {at}] = {self.value(kind)};" for at in range(fields))
        place = self.element(array)
        if self.chance(0.1):
            return f"if {self.condition(0)} {place} = {self.value(kind)}; else {place} = {self.value(kind)};"
        return f"{place} = {self.value(kind)};"

    def gather(self, kind: Type) -> str:
        value = self.value(kind)
        if kind.is_float:
            return f"r += {value};"
        wrapping = f"(uint{max(kind.bits, 32)}_t)r"
        forms = [f"r = {wrapping} {operator} {value};" for operator in "++++-^|&"]
        extremes = [f"r = MAX(r, ({kind.name}){value});", f"if (({kind.name}){value} < r) r = {value};"]
        return self.random.choice([*forms, *extremes, f"r = {value};"])

    def body(self) -> str:
        pick = self.random.choice
        result = pick([*INTEGERS, *INTEGERS[4:6] * 2, *(self.types[array] for array in self.arrays(is_float=True))])
        statements = pick([[self.store()], [self.store(), self.store()], [self.gather(result)]] * 2 + [[]])
        statements = statements or [self.store(), self.gather(result)]
        odds = 0.05 if self.is_packed else 0.25
        statements = [f"if {self.condition(1)} {{ {it} }}" if self.chance(odds) else it for it in statements]
        counts = [f"i = 0; i < {count}; i++" for count in ("n", "n", "n", "n", pick([4, 8, 17, 32, 100]))]
        head = pick([*counts, "i = 1; i <= n; i++", "i = n - 1; i >= 0; i--", f"i = 0; i < n; i += {pick([2, 3])}"])
        bits = "(union { double real; uint64_t bits; }){r}.bits" if result.is_float else "r"
        lines = [f"{result.name} r = (int8_t)x;", "int i;", f"for ({head}) {{", *(f"  {it}" for it in statements), "}"]
        return "".join(f"  {line}\n" for line in [*lines, f"return {bits} ^ {pick(['0', 'i'])};"])

    def functions(self, name: str) -> str:
        qualifier = "restrict " if self.is_restrict else ""
        pointers = ", ".join(f"void *{qualifier}{letter}0" for letter in "abc")
        typed = " ".join(f"{kind.name} *{letter} = {letter}0;" for kind, letter in zip(self.types, "abc", strict=True))
        rest = f"({pointers}, int n, int s, int x) {{\n  {typed}\n{self.body()}}}\n"
        return f"static uint64_t {name}{rest}PLAIN static uint64_t plain_{name}{rest}"

    def call(self, name: str) -> str:
        sizes = ", ".join(str(kind.bits // (-8 if kind.is_float else 8)) for kind in self.types)
        return f'  check("{name} ", (kernel *[]){{{name}, plain_{name}}}, (int[]){{{sizes}}}, {int(not self.is_restrict)});\n'


def program(seed: int, loops: int, variant: Variant) -> str:
    made = {f"loop{number}": Loop(f"{seed}.{number}", variant) for number in range(loops)}
    functions = "\n".join(loop.functions(name) for name, loop in made.items())
    calls = "".join(loop.call(name) for name, loop in made.items())
    return f"{PRELUDE}\n{functions}\nPLAIN int main(void) {{\n{calls}}}\n"


def check_seed(arguments: argparse.Namespace, seed: int, work: Path) -> int:
    """Returns how many of the program's loops were vectorized."""
    variant = VARIANTS[arguments.variant]
    machine, remarks = MACHINES[variant.machine], work / "remarks"
    remarks.write_text("")
    (work / "loops.c").write_text(program(seed, arguments.loops, variant))
    flags = [*machine.rgcc_flags, *variant.flags.split(), "-O3", "-ffp-contract=off", "-fvect-cost-model=unlimited"]
    flags += ["-w", "-fchecking", f"-fopt-info-vec={remarks}", *shlex.split(arguments.flags)]
    run([arguments.rgcc.resolve(), *flags, "-c", "loops.c"], work)
    run([*machine.gcc, *LINUX_FLAGS, "loops.o", "runtime.o", "-o", "loops"], work)
    for cpu in variant.cpus:
        if wrong := run([machine.emulator[0], "-cpu", cpu, "loops"], work):
            raise Failure(f"wrong on {cpu}: {wrong}")
    return remarks.read_text().count("loop vectorized")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="how many programs to check")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--loops", type=int, default=40, help="how many loops a program has")
    parser.add_argument("--variant", choices=VARIANTS, default="v")
    parser.add_argument("--flags", default="", help="more flags for rgcc; write --flags=-O2")
    parser.add_argument("--print", action="store_true", help="print the first program instead")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    arguments = parser.parse_args()
    variant = VARIANTS[arguments.variant]
    if arguments.print:
        print(program(arguments.first, arguments.loops, variant))
        return 0
    use_test_tools()
    vectorized = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        work, gcc = Path(folder), MACHINES[variant.machine].gcc
        run([*gcc, *RUNTIME_BUILD, "-o", "runtime.o"], work)
        for seed in range(arguments.first, arguments.first + arguments.count):
            try:
                vectorized += check_seed(arguments, seed, work)
            except (Failure, subprocess.TimeoutExpired) as failure:
                print(f"FAIL: seed {seed}: {failure}", flush=True)
                failed += 1
    print(f"{failed} of {arguments.count} programs failed; {vectorized} loops were vectorized in the others")
    return int(failed > 0 or vectorized == 0)


if __name__ == "__main__":
    sys.exit(main())
