"""What PTX's arithmetic computes. A value is always the unsigned integer that its bits spell."""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

from ptx.syntax import PtxError

Operation = Callable[..., int]
SINGLE, DOUBLE = struct.Struct("<f"), struct.Struct("<d")
ORDERS: dict[str, Callable[[float, float], bool]] = {
    "eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge,
    "lo": operator.lt, "ls": operator.le, "hi": operator.gt, "hs": operator.ge,
}  # fmt: skip
ROUNDINGS: dict[str, Callable[[float], int]] = {"rzi": math.trunc, "rmi": math.floor, "rpi": math.ceil, "rni": round}


class Type:
    """One of `.pred`, `.b32`, `.s8`, `.f64` and their kin."""

    def __init__(self, name: str) -> None:
        self.bits = 1 if name == "pred" else int(name[1:])
        self.mask = (1 << self.bits) - 1
        self.is_float = name[0] == "f"
        self.sign = 1 << (self.bits - 1) if name[0] == "s" else 0

    def integer(self, bits: int) -> int:
        return ((bits & self.mask) ^ self.sign) - self.sign

    def real(self, bits: int) -> float:
        layout = SINGLE if self.bits == 32 else DOUBLE
        return float(layout.unpack((bits & self.mask).to_bytes(layout.size, "little"))[0])

    def encode(self, number: float) -> int:
        try:
            return int.from_bytes((SINGLE if self.bits == 32 else DOUBLE).pack(number), "little")
        except OverflowError:
            return self.encode(math.copysign(math.inf, number))

    def encode_exact(self, number: Fraction) -> int:
        """Rounds once. For single precision, an inexact double is first made odd, so that it is no tie."""
        try:
            nearest = float(number)
        except OverflowError:
            nearest = math.inf if number > 0 else -math.inf
        if self.bits == 32 and nearest != number and DOUBLE.pack(nearest)[0] % 2 == 0:
            nearest = math.nextafter(nearest, math.inf if number > nearest else -math.inf)
        return self.encode(nearest)


def quotient(a: int, b: int) -> int:
    if b == 0:
        raise PtxError("division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def divide(a: float, b: float) -> float:
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def extreme(choose: Callable[..., float]) -> Callable[[float, float], float]:
    return lambda a, b: (
        b if math.isnan(a) else a if math.isnan(b) else choose(a, b, key=lambda it: (it, math.copysign(1, it)))
    )


FLOAT_OPERATIONS: dict[str, Callable[..., float]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": divide, "neg": operator.neg, "abs": abs,
    "min": extreme(min), "max": extreme(max),
    "copysign": lambda sign, size: math.copysign(size, sign),
    "rcp": lambda x: divide(1, x),
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan,
    "rsqrt": lambda x: divide(1, math.sqrt(x)) if x >= 0 else math.nan,
    "sin": lambda x: math.sin(x) if math.isfinite(x) else math.nan,
    "cos": lambda x: math.cos(x) if math.isfinite(x) else math.nan,
    "ex2": lambda x: math.inf if x > 200 else 2.0**x,
    "lg2": lambda x: math.log2(x) if x > 0 else -math.inf if x == 0 else math.nan,
}  # fmt: skip
# These read no more than the low bits of their operands.
WRAPPING_OPERATIONS: dict[str, Operation] = {
    "add": operator.add, "sub": operator.sub, "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "not": operator.invert, "neg": operator.neg, "mov": lambda a: a,
}  # fmt: skip
INTEGER_OPERATIONS: dict[str, Operation] = {
    "min": min, "max": max, "abs": abs, "div": quotient, "rem": lambda a, b: a - b * quotient(a, b),
    "popc": int.bit_count,
}  # fmt: skip


def is_type(word: str) -> bool:
    return word == "pred" or (word[0] in "bsuf" and word[1:].isdigit())


def operation(opcode: str, modifiers: list[str]) -> Operation:
    """The function from an instruction's sources to its result."""
    types = [Type(word) for word in modifiers if is_type(word)]
    if not types or {"ftz", "sat", "cc", "rz", "rm", "rp"} & set(modifiers):
        raise PtxError("the interpreter lacks this instruction")
    if opcode == "cvt":
        return conversion(types[0], types[1], modifiers[0])
    if opcode == "setp":
        return comparison(types[0], modifiers[0])
    if opcode == "selp":
        return lambda a, b, holds: (a if holds else b) & types[0].mask
    if types[0].is_float and opcode != "mov":
        return float_operation(opcode, types[0])
    return integer_operation(opcode, modifiers, types[0])


def float_operation(opcode: str, kind: Type) -> Operation:
    def fused(*bits: int) -> int:
        a, b, c = map(kind.real, bits)
        if not (math.isfinite(a) and math.isfinite(b)):
            return kind.encode(a * b + c)
        if not math.isfinite(c):
            return kind.encode(c)
        exact = Fraction(a) * Fraction(b) + Fraction(c)
        return kind.encode_exact(exact) if exact else kind.encode(a * b + c)

    if opcode == "fma":
        return fused
    if opcode not in FLOAT_OPERATIONS:
        raise PtxError("the interpreter lacks this instruction")
    compute = FLOAT_OPERATIONS[opcode]
    return lambda *bits: kind.encode(compute(*map(kind.real, bits)))


def integer_operation(opcode: str, modifiers: list[str], kind: Type) -> Operation:
    mask, bits, integer = kind.mask, kind.bits, kind.integer
    if wrapping := WRAPPING_OPERATIONS.get(opcode):
        return lambda *values: wrapping(*values) & mask
    if compute := INTEGER_OPERATIONS.get(opcode):
        return lambda *values: compute(*map(integer, values)) & mask
    match opcode:
        case "mul" | "mad":
            shift, width = bits if "hi" in modifiers else 0, (1 << 2 * bits) - 1 if "wide" in modifiers else mask
            return lambda a, b, c=0: ((integer(a) * integer(b) >> shift) + c) & width
        case "shl":
            return lambda a, count: a << min(count & 0xFFFFFFFF, bits) & mask
        case "shr":
            return lambda a, count: integer(a) >> min(count & 0xFFFFFFFF, bits) & mask
        case "shf":
            return funnel_shift("l" in modifiers, "wrap" in modifiers)
        case "clz":
            return lambda a: bits - (a & mask).bit_length()
        case "brev":
            return lambda a: int(f"{a & mask:0{bits}b}"[::-1], 2)
        case "bfe":
            return lambda a, start, length: bit_field(kind, a, start & 255, length & 255)
        case "prmt" if len(modifiers) == 1:
            return permute
    raise PtxError("the interpreter lacks this instruction")


def funnel_shift(is_left: bool, wraps: bool) -> Operation:
    def shift(low: int, high: int, count: int) -> int:
        count = count & 31 if wraps else min(count, 32)
        return (high << 32 | low & 0xFFFFFFFF) >> (32 - count if is_left else count) & 0xFFFFFFFF

    return shift


def bit_field(kind: Type, value: int, start: int, length: int) -> int:
    field = kind.integer(value) >> start & (1 << length) - 1
    sign = 1 << length >> 1 if kind.sign else 0
    return ((field ^ sign) - sign) & kind.mask


def permute(low: int, high: int, selector: int) -> int:
    source, result = (high & 0xFFFFFFFF) << 32 | low & 0xFFFFFFFF, 0
    for index in range(4):
        choice = selector >> 4 * index
        byte = source >> 8 * (choice & 7) & 255
        result |= (255 * (byte >> 7) if choice & 8 else byte) << 8 * index
    return result


def comparison(kind: Type, name: str) -> Operation:
    if not kind.is_float:
        order, mask, sign = ORDERS[name], kind.mask, kind.sign
        return lambda a, b: order(a & mask ^ sign, b & mask ^ sign)

    def compare(left: int, right: int) -> int:
        a, b = kind.real(left), kind.real(right)
        if math.isnan(a) or math.isnan(b):
            return name == "nan" or name.endswith("u")
        return name == "num" or (name != "nan" and ORDERS[name[:2]](a, b))

    return compare


def conversion(to: Type, source: Type, rounding: str) -> Operation:
    """An integer result is extended to 64 bits, since its register may be wider than its type."""

    def to_integer(bits: int) -> int:
        number = source.real(bits)
        whole = 0 if math.isnan(number) else ROUNDINGS[rounding](max(-1e30, min(number, 1e30)))
        return max(-to.sign, min(whole, to.mask - to.sign))

    def to_whole(bits: int) -> int:
        number = source.real(bits)
        return to.encode(math.copysign(ROUNDINGS[rounding](number), number) if math.isfinite(number) else number)

    if not to.is_float:
        read = to_integer if source.is_float else source.integer
        return lambda bits: to.integer(read(bits)) & (1 << 64) - 1
    if not source.is_float:
        return lambda bits: to.encode_exact(Fraction(source.integer(bits)))
    return to_whole if rounding in ROUNDINGS else lambda bits: to.encode(source.real(bits))


def atomic_update(name: str, kind: Type) -> Operation:
    """The function from the old value and the operands to the new value."""
    match name:
        case "exch":
            return lambda _, new: new
        case "cas":
            return lambda old, expected, new: new if old == expected & kind.mask else old
        case "inc":
            return lambda old, limit: 0 if old >= limit & kind.mask else old + 1
        case "dec":
            return lambda old, limit: limit if old == 0 or old > limit & kind.mask else old - 1
    return float_operation(name, kind) if kind.is_float else integer_operation(name, [], kind)
