"""Integer code whose constants, offsets and frames lie on the borders of what an instruction can hold."""

from collections.abc import Callable
from random import Random

from generators.program import program

FUNCTIONS = 120
# The widths of immediates on the targets, with and without a sign.
WIDTHS = (3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 20, 31, 32)
PRELUDE = """\
static u64 cells[16];
static u64 reset(u64 a) { for (int i = 0; i < 16; i++) cells[i] = a = a * 6364136223846793005u + 1; return a; }
static u64 mixed(u64 sum) { for (int i = 0; i < 16; i++) sum = sum * 31 + cells[i]; return sum; }
APART uintptr_t hidden(uintptr_t value) { return value; }
#define AT(type, address) (*(type __attribute__((may_alias)) *)(address))
"""


class Function:
    """One function. Its inputs are near the constants that it uses."""

    def __init__(self, random: Random) -> None:
        self.random, self.bits = random, random.choice((32, 64))
        self.unsigned, self.signed = f"u{self.bits}", f"s{self.bits}"
        self.numbers: list[int] = []

    def border(self) -> int:
        pick = self.random.choice
        power = 1 << int(pick(WIDTHS) if self.random.random() < 0.7 else self.random.randrange(self.bits))
        shifted = self.random.randrange(self.bits)
        near = power + pick((-2, -1, -1, 0, 0, 1))
        return pick((near, near, -near, -near, (power - 1) << shifted, ~((power - 1) << shifted), power | 1 << shifted,
                     near << shifted, power + pick((-2049, -2048, 2047, 2048, 32767, 32768, -32769))))  # fmt: skip

    def constant(self) -> str:
        self.numbers.append(self.border())
        return f"({self.unsigned}){self.numbers[-1] % 2**self.bits:#x}u"

    def count(self) -> int:
        return (
            self.random.choice((1, 2, 3, 4, 7, 8, 15, 16, 24, 31, 32, 33, 48, 63, self.random.randrange(64)))
            % self.bits
        )

    def condition(self, depth: int) -> str:
        x, relation = self.value(depth), self.random.choice(("<", "<=", ">", ">=", "==", "!="))
        forms: list[Callable[[], str]] = [
            lambda: f"{x} {relation} {self.constant()}",
            lambda: f"({self.signed}){x} {relation} ({self.signed}){self.constant()}",
            lambda: f"({self.signed}){x} {relation} ({self.signed}){self.value(depth)}",
            lambda: f"({x} & {self.constant()}) {self.random.choice(('==', '!='))} 0",
            lambda: f"{x} >> {self.count()} & 1",
            lambda: f"({self.condition(0)}) {self.random.choice(('&&', '||', '&', '^'))} ({self.condition(0)})",
        ]
        return self.random.choice(forms)()

    def divisor(self) -> int:
        """Neither 0 nor -1."""
        half = 1 << self.bits - 1
        value = (self.border() + half) % (2 * half) - half
        self.numbers.append(value)
        return (value if value not in (0, -1) else 3) % (2 * half)

    def value(self, depth: int) -> str:
        if depth == 0:
            return self.random.choice("xxy")
        pick, signed = self.random.choice, self.signed
        x, y = self.value(depth - 1), self.value(self.random.randrange(depth))
        mask, count = self.constant, self.count()
        forms: list[Callable[[], str]] = [
            lambda: f"{x} {pick('+-&|^*')} {self.constant()}",
            lambda: f"{x} {pick('+&|^')} {self.constant()}",
            lambda: f"{self.constant()} - {x}",
            lambda: f"{x} {pick('+-&|^*')} {pick(('', '~'))}{y}",
            lambda: f"{x} {pick(('<<', '>>'))} {count}",
            lambda: f"({signed}){x} >> {count}",
            lambda: f"({signed})({x} << {count}) >> {self.count()}",
            lambda: f"{x} >> {count} & {mask()}",
            lambda: f"{y} + ({x} << {pick((1, 2, 3, 4))})",
            lambda: f"{x} << {count} | {x} >> {-count % self.bits}",
            lambda: f"{pick((x, self.constant(), f'({self.unsigned})1'))} << ({y} & {self.bits - 1})",
            lambda: f"({x} & ~{(field := mask())}) | ({y} << {count} & {field})",
            lambda: f"({pick('us')}{pick((8, 16, 32))}){x}",
            lambda: f"{x} {pick('/%')} ({self.unsigned}){self.divisor():#x}u",
            lambda: f"({signed}){x} {pick('/%')} ({signed}){self.divisor():#x}u",
            lambda: self.condition(depth - 1),
            lambda: f"({self.condition(depth - 1)}) ? {pick((x, self.constant()))} : {pick((y, '0', self.constant()))}",
            lambda: f"({signed}){x} {pick('<>')} ({signed}){(bound := self.constant())} ? {x} : {bound}",
        ]
        return f"(({self.unsigned})({pick(forms)()}))"

    def expression(self) -> str:
        extension = self.random.choice((self.signed, self.unsigned))
        return f"return ({extension}){self.value(self.random.choice((1, 2, 2, 3)))};"

    def branches(self) -> str:
        return f"if ({self.condition(1)}) return hidden(1); cells[0] = {self.value(1)}; return cells[0];"

    def switch(self) -> str:
        first = self.border()
        cases = sorted({(first + self.random.randrange(-6, 7)) % 2**self.bits for _ in range(8)})
        self.numbers += cases
        arms = " ".join(f"case {case:#x}u: return {self.value(1)};" for case in cases)
        return f"switch (x) {{ {arms} }} return 7;"

    def accesses(self) -> str:
        """Neighbouring loads and stores, far from their base."""
        bits = self.random.choice((8, 16, 32, 64))
        size, kind = bits // 8, f"{self.random.choice('us')}{bits}"
        offset = (self.random.choice((1, -1)) << self.random.choice(WIDTHS[:-2])) + size * self.random.randrange(-3, 2)
        index = self.random.choice(("", f" + (uintptr_t)(y & 3) * {size}"))
        first, second = (f"AT({kind}, base{index} + {offset + step})" for step in (0, size))
        action = self.random.choice((
            f"u64 sum = (u64){first} * 3 + {second};",
            f"u64 sum = 0; {first} = x; {second} = {self.value(1)};",
            f"u64 sum = {first}; {second} += x;",
            f"u64 sum = 0; for (int i = hidden(3); i; i--, base += {size}) sum = sum * 5 + {first}++;",
        ))  # fmt: skip
        return f"reset(a); uintptr_t base = hidden((uintptr_t)cells - {offset}); {action} return mixed(sum);"

    def frame(self) -> str:
        size = (1 << self.random.choice((8, 9, 10, 11, 12, 15, 16))) + self.random.randrange(-40, 24)
        return (
            f"volatile u64 before = a; volatile u8 bytes[{size}]; volatile u64 after = b; "
            f"bytes[0] = x; bytes[{size - 1}] = y; bytes[hidden({size // 2})] = 9; "
            f"return before * 3 + after + (bytes[0] << 8) + bytes[hidden({size - 1})] + bytes[{size // 2}] + (x ^ y);"
        )

    def write(self) -> tuple[str, list[int]]:
        kinds = [self.expression, self.branches, self.switch, self.accesses, self.frame]
        body = self.random.choices(kinds, (24, 4, 1, 6, 1))[0]()
        near = [sign * number + step for number in self.numbers for sign, step in ((1, -1), (1, 0), (1, 1), (-1, 0))]
        inputs = [
            0,
            1,
            -1,
            2**31 - 1,
            2**31,
            2**63 - 1,
            2**63,
            self.random.getrandbits(64),
            self.random.getrandbits(64),
        ]
        inputs += self.random.sample(near, min(len(near), 12))
        return f"{self.unsigned} x = a, y = b; {body}", inputs


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
