"""Text and tables as GitHub's and the Hub's Markdown."""

import re
from collections.abc import Iterable

from token_almanac.report.export.grid import Grid, visible

# An underscore within a word is no emphasis, so names such as o200k_base stay readable. The last
# three would make a link of an address.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|@")


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def table(grid: Grid, bold: Iterable[tuple[int, int]] = ()) -> str:
    """`bold` gives cells by row and column."""
    rows = [[escape(cell) for cell in row] for row in grid.rows]
    for row, column in bold:
        rows[row][column] = f"**{rows[row][column]}**"
    rule = ["---:" if numeric else "---" for numeric in grid.numeric]
    lines = [[escape(cell) for cell in grid.header], rule, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
