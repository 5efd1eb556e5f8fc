"""The interface of a format, and the helpers and size limits that the formats share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import simplejson

from token_almanac.core.parsers.json_text import Json

# A table has a cell for every key in every record, so it can be far larger than the data. If each
# record has a key of its own, the table grows with the square of the number of records.
MAX_CELLS = 5_000_000
MAX_SPARSE_CELLS = 250_000  # for a table in which under 1% of the cells have a value
# A dotted key repeats the keys above it, so one long key can be written very many times.
MAX_DOTTED_KEY_CHARS = 100_000_000


class Unsupported(Exception):
    """The format can't hold this data. The message says why, and quotes none of the data."""


@dataclass(frozen=True)
class Format:
    write: Callable[[Json], str]  # the text has no final newline
    read: Callable[[str], Json]
    is_grid: bool = False  # if so, null, "" and an absent key all become an empty cell


def compact(value: Json) -> str:
    """Serialize a value as JSON with no spaces."""
    # Unlike the standard library, simplejson writes a Decimal digit for digit.
    return simplejson.dumps(value, separators=(",", ":"), ensure_ascii=False)


def as_text(value: Json) -> str:
    """Spell a value for a format without types: a string unquoted, anything else as JSON."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool | list | dict):
        return compact(value)
    return str(value)


def require_objects(value: Json) -> list[dict[str, Any]]:
    """Return the value if it is a list of objects, or else raise Unsupported."""
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Unsupported("it holds only a list of objects")
    return value


def columns_of(records: list[dict[str, Any]]) -> list[str]:
    """List every key in the order first seen. Raise Unsupported if the table would be too large."""
    columns = list(dict.fromkeys(key for record in records for key in record))
    if not columns:
        raise Unsupported("the data has no keys to make columns of")
    cells = len(columns) * len(records)
    filled_cells = sum(len(record) for record in records)
    if cells > MAX_SPARSE_CELLS and cells > 100 * filled_cells:
        raise Unsupported(
            f"the table would be over 99% empty, and pass the limit of {MAX_SPARSE_CELLS:,} "
            "cells for such a table"
        )
    if cells > MAX_CELLS:
        raise Unsupported(f"the table would pass the limit of {MAX_CELLS:,} cells")
    return columns


class DottedKeys:
    """Joins keys with dots for one rendering, and refuses once they are too long in total."""

    def __init__(self) -> None:
        self._total_chars = 0

    def join(self, parent: str, key: str | int) -> str:
        dotted = f"{parent}.{key}"
        self._total_chars += len(dotted)
        if self._total_chars > MAX_DOTTED_KEY_CHARS:
            raise Unsupported(
                f"its dotted keys would pass the limit of {MAX_DOTTED_KEY_CHARS:,} characters"
            )
        return dotted
