"""Write tables as LaTeX that needs only booktabs, and fits the page of an article.

A table that is too wide is set in small type, with long cells and headings wrapped. If it is still
too wide or too long, it is set in several parts, since scaling it would make it unreadable, and a
longtable fails in a float or in two columns.
"""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from token_almanac.report.export.grid import Grid
from token_almanac.report.export.latex_text import escape, width_of, with_definitions

_WORD_END = re.compile(r"(?<=[^ ][ _/])(?=[^ ])")
_BEFORE_NOTE = re.compile(r"(?<=[^ ]) (?=\([^()]*\)\Z)")
# All widths are in ems.
_BOLD_WIDTH = 1.15  # relative to the same text in a regular weight
_HEADING_WIDTH = 5  # a heading wraps at this or at its column's width, whichever is more
_WRAP_WIDTHS = (30, 25, 20, 15, 11, 8, 6, 4)  # the limits on a column's width that are tried
_LONGEST_WORD = 10  # a longer word may be broken to meet such a limit
_LINES_FOR_A_PART = 15  # one part fewer is worth this many more lines


@dataclass(frozen=True)
class _Size:
    """A size of type, and the room that a page of the `article` class has in it."""

    commands: str
    line_width: float
    column_gap: float
    page_lines: int


_NORMAL = _Size("", 34, 1.2, 38)
_SMALL = _Size(r"\footnotesize\setlength{\tabcolsep}{3pt}", 40, 0.71, 48)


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
    indexes = range(len(grid.header))
    size, parts = _NORMAL, [[_column(grid, index, _WRAP_WIDTHS[0], bold) for index in indexes]]
    if _width(parts[0], size) > size.line_width:
        size = _SMALL
        layouts = [
            _split_columns(
                [_column(grid, index, limit, bold) for index in indexes], grid.keys, size
            )
            for limit in _WRAP_WIDTHS
        ]
        parts = min(layouts, key=_cost)

    text = "\n\\medskip\n".join(
        _tabular(part, rows) for part in parts for rows in _split_rows(part, size)
    )
    if size.commands:
        text = f"{{{size.commands}\n{text}\\par}}\n"
    return with_definitions(text + below)


def _cost(parts: list[list[_Column]]) -> tuple[float, bool, int]:
    """Rank a layout in small type. It should fit the page, first in width, and be short."""
    excess_width = max(0, *(_width(part, _SMALL) - _SMALL.line_width for part in parts))
    heights = [height for part in parts for height in _row_heights(part)]
    is_too_tall = max(heights, default=0) > _SMALL.page_lines
    return excess_width, is_too_tall, sum(heights) + _LINES_FOR_A_PART * len(parts)


def _column(grid: Grid, index: int, limit: float, bold: Collection[tuple[int, int]]) -> _Column:
    """Write one column. A cell that is wider than `limit` wraps, but not inside a short word."""
    is_numeric = grid.numeric[index]
    texts = [row[index] for row in grid.rows]
    scales = [_BOLD_WIDTH if (row, index) in bold else 1 for row in range(len(texts))]
    widths = [width_of(text) * scale for text, scale in zip(texts, scales, strict=True)]
    words = {word for text in (grid.header[index], *texts) for word in _WORD_END.split(text)}
    longest_word = max(width_of(word.rstrip()) for word in words) * max(scales, default=1)
    widest = max(limit, min(math.ceil(10 * longest_word + 1) / 10, _LONGEST_WORD))
    width = min(max(widths, default=0), widest)

    cells, lines = [], []
    for row, text in enumerate(texts):
        wraps = widths[row] > widest
        # A note in brackets gets a line of its own, as it has on the page.
        paragraphs = _BEFORE_NOTE.split(text, maxsplit=1) if wraps else []
        wrapped = (_wrappable(paragraph, widest / scales[row]) for paragraph in paragraphs)
        cell = r"\\{}".join(wrapped) if wraps else escape(text)
        if is_numeric:
            cell = re.sub(r"^-(?=\d)", "$-$", cell)
        if (row, index) in bold:
            cell = f"\\textbf{{{cell}}}"
        if wraps:
            ragged = r"\raggedleft" if is_numeric else r"\raggedright"
            cell = f"\\parbox[t]{{{widest:.1f}em}}{{{ragged}\\strut {cell}\\strut}}"
        cells.append(cell)
        lines.append(sum(_lines(each, widest / scales[row]) for each in paragraphs) or 1)

    alignment = "r" if is_numeric else "l"
    heading = _wrap(grid.header[index], min(max(width, _HEADING_WIDTH), widest), widest)
    stacked = r"\\".join(map(escape, heading))
    if len(heading) > 1:
        stacked = f"\\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{stacked}\\end{{tabular}}"
    return _Column(alignment, stacked, cells, lines, max(width, *map(width_of, heading)))


def _pieces(text: str, widest: float) -> Iterator[str]:
    """Split text after each space, underscore or slash, and inside a word that is too wide."""
    for word in _WORD_END.split(text):
        piece = ""
        for character in word:
            if piece and character != " " and width_of(piece + character) > widest:
                yield piece
                piece = ""
            piece += character
        yield piece


def _wrap(text: str, width: float, widest: float) -> list[str]:
    """Break text into lines of about `width`, and never of more than `widest`."""
    lines = [""]
    for piece in _pieces(text, widest):
        if lines[-1] and width_of((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _lines(text: str, widest: float) -> int:
    """Count the lines that a text takes when it is wrapped."""
    return len(_wrap(text, widest, widest))


def _wrappable(text: str, widest: float) -> str:
    """Escape text so that LaTeX may break a line after any of its pieces."""
    *pieces, last = _pieces(text, widest)
    written = []
    for piece in pieces:
        ends_in_one_space = re.search(r"[^ ] \Z", piece)
        written.append(
            f"{escape(piece[:-1])} " if ends_in_one_space else escape(piece) + r"\allowbreak{}"
        )
    return "".join(written) + escape(last)


def _width(columns: list[_Column], size: _Size) -> float:
    return sum(column.width + size.column_gap for column in columns)


def _split_columns(
    columns: list[_Column], keys: Collection[int], size: _Size
) -> list[list[_Column]]:
    """Group the columns into parts that fit a line. Each part starts with the key columns."""
    if _width(columns, size) <= size.line_width:
        return [columns]
    repeated = [columns[index] for index in keys]
    parts = [list(repeated)]
    for index, column in enumerate(columns):
        if index in keys:
            continue
        is_full = _width([*parts[-1], column], size) > size.line_width
        if is_full and len(parts[-1]) > len(repeated):
            parts.append(list(repeated))
        parts[-1].append(column)
    return parts


def _row_heights(columns: list[_Column]) -> list[int]:
    return [max(lines) for lines in zip(*(column.lines for column in columns), strict=True)]


def _split_rows(columns: list[_Column], size: _Size) -> list[list[int]]:
    """Group the rows' indexes into pages, since a tabular can't cross one."""
    pages: list[list[int]] = [[]]
    used_lines = 0
    for row, height in enumerate(_row_heights(columns)):
        if used_lines and used_lines + height > size.page_lines:
            pages.append([])
            used_lines = 0
        pages[-1].append(row)
        used_lines += height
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
