"""Small functions that call one another with constants, addresses, structs, function pointers and unnamed arguments."""

from dataclasses import dataclass
from random import Random

from generators.program import program

FUNCTIONS = 16
HELPERS = 22
INTEGERS = ("u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64")
STRUCTS = ("Small", "Pair", "Mixed", "Large")
TYPES = (*INTEGERS, *STRUCTS, "Pointer", "Pointer", "Pointer", "Pointer", "Step", "double")
PRELUDE = """\
#include <stdarg.h>
typedef struct { u8 x; s16 y; } Small;
typedef struct { u32 x; u64 y; } Pair;
typedef struct { u16 x; u32 y; float real; } Mixed;
typedef struct { u32 x, gap[5]; u64 y; } Large;
typedef u32 *Pointer;
typedef u32 (*Step)(u32);
static u32 g0[2] = {3, 4}, g1[2], g2[2] = {7}, g3[2] = {9, 1}, g4[2], spare[2];
static Pointer kept = spare;
static u32 twice(u32 x) { return 2 * x; }
static u32 peek(u32 x) { return x + g0[1]; }
static u32 poke(u32 x) { return g1[x & 1] += x; }
static Step const steps[] = {twice, peek, poke, twice};
"""


@dataclass
class Helper:
    name: str
    result: str
    params: list[str]
    unnamed: list[str]


class Function:
    def __init__(self, random: Random, callees: list[Helper], params: list[str]) -> None:
        self.random, self.callees, self.calls = random, callees, 0
        self.names = [(kind, f"p{at}") for at, kind in enumerate(params) if random.random() < 0.85]

    def named(self, *kinds: str) -> list[str]:
        return [name for kind, name in self.names if kind in kinds]

    def pointer(self) -> str:
        return self.random.choice(["own", f"g{self.random.choice('0112234')}", *self.named("Pointer") * 3])

    def place(self) -> str:
        pick = self.random.choice
        members = [f"{name}.{pick('xy')}" for name in self.named(*STRUCTS)]
        return pick([f"{pick((self.pointer(),) * 8 + ('kept',))}[{pick(('0', '1', 'sum & 1'))}]"] * 3 + members)

    def value(self, kind: str) -> str:
        pick = self.random.choice
        if kind == "Pointer":
            return pick((self.pointer(),) * 5 + (f"(sum & 1 ? {self.pointer()} : {self.pointer()})",))
        if kind == "Step":
            return pick(["twice", "peek", "poke", "steps[sum & 3]", *self.named(kind) * 3])
        if kind in STRUCTS:
            return pick([f"({kind}){{.x = {self.value('u32')}, .y = {self.value('u32')}}}", *self.named(kind) * 2])
        if kind == "double":
            return pick(["2.0", "(double)(u8)sum", *self.named(kind)])
        return f"({kind}){pick(['0', '1', '-1', '200', 'sum', self.place(), *self.named(*INTEGERS) * 2])}"

    def call(self, callee: Helper, fuel: str) -> str:
        self.calls += 1
        return f"{callee.name}({', '.join([fuel, *map(self.value, callee.params + callee.unnamed)])})"

    def use(self, kind: str, value: str) -> str:
        if kind == "void" or self.random.random() < 0.15:
            return f"(void){value};"
        seen = {"Pointer": "it[0]++", "Step": "it(5)", "double": "(s32)it"}.get(kind, "it")
        return f"{{ {kind} it = {value}; sum = sum * 3 + {'it.x + it.y' if kind in STRUCTS else seen}; }}"

    def statement(self, depth: int) -> str:
        pick, roll = self.random.choice, self.random.randrange(16 if depth < 2 else 12)
        if roll < 5 and self.callees and self.calls < 3:
            callee = pick(self.callees)
            return self.use(callee.result, self.call(callee, pick(("0", "1", "2", "sum & 1"))))
        if roll < 8:
            kind = pick([kind for kind, _ in self.names] + ["u32"])
            return self.use(kind, self.value(kind))
        if roll < 11:
            return f"{self.place()} {pick(('=', '^='))} {self.value('u32')};"
        if roll == 11:
            return f"kept = {pick(('g1', 'g2', 'spare'))};"
        if roll < 14:
            return f"if ({self.value(pick(INTEGERS))} {pick(('& 1', '> 1', '== 0'))}) {{ {self.block(depth + 1, 2)} }}"
        if roll == 14:
            return f"for (int i = 0; i < 2; i++) {{ {self.block(depth + 1, 2)} }}"
        size, made = f"({self.value('u8')} & 3) + 2", pick(("own[size]", "*own = __builtin_alloca(4 * size)"))
        return f"{{ u32 size = {size}, {made}; own[0] = sum; own[1] = 6; {self.block(depth + 1, 2)} }}"

    def block(self, depth: int, most: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, most)))


def define(random: Random, helper: Helper, callees: list[Helper]) -> str:
    pick, body = random.choice, Function(random, callees, helper.params)
    params = ["int fuel", *(f"{kind} p{at}" for at, kind in enumerate(helper.params))]
    parts = ["u64 sum = 1; u32 own[2] = {5, 8};"]
    if helper.unnamed:
        parts.append(f"va_list list; va_start(list, {params[-1].split()[-1]});")
        parts += [body.use(kind, f"va_arg(list, {kind})") for kind in helper.unnamed] + ["va_end(list);"]
    parts.append(body.block(0, 4))
    if random.random() < 0.25:
        again = body.call(helper, "fuel - 1")
        last = f"return {pick(('', 'sum +', 'sum *')) * (helper.result in INTEGERS)} {again};"
        parts.append(f"if (fuel > 0) {body.use(helper.result, again) if helper.result == 'Pointer' else last}")
    if helper.result != "void":
        result = (
            pick(["g1", "g3", *body.named("Pointer") * 2]) if helper.result == "Pointer" else body.value(helper.result)
        )
        parts.append(f"return {result}{' + sum' * (helper.result in INTEGERS)};")
    kind = pick(("static", "static", "static inline", "", *["static __attribute__((noinline))"] * 3))
    params += ["..."] * bool(helper.unnamed)
    return f"{kind} {helper.result} {helper.name}({', '.join(params)}) {{ {' '.join(parts)} }}\n"


def generate(seed: int) -> str:
    random, helpers, text = Random(seed), list[Helper](), PRELUDE
    pick = random.choice
    for number in range(HELPERS):
        params = [pick(TYPES) for _ in range(pick((0, 1, 2, 2, 3, 4, 10)))]
        unnamed = [pick(TYPES[4:]) for _ in range(pick((0, 0, 0, 0, 0, 0, 2, 7)))]
        helper = Helper(f"h{number}", pick((*TYPES, "void", "void")), params + ["u32"] * bool(unnamed), unnamed)
        text += define(random, helper, helpers[: number // 2])
        helpers.append(helper)
    bodies = [Function(random, helpers, []).block(0, 8) for _ in range(FUNCTIONS)]
    start, end = "u64 sum = a; u32 own[2] = {a, b};", "return sum + own[0] * 3 + own[1] + g1[0];"
    return program(text, [(f"{start} {body} {end}", [0, 1, 0x8A7B6C5D4E3F2117, -2]) for body in bodies])
