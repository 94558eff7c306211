"""Loads a module and runs its kernels.

Blocks run one after another, and each thread of a block runs until it has to wait for others. It is an error if
threads that must meet stand at different instructions, as it is on sm_60, or if an access is misaligned or outside
its space. Nothing here knows which compiler wrote the text.
"""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from ptx import library, syntax
from ptx.instructions import Translator, literal
from ptx.state import WINDOW_BITS, WINDOWS, Code, Memory, Thread, Wait
from ptx.syntax import PtxError, Variable

Extent = tuple[int, int, int]
FIRST_FUNCTION = 0x1000
ADDRESS = re.compile(r"(?:(0x\w+)\()?(generic\()?([\w$]+)\)?(?:\+(-?\d+))?\)?")


class Interpreter:
    def __init__(self, text: str) -> None:
        self.module = syntax.parse(text)
        self.output: list[str] = []
        self.library = library.functions(self.output)
        self.names = [*self.module.functions, *(self.library.keys() - self.module.functions.keys())]
        self.addresses = {name: FIRST_FUNCTION + index for index, name in enumerate(self.names)}
        self.spaces: dict[str, str] = {}
        self.codes: dict[str, Code] = {}
        self.memories = {space: Memory(space) for space in ("global", "const", "shared")}
        inner = [variable for function in self.module.functions.values() for variable in function.variables.values()]
        variables = [variable for variable in self.module.variables + inner if variable.space in self.memories]
        # Dynamic shared memory has no size yet, and follows the rest.
        for variable in sorted(variables, key=lambda it: it.is_external):
            if not variable.is_external or variable.space == "shared":
                self.place(variable)
        for variable in variables:
            self.initialize(variable)

    def place(self, variable: Variable) -> None:
        memory, self.spaces[variable.name] = self.memories[variable.space], variable.space
        size, align = (0, 16) if variable.is_external else (variable.size + -variable.size % 4, variable.align)
        is_zero = variable.space != "shared"
        self.addresses[variable.name] = memory.allocate(size, align, 0) if is_zero else memory.allocate(size, align)

    def initialize(self, variable: Variable) -> None:
        if variable.initializer:
            numbers = (self.initial_value(element) % 256**variable.width for element in variable.initializer)
            self.write_variable(
                variable.name, b"".join(number.to_bytes(variable.width, "little") for number in numbers)
            )

    def initial_value(self, text: str) -> int:
        found = ADDRESS.fullmatch(text)
        if (number := literal(text) if "(" not in text else None) is not None:
            return number
        if found is None:
            raise PtxError(f"the interpreter cannot read the initializer '{text}'")
        mask, is_generic, name, offset = found.groups()
        address = self.address_of(name) + int(offset or 0)
        address += WINDOWS[self.spaces[name]] << WINDOW_BITS if is_generic else 0
        return address >> int(mask, 16).bit_length() - 8 if mask else address

    def address_of(self, name: str) -> int:
        if name not in self.addresses:
            raise PtxError(f"'{name}' is not defined")
        return self.addresses[name]

    def code_of(self, name: str) -> Code:
        if name not in self.codes:
            self.codes[name] = Translator(self.module.functions[name], self.address_of, self.call).translate()
        return self.codes[name]

    def call(self, thread: Thread, address: int, arguments: list[bytes], result_address: int) -> None:
        if not 0 <= address - FIRST_FUNCTION < len(self.names):
            raise PtxError(f"there is no function at {address:#x}")
        name = self.names[address - FIRST_FUNCTION]
        if name in self.module.functions:
            return thread.enter(self.code_of(name), arguments, result_address)
        result = self.library[name](thread, *(int.from_bytes(argument, "little") for argument in arguments))
        if result_address:
            size = 8 if name in ("malloc", "strlen") else 4
            thread.memories["local"].write(result_address, (result % 256**size).to_bytes(size, "little"))
        return None

    def allocate(self, contents: bytes) -> int:
        address = self.memories["global"].allocate(len(contents), 256)
        self.memories["global"].write(address, contents)
        return address

    def read(self, address: int, size: int) -> bytes:
        return self.memories["global"].read(address, size)

    def write_variable(self, name: str, contents: bytes) -> None:
        self.memories[self.spaces[name]].write(self.address_of(name), contents)

    def launch(self, name: str, grid: Extent, block: Extent, arguments: Sequence[bytes], shared_bytes: int = 0) -> None:
        for z, y, x in product(*map(range, reversed(grid))):
            shared = Memory("shared")
            shared.allocate(len(self.memories["shared"].data) + shared_bytes, 1)
            threads = [self.new_thread(number, (x, y, z), grid, block, shared) for number in range(prod(block))]
            for thread in threads:
                thread.enter(self.code_of(name), list(arguments))
            run_block(threads)

    def run_main(self) -> int:
        """Runs `main` in one thread, and gives its status."""
        thread, code = (
            self.new_thread(0, (0, 0, 0), (1, 1, 1), (1, 1, 1), self.memories["shared"]),
            self.code_of("main"),
        )
        status = thread.memories["local"].allocate(4, 4, 0)
        thread.enter(code, [bytes(size) for _, size in code.parameters], status if code.results else 0)
        run_block([thread])
        return thread.memories["local"].read(status, 1)[0]

    def new_thread(self, number: int, place: Extent, grid: Extent, block: Extent, shared: Memory) -> Thread:
        own = (number % block[0], number // block[0] % block[1], number // (block[0] * block[1]))
        extents = {"tid": own, "ntid": block, "ctaid": place, "nctaid": grid}
        special = {f"%{name}.{axis}": extents[name][index] for name in extents for index, axis in enumerate("xyz")}
        special |= {"%laneid": number % 32, "%clock": 0, "%clock64": 0}
        return Thread(number, special, self.memories | {"shared": shared, "local": Memory("local")})


def run_block(threads: list[Thread]) -> None:
    while True:
        for thread in threads:
            run_thread(thread)
        waits = {thread.number: thread.wait for thread in threads if thread.wait}
        if not waits:
            return
        for group in ready_groups(waits):
            is_block = waits[group[0]].mask is None
            offers = {number if is_block else number % 32: waits[number].offered for number in group}
            for number in group:
                waits[number].finish(offers)
                threads[number].wait = None


def ready_groups(waits: dict[int, Wait]) -> list[list[int]]:
    """The groups of threads that have met. All threads that have not ended are waiting."""
    groups: dict[tuple[int, int | None], list[int]] = {}
    for number, wait in waits.items():
        groups.setdefault((id(wait.instruction), None if wait.mask is None else number // 32), []).append(number)

    def is_complete(group: list[int]) -> bool:
        mask, first = waits[group[0]].mask, group[0] // 32 * 32
        wanted = waits if mask is None else [first + lane for lane in range(32) if mask >> lane & 1]
        return set(group).issuperset(number for number in wanted if number in waits)

    ready = [group for group in groups.values() if is_complete(group)]
    if not ready:
        raise PtxError("threads that must meet wait at different instructions")
    return ready


def run_thread(thread: Thread) -> None:
    while thread.frames and not thread.wait:
        code, registers = thread.frames[-1].code, thread.frames[-1].registers
        steps, position = code.steps, 0
        try:
            while True:
                position = thread.position
                thread.position = position + 1
                if steps[position](thread, registers):
                    break
        except PtxError as error:
            text = "".join(instruction.text for instruction in code.function.body[position : position + 1])
            raise PtxError(f"thread {thread.number}, in '{code.function.name}', at '{text}': {error}") from None
