#!/usr/bin/env python3
"""Extracts the messages of all three programs from the Rust sources, and keeps po/ in step with them.

update: writes po/rgcc.pot and merges it into each catalog.
check:  fails if the template is stale, or a catalog is invalid or has other placeholders than its template.
"""

import argparse
import ast
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

STRING = r'"(?:[^"\\]|\\.)*"'
COMMENT_OR_LITERAL = re.compile(rf"""(//[^\n]*)|r(#*)".*?"\2|'(?:[^'\\]|\\.)'|{STRING}""", re.DOTALL)
MACRO = re.compile(rf'\b(?:msg|translatable)!\(\s*({STRING})|\bmsg_plural!\([^"]*({STRING}),\s*({STRING})', re.DOTALL)
# In these tables the help is a row's last string.
TABLE = re.compile(r"^(flags|switches|warnings)! \{$(.*?)^\}", re.DOTALL | re.MULTILINE)
ROW_ENDS = {"flags": r"\s*=>", "switches": ";", "warnings": ";"}
# clap takes its help from documentation comments.
COMMAND_LINE = re.compile(
    r"(?:^///[^\n]*\n)*#\[derive\([^)]*\b(?:Parser|Subcommand|Args)\b.*?^\}", re.DOTALL | re.MULTILINE
)
PLACEHOLDER = re.compile(r"\{\d\}")
HEADER = r"""# The messages of rgcc, rgcc-md and rgcc-dg. tools/messages.py writes this file.
msgid ""
msgstr ""
"Project-Id-Version: rgcc\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"""


@dataclass
class Entry:
    """A message of a template or a catalog. `english` is its wording, or its singular and plural."""

    english: tuple[str, ...]
    translations: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    def text(self) -> str:
        lines = [f"#: {name}" for name in self.files]
        # gettext can check this notation, unless a brace stands for itself.
        if PLACEHOLDER.search(self.english[-1]) and not re.search("[{}]", PLACEHOLDER.sub("", self.english[-1])):
            lines.append("#, csharp-format")
        for keyword, text in zip(["msgid", "msgid_plural"], self.english, strict=False):
            lines.append(f"{keyword} {json.dumps(text, ensure_ascii=False)}")
        lines += ['msgstr ""'] if len(self.english) == 1 else ['msgstr[0] ""', 'msgstr[1] ""']
        return "\n".join(lines) + "\n"


def unquote(literal: str) -> str:
    """Rust's escapes and gettext's are Python's, but for the blanks after an escaped end of line."""
    return str(ast.literal_eval(re.sub(r"\\\n\s*", "", literal).replace("\n", r"\n")))


def messages_in(source: str) -> Iterator[tuple[str, ...]]:
    code = COMMENT_OR_LITERAL.sub(lambda match: "" if match[1] else match[0], source)
    for match in MACRO.finditer(code):
        yield tuple(unquote(literal) for literal in match.groups() if literal)
    for name, rows in TABLE.findall(code):
        for literal, is_last in re.findall(f"({STRING})({ROW_ENDS[name]})?", rows):
            if is_last:
                yield (unquote(literal),)
    for item in COMMAND_LINE.findall(source):
        for comment in re.findall(r"(?:^ */// .*\n)+", item, re.MULTILINE):
            yield (" ".join(comment.replace("///", "").split()).removesuffix("."),)


def extract(root: Path) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for path in sorted((root / "src").rglob("*.rs")):
        for english in dict.fromkeys(messages_in(path.read_text(encoding="utf-8"))):
            if re.search("[A-Za-z]", english[0]):
                entries.setdefault(english[0], Entry(english)).files.append(path.relative_to(root).as_posix())
    return list(entries.values())


def gettext(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read(path: Path) -> list[Entry]:
    """Leaves out the header, and fuzzy entries, which rgcc ignores."""
    entries = []
    for paragraph in gettext("msgattrib", "--no-obsolete", "--no-fuzzy", "--no-wrap", path).split("\n\n")[1:]:
        strings = re.findall(rf"^(msgid|msgstr)\S* ((?:{STRING}\s*)+)", paragraph, re.MULTILINE)
        texts = [(keyword, "".join(map(unquote, re.findall(STRING, literals)))) for keyword, literals in strings]
        english = tuple(text for keyword, text in texts if keyword == "msgid")
        entries.append(Entry(english, [text for keyword, text in texts if keyword == "msgstr"]))
    return entries


def update(root: Path) -> None:
    template = root / "po/rgcc.pot"
    template.write_text("\n".join([HEADER, *(entry.text() for entry in extract(root))]), encoding="utf-8")
    for catalog in sorted((root / "po").glob("*.po")):
        gettext("msgmerge", "--quiet", "--update", "--backup=none", "--no-wrap", "--no-location", catalog, template)


def faults(root: Path) -> Iterator[str]:
    current, recorded = (
        {entry.english for entry in entries} for entries in (extract(root), read(root / "po/rgcc.pot"))
    )
    for english in sorted(current ^ recorded):
        yield f"po/rgcc.pot is stale: {english[0]!r} is {'new' if english in current else 'gone'}; run tools/messages.py update"
    for catalog in sorted((root / "po").glob("*.po")):
        for entry in read(catalog):
            wanted = set(PLACEHOLDER.findall(entry.english[-1]))
            if any(text and set(PLACEHOLDER.findall(text)) != wanted for text in entry.translations):
                yield f"po/{catalog.name}: the placeholders differ in the translation of {entry.english[0]!r}"
        gettext("msgfmt", "--check", "--statistics", "--verbose", "--output-file=/dev/null", catalog)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["update", "check"])
    parser.add_argument("--root", type=Path, default=Path(__file__).parent.parent, help="the folder of src and po")
    arguments = parser.parse_args()
    status = 0
    try:
        if arguments.action == "update":
            update(arguments.root)
        for fault in faults(arguments.root):
            print(fault, file=sys.stderr)
            status = 1
    except (OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
