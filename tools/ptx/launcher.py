"""Makes a program with a `main` into one that a GPU can run: only a kernel can be launched, and the driver has no `exit`."""

import re

from ptx.syntax import PtxError

KERNEL = "test$main"
ABORTED = 134
STATUS = "test$status"
MAIN = re.compile(r"^\.visible \.func (\(.*?\) )?main \((.*)\);$", re.MULTILINE)
ENDING = re.compile(r"^\.extern (\.func (?:\(.*?\) )?(abort|exit) \(.*\));$", re.MULTILINE)
HEADER_END = ".address_size 64\n"


def end_with(instruction: str) -> str:
    """`instruction` sets the status."""
    return f".reg .b32 %status;\n{instruction}\nst.global.u32 [{STATUS}], %status;\nexit;\n"


def define_ending(declaration: re.Match[str]) -> str:
    head, name = declaration.groups()
    status = "ld.param.b32 %status, [%in0];" if name == "exit" else f"mov.u32 %status, {ABORTED};"
    return f"{head}\n{{\n{end_with(status)}}}"


def with_launcher(text: str) -> str:
    """Adds `KERNEL`, which calls `main` with zeros for its arguments, and leaves the status in the variable `STATUS`."""
    main = MAIN.search(text)
    if not main:
        raise PtxError("there is no 'main'")
    parameters = re.findall(r"(\.b\d+) (%in\d+)", main[2])
    arguments = "".join(f".param {kind} {name};\nst.param{kind} [{name}], 0;\n" for kind, name in parameters)
    call = f"main, ({', '.join(name for _, name in parameters)});"
    if main[1]:
        call = f".param .b32 %out;\ncall (%out), {call}\nld.param.b32 %status, [%out];"
    else:
        call = f"call {call}\nmov.u32 %status, 0;"
    text = ENDING.sub(define_ending, text).replace(HEADER_END, f"{HEADER_END}.visible .global .u32 {STATUS};\n", 1)
    return f"{text}.visible .entry {KERNEL} ()\n{{\n{end_with(arguments + call)}}}\n"
