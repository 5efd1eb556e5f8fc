"""Work with parsed data: select a part by JSON Pointer, and find or convert a table's columns."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers import json_text
from token_almanac.core.parsers.json_text import Json, Number

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")


def column_named(wanted: str, columns: Collection[str]) -> str | None:
    """Find a column, ignoring case and outer spaces. Return None if there is no single match."""
    if wanted in columns:
        return wanted
    similar = [name for name in columns if name.strip().casefold() == wanted.strip().casefold()]
    return similar[0] if len(similar) == 1 else None


def convert_numeric_columns(rows: list[dict[str, str]]) -> list[dict[str, Any]]:
    """Convert a column to numbers if every non-empty cell would print back unchanged.

    So a column of `1` and `2.5` is converted, and one that has `01234` or `1.10` stays text.
    """
    columns = zip(*(row.values() for row in rows), strict=True)
    converted = [_convert_column(column) for column in columns]
    return [dict(zip(rows[0], row, strict=True)) for row in zip(*converted, strict=True)]


def _convert_column(column: tuple[str, ...]) -> list[Any]:
    numbers: list[Any] = []
    for cell in column:
        if not cell:
            numbers.append(cell)
        elif _INTEGER.fullmatch(cell):
            numbers.append(int(cell))
        elif _DECIMAL.fullmatch(cell) and repr(float(cell)) == cell:
            numbers.append(Number(cell))
        else:
            return list(column)
    return numbers


def select(value: Json, pointer: str, name: str) -> Json:
    """Return the part of a value that a JSON Pointer (RFC 6901) names, such as `/data/items`.

    There are two extensions. A pointer continues into a string that contains JSON. And in a list,
    the step `*` applies the rest of the pointer to every item.
    """
    return _follow(value, pointer, "", name)


def _follow(value: Json, pointer: str, followed: str, name: str) -> Json:
    """Follow the steps of `pointer` that come after its prefix `followed`."""
    for step in pointer.removeprefix(followed).split("/")[1:]:
        value = _unwrap_json_string(value, followed, name)
        followed += f"/{step}"
        if step == "*" and isinstance(value, list):
            return [_follow(item, pointer, followed, name) for item in value]
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            hint = suggest(key, value) if isinstance(value, dict) else "Correct `select:`."
            raise UserError(f"{name} has nothing at '{key}' of {pointer}. {hint}")
    return _unwrap_json_string(value, pointer, name)


def _unwrap_json_string(value: Json, pointer: str, name: str) -> Json:
    embedded = parse_embedded_json(value)
    if embedded is None:
        return value
    note(f"{name}: {pointer or 'its value'} is a string that holds JSON; took the data inside")
    return embedded


def parse_embedded_json(value: Json) -> Json:
    """Parse a string that contains a JSON object or list, as tool results do. Else return None."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(UserError):
            return json_text.loads(value)
        with suppress(UserError):
            return [row for _, row in json_text.load_lines(value)]
    return None


def pointer_step(key: str | int) -> str:
    """Escape a key as one step of a JSON Pointer: `a/b` becomes `/a~1b`."""
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def strings_with_json(value: Json, pointer: str = "") -> Iterator[tuple[str, str]]:
    """Yield the pointer and the text of each string, at any depth, that contains JSON."""
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for key, child in children:
            yield from strings_with_json(child, pointer + pointer_step(key))
    elif parse_embedded_json(value):
        yield pointer, str(value)
