"""Estimates the cycles that a program spends in its hot loops, by llvm-mca's model of a core.

Each compiler's own loops are measured, as often as each of their blocks ran. llvm-mca knows no branch prediction and
no caches, so the figure is about the order and the choice of instructions.
"""

import re
from itertools import groupby
from pathlib import Path

from hot import Instruction, profile
from jobs import Failure, Job, Measurement, run

MCA = "llvm-mca-22"
ITERATIONS = 50
# The hottest blocks that together have this share of the instructions in loops are modelled, and stand for the rest.
MODELLED_SHARE = 0.98
# A block that ran less often is taken to be in no hot loop.
FEWEST_RUNS = 100
# For each of llvm-mca's cores, the compilers' name for it.
TUNES = {"rocket-rv64": "rocket", "sifive-u74": "sifive-7-series"}


def hot_blocks(instructions: list[Instruction]) -> list[list[Instruction]]:
    """Stretches of instructions that ran equally often, hottest first."""
    stretches = (list(block) for _, block in groupby(instructions, lambda it: (it.function, it.runs)))
    return sorted((it for it in stretches if it[0].runs >= FEWEST_RUNS), key=weight, reverse=True)


def weight(block: list[Instruction]) -> int:
    return block[0].runs * len(block)


def for_mca(instruction: Instruction) -> str:
    """Jumps go nowhere, and calls are plain jumps, for which llvm-mca would assume 100 cycles."""
    text = re.sub(r"\s*(#.*|<.*)", "", instruction.text)
    if re.match(r"j", text):
        return "j 0"
    return re.sub(r"\w+$", "0", text) if re.match(r"b(eq|ne|lt|le|gt|ge)", text) else text


def cycles_of(blocks: list[list[Instruction]], core: str, work: Path) -> list[float]:
    """For each block, the cycles of one run when it is repeated."""
    regions = (["# LLVM-MCA-BEGIN", *map(for_mca, block), "# LLVM-MCA-END"] for block in blocks)
    (work / "blocks.s").write_text("".join(f"{line}\n" for region in regions for line in region))
    model = ["-mtriple=riscv64", f"-mcpu={core}", "-mattr=+m,+a,+f,+d,+c", f"-iterations={ITERATIONS}"]
    printed = run([MCA, *model, "-instruction-info=0", "-resource-pressure=0", work / "blocks.s"])
    return [int(total) / ITERATIONS for total in re.findall(r"^Total Cycles: +(\d+)", printed, re.MULTILINE)]


def measure(job: Job, work: Path) -> Measurement:
    core = next(core for core, tune in TUNES.items() if f"-mtune={tune}" in job.flags)
    blocks = hot_blocks(profile(job))
    total, covered, modelled = sum(map(weight, blocks)), 0, []
    for block in blocks:
        if covered < MODELLED_SHARE * total:
            modelled.append(block)
            covered += weight(block)
    if not modelled:
        raise Failure("no hot loops")
    estimates = zip(modelled, cycles_of(modelled, core, work), strict=True)
    cycles = sum(block[0].runs * each for block, each in estimates)
    return Measurement(round(cycles * total / covered))
