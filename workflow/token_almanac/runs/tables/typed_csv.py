"""Typed rows as CSV: sorted, rounded, and safe to open in a spreadsheet."""

import csv
import functools
import re
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from token_almanac.runs.tables.row import Column, table_of

R = TypeVar("R")

# Text that a spreadsheet would run gets an apostrophe first. So does text that already looks
# guarded, so that reading can undo it.
_FORMULA = re.compile(r"(?![+-][\d.]+%?\Z)'*[=+\-@\t\r]")


@functools.lru_cache(maxsize=1 << 16)
def text_cell(text: str) -> str:
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def _writer(column: Column) -> Callable[[Any], str]:
    if column.kind is float:
        return f"{{:z.{column.about.decimals}f}}".format
    if column.kind is bool:
        return lambda value: "true" if value else "false"
    return text_cell if column.kind is str else "{:d}".format


def reader(kind: type) -> Callable[[str], Any]:
    """An empty cell is "" in a text column, and None in any other."""
    if kind is str:
        return lambda cell: cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
    return lambda cell: None if not cell else cell == "true" if kind is bool else kind(cell)


def write(path: Path, row: type[R], rows: Iterable[R]) -> int:
    """Returns the number of rows."""
    table = table_of(row)
    ordered = sorted(rows, key=attrgetter(*table.keys))
    columns = [
        ["" if v is None else cell(v) for v in map(attrgetter(column.name), ordered)]
        for column, cell in zip(table.fields, map(_writer, table.fields), strict=True)
    ]
    lines = map(",".join, [table.columns, *zip(*columns, strict=True), []])
    path.write_bytes("\n".join(lines).encode())
    return len(ordered)


def read(path: Path, row: type[R]) -> list[R]:
    """A column that the file lacks, as an older run's may, is read as empty."""
    readers = [(column.name, reader(column.kind)) for column in table_of(row).fields]
    with path.open(encoding="utf-8", newline="") as file:
        return [
            row(**{name: value(line.get(name, "")) for name, value in readers})
            for line in csv.DictReader(file)
        ]
