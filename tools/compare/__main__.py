"""Measures rgcc beside GCC 14 and Clang 22 on real programs. Run get-peers once first.

  speed   instructions retired under QEMU (exact, so one run is enough); checks each result too
  size    bytes of code in the linked programs, without libraries
  time    CPU seconds and peak memory to compile the programs to assembly
  start   CPU time to compile an empty file
  loops   cycles in the hot loops by llvm-mca's model of --core, with both compilers tuning for it
  hot     each compiler's hottest functions and blocks
  warnings  those of -Wall -Wextra that no peer gives; any is a failure

The first three and loops print a row for each program and the geometric mean of rgcc / peer: below 1 is better.
"""

import argparse
import os
import shlex
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

import false_warnings
import hot
import loops
from jobs import GCC, HERE, LINUX_MACHINES, MACHINES, Failure, Job, LinuxJob, Measurement, Program, resources_of

START_ROUNDS = 200


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "compare", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["speed", "size", "time", "loops", "start", "hot", "warnings"])
    parser.add_argument("programs", nargs="*", help="names from programs.toml (default: all)")
    parser.add_argument("--machine", choices=[*MACHINES, *LINUX_MACHINES], default="rv64")
    parser.add_argument("--core", choices=loops.TUNES, default="rocket-rv64", help="for loops")
    parser.add_argument("--flags", help="default: -Os for size, else -O2; write --flags=-O3")
    parser.add_argument("--rgcc", default=str(HERE.parent.parent / "target/release/rgcc"), help="the command")
    parser.add_argument("--no-clang", action="store_true")
    parser.add_argument("--corpus", type=Path, default=HERE, help="a folder with programs.toml and drivers/")
    parser.add_argument("--at-most", type=float, help="fail if the mean of rgcc / gcc is above this")
    parser.add_argument(
        "--function", action="append", default=[], help="for hot: list its blocks (default: the hottest)"
    )
    parser.add_argument(
        "--share", type=float, default=0.005, help="for hot: hide blocks below this share of the function"
    )
    return parser.parse_intermixed_args()


def load_programs(corpus: Path, names: list[str]) -> list[Program]:
    entries = tomllib.loads((corpus / "programs.toml").read_text())
    if unknown := set(names) - set(entries):
        raise Failure(f"no such program: {', '.join(unknown)}")
    programs = [Program(name, corpus / f"drivers/{name}.c", **entries[name]) for name in names or entries]
    for program in programs:
        program.fetch()
    return programs


def jobs_for(program: Program, arguments: argparse.Namespace) -> dict[str, Job]:
    flags = shlex.split(arguments.flags or ("-Os" if arguments.what == "size" else "-O2"))
    if hosted := LINUX_MACHINES.get(arguments.machine):
        if arguments.what != "size":
            raise Failure(f"only the size is measured on {arguments.machine}")
        triple = f"{hosted.cpu}-linux-gnu"
        commands = {"gcc": [f"{triple}-gcc"], "rgcc": [*shlex.split(arguments.rgcc), f"--target={triple}"]}
        return {name: LinuxJob(program, command, hosted, flags) for name, command in commands.items()}
    machine = MACHINES[arguments.machine]
    if arguments.what == "loops":
        flags.append(f"-mtune={loops.TUNES[arguments.core]}")
    target = f"--target=riscv{machine.xlen}-unknown-elf"
    compilers = {
        "gcc": [str(GCC)],
        "clang": ["clang-22", target, "-fno-addrsig"],
        "rgcc": [*shlex.split(arguments.rgcc), target],
    }
    if arguments.no_clang:
        del compilers["clang"]
    return {name: Job(program, command, machine, flags) for name, command in compilers.items()}


def measure(what: str, jobs: dict[str, Job]) -> dict[str, Measurement] | Failure:
    try:
        method = {"speed": Job.speed, "size": type(jobs["gcc"]).size, "time": Job.time, "loops": loops.measure}[what]
        row = {name: job.measure(what, method, name != "rgcc" and what != "time") for name, job in jobs.items()}
    except Failure as failure:
        return failure
    wrong = [name for name in row if row[name].checksum != row["gcc"].checksum]
    return Failure(f"wrong result from {wrong[0]}") if wrong else row


def print_table(what: str, rows: list[dict[str, Job]]) -> float:
    """Returns the mean of rgcc / gcc."""
    ratios: dict[str, list[float]] = {peer: [] for peer in rows[0] if peer != "rgcc"}
    print(f"{what}, {rows[0]['gcc'].machine.march}, {' '.join(rows[0]['gcc'].flags)}")
    print(f"{'':12}", *(f"{name:>16}" for name in [*rows[0], *(f"rgcc/{peer}" for peer in ratios)]))
    failed = []
    with ThreadPoolExecutor(1 if what == "time" else os.cpu_count()) as pool:
        for jobs, row in zip(rows, pool.map(lambda jobs: measure(what, jobs), rows), strict=True):
            name = jobs["gcc"].program.name
            if isinstance(row, Failure):
                failed.append(name)
                print(f"{name:12} FAILED: {row}", flush=True)
                continue
            for peer, values in ratios.items():
                values.append(row["rgcc"].value / row[peer].value)
            cells = [f"{it.value:,}" + (f" {it.peak_mebibytes:4}M" if it.peak_mebibytes else "") for it in row.values()]
            cells += [f"{values[-1]:.3f}" for values in ratios.values()]
            print(f"{name:12}", *(f"{cell:>16}" for cell in cells), flush=True)
    if failed:
        raise Failure(f"{len(failed)} of {len(rows)} programs failed: {' '.join(failed)}")
    means = (f"rgcc/{peer} {geometric_mean(values):.3f} (worst {max(values):.2f})" for peer, values in ratios.items())
    print("geometric mean:", ", ".join(means))
    return geometric_mean(ratios["gcc"])


def print_start(arguments: argparse.Namespace) -> None:
    """The compilers take turns, so that a change of load meets both."""
    compilers = {"gcc": [str(GCC)], "rgcc": shlex.split(arguments.rgcc)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.c").touch()
        flags = [*shlex.split(arguments.flags or "-O2"), "-S", f"{folder}/empty.c", "-o", f"{folder}/empty.s"]
        rounds = [[resources_of([*command, *flags])[0] for command in compilers.values()] for _ in range(START_ROUNDS)]
    gcc, rgcc = (1000 * median(seconds) for seconds in zip(*rounds, strict=True))
    print(f"gcc {gcc:.1f} ms, rgcc {rgcc:.1f} ms, rgcc/gcc {rgcc / gcc:.3f}")


def main() -> None:
    arguments = parse_arguments()
    if not GCC.exists():
        raise Failure(f"run {HERE / 'get-peers'} first")
    if arguments.what == "start":
        print_start(arguments)
        return
    rows = [jobs_for(program, arguments) for program in load_programs(arguments.corpus.resolve(), arguments.programs)]
    if arguments.what == "hot":
        for jobs in rows:
            hot.show(jobs, arguments.function, arguments.share)
    elif arguments.what == "warnings":
        false_warnings.check(rows)
    elif print_table(arguments.what, rows) > (arguments.at_most or float("inf")):
        raise Failure(f"the mean is above {arguments.at_most}")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"compare: {failure}")
