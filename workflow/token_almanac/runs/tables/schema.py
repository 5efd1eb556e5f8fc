"""Every study's tables, for code that handles any table by its name."""

import importlib
from collections.abc import Iterable
from typing import Any

from token_almanac.core.metrics import group
from token_almanac.core.study_names import FOLDERS
from token_almanac.runs.tables.row import Table, tables_in

Row = dict[str, Any]


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    return group(rows, lambda row: tuple(row[column] for column in columns))


def _tables(study: str) -> list[Table]:
    return tables_in(importlib.import_module(f"token_almanac.studies.{study}.rows").__name__)


def _types(tables: Iterable[Table]) -> dict[str, type]:
    types: dict[str, type] = {}
    for table in tables:
        for column in table.fields:
            if column.kind is not str and types.setdefault(column.name, column.kind) != column.kind:
                raise TypeError(f"{table.name}.{column.name} has another type in another table")
    return types


BY_STUDY = {study: _tables(study) for study in FOLDERS}
TABLES = {table.name: table for tables in BY_STUDY.values() for table in tables}
TYPES = _types(TABLES.values())  # by the column's name; the rest are text
# But for these, which are text in that table alone, as `accuracy` is in tokenizers.csv.
TEXT_IN = {
    name: texts
    for name, table in TABLES.items()
    if (texts := [c.name for c in table.fields if c.kind is str and c.name in TYPES])
}


def type_of(table: str, column: str) -> type:
    return str if column in TEXT_IN.get(table, ()) else TYPES.get(column, str)
