"""Write tables as LaTeX that needs only booktabs, and fits the page of an article.

Long cells and headings wrap. A table that is still too wide or too long is set in several parts,
since scaling it would make it unreadable, and a longtable fails in a float or in two columns.
"""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from token_almanac.report.export.grid import Grid
from token_almanac.report.export.latex_text import escape, width_of, with_definitions

# Widths are in ems. A line of the `article` class has 34.5.
_LINE_WIDTH = 34
_COLUMN_GAP = 1.2
_BOLD_WIDTH = 1.15  # relative to the same text in a regular weight
_WIDEST_COLUMN = 15
_WIDEST_KEYS = 20  # all the columns that each part repeats, together
_HEADING_WIDTH = 5  # a heading wraps at this or at its column's width, whichever is more
_PAGE_LINES = 38
_PADDING = 1.25  # how much more room a text takes once it is wrapped


@dataclass(frozen=True)
class _Column:
    """A column, with its cells already written as LaTeX."""

    alignment: str
    heading: str
    cells: list[str]
    lines: list[int]  # the height of each cell
    width: float


def table(grid: Grid, below: str = "", bold: Collection[tuple[int, int]] = ()) -> str:
    """Write a grid as one or more `tabular`s.

    `below` is LaTeX to put after the last. `bold` has the (row, column) of each cell to emphasise.
    """
    columns = [_column(grid, index, _WIDEST_COLUMN, bold) for index in range(len(grid.header))]
    if _width(columns) > _LINE_WIDTH:
        keys = [columns[index] for index in grid.keys]
        if _width(keys) > _WIDEST_KEYS:
            for index in grid.keys:
                columns[index] = _column(grid, index, _WIDEST_KEYS / len(keys) - _COLUMN_GAP, bold)
        room = _LINE_WIDTH - _width([columns[index] for index in grid.keys]) - _COLUMN_GAP
        for index, column in enumerate(columns):
            if index not in grid.keys and column.width > room:
                columns[index] = _column(grid, index, room, bold)

    parts = [
        _tabular(part, rows)
        for part in _split_columns(columns, grid.keys)
        for rows in _split_rows(part)
    ]
    return with_definitions("\n\\medskip\n".join(parts) + below)


def _column(grid: Grid, index: int, widest: float, bold: Collection[tuple[int, int]]) -> _Column:
    """Write one column. A cell that is wider than `widest` wraps."""
    is_numeric = grid.numeric[index]
    texts = [row[index] for row in grid.rows]
    widths = [
        width_of(text) * (_BOLD_WIDTH if (row, index) in bold else 1)
        for row, text in enumerate(texts)
    ]
    width = min(max(widths, default=0), widest)

    cells, lines = [], []
    for row, text in enumerate(texts):
        wraps = widths[row] > widest
        cell = _wrappable(text, widest) if wraps else escape(text)
        if is_numeric:
            cell = re.sub(r"^-(?=\d)", "$-$", cell)
        if (row, index) in bold:
            cell = f"\\textbf{{{cell}}}"
        if wraps:
            ragged = r"\raggedleft" if is_numeric else r"\raggedright"
            cell = f"\\parbox[t]{{{widest:.1f}em}}{{{ragged}\\strut {cell}\\strut}}"
        cells.append(cell)
        lines.append(math.ceil(_PADDING * widths[row] / widest) if wraps else 1)

    alignment = "r" if is_numeric else "l"
    heading = _wrap(grid.header[index], min(max(width, _HEADING_WIDTH), widest), widest)
    stacked = r"\\".join(map(escape, heading))
    if len(heading) > 1:
        stacked = f"\\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{stacked}\\end{{tabular}}"
    return _Column(alignment, stacked, cells, lines, max(width, *map(width_of, heading)))


def _pieces(text: str, widest: float) -> Iterator[str]:
    """Split text after each space, underscore or slash, and inside a word that is too wide."""
    for word in re.split(r"(?<=[^ ][ _/])(?=[^ ])", text):
        piece = ""
        for character in word:
            if piece and character != " " and width_of(piece + character) > widest:
                yield piece
                piece = ""
            piece += character
        yield piece


def _wrap(text: str, width: float, widest: float) -> list[str]:
    """Break a heading into lines of about `width`, and never of more than `widest`."""
    lines = [""]
    for piece in _pieces(text, widest):
        if lines[-1] and width_of((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _wrappable(text: str, widest: float) -> str:
    """Escape text so that LaTeX may break a line after any of its pieces."""
    *pieces, last = _pieces(text, widest / _BOLD_WIDTH)
    written = []
    for piece in pieces:
        ends_in_one_space = re.search(r"[^ ] \Z", piece)
        written.append(
            f"{escape(piece[:-1])} " if ends_in_one_space else escape(piece) + r"\allowbreak{}"
        )
    return "".join(written) + escape(last)


def _width(columns: list[_Column]) -> float:
    return sum(column.width + _COLUMN_GAP for column in columns)


def _split_columns(columns: list[_Column], keys: Collection[int]) -> list[list[_Column]]:
    """Group the columns into parts that fit a line. Each part starts with the key columns."""
    if _width(columns) <= _LINE_WIDTH:
        return [columns]
    repeated = [columns[index] for index in keys]
    parts = [list(repeated)]
    for index, column in enumerate(columns):
        if index in keys:
            continue
        if len(parts[-1]) > len(repeated) and _width([*parts[-1], column]) > _LINE_WIDTH:
            parts.append(list(repeated))
        parts[-1].append(column)
    return parts


def _split_rows(columns: list[_Column]) -> list[list[int]]:
    """Group the rows' indexes into pages, since a tabular can't cross one."""
    pages: list[list[int]] = [[]]
    used_lines = 0
    for row, heights in enumerate(zip(*(column.lines for column in columns), strict=True)):
        if used_lines and used_lines + max(heights) > _PAGE_LINES:
            pages.append([])
            used_lines = 0
        pages[-1].append(row)
        used_lines += max(heights)
    return pages


def _tabular(columns: list[_Column], rows: list[int]) -> str:
    def line(cells: Iterator[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    layout = "".join(column.alignment for column in columns)
    header = line(column.heading for column in columns)
    body = "".join(line(column.cells[row] for column in columns) for row in rows)
    return (
        f"\\noindent\\begin{{tabular}}{{{layout}}}\n\\toprule\n{header}\\midrule\n"
        f"{body}\\bottomrule\n\\end{{tabular}}\n"
    )
