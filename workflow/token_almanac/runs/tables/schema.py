"""Look up any study's table, and the type of any column, by name."""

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


def _non_text_types(tables: Iterable[Table]) -> dict[str, type]:
    types: dict[str, type] = {}
    for table in tables:
        for column in table.fields:
            if column.kind is not str and types.setdefault(column.name, column.kind) != column.kind:
                raise TypeError(f"{table.name}.{column.name} has another type in another table")
    return types


# The type of each column that isn't text. One name has the same type in every table...
TYPES = _non_text_types(TABLES.values())
# ...except where it is text. For example, `accuracy` is a number, but text in tokenizers.csv.
TEXT_IN = {
    name: columns
    for name, table in TABLES.items()
    if (columns := [c.name for c in table.fields if c.kind is str and c.name in TYPES])
}


def type_of(table: str, column: str) -> type:
    """Return str, int, float or bool. A column that this version doesn't know is text."""
    return str if column in TEXT_IN.get(table, ()) else TYPES.get(column, str)
