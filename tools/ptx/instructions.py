"""Turns each instruction of a function into a Python function that carries it out."""

import re
from collections.abc import Callable

from ptx import values
from ptx.state import WINDOW_BITS, WINDOWS, Code, Memory, Step, Thread, Wait
from ptx.syntax import Function, Instruction, PtxError, Variable, split_operands
from ptx.values import Type

ALL_ONES = (1 << 64) - 1
UNSET_REGISTER = 0x5A5A_5A5A_5A5A_5A5A
SPECIAL_REGISTER = re.compile(r"%(n?tid\.|n?ctaid\.|laneid|clock)")
Locator = Callable[[Thread, list[int]], tuple[Memory, int]]
Caller = Callable[[Thread, int, list[bytes], int], None]
"""Calls the function at an address with arguments, and with a local address for its result, or 0."""


def literal(text: str) -> int | None:
    if real := re.fullmatch(r"0[fFdD]([0-9A-Fa-f]{8,16})", text):
        return int(real[1], 16)
    return int(text.rstrip("U"), 0) & ALL_ONES if re.fullmatch(r"-?\d\w*", text) else None


class Translator:
    def __init__(self, function: Function, address_of: Callable[[str], int], call: Caller) -> None:
        self.function, self.address_of, self.call = function, address_of, call
        self.code = Code(function, registers=[0])
        self.numbers: dict[str | int, int] = {}
        self.offsets: dict[Variable, int] = {}
        for variable in [*function.variables.values(), *function.inner_variables]:
            if variable.space in ("local", "param"):
                self.offsets[variable] = self.code.frame_size + -self.code.frame_size % variable.align
                self.code.frame_size = self.offsets[variable] + variable.size

    def translate(self) -> Code:
        """An instruction is translated when it first runs, as most of a large program never does."""

        def translate_and_run(thread: Thread, registers: list[int]) -> bool | None:
            position = thread.position - 1
            if position == len(self.function.body):
                raise PtxError("control has run off the end")
            step = self.code.steps[position] = self.guarded(self.function.body[position])
            return step(thread, registers)

        for instruction in self.function.body:
            for word in re.findall(r"-?[\w%$.]+", " ".join([instruction.guard or "", *instruction.operands])):
                self.reserve(word)
        self.code.steps = [translate_and_run] * (len(self.function.body) + 1)
        self.code.parameters = [(self.offsets[it], it.size) for it in self.function.parameters]
        self.code.results = [(self.offsets[it], it.size) for it in self.function.results]
        return self.code

    def reserve(self, word: str) -> None:
        if word not in self.numbers:
            self.numbers[word], constant = len(self.code.registers), literal(word)
            self.code.registers.append(UNSET_REGISTER if constant is None else constant)

    def variable(self, instruction: Instruction, name: str) -> Variable | None:
        return instruction.scope.get(name) or self.function.variables.get(name)

    def registers(self, operand: str) -> list[int]:
        return [self.numbers[word] for word in split_operands(operand.strip("{}"))]

    def base(self, instruction: Instruction, operand: str) -> tuple[int | None, int]:
        """A register, a constant or the address of a name, perhaps with an offset, as a register and what to add to it."""
        name, _, rest = operand.strip("[] ").partition("+")
        offset, variable = int(rest or "0", 0), self.variable(instruction, name := name.strip())
        if variable in self.offsets:
            return 0, self.offsets[variable] + offset
        if (variable.space == "reg") if variable else (name.startswith("%") or literal(name) is not None):
            return self.numbers[name], offset
        return None, self.address_of(name) + offset

    def locator(self, instruction: Instruction, operand: str) -> Locator:
        register, offset = self.base(instruction, operand)
        space = next((word for word in instruction.modifiers if word in WINDOWS or word == "param"), None)

        def locate(thread: Thread, registers: list[int]) -> tuple[Memory, int]:
            address = offset if register is None else registers[register] + offset & ALL_ONES
            if space is None:
                return thread.generic(address)
            return thread.memories["local" if space == "param" else space], address

        return locate

    def guarded(self, instruction: Instruction) -> Step:
        step = self.step(instruction)
        if instruction.guard is None:
            return step
        predicate, wanted = self.numbers[instruction.guard.lstrip("!")], not instruction.guard.startswith("!")
        return lambda thread, registers: step(thread, registers) if registers[predicate] & 1 == wanted else None

    def step(self, instruction: Instruction) -> Step:
        makers: dict[str, Callable[[Instruction], Step]] = {
            "mov": self.move, "cvta": self.move, "ld": self.load, "st": self.store, "atom": self.atomic,
            "red": self.atomic, "bra": self.branch, "brx": self.table_jump, "call": self.call_step, "ret": self.end, "exit": self.end,
            "trap": self.end, "bar": self.meeting, "barrier": self.meeting, "vote": self.meeting,
            "activemask": self.meeting, "shfl": self.shuffle, "alloca": self.stack, "stacksave": self.stack,
            "stackrestore": self.stack, "membar": lambda _: lambda _thread, _registers: None,
        }  # fmt: skip
        return makers.get(instruction.opcode, self.arithmetic)(instruction)

    def arithmetic(self, instruction: Instruction) -> Step:
        compute = values.operation(instruction.opcode, instruction.modifiers)
        result, *sources = (self.numbers[operand] for operand in instruction.operands)

        def step(_: Thread, registers: list[int]) -> None:
            registers[result] = compute(*[registers[source] for source in sources])

        return step

    def move(self, instruction: Instruction) -> Step:
        (destination, source), kind = instruction.operands, Type(instruction.modifiers[-1])
        if "{" in destination + source:
            return self.repack(self.registers(destination), self.registers(source), kind.bits)
        result = self.numbers[destination]
        if SPECIAL_REGISTER.match(source):
            return lambda thread, registers: registers.__setitem__(result, thread.special[source])
        register, offset = self.base(instruction, source)
        if instruction.opcode == "cvta":
            window = WINDOWS[instruction.modifiers[-2]] << WINDOW_BITS
            offset += -window if "to" in instruction.modifiers else window

        def step(_: Thread, registers: list[int]) -> None:
            registers[result] = (offset if register is None else registers[register] + offset) & kind.mask

        return step

    @staticmethod
    def repack(results: list[int], sources: list[int], bits: int) -> Step:
        def step(_: Thread, registers: list[int]) -> None:
            width = bits // len(sources)
            whole = sum(registers[source] % (1 << width) << width * index for index, source in enumerate(sources))
            width = bits // len(results)
            for index, result in enumerate(results):
                registers[result] = (whole >> width * index) % (1 << width)

        return step

    def load(self, instruction: Instruction) -> Step:
        results, locate = self.registers(instruction.operands[0]), self.locator(instruction, instruction.operands[1])
        kind = Type(instruction.modifiers[-1])
        size = kind.bits // 8 * len(results)

        def step(thread: Thread, registers: list[int]) -> None:
            memory, address = locate(thread, registers)
            whole = int.from_bytes(memory.data[memory.locate(address, size, size)], "little")
            for result in results:
                registers[result], whole = kind.integer(whole) & ALL_ONES, whole >> kind.bits

        return step

    def store(self, instruction: Instruction) -> Step:
        locate, sources = self.locator(instruction, instruction.operands[0]), self.registers(instruction.operands[1])
        kind = Type(instruction.modifiers[-1])

        def step(thread: Thread, registers: list[int]) -> None:
            memory, address = locate(thread, registers)
            if memory.space == "const":
                raise PtxError("constant memory is written")
            data = b"".join((registers[source] & kind.mask).to_bytes(kind.bits // 8, "little") for source in sources)
            memory.data[memory.locate(address, len(data), len(data))] = data

        return step

    def atomic(self, instruction: Instruction) -> Step:
        operands, kind = instruction.operands, Type(instruction.modifiers[-1])
        results = self.registers(operands[0]) if instruction.opcode == "atom" else []
        locate, sources = self.locator(instruction, operands[len(results)]), operands[len(results) + 1 :]
        update, size = values.atomic_update(instruction.modifiers[-2], kind), kind.bits // 8

        def step(thread: Thread, registers: list[int]) -> None:
            memory, address = locate(thread, registers)
            if memory.space not in ("global", "shared"):
                raise PtxError(f"there are no atomic operations on {memory.space} memory")
            place = memory.locate(address, size, size)
            old = int.from_bytes(memory.data[place], "little")
            new = update(old, *(registers[self.numbers[source]] for source in sources))
            memory.data[place] = (new & kind.mask).to_bytes(size, "little")
            for result in results:
                registers[result] = old

        return step

    def branch(self, instruction: Instruction) -> Step:
        target = self.function.labels[instruction.operands[0]]

        def step(thread: Thread, _: list[int]) -> None:
            thread.position = target

        return step

    def table_jump(self, instruction: Instruction) -> Step:
        index, table = self.numbers[instruction.operands[0]], self.function.tables[instruction.operands[1]]

        def step(thread: Thread, registers: list[int]) -> None:
            thread.position = self.function.labels[table[registers[index] & 0xFFFFFFFF]]

        return step

    def call_step(self, instruction: Instruction) -> Step:
        def places(operand: str) -> list[tuple[int, int]]:
            variables = [self.variable(instruction, name) for name in split_operands(operand.strip("()"))]
            return [(self.offsets[variable], variable.size) for variable in variables if variable]

        operands = instruction.operands
        results = places(operands[0]) if operands[0].startswith("(") else []
        register, offset = self.base(instruction, operands[len(results)])
        arguments = [place for operand in operands[len(results) + 1 :][:1] for place in places(operand)]

        def step(thread: Thread, registers: list[int]) -> bool:
            passed = [thread.memories["local"].read(registers[0] + start, size) for start, size in arguments]
            callee = offset if register is None else registers[register]
            self.call(thread, callee, passed, registers[0] + results[0][0] if results else 0)
            return True

        return step

    @staticmethod
    def end(instruction: Instruction) -> Step:
        def step(thread: Thread, _: list[int]) -> bool:
            if instruction.opcode == "trap":
                raise PtxError("the thread has trapped")
            if instruction.opcode == "ret":
                thread.leave()
            else:
                thread.frames.clear()
            return True

        return step

    def stack(self, instruction: Instruction) -> Step:
        first, *others = (self.numbers[operand] for operand in instruction.operands)

        def step(thread: Thread, registers: list[int]) -> None:
            local = thread.memories["local"]
            if instruction.opcode == "stackrestore":
                local.release(registers[first])
            else:
                registers[first] = local.allocate(*(registers[it] for it in others)) if others else local.end()

        return step

    def meeting(self, instruction: Instruction) -> Step:
        """Barriers and votes."""
        words, operands = {instruction.opcode, *instruction.modifiers}, instruction.operands
        numbers = [self.numbers[operand] for operand in operands]
        summaries: dict[str, Callable[[dict[int, int]], int]] = {
            "activemask": lambda offers: sum(1 << lane for lane in offers),
            "ballot": lambda offers: sum(holds << lane for lane, holds in offers.items()),
            "popc": lambda offers: sum(offers.values()),
            "all": lambda offers: all(offers.values()), "and": lambda offers: all(offers.values()),
            "any": lambda offers: any(offers.values()), "or": lambda offers: any(offers.values()),
        }  # fmt: skip
        summary = next((summaries[word] for word in summaries if word in words), None)
        offered = numbers[1] if "vote" in words else numbers[-1]

        def step(thread: Thread, registers: list[int]) -> bool:
            def finish(offers: dict[int, int]) -> None:
                if summary:
                    registers[numbers[0]] = summary(offers)

            mask = registers[numbers[-1]] if words & {"vote", "warp"} else 0 if "activemask" in words else None
            thread.wait = Wait(instruction, mask, registers[offered] & 1, finish)
            return True

        return step

    def shuffle(self, instruction: Instruction) -> Step:
        result, value, distance, control, mask = (self.numbers[operand] for operand in instruction.operands)
        kind = instruction.modifiers[1]

        def step(thread: Thread, registers: list[int]) -> bool:
            lane, amount, segment = thread.number % 32, registers[distance] & 31, registers[control] >> 8 & 31
            bound = lane & segment | registers[control] & 31 & ~segment
            sources = {"up": lane - amount, "down": lane + amount, "bfly": lane ^ amount}
            source = sources.get(kind, lane & segment | amount & ~segment)
            source = source if (source >= bound if kind == "up" else source <= bound) else lane

            def finish(offers: dict[int, int]) -> None:
                registers[result] = offers.get(source, UNSET_REGISTER)

            thread.wait = Wait(instruction, registers[mask], registers[value], finish)
            return True

        return step
