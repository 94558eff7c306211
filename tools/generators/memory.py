"""Loads, stores and block operations that overlap in part, through pointers that may or may not be the same."""

from random import Random

from generators.program import program

FUNCTIONS = 30
HELPERS = 8
# Each member of a cell, with the number of its elements.
MEMBERS = (("bytes", 24), ("halves", 12), ("words", 6), ("wide", 3), ("signed_bytes", 24))
PRELUDE = """\
typedef struct { u32 low; u16 middle; u8 high, top; } Part;
typedef union {
  u8 bytes[24]; s8 signed_bytes[24]; u16 halves[12]; u32 words[6]; u64 wide[3]; Part parts[3];
  struct { u32 three : 3; s32 eleven : 11; u32 rest : 18; } fields;
} Cell;
static Cell near; Cell far; static Cell *kept = &far; static u32 counter;
APART u64 digest(const Cell *cell) { return (cell->wide[0] * 31 + cell->wide[1]) * 31 + cell->wide[2]; }
APART void stir(void) { kept->words[counter++ % 6] += 77; }
static Cell made(u64 a) { return (Cell){.wide = {a, ~a}}; }
static Part turned(Part part) { return (Part){part.middle, part.low, part.top, part.high}; }
"""


class Function:
    def __init__(self, random: Random, cells: list[str], helpers: int) -> None:
        self.random, self.cells, self.helpers = random, cells, helpers

    def cell(self) -> str:
        return self.random.choice(self.cells)

    def index(self, count: int) -> str:
        return self.random.choice((*[str(self.random.randrange(min(count, 5)))] * 5, f"(u32)a % {count}", "b & 1"))

    def place(self) -> str:
        pick = self.random.choice
        member, count = pick(MEMBERS)
        element, field = f"{member}[{self.index(count)}]", pick(("fields.three", "fields.eleven"))
        part = f"parts[{pick('012')}].{pick(('low', 'middle', 'high', 'top'))}"
        return f"{self.cell()}.{pick((element, element, element, part, field))}"

    def value(self) -> str:
        return self.random.choice(("0", "0x1234", "-1", "a", "b >> 8", "sum", self.place(), f"{self.place()} + a"))

    def run_of_bytes(self) -> str:
        """Stores that may be merged, or loads that may be one."""
        cell, start, count = self.cell(), self.random.randrange(17), self.random.choice((2, 3, 4, 8))
        shifts = self.random.choice((range(count), range(count)[::-1], self.random.sample(range(8), count)))
        pairs = [(f"{cell}.bytes[{start + at}]", 8 * shift) for at, shift in enumerate(shifts)]
        if self.random.random() < 0.4:
            return f"sum += {' | '.join(f'(u64){byte} << {shift}' for byte, shift in pairs)};"
        whole = self.random.choice(("a", "sum", "0x1122334455667788u"))
        stores = [f"{byte} = {whole} >> {shift};" for byte, shift in pairs]
        if self.random.random() < 0.4:
            stores.insert(self.random.randrange(count), self.statement(2))
        return " ".join(stores)

    def block_operation(self) -> str:
        pick = self.random.choice
        to, source = (f"{self.cell()}.bytes + {pick((0, 0, 1, 2, 4, 8))}" for _ in range(2))
        size = pick((1, 2, 3, 4, 8, 12, 16, "b & 15"))
        return pick(
            (
                f"__builtin_memmove({to}, {source}, {size});",
                f"__builtin_memset({to}, {pick(('0', '0x5a', '(u8)a'))}, {size});",
                f"{{ u64 t = 0; __builtin_memcpy(&t, {source}, {pick('1248')}); sum += t; }}",
                f"{{ u64 t = sum; __builtin_memcpy({to}, &t, {pick('1248')}); }}",
                f"{self.cell()} = {pick((self.cell(), self.cell(), 'made(sum)', '(Cell){0}'))};",
                f"{self.cell()}.parts[{pick('012')}] = {pick(('', 'turned'))}({self.cell()}.parts[{pick('012')}]);",
            )
        )

    def statement(self, depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(20 if depth < 2 else 16)
        if roll < 5:
            return f"{self.place()} {pick(('=', '=', '^=', '|='))} {self.value()};"
        if roll < 9:
            return f"sum = sum * 3 + {self.place()};"
        if roll < 12:
            return self.block_operation()
        if roll < 14:
            return self.run_of_bytes()
        if roll < 16:
            calls = [f"sum += h{number}(&{self.cell()}, &{self.cell()}, sum, b);" for number in range(self.helpers)]
            return pick(("stir();", f"sum += digest(&{self.cell()});", *calls))
        test = f"({self.value()}) & {pick('124')}"
        if roll < 18:
            return f"if ({test}) {{ {self.statements(depth + 1, 2)} }} else {{ {self.statements(depth + 1, 1)} }}"
        if roll < 19:
            return f"if ({test}) p = &{self.cell()};"
        return f"for (int i = {pick(('2', 'b & 3'))}; i > 0; i--) {{ {self.statements(depth + 1, 3)} }}"

    def statements(self, depth: int, most: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, most)))


def helper(random: Random, number: int) -> str:
    body = Function(random, ["(*p)", "(*q)", random.choice(("(*p)", "near", "far"))], number // 4).statements(1, 3)
    kind = random.choice(("", "__attribute__((noinline))"))
    return f"static {kind} u64 h{number}(Cell *p, Cell *q, u64 a, u64 b) {{ u64 sum = 0; {body} return sum; }}\n"


def function(random: Random) -> tuple[str, list[int]]:
    cells = random.sample(["x", "y", "near", "far"], random.randint(1, 3))
    pointers = f"Cell *p = &{random.choice(cells)}, *q = a & 1 ? &{random.choice(cells)} : &{random.choice(cells)};"
    body = Function(random, [*cells, *cells, *random.choice(([], ["(*p)"], ["(*p)", "(*q)"]))], HELPERS)
    seen = "".join(f" + digest(&{cell})" for cell in cells if random.random() < 0.6)
    escape = random.choice(("", "", "", f"kept = &{cells[0]};"))
    start = f"Cell x = made(a), y = made(b); near = far = made(5); u64 sum = 0; {pointers} {escape}"
    return f"{start} {body.statements(0, 12)} kept = &far; return sum{seen};", [0, 1, 0x8A7B6C5D4E3F2117, -2]


def generate(seed: int) -> str:
    random = Random(seed)
    helpers = "".join(helper(random, number) for number in range(HELPERS))
    return program(PRELUDE + helpers, [function(random) for _ in range(FUNCTIONS)])
