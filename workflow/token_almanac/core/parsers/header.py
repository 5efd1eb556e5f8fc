"""Turn rows of cells into a table: find the header below any title, and check each row against it.

The CSV and Excel parsers share this step.
"""

import re
from collections import Counter
from dataclasses import dataclass

from token_almanac.core.errors import UserError, note

SAMPLE_ROWS = 200  # how many rows are examined to work out a file's layout
NUMBER = re.compile(r"\s*-?[\d.]+\s*")
HEADER_HINT = "give the header's line with --header or `header:`"
DELIMITER_HINT = "name the separator with --delimiter or `delimiter:`"

# The number of a row's first line, and its cells.
Line = tuple[int, list[str]]


@dataclass(frozen=True)
class ParsedTable:
    header: list[str]
    rows: list[Line]


def to_table(lines: list[Line], name: str, header_line: int | None = None) -> ParsedTable:
    """Split non-empty rows into a header and data rows of the same width. Modifies `lines`."""
    if header_line:
        lines = [line for line in lines if line[0] >= header_line]
        if not lines or lines[0][0] != header_line:
            raise UserError(f"{name} has no header on line {header_line}. Correct the number.")
    if not lines:
        raise UserError(f"{name} is empty. Give a header and some rows.")
    _drop_empty_columns(lines)
    if not header_line:
        lines = _skip_title(lines, name)

    (header_number, header), *rows = lines
    while not header[-1].strip():
        header.pop()
    width = len(header)
    for number, cells in rows:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise UserError(
                f"{name}, line {number}: {len(cells)} cells, but the header on line "
                f"{header_number} names {width}. If that is a title, {HEADER_HINT}. If not, remove "
                f"any footer, quote cells that contain the separator, or {DELIMITER_HINT}."
            )
        del cells[width:]
    _check_column_names(header, f"{name}, line {header_number}")
    if rows and not header_line and _starts_with_second_header(rows):
        note(f"{name}: line {rows[0][0]} looks like a header too; if it is, {HEADER_HINT}")
    return ParsedTable(header, rows)


def note_skipped_title(name: str, header_line: int) -> None:
    note(f"{name}: took line {header_line} as the header, and the lines above it as a title")


def _drop_empty_columns(lines: list[Line]) -> None:
    """Remove columns with no text. Spreadsheets export margins and once-used columns."""
    for column in reversed(range(max(len(cells) for _, cells in lines))):
        if not any(column < len(cells) and cells[column].strip() for _, cells in lines):
            for _, cells in lines:
                del cells[column : column + 1]


def _skip_title(lines: list[Line], name: str) -> list[Line]:
    """Drop the leading rows that have text only in their first cell, if wider rows follow."""
    is_wide = [any(cell.strip() for cell in cells[1:]) for _, cells in lines[:SAMPLE_ROWS]]
    if is_wide[0] or not any(is_wide):
        return lines
    start = is_wide.index(True)
    title_number, title = lines[0]
    header_number, header = lines[start]
    # Two cells directly below one may be a single column whose values contain the separator.
    may_be_one_column = len(header) == 2 and len(title) == 1 and header_number == title_number + 1
    has_no_data = len(lines) == start + 1
    if may_be_one_column or has_no_data or any(map(NUMBER.fullmatch, header)):
        raise UserError(
            f"{name}: line {title_number} has one cell, and line {header_number} has "
            f"{len(header)} but may not be a header. If there is a title, {HEADER_HINT}. If not, "
            f"quote cells that contain the separator, or {DELIMITER_HINT}."
        )
    note_skipped_title(name, header_number)
    return lines[start:]


def _check_column_names(header: list[str], where: str) -> None:
    # The first column may be unnamed, as a data frame's exported index is.
    for position, column in enumerate(header[1:], 2):
        if not column.strip():
            raise UserError(
                f"{where}: column {position} has no name. Name it, or if this is a title, "
                f"{HEADER_HINT}."
            )
    for column, count in Counter(header).items():
        if count > 1:
            raise UserError(f"{where}: duplicate column name {column!r:.60}. Rename one of them.")
    if any(map(NUMBER.fullmatch, header)):
        note(f"{where}: took this as the header, though it has numbers; add one if it is data")


def _starts_with_second_header(rows: list[Line]) -> bool:
    """Tell whether the first row is all words, above a column that is otherwise all numbers."""
    first, *rest = (cells for _, cells in rows[:SAMPLE_ROWS])
    if len(rest) < 2 or not all(cell.strip() and not NUMBER.fullmatch(cell) for cell in first):
        return False
    return any(all(map(NUMBER.fullmatch, column)) for column in zip(*rest, strict=True))
