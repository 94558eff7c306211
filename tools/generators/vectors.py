"""GNU vector types: arithmetic, comparisons, shuffles, conversions and lanes, in memory and across calls."""

from random import Random

from generators.program import program

FUNCTIONS = 24


def prelude() -> str:
    shapes = [(bits, size * 8 // bits) for bits in (8, 16, 32, 64) for size in (4, 8, 16, 32) if size * 8 >= bits]
    types = [
        f"typedef {sign}{bits} {sign}{bits}x{count} __attribute__((vector_size({bits * count // 8})));\n"
        for bits, count in shapes
        for sign in "us"
    ]
    calls = [
        f"static __attribute__((noinline)) u{b}x{n} mix{b}x{n}(u{b}x{n} x, int k, u{b}x{n} y)"
        f" {{ return x - y + (u{b})k; }}\n"
        for b, n in shapes
    ]
    return (
        "".join(types + calls)
        + """\
#define CONVERT __builtin_convertvector
static u8 pool[128];
APART void fill(u64 a, u64 b) {
  for (int i = 0; i < 128; i++) pool[i] = i & 32 ? b >> i % 8 * 8 : (a = a * 69069 + b) >> 9;
}
APART u64 digest(const void *bytes, int count) {
  u64 sum = 0;
  while (count--) sum = sum * 33 + ((const u8 *)bytes)[count];
  return sum;
}
"""
    )


class Function:
    def __init__(self, random: Random) -> None:
        self.random, self.size = random, random.choice((4, 8, 8, 16, 16, 32))
        self.widths = [bits for bits in (8, 16, 32, 64) if bits <= self.size * 8]
        self.widths = random.sample(self.widths, random.choice((1, 2)))

    def value(self, bits: int, depth: int) -> str:
        pick, count = self.random.choice, self.size * 8 // bits
        u, s = f"u{bits}x{count}", f"s{bits}x{count}"

        def lanes(choices: list[str]) -> str:
            return ", ".join(pick(choices) for _ in range(count))

        if depth == 0:
            return pick(
                [f"({u})v{pick('012')}"] * 6
                + [
                    f"({u}){{{lanes(['0', '1', '-1', '128', '77'])}}}",
                    f"({u}){{{lanes(['a', 'b', '3'])}}}",
                    f"(({u}){{0}} + (u{bits}){pick(('a', '5', '-1', '0'))})",
                ]
            )
        x, y = self.value(bits, depth - 1), self.value(pick(self.widths), pick((0, depth - 1)))
        y, sign = f"({u}){y}", pick((u, s))
        shift = pick((str(self.random.randrange(bits)), f"(int)(b & {bits - 1})", f"({y} & {bits - 1})"))
        test = f"({u})(({sign}){x} {pick(('<', '<=', '==', '!=', '>', '>='))} ({sign}){y})"
        order = lanes([str(it) for it in range(2 * count)])
        other = pick([it for it in (8, 16, 32, 64) if 4 <= it * count // 8 <= 32])
        return (
            "("
            + pick(
                (
                    *[f"{x} {pick('+-*&|^')} {y}"] * 4,
                    f"{pick('-~')}{x}",
                    f"{x} << {shift}",
                    f"({u})(({sign}){x} >> {shift})",
                    test,
                    f"({test} & ({u})v0) | ({y} & ~{test})",
                    f"({u})(({sign}){x} {pick('/%')} {pick(('3', '4', f'({sign})(({y} & 63) + 1)'))})",
                    f"__builtin_shuffle({x}, {y})",
                    f"__builtin_shuffle({x}, {y}, ({u}){{{order}}})",
                    f"__builtin_shufflevector({x}, {y}, {order})",
                    f"CONVERT(CONVERT(({sign}){x}, {pick('us')}{other}x{count}) >> 1, {u})",
                    f"mix{bits}x{count}({x}, a, {y})",
                )
            )
            + ")"
        )

    def statement(self, kinds: list[tuple[int, int]], depth: int) -> str:
        pick, at = self.random.choice, self.random.randrange(3)
        (bits, count), v = kinds[at], f"v{at}"
        lane = pick((str(self.random.randrange(count)),) * 2 + (f"b & {count - 1}",))
        roll = self.random.randrange(10 if depth < 1 else 8)
        if roll < 4:
            return f"{v} = (u{bits}x{count}){self.value(pick(self.widths), pick((1, 1, 2)))};"
        if roll < 8:
            return pick(
                (
                    f"{v}[{lane}] {pick(('=', '^='))} {pick(('a', 'sum', '9'))};",
                    f"sum = sum * 3 + {v}[{lane}];",
                    f"sum += {self.value(bits, 1)}[{lane}];",
                    f"__builtin_memcpy(pool + {pick('0138')}, &{v}, sizeof {v});",
                    f"__builtin_memcpy(&{v}, pool + {pick('0138')}, sizeof {v});",
                )
            )
        head = pick(("if (a & 1)", "for (int i = b & 3; i; i--)"))
        return f"{head} {{ {self.statement(kinds, 1)} {self.statement(kinds, 1)} }}"

    def write(self) -> tuple[str, list[int]]:
        kinds = [(bits, self.size * 8 // bits) for bits in self.random.choices(self.widths, k=3)]
        parts = ["fill(a, b); u64 sum = 0;"]
        parts += [
            f"u{bits}x{count} v{at}; __builtin_memcpy(&v{at}, pool + {32 * at}, {self.size});"
            for at, (bits, count) in enumerate(kinds)
        ]
        parts += [self.statement(kinds, 0) for _ in range(self.random.randint(1, 4))]
        parts += [f"{{ __auto_type t = v{at}; sum = sum * 7 + digest(&t, sizeof t); }}" for at in range(3)]
        return " ".join([*parts, "return sum + digest(pool, 48);"]), [0, 1, 0x8A7B6C5D4E3F2117, -2]


def generate(seed: int) -> str:
    random = Random(seed)
    return program(prelude(), [Function(random).write() for _ in range(FUNCTIONS)])
