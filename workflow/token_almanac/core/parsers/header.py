"""Rows of cells to a table: find the header under any title, and check every row against it."""

import re
from collections import Counter
from dataclasses import dataclass

from token_almanac.core.errors import UserError, note

SAMPLE = 200
NUMBER = re.compile(r"\s*-?[\d.]+\s*")
NAME_HEADER = "give the header's line with --header or `header:`"
NAME_DELIMITER = "name the separator with --delimiter or `delimiter:`"

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Line]  # each with the number of its first line


def note_title(name: str, header_line: int) -> None:
    note(f"{name}: took line {header_line} as the header, and what stands above it as a title")


def _drop_empty_columns(lines: list[Line]) -> None:
    """A spreadsheet keeps the columns that it once used, and those left blank as margins."""
    for column in reversed(range(max(len(cells) for _, cells in lines))):
        if not any(column < len(cells) and cells[column].strip() for _, cells in lines):
            for _, cells in lines:
                del cells[column : column + 1]


def _without_title(lines: list[Line], name: str) -> list[Line]:
    """A title has text in its first cell only, and stands above a wider, fully named header."""
    filled = [[bool(cell.strip()) for cell in cells] for _, cells in lines[:SAMPLE]]
    start = next((index for index, row in enumerate(filled) if any(row[1:])), 0)
    if not start:
        return lines
    number, cells = lines[start]
    # Two cells right under one may be a single column, with a separator inside its values.
    one_column = len(cells) == 2 and len(lines[0][1]) == 1 and number == lines[0][0] + 1
    if one_column or len(lines) == start + 1 or any(map(NUMBER.fullmatch, cells)):
        raise UserError(
            f"{name}: line {lines[0][0]} has one cell, and line {number} has {len(cells)} but "
            f"may not be a header. If there is a title, {NAME_HEADER}. If not, quote cells that "
            f"hold the separator, or {NAME_DELIMITER}."
        )
    note_title(name, number)
    return lines[start:]


def _check_header(header: list[str], where: str) -> None:
    # The first column may go unnamed, as an exported index does.
    for position, column in enumerate(header[1:], 2):
        if not column.strip():
            raise UserError(
                f"{where}: column {position} has no name. Name it, or if this is a title, "
                f"{NAME_HEADER}."
            )
    for column, count in Counter(header).items():
        if count > 1:
            raise UserError(f"{where}: duplicate column name {column!r:.60}. Give each its own.")
    if any(map(NUMBER.fullmatch, header)):
        note(f"{where}: took this as the header, though it has numbers; add one if it is data")


def _second_header(rows: list[Line]) -> bool:
    """Whether the first row is all words, above a column that is otherwise all numbers."""
    first, *rest = (cells for _, cells in rows[:SAMPLE])
    if len(rest) < 2 or not all(cell.strip() and not NUMBER.fullmatch(cell) for cell in first):
        return False
    return any(all(map(NUMBER.fullmatch, column)) for column in zip(*rest, strict=True))


def from_lines(lines: list[Line], name: str, header_line: int | None = None) -> Sheet:
    """`lines` are the rows that aren't empty."""
    if header_line:
        lines = [line for line in lines if line[0] >= header_line]
        if not lines or lines[0][0] != header_line:
            raise UserError(f"{name} has no header on line {header_line}. Correct the number.")
    if not lines:
        raise UserError(f"{name} is empty. Give a header and some rows.")
    _drop_empty_columns(lines)
    (at, header), *rows = lines if header_line else _without_title(lines, name)
    while not header[-1].strip():
        header.pop()
    width = len(header)
    for number, cells in rows:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise UserError(
                f"{name}, line {number}: {len(cells)} cells, but the header on line {at} names "
                f"{width}. If that is a title, {NAME_HEADER}. If not, remove any footer, quote "
                f"cells that hold the separator, or {NAME_DELIMITER}."
            )
        del cells[width:]
    _check_header(header, f"{name}, line {at}")
    if rows and not header_line and _second_header(rows):
        note(f"{name}: line {rows[0][0]} looks like a header too; if it is, {NAME_HEADER}")
    return Sheet(header, rows)
