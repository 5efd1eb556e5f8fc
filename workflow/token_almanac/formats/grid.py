"""Records as a grid of text cells, which CSV, TSV and Markdown all write."""

from collections.abc import Iterable, Iterator
from typing import Any

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Unsupported, as_text, columns_of, objects


def _leaves(path: str, value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}.{key}", inner)
    else:
        yield path, value


def _flat(record: dict[str, Any]) -> dict[str, str]:
    leaves = [leaf for key, value in record.items() for leaf in _leaves(key, value)]
    cells = {path: "" if value is None else as_text(value) for path, value in leaves}
    if len(cells) < len(leaves):
        raise Unsupported("two values would flatten to one dotted key")
    return cells


def to_grid(value: Json) -> list[list[str]]:
    """The header, then a row for each record. A lone object is one record."""
    records = [_flat(record) for record in objects([value] if isinstance(value, dict) else value)]
    columns = columns_of(records)
    return [columns, *([record.get(column, "") for column in columns] for record in records)]


def from_grid(grid: Iterable[list[str]]) -> Json:
    header, *rows = grid
    return [dict(zip(header, row, strict=True)) for row in rows]
