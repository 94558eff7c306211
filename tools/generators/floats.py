"""Floating-point code over zeros, infinities, NaNs, subnormals and the ends of the integer types.

Every NaN counts as the same result, and a conversion to an integer is made only where it is defined.
"""

import math
import struct
from collections.abc import Callable
from random import Random

from generators.program import program

FUNCTIONS = 80
MAGNITUDES = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 0.1, 0.25, 1 + 2**-23, 1 + 2**-52, 2.0**24 + 1, 2.0**31 - 1, 2.0**31,
              2.0**32, 2.0**53, 2.0**63, 2.0**-149, 2.0**-126, 2.0**127, 5e-324, 2.0**-1022, 1.7e308, 65504.0)  # fmt: skip
PRELUDE = """\
typedef union { double value; u64 bits; } Number;
static double from_bits(u64 bits) { return (Number){.bits = bits}.value; }
static u64 to_bits(double value) { return value != value ? 1 : (Number){value}.bits; }
APART double hidden(double value) { return value; }
"""
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
QUIET_RELATIONS = ("isless", "islessequal", "isgreater", "isgreaterequal", "islessgreater", "isunordered")
# Each type, and the bounds between which it takes any value. One wider than `long` would need libgcc.
INTEGERS = (("s8", "-128", "128"), ("u8", "-1", "256"), ("s16", "-32768", "32768"), ("s32", "-0x1p31", "0x1p31"),
            ("u32", "-1", "0x1p32"), ("long", "-1.0 * __LONG_MAX__", "__LONG_MAX__"),
            ("unsigned long", "-1", "2.0 * __LONG_MAX__"))  # fmt: skip


class Function:
    def __init__(self, random: Random) -> None:
        self.random, self.type = random, random.choice(("float", "double"))
        self.suffix = "f" if self.type == "float" else ""

    def number(self) -> float:
        return self.random.choice(MAGNITUDES[: self.random.choice((5, 9, None))]) * self.random.choice((1, -1))

    def constant(self) -> str:
        if self.random.random() < 0.1:
            return f"(({self.type}){self.random.choice(('__builtin_inf()', '-__builtin_inf()', '(0.0 / 0.0)'))})"
        return f"(({self.type}){self.number().hex()})"

    def operand(self, depth: int) -> str:
        return self.constant() if self.random.random() < 0.4 else self.value(depth)

    def condition(self, depth: int) -> str:
        pick, x, y = self.random.choice, self.value(depth), self.operand(depth)
        forms: list[Callable[[], str]] = [
            lambda: f"{x} {pick(RELATIONS)} {y}",
            lambda: f"!({x} {pick(RELATIONS)} {y})",
            lambda: f"{x} {pick(RELATIONS)} {y} {pick(('&&', '||'))} {x} {pick(RELATIONS)} {y}",
            lambda: f"{pick(('', '!'))}__builtin_{pick(QUIET_RELATIONS)}({x}, {y})",
            lambda: f"!!__builtin_{pick(('isnan', 'isinf', 'isfinite', 'isnormal'))}({x})",
        ]
        return pick(forms)()

    def through_integer(self, x: str) -> str:
        kind, low, high = self.random.choice(INTEGERS)
        return f"({{ {self.type} t = {x}; (double)t > {low} && (double)t < {high} ? ({kind})t : 0; }})"

    def value(self, depth: int) -> str:
        pick = self.random.choice
        if depth == 0:
            return pick("xy")
        x, y = self.value(depth - 1), self.operand(self.random.randrange(depth))
        forms: list[Callable[[], str]] = [
            lambda: f"{x} {pick('+-*/')} {y}",
            lambda: f"{x} {pick('+-*/')} {y}",
            lambda: f"{y} {pick('+-*/')} {x}",
            lambda: f"{x} {pick('+-*/')} {x}",
            lambda: f"(double){x} {pick('+-*/')} (double){y}",
            lambda: f"-{x}",
            lambda: f"(float){x}",
            lambda: f"__builtin_fabs{self.suffix}({x})",
            lambda: f"__builtin_copysign{self.suffix}({y}, {x} == {x} ? {x} : 1)",
            lambda: f"({pick(('s8', 'u16', 's32', 'u32', 'long', 'unsigned long'))})(a >> {pick((0, 20, 32))})",
            lambda: f"{x} {pick(RELATIONS)} {y} ? {x} : {y}",
            lambda: f"{x} {pick(RELATIONS)} 0 ? {pick(('-', ''))}{x} : {pick(('-', ''))}{x}",
            lambda: f"({self.condition(depth - 1)}) ? {x} : {y}",
            lambda: self.condition(depth - 1),
            lambda: self.through_integer(x),
        ]
        return f"(({self.type})({pick(forms)()}))"

    def write(self) -> tuple[str, list[int]]:
        forms: list[Callable[[], str]] = [
            lambda: f"return to_bits({self.value(self.random.choice((1, 2, 3)))});",
            lambda: f"return to_bits({self.value(2)});",
            lambda: f"if ({self.condition(1)}) y = hidden({self.value(1)}); return to_bits({self.value(1)});",
            lambda: f"for (int i = 0; i < 3 && ({self.condition(0)}); i++) x = {self.value(2)}; return to_bits(x);",
        ]
        # Known inputs make the compiler do the arithmetic.
        x = self.constant() if self.random.random() < 0.2 else "from_bits(a)"
        numbers = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, *(self.number() for _ in range(10))]
        inputs = [struct.unpack("<Q", struct.pack("<d", number))[0] for number in numbers]
        # One of these two is a signalling NaN, and which depends on the machine.
        inputs += [0x7FF8 << 48 | 1, 0xFFF4 << 48]
        return f"{self.type} x = {x}, y = from_bits(b); {self.random.choice(forms)()}", inputs


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
