"""Reads PTX into variables and functions. It trusts ptxas to have checked the text."""

import re
from dataclasses import dataclass, field

NAME = r"[%$A-Za-z_][\w$]*"
SPACES = ("global", "shared", "const", "local", "param", "reg")
LINE_NOISE = re.compile(
    r"//[^\n]*|/\*.*?\*/|^\s*(?:#|\.(?:version|target|address_size|file|loc)\b)[^\n]*", re.DOTALL | re.MULTILINE
)
FUNCTION = re.compile(
    rf"\s*(?:\.(?:visible|weak|extern)\s+)?\.(?:entry|func)\s*(?:\(([^)]*)\))?\s*({NAME})\s*(?:\(([^)]*)\))?[^;{{]*([;{{])"
)
STATEMENT = re.compile(rf"\s*(?:([{{}}])|({NAME})\s*:|([^;]*);)")
DECLARATOR = re.compile(rf"(?<![.\w])({NAME})\s*(?:<(\d+)>|\[(\d*)\])?")
OPERAND = re.compile(r"\s*(\{[^}]*\}|\([^)]*\)|[^,]+)\s*,?")


class PtxError(Exception):
    """The program is at fault, or uses what the interpreter lacks."""


@dataclass(eq=False)
class Variable:
    name: str
    space: str
    align: int
    width: int
    """The bytes of one element."""
    size: int
    is_external: bool = False
    initializer: list[str] = field(default_factory=list)


@dataclass
class Instruction:
    guard: str | None
    opcode: str
    modifiers: list[str]
    operands: list[str]
    scope: dict[str, Variable]
    """The variables of the innermost block, and those of the blocks around it but the function's own."""
    text: str


@dataclass
class Function:
    name: str
    results: list[Variable]
    parameters: list[Variable]
    variables: dict[str, Variable] = field(default_factory=dict)
    inner_variables: list[Variable] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    body: list[Instruction] = field(default_factory=list)


@dataclass
class Module:
    variables: list[Variable] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)


def split_operands(text: str) -> list[str]:
    return [operand.strip() for operand in OPERAND.findall(text.strip())]


def parse(text: str) -> Module:
    text, module, position = LINE_NOISE.sub("", text).rstrip(), Module(), 0
    while position < len(text):
        if head := FUNCTION.match(text, position):
            results, name, parameters, end = head.groups("")
            function, position = Function(name, parse_parameters(results), parse_parameters(parameters)), head.end()
            if end == "{":
                position = parse_body(text, position, function)
                module.functions[name] = function
        else:
            end_of_statement = text.index(";", position)
            module.variables += parse_declaration(text[position:end_of_statement])
            position = end_of_statement + 1
    return module


def parse_parameters(text: str) -> list[Variable]:
    return [variable for part in text.split(",") if part.strip() for variable in parse_declaration(part)]


def parse_declaration(text: str) -> list[Variable]:
    """Registers that are declared by a count, as in `%r<9>`, are left out: any unknown name with a `%` is one."""
    text, _, initializer = text.partition("=")
    words = re.findall(r"\.(\w+)", text)
    space = next((word for word in words if word in SPACES), None)
    if space is None:
        return []
    width = next((int(word[1:]) // 8 for word in words if re.fullmatch(r"[bsuf]\d+", word)), 1)
    align = re.search(r"\.align\s+(\d+)", text)
    elements = [element.strip() for element in initializer.strip(" \t\n{}").split(",") if element.strip()]
    return [
        Variable(
            name=found[1],
            space=space,
            align=int(align[1]) if align and "ptr" not in words else width,
            width=width,
            size=width * (1 if found[3] is None else int(found[3] or len(elements))),
            is_external="extern" in words,
            initializer=elements,
        )
        for found in DECLARATOR.finditer(text)
        if found[2] is None
    ]


def parse_body(text: str, position: int, function: Function) -> int:
    """Returns the position after the closing brace."""
    function.variables.update((variable.name, variable) for variable in function.results + function.parameters)
    scopes: list[dict[str, Variable]] = [{}]
    while scopes:
        found = STATEMENT.match(text, position)
        if found is None:
            raise PtxError(f"'{function.name}' does not end")
        (brace, label, statement), position = found.groups(), found.end()
        if brace == "{":
            scopes.append(dict(scopes[-1]))
        elif brace:
            scopes.pop()
        elif label:
            function.labels[label] = len(function.body)
        elif statement.startswith(".branchtargets"):
            function.tables[function.labels.popitem()[0]] = statement.replace(",", " ").split()[1:]
        elif statement.startswith((".callprototype", ".pragma")) or not statement:
            continue
        elif statement.startswith("."):
            declared = parse_declaration(statement)
            (scopes[-1] if len(scopes) > 1 else function.variables).update((it.name, it) for it in declared)
            function.inner_variables += declared if len(scopes) > 1 else []
        else:
            function.body.append(parse_instruction(statement, scopes[-1]))
    return position


def parse_instruction(text: str, scope: dict[str, Variable]) -> Instruction:
    text = " ".join(text.split())
    guard, rest = text[1:].split(" ", 1) if text.startswith("@") else (None, text)
    mnemonic, _, operands = rest.partition(" ")
    opcode, *modifiers = mnemonic.split(".")
    return Instruction(guard, opcode, modifiers, split_operands(operands), scope, text)
