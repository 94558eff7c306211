#!/usr/bin/env python3
"""Assembles and links TriCore programs for QEMU's test board, with the runtime in tricore-runtime.

    tricore_link.py [-c] FILE.s|FILE.c|FILE.o... -o OUTPUT

$RGCC is the compiler and $RGCC_FLAGS its flags. Other flags, such as -lm and -static, are ignored. A program's own
definitions replace those of the runtime.
"""

import os
import shlex
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
RUNTIME = ROOT / "tools/tricore-runtime"
RUNTIME_FLAGS = ["-O2", "-fno-builtin", "-fno-tree-loop-distribute-patterns", "-fno-strict-aliasing"]
# start.s keeps the second megabyte of code memory for contexts, and the top of data memory for the stack.
CODE_START, CODE_BYTES = 0x8000_0000, 1 << 20
DATA_START, DATA_BYTES = 0xA100_0000, 3 << 20

MACHINE = 44
FILE_HEADER, SEGMENT_HEADER = struct.Struct("<16sHHIIIIIHHHHHH"), struct.Struct("<8I")
SECTION_HEADER, SYMBOL, RELOCATION = struct.Struct("<10I"), struct.Struct("<IIIBBH"), struct.Struct("<IIi")
SYMBOLS, RELOCATIONS, NO_BITS = 2, 4, 8
WRITABLE, ALLOCATED = 1, 2
UNDEFINED, ABSOLUTE, COMMON = 0, 0xFFF1, 0xFFF2
LOCAL, WEAK = 0, 2
ARRAYS = ("init_array", "fini_array")


class LinkError(Exception):
    """Why there is no program."""


class Section:
    def __init__(self, image: bytes, header: tuple[int, ...], names: int) -> None:
        name, self.kind, self.flags, _, self.offset, self.size, self.link, self.info, self.align, _ = header
        self.name = text_at(image, names + name)
        self.contents = b"" if self.kind == NO_BITS else image[self.offset : self.offset + self.size]
        self.address = 0


class Object:
    def __init__(self, path: Path, is_runtime: bool) -> None:
        image = path.read_bytes()
        if len(image) < FILE_HEADER.size or image[:4] != b"\x7fELF" or FILE_HEADER.unpack_from(image)[2] != MACHINE:
            raise LinkError(f"{path} is not a TriCore object")
        header = FILE_HEADER.unpack_from(image)
        start, count, names = header[6], header[12], header[13]
        headers = list(SECTION_HEADER.iter_unpack(image[start : start + count * SECTION_HEADER.size]))
        self.is_runtime = is_runtime
        self.sections = [Section(image, header, headers[names][4]) for header in headers]
        self.symbols = [
            (text_at(image, self.sections[table.link].offset + name), value, size, info >> 4, index)
            for table in self.sections
            if table.kind == SYMBOLS
            for name, value, size, info, _, index in SYMBOL.iter_unpack(table.contents)
        ]

    def address(self, value: int, index: int) -> int:
        return value if index == ABSOLUTE else self.sections[index].address + value


class Segment:
    """Memory that is filled from its start. The zeros at its end take no room in the file."""

    def __init__(self, start: int, capacity: int) -> None:
        self.start, self.end, self.capacity = start, start, capacity
        self.image = bytearray()

    def place(self, size: int, align: int, contents: bytes = b"") -> int:
        address = self.end + -self.end % max(align, 1)
        self.end = address + size
        if self.end > self.start + self.capacity:
            raise LinkError(f"the program needs more than the {self.capacity} bytes at {self.start:#x}")
        if contents:
            self.image += bytes(address - self.start - len(self.image)) + contents
        return address


def text_at(image: bytes, offset: int) -> str:
    return image[offset : image.index(0, offset)].decode(errors="replace")


def field(kind: int, value: int, place: int) -> int:
    """The bits that a relocation puts into the word at `place`."""
    distance = (value - place) >> 1
    match kind:
        case 2:  # 32ABS
            return value & 0xFFFF_FFFF
        case 3:  # 24REL. Only the call of an absent weak function is out of range, and that is not made.
            return (distance & 0xFFFF) << 16 | (distance >> 16 & 0xFF) << 8
        case 6:  # HIADJ
            return ((value + 0x8000) >> 16 & 0xFFFF) << 12
        case 7:  # LO
            return (value & 0xFFFF) << 12
        case 8:  # LO2
            return (value & 63) << 16 | (value >> 6 & 15) << 28 | (value >> 10 & 63) << 22
    raise LinkError(f"relocations of type {kind} are not supported")


class Program:
    def __init__(self, objects: list[Object]) -> None:
        self.objects = objects
        self.code, self.data = Segment(CODE_START, CODE_BYTES), Segment(DATA_START, DATA_BYTES)
        self.globals: dict[str, int] = {}
        self.place_sections()
        self.define_globals()
        self.globals["__heap_start"] = self.data.place(0, 8)
        for unit in objects:
            for table in unit.sections:
                if table.kind == RELOCATIONS and unit.sections[table.info].flags & ALLOCATED:
                    self.relocate(unit, unit.sections[table.info], table)

    def segment(self, section: Section) -> Segment:
        return self.data if section.flags & WRITABLE else self.code

    def place_sections(self) -> None:
        def place(sections: list[Section]) -> None:
            for it in sections:
                it.address = self.segment(it).place(it.size, it.align, it.contents)

        rest = [section for unit in self.objects for section in unit.sections if section.flags & ALLOCATED]
        for array in ARRAYS:
            members = [section for section in rest if section.name.startswith(f".{array}")]
            rest = [section for section in rest if section not in members]
            self.globals[f"__{array}_start"] = self.data.end
            # Those with a priority, which is part of the name, come first.
            place(sorted(members, key=lambda section: f"{section.name}~"))
            self.globals[f"__{array}_end"] = self.data.end
        place(sorted(rest, key=lambda section: section.kind == NO_BITS))

    def define_globals(self) -> None:
        """Of several definitions the program's beats the runtime's, then strong beats common beats weak."""
        best: dict[str, tuple[tuple[bool, bool, int], Object, int, int, int]] = {}
        for unit in self.objects:
            for name, value, size, binding, index in unit.symbols:
                if binding == LOCAL or index == UNDEFINED:
                    continue
                rank = (not unit.is_runtime, binding != WEAK and index != COMMON, size if index == COMMON else 0)
                if name in best and best[name][0] == rank and rank[1]:
                    raise LinkError(f"multiple definition of '{name}'")
                if name not in best or best[name][0] < rank:
                    best[name] = (rank, unit, value, size, index)
        for name, (_, unit, value, size, index) in best.items():
            self.globals[name] = self.data.place(size, value) if index == COMMON else unit.address(value, index)

    def relocate(self, unit: Object, section: Section, table: Section) -> None:
        segment = self.segment(section)
        for offset, info, addend in RELOCATION.iter_unpack(table.contents):
            name, value, _, binding, index = unit.symbols[info >> 8]
            if binding not in (LOCAL, WEAK) and name not in self.globals:
                raise LinkError(f"undefined reference to '{name}'")
            target = unit.address(value, index) if binding == LOCAL else self.globals.get(name, 0)
            place = section.address + offset
            at = slice(place - segment.start, place - segment.start + 4)
            word = int.from_bytes(segment.image[at], "little") | field(info & 0xFF, target + addend, place)
            segment.image[at] = word.to_bytes(4, "little")

    def image(self) -> bytes:
        segments, identity = (self.code, self.data), b"\x7fELF\1\1\1"
        sizes = (FILE_HEADER.size, SEGMENT_HEADER.size, len(segments), SECTION_HEADER.size, 0, 0)
        headers = FILE_HEADER.pack(identity, 2, MACHINE, 1, self.globals["_start"], FILE_HEADER.size, 0, 0, *sizes)
        offset = len(headers) + len(segments) * SEGMENT_HEADER.size
        for it in segments:
            headers += SEGMENT_HEADER.pack(1, offset, it.start, it.start, len(it.image), it.end - it.start, 7, 1)
            offset += len(it.image)
        return headers + self.code.image + self.data.image


def compile_file(rgcc: str, flags: list[str], source: Path, output: Path) -> Path:
    # The assembler is to resolve local branches itself.
    command = [rgcc, "--target=tricore-elf", f"--sysroot={RUNTIME}", *flags, "-Wa,--no-reloc", "-c", "-x", "none"]
    if subprocess.run([*command, source, "-o", output], check=False).returncode:
        raise LinkError(f"cannot compile {source}")
    return output


def runtime_objects(rgcc: str) -> list[Path]:
    """The runtime as this compiler builds it for the oldest cores. It is kept until either changes."""
    sources = sorted([*RUNTIME.glob("*.s"), *RUNTIME.glob("*.c")])
    included = [*RUNTIME.glob("**/*.h"), ROOT / "include/spim/runtime/strings.c"]
    inputs = [Path(rgcc), *sources, *included, *ROOT.glob("machine-descriptions/tricore/*")]
    stamp = zlib.crc32(repr(sorted((str(path), path.stat().st_mtime_ns) for path in inputs)).encode())
    folder = BUILD / "tricore-runtime" / f"{stamp:08x}"
    folder.mkdir(parents=True, exist_ok=True)
    objects = [folder / f"{source.stem}.o" for source in sources]
    for source, path in zip(sources, objects, strict=True):
        if not path.exists():
            compile_file(rgcc, RUNTIME_FLAGS, source, path)
    return objects


def link(arguments: list[str]) -> None:
    if "-o" not in arguments[:-1] or "RGCC" not in os.environ:
        raise LinkError(f"usage:\n{__doc__}")
    rgcc, flags = os.environ["RGCC"], shlex.split(os.environ.get("RGCC_FLAGS", ""))
    output = Path(arguments.pop(arguments.index("-o") + 1))
    inputs = [Path(word) for word in arguments if not word.startswith("-")]
    if "-c" in arguments:
        for source in inputs:
            compile_file(rgcc, flags, source, output)
        return
    with tempfile.TemporaryDirectory() as work:
        paths = [
            path if path.suffix == ".o" else compile_file(rgcc, flags, path, Path(work, f"{number}.o"))
            for number, path in enumerate(inputs)
        ]
        objects = [Object(path, is_runtime=False) for path in paths]
    objects += [Object(path, is_runtime=True) for path in runtime_objects(rgcc)]
    output.write_bytes(Program(objects).image())


if __name__ == "__main__":
    try:
        link(sys.argv[1:])
    except (LinkError, OSError) as error:
        sys.exit(f"tricore_link: {error}")
