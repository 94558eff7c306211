"""The memory and the threads of a running kernel."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ptx.syntax import Function, PtxError

# Each space has a window of generic addresses, so a missing or needless cvta leads outside all memory.
# As on the hardware, that of global memory starts at 0.
WINDOW_BITS = 40
WINDOWS = {"global": 0, "shared": 1, "const": 2, "local": 3}
# Where the spaces start, so that an address of one is none of another.
STARTS = {"global": 0x1000_0000, "shared": 0x10_0000, "const": 0x20_0000, "local": 0x100_0000}
UNSET_BYTE = 0xA5
MOST_BYTES = 1 << 27


class Memory:
    def __init__(self, space: str) -> None:
        self.space, self.start, self.data = space, STARTS[space], bytearray()

    def end(self) -> int:
        return self.start + len(self.data)

    def allocate(self, size: int, align: int, fill: int = UNSET_BYTE) -> int:
        if len(self.data) + size > MOST_BYTES:
            raise PtxError(f"{self.space} memory is exhausted")
        self.data += bytes([fill]) * (-len(self.data) % align + size)
        return self.end() - size

    def release(self, address: int) -> None:
        del self.data[address - self.start :]

    def locate(self, address: int, size: int, align: int = 1) -> slice:
        offset = address - self.start
        if not 0 <= offset <= len(self.data) - size:
            raise PtxError(f"{address:#x} is outside {self.space} memory")
        if address % align:
            raise PtxError(f"{address:#x} is not aligned to {align} bytes")
        return slice(offset, offset + size)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.data[self.locate(address, size)])

    def write(self, address: int, contents: bytes) -> None:
        self.data[self.locate(address, len(contents))] = contents


Step = Callable[["Thread", list[int]], bool | None]
"""Runs one instruction on a frame's registers. True means that the thread now waits, has ended or has another frame."""


@dataclass
class Code:
    function: Function
    steps: list[Step] = field(default_factory=list)
    registers: list[int] = field(default_factory=list)
    """What a frame starts with. Constants have registers too."""
    frame_size: int = 0
    parameters: list[tuple[int, int]] = field(default_factory=list)
    """The offset in the frame and the size of each, as for `results`."""
    results: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Frame:
    code: Code
    registers: list[int]
    stack_top: int
    """Where the local memory ended before the call."""
    result_address: int
    return_position: int


@dataclass
class Wait:
    """A thread stands at a barrier or at an operation of its warp."""

    instruction: object
    mask: int | None
    """The lanes that have to come, 0 for those that happen to, or None for the whole block."""
    offered: int
    finish: Callable[[dict[int, int]], None]
    """Takes what each of the threads offered, by its lane or its number in the block."""


@dataclass
class Thread:
    number: int
    special: dict[str, int]
    memories: dict[str, Memory]
    frames: list[Frame] = field(default_factory=list)
    position: int = 0
    wait: Wait | None = None

    def generic(self, address: int) -> tuple[Memory, int]:
        for space, window in WINDOWS.items():
            if address >> WINDOW_BITS == window:
                return self.memories[space], address - (window << WINDOW_BITS)
        raise PtxError(f"{address:#x} is in no space")

    def read(self, address: int, size: int) -> bytes:
        memory, address = self.generic(address)
        return memory.read(address, size)

    def enter(self, code: Code, arguments: list[bytes], result_address: int = 0) -> None:
        """Register 0 is the address of the frame, which holds the `.local` and `.param` variables."""
        if [len(argument) for argument in arguments] != [size for _, size in code.parameters]:
            raise PtxError(f"the arguments do not fit the parameters of '{code.function.name}'")
        local, registers = self.memories["local"], code.registers.copy()
        self.frames.append(Frame(code, registers, local.end(), result_address, self.position))
        registers[0], self.position = local.allocate(max(code.frame_size, 16), 16), 0
        for (offset, _), argument in zip(code.parameters, arguments, strict=True):
            local.write(registers[0] + offset, argument)

    def leave(self) -> None:
        frame, local = self.frames.pop(), self.memories["local"]
        if frame.result_address:
            offset, size = frame.code.results[0]
            local.write(frame.result_address, local.read(frame.registers[0] + offset, size))
        local.release(frame.stack_top)
        self.position = frame.return_position
