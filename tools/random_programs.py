#!/usr/bin/env python3
"""Compiles csmith's random programs with rgcc and with GCC, runs them under QEMU, and compares their checksums.

rgcc runs with its verifiers on. A program that GCC's build does not finish in time is skipped.
Each program that fails is kept, with the command to repeat it.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parent.parent / "target"))
COMMON_FLAGS = ["-w", "-I/usr/include/csmith", "-static"]
EMULATOR = [
    "qemu-riscv64",
    "-cpu",
    "max"
    + "".join(f",xthead{name}=true" for name in ("ba", "bb", "bs", "condmov", "fmemidx", "mac", "memidx", "mempair")),
]
# The programs that end at all do so almost at once.
REFERENCE_SECONDS = 2
SUBJECT_SECONDS = 60


class Failure(Exception):
    """A step that ended badly."""


def use_test_tools() -> None:
    """Puts the emulators that .ci/install-tools unpacked on PATH."""
    os.environ["PATH"] = f"{BUILD.resolve() / 'test-tools'}{os.pathsep}{os.environ['PATH']}"


def run(command: Sequence[str | Path], work: Path, seconds: int = SUBJECT_SECONDS) -> str:
    done = subprocess.run(
        command, cwd=work, capture_output=True, text=True, errors="replace", timeout=seconds, check=False
    )
    if done.returncode:
        raise Failure(f"{Path(command[0]).name} ended with status {done.returncode}\n{done.stderr[:600]}".rstrip())
    return done.stdout


def check_seed(seed: int, arguments: argparse.Namespace) -> str:
    """Returns "agreed", "skipped" or "failed"."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        source = work / f"seed-{seed}.c"
        run(["csmith", "--seed", str(seed), *shlex.split(arguments.csmith), "--output", source.name], work)
        run(["riscv64-linux-gnu-gcc", *COMMON_FLAGS, source, "-o", "reference"], work)
        try:
            expected = run([*EMULATOR, "reference"], work, REFERENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return "skipped"
        verdicts = [agrees(source, level, expected, arguments) for level in arguments.levels.split(",")]
    return "agreed" if all(verdicts) else "failed"


def agrees(source: Path, level: str, expected: str, arguments: argparse.Namespace) -> bool:
    command = [
        str(arguments.rgcc.resolve()),
        "-fchecking",
        *COMMON_FLAGS,
        *level.split(),
        *shlex.split(arguments.flags),
    ]
    try:
        run([*command, source, "-o", "subject"], source.parent)
        if (printed := run([*EMULATOR, "subject"], source.parent)) != expected:
            raise Failure(f"printed {printed.strip()!r}, not {expected.strip()!r}")
    except (Failure, subprocess.TimeoutExpired) as failure:
        arguments.keep.mkdir(parents=True, exist_ok=True)
        kept = shutil.copy(source, arguments.keep)
        print(f"FAIL: {shlex.join([*command, str(kept)])}\n{failure}", flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--levels", default="-O1,-O2,-O3,-Os", help="write --levels=-O0,-O2 (default: %(default)s)")
    parser.add_argument("--flags", default="", help="more flags for rgcc; write --flags=-march=rv64gc_xthead")
    parser.add_argument("--csmith", default="", help="more flags for csmith")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--keep", type=Path, default=BUILD / "random-programs", help="where failing programs go")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_test_tools()

    seeds = range(arguments.first, arguments.first + arguments.count)
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        verdicts = Counter(pool.map(lambda seed: check_seed(seed, arguments), seeds))
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"random_programs: {error}")
    finally:
        pool.shutdown(cancel_futures=True)
    print(", ".join(f"{verdicts[verdict]} {verdict}" for verdict in ("agreed", "skipped", "failed")))
    return int(verdicts["failed"] > 0 or verdicts["agreed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
