"""Define a table as a class, whose fields are its columns with their meaning, unit and rounding.

    @table("scores")
    class Score:
        '''One tokenizer's score.'''

        tokenizer: Key[Annotated[str, About("The tokenizer's name")]]
        score: Annotated[float, About("Tokens over words", "×", decimals=2)]

The CSV writer and reader, and the reference in docs/tables.md, all work from this definition.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Annotated, Any, TypeVar, dataclass_transform, get_args, get_origin

T = TypeVar("T")
Key = Annotated[T, "key"]  # the key columns identify a row, and the rows are sorted by them

_TABLES: dict[type, "Table"] = {}  # by row class


@dataclass(frozen=True)
class About:
    """The description of a column, to put in its field's `Annotated`."""

    meaning: str
    unit: str = ""
    decimals: int = 4  # for a float


@dataclass(frozen=True)
class Column:
    name: str
    kind: type
    key: bool
    about: About


@dataclass(frozen=True)
class Table:
    name: str
    row: type

    @functools.cached_property
    def fields(self) -> tuple[Column, ...]:
        return tuple(_column(self.name, *field) for field in self.row.__annotations__.items())

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.fields)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.fields if column.key)


def _column(table: str, name: str, annotation: Any) -> Column:
    """Read a column from an annotation such as `Key[Annotated[int | None, About(...)]]`."""
    kind, *metadata = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    about = [item for item in metadata if isinstance(item, About)]
    kinds = set(get_args(kind) or [kind]) - {NoneType}
    if not about or len(kinds) != 1 or not kinds <= {str, int, float, bool}:
        raise TypeError(f"{table}.{name} must be Annotated[str, int, float or bool, About(...)]")
    return Column(name, kinds.pop(), "key" in metadata, about[-1])


@dataclass_transform(frozen_default=True, kw_only_default=True)
def table(name: str) -> Callable[[type[T]], type[T]]:
    """Register a class as the row type of NAME.csv. Its docstring should say what one row is."""

    def register(row: type[T]) -> type[T]:
        row = dataclass(frozen=True, kw_only=True, slots=True)(row)
        _TABLES[row] = Table(name, row)
        return row

    return register


def table_of(row: type) -> Table:
    return _TABLES[row]


def tables_in(module: str) -> list[Table]:
    """List the tables whose row classes a module defines, in their order there."""
    return [each for row, each in _TABLES.items() if row.__module__ == module]
