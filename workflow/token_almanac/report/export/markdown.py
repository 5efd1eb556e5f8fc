"""Write text and tables as the Markdown of GitHub and the Hugging Face Hub."""

import re
from collections.abc import Iterable

from token_almanac.report.export.grid import Grid, visible

_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~$#]"
    # An underscore inside a word is not emphasis, so a name such as o200k_base stays readable.
    r"|(?<![^\W_])_|_(?![^\W_])"
    # These would turn a URL or an email address into a link.
    r"|:(?=\S)|(?<=www)\.|@"
)


def escape(text: str) -> str:
    """Escape text so that Markdown shows it literally."""
    return _MARKUP.sub(r"\\\g<0>", visible(text))


def table(grid: Grid, bold: Iterable[tuple[int, int]] = ()) -> str:
    """Write a table. `bold` lists the (row, column) of each cell to emphasise."""
    rows = [[escape(cell) for cell in row] for row in grid.rows]
    for row, column in bold:
        rows[row][column] = f"**{rows[row][column]}**"
    rule = ["---:" if numeric else "---" for numeric in grid.numeric]
    lines = [[escape(cell) for cell in grid.header], rule, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
