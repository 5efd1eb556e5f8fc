"""TOML 1.0, with arrays of tables. It has no null, and its root must be a table."""

import re
import tomllib
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit.items import Float, String, StringType, Trivia

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format, Unsupported

ROOT = "records"
MAX_DEPTH = 16  # tomlkit's time doubles with each level of some shapes
# What a literal string of several lines can't hold.
_NEEDS_ESCAPES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|'''|'\Z")
_STRING_OR_PADDING = re.compile(r"""(?s)('{3}.*?'{3})|("(?:[^"\\]++|\\.)*+")|\n\n+""")


def _prepared(value: Json, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise Unsupported(f"the writer stops at {MAX_DEPTH} levels of nesting")
    if value is None:
        raise Unsupported("it has no null, and one that is not under a key can't be left out")
    if isinstance(value, dict):
        return {k: _prepared(v, depth + 1) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [_prepared(item, depth + 1) for item in value]
    if isinstance(value, str) and "\n" in value and not _NEEDS_ESCAPES.search(value):
        return String(StringType.MLL, value, f"\n{value}", Trivia())  # a reader drops that \n
    if isinstance(value, Decimal):
        return Float(float(value), Trivia(), str(value))
    if isinstance(value, int) and not -(1 << 63) <= value < 1 << 63:
        raise Unsupported("its integers have at most 64 bits")
    return value


def _tidied(match: re.Match[str]) -> str:
    literal, quoted = match.groups()
    if quoted:  # \e is TOML 1.1
        return re.sub(r"\\.", lambda m: "\\u001b" if m[0] == "\\e" else m[0], quoted)
    return literal or "\n"


def _write(value: Json) -> str:
    data = _prepared(value)
    if not isinstance(data, dict) or list(data) == [ROOT]:
        data = {ROOT: data}
    return _STRING_OR_PADDING.sub(_tidied, tomlkit.dumps(data)).strip("\n")


def _read(text: str) -> Json:
    data = tomllib.loads(text, parse_float=Decimal)
    return data[ROOT] if list(data) == [ROOT] else data


TOML = Format(_write, _read)
