"""Every study's tables, for code that handles any table by its name."""

from collections.abc import Iterable

from token_almanac.runs.tables.row import Table, tables_in
from token_almanac.runs.tables.rows import (
    budgets,
    claims,
    content,
    extensions,
    formats,
    languages,
    overview,
    parity,
    prices,
    reading,
    requests,
    vocabulary,
)


def _types(tables: Iterable[Table]) -> dict[str, type]:
    types: dict[str, type] = {}
    for table in tables:
        for column in table.fields:
            if column.kind is not str and types.setdefault(column.name, column.kind) != column.kind:
                raise TypeError(f"{table.name}.{column.name} has another type in another table")
    return types


_MODULES = (
    languages,
    formats,
    content,
    vocabulary,
    requests,
    budgets,
    extensions,
    parity,
    claims,
    reading,
    prices,
    overview,
)
BY_STUDY = {module.__name__.rpartition(".")[2]: tables_in(module.__name__) for module in _MODULES}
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
