"""The functions that the driver supplies, and a few of the C library's, so that ordinary test programs can run."""

import re
import struct
from collections.abc import Callable
from itertools import count, takewhile

from ptx.state import Thread
from ptx.syntax import PtxError
from ptx.values import Type

CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(hh|h|ll|l|z|)([a-zA-Z%])")


class Exit(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


def string(thread: Thread, address: int) -> str:
    return bytes(takewhile(bool, (thread.read(at, 1)[0] for at in count(address)))).decode("latin-1")


def order(left: str | bytes, right: str | bytes) -> int:
    pairs = zip(*(map(ord, it + "\0") if isinstance(it, str) else it for it in (left, right)), strict=False)
    return next((a - b for a, b in pairs if a != b), 0)


def formatted(thread: Thread, template: int, arguments: int) -> str:
    def convert(found: re.Match[str]) -> str:
        nonlocal arguments
        flags, length, letter = found.groups()
        if letter == "%":
            return "%"
        size = 8 if length in ("l", "ll", "z") or letter in "speEfFgG" else 4
        arguments += -arguments % size + size
        raw = thread.read(arguments - size, size)
        bits, width = int.from_bytes(raw, "little"), {"hh": 8, "h": 16}.get(length, 8 * size)
        if letter in "eEfFgG":
            return f"%{flags}{letter}" % float(struct.unpack("<d", raw)[0])
        if letter == "s":
            return f"%{flags}s" % string(thread, bits)
        number = Type(f"{'s' if letter in 'di' else 'u'}{width}").integer(bits)
        return f"%{flags}{'#x' if letter == 'p' else letter}" % number

    return CONVERSION.sub(convert, string(thread, template))


def functions(output: list[str]) -> dict[str, Callable[..., int]]:
    """Each takes the thread and then its arguments. What is printed is added to `output`."""

    def vprintf(thread: Thread, template: int, arguments: int) -> int:
        output.append(formatted(thread, template, arguments))
        return len(output[-1])

    def fail(thread: Thread, text: int, file: int, line: int, *_: int) -> int:
        raise PtxError(f"{string(thread, file)}:{line}: the assertion '{string(thread, text)}' failed")

    def abort(_: Thread) -> int:
        raise PtxError("abort was called")

    def leave(_: Thread, status: int) -> int:
        raise Exit(status & 255)

    return {
        "vprintf": vprintf,
        "__assertfail": fail,
        "malloc": lambda thread, size: thread.memories["global"].allocate(size, 16),
        "free": lambda _thread, _address: 0,
        "abort": abort,
        "exit": leave,
        "strlen": lambda thread, text: len(string(thread, text)),
        "strcmp": lambda thread, left, right: order(string(thread, left), string(thread, right)),
        "memcmp": lambda thread, left, right, size: order(thread.read(left, size), thread.read(right, size)),
    }
