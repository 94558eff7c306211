#!/usr/bin/env python3
"""Runs a PTX file's `main` in one thread of the test interpreter, between its constructors and its destructors."""

import argparse
import sys
from pathlib import Path

from ptx.interpreter import Interpreter
from ptx.library import Exit
from ptx.syntax import PtxError


def run(interpreter: Interpreter) -> int:
    def launch_if_present(name: str) -> None:
        if name in interpreter.module.functions:
            interpreter.launch(name, (1, 1, 1), (1, 1, 1), [])

    launch_if_present("nvptx$device$init")
    try:
        status = interpreter.run_main()
    except Exit as ending:
        status = ending.status
    launch_if_present("nvptx$device$fini")
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    interpreter = Interpreter(parser.parse_args().file.read_text(encoding="latin-1"))
    try:
        return run(interpreter)
    except Exit as ending:
        return ending.status
    except PtxError as error:
        print(f"run_ptx: {error}", file=sys.stderr)
        return 134
    finally:
        sys.stdout.buffer.write("".join(interpreter.output).encode("latin-1"))


if __name__ == "__main__":
    sys.exit(main())
