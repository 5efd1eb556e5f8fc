"""Any table of any run, read as dicts."""

import csv
from pathlib import Path

from token_almanac.core.metrics import Row
from token_almanac.runs.tables.schema import type_of
from token_almanac.runs.tables.typed_csv import reader


def read(path: Path) -> tuple[list[str], list[Row]]:
    """The columns and the rows."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    readers = [(column, reader(type_of(path.stem, column))) for column in header]
    return header, [
        {column: read(cell) for (column, read), cell in zip(readers, line, strict=True)}
        for line in lines
    ]
