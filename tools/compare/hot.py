"""Shows where a program's instructions go: by function, and then block by block for each compiler."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from jobs import HERE, PEERS, Job, run

LISTED_FUNCTIONS = 25


@dataclass
class Instruction:
    function: str
    address: int
    text: str
    runs: int = 0


def profile(job: Job) -> list[Instruction]:
    """Every instruction of the linked program, with how often it ran while the harness was measuring."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run(["cc", "-O2", "-shared", "-fPIC", HERE / "block-counts.c", "-o", work / "plugin.so"])
        executable = job.link(work)
        counts = job.emulate(executable, "-plugin", str(work / "plugin.so"))
        instructions = disassemble(executable)
    positions = {instruction.address: position for position, instruction in enumerate(instructions)}
    for address, length, runs in re.findall(r"^block (\w+) (\d+) (\d+)", counts, re.MULTILINE):
        if (start := positions.get(int(address, 16))) is not None:
            for instruction in instructions[start : start + int(length)]:
                instruction.runs += int(runs)
    return instructions


def disassemble(executable: Path) -> list[Instruction]:
    instructions, function = [], ""
    for line in run([PEERS / "bin/riscv64-unknown-elf-objdump", "-d", "--no-show-raw-insn", executable]).splitlines():
        # Copies such as f.constprop.0 count as their originals.
        if heading := re.match(r"\w+ <(\w+)[^>]*>:", line):
            function = heading[1]
        elif code := re.match(r" *(\w+):\t(.*)", line):
            instructions.append(Instruction(function, int(code[1], 16), re.sub(r" <\S+\+\w+>$", "", code[2])))
    return instructions


def totals(instructions: list[Instruction]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for instruction in instructions:
        counts[instruction.function] += instruction.runs
    return counts


def print_blocks(instructions: list[Instruction], least_runs: float) -> None:
    """A block is a stretch of instructions that ran equally often. Those worth less than `least_runs` are left out."""
    for is_hot, blocks in groupby(
        (list(block) for _, block in groupby(instructions, lambda instruction: instruction.runs)),
        lambda block: block[0].runs * len(block) > least_runs,
    ):
        for block in blocks if is_hot else []:
            for instruction in block:
                runs = f"{instruction.runs:,}" if instruction is block[0] else ""
                print(f"{runs:>12}  {instruction.address:x}  {instruction.text.expandtabs(10)}")
        if not is_hot:
            print(f"{'...':>12}")


def show(jobs: dict[str, Job], functions: list[str], least_share: float) -> None:
    """Lists the hottest functions, then the blocks of `functions` that have over `least_share` of their function."""
    profiles = {name: profile(job) for name, job in jobs.items()}
    counts = {name: totals(instructions) for name, instructions in profiles.items()}
    hottest = [function for function, _ in sum(counts.values(), Counter[str]()).most_common(LISTED_FUNCTIONS)]
    print(f"{'':36}", *(f"{name:>14}" for name in jobs))
    for function in hottest:
        print(f"{function:36}", *(f"{count[function]:14,}" for count in counts.values()))
    print(f"{'all':36}", *(f"{count.total():14,}" for count in counts.values()))
    for function in functions or hottest[:1]:
        for name, instructions in profiles.items():
            print(f"\n{function}, from {name}:")
            print_blocks([it for it in instructions if it.function == function], counts[name][function] * least_share)
