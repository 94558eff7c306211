"""Switches, jumps in any direction, and tests that earlier tests decide, over values that stay in registers."""

from random import Random

from generators.program import program

FUNCTIONS = 40
HELPERS = 6
VARIABLES = ("v0", "v1", "v2", "v3")
TYPES = ("u8", "s8", "u16", "s16", "u32", "s32", "s32", "u64", "s64")
BORDERS = (-129, -128, -2, -1, 0, 0, 1, 1, 2, 3, 5, 7, 31, 127, 128, 255, 256, 2**31 - 1, -(2**31))
PRELUDE = "static u32 trail; APART u32 note(u32 value) { return trail = trail * 31 + value; }\n"


class Function:
    def __init__(self, random: Random, callees: list[str]) -> None:
        self.random, self.callees = random, callees
        self.numbers = random.sample(BORDERS, 4)
        self.labels = [f"l{number}" for number in range(random.choice((0, 1, 3)))]
        self.unplaced = list(self.labels)

    def operand(self) -> str:
        return self.random.choice((*VARIABLES, *map(str, self.numbers)))

    def condition(self, depth: int = 1) -> str:
        pick, x = self.random.choice, self.random.choice(VARIABLES)
        if depth and self.random.random() < 0.35:
            return f"({self.condition(0)} {pick(('&&', '||', '&', '|'))} {self.condition(depth - 1)})"
        relation = f"({x} {pick(('<', '<=', '>', '>=', '==', '!='))} {self.operand()})"
        return pick((relation, relation, relation, f"!{x}", f"!({x} & {pick('138')})", f"((u32){x} - 2 < 6)"))

    def value(self) -> str:
        pick, x, y = self.random.choice, self.random.choice(VARIABLES), self.operand()
        calls = [f"{name}({x}, {y})" for name in self.callees if self.random.random() < 0.3]
        return pick(
            (
                *(y, y, f"({pick(TYPES)}){x}", f"note({x})", self.condition(), *calls),
                f"({pick(('u32', 'u64'))}){x} {pick('+-*&|^')} (u32){y}",
                f"{x} {pick(('>> 1', '>> 7', '/ 4', '% 4', '& 7'))}",
                f"{x} {pick('<>')} {y} ? {x} : {y}",
                f"{self.condition()} ? {y} : {self.operand()}",
            )
        )

    def switch(self, depth: int) -> str:
        pick, result = self.random.choice, self.random.choice(VARIABLES)
        start, stride, is_table = pick(self.numbers) % 300 - 2, pick((1, 1, 1, 2, 40)), self.random.random() < 0.5
        heads = [f"case {start + stride * it}:" for it in self.random.sample(range(12), self.random.randint(1, 9))]
        if self.random.random() < 0.7:
            heads.insert(self.random.randint(0, len(heads)), "default:")
        cases = []
        for head in heads:
            cases.append(head)
            if self.random.random() < 0.85:
                cases.append(f"{result} = {pick((*self.numbers, 4, 6))};" if is_table else self.statement(depth + 2))
                cases.append(pick(("break;",) * 6 + ("",)))
        return f"switch ({pick(VARIABLES)}{pick(('', '', ' & 7', ' % 5'))}) {{ {' '.join(cases)}; }}"

    def statement(self, depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(14 if depth < 3 else 8)
        if roll < 6 or (roll == 6 and not self.labels):
            return f"{pick(VARIABLES)} = {self.value()};"
        if roll == 6:
            return f"if ({self.condition()} && fuel-- > 0) goto {pick(self.labels)};"
        if roll == 7:
            return f"{self.unplaced.pop()}:;" if self.unplaced else f"if ({self.condition()}) return {self.value()};"
        if roll < 11:
            otherwise = f" else {self.block(depth + 1)}" if roll == 10 else ""
            return f"if ({self.condition()}) {self.block(depth + 1)}{otherwise}"
        if roll < 13:
            return self.switch(depth)
        return f"while ({self.condition()} && fuel-- > 0) {self.block(depth + 1)}"

    def block(self, depth: int, most: int = 3) -> str:
        return f"{{ {' '.join(self.statement(depth) for _ in range(self.random.randint(1, most)))} }}"

    def write(self, most: int) -> str:
        """Declarations and statements, after which `sum` holds the result."""
        starts = ("a", "b", self.random.choice(("a", "0", "1")), self.random.choice(("b", "0")))
        names = " ".join(
            f"{self.random.choice(TYPES)} {it} = {start};" for it, start in zip(VARIABLES, starts, strict=True)
        )
        body, labels = self.block(0, most), "".join(f"{label}:;" for label in self.unplaced)
        return f"int fuel = 9; {names} {body} {labels} u64 sum = (((u64)v0 * 31 + v1) * 31 + v2) * 31 + v3;"


def helper(random: Random, number: int) -> str:
    """Some call themselves, last or nearly last."""
    again = f"h{number}((u8)a / 4, sum)"
    result = random.choice(
        ("sum", "sum", "v0", f"(u8)a ? {again} : sum", f"(u8)a ? {random.choice(('sum +', '3u *'))} {again} : 1")
    )
    head = f"static {random.choice(TYPES)} h{number}({random.choice(TYPES)} a, {random.choice(TYPES)} b)"
    return f"{head} {{ {Function(random, []).write(2)} return {result}; }}\n"


def generate(seed: int) -> str:
    random = Random(seed)
    helpers = "".join(helper(random, number) for number in range(HELPERS))
    functions = [Function(random, [f"h{number}" for number in range(HELPERS)]) for _ in range(FUNCTIONS)]
    bodies = [
        (f"trail = 0; {it.write(8)} return sum + trail;", [*it.numbers, it.numbers[0] + 1, 0, 4, -3])
        for it in functions
    ]
    return program(PRELUDE + helpers, bodies)
