#!/usr/bin/env python3
"""Runs a PTX file's `main` in one thread, between its constructors and its destructors."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from ptx import launcher
from ptx.cases import Device
from ptx.gpu import DriverError, Gpu, find_driver
from ptx.interpreter import Interpreter
from ptx.library import Exit
from ptx.syntax import PtxError

ONE = (1, 1, 1)


def run(device: Device, text: str, run_main: Callable[[], int]) -> int:
    def launch_if_present(name: str) -> None:
        if f".entry {name} " in text:
            device.launch(name, ONE, ONE, [])

    try:
        launch_if_present("nvptx$device$init")
        status = run_main()
        launch_if_present("nvptx$device$fini")
        return status
    finally:
        sys.stdout.buffer.write("".join(device.output).encode("latin-1"))


def in_interpreter(text: str) -> int:
    interpreter = Interpreter(text)

    def run_main() -> int:
        try:
            return interpreter.run_main()
        except Exit as ending:
            return ending.status

    return run(interpreter, text, run_main)


def on_gpu(text: str) -> int:
    driver = find_driver()
    if driver is None:
        raise DriverError("this machine has no GPU")
    gpu = Gpu(driver, launcher.with_launcher(text))

    def run_main() -> int:
        gpu.launch(launcher.KERNEL, ONE, ONE, [])
        return gpu.read(gpu.address_of(launcher.STATUS), 1)[0]

    return run(gpu, text, run_main)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--gpu", action="store_true", help="through the CUDA driver API, and not in the interpreter")
    arguments = parser.parse_args()
    try:
        return (on_gpu if arguments.gpu else in_interpreter)(arguments.file.read_text(encoding="latin-1"))
    except Exit as ending:
        return ending.status
    except (DriverError, PtxError) as error:
        print(f"run_ptx: {error}", file=sys.stderr)
        return launcher.ABORTED


if __name__ == "__main__":
    sys.exit(main())
