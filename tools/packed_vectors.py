#!/usr/bin/env python3
"""Checks the P extension against a folder of encodings and test vectors.

encodings.tsv has the columns mnemonic, xlen (32, 64 or both), operands, reads_rd, rv32_pairs, match and mask.
vectors-rv32.tsv and vectors-rv64.tsv have mnemonic, rd_before, rs1, rs2_or_imm, rs3, rd_after, ov and note, in hexadecimal
with - for an absent operand. A note v0.9.4=RD/OV gives the result in that version of the draft.
"""

import argparse
import csv
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from random_programs import BUILD, Failure, run, use_test_tools

Row = dict[str, str]

FIELDS = {"rd": 7, "rs1": 15, "rs2": 20, "rs3": 27}
# Between them, each bit of each field is set once and clear once. Pairs take the even register below.
REGISTERS = [{"rd": 10, "rs1": 21, "rs2": 12, "rs3": 19}, {"rd": 21, "rs1": 10, "rs2": 19, "rs3": 12}]
IRREGULAR = {"add64": "uadd64", "sub64": "usub64", "rev8.h": "rev8h", "sraiw.u": "sraw_u", "kslliw": "ksllw"}
IMMEDIATE_FORM = re.compile(r"^(sra|srl|k?sll|bitrev|wext|fsr)i")

RUNTIME = r"""
typedef unsigned long long u64;
struct row { u64 rd, rs1, rs2, rs3, result; int ov, line; };

static long system_call(long number, long a, const void *b, long c) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = a, a2 __asm__("a2") = c;
  register const void *a1 __asm__("a1") = b;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

/* Prints the row's line number if it is wrong. A result of fewer bytes than a register is sign-extended in it. */
__attribute__((noipa)) static void check(const struct row *row, u64 result, int size, int ov) {
  u64 mask = size > 4 || sizeof(long) > 4 ? -1ull : 0xffffffff;
  if (((size > 4 ? result : (u64)(int)result) ^ row->result) & mask || ov != row->ov) {
    char text[7] = "      \n";
    for (int at = 5, line = row->line; line; line /= 10) text[at--] = '0' + line % 10;
    system_call(64, 1, text, 7);
  }
}

/* All of libgcc that emulation needs. */
int LEADING_ZEROS(unsigned long x) {
  int count = 8 * sizeof x;
  for (volatile unsigned long rest = x; rest; rest >>= 1) count--;
  return count;
}

#define CHECK(row, call) \
  do { __rv_clrov(); __auto_type result = call; check(row, result, sizeof result, __rv_rdov()); } while (0)

void run(void);
void _start(void) {
  __asm__ volatile(".option push; .option norelax; la gp,__global_pointer$; .option pop");
  run();
  system_call(93, 0, 0, 0);
}
"""


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [{**row, "line": str(line)} for line, row in enumerate(csv.DictReader(file, delimiter="\t"), 2)]


def intrinsic(mnemonic: str) -> str:
    return "__rv_" + IRREGULAR.get(mnemonic, IMMEDIATE_FORM.sub(r"\1", mnemonic).replace(".", "_"))


def has_immediate(encoding: Row) -> bool:
    return "imm" in encoding["operands"]


def call(encoding: Row, operands: Row) -> str:
    """The intrinsic on the text of its operands. They go in the order of their fields, after any accumulator."""
    used = encoding["operands"] + (",rs2" if has_immediate(encoding) else "")
    names = ["rd"] * int(encoding["reads_rd"]) + [name for name in ("rs1", "rs2", "rs3") if name in used]
    return f"{intrinsic(encoding['mnemonic'])}({', '.join(operands[name] for name in names)})"


def constants(row: Row) -> Row:
    columns = {"rd": "rd_before", "rs1": "rs1", "rs2": "rs2_or_imm", "rs3": "rs3"}
    return {name: "0" if row[column] == "-" else f"0x{row[column]}" for name, column in columns.items()}


@dataclass(frozen=True)
class Machine:
    """One XLEN and one version of the draft."""

    rgcc: Path
    xlen: int
    is_old: bool
    encodings: dict[str, Row]

    def compile(self, flags: Sequence[str], source: str, work: Path) -> None:
        (work / "p.c").write_text(source)
        arch = f"-march=rv{self.xlen}imcp_zpsfoperand_zbpbo{'_xtheadse' if self.is_old else ''}"
        run([self.rgcc, f"--target=riscv{self.xlen}-linux-gnu", arch, "-w", "-fno-pie", *flags, "p.c"], work)

    def initializer(self, row: Row) -> str:
        old = re.fullmatch(r"v0\.9\.4=(\w+)/(\d)", row["note"]) if self.is_old else None
        result, overflow = old.groups() if old else (row["rd_after"], row["ov"])
        return f"{{{', '.join(constants(row).values())}, 0x{result}, {overflow}, {row['line']}}}"

    def function(self, name: str, rows: Sequence[Row], folds: bool) -> str:
        """Checks the rows of one instruction. The compiler sees the operands only if it is to fold them."""
        encoding = self.encodings[rows[0]["mnemonic"]]
        hidden = {field: f"row->{field}" for field in FIELDS}
        if folds:
            body = "".join(f"CHECK(row++, {call(encoding, constants(row))});\n" for row in rows)
        elif has_immediate(encoding):
            values = sorted({constants(row)["rs2"] for row in rows})
            cases = (f"case {it}: CHECK(row, {call(encoding, {**hidden, 'rs2': it})}); break;\n" for it in values)
            body = f"for (; row < end; row++) switch (row->rs2) {{\n{''.join(cases)}}}"
        else:
            body = f"for (; row < end; row++) CHECK(row, {call(encoding, hidden)});"
        return (
            f"static const struct row {name}_rows[] = {{{', '.join(map(self.initializer, rows))}}};\n"
            f"__attribute__((noipa)) void {name}(const struct row *row, const struct row *end) {{\n{body}\n}}\n"
        )

    def wrong_rows(self, rows: Iterable[Row], level: str, folds: bool, work: Path) -> set[str]:
        """The line numbers of the rows that come out wrong under emulation."""
        groups: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            groups[f"test_{row['mnemonic'].replace('.', '_')}"].append(row)
        calls = "".join(f"{name}({name}_rows, {name}_rows + {len(own)});\n" for name, own in groups.items())
        functions = "".join(self.function(name, own, folds) for name, own in groups.items())
        leading_zeros = f"-DLEADING_ZEROS=__clz{'si' if self.xlen == 32 else 'di'}2"
        flags = [level, leading_zeros, "-fmd-emulate", "-static", "-nostdlib", "-o", "p"]
        self.compile(flags, f"{RUNTIME}{functions}void run(void) {{\n{calls}}}\n", work)
        return set(run([f"qemu-riscv{self.xlen}", "./p"], work).split())

    def sample(self, encoding: Row, registers: dict[str, int], immediate: int) -> tuple[str, int]:
        """One line of assembly, and the word that it has to be."""
        word, texts = int(encoding["match"], 16), []
        for name in encoding["operands"].split(","):
            if name in FIELDS:
                is_pair = self.xlen == 32 and name in encoding["rv32_pairs"].split(",")
                value = registers[name] & ~is_pair
            else:
                value = immediate % (1 << int(name.removeprefix("imm")))
            texts.append(f"x{value}" if name in FIELDS else str(value))
            word |= value << FIELDS.get(name, 20)
        return f"{encoding['mnemonic']} {','.join(texts)}", word

    def wrong_encodings(self, work: Path) -> list[str]:
        operands = list(zip(REGISTERS, (0b101010, 0b010101), strict=True))
        samples = [self.sample(encoding, *it) for encoding in self.encodings.values() for it in operands]
        self.compile(["-c"], "".join(f'__asm__(".text; {text}");\n' for text, _ in samples), work)
        run(["riscv64-linux-gnu-objcopy", "-O", "binary", "-j", ".text", "p.o", "p.bin"], work)
        code = (work / "p.bin").read_bytes()
        words = (int.from_bytes(code[4 * index :][:4], "little") for index in range(len(samples)))
        pairs = zip(samples, words, strict=True)
        return [f"{text} is {word:#010x}, not {wanted:#010x}" for (text, wanted), word in pairs if word != wanted]


def check(arguments: argparse.Namespace, xlen: int, work: Path) -> int:
    """Prints what is wrong for one XLEN, and returns how much that is."""
    encodings = {
        it["mnemonic"]: it for it in read(arguments.folder / "encodings.tsv") if it["xlen"] in ("both", str(xlen))
    }
    rows = read(arguments.folder / f"vectors-rv{xlen}.tsv")
    new, old = (Machine(arguments.rgcc.resolve(), xlen, is_old, encodings) for is_old in (False, True))
    faults = new.wrong_encodings(work)
    print(f"RV{xlen}: {len(encodings)} encodings, {len(faults)} wrong words", *faults, sep="\n  ")
    changed = {row["mnemonic"] for row in rows if row["note"].startswith("v0.9.4=")}
    count = len(faults)
    for title, machine, chosen, folds in (
        ("0.9.11", new, rows, False),
        ("0.9.4", old, [row for row in rows if row["mnemonic"] in changed], False),
        ("as constants", new, rows[:: arguments.fold_every], True),
    ):
        wrong = machine.wrong_rows(chosen, arguments.level, folds, work)
        faults = [f"line {row['line']}: {row['mnemonic']}" for row in chosen if row["line"] in wrong]
        print(f"RV{xlen}, {title}: {len(chosen)} rows, {len(faults)} wrong", *faults, sep="\n  ")
        count += len(faults)
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rgcc", type=Path, default=BUILD / "release/rgcc")
    parser.add_argument("--level", default="-O2", help="write --level=-O0")
    parser.add_argument("--fold-every", type=int, default=7, help="also give every Nth row as constants")
    arguments = parser.parse_args()
    use_test_tools()
    try:
        with tempfile.TemporaryDirectory() as work:
            return int(sum(check(arguments, xlen, Path(work)) for xlen in (32, 64)) > 0)
    except (Failure, OSError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
