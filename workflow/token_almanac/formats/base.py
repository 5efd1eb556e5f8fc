"""What a format is, and how JSON spells a value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import simplejson

from token_almanac.core.parsers.json_text import Json


class Unsupported(Exception):
    """The format can't hold this data. The message says why, and quotes none of the data."""


@dataclass(frozen=True)
class Format:
    write: Callable[[Json], str]  # with no final newline
    read: Callable[[str], Json]
    cells: bool = False  # whether an empty cell stands for null, "" and an absent key alike


def compact(value: Json) -> str:
    # Unlike the standard library, simplejson writes a Decimal digit for digit.
    return simplejson.dumps(value, separators=(",", ":"), ensure_ascii=False)


def as_text(value: Json) -> str:
    """A value as a format without types holds it: a string bare, the rest in JSON's spelling."""
    if isinstance(value, str):
        return value
    return compact(value) if value is None or isinstance(value, bool | list | dict) else str(value)


def objects(value: Json) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Unsupported("it holds only a list of objects")
    return value


MAX_CELLS = 5_000_000


def columns_of(records: list[dict[str, Any]]) -> list[str]:
    """Every key, in the order first seen."""
    columns = list(dict.fromkeys(key for record in records for key in record))
    if not columns:
        raise Unsupported("the data has no keys to make columns of")
    if len(columns) * len(records) > MAX_CELLS:
        raise Unsupported(f"the table would pass the limit of {MAX_CELLS:,} cells")
    return columns
