"""Write typed rows as CSV and read them back.

The files are sorted and rounded, so that the same rows always give the same bytes. They are also
safe to open in a spreadsheet.
"""

import csv
import functools
import re
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from token_almanac.runs.tables.row import Column, table_of

R = TypeVar("R")

# A spreadsheet would run text such as "=1+1" as a formula, so it is written as "'=1+1". Text that
# already starts like that gets one more apostrophe, so that reading can always remove the first.
_FORMULA = re.compile(r"(?![+-][\d.]+%?\Z)'*[=+\-@\t\r]")
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')

csv.field_size_limit(1 << 30)  # the default is 128 KB, and a cell may hold a user's text


@functools.lru_cache(maxsize=1 << 16)
def text_cell(text: str) -> str:
    """Escape text as a CSV cell that a spreadsheet won't run as a formula."""
    if _FORMULA.match(text):
        text = "'" + text
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def formatter(column: Column) -> Callable[[Any], str]:
    """Return the function that writes a value of this column, other than None, as a cell."""
    if column.kind is float:
        return f"{{:z.{column.about.decimals}f}}".format
    if column.kind is bool:
        return lambda value: "true" if value else "false"
    return text_cell if column.kind is str else "{:d}".format


def write(path: Path, row: type[R], rows: Iterable[R]) -> int:
    """Write instances of the class `row`, sorted by their keys. Return how many there were."""
    table = table_of(row)
    ordered = sorted(rows, key=attrgetter(*table.keys))
    columns = []
    for column in table.fields:
        values, as_cell = map(attrgetter(column.name), ordered), formatter(column)
        columns.append(["" if value is None else as_cell(value) for value in values])
    lines = [table.columns, *zip(*columns, strict=True)]
    path.write_bytes("".join(",".join(line) + "\n" for line in lines).encode())
    return len(ordered)


def _parse_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _parse_bool(cell: str) -> bool:
    if cell not in ("true", "false"):
        raise ValueError(f"{cell!r} is neither true nor false")
    return cell == "true"


def parse_column(cells: Iterable[str], kind: type) -> list[Any]:
    """Convert a column's cells to `kind`. An empty cell is "" in text, and None in the rest."""
    if kind is str:
        return list(map(_parse_text, cells))
    parse = _parse_bool if kind is bool else kind
    return [parse(cell) if cell else None for cell in cells]


def read_cells(path: Path) -> dict[str, list[str]]:
    """Read each column's cells as they are written. Raise ValueError if the file is no table."""
    with path.open(encoding="utf-8", newline="") as file:
        try:
            header, *lines = list(csv.reader(file, strict=True)) or [[]]
        except csv.Error as error:
            raise ValueError(str(error)) from None
    if not header:
        raise ValueError("it has no header")
    if len(set(header)) < len(header):
        raise ValueError("its header names a column twice")
    for number, line in enumerate(lines, start=1):
        if len(line) != len(header):
            raise ValueError(f"row {number} has {len(line)} cells, not {len(header)}")
    return {column: [line[index] for line in lines] for index, column in enumerate(header)}


def read(path: Path, row: type[R]) -> list[R]:
    """Read what `write` wrote. Raise ValueError if the file is not a table of the class `row`.

    To read a published table, which may be from an earlier release, use `Run.read`.
    """
    table, cells = table_of(row), read_cells(path)
    if missing := [name for name in table.columns if name not in cells]:
        raise ValueError(f"it has no column '{missing[0]}'")
    columns = [parse_column(cells[column.name], column.kind) for column in table.fields]
    return [
        row(**dict(zip(table.columns, values, strict=True)))
        for values in zip(*columns, strict=True)
    ]
