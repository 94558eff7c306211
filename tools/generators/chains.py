"""Loops in a row and within one another, each of which starts from what the others leave.

Most are simple enough to be deleted, unrolled, vectorized or turned into block operations. All arithmetic is unsigned.
"""

from random import Random

from generators.program import program

FUNCTIONS = 30
VARIABLES = ("v0", "v1", "v2", "v3")
ARRAYS = ("bytes", "halves", "words", "others")
PRELUDE = """\
static u8 bytes[48]; static u16 halves[48]; static u32 words[48], others[48];
APART void fill(u32 seed) {
  for (int i = 0; i < 48; i++) bytes[i] = halves[i] = words[i] = (others[i] = seed = seed * 69069 + 1) >> 7;
}
APART u64 digest(u64 v0, u64 v1, u64 v2, u64 v3) {
  u64 sum = ((v0 * 31 + v1) * 31 + v2) * 31 + v3;
  for (int i = 0; i < 48; i++) sum = sum * 33 + (bytes[i] ^ halves[i] * 3u ^ words[i] * 5 ^ others[i] * 7);
  return sum;
}
"""


class Function:
    def __init__(self, random: Random) -> None:
        self.random, self.counters = random, list[str]()
        self.uses_memory = random.random() < 0.6

    def count(self) -> str:
        """From 1 to 32."""
        source = self.random.choice(("a", "b", *VARIABLES, *self.counters))
        return self.random.choice((f"(({source} & {self.random.choice((3, 31))}) + 1)", *"1248", "19", "32"))

    def statement(self, index: str) -> str:
        pick = self.random.choice
        x, y = self.random.sample(VARIABLES, 2)
        amount = pick(("1u", "3u", "-1u", "256u", "a", y, f"(u32){pick(self.counters)}"))
        forms = [f"{x} += {amount};"] * 6 + [
            f"{x} = {amount} + {index};",
            f"{x} = {x} * 3u + {amount};",
            f"{x} ^= {amount};",
            f"{{ u64 t = {x}; {x} = {y}; {y} = t; }}",
            f"if ({pick(('b', y, index))} & 1) {x} += {amount};",
        ]
        to, source = (f"{pick(ARRAYS)}[{index} + {pick((0, 0, 1, 8))}]" for _ in range(2))
        with_memory = [
            f"{to} = {pick(('0', amount))};",
            f"{to} = {source};",
            f"{to} = {source} + {amount};",
            f"{x} += {source};",
            f"{x} = {source};",
            f"{x} = {source} > {x} ? {source} : {x};",
            f"{pick(ARRAYS)}[{pick(('5', 'a & 7'))}] += {amount};",
        ]
        return pick(forms + with_memory * 2 * self.uses_memory)

    def loop(self, depth: int) -> str:
        pick, count, i = self.random.choice, self.count(), f"i{len(self.counters)}"
        self.counters.append(i)
        parts = [
            self.loop(depth + 1) if depth < 2 and self.random.random() < 0.15 else self.statement(i)
            for _ in range(pick((1, 1, 2, 3)))
        ]
        if self.random.random() < 0.1:
            parts.insert(self.random.randrange(len(parts) + 1), f"if ({i} == (b & 15)) break;")
        body, limit = f"{{ {' '.join(parts)} }}", f"n{i}"
        forms = [
            f"{i} = {limit}; do {body} while (--{i});",
            f"{i} = 0; do {body} while (++{i} {pick(('<', '!='))} {limit});",
            f"for ({i} = 0; {i} {pick(('<', '<=', '!='))} {limit}; {i}++) {body}",
            f"for ({i} = {pick(('0', '2', 'b & 3'))}; {i} < {limit}; {i} += {pick('123')}) {body}",
            f"for ({i} = {limit}; {i} > 0; {i}--) {body}",
        ]
        return f"{{ u32 {limit} = {count}; {pick(forms)} }}"

    def write(self) -> tuple[str, list[int]]:
        pick = self.random.choice
        loops = [self.loop(0) for _ in range(pick((2, 3, 4)))]
        starts = ("0", "1", "a", "b", "-7")
        variables = [f"{pick(('u8', 'u16', 'u32', 'u32', 'u64'))} {name} = {pick(starts)};" for name in VARIABLES]
        counters = [f"{pick(('u8', 'int', 'int', 'unsigned', 'long'))} {name} = 0;" for name in self.counters]
        results = ", ".join(pick((name, name, "0", pick(self.counters))) for name in VARIABLES)
        body = " ".join([*variables, *counters, "fill(a);", *loops, f"return digest({results});"])
        return body, [0, 1, 6, 31, 2**32 - 3]


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
