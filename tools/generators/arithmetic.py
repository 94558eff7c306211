"""Checked and saturating arithmetic, rotates, bit counts, guarded operations and integers of two words."""

from random import Random

from generators.program import program

FUNCTIONS = 90
PRELUDE = """\
#ifdef __SIZEOF_INT128__
typedef unsigned __int128 ubig; typedef __int128 sbig;
#else
typedef u64 ubig; typedef s64 sbig;
#endif
#define BITS(type) (int)(8 * sizeof(type))
"""
WIDTHS = ("8", "16", "32", "32", "32", "64", "64", "big")
ENDS = (2**15, 2**16 - 1, 2**31 - 1, 2**31, -(2**31), 2**32 - 1, 2**32, 2**63, 2**63 - 1)
INPUTS = (0, 1, 2, -1, -2, 31, 32, 63, 64, 127, 128, 255, 0x8A7B6C5D4E3F2117, *ENDS)


class Function:
    def __init__(self, random: Random) -> None:
        self.random, self.widths = random, random.sample(WIDTHS, 2)
        self.names = ["a", "b"]

    def operand(self, kind: str) -> str:
        pick = self.random.choice
        constant = f"{pick(INPUTS) % 2**64:#x}u"
        return f"({kind}){pick((pick(self.names), pick(self.names), self.names[-1], self.names[-1], constant))}"

    def value(self) -> str:
        pick, width = self.random.choice, self.random.choice(self.widths)
        u, s = f"u{width}", f"s{width}"
        t = pick((u, s))
        wide = u if width in ("64", "big") else "u32"
        kinds = [pick((t, t, f"{pick('us')}{pick(self.widths)}")) for _ in range(2)]
        n, last = f"BITS({u})", f"(BITS({u}) - 1)"
        count = pick((f"(y & {last})", f"({self.random.randrange(128)} & {last})"))
        check = f"__builtin_{pick(('add', 'sub', 'mul'))}_overflow(({kinds[0]})x, ({kinds[1]})y, &r)"
        size, argument = pick((("", "(u32)x"), ("ll", "(u64)x")))
        relation, k = pick(("<", "<=", ">", ">=", "==", "!=")), pick(("0", "1", "-1", "5", "y"))
        low, high = pick((-128, 0, -32768)), pick((127, 255, 32767))
        form = pick(
            (
                f"{check} ? {pick(('-1', '0', 'x', 'r + 1u'))} : r",
                check,
                f"({check}, r)",
                f"({wide})({u})x << {count} | ({u})x >> (-{count} & {last})",
                f"({u})x >> {count} | ({wide})({u})x << (({n} - {count}) % {n})",
                f"{count} ? ({wide})x << {count} | ({u})y >> ({n} - {count}) : x",
                f"{argument} ? __builtin_{pick(('clz', 'ctz'))}{size}({argument}) : {pick(('32', '64', '0', '-1'))}",
                f"__builtin_{pick(('popcount', 'parity', 'ffs', 'clrsb'))}{size}({argument})",
                f"__builtin_bswap{pick(('16', '32', '64'))}(x)",
                f"x >> {count}",
                f"({wide})x << {count}",
                f"({wide})x {pick('+-*&|^')} y",
                f"({wide})x {pick('+-*&|^')} y",
                f"(ubig)x * (ubig)y >> {pick((n + ' % BITS(ubig)', 'BITS(ubig) / 2', '7'))}",
                "(ubig)x << BITS(ubig) / 2 | (u32)y",
                f"y > 0 ? x {pick('/%')} y : 3",
                f"x {pick('/%')} {pick(('2', '3', '7', '10', '64', '-5', '1000000007', '0x100000000'))}",
                f"x % {pick(('3', '6', '8', '100'))} == {pick('012')}",
                f"x < 0 ? -({wide})x : x",
                f"x > y ? ({wide})x - y : {pick(('0', f'({wide})y - x'))}",
                f"({u})(({wide})x + y) < ({u})x ? -1 : ({wide})x + y",
                "(x > y) - (x < y)",
                f"x {relation} y",
                f"-({wide})(x {relation} {k})",
                f"x {relation} {k} ? ({wide})x {pick('+-*')} {pick(('1', 'y'))} : {pick(('0', '1', '-1', '6', 'x', 'y'))}",
                f"x < {low} ? {low} : x > {high} ? {high} : x",
                f"x & {pick((f'({wide})x - 1', f'-({wide})x', '~y', f'~(({wide})1 << {count})', f'(({wide})1 << {count}) - 1'))}",
                f"x > -100 && x < 100 && y > -100 && y < 100 && x {pick('+-*')} y {relation} {pick((k, 'x'))}",
                "~x",
            )
        )
        return f"({{ {t} x = {self.operand(t)}, y = {self.operand(t)}, r; ({pick((t, t, 'ubig'))})({form}); }})"

    def write(self) -> tuple[str, list[int]]:
        parts = []
        for number in range(self.random.randint(1, 4)):
            parts.append(f"__auto_type v{number} = {self.value()};")
            self.names.append(f"v{number}")
        seen = [it for it in self.names[2:-1] if self.random.random() < 0.4] + self.names[-1:]
        total = " + ".join(f"(u64){it} * {2 * at + 1} + (u64)((ubig){it} >> 32 >> 31)" for at, it in enumerate(seen))
        return f"{' '.join(parts)} return {total};", [0, -1, *self.random.sample(INPUTS, 9)]


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
