"""TOML 1.0, with arrays of tables and no blank lines.

The layout is tomlkit's, which the tests check. We don't call tomlkit, because its time grows with
the square of a table's keys, and doubles with each level of some kinds of nesting.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import DottedKeys, Format, Unsupported, as_text

ROOT_KEY = "records"  # a document must be a table, so any other value goes under this key
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
# What a multi-line literal string ('''...''') can't hold.
_NEEDS_ESCAPES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|'''|'\Z")


def _without_nulls(value: Json) -> Any:
    """Drop each key whose value is null, and refuse the values that TOML can't hold."""
    if value is None:
        raise Unsupported("it has no null, and one that is not under a key can't be left out")
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 63:
        raise Unsupported("its integers have at most 64 bits")
    return value


def _quote(text: str) -> str:
    """Write a basic string. Its escapes are JSON's, except that DEL needs one too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _quote(key)


def _assignment(key: str, value: Json) -> str:
    return f"{_key(key)} = {_inline(value)}"


def _inline(value: Json, in_array: bool = False) -> str:
    """Write a value as it appears to the right of an equals sign, or in an array there."""
    if isinstance(value, dict):
        comma = ", " if in_array else ","  # as tomlkit has it
        return "{" + comma.join(_assignment(key, inner) for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_inline(item, in_array=True) for item in value) + "]"
    if not isinstance(value, str):
        return as_text(value)
    if "\n" in value and not _NEEDS_ESCAPES.search(value):
        return f"'''\n{value}'''"  # a parser drops the first newline
    return _quote(value)


def _needs_header(value: Json) -> bool:
    """Return whether a value is written as a [table] or an [[array of tables]]."""
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _table_lines(
    table: dict[str, Any], path: str, dotted_keys: DottedKeys, in_array: bool = False
) -> Iterator[str]:
    """Yield the lines below a table's header: its plain values, and then its nested tables."""
    nested = []
    for key, value in table.items():
        if _needs_header(value):
            nested.append((key, value))
        else:
            yield _assignment(key, value)
    if in_array:  # here tomlkit puts arrays of tables before tables
        nested.sort(key=lambda pair: isinstance(pair[1], dict))

    for key, value in nested:
        for inner in value if isinstance(value, list) else [value]:
            inner_path = dotted_keys.join(path, _key(key)).removeprefix(".")
            if isinstance(value, list):
                yield f"[[{inner_path}]]"
            elif not inner or not all(map(_needs_header, inner.values())):
                yield f"[{inner_path}]"  # otherwise its children's headers imply it
            yield from _table_lines(inner, inner_path, dotted_keys, isinstance(value, list))


def _write(value: Json) -> str:
    document = _without_nulls(value)
    # An object whose only key is ROOT_KEY is wrapped too, or `_read` would unwrap it by mistake.
    if not isinstance(document, dict) or list(document) == [ROOT_KEY]:
        document = {ROOT_KEY: document}
    return "\n".join(_table_lines(document, "", DottedKeys()))


def _read(text: str) -> Json:
    document = tomllib.loads(text, parse_float=Decimal)
    return document[ROOT_KEY] if list(document) == [ROOT_KEY] else document


TOML = Format(_write, _read)
