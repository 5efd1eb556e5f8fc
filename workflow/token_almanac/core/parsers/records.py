"""The records in a value: typing a table's cells, and selecting a part."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers import json_text
from token_almanac.core.parsers.json_text import Json, Number

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")


def typed(rows: list[dict[str, str]]) -> list[dict[str, Any]]:
    """Rows of text, with their numeric columns as numbers."""
    columns = [_typed(column) for column in zip(*(row.values() for row in rows), strict=True)]
    return [dict(zip(rows[0], row, strict=True)) for row in zip(*columns, strict=True)]


def _typed(column: tuple[str, ...]) -> list[Any]:
    """Numbers, if every filled cell is a JSON number that prints back as typed; else text."""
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


def json_inside(value: Json) -> Json:
    """The object or list that a string spells, as a tool's result often does; else None."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(UserError):
            return json_text.loads(value)
        with suppress(UserError):
            return [row for _, row in json_text.load_lines(value)]
    return None


def pointer_step(key: str | int) -> str:
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def strings_with_json(value: Json, pointer: str = "") -> Iterator[tuple[str, str]]:
    """The pointer to each string that holds JSON, and the string."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_with_json(inner, pointer + pointer_step(key))
    elif json_inside(value):
        yield pointer, str(value)


def _opened(value: Json, pointer: str, name: str) -> Json:
    if (inside := json_inside(value)) is None:
        return value
    note(f"{name}: {pointer or 'its value'} is a string that holds JSON; took the data inside")
    return inside


def select(value: Json, pointer: str, name: str) -> Json:
    """The part of a value that a JSON Pointer names. It leads into strings that hold JSON.

    In a list, the step `*` follows the rest of the pointer into every item.
    """
    return _follow(value, pointer, "", name)


def _follow(value: Json, pointer: str, passed: str, name: str) -> Json:
    for step in pointer.removeprefix(passed).split("/")[1:]:
        value = _opened(value, passed, name)
        passed += f"/{step}"
        if step == "*" and isinstance(value, list):
            return [_follow(item, pointer, passed, name) for item in value]
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            known = suggest(key, value) if isinstance(value, dict) else "Correct `select:`."
            raise UserError(f"{name} has nothing at '{key}' of {pointer}. {known}")
    return _opened(value, pointer, name)


def column_named(wanted: str, columns: Collection[str]) -> str | None:
    """The one column of that name, in any letter case."""
    if wanted in columns:
        return wanted
    alike = [name for name in columns if name.strip().casefold() == wanted.strip().casefold()]
    return alike[0] if len(alike) == 1 else None
