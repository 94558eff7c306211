#!/usr/bin/env python3
"""Prints the first table of docs/performance.md as an SVG chart, so that the figures have one home."""

from html import escape
from itertools import takewhile
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"
LABELS, PANEL, GAP, TOP, ROW = 110, 130, 22, 46, 20
# GCC's level lies at this share of a panel's width.
PARITY = 0.8


def read_table() -> tuple[list[str], dict[str, list[float]]]:
    lines = PAGE.read_text().splitlines()
    start = next(number for number, line in enumerate(lines) if line.startswith("|"))
    table = takewhile(lambda line: line.startswith("|"), lines[start:])
    heading, _, *rows = ([cell.strip(" *").replace("`", "") for cell in line.split("|")[1:-1]] for line in table)
    return heading[1:], {name: [float(cell) for cell in cells] for name, *cells in rows if name != "Command"}


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def panel(left: int, title: str, ratios: list[float]) -> list[str]:
    parity, bottom = left + PARITY * PANEL, TOP + ROW * len(ratios)
    shapes = [text(left, TOP - 24, title, ' font-weight="bold"'), text(parity, TOP - 6, "GCC", ' text-anchor="middle"')]
    for row, ratio in enumerate(ratios):
        top, colour = TOP + ROW * row, "#9cc7e8" if row < len(ratios) - 1 else "#f2b866"
        width = ratio * PARITY * PANEL
        shapes.append(f'<rect x="{left}" y="{top + 2}" width="{width:.0f}" height="{ROW - 4}" fill="{colour}"/>')
        shapes.append(text(left + 3 + (width if ratio < 0.5 else 0), top + 14, f"{ratio:.2f}"))
    return [*shapes, f'<path d="M{parity:.0f} {TOP - 2}V{bottom}" stroke="#555" stroke-dasharray="3"/>']


def main() -> None:
    titles, rows = read_table()
    width, height = LABELS + (PANEL + GAP) * len(titles), TOP + ROW * len(rows) + 10
    shapes = [text(8, TOP + ROW * row + 14, name) for row, name in enumerate(rows)]
    for column, title in enumerate(titles):
        shapes += panel(LABELS + (PANEL + GAP) * column, title, [ratios[column] for ratios in rows.values()])
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        *shapes,
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main()
