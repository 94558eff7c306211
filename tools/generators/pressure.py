"""More live values than registers, across calls, loops, early returns, shared tails and inline assembly."""

from random import Random

from generators.program import program

FUNCTIONS = 8
PRELUDE = """\
static u32 trail, cells[16];
APART u32 note(u32 value) { return trail = trail * 31 + value; }
static __attribute__((noinline)) u32 leaf(u32 x, u32 y) { return x * 5 + y; }
static __attribute__((noinline))
u64 many(u32 a, u64 b, float c, u8 d, u64 e, s16 f, u32 g, float h, u64 i, u32 j, u64 k) {
  return a + b * 3 + (s32)c + d * 5 + e * 7 + f + g * 9 + (s32)h + (i ^ k * 3) + j;
}
#if defined __riscv
#define ADD "add"
#elif defined __mips__
#define ADD "addu"
#endif
#ifdef ADD
#define TIED(x, y) __asm__(ADD " %0,%0,%1" : "+r"(x) : "r"(y))
#define EARLY(x, y, z) __asm__("xor %0,%1,%2\\n" ADD " %0,%0,%1" : "=&r"(x) : "r"(y), "r"(z))
#define BOTH(x, y, z) __asm__(ADD " %0,%0,%4\\nxor %1,%1,%4" : "=&r"(x), "=r"(y) : "0"(y), "1"(x), "r"(z + 1))
#else
#define TIED(x, y) x += y
#define EARLY(x, y, z) x = (y ^ z) + y
#define BOTH(x, y, z) do { u32 s = z + 1, t = x; x = y + s; y = t ^ s; } while (0)
#endif
#ifdef __riscv
#define SPOIL __asm__ volatile("li s1,1; li s2,2; li a0,3; li a5,4; li t0,5; li t1,6; li ra,7" \\
  ::: "s1", "s2", "a0", "a5", "t0", "t1", "ra")
#else
#define SPOIL __asm__ volatile("" ::: "memory")
#endif
"""


class Function:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = [f"w{it}" for it in range(random.choice((3, 6, 14, 30)))]
        self.others = [f"x{it}" for it in range(random.choice((1, 4, 12)))]
        self.reals = [f"r{it}" for it in range(random.choice((1, 3, 18)))]

    def integer(self) -> str:
        return self.random.choice(self.words + self.others)

    def simple(self) -> str:
        pick = self.random.choice
        (u, v, w), (x, y, z) = self.random.sample(self.words, 3), (self.integer() for _ in range(3))
        r, s = pick(self.reals), pick(self.reals)
        constant = pick(("0x12345678u", "0xfedcba9876543210u", "4096u", "7u"))
        return pick(
            (
                *[f"{x} = ({pick(('u32', 'u64'))}){y} {pick('+-*^')} {pick((z, constant))};"] * 5,
                f"{x} += (u64){y} {pick(('<<', '>>'))} ({z} & 63);",
                f"{x} = {y};",
                f"{x} = {constant};",
                f"{{ u32 t = {u}; {u} = {v}; {v} = {w}; {w} = t; }}",
                f"{x} = {y} < {z} ? {u} : {x};",
                f"{x} ^= note({y});",
                f"{u} = leaf({x}, {y});",
                f"cells[{u} & 15] = {y};",
                f"{x} ^= cells[{pick((3, f'{u} & 15'))}];",
                f"{x} = many({', '.join(pick(self.reals) if at in (2, 7) else self.integer() for at in range(11))});",
                f"{r} = (u8){x} - {s};",
                f"{u} += (s32){r};",
                f"{{ float t = {r}; {r} = {s}; {s} = t; }}",
                f"TIED({u}, {v});",
                f"EARLY({u}, {pick((u, v))}, {w});",
                f"BOTH({u}, {v}, {w});",
                "SPOIL;",
                f"{u} = {v} / ({w} | 1);",
                f"{x} += (u64){u} * {v};",
            )
        )

    def statement(self, depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(16 if depth < 3 else 11)
        test = f"{self.integer()} & {pick('1248')}"
        test = pick((test, test, f"__builtin_expect(!!({test}), {pick('01')})"))
        if roll < 11:
            return self.simple()
        if roll < 13:
            tail = pick(("", self.block(3, 2)))
            return f"if ({test}) {{ {self.block(depth + 1, 3)} {tail} }} else {{ {self.block(depth + 1, 2)} {tail} }}"
        if roll == 13:
            x, jump = self.integer(), pick(("goto out", "goto again", f"return note({self.integer()})"))
            return f"if (({test}) && {x} % 4 == 1) {jump};"
        return f"for (int i = {self.integer()} & 3; i >= 0; i--) {{ {self.block(depth + 1, 6)} }}"

    def block(self, depth: int, most: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, most)))

    def write(self) -> tuple[str, list[int]]:
        pick = self.random.choice
        parts = [pick(("", "if (a == 1) return b;", "if (b & 1) return leaf(a, b);")), "int fuel = 3;"]
        parts += [f"u32 {it} = {pick(('a', 'b', '9', 'cells[2]'))} * {at + 1}u;" for at, it in enumerate(self.words)]
        parts += [
            f"{pick(('u64', 'u64', 's8', 'u16'))} {it} = {pick('ab')} * {at + 3};" for at, it in enumerate(self.others)
        ]
        parts += [f"float {it} = (u8)(a + {at});" for at, it in enumerate(self.reals)]
        parts += [self.block(0, 8), "again: if (fuel-- < 0) goto out;", self.block(0, 12), "out:; u64 sum = trail;"]
        parts += [f"sum = sum * 31 + {it};" for it in self.words + self.others + [f"(s32){it}" for it in self.reals]]
        return " ".join([*parts, "return sum;"]), [0, 1, 6, 0x8A7B6C5D4E3F2117, -3]


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
