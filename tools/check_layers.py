#!/usr/bin/env python3
"""Holds the code to the table in docs/architecture.md: what each module never knows, and that shared code names no target."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

IRS = {"gimple", "rtl"}
BASE = {"c", "ipa", "md", "target", "pipeline", "driver", *IRS}
# For each module, those that it may not use. Only the driver knows the driver.
FORBIDDEN = {
    "support": BASE | {"options"},
    "diagnostics": BASE | {"options"},
    "translation": BASE | {"options"},
    "options": BASE,
    "c": {"rtl", "ipa", "pipeline", "driver"},
    "gimple": {"c", "rtl", "ipa", "driver"},
    "ipa": {"c", "rtl", "driver"},
    "md": {"c", "ipa", "pipeline", "driver"},
    "rtl": {"c", "ipa", "driver"},
    "target": {"c", "driver"},
    "pipeline": {"c", "driver"},
    "driver": IRS | {"ipa"},
}
TARGET_NAMES = r"risc-?v|\brv(32|64)|xthead|t-head|\bmips|\bspim\b|tricore|nvptx|\bptx\b"
# The list of the targets, and the crate's example.
MAY_NAME_TARGETS = {"target/mod.rs", "lib.rs"}


def modules_used(line: str) -> set[str]:
    grouped = re.findall(r"crate::\{(.*)", line)
    return {
        *re.findall(r"crate::(\w+)", line),
        *(it for group in grouped for it in re.findall(r"(?:^|, )(\w+)", group)),
    }


def faults(path: Path) -> Iterator[str]:
    name = path.relative_to(SOURCE)
    module, is_port = name.parts[0].removesuffix(".rs"), name.parts[0] == "target" and len(name.parts) > 2
    if module not in {*FORBIDDEN, "lib", "bin"}:
        yield f"{name}: the table has no module '{module}'"
    is_test = path.stem.endswith("tests")
    for number, line in enumerate(path.read_text().splitlines(), 1):
        for other in sorted(modules_used(line) & FORBIDDEN.get(module, set())):
            yield f"{name}:{number}: '{module}' must not know '{other}'"
        target = re.search(TARGET_NAMES, line, re.IGNORECASE)
        if target and not (is_port or is_test or name.as_posix() in MAY_NAME_TARGETS):
            yield f"{name}:{number}: shared code names the target '{target[0]}'"


if __name__ == "__main__":
    files = sorted(path for suffix in ("rs", "pd", "html") for path in SOURCE.rglob(f"*.{suffix}"))
    sys.exit("\n".join(fault for path in files for fault in faults(path)) or None)
