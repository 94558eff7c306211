#!/usr/bin/env python3
"""Compiles the kernels of tools/ptx/kernels, and checks their results.

check    has ptxas assemble each, and runs it in the interpreter
gpu      runs each through the CUDA driver API, if the machine has a GPU
compare  does what check does for Clang 22's PTX too, and counts the SASS instructions of both
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

from ptx.cases import CASES, Device, Launcher, WrongResultError
from ptx.gpu import DriverError, Gpu, find_driver
from ptx.interpreter import Interpreter
from ptx.syntax import PtxError

FOLDER = Path(__file__).resolve().parent / "ptx"
ARCHITECTURES = ("sm_60", "sm_90")
SASS_INSTRUCTION = re.compile(r"^\s+/\*[0-9a-f]{4,}\*/(?!.*\bNOP\b)", re.MULTILINE)


class ToolError(Exception):
    pass


def run(*command: str | Path) -> str:
    try:
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise ToolError(f"{command[0]}: {error.strerror}") from None
    if finished.returncode != 0:
        raise ToolError(f"{' '.join(map(str, command))}\n{finished.stderr}")
    return finished.stdout


def with_rgcc(rgcc: Path, name: str, architecture: str, level: str) -> str:
    flags = ["--target=nvptx64-nvidia-cuda", f"-march={architecture}", level, "-fchecking"]
    return run(rgcc, *flags, "-S", FOLDER / "kernels" / f"{name}.cu", "-o", "-")


def with_clang(name: str, architecture: str) -> str:
    flags = ["--cuda-device-only", f"--cuda-gpu-arch={architecture}", "--cuda-feature=+ptx78", "-O2"]
    headers: list[str | Path] = ["-nocudainc", "-nocudalib", "-include", FOLDER / "clang-prelude.h"]
    return run("clang-22", "-x", "cuda", *flags, *headers, "-S", FOLDER / "kernels" / f"{name}.cu", "-o", "-")


def assemble(text: str, architecture: str, folder: Path) -> Path:
    (folder / "kernel.ptx").write_text(text)
    run("ptxas", f"--gpu-name={architecture}", folder / "kernel.ptx", "--output-file", folder / "kernel.cubin")
    return folder / "kernel.cubin"


def verify(name: str, device: Device) -> None:
    CASES[name](Launcher(device, name))


def check(rgcc: Path, name: str, folder: Path) -> None:
    for architecture, level in [*((it, "-O2") for it in ARCHITECTURES), (ARCHITECTURES[0], "-O0")]:
        text = with_rgcc(rgcc, name, architecture, level)
        assemble(text, architecture, folder)
        verify(name, Interpreter(text))


def compare(rgcc: Path, name: str, folder: Path) -> list[float]:
    """Prints a row of counts, and gives the ratio for each architecture."""
    counts = []
    for architecture in ARCHITECTURES:
        for text in (with_rgcc(rgcc, name, architecture, "-O2"), with_clang(name, architecture)):
            verify(name, Interpreter(text))
            counts.append(len(SASS_INSTRUCTION.findall(run("nvdisasm", "-c", assemble(text, architecture, folder)))))
    pairs = list(zip(counts[::2], counts[1::2], strict=True))
    print(f"{name:18}" + "".join(f"{ours:12}{theirs:7}{ours / theirs:7.2f}" for ours, theirs in pairs), flush=True)
    return [ours / theirs for ours, theirs in pairs]


def for_each(names: list[str], action: Callable[[str], object]) -> bool:
    failures = 0
    for name in names:
        try:
            action(name)
        except (DriverError, PtxError, ToolError, WrongResultError) as error:
            failures += 1
            print(f"{name}: {error}", file=sys.stderr)
    print(f"{len(names) - failures} of {len(names)} kernels are right")
    return failures == 0


def on_gpu(rgcc: Path, names: list[str]) -> bool:
    driver = find_driver()
    if driver is None:
        print("This machine has no GPU, so no kernel has run.")
        return True
    usable = [it for it in ARCHITECTURES if int(it.removeprefix("sm_")) <= max(driver.level, 60)]

    def run_builds(name: str) -> None:
        for architecture, level in product(usable, ("-O0", "-O2")):
            verify(name, Gpu(driver, with_rgcc(rgcc, name, architecture, level)))

    return for_each(names, run_builds)


def in_comparison(rgcc: Path, names: list[str], folder: Path) -> bool:
    rows: list[list[float]] = []
    print(" " * 18 + "".join(f"{it + ' rgcc':>12}{'Clang':>7}{'ratio':>7}" for it in ARCHITECTURES))
    succeeded = for_each(names, lambda name: rows.append(compare(rgcc, name, folder)))
    for label, mean in (("arithmetic mean", statistics.fmean), ("geometric mean", statistics.geometric_mean)):
        print(f"{label:18}" + "".join(f"{mean(column):26.2f}" for column in zip(*rows, strict=True)))
    return succeeded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["check", "gpu", "compare"])
    parser.add_argument("kernels", nargs="*", help="all of them by default")
    parser.add_argument("--rgcc", type=Path, default=FOLDER.parents[1] / "target/debug/rgcc")
    arguments = parser.parse_args()
    rgcc, names = arguments.rgcc, arguments.kernels or sorted(path.stem for path in FOLDER.glob("kernels/*.cu"))
    if unknown := set(names) - CASES.keys():
        parser.error(f"cases.py has no case for {', '.join(sorted(unknown))}")
    os.environ["PATH"] = f"{rgcc.absolute().parents[1] / 'test-tools'}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        commands: dict[str, Callable[[], bool]] = {
            "check": lambda: for_each(names, lambda name: check(rgcc, name, Path(scratch))),
            "gpu": lambda: on_gpu(rgcc, names),
            "compare": lambda: in_comparison(rgcc, names, Path(scratch)),
        }
        return 0 if commands[arguments.command]() else 1


if __name__ == "__main__":
    sys.exit(main())
