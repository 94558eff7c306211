#!/usr/bin/env python3
"""Shows which patterns of a machine description the testsuite emits, and which it executes.

It runs rgcc-dg with -fmd-coverage, which lists what each compilation used and puts a symbol at each instruction,
and with QEMU's log of the code that it ran. An instruction counts for each alternative; an expander, split,
peephole or address only has to be used. The status is 1 if anything is missing.

testsuite/TARGET/coverage.txt gives the reason for each pattern that no test can emit or execute.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PATTERN_FORM = r'\(define_(insn|expand|split|peephole2|address|special_address)(?:_and_split)?\b *(?:"(.*?)")?'


class Reach(IntEnum):
    UNUSED = 0
    EMITTED = 1
    EXECUTED = 2


@dataclass(frozen=True, order=True)
class Entry:
    file: str
    line: int
    kind: str
    alternative: int
    name: str

    @property
    def goal(self) -> Reach:
        return Reach.EXECUTED if self.kind == "insn" else Reach.EMITTED

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.kind} {self.name}/{self.alternative}"


@dataclass
class Excuse:
    """A line of coverage.txt: the most that can be expected of the patterns that a glob matches."""

    reach: Reach
    glob: str

    def covers(self, entry: Entry) -> bool:
        return fnmatchcase(f"{Path(entry.file).stem}:{entry.name}/{entry.alternative}", self.glob)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("description", help="a folder of machine-descriptions, such as riscv")
    parser.add_argument("tests", nargs="*", help="files and folders for rgcc-dg (default: testsuite/DESCRIPTION)")
    parser.add_argument("--programs", type=Path, default=ROOT / "target/debug", help="the folder that has rgcc-dg")
    parser.add_argument("--files", default="*", help="report only on the description's files that match this glob")
    parser.add_argument("--skip", action="append", default=[], help="and not on those that match this one")
    parser.add_argument("--instances", action="store_true", help="count each value of a pattern's iterators apart")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    return parser.parse_intermixed_args()


def run_tests(arguments: argparse.Namespace, kept: Path) -> None:
    tests = arguments.tests or [ROOT / "testsuite" / arguments.description]
    command = [arguments.programs / "rgcc-dg", "--flags=-fmd-coverage=coverage", "--keep", kept, "-j", arguments.jobs]
    tracing = {"QEMU_LOG": "in_asm", "QEMU_LOG_FILENAME": "trace"}
    done = subprocess.run([*command, *tests], env=os.environ | tracing, capture_output=True, text=True, check=False)
    # The symbols may upset a scan of the assembly, but nothing else.
    failures = re.findall(r"^(?:FAIL|UNRESOLVED): (?!.* scan-assembler).*", done.stdout, re.MULTILINE)
    if failures or done.returncode > 1:
        sys.exit("\n".join([*failures, done.stderr]))


def executed_keys(folder: Path) -> set[str]:
    if not (folder / "trace").exists():
        return set()
    ran = {int(it, 16) for it in re.findall(rb"^0x(\w+):", (folder / "trace").read_bytes(), re.MULTILINE)}
    symbols = subprocess.run(["nm", *folder.glob("*.exe")], capture_output=True, text=True, check=True).stdout
    marks = re.findall(r"^(\w+) \w __pattern_([0-9a-f]+)_", symbols, re.MULTILINE)
    return {key for address, key in marks if int(address, 16) in ran}


def gather(kept: Path) -> dict[Entry, Reach]:
    reached: dict[Entry, Reach] = {}
    for listing in kept.glob("*/coverage"):
        executed = executed_keys(listing.parent)
        for line in listing.read_text().splitlines():
            key, is_used, place, kind, alternative, name = line.split("\t")
            file, number = place.rsplit(":", 1)
            entry = Entry(file, int(number), kind, int(alternative), name)
            reach = Reach.EXECUTED if key in executed else Reach(int(is_used))
            reached[entry] = max(reach, reached.get(entry, reach))
    return reached


def never_enabled(description: str, enabled: Iterable[Entry]) -> set[Entry]:
    """The patterns that the flags of every test leave out."""
    entries = set()
    for path in (ROOT / "machine-descriptions" / description).rglob("*.md"):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if form := re.match(PATTERN_FORM, line):
                entries.add(Entry(str(path.relative_to(ROOT)), number, form[1], 0, form[2] or ""))
    places = {(entry.file, entry.line) for entry in enabled}
    return {entry for entry in entries if (entry.file, entry.line) not in places}


def as_written(reached: dict[Entry, Reach]) -> dict[Entry, Reach]:
    """Lets the instance that got furthest stand for its pattern."""
    order = sorted(reached.items(), key=lambda item: (item[1], item[0]))
    return dict({(it.file, it.line, it.kind, it.alternative): (it, reach) for it, reach in order}.values())


def read_excuses(description: str) -> list[Excuse]:
    path = ROOT / "testsuite" / description / "coverage.txt"
    lines = path.read_text().splitlines() if path.exists() else []
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return [Excuse(Reach[reach.upper()], glob) for reach, *globs in rows for glob in globs]


def is_reported(entry: Entry, arguments: argparse.Namespace) -> bool:
    file = entry.file.removeprefix(f"machine-descriptions/{arguments.description}/")
    is_chosen = file != entry.file and fnmatchcase(file, arguments.files)
    return is_chosen and not any(fnmatchcase(file, glob) for glob in arguments.skip)


def report(reached: dict[Entry, Reach], excuses: list[Excuse]) -> bool:
    """Prints what is missing and a row for each file, and says whether nothing is."""
    columns = ["patterns", "used", "insn alternatives", "executed", "excused", "missing"]
    counts: dict[str, Counter[str]] = {}
    for entry, reach in sorted(reached.items()):
        expected = min([entry.goal, *(excuse.reach for excuse in excuses if excuse.covers(entry))])
        if reach < expected:
            print(f"{entry}: never {'executed' if reach else 'emitted'}")
        is_excused = expected <= reach < entry.goal
        facts = [True, reach > 0, entry.kind == "insn", reach == Reach.EXECUTED, is_excused, reach < expected]
        counts.setdefault(Path(entry.file).name, Counter()).update(dict(zip(columns, map(int, facts), strict=True)))
    counts["all"] = sum(counts.values(), Counter[str]())
    print(f"{'':28}", *columns, sep="  ")
    for file, count in counts.items():
        print(f"{file:28}", *(f"{count[column]:{len(column)}}" for column in columns), sep="  ")
    return counts["all"]["patterns"] > 0 and not counts["all"]["missing"]


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as kept:
        run_tests(arguments, Path(kept))
        reached = gather(Path(kept))
    reached |= dict.fromkeys(never_enabled(arguments.description, reached), Reach.UNUSED)
    reached = {entry: reach for entry, reach in reached.items() if is_reported(entry, arguments)}
    sys.exit(not report(reached if arguments.instances else as_written(reached), read_excuses(arguments.description)))


if __name__ == "__main__":
    main()
