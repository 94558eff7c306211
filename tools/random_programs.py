#!/usr/bin/env python3
"""Compiles random programs with rgcc and with GCC, runs them, and compares their checksums.

The programs are csmith's, or for what it misses those of tools/generators. rgcc runs with its verifiers on. A program
that GCC's build does not finish in time is skipped, and the next seed takes its place. The programs and GCC's checksums
are kept, so a second run over the same seeds only pays for rgcc.
"""

import argparse
import hashlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", TOOLS.parent / "target"))
RUNTIME = TOOLS / "random-runtime"
KINDS = "arithmetic borders calls chains control floats memory pressure repeats structs vectors walks"
GENERATORS: dict[str, Callable[[int], str]] = {it: import_module(f"generators.{it}").generate for it in KINDS.split()}
COMMON_FLAGS = ["-w", "-ffp-contract=off", f"-I{RUNTIME}", "-I/usr/include/csmith"]
LINUX_FLAGS = ["-static", "-nostdlib"]
RUNTIME_BUILD = ["-O1", "-ffreestanding", "-nostdlib", "-r", str(RUNTIME / "library.c"), str(RUNTIME / "linux.c")]
THEAD = "".join(
    f",xthead{name}=true" for name in ("ba", "bb", "bs", "condmov", "fmemidx", "fmv", "mac", "memidx", "mempair")
)
# The programs that end at all do so almost at once. This is processor time, so that a busy machine skips no more.
REFERENCE_SECONDS = 0.4
SUBJECT_SECONDS = 120


@dataclass(frozen=True)
class Machine:
    """How programs for one kind of machine are built and run."""

    rgcc_flags: Sequence[str]
    gcc: Sequence[str]
    emulator: Sequence[str]


@dataclass(frozen=True)
class Board:
    """A machine that has no GCC. Its programs must print what they do on the host, with the same sizes of types."""

    rgcc_flags: Sequence[str]
    host_flags: Sequence[str]
    linker: Path | None  # Without one, the emulator takes the assembly text.
    emulator: Sequence[str | Path]


MACHINES = {
    "rv64": Machine([], ["riscv64-linux-gnu-gcc"], ["qemu-riscv64", "-cpu", f"max{THEAD}"]),
    "rv32": Machine(
        ["--target=riscv32-linux-gnu", "-march=rv32gc"],
        ["riscv64-linux-gnu-gcc", "-march=rv32gc", "-mabi=ilp32d"],
        ["qemu-riscv32", "-cpu", f"max{THEAD}"],
    ),
    "mipsel": Machine(["--target=mipsel-linux-gnu"], ["mipsel-linux-gnu-gcc"], ["qemu-mipsel"]),
    "mips": Machine(["--target=mips-linux-gnu"], ["mips-linux-gnu-gcc"], ["qemu-mips"]),
}
HOST_GCC = ["gcc", "-msse2", "-mfpmath=sse", "-fno-pie", "-no-pie"]
TRICORE_FLAGS = ["--target=tricore-elf", "-Wa,--no-reloc"]
PTX_FLAGS = ["--target=nvptx64-nvidia-cuda", "-include", str(RUNTIME / "ptx.c")]
BOARDS = {
    "tricore": Board(TRICORE_FLAGS, ["-m32"], TOOLS / "tricore_link.py", [TOOLS / "tricore-run"]),
    "ptx": Board(PTX_FLAGS, ["-m64"], None, [TOOLS / "run_ptx.py"]),
    "gpu": Board(PTX_FLAGS, ["-m64"], None, [TOOLS / "run_ptx.py", "--gpu"]),
}


class Failure(Exception):
    """A step that ended badly."""


class Endless(Failure):
    """A program that used up its processor time."""


def use_test_tools() -> None:
    """Puts the emulators that .ci/install-tools unpacked on PATH."""
    os.environ["PATH"] = f"{BUILD.resolve() / 'test-tools'}{os.pathsep}{os.environ['PATH']}"


def run(command: Sequence[str | Path], work: Path, before: Callable[[], object] | None = None) -> str:
    done = subprocess.run(
        command,
        cwd=work,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=SUBJECT_SECONDS,
        check=False,
        preexec_fn=before,
    )
    if done.returncode:
        kind = Endless if done.returncode == -signal.SIGPROF else Failure
        raise kind(f"{Path(command[0]).name} ended with status {done.returncode}\n{done.stderr[:600]}".rstrip())
    return done.stdout


def remembered(path: Path, compute: Callable[[], str]) -> str:
    if not path.exists():
        unfinished = path.with_name(f"{path.name}.{os.getpid()}")
        unfinished.write_text(compute())
        unfinished.replace(path)
    return path.read_text()


@dataclass
class Comparison:
    """One run over many seeds."""

    arguments: argparse.Namespace
    machine: Machine
    board: Board | None
    corpus: Path
    runtime: Path

    def check_seed(self, seed: int) -> str:
        """Returns "agreed", "skipped" or "failed"."""
        source = self.corpus / f"{seed}.c"
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            csmith = ["csmith", "--seed", str(seed), "--no-argc", "--concise", *shlex.split(self.arguments.csmith)]
            generate = GENERATORS.get(self.arguments.kind)
            remembered(source, lambda: generate(seed) if generate else run(csmith, work))
            expected = remembered(source.with_suffix(f".{self.arguments.machine}"), lambda: self.expect(source, work))
            if not expected:
                return "skipped"
            verdicts = [self.agrees(source, level, expected, work) for level in self.arguments.levels.split(",")]
        return "agreed" if all(verdicts) else "failed"

    def expect(self, source: Path, work: Path) -> str:
        """What GCC's build prints, or nothing if it does not end."""
        run([*self.machine.gcc, *COMMON_FLAGS, *LINUX_FLAGS, source, self.runtime, "-o", "reference"], work)
        try:
            command = [*self.machine.emulator, "./reference"]
            return run(command, work, lambda: signal.setitimer(signal.ITIMER_PROF, REFERENCE_SECONDS))
        except Endless:
            return ""

    def agrees(self, source: Path, level: str, expected: str, work: Path) -> bool:
        flags = [*(self.board or self.machine).rgcc_flags, *level.split(), *shlex.split(self.arguments.flags)]
        stage = "-S" if self.board and not self.board.linker else "-c"
        command = [str(self.arguments.rgcc.resolve()), "-fchecking", *COMMON_FLAGS, *flags, stage, str(source)]
        try:
            run([*command, "-o", "subject.o"], work)
            printed = self.link_and_run(work)
            if printed != expected:
                pairs = enumerate(zip_longest(printed.splitlines(), expected.splitlines()))
                raise Failure(
                    "\n".join(f"checksum {at} is {ours}, not {right}" for at, (ours, right) in pairs if ours != right)
                )
        except (Failure, subprocess.TimeoutExpired) as failure:
            print(f"FAIL: {shlex.join(command)}\n{failure}", flush=True)
            return False
        return True

    def link_and_run(self, work: Path) -> str:
        if self.board:
            if not self.board.linker:
                return run([*self.board.emulator, "subject.o"], work)
            link: list[str | Path] = [self.board.linker, "subject.o", RUNTIME / "checksum.c", "-o", "subject"]
            run(["env", f"RGCC={self.arguments.rgcc.resolve()}", *link], work)
            return run([*self.board.emulator, "subject"], work)
        run([*self.machine.gcc, *LINUX_FLAGS, "subject.o", self.runtime, "-o", "subject"], work)
        limit = 20 * REFERENCE_SECONDS
        return run([*self.machine.emulator, "subject"], work, lambda: signal.setitimer(signal.ITIMER_PROF, limit))


def prepare(arguments: argparse.Namespace) -> Comparison:
    """Finds the folder for programs of this kind, and builds the runtime in it."""
    board = BOARDS.get(arguments.machine)
    machine = Machine([], [*HOST_GCC, *board.host_flags], []) if board else MACHINES[arguments.machine]
    recipe = [arguments.csmith, *((RUNTIME / name).read_text() for name in ("csmith.h", "checksum.c"))]
    if arguments.kind in GENERATORS:
        recipe += [(TOOLS / "generators" / f"{name}.py").read_text() for name in (arguments.kind, "program")]
    corpus = arguments.keep.resolve() / hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]
    corpus.mkdir(parents=True, exist_ok=True)
    runtime = corpus / f"runtime-{arguments.machine}-{os.getpid()}.o"
    run([*machine.gcc, *RUNTIME_BUILD, RUNTIME / "checksum.c", "-o", runtime], corpus)
    return Comparison(arguments, machine, board, corpus, runtime)


def compare(arguments: argparse.Namespace) -> Counter[str]:
    comparison = prepare(arguments)
    verdicts: Counter[str] = Counter()
    pool = ProcessPoolExecutor(arguments.jobs)
    try:
        while (wanted := arguments.count - verdicts["agreed"] - verdicts["failed"]) > 0:
            first = arguments.first + verdicts.total()
            verdicts.update(pool.map(comparison.check_seed, range(first, first + min(wanted, 100))))
            print(", ".join(f"{verdicts[name]} {name}" for name in ("agreed", "skipped", "failed")), flush=True)
            if verdicts["skipped"] > 100 + 10 * (verdicts["agreed"] + verdicts["failed"]):
                raise Failure("hardly any program ends in time")
    finally:
        pool.shutdown(cancel_futures=True)
        comparison.runtime.unlink()
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="how many programs to compare")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--kind", choices=["csmith", *GENERATORS], default="csmith")
    parser.add_argument("--machine", choices=[*MACHINES, *BOARDS], default="rv64")
    parser.add_argument("--levels", default="-O1,-O2,-O3,-Os", help="write --levels=-O0,-O2 (default: %(default)s)")
    parser.add_argument("--flags", default="", help="more flags for rgcc; write --flags=-march=rv64gc_xthead")
    parser.add_argument("--csmith", default="", help="more flags for csmith; write --csmith='--max-funcs 4'")
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--keep", type=Path, default=BUILD / "random-programs", help="where the programs are kept")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    use_test_tools()
    try:
        verdicts = compare(arguments)
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"random_programs: {error}")
    return int(verdicts["failed"] > 0 or verdicts["agreed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
