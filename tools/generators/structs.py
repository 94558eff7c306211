"""Packed and nested structs with bit-fields and floats, which are initialized, copied, passed and returned."""

from random import Random

from generators.program import program

FUNCTIONS = 24
STRUCTS = 8
Leaves = list[tuple[str, str]]


def declare(random: Random, number: int, earlier: list[Leaves]) -> tuple[str, Leaves]:
    pick, members, leaves = random.choice, [], []
    for at in range(pick((1, 2, 2, 2, 3, 4, 7))):
        roll, bits, name = random.randrange(10), pick((8, 16, 32, 32, 64)), f"m{at}"
        kind = f"{pick('us')}{bits}"
        if roll < 4:
            members.append(f"{kind} {name} : {random.randint(1, bits)}; {pick(('',) * 6 + ('int : 0;', 'u8 : 3;'))}")
            leaves.append((f".{name}", kind))
        elif roll < 8:
            kind, count = pick((kind, kind, "float", "_Bool")), pick((0, 0, 0, 1, 3))
            members.append(f"{kind} {name}{f'[{count}]' * bool(count)};")
            leaves += [(f".{name}[{it}]", kind) for it in range(count)] or [(f".{name}", kind)]
        else:
            inner = random.randrange(number) if number else None
            members.append(f"{kind if inner is None else f'S{inner}'} {name};")
            leaves += [(f".{name}{path}", it) for path, it in ([("", kind)] if inner is None else earlier[inner])]
    attribute = pick(("", "", "packed", "packed", "packed, aligned(2)", "aligned(16)"))
    definition = f"typedef struct __attribute__(({attribute})) {{ {' '.join(members)} }} S{number};\n"
    return definition + companions(random, number, leaves), leaves


def companions(random: Random, number: int, leaves: Leaves) -> str:
    """Objects of a struct, and functions that read it, pass it on and hide its address."""
    pick, s = random.choice, f"S{number}"
    seen = " ".join(f"sum = sum * 31 + ({'s32' if kind == 'float' else 'u64'})x{path};" for path, kind in leaves)
    fillers = "".join(f"{pick(('int', 'float', 'u64'))} p{it}, " for it in range(7))
    return f"""\
static {s} g{number}[3] = {{[1] = {initializer(random, leaves, ["1", "-3", "100"])}}};
static const {s} c{number} = {initializer(random, leaves, ["1", "-3", "100"])};
static {pick(("", "__attribute__((noinline))"))} u64 seen{number}({s} x) {{ u64 sum = 0; {seen} return sum; }}
{pick(("static", "APART"))} {s} pass{number}({fillers}{s} x, {s} y) {{
  x{pick(leaves)[0]} = (u8)((int)p6 + (int)p0);
  return p5 ? x : y;
}}
APART {s} *hide{number}({s} *x) {{ return x; }}
"""


def initializer(random: Random, leaves: Leaves, values: list[str]) -> str:
    chosen = random.sample(leaves, random.randint(0, len(leaves)))
    return (
        f"{{{', '.join(f'{path} = ' + '(s8)' * (kind == 'float') + random.choice(values) for path, kind in chosen)}}}"
    )


def function(random: Random, number: int, leaves: Leaves) -> tuple[str, list[int]]:
    pick, s = random.choice, f"S{number}"
    objects = random.sample(["x", "x", "y", "(*p)", f"g{number}[1]", f"g{number}[b & 1]"], 3)

    def literal() -> str:
        return f"({s}){initializer(random, leaves, ['a', 'b', '-1', '5'])}"

    def statement(depth: int) -> str:
        (path, kind), (other, other_kind) = pick(leaves), pick(leaves)
        to, source = pick(objects), pick((*objects, f"c{number}"))
        read = f"{'(s32)' * (other_kind == 'float')}{source}{other}"
        value = f"{'(s8)' * (kind == 'float')}(u64){pick(('a', 'b', '0', '-1', '0x5555', read, read))}"
        test = f"{read} {pick(('<', '==', '>'))} {pick(('0', '-1', '5'))}"
        operator = "=" if kind == "float" else pick(("=", "=", "+=", "|=", "&=", "^="))
        return pick(
            (
                *[f"{to}{path} {operator} {value};"] * 3,
                f"sum = sum * 3 + ({'s32' if kind == 'float' else 's64'})({to}{path} {operator} {value});",
                f"sum = sum * 3 + {read};",
                f"sum = sum * 3 + ({test} {pick(('&&', '||'))} {to}{path} == {pick('015')});",
                f"{to} = {pick((source, literal(), f'a & 2 ? {source} : {to}'))};",
                f"sum += seen{number}({source});",
                f"{to} = pass{number}(1, 2, 3, 4, 5, (int)a & 1, (int)b & 7, {source}, {pick((to, literal()))});",
                *(
                    [
                        f"{pick(('if (a & 1)', 'for (int i = b & 3; i; i--)'))} {{ {statement(depth + 1)} {statement(depth + 1)} }}"
                    ]
                    * 2
                    if depth < 1
                    else []
                ),
            )
        )

    body = " ".join(statement(0) for _ in range(random.randint(2, 7)))
    pointer = pick((f"hide{number}(g{number} + 1)", "&x", f"hide{number}(&y)", "a & 4 ? &x : &y"))
    start = f"u64 sum = 0; {s} x = {literal()}, y = c{number}, *p = {pointer};"
    return f"{start} {body} return sum{''.join(f' + seen{number}({it})' for it in objects)};", [
        0,
        1,
        0x8A7B6C5D4E3F2117,
        -2,
    ]


def generate(seed: int) -> str:
    random, prelude, structs = Random(seed), "", list[Leaves]()
    for number in range(STRUCTS):
        text, leaves = declare(random, number, structs)
        prelude += text
        structs.append(leaves)
    return program(prelude, [function(random, it % STRUCTS, structs[it % STRUCTS]) for it in range(FUNCTIONS)])
