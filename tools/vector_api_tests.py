#!/usr/bin/env python3
"""Compiles and assembles the API tests of the RISC-V vector intrinsics, and runs the specification's examples.

FOLDER is a checkout of riscv-non-isa/rvv-intrinsic-doc at the tag v1.0-ratified.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from random_programs import BUILD, Failure, run, use_test_tools
from vector_intrinsics import LENGTHS, emulator

SUITES = ["api-testing", "overloaded-api-testing", "policy_funcs/api-testing", "policy_funcs/overloaded-api-testing"]
# What follows these in a function's name is no part of a mnemonic, or the function needs no instruction.
PSEUDO = re.compile(r"vundefined|vreinterpret|vlmul|vget|vset|vcreate")


def compile_api_test(source: Path, arguments: argparse.Namespace) -> int:
    """Returns how many functions the file has. Each has to contain a vector instruction."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        command = [str(arguments.rgcc.resolve()), f"-march={arguments.march}", arguments.level]
        run([*command, "-S", str(source.resolve()), "-o", "test.s"], work)
        run([*command, "-c", "test.s"], work)
        bodies = re.findall(r"^test_(\w+):\n(.*?)\t\.size", (work / "test.s").read_text(), re.MULTILINE | re.DOTALL)
    if len(bodies) != len(re.findall(r"\btest_\w+\s*\(", source.read_text())):
        raise Failure("functions are missing from the output")
    for name, body in bodies:
        if not PSEUDO.match(name) and not re.search(r"^\tv(?!set|mv\dr)", body, re.MULTILINE):
            raise Failure(f"{name} has no vector instruction")
    return len(bodies)


def run_example(source: Path, arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run(
            [str(arguments.rgcc.resolve()), "-march=rv64gcv", arguments.level, "-static", str(source.resolve()), "-lm"],
            work,
        )
        for length in LENGTHS:
            if run([*emulator(64, length), "a.out"], work).strip() != "pass":
                raise Failure(f"wrong result at VLEN {length}")
    return 1


def attempt(source: Path, arguments: argparse.Namespace) -> int | None:
    try:
        return (run_example if source.parent.name == "examples" else compile_api_test)(source, arguments)
    except (Failure, subprocess.TimeoutExpired) as failure:
        print(f"FAIL: {source}: {failure}", flush=True)
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="REGEX", help="the files whose paths match")
    parser.add_argument("--march", default="rv64gcv_zvfh", help="for the API tests")
    parser.add_argument("--level", default="-O2")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_test_tools()
    outcomes: list[int | None] = []
    for suite in [*(f"auto-generated/{name}" for name in SUITES), "examples"]:
        sources = [
            path for path in sorted((arguments.folder / suite).glob("*.c")) if re.search(arguments.only, str(path))
        ]
        with ThreadPoolExecutor(arguments.jobs) as pool:
            counts = list(pool.map(lambda source: attempt(source, arguments), sources))
        passed = [count for count in counts if count is not None]
        print(
            f"{suite}: {len(passed)} of {len(counts)} files passed, with {sum(passed)} functions or programs",
            flush=True,
        )
        outcomes += counts
    return int(not outcomes or None in outcomes)


if __name__ == "__main__":
    sys.exit(main())
