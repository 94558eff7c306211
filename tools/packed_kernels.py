#!/usr/bin/env python3
"""Counts the instructions that four kernels in plain C execute on RV32, with and without the P extension.

No simulator has P, so each of its instructions is assembled as a nop and counts as one. That keeps the count, because
no branch in the kernels depends on what one computes. Their results are checked by the testsuite, under emulation.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from random_programs import BUILD, THEAD, TOOLS, Failure, run, use_test_tools

SOURCE = TOOLS.parent / "testsuite/riscv/packed/run/kernels.c"
TARGET = ["--target=riscv32-linux-gnu", "-fno-pie", "-static", "-nostdlib"]


def count(rgcc: Path, flags: Sequence[str], work: Path) -> Counter[str]:
    run([rgcc, *TARGET, *flags, "-DCOUNTING", "-S", SOURCE, "-o", "k.s"], work)
    assembly = work / "k.s"
    assembly.write_text(re.sub(r"\t\.insn\t.*", "\tnop", assembly.read_text()))
    run([rgcc, *TARGET, *flags, "k.s", "-o", "k"], work)
    run(["qemu-riscv32", "-cpu", f"rv32{THEAD}", "-one-insn-per-tb", "-d", "exec,nochain", "-D", "trace", "./k"], work)
    return Counter(re.findall(r" kernel_(\w+)$", (work / "trace").read_text(), re.MULTILINE))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--flags", default="-O2", help="for both; write --flags=-O3")
    parser.add_argument("--without", default="-march=rv32imc", help="write --without=-mcpu=e906")
    parser.add_argument("--with", dest="with_p", default="-march=rv32imcp")
    arguments = parser.parse_args()
    use_test_tools()
    try:
        with tempfile.TemporaryDirectory() as work:
            before, after = (
                count(arguments.rgcc.resolve(), [*arguments.flags.split(), machine], Path(work))
                for machine in (arguments.without, arguments.with_p)
            )
    except (Failure, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    for name, instructions in before.items():
        print(f"{name:<4}{instructions:>8}{after[name]:>8}{after[name] / instructions:>6.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
