"""For each kernel in `kernels`, a launch and the result that it must give, worked out here in Python.

Floating-point inputs are small integers or dyadic fractions wherever that makes every order of evaluation exact.
"""

import math
import struct
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Protocol

Extent = tuple[int, int, int]


class Device(Protocol):
    """The interpreter or a GPU, with one module loaded."""

    output: list[str]

    def allocate(self, contents: bytes) -> int: ...
    def read(self, address: int, size: int) -> bytes: ...
    def write_variable(self, name: str, contents: bytes) -> None: ...
    def launch(
        self, name: str, grid: Extent, block: Extent, arguments: Sequence[bytes], shared_bytes: int = 0
    ) -> None: ...


class WrongResultError(Exception):
    pass


class Array:
    """Device memory with elements of one of `struct`'s types."""

    def __init__(self, device: Device, code: str, values: Sequence[float]) -> None:
        self.device, self.layout = device, struct.Struct(f"<{len(values)}{code}")
        self.address = device.allocate(self.layout.pack(*values))

    def expect(self, wanted: Sequence[float], tolerance: float = 0) -> None:
        found = self.layout.unpack(self.device.read(self.address, self.layout.size))
        for index, (actual, right) in enumerate(zip(found, wanted, strict=True)):
            if not abs(actual - right) <= tolerance * abs(right):
                raise WrongResultError(f"element {index} is {actual}, not {right}")


class Launcher:
    def __init__(self, device: Device, name: str) -> None:
        self.device, self.name = device, name

    def array(self, code: str, values: Sequence[float]) -> Array:
        return Array(self.device, code, values)

    def __call__(
        self, grid: int | Extent, block: int | Extent, *arguments: Array | bytes | float, shared: int = 0
    ) -> None:
        """An `int` is passed as C's, a `float` likewise, and an array by its address."""

        def encode(argument: Array | bytes | float) -> bytes:
            if isinstance(argument, Array):
                return struct.pack("<Q", argument.address)
            if isinstance(argument, int | float):
                return struct.pack("<i" if isinstance(argument, int) else "<f", argument)
            return argument

        blocks, threads = ((it, 1, 1) if isinstance(it, int) else it for it in (grid, block))
        self.device.launch(self.name, blocks, threads, [encode(argument) for argument in arguments], shared)


CASES: dict[str, Callable[[Launcher], None]] = {}


def case(function: Callable[[Launcher], None]) -> Callable[[Launcher], None]:
    CASES[function.__name__] = function
    return function


def numbers(count: int, seed: int, low: int = -50, high: int = 50) -> list[int]:
    states = accumulate(range(count), lambda state, _: (state * 6364136223846793005 + 1) % 2**64, initial=seed)
    return [low + (state >> 24) % (high - low + 1) for state in states][1:]


@case
def axpy(run: Launcher) -> None:
    x, y = numbers(96, 1), numbers(96, 2)
    run(3, 32, 90, 2.5, run.array("f", x), result := run.array("f", y))
    result.expect([y[i] + 2.5 * x[i] * (i < 90) for i in range(96)])


@case
def grid_stride(run: Launcher) -> None:
    a, b, result = numbers(100, 1), numbers(100, 2), run.array("d", [0] * 101)
    run(2, 16, struct.pack("<Q", 100), run.array("d", a), run.array("d", b), result)
    result.expect([*(a[i] - 2 * b[i] for i in range(100)), 0])


@case
def reduction(run: Launcher) -> None:
    values, sums = numbers(100, 3), run.array("i", [0, 0])
    run(2, 64, run.array("i", values), sums, 100, shared=256)
    sums.expect([sum(values[:64]), sum(values[64:])])


@case
def warp_sum(run: Launcher) -> None:
    a, b, total = numbers(100, 4), numbers(100, 5), run.array("f", [1])
    run(2, 64, run.array("f", a), run.array("f", b), total, 100)
    total.expect([1 + sum(x * y for x, y in zip(a, b, strict=True))])


@case
def matrix_product(run: Launcher) -> None:
    a, b, product = numbers(256, 6), numbers(256, 7), run.array("f", [0] * 256)
    run((2, 2, 1), (8, 8, 1), run.array("f", a), run.array("f", b), product, 16)
    product.expect([sum(a[i * 16 + k] * b[k * 16 + j] for k in range(16)) for i in range(16) for j in range(16)])


@case
def matrix_vector(run: Launcher) -> None:
    starts = list(accumulate(numbers(20, 8, 0, 9), initial=0))
    columns, values, x = numbers(starts[-1], 9, 0, 19), numbers(starts[-1], 10), numbers(20, 11)
    inputs = [run.array("i", starts), run.array("i", columns), run.array("f", values), run.array("f", x)]
    run(1, 32, *inputs, y := run.array("f", [9] * 20), 20)
    y.expect([sum(values[i] * x[columns[i]] for i in range(starts[row], starts[row + 1])) for row in range(20)])


@case
def transpose(run: Launcher) -> None:
    values, result = numbers(13 * 10, 12), run.array("f", [0] * 130)
    run((2, 2, 1), (8, 8, 1), run.array("f", values), result, 13, 10)
    result.expect([values[y * 13 + x] for x in range(13) for y in range(10)])


@case
def histogram(run: Launcher) -> None:
    data, bins = numbers(500, 13, 0, 255), run.array("I", [0] * 64)
    run(2, 96, run.array("B", data), 500, bins)
    bins.expect([sum(byte // 4 == index for byte in data) for index in range(64)])


@case
def scan(run: Launcher) -> None:
    values, sums = numbers(192, 14), run.array("i", [0] * 192)
    run(1, 192, run.array("i", values), sums)
    sums.expect(list(accumulate(values)))


@case
def stencil(run: Launcher) -> None:
    values, result = numbers(12 * 7, 15), run.array("f", [0] * 84)
    run((2, 2, 1), (8, 4, 1), run.array("f", values), result, 12, 7)
    inside = {y * 12 + x for x in range(1, 11) for y in range(1, 6)}
    result.expect(
        [sum(values[i + d] for d in (-1, 1, -12, 12)) / 4 - values[i] if i in inside else 0 for i in range(84)]
    )


@case
def convolution(run: Launcher) -> None:
    values, weights, result = numbers(40, 16), [0.5, -1, 3, 0.25, 2], run.array("f", [0] * 40)
    run.device.write_variable("weights", struct.pack("<5f", *weights))
    run(2, 32, run.array("f", values), result, 40)
    result.expect([sum(weights[k] * values[i + k] for k in range(5)) if i < 36 else 0 for i in range(40)])


@case
def struct_arguments(run: Launcher) -> None:
    values = numbers(16, 17)
    points = run.array("f", values)
    run(1, 8, struct.pack("<b3x2f4xdh6xQ", 1, 3, -4, 1.5, 7, points.address), struct.pack("<b", -5))
    moved = [(1.5 * (y + 4) - 5, 1.5 * (x - 3)) for x, y in zip(values[0:14:2], values[1:14:2], strict=True)]
    points.expect([*(number for point in moved for number in point), *values[14:]])


@case
def recursion(run: Launcher) -> None:
    run(1, 9, 8, row := run.array("I", [0] * 9))
    row.expect([math.comb(8, k) for k in range(9)])


@case
def vectors(run: Launcher) -> None:
    a, b, result = numbers(64, 18), numbers(32, 19), run.array("f", [0] * 64)
    run(2, 8, run.array("f", a), run.array("f", b), result)
    rows = ((*a[4 * i : 4 * i + 4], *b[2 * i : 2 * i + 2]) for i in range(16))
    result.expect([number for x, y, z, w, p, q in rows for number in (x * p, y * q, z + p, w - q)])


@case
def mandelbrot(run: Launcher) -> None:
    def escape(point: complex) -> int:
        orbit = accumulate(range(5), lambda z, _: z * z + point, initial=0j)
        return next((count for count, z in enumerate(orbit) if z.real**2 + z.imag**2 > 4), 6)

    run(5, 12, image := run.array("B", [0] * 60), 0.25, 6)
    image.expect([escape(complex(x / 4 - 2, y / 4)) for y in range(5) for x in range(12)])


@case
def bitonic_sort(run: Launcher) -> None:
    values = numbers(64, 20)
    run(1, 64, keys := run.array("i", values))
    keys.expect(sorted(values))


@case
def local_array(run: Launcher) -> None:
    values, medians = numbers(72, 21, -30000, 30000), run.array("h", [0] * 8)
    run(1, 8, run.array("h", values), medians, 9)
    medians.expect([sorted(values[start : start + 9])[4] for start in range(0, 72, 9)])


@case
def compaction(run: Launcher) -> None:
    values, result, count, largest = (
        numbers(32, 22),
        run.array("i", [1] * 32),
        run.array("i", [0]),
        run.array("i", [-99]),
    )
    run(1, 32, run.array("i", values), result, count, largest)
    kept = [value for value in values if value % 3 == 0]
    result.expect(kept + [1] * (32 - len(kept)))
    count.expect([len(kept)])
    largest.expect([max(values)])


@case
def hashing(run: Launcher) -> None:
    def mix(x: int) -> int:
        x = (x ^ x >> 31) * 0x9E3779B97F4A7C15 % 2**64
        return (x << 17 | x >> 47) % 2**64

    keys, buckets = [key**2 for key in numbers(16, 23, 0, 2**32 - 1)], run.array("I", [0] * 16)
    run(1, 16, run.array("Q", keys), buckets, 1009)
    hashes = [mix((mix(key) + index) % 2**64) for index, key in enumerate(keys)]
    buckets.expect([(it >> 32) % 1009 + it % 2**32 // 10 for it in hashes])


@case
def bodies(run: Launcher) -> None:
    values, pull = numbers(44, 24, 1, 20), run.array("f", [0] * 11)
    run(1, 11, run.array("f", values), pull, 11)
    places, masses = [values[start : start + 3] for start in range(0, 44, 4)], values[3::4]
    pairs = list(zip(places, masses, strict=True))
    pull.expect([sum(mass / math.hypot(math.dist(own, place), 1) for place, mass in pairs) for own in places], 1e-5)


@case
def dispatch(run: Launcher) -> None:
    values, result = numbers(16 * 40, 25), run.array("i", [0] * 640)
    values[0:640:40], values[1:640:40] = range(16), [index // 4 for index in range(16)]
    run(1, 16, run.array("i", values), result)
    for start in range(0, 640, 40):
        kind, step, operand = values[start] & 3, values[start + 1] & 1, values[start + 2]
        index, value = {0: (1, -operand if step else 2 * operand), 1: (2, operand >> 2), 3: (3, 7)}.get(
            kind, (2, operand)
        )
        values[start + index] = value
    result.expect(values)


@case
def printing(run: Launcher) -> None:
    run(1, 3, run.array("d", [0, 2.5, 0]), struct.pack("<q", -(2**40)))
    if (text := "".join(run.device.output)) != "thread 1 of -1099511627776: 2.50!\n":
        raise WrongResultError(f"it printed {text!r}")
