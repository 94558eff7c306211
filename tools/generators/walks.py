"""Loops with pointers, signed counters, negative steps, invariant tests and stores to places that stay the same."""

from random import Random

from generators.program import program

FUNCTIONS = 24
VARIABLES = ("v0", "v1", "v2")
ARRAYS = {"bytes": "s8", "halves": "u16", "words": "u32", "others": "u32", "wide": "u64"}
PRELUDE = """\
static s8 bytes[160]; static u16 halves[160]; static u32 words[160], others[160], total, grid[12][12]; static u64 wide[160];
APART void fill(u32 seed) {
  total = seed;
  for (int i = 0; i < 160; i++) wide[i] = bytes[i] = halves[i] = words[i] = (others[i] = seed = seed * 69069 + 1) >> 7;
  for (int i = 0; i < 144; i++) grid[i / 12][i % 12] = i;
}
APART u64 digest(u64 sum) {
  for (int i = 0; i < 160; i++) sum = sum * 33 + (bytes[i] ^ halves[i] * 3u ^ words[i] * 5 ^ others[i] * 7 ^ wide[i]);
  for (int i = 0; i < 144; i++) sum = sum * 3 + grid[i / 12][i % 12];
  return sum + total;
}
APART u32 *hidden(u32 *pointer) { return pointer; }
static __attribute__((noinline)) u32 peek(void) { return total; }
"""


class Function:
    """Counters stay within 12 of zero, and indexes count from the middle of an array."""

    def __init__(self, random: Random) -> None:
        self.random, self.count = random, 0
        self.declarations = list[str]()

    def fresh(self, kind: str, start: str) -> str:
        self.count += 1
        self.declarations.append(f"{kind} n{self.count} = {start};")
        return f"n{self.count}"

    def place(self, counters: list[str], cursors: list[str]) -> str:
        pick = self.random.choice
        i, j = pick(counters), pick([*counters, "m", "3"])
        index = pick(
            (i, i, f"-{i}", f"{i} + 1", f"2 * {i}", f"{i} - {j}", f"3 * {i} + {j}", f"(s8)({i} + 120) / 2", f"{i} * k")
        )
        element = f"({pick(list(ARRAYS))} + 80)[{index}]"
        fixed = ("total", "*p", "*q", "p[1]", "own[1]", "own[b & 1]", "words[80]", f"(words + 80)[{j}]")
        walked = [f"{it}[{pick(('0', '0', '1', '-1'))}]" for it in cursors] * 3
        return pick([element] * 3 + [pick(fixed)] * 3 + [f"p[{index}]", f"grid[{i} & 7][{j} & 7]", *walked])

    def statement(self, counters: list[str], cursors: list[str], depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(14 if depth < 3 else 9)
        x, place = pick(VARIABLES), self.place(counters, cursors)
        value = pick((x, "a", "7", pick(counters), self.place(counters, cursors), self.place(counters, cursors)))
        value = pick(
            (
                value,
                value,
                f"(u32){value} + (u32)b",
                f"(u64){value} * {pick(counters)}",
                f"(u32)a * (u32)b - (u32){value}",
            )
        )
        if roll < 4:
            return f"{place} {pick(('=', '=', '+=', '^='))} (u64)({value});"
        if roll < 8:
            return f"{x} {pick(('=', '+=', '+=', '-=', '^=', '|='))} (u64)({pick((value,) * 12 + ('peek()',))});"
        test = pick(
            (
                "a & 1",
                "b > 5",
                "m < 0",
                f"{place} & 1",
                f"{pick(counters)} {pick(('<', '==', '>'))} {pick(('m', '0', '2'))}",
                f"{x} & 2",
            )
        )
        if roll == 8:
            return f"if ({test}) {pick(('break', 'break', 'continue', 'goto out'))};"
        if roll < 12:
            arms = [self.statement(counters, cursors, depth + 2) for _ in range(2)]
            return f"if ({test}) {{ {arms[0]} }}" + pick(("", f" else {{ {arms[1]} }}"))
        return self.loop(counters, depth + 1)

    def loop(self, outer: list[str], depth: int) -> str:
        pick = self.random.choice
        i = self.fresh(pick(("int", "int", "int", "long", "s8", "s16", "s64")), "0")
        low, high = pick(("0", "0", "-3", "m", "1")), pick(("8", "3", "n", "n", "n + 1"))
        if outer and self.random.random() < 0.4:
            low, high = pick(((f"{outer[-1]} / 2", high), (low, f"{outer[-1]} / 2")))
        step, is_down = pick("11123"), self.random.random() < 0.4
        starts, steps, cursors = [f"{i} = {high if is_down else low}"], [f"{i} {'+-'[is_down]}= {step}"], []
        test = f"{i} {pick(('>', '>='))} {low}" if is_down else f"{i} {pick(('<', '<='))} {high}"
        for array in self.random.sample(list(ARRAYS), pick((0, 1, 1, 2))):
            cursors.append(self.fresh(f"{ARRAYS[array]} *", array))
            starts.append(f"{cursors[-1]} = {array} + 80 + {pick(('0', 'm', '2'))}")
            stride = pick((1, 1, -1, 2, -2))
            steps.append(f"{cursors[-1]} += {stride}")
            self.results.append(f"({cursors[-1]} - {array})")
            if step == "1" and not is_down and low == "0" and high in ("8", "n") and self.random.random() < 0.7:
                test = f"{cursors[-1]} {pick(('!=', '<' if stride > 0 else '>'))} {starts[-1].split('= ')[1]} + {stride} * {high}"
        self.results.append(i)
        body = " ".join(self.statement([*outer, i], cursors, depth) for _ in range(pick((1, 1, 2, 3, 4))))
        return f"for ({', '.join(starts)}; {test}; {', '.join(steps)}) {{ {body} }}"

    def write(self) -> tuple[str, list[int]]:
        pick = self.random.choice
        self.results = [*VARIABLES, "own[0]", "own[1]"]
        loops = [self.loop([], 0) for _ in range(pick((1, 2, 3)))]
        pointers = (
            "words + 80",
            "words + 81",
            "hidden(words + 80)",
            "hidden(others + 80)",
            "(a & 2 ? words : others) + 80",
        )
        start = "fill(a); int n = b % 9, m = (int)(a % 7) - 3, k = (int)(b & 3) - 1;"
        other = pick((*pointers, "&total", "own", "hidden(&total)"))
        start += f" u32 own[2] = {{a, 1}}, *p = {pick(pointers)}, *q = {other};"
        variables = [f"{pick(('u8', 's16', 'u32', 's32', 'u64'))} {name} = {pick('01ab')};" for name in VARIABLES]
        seen = " ".join(f"sum = sum * 31 + {it};" for it in self.results if self.random.random() < 0.5)
        return " ".join(
            [start, *variables, *self.declarations, *loops, f"out:; u64 sum = 0; {seen} return digest(sum);"]
        ), [0, 1, 6, 17, 2**32 - 3]


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
