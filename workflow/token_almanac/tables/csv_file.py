"""Tables as CSV: sorted, rounded, and safe to open in a spreadsheet."""

import csv
import functools
import re
from collections.abc import Callable, Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

from token_almanac.tables.schema import DECIMALS, TABLES, TYPES, Row, Tables

# Text that a spreadsheet would run gets an apostrophe first. So does text that already looks
# guarded, so that reading can undo it.
_FORMULA = re.compile(r"(?![+-][\d.]+%?\Z)'*[=+\-@\t\r]")


@functools.lru_cache(maxsize=1 << 16)
def _text_cell(text: str) -> str:
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]', text) else text


def _writer(column: str) -> Callable[[Any], str]:
    kind = TYPES.get(column, str)
    if kind is float:
        return f"{{:z.{DECIMALS[column]}f}}".format
    if kind is bool:
        return lambda value: "true" if value else "false"
    return _text_cell if kind is str else "{:d}".format


def _reader(column: str) -> Callable[[str], Any]:
    kind = TYPES.get(column, str)
    if kind is str:
        return lambda cell: cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
    return lambda cell: None if not cell else cell == "true" if kind is bool else kind(cell)


def write(path: Path, rows: Iterable[Row]) -> None:
    table = TABLES[path.stem]
    writers = [(column, _writer(column)) for column in table.columns]
    lines = [",".join(table.columns)]
    for row in sorted(rows, key=itemgetter(*table.keys)):
        lines.append(",".join(["" if (v := row.get(c)) is None else w(v) for c, w in writers]))
    path.write_bytes("\n".join([*lines, ""]).encode())


def write_all(folder: Path, tables: Tables) -> None:
    for name, rows in tables.items():
        write(folder / f"{name}.csv", rows)


def read(path: Path) -> tuple[list[str], list[Row]]:
    """The columns and the rows. An empty cell is "" in a text column, and None in any other."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    readers = [(column, _reader(column)) for column in header]
    return header, [
        {column: read(cell) for (column, read), cell in zip(readers, line, strict=True)}
        for line in lines
    ]
