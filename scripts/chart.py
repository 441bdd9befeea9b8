"""Draw docs/speed.svg from the first table of docs/performance.md: skillfind's lead over each peer."""

import math
from html import escape
from itertools import dropwhile, takewhile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LEFT, DECADE, ROW = 400, 130, 22


def ratios() -> list[tuple[str, float]]:
    lines = dropwhile(lambda line: not line.startswith("| Job |"), (DOCS / "performance.md").read_text().splitlines())
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in takewhile(bool, lines)][2:]
    return [(f"{row[0]} ({row[1]}), against {row[2]}", float(row[4])) for row in rows]


def position(ratio: float) -> float:
    return round(LEFT + DECADE * max(0.0, math.log10(ratio)), 1)


def main() -> None:
    bars = ratios()
    height = ROW * len(bars) + 60
    shapes = ['<text x="12" y="20" font-weight="bold">Times as fast as the peer, at the median (log scale)</text>']
    for tick in (1, 10, 100, 1000):
        shapes.append(f'<path d="M{position(tick)} 32V{height - 24}" stroke="#ddd"/>')
        shapes.append(f'<text x="{position(tick)}" y="{height - 8}" text-anchor="middle">{tick}×</text>')
    for index, (label, ratio) in enumerate(bars):
        top, end = 36 + ROW * index, position(ratio)
        shapes.append(f'<text x="{LEFT - 8}" y="{top + 12}" text-anchor="end">{escape(label)}</text>')
        shapes.append(f'<path d="M{LEFT} {top + 8}H{end}" stroke="#0b5fad" stroke-width="14"/>')
        shapes.append(f'<text x="{end + 5}" y="{top + 12}">{ratio:.{int(ratio < 10)}f}×</text>')
    size = f'width="{LEFT + 3 * DECADE + 60}" height="{height}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#222">'
    (DOCS / "speed.svg").write_text("\n".join([start, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"]))


if __name__ == "__main__":
    main()
