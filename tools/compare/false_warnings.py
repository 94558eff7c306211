"""Finds the warnings of -Wall -Wextra that rgcc gives and its peers do not."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from jobs import Failure, Job

MESSAGE = re.compile(r"^(.+?:\d+):\d+: (warning|note): .*?(?:\[-W(?:maybe-|sometimes-)?([\w-]+)\S*\])?$", re.MULTILINE)


@dataclass
class Complaint:
    text: str
    flag: str | None
    # Compilers differ in which line of a macro's expansion they put first, so those of the notes count too.
    lines: set[str]

    def is_like(self, other: "Complaint") -> bool:
        return self.flag == other.flag and not self.lines.isdisjoint(other.lines)


def complaints(job: Job, source: Path, *flags: str) -> list[Complaint]:
    command = [word for word in job.to_assembly(source, Path(os.devnull)) if word != "-w"]
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run([*command, "-Wall", "-Wextra", *flags], capture_output=True, env=environment, check=False)
    text = done.stderr.decode(errors="replace")
    if done.returncode:
        raise Failure(text)
    found: list[Complaint] = []
    for match in MESSAGE.finditer(text):
        if match[2] == "warning":
            found.append(Complaint(match[0], match[3], set()))
        if found:
            found[-1].lines.add(match[1])
    return found


def check(rows: list[dict[str, Job]]) -> None:
    total = 0
    for jobs in rows:
        given, alone = 0, list[Complaint]()
        for source in jobs["rgcc"].program.files():
            own = complaints(jobs["rgcc"], source, "-fsyntax-only")
            given += len(own)
            # GCC has some warnings only when it optimizes, which takes long, so it is asked last.
            for peer, flags in ("clang", ["-fsyntax-only"]), ("gcc", ["-fsyntax-only"]), ("gcc", []):
                theirs = complaints(jobs[peer], source, *flags) if own and peer in jobs else []
                own = [one for one in own if not any(map(one.is_like, theirs))]
            alone += own
        print(f"{jobs['rgcc'].program.name:12} {given:4} warnings, {len(alone)} from rgcc alone", flush=True)
        print("".join(f"  {one.text}\n" for one in alone), end="")
        total += len(alone)
    if total:
        raise Failure(f"rgcc alone gives {total} warnings")
