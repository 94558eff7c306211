#!/usr/bin/env python3
"""Runs every family of RISC-V vector intrinsics on random types, policies and data, and compares rgcc with Clang.

Each program calls every name of the description's table once. A function holds several calls that share their
operands and are live at once, so that overlaps, spills and changes of vtype are tried too. Only the lanes that the
specification defines are compared. Each program that fails is kept.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from random_programs import BUILD, Failure, run, use_test_tools

TOOLS = Path(__file__).resolve().parent
TABLES = [TOOLS.parent / "machine-descriptions/riscv" / name for name in ["vector-intrinsics.md"]]
EXTENSIONS = "gcv_zfh_zvfh"
LENGTHS = [128, 512]
CALLS_PER_FUNCTION = 5
# The size of `input` in the runtime, less the most that one access reaches.
INPUT_REACH = 8192
POLICIES = {"": "", "_m": "m", "_tu": "tu", "_tum": "m tu", "_mu": "m mu", "_tumu": "m tu mu"}


def emulator(xlen: int, length: int) -> list[str]:
    """Agnostic lanes become ones, or a fault of policy would not show."""
    features = f"v=true,vlen={length},zfh=true,zvfh=true,rvv_ta_all_1s=true,rvv_ma_all_1s=true"
    return [f"qemu-riscv{xlen}", "-cpu", f"rv{xlen},{features}"]


@dataclass(frozen=True)
class Vector:
    """A vector type. `lanes` are those at a VLEN of 64."""

    kind: str
    width: int
    lanes: int
    fields: int = 1

    @property
    def bits(self) -> int:
        return self.width * self.lanes

    @property
    def shape(self) -> str:
        if self.kind == "b":
            return str(64 // self.lanes)
        multiplier = f"m{self.bits // 64}" if self.bits >= 64 else f"mf{64 // self.bits}"
        return f"{self.width}{multiplier}" + (f"x{self.fields}" if self.fields > 1 else "")

    @property
    def suffix(self) -> str:
        return self.kind + self.shape

    @property
    def name(self) -> str:
        return "v" + {"b": "bool", "f": "float", "i": "int", "u": "uint"}[self.kind] + self.shape + "_t"

    @property
    def element(self) -> str:
        if self.kind == "f":
            return {16: "_Float16", 32: "float", 64: "double"}[self.width]
        return f"{'' if self.kind == 'i' else 'u'}int{max(self.width, 8)}_t"

    @property
    def most(self) -> str:
        return f"__riscv_vsetvlmax_e{Vector('u', 8, self.lanes).shape}()"

    def derived(self, step: str) -> "Vector":
        match step:
            case "wide" | "narrow":
                return replace(self, width=self.width * 2 if step == "wide" else self.width // 2)
            case "signed" | "unsigned" | "float":
                return replace(self, kind={"signed": "i"}.get(step, step[0]))
            case "mask":
                return Vector("b", 1, self.lanes)
            case "m1":
                return replace(self, lanes=max(1, 64 // self.width))
        return replace(self, width=int(step[1:]))


TYPES = [Vector("b", 1, 1 << shift) for shift in range(7)] + [
    Vector(kind, width, 1 << shift, fields)
    for kind, width, shift, fields in product("iuf", [8, 16, 32, 64], range(7), range(1, 9))
    if max(1, (width << shift) // 64) * fields <= 8 and (kind, width) != ("f", 8)
]


def are_related(relation: str, first: Vector, second: Vector) -> bool:
    is_same_element = (first.kind, first.width) == (second.kind, second.width)
    if relation == "tuple" or second.fields > 1:
        return relation == "tuple" and second.fields > 1 and replace(second, fields=1) == first
    if relation == "alike":
        integer, other = (first, second) if first.kind in "iu" else (second, first)
        if other.kind == "b":
            return integer.kind in "iu" and integer.bits == 64 and other.bits <= integer.lanes * 8
        changes = (integer.kind != other.kind) + (integer.width != other.width)
        return integer.kind in "iu" and integer.bits == other.bits and changes == 1
    return {
        "": first == second,
        "index": second.kind == "u" and second.lanes == first.lanes,
        "group": is_same_element and second.lanes > first.lanes and first.bits >= 64,
        "longer": is_same_element and second.lanes > first.lanes,
        "shorter": is_same_element and second.lanes < first.lanes,
    }[relation]


@dataclass
class Family:
    name: str
    letters: str
    relation: str
    result: str
    parameters: list[str]
    variants: set[str]
    suffix: str


def families() -> Iterator[Family]:
    for form in re.findall(r"\(define_intrinsic((?:\s+\"[^\"]*\")+)\)", "".join(path.read_text() for path in TABLES)):
        names, types, signature, variants, *suffix = re.findall(r'"([^"]*)"', form)
        letters, _, relation = types.partition(" ")
        result, _, parameters = signature.rstrip(")").partition(" (")
        terms = [term.strip() for term in parameters.split(",") if term]
        for word in names.split():
            name = re.split("[=/]", word)[0]
            if name != "vundefined":
                yield Family(name, letters, relation, result, terms, set(variants.split()), (suffix or ["{T}"])[0])


@dataclass
class Call:
    family: Family
    first: Vector
    second: Vector
    policy: str = ""
    has_rounding: bool = False

    def vector(self, term: str) -> Vector | None:
        """The vector type that a term of the signature is made from."""
        variable, *steps = term.removeprefix("const ").rstrip(" *.").removesuffix(".element").split(".")
        vector = {"T": self.first, "U": self.second}.get(variable)
        for step in steps:
            vector = vector and vector.derived(step)
        return vector

    def exists(self) -> bool:
        vectors = [self.vector(term) for term in [self.family.result, *self.family.parameters]]
        return all(vector is None or vector in TYPES for vector in vectors)

    def fill(self, hole: re.Match[str]) -> str:
        fixed = {
            "sew": str(self.first.width),
            "eew": str(self.second.width),
            "seg": f"seg{self.first.fields}" if self.first.fields > 1 else "",
            "vtype": "e" + self.first.shape,
        }
        vector = self.vector(hole[1])
        if vector is None:
            return fixed[hole[1]]
        return f"{vector.kind}{vector.width}" if hole[1].endswith("element") else vector.suffix

    @property
    def name(self) -> str:
        stem = re.sub(r"\{(.*?)\}", self.fill, f"{self.family.name}_{self.family.suffix}")
        return f"__riscv_{stem}{'_rm' * self.has_rounding}{self.policy}"


def choose_call(family: Family, xlen: int, rng: random.Random) -> Call:
    while True:
        wants_tuple = "t" in family.letters and rng.random() < 0.5
        first = rng.choice([it for it in TYPES if it.kind in family.letters and (it.fields > 1) == wants_tuple])
        seconds = [it for it in TYPES if are_related(family.relation, first, it)] if family.relation else [first]
        seconds = [it for it in seconds if family.relation != "index" or it.width <= xlen]
        if seconds and (call := Call(family, first, rng.choice(seconds))).exists():
            call.policy = rng.choice([it for it, needs in POLICIES.items() if set(needs.split()) <= family.variants])
            call.has_rounding = "frm" in family.variants and rng.random() < 0.5
            return call


@dataclass
class FunctionWriter:
    """All operands are loaded first, then all calls are made, and then all results are reported."""

    rng: random.Random
    loads: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    reports: list[str] = field(default_factory=list)
    loaded: dict[Vector, list[tuple[str, str]]] = field(default_factory=dict)
    lengths: dict[int, str] = field(default_factory=dict)

    def define(self, type_name: str, value: str) -> str:
        name = f"x{len(self.loads)}"
        self.loads.append(f"{type_name} {name} = {value};")
        return name

    def address(self, element: str) -> str:
        return f"({element} *) (input + {self.rng.randrange(0, INPUT_REACH, 8)})"

    def scalar(self, vector: Vector) -> str:
        if self.rng.random() < 0.5:
            return str(self.rng.choice([0, self.rng.randint(-17, 17)]))
        return "*" + self.address(vector.element)

    def operand(self, vector: Vector) -> tuple[str, str]:
        """A variable, and for a mask the address of its bits."""
        known = self.loaded.setdefault(vector, [])
        if known and self.rng.random() < 0.5:
            return self.rng.choice(known)
        address = self.address(vector.element)
        if vector.kind == "b":
            value = f"__riscv_vlm_v_{vector.suffix}({address}, {vector.most})"
        elif vector.fields > 1:
            parts = [self.operand(replace(vector, fields=1))[0] for _ in range(vector.fields)]
            value = f"__riscv_vcreate_v_{vector.suffix}({', '.join(parts)})"
        elif self.rng.random() < 0.2:
            stem = "vfmv_v_f" if vector.kind == "f" else "vmv_v_x"
            value = f"__riscv_{stem}_{vector.suffix}({self.scalar(vector)}, {vector.most})"
        else:
            value = f"__riscv_vle{vector.width}_v_{vector.suffix}({address}, {vector.most})"
        known.append((self.define(vector.name, value), address))
        return known[-1]

    def length(self, vector: Vector) -> str:
        """Never more than VLMAX."""
        if vector.lanes not in self.lengths or self.rng.random() < 0.3:
            choices = [
                str(self.rng.randint(0, 2 * vector.lanes)),
                vector.most,
                f"input[{self.rng.randrange(INPUT_REACH)}] % ({vector.most} + 1)",
                f"__riscv_vsetvl_e{Vector('u', 8, vector.lanes).shape}(input[{self.rng.randrange(INPUT_REACH)}] & 15)",
            ]
            self.lengths[vector.lanes] = self.define("size_t", self.rng.choice(choices))
        return self.lengths[vector.lanes]

    def arguments(self, call: Call, term: str, output: str) -> list[str]:
        vector, size = call.vector(term), call.first.width // 8
        parts = call.second.bits * call.second.fields // call.first.bits
        if term == "size_t *":
            return ["&shortened"]
        if term.endswith("*"):
            element = vector.element if vector else "uint8_t"
            return [self.address(element) if term.startswith("const") else f"({element} *) {output}"]
        if vector is None:
            count = self.rng.choice([str(self.rng.randint(0, 40)), f"input[{self.rng.randrange(INPUT_REACH)}] % 70"])
            return [
                {"index": str(self.rng.randrange(max(parts, 1))), "ptrdiff_t": str(size * self.rng.randint(1, 9))}.get(
                    term, count
                )
            ]
        if term.endswith("element"):
            return [self.scalar(vector)]
        if call.family.relation == "index" and term == "U":
            return [f"__riscv_vand({self.operand(vector)[0]}, {256 - size}, {vector.most})"]
        return [self.operand(vector)[0] for _ in range(parts if term.endswith("...") else 1)]

    def add(self, call: Call) -> None:
        family, policy, number = call.family, POLICIES[call.policy].split(), len(self.calls)
        result, output = call.vector(family.result), f"outputs[{number}]"
        mask, mask_bits = self.operand(call.first.derived("mask")) if "m" in policy else ("", "0")
        arguments = [mask] if mask else []
        if result and {"tu", "mu"} & set(policy) and "accumulates" not in family.variants:
            arguments.append(self.operand(result)[0])
        arguments += [it for term in family.parameters for it in self.arguments(call, term, output)]
        if call.has_rounding or "vxrm" in family.variants:
            arguments.append(str(self.rng.randrange(4 + call.has_rounding)))
        length = "" if "bare" in family.variants else self.length(call.first)
        text = f"{call.name}({', '.join(filter(None, [*arguments, length]))})"
        self.reports.append(f'begin("{call.name}");')
        if family.result == "void":
            self.calls.append(f"{text};")
            self.reports.append(f"add_output({output});")
            return
        self.calls.append(f"__typeof__({text}) r{number} = {text};")
        if result is None or family.result.endswith("element"):
            self.reports.append(f"add_bytes(&r{number}, sizeof r{number});")
            return
        lanes = defined_lanes(call, result, length, arguments)
        is_selected = "m" in policy and "mu" not in policy and "red" not in family.name
        self.report(
            f"r{number}",
            result,
            f"{lanes}, {mask_bits if is_selected else 0}, {result.most if 'tu' in policy else 0}",
            call,
        )

    def report(self, variable: str, result: Vector, lanes: str, call: Call) -> None:
        part = replace(result, fields=1)
        for index in range(result.fields):
            value = f"__riscv_vget_{part.suffix}({variable}, {index})" if result.fields > 1 else variable
            store = "vsm" if result.kind == "b" else f"vse{result.width}"
            self.reports.append(f"__riscv_{store}(({part.element} *) lanes, {value}, {part.most});")
            self.reports.append(
                f"add_lanes({1 if call.first.kind == 'b' and call.family.relation else result.width}, {lanes});"
            )

    def text(self, name: str) -> str:
        """Some calls are made in a loop or on a condition, which is always true."""
        split = self.rng.randrange(len(self.calls) + 1)
        between = self.rng.choice(["", "pause();", "if (input[0] == input[1]) pause();"])
        lines = ["size_t shortened;", *self.loads, *self.calls[:split], between, *self.calls[split:], *self.reports]
        opening = self.rng.choice(["", "for (int turn = 0; turn < turns; turn++) "])
        return f"NOINLINE void {name}(void) {{ {opening}{{\n  " + "\n  ".join(lines) + "\n} }\n"


def defined_lanes(call: Call, result: Vector, length: str, arguments: list[str]) -> str:
    """How many of the first lanes are no part of the tail."""
    name = call.family.name
    if "red" in name or "mv_s_" in name:
        return f"{length} != 0"
    if name.startswith("vcompress"):
        return f"__riscv_vcpop({arguments[-1]}, {length})"
    is_from_less = name.startswith("vlmul_ext") or call.first.kind == "b"
    return length or (call.first.most if is_from_less else result.most)


def program(seed: int, xlen: int) -> str:
    rng = random.Random(seed)
    calls = [choose_call(family, xlen, rng) for family in families()]
    rng.shuffle(calls)
    # Calls with the same lanes are the ones that can share a setting of vl.
    calls.sort(key=lambda call: call.first.lanes if rng.random() < 0.6 else 1 << rng.randrange(7))
    functions: list[str] = []
    for start in range(0, len(calls), CALLS_PER_FUNCTION):
        writer = FunctionWriter(rng)
        for call in calls[start : start + CALLS_PER_FUNCTION]:
            writer.add(call)
        functions.append(writer.text(f"f{len(functions)}"))
    body = "".join(f"  f{index}();\n" for index in range(len(functions)))
    runtime = (TOOLS / "random-runtime/vector.c").read_text()
    return f"#define SEED {seed}\n{runtime}\n{''.join(functions)}\nvoid run(void) {{\n{body}}}\n"


def compare(work: Path, xlen: int, arguments: argparse.Namespace) -> int:
    """Returns how many results agreed."""
    flags = [
        f"--target=riscv{xlen}-linux-gnu",
        f"-march=rv{xlen}{EXTENSIONS}",
        "-ffreestanding",
        "-fno-pie",
        "-fno-strict-aliasing",
        "-w",
    ]
    commands = {"clang": [arguments.clang, "-O1", *flags]}
    commands |= {
        f"rgcc{level}": [str(arguments.rgcc.resolve()), level, "-fchecking", *flags]
        for level in arguments.levels.split(",")
    }
    for name, command in commands.items():
        run([*command, "-c", "test.c", "-o", f"{name}.o"], work)
        run([arguments.linker, f"-melf{xlen}lriscv", "--no-relax", f"{name}.o", "-o", name], work)
    count = 0
    for length in LENGTHS:
        outputs = {name: run([*emulator(xlen, length), name], work).splitlines() for name in commands}
        expected = outputs.pop("clang")
        for name, lines in outputs.items():
            wrong = [line.split()[0] for line, other in zip(expected, lines, strict=False) if line != other]
            if wrong or len(lines) != len(expected):
                raise Failure(f"{name} at VLEN {length} differs in {' '.join(wrong) or 'the number of results'}")
            count += len(lines)
    return count


def check_seed(seed: int, xlen: int, arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "test.c").write_text(program(seed, xlen))
        try:
            return compare(Path(folder), xlen, arguments)
        except (Failure, subprocess.TimeoutExpired) as failure:
            kept = shutil.copytree(folder, BUILD / f"vector-intrinsics/rv{xlen}-{seed}", dirs_exist_ok=True)
            print(f"FAIL: {kept}: {failure}", flush=True)
            return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="how many seeds; every fourth is for RV32")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--levels", default="-O0,-O2")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--linker", default="riscv64-linux-gnu-ld")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_test_tools()
    seeds = range(arguments.first, arguments.first + arguments.count)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        counts = list(pool.map(lambda seed: check_seed(seed, 64 if seed % 4 else 32, arguments), seeds))
    print(
        f"{sum(map(bool, counts))} of {len(counts)} programs agreed, in {sum(counts)} results of {len(list(families()))} families"
    )
    return int(not (counts and all(counts)))


if __name__ == "__main__":
    sys.exit(main())
