#!/usr/bin/env python3
"""Checks that rgcc and GCC call each other correctly, on random signatures, both ways, for each RISC-V and MIPS ABI.

The programs use no C library, so every ABI runs under QEMU's user mode. Each program that fails is kept.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from random_programs import BUILD, Failure, run, use_test_tools


@dataclass(frozen=True)
class Convention:
    """How programs for one ABI are built and run. `leave` is the assembly that exits with the status in %0."""

    triple: str
    gcc: str
    flags: list[str]
    emulator: str
    leave: str


def riscv(abi: str, architecture: str) -> Convention:
    # The E base has no a7, and takes a system call's number in t0.
    name, number = f"riscv{architecture[2:4]}", "t0" if abi.endswith("e") else "a7"
    flags = [f"-march={architecture}", f"-mabi={abi}"]
    return Convention(
        f"{name}-linux-gnu", "riscv64-linux-gnu-gcc", flags, f"qemu-{name}", f"mv a0,%0; li {number},93; ecall"
    )


def mips(name: str, *flags: str) -> Convention:
    triple = f"{name}-linux-gnu"
    return Convention(triple, f"{triple}-gcc", [*flags], f"qemu-{name}", "move $4,%0; li $2,4001; syscall")


CONVENTIONS = {
    "lp64d": riscv("lp64d", "rv64gc"),
    "lp64f": riscv("lp64f", "rv64imafc"),
    "lp64": riscv("lp64", "rv64imac"),
    "ilp32d": riscv("ilp32d", "rv32gc"),
    "ilp32f": riscv("ilp32f", "rv32imafc"),
    "ilp32": riscv("ilp32", "rv32imac"),
    "ilp32e": riscv("ilp32e", "rv32emac"),
    "o32el": mips("mipsel"),
    "o32eb": mips("mips"),
}
FUNCTIONS = 40
INTEGERS = {
    "_Bool": 1,
    "signed char": 7,
    "unsigned char": 8,
    "short": 15,
    "unsigned short": 16,
    "int": 31,
    "unsigned": 32,
    "long long": 63,
}
FLOATS = ["float", "double", "float", "double", "long double", "_Complex float", "_Complex double"]
PROMOTED = {"_Bool", "signed char", "unsigned char", "short", "unsigned short", "float"}

HEADER = """#include <stdarg.h>
void check(int holds, int function);
int same(const void *a, const void *b, unsigned size);
"""
RUNTIME = """
void run(void);
static void leave(int status) { __asm__ volatile("LEAVE" : : "r"(status)); }
void check(int holds, int function) { if (!holds) leave(function + 1); }
int same(const char *a, const char *b, unsigned size) { while (size--) if (*a++ != *b++) return 0; return 1; }
void *memcpy(char *to, const char *from, __SIZE_TYPE__ size) { while (size--) to[size] = from[size]; return to; }
void *memset(char *to, int byte, __SIZE_TYPE__ size) { while (size--) to[size] = byte; return to; }
void _start(void) { run(); leave(0); }
"""


@dataclass
class Value:
    """A type with one value of it. `leaves` are the paths to its scalars, each with whether it is an integer."""

    type: str
    initializer: str
    leaves: list[tuple[str, bool]]

    def comparison(self, actual: str, expected: str) -> str:
        tests = [
            f"{actual}{path} == {expected}{path}"
            if is_integer
            else f"same(&{actual}{path}, &{expected}{path}, sizeof {actual}{path})"
            for path, is_integer in self.leaves
        ]
        return " && ".join(tests) or "1"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.header, self.callees, self.calls = [HEADER], ['#include "shared.h"'], list[str]()
        self.empty_unions_and_arrays = 0

    def scalar(self) -> Value:
        if self.random.random() < 0.5:
            name = self.random.choice(FLOATS)
            imaginary = f" + {self.random.randrange(99)}.5i" if "Complex" in name else ""
            return Value(name, f"{self.random.randrange(-999, 999)}.25{imaginary}", [("", False)])
        name, bits = self.random.choice(list(INTEGERS.items()))
        # Negative numbers show a wrong extension.
        sign = self.random.choice("+-") if bits % 8 == 7 else ""
        return Value(name, f"{sign}{self.random.getrandbits(bits)}LL", [("", True)])

    def member(self, name: str, depth: int) -> tuple[str, Value]:
        """A declaration, and the value with paths from the enclosing record."""
        kind = self.random.random()
        if kind < 0.12:
            width = self.random.randint(1, 32)
            base = self.random.choice(["unsigned", "unsigned long long"])
            return f"{base} {name} : {width};", Value(base, f"{self.random.getrandbits(width)}u", [(f".{name}", True)])
        value = self.record(depth + 1) if kind < 0.3 and depth < 2 else self.scalar()
        is_array = self.random.random() < 0.15
        self.empty_unions_and_arrays += not value.leaves and (is_array or value.type.startswith("union"))
        if is_array:
            count = self.random.randint(1, 3)
            leaves = [
                (f".{name}[{index}]{path}", is_integer) for index in range(count) for path, is_integer in value.leaves
            ]
            return f"{value.type} {name}[{count}];", Value(
                "", "{" + ", ".join([value.initializer] * count) + "}", leaves
            )
        return f"{value.type} {name};", Value(
            "", value.initializer, [(f".{name}{path}", is_integer) for path, is_integer in value.leaves]
        )

    def record(self, depth: int) -> Value:
        members = [self.member(f"m{index}", depth) for index in range(self.random.choice([0, 1, 1, 2, 2, 2, 2, 3, 5]))]
        keyword = self.random.choice(["struct"] * 6 + ["union"])
        attribute = self.random.choice(
            [""] * 12 + [f"__attribute__(({it}))" for it in ("packed", "aligned(8)", "aligned(16)", "aligned(32)")]
        )
        name = f"{keyword} record{len(self.header)}"
        self.header.append(f"{name} {{ {' '.join(declaration for declaration, _ in members)} }} {attribute};")
        values = [value for _, value in members][: 1 if keyword == "union" else None]
        return Value(
            name,
            "{" + ", ".join(value.initializer for value in values) + "}",
            [leaf for value in values for leaf in value.leaves],
        )

    def constant(self, name: str, is_unnamed: bool = False) -> Value:
        start, empties = len(self.header), self.empty_unions_and_arrays
        value = self.record(0) if self.random.random() < 0.5 else self.scalar()
        # GCC's callers align an empty record among variable arguments, and its own va_arg does not.
        is_disputed = is_unnamed and not value.leaves and any("aligned" in line for line in self.header[start:])
        # GCC 14 does not always ignore such a member when it looks for floats, as the psABI says to.
        may_flatten = len(value.leaves) <= 2 and not all(is_integer for _, is_integer in value.leaves)
        is_disputed |= may_flatten and self.empty_unions_and_arrays > empties
        if is_disputed or (is_unnamed and value.type in PROMOTED):
            return self.constant(name, is_unnamed)
        self.header.append(f"static const {value.type} {name} = {value.initializer};")
        return value

    def function(self, number: int) -> None:
        prefix, named = f"f{number}", self.random.randint(1, 14)
        unnamed = self.random.choice([0, 0, self.random.randint(1, 8)])
        result = self.constant(f"{prefix}_result")
        values = [
            self.constant(f"{prefix}_{index}", unnamed > 0 and index >= named - 1) for index in range(named + unnamed)
        ]
        parameters = [f"{value.type} a{index}" for index, value in enumerate(values[:named])]
        heading = f"{result.type} {prefix}({', '.join(parameters + ['...'] * (unnamed > 0))})"
        body = [f"va_list rest; va_start(rest, a{named - 1});"] * (unnamed > 0)
        for index, value in enumerate(values):
            body += [f"{value.type} a{index} = va_arg(rest, {value.type});"] * (index >= named)
            body.append(f"check({value.comparison(f'a{index}', f'{prefix}_{index}')}, {number});")
        self.header.append(f"{heading};")
        self.callees.append("\n  ".join([heading + " {", *body, f"return {prefix}_result;\n}}"]))
        arguments = ", ".join(f"{prefix}_{index}" for index in range(len(values)))
        self.calls.append(
            f"{{ {result.type} r = {prefix}({arguments}); check({result.comparison('r', f'{prefix}_result')}, {number}); }}"
        )

    def write(self, work: Path) -> None:
        for number in range(FUNCTIONS):
            self.function(number)
        (work / "shared.h").write_text("\n".join(self.header) + "\n")
        (work / "callees.c").write_text("\n".join(self.callees) + "\n")
        (work / "callers.c").write_text("\n  ".join(['#include "shared.h"\nvoid run(void) {', *self.calls]) + "\n}\n")


def exchange(work: Path, abi: str, level: str, arguments: argparse.Namespace) -> None:
    convention = CONVENTIONS[abi]
    flags = [*convention.flags, level, "-w", "-fno-pie"]
    compilers = {
        "gcc": [arguments.gcc or convention.gcc, *flags],
        "rgcc": [str(arguments.rgcc.resolve()), f"--target={convention.triple}", "-fchecking", *flags],
    }
    (work / "runtime.c").write_text(RUNTIME.replace("LEAVE", convention.leave))
    run([*compilers["gcc"], "-O1", "-ffreestanding", "-c", "runtime.c"], work)
    for (name, command), side in product(compilers.items(), ["callers", "callees"]):
        run([*command, "-S", f"{side}.c", "-o", f"{side}-{name}.s"], work)
    for caller, callee in ("rgcc", "gcc"), ("gcc", "rgcc"):
        run(
            [
                *compilers["gcc"],
                "-nostdlib",
                "-static",
                "-Wl,--no-relax,--entry=_start",
                f"callers-{caller}.s",
                f"callees-{callee}.s",
                "runtime.o",
            ],
            work,
        )
        try:
            run([convention.emulator, "a.out"], work)
        except Failure as failure:
            raise Failure(f"{caller} calling {callee}: {failure} (status N is function fN-1)") from failure


def check_seed(seed: int, abi: str, arguments: argparse.Namespace) -> bool:
    level = ["-O0", "-O2"][seed % 2]
    with tempfile.TemporaryDirectory() as folder:
        Generator(seed).write(Path(folder))
        try:
            exchange(Path(folder), abi, level, arguments)
        except (Failure, subprocess.TimeoutExpired) as failure:
            kept = shutil.copytree(folder, BUILD / f"calling-conventions/{abi}-{seed}", dirs_exist_ok=True)
            print(f"FAIL: {kept}, at {level}: {failure}", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="how many seeds; even ones are compiled at -O0, odd ones at -O2")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--abi", choices=CONVENTIONS, action="append", help="default: all")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--gcc", help="default: Debian's for the ABI")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_test_tools()
    cases = product(range(arguments.first, arguments.first + arguments.count), arguments.abi or CONVENTIONS)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = list(pool.map(lambda case: check_seed(case[0], case[1], arguments), cases))
    print(f"{sum(verdicts)} of {len(verdicts)} programs agreed")
    return int(not (verdicts and all(verdicts)))


if __name__ == "__main__":
    sys.exit(main())
