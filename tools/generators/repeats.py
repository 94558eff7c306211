"""The same few expressions and loads again and again, in branches, loops and blocks with variables of their own."""

from random import Random

from generators.program import program

FUNCTIONS = 30
PRELUDE = """\
typedef struct Node { struct Node *next; u32 x; u16 y; u8 z[2]; } Node;
static Node nodes[4]; static u32 total; static u32 *kept;
APART void fill(u32 a) {
  total = 0; kept = &total;
  for (int i = 0; i < 4; i++) nodes[i] = (Node){nodes + (i + (a | 1)) % 4, a + i, i, {a, 3}};
}
APART u64 digest(u64 sum) {
  for (Node *n = nodes; n < nodes + 4; n++) sum = sum * 31 + n->x + n->y * 3 + n->z[0] * 5 + n->z[1] + (n->next - nodes);
  return sum + total;
}
static __attribute__((noinline)) u32 get(const Node *n) { return n->x; }
static __attribute__((noinline)) void set(Node *n, u32 y) { n->y = y; }
static __attribute__((noinline)) Node *step(Node *n) { return n->next; }
static __attribute__((noinline)) u32 square(u32 x) { return x * x; }
APART void bump(void) { ++*kept; }
static Node *same(Node *n) { return n; }
"""
VARIABLES = ("v0", "v1", "v2", "v3")


class Function:
    def __init__(self, random: Random) -> None:
        self.random, pick = random, random.choice
        members = ("x", "x", "y", "z[0]", "z[v0 & 1]")
        self.places = [
            pick(
                (
                    *[
                        f"{pick(('p->', 'p->', 'q->', 'p->next->', 'nodes[1].', 'own.', 'nodes[v1 & 3].'))}{pick(members)}"
                    ]
                    * 5,
                    "total",
                    "*r",
                    "cell",
                )
            )
            for _ in range(3)
        ]
        self.terms = [*VARIABLES, *self.places, *self.places]
        for _ in range(4):
            x, y = pick(self.terms), pick((*self.terms, "1", "5"))
            self.terms += [
                pick(
                    (
                        *[f"(({pick(('u32', 'u64'))}){x} {pick('++--*&^|')} {y})"] * 5,
                        f"(s8){x}",
                        f"square({x})",
                        "get(p)",
                        f"((u32){x} / ((u32){y} | 1))",
                    )
                )
            ] * 3
        self.tests = [
            pick(
                (
                    f"{pick(self.terms)} & {pick('124')}",
                    f"{pick(self.terms)} {pick(('<', '==', '>='))} {pick(self.terms)}",
                    "p == q",
                    "a & 1",
                )
            )
            for _ in range(3)
        ]
        self.labels = ["l0", "l1"]

    def statement(self, depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(20 if depth < 3 else 13)
        term, test = pick(self.terms), pick(self.tests)
        if roll < 6:
            return f"{pick((*VARIABLES, 'sum', 'sum'))} {pick(('=', '^=', '+='))} (u64){term};"
        if roll < 9:
            return f"{pick(self.places)} = {pick((term, term, '0', '7'))};"
        if roll < 11:
            return pick(
                (
                    "p = p->next;",
                    "p = step(p);",
                    "q = p;",
                    "p = same(q);",
                    "q = &own;",
                    "p->next = q->next;",
                    "r = &p->x;",
                    "r = &cell;",
                    "bump();",
                    f"set(q, {term});",
                    "*q = *p;",
                    "own = *p;",
                    "kept = &cell;",
                    "kept = &q->x;",
                )
            )
        if roll == 11:
            return f"if ({test} && fuel-- > 0) goto l{pick('01')};"
        if roll == 12:
            return f"{self.labels.pop()}:;" if self.labels else f"if ({test}) return digest({term});"
        if roll < 17:
            return f"if ({test}) {{ {self.block(depth + 1, 3)} }} {pick(('', 'else '))}{{ {self.block(depth + 1, 2)} }}"
        if roll == 17:
            return f"switch ({term} & 3) {{ case 0: {self.block(3, 2)} case 1: {self.block(3, 2)} break; case 2: {self.block(3, 1)} }}"
        body = self.block(depth + 1, 4)
        return pick((f"while ({test} && fuel-- > 0) {{ {body} }}", f"do {{ {body} }} while (fuel-- > 0 && fuel & 3);"))

    def block(self, depth: int, most: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, most)))

    def write(self) -> tuple[str, list[int]]:
        pick = self.random.choice
        names = " ".join(
            f"{pick(('u8', 's16', 'u32', 'u32', 's32', 'u64'))} {it} = {pick('ab01')};" for it in VARIABLES
        )
        start = "fill(a); int fuel = 14; u64 sum = 0;"
        start += " Node own = nodes[2], *p = nodes + (a & 3), *q = nodes + (b & 3); u32 cell = b, *r = &total;"
        body = self.block(0, 9)
        labels = "".join(f"{it}:;" for it in self.labels)
        end = f"return digest(sum + v0 * 3u + v1 + {pick(self.terms)} + cell);"
        return (
            f"{start} {names} {body} {labels} {end}",
            [0, 1, 2, 7, -4, 0x8A7B6C5D4E3F2115],
        )


def generate(seed: int) -> str:
    random = Random(seed)
    return program(PRELUDE, [Function(random).write() for _ in range(FUNCTIONS)])
